"""Kinds of question that once got a true quotation on the wrong matter."""

from dataclasses import replace

import pytest
from msgspec.structs import replace as with_fields

from tests.support.repos import Repo
from wikigen.answer import ask
from wikigen.api import WikiReader
from wikigen.model.answers import Question

CHANGELOG = """
# Changelog

## 2.0.0

- Remove `warm_depot`, because it ran once in each worker and so printed every label twice.

## 1.0.0

- Add `warm_depot`, so that a depot can load its tariffs before the first parcel arrives.
"""
LIFECYCLE = """
# Life of a depot

## Setting up

A depot is made from a name and a list of tariffs. It can be made in a function or at the top of a module,
and it keeps its printers in a table, in the order in which they were given. Printers have a name, a paper
size and a queue.

The name is shown on each label, and the paper size is read from the printer when the depot opens for the day.

Printers cannot be added after the depot has started. This is because work is divided between several
processes, and a printer that one of them added would be unknown to the others.
"""
MIGRATION = """
def index_scans(database):
    # This index once used MD5, but we changed it because the database forbids MD5 in its strict mode.
    database.run("create index on scans (sha256(code))")
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("wrong") / "depots")
    repo.commit("Start", {"docs/lifecycle.md": LIFECYCLE, "depots/schema.py": MIGRATION})
    repo.commit("Add a hook", {"depots/hooks.py": "def warm_depot(depot):\n    depot.load()\n"})
    repo.commit(
        "Simplify the queue\n\nWe removed the wrapper around jobs, because it made the code brittle.\n\n"
        "The tests of `warm_depot` follow.",
        {"depots/hooks.py": "def warm_depot(depot):\n    depot.load(queue=None)\n"},
    )
    repo.commit("Release 2.0.0", {"depots/hooks.py": None, "CHANGELOG.md": CHANGELOG})
    for step in range(12):
        courier = f"def courier_token(key):\n    return md5(key)[:{step + 8}]\n"
        repo.commit("Update the Courier API", {"depots/courier.py": courier})
    repo.commit("Mention Redis among the things that a depot does not need", {"README.md": "# Depots\n"})
    repo.sessions = repo.commit(
        "Keep sessions in a table\n\nWe keep sessions in a table because a restart would log everybody out.",
        {"depots/sessions.py": "def save_session(table, session):\n    table.insert(session)\n"},
    )
    return repo


@pytest.fixture(scope="module", params=[None, "none"])
def reader(project, request):
    project.wiki = project.path.parent / f"wiki-{request.param}"
    project.build(embedder=request.param)
    return WikiReader(project.wiki)


def test_a_removal_is_explained_by_what_tells_of_it(reader):
    answer = reader.answer(Question("Why was warm_depot removed?"))
    assert "every label twice" in answer.citations[0].quote


def test_a_late_paragraph_of_a_manual_is_quoted_by_itself(reader):
    first = reader.answer(Question("Why can't I add a printer after the depot has started?")).citations[0]
    assert (first.ref, first.lines) == ("docs/lifecycle.md", (11, 12))


@pytest.mark.parametrize(
    "question", ["Why do we use Redis for sessions?", "Why does the Courier API use MD5?"]
)
def test_a_reason_that_lacks_a_name_of_the_question_is_no_answer(reader, question):
    answer = reader.answer(Question(question))
    assert (answer.status, answer.citations) == ("not_recorded", ()), answer.answer


def test_a_reason_that_a_later_change_took_back_is_no_answer(project, reader, monkeypatch):
    question = Question("Why do we keep sessions in a table?")
    assert reader.answer(question).citations[0].ref == project.sessions
    find, later = ask.find_evidence, project.git("rev-parse", "HEAD~")

    def find_outdated(*arguments):
        return [
            replace(one, evidence=with_fields(one.evidence, outdated_by=later)) for one in find(*arguments)
        ]

    monkeypatch.setattr(ask, "find_evidence", find_outdated)
    answer = reader.answer(question)
    assert answer.status == "not_recorded"
    assert (answer.leads[0].ref, answer.leads[0].standing) == (project.sessions, "outdated")
