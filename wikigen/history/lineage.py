"""The commits behind every line of today. Only versions that the cache lacks are replayed."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

import msgspec

from wikigen.history import restored_lines
from wikigen.history.derivations import Derivation, derive
from wikigen.history.patches import Patch
from wikigen.history.replay import UNKNOWN, UNREAD, Past, replay
from wikigen.history.versions import Versions
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import LineRun
from wikigen.storage.cache import Cache
from wikigen.text.notebooks import cells_of, is_notebook

_TABLE = "lineage"
# A branch that is merged tomorrow, or a force-push, most often starts from one of the latest versions.
_RECENT_VERSIONS = 500
_UNPACK = msgspec.msgpack.Decoder(tuple[list[Past], list[tuple[int, int]]]).decode


def trace_lines(
    versions: Versions,
    patches: Mapping[str, Patch],
    ranks: Mapping[str, int],
    cosmetic: Collection[str],
    snapshot: Snapshot,
    cache: Cache,
) -> dict[str, bytes]:
    """By today's path, the pasts of its lines, packed for `line_runs`. Empty where nothing is known."""
    derived = derive(versions, patches, ranks, cosmetic, restored_lines.unique_lines(snapshot, cache))
    current = {
        path: derived.get(versions.current[path]) for path in snapshot.files if path in versions.current
    }
    in_order = list(dict.fromkeys(derived.values()))
    recent = [source for one in in_order[-_RECENT_VERSIONS:] for source in one.inputs]
    keys = {one: one.digest.hex() for one in (*current.values(), *recent) if one}
    packed = cache.memoize(_TABLE, bytes, keys, lambda missing: _trace(missing, in_order, cache))
    return {path: packed[one] if one else b"" for path, one in current.items()}


def line_runs(
    traced: Mapping[str, bytes], ranks: Mapping[str, int], snapshot: Snapshot
) -> dict[str, tuple[LineRun, ...]]:
    ids = {rank: commit for commit, rank in ranks.items()}
    return {
        path: _runs(*_without_output(snapshot.files[path], packed), ids) if packed else ()
        for path, packed in traced.items()
    }


def _trace(
    missing: list[Derivation], in_order: list[Derivation], cache: Cache
) -> Iterator[tuple[Derivation, bytes]]:
    """Go back from the missing versions to stored ones, or to the first, and replay from there."""
    wanted, known = set(missing), dict[Derivation, list[Past]]()
    reached, last = set(missing), missing
    while last := list({need for one in last for need in one.needs() if need not in reached}):
        reached.update(last)
        stored = cache.peek(_TABLE, bytes, {one: one.digest.hex() for one in last})
        known |= {one: _lines(packed) for one, packed in stored.items()}
        last = [one for one in last if one not in stored]
    for one, lines in replay([one for one in in_order if one in reached and one not in known], known):
        if one in wanted:
            yield one, msgspec.msgpack.encode(_counted(lines))


def _counted(lines: list[Past]) -> tuple[list[Past], list[tuple[int, int]]]:
    """The distinct pasts, and for each run of lines the index of its past and its length."""
    index: dict[Past, int] = {}
    runs = [(index.setdefault(past, len(index)), len(list(run))) for past, run in groupby(lines)]
    return list(index), runs


def _lines(packed: bytes) -> list[Past]:
    pasts, runs = _UNPACK(packed)
    return [pasts[index] for index, length in runs for _ in range(length)]


def _without_output(file: SourceFile, packed: bytes) -> tuple[list[Past], list[tuple[int, int]]]:
    """Only the lines of a notebook's cells have a history. Running it again makes nobody an author."""
    if not is_notebook(file.path):
        return _UNPACK(packed)
    written = {line for cell in cells_of(file.text) for line in range(cell.start, cell.end + 1)}
    return _counted([past if number in written else UNKNOWN for number, past in enumerate(_lines(packed), 1)])


def _runs(pasts: list[Past], runs: list[tuple[int, int]], ids: dict[int, str]) -> tuple[LineRun, ...]:
    named = [None if past == UNKNOWN else _named(past, ids) for past in pasts]
    found, end = [], 0
    for index, length in runs:
        start, end = end + 1, end + length
        if fields := named[index]:
            found.append(LineRun(start, end, *fields))
    return tuple(found)


def _named(past: Past, ids: dict[int, str]) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...], bool]:
    """A commit is listed only in the first part that has it."""
    commits, touched, former = past
    seen = {UNREAD, *commits}
    others = tuple([ids[one] for one in touched if one not in seen]) if touched else ()
    seen.update(touched)
    gone = tuple([ids[one] for one in former if one not in seen]) if former else ()
    return tuple([ids[one] for one in commits if one != UNREAD]), others, gone, commits[0] == UNREAD
