"""How arguments meet parameters, and which of several functions of one name they fit."""

from wikigen.code.facts import ABSENT, Expr
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import Entity, Unit, Value, Values

_PRIMITIVES = {
    name: kind
    for kind, names in {
        "text": "String string",
        "whole": "int Int Integer",
        "wide": "long Long short Short byte Byte size_t unsigned uint ulong",
        "real": "double Double float Float decimal",
        "truth": "boolean Boolean bool",
        "letter": "char Char Character",
    }.items()
    for name in names.split()
}
_NUMBERS = ("whole", "wide", "real", "letter")
_ANYTHING = ("Object", "object", "Any", "AnyRef")
_NO, _MAYBE, _CONVERTS, _EXACT = range(4)


def passed_to(callee: Value, unit: Unit, call: Expr) -> list[tuple[int, int]]:
    """Pairs of a parameter's position and the expression that it is given."""
    assert callee.entity
    parameters = callee.entity.definition.parameters
    pairs: list[tuple[int, int]] = []
    position = _first_position(callee)
    arguments = call.parts[1:]
    if call.text == "trailing":
        arguments = arguments[:-1]
        pairs += [(len(parameters) - 1, call.parts[-1]) for last in parameters[-1:] if last.type != ABSENT]
    for argument in arguments:
        expr = unit.expressions[argument] if argument != ABSENT else None
        if expr and expr.op == "keyword":
            pairs += [(n, argument) for n, each in enumerate(parameters) if each.name == expr.text]
        elif (expr and expr.op == "spread") or position >= len(parameters):
            position = len(parameters)
        elif position < 0:
            position += 1
        elif not parameters[position].rest:
            pairs.append((position, argument))
            position += 1
    return pairs


def _first_position(callee: Value) -> int:
    """Below 0 where the object itself is the first argument, and 1 where it is the first parameter."""
    function, receivers = callee.entity, callee.argument(0)
    assert function
    if function.has("this"):
        return int(bool(receivers) and receivers[0].kind != "type")
    if not receivers or receivers[0].kind != "type":
        return 0
    if function.unit.language.has_docstrings:
        return 0 if function.is_decorated("staticmethod", "classmethod") else -1
    return -int(function.has("&self"))


def best_overloads(evaluator: Evaluation, unit: Unit, call: Expr, candidates: list[Value]) -> list[Value]:
    """Those that nothing known of the arguments rules out. More than one means that the call is ambiguous."""
    fitting = [each for each in candidates if _takes(each, len(call.parts) - 1)]
    fitting = list(dict.fromkeys(_with_body(evaluator, each, candidates) for each in fitting))
    if len(fitting) < 2:
        return fitting
    scored = [(each, _scores(evaluator, unit, call, each)) for each in fitting]
    scored = [(each, scores) for each, scores in scored if _NO not in scores]
    sure = [(each, scores) for each, scores in scored if _MAYBE not in scores and not _has_rest(each)]
    exact = [each for each, scores in sure if all(score == _EXACT for score in scores)]
    if len(exact) > 1:  # one that needs no default values goes first
        exact = [e for e in exact if e.entity and len(e.entity.definition.parameters) == len(call.parts) - 1]
    return exact or [each for each, _ in scored]


def _takes(callee: Value, count: int) -> bool:
    assert callee.entity
    if callee.kind == "type" and not callee.entity.has("primary"):
        return True
    parameters = callee.entity.definition.parameters[max(0, _first_position(callee)) :]
    return sum(not each.optional for each in parameters) <= count and (
        count <= len(parameters) or _has_rest(callee)
    )


def _has_rest(callee: Value) -> bool:
    return bool(callee.entity and any(each.rest for each in callee.entity.definition.parameters))


def _with_body(evaluator: Evaluation, callee: Value, candidates: list[Value]) -> Value:
    """A prototype stands for the function that it declares."""
    if not callee.entity or callee.entity.id:
        return callee
    signature = evaluator.members.signature
    wanted = signature(callee.entity)
    bodies = [each for each in candidates if each.entity and each.entity.id]
    same = [each for each in bodies if each.entity and signature(each.entity) == wanted]
    same = same or [
        each for each in bodies if each.entity and len(each.entity.definition.parameters) == len(wanted)
    ]
    return same[0] if len(same) == 1 else callee


def _scores(evaluator: Evaluation, unit: Unit, call: Expr, callee: Value) -> list[int]:
    function = callee.entity
    assert function
    return [
        _fit(evaluator, evaluator.value(unit, argument), function, position)
        for position, argument in passed_to(callee, unit, call)
    ]


def _fit(evaluator: Evaluation, given: Values, function: Entity, position: int) -> int:
    declared = evaluator.typed(function.unit, function.definition.parameters[position].type)
    if len(given) != 1 or len(declared) != 1:
        return _MAYBE
    actual, wanted = given[0], declared[0]
    if (
        wanted.kind == "variable"
        or wanted.name in _ANYTHING
        or actual.kind not in ("instance", "builtin", "function")
    ):
        return _MAYBE
    has, wants = _PRIMITIVES.get(actual.name), _PRIMITIVES.get(wanted.name)
    if actual.kind == "function":
        return _NO if wants else _MAYBE
    if actual.entity is wanted.entity and actual.name == wanted.name != "?":
        return _MAYBE if actual.name in ("list", "map", "callable") else _EXACT  # these stand for many types
    if has and wants:
        if has == wants and has != "wide" and has != "real":
            return _EXACT
        return _CONVERTS if has in _NUMBERS and wants in _NUMBERS else _NO
    if evaluator.rules.converts_implicitly or actual.name in ("?", "null"):
        return _MAYBE
    if actual.entity and wanted.entity:
        return _CONVERTS if evaluator.members.inherits(actual.entity, wanted.entity) else _NO
    if actual.entity:
        return (
            _MAYBE
            if not wants and any(not e.entity for e in evaluator.members.lineage(actual.entity))
            else _NO
        )
    return _NO if wanted.entity or wants else _MAYBE
