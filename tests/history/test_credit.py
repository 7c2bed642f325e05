"""Which names are one person, and who is credited with a machine's commit."""

import hashlib

import pytest

from tests.history.support import read
from wikigen.text.bots import is_ci_account, is_coding_agent

WAIT = "def wait(job):\n    job.prepare()\n    return job.run(seconds={})\n"
REASON = "Wait longer\n\nWe wait 55 seconds because the kiosk dials in by modem."


def commit_as(repo, who, message="Change", files=None):
    number = len(list(repo.path.glob("*.py")))
    repo.commit(message, files or {f"m{number}.py": f"value_{number} = {number}\n"})
    repo.git("commit", "-q", "--amend", "--no-edit", f"--author={who}")
    return repo.git("rev-parse", "HEAD")


def authors(repo, *signatures):
    commits = [commit_as(repo, who) for who in signatures]
    history = read(repo).history
    return [history.commits[commit].author for commit in commits]


@pytest.mark.parametrize(
    "signatures",
    [
        ["jdoe <jane@shop.org>", "jdoe <jane@shop.org>", "Jane Doe <Jane@Shop.org>"],
        ["Jane Doe <jane@shop.org>", "J. Doé <jane@shop.org>", "Jane Doe <jane@shop.org>"],
        ["Jane Doe <jane@shop.org>", "Джейн Доу <jane@shop.org>"],
        ["Jane Doe <1+jd@users.noreply.github.com>", "moonbeam <1+jd@users.noreply.github.com>"],
        ["jd <a@shop.org>", "Jane Doe <a@shop.org>", "Jane Doe <b@home.org>", "Jane <b@home.org>"],
        ["jdoe <a@shop.org>", "Jane Doe <a@shop.org>", "jdoe <b@home.org>"],
        ["jd <git@janedoe.org>", "Jane Doe <git@janedoe.org>"],
        ["Jane Doe (aider) <jane@shop.org>"],
    ],
)
def test_spellings_with_one_address_are_one_person(repo, signatures):
    assert set(authors(repo, *signatures)) == {"Jane Doe"}


@pytest.mark.parametrize(
    "address",
    [
        "noreply@github.com",
        "root@localhost",
        "",
        "none",
        "you@example.com",
        "me@box.(none)",
        "ubuntu@ip-1.internal",
    ],
)
def test_a_shared_address_joins_nobody(repo, address):
    assert authors(repo, f"Jane Doe <{address}>", f"bob <{address}>") == ["Jane Doe", "bob"]


def test_plainly_different_people_stay_apart(repo):
    assert authors(repo, "Jane Doe <shop@corp.org>", "Bob Stone <shop@corp.org>") == ["Jane Doe", "Bob Stone"]
    both = [
        "Alex Hill <a@x.org>",
        "Alex <a@x.org>",
        "Alex <b@y.org>",
        "Alex Wood <b@y.org>",
        "Alex <c@z.org>",
    ]
    assert authors(repo, *both) == ["Alex Hill", "Alex Hill", "Alex Wood", "Alex Wood", "Alex"]


def test_the_mailmap_has_the_last_word(repo):
    repo.commit("Map", {".mailmap": "jd <jane@shop.org> <old@shop.org>\n"})
    assert authors(repo, "Jane <old@shop.org>", "Jane Doe <jane@shop.org>") == ["jd", "jd"]
    helped = commit_as(repo, "Claude <noreply@anthropic.com>", "Add\n\nCo-authored-by: J <old@shop.org>")
    assert read(repo).history.commits[helped].author == "jd"


def test_a_later_spelling_renames_earlier_commits_and_no_address_is_stored(repo, tmp_path):
    address = "private.jane@shop.org"
    commit_as(repo, f"jdoe <{address}>", REASON, {"wait.py": WAIT.format(55)})
    repo.build()
    commit_as(repo, f"Jane Doe <{address}>")
    assert repo.build().why("wait.py:3")["citations"][0]["author"] == "Jane Doe"
    assert read(repo, repo.wiki / "cache").history == read(repo).history
    stored = b"".join(file.read_bytes() for file in repo.wiki.rglob("*") if file.is_file())
    assert b"private.jane" not in stored
    assert hashlib.sha256(address.encode()).hexdigest()[:16].encode() not in stored


AGENTS = [
    ("Copilot", "198982749+copilot@users.noreply.github.com"),
    ("copilot-swe-agent[bot]", ""),
    ("Cursor Agent", "cursoragent@cursor.com"),
    ("Claude", "noreply@anthropic.com"),
    ("Claude Opus 4.5", ""),
    ("claude[bot]", ""),
    ("Devin AI", ""),
    ("Devin", "1+devin-ai-integration[bot]@users.noreply.github.com"),
    ("Codex", "codex@example.com"),
    ("google-labs-jules[bot]", ""),
    ("aider (some-model)", ""),
    ("openhands", ""),
]
CI = [("Jenkins", "jenkins@build.local"), ("Travis CI", ""), ("GitLab CI", ""), ("github-actions[bot]", "")]
PEOPLE = [
    ("Claude", "claude@dupont.fr"),
    ("Claude Monet", "monet@anthropic.com"),
    ("Devin", "devin@shop.org"),
    ("Devin Aiken", ""),
    ("Jules", "1+jules@users.noreply.github.com"),
    ("Jules Verne", "noreply@github.com"),
    ("Haider Ali", ""),
    ("Jon Jenkins", "jenkins@shop.org"),
    ("Travis", "travis@shop.org"),
]


def test_agents_and_ci_accounts_are_told_from_people_of_their_names():
    everyone = AGENTS + CI + PEOPLE
    assert [who for who in everyone if is_coding_agent(*who)] == AGENTS
    assert [who for who in everyone if is_ci_account(*who)] == CI


@pytest.mark.parametrize("machine", ["copilot-swe-agent[bot] <c@x.org>", "github-actions[bot] <g@x.org>"])
def test_the_human_co_author_is_credited(repo, machine):
    commit_as(repo, "Jane Doe <jane@shop.org>")
    trailers = "Co-authored-by: Claude <noreply@anthropic.com>\nCo-Authored-By: jdoe <jane@shop.org>"
    commit = commit_as(repo, machine, f"{REASON}\n\n{trailers}", {"wait.py": WAIT.format(55)})
    corpus = repo.corpus()
    assert [(o.name, o.share, o.last_active) for o in corpus.history.owners["wait.py"]] == [
        ("Jane Doe", 1.0, "2024-01-02")
    ]
    assert "kiosk" in corpus.knowledge.evidence[commit].reason


@pytest.mark.parametrize("machine", ["Copilot <c@x.org>", "Cursor Agent <c@x.org>", "Travis CI <t@x.org>"])
def test_a_machine_alone_is_no_expert_but_its_message_is_evidence(repo, machine):
    repo.commit("Add", {"wait.py": WAIT.format(5)})
    commit = commit_as(repo, machine, REASON, {"wait.py": WAIT.format(55)})
    corpus = repo.corpus()
    assert [owner.name for owner in corpus.history.owners["wait.py"]] == ["Author One"]
    assert [node.name for node in corpus.knowledge.nodes if node.label == "Person"] == ["Author One"]
    assert "kiosk" in corpus.knowledge.evidence[commit].reason


def test_who_merges_a_dependency_update_does_not_become_its_author(repo):
    commit = commit_as(repo, "dependabot[bot] <d@x.org>", "Bump\n\nCo-authored-by: Jane Doe <jane@shop.org>")
    history = read(repo).history
    assert history.commits[commit].bot and not history.owners


def test_a_co_author_without_a_name_is_not_credited(repo):
    message = "Change\n\nCo-authored-by: <blank@shop.org>\nCo-authored-by: Jane Doe <jane@shop.org>"
    commit = commit_as(repo, "Claude <noreply@anthropic.com>", message)
    assert read(repo).history.commits[commit].author == "Jane Doe"
