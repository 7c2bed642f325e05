"""What runs when a route, a job or a function does."""

from collections.abc import Collection, Iterable, Iterator

from wikigen.model.graph import Edge, Graph
from wikigen.model.walk import forwards, walk

RUNS = ("HANDLED_BY", "CALLS", "OVERRIDDEN_BY")


def onwards(graph: Graph, starts: Iterable[str], types: Collection[str]) -> Iterator[dict[str, Edge]]:
    """Like `forwards`. Where a class handles a route, the framework calls its methods, inherited ones too."""
    handlers: set[str] = set()

    def step(level: list[str]) -> Iterator[tuple[str, Edge]]:
        edges = graph.edges_from(level, types)
        if classes := handlers.intersection(level):
            edges += graph.edges_from(classes, ("HAS_METHOD", "INHERITS_FROM"))
        is_handler = ("HANDLED_BY", "INHERITS_FROM")
        handlers.update(
            e.target
            for e in edges
            if e.type == "HANDLED_BY" or (e.type in is_handler and e.source in classes)
        )
        return ((edge.target, edge) for edge in edges)

    return walk(starts, step) if "HANDLED_BY" in types else forwards(graph, starts, types)


def touched(graph: Graph, starts: list[str]) -> list[Edge]:
    """The reads, writes and requests of these nodes and of all that they run, the nearest first."""
    levels = [starts, *map(list, onwards(graph, starts, RUNS))]
    return [edge for level in levels for edge in graph.edges_from(level, ("READS", "WRITES", "REQUESTS"))]
