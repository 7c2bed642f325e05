"""Replays one script, so that every line of a version knows the commits behind it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, islice

import msgspec

from wikigen.history.derivations import Derivation
from wikigen.history.edit_scripts import TO_THE_END, Do, unpack

# The `commits`, `touched` and `former` fields of a `LineRun`, with each commit as its rank.
Past = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]
UNREAD = -1  # stands for the commits that the clone lacks
UNKNOWN: Past = ((UNREAD,), (), ())
# A version number is edited hundreds of times. Its origin and its latest changes are kept.
_MOST_COMMITS = 24
_MOST_OTHERS = 48
# The distinct pasts of some lines, and for each run of lines the index of its past and its length.
Runs = tuple[list[Past], list[tuple[int, int]]]
unpack_runs = msgspec.msgpack.Decoder(Runs).decode


def runs_of(lines: list[Past]) -> Runs:
    index: dict[Past, int] = {}
    runs = [(index.setdefault(past, len(index)), len(list(run))) for past, run in groupby(lines)]
    return list(index), runs


def pack_lines(lines: list[Past]) -> bytes:
    return msgspec.msgpack.encode(runs_of(lines))


def unpack_lines(packed: bytes) -> list[Past]:
    pasts, runs = unpack_runs(packed)
    return [pasts[index] for index, length in runs for _ in range(length)]


def moved_lines(steps: bytes, lent: Mapping[int, list[Past]]) -> list[Past]:
    """The lines that a script takes from these files, in the order of its steps."""
    return [
        past
        for do, file, start, count in unpack(steps)
        if file in lent and do not in (_ADD, _PAD)
        for past in _padded(lent[file][start : start + count], count)
    ]


def _padded(lines: list[Past], count: int) -> list[Past]:
    return lines + [UNKNOWN] * (count - len(lines))


def replay(one: Derivation, inputs: list[list[Past]]) -> list[Past]:
    """The past of each line, given those of its inputs. A list ends early where the rest is unknown."""
    borrowed = iter(unpack_lines(one.borrowed) if one.borrowed else ())
    lines = _run_script(
        one.steps, dict(enumerate(inputs, one.first_input)), borrowed, one.commit, one.cosmetic
    )
    for line, earlier, at in one.restored:
        past = next(borrowed) if earlier else lines[at]
        if lines[line][0] == (one.commit,) and one.commit not in past[0]:
            lines[line] = _joined([past, lines[line]])
    return lines


def _run_script(
    steps: bytes, old_files: dict[int, list[Past]], borrowed: Iterator[Past], commit: int, cosmetic: bool
) -> list[Past]:
    lines: list[Past] = []
    own: Past = ((commit,), (), ())
    for do, file, start, count in unpack(steps):
        if do == _ADD:
            lines += [own] * count
            continue
        if do == _PAD:
            lines += [lines[-1] if lines else own] * count
            continue
        if count == TO_THE_END:
            lines += old_files[file][start:]
            continue
        old = old_files[file][start : start + count] if file in old_files else list(islice(borrowed, count))
        if len(old) < count:
            old = _padded(old, count)
        if do == _KEEP or (cosmetic and do < _ADD):
            lines += old
        elif do < _ADD:
            changed = {past: _CHANGES[do](past, commit) for past in set(old)}
            lines += map(changed.__getitem__, old)
        elif lines and do == _JOIN:
            lines[-1] = _joined([lines[-1], *old])
        elif lines and not cosmetic:
            commits, touched, former = _touched(lines[-1], commit)
            gone = _union([former, *(part for past in set(old) for part in past)])
            lines[-1] = (commits, touched, gone[-_MOST_OTHERS:])
    return lines


def _touched(past: Past, commit: int) -> Past:
    if commit in past[1][-1:]:
        return past
    return past[0], (*past[1][1 - _MOST_OTHERS :], commit), past[2]


def _edited(past: Past, commit: int) -> Past:
    commits = past[0] if len(past[0]) < _MOST_COMMITS else past[0][:1] + past[0][2:]
    return (*commits, commit), past[1], past[2]


def _rewritten(_: Past, commit: int) -> Past:
    return (commit,), (), ()


def _joined(pasts: list[Past]) -> Past:
    commits, touched, former = map(_union, zip(*pasts, strict=True))
    return commits[:1] + commits[1:][1 - _MOST_COMMITS :], touched[-_MOST_OTHERS:], former[-_MOST_OTHERS:]


# Plain numbers: looking up a member of an enum is slow enough to show in this loop.
_KEEP, _ADD, _PAD, _JOIN = Do.KEEP.value, Do.ADD.value, Do.PAD.value, Do.JOIN.value
_CHANGES = {Do.TOUCH.value: _touched, Do.EDIT.value: _edited, Do.REWRITE.value: _rewritten}


def _union(groups: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(sorted(set(chain.from_iterable(groups))))
