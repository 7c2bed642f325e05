"""The main chains of calls through some code, for a model to read from end to end."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from wikigen.graph.reach import overrides_run
from wikigen.model import distinct
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Graph
from wikigen.model.walk import walk

_CHAINS = 2
_MOST_IN_A_CHAIN = 10
_STARTS_TRIED = 40
_STEPS_AHEAD = 2
_DECAY = 0.8  # A function's weight is multiplied by this for each call between it and the start.


class CallChains:
    def __init__(self, corpus: Corpus, graph: Graph, importance: Mapping[str, float]) -> None:
        self._corpus, self._graph, self._importance = corpus, graph, importance
        self._called, self._weight = cache(self._functions_called), cache(self._work_beneath)

    def starts_among(self, symbols: Sequence[Symbol]) -> list[str]:
        """The functions whose chains take in most of what matters among the symbols, entry points first."""
        left = {symbol.id for symbol in symbols}
        functions = [symbol for symbol in symbols if symbol.label == "Function"]
        functions.sort(key=lambda symbol: (not symbol.entry_point, -self._weight(symbol.id)))
        chains = {symbol: self.beneath(symbol.id) for symbol in functions[:_STARTS_TRIED]}

        def merit(symbol: Symbol) -> float:
            found = sum(0.1 + self._importance.get(node, 0.0) for node in chains[symbol] if node in left)
            return 2 * found if symbol.entry_point else found

        starts = []
        for _ in range(_CHAINS if chains else 0):
            best = max(chains, key=merit)
            starts.append(best.id)
            left.difference_update(chains[best])
        return starts

    def beneath(self, start: str) -> list[str]:
        """The function and those beneath it that do most of its work, in the order of execution."""
        depths = {start: 0} if start in self._corpus.code.symbols else {}
        while len(depths) < _MOST_IN_A_CHAIN:
            nearest = reversed(depths.items())
            ahead = {
                one: depth + 1 for node, depth in nearest for one in self._called(node) if one not in depths
            }
            if not ahead:
                break
            best = max((self._weight(node) * _DECAY**depth, node) for node, depth in ahead.items())[1]
            depths[best] = ahead[best]

        def visit(node: str) -> Iterator[str]:
            if depths.pop(node, None) is not None:
                yield node
                for callee in self._called(node):
                    yield from visit(callee)

        return list(visit(start))

    def _functions_called(self, node: str) -> list[str]:
        """In the order in which they are written, each with the overrides that its call can run."""
        symbols, files = self._corpus.code.symbols, self._corpus.snapshot.files
        calls = sorted(self._graph.edges_from([node], ["CALLS"]), key=lambda call: call.line or 0)
        run = distinct(one for call in calls for one in (call.target, *overrides_run(self._graph, call)))
        found = (symbols[one] for one in run if one in symbols and one != node)
        return [one.id for one in found if one.label == "Function" and files[one.path].role == "product"]

    def _work_beneath(self, node: str) -> int:
        """Its own callees count again, so that a step that does much outweighs one that only passes on."""
        levels = walk([node], lambda level: ((one, None) for caller in level for one in self._called(caller)))
        return len(self._called(node)) + sum(map(len, islice(levels, _STEPS_AHEAD)))
