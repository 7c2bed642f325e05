"""Git notes as evidence for their commit."""

import json

import wikigen
from tests.history.support import read
from tests.support.repos import cli

WAIT = "def wait(job):\n    job.prepare()\n    return job.run(seconds={})\n"
NOTE = "We wait 55 seconds because the kiosk dials in by modem."


def tuned(repo):
    repo.commit("Add the wait", {"wait.py": WAIT.format(5)})
    return repo.commit("Tune the wait", {"wait.py": WAIT.format(55)})


def note(repo, text, ref="commits", on="HEAD", **who):
    text = text if isinstance(text, bytes) else text.encode()
    repo.git("notes", f"--ref={ref}", "add", "-f", "-F", "-", on, stdin=text, **who)


def published(wiki):
    return "".join(file.read_text() for file in (wiki / "site").rglob("*.html"))


def test_a_note_is_cited_as_its_commit_and_passes_the_check(repo):
    commit = tuned(repo)
    note(repo, NOTE, author="Author Two")
    wiki = repo.build()
    for answer in (wiki.why("wait.py:3"), wiki.ask("Why do we wait 55 seconds?")):
        [cited] = [one for one in answer["citations"] + answer["leads"] if one["quote"] == NOTE]
        assert (cited["kind"], cited["ref"], cited["commit"]) == ("commit", commit, commit)
        assert (cited["author"], cited["date"]) == ("Author Two", "2024-01-03")
        assert cited["title"] == "Git note on “Tune the wait”"
    assert "kiosk dials" in (repo.wiki / "site" / "commits" / f"{commit[:2]}.html").read_text()
    checked = cli("check", "--wiki", repo.wiki)
    assert checked.returncode == 0, checked.stdout


def test_a_changed_note_makes_the_next_build_a_real_one(repo):
    tuned(repo)
    note(repo, NOTE)
    repo.build()
    repo.build()
    assert not repo.report["changed"]
    note(repo, NOTE.replace("kiosk", "turnstile"))
    repo.build()
    assert "turnstile" in published(repo.wiki) and "kiosk" not in published(repo.wiki)
    repo.git("notes", "remove")
    assert "turnstile" not in json.dumps(repo.build().ask("Why do we wait 55 seconds?"))
    assert "turnstile" not in published(repo.wiki)


def test_the_notes_of_a_url_are_fetched_and_dropped(repo):
    tuned(repo)
    note(repo, NOTE, ref="design")
    wikigen.build(repo.path.as_uri(), repo.wiki, embedder="none")
    assert "kiosk" in published(repo.wiki)
    repo.git("update-ref", "-d", "refs/notes/design")
    wikigen.build(repo.path.as_uri(), repo.wiki, embedder="none")
    assert "kiosk" not in published(repo.wiki)


def test_notes_are_redacted_and_follow_exclusion(repo):
    commit = tuned(repo)
    note(repo, f"{NOTE} Ask jane@shop.org, or see private/plan.py, with ghp_{'a1B2c3' * 6}.")
    repo.commit("Plan", {"private/plan.py": "plan = 1\n"})
    note(repo, "This is the plan for the merger.")
    history = read(repo, exclude=["private/"]).history
    [kept] = [one for commit in history.commits.values() for one in commit.notes]
    assert kept.text.startswith(NOTE) and history.commits[commit].secrets == 1
    assert not any(word in kept.text for word in ("jane@", "ghp_", "plan.py"))


def test_only_peoples_prose_is_read_and_each_text_once(repo):
    commit = tuned(repo)
    for ref, text in {
        "commits": NOTE,
        "origin/commits": NOTE,
        "german": "Das Gerät wählt sich über ein Modem ein, größtenteils nachts.".encode("cp1252"),
        "japanese": "端末がモデムで接続するため、長く待ちます。",
        "data": '{"comment": "This looks good to me and to the others."}',
        "review": "Code-Review+2: Jane van Doe <j@x.org>\nSubmitted-at: Mon, 01 Jan 2024\nProject: the/shop",
        "ci": "All of the tests have passed.",
        "ids": "4f2a9c1 build-1234",
    }.items():
        note(repo, text, ref)
    note(repo, "The build was made without faults.", "reports", author="builder[bot]")
    note(repo, "The release was sent to all of the shops.", "releases", author="Jenkins")
    texts = [one.text for one in read(repo).history.commits[commit].notes]
    assert [text[:9] for text in texts] == ["We wait 5", "Das Gerät", "端末がモデムで接続"]


def test_notes_in_folders_are_found_and_a_missing_one_is_reported(repo):
    commit = tuned(repo)
    blob = repo.git("hash-object", "-w", "--stdin", stdin=NOTE.encode())
    inner = repo.git("mktree", stdin=f"100644 blob {blob}\t{commit[2:]}\n".encode())
    tree = repo.git("mktree", stdin=f"040000 tree {inner}\t{commit[:2]}\n".encode())
    repo.git("update-ref", "refs/notes/commits", repo.git("commit-tree", "-m", "Notes", tree))
    [found] = read(repo).history.commits[commit].notes
    assert (found.text, found.author) == (NOTE, "Author One")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    [warning] = read(repo).warnings
    assert "refs/notes/commits" in warning


def test_a_note_is_outdated_when_its_commit_is_reverted(repo):
    commit = tuned(repo)
    note(repo, NOTE)
    revert = repo.commit(
        f'Revert "Tune the wait"\n\nThis reverts commit {commit}.', {"wait.py": WAIT.format(5)}
    )
    [item] = [item for item in repo.corpus().knowledge.evidence.values() if item.kind == "git_note"]
    assert (item.explains, item.outdated_by) == ((commit,), revert)


def test_a_note_and_its_commit_are_two_leads(repo):
    commit = tuned(repo)
    note(repo, "Possibly the kiosk is slower to answer on some days, which would make waits fail.")
    answer = repo.build().why("wait.py:3")
    titles = [one["title"] for one in answer["citations"] + answer["leads"] if one["ref"] == commit]
    assert sorted(titles) == ["Git note on “Tune the wait”", "Tune the wait"]
