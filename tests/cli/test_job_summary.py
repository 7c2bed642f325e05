"""The Markdown that a build writes for a CI job's summary."""

import re
from dataclasses import replace

import pytest

from wikigen.cli.job_summary import Contents, append_summary, contents_of
from wikigen.model.changes import LoggedChange
from wikigen.model.evidence import Citation, Decision, Evidence

OLD, NEW = "a" * 40, "b" * 40
CENTS = Decision("decision-1", "commit", "Use cents", "2020-01-01", "accepted", affects=("pay.py::add",))
RECORD = "# 1. Use SQLite\n\n## Status\n\n{}\n\n## Decision\n\nWe use SQLite, because shops have no server.\n"


@pytest.fixture
def sections(tmp_path):
    def between(before, after):
        file = tmp_path / "summary.md"
        file.write_text("")
        append_summary(file, before, after, [])
        found = re.findall(r"### (.+) \(\d+\)\n\n((?:- .*\n)+)", file.read_text())
        return {heading: [line[2:] for line in lines.splitlines()] for heading, lines in found}

    return between


def night(before, after, evidence=(), touched="other.py"):
    """Two builds with these decisions, and one routine commit between them."""
    change = LoggedChange(NEW, "Tidy", "Author", "2024-05-02", 0, (touched,), None, "routine", 0)
    return Contents(OLD, "2024-05-01", frozenset({OLD}), before), Contents(
        NEW, "2024-05-02", frozenset({OLD, NEW}), after, {}, [change], {one.id: one for one in evidence}
    )


def reverted_by(commit):
    return replace(CENTS, status="deprecated", reversal=Citation("commit", commit, "Revert", "Revert"))


@pytest.mark.parametrize(
    ("member", "is_new"),
    [
        (Evidence("e", "commit", NEW, "", "", date="2019-01-01", explains=(NEW,)), True),
        (Evidence("e", "changelog", "other.py", "", "", date="2024-05-02", explains=(OLD,)), False),
        (Evidence("e", "issue", "shop#1", "", "", date="2024-05-02"), True),
        (Evidence("e", "issue", "shop#1", "", "", date="2020-01-01"), False),
    ],
)
def test_a_decision_is_new_when_it_is_made_and_not_when_it_is_found(sections, member, is_new):
    found = sections(*night([], [replace(CENTS, evidence=("e",))], [member]))
    assert found == ({"New decisions": ["Use cents"]} if is_new else {})


@pytest.mark.parametrize(
    ("before", "after", "touched", "status"),
    [
        ([CENTS], replace(CENTS, status="unknown"), "pay.py", None),
        ([CENTS], replace(CENTS, code_gone=True), "other.py", None),
        ([CENTS], replace(CENTS, code_gone=True, affects=()), "pay.py", "code gone"),
        ([CENTS], reverted_by(OLD), "pay.py", None),
        ([CENTS], replace(reverted_by(NEW), id="decision-2", aliases=(CENTS.id,)), "other.py", "deprecated"),
        ([], reverted_by(NEW), "pay.py", "deprecated"),
        ([CENTS, replace(reverted_by(OLD), id="decision-2", aliases=(CENTS.id,))], CENTS, "pay.py", None),
    ],
)
def test_a_new_status_needs_a_cause(sections, before, after, touched, status):
    found = sections(*night(before, [after], touched=touched))
    assert found == ({"Decisions with a new status": [f"Use cents: now {status}"]} if status else {})


def test_pages_go_by_title_and_change_only_with_their_words(repo, sections):
    def build(before=None):
        repo.build()
        return contents_of(repo.wiki, before)

    first, second = "docs/adr/0001-sqlite.md", "docs/adr/0001-use-sqlite.md"
    repo.commit("Start", {"pay.py": "def charge():\n    pass\n", first: RECORD.format("Proposed")})
    monday = build()
    moved = RECORD.format("Proposed").replace("## Decision", "\n\n## Decision")
    repo.commit("Send mail", {"mail.py": "def send():\n    pass\n", first: moved})
    tuesday = build(monday)
    found = sections(monday, tuesday)
    assert "mail.py" in found["New pages"]
    assert "Recent changes" in found["Changed pages"]
    assert "SQLite" not in str(found)

    repo.commit("Accept", {first: None, second: moved.replace("Proposed", "Accepted"), "mail.py": None})
    found = sections(tuesday, build(tuesday))
    assert found["Decisions with a new status"] == ["Use SQLite: now accepted"]
    assert "New decisions" not in found
    assert "mail.py" in found["Removed pages"]
    assert "SQLite" not in str(found["Removed pages"])


def test_mined_text_mentions_nobody_and_is_no_markup(tmp_path):
    commit = Contents("a" * 40)
    append_summary(tmp_path / "summary.md", commit, commit, ["Ask @team about #12\n<img src=x>"])
    [entry] = [line for line in (tmp_path / "summary.md").read_text().splitlines() if line.startswith("- ")]
    assert entry.startswith("- Ask `@team` about `#12` ")
    assert " <img" not in entry
