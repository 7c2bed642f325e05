"""The linked files of one family of languages, with the indexes that the rules of frameworks search."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import commonpath

from wikigen.code.application.route_names import UNKNOWN_PATH
from wikigen.code.application.terms import CALLS, Term, name_of
from wikigen.code.application.tracing import ValueTracer
from wikigen.code.facts import ABSENT, EXPORT_SCOPE, HOLE, Binding
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.program import Entity, Unit, Value
from wikigen.model import grouped
from wikigen.model.application import Location

# Build tools and test runners read variables of their own.
_OF_TOOLS = re.compile(
    r"(^|/)(\.[^/]+/|(playwright|cypress|jest|vitest|karma|eslint)[^/]*\.conf(ig)?\.|bin/bundle$)"
)
_MAX_STACK = 6


class Codebase(ValueTracer):
    def __init__(self, evaluator: Evaluator) -> None:
        units = [unit for unit in evaluator.rules.units if unit.role in ("product", "support")]
        super().__init__(evaluator, [unit for unit in units if not _OF_TOOLS.search(unit.path)])
        self.files = evaluator.rules.files
        self._scoped: dict[Unit, dict[Entity, list[Term]]] = {}
        self._chained: dict[Unit, dict[int, int]] = {}

    # Searching

    def calls(self, *names: str) -> list[Term]:
        """Calls, constructions and annotations by their last name, in the order of the source."""
        return self._among(self._by_name[0], names)

    def mentions(self, *names: str) -> list[Term]:
        return self._among(self._by_name[1], names)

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
        """Of terms in several applications of one repository, the one whose file is nearest to this one."""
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

    # Calls

    def passed_in(self, function: Entity) -> Term:
        """The call that a lambda or a block is written in, as an argument."""
        expected = self.term(function.unit, function.definition.expected)
        return expected.part(0) if expected.op == "expected" else expected.at(ABSENT)

    def path_of(self, term: Term) -> str:
        """Its text. What a parameter or a loop leaves open must not pass for a base path."""
        text = term.text
        return UNKNOWN_PATH if HOLE in text and self.is_variable(term) else text

    def stack_of(self, call: Term) -> list[Term]:
        """It and the calls that lead to it, innermost first, as far as there is only one way."""
        stack = [call, *(each for _, each in reversed(call.context))]
        while len(stack) < _MAX_STACK and len(callers := self.callers(frame_of(stack[-1].scope))) == 1:
            stack += callers
        return stack

    def decorators_inside(self, entity: Entity, call: Term) -> list[Term]:
        """Those that wrap it before the call takes it. One that stands above the call comes too late."""
        marks = self.annotations(entity)
        is_decorator = any(each.site == call.site for each in marks)
        return [each for each in marks if not is_decorator or each.expr.start > call.expr.start]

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


def frame_of(entity: Entity) -> Entity:
    """The function, class or file that a block or an object literal stands in."""
    while entity.parent and entity.kind in ("block", "object"):
        entity = entity.parent
    return entity


def is_module(path: str, dotted: str) -> bool:
    """Whether a file is the Python module of this name, under whichever folder the imports start from."""
    name = "/" + dotted.replace(".", "/")
    return f"/{path}".endswith((f"{name}.py", f"{name}/__init__.py"))


def extent_of(entity: Entity) -> Location:
    if entity.kind == "file":
        return Location(entity.unit.path, 1, 1)
    return Location(entity.unit.path, entity.definition.start, entity.definition.end)


def tag_of(tag: Term, key: str) -> str:
    """One value of a Go field's tag."""
    found = re.search(rf'(?:^|\s){re.escape(key)}:"((?:[^"\\]|\\.)*)"', tag.text)
    return found[1] if found else ""
