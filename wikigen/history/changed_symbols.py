"""Which of today's classes and functions each commit changed."""

from wikigen.model.code import CodeGraph, Symbol
from wikigen.model.history import History


def symbols_changed(history: History, code: CodeGraph) -> dict[str, tuple[str, ...]]:
    """Ids of today's classes and functions that each commit changed, the most changed first.

    A line counts for the innermost symbol around it. Cosmetic commits change none.
    """
    changed: dict[str, dict[str, float]] = {}
    for path, symbols in code.by_path.items():
        holders = _holders(symbols)
        for run in history.lineage.get(path, ()):
            sizes: dict[str, int] = {}
            for symbol in filter(None, holders[run.start : run.end + 1]):
                sizes[symbol] = sizes.get(symbol, 0) + 1
            for symbol, lines in sizes.items():
                for commits, weight in ((run.commits, lines), (run.touched + run.former, 0.5)):
                    for commit in commits:
                        counts = changed.setdefault(commit, {})
                        counts[symbol] = counts.get(symbol, 0) + weight
    return {
        key: tuple(sorted(changed[key], key=changed[key].__getitem__, reverse=True))
        for key, commit in history.commits.items()
        if key in changed and not commit.cosmetic
    }


def _holders(symbols: list[Symbol]) -> list[str]:
    """By line number, the id of the innermost class or function, or nothing."""
    holders = [""] * (max(symbol.end for symbol in symbols) + 1)
    for symbol in sorted(symbols, key=lambda symbol: (symbol.start - symbol.end, len(symbol.id))):
        if symbol.is_definition:
            holders[symbol.start : symbol.end + 1] = [symbol.id] * (symbol.end - symbol.start + 1)
    return holders
