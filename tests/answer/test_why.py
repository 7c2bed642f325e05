"""`wikigen why`, and the marks in the gutter."""

import json
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.history.support import clone, edit
from tests.support.repos import Repo, corpus_of
from wikigen.answer.targets import resolve_target
from wikigen.answer.why import explain
from wikigen.config import user_settings
from wikigen.git.forge import forge_of
from wikigen.history.changed_symbols import symbols_of_commits
from wikigen.storage.catalog import Catalog, write_catalog

QUEUE = '''
"""Jobs that wait."""

import time

BATCH = 100
POLL_SECONDS = 5
ENCODING = 'utf-8'


def take(store):
    """The next jobs."""
    jobs = store.pending(limit=BATCH)
    return jobs


def run(store, worker):
    for job in take(store):
        with store.lock():
            store.claim(job)
        worker.start(job)
    time.sleep(POLL_SECONDS)


def report(job):
    # Dashboards parse this line, so it must stay on one row because they split on newlines.
    return job.summary.replace('\\n', ' ')


def label(job):
    return job.name.title()
'''


def line_of(repo, path, fragment):
    [line] = [n for n, text in enumerate((repo.path / path).read_text().split("\n"), 1) if fragment in text]
    return line


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("why") / "project")
    repo.git("remote", "add", "origin", "https://github.com/example/project.git")
    made = SimpleNamespace(repo=repo, first=repo.commit("Add the queue", {"queue.py": QUEUE}))

    def change(message, old, new, **who):
        return edit(repo, message, "queue.py", old, new, **who)

    made.sort = change(
        "Sort the jobs\n\nOldest first, because otherwise a busy customer starves all the others.",
        "    return jobs",
        "    return sorted(jobs, key=lambda job: job.created)",
        author="Author Two",
    )
    made.small = change(
        "Shrink the batch\n\nIn order to avoid timeouts, because the store is slow.", "100", "20"
    )
    made.large = change(
        "Grow the batch\n\nThe new store has an index, so it answers at once.", "= 20", "= 500"
    )
    made.fast = change(
        "Poll each second\n\nBecause users complained of waiting.", "SECONDS = 5", "SECONDS = 1"
    )
    made.revert = change(
        f'Revert "Poll each second"\n\nThis reverts commit {made.fast}.\n\n'
        "The database could not bear it, because every worker polls.",
        "SECONDS = 1",
        "SECONDS = 5",
    )
    made.lock = change(
        "Start under the lock\n\nOtherwise two workers could start the same job.",
        "        worker.start",
        "            worker.start",
    )
    repo.git("checkout", "-q", "-b", "side")
    made.side = change("wip", "store.claim(job)", "store.claim(job, lease=90)")
    repo.git("checkout", "-q", "main")
    made.merge = repo.merge(
        "side", "Merge branch 'side'\n\nClaims expire so that a dead worker's job is retried."
    )
    made.squash = change("Change the encoding (#7)", "'utf-8'", "'utf-16'")
    pull = {
        "number": 7,
        "title": "Change the encoding",
        "body": "We write UTF-16 because the billing system rejects anything else.",
        "url": "https://github.com/example/project/pull/7",
        "author": {"login": "one"},
        "state": "MERGED",
        "mergeCommit": {"oid": made.squash},
    }
    (repo.path.parent / "pulls.json").write_text(json.dumps([pull]))
    change("Reformat\n\nDouble quotes, because the formatter wants them.", "'", '"', author="Author Three")
    change("Reword\n\nBecause the old words confused readers.", "The next jobs.", "The next jobs to be run.")
    repo.git("mv", "queue.py", "jobs.py")
    repo.commit("Rename the module\n\nBecause its name hid the standard library's.")

    wiki = repo.build(imports=[repo.path.parent / "pulls.json"])
    made.why = wiki.why
    made.at = lambda fragment: wiki.why(f"jobs.py:{line_of(repo, 'jobs.py', fragment)}")
    return made


def refs(answer, field="citations"):
    return [citation["ref"] for citation in answer[field]]


def test_a_line_gets_its_reason_and_its_origin_but_not_its_formatting(project):
    answer = project.at("sorted(")
    assert (answer["status"], refs(answer)) == ("answered", [project.sort, project.first])
    assert "a busy customer starves" in answer["citations"][0]["quote"]
    assert f"It goes back to commit {project.first[:8]} (Author One, 2024-01-01) [2]." in answer["answer"]


def test_without_a_reason_there_are_leads_and_somebody_to_ask(project):
    for answer in (project.at("job.name"), project.why("label")):
        assert (answer["status"], refs(answer), refs(answer, "leads")) == (
            "not_recorded",
            [],
            [project.first],
        )
        assert "Author One knows jobs.py best" in answer["answer"]


def test_the_later_of_two_reasons_is_the_one_that_is_said(project):
    answer = project.at("BATCH = ")
    assert refs(answer) == [project.large, project.small, project.first]
    assert "has an index" in answer["answer"] and "store is slow" not in answer["answer"]


def test_a_reverted_reason_is_never_given_as_current(project):
    answer = project.at("SECONDS = ")
    assert refs(answer)[0] == project.revert
    assert "could not bear it" in answer["answer"] and "complained" not in answer["answer"]
    [reverted] = [citation for citation in answer["citations"] if citation["ref"] == project.fast]
    assert "reversed" in reverted["title"]


def test_a_fix_that_only_indents_explains_its_line(project):
    assert refs(project.at("worker.start"))[0] == project.lock


def test_a_merge_message_speaks_for_its_branch(project):
    assert refs(project.at("lease=90"))[:2] == [project.merge, project.side]


def test_a_pull_request_is_reached_through_its_commit(project):
    answer = project.at("ENCODING")
    assert refs(answer)[:2] == ["example/project#7", project.squash]
    assert "billing system" in answer["answer"]


def test_a_comment_explains_the_line_below_it(project):
    [comment, *_] = project.at("job.summary")["citations"]
    line = line_of(project.repo, "jobs.py", "Dashboards")
    assert (comment["kind"], comment["ref"], list(comment["lines"])) == ("comment", "jobs.py", [line, line])


def test_a_range_and_a_symbol_get_only_their_own_reasons(project):
    start = line_of(project.repo, "jobs.py", "with store.lock")
    for target in (f"jobs.py:{start}-{start + 2}", "jobs.py::run"):
        cited = set(refs(project.why(target)))
        assert (
            {project.merge, project.lock}
            <= cited
            <= {project.merge, project.lock, project.side, project.first}
        )


def test_a_file_gets_a_few_changes_and_its_origin(project):
    answer = project.why("jobs.py")
    assert answer["status"] == "answered" and len(refs(answer)) <= 5
    assert project.first in refs(answer) and project.fast not in refs(answer)


def test_the_gutter_marks_only_code_whose_reason_still_holds(project):
    corpus = project.repo.corpus()
    lines = corpus.snapshot.files["jobs.py"].text.split("\n")
    marks = {
        lines[mark.end - 1].strip()[:12]: [key for key, _ in mark.reasons] for mark in corpus.marks["jobs.py"]
    }
    best = {line: corpus.knowledge.evidence[evidence[0]].ref for line, evidence in marks.items()}
    assert best == {
        "BATCH = 500": project.large,
        "POLL_SECONDS": project.revert,
        'ENCODING = "': "example/project#7",
        "return sorte": project.sort,
        "store.claim(": project.merge,
        "worker.start": project.lock,
        "return job.s": "jobs.py",
    }
    assert project.fast not in marks["POLL_SECONDS"]


def why(place, target):
    """Without the site and the indexes."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus, _ = corpus_of(place, Path(scratch, "wiki"))
        write_catalog(Path(scratch), corpus, [], forge_of(None, user_settings({})))
        catalog = Catalog(Path(scratch))
        return explain(SimpleNamespace(catalog=catalog), resolve_target(catalog, target), 5)


def test_a_shallow_clone_does_not_blame_its_oldest_commit(project):
    shallow = clone(project.repo, "--depth=1")
    answer = why(shallow, "label")
    assert (answer.status, answer.leads) == ("not_recorded", ())
    assert "lacks the history" in answer.answer


def test_a_clone_without_blobs_still_knows_the_commits_of_a_file(repo):
    repo.commit("Add", {"a.py": "size = 1\n"})
    grow = edit(repo, "Grow\n\nBecause one was too few for the largest customers.", "a.py", "1", "9")
    partial = clone(repo, "--filter=blob:none")
    assert why(partial, "a.py").leads[0].ref == grow
    answer = why(partial, "a.py:1")
    assert (answer.status, answer.leads[0].ref) == ("not_recorded", grow)


def test_the_reason_for_a_deleted_line_does_not_pass_to_its_neighbour(repo):
    repo.commit("Add", {"a.py": "def send(mail):\n    mail.sign()\n    return post(mail)\n"})
    edit(repo, "Pause\n\nBecause the relay drops bursts.", "a.py", "    return", "    sleep(2)\n    return")
    edit(repo, "Hurry\n\nBecause the relay has been replaced.", "a.py", "    sleep(2)\n", "")
    assert why(repo.path, "a.py:2").status == "not_recorded"
    assert repo.corpus().marks == {}
    assert "drops bursts" not in why(repo.path, "send").answer


def test_an_empty_file_leads_to_the_commit_that_added_it(repo):
    first = repo.commit("Add", {"package/__init__.py": "", "package/a.py": "size = 1\n"})
    answer = why(repo.path, "package/__init__.py")
    assert [lead.ref for lead in answer.leads] == [first] and "lacks" not in answer.answer


def test_each_commit_is_tied_to_the_symbols_that_it_changed(project):
    corpus = project.repo.corpus()
    changed = symbols_of_commits(corpus.history, corpus.code).changed
    assert [changed[project.sort], changed[project.lock]] == [("jobs.py::take",), ("jobs.py::run",)]
    assert project.large not in changed


def test_imports_are_not_marked(repo):
    repo.commit("Add", {"a.py": "from time import (\n    monotonic,\n)\n\nstart = monotonic()\n"})
    text = "from time import (\n    monotonic,\n    sleep,\n)\n\nstart = monotonic()\nsleep(1)\n"
    repo.commit("Pause\n\nBecause the relay drops bursts.", {"a.py": text})
    assert [(mark.start, mark.end) for mark in repo.corpus().marks["a.py"]] == [(7, 7)]
