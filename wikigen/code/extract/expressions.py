"""Expressions and types, reduced to the few forms that the linker can follow."""

import re
from typing import cast

from tree_sitter import Node

from wikigen.code.extract.literals import is_string, spelling
from wikigen.code.extract.scopes import Nesting, Scopes
from wikigen.code.extract.syntax import ParsedFile, QueryMatch, children
from wikigen.code.facts import ABSENT, Expr, Op, Want

_MAX_ELEMENTS = 500  # of a literal; lists of routes and of settings are shorter
_MAX_QUOTED = 200
_OF_CHILDREN = ("expr.either", "expr.list", "expr.tuple", "expr.pairs")
_QUOTED_TOKEN = re.compile(r"[^\W\d][\w.]*|[\[\],]")
_NAME_SEPARATOR = re.compile(r"::|[.\\]")


class Expressions:
    def __init__(self, syntax: ParsedFile, scopes: Scopes) -> None:
        self._syntax, self._scopes = syntax, scopes
        self.all: list[Expr] = []
        self._indexes: dict[int, int] = {}
        self._matches = syntax.group("expr")
        wanted = self._wanted()
        for match in wanted:
            self._indexes[match.node.id] = self.add(cast(Op, match.head[5:]), match.one("name") or match.node)
        for match in wanted:
            expr = self.all[self._indexes[match.node.id]]
            expr.start, expr.end = match.node.start_byte, match.node.end_byte
            self._fill(expr, match)

    def add(
        self, op: Op, node: Node, text: str = "", parts: tuple[int, ...] = (), want: Want = "value"
    ) -> int:
        line, column = self._syntax.position(node)
        scope, start = self._scopes.around(node), node.start_byte
        self.all.append(Expr(op, scope, start, line, column, text, parts, want, start, node.end_byte))
        return len(self.all) - 1

    def of(self, node: Node | None, want: Want | None = None) -> int:
        """The node's expression, seen through brackets and the like."""
        if node is None:
            return ABSENT
        if node.id not in self._indexes and (node := self._unwrapped(node)).id not in self._indexes:
            match = self._matches.get(node.id)
            if (scope := self._scopes.opened_by.get(node.id)) and self._scopes.all[scope].kind != "block":
                self._indexes[node.id] = self.add("definition", node, parts=(scope,))
            elif match and match.head == "expr.quoted" and want == "type":
                self._indexes[node.id] = self._quoted(node)
            else:
                return ABSENT if want else self._literal(node)
        index = self._indexes[node.id]
        if want and index != ABSENT:
            self._mark(index, want, node)
        return index

    def _literal(self, node: Node) -> int:
        """Made on demand, so that docstrings and other strings that nothing takes cost nothing."""
        spelt = spelling(self._syntax, node)
        if spelt is None:
            return ABSENT
        index = self.add("literal", node, parts=tuple(map(self.of, spelt[1])))
        self.all[index].spelling = spelt[0]
        return index

    def _key(self, node: Node) -> int:
        """A bare word before a colon spells itself, unless the language evaluates it."""
        index = self.of(node)
        if index == ABSENT:
            index = self.add("literal", node)
            self.all[index].spelling = self._syntax.text(node)[:_MAX_QUOTED]
        return index

    def path(self, node: Node, text: str, want: Want, offset: int = 0, first: Op = "name") -> int:
        """A dotted name that the grammar leaves as text, `offset` characters into the node's first line."""
        index = ABSENT
        for name in _NAME_SEPARATOR.split(text):
            offset = offset + text.find(name)
            text = text[text.find(name) + len(name) :]
            if index == ABSENT:
                index = self.add(first if name else "module", node, name, want=want)
            else:
                index = self.add("member", node, name, (index,), want)
            self.all[index].column += offset
            offset += len(name)
        return index

    def _wanted(self) -> list[QueryMatch]:
        """Inner before outer, so that the linker meets a long chain link by link."""
        declared = self._syntax.declared_names()
        skips = enumerate(self._syntax.matches("skip", "import.tree"), 1)
        skipped = Nesting((match.node.start_byte, match.node.end_byte, number) for number, match in skips)
        wanted = [
            match
            for node_id, match in self._matches.items()
            if match.head not in ("expr.same", "expr.last", "expr.quoted", "expr.merged")
            and node_id not in declared
            and not skipped.around(match.node.start_byte, match.node.end_byte)
        ]
        return sorted(wanted, key=lambda match: (match.node.end_byte, -match.node.start_byte))

    def qualifier_of(self, node: Node) -> int:
        """`A::B`, where `A::B::f` is being defined."""
        index = self.of(node, "declared")
        return self.all[index].parts[0] if index != ABSENT and self.all[index].op == "member" else ABSENT

    def _mark(self, index: int, want: Want, node: Node) -> None:
        pending = [(self.all[index], node)]
        while pending:
            expr, node = pending.pop()
            match = self._matches.get(node.id)
            is_new, expr.want = expr.want != want, want
            if expr.op == "index" and expr.parts and want in ("call", "type"):
                self.all[expr.parts[0]].want = want
            if not (
                match and is_new and want == "type" and expr.op in ("index", "either", "list") and expr.parts
            ):
                continue
            # Only now is it known that strings between the brackets are names of types.
            first = int(expr.op == "index")
            if first and self.all[expr.parts[0]].text == "Literal":
                continue
            parts = list(expr.parts)
            for position, operand in enumerate(self._operands(match)[: len(parts) - first], first):
                operand = self._unwrapped(operand)
                if parts[position] == ABSENT or is_string(operand):
                    parts[position] = self.of(operand, "type")
                else:
                    pending.append((self.all[parts[position]], operand))
            expr.parts = tuple(parts)

    def _unwrapped(self, node: Node) -> Node:
        while (match := self._matches.get(node.id)) and match.head in ("expr.same", "expr.last"):
            inner = match.all("value") or children(node)
            if not inner:
                break
            node = inner[0 if match.head == "expr.same" else -1]
        return node

    def _operands(self, match: QueryMatch) -> list[Node]:
        if "value" in match.parts:
            return match.all("value")
        if "arguments" in match.parts:
            lists = match.all("arguments")
            return [child for node in lists for child in ([node] if is_string(node) else children(node))]
        return children(match.node) if match.head in _OF_CHILDREN else []

    def _fill(self, expr: Expr, match: QueryMatch) -> None:
        text, name = self._syntax.text, match.one("name")
        if want := match.setting("want"):
            expr.want = cast(Want, want) if expr.want == "value" else expr.want
        match match.head:
            case "expr.name":
                expr.text = text(name or match.node)
            case "expr.path":
                self._become(expr, self.path(match.node, text(match.node)[:_MAX_QUOTED], "type"))
            case "expr.chain":
                self._become(expr, self._chain(match.node, expr.want))
            case "expr.member":
                expr.text, expr.parts = text(name), (self._object(match),)
            case "expr.call" | "expr.new" | "expr.annotation":
                arguments = [*self._operands(match), *match.all("trailing")]
                expr.parts = (self._callee(match), *map(self.of, arguments))
                if expr.parts[0] != ABSENT:
                    expr.line = self.all[expr.parts[0]].line
                expr.text = "trailing" if "trailing" in match.parts else match.setting("text")
            case "expr.instance":
                fields = map(self.of, self._operands(match)[:_MAX_ELEMENTS])
                expr.parts = (self.of(match.one("type"), "type"), *fields)
            case "expr.pair":
                expr.parts = (self._key(match.parts["key"][0]), self.of(match.one("value")))
            case "expr.literal":
                expr.text = match.setting("text")
                expr.spelling, holes = spelling(self._syntax, match.node) or (text(match.node), [])
                expr.parts = tuple(map(self.of, holes))
            case "expr.index":
                keys = self._operands(match)[:_MAX_ELEMENTS]
                base = self._object(match)
                expr.parts = (base, *map(self.of, keys))
                expr.op = "either" if base == ABSENT else "index"
                expr.parts = () if base == ABSENT else expr.parts
                if "of_types" in match.settings:
                    self.of(match.node, "type")
            case "expr.module":
                expr.text = match.setting("prefix") + text(match.one("source")).strip("\"'`")
            case _:
                expr.text = match.setting("text") or text(name)
                expr.parts = tuple(map(self.of, self._operands(match)[:_MAX_ELEMENTS]))

    def _become(self, expr: Expr, index: int) -> None:
        whole = self.all[index]
        expr.op, expr.text, expr.parts = whole.op, whole.text, whole.parts
        expr.line, expr.column = whole.line, whole.column
        whole.op, whole.parts = "either", ()

    def _chain(self, node: Node, want: Want) -> int:
        """A qualified name whose links do not nest from the left: `a.B<T>.C`, `a::b<T>::c`."""
        index = self.add("module", node) if self._syntax.source.startswith(b"::", node.start_byte) else ABSENT
        pending, last = children(node)[::-1], ABSENT
        while pending:
            link = pending.pop()
            if "argument" in link.type and index != ABSENT:
                index = self.add("index", link, parts=(index, *map(self.of, children(link)[:_MAX_ELEMENTS])))
            elif link.type.startswith(("qualified_", "template_")):
                pending += children(link)[::-1]
            else:
                op, parts = ("name", ()) if index == ABSENT else ("member", (index,))
                last = index = self.add(cast(Op, op), link, self._syntax.text(link), parts, "type")
        if last == ABSENT:
            return self.add("either", node)
        self.all[last].want = want
        return index

    def _object(self, match: QueryMatch) -> int:
        if qualifier := match.one("qualifier"):
            return self.of(qualifier, "type")
        return self.of(match.one("object"))

    def _callee(self, match: QueryMatch) -> int:
        name = match.one("name")
        if match.head == "expr.annotation":
            return self.of(match.one("callee"))
        if target := match.setting("callee"):
            return self.add(cast(Op, target), match.node, want="call")
        if name is None:
            return (
                self.of(match.one("type"), "type")
                if "type" in match.parts
                else self.of(match.one("callee"), "call")
            )
        if "object" in match.parts or "qualifier" in match.parts:
            return self.add("member", name, self._syntax.text(name), (self._object(match),), "call")
        return self.add("name", name, self._syntax.text(name), want="call")

    def _quoted(self, node: Node) -> int:
        """A type written in a string, such as "dict[str, Node | None]"."""
        text = self._syntax.text(node)
        if len(text) > _MAX_QUOTED or "\n" in text or "Literal[" in text:
            return ABSENT
        levels: list[list[list[int]]] = [[[]]]  # for each open bracket, each argument's alternatives
        for token in _QUOTED_TOKEN.finditer(text):
            if token[0] == "[":
                levels.append([[]])
            elif token[0] == ",":
                levels[-1].append([])
            elif token[0] != "]":
                levels[-1][-1].append(self.path(node, token[0].rstrip("."), "type", token.start()))
            elif len(levels) > 1:
                arguments = [self.add("either", node, parts=tuple(each)) for each in levels.pop()]
                if before := levels[-1][-1]:
                    before[-1] = self.add("index", node, parts=(before[-1], *arguments), want="type")
        return self.add("either", node, parts=tuple(levels[0][0]))
