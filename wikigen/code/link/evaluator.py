"""The values of expressions, worked out on demand and remembered."""

from collections.abc import Callable
from functools import cached_property

from wikigen.code.facts import ABSENT, Expr
from wikigen.code.link import library
from wikigen.code.link.calls import Calls
from wikigen.code.link.constants import ConstantLookup
from wikigen.code.link.language import Rules
from wikigen.code.link.members import Members, is_getter
from wikigen.code.link.names import ScopeLookup
from wikigen.code.link.program import CLASS_LIKE, Entity, Space, Unit, Value, Values
from wikigen.code.link.values import builtin, defined, module, outside, substitute, union

MAX_CHAIN = 120  # of expressions that wait for each other's values
_PENDING: Values = (Value("outside"),)
_MAX_NAME = 120
_MAX_ELEMENTS = 36  # of a literal; the rest of a long table says nothing new about its type


class Evaluator:
    """For the files of one family of languages."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.names: ScopeLookup = ScopeLookup(self)
        self.members: Members = Members(self)
        self.calls: Calls = Calls(self)
        self.cycles = 0  # counts the values that were asked for while they were being worked out
        self.guesses = 0  # counts the values that were read and rest on what callers pass
        self.failures: dict[str, str] = {}  # the first in each file
        self._depth = 0
        self._expanding: list[Entity] = []

    @cached_property
    def constants(self) -> ConstantLookup:
        return ConstantLookup(self)

    @property
    def doubts(self) -> int:
        """A count of cycles and guesses. A result may be cached only if computing it left this unchanged."""
        return self.cycles + self.guesses

    def value(self, unit: Unit, index: int) -> Values:
        if index == ABSENT:
            return ()
        found = unit.values[index]
        if found is _PENDING or (found is None and self._depth > MAX_CHAIN):
            self.cycles += 1
            return ()
        if found is not None:
            self.guesses += index in unit.provisional
            return found
        expr, guesses = unit.expressions[index], self.guesses
        unit.values[index] = _PENDING
        self._depth += 1
        try:
            found = _OPERATIONS[expr.op](self, unit, expr)
        except MemoryError:
            raise  # A graph with this gap would be cached.
        except Exception as error:  # a syntax error can leave a tree in any shape, and must not end the build
            found = ()
            self.failures.setdefault(unit.path, f"line {expr.line}: {error!r}")
        if found and expr.op in ("name", "member") and expr.want != "import":
            if len(found) > 1:
                found = self.rules.preferred(found, expr.want)
            if found and found[0].kind == "function":
                found = self._accessed(unit, index, found)
        self._depth -= 1
        # In `use a::{a, b}`, finding the first `a` asks for the second too early.
        too_early = not found and expr.want == "import" and expr.op == "member" and self._is_open(unit, expr)
        unit.values[index] = None if too_early else found
        if guesses != self.guesses:
            unit.provisional.add(index)
        return found

    def _is_open(self, unit: Unit, member: Expr) -> bool:
        return member.parts[0] != ABSENT and unit.values[member.parts[0]] in (None, _PENDING)

    def typed(self, unit: Unit, index: int) -> Values:
        """The values that have the type which is written there."""
        return () if index == ABSENT else self.instances(self.value(unit, index))

    def instances(self, types: Values) -> Values:
        return (
            self._instance(types[0]) if len(types) == 1 else union([self._instance(each) for each in types])
        )

    def member(self, receiver: Value, expr: Expr, unit: Unit) -> Values:
        name = expr.text
        if receiver.space:
            return self.names.member(receiver.space, name, expr.want)
        if receiver.kind == "outside":
            return outside(f"{receiver.name}.{name}"[:_MAX_NAME])
        if receiver.kind == "variable":
            return union([self.member(bound, expr, unit) for bound in receiver.argument(0)])
        if name.isdecimal():
            return self._at_position(receiver, int(name[:6]))
        found = self.members.find(receiver, name, expr.want) if receiver.entity else None
        if found is None and receiver.kind == "instance" and receiver.entity and expr.want != "store":
            found = self.members.of_heirs(receiver.entity, name, expr.want)
        if found is None and expr.want != "type":
            found = self.rules.extension(self, receiver, expr, unit)
        if found is not None:
            return found
        if receiver.kind == "function":
            return (receiver,) if name in ("call", "apply") and expr.want == "call" else ()
        if name == "__class__" and receiver.kind == "instance":
            return (Value("type", receiver.entity),)
        return (Value("method", name=name).given([(receiver,)]),) if expr.want == "call" else ()

    def receiver_of(self, function: Entity) -> Values:
        """What `this` is in an extension function, or in a lambda that is run on an object."""
        return self.typed(function.unit, function.definition.receiver) or self.rules.lambda_receiver(
            self, function
        )

    def containers(self, values: Values) -> Values:
        """The values, with each class that is an alias or subclass of a list or map treated as that type."""
        found = []
        for value in values:
            if value.kind == "instance" and value.entity:
                named = self.typed(value.entity.unit, value.entity.definition.type)
                inherited = tuple(
                    each for each in self.members.lineage(value.entity) if each.name in ("list", "map")
                )
                found.append(substitute(named or inherited[:1], self.members.type_arguments(value)))
            elif value.kind == "variable":
                found.append(value.argument(0))
            else:
                found.append((value,))
        return union(found)

    def _instance(self, value: Value) -> Values:
        if value.space and (classes := self.rules.class_of(self, value.space)):
            return self.instances(classes)
        entity = value.entity
        if value.kind == "outside":
            return library.instance_of(value, self.rules.family)
        if entity is None:
            return () if value.space or value.name == "null" else (value,)
        if value.kind == "function":
            return self.calls.as_callable(entity)
        if value.kind != "type":
            return (value,)
        if entity.definition.kind != "type alias":
            return (Value("instance", entity, "", value.arguments, None, value.size),)
        if entity in self._expanding or len(self._expanding) > 20:
            return ()
        self._expanding.append(entity)
        found = substitute(
            self.typed(entity.unit, entity.definition.type), self.members.type_arguments(value)
        )
        self._expanding.pop()
        return found

    def _accessed(self, unit: Unit, index: int, found: Values) -> Values:
        """Reading a property runs it."""
        expr, language = unit.expressions[index], unit.language
        if not (first := found[0].entity):
            return found
        if language.bare_calls and expr.want == "value" and first.id:
            run = [
                v for v in found if v.entity and all(each.optional for each in v.entity.definition.parameters)
            ]
        elif (expr.op == "member" or language.implicit_self) and is_getter(first):
            run = list(found)
        else:
            return found
        if len({each.entity for each in run}) == 1 and run[0].entity:
            unit.accessors[index] = run[0].entity
        return (
            union([self.calls.returned(v, unit, None) for v in run if v.kind == "function"]) if run else found
        )

    def _name(self, unit: Unit, expr: Expr) -> Values:
        found = self.names.lookup(unit.entities[expr.scope], expr.text, expr.at, expr.want)
        return outside(expr.text) if found is None else found

    def _member(self, unit: Unit, expr: Expr) -> Values:
        receivers = self.value(unit, expr.parts[0])
        found = []
        for receiver in receivers:
            is_alias = (
                receiver.kind == "type"
                and receiver.entity
                and receiver.entity.definition.kind == "type alias"
            )
            for each in self._instance(receiver) if is_alias else (receiver,):
                found.append(self.member(each, expr, unit))
        return found[0] if len(found) == 1 else union(found)

    def _self(self, unit: Unit, expr: Expr) -> Values:
        entity: Entity | None = unit.entities[expr.scope]
        on_class = expr.op == "self_type"
        while entity:
            if entity.kind == "function":
                on_class = on_class or entity.has("static")
                if expr.op == "self" and (receivers := self.receiver_of(entity)):
                    return receivers
                if self.rules.has_own_this(entity):
                    return (Value("instance", entity),) if entity.attached else ()
            if entity.kind == "extension" and entity.scope.owner != ABSENT and expr.op != "super":
                return (self.value if on_class else self.typed)(unit, entity.scope.owner)
            if entity.owner or entity.kind in CLASS_LIKE:
                kind = "super" if expr.op == "super" else "type" if on_class else "instance"
                return (Value(kind, entity.owner or entity),)  # type: ignore[arg-type]
            entity = entity.parent
        return ()

    def _index(self, unit: Unit, expr: Expr) -> Values:
        found: list[Values] = []
        for value in self.value(unit, expr.parts[0]):
            if value.kind in ("type", "outside"):
                found.append((value.given([self.typed(unit, part) for part in expr.parts[1:]]),))
            elif value.kind == "function":
                found.append((value,))
            elif special := self.calls.special(value, "__getitem__", unit):
                found.append(special)
            else:
                found += [
                    library.content(each) for each in self.containers((value,)) if each.kind == "builtin"
                ]
        return union(found)

    def _either(self, unit: Unit, expr: Expr) -> Values:
        return union([self.value(unit, part) for part in expr.parts[:_MAX_ELEMENTS]])

    def _choice(self, unit: Unit, expr: Expr) -> Values:
        found = [self.value(unit, part) for part in expr.parts]
        is_open = (
            any(found) and not all(found) and any(v.kind == "function" for values in found for v in values)
        )
        return union([*found, builtin("callable")] if is_open else found)

    def _list(self, unit: Unit, expr: Expr) -> Values:
        if expr.want == "type":  # the parameters in `Callable[[A, B], C]`
            return builtin("tuple", *[self.typed(unit, part) for part in expr.parts])
        held = self._either(unit, expr)
        return builtin("map", (), held) if expr.text == "map" else builtin("list", held)

    def _tuple(self, unit: Unit, expr: Expr) -> Values:
        if expr.want == "type" and unit.language.has_docstrings:  # `except (A, B)`
            return self._either(unit, expr)
        return builtin("tuple", *[self.value(unit, part) for part in expr.parts[:_MAX_ELEMENTS]])

    def _generic(self, unit: Unit, expr: Expr) -> Values:
        if expr.text == "typeof":
            return tuple(each for each in self._either(unit, expr) if each.kind != "type")
        held = [self.typed(unit, part) for part in expr.parts]
        return builtin(expr.text, *([(), *held] if expr.text == "map" and len(held) == 1 else held))

    def _element(self, unit: Unit, expr: Expr) -> Values:
        values = self.value(unit, expr.parts[0])
        values = union([self.calls.special(each, "__iter__", unit) or (each,) for each in values])
        stepped = union([self.calls.special(each, "__next__", unit) for each in values])
        return stepped or union(
            [library.element(each, self.rules.family) for each in self.containers(values)]
        )

    def _entry(self, unit: Unit, expr: Expr) -> Values:
        values = [each for each in self.containers(self.value(unit, expr.parts[0])) if each.kind == "builtin"]
        keys = union([each.argument(0) for each in values if each.name == "map"])
        return builtin("tuple", keys, union([library.content(each) for each in values]))

    def _item(self, unit: Unit, expr: Expr) -> Values:
        position, values = int(expr.text), self.value(unit, expr.parts[0])
        if self.rules.family == "go":  # `value, ok := table[key]`
            return union(
                [v.argument(position) if v.name == "tuple" else (() if position else (v,)) for v in values]
            )
        return union([self._at_position(each, position) for each in values])

    def _at_position(self, value: Value, position: int) -> Values:
        if value.entity is None:
            return (
                value.argument(position)
                if value.name == "tuple"
                else library.element(value, self.rules.family)
            )
        fields = value.entity.definition.parameters
        if value.kind == "function" or not 0 <= position < len(fields):
            return ()
        return substitute(
            self.typed(value.entity.unit, fields[position].type), self.members.type_arguments(value)
        )

    def _unwrap(self, unit: Unit, expr: Expr) -> Values:
        return union([each.argument(0) for each in self.value(unit, expr.parts[0]) if each.name == "option"])

    def _variant(self, unit: Unit, expr: Expr) -> Values:
        constructors = self.value(unit, expr.parts[1])
        if any(
            each.kind == "outside" and library.function_meaning(each.name) == "option"
            for each in constructors
        ):
            return self._unwrap(unit, expr)
        return union(
            [self._at_position(each, int(expr.text)) for each in constructors if each.kind == "type"]
        )

    def _enter(self, unit: Unit, expr: Expr) -> Values:
        special = self.calls.special
        return union(
            special(each, "__enter__", unit) or special(each, "__aenter__", unit) or library.element(each)
            for each in self.value(unit, expr.parts[0])
        )

    def _definition(self, unit: Unit, expr: Expr) -> Values:
        entity = unit.entities[expr.parts[0]]
        if entity.kind == "namespace":
            entity.space = entity.space or Space(entity.scope.name, [entity])
            return module(entity.space)
        return (Value("instance", entity) if entity.kind == "object" else defined(entity),)


_OPERATIONS: dict[str, Callable[[Evaluator, Unit, Expr], Values]] = {
    "name": Evaluator._name,
    "member": Evaluator._member,
    "call": lambda self, unit, expr: self.calls.result(unit, expr),
    "new": lambda self, unit, expr: self.calls.result(unit, expr),
    "instance": lambda self, unit, expr: self.typed(unit, expr.parts[0]),
    "self": Evaluator._self,
    "self_type": Evaluator._self,
    "super": Evaluator._self,
    "index": Evaluator._index,
    "either": Evaluator._choice,
    "list": Evaluator._list,
    "tuple": Evaluator._tuple,
    "generic": Evaluator._generic,
    "literal": lambda self, unit, expr: builtin(expr.text) if expr.text else (),
    "pair": lambda self, unit, expr: self.value(unit, expr.parts[1]),
    "pairs": lambda self, unit, expr: (),
    "annotation": lambda self, unit, expr: (),
    "keyword": Evaluator._either,
    "spread": lambda self, unit, expr: (),
    "element": Evaluator._element,
    "entry": Evaluator._entry,
    "item": Evaluator._item,
    "unwrap": Evaluator._unwrap,
    "variant": Evaluator._variant,
    "enter": Evaluator._enter,
    "definition": Evaluator._definition,
    "argument": lambda self, unit, expr: self.calls.argument(unit, expr),
    "module": lambda self, unit, expr: self.rules.resolve(self, unit.entities[expr.scope], expr),
    "expected": lambda self, unit, expr: self.calls.expected(unit, expr),
}
