"""A commit's diff as a script: the steps that make each new file from the lines of the old ones."""

import re
import struct
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import groupby, starmap

from wikigen.history import restored_lines
from wikigen.history.line_keys import HAS_WORD, IMPORT, PROSE
from wikigen.history.line_matching import Hunk, Matching, counterpart

# What to do, the old file (a change of the commit, or a parent of a merge), its first line from 0, and
# how many lines.
Step = tuple[int, int, int, int]
TO_THE_END = -1
_PACKED_STEP = struct.Struct("<biii")

_DEFINITION = re.compile(rb"\b(def|class|fn|func|function|struct|impl|interface|enum|trait) +[\w(<]")


class Do(IntEnum):
    KEEP = 0
    TOUCH = 1  # the same meaning, in another layout or place
    EDIT = 2
    REWRITE = 3  # nothing is left of the lines that stood here
    ADD = 4
    PAD = 5  # blank lines and lone brackets, which belong with the line before
    JOIN = 6  # these old lines were folded into the line just made
    DROP = 7  # these old lines were removed next to the line just made, or resemble it


_READ_NOTHING = (Do.ADD, Do.PAD)


class Script:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.written: list[bytes] = []  # see `restored_lines.record`

    def add(self, do: Do, file: int = 0, line: int = 0, count: int = 1) -> None:
        if not count:
            return
        if self.steps and count != TO_THE_END:
            last_do, last_file, first, length = self.steps[-1]
            if last_do == do and (do in _READ_NOTHING or (last_file, first + length) == (file, line)):
                self.steps[-1] = (last_do, last_file, first, length + count)
                return
        self.steps.append((do, file, line, count))


def pack(steps: list[Step]) -> bytes:
    """All scripts are held at once, and as tuples they would take ten times the memory."""
    return b"".join(starmap(_PACKED_STEP.pack, steps))


def files_read(steps: list[Step]) -> tuple[int, ...]:
    return tuple(sorted({file for do, file, _, _ in steps if do not in _READ_NOTHING}))


def unpack(packed: bytes) -> Iterator[Step]:
    return _PACKED_STEP.iter_unpack(packed)


def write_scripts(hunks: list[Hunk], paths: dict[int, str]) -> tuple[dict[int, Script], int]:
    """The script of each file that has hunks, and how many lines changed in meaning."""
    matching = Matching(hunks, paths)
    scripts: dict[int, Script] = {}
    for file, its_hunks in groupby(hunks, lambda hunk: hunk.file):
        script = scripts[file] = Script()
        read = made = 0
        for hunk in its_hunks:
            script.add(Do.KEEP, file, read, hunk.start - read)
            made += hunk.start - read
            _write_hunk(script, hunk, matching)
            if not paths[file].endswith(PROSE):
                lines = zip(
                    matching.new.keys[hunk.new.start : hunk.new.stop],
                    hunk.added,
                    range(made, made + len(hunk.added)),
                    map(matching.source.__contains__, hunk.new),
                    strict=True,
                )
                script.written += starmap(restored_lines.record, lines)
            read, made = hunk.start + len(hunk.removed), made + len(hunk.added)
        script.steps.append(_rest(file, read))
    return scripts, _lines_of_substance(hunks, matching)


def _rest(file: int, line: int) -> Step:
    return Do.KEEP, file, line, TO_THE_END


def _write_hunk(script: Script, hunk: Hunk, matching: Matching) -> None:
    def place(old: int) -> tuple[int, int]:
        holder = matching.old.hunks[old]
        return holder.file, holder.start + old - holder.old.start

    if not hunk.removed and not any(new in matching.source or new in matching.resembles for new in hunk.new):
        script.add(Do.ADD, count=len(hunk.added))
        return
    lost = matching.lost(hunk) if _is_inside_a_definition(hunk, matching) else []
    placed = {old for new in hunk.new for old in matching.resembles.get(new, ())}
    lost = [old for old in lost if old not in placed]
    for new in hunk.new:
        says_something = HAS_WORD(matching.new.keys[new])
        if new in matching.source:
            script.add(Do.EDIT if new in matching.edited else Do.TOUCH, *place(matching.source[new]))
            if joined := matching.joined.get(new):
                script.add(Do.JOIN, *place(joined.start), len(joined))
        elif not says_something:
            script.add(Do.PAD if new > hunk.new.start or hunk.removed else Do.ADD)
        elif hunk.removed:
            script.add(Do.REWRITE, *place(counterpart(hunk, new)))
        else:
            script.add(Do.ADD)
        for old in matching.resembles.get(new, ()):
            script.add(Do.DROP, *place(old))
        while lost and says_something:
            script.add(Do.DROP, *place(lost.pop(0)))
    for old in lost:
        script.add(Do.DROP, *place(old))


def _is_inside_a_definition(hunk: Hunk, matching: Matching) -> bool:
    """Whether what the hunk removes was part of the code around it, and not a neighbour of that code."""
    if not hunk.removed or any(_DEFINITION.search(matching.old.lines[old]) for old in matching.lost(hunk)):
        return False
    first = next((line for line in hunk.removed if line.strip()), b"")
    return bool(hunk.added) or first[:1].isspace()


def _lines_of_substance(hunks: list[Hunk], matching: Matching) -> int:
    new, old = matching.new, matching.old
    changed = [
        new.lines[index]
        for index, key in enumerate(new.keys)
        if index in matching.edited or (index not in matching.source and HAS_WORD(key))
    ]
    changed += [old.lines[index] for hunk in hunks for index in matching.lost(hunk)]
    # Moving or annotating code needs new imports, so imports are not counted if any line was carried over
    # unedited. Otherwise they are a change like any other.
    if len(matching.source) > len(matching.edited):
        return sum(not IMPORT.match(line) for line in changed)
    return len(changed)


def write_merge_script(hunks: list[tuple[int, list[bytes]]], parents: int, path: str) -> list[Step]:
    """From the hunks of a combined diff, each with the number of merged lines that come before it.

    A line starts with a column for each parent: `+` where the parent lacks a line of the result, and `-`
    where it has a line that the result lacks.
    """
    script, made, at = Script(), 0, [0] * parents
    for start, lines in hunks:
        script.add(Do.KEEP, 0, at[0], start - made)
        at = [line + start - made for line in at]
        made = start
        result: list[tuple[int, int] | bytes] = []
        lost: list[tuple[int, int, bytes]] = []
        for line in lines:
            marks, text = line[:parents], line[parents:]
            is_lost, holders = _read_marks(marks)
            if is_lost:
                lost.append((holders[0], at[holders[0]], text))
            else:
                result.append((holders[0], at[holders[0]]) if holders else text)
            for parent in holders:
                at[parent] += 1
        made += len(result)
        _write_resolution(script, result, lost, path)
    return [*script.steps, _rest(0, at[0])]


@lru_cache(256)
def _read_marks(marks: bytes) -> tuple[bool, tuple[int, ...]]:
    """Whether the result lacks the line, and the parents that have it."""
    is_lost = b"-" in marks
    return is_lost, tuple(parent for parent, mark in enumerate(marks) if mark == ord("-" if is_lost else " "))


def _write_resolution(
    script: Script, result: list[tuple[int, int] | bytes], lost: list[tuple[int, int, bytes]], path: str
) -> None:
    """Lines that no parent has were written to resolve a conflict, mostly from lines that one had."""
    written = [line for line in result if isinstance(line, bytes)]
    # Where both sides edited one line, the result continues both.
    sources = []
    for parent in sorted({line[0] for line in lost}) if written else ():
        own = [line for line in lost if line[0] == parent]
        matching = Matching([Hunk(0, 0, [text for *_, text in own], written)], {0: path})
        sources.append({new: own[old][:2] for new, old in matching.source.items()})
    index = 0
    for line in result:
        if not isinstance(line, bytes):
            script.add(Do.KEEP, *line)
            continue
        continued = [source[index] for source in sources if index in source]
        for rank, place in enumerate(continued):
            script.add(Do.JOIN if rank else Do.KEEP, *place)
        if not continued:
            script.add(Do.ADD if HAS_WORD(line) else Do.PAD)
        index += 1
