"""The words by which somebody may ask for a note without having read it: those of its code."""

import re

from wikigen.answer.times import SPELT_NUMBERS
from wikigen.index.keywords import Terms
from wikigen.model.evidence import Evidence
from wikigen.storage.catalog import Catalog
from wikigen.text.code_lines import COMMENT_LINE
from wikigen.text.tokens import code_terms

_MOST_LINES = 20
_REACH = 200  # lines above that are searched for the blocks around the code
_DOC_BELOW = re.compile(r'\s*"""(.*?)"""', re.DOTALL)
_OF_TIME = code_terms("sleep timeout ttl delay interval expire backoff")


def own_code(catalog: Catalog, note: Evidence) -> Terms:
    """Its lines, with their numbers as they are spoken: `sleep(2)` is asked about as "two seconds"."""
    lines, first, last = _lines(catalog, note)
    code = "\n".join(lines[first:last][:_MOST_LINES])
    numbers = [int(number) for number in re.findall(r"(?<![\w.])\d{1,9}(?![\w.])", code)]
    spoken = []
    if numbers and not _OF_TIME.isdisjoint(code_terms(code)):
        minutes = [number // 60 for number in numbers if number % 60 == 0]
        spoken = ["time seconds", *(f"{each} minutes" for each in minutes)]
        numbers += minutes
    return Terms.of(" ".join([code, *spoken, *(SPELT_NUMBERS.get(number, "") for number in numbers)]))


def surroundings(catalog: Catalog, note: Evidence) -> Terms:
    """The comment on its lines, and the first line of each block that holds them."""
    lines, first, last = _lines(catalog, note)
    if not lines:
        return Terms()
    found, depth, is_adjacent = [], _indent(lines[first]), True
    for line in reversed(lines[max(first - _REACH, 0) : first]):
        is_comment = bool(COMMENT_LINE.match(line))
        is_adjacent = is_adjacent and is_comment
        if is_adjacent:
            found.append(line)
        elif line.strip() and not is_comment and _indent(line) < depth:
            found.append(line)
            depth = _indent(line)
    if doc := _DOC_BELOW.match("\n".join(lines[last : last + _MOST_LINES])):
        found.append(doc[1])
    return Terms.of("\n".join(found))


def _lines(catalog: Catalog, note: Evidence) -> tuple[list[str], int, int]:
    """The lines of its file, and the slice that it is marked on. Nothing, for a whole file or a folder."""
    if not (note.target and note.target.lines and note.spans):
        return [], 0, 0
    span = note.spans[0]
    return catalog.lines_of(span.path), span.start - 1, span.end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
