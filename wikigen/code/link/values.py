"""Making and combining values."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from wikigen.code.link.program import Entity, Space, Value, Values

MAX_ALTERNATIVES = 40
TypeArguments = dict[str, Values]


def union(groups: Iterable[Values]) -> Values:
    values: list[Value] = []
    for group in groups:
        values += group
    if len(values) < 2:
        return tuple(values)
    distinct = tuple(dict.fromkeys(values))
    return distinct if len(distinct) <= MAX_ALTERNATIVES else ()


def module(space: Space | None) -> Values:
    return (Value("module", space=space),) if space else ()


@lru_cache(maxsize=1 << 14)  # A few names stand for a large share of all values, which are all kept.
def outside(name: str) -> Values:
    return (Value("outside", name=name),)


def builtin(name: str, *arguments: Values) -> Values:
    value = Value("builtin", name=name)
    return (value.given(arguments) if arguments else value,)


def defined(entity: Entity) -> Value:
    return Value("function", entity) if entity.kind == "function" else Value("type", entity.owner or entity)


def substitute(values: Values, known: Mapping[str, Values]) -> Values:
    """With type parameters replaced by what they are known to be."""
    if not known:
        return values
    return union([_substituted(value, known) for value in values])


def _substituted(value: Value, known: Mapping[str, Values]) -> Values:
    if value.kind == "variable":
        return known.get(value.name) or (value,)
    if value.arguments and value.kind != "function":
        return (value.given([substitute(values, known) for values in value.arguments]),)
    return (value,)


def unify(declared: Values, actual: Values, known: TypeArguments) -> None:
    """Learn what the type parameters in `declared` are from a value that has that type."""
    for wanted in declared:
        if wanted.kind == "variable":
            if actual:
                known.setdefault(wanted.name, actual)
        elif wanted.name == "type":
            classes = tuple(Value("instance", each.entity) for each in actual if each.kind == "type")
            unify(wanted.argument(0), classes, known)
        elif wanted.arguments:
            for each in actual:
                if (each.kind, each.entity, each.name) == (wanted.kind, wanted.entity, wanted.name):
                    for inner, given in zip(wanted.arguments, each.arguments, strict=False):
                        unify(inner, given, known)


def is_generic(values: Values) -> bool:
    return any(value.kind == "variable" or any(map(is_generic, value.arguments)) for value in values)
