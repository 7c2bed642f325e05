"""A build's graph goes into one transaction, whose commit publishes it."""

import pickle
import zlib
from collections.abc import Iterable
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
_ENDS = f"{node_with_id('a', 'row[0]')} MATCH {node_with_id('b', 'row[1]')}"


class Neo4jDraft:
    def __init__(self, connection: Connection, wiki: str, generation: str) -> None:
        self._connection = connection
        self._identity = {"wiki": wiki, "generation": generation}
        self._session = connection.session(writing=True)
        connection.patiently(self._ensure_schema)
        self._graph = Neo4jGraph(connection, wiki, self._rows)

    def write(self, commit: str, nodes: list[Node], edges: list[Edge]) -> None:
        """It waits for `commit`: a transaction left open while a model writes prose would time out."""
        self._waiting = zlib.compress(pickle.dumps((commit, nodes, edges)), 1)

    def commit(self) -> None:
        """Make the server's graph the one that was given, writing only the difference."""
        commit, nodes, edges = pickle.loads(zlib.decompress(self._waiting))
        self._transaction = self._connection.patiently(self._session.begin_transaction)
        # First, because its lock makes a second build of the same wiki wait.
        self._rows(
            "MERGE (build:WikigenBuild {wiki: $wiki}) "
            "SET build.generation = $generation, build.commit = $commit",
            {"commit": commit},
        )
        self._write_nodes(nodes)
        self._write_edges(edges)
        self._connection.patiently(self._transaction.commit, _SILENCE_IN_A_COMMIT)

    def _write_nodes(self, nodes: list[Node]) -> None:
        stored = {node.id: node for node in self._graph.nodes_labelled(ALL_LABELS)}
        labels = {node.id: node.label for node in nodes}
        gone = [{"id": key} for key, node in stored.items() if labels.get(key) != node.label]
        self._in_batches(f"MATCH {_NODE} DETACH DELETE n", gone)
        for label in ALL_LABELS:
            differing = [node for node in nodes if node.label == label and stored.get(node.id) != node]
            known = {node.id for node in differing if node.id in stored and stored[node.id].label == label}
            fill = "SET n = row, n.wiki = $wiki, n.generation = $generation"
            self._in_batches(f"MATCH {_NODE} {fill}", (_properties(n) for n in differing if n.id in known))
            self._in_batches(
                f"CREATE (n:{label}:Wikigen) {fill}", (_properties(n) for n in differing if n.id not in known)
            )

    def _write_edges(self, edges: list[Edge]) -> None:
        stored, wanted = set(self._graph.edges_typed(_TYPES)), set(edges)
        gone, new = stored - wanted, wanted - stored
        # Labels and types cannot be parameters; these come from the model's constants, never from mined text.
        for kind in _TYPES:
            self._in_batches(f"MATCH {_ENDS} MATCH (a)-[r:{kind}]->(b) DELETE r", _edge_rows(gone, kind))
            self._in_batches(
                f"MATCH {_ENDS} "
                f"CREATE (a)-[:{kind} {{line: row[2], overrides: row[3], generation: $generation}}]->(b)",
                _edge_rows(new, kind),
            )

    def _in_batches(self, statement: str, rows: Iterable[Any]) -> None:
        listed = list(rows)
        for start in range(0, len(listed), _BATCH):
            self._rows(f"UNWIND $rows AS row {statement}", {"rows": listed[start : start + _BATCH]})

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


def _properties(node: Node) -> dict[str, Any]:
    return node.details | {"id": node.id, "name": node.name, "path": node.path, "lines": node.lines}


def _edge_rows(edges: set[Edge], kind: str) -> list[tuple[str, str, int | None, tuple[str, ...] | None]]:
    return sorted(
        (edge.source, edge.target, edge.line, edge.overrides) for edge in edges if edge.type == kind
    )
