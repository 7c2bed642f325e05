"""Where an expression's value comes from: variables, imports, returns and the arguments of callers."""

from dataclasses import replace
from functools import cached_property

from wikigen.code.application.terms import Context, Term
from wikigen.code.facts import ABSENT, HOLE, Binding
from wikigen.code.languages import dialect_of
from wikigen.code.link.declarations import Declarations
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.overloads import passed_to
from wikigen.code.link.program import Entity, Unit, Value
from wikigen.model import grouped
from wikigen.text.notebooks import is_notebook

_PASSED_ON = ("keyword", "either", "unwrap", "enter")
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
        """A string that depends on a parameter, once for each chain of calls that fills it in."""
        found: list[Term] = []
        pending = [term]
        while pending and len(found) < _MAX_CONTEXTS:
            each = pending.pop()
            is_open = HOLE in each.text and len(each.context) < _MAX_CONTEXT
            function = self._awaited(each, _MAX_CONTEXT) if is_open else None
            if function and (callers := self.callers(function)):
                pending += [
                    replace(each, context=((function, call), *each.context)) for call in reversed(callers)
                ]
            else:
                found.append(each)
        return found

    def _step(self, term: Term, from_callers: bool) -> list[Term]:
        op = term.op
        if op in ("name", "member"):
            given = self._field_of_literal(term) if op == "member" and term.context else []
            return given or [
                each for pair in term.declarations for each in self._assigned(term, *pair, from_callers)
            ]
        if op in _PASSED_ON:
            return term.parts
        if op == "call" and len(term.context) < _MAX_CONTEXT and (function := term.target):
            context = (*term.context, (function, self.term(*term.site)))
            return [Term(self, function.unit, each, context) for each in function.definition.returns]
        if op == "argument":
            given = self._given(term, term.scope, int(term.expr.text), from_callers)
            return given or ([term.part(0)] if _running(term.context, term.scope) else [])
        if op == "item":
            position, whole = int(term.expr.text), term.part(0)
            tuples = [each for each in self.sources(whole, from_callers) or [whole] if each.op == "tuple"]
            return [each.part(position) for each in tuples if position >= 0] or ([] if position else [whole])
        if op == "element" and from_callers:
            return [each for each in term.part(0).items if each != term.part(0)]
        if op == "module" and self.family == "ecmascript":
            spaces = [each.space for each in term.values if each.space]
            exported = [pair for space in spaces for pair in self.declarations.offered(space, "default")]
            return [self.term(entity.unit, binding.value) for entity, binding in exported]
        return []

    def _awaited(self, term: Term, depth: int) -> Entity | None:
        """The function whose parameter leaves a hole in the text."""
        for origin in term.origins(from_callers=False) if depth else ():
            if (found := self.parameter(origin)) and not _running(origin.context, found[0]):
                return found[0]
            inner = origin.parts if origin.op == "literal" else [origin.receiver, *origin.arguments]
            awaited = (self._awaited(each, depth - 1) for each in inner if origin.op in ("literal", "call"))
            if function := next(filter(None, awaited), None):
                return function
        return None

    def _assigned(self, term: Term, entity: Entity, binding: Binding, from_callers: bool) -> list[Term]:
        value = Term(self, entity.unit, binding.value, () if entity.holder.kind == "file" else term.context)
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
    def _stored(self) -> dict[tuple[str, str], list[Term]]:
        """What a Go package puts into the fields of each name."""
        pairs = (each for unit in self.units for each in self.terms(unit, "pair") if each.part(1))
        return grouped(
            ((each.unit.folder, each.part(0).name or each.part(0).expr.spelling), each.part(1))
            for each in pairs
        )


def _running(context: Context, function: Entity) -> Term | None:
    """The innermost call of the function, in the context of the calls around it."""
    for position in range(len(context) - 1, -1, -1):
        if context[position][0] is function:
            return replace(context[position][1], context=context[:position])
    return None
