"""What a change to a file or symbol would affect."""

from collections.abc import Collection
from dataclasses import dataclass
from operator import itemgetter

from wikigen.model.graph import CODE_LABELS, Edge, Graph, Node

DEPENDS = ("CALLS", "INHERITS_FROM", "IMPORTS", "USES")
HOLDS = ("CONTAINS", "HAS_METHOD")


@dataclass(frozen=True, slots=True)
class Dependent:
    distance: int
    edge: Edge  # from the dependent, one step towards the target


def members(graph: Graph, node: str) -> list[str]:
    """The node and all that is defined inside it."""
    found, frontier = {node: None}, [node]
    while frontier:
        frontier = [edge.target for edge in graph.edges_from(frontier, HOLDS) if edge.target not in found]
        found.update(dict.fromkeys(frontier))
    return list(found)


def dependents(
    graph: Graph, changed: Collection[str], depth: int | None = None, types: Collection[str] = DEPENDS
) -> dict[str, Dependent]:
    """Callers, subclasses, users and importers of the changed nodes, nearest first."""
    found: dict[str, Dependent] = {}
    seen, frontier, distance = set(changed), list(changed), 0
    while frontier and distance != depth:
        distance += 1
        edges, frontier = graph.edges_to(frontier, types), []
        for edge in edges:
            if edge.source not in seen:
                seen.add(edge.source)
                found[edge.source] = Dependent(distance, edge)
                frontier.append(edge.source)
    return found


def affected(graph: Graph, changed: Collection[str]) -> list[tuple[Node, int]]:
    """Each dependent and its distance, nearest first and then by id."""
    reached = dependents(graph, changed)
    return sorted(((node, reached[node.id].distance) for node in graph.nodes(reached)), key=itemgetter(1))


class LoadedDependents:
    """`affected`, from memory. A core function has ten thousand dependents, too many to read each time."""

    def __init__(self, graph: Graph) -> None:
        self._nodes = {node.id: node for node in graph.nodes_labelled(CODE_LABELS)}
        self._sources: dict[str, list[str]] = {}
        for edge in graph.edges_typed(DEPENDS):
            self._sources.setdefault(edge.target, []).append(self._nodes[edge.source].id)

    def affected(self, changed: Collection[str]) -> list[tuple[Node, int]]:
        found: list[tuple[Node, int]] = []
        seen, frontier, distance = set(changed), set(changed), 0
        while frontier:
            distance += 1
            frontier = set[str]().union(*(self._sources.get(key, ()) for key in frontier)) - seen
            seen |= frontier
            found += [(self._nodes[key], distance) for key in sorted(frontier)]
        return found


def is_test(node: Node) -> bool:
    """Test code, whether in a file of tests or in a test module of the product's file."""
    return node.details.get("role") == "test" or node.details.get("kind") == "test" or "::tests." in node.id
