"""Which constant a name means, through imports, re-exports and includes."""

from dataclasses import dataclass

from wikigen.code.facts import ABSENT, EXPORT_SCOPE, Binding, Constant, Expr
from wikigen.code.link.declarations import Declaration, Declarations
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import Entity, Unit

_MAX_HOPS = 8  # from one import or re-export to the next


@dataclass(frozen=True, eq=False)
class LinkedConstant:
    id: str
    scope: Entity
    facts: Constant


class ConstantLookup:
    """For the files of one family of languages."""

    def __init__(self, evaluator: Evaluation) -> None:
        self._evaluator, self._rules = evaluator, evaluator.rules
        self._declarations = Declarations(evaluator)
        self._of_unit: dict[Unit, list[LinkedConstant]] = {}
        self._bound: dict[int, list[LinkedConstant]] = {}  # by the identity of a binding, which scopes share
        self._global: dict[str, list[LinkedConstant]] = {}
        self._are_data: dict[LinkedConstant, bool] = {}
        for unit in self._rules.units:
            self._add(unit)
        self.names = self._with_aliases(
            {each.name for unit in self._rules.units for each in unit.facts.constants}
        )

    def of(self, unit: Unit) -> list[LinkedConstant]:
        """In the order of the source."""
        return [each for each in self._of_unit[unit] if self._is_data(each)]

    def named(self, unit: Unit, expr: Expr) -> list[LinkedConstant]:
        """Several only where one scope sets the name more than once, as for each platform."""
        found = self._meant(unit, expr, _MAX_HOPS) if expr.text in self.names else []
        if len({each.scope for each in found}) != 1:
            return []
        return [each for each in dict.fromkeys(found) if self._is_data(each)]

    def _add(self, unit: Unit) -> None:
        taken = {entity.id for entity in unit.entities} if unit.facts.constants else set()
        self._of_unit[unit] = []
        for facts in unit.facts.constants:
            constant = LinkedConstant(f"{unit.path}::{facts.id}", unit.entities[facts.scope], facts)
            if constant.id in taken:  # A component or a route's handler got its name after the file was read.
                continue
            self._of_unit[unit].append(constant)
            for binding in _bindings(constant):
                self._bound.setdefault(id(binding), []).append(constant)
            if not facts.bound_in:
                self._global.setdefault(facts.name, []).append(constant)

    def _with_aliases(self, names: set[str]) -> set[str]:
        """Only these are looked up, which spares nearly every name in the code a second lookup."""
        renamed = [
            (alias, original.text)
            for unit in (self._rules.units if names else ())
            for entity in unit.entities
            for alias, bindings in entity.scope.bindings.items()
            if (original := _passed_on(entity, alias, bindings[0])) and original.text != alias
        ]
        for _ in range(_MAX_HOPS):
            names |= {alias for alias, original in renamed if original in names}
        return names

    def _meant(self, unit: Unit, expr: Expr, hops: int) -> list[LinkedConstant]:
        declared = self._declarations.of(unit, expr)
        seen = [(entity, binding) for entity, binding in declared if self._rules.can_name(unit, entity.unit)]
        if not seen:
            everywhere = self._global.get(expr.text, ()) if expr.op == "name" else ()
            return [each for each in everywhere if self._rules.can_name(unit, each.scope.unit)]
        found = self._declared(seen, expr.text, hops)
        if not found and len(seen) < len(declared):
            # A header declares it, and a file that nothing includes gives it its value.
            found = [each for each in self._declared(declared, expr.text, hops) if _is_shared(each)]
        return found

    def _declared(self, declarations: list[Declaration], name: str, hops: int) -> list[LinkedConstant]:
        found = []
        for entity, binding in declarations:
            if own := self._bound.get(id(binding)):
                found += own
            elif hops and (original := _passed_on(entity, name, binding)):
                found += self._meant(entity.unit, original, hops - 1)
        return found

    def _is_data(self, constant: LinkedConstant) -> bool:
        """Whether it is more than another name for a function or for an import."""
        if constant not in self._are_data:
            value = next((binding.value for binding in _bindings(constant)), ABSENT)
            self._are_data[constant] = value == ABSENT or not self._is_code(constant.scope.unit, value)
        return self._are_data[constant]

    def _is_code(self, unit: Unit, index: int) -> bool:
        if _is_required(unit, index):
            return True
        if unit.expressions[index].op not in ("name", "member", "definition"):
            return False
        values = self._evaluator.value(unit, index)
        return bool(values) and all(each.kind in ("function", "module") for each in values)


def _bindings(constant: LinkedConstant) -> list[Binding]:
    """`exports.LIMIT = 3` is bound as every export is, like an import."""
    entities, facts = constant.scope.unit.entities, constant.facts
    return [
        binding
        for scope in facts.bound_in
        for binding in entities[scope].scope.bindings.get(facts.name, ())
        if binding.kind == "variable" or scope == EXPORT_SCOPE
    ]


def _passed_on(entity: Entity, name: str, binding: Binding) -> Expr | None:
    """What an import, a `require` or an entry such as `{ LIMIT }` stands for."""
    expr = entity.unit.expressions[binding.value] if binding.value != ABSENT else None
    if expr is None or expr.op not in ("name", "member"):
        return None
    is_listed = entity.kind == "object" and expr.text == name
    return expr if binding.kind == "import" or is_listed or _is_required(entity.unit, binding.value) else None


def _is_required(unit: Unit, index: int) -> bool:
    while index != ABSENT and unit.expressions[index].op == "member":
        index = unit.expressions[index].parts[0]
    return index != ABSENT and unit.expressions[index].op == "module"


def _is_shared(constant: LinkedConstant) -> bool:
    return not constant.facts.signature.startswith("static ")
