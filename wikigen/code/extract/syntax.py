"""Parse a file and run its language's query. `queries/README.md` explains the capture names."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cache
from operator import itemgetter
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from wikigen.code.extract.trees import excesses, language_of, parse
from wikigen.code.facts import MAX_SYNTAX_DEPTH

_QUERIES = Path(__file__).parents[1] / "queries"
_HEADS = frozenset(
    {"function", "class", "parameter", "type_parameter", "bind", "narrow", "return", "yield", "inherit"}
    | {"scope", "branch", "namespace", "package", "extension", "record", "import", "import.tree", "export"}
    | {"comment", "decorator", "main", "listed", "section", "constant", "mention"}
)
_CONTINUATION_BYTE = re.compile(rb"[\x80-\xbf]")


class QueryMatch:
    """All that the query's patterns captured about one node."""

    __slots__ = ("head", "node", "parts", "settings")

    def __init__(
        self, head: str, node: Node, parts: dict[str, list[Node]], settings: dict[str, str | None]
    ) -> None:
        self.head, self.node, self.parts, self.settings = head, node, parts, settings

    def one(self, capture: str) -> Node | None:
        nodes = self.parts.get(capture)
        return nodes[0] if nodes else None

    def all(self, capture: str) -> list[Node]:
        nodes = self.parts.get(capture, [])
        return nodes if len(nodes) < 2 else sorted(set(nodes), key=lambda node: node.start_byte)

    def setting(self, name: str) -> str:
        return self.settings.get(name) or ""

    def merge(self, later: "QueryMatch") -> None:
        """Patterns for the same head add up. Where they disagree, the later one in the file wins."""
        if later.head != self.head or "replaces" in later.settings:
            self.head, self.parts, self.settings = later.head, later.parts, later.settings
            return
        for capture, nodes in later.parts.items():
            self.parts.setdefault(capture, []).extend(nodes)
        self.settings = self.settings | later.settings


class ParsedFile:
    """A parsed file."""

    def __init__(self, source: bytes, grammar: str, queries: tuple[str, ...]) -> None:
        self.source = source
        self.root, self.error_line = parse(source, grammar)
        self.too_deep, tails = excesses(self.root)
        self.too_long = bool(tails)
        self._groups = _run(_query(grammar, queries), self.root, tails)
        self._continuations = [found.start() for found in _CONTINUATION_BYTE.finditer(source)]

    def group(self, name: str) -> dict[int, QueryMatch]:
        """The matches of one head, by node id. All `expr.*` heads are one group, and so are `pattern.*`."""
        return self._groups.get(name, {})

    def matches(self, *names: str) -> list[QueryMatch]:
        """In source order, outer before inner."""
        found = [match for name in names for match in self.group(name).values()]
        return sorted(found, key=lambda match: (match.node.start_byte, -match.node.end_byte))

    def declared_names(self) -> set[int]:
        """Ids of the nodes that name something, and so are no expressions of their own."""
        return {
            node.id
            for group in self._groups.values()
            for match in group.values()
            for node in match.parts.get("name", ())
        }

    def text(self, node: Node | None) -> str:
        return self.between(node.start_byte, node.end_byte) if node else ""

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="ignore")

    def position(self, node: Node) -> tuple[int, int]:
        """The line from 1, and the column in characters from 0."""
        row, column = node.start_point
        if extra := self._continuations:
            start = node.start_byte
            column -= bisect_left(extra, start) - bisect_left(extra, start - column)
        return row + 1, column


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    """Some nodes take in the line break that ends them."""
    row, column = node.end_point
    return max(first_line(node), row + 1 if column else row)


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


@cache
def _query(grammar: str, names: tuple[str, ...]) -> Query:
    text = "\n".join((_QUERIES / f"{name}.scm").read_text(encoding="utf-8") for name in names)
    return Query(language_of(grammar), text)


def _matches(
    query: Query, root: Node, left_out: list[tuple[int, int]]
) -> list[tuple[int, dict[str, list[Node]]]]:
    """In the order of their patterns."""
    found, start = [], 0
    for end, resume in [*left_out, (root.end_byte + 1, 0)]:
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(MAX_SYNTAX_DEPTH)
        cursor.set_byte_range(start, end)
        found += cursor.matches(root)
        start = resume
    return sorted(found, key=itemgetter(0))


def _run(query: Query, root: Node, left_out: list[tuple[int, int]]) -> dict[str, dict[int, QueryMatch]]:
    groups: dict[str, dict[int, QueryMatch]] = defaultdict(dict)
    patterns: dict[int, tuple[str, dict[int, QueryMatch], dict[str, str | None]]] = {}
    for rank, parts in _matches(query, root, left_out):
        if "skip" in parts:  # the one head that can share a pattern with another
            groups["skip"] |= {node.id: QueryMatch("skip", node, {}, {}) for node in parts.pop("skip")}
        if not parts:
            continue
        if rank not in patterns:
            head = next(name for name in parts if name in _HEADS or name.startswith(("expr.", "pattern.")))
            name = head if head in _HEADS else head.partition(".")[0]
            patterns[rank] = head, groups[name], query.pattern_settings(rank)
        head, group, settings = patterns[rank]
        node = parts.pop(head)[0]
        match = QueryMatch(head, node, parts, settings)
        if (known := group.setdefault(node.id, match)) is not match:
            known.merge(match)
    return groups
