"""Where an expression's value comes from: variables, imports, returns and the arguments of callers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from wikigen.code.application.terms import Context, Term, name_of
from wikigen.code.facts import ABSENT, HOLE, Binding
from wikigen.code.languages import dialect_of
from wikigen.code.link.declarations import Declarations
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.overloads import passed_to
from wikigen.code.link.program import Entity, Unit, Value
from wikigen.model import grouped
from wikigen.text.notebooks import is_notebook

_PASSED_ON = ("keyword", "either", "unwrap", "enter")
_LOOPS = ("forEach", "each", "map", "flatMap", "each_with_index")
_COLLECTIONS = ("Set", "set", "frozenset", "tuple", "list", "sorted", "freeze")
_MAX_CONTEXT = 5  # calls, one inside the other
_MAX_CONTEXTS = 2000  # of one string


class ValueTracer:
    def __init__(self, evaluator: Evaluator, units: list[Unit]) -> None:
        self.evaluator, self.declarations, self.units = evaluator, Declarations(evaluator), units
        self.family = evaluator.rules.family
        self._bytes: dict[Unit, bytes] = {}
        self._sources: dict[tuple[Term, bool], list[Term]] = {}

    def term(self, unit: Unit, index: int) -> Term:
        return Term(self, unit, index)

    def terms(self, unit: Unit, *ops: str) -> list[Term]:
        return [Term(self, unit, index) for index, expr in enumerate(unit.expressions) if expr.op in ops]

    def source_bytes(self, unit: Unit) -> bytes:
        if unit not in self._bytes:
            # A component or a notebook is rewritten before it is parsed, so its offsets lead nowhere.
            dialect = dialect_of(unit.path, unit.text)
            is_rewritten = is_notebook(unit.path) or bool(dialect and dialect.markup)
            self._bytes[unit] = b"" if is_rewritten else unit.text.encode(errors="replace")
        return self._bytes[unit]

    def sources(self, term: Term, from_callers: bool) -> list[Term]:
        """What a term's value is taken from, one step back."""
        key = (term, from_callers)
        if key not in self._sources:
            self._sources[key] = []  # `a = a.b` asks for itself.
            self._sources[key] = [each for each in self._step(term, from_callers) if each]
        return self._sources[key]

    def parameter(self, term: Term) -> tuple[Entity, int] | None:
        """The function, and the position of its parameter that the term is."""
        if term.op == "argument":
            return term.scope, int(term.expr.text)
        for entity, binding in term.declarations if term.op == "name" else ():
            names = [each.name for each in entity.definition.parameters]
            if binding.kind == "parameter" and term.name in names:
                return entity, names.index(term.name)
        return None

    def callers(self, function: Entity) -> list[Term]:
        """The calls that run it, through an interface too."""
        shape = (function.name, len(function.definition.parameters))
        return [*self._callers.get(function, ()), *self._callers.get(shape, ())]

    def in_contexts(self, term: Term) -> list[Term]:
        """A string that depends on a parameter or a loop, once for each way in which it is filled in."""
        return self._unfolded(term, lambda each: [each] if HOLE in each.text else [])

    def invocations(self, call: Term) -> list[Term]:
        """A call, once for each caller and each turn of a loop that gives it other arguments."""
        return self._unfolded(call, lambda each: each.parts[1:])

    def iterations(self, loop: Term) -> list[Term]:
        """The block of `items.each`, once for each item. Nothing if those are not known."""
        block = loop.argument(-1)
        sites = [site for site, call in self._looping.items() if call[0].site == loop.site]
        items = self._elements(loop.receiver) if sites else []
        return [replace(block, loop_items=(*loop.loop_items, (sites[0], each))) for each in items]

    def is_variable(self, term: Term) -> bool:
        """Whether a string takes a part from a parameter or a loop, as against from a setting."""
        return any(self._inputs(replace(term, loop_items=()), _MAX_CONTEXT, through_objects=False))

    def is_looped(self, term: Term) -> bool:
        inputs = self._inputs(term, _MAX_CONTEXT, through_objects=False)
        return any(each.op in ("element", "entry") or each.site in self._looping for each in inputs)

    def _unfolded(self, term: Term, needed: Callable[[Term], list[Term]]) -> list[Term]:
        found: list[Term] = []
        pending = [term]
        while pending:
            each = pending.pop()
            has_room = len(found) + len(pending) < _MAX_CONTEXTS
            is_open = has_room and len(each.context) + len(each.loop_items) < _MAX_CONTEXT
            inputs = (one for part in needed(each) if is_open for one in self._inputs(part, _MAX_CONTEXT))
            if filled := next(filter(None, (self._filled(each, one) for one in inputs)), None):
                pending += reversed(filled)
            else:
                found.append(each)
        return found

    def _inputs(self, term: Term, depth: int, through_objects: bool = True) -> Iterator[Term]:
        """The parameters and the variables of loops that its value still waits for."""
        for step, is_end in term.trail(from_callers=False) if depth else ():
            if not is_end and step.op != "member":
                continue
            found = self.parameter(step)
            if step.op in ("element", "entry") or (found and not _running(step.context, found[0])):
                yield step
            elif step.op in ("literal", "item"):
                for part in step.parts:
                    yield from self._inputs(part, depth - 1, through_objects)
            elif step.op in ("call", "member", "index"):
                for part in (step.receiver, *step.parts[1:]):
                    for each in self._inputs(part, depth - 1):
                        is_looped = each.op in ("element", "entry") or each.site in self._looping
                        if is_looped or (through_objects and step.op == "call"):
                            yield each

    def _filled(self, term: Term, waiting: Term) -> list[Term]:
        """The term, once for each value of one of its inputs."""
        if waiting.site in dict(term.loop_items):
            return []
        loops = [each.receiver.within(term) for each in self._looping.get(waiting.site, ())]
        listed = [waiting.part(0)] if waiting.op == "element" else loops
        # A helper that loops over a list that it is given does so once for each caller, with that one's list.
        for origin in (one for each in listed for one in each.origins(from_callers=False)):
            if origin.site != waiting.site and (called := self._for_each_caller(term, origin)):
                return called
        items = [item for each in listed for item in self._elements(each)]
        found = [replace(term, loop_items=(*term.loop_items, (waiting.site, each))) for each in items]
        return found + self._for_each_caller(term, waiting)

    def _for_each_caller(self, term: Term, waiting: Term) -> list[Term]:
        parameter = self.parameter(waiting)
        if not parameter or _running(term.context, parameter[0]):
            return []
        calls = self.callers(parameter[0])
        return [replace(term, context=((parameter[0], each), *term.context)) for each in calls]

    def _elements(self, collection: Term) -> list[Term]:
        """Those of a list that is written out, and those that its file adds to it."""
        found = []
        for origin in collection.origins():
            listed = origin.argument(0) or origin.receiver if origin.name in _COLLECTIONS else origin
            if listed.expr.text == "map" or (items := listed.items) == [listed]:
                return []
            found += items
        declared = collection.declarations
        return found + [
            each.argument(0)
            for each in (self.terms(collection.unit, "call") if declared else ())
            if each.name in ("add", "push", "append") and each.receiver.declarations == declared
        ]

    def _step(self, term: Term, from_callers: bool) -> list[Term]:
        op, is_placed = term.op, bool(term.context or term.loop_items)
        if term.loop_items and (item := dict(term.loop_items).get(term.site)):
            return [item]
        if op == "index" and term.loop_items:
            return [term.part(0).fields.get(term.part(1).word, term.nothing)]
        if op in ("name", "member"):
            given = self._field_of_literal(term) if op == "member" and is_placed else []
            return given or [
                each for pair in term.declarations for each in self._assigned(term, *pair, from_callers)
            ]
        if op in _PASSED_ON:
            return term.parts
        if op == "call" and len(term.context) < _MAX_CONTEXT and (function := term.target):
            context = (*term.context, (function, self.term(*term.site)))
            return [
                Term(self, function.unit, each, context, term.loop_items)
                for each in function.definition.returns
            ]
        if op == "argument":
            given = self._given(term, term.scope, int(term.expr.text), from_callers)
            return given or ([term.part(0)] if _running(term.context, term.scope) else [])
        if op == "item":
            position, whole = int(term.expr.text), term.part(0)
            kinds = ("tuple", "list") if term.loop_items else ("tuple",)
            tuples = [each for each in self.sources(whole, from_callers) or [whole] if each.op in kinds]
            return [each.part(position) for each in tuples if position >= 0] or ([] if position else [whole])
        if op == "element" and from_callers:
            return [each for each in term.part(0).items if each != term.part(0)]
        if op == "module" and self.family == "ecmascript":
            spaces = [each.space for each in term.values if each.space]
            exported = [pair for space in spaces for pair in self.declarations.offered(space, "default")]
            return [self.term(entity.unit, binding.value) for entity, binding in exported]
        return []

    def _assigned(self, term: Term, entity: Entity, binding: Binding, from_callers: bool) -> list[Term]:
        # A lambda at the top of a file has the file as its holder, and still has parameters of its own.
        is_global = entity.holder.kind == "file" and binding.kind != "parameter"
        value = Term(self, entity.unit, binding.value, () if is_global else term.context, term.loop_items)
        names = [each.name for each in entity.definition.parameters]
        if binding.kind == "parameter" and value.op != "argument" and term.name in names:
            return self._given(term, entity, names.index(term.name), from_callers)
        if value or self.family != "go":
            return [value]
        if entity.kind == "class":
            return self._stored.get((entity.unit.folder, term.name), []) if from_callers else []
        call = _running(term.context, entity)
        is_receiver = entity.owner is not None and binding.start < entity.scope.body
        return [call.receiver] if call and is_receiver else []

    def _given(self, term: Term, function: Entity, position: int, from_callers: bool) -> list[Term]:
        running, found = _running(term.context, function), []
        running = running and replace(running, loop_items=term.loop_items)
        for call in [running] if running else self.callers(function) if from_callers else []:
            callee = next((each for each in call.part(0).values if each.entity is function), None)
            pairs = passed_to(callee or Value("function", function), call.unit, call.expr)
            found += [call.at(index) for number, index in pairs if number == position and index != ABSENT]
        return found

    def _field_of_literal(self, member: Term) -> list[Term]:
        """`options.prefix`, where the call in hand was given `{prefix: "/a"}`."""
        found = (
            member.receiver.fields.get(member.name) if member.receiver.op in ("name", "argument") else None
        )
        return [found] if found else []

    @cached_property
    def _callers(self) -> dict[Entity | tuple[str, int], list[Term]]:
        """By function, or by name and number of parameters where the function called has no body."""
        found: dict[Entity | tuple[str, int], list[Term]] = {}
        for unit in self.units:
            for index, expr in enumerate(unit.expressions):
                if expr.op in ("call", "new") and expr.text != "decorates":
                    for each in self.evaluator.calls.called(unit, expr):
                        shape = (each.name, len(each.definition.parameters))
                        key = each if each.definition.has_body else shape
                        found.setdefault(key, []).append(Term(self, unit, index))
        return found

    @cached_property
    def _looping(self) -> dict[tuple[Unit, int], list[Term]]:
        """Calls such as `items.forEach(f)`, by the site of the first parameter of `f`."""
        found: dict[tuple[Unit, int], list[Term]] = {}
        for unit in self.units if self.family in ("ecmascript", "ruby") else ():
            for index, expr in enumerate(unit.expressions):
                if expr.op == "call" and name_of(unit, expr) in _LOOPS:
                    call = self.term(unit, index)
                    if (function := call.argument(-1).entity) and (site := _first_parameter(function)):
                        found.setdefault(site, []).append(call)
        return found

    @cached_property
    def _stored(self) -> dict[tuple[str, str], list[Term]]:
        """What a Go package puts into the fields of each name."""
        pairs = (each for unit in self.units for each in self.terms(unit, "pair") if each.part(1))
        return grouped(
            ((each.unit.folder, each.part(0).name or each.part(0).expr.spelling), each.part(1))
            for each in pairs
        )


def _first_parameter(function: Entity) -> tuple[Unit, int] | None:
    """It may have no name, where it is taken apart at once."""
    expressions = function.unit.expressions
    for binding in (each for group in function.scope.bindings.values() for each in group):
        index = binding.value
        while index != ABSENT and expressions[index].op in ("member", "item"):
            index = expressions[index].parts[0]
        if index != ABSENT and (expressions[index].op, expressions[index].text) == ("argument", "0"):
            return function.unit, index
    return None


def _running(context: Context, function: Entity) -> Term | None:
    """The innermost call of the function, in the context of the calls around it."""
    for position in range(len(context) - 1, -1, -1):
        if context[position][0] is function:
            return replace(context[position][1], context=context[:position])
    return None
