"""The edges and the links that one file's expressions give."""

from bisect import bisect_right
from itertools import chain

from wikigen.code.facts import ABSENT, Expr
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.names import bound_in
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.model.code import Reference
from wikigen.model.ids import NodeId

EdgeLines = dict[tuple[str, str, str], int | None]  # by source, type and target
# By caller and method, the classes that it is called on, each with whether a subclass may stand in for it.
Receivers = dict[tuple[str, str], set[tuple[str, bool]]]
ANY_RECEIVER = ("", True)


class FileEdges:
    def __init__(self, evaluator: Evaluator, unit: Unit, edges: EdgeLines, receivers: Receivers) -> None:
        self._receivers = receivers
        self._evaluator, self._unit, self._edges = evaluator, unit, edges
        self._links: dict[tuple[int, int], Reference] = {}
        self._used: dict[Unit, None] = {}
        self._settled: set[int] = set()  # names that a call or a list of bases has accounted for
        self._externals: set[str] = set()

    def draw(self) -> tuple[tuple[Reference, ...], tuple[str, ...]]:
        """Add the edges. Returns the links and the outside dependencies."""
        unit = self._unit
        for entity in unit.entities:
            if entity.scope.bases:
                self._bases(entity)
        for expr in unit.expressions:
            if expr.op == "call" or expr.op == "new":
                for target in self._evaluator.calls.called(unit, expr):
                    self._call(expr, target)
        for index, expr in enumerate(unit.expressions):
            if expr.op in ("name", "member") and expr.want != "declared" and index not in self._settled:
                self._mention(index, expr)
        for index in unit.facts.imports:
            if index != ABSENT:
                self._import(index)
        for shared in self._evaluator.names.stars(unit.top) if unit.top.shared_imports else ():
            for file in self._of_package(shared.space) if shared.space else ():
                if file is not unit:
                    self._add(unit.path, "IMPORTS", file.path, None)
        self._constants()
        return tuple(self._links[place] for place in sorted(self._links)), tuple(sorted(self._externals))

    def _add(self, source: str, kind: str, target: str, line: int | None) -> None:
        known = self._edges.setdefault((source, kind, target), line)
        if line and (known is None or line < known):
            self._edges[source, kind, target] = line

    def _link(self, expr: Expr, target: Entity) -> None:
        self._used[target.unit] = None
        if expr.op in ("name", "member") and expr.text:
            self._refer(expr, target.node)

    def _refer(self, expr: Expr, node: str) -> None:
        length = len(expr.spelling or expr.text)
        self._links[expr.line, expr.column] = Reference(expr.line, expr.column, length, node)

    def _constants(self) -> None:
        unit, lookup = self._unit, self._evaluator.constants
        own = lookup.of(unit)
        starts = [each.facts.at for each in own]
        for expr in chain(unit.expressions, unit.facts.mentions):
            if (
                expr.text not in lookup.names
                or not _may_name_constant(expr, unit)
                or self._leads_to_namesake(expr)
            ):
                continue
            if not (found := lookup.named(unit, expr)):
                continue
            holder = unit.entities[expr.scope].holder
            around = own[position - 1] if (position := bisect_right(starts, expr.at)) else None
            # What is written in a constant's value is used by that constant, so that `impact` passes through.
            if (
                around
                and expr.at < around.facts.until
                and (around.scope.holder is holder or not around.facts.bound_in)
            ):
                if around in found:
                    continue
                source = around.id
            else:
                source = holder.node
            self._refer(expr, found[0].id)
            for constant in found if expr.want != "import" else ():
                self._add(source, "USES", constant.id, expr.line)

    def _leads_to_namesake(self, expr: Expr) -> bool:
        """Whether the name means a class or a function, though a constant may be so named too."""
        link = self._links.get((expr.line, expr.column))
        return link is not None and NodeId.parse(link.target).qualified_name.rpartition(".")[2] == expr.text

    def _named(self, index: int) -> int:
        """The name in `Box[int]`."""
        while index != ABSENT and self._unit.expressions[index].op == "index":
            index = self._unit.expressions[index].parts[0]
        return index

    def _bases(self, entity: Entity) -> None:
        heir = entity if entity.id else entity.owner or entity
        for index in entity.scope.bases:
            base = _only(self._evaluator.value(self._unit, index), self._evaluator)
            if base and base is not heir and base.definition.label == "Class" and heir.id:
                expr = self._unit.expressions[self._named(index)]
                self._add(heir.id, "INHERITS_FROM", base.id, expr.line if heir.unit is self._unit else None)
                self._settled.add(self._named(index))
                self._link(expr, base)

    def _call(self, call: Expr, target: Entity) -> None:
        if not target.id:
            return
        self._add(self._unit.entities[call.scope].node, "CALLS", target.id, call.line)
        self._used[target.unit] = None
        index = self._named(call.parts[0])
        written = self._evaluator.value(self._unit, index)
        if target.kind == "function" and target.home:
            key = (self._unit.entities[call.scope].node, target.id)
            self._receivers.setdefault(key, set()).update(self._called_on(index, target) or [ANY_RECEIVER])
        if target.kind == "class" or all(each.kind == "function" for each in written):
            self._settled.add(index)
            if self._spells(self._unit.expressions[index], target):
                self._link(self._unit.expressions[index], target)

    def _called_on(self, callee: int, method: Entity) -> list[tuple[str, bool]]:
        unit = self._unit
        expr = unit.expressions[callee]
        before = unit.expressions[expr.parts[0]] if expr.op == "member" and expr.parts[0] != ABSENT else None
        found = []
        for bound in (each for each in self._evaluator.value(unit, callee) if each.entity is method):
            found += [] if bound.argument(0) else [ANY_RECEIVER]
            for receiver in bound.argument(0):
                if not (receiver.entity and receiver.entity.id):
                    found.append(ANY_RECEIVER)
                    continue
                # `cls` may hold a subclass, but a class that is named is itself.
                is_named = receiver.kind == "type" and before and before.text == receiver.entity.name
                found.append((receiver.entity.id, not (is_named or receiver.kind == "super")))
        return found

    def _mention(self, index: int, expr: Expr) -> None:
        unit = self._unit
        values, accessor = self._evaluator.value(unit, index), unit.accessors.get(index)
        if len(values) == 1 and values[0].space and not accessor:
            if (file := values[0].space.unit) and file is not unit and self._spells(expr, file.top):
                self._link(expr, file.top)
            return
        target = accessor if accessor and accessor.id else _only(values, self._evaluator) if values else None
        if not target or not self._spells(expr, target) or (expr.want == "store" and not accessor):
            return
        if expr.want == "call" and target.kind == "function" and not accessor:
            return  # the arguments do not fit it
        self._link(expr, target)
        source = unit.entities[expr.scope].holder
        if accessor and unit.language.bare_calls:
            self._add(source.node, "CALLS", target.id, expr.line)
        elif expr.want != "import" and source is not target and source.home is not target:
            self._add(source.node, "USES", target.id, expr.line)

    def _spells(self, expr: Expr, target: Entity) -> bool:
        """Whether the expression names the target, and is no variable that happens to hold it."""
        if expr.text == target.name or expr.want == "import" or (expr.op == "member" and not target.id):
            return True
        if expr.op == "member":
            return expr.parts[0] != ABSENT and any(
                v.space for v in self._evaluator.value(self._unit, expr.parts[0])
            )
        bindings = bound_in(self._unit, expr.scope, expr.text)
        return bool(bindings) and all(self._is_import(each.kind, each.value) for each in bindings)

    def _is_import(self, kind: str, value: int) -> bool:
        return kind == "import" or (value != ABSENT and self._unit.expressions[value].op == "module")

    def _import(self, index: int) -> None:
        unit, expr = self._unit, self._unit.expressions[index]
        line, files = expr.line, self._evaluator.rules.included(unit, expr)
        while not files:
            values = self._evaluator.value(unit, index)
            outer = self._evaluator.value(unit, expr.parts[0]) if expr.op == "member" else ()
            files = [file for value in values for file in self._files(value, outer)]
            if expr.op != "member" or expr.parts[0] == ABSENT:
                break
            if (
                not files
                and all(each.kind == "outside" for each in outer)
                and values
                and values[0].kind == "outside"
            ):
                break
            index, expr = expr.parts[0], unit.expressions[expr.parts[0]]
            if not files and any(each.space and not each.space.unit for each in outer):
                break
        for file in files:
            if file is not unit:
                self._add(unit.path, "IMPORTS", file.path, line)
        for value in () if files else values:
            if value.kind == "outside" and (name := self._evaluator.rules.dependency(unit, expr, value.name)):
                self._externals.add(name)

    def _files(self, value: Value, outer: Values) -> list[Unit]:
        """The files that an import leads to: those that it names, not those behind a re-export."""
        if value.space and value.space.unit:
            return [value.space.unit]
        if value.space and not any(each.space and each.space.unit for each in outer):
            return self._of_package(value.space)
        if named := [each.space.unit for each in outer if each.space and each.space.unit]:
            return named
        return [value.entity.unit] if value.entity else []

    def _of_package(self, space: Space) -> list[Unit]:
        files = list(dict.fromkeys(part.unit for part in space.parts))
        used = [file for file in files if file in self._used]
        return used or [
            file for file in files if self._evaluator.rules.family == "go" and file.role != "test"
        ]


def _may_name_constant(expr: Expr, unit: Unit) -> bool:
    language = unit.language
    if expr.op not in ("name", "member"):
        return False
    if expr.want == "declared":  # `{ LIMIT }` also reads the name, in a pattern as in an object.
        is_shorthand = expr.op == "member" or unit.entities[expr.scope].kind == "object"
        return is_shorthand and language.family == "ecmascript"
    if expr.want == "type":
        return language.dynamic or language.family == "c"
    return expr.want != "call" or language.calls_variables


def _only(values: Values, evaluator: Evaluator) -> Entity | None:
    """The class or function that the values name, if they agree."""
    if len(values) == 1:
        entity = values[0].entity if values[0].kind in ("type", "function") else None
    else:
        named = {
            each.entity for each in evaluator.rules.as_named(values) if each.kind in ("type", "function")
        }
        entity = named.pop() if len(named) == 1 else None
    return entity if entity and entity.id else None
