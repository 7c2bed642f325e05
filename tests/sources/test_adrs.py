import pytest

from tests.support.sources import read
from wikigen.text.dates import readings_of

BODY = "\n\n## Context\n\nJobs were lost on every restart.\n\n## Decision\n\nWe keep jobs in a table.\n"
RST_BODY = BODY.replace("## Context", "Context\n-------").replace("## Decision", "Decision\n--------")
ADOC_BODY = BODY.replace("## ", "== ")

STYLES = {
    "nygard.md": "# 7. Keep jobs\n\nDate: 2024-05-21\n\n## Status\n\nAccepted" + BODY,
    "status-far-down.md": "# ADR 007: Keep jobs\n\nDate: 2024/05/21" + BODY + "\n## Status\n\n*Approved*\n",
    "madr2.md": "# Keep jobs\n\n* Status: accepted <!-- optional -->\n* Date: 21.05.2024" + BODY,
    "madr4.md": '---\nstatus: "accepted"\ndate: 2024-05-21\n---\n# Keep jobs' + BODY,
    "backstage.md": "---\ntitle: 'ADR007: Keep jobs'\nstatus: [Done]\ndate: 2024-05-21T10:00:00Z\n---" + BODY,
    "toml.md": '+++\ntitle = "Keep jobs"\nstatus = "accepted"\ndate = 2024-05-21\n+++' + BODY,
    "bold.md": "# ADR-0007 - Keep jobs\n\n**Status:** ✅ Accepted | **Date:** May 21st, 2024" + BODY,
    "bold-bare.md": "# [ADR-7] Keep jobs\n\n**Date** 2024-05-21\n\n**Status** Accepted" + BODY,
    "table.md": "# Keep jobs\n\n| | |\n|-|-|\n| Date | 21-May-2024\n| Status | Accepted |\n"
    "| Superseded by: | N/A |" + BODY,
    "row.md": "# Keep jobs\n\n| Status | Date | Owner |\n|---|---|---|\n| Accepted | 21-05-2024 | Ops |"
    + BODY,
    "heading.md": "# Keep jobs\n\n## Status: Accepted\n\n## Date\n\n21 May 2024" + BODY,
    "labels.md": "# Keep jobs\n\nStatus: Accepted\nDate: 2024-05-21\n\n"
    "**Context:** Jobs were lost on every restart."
    "\n\n**Decision:** We keep jobs in a table.\n",
    "sphinx.rst": ".. _ADR-7:\n\n0007: Keep jobs\n===============\n\n"
    "Status\n------\n\n**Accepted** 2024-05-21" + RST_BODY,
    "pep.rst": "PEP: 7\nTitle: Keep jobs\nStatus: Final\nCreated: 21-May-2024" + RST_BODY,
    "fields.rst": "Keep jobs\n=========\n\n:Status: Accepted\n:Date: 2024-05-21" + RST_BODY,
    "revision.adoc": "= ADR007: Keep jobs\nWriter\nv1.0, 21.05.2024\n:status: accepted\n\n* Status: {status}"
    + ADOC_BODY,
    "attribute.adoc": "= Keep jobs\n:status: accepted\n:date: 2024-05-21" + ADOC_BODY,
}


def record_of(status):
    return read("docs/adr/0007-jobs.md", f"# Keep jobs\n\n## Status\n\n{status}{BODY}")


@pytest.mark.parametrize("style", STYLES)
def test_every_style_reads_the_same(style):
    reading = read(f"docs/adr/0007-{style}", STYLES[style])
    record = reading.record
    assert (record.title, record.status, record.dates) == ("Keep jobs", "accepted", ("2024-05-21",))
    assert not record.superseded_by and not reading.warnings
    assert {note.part: note.text for note in reading.evidence if note.part} == {
        "context": "Jobs were lost on every restart.",
        "choice": "We keep jobs in a table.",
    }


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Draft", "proposed"),
        ("on hold", "proposed"),
        ("**Provisional**", "proposed"),
        ("Declined", "rejected"),
        ("Not accepted", "rejected"),
        ("Reverted by #12", "deprecated"),
        ("Superceded by [9. Other](0009-other.md)", "superseded"),
        ("Accepted\n\nSuperseded by [9. Other](0009-other.md)", "superseded"),
        ("Accepted\n\nAmended by [9. Other](0009-other.md)", "accepted"),
        ("Accepted\n\nSupersedes [2. Other](0002-other.md)", "accepted"),
        ("Accepted. Parts of it were superseded by ADR-9.", "accepted"),
        ("Accepted\n\nSuperseded by: N/A", "accepted"),
        ("~~Accepted~~ Deprecated", "deprecated"),
        ("Proposed → Accepted", "accepted"),
        ("- 2024-03-01 Rejected\n- 2024-01-01 Proposed\n- 2024-02-01 Accepted", "rejected"),
        ("Proposed | **Accepted** | Deprecated | Superseded", "accepted"),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"),
        ("Proposed | Accepted | Deprecated | Superseded", "unknown"),
        ("- Proposed\n- Accepted\n- Rejected", "unknown"),
        ("```\nStatus: Accepted\n```", "unknown"),
        ("", "unknown"),
    ],
)
def test_statuses(written, status):
    reading = record_of(written)
    assert reading.record.status == status
    assert not reading.warnings


@pytest.mark.parametrize(
    ("heading", "word"),
    [
        ("Statut", "Acceptée"),
        ("Estado", "Aceptado"),
        ("Stato", "Accettato"),
        ("Статус", "Принято"),
        ("状态", "已接受"),
        ("ステータス", "承認済み"),
        ("상태", "승인됨"),
    ],
)
def test_other_languages(heading, word):
    record = read("adr/0007-jobs.md", f"# 7. Jobs\n\n## {heading}\n\n{word}{BODY}").record
    assert (record.status, record.raw_status) == ("accepted", word)


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        ("2017/11/22", ["2017-11-22"]),
        ("03.04.2020", ["2020-04-03"]),
        ("Sep 5th, 2023", ["2023-09-05"]),
        ("11-April-2023", ["2023-04-11"]),
        ("2024年5月1日", ["2024-05-01"]),
        ("1er février 2021", ["2021-02-01"]),
        ("10/22/2024", ["2024-10-22"]),
        ("03/04/2024", ["2024-03-04", "2024-04-03"]),
        ("2024-02-30", []),
        ("YYYY-MM-DD", []),
    ],
)
def test_dates(written, dates):
    assert list(readings_of(written)) == dates


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("Architecture Decision Record: Keep jobs", "Keep jobs"),
        ("OEP-7: Keep jobs", "Keep jobs"),
        ("7 Keep jobs", "Keep jobs"),
        ("7. 12 factors", "12 factors"),
        ("UTF-8 everywhere", "UTF-8 everywhere"),
        ("ADR links are checked", "ADR links are checked"),
        ("Use `uv` for **builds**", "Use uv for builds"),
    ],
)
def test_titles_lose_their_serial_and_nothing_else(heading, title):
    assert read("docs/adr/0007-x.md", f"# {heading}{BODY}").record.title == title


def test_the_file_name_stands_in_for_title_and_date():
    record = read("docs/adr/20240521-keep-jobs.md", BODY).record
    assert (record.title, record.dates, record.status) == ("Keep jobs", ("2024-05-21",), "unknown")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/adr/README.md", "# Decisions\n\n- [Keep jobs](0007-jobs.md), accepted"),
        ("docs/adr/template.md", STYLES["nygard.md"]),
        ("docs/adr/0000-template.md", STYLES["nygard.md"]),
        ("docs/adr/0009-x.md", "# {short title}\n\nStatus: accepted" + BODY),
        (
            "docs/adr/0009-x.md",
            "# 9. Jobs\n\n## Context\n\n> Say what the problem is.\n\n## Decision\n\n{what}",
        ),
        ("docs/decisions/0009-x.rst", ".. include:: ../../elsewhere/0009-x.rst"),
        ("docs/adr/writing-guide.md", "# How to write one" + BODY),
        ("tests/fixtures/adr/0007-jobs.md", STYLES["nygard.md"]),
        ("docs/architecture/overview.md", "# Overview\n\nThree services share a table."),
        ("blog/2024-05-21-jobs.md", "---\nstatus: draft\n---\n# Jobs\n\n## Background\n\nWe have jobs."),
    ],
)
def test_what_is_no_decision(path, text):
    assert read(path, text).record is None


@pytest.mark.parametrize(
    "path",
    [
        "packages/core/docs/decisions/jobs.md",
        "docs/architecture/jobs.md",
        "rfcs/0007-jobs/README.md",
        "notes/adr-007-jobs.md",
        "docs/adr/0007-project-templates.md",
    ],
)
def test_where_adrs_live(path):
    assert read(path, STYLES["nygard.md"]).record


def test_a_folder_may_give_the_status():
    assert read("adr/drafts/0007-jobs.md", "# Keep jobs" + BODY).record.status == "proposed"


@pytest.mark.parametrize(
    ("header", "status", "warning"),
    [
        ("---\nstatus: accepted\ntags: [a, \n---\n# Keep jobs", "accepted", "front matter is broken"),
        ("---\nstatus: accepted\n\n# Keep jobs", "accepted", "front matter is never closed"),
        ("# Keep jobs\n\nStatus: Refinement completed", "unknown", 'status "Refinement completed"'),
        ("# Keep jobs\n\nStatus: Accepted\nDate: last spring", "accepted", 'date "last spring"'),
        ("---\nstatus: accepted\ndate: 2024-13-45\n---\n# Keep jobs", "accepted", 'date "2024-13-45"'),
    ],
)
def test_a_faulty_adr_is_read_as_far_as_it_can_be(header, status, warning):
    reading = read("docs/adr/0007-jobs.md", header + BODY)
    assert (reading.record.title, reading.record.status, reading.record.dates) == ("Keep jobs", status, ())
    [said] = reading.warnings
    assert said.startswith("docs/adr/0007-jobs.md: ") and warning in said


def test_no_break_spaces_are_spaces():
    record = read("docs/adr/0007-x.md", STYLES["nygard.md"].replace(" ", "\xa0")).record
    assert (record.title, record.status, record.dates) == ("Keep jobs", "accepted", ("2024-05-21",))


def test_lines_that_end_in_a_bare_cr_are_reported():
    [warning] = read("docs/adr/0007-x.md", STYLES["nygard.md"].replace("\n", "\r")).warnings
    assert "bare CR" in warning


def rejected(text):
    return [option.quote for option in read("adr/0007-jobs.md", text).record.rejected_options]


OPTIONS = "# Keep jobs\n\n## Considered Options\n\n* Redis\n* A table\n* Files\n\n## Decision Outcome\n\n"


def test_the_options_that_were_not_chosen():
    assert rejected(OPTIONS + 'Chosen option: "A table", because it is there.') == ["Redis", "Files"]
    assert rejected(OPTIONS + "We go with option 1.") == ["A table", "Files"]


def test_no_option_is_called_rejected_when_the_winner_is_unclear():
    assert rejected(OPTIONS + "We will do what operations suggested.") == []


def test_an_option_is_quoted_by_the_case_against_it():
    text = OPTIONS + (
        'Chosen option: "A table", because it is there.\n\n## Pros and Cons of the Options\n\n'
        "### Redis\n\n* Good, because it is fast\n* Bad, because it is one more server\n\n"
        "### A table\n\n* Bad, because it must be polled\n"
    )
    assert rejected(text) == ["Bad, because it is one more server"]
    marked = [note.title for note in read("adr/0007-jobs.md", text).evidence if note.rejected]
    assert marked == ["Keep jobs: Redis"]
