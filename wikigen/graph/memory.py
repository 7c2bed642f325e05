"""The code graph in memory, for a build or a server that asks it thousands of questions."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from operator import attrgetter

from wikigen.model.graph import CODE_EDGES, CODE_LABELS, Edge, Node


class MemoryGraph:
    """A `Graph` of the code's nodes and edges. It leaves out the others that it is given."""

    def __init__(self, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        self._nodes = {
            node.id: node for node in sorted(nodes, key=attrgetter("id")) if node.label in CODE_LABELS
        }
        code_edges = (edge for edge in edges if edge.type in CODE_EDGES)
        self._edges = sorted(code_edges, key=attrgetter("source", "type", "target"))
        self._from: dict[str, list[int]] = defaultdict(list)
        self._to: dict[str, list[int]] = defaultdict(list)
        for position, edge in enumerate(self._edges):
            self._from[edge.source].append(position)
            self._to[edge.target].append(position)

    def nodes(self, ids: Collection[str]) -> list[Node]:
        return [self._nodes[key] for key in sorted(set(ids)) if key in self._nodes]

    def nodes_labelled(self, labels: Collection[str]) -> list[Node]:
        return [node for node in self._nodes.values() if node.label in labels]

    def edges_from(self, ids: Collection[str], types: Collection[str]) -> list[Edge]:
        return self._listed(self._from, ids, types)

    def edges_to(self, ids: Collection[str], types: Collection[str]) -> list[Edge]:
        return self._listed(self._to, ids, types)

    def edges_typed(self, types: Collection[str]) -> list[Edge]:
        return [edge for edge in self._edges if edge.type in types]

    def _listed(
        self, index: dict[str, list[int]], ids: Collection[str], types: Collection[str]
    ) -> list[Edge]:
        positions = sorted(position for key in set(ids) for position in index.get(key, ()))
        return [edge for position in positions if (edge := self._edges[position]).type in types]
