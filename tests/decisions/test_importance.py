"""Decisions rank by what follows from them, and not by how well they are written up."""

import pytest

from tests.support.repos import Repo
from wikigen.text.commit_subject import is_fragment

HELPERS = "def exists(key):\n    return {}\n"
TABLE = "CREATE TABLE tombstones (feed_id int, hash text);\nALTER TABLE entries DROP COLUMN removed;\n"
STORE = """class Tombstones:
    def bury(self, entry):
        database.insert("tombstones", entry.feed_id, entry.hash)

    def is_buried(self, entry):
        return database.has("tombstones", entry.feed_id, entry.hash)
"""
SESSIONS = '''class Sessions:
    """Sessions are signed cookies rather than rows in a table.

    This is by design, because an attacker who reads the database must not be able to take over a session,
    and because the servers share no state. The trade-off is that we cannot revoke one.
    """

    def load(self, cookie):
        return verify(cookie)
'''
MAIN = """from app.sessions import Sessions
from app.store import Tombstones


def refresh(cookie, entries):
    Sessions().load(cookie)
    return [entry for entry in entries if not Tombstones().is_buried(entry)]
"""
ESSAY = (
    "We decided on this instead of the other way because it is more consistent. The trade-off is deliberate: "
    "callers get the error, so that they can log it, rather than a bare answer. "
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("importance") / "reader")
    start = {"app/helpers.py": HELPERS.format("lookup(key)"), "app/dates.py": "DAYS = 364\n"}
    repo.commit("Initial commit", start | {"app/sessions.py": SESSIONS, "app/filler.py": "x = 1\n" * 100})
    repo.made = {
        "tombstones": repo.commit(
            "fix(storage): prevent deleted entries from reappearing\n\n"
            "Replace the removed status with a table of tombstones, because feeds emit old entries again.",
            {"app/migrations/0002_tombstones.sql": TABLE, "app/store.py": STORE, "app/main.py": MAIN},
        ),
        "helpers": repo.commit(
            f"Use errors instead of booleans in helpers\n\n{ESSAY * 3}",
            {"app/helpers.py": HELPERS.format("lookup_or_raise(key)")},
        ),
        "bug": repo.commit(
            "Fix the length of a year\n\nThe last day was skipped, because the count was one short.",
            {"app/dates.py": "DAYS = 365\n"},
        ),
        "long": repo.commit(
            "Use a pool of connections for the feeds that are fetched in the background, and give each "
            "worker that fetches them a share of that pool which it may keep for as long as it runs"
            "\n\nWe pool them because a handshake takes longer than the fetch.",
            {"app/pool.py": "def share(pool, workers):\n    return pool.size // workers\n"},
        ),
    }
    repo.knowledge = repo.corpus().knowledge
    return repo


def test_a_change_to_the_data_model_outranks_a_long_message(project):
    tombstones, helpers = (
        project.knowledge.decision_of[project.made[one]] for one in ("tombstones", "helpers")
    )
    assert tombstones.importance > helpers.importance


def test_a_bug_fix_is_no_decision_though_it_has_a_reason(project):
    assert project.knowledge.evidence[project.made["bug"]].reason
    assert project.made["bug"] not in project.knowledge.decision_of


def test_a_doc_comment_can_be_a_decision(project):
    [found] = [one for one in project.knowledge.decisions if one.origin == "comment"]
    assert found.title == "Sessions: Sessions are signed cookies rather than rows in a table"
    assert (found.status, found.affects[0]) == ("accepted", "app/sessions.py::Sessions")


def test_a_long_title_ends_with_a_whole_clause(project):
    title = project.knowledge.decision_of[project.made["long"]].title
    assert title == "Use a pool of connections for the feeds that are fetched in the background"


@pytest.mark.parametrize(
    "title",
    [
        "Reasoning",
        "Store the jobs in a",
        "Use a table (see",
        "Keep the…",
        'Return {"ok": true',
        "Page by key, fixes",
        "As part of the work on jobs",
    ],
)
def test_fragments(title):
    assert is_fragment(title)


@pytest.mark.parametrize(
    "title", ["One process", "Use a table (not Redis)", "改用幂等键", "Backport the fixes"]
)
def test_whole_titles(title):
    assert not is_fragment(title)
