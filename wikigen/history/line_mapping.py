"""Where the lines of one version of a file are in another version of it, given the two texts."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from wikigen.history.line_matching import Hunk, Matching
from wikigen.history.text_diff import hunks_between, lines_of
from wikigen.text.secrets import REDACTED

# `same` lines may have shifted. `moved` ones stand in another order, or differ only in layout.
LineChange = Literal["same", "moved", "edited"]

_REDACTED = REDACTED.encode()
# The marks that a line's key leaves out, so that `#verify(card)` has the key of the call itself.
_COMMENT = re.compile(rb"\s*(#|//|/?\*)").match
_MOST_PAIRS = 1_000_000  # of lines for difflib, which takes minutes over a long file that repeats itself
_ANCHOR_LINES = 4
_REDACTION_REACH = 200  # how many lines are searched for the one that was redacted; it keeps the work linear


@dataclass(frozen=True, slots=True)
class MappedLine:
    line: int
    change: LineChange


class LineMapping:
    """Lines count from 1. Line endings make no difference, and `[redacted]` in the old text matches anything.

    `path` only tells the language. Where a line was split, or several were joined, it maps to the first.
    """

    def __init__(self, old: str, new: str, path: str = "") -> None:
        olds, news = (lines_of(text.removeprefix("\ufeff").replace("\r\n", "\n")) for text in (old, new))
        self.old_length, self.new_length = len(olds), len(news)
        self._to_new: dict[int, MappedLine] = {}
        self._to_old: dict[int, MappedLine] = {}
        hunks = trimmed_hunks(olds, news)
        if any(_REDACTED in line for hunk in hunks for line in hunk.removed):
            hunks = trimmed_hunks(olds, news := _redacted_alike(news, hunks))
        self.is_unchanged = not hunks
        old_numbers, new_numbers = changed_numbers(hunks)
        unchanged = zip(_others(old_numbers, len(olds)), _others(new_numbers, len(news)), strict=True)
        for old_line, new_line in unchanged:
            self._link(old_line, new_line, "same")
        matching = Matching(hunks, {0: path})
        for added, removed in sorted(matching.source.items()):
            change = line_change(matching, removed, added)
            for each in (removed, *matching.joined.get(added, ())):
                self._link(old_numbers[each], new_numbers[added], change)

    def to_new(self, line: int) -> MappedLine | None:
        """None if the old line was removed."""
        return self._to_new.get(line)

    def to_old(self, line: int) -> MappedLine | None:
        """None if the new line continues no old one."""
        return self._to_old.get(line)

    def _link(self, old: int, new: int, change: LineChange) -> None:
        self._to_new.setdefault(old, MappedLine(new, change))
        self._to_old.setdefault(new, MappedLine(old, change))


def trimmed_hunks(old: list[bytes], new: list[bytes]) -> list[Hunk]:
    """The common start and end are set aside first, so that one edit to a long file costs little."""
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    anchors = _anchors(old, new) if len(old) * len(new) > _MOST_PAIRS else []
    hunks = []
    for (start, first), (end, last) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        removed, added = old[start + 1 : end], new[first + 1 : last]
        if removed == added:
            continue
        is_small = len(removed) * len(added) <= _MOST_PAIRS
        for hunk in hunks_between(removed, added) if is_small else [Hunk(0, 0, removed, added)]:
            hunk.start += head + start + 1
            hunks.append(hunk)
    return hunks


def _anchors(old: list[bytes], new: list[bytes]) -> list[tuple[int, int]]:
    """As in a patience diff: where a run of lines starts that is once in each text, in the order of both."""
    in_old, in_new = _unique_runs(old), _unique_runs(new)
    ends: list[tuple[int, int]] = []  # the last pair of the best chain of each length
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((at, in_new[run]) for run, at in in_old.items() if run in in_new):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and (earlier := before[chain[-1]]):
        chain.append(earlier)
    return chain[::-1]


def _unique_runs(lines: list[bytes]) -> dict[tuple[bytes, ...], int]:
    runs = [tuple(lines[at : at + _ANCHOR_LINES]) for at in range(len(lines))]
    counts = Counter(runs)
    return {run: at for at, run in enumerate(runs) if counts[run] == 1}


def changed_numbers(hunks: list[Hunk]) -> tuple[list[int], list[int]]:
    """The numbers of the removed lines and of the added ones, in the order in which `Matching` has them."""
    old: list[int] = []
    new: list[int] = []
    for hunk in hunks:
        first = hunk.start + 1 + len(new) - len(old)
        old += range(hunk.start + 1, hunk.start + 1 + len(hunk.removed))
        new += range(first, first + len(hunk.added))
    return old, new


def _others(changed: list[int], length: int) -> list[int]:
    return sorted(set(range(1, length + 1)).difference(changed))


def line_change(matching: Matching, removed: int, added: int) -> LineChange:
    before, after = matching.old.lines[removed], matching.new.lines[added]
    # `Matching` overlooks comment marks, but code that is commented out no longer runs.
    if added in matching.edited or bool(_COMMENT(before)) != bool(_COMMENT(after)):
        return "edited"
    in_place = matching.old.hunks[removed] is matching.new.hunks[added]
    return "same" if in_place and before == after else "moved"


def _redacted_alike(new: list[bytes], hunks: list[Hunk]) -> list[bytes]:
    """The new lines, with each that an old one is the redaction of replaced by that old one."""
    new, shift = list(new), 0
    for hunk in hunks:
        first, at = hunk.start + shift, 0
        shift += len(hunk.added) - len(hunk.removed)
        for place, line in enumerate(hunk.removed):
            if _REDACTED not in line:
                continue
            if line.strip() == _REDACTED:  # It fits any line, so only its place can tell.
                places = range(place, place + 1) if len(hunk.added) == len(hunk.removed) else range(0)
            else:
                places = range(at, min(at + _REDACTION_REACH, len(hunk.added)))
            found = next((each for each in places if _is_redaction(line, hunk.added[each])), None)
            if found is not None:
                new[first + found], at = line, found + 1
    return new


def _is_redaction(redacted: bytes, line: bytes) -> bool:
    head, *middle, tail = redacted.split(_REDACTED)
    at = len(head)
    for part in middle:
        if (at := line.find(part, at + 1)) < 0:
            return False
        at += len(part)
    return line.startswith(head) and line.endswith(tail) and at < len(line) - len(tail)
