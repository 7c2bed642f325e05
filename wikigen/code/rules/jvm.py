"""Java, Kotlin and Scala, which share one tree of packages."""

import re
from collections.abc import Iterator

from wikigen.code.facts import ABSENT, Expr, Want
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import Entity, Unit, Value, Values
from wikigen.code.link.values import defined
from wikigen.code.rules.conventions import is_conventional
from wikigen.code.rules.lookups import entities_of
from wikigen.code.rules.packages import PackageRules, fitting_extensions

_ACCESSOR = re.compile(r"(get|set|is)[A-Z]")
_SPECIAL = frozenset(
    [
        "toString",
        "equals",
        "hashCode",
        "clone",
        "finalize",
        "readObject",
        "writeObject",
        "readResolve",
        "writeReplace",
        "apply",
        "unapply",
        "update",
    ]
)


class JvmRules(PackageRules):
    family = "jvm"
    redeclares = True
    standard = ("java", "javax", "jdk", "kotlin", "scala", "collection")

    def sees_outer_packages(self, unit: Unit) -> bool:
        return unit.language.name == "Scala"

    def imports_nearby(self, unit: Unit) -> bool:
        return unit.language.name == "Scala"

    def library_name(self, names: list[str]) -> str:
        packages = [
            name
            for name in names[: 3 if names[0] == "com" or names[1:2] == ["apache"] else 2]
            if name.islower()
        ]
        return ".".join(packages)

    def reachable(self, unit: Unit, values: Values | None) -> Values | None:
        if not values:
            return values
        hidden = [
            v
            for v in values
            if v.kind == "function" and v.entity and v.entity.unit is not unit and v.entity.has("private")
        ]
        return (
            values if unit.language.name == "Scala" else tuple(v for v in values if v not in hidden) or None
        )

    def preferred(self, values: Values, want: Want) -> Values:
        """A Scala class and its companion have one name."""
        objects = tuple(each for each in values if _is_object(each))
        if want == "type":
            return tuple(each for each in values if each not in objects) or values
        return objects or values if want == "value" else values

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        found: list[Value] = []
        for each in written:
            if _is_object(each) and each.entity:
                found += evaluator.members.find(each, each.entity.unit.language.call_member, "call") or ()
            elif each.kind != "type" or call.op == "new" or unit.language.name == "Kotlin":
                found.append(each)
        classes = [
            each for each in written if each.kind == "type" and not _is_object(each) and each not in found
        ]
        has_apply = bool(found)
        return (
            *found,
            *(each for each in classes if each.entity and (each.entity.has("case") or not has_apply)),
        )

    def further_member(self, evaluator: Evaluation, receiver: Value, name: str, want: Want) -> Values | None:
        entity = receiver.entity
        if not entity or entity.unit.language.name != "Kotlin" or entity.has("companion"):
            return None
        for bindings in entity.scope.bindings.values():
            if bindings[0].kind == "type" and (inner := entity.unit.defined(bindings[0].definition)).has(
                "companion"
            ):
                return evaluator.members.own(inner, name, want)
        return None

    def lambda_receiver(self, evaluator: Evaluation, function: Entity) -> Values:
        """Kotlin's `with(object) {...}`, `object.apply {...}` and `object.run {...}`."""
        unit, place = function.unit, function.definition.expected
        if unit.language.name != "Kotlin" or place == ABSENT or unit.expressions[place].op != "expected":
            return ()
        callee, first, *_ = unit.expressions[unit.expressions[place].parts[0]].parts
        for each in evaluator.value(unit, callee):
            if each.kind == "outside" and each.name == "with":
                return evaluator.value(unit, first)
            if each.kind == "method" and each.name in ("apply", "run"):
                return each.argument(0)
        return ()

    def extension(self, evaluator: Evaluation, receiver: Value, expr: Expr, unit: Unit) -> Values | None:
        if unit.language.name == "Java" or receiver.kind not in ("instance", "builtin"):
            return None
        in_scope = entities_of(evaluator.names.lookup(unit.entities[expr.scope], expr.text, expr.at, "call"))
        extensions = [
            (each, each.definition.receiver) for each in in_scope if each.definition.receiver != ABSENT
        ]
        return fitting_extensions(evaluator, receiver, extensions)

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        if entity.unit.language.name != "Java" or entity.parent is None:
            return not entity.has("private") and not entity.has("internal")
        in_interface = entity.parent.definition.kind == "interface" and not entity.has("private")
        return in_interface or entity.has("public") or entity.has("protected")

    def can_start(self, function: Entity) -> bool:
        return super().can_start(function) or bool(function.home and _is_object(defined(function.home)))

    def entry_points(self, evaluator: Evaluation) -> Iterator[Entity]:
        yield from super().entry_points(evaluator)
        for entity in self.symbols():
            is_app = _is_object(defined(entity)) and any(
                base.name == "App" for base in evaluator.members.bases(entity)
            )
            if is_app or entity.is_decorated("main"):
                yield from (entity, entity.unit.top)

    def is_special(self, function: Entity) -> bool:
        if function.name in _SPECIAL or any(map(function.has, ("operator", "implicit", "actual"))):
            return True
        # Serializers, mappers and templates reach a bean's accessors by the name of the property.
        is_accessor = function.has("public") and bool(_ACCESSOR.match(function.name))
        return is_accessor or is_conventional(function)


def _is_object(value: Value) -> bool:
    return value.kind == "type" and value.entity is not None and value.entity.definition.kind == "object"
