"""Finding lines again after they have moved, by the fingerprint that a page or a link carries.

`site/assets/source-fingerprints.js` computes the same. Links hold these, so the recipe must not change.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wikigen.model.cards import SHORT_COMMIT

_STAMP = re.compile(r"([0-9a-f]{7,64})(?:\.\d+-\d+\.(\d[0-9a-f]{8})\.(\d[0-9a-f]{8}))?")
# Space and control characters are left out: they change with indentation, or are not shown as they are.
_IGNORED = re.compile(r"[^!-~\u00a1-\u1fff\u3001-\ud7ff]+")
_LONGEST_LINE = 200
_REACHES = (0, 1, 2, 4, 8)  # how many neighbours are taken in, until a line is like no other
_GROWTH = 10  # A range that is more than twice as long, and this much besides, is other code.


@dataclass(frozen=True, slots=True)
class Stamp:
    """`COMMIT`, or for lines `COMMIT.FIRST-LAST.HEAD.TAIL`, with a fingerprint of each of their ends."""

    commit: str
    head: str = ""
    tail: str = ""

    @classmethod
    def parse(cls, text: str | None) -> "Stamp | None":
        found = _STAMP.fullmatch(text or "")
        return cls(*found.groups("")) if found else None


class Fingerprints:
    """Of one file."""

    def __init__(self, text: str) -> None:
        lines = text.removesuffix("\n").split("\n")
        self._digests = [_digest(map(ord, _IGNORED.sub("", line)[:_LONGEST_LINE])) for line in lines]

    def stamp(self, commit: str, lines: tuple[int, int]) -> str:
        first, last = lines
        return f"{commit[:SHORT_COMMIT]}.{first}-{last}.{self._unique(first, 1)}.{self._unique(last, -1)}"

    def follow(self, stamp: Stamp, lines: tuple[int, int]) -> tuple[int, int] | None:
        """Where those lines are now. None if they were changed, or cannot be told from others."""
        if not stamp.head:
            return None
        firsts, lasts = self._matching(stamp.head, 1), self._matching(stamp.tail, -1)
        if lines[0] in firsts and lines[1] in lasts:
            return lines
        if lines[0] == lines[1]:
            only = {found[0] for found in (firsts, lasts) if len(found) == 1}
            return (min(only), min(only)) if len(only) == 1 else None
        longest = 2 * (lines[1] - lines[0]) + _GROWTH
        if 1 not in (len(firsts), len(lasts)):
            return None
        pairs = [(first, last) for first in firsts for last in lasts if 0 < last - first <= longest]
        return pairs[0] if len(pairs) == 1 else None

    def _unique(self, line: int, direction: int) -> str:
        for reach in _REACHES:
            fingerprint = self._of(line, reach, direction)
            if len(self._matching(fingerprint, direction, among=line)) <= 1:
                break
        return fingerprint

    def _of(self, line: int, reach: int, direction: int) -> str:
        numbers = (line + direction * step for step in range(reach + 1))
        near = (self._digests[each - 1] if 0 < each <= len(self._digests) else 0 for each in numbers)
        return f"{reach}{_digest(near):08x}"

    def _matching(self, fingerprint: str, direction: int, among: int = 0) -> list[int]:
        """`among` is a line that is known to match, which saves looking at those unlike it."""
        reach, known = int(fingerprint[0]), self._digests[among - 1 : among]
        return [
            line
            for line, digest in enumerate(self._digests, 1)
            if (not known or digest == known[0]) and self._of(line, reach, direction) == fingerprint
        ]


def _digest(numbers: Iterable[int]) -> int:
    """FNV-1a, since a page on plain HTTP has no `crypto.subtle`."""
    digest = 0x811C9DC5
    for number in numbers:
        digest = (digest ^ number) * 0x01000193 & 0xFFFFFFFF
    return digest
