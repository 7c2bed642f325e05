"""What a change to a file or symbol would affect."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from wikigen.graph.reach import RUNS, OverrideFilter
from wikigen.model.graph import Edge, Graph, Node
from wikigen.model.walk import backwards, forwards, walk

DEPENDS = ("CALLS", "INHERITS_FROM", "IMPORTS", "USES")
HOLDS = ("CONTAINS", "HAS_METHOD")
_AFFECTED_BY = (*DEPENDS, "OVERRIDDEN_BY", "HANDLED_BY", "READS", "WRITES", "REQUESTS")


@dataclass(frozen=True, slots=True)
class Dependent:
    distance: int
    edge: Edge  # from the dependent, one step towards the target


def members(graph: Graph, *nodes: str) -> list[str]:
    """The nodes and all that is defined inside them."""
    return [*nodes, *chain.from_iterable(forwards(graph, nodes, HOLDS))]


def dependents(graph: Graph, changed: Collection[str], runs_only: bool = False) -> dict[str, Dependent]:
    """All that depends on the changed nodes, nearest first. With `runs_only`, what leads to their running."""
    levels = enumerate(_levels(graph, changed, RUNS if runs_only else _AFFECTED_BY), 1)
    return {node: Dependent(distance, edge) for distance, level in levels for node, edge in level.items()}


def affected(graph: Graph, changed: Collection[str]) -> list[tuple[Node, int]]:
    """Each dependent and its distance, nearest first and then by id."""
    levels = [*_levels(graph, changed, _AFFECTED_BY)] or [{}]
    # A foreign key is affected, but not the code of the table that has it: in the end that would be all code.
    levels[0] |= {e.source: e for e in graph.edges_to(changed, ["REFERENCES"]) if e.source not in changed}
    return [(node, distance) for distance, level in enumerate(levels, 1) for node in graph.nodes(level)]


def _levels(graph: Graph, changed: Collection[str], types: Collection[str]) -> Iterator[dict[str, Edge]]:
    handlers = graph.nodes({edge.target for edge in graph.edges_typed(["HANDLED_BY"])})
    has_classes = any(node.label == "Class" for node in handlers)
    arrivals = OverrideFilter(changed)

    def step(level: list[str]) -> Iterator[tuple[str, Edge]]:
        edges = arrivals.runnable(graph.edges_to(level, types))
        # Where a class handles a route, the framework calls its methods, inherited ones too.
        if has_classes and (classes := [edge.source for edge in graph.edges_to(level, ["HAS_METHOD"])]):
            heirs = chain.from_iterable(backwards(graph, classes, ["INHERITS_FROM"]))
            edges += graph.edges_to([*classes, *heirs], ["HANDLED_BY"])
        return ((edge.source, edge) for edge in edges)

    return walk(changed, step)


def is_test(node: Node) -> bool:
    """Test code, whether in a file of tests or in a test module of the product's file."""
    return node.details.get("role") == "test" or node.details.get("kind") == "test" or "::tests." in node.id
