"""Changelog entries: Keep a Changelog, reStructuredText, `History.md`, tables and fragments."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from wikigen.model.evidence import Evidence, References
from wikigen.model.files import SourceFile
from wikigen.model.history import COMMIT_ID
from wikigen.reasons.passages import read_reason
from wikigen.sources.changelog_tables import ChangelogRow, tables
from wikigen.sources.documents import as_answer
from wikigen.sources.evidence_ids import fingerprint
from wikigen.sources.markup import plain, shortened
from wikigen.sources.sections import Section, front_matter
from wikigen.text.dates import date_in
from wikigen.text.sentences import sentences

_CHANGELOG = re.compile(
    r"(?:^|/)(?:change-?logs?|changes|history|news|releases?|release[-_ ]?notes|whats[-_]?new)(?:[-_.][^/]*"
    r"|/[^/]+)?$",
    re.IGNORECASE,
)
_BATCH = re.compile(r"(?:^|/)\.changes/(?:[^/]+/)?v?\d+\.\d+[^/]*\.(?:md|rst|adoc)$")
_CHANGELOG_TITLE = re.compile(r"change ?log|release (?:notes|history)|version history", re.IGNORECASE)
_FRAGMENT = re.compile(
    r"(?:^|/)(?:(?:changelog|changes|news)(?:\.d)?|newsfragments|upcoming_changes)/"
    r"(?:(?P<number>\d+)|\+[\w-]+|[A-Za-z]+-\d+)\.[a-z]+(?:\.\d+)?(?:\.(?:md|rst|txt))?$"
    r"|(?:^|/)\.changeset/(?!README)[\w-]+\.md$"
)
_VERSION = re.compile(r"(?<![\w.])v?\d+\.\d+[\w.+-]*(?<![.-])|\bunreleased\b", re.IGNORECASE)
_VERSION_LINE = re.compile(r"(?:version |release )?\[?v?\d+\.\d+\S*(?:\W.{0,40})?$", re.IGNORECASE)
_BULLET = re.compile(r"(\s*)[-*+•]\s+(?=\S)")
_TICKET_ROLE = re.compile(r"(?::(?:issue|pr|pull|gh):|\{(?:issue|pr)\})`#?(\d+)`")
_TICKETS_FIRST = re.compile(r"^(?:(?:fix(?:e[sd])? )?(?:issue ?|#)\d+[,/ ]*)+[:-] *", re.IGNORECASE)
_TICKETS_LAST = re.compile(rf"(?: ?[(\[]?(?:#\d+|\b{COMMIT_ID.pattern}\b)[)\],]?)+\.?$")
_MINOR = re.compile(r"\b(?:bug ?fix\w*|fix(?:e[sd])?|trivial|doc(?:s|umentation)?)\b|修复", re.IGNORECASE)
_TICKET = re.compile(r"https?://[^\s)>]+|[\w./-]{0,200}#\d+|(?<![\w-])\d+\b")
_MAX_ENTRY_LINES = 60


def is_fragment(path: str) -> bool:
    return bool(_FRAGMENT.search(path))


def is_batch(path: str) -> bool:
    """Whether it is one release's entries, as changie batches them."""
    return bool(_BATCH.search(path))


def is_minor_kind(kind: str) -> bool:
    return bool(_MINOR.search(kind.replace("_", " ")))


def tickets_in(field: str) -> tuple[str, ...]:
    """In a field that is meant for tickets, a bare number is one too."""
    words = _TICKET.findall(re.sub(r"\[[^\]]*\]\((?=http)", "(", field))
    return tuple(f"#{word}" if word.isdigit() else word for word in words)


def is_changelog(file: SourceFile, sections: Sequence[Section]) -> bool:
    """A `history.md` without versions tells the project's story, and is an ordinary document."""
    if not _CHANGELOG.search(file.path):
        return is_batch(file.path)
    titles = [posixpath.basename(file.path), *(section.title for section in sections)]
    return (
        "change" in file.path.lower()
        or any(map(_VERSION.search, titles))
        or any(map(_VERSION_LINE.match, file.text.split("\n")))
        or any(table.has_versions for table in tables(file.text.split("\n")))
    )


def read_fragment(file: SourceFile) -> Iterator[Evidence]:
    text = file.text[len(front_matter(file.text)) :].strip()
    found = _FRAGMENT.search(file.path)
    if text and found:
        first = file.text.count("\n", 0, file.text.rindex(text)) + 1
        item = changelog_entry(file.path, first, text, "Unreleased", None)
        references = References(tickets=(f"#{found['number']}",) if found["number"] else ())
        yield replace(
            item, references=references, is_minor=bool(_MINOR.search(posixpath.basename(file.path)))
        )


def read_changelog(file: SourceFile, sections: Sequence[Section]) -> Iterator[Evidence]:
    named = _VERSION.search(posixpath.splitext(posixpath.basename(file.path))[0])
    version, date, level = named[0] if named else "", None, 0
    for section in sections:
        found = _VERSION.search(section.title)
        if (found or date_in(section.title)) and (not level or section.level <= level or found):
            version, level = found[0] if found else section.title, section.level
            date = date_in(section.title) or date_in(section.body.partition("\n")[0][:60])
        is_minor = not found and bool(_MINOR.search(section.title))
        lines = section.body.split("\n")
        for offset, text, is_item in _blocks_and_rows(lines):
            if isinstance(text, ChangelogRow):
                yield _row_entry(file.path, section.start, text, version, date, is_minor)
            elif not is_item and _VERSION_LINE.match(text) and (found := _VERSION.search(text)):
                version, date = found[0], date_in(text)
            elif is_item or (version and len(text.split()) > 5 and sentences(text)):
                entry = changelog_entry(file.path, section.start + offset, text, version, date)
                yield replace(entry, is_minor=is_minor)


def read_changelog_tables(file: SourceFile, sections: Sequence[Section]) -> Iterator[Evidence]:
    """The entries of a document, such as a README, that has a table of versions under "Changelog"."""
    for section in sections:
        if _CHANGELOG_TITLE.fullmatch(section.title):
            for table in tables(section.body.split("\n")):
                for row in table.rows if table.has_versions else ():
                    yield _row_entry(file.path, section.start, row, "", None, is_minor=False)


def _row_entry(
    path: str, start: int, row: ChangelogRow, version: str, date: str | None, is_minor: bool
) -> Evidence:
    """What the row does not say is as its section says."""
    cells = row.cells
    if own := plain(cells.get("version", "")):
        found = _VERSION.search(own)
        version, date = found[0] if found else own, date_in(own)
    date = date_in(plain(cells.get("date", ""))) or date
    entry = changelog_entry(path, start + row.line, row.text, version, date, row.change)
    if why := cells.get("why"):
        entry = as_answer(replace(entry, reason=why))
    commits = tuple(re.findall(rf"\b{COMMIT_ID.pattern}\b", cells.get("commit", "")))
    return replace(
        entry,
        references=References(tickets=tickets_in(cells.get("ticket", "")), commits=commits),
        is_minor=is_minor_kind(cells["kind"]) if "kind" in cells else is_minor,
    )


def changelog_entry(
    path: str, first: int, text: str, version: str, date: str | None, worded: str = ""
) -> Evidence:
    """`worded` gives the title, where `text` holds escapes or more than the change."""
    worded = worded or text
    spoken = sentences(worded)
    opening = worded[spoken[0].start : spoken[0].end] if spoken else worded
    words = plain(_TICKET_ROLE.sub(r"#\1", opening))
    headline = shortened(_TICKETS_LAST.sub("", _TICKETS_FIRST.sub("", words)).rstrip(". "))
    reason = read_reason(text, "changelog")
    return Evidence(
        f"{path}#{fingerprint(text)}",
        "changelog",
        path,
        f"{version}: {headline}" if version else headline,
        text,
        reason.passage,
        reason.strength,
        lines=(first, first + text.count("\n")),
        date=date,
        headline=headline,
        relevance=reason.relevance,
        passages=reason.passages,
    )


def _blocks_and_rows(lines: Sequence[str]) -> list[tuple[int, str | ChangelogRow, bool]]:
    rest = list(lines)
    found: list[tuple[int, str | ChangelogRow, bool]] = []
    for table in tables(lines):
        rest[table.lines.start : table.lines.stop] = [""] * len(table.lines)
        found += [(row.line, row, True) for row in table.rows]
    return sorted([*found, *_blocks(rest)], key=lambda block: block[0])


def _blocks(lines: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    """List items without their bullets, and the paragraphs between them: (line index, text, is an item)."""
    index = 0
    while index < len(lines):
        bullet = _BULLET.match(lines[index])
        end = _block_end(lines, index, len(bullet[1]) if bullet else None)
        text = "\n".join(lines[index:end])[bullet.end() if bullet else 0 :].strip()
        if bullet and _is_group(lines[index:end]):
            end = index + 1
        elif text:
            yield index, text, bool(bullet)
        index = end


def _block_end(lines: Sequence[str], first: int, indent: int | None) -> int:
    if not lines[first].strip():
        return first + 1
    for index in range(first + 1, len(lines)):
        line, after_blank = lines[index], not lines[index - 1].strip()
        if not line.strip() or (indent is not None and len(line) - len(line.lstrip()) > indent):
            continue
        if after_blank or _BULLET.match(line) or _VERSION_LINE.match(line):
            return index
    return len(lines)


def _is_group(lines: Sequence[str]) -> bool:
    """An item such as "Bug fixes:" that only heads the items below it."""
    below = [line for line in lines[1:] if line.strip()]
    heads_items = bool(below) and bool(_BULLET.match(below[0])) and len(lines[0].split()) <= 4
    return heads_items or (len(lines) > _MAX_ENTRY_LINES and any(map(_BULLET.match, below)))
