"""Parameters, variables and fields: every place that gives a name a type or a value."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import cast

from msgspec.structs import replace
from tree_sitter import Node

from wikigen.code.extract.expressions import Expressions
from wikigen.code.extract.scopes import Scopes
from wikigen.code.extract.syntax import ParsedFile, QueryMatch, children, first_line
from wikigen.code.facts import ABSENT, ALWAYS, END, FILE_SCOPE, Binding, Definition, FileFacts, Op, Parameter

_Target = tuple[Node, int, int]  # a part of a pattern, with its type and its value


class Bindings:
    def __init__(
        self, syntax: ParsedFile, scopes: Scopes, expressions: Expressions, facts: FileFacts
    ) -> None:
        self._syntax, self._scopes, self._expressions, self._facts = syntax, scopes, expressions, facts
        self._patterns = syntax.group("pattern")
        self._receivers: dict[int, str] = {}  # by function scope, the parameter that is the object itself
        self._outer_names: set[tuple[int, str]] = set()  # declared `global` or the like, by scope

    def read(self) -> None:
        for match in self._syntax.matches("type_parameter"):
            self._type_parameter(match)
        for match in self._syntax.matches("parameter"):
            self._parameter(match)
        for number, match in self._scopes.matches.items():
            if "implicit" in match.settings:
                self._implicit_parameter(number, match)
        # An assignment may come before the declaration of its variable.
        for match in sorted(self._syntax.matches("bind"), key=lambda match: "assigns" in match.settings):
            self._bind(match)
        for match in self._syntax.matches("narrow"):
            self._narrow(match)
        for match in self._syntax.matches("return", "yield"):
            if function := self._function_around(match.node):
                results = function.returns if match.head == "return" else function.yields
                results.append(self._value_of(match))
        for scope in self._scopes.all:
            for bindings in scope.bindings.values():
                bindings.sort(key=lambda binding: binding.at)
        self._tell_lambdas_their_types()

    def _value_of(self, match: QueryMatch) -> int:
        source, via = match.one("value"), cast(Op, match.setting("via"))
        value = self._expressions.of(source)
        return self._expressions.add(via, source or match.node, parts=(value,)) if via else value

    def _function_around(self, node: Node) -> Definition | None:
        scope = self._scopes.all[self._scopes.nearest(self._scopes.around(node), "function")]
        return None if scope.definition == ABSENT else self._facts.definitions[scope.definition]

    def _type_parameter(self, match: QueryMatch) -> None:
        scope, name = self._scopes.around(match.node), self._syntax.text(match.one("name") or match.node)
        if body := match.one("body"):  # C++ writes them before the definition
            if body.id not in self._scopes.opened_by:
                return
            scope = self._scopes.opened_by[body.id]
        bounds = tuple(self._expressions.of(node, "type") for node in match.all("type"))
        bound = self._expressions.add("either", match.node, parts=bounds) if bounds else ABSENT
        if declared := self._scopes.all[scope].bindings.get(name):  # a `where` clause
            both = (declared[0].type, bound)
            if declared[0].kind == "type_parameter":
                declared[0].type = self._expressions.add("either", match.node, parts=both)
            return
        self._scopes.bind(scope, name, Binding("type_parameter", type=bound, name=name))
        if (definition := self._scopes.all[scope].definition) != ABSENT:
            self._facts.definitions[definition].type_parameters.append(name)

    def _parameter(self, match: QueryMatch) -> None:
        number = self._scopes.around(match.node)
        scope, of = self._scopes.all[number], self._expressions.of
        if scope.definition == ABSENT:
            return
        function = self._facts.definitions[scope.definition]
        declared, value = of(match.one("type"), "type"), of(match.one("value"))
        rest = "rest" in match.settings
        optional = rest or "value" in match.parts or "optional" in match.settings
        for pattern in match.all("pattern") or [match.node]:
            name = self._syntax.text(pattern) if pattern.child_count <= 2 else ""
            if receiver := self._receiver(match, function):
                self._receivers[number] = name
                self._scopes.bind(
                    number, name, Binding("variable", value=self._expressions.add(receiver, pattern))
                )
                of(pattern, "declared")
                continue
            name = name if match.parts.get("pattern") or not pattern.child_count else ""
            if "uncounted" not in match.settings:
                function.parameters.append(Parameter(name, declared, optional, rest))
            if "pattern" not in match.parts and (pattern.child_count > 1 or "type" in match.parts):
                continue
            held = declared
            if declared == ABSENT and not rest and function.parameters:
                value = self._argument(pattern, number, len(function.parameters) - 1, value)
            if rest and match.setting("rest"):
                held = self._expressions.add("generic", pattern, match.setting("rest"), (declared,))
            for target, its_type, its_value in self._targets(pattern, held, value):
                binding = Binding("parameter", type=its_type, value=its_value, definition=scope.definition)
                self._declare(number, target, binding)
                if "field" in match.settings:
                    field = replace(binding, kind="variable")
                    self._declare(self._scopes.nearest(number, "class"), target, field)

    def _implicit_parameter(self, number: int, match: QueryMatch) -> None:
        """Kotlin's `it`."""
        if not self._facts.definitions[self._scopes.all[number].definition].parameters:
            value = self._argument(match.node, number, 0, ABSENT)
            self._scopes.bind(number, match.setting("implicit"), Binding("parameter", value=value))

    def _argument(self, node: Node, scope: int, position: int, default: int) -> int:
        index = self._expressions.add("argument", node, str(position), (default,))
        self._expressions.all[index].scope = scope
        return index

    def _receiver(self, match: QueryMatch, function: Definition) -> Op | None:
        """Python's first parameter, which stands for the object or the class."""
        number = function.scope
        if "receives" not in match.settings or function.parameters or number in self._receivers:
            return None
        in_class = self._scopes.all[self._scopes.all[number].parent].kind == "class"
        if not in_class or "staticmethod" in function.decorators:
            return None
        of_class = "classmethod" in function.decorators or function.name in ("__new__", "__init_subclass__")
        return "self_type" if of_class else "self"

    def _bind(self, match: QueryMatch) -> None:
        node, of = match.node, self._expressions.of
        scope = self._scopes.opened_by.get(node.id) or self._scopes.around(node)
        if "outer" in match.settings:
            self._outer_names.update((scope, self._syntax.text(name)) for name in match.all("pattern"))
            return
        source = match.one("value")
        declared, value = of(match.one("type"), "type"), self._value_of(match)
        if "hoisted" in match.settings:
            scope = self._scopes.nearest(scope, "function")
        self._expect(value, declared)
        if "itself" in match.settings:
            value = self._expressions.add("self", node)
        if "reader" in match.settings or "as" in match.settings:
            self._class_level(scope, match, value)
            return
        patterns, body = match.all("pattern"), match.one("body")
        if not patterns:
            return
        at = (
            ALWAYS
            if "always" in match.settings
            else max(each.end_byte for each in [*patterns, source] if each)
        )
        until = body.end_byte if body else self._scopes.branch_end(node)
        if "adds" in match.settings:
            if (container := of(patterns[0])) != ABSENT:
                self._add_to(container, Binding("variable", at, value=value))
            return
        for position, pattern in enumerate(patterns):
            own = value
            if len(patterns) > 1 and "unpacks" in match.settings:
                own = self._expressions.add("item", pattern, str(position), (value,))
            for target, its_type, its_value in self._targets(pattern, declared, own):
                binding = Binding("narrowing" if body else "variable", at, until, its_type, its_value)
                binding.annotations = tuple(map(of, match.all("tag")))
                if "field" in match.settings:
                    self._declare(self._scopes.nearest(scope, "class"), target, replace(binding, at=ALWAYS))
                else:
                    self._assign(scope, target, binding, match)

    def _class_level(self, scope: int, match: QueryMatch, value: int) -> None:
        """Ruby's `attr_reader :name` and `extend Module`."""
        name = match.setting("as") or self._syntax.text(match.node).lstrip(":")
        if "reader" in match.settings:
            value = self._expressions.add("name", match.node, f"@{name}", want="declared")
        self._scopes.bind(scope, name, Binding("variable", value=value))

    def _assign(self, scope: int, target: Node, binding: Binding, match: QueryMatch) -> None:
        index = self._expressions.of(target)
        expr = self._expressions.all[index] if index != ABSENT else None
        if expr and expr.op in ("member", "index"):
            expr.want = "store"
            if expr.op == "index":
                value = self._expressions.add("list", target, "map", (binding.value,))
                self._add_to(expr.parts[0], replace(binding, value=value))
            elif holder := self._class_of_self(expr.parts[0]):
                self._scopes.bind(holder, expr.text, replace(binding, at=ALWAYS, until=ALWAYS))
            return
        name = self._syntax.text(target)
        if "assigns" in match.settings or (scope, name) in self._outer_names:
            scope = self._declaring_scope(scope, name, match)
        self._declare(scope, target, binding)

    def _add_to(self, container: int, binding: Binding) -> None:
        """What is put into a container joins what it held before."""
        expr, binding = self._expressions.all[container], replace(binding, until=ALWAYS)
        if expr.op == "member" and (holder := self._class_of_self(expr.parts[0])):
            self._scopes.bind(holder, expr.text, replace(binding, at=ALWAYS))
        elif expr.op == "name":
            scope = expr.scope
            while scope != ABSENT and expr.text not in self._scopes.all[scope].bindings:
                scope = self._scopes.all[scope].parent
            if scope != ABSENT and all(
                each.type == ABSENT for each in self._scopes.all[scope].bindings[expr.text][:3]
            ):
                self._scopes.bind(scope, expr.text, binding)

    def _declaring_scope(self, scope: int, name: str, match: QueryMatch) -> int:
        number, limit = scope, match.setting("assigns")
        while number != FILE_SCOPE and name not in self._scopes.all[number].bindings:
            definition = self._scopes.all[number].definition
            if (
                limit == "within_function"
                and definition != ABSENT
                and self._facts.definitions[definition].name
            ):
                return scope
            number = self._scopes.all[number].parent
        return number if not limit or name in self._scopes.all[number].bindings else scope

    def _class_of_self(self, index: int) -> int:
        """The scope of the class whose own object the expression is, or 0."""
        if index == ABSENT:
            return FILE_SCOPE
        expr = self._expressions.all[index]
        scope = expr.scope
        if expr.op == "name":
            while scope != FILE_SCOPE and self._receivers.get(scope) != expr.text:
                scope = self._scopes.all[scope].parent
        elif expr.op != "self":
            return FILE_SCOPE
        return self._scopes.nearest(scope, "class")

    def _declare(self, scope: int, target: Node, binding: Binding) -> None:
        self._expressions.of(target, "declared")
        binding.start, binding.line = target.start_byte, first_line(target)
        self._scopes.bind(scope, self._syntax.text(target), binding)

    def _targets(self, pattern: Node, declared: int, value: int) -> Iterator[_Target]:
        """The names and fields that a pattern gives values to."""
        pending = [(pattern, declared, value)]
        while pending:
            node, declared, value = pending.pop()
            match = self._patterns.get(node.id)
            index = ABSENT if match else self._expressions.of(node)
            op = self._expressions.all[index].op if index != ABSENT else ""
            if match:
                pending += self._parts(match, declared, value)
            elif op in ("name", "member", "index") or not (op or node.named_child_count):
                yield node, declared, value
            elif op != "literal":
                pending += [(child, ABSENT, ABSENT) for child in children(node)]

    def _parts(self, match: QueryMatch, declared: int, value: int) -> list[_Target]:
        node, add = match.node, self._expressions.add
        inner = match.all("pattern") or [child for child in children(node) if child not in match.all("type")]
        own_type = self._expressions.of(match.one("type"), "type")
        if match.head == "pattern.none":
            return []
        if match.head == "pattern.same":
            return [(child, declared if own_type == ABSENT else own_type, value) for child in inner]
        if declared != ABSENT:
            value = add("instance", node, parts=(declared,))
        if match.head == "pattern.field":
            key = match.one("key") or node
            field = add("member", key, self._syntax.text(key), (value,), "declared")
            if not node.named_child_count:
                self._patterns.pop(node.id)
                return [(node, ABSENT, field)]
            return [(child, ABSENT, field) for child in inner]
        if len(inner) == 1 and "bare" in match.settings:
            return [(inner[0], ABSENT, value)]
        places = self._places(node, inner)
        if match.head == "pattern.variant":
            return [(c, ABSENT, add("variant", c, str(n), (value, own_type))) for n, c in places]
        return [(c, ABSENT, add("item", c, str(n), (value,))) for n, c in places]

    def _places(self, node: Node, inner: list[Node]) -> list[tuple[int, Node]]:
        """Commas are counted, as `_` and holes are no nodes. After `*rest`, positions count from the end."""
        commas = [child.start_byte for child in node.children if child.type == ","]
        places = [(bisect_left(commas, child.start_byte), child) for child in inner]
        rest = next(
            (n for n, c in places if self._syntax.source.startswith((b"*", b".."), c.start_byte)), END
        )
        return [(n if n < rest else n - places[-1][0] - 1, child) for n, child in places]

    def _narrow(self, match: QueryMatch) -> None:
        """`if isinstance(x, T):` and the like give `x` a type for a branch or the rest of a block."""
        body, name = match.one("body"), match.one("subject")
        at, until = (body.start_byte, body.end_byte) if body else (match.node.end_byte, 0)
        declared = self._expressions.of(match.one("type"), "type")
        binding = Binding("narrowing", at, until or self._scopes.branch_end(match.node), declared)
        self._scopes.bind(self._scopes.around(body or match.node), self._syntax.text(name), binding)

    def _tell_lambdas_their_types(self) -> None:
        """A lambda's parameters take their types from the place that it is passed or returned to."""
        expressions = self._expressions.all
        for function in self._facts.definitions:
            for result in function.returns:
                self._expect(result, function.type)
        for index, call in enumerate(list(expressions)):
            for position, argument in enumerate(call.parts[1:] if call.op in ("call", "new") else ()):
                if passed := self._lambda(argument):
                    passed.expected = len(expressions)
                    expressions.append(replace(call, op="expected", text=str(position), parts=(index,)))

    def _expect(self, value: int, declared: int) -> None:
        if declared != ABSENT and (function := self._lambda(value)):
            function.expected = len(self._expressions.all)
            typed = replace(self._expressions.all[value], op="instance", parts=(declared,))
            self._expressions.all.append(typed)

    def _lambda(self, index: int) -> Definition | None:
        if index == ABSENT or self._expressions.all[index].op != "definition":
            return None
        scope = self._scopes.all[self._expressions.all[index].parts[0]]
        return self._facts.definitions[scope.definition] if scope.kind == "function" else None
