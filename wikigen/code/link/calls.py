"""Which function a call runs, what it returns, and what its parameters are given."""

from operator import attrgetter

from wikigen.code.facts import ABSENT, Expr
from wikigen.code.link import library
from wikigen.code.link.language import Evaluation
from wikigen.code.link.members import PLAIN_BASES
from wikigen.code.link.names import bound_in
from wikigen.code.link.overloads import best_overloads, passed_to
from wikigen.code.link.program import Entity, Unit, Value, Values
from wikigen.code.link.values import builtin, is_generic, substitute, unify, union

_GENERATES_CONSTRUCTOR = ("dataclass", "define", "frozen", "attrs", "s")
_CALLED_INDIRECTLY = frozenset({"instance", "variable"})
_KIND, _NAME = attrgetter("kind"), attrgetter("name")


class Calls:
    def __init__(self, evaluator: Evaluation) -> None:
        self._evaluator = evaluator
        self.passed: dict[tuple[Entity, int], Values] = {}  # what callers give to parameters without a type
        self.decorated: dict[tuple[Entity, str], list[Entity]] = {}  # by a decorator and its parameter

    def targets(self, unit: Unit, call: Expr) -> list[Value]:
        """The functions that the call may run, and the classes that it may build without a constructor."""
        found: list[Value] = []
        for callee in self._callees(unit, call):
            if callee.kind == "function":
                found.append(callee)
            elif callee.kind in ("type", "super") and callee.entity:
                found += self._constructors(unit, call, callee)
        return self._best(unit, call, found)

    def called(self, unit: Unit, call: Expr) -> list[Entity]:
        """What the call runs. Nothing where that is unknown or ambiguous."""
        if self.decorated and (wrapped := self._wrapped_by(unit, call)):
            return wrapped
        if not (found := self.targets(unit, call)):
            return []
        if "callable" in map(_NAME, self._evaluator.value(unit, call.parts[0])):
            return []
        targets = list({each.entity: None for each in found if each.entity})
        return targets if len(targets) < 2 or _runs_each(unit, call) else []

    def _wrapped_by(self, unit: Unit, call: Expr) -> list[Entity]:
        """A decorator makes one wrapper for each function, so the call in it runs every one of them."""
        callee = unit.expressions[call.parts[0]]
        is_name = call.parts[0] != ABSENT and callee.op == "name"
        bindings = bound_in(unit, callee.scope, callee.text) if is_name else []
        if len(bindings) != 1 or bindings[0].kind != "parameter" or bindings[0].definition == ABSENT:
            return []
        return self.decorated.get((unit.defined(bindings[0].definition), callee.text), [])

    def result(self, unit: Unit, call: Expr) -> Values:
        evaluator = self._evaluator
        found: list[Values] = []
        callees = self._callees(unit, call)
        for callee in self._best(unit, call, [each for each in callees if each.kind == "function"]):
            if call.op == "new":  # a JavaScript function that serves as a class
                found.append((Value("instance", callee.entity),))
            elif callee.entity and callee.entity.has("curried"):
                found.append(builtin("callable", self.returned(callee, unit, call)))
            else:
                found.append(self.returned(callee, unit, call))
        for callee in callees:
            if callee.kind == "type":
                found.append(evaluator.instances((callee,)))
            elif callee.kind == "outside":
                found.append(self._outside_result(callee, unit, call))
            elif callee.kind == "method":
                found += [self._method_result(each, callee.name, unit, call) for each in callee.argument(0)]
            elif callee.name == "callable":
                found.append(callee.argument(0))
        return found[0] if len(found) == 1 else union(found)

    def returned(self, callee: Value, unit: Unit, call: Expr | None) -> Values:
        function, evaluator = callee.entity, self._evaluator
        assert function
        home, definition = function.unit, function.definition
        if definition.type == ABSENT:
            return self._inferred(callee, unit, call)
        declared = evaluator.typed(home, definition.type)
        if home.expressions[definition.type].op == "self_type":
            declared = (Value("variable", name="Self").given([declared]),)
        if not is_generic(declared):
            return declared
        known = evaluator.members.known_to(callee)
        if call:
            written = unit.expressions[call.parts[0]]
            if written.op == "index" and not unit.language.dynamic:
                given = [evaluator.typed(unit, part) for part in written.parts[1:]]
                known |= dict(zip(definition.type_parameters, given, strict=False))
            for position, argument in passed_to(callee, unit, call):
                wanted = evaluator.typed(home, definition.parameters[position].type)
                if is_generic(wanted):
                    unify(wanted, evaluator.value(unit, argument), known)
        return substitute(declared, known)

    def special(self, receiver: Value, name: str, unit: Unit) -> Values:
        """What one of Python's special methods returns."""
        if receiver.kind != "instance" or not unit.language.has_docstrings:
            return ()
        methods = self._evaluator.members.find(receiver, name, "call") or ()
        return union([self.returned(each, unit, None) for each in methods if each.kind == "function"])

    def as_callable(self, function: Entity) -> Values:
        """A function's type: what it returns, then what it takes."""
        typed, definition = self._evaluator.typed, function.definition
        taken = [typed(function.unit, each.type) for each in definition.parameters]
        return builtin("callable", typed(function.unit, definition.type), *taken)

    def argument(self, unit: Unit, expr: Expr) -> Values:
        """A parameter that has no declared type."""
        evaluator, function, position = self._evaluator, unit.entities[expr.scope], int(expr.text)
        for wanted in evaluator.value(unit, function.definition.expected):
            for signature in self._signatures(wanted):
                if found := signature.argument(position + 1):
                    return found
        default = evaluator.value(unit, expr.parts[0])
        if not unit.language.dynamic:  # a default function is only one of those that may be passed
            return (*default, *builtin("callable")) if default and default[0].kind == "function" else default
        if (injected := evaluator.rules.injected(evaluator, function, position)) is not None:
            return injected
        evaluator.guesses += 1
        return union([default, self.passed.get((function, position), ())])

    def expected(self, unit: Unit, expr: Expr) -> Values:
        """The declared type of the parameter that an argument goes to."""
        evaluator, call = self._evaluator, unit.expressions[expr.parts[0]]
        for callee in evaluator.value(unit, call.parts[0]):
            if callee.kind == "method" and callee.name in library.SCOPE_FUNCTIONS:
                return builtin("callable", (), callee.argument(0))
            if callee.kind == "method":
                receivers = evaluator.containers(callee.argument(0))
                return union([library.callback_of(each, callee.name) for each in receivers])
        targets = self.targets(unit, call)
        if len(targets) != 1 or targets[0].kind != "function" or not (function := targets[0].entity):
            return ()
        for position, argument in passed_to(targets[0], unit, call):
            if argument == call.parts[int(expr.text) + 1]:
                declared = evaluator.typed(function.unit, function.definition.parameters[position].type)
                return substitute(declared, evaluator.members.known_to(targets[0]))
        return ()

    def _signatures(self, wanted: Value) -> Values:
        if wanted.kind == "variable":
            return tuple(each for each in wanted.argument(0) if each.name == "callable")
        if wanted.entity is None:
            return (wanted,) if wanted.name == "callable" else ()
        methods = self._evaluator.members.find(wanted, "()", "call") or _only_abstract_method(wanted.entity)
        known = self._evaluator.members.type_arguments(wanted)
        return union(
            [substitute(self.as_callable(each.entity), known) for each in methods[:1] if each.entity]
        )

    def _callees(self, unit: Unit, call: Expr) -> Values:
        evaluator = self._evaluator
        callees = evaluator.rules.callees(evaluator, unit, call, evaluator.value(unit, call.parts[0]))
        if call.text == "raise":
            return tuple(each for each in callees if each.kind == "type")
        if _CALLED_INDIRECTLY.isdisjoint(map(_KIND, callees)):
            return callees
        found = []
        for each in callees:
            if each.kind == "instance" and each.entity:
                name = each.entity.unit.language.call_member
                found.append(evaluator.members.find(each, name, "call") or evaluator.containers((each,)))
            else:
                found.append(each.argument(0) if each.kind == "variable" else (each,))
        return union(found)

    def _best(self, unit: Unit, call: Expr, found: list[Value]) -> list[Value]:
        if unit.language.overloads:
            return best_overloads(self._evaluator, unit, call, found)
        if len(found) > 1:  # the signatures of one function stand for its body
            bodies = {
                (v.entity.parent, v.entity.name) for v in found if v.entity and v.entity.definition.has_body
            }
            return [
                v
                for v in found
                if v.entity
                and (v.entity.definition.has_body or (v.entity.parent, v.entity.name) not in bodies)
            ]
        return found

    def _constructors(self, unit: Unit, call: Expr, callee: Value) -> list[Value]:
        members = self._evaluator.members
        if callee.kind == "type":
            built = self._evaluator.instances((callee,))
            if len(built) != 1 or not built[0].entity:
                return []
            lineage = members.lineage(built[0].entity)
        else:
            assert callee.entity
            lineage = members.lineage(callee.entity)[1:]
        first = lineage[0].entity if lineage else None
        if first is None or first.unit.language.family == "go":
            return []
        language = first.unit.language
        for name in language.constructors:
            for ancestor in lineage if language.inherits_constructors else lineage[:1]:
                if ancestor.entity is None:
                    if ancestor.name in PLAIN_BASES:
                        continue
                    break
                own = members.own(ancestor.entity, name or ancestor.entity.name, "call") or ()
                if found := [
                    each.given([(lineage[0],), (ancestor,)]) for each in own if each.kind == "function"
                ]:
                    return [*found, Value("type", first)] if first.has("primary") else found
                if language.has_docstrings and ancestor.entity.is_decorated(*_GENERATES_CONSTRUCTOR):
                    break
        return [Value("type", first)]

    def _inferred(self, callee: Value, unit: Unit, call: Expr | None) -> Values:
        function, value = callee.entity, self._evaluator.value
        assert function
        home, definition = function.unit, function.definition
        if definition.yields:
            return builtin("list", union([value(home, each) for each in definition.yields]))
        found = []
        for result in definition.returns:
            position = _parameter_named(function, result)
            given = dict(passed_to(callee, unit, call)) if call and position is not None else {}
            if position is not None and position in given:
                found.append(value(unit, given[position]))
            elif (
                _is_self(home, result)
                and (receivers := callee.argument(0))
                and receivers[0].kind == "instance"
            ):
                found.append(receivers)
            else:
                found.append(value(home, result))
        return union(found)

    def _outside_result(self, callee: Value, unit: Unit, call: Expr) -> Values:
        evaluator, name = self._evaluator, callee.name

        def argument(position: int) -> Values:
            return evaluator.value(unit, call.parts[position + 1]) if position + 1 < len(call.parts) else ()

        meaning = library.function_meaning(name)
        if meaning == "instance":
            return evaluator.instances(argument(0))
        if meaning == "variable":
            bounds = [p for p in call.parts[1:] if p != ABSENT and unit.expressions[p].text == "bound"]
            variable = Value("variable", name=f"{unit.path}:{call.line}")
            return (variable.given([evaluator.typed(unit, bound) for bound in bounds]),)
        if name == "next" and (
            stepped := union([self.special(each, "__next__", unit) for each in argument(0)])
        ):
            return stepped
        if name.endswith(("make_unique", "make_shared")):
            return callee.argument(0)
        if meaning and call.op == "call":
            seen = meaning not in ("first", "option", "type", "elements")
            return library.call_function(
                name,
                (lambda n: evaluator.containers(argument(n))) if seen else argument,
                evaluator.rules.family,
            )
        if callee.arguments or call.op == "new":
            return evaluator.instances((callee,))
        return builtin("?")

    def _method_result(self, receiver: Value, name: str, unit: Unit, call: Expr) -> Values:
        evaluator = self._evaluator
        if receiver.entity and library.keeps_receiver(name, evaluator.rules.family):
            return (receiver,)
        if receiver.kind == "type":
            return evaluator.instances((receiver,)) if name in ("default", "from") else ()

        def mapped() -> Values:
            functions = evaluator.value(unit, call.parts[-1]) if len(call.parts) > 1 else ()
            return union([self.returned(each, unit, None) for each in functions if each.kind == "function"])

        containers = [each for each in evaluator.containers((receiver,)) if each.kind == "builtin"]
        return union([library.call_method(each, name, mapped, evaluator.rules.family) for each in containers])


def _runs_each(unit: Unit, call: Expr) -> bool:
    """Whether the callee loops over a literal, as in `for step in [read, check]: step()`, so all run."""
    callee = unit.expressions[call.parts[0]]
    bindings = bound_in(unit, callee.scope, callee.text) if callee.op == "name" else []
    if len(bindings) != 1 or bindings[0].value == ABSENT:
        return False
    loop = unit.expressions[bindings[0].value]
    return (
        loop.op == "element"
        and loop.parts[0] != ABSENT
        and unit.expressions[loop.parts[0]].op in ("list", "tuple")
    )


def _only_abstract_method(interface: Entity) -> Values:
    """What a lambda implements, where an interface is expected."""
    bindings = [
        each for group in interface.scope.bindings.values() for each in group if each.kind == "function"
    ]
    methods = [interface.unit.defined(each.definition) for each in bindings]
    abstract = tuple(Value("function", each) for each in methods if not each.definition.has_body)
    return abstract if len(abstract) == 1 and interface.unit.language.family == "jvm" else ()


def _is_self(unit: Unit, index: int) -> bool:
    return index != ABSENT and (
        unit.expressions[index].op == "self" or unit.expressions[index].text == "self"
    )


def _parameter_named(function: Entity, index: int) -> int | None:
    """The position of the parameter, where an expression is no more than that."""
    expr = function.unit.expressions[index] if index != ABSENT else None
    if expr is None or expr.op != "name":
        return None
    bindings = bound_in(function.unit, expr.scope, expr.text)
    if len(bindings) != 1 or bindings[0].kind != "parameter":
        return None
    return next((n for n, each in enumerate(function.definition.parameters) if each.name == expr.text), None)
