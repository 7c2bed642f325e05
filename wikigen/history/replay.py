"""Replays scripts, so that every line of a version knows the commits behind it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from wikigen.history.derivations import Derivation
from wikigen.history.edit_scripts import TO_THE_END, Do, unpack
from wikigen.model import grouped
from wikigen.tracking import track

# The `commits`, `touched` and `former` fields of a `LineRun`, with each commit as its rank.
Past = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]
UNREAD = -1  # stands for the commits that the clone lacks
UNKNOWN: Past = ((UNREAD,), (), ())
# A version number is edited hundreds of times. Its origin and its latest changes are kept.
_MOST_COMMITS = 24
_MOST_OTHERS = 48


def replay(
    derivations: Sequence[Derivation], known: Mapping[Derivation, list[Past]]
) -> Iterator[tuple[Derivation, list[Past]]]:
    """The past of each line of each version. A list ends early where the rest is unknown.

    All that a derivation needs must come before it, or be `known`.
    """
    readers = Counter(source for one in derivations for source in one.inputs)
    asked = grouped((earlier, at) for one in derivations for _, earlier, at in one.restored)
    files: dict[Derivation | None, list[Past]] = {}
    single_lines: dict[tuple[Derivation, int], Past] = {}

    def hold(one: Derivation, lines: list[Past]) -> None:
        """Only what a later script reads is held."""
        if readers[one]:
            files[one] = lines
        for at in asked.get(one, ()):
            single_lines[one, at] = lines[at]

    for one, lines in known.items():
        hold(one, lines)
    for one in track(derivations, "diffs replayed"):
        old_files = {at: files.get(old, []) for at, old in zip(one.patch.sources, one.inputs, strict=True)}
        lines = _run_script(one.patch.steps or b"", old_files, one.commit, one.cosmetic)
        for line, earlier, at in one.restored:
            past = single_lines[earlier, at] if earlier else lines[at]
            if lines[line][0] == (one.commit,) and one.commit not in past[0]:
                lines[line] = _joined([past, lines[line]])
        hold(one, lines)
        for source in one.inputs:
            readers[source] -= 1
            if not readers[source]:
                files.pop(source, None)
        yield one, lines


def _run_script(steps: bytes, old_files: dict[int, list[Past]], commit: int, cosmetic: bool) -> list[Past]:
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
        old = old_files[file][start : start + count]
        if len(old) < count:
            old += [UNKNOWN] * (count - len(old))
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
    return tuple(sorted({commit for group in groups for commit in group}))
