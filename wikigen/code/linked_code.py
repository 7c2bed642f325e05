"""What the linker is given, and the compact form in which its result is handed back and cached."""

from collections.abc import Collection
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import msgspec

from wikigen.code.application.sql_cache import SqlTexts
from wikigen.code.parse import EncodedFile
from wikigen.model.application import Application
from wikigen.model.code import CodeGraph, Comment, Reference, Symbol
from wikigen.model.files import Snapshot
from wikigen.model.graph import Edge

# Records of one class, as a list for each field.
_Columns = list[list[int | bool | str | tuple[int | str, ...] | None]]
# These fields hold a place in a list of names, so that each name is one string in memory.
_SHARED = ("id", "label", "path", "language", "kind", "parent", "symbol", "type", "source", "target")


@dataclass(frozen=True)
class LinkerInput:
    snapshot: Snapshot
    parsed: dict[str, EncodedFile]  # by path
    documented: dict[str, str]  # what the manuals say of each setting


class _PackedGraph(msgspec.Struct):
    symbols: _Columns
    edges: _Columns
    comments: _Columns
    references: dict[str, _Columns]
    overrides: _Columns
    names: list[str | None]
    externals: dict[str, tuple[str, ...]]
    application: Application
    warnings: list[str]
    sql: SqlTexts


def packed(code: CodeGraph, warnings: list[str], sql: SqlTexts) -> bytes:
    places: dict[Any, int] = {}

    def columns(kind: Any, records: Collection[object]) -> _Columns:
        fields = ((name, map(attrgetter(name), records)) for name in kind.__match_args__)
        return [
            [places.setdefault(each, len(places)) for each in values] if name in _SHARED else list(values)
            for name, values in fields
        ]

    graph = _PackedGraph(
        columns(Symbol, code.with_constants.values()),
        columns(Edge, [*code.edges, *code.constant_edges]),
        columns(Comment, code.comments),
        {path: columns(Reference, found) for path, found in code.references.items()},
        columns(Edge, code.overrides),
        list(places),
        code.externals,
        code.application,
        warnings,
        sql,
    )
    return msgspec.msgpack.encode(graph)


def unpacked(encoded: bytes) -> tuple[CodeGraph, list[str], SqlTexts]:
    graph = msgspec.msgpack.decode(encoded, type=_PackedGraph)

    def records(kind: Any, columns: list[Any]) -> list[Any]:
        fields = zip(kind.__match_args__, columns, strict=True)
        named = graph.names.__getitem__
        return list(
            map(kind, *(map(named, values) if name in _SHARED else values for name, values in fields))
        )

    code = CodeGraph(
        {symbol.id: symbol for symbol in records(Symbol, graph.symbols)},
        records(Edge, graph.edges),
        records(Comment, graph.comments),
        {path: tuple(records(Reference, found)) for path, found in graph.references.items()},
        graph.externals,
        overrides=records(Edge, graph.overrides),
        application=graph.application,
    )
    return code, graph.warnings, graph.sql
