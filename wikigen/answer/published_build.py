"""One published build, opened for reading. Safe to share between threads."""

import threading
import weakref
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wikigen.errors import UsageError, WikigenError
from wikigen.graph.memory import MemoryGraph
from wikigen.graph.sqlite import SqliteGraph
from wikigen.model.graph import CODE_EDGES, CODE_LABELS, Graph
from wikigen.storage.catalog import Catalog
from wikigen.storage.wiki_folder import Generation, Lease, WikiFolder

if TYPE_CHECKING:
    from wikigen.graph.neo4j.reader import Neo4jGraph
    from wikigen.index.reader import IndexReader


class PublishedBuild:
    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self._lease = Lease(generation)
        self.manifest = generation.manifest()
        self.catalog = Catalog(generation.folder)
        self._opening = threading.Lock()
        self._search: IndexReader | None = None
        self._graph: SqliteGraph | Neo4jGraph | None = None

    @property
    def graph(self) -> "SqliteGraph | Neo4jGraph":
        with self._opening:
            if self._graph is None:
                self._graph = self._open_graph()
            return self._graph

    @cached_property
    def code_graph(self) -> Graph:
        """For long walks. A server is asked each time, because its whole graph takes seconds to fetch."""
        if self.manifest.neo4j:
            return self.graph
        return MemoryGraph(self.graph.nodes_labelled(CODE_LABELS), self.graph.edges_typed(CODE_EDGES))

    @property
    def search(self) -> "IndexReader":
        from wikigen.index.reader import IndexReader

        with self._opening:
            if self._search is None:
                self._search = IndexReader(self.generation)
            return self._search

    def cypher(self, query: str) -> list[dict[str, Any]]:
        graph = self.graph
        if isinstance(graph, SqliteGraph):
            raise UsageError(
                "This wiki keeps its graph in SQLite; for Cypher, start Neo4j and build again with "
                "`--neo4j bolt://localhost:7687`."
            )
        return graph.cypher(query)

    def close(self) -> None:
        _close(self._graph, self._search, self.catalog, self._lease)

    def close_when_unused(self) -> None:
        """A slow request may still be reading this build, however many have been published since."""
        weakref.finalize(self, _close, self._graph, self._search, self.catalog, self._lease)

    def _open_graph(self) -> "SqliteGraph | Neo4jGraph":
        if not self.manifest.neo4j:
            return SqliteGraph(self.generation.folder)
        from wikigen.graph.neo4j.reader import open_published

        return open_published(self.manifest.neo4j, self.generation.id)


def open_newest(folder: WikiFolder) -> PublishedBuild:
    """Until its lease is taken, a build may be replaced and removed. Then the next one is opened."""
    while True:
        generation = folder.published()
        try:
            build = PublishedBuild(generation)
        except WikigenError:
            if folder.current() == generation:
                raise
            continue
        if folder.current() == generation:
            return build
        build.close()


def _close(*parts: "SqliteGraph | Neo4jGraph | IndexReader | Catalog | Lease | None") -> None:
    for part in parts:
        if part:
            part.close()
