"""What strings, numbers and sums spell. Grammars agree so well on these that no query lists them."""

import re

from tree_sitter import Node

from wikigen.code.extract.syntax import ParsedFile, children
from wikigen.code.facts import HOLE

_STRINGS = frozenset(
    "string template_string interpreted_string_literal raw_string_literal string_literal encapsed_string "
    "verbatim_string_literal interpolated_string_expression heredoc nowdoc heredoc_beginning bare_symbol "
    "bare_string delimited_symbol concatenated_string".split()
)
_SCALARS = frozenset(
    "integer float number int_literal float_literal integer_literal real_literal decimal_integer_literal "
    "true false boolean boolean_literal simple_symbol".split()
)
_BINARY = frozenset({"binary_expression", "binary_operator", "binary", "additive_expression"})
_JOINS = ("+", ".")
_GROUPS = frozenset({"string", "heredoc_body", "nowdoc_body"})
_TEXT = re.compile(r"content$|fragment$|^escape_|^nowdoc_string$")
_QUOTES = re.compile(r"_(start|end|quote|brace|prefix)$")
_INTERPOLATIONS = frozenset({"interpolation", "template_substitution", "interpolated_expression"})
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "", "\\\n": ""}
_MAX_TEXT = 20_000
_MAX_PIECES = 400
_MAX_CLIMB = 8


def is_string(node: Node) -> bool:
    return node.type in _STRINGS


def spelling(syntax: ParsedFile, node: Node) -> tuple[str, list[Node]] | None:
    """The text, with a `HOLE` for each expression that is put into it, and those expressions."""
    if node.type in _SCALARS:
        return syntax.text(node).removeprefix(":"), []
    if node.type in _STRINGS:
        return _string(syntax, node)
    operands: list[Node] = []
    while _is_sum(node) and len(operands) < _MAX_PIECES:
        inner = children(node)
        operands.append(inner[-1])
        node = inner[0]
    return (HOLE * (len(operands) + 1), [node, *reversed(operands)]) if operands else None


def _is_sum(node: Node) -> bool:
    return (
        node.type in _BINARY
        and node.named_child_count > 1
        and any(child.type in _JOINS for child in node.children)
    )


def _string(syntax: ParsedFile, node: Node) -> tuple[str, list[Node]]:
    if node.type == "heredoc_beginning":
        node = _heredoc_body(node)
    pieces: list[str] = []
    holes: list[Node] = []
    pending, row = children(node)[::-1], node.start_point[0]
    while pending and len(pieces) < _MAX_PIECES:
        part = pending.pop()
        if part.type in _GROUPS:
            pending += children(part)[::-1]
        elif _TEXT.search(part.type):
            text = syntax.text(part).replace(HOLE, "")
            text = _ESCAPES.get(text, text[1:]) if part.type == "escape_sequence" else text
            # PHP's grammar leaves the line breaks of a heredoc between its pieces.
            pieces.append("\n" + text if node.type.endswith("doc") and part.start_point[0] > row else text)
        elif not _QUOTES.search(part.type):
            inner = [each for each in children(part) if not _QUOTES.search(each.type)]
            holes.append(inner[0] if inner and part.type in _INTERPOLATIONS else part)
            pieces.append(HOLE)
        row = part.end_point[0]
    text = "".join(pieces)[:_MAX_TEXT]
    return text, holes[: text.count(HOLE)]


def _heredoc_body(beginning: Node) -> Node:
    """Ruby's grammar puts it after the statement that opens it."""
    node: Node | None = beginning
    for _ in range(_MAX_CLIMB):
        following = node.next_named_sibling if node else None
        if following and following.type == "heredoc_body":
            return following
        node = node.parent if node else None
    return beginning
