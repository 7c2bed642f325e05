"""For each line that a commit adds, the removed line that it continues, if there is one.

Lines are matched from the surest evidence to the weakest: the same text in the same place, the same text
broken into lines differently, the same text elsewhere in the commit, and then similar text.
"""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, chain

from wikigen.history.line_keys import HAS_WORD, PROSE, keys_of, words_of

_DISTINCTIVE_KEY = 14  # a shorter line, such as `return None`, is followed only along with its neighbours
_SHORTEST_FRAGMENT = 3
_MOST_CANDIDATES = 24  # for one key or one word; it keeps the work linear
_REFLOW_REACH = 2000
_NEARBY = 4
# The share of words that two lines must have in common to match. It rises with the distance moved.
_SIMILAR_NEARBY, _SIMILAR_IN_HUNK, _SIMILAR_IN_FILE, _SIMILAR_ANYWHERE = 0.34, 0.4, 0.6, 0.7
# A pair that misses its threshold by at most this much is recorded as similar, though not as a match.
_NEAR_MISS = 0.2
_NEARNESS = 0.1
_CLOSE_ENOUGH = 0.9
_WORDS_TO_TRAVEL = 3
_MOSTLY = 0.75

# A cost, an added line, a removed line, and whether the first is only a part of the second.
_Pair = tuple[float, int, int, bool]


@dataclass(slots=True)
class Hunk:
    file: int  # its place among the commit's changes
    start: int  # how many lines of the old file come before it
    removed: list[bytes]
    added: list[bytes]
    old: range = range(0)  # its lines' places among all that the commit removes
    new: range = range(0)


@dataclass(slots=True)
class Side:
    """All the lines that a commit removes, or all that it adds."""

    lines: list[bytes] = field(default_factory=list)
    keys: list[bytes] = field(default_factory=list)
    hunks: list[Hunk] = field(default_factory=list)

    def extend(self, hunk: Hunk, lines: list[bytes], path: str) -> range:
        self.lines += lines
        self.keys += keys_of(lines, path)
        self.hunks += [hunk] * len(lines)
        return range(len(self.lines) - len(lines), len(self.lines))


class Matching:
    def __init__(self, hunks: list[Hunk], paths: dict[int, str]) -> None:
        self.old, self.new = Side(), Side()
        for hunk in hunks:
            hunk.old = self.old.extend(hunk, hunk.removed, paths[hunk.file])
            hunk.new = self.new.extend(hunk, hunk.added, paths[hunk.file])
        self.source: dict[int, int] = {}  # an added line -> the removed line that it continues
        self.joined: dict[int, range] = {}  # the further removed lines that were folded into it
        self.edited: set[int] = set()  # added lines that differ in meaning from their source
        self.used: set[int] = set()
        # The removed lines that an added line resembles but does not continue.
        self.resembles: dict[int, list[int]] = {}
        self._near_misses: list[_Pair] = []
        self._prose = {file for file, path in paths.items() if path.endswith(PROSE)}
        if not (self.old.lines and self.new.lines):
            return
        for hunk in hunks:
            if hunk.removed and hunk.added:
                self._match_in_place(hunk)
                self._match_reflowed(hunk)
        self._match_moved()
        self._match_similar()

    def _link(self, new: int, old: int) -> None:
        self.source[new] = old
        self.used.add(old)

    def _match_in_place(self, hunk: Hunk) -> None:
        waiting: dict[bytes, list[int]] = {}
        for old in reversed(hunk.old):
            waiting.setdefault(self.old.keys[old], []).append(old)
        for new in hunk.new:
            if (key := self.new.keys[new]) and (same := waiting.get(key)):
                self._link(new, same.pop())

    def _match_reflowed(self, hunk: Hunk) -> None:
        """Runs of added lines that together spell a run of removed lines."""
        olds = [old for old in hunk.old if old not in self.used and self.old.keys[old]]
        news = [new for new in hunk.new if new not in self.source and self.new.keys[new]]
        if not olds or not news or len(olds) + len(news) == 2:
            return
        text = b"".join(self.old.keys[old] for old in olds)
        starts = [0, *accumulate(len(self.old.keys[old]) for old in olds)]
        edges, at, index = set(starts), 0, 0
        while index < len(news):
            key = self.new.keys[news[index]]
            begin = end = text.find(key, at, at + _REFLOW_REACH)
            run: list[tuple[int, int]] = []
            while begin in edges and index + len(run) < len(news):
                key = self.new.keys[news[index + len(run)]]
                if not text.startswith(key, end):
                    break
                run.append((end, end := end + len(key)))
            # What stops in the middle of a removed line has lost the rest of it, and that is an edit.
            while run and run[-1][1] not in edges:
                run.pop()
            if not run or run[-1][1] - begin < _SHORTEST_FRAGMENT:
                index += 1
                continue
            for first, at in run:
                covered = olds[bisect_right(starts, first) - 1 : bisect_right(starts, at - 1)]
                self._link(news[index], covered[0])
                self.used.update(covered)
                if len(covered) > 1:
                    self.joined[news[index]] = range(covered[1], covered[-1] + 1)
                index += 1

    def _match_moved(self) -> None:
        places: dict[bytes, list[int]] = {}
        for old, key in enumerate(self.old.keys):
            if len(key) >= _DISTINCTIVE_KEY and old not in self.used:
                places.setdefault(key, []).append(old)
        for new, key in enumerate(self.new.keys):
            if key in places and new not in self.source:
                free = places[key]
                free[:_MOST_CANDIDATES] = [
                    old for old in free[:_MOST_CANDIDATES] if old not in self.used
                ] or free[:1]
                old = max(free[:_MOST_CANDIDATES], key=lambda old: self._agreement(new, old))
                # If the identical old line is already matched, accept a copy only if its neighbours match.
                if old not in self.used or self._agreement(new, old)[0] >= _NEARBY:
                    self._link(new, old)
                    self._extend(new, old, -1)
                    self._extend(new, old, 1)

    def _agreement(self, new: int, old: int) -> tuple[int, bool]:
        olds, news = self.old.keys, self.new.keys
        steps = range(-min(_NEARBY, new, old), min(_NEARBY, len(news) - new, len(olds) - old))
        same = sum(1 for step in steps if news[new + step] and news[new + step] == olds[old + step])
        return same, self.old.hunks[old].file == self.new.hunks[new].file

    def _extend(self, new: int, old: int, step: int) -> None:
        news, olds = self.new.hunks[new].new, self.old.hunks[old].old
        while (new := new + step) in news and (old := old + step) in olds:
            if self.new.keys[new] != self.old.keys[old]:
                return
            if new not in self.source:
                self._link(new, old)
            elif len(self.new.keys[new]) >= _DISTINCTIVE_KEY:
                return

    def _match_similar(self) -> None:
        unmatched = [new for new, key in enumerate(self.new.keys) if key and new not in self.source]
        free = [old for old, key in enumerate(self.old.keys) if key and old not in self.used]
        if not unmatched or not free:
            return
        words = {old: words_of(self.old.lines[old]) for old in free}
        holders: dict[bytes, list[int]] = {}
        for old in free:
            for word in words[old] if self.old.hunks[old].file not in self._prose else ():
                holders.setdefault(word, []).append(old)
        holders = {word: olds for word, olds in holders.items() if len(olds) <= _MOST_CANDIDATES}
        pairs = [pair for new in unmatched for pair in self._candidates(new, words, holders)]
        claimed_by: dict[int, int] = {}
        for _, new, old, is_part in sorted(pairs):
            # A long line may have been split as it was edited.
            if new not in self.source and (
                old not in claimed_by or (is_part and abs(claimed_by[old] - new) <= 2 * _NEARBY)
            ):
                claimed_by.setdefault(old, new)
                self._link(new, old)
                if self.new.keys[new] != self.old.keys[old]:
                    self.edited.add(new)
        taken = set(self.used)
        for _, new, old, _ in sorted(pairs + self._near_misses):
            if old not in taken or (new not in self.source and new not in self.resembles):
                taken.add(old)
                self.resembles.setdefault(new, []).append(old)

    def _candidates(
        self, new: int, words: dict[int, frozenset[bytes]], holders: dict[bytes, list[int]]
    ) -> list[_Pair]:
        hunk = self.new.hunks[new]
        nearby = self._nearby(new)
        may_travel = holders and hunk.file not in self._prose  # any two sentences have words in common
        if not nearby and not may_travel:
            return []
        own = words_of(self.new.lines[new])
        alone = len(hunk.removed) == len(hunk.added) == 1
        found = [
            pair
            for old, distance in nearby.items()
            if old in words and not own.isdisjoint(words[old])
            if (pair := _neighbours(new, own, old, words[old], distance, alone))
        ]
        if may_travel and not (found and -min(found)[0] > _CLOSE_ENOUGH):
            # Only a line that shares two words or more is a candidate.
            lists = list(filter(None, map(holders.get, own)))
            holding = Counter(chain.from_iterable(lists)) if len(lists) > 1 else {}
            for old in [old for old, count in holding.items() if count > 1 and old not in nearby]:
                shared = len(own & words[old])
                likeness = 2 * shared / (len(own) + len(words[old]))
                if old in hunk.old:
                    least = _SIMILAR_IN_HUNK
                else:
                    least = _SIMILAR_IN_FILE if self.old.hunks[old].file == hunk.file else _SIMILAR_ANYWHERE
                if likeness >= least and (shared >= _WORDS_TO_TRAVEL or old in hunk.old):
                    found.append((-likeness, new, old, False))
                elif likeness >= least - _NEAR_MISS:
                    self._near_misses.append((-likeness, new, old, False))
        return sorted(found)[:_NEARBY]

    def _nearby(self, new: int) -> dict[int, int]:
        """Removed lines near where the hunk or a matched neighbour puts this line, with their distances."""
        hunk = self.new.hunks[new]
        places = [(counterpart(hunk, new), hunk.old)] if hunk.removed else []
        above = range(new - 1, max(new - _NEARBY, hunk.new.start) - 1, -1)
        for neighbours in (above, range(new + 1, min(new + _NEARBY + 1, hunk.new.stop))):
            for neighbour in neighbours:
                if (source := self.source.get(neighbour)) is not None:
                    places.append((source + new - neighbour, self.old.hunks[source].old))
                    break
        return {
            old: abs(old - place)
            for place, within in places
            for old in range(max(place - _NEARBY, within.start), min(place + _NEARBY + 1, within.stop))
        }

    def lost(self, hunk: Hunk) -> list[int]:
        """The hunk's removed lines that contain a word and that no added line continues."""
        return [old for old in hunk.old if old not in self.used and HAS_WORD(self.old.keys[old])]


def counterpart(hunk: Hunk, new: int) -> int:
    """The removed line at the same relative position in the hunk as this added line."""
    return hunk.old[(new - hunk.new.start) * len(hunk.old) // len(hunk.new)]


def _neighbours(
    new: int, own: frozenset[bytes], old: int, other: frozenset[bytes], distance: int, alone: bool
) -> _Pair | None:
    """Pair two nearby lines if they are similar, one grew from the other, or they have no rivals."""
    shared = len(own & other)
    likeness = 2 * shared / (len(own) + len(other))
    is_part = shared >= _MOSTLY * len(own) and len(own) < len(other)
    if likeness >= _SIMILAR_NEARBY or is_part or alone or shared == len(other):
        return -likeness - _NEARNESS * (1 + 1 / (1 + distance)), new, old, is_part
    return None
