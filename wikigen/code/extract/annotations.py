"""Decorators, annotations and attributes, as expressions on the definition or field after them."""

from bisect import bisect_left

from tree_sitter import Node

from wikigen.code.extract.expressions import Expressions
from wikigen.code.extract.scopes import Nesting, Scopes
from wikigen.code.extract.syntax import ParsedFile, children
from wikigen.code.facts import ABSENT, Binding, Definition, FileFacts


def read_annotations(syntax: ParsedFile, scopes: Scopes, expressions: Expressions, facts: FileFacts) -> None:
    decorators = [match.node for match in syntax.matches("decorator")]
    if not decorators:
        return
    named: dict[int, list[Binding | Definition]] = {}
    for definition in facts.definitions:
        if name := scopes.matches[definition.scope].one("name"):
            named.setdefault(name.start_byte, []).append(definition)
    for scope in facts.scopes:
        for binding in (each for bindings in scope.bindings.values() for each in bindings if each.line):
            named.setdefault(binding.start, []).append(binding)
    # A decorator's arguments may declare names of their own.
    within = Nesting((node.start_byte, node.end_byte, number) for number, node in enumerate(decorators, 1))
    starts = sorted(start for start in named if not within.around(start, start + 1))
    for node in decorators:
        following = bisect_left(starts, node.end_byte)
        if following < len(starts) and within.parents[within.around(node.start_byte, node.end_byte)] == 0:
            found = tuple(index for each in _parts(syntax, node) if (index := expressions.of(each)) != ABSENT)
            for holder in named[starts[following]]:
                holder.annotations += found


def _parts(syntax: ParsedFile, node: Node) -> list[Node]:
    """C# and PHP put several between one pair of brackets."""
    if node.type == "decorator":
        return children(node)[:1]
    if node.id in syntax.group("expr"):
        return [node]
    return [
        each
        for child in children(node)
        if child.type.startswith("attribute")
        for each in _parts(syntax, child)
    ]
