"""A build's graph is published by the commit of one transaction."""

import pickle
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from wikigen.graph.neo4j.connection import Connection
from wikigen.graph.neo4j.reader import Neo4jGraph, node_with_id
from wikigen.model.graph import (
    ALL_LABELS,
    CODE_EDGES,
    CODE_LABELS,
    KNOWLEDGE_EDGES,
    Edge,
    Node,
)

_BATCH = 5000
_MOST_EDGES_AT_ONCE = 50_000  # They take some 64 MiB of a transaction's memory.
_SILENCE_IN_A_COMMIT = 120  # seconds; a server can be too busy with a large one to greet anybody
_TYPES = CODE_EDGES + KNOWLEDGE_EDGES
_SCHEMA = (
    # Neo4j lists labels in the order it first saw them, and `labels(n)[0]` should be the specific one.
    *(f"CALL db.createLabel('{label}')" for label in ALL_LABELS),
    "CREATE CONSTRAINT wikigen_node IF NOT EXISTS FOR (n:Wikigen) REQUIRE (n.wiki, n.id) IS UNIQUE",
    "CREATE CONSTRAINT wikigen_build IF NOT EXISTS FOR (n:WikigenBuild) REQUIRE n.wiki IS UNIQUE",
    "CREATE INDEX wikigen_wiki IF NOT EXISTS FOR (n:Wikigen) ON (n.wiki)",
    *(
        f"CREATE INDEX wikigen_{label.lower()}_{key} IF NOT EXISTS FOR (n:{label}) ON (n.{key})"
        for label in CODE_LABELS
        for key in ("id", "name")
    ),
    "CALL db.awaitIndex('wikigen_wiki')",
    "CALL db.awaitIndex('wikigen_node')",
)
_NODE = node_with_id("n", "row.id")
_FILL = "SET n = row, n.wiki = $wiki, n.generation = $generation"
_CREATE_EDGE = "CREATE (a)-[:{} {{line: row[2], overrides: row[3], generation: $generation}}]->(b)"
# No query that names one of the graph's labels finds these.
_STAGED = "(n:WikigenStaged {wiki: $wiki})"
_ENDS = f"{node_with_id('a', 'row[0]')} MATCH {node_with_id('b', 'row[1]')}"


class Neo4jDraft:
    def __init__(self, connection: Connection, wiki: str, generation: str) -> None:
        self._connection = connection
        self._identity = {"wiki": wiki, "generation": generation}
        self._session = connection.session(writing=True)
        connection.patiently(self._ensure_schema)
        self._graph = Neo4jGraph(connection, wiki, self._rows)

    def write(self, commit: str, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        """It waits for `commit`: a transaction left open while a model writes prose would time out."""
        self._waiting = zlib.compress(pickle.dumps((commit, list(nodes), list(edges))), 1)

    def commit(self) -> None:
        """Make the server's graph the one that was given, writing only the difference."""
        commit, nodes, edges = pickle.loads(zlib.decompress(self._waiting))
        self._clear_staged()
        staged = self._stage(nodes, edges) if len(edges) > _MOST_EDGES_AT_ONCE else {}
        with self._locked():
            self._rows(
                "MATCH (build:WikigenBuild {wiki: $wiki}) "
                "SET build.generation = $generation, build.commit = $commit",
                {"commit": commit},
            )
            # Another build may have published, or cleared what was staged. The difference covers both.
            if staged and self._is_empty():
                self._adopt(nodes, staged)
            self._write_nodes(nodes)
            self._write_edges(edges)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """A transaction that makes a second build of the same wiki wait."""
        self._transaction = self._connection.patiently(self._session.begin_transaction)
        self._rows("MERGE (build:WikigenBuild {wiki: $wiki}) SET build.wiki = $wiki", {})
        yield
        self._connection.patiently(self._transaction.commit, _SILENCE_IN_A_COMMIT)

    def _is_empty(self) -> bool:
        return not self._rows("MATCH (n:Wikigen {wiki: $wiki}) RETURN 1 LIMIT 1", {})

    def _stage(self, nodes: list[Node], edges: list[Edge]) -> dict[str, str]:
        """Writes a first graph without its labels, in small transactions. Gives the server's node ids."""
        with self._locked():
            is_first = self._is_empty()
        if not is_first:
            return {}
        create = f"CREATE (n:WikigenStaged) {_FILL} RETURN row.id, elementId(n)"
        staged: dict[str, str] = dict(self._committing(create, list(map(_properties, nodes))))
        ends, wanted = f"{_staged_node('a', 'row[0]')} {_staged_node('b', 'row[1]')}", set(edges)
        for kind in _TYPES:
            rows = [
                (staged[source], staged[target], *rest) for source, target, *rest in _edge_rows(wanted, kind)
            ]
            self._committing(f"{ends} {_CREATE_EDGE.format(kind)}", rows)
        return staged

    def _clear_staged(self) -> None:
        """A build that failed may have left some."""
        found = f"MATCH {_STAGED} RETURN 1 LIMIT 1"
        if not self._connection.patiently(lambda: self._session.run(found, self._identity).values()):
            return
        for match, name in ((f"{_STAGED}-[r]->()", "r"), (_STAGED, "n")):
            query = f"MATCH {match} WITH {name} LIMIT {_BATCH} DETACH DELETE {name} RETURN count(*)"
            deleted = _BATCH
            while deleted:
                with self._locked():
                    [[deleted]] = self._rows(query, {})

    def _adopt(self, nodes: list[Node], staged: dict[str, str]) -> None:
        """Only labels change, because a property that does takes several times the memory."""
        for label in ALL_LABELS:
            self._in_batches(
                f"{_staged_node('n', 'row')} REMOVE n:WikigenStaged SET n:{label}:Wikigen",
                (staged[node.id] for node in nodes if node.label == label),
            )

    def _committing(self, statement: str, rows: list[Any]) -> list[list[Any]]:
        """Like `_in_batches`, with a transaction for each batch."""
        results = []
        for start in range(0, len(rows), _BATCH):
            with self._locked():
                results += self._in_batches(statement, rows[start : start + _BATCH])
        return results

    def _write_nodes(self, nodes: list[Node]) -> None:
        stored = {node.id: node for node in self._graph.nodes_labelled(ALL_LABELS)}
        labels = {node.id: node.label for node in nodes}
        gone = [{"id": key} for key, node in stored.items() if labels.get(key) != node.label]
        self._in_batches(f"MATCH {_NODE} DETACH DELETE n", gone)
        for label in ALL_LABELS:
            differing = [node for node in nodes if node.label == label and stored.get(node.id) != node]
            known = {node.id for node in differing if node.id in stored and stored[node.id].label == label}
            self._in_batches(f"MATCH {_NODE} {_FILL}", (_properties(n) for n in differing if n.id in known))
            self._in_batches(
                f"CREATE (n:{label}:Wikigen) {_FILL}",
                (_properties(n) for n in differing if n.id not in known),
            )

    def _write_edges(self, edges: list[Edge]) -> None:
        stored, wanted = set(self._graph.edges_typed(_TYPES)), set(edges)
        gone, new = stored - wanted, wanted - stored
        # Labels and types cannot be parameters; these come from the model's constants, never from mined text.
        for kind in _TYPES:
            self._in_batches(f"MATCH {_ENDS} MATCH (a)-[r:{kind}]->(b) DELETE r", _edge_rows(gone, kind))
            self._in_batches(f"MATCH {_ENDS} {_CREATE_EDGE.format(kind)}", _edge_rows(new, kind))

    def _in_batches(self, statement: str, rows: Iterable[Any]) -> list[list[Any]]:
        listed, results = list(rows), []
        for start in range(0, len(listed), _BATCH):
            results += self._rows(
                f"UNWIND $rows AS row {statement}", {"rows": listed[start : start + _BATCH]}
            )
        return results

    def _rows(self, query: str, parameters: dict[str, Any]) -> list[list[Any]]:
        return self._connection.patiently(
            lambda: self._transaction.run(query, self._identity | parameters).values()
        )

    def _ensure_schema(self) -> None:
        # Looked up first, so that after the first build a user needs no right to change the schema.
        wanted = sum(statement.startswith("CREATE") for statement in _SCHEMA)
        if (
            len(self._session.run("SHOW INDEXES YIELD name WHERE name STARTS WITH 'wikigen_'").values())
            < wanted
        ):
            for statement in _SCHEMA:
                self._session.run(statement).consume()


def _staged_node(variable: str, element: str) -> str:
    """The server gives the id of a deleted node to another, so the generation is compared too."""
    return (
        f"MATCH ({variable}) WHERE elementId({variable}) = {element} AND {variable}.generation = $generation"
    )


def _properties(node: Node) -> dict[str, Any]:
    return node.details | {"id": node.id, "name": node.name, "path": node.path, "lines": node.lines}


def _edge_rows(edges: set[Edge], kind: str) -> list[tuple[str, str, int | None, tuple[str, ...] | None]]:
    return sorted(
        (edge.source, edge.target, edge.line, edge.overrides) for edge in edges if edge.type == kind
    )
