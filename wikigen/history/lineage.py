"""The commits behind every line of today."""

from collections.abc import Mapping

from wikigen.history.derivations import Derivation
from wikigen.history.replay import UNKNOWN, UNREAD, Past, Runs, runs_of, unpack_lines, unpack_runs
from wikigen.history.tracer import LineTracer
from wikigen.model import distinct
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import LineRun
from wikigen.storage.cache import Cache
from wikigen.text.notebooks import cells_of, is_notebook

# A branch that is merged tomorrow, or a force-push, most often starts from one of the latest versions.
_RECENT_VERSIONS = 500


def trace_lines(
    derivations: list[Derivation], current: Mapping[str, Derivation | None], cache: Cache
) -> dict[str, bytes]:
    """By today's path, the pasts of its lines, packed for `line_runs`. Empty where nothing is known."""
    recent = [source for one in derivations[-_RECENT_VERSIONS:] for source in one.inputs]
    wanted = distinct(filter(None, [*current.values(), *recent]))
    packed = LineTracer(derivations, wanted, cache).trace()
    return {path: packed[one] if one else b"" for path, one in current.items()}


def line_runs(
    traced: Mapping[str, bytes], ranks: Mapping[str, int], snapshot: Snapshot
) -> dict[str, tuple[LineRun, ...]]:
    ids = {rank: commit for commit, rank in ranks.items()}
    return {
        path: _runs(*_without_output(snapshot.files[path], packed), ids) if packed else ()
        for path, packed in traced.items()
    }


def _without_output(file: SourceFile, packed: bytes) -> Runs:
    """Only the lines of a notebook's cells have a history. Running it again makes nobody an author."""
    if not is_notebook(file.path):
        return unpack_runs(packed)
    written = {line for cell in cells_of(file.text) for line in range(cell.start, cell.end + 1)}
    return runs_of(
        [past if number in written else UNKNOWN for number, past in enumerate(unpack_lines(packed), 1)]
    )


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
