"""Nodes and edges, as the graph stores hold them and `export` gives them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol

import msgspec

from wikigen.model.kinds import NODE_KINDS

CODE_LABELS = tuple(label for label, kind in NODE_KINDS.items() if kind != "record")
KNOWLEDGE_LABELS = tuple(label for label, kind in NODE_KINDS.items() if kind == "record")
ALL_LABELS = CODE_LABELS + KNOWLEDGE_LABELS
PART_LABELS = tuple(label for label, kind in NODE_KINDS.items() if kind == "part")
CODE_EDGES = (
    "CONTAINS", "HAS_METHOD", "IMPORTS", "INHERITS_FROM", "CALLS", "USES", "OVERRIDDEN_BY",
    "HANDLED_BY", "READS", "WRITES", "REFERENCES", "REQUESTS",
)  # fmt: skip
KNOWLEDGE_EDGES = (
    "CHANGED", "MERGED_IN", "CLOSES", "MENTIONS", "AFFECTS", "SUPPORTED_BY", "SUPERSEDES", "AUTHORED",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Node:
    """Ids: a path (Module, Document), `path::name`, a commit's id, `owner/name#1`, a chat thread's ref,
    a decision's id, `person:Name`, `table:users`.

    A text file that is not code is a Document, or a Decision if an ADR.
    """

    id: str
    label: str
    name: str
    path: str | None = None
    lines: tuple[int, int] | None = None
    details: dict[str, str] = field(default_factory=dict)  # such as date, status, url, signature


def node_details(**values: str | None) -> dict[str, str]:
    """A node has only those of its details that are known."""
    return {key: value for key, value in values.items() if value}


class Edge(msgspec.Struct, frozen=True, gc=False):
    """There is one edge for each type, source and target."""

    type: str
    source: str
    target: str
    line: int | None = None  # the first line, in the source's file, that the edge comes from
    # Where the receiver's class rules some out, the overrides that can still run in the target's place.
    overrides: tuple[str, ...] | None = None


class Graph(Protocol):
    """What every graph store can be asked. Nodes come sorted by id; edges by source, type and target."""

    def nodes(self, ids: Collection[str]) -> list[Node]: ...

    def nodes_labelled(self, labels: Collection[str]) -> list[Node]: ...

    def edges_from(self, ids: Collection[str], types: Collection[str]) -> list[Edge]: ...

    def edges_to(self, ids: Collection[str], types: Collection[str]) -> list[Edge]: ...

    def edges_typed(self, types: Collection[str]) -> list[Edge]: ...
