"""Parse a file as well as its grammar can, and find where the tree is broken or too big to read."""

from collections.abc import Iterator
from functools import cache
from typing import Any, cast

from tree_sitter import Language, Node, Parser
from tree_sitter_language_pack import get_language

from wikigen.code.extract import grammar_workarounds
from wikigen.code.facts import MAX_ELEMENTS, MAX_SYNTAX_DEPTH


@cache
def language_of(grammar: str) -> Language:
    return get_language(cast(Any, grammar))


def parse(source: bytes, grammar: str) -> tuple[Node, int]:
    """The tree, and the line of its first syntax error or 0."""
    parser = Parser(language_of(grammar))
    written, source = (
        source,
        grammar_workarounds.rewritten(source, grammar_workarounds.ALWAYS.get(grammar, ())),
    )
    root = parser.parse(source).root_node
    if not root.has_error:
        return root, 0
    if source != written and not (plain := parser.parse(written).root_node).has_error:
        return plain, 0  # a macro of the project's own, under a well-known name
    repaired = grammar_workarounds.rewritten(source, grammar_workarounds.REPAIRS.get(grammar, ()))
    if repaired != source:
        other = parser.parse(repaired).root_node
        if not _damage(other):
            return other, 0
        if _damage(other) < _damage(root):
            root, source = other, repaired
    line = _first_error(root).start_point[0] + 1
    if (
        grammar in grammar_workarounds.PREPROCESSED
        and (first := grammar_workarounds.first_branches(source)) != source
    ):
        other = parser.parse(first).root_node
        dropped = first.count(b" ") - source.count(b" ")
        root = other if _damage(other) + dropped < _damage(root) else root
    return root, line


def _errors(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            pending += [child for child in reversed(node.children) if child.has_error]


def _damage(root: Node) -> int:
    return sum(1 + node.end_byte - node.start_byte for node in _errors(root))


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def excesses(root: Node) -> tuple[bool, list[tuple[int, int]]]:
    """Whether the tree is nested too deep, and the bytes of each table's elements past the limit."""
    too_deep, tails, pending = False, [], [(root, 0)]
    while pending:
        node, depth = pending.pop()
        too_deep = too_deep or depth >= MAX_SYNTAX_DEPTH
        inner = node.children if depth < MAX_SYNTAX_DEPTH else []
        if len(inner) > 2 * MAX_ELEMENTS and any(child.type == "," for child in inner[:9]):
            tails.append((inner[2 * MAX_ELEMENTS].start_byte, node.end_byte))
            inner = inner[: 2 * MAX_ELEMENTS]
        pending += [
            (child, depth + 1) for child in inner if depth + child.descendant_count >= MAX_SYNTAX_DEPTH
        ]
    return too_deep, sorted(tails)
