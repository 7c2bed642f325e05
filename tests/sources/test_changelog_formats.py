"""Changelogs that are tables or YAML files."""

import pytest

from tests.support.sources import read

ENTRY = "`wait` takes 55 seconds because the kiosk dials in by modem."
WAIT = "def wait(job):\n    job.prepare()\n    return job.run(seconds={})\n"
RENO = "releasenotes/notes/wait-1a2b.yaml"
CHANGIE = ".changes/unreleased/Changed-20240301-101500.yaml"
TABLE = f"| Version | Date | Change |\n|---|---|---|\n| 1.1.0 | 2024-03-01 | {ENTRY} |\n"


def test_a_reno_note_has_an_entry_for_each_item_of_each_section():
    entries = read(
        RENO,
        """
        ---
        prelude: >
            A release for kiosks.
        features:
          - |  # the main one
            Keys are sorted, because
            caches compare bytes.

            Nothing else changes.
          - List new features here, or remove this section.
        fixes:
          - 'It doesn''t crash.'
          - [redacted] found a leak
            in the pool.  # Thanks.
          -
        other:
        """,
    ).evidence
    assert [(one.text, one.lines, one.is_minor) for one in entries] == [
        ("A release for kiosks.", (3, 3), False),
        ("Keys are sorted, because\n    caches compare bytes.\n\n    Nothing else changes.", (6, 9), False),
        ("It doesn''t crash.", (12, 12), True),
        ("[redacted] found a leak\n    in the pool.", (13, 14), True),
    ]
    assert {one.kind for one in entries} == {"changelog"}
    assert entries[2].title == "Release note: It doesn't crash"


@pytest.mark.parametrize("body", ['"{}"', "|-\n  {}", ">\n\n    {}\n", "&text '{}'"])
def test_a_changie_fragment_has_its_kind_and_tickets(body):
    text = f'kind: Bug_Fixes\nbody: {body.format(ENTRY)}\ncustom:\n  Author: jd7\n  Issue: "12 14"\n'
    [entry] = read(CHANGIE, text).evidence
    assert (entry.text, entry.reason, entry.is_minor) == (ENTRY, ENTRY, True)
    assert entry.references.tickets == ("#12", "#14") and entry.title.startswith("Unreleased: wait takes")
    assert read(".changes/1.5.0/a.yaml", text).evidence[0].title.startswith("1.5.0: ")


def test_invalid_yaml_is_reported_with_its_line():
    [warning] = read(RENO, "fixes:\n  - One fix.\n  - ``wait`` is longer.\n").warnings
    assert warning == f"{RENO}: it is not read, because line 3 is not valid YAML."


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (RENO, ""),
        (RENO, "- only a list"),
        (RENO, "fixes: &a [*a, {b: c}]"),
        (".changes/config.json", '{"body": "Not an entry at all."}'),
        (".changes/config.yaml", "header: Not an entry at all."),
        (".changes/header.tpl.md", "# Changelog\n\n- All changes are listed here."),
        (f"tests/data/{RENO}", "fixes:\n  - The input of a test."),
        ("CHANGELOG.md", "## 1.1.0\n\n| Python | Supported |\n|---|---|\n| 3.8 | no longer |"),
        ("CHANGELOG.md", f"# Changelog\n\n```\n{TABLE}```"),
        ("README.md", f"# Plans\n\n{TABLE}"),
    ],
)
def test_what_is_no_entry(path, text):
    reading = read(path, text)
    assert not reading.warnings and not [one for one in reading.evidence if one.kind == "changelog"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CHANGELOG.md", f"# Changelog\n\n{TABLE}"),
        ("RELEASES.md", TABLE),
        ("README.md", f"# Shop\n\n## Changelog\n\n<details>\n<summary>All</summary>\n\n{TABLE}\n</details>"),
        (
            "CHANGELOG.md",
            f"Release | Release date | Notes\n:-- | :-: | --:\n**1.1.0** | March 1, 2024 | {ENTRY}",
        ),
        ("CHANGELOG.md", f"## 1.1.0 - 2024-03-01\n\n| Type | Description |\n|-|-|\n| New | {ENTRY} |"),
        ("CHANGELOG.md", f"| Fassung | Datum | Änderung |\n|-|-|-|\n| 1.1.0 | 2024-03-01 | {ENTRY} |"),
        (".changes/1.1.0.md", f"## 1.1.0 - 2024-03-01\n### Changed\n* {ENTRY}"),
    ],
)
def test_rows_and_batches_have_their_version_and_date(path, text):
    [entry] = [one for one in read(path, text).evidence if one.kind == "changelog"]
    assert (entry.text, entry.reason, entry.date) == (ENTRY, ENTRY, "2024-03-01")
    assert entry.title.startswith("1.1.0: wait takes") and entry.lines[0] == entry.lines[1]


def test_the_other_cells_of_a_row():
    entries = read(
        "CHANGELOG.md",
        r"""
        | Version | Type | PR | Change | Why |
        |---|---|---|---|---|
        | 2.0 | Fix | 12 | Accept `a \| b`.<br>- Drop the fax. | - |
        |  | New | #14 | One table | Our operators know Postgres. |
        | 1.0 |
        """,
    ).evidence
    assert [(one.title, one.lines[0], one.is_minor, one.references.tickets) for one in entries] == [
        ("2.0: Accept a | b", 3, True, ("#12",)),
        ("2.0: Drop the fax", 3, True, ("#12",)),
        ("2.0: One table", 4, False, ("#14",)),
    ]
    assert entries[2].reason == "Our operators know Postgres."


def entries_of(repo):
    return [one for one in repo.corpus().knowledge.evidence.values() if one.kind == "changelog"]


@pytest.mark.parametrize(
    ("path", "text"),
    [("CHANGELOG.md", TABLE), (RENO, f"fixes:\n  - |\n    {ENTRY}\n"), (CHANGIE, f"body: '{ENTRY}'\n")],
)
def test_an_entry_is_tied_to_the_commit_that_wrote_it(repo, path, text):
    repo.commit("Add", {"wait.py": WAIT.format(5)})
    commit = repo.commit("Tune", {"wait.py": WAIT.format(55), path: text.replace("\n", "\r\n").encode()})
    [entry] = entries_of(repo)
    assert (entry.text, entry.explains) == (ENTRY, (commit,))


def test_a_note_that_is_committed_alone_speaks_for_its_branch(repo):
    repo.commit("Add", {"wait.py": WAIT.format(5)})
    repo.git("checkout", "-q", "-b", "topic")
    commit = repo.commit("Tune", {"wait.py": WAIT.format(55)})
    repo.commit("Add a release note", {RENO: f"fixes:\n  - |\n    {ENTRY}\n"})
    repo.git("checkout", "-q", "main")
    repo.merge("topic", "Merge branch 'topic'")
    assert [entry.explains for entry in entries_of(repo)] == [(commit,)]


def test_a_batched_entry_counts_once_and_stays_with_the_commit_of_its_fragment(repo):
    repo.commit("Add", {"wait.py": WAIT.format(5), "CHANGELOG.md": "# Changelog\n"})
    fragment = f"kind: Changed\nbody: '{ENTRY}'\ntime: 2024-01-02T10:15:00Z\n"
    commit = repo.commit("Tune", {"wait.py": WAIT.format(55), CHANGIE: fragment})
    batch = f"## 1.1.0 - 2024-03-01\n### Changed\n* {ENTRY}\n"
    repo.commit(
        "Release", {CHANGIE: None, ".changes/1.1.0.md": batch, "CHANGELOG.md": f"# Changelog\n\n{batch}"}
    )
    assert [entry.explains for entry in entries_of(repo)] == [(commit,)]


def test_all_entries_of_a_long_note_are_tied_to_its_commit(repo):
    repo.commit("Add", {"wait.py": WAIT.format(5)})
    note = "features:\n" + "".join(f"  - Kiosk {number} is served.\n" for number in range(5))
    commit = repo.commit("Tune", {"wait.py": WAIT.format(55), RENO: note})
    assert [entry.explains for entry in entries_of(repo)] == [(commit,)] * 5


def test_a_note_with_bare_carriage_returns_is_reported():
    reading = read(RENO, "fixes:\r  - |\r    One fix.\r")
    assert not reading.evidence and "bare CR" in reading.warnings[0]


def test_a_bullet_with_a_bar_in_it_ends_the_table_above():
    entries = read(
        "CHANGELOG.md", f"## 1.1.0\n\n{TABLE.rstrip()}\n- Accept `int | None` as a wait.\n"
    ).evidence
    assert [one.text for one in entries][-1] == "Accept `int | None` as a wait."
