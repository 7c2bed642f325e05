import pytest

from tests.support.sources import read
from wikigen.sources.commits import message_title
from wikigen.sources.sections import split_sections

ENTRY = "Keys are sorted, because caches compare bytes."
CHANGELOGS = {
    "CHANGELOG.md": f"# Changelog\n\n## [1.2.0] - 2024-05-21\n\n### Changed\n\n"
    f"- {ENTRY} (#12)\n- New logo.\n",
    "CHANGES.rst": f"Version 1.2.0\n-------------\n\nReleased 2024-05-21\n\n"
    f"-   {ENTRY}\n    :issue:`12`\n-   New logo.\n",
    "History.md": f"1.2.0 / 2024-05-21\n==================\n\n  * {ENTRY} #12\n  * New logo.\n",
    "NEWS": f"1.2.0 (May 21, 2024)\n\n* {ENTRY} #12\n* New logo.\n",
}


@pytest.mark.parametrize("path", CHANGELOGS)
def test_changelog_entries_have_their_version_date_and_ticket(path):
    first, second = read(path, CHANGELOGS[path]).evidence
    assert first.kind == "changelog"
    assert first.title == "1.2.0: Keys are sorted, because caches compare bytes"
    assert (first.date, first.references.tickets) == ("2024-05-21", ("#12",))
    assert first.reason.startswith(ENTRY)
    assert (second.text, second.reason) == ("New logo.", "")


def test_a_fragment_has_its_ticket_in_its_name():
    [note] = read("changelog/12.improvement.rst", ENTRY).evidence
    assert (note.kind, note.reason, note.references.tickets) == ("changelog", ENTRY, ("#12",))


def test_an_entry_keeps_its_id_when_others_are_put_above_it():
    before = read("CHANGELOG.md", CHANGELOGS["CHANGELOG.md"]).evidence[0]
    after = read("CHANGELOG.md", "## 1.3.0\n\n- More.\n\n" + CHANGELOGS["CHANGELOG.md"]).evidence[1]
    assert before.id == after.id and before.lines != after.lines


def test_entries_know_whether_they_are_filed_as_fixes():
    notes = read("CHANGELOG.md", "## 1.2.0\n\n### Removed\n\n- The fax.\n\n### Fixed\n\n- A crash.").evidence
    assert [note.is_minor for note in notes] == [False, True]


def test_a_history_without_versions_is_a_document():
    [note] = read("docs/history.md", "# History\n\nIt began as a joke.").evidence
    assert note.kind == "doc"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "# Top\n\none\n\n```\n# not a heading\n```\n\nInner\n-----\n\ntwo"),
        ("a.md", "# Top\n\n1. Step\n   ```sh\n# no heading\n   ```\n\n## Inner\n\ntwo"),
        ("a.md", "# Top\n\n<details>\n```sh\n# no heading\n```\n<!--\n## Hidden\n-->\n\n## Inner\n\ntwo"),
        ("a.rst", "===\nTop\n===\n\none\n\nInner\n~~~~~\n\ntwo"),
        ("a.adoc", "= Top\n\none\n\n----\n== not a heading\n----\n\n== Inner\n\ntwo"),
    ],
)
def test_sections(path, text):
    top, inner = split_sections(path, text)
    assert (top.title, inner.title, inner.trail, inner.body) == ("Top", "Inner", ("Top",), "two")
    assert text.split("\n")[inner.start - 1] == "two"


@pytest.mark.parametrize("question", ["## Why one table?", "**Why one table?**", "## 为什么只用一张表？"])
def test_the_answer_to_a_why_is_a_reason_whatever_its_words(question):
    notes = read(
        "FAQ.md", f"# FAQ\n\n{question}\n\nOur operators know Postgres.\n\n## Logo\n\nIt is blue."
    ).evidence
    assert [note.reason for note in notes] == ["Our operators know Postgres.", ""]


def test_a_long_section_is_cut_between_paragraphs():
    notes = read(
        "docs/guide.md", "# Guide\n\n" + "Words that fill a paragraph of the guide.\n\n" * 200
    ).evidence
    assert len({note.id for note in notes}) == len(notes) > 2
    assert sum(note.text.count("Words") for note in notes) == 200


def test_a_postmortem_has_a_cause_and_a_remedy():
    text = (
        "# Double charges\n\n## Root cause\n\nRetries had no key.\n\n## Remediation\n\nEach request has one."
    )
    notes = read("docs/postmortems/2024-05-21-charges.md", text).evidence
    assert [(note.kind, note.part, note.date) for note in notes] == [
        ("postmortem", "reason", "2024-05-21"),
        ("postmortem", "choice", "2024-05-21"),
    ]
    assert notes[0].reason == "Retries had no key."


def test_a_guide_to_incidents_is_no_postmortem():
    [note] = read("docs/incidents.md", "# Incidents\n\nPage whoever is on call.").evidence
    assert note.kind == "doc"


def test_the_comment_on_a_pin_explains_its_line():
    text = "# Tools\nblack\n# Pinned because 3.0 drops the hook that we use.\nlinter==2.9\n"
    [note] = read("requirements.txt", text).evidence
    assert note.reason == "Pinned because 3.0 drops the hook that we use."
    assert note.spans[0].end == 4


@pytest.mark.parametrize(
    ("message", "title"),
    [
        ("Merge pull request #4 from a/b\n\nKeep jobs in a table", "Keep jobs in a table"),
        ("Merge #4\n\n4: Keep jobs in a table r=one a=two", "Keep jobs in a table"),
        ("Merge branch 'b'\n\nConflicts:\n\ta.py", "Merge branch 'b'"),
        ("", "(no message)"),
    ],
)
def test_a_merge_is_titled_by_its_pull_request(message, title):
    assert message_title(message) == title
