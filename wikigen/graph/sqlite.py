"""The default graph store."""

from collections.abc import Collection, Iterable
from pathlib import Path

import msgspec

from wikigen.model.graph import Edge, Node
from wikigen.storage.database import AMONG, ReadOnlyDatabase, insert_rows, new_database

_FILE = "graph.sqlite"
_SCHEMA = """
CREATE TABLE nodes (id TEXT, label TEXT, body BLOB);
CREATE TABLE edges (type TEXT, source TEXT, target TEXT, line INTEGER, overrides BLOB)
"""
_INDEXES = """
CREATE UNIQUE INDEX nodes_by_id ON nodes (id);
CREATE INDEX edges_by_source ON edges (source, type);
CREATE INDEX edges_by_target ON edges (target, type)
"""
_NODE = msgspec.msgpack.Decoder(Node)
_IDS = msgspec.msgpack.Decoder(tuple[str, ...])


class SqliteDraft:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def write(self, commit: str, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        with new_database(self._folder / _FILE, _SCHEMA) as database:
            insert_rows(
                database, "nodes", 3, ((one.id, one.label, msgspec.msgpack.encode(one)) for one in nodes)
            )
            insert_rows(database, "edges", 5, map(_row, edges))
            database.executescript(_INDEXES)

    def commit(self) -> None:
        """The file is part of its generation, and is published with it."""


class SqliteGraph:
    def __init__(self, folder: Path) -> None:
        self._database = ReadOnlyDatabase(folder / _FILE)

    def nodes(self, ids: Collection[str]) -> list[Node]:
        return self._nodes(f"id {AMONG}", ids)

    def nodes_labelled(self, labels: Collection[str]) -> list[Node]:
        return self._nodes(f"label {AMONG}", labels)

    # The `+` keeps SQLite from probing the index once for every pair of id and type.
    def edges_from(self, ids: Collection[str], types: Collection[str]) -> list[Edge]:
        return self._edges(f"source {AMONG} AND +type {AMONG}", ids, types)

    def edges_to(self, ids: Collection[str], types: Collection[str]) -> list[Edge]:
        return self._edges(f"target {AMONG} AND +type {AMONG}", ids, types)

    def edges_typed(self, types: Collection[str]) -> list[Edge]:
        return self._edges(f"+type {AMONG}", types)

    def close(self) -> None:
        self._database.close()

    def _nodes(self, condition: str, *lists: Collection[str]) -> list[Node]:
        rows = self._database.rows(f"SELECT body FROM nodes WHERE {condition} ORDER BY id", _as_json(lists))
        return [_NODE.decode(body) for (body,) in rows]

    def _edges(self, condition: str, *lists: Collection[str]) -> list[Edge]:
        query = f"SELECT * FROM edges WHERE {condition} ORDER BY +source, type, target"
        return [_edge(*row) for row in self._database.rows(query, _as_json(lists))]


def _row(edge: Edge) -> tuple[str, str, str, int | None, bytes | None]:
    overrides = None if edge.overrides is None else msgspec.msgpack.encode(edge.overrides)
    return edge.type, edge.source, edge.target, edge.line, overrides


def _edge(kind: str, source: str, target: str, line: int | None, overrides: bytes | None = None) -> Edge:
    return Edge(kind, source, target, line, None if overrides is None else _IDS.decode(overrides))


def _as_json(lists: Iterable[Collection[str]]) -> list[str]:
    return [msgspec.json.encode(list(values)).decode() for values in lists]
