"""The code graph in memory, for a build that asks it thousands of questions."""

from collections import defaultdict
from collections.abc import Collection

from wikigen.model.graph import CODE_EDGES, CODE_LABELS, Edge, Graph, Node


class MemoryGraph:
    """A `Graph` of the code nodes and edges that a store holds, read from it once."""

    def __init__(self, store: Graph) -> None:
        self._nodes = {node.id: node for node in store.nodes_labelled(CODE_LABELS)}
        self._edges = store.edges_typed(CODE_EDGES)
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
