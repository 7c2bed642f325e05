"""The linked files of one family of languages, with the indexes that the rules of frameworks search."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import commonpath

from wikigen.code.languages import dialect_of
from wikigen.code.link.declarations import Declarations
from wikigen.code.application.terms import CALLS, Term, name_of
from wikigen.code.facts import ABSENT, EXPORT_SCOPE, HOLE, Binding
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.overloads import passed_to
from wikigen.code.link.program import Entity, Unit, Value
from wikigen.model import grouped
from wikigen.model.application import Location
from wikigen.text.notebooks import is_notebook

_PASSED_ON = ("keyword", "either", "unwrap", "enter")
_MAX_CONTEXT = 4  # calls, one inside the other
_MAX_CALLERS = 1000


class Codebase:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.declarations = evaluator, Declarations(evaluator)
        self.family, self.files = evaluator.rules.family, evaluator.rules.files
        self.units = [unit for unit in evaluator.rules.units if unit.role in ("product", "support")]
        self._bytes: dict[Unit, bytes] = {}
        self._scoped: dict[Unit, dict[Entity, list[Term]]] = {}
        self._chained: dict[Unit, dict[int, int]] = {}

    def term(self, unit: Unit, index: int) -> Term:
        return Term(self, unit, index)

    def source_bytes(self, unit: Unit) -> bytes:
        if unit not in self._bytes:
            # A component or a notebook is rewritten before it is parsed, so its offsets lead nowhere.
            dialect = dialect_of(unit.path, unit.text)
            is_rewritten = is_notebook(unit.path) or bool(dialect and dialect.markup)
            self._bytes[unit] = b"" if is_rewritten else unit.text.encode(errors="replace")
        return self._bytes[unit]

    # Searching

    def calls(self, *names: str) -> list[Term]:
        """Calls, constructions and annotations by their last name, in the order of the source."""
        return self._among(self._by_name[0], names)

    def mentions(self, *names: str) -> list[Term]:
        return self._among(self._by_name[1], names)

    def terms(self, unit: Unit, *ops: str) -> list[Term]:
        return [Term(self, unit, index) for index, expr in enumerate(unit.expressions) if expr.op in ops]

    def calls_in(self, entity: Entity) -> list[Term]:
        """Those that stand in the scope itself, and not in a function inside it."""
        return self._by_scope(entity.unit).get(entity, [])

    def imports(self, *packages: str) -> bool:
        return any(name.startswith(packages) for name in self.imported)

    @cached_property
    def imported(self) -> dict[str, list[Term]]:
        """The imports of what is not the repository's, by whole name."""
        terms = (self.term(unit, index) for unit in self.units for index in unit.facts.imports)
        return grouped((name, term) for term in terms if (name := term.outside))

    @cached_property
    def classes(self) -> list[Entity]:
        return [each for unit in self.units for each in unit.entities if each.kind == "class" and each.id]

    def annotated(self, *names: str) -> list[tuple[Entity, Term]]:
        """The classes and functions that have one of these decorators, each with it."""
        return [pair for name in names for pair in self._annotated.get(name, ())]

    def annotations(self, entity: Entity, binding: Binding | None = None) -> list[Term]:
        """Those of a class or function, or of one of its fields."""
        return [self.term(entity.unit, each) for each in (binding or entity.definition).annotations]

    def annotation(self, entity: Entity, *names: str, of: Binding | None = None) -> Term:
        found = (each for each in self.annotations(entity, of) if each.name in names)
        return next(found, self.term(entity.unit, ABSENT))

    def exports(self, unit: Unit) -> dict[str, Term]:
        """What a JavaScript file offers, by name."""
        bindings = unit.entities[EXPORT_SCOPE].scope.bindings
        return {name: self.term(unit, each[-1].value) for name, each in bindings.items()}

    def nearest(self, unit: Unit, terms: list[Term]) -> Term:
        """Of terms in several applications of one repository, that which shares most folders with the file."""
        return max(
            terms,
            key=lambda each: len(commonpath([unit.path, each.unit.path])),
            default=self.term(unit, ABSENT),
        )

    # Classes

    def ancestors(self, entity: Entity) -> list[Entity]:
        """The class and those of the repository that it inherits from, nearest first."""
        return [each.entity for each in self.evaluator.members.lineage(entity) if each.entity]

    def bases(self, entity: Entity) -> list[Term]:
        """Every base as it is written, those of its ancestors too."""
        parts = [part for each in self.ancestors(entity) for part in (each, *each.additions)]
        return [self.term(part.unit, base) for part in parts for base in part.scope.bases]

    def extends(self, entity: Entity, *names: str) -> bool:
        return any(base.name in names and not base.entity for base in self.bases(entity))

    def fields(self, entity: Entity) -> Iterator[tuple[str, Binding]]:
        """The class's own."""
        for name, bindings in entity.scope.bindings.items():
            if found := next((each for each in bindings if each.kind == "variable" and each.line), None):
                yield name, found

    def field(self, entity: Entity, name: str, inherited: bool = True) -> Term:
        """The value that a class, a module or a function gives to a name."""
        for each in self.ancestors(entity) if inherited and entity.kind == "class" else [entity]:
            for binding in each.scope.bindings.get(name, ()):
                if binding.value != ABSENT:
                    return self.term(each.unit, binding.value)
        return self.term(entity.unit, ABSENT)

    def member(self, entity: Entity, name: str) -> Entity | None:
        """A method or an inner class, of its own or inherited."""
        found = self.evaluator.members.find(Value("instance", entity), name, "call") or ()
        return next((each.entity for each in found if each.kind in ("function", "type")), None)

    def inner(self, entity: Entity, name: str) -> Entity | None:
        """A class or function that is defined in the scope itself."""
        bindings = [each for each in entity.scope.bindings.get(name, ()) if each.kind in ("type", "function")]
        return entity.unit.defined(bindings[-1].definition) if bindings else None

    def methods(self, entity: Entity) -> list[Entity]:
        return [each for each in entity.unit.entities if each.parent is entity and each.kind == "function"]

    # Where values come from

    def sources(self, term: Term, from_callers: bool) -> list[Term]:
        """What a term's value is taken from, one step back."""
        op = term.op
        if op in ("name", "member"):
            found = [each for pair in term.declarations for each in self._assigned(term, *pair, from_callers)]
            return found or (self._field_of_literal(term) if op == "member" else [])
        if op in _PASSED_ON:
            return [each for each in term.parts if each]
        if op == "call" and len(term.context) < _MAX_CONTEXT and (function := term.target):
            context = (*term.context, (function, term))
            return [
                Term(self, function.unit, each, context)
                for each in function.definition.returns
                if each != ABSENT
            ]
        if op == "argument":
            return self._given(term, term.scope, int(term.expr.text), from_callers) or self._default(term)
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

    def parameter(self, term: Term) -> tuple[Entity, int] | None:
        """The function, and the position of its parameter that the term is."""
        if term.op == "argument":
            return term.scope, int(term.expr.text)
        for entity, binding in term.declarations if term.op == "name" else ():
            names = [each.name for each in entity.definition.parameters]
            if binding.kind == "parameter" and term.name in names:
                return entity, names.index(term.name)
        return None

    def passed_in(self, function: Entity) -> Term:
        """The call that a lambda or a block is written in, as an argument."""
        expected = self.term(function.unit, function.definition.expected)
        return expected.part(0) if expected.op == "expected" else expected.at(ABSENT)

    def decorated_by(self, decorator: Term) -> Entity | None:
        marked = self._annotated.get(decorator.name, ())
        return next((entity for entity, mark in marked if mark.site == decorator.site), None)

    def followers(self, term: Term) -> list[Term]:
        """The calls that are chained after it: `b()` and `c()` in `a().b().c()`."""
        if term.unit not in self._chained:
            self._chained[term.unit] = {
                each.receiver.index: each.index for each in self.terms(term.unit, "call")
            }
        found, following = [term], self._chained[term.unit]
        while found[-1] and found[-1].index in following:
            found.append(term.at(following[found[-1].index]))
        return found[1:]

    def callers(self, function: Entity) -> list[Term]:
        """The calls with arguments that run it, through an interface too."""
        shape = (function.name, len(function.definition.parameters))
        return [*self._callers.get(function, ()), *self._callers.get(shape, ())][:_MAX_CALLERS]

    def in_contexts(self, term: Term) -> list[Term]:
        """A string that depends on a parameter, once for each chain of calls that fills it in."""
        function = self._awaited(term, _MAX_CONTEXT) if HOLE in term.text else None
        callers = self.callers(function) if function and len(term.context) < _MAX_CONTEXT else []
        if function is None or not callers:
            return [term]
        within = [Term(self, term.unit, term.index, (*term.context, (function, call))) for call in callers]
        return [each for one in within for each in self.in_contexts(one)]

    def _awaited(self, term: Term, depth: int) -> Entity | None:
        """The function whose parameter leaves a hole in the text."""
        running = [function for function, _ in term.context]
        for origin in term.origins(from_callers=False) if depth else ():
            if (found := self.parameter(origin)) and found[0] not in running:
                return found[0]
            inner = origin.parts if origin.op == "literal" else [origin.receiver, *origin.arguments]
            if origin.op in ("literal", "call") and (
                function := next(filter(None, (self._awaited(each, depth - 1) for each in inner)), None)
            ):
                return function
        return None

    def _assigned(self, term: Term, entity: Entity, binding: Binding, from_callers: bool) -> list[Term]:
        value = Term(self, entity.unit, binding.value, term.context)
        names = [each.name for each in entity.definition.parameters]
        if binding.kind == "parameter" and value.op != "argument" and term.name in names:
            return self._given(term, entity, names.index(term.name), from_callers)
        if not value and self.family == "go" and entity.kind == "class":
            return self._stored.get((entity.unit.folder, term.name), []) if from_callers else []
        return [value] if value else []

    def _given(self, term: Term, function: Entity, position: int, from_callers: bool) -> list[Term]:
        calls = [
            Term(self, call.unit, call.index, term.context) for each, call in term.context if each is function
        ]
        found = []
        for call in calls[:1] or (self.callers(function) if from_callers else []):
            callee = next((each for each in call.part(0).values if each.entity is function), None)
            pairs = passed_to(callee or Value("function", function), call.unit, call.expr)
            found += [call.at(index) for number, index in pairs if number == position and index != ABSENT]
        return found

    def _default(self, argument: Term) -> list[Term]:
        is_running = any(function is argument.scope for function, _ in argument.context)
        return [argument.part(0)] if is_running and argument.part(0) else []

    def _field_of_literal(self, member: Term) -> list[Term]:
        """`options.prefix`, where the call in hand was given `{prefix: "/a"}`."""
        is_given = member.context and member.receiver.op in ("name", "argument")
        found = (
            member.receiver.fields.get(member.name) if is_given and self.parameter(member.receiver) else None
        )
        return [found] if found else []

    # Indexes

    def _among(self, index: dict[str, list[tuple[int, int]]], names: Iterable[str]) -> list[Term]:
        found = sorted(place for name in set(names) for place in index.get(name, ()))
        return [Term(self, self.units[number], position) for number, position in found]

    @cached_property
    def _by_name(self) -> tuple[dict[str, list[tuple[int, int]]], dict[str, list[tuple[int, int]]]]:
        calls: dict[str, list[tuple[int, int]]] = {}
        mentions: dict[str, list[tuple[int, int]]] = {}
        for number, unit in enumerate(self.units):
            for index, expr in enumerate(unit.expressions):
                if expr.op in CALLS:
                    if expr.text != "decorates":
                        calls.setdefault(name_of(unit, expr), []).append((number, index))
                elif expr.op in ("name", "member") and expr.want != "declared":
                    mentions.setdefault(expr.text, []).append((number, index))
        return calls, mentions

    def _by_scope(self, unit: Unit) -> dict[Entity, list[Term]]:
        if unit not in self._scoped:
            self._scoped[unit] = grouped((frame_of(each.scope), each) for each in self.terms(unit, *CALLS))
        return self._scoped[unit]

    @cached_property
    def _annotated(self) -> dict[str, list[tuple[Entity, Term]]]:
        marked = [each for unit in self.units for each in unit.entities if each.definition.annotations]
        return grouped((mark.name, (entity, mark)) for entity in marked for mark in self.annotations(entity))

    @cached_property
    def _callers(self) -> dict[Entity | tuple[str, int], list[Term]]:
        """By function, or by name and number of parameters where the function called has no body."""
        found: dict[Entity | tuple[str, int], list[Term]] = {}
        for unit in self.units:
            for index, expr in enumerate(unit.expressions):
                if expr.op in ("call", "new") and expr.parts[1:] and expr.text != "decorates":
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


def frame_of(entity: Entity) -> Entity:
    """The function, class or file that a block or an object literal stands in."""
    while entity.parent and entity.kind in ("block", "object"):
        entity = entity.parent
    return entity


def extent_of(entity: Entity) -> Location:
    if entity.kind == "file":
        return Location(entity.unit.path, 1, 1)
    return Location(entity.unit.path, entity.definition.start, entity.definition.end)


def tag_of(tag: Term, key: str) -> str:
    """One value of a Go field's tag."""
    found = re.search(rf'(?:^|\s){re.escape(key)}:"((?:[^"\\]|\\.)*)"', tag.text)
    return found[1] if found else ""
