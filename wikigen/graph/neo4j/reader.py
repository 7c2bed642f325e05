"""Reading one wiki's graph."""

import json
from collections.abc import Callable, Collection
from typing import Any

from neo4j.exceptions import ClientError

from wikigen.errors import UsageError, WikigenError
from wikigen.graph.neo4j.connection import Connection, first_line
from wikigen.model.graph import ALL_LABELS, Edge, Node

CYPHER_SECONDS = 20
CYPHER_ROWS = 100_000
_NOT_DETAILS = ("id", "name", "path", "lines", "wiki", "generation")

Rows = Callable[[str, dict[str, Any]], list[list[Any]]]


def node_with_id(variable: str, value: str) -> str:
    """With a hint: the planner's statistics know nothing of an open transaction's nodes, so it would scan."""
    return f"({variable}:Wikigen {{wiki: $wiki, id: {value}}}) USING INDEX {variable}:Wikigen(wiki, id)"


class Neo4jGraph:
    """`rows` runs a query: in a build's open transaction, or in one of its own."""

    def __init__(self, connection: Connection, wiki: str, rows: Rows) -> None:
        self._connection, self._wiki, self._rows = connection, wiki, rows

    def nodes(self, ids: Collection[str]) -> list[Node]:
        return self._nodes(f"UNWIND $ids AS id MATCH {node_with_id('n', 'id')}", ids=list(set(ids)))

    def nodes_labelled(self, labels: Collection[str]) -> list[Node]:
        match = "MATCH (n:Wikigen {wiki: $wiki}) WHERE any(label IN labels(n) WHERE label IN $labels)"
        return self._nodes(match, labels=list(labels))

    def edges_from(self, ids: Collection[str], types: Collection[str]) -> list[Edge]:
        return self._edges(f"UNWIND $ids AS id MATCH {node_with_id('a', 'id')} WITH a", ids, types, "b")

    def edges_to(self, ids: Collection[str], types: Collection[str]) -> list[Edge]:
        return self._edges(f"UNWIND $ids AS id MATCH {node_with_id('b', 'id')} WITH b", ids, types, "a")

    def edges_typed(self, types: Collection[str]) -> list[Edge]:
        return self._edges("MATCH (a:Wikigen {wiki: $wiki}) WITH a", (), types, "b")

    def cypher(self, query: str) -> list[dict[str, Any]]:
        """The transaction is read-only, and is rolled back whatever the query does."""

        def run() -> list[dict[str, Any]]:
            with self._connection.session() as session:
                transaction = session.begin_transaction(timeout=CYPHER_SECONDS)
                try:
                    records = transaction.run(query, wiki=self._wiki).fetch(CYPHER_ROWS + 1)
                except ClientError as error:
                    raise _refused(error) from None
                finally:
                    transaction.close()
            if len(records) > CYPHER_ROWS:
                raise UsageError(
                    f"The query gives over {CYPHER_ROWS:,} rows; add a LIMIT, or use `wikigen export`."
                )
            return [record.data() for record in records]

        if not query.strip():
            raise UsageError("The query is empty; docs/graph.md has some to start from.")
        # Dates, points and the like become their text.
        rows: list[dict[str, Any]] = json.loads(json.dumps(self._connection.patiently(run), default=str))
        return rows

    def close(self) -> None:
        self._connection.close()

    def _nodes(self, match: str, **parameters: Any) -> list[Node]:
        rows = self._rows(f"{match} RETURN labels(n), properties(n)", {"wiki": self._wiki, **parameters})
        return sorted((_node(labels, properties) for labels, properties in rows), key=lambda node: node.id)

    def _edges(self, start: str, ids: Collection[str], types: Collection[str], far_end: str) -> list[Edge]:
        near_end = "b" if far_end == "a" else "a"
        # A row for each node rather than each edge: the driver spends most of its time per row.
        # `collect` would hold all of them at once, which counts as the transaction's memory.
        query = (
            f"{start} RETURN {near_end}.id, [(a)-[r]->(b) WHERE type(r) IN $types AND {far_end}.wiki = $wiki "
            f"| [type(r), {far_end}.id, r.line, r.overrides]]"
        )
        rows = self._rows(query, {"wiki": self._wiki, "ids": list(set(ids)), "types": list(types)})
        edges = []
        for near, found in rows:
            for kind, far, line, overrides in found:
                source, target = (far, near) if far_end == "a" else (near, far)
                edges.append(
                    Edge(kind, source, target, line, None if overrides is None else tuple(overrides))
                )
        return sorted(edges, key=lambda edge: (edge.source, edge.type, edge.target))


def open_published(recorded: dict[str, str], generation: str) -> Neo4jGraph:
    """The graph at the place that a build recorded in its manifest."""
    connection, wiki = Connection(recorded["url"], recorded.get("database")), recorded["wiki"]

    def rows(query: str, parameters: dict[str, Any]) -> list[list[Any]]:
        def run() -> list[list[Any]]:
            with connection.session() as session:
                return session.run(query, parameters).values()

        return connection.patiently(run)

    builds = rows("MATCH (build:WikigenBuild {wiki: $wiki}) RETURN build.generation", {"wiki": wiki})
    if builds != [[generation]]:
        connection.close()
        # The server commits before the generations are switched, and a copy of `DIR` can be old.
        problem = f"holds another build of {wiki} than this folder" if builds else f"no longer holds {wiki}"
        raise WikigenError(f"Neo4j at {connection.url} {problem}; run `wikigen build --neo4j` again.")
    return Neo4jGraph(connection, wiki, rows)


def _node(labels: list[str], properties: dict[str, Any]) -> Node:
    lines = properties.get("lines")
    return Node(
        id=properties["id"],
        label=next((label for label in labels if label in ALL_LABELS), ""),
        name=properties.get("name", ""),
        path=properties.get("path"),
        lines=(lines[0], lines[1]) if lines else None,
        details={key: value for key, value in sorted(properties.items()) if key not in _NOT_DETAILS},
    )


def _refused(error: ClientError) -> Exception:
    code = error.code or ""
    if "AccessMode" in code or "Forbidden" in code:
        return UsageError("The query was refused, because it writes; `wikigen cypher` is read-only.")
    if "TimedOut" in code:
        return WikigenError(
            f"The query ran past the time limit of {CYPHER_SECONDS} s; narrow it or add a LIMIT."
        )
    return (
        UsageError(f"Neo4j rejected the query: {first_line(error.message)}")
        if ".Security." not in code
        else error
    )
