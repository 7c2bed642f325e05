"""The Markdown that a build writes for a CI job's summary."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.repos import cli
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
    news = {"changes": [change], "evidence": {one.id: one for one in evidence}}
    news["beside_product"] = frozenset({touched})  # So the commit itself is under no heading.
    return Contents(OLD, "2024-05-01", frozenset({OLD}), before), Contents(
        NEW, "2024-05-02", frozenset({OLD, NEW}), after, **news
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


def test_releases_are_announced_and_new_code_stands_apart_from_badges(repo, sections):
    repo.commit("Start", {"pay.py": "def charge():\n    pass\n", "README.md": "# Shop\n"})
    repo.git("tag", "v1.0")
    repo.build()
    before = contents_of(repo.wiki)
    repo.git("tag", "v1.0.1")  # A tag may come after the build of its commit.
    repo.commit("Add a chat badge", {"README.md": "# Shop\n\nChat with us.\n"})
    repo.commit("Add payment by voucher", {"voucher.py": "def redeem():\n    pass\n"})
    repo.commit("fix: add a missing return", {"pay.py": "def charge():\n    return 1\n"})
    repo.git("tag", "v1.1")
    repo.build()
    found = sections(before, contents_of(repo.wiki, before))
    assert found["New releases"] == ["v1.1", "v1.0.1"]
    headings = ("Additions to the code", "Other changes", "Docs, tests and tooling")
    assert [[entry.partition(" (")[0] for entry in found[heading]] for heading in headings] == [
        ["Add payment by voucher"],
        ["fix: add a missing return"],
        ["Add a chat badge"],
    ]


def test_a_repair_is_not_told_as_nothing(repo, tmp_path):
    repo.commit("Start", {"pay.py": "def charge():\n    pass\n"})
    repo.build()
    wiki, file = shutil.copytree(repo.wiki, tmp_path / "copy"), tmp_path / "summary.md"

    def headline():
        file.write_text("")
        assert (
            cli("build", repo.path, "--wiki", wiki, "--embedder", "none", "--summary", file).returncode == 0
        )
        return file.read_text().split("\n")[2]

    assert headline() == "Nothing has changed."
    (wiki / "site/index.html").write_text("<html>")
    assert headline() == "The repository has not changed. Damage was repaired. See the warnings."
    assert "has been restored" in file.read_text()
    next(wiki.glob("generations/*/catalog.sqlite")).write_text("damaged")
    assert re.fullmatch(r"It has .*\. Damage was repaired\. See the warnings\.", headline())


def test_removing_a_test_is_no_change_to_the_code(repo, sections):
    repo.commit("Start", {"pay.py": "def charge():\n    pass\n", "tests/test_fax.py": "import pay\n"})
    repo.build()
    before = contents_of(repo.wiki)
    repo.commit("Stop checking the fax", {"tests/test_fax.py": None})
    repo.build()
    assert len(sections(before, contents_of(repo.wiki, before))["Docs, tests and tooling"]) == 1


def test_a_wiki_of_the_first_release_is_compared_with_though_it_lists_no_releases(tmp_path, sections):
    shutil.unpack_archive(Path(__file__).parents[1] / "pipeline/released-folder.zip", tmp_path / "wiki")
    before = contents_of(tmp_path / "wiki")
    assert before.commit and before.pages
    assert "New releases" not in sections(before, replace(before, releases=("v1.0",)))


def test_every_new_commit_is_listed_or_counted(repo, sections, tmp_path):
    flow = ".github/workflows/greet.yaml"
    repo.commit("Start", {"pay.py": "def charge():\n    pass\n", "go.sum": "a\n"})
    repo.build()
    before = contents_of(repo.wiki)
    repo.commit("fix: linting issues", {"pay.py": "def charge():\n    return None\n"})
    repo.commit("chore: update dependencies", {"go.sum": "b\n"})
    repo.commit("Greet newcomers", {flow: "on: issues\n"})
    repo.commit("Stop greeting", {flow: None})
    repo.commit("Give the shell a debugger", {"flake.nix": "{ }\n"})
    repo.commit("chore: update dependencies", {"requirements.txt": "wire==2\n"})
    repo.build()
    found = sections(before, contents_of(repo.wiki, before))
    assert [entry.partition(" (")[0] for entry in found["Routine changes to the product"]] == [
        "fix: linting issues"
    ]
    assert len(found["Docs, tests and tooling"]) == 3 and "Other changes" not in found
    left_out = "Not listed: 1 routine commit outside the product's code, and 1 commit with no change"
    assert left_out in (tmp_path / "summary.md").read_text()
