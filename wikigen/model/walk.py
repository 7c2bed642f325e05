"""The one breadth-first walk."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

from wikigen.model.graph import Edge, Graph

Vertex = TypeVar("Vertex")
Via = TypeVar("Via")


def walk(
    starts: Iterable[Vertex], step: Callable[[list[Vertex]], Iterable[tuple[Vertex, Via]]]
) -> Iterator[dict[Vertex, Via]]:
    """The nodes at each further distance, each with the first thing that `step` reached it by.

    `step` is given a whole level at once, so that a store is asked once for each.
    """
    level = list(starts)
    seen = set(level)
    while level:
        reached: dict[Vertex, Via] = {}
        for node, via in step(level):
            if node not in seen:
                seen.add(node)
                reached[node] = via
        if level := list(reached):
            yield reached


def forwards(graph: Graph, starts: Iterable[str], types: Collection[str]) -> Iterator[dict[str, Edge]]:
    return walk(starts, lambda level: ((edge.target, edge) for edge in graph.edges_from(level, types)))


def backwards(graph: Graph, starts: Iterable[str], types: Collection[str]) -> Iterator[dict[str, Edge]]:
    return walk(starts, lambda level: ((edge.source, edge) for edge in graph.edges_to(level, types)))
