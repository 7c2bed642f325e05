"""The part of a commit's diff that can be searched: its first changed lines, redacted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from wikigen.git.roles import role_of
from wikigen.history.changed_files import Change
from wikigen.history.line_matching import Hunk
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import decode
from wikigen.text.secrets.files import syntax_of
from wikigen.text.secrets.values import looks_random

MAX_DIFF_TEXT = 2000
_LONGEST_LINE = 200
_MOST_FILES = 10
_LARGEST_CONFIGURATION = 100_000  # bytes; a larger file is data, and too slow to redact in every version
# A diff lacks the neighbouring lines that would show these to be secrets, so they are left out.
_LONE_VALUE = re.compile(
    rb"[^\s(){}\[\]<>;,]{7,}[^\s(){}\[\]<>;,:]|[\w.-]+: [A-Za-z0-9+/]{8,}=*(?<![a-z]{4})"
    rb"|(?:(?:[+.,(]|\|\||\?\?|or|[\"']?(?:value|default)[\"']? ?[:=]) ?)?"
    rb"[bru]?(\"[^\"\s]+\"|'[^'\s]+')(?! ?[:=]).*"
    rb"|(?:value|default): \S+"
).fullmatch
_END_OF_NAME = re.compile(rb"[=\"':]")
_LONG_WORD = re.compile(r"[\w+/-]{12,}", re.ASCII)


@dataclass(frozen=True, slots=True)
class FileDiff:
    change: Change
    hunks: list[Hunk]
    headers: list[bytes]  # one for each hunk


@dataclass(slots=True)
class _Line:
    sign: str  # "+", "-", or " " for a line that only moved and for a hunk's header
    text: bytes
    blob: str  # empty for a hunk's header
    number: int  # in that blob, from 0


class DiffText:
    def __init__(self, content_filter: ContentFilter, read_blob: Callable[[str], bytes | None]) -> None:
        self._content_filter, self._read_blob = content_filter, read_blob
        # What one commit writes is often what the next one changes.
        self._cleaned_file = lru_cache(64)(self._clean_file)

    def of(self, diffs: list[FileDiff]) -> str:
        """Whole lines only, so that redaction sees a secret whole. Product code comes first."""
        shown = [diff for diff in diffs if not self._is_withheld(diff.change)]
        shown = sorted(shown, key=lambda diff: role_of(diff.change.path) != "product")[:_MOST_FILES]
        return "\n".join(
            line.sign + _LONG_WORD.sub(lambda word: _unless_random(word[0]), text)
            for diff, lines in zip(shown, _first_lines(shown), strict=True)
            for line, text in zip(lines, self._cleaned(diff.change.path, lines), strict=True)
            if text
        )

    def _is_withheld(self, change: Change) -> bool:
        before = change.before[0]
        return self._content_filter.withholds(change.path) or bool(
            before and self._content_filter.withholds(before[0])
        )

    def _cleaned(self, path: str, lines: list[_Line]) -> list[str]:
        if not lines:
            return []
        if not _is_configuration(path):
            return self._content_filter.clean(
                b"\n".join(line.text for line in lines).decode(errors="ignore"), path
            ).split("\n")
        # In configuration the name of a secret is often on another line, so the whole file is redacted.
        files = [self._cleaned_file(line.blob, path) if line.blob else [] for line in lines]
        return [
            "".join(file[line.number : line.number + 1]).strip()
            for line, file in zip(lines, files, strict=True)
        ]

    def _clean_file(self, blob: str, path: str) -> list[str]:
        data = self._read_blob(blob)
        text = decode(data) if data and len(data) <= _LARGEST_CONFIGURATION else None
        if text is None or self._content_filter.withholds(path, text):
            return []
        return self._content_filter.clean(text, path).split("\n")


@lru_cache(1 << 12)
def _unless_random(word: str) -> str:
    return "" if looks_random(word) else word


def _is_configuration(path: str) -> bool:
    return syntax_of(path) in ("settings", "data", "table", "shell")


def _first_lines(diffs: list[FileDiff]) -> list[list[_Line]]:
    """For each file, as many of its lines as fit. No file takes more than half of the room that is left."""
    seen: dict[bytes, _Line] = {}
    chosen: list[list[_Line]] = []
    room = MAX_DIFF_TEXT
    for rank, diff in enumerate(diffs):
        chosen.append([])
        floor = room - room // min(len(diffs) - rank, 2)
        has_context = _is_configuration(diff.change.path)
        for line in _lines(diff):
            if earlier := seen.get(line.text):
                if line.blob and not earlier.blob:  # It was first seen as a hunk's header.
                    earlier.sign, earlier.blob, earlier.number = line.sign, line.blob, line.number
                elif line.blob and line.sign != earlier.sign:  # It is added and removed, so it only moved.
                    earlier.sign = " "
            elif 1 < len(line.text) <= _LONGEST_LINE and (has_context or not _LONE_VALUE(line.text)):
                if room - len(line.text) - 2 < floor:
                    break
                seen[line.text] = line
                chosen[-1].append(line)
                room -= len(line.text) + 2
    return chosen


def _lines(diff: FileDiff) -> Iterator[_Line]:
    change = diff.change
    old_blob = change.before[0][1] if change.before[0] else ""
    growth, has_headers = 0, not _is_configuration(change.path)
    for header, hunk in zip(diff.headers, diff.hunks, strict=True):
        # Git cuts a long header short, and what it cuts may be a secret, so only the name is taken.
        if has_headers:
            yield _Line(" ", _END_OF_NAME.split(header, 1)[0].strip(), "", 0)
        for number, line in enumerate(hunk.added, hunk.start + growth):
            yield _Line("+", line.strip(), change.blob, number)
        for number, line in enumerate(hunk.removed, hunk.start):
            yield _Line("-", line.strip(), old_blob, number)
        growth += len(hunk.added) - len(hunk.removed)
