"""Which of today's classes and functions each commit changed."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median_high
from typing import NamedTuple

from wikigen.model import grouped
from wikigen.model.code import CodeGraph, Symbol
from wikigen.model.history import History, LineRun

_FORMER_WEIGHT = 0.5  # of a commit that has no line left in a run, against one for each line
_LEAST_TAKEN_OVER = 0.3  # of a symbol's lines; fewer that came from an older file are stock phrases


class SymbolsOfCommits(NamedTuple):
    """Ids of today's classes and functions, by commit."""

    changed: dict[str, tuple[str, ...]]  # the most changed first
    heirs: dict[str, list[str]]  # those that it never changed, but that have lines like some of its own


def symbols_of_commits(history: History, code: CodeGraph) -> SymbolsOfCommits:
    """A line counts for the innermost symbol around it. Cosmetic commits change none."""
    order = {key: place for place, key in enumerate(history.commits)}
    editors = grouped((one.today, key) for key, commit in history.commits.items() for one in commit.changes)
    changed: dict[str, dict[str, float]] = {}
    heirs: dict[str, list[str]] = {}
    for path, symbols in code.by_path.items():
        holders, of_file = _holders(symbols), set(editors.get(path, ()))
        parts: dict[str, list[tuple[LineRun, int]]] = {}
        for run in history.lineage.get(path, ()):
            sizes: dict[str, int] = {}
            for symbol in filter(None, holders[run.start : run.end + 1]):
                sizes[symbol] = sizes.get(symbol, 0) + 1
            for symbol, lines in sizes.items():
                parts.setdefault(symbol, []).append((run, lines))
        for symbol, runs in parts.items():
            for commit, weight in _changers(runs, of_file, order):
                if weight:
                    changed.setdefault(commit, {})[symbol] = weight
                else:
                    heirs.setdefault(commit, []).append(symbol)
    commits = [key for key, commit in history.commits.items() if not commit.cosmetic]
    return SymbolsOfCommits(
        {
            key: tuple(sorted(changed[key], key=changed[key].__getitem__, reverse=True))
            for key in commits
            if key in changed
        },
        {key: heirs[key] for key in commits if key in heirs},
    )


def _changers(
    runs: Sequence[tuple[LineRun, int]], of_file: set[str], order: Mapping[str, int]
) -> Iterator[tuple[str, float]]:
    """Each commit in a symbol's past and how much it changed it, from its runs and its lines in each.

    A new function inherits the past of any line that its own resemble, which is no change to that function.
    """
    written: dict[str, int] = {}
    near: dict[str, int] = {}
    for run, lines in runs:
        for commit in run.commits:
            written[commit] = written.get(commit, 0) + lines
        for commit in run.touched + run.former:
            near[commit] = near.get(commit, 0) + 1
    born = _birth(runs, order)
    enough = _LEAST_TAKEN_OVER * sum(lines for _, lines in runs)
    for commit in written | near:
        lines, existed = written.get(commit, 0), order.get(commit, 0) >= born
        counts = (lines or existed) if commit in of_file else ((lines and existed) or lines >= enough)
        yield commit, lines + _FORMER_WEIGHT * near.get(commit, 0) if counts else 0.0


def _birth(runs: Sequence[tuple[LineRun, int]], order: Mapping[str, int]) -> int:
    """A symbol is as old as its first line or, since that may be a new decorator, as most of its lines."""
    origins = [order.get(run.commits[0], 0) if run.commits and not run.older else 0 for run, _ in runs]
    of_lines = (origin for origin, (_, lines) in zip(origins, runs, strict=True) for _ in range(lines))
    return min(origins[0], median_high(of_lines))


def _holders(symbols: list[Symbol]) -> list[str]:
    """By line number, the id of the innermost class or function, or nothing."""
    holders = [""] * (max(symbol.end for symbol in symbols) + 1)
    for symbol in sorted(symbols, key=lambda symbol: (symbol.start - symbol.end, len(symbol.id))):
        if symbol.is_definition:
            holders[symbol.start : symbol.end + 1] = [symbol.id] * (symbol.end - symbol.start + 1)
    return holders
