"""What runs when a route, a job or a function does."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial

from wikigen.model.graph import Edge, Graph
from wikigen.model.walk import forwards, walk

RUNS = ("HANDLED_BY", "CALLS", "OVERRIDDEN_BY")


def overrides_run(graph: Graph, call: Edge) -> tuple[str, ...]:
    """The methods that can run in place of the one that is called."""
    return _all_overrides(graph, call.target) if call.overrides is None else call.overrides


def can_run(call: Edge, methods: Collection[str]) -> bool:
    """Whether a call of one of the methods, or of one that they override, can run one of them."""
    return call.overrides is None or any(each in methods for each in (call.target, *call.overrides))


def onwards(graph: Graph, starts: Iterable[str], types: Collection[str]) -> Iterator[dict[str, Edge]]:
    """Like `forwards`, but an override is reached only by a call that can run it.

    Where a class handles a route, the framework calls its methods, inherited ones too.
    """
    handlers: set[str] = set()
    # By node, whether all its overrides may follow from the edge by which it was first reached.
    is_open = dict.fromkeys(starts, True)
    all_overrides = cache(partial(_all_overrides, graph))

    def step(level: list[str]) -> Iterator[tuple[str, Edge]]:
        edges = [e for e in graph.edges_from(level, types) if e.type != "OVERRIDDEN_BY" or is_open[e.source]]
        if classes := handlers.intersection(level):
            edges += graph.edges_from(classes, ("HAS_METHOD", "INHERITS_FROM"))
        for edge in edges:
            if edge.type == "HANDLED_BY" or (edge.type == "INHERITS_FROM" and edge.source in classes):
                handlers.add(edge.target)
            opens = edge.overrides is None and edge.type != "HAS_METHOD"
            was_open = is_open.setdefault(edge.target, opens)
            yield edge.target, edge
            # A chain through the base method would start at a caller that cannot run these.
            if "OVERRIDDEN_BY" in types:
                for each in all_overrides(edge.target) if opens and not was_open else edge.overrides or ():
                    is_open.setdefault(each, False)
                    yield each, Edge(edge.type, edge.source, each, edge.line)

    return walk(list(is_open), step)


class OverrideFilter:
    """For a walk backwards: holds a call of a base method back until something that it can run is met."""

    def __init__(self, starts: Iterable[str]) -> None:
        self._met = set(starts)
        self._held: list[Edge] = []

    def runnable(self, edges: list[Edge]) -> list[Edge]:
        found: list[Edge] = []
        self._held += edges
        while ready := [edge for edge in self._held if can_run(edge, self._met)]:
            self._held = [edge for edge in self._held if not can_run(edge, self._met)]
            self._met.update(edge.source for edge in ready if edge.type != "OVERRIDDEN_BY")
            found += ready
        return found


def touched(graph: Graph, starts: list[str]) -> list[Edge]:
    """The reads, writes and requests of these nodes and of all that they run, the nearest first."""
    levels = [starts, *map(list, onwards(graph, starts, RUNS))]
    return [edge for level in levels for edge in graph.edges_from(level, ("READS", "WRITES", "REQUESTS"))]


def _all_overrides(graph: Graph, method: str) -> tuple[str, ...]:
    return tuple(each for level in forwards(graph, [method], ["OVERRIDDEN_BY"]) for each in level)
