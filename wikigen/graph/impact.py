"""What a change to a file or symbol would affect."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

from wikigen.model.graph import Edge, Graph, Node
from wikigen.model.walk import backwards, forwards

DEPENDS = ("CALLS", "INHERITS_FROM", "IMPORTS", "USES")
HOLDS = ("CONTAINS", "HAS_METHOD")


@dataclass(frozen=True, slots=True)
class Dependent:
    distance: int
    edge: Edge  # from the dependent, one step towards the target


def members(graph: Graph, node: str) -> list[str]:
    """The node and all that is defined inside it."""
    return [node, *chain.from_iterable(forwards(graph, [node], HOLDS))]


def dependents(graph: Graph, changed: Collection[str]) -> dict[str, Dependent]:
    """Callers, subclasses, users and importers of the changed nodes, nearest first."""
    levels = enumerate(backwards(graph, changed, DEPENDS), 1)
    return {node: Dependent(distance, edge) for distance, level in levels for node, edge in level.items()}


def affected(graph: Graph, changed: Collection[str]) -> list[tuple[Node, int]]:
    """Each dependent and its distance, nearest first and then by id."""
    levels = enumerate(backwards(graph, changed, DEPENDS), 1)
    return [(node, distance) for distance, level in levels for node in graph.nodes(level)]


def is_test(node: Node) -> bool:
    """Test code, whether in a file of tests or in a test module of the product's file."""
    return node.details.get("role") == "test" or node.details.get("kind") == "test" or "::tests." in node.id
