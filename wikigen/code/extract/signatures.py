"""What a query cannot say about the functions of Dart and Swift."""

from typing import Any, cast

from tree_sitter import Node

from wikigen.code.extract.expressions import Expressions
from wikigen.code.extract.scopes import Scopes
from wikigen.code.extract.syntax import ParsedFile, children
from wikigen.code.facts import FileFacts


class _Extended:
    """A node that reaches to the end of a later one."""

    def __init__(self, node: Node, last: Node) -> None:
        self._node, self.end_byte, self.end_point = node, last.end_byte, last.end_point

    def __getattr__(self, name: str) -> Any:
        return getattr(self._node, name)


def join_bodies(syntax: ParsedFile) -> None:
    """Dart's grammar has no node for a function, only a signature and, beside it, a body."""
    for match in syntax.matches("function"):
        if not match.node.type.endswith("_signature"):
            continue
        parent = match.node.parent
        header = parent if parent and parent.type in ("method_signature", "declaration") else match.node
        body = header.next_named_sibling
        while body and body.is_extra:
            body = body.next_named_sibling
        if body and body.type == "function_body":
            match.parts["body"] = [body]
        last = match.one("body") or header
        match.parts["extent"] = [cast(Node, _Extended(header, last))]
        match.node = cast(Node, _Extended(match.node, last))


def finish_swift_functions(
    syntax: ParsedFile, scopes: Scopes, expressions: Expressions, facts: FileFacts
) -> None:
    """Callers know a parameter by its label, which is "_" where they write none. `init` gives its object."""
    for function in facts.definitions:
        match = scopes.matches[function.scope]
        written = [child for child in children(match.node) if child.type == "parameter"]
        for parameter, node in zip(function.parameters, written, strict=False):
            label = syntax.text(node.child_by_field_name("external_name"))
            parameter.name = (label or parameter.name).strip("`")
        if function.kind == "constructor":
            function.returns = [expressions.add("self", match.node)]
