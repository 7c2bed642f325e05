"""Link the files of one family of languages: attach methods to their types, then work out every value."""

from collections.abc import Iterator

from wikigen.code.facts import ABSENT, Expr
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.language import Rules
from wikigen.code.link.overloads import passed_to
from wikigen.code.link.program import Entity, Unit, Values
from wikigen.code.link.values import union

_Passed = tuple[tuple[Entity, int], Values]  # a function's parameter, and one argument for it
_ROUNDS = 5  # how many functions an argument is followed through


def link(rules: Rules) -> Evaluator:
    evaluator = Evaluator(rules)
    _attach(evaluator, rules.units)
    for unit in rules.units:
        for index in unit.facts.imports:
            evaluator.value(unit, index)
    dynamic = [unit for unit in rules.units if unit.language.dynamic]
    evaluator.members.note_heirs([each for unit in dynamic for each in unit.entities if each.kind == "class"])
    _follow_arguments(evaluator, dynamic)
    _note_decorators(evaluator, dynamic)
    return evaluator


def _attach(evaluator: Evaluator, units: list[Unit]) -> None:
    owned = [entity for unit in units for entity in unit.entities if entity.scope.owner != ABSENT]
    for entity, values in [(each, evaluator.value(each.unit, each.scope.owner)) for each in owned]:
        owner = _owner(evaluator, values) or evaluator.rules.unknown_owner(entity, values)
        if owner and entity.kind == "function":
            entity.owner = owner
            owner.attach(entity)
        elif owner:
            owner.absorb(entity)
    # What was looked up so far did not see these members.
    for unit in units if owned else ():
        unit.values = [None] * len(unit.values)
        unit.provisional.clear()
        unit.accessors.clear()
    evaluator.names.forget()
    evaluator.members.forget()


def _owner(evaluator: Evaluator, values: Values) -> Entity | None:
    values = tuple(each for each in values if each.entity and each.entity.kind != "function") or values
    if len(values) != 1:
        return None
    found = values if values[0].kind == "function" else evaluator.instances(values)
    return (found[0].entity.owner or found[0].entity) if len(found) == 1 and found[0].entity else None


def _follow_arguments(evaluator: Evaluator, units: list[Unit]) -> None:
    """Give each parameter without a type what the calls of its function pass, until nothing new is learnt."""
    calls = [(unit, e) for unit in units for e in unit.expressions if e.op in ("call", "new") and e.parts[1:]]
    settled: list[_Passed] = []
    for _ in range(_ROUNDS):
        provisional: list[_Passed] = []
        again = []
        for unit, call in calls:
            guesses = evaluator.guesses
            found = list(_passed(evaluator, unit, call))
            if guesses == evaluator.guesses:
                settled += found
            else:
                provisional += found
                again.append((unit, call))
        given: dict[tuple[Entity, int], list[Values]] = {}
        for parameter, values in settled + provisional:
            given.setdefault(parameter, []).append(values)
        passed = {parameter: _agreed(each) for parameter, each in given.items()}
        if passed == evaluator.calls.passed:
            return
        evaluator.calls.passed, calls = passed, again
        for unit in evaluator.rules.units:
            for index in unit.provisional:
                unit.values[index] = None
                unit.accessors.pop(index, None)
            unit.provisional.clear()


def _note_decorators(evaluator: Evaluator, units: list[Unit]) -> None:
    calls = [
        (unit, e) for unit in units for e in unit.expressions if e.op == "call" and e.text == "decorates"
    ]
    for unit, call in calls:
        given = list(_given(evaluator, unit, call))
        for decorator, position, argument in given if len(given) == 1 else ():
            key = (decorator, decorator.definition.parameters[position].name)
            functions = [each.entity for each in evaluator.value(unit, argument) if each.kind == "function"]
            evaluator.calls.decorated.setdefault(key, []).extend(filter(None, functions))


def _given(evaluator: Evaluator, unit: Unit, call: Expr) -> Iterator[tuple[Entity, int, int]]:
    """Each function that the call may run, with a parameter's position and its argument."""
    for callee in evaluator.calls.targets(unit, call):
        function = callee.entity
        # A test's stand-ins say nothing about the product.
        if (
            callee.kind == "function"
            and function
            and (unit.role == "product" or function.unit.role != "product")
        ):
            yield from ((function, *pair) for pair in passed_to(callee, unit, call))


def _passed(evaluator: Evaluator, unit: Unit, call: Expr) -> Iterator[_Passed]:
    for function, position, argument in _given(evaluator, unit, call):
        if function.definition.parameters[position].type == ABSENT:
            values = evaluator.value(unit, argument)
            if values or unit.entities[call.scope].holder is not function:
                yield (function, position), values


def _agreed(given: list[Values]) -> Values:
    """The values that callers pass. If any argument is unknown, only instances are kept, not functions."""
    values = union(given)
    return values if all(given) else tuple(each for each in values if each.kind == "instance")
