"""Replays the scripts of all commits, so that every line of today knows the commits behind it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import groupby

from wikigen.history import restored_lines
from wikigen.history.edit_scripts import TO_THE_END, Do, unpack
from wikigen.history.patches import Patch
from wikigen.history.versions import Version, Versions
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import LineRun
from wikigen.text.notebooks import cells_of, is_notebook
from wikigen.tracking import track

# The `commits`, `touched` and `former` fields of a `LineRun`, with each commit as its index in the history.
Past = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]
_UNREAD = -1  # stands for the commits that the clone lacks
UNKNOWN: Past = ((_UNREAD,), (), ())
# A version number is edited hundreds of times. Its origin and its latest changes are kept.
_MOST_COMMITS = 24
_MOST_OTHERS = 48


def trace_lines(
    versions: Versions, patches: dict[str, Patch], cosmetic: Collection[str], snapshot: Snapshot
) -> dict[str, tuple[LineRun, ...]]:
    current = {path: versions.current[path] for path in snapshot.files if path in versions.current}
    readers = Counter(source for made in versions.by_commit.values() for v in made for source in v.sources)
    readers.update(current.values())
    pasts: dict[Version | None, list[Past]] = {}
    unique, last_written = restored_lines.unique_lines(snapshot), dict[int, Past]()
    for number, (commit, made) in enumerate(track(versions.by_commit.items(), "commits traced")):
        patch = patches.get(commit)
        for place, version in enumerate(made):
            if readers[version] and (lines := _lines(made, place, patch, pasts, number, commit in cosmetic)):
                pasts[version] = lines
                if patch and (file := patch.files.get(place)) and file.written:
                    _recall(lines, restored_lines.among(file.written, unique), last_written, number)
        for version in made:  # only the versions that a later commit starts from are held
            for source in version.sources:
                readers[source] -= 1
                if not readers[source]:
                    pasts.pop(source, None)
    ids = list(versions.by_commit)
    return {
        path: _runs(_without_output(snapshot.files[path], pasts.get(version, [])), ids)
        for path, version in current.items()
    }


def _without_output(file: SourceFile, lines: list[Past]) -> list[Past]:
    """Only the lines of a notebook's cells have a history. Running it again makes nobody an author."""
    if not is_notebook(file.path):
        return lines
    written = {line for cell in cells_of(file.text) for line in range(cell.start, cell.end + 1)}
    return [past if number in written else UNKNOWN for number, past in enumerate(lines, 1)]


def _lines(
    made: list[Version],
    place: int,
    patch: Patch | None,
    pasts: dict[Version | None, list[Past]],
    commit: int,
    cosmetic: bool,
) -> list[Past] | None:
    """The history of each line of a version. The list ends early where the rest is unknown."""
    version = made[place]
    for side, source in zip(version.change.before, version.sources, strict=True):
        if side and side[1] == version.change.blob:
            return pasts.get(source)
    file = patch.files.get(place) if patch else None
    if not file or file.steps is None:
        return None
    if not file.steps:  # only its encoding changed
        return pasts.get(version.sources[0])
    if len(version.sources) > 1:
        return _replay(file.steps, lambda parent: pasts.get(version.sources[parent], []), commit, False)
    return _replay(file.steps, lambda other: pasts.get(made[other].sources[0], []), commit, cosmetic)


def _replay(steps: bytes, old_file: Callable[[int], list[Past]], commit: int, cosmetic: bool) -> list[Past]:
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
            lines += old_file(file)[start:]
            continue
        old = old_file(file)[start : start + count]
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


def _recall(
    lines: list[Past], written: Iterable[tuple[int, int]], last_written: dict[int, Past], commit: int
) -> None:
    """Give an added line its old history back if an earlier commit wrote the same line."""
    for fingerprint, at in written:
        earlier = last_written.get(fingerprint)
        if earlier and lines[at][0] == (commit,) and commit not in earlier[0]:
            lines[at] = _joined([earlier, lines[at]])
        last_written[fingerprint] = lines[at]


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


def _runs(lines: list[Past], ids: list[str]) -> tuple[LineRun, ...]:
    runs, end = [], 0
    named: dict[Past, list[tuple[str, ...]]] = {}
    for past, group in groupby(lines):
        start, end = end + 1, end + len(list(group))
        if past not in named:
            seen, named[past] = {_UNREAD}, []
            for part in past:  # a commit is listed only in the first part that has it
                named[past].append(tuple([ids[commit] for commit in part if commit not in seen]))
                seen.update(part)
        if past != UNKNOWN:
            commits, touched, former = named[past]
            runs.append(LineRun(start, end, commits, touched, former, older=past[0][0] == _UNREAD))
    return tuple(runs)
