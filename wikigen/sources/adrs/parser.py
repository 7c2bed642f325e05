"""One ADR, read by itself: its fields, and its sections as evidence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec.structs import replace as with_fields

from wikigen.model.evidence import Evidence, Part, Status
from wikigen.model.files import SourceFile
from wikigen.sources.adrs.fields import Fields, prose_lines, read_fields
from wikigen.sources.adrs.options import Option, Weighed, rejected_options
from wikigen.sources.adrs.recognition import is_record, is_template, number_in, record_name
from wikigen.sources.adrs.status import AdrLink, predecessors, read_status, status_of_place, successors
from wikigen.sources.adrs.vocabulary import FIELDS, PARTS
from wikigen.sources.documents import as_answer, section_evidence
from wikigen.sources.evidence_ids import with_unique_ids
from wikigen.sources.markup import plain, shortened
from wikigen.sources.sections import Section, split_at_labels
from wikigen.text.dates import date_in, readings_of, without_dates
from wikigen.text.sentences import sentences

_SERIAL = re.compile(
    r"""(?x) (?: \[?(?:[A-Z]+-)?(?i:m?adr|rfc|(?:architectur(?:e|al)[ ]|design[ ])?decision(?:s|[ ]record)?)
                   (?:[ _\#-]{0,2}(?:[A-Z]+-)?(?P<named>\d{1,5})[a-z]?\b\]?|[ -]?[xX]+\b|\]
                   |(?=[ ]?[:：]|[ ][-–—]))
               | \[?[A-Z]{2,5}[ -]?(?P<lettered>\d{1,5})(?:\]|(?=[ ]?[:：.]\D|[ ][-–—]))
               | \[?(?P<bare>\d{1,5})(?:\]|(?=[ ]?[:：)、]|\.(?!\d)|[ ][-–—]|-[A-Za-z]{3})|(?<=0\d)|(?<=0\d\d)
               |(?<=0\d\d\d))(?!\d)
             ) [\s:：.)、|–—-]*"""
)
_PLACEHOLDER = re.compile(
    r"^\W*$|^[{<\[]|yyyy|\b(?:tb[ad]|n/a|none|null|date|insert)\b|xx|\{\w+\}", re.IGNORECASE
)
_LOG = re.compile(r"change ?log|(?:revision |document )?history|revisions?", re.IGNORECASE)
_SUMMARY = re.compile(r"summary|abstract|tl;?dr|overview|概述|摘要", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class AdrRecord:
    title: str
    numbers: tuple[int, ...]  # by its file name and by its title, which do not always agree
    status: Status
    raw_status: str | None
    dates: tuple[str, ...]  # two where day and month could be either way round, the likelier first
    superseded_by: tuple[AdrLink, ...]
    supersedes: tuple[AdrLink, ...]
    rejected_options: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class Adr:
    record: AdrRecord | None  # None for a template, filled in or not: its sentences are nobody's
    evidence: tuple[Evidence, ...] = ()
    warnings: tuple[str, ...] = ()


def read_adr(file: SourceFile, sections: Sequence[Section], is_declared: bool) -> Adr | None:
    """None if the document is something else. `is_declared` if an `.adr-dir` names its folder."""
    fields = read_fields(file, sections)
    labelled = list(split_at_labels(sections, PARTS.pattern)) if _lacks_headings(sections) else sections
    parts = {part for section in labelled[1:] if (part := PARTS.of(section.title))}
    heading = _heading(sections, fields)
    name = record_name(file.path)
    title, serial = _without_serial(heading or _title_from_name(name))
    if (own := re.match(r"(?:[A-Z]{2,5}-)?(\d+) +(?=[A-Z])", title)) and int(own[1]) == number_in(name):
        title = title[own.end() :]  # a bare leading number is dropped only if it is the file's own
    status, raw_status = read_status(fields["status"])
    if is_template(file.path, title):
        return Adr(None) if "choice" in parts or fields["status"] else None
    if not is_record(file, is_declared, heading, parts, status != "unknown"):
        return None
    lines = prose_lines(file.path, file.text)
    if status == "unknown" and not _has_own_words(labelled):
        return Adr(None)

    problems = [fields.problem] if fields.problem else []
    if status == "unknown" and raw_status:
        problems.append(f'its status "{raw_status}" is none that wikigen knows')
    dates, unread_date = _dates(file.path, fields, raw_status, sections)
    if unread_date:
        problems.append(f'its date "{unread_date}" cannot be read; write it as 2024-05-01')
    items, options = _evidence(file, labelled, title, heading)
    record = AdrRecord(
        title,
        tuple(dict.fromkeys(n for n in (number_in(name), serial) if n is not None)),
        status if raw_status else status_of_place(file.path, heading) or status,
        raw_status,
        dates,
        successors(fields["superseded_by"], fields["status"], lines),
        predecessors(fields["supersedes"], fields["status"], lines),
        options,
    )
    return Adr(record, items, tuple(f"{file.path}: {problem}." for problem in problems))


def _lacks_headings(sections: Sequence[Section]) -> bool:
    return not any(PARTS.of(section.title) == "choice" for section in sections[1:])


def _heading(sections: Sequence[Section], fields: Fields) -> str:
    """The first heading, unless it is that of a section, or no more than a number."""
    headed = [section for section in sections if section.title]
    declared = plain(fields["title"][0].partition("\n")[0]) if fields["title"] else ""
    if not headed:
        return declared
    first = headed[0]
    names_section = (
        PARTS.pattern.fullmatch(first.title) or FIELDS.of(first.title) or _SUMMARY.fullmatch(first.title)
    )
    has_peers = any(section.level <= first.level for section in headed[1:])
    if names_section or (has_peers and first.level > 1 and (declared or PARTS.of(first.title))):
        return declared
    is_bare = _SERIAL.fullmatch(first.title) or re.fullmatch(
        r"architectur\w+ decision record", first.title, re.I
    )
    return declared if is_bare else first.title


def _without_serial(heading: str) -> tuple[str, int | None]:
    title, number = heading, None
    while (found := _SERIAL.match(title)) and found.end() < len(title):
        digits = found["named"] or found["lettered"] or found["bare"]
        if digits and number is not None:
            break
        title, number = title[found.end() :], int(digits) if digits else number
    return shortened(title), number


def _title_from_name(name: str) -> str:
    words = re.sub(r"^(?:adr|rfc)?[\W\d_]*", "", without_dates(name), flags=re.IGNORECASE)
    words = re.sub(r"[-_]+", " ", words).strip() or name
    return words[:1].upper() + words[1:]


def _has_own_words(sections: Sequence[Section]) -> bool:
    """An include stub has no prose, and an unfilled template only instructions and placeholders."""
    prose = (sentence.words for section in sections for sentence in sentences(section.body))
    return any(not re.match(r"[{<\[]|include::|--8<--|\S+$", words) or not words.isascii() for words in prose)


def _dates(
    path: str, fields: Fields, raw_status: str | None, sections: Sequence[Section]
) -> tuple[tuple[str, ...], str]:
    """The possible readings of the ADR's date, and the text of a date field that could not be read."""
    logs = (section.body for section in sections if _LOG.fullmatch(section.title))
    entries = sorted(
        (line for log in logs for line in log.split("\n") if date_in(line)),
        key=lambda line: date_in(line) or "",
    )
    places = (
        *fields["date"],
        *fields["created"],
        raw_status or "",
        *(value.strip().partition("\n\n")[0] for value in fields["status"] if raw_status),
        record_name(path),
        *entries[:1],
        *fields["updated"],
    )
    written = [plain(value) for value in fields["date"]]
    unread = (
        [] if any(map(date_in, written)) else [words for words in written if not _PLACEHOLDER.search(words)]
    )
    return next(filter(None, map(readings_of, map(plain, places))), ()), shortened(
        unread[0]
    ) if unread else ""


def _evidence(
    file: SourceFile, sections: Sequence[Section], title: str, heading: str
) -> tuple[tuple[Evidence, ...], tuple[Option, ...]]:
    found = list(_sections_as_evidence(file, sections, title, heading))
    items = with_unique_ids(item for _, item in found)
    if not any(item.part == "choice" for item in items):
        summaries = (index for index, (section, _) in enumerate(found) if _SUMMARY.fullmatch(section.title))
        if (index := next(summaries, None)) is not None:
            items[index] = with_fields(items[index], part="choice")
    weighed = [
        _weighed(section, item)
        for (section, _), item in zip(found, items, strict=True)
        if item.part == "rejected"
    ]
    choice = "\n\n".join(item.text for item in items if item.part == "choice")
    options = rejected_options(weighed, choice or title)
    lost = {option.evidence for option in options if option.is_section}
    marked = (with_fields(item, rejected=True) if item.id in lost else item for item in items)
    return tuple(marked), options


def _sections_as_evidence(
    file: SourceFile, sections: Sequence[Section], title: str, heading: str
) -> Iterator[tuple[Section, Evidence]]:
    for section in sections:
        is_top = section.title == heading
        part = None if is_top else _part(section, heading)
        for index, evidence in enumerate(
            section_evidence(file.path, "adr", title, replace(section, title="") if is_top else section)
        ):
            if FIELDS.of(section.title) or _LOG.fullmatch(section.title):
                evidence = with_fields(evidence, reason="", strength=0.0)
            elif index == 0 and PARTS.of(section.title) in ("reason", "context"):
                evidence = as_answer(evidence)
            yield section, with_fields(evidence, part=part)


def _part(section: Section, heading: str) -> Part | None:
    """The section's role in the ADR, by its title or an enclosing one. All under "Options" is `rejected`."""
    around = [name for name in section.trail if name != heading]
    parts = [part for name in (*around, section.title) if (part := PARTS.of(name))]
    return "rejected" if "rejected" in parts[:1] else parts[-1] if parts else None


def _weighed(section: Section, item: Evidence) -> Weighed:
    titles = [*section.trail, section.title]
    first = next(index for index, title in enumerate(titles) if PARTS.of(title) == "rejected")
    is_one = re.match(r"\W*(?:option|alternative) (?:#?\d|[a-z]\b)", titles[first], re.IGNORECASE)
    return Weighed(titles[first], next(iter(titles[first + (not is_one) :]), ""), item)
