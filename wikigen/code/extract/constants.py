"""The constants of a file or class, and the names outside any expression that may mean one."""

import re
from bisect import bisect_right
from operator import attrgetter

from tree_sitter import Node

from wikigen.code.extract.comments import is_licence, plain
from wikigen.code.extract.definitions import Definitions
from wikigen.code.extract.scopes import Scopes
from wikigen.code.extract.syntax import ParsedFile, QueryMatch, first_line, last_line
from wikigen.code.facts import (
    ABSENT,
    EXPORT_SCOPE,
    FILE_SCOPE,
    Binding,
    Constant,
    Expr,
    FileFacts,
    RawComment,
)

_MAX_SIGNATURE = 120  # characters; the value may be a table of any length
_MAX_LOOK_BACK = 200  # bytes
_NAME = re.compile(r"#?[\w$]+")
_CAPITALS = re.compile(r"[_#]*[A-Z][A-Z0-9_]+")
_LEADING_WORDS = re.compile(rb"[\w<>? \t]*")
_LINE_COMMENT = re.compile(r'\s(//[^"]*)$')
_STRING_OR_WORD = re.compile(rb""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//.*|\w+""")
_QUALIFIERS = (b".", b"::", b"->", b"\\", b"$")
_END = attrgetter("end_byte")
_DOC_MARKERS = ("/**", "///")


class Constants:
    def __init__(
        self, syntax: ParsedFile, scopes: Scopes, definitions: Definitions, facts: FileFacts
    ) -> None:
        self._syntax, self._scopes, self._definitions, self._facts = syntax, scopes, definitions, facts
        self._decorators = sorted((match.node for match in syntax.matches("decorator")), key=_END)
        self._statements: set[int] = set()  # those whose first constant has been read
        self._remarks: dict[int, list[RawComment]] = {}
        for remark in facts.remarks:
            if remark.definition == ABSENT and not remark.is_doc:
                self._remarks.setdefault(remark.covers[0], []).append(remark)

    def read(self) -> None:
        defined = {
            name for match in self._scopes.matches.values() if _defines(match) for name in match.all("name")
        }
        for match in self._syntax.matches("constant"):
            name, scope = self._syntax.text(match.node), self._scope_of(match)
            is_marked = (_CAPITALS if "capitals" in match.settings else _NAME).fullmatch(name)
            if is_marked and match.node not in defined and self._is_outer(scope, match):
                self._add(match, name, scope)
        for match in self._syntax.matches("mention"):
            self._mention(match.node)

    def _scope_of(self, match: QueryMatch) -> int:
        """A member of an enum may have a body, and is no part of that."""
        return self._scopes.around(match.one("statement") or match.node)

    def _is_outer(self, number: int, match: QueryMatch) -> bool:
        """Whether only namespaces and named classes lie around it. A macro holds wherever it is written."""
        while number != FILE_SCOPE and "global" not in match.settings:
            scope = self._scopes.all[number]
            if scope.kind == "class":
                definition = self._facts.definitions[scope.definition]
                if not definition.id and definition.kind != "enum":
                    return False
            elif scope.kind not in ("namespace", "extension") and not self._is_body_of_namespace(number):
                return False
            number = scope.parent
        return True

    def _is_body_of_namespace(self, number: int) -> bool:
        """TypeScript's is a block like any other."""
        parent = self._scopes.all[number].parent
        if self._scopes.all[number].kind != "block" or self._scopes.all[parent].kind != "namespace":
            return False
        return self._scopes.matches[number].node.parent == self._scopes.matches[parent].node

    def _add(self, match: QueryMatch, name: str, scope: int) -> None:
        is_global = "global" in match.settings
        scope = FILE_SCOPE if is_global else scope
        if not (qualified := self._definitions.id_in(scope, name)):
            return
        statement = match.one("statement")
        extent = match.one("extent") or statement or match.node
        first = statement if statement and statement.id not in self._statements else extent
        self._statements.add(first.id)
        constant = Constant(
            name,
            qualified,
            match.setting("kind") or "constant",
            scope,
            () if is_global else self._bound_in(match, name, scope),
            self._first_line(first),
            last_line(extent),
            extent.start_byte,
            extent.end_byte,
        )
        self._describe(constant, self._signature(first, extent))
        self._facts.constants.append(constant)

    def _bound_in(self, match: QueryMatch, name: str, scope: int) -> tuple[int, ...]:
        if "exports" in match.settings:
            return (EXPORT_SCOPE,)
        scopes = (scope, self._scopes.all[scope].parent) if "outer" in match.settings else (scope,)
        for each in scopes if "declares" in match.settings else ():
            if name not in self._scopes.all[each].bindings:
                self._scopes.bind(each, name, Binding("variable"))
        return scopes

    def _first_line(self, node: Node) -> int:
        """Some grammars put attributes before the declaration and not in it."""
        while position := bisect_right(self._decorators, node.start_byte, key=_END):
            decorator = self._decorators[position - 1]
            end = decorator.end_byte
            gap = self._syntax.source[end : min(node.start_byte, end + _MAX_LOOK_BACK)]
            if gap.strip() or decorator.start_byte >= node.start_byte:
                break
            node = decorator
        return first_line(node)

    def _signature(self, first: Node, last: Node) -> str:
        """With the words before it on its line, such as `export`, which some grammars keep outside it."""
        start, column = first.start_byte, first.start_point[1]
        if column < _MAX_LOOK_BACK and _LEADING_WORDS.fullmatch(self._syntax.source, start - column, start):
            start -= column
        return self._syntax.between(start, min(last.end_byte, start + 8 * _MAX_SIGNATURE)).strip()

    def _describe(self, constant: Constant, source: str) -> None:
        """The comment stays as it is among the remarks, so that it gives the same reasons for its lines."""
        remarks = [each.text for each in self._remarks.get(constant.start, ()) if _documents(each, constant)]
        # The grammar of C takes a line comment for a part of the macro.
        if constant.kind == "macro" and (comment := _LINE_COMMENT.search(source)):
            remarks.append(comment[1])
        for remark in remarks:
            source = source.removesuffix(remark)
        constant.doc = next((doc for text in remarks if not is_licence(text) and (doc := plain(text))), "")
        signature = " ".join(source.split()).rstrip(";")
        is_short = len(signature) <= _MAX_SIGNATURE
        constant.signature = signature if is_short else signature[:_MAX_SIGNATURE] + "…"

    def _mention(self, node: Node) -> None:
        """The node is one name, or the text of a macro."""
        source, scope = self._syntax.source, self._scopes.around(node)
        line, column = self._syntax.position(node)
        reached = node.start_byte
        for word in _STRING_OR_WORD.finditer(source, node.start_byte, node.end_byte):
            at, name = word.start(), word[0].decode(errors="ignore")
            *above, last = self._syntax.between(reached, at).split("\n")
            line, column, reached = line + len(above), len(last) + (0 if above else column), at
            if name.isidentifier() and not source.endswith(_QUALIFIERS, 0, at):
                self._facts.mentions.append(Expr("name", scope, at, line, column, name))


def _defines(match: QueryMatch) -> bool:
    return match.head in ("function", "class")


def _documents(remark: RawComment, constant: Constant) -> bool:
    """Whether the comment stands right above it, ends its line, or is the docstring below it."""
    reach = 2 if remark.text.startswith(_DOC_MARKERS) else 1
    return constant.start - reach <= remark.end and remark.start <= constant.end + 1
