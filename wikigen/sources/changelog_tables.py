"""Finds the changes in a changelog that is written as a Markdown table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikigen.sources.markup import plain
from wikigen.sources.sections import unfenced

_RULE = re.compile(r" ?\|?(?: *:?-+:? *\|)+(?: *:?-+:?)?")
_CELL = re.compile(r"((?:\\.|[^|\\])*)(?:\||\\?$)")
_LINE_BREAK = re.compile(r"<br ?/?>|</?(?:li|ul|ol)>", re.IGNORECASE)
_BULLET = re.compile(r"^[-*+•] +")
_VERSION_CELL = re.compile(r"v?\d+\.\d+\S*$")
_LEAST_WORDS = 4  # of a change, where no heading says which column holds them
# The first pattern that a heading matches says what its column holds.
_COLUMNS = {
    "date": r".*\b(?:date|datum|fecha)\b|released|when$|日期|日付",
    "kind": r".*\b(?:type|kind|category)\b|类型",
    "why": r"why\b|reasons?\b|rationale|motivation|原因|理由",
    "change": r".*\b(?:change(?:s|d|log)?|description|subject|summary|highlights)\b|what\b|.*内容",
    "remark": r".*\b(?:notes?|details?|comments?|remarks?)\b|.*说明",
    "version": r"(?:\w+ )?versi[oó]n$|ver\.?$|release$|tag$|版本|バージョン",
    "ticket": r"(?:pull|merge) requests?|(?:prs?|mrs?|issues?|tickets?)\b",
    "commit": r"commits?\b",
}


class ChangelogRow(NamedTuple):
    """One change. Every text is a substring of the row's line."""

    line: int  # its index, from 0
    text: str  # from the change to its reason, where that has a column of its own
    change: str
    cells: dict[str, str]  # by what their columns hold


@dataclass(frozen=True, slots=True)
class ChangelogTable:
    lines: range
    rows: list[ChangelogRow]  # empty if it lists something other than changes

    @property
    def has_versions(self) -> bool:
        return any(row.cells.get("version") for row in self.rows)


def tables(lines: Sequence[str]) -> Iterator[ChangelogTable]:
    """An indented table is part of the list item above it, and is left to that."""
    if not any(map(_is_rule, lines)):
        return
    end = 0
    for index in unfenced(lines, "markdown"):
        if index > end and _is_rule(lines[index]) and "|" in lines[index - 1]:
            end = next(
                (n for n in range(index, len(lines)) if n > index and _ends_table(lines[n])), len(lines)
            )
            body = {n: _cells(lines[n]) for n in range(index + 1, end) if not _is_rule(lines[n])}
            yield ChangelogTable(range(index - 1, end), list(_rows(lines, _cells(lines[index - 1]), body)))


def _ends_table(line: str) -> bool:
    return "|" not in line or line.startswith(("- ", "* ", "+ "))


def _is_rule(line: str) -> bool:
    return "|" in line and bool(_RULE.fullmatch(line.rstrip().replace("\t", " ")))


def _cells(line: str) -> list[re.Match[str]]:
    return list(_CELL.finditer(line, len(line) - len(line.lstrip().removeprefix("|"))))


def _rows(
    lines: Sequence[str], header: list[re.Match[str]], body: dict[int, list[re.Match[str]]]
) -> Iterator[ChangelogRow]:
    columns = _columns(header, list(body.values()))
    above: dict[str, str] = {}
    for index, row in body.items():
        found = {name: row[place] for name, place in columns.items() if place < len(row)}
        cells = {name: cell[1].strip() for name, cell in found.items() if cell[1].strip()}
        if "version" not in cells:  # A release with several changes is named in its first row only.
            cells = {name: above[name] for name in ("version", "date") if name in above} | cells
        above = cells
        if not _has_words(cells.get("change", "")):
            continue
        if _has_words(cells.get("why", "")):
            first, last = sorted((found["change"].span(1), found["why"].span(1)))
            yield ChangelogRow(index, lines[index][first[0] : last[1]].strip(), cells["change"], cells)
            continue
        for part in filter(_has_words, _LINE_BREAK.split(cells["change"])):
            change = _BULLET.sub("", part.strip())
            yield ChangelogRow(index, change, change, cells | {"why": ""})


def _columns(header: list[re.Match[str]], body: list[list[re.Match[str]]]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for place, cell in enumerate(header):
        heading = plain(cell[1]).lower()
        columns.setdefault(next((n for n, words in _COLUMNS.items() if re.match(words, heading)), ""), place)
    columns.pop("", None)
    if "change" not in columns and "remark" in columns:
        columns["change"] = columns["remark"]
    if "change" not in columns and body:
        # Headings in another language: the versions come first, and the changes are the longest cells.
        first = [plain(cell[1]) for cell in body[0]]
        longest = max(first, key=len)
        if _VERSION_CELL.match(first[0]) and len(longest.split()) >= _LEAST_WORDS:
            columns |= {"version": 0, "change": first.index(longest)}
    return columns


def _has_words(cell: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", plain(cell)))
