"""An expression as a framework's rules read it: its name, its arguments, and what it stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from wikigen.code.facts import ABSENT, FILE_SCOPE, HOLE, Binding, Expr
from wikigen.code.link.declarations import Declaration, Declarations
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.program import Entity, Unit, Values
from wikigen.model.application import Location
from wikigen.text.secrets import REDACTED
from wikigen.text.secrets.names import Secrecy, secrecy_of

CALLS = ("call", "new", "annotation")
_NOTHING = Expr("either", FILE_SCOPE, 0, 0, 0)
_MAX_STEPS = 200  # of one trail
_MAX_NESTING = 8  # of strings in strings, and lists in lists
_MAX_TEXT = 20_000
_FORMATS = ("Sprintf", "sprintf", "format", "Format")
_PLACEHOLDER = re.compile(r"%[sdvq]|\{\w*\}")
_PATH_OR_NAME = re.compile(r"/|$|(?i:[a-z_/-]*(password|token|secret|key)s?$)")
_WITH_DEFAULT = ("getenv", "env", "get", "fetch", "config", "str")  # take a variable, then its default
# These give their receiver back, or the same text.
_SAME = ("freeze", "to_s", "to_string", "to_owned", "into", "as_str", "strip", "trim", "squish", "toString")

# Functions, each with the call that is running it, the outermost first.
Context = tuple[tuple[Entity, "Term"], ...]
# The variables of loops, by their sites, each with the item that it holds in this turn.
LoopBindings = tuple[tuple[tuple[Unit, int], "Term"], ...]


class TermTracer(Protocol):
    evaluator: Evaluator
    declarations: Declarations

    def sources(self, term: "Term", from_callers: bool) -> list["Term"]: ...
    def source_bytes(self, unit: Unit) -> bytes: ...


@dataclass(frozen=True, slots=True)
class Term:
    """A missing expression is a term too. It is false, and so are all its parts."""

    tracer: TermTracer
    unit: Unit
    index: int
    context: Context = ()
    loop_items: LoopBindings = ()

    def __bool__(self) -> bool:
        return self.index != ABSENT

    # As it is written

    @property
    def expr(self) -> Expr:
        return self.unit.expressions[self.index] if self.index != ABSENT else _NOTHING

    @property
    def op(self) -> str:
        return self.expr.op

    @property
    def site(self) -> tuple[Unit, int]:
        return self.unit, self.index

    @property
    def scope(self) -> Entity:
        return self.unit.entities[self.expr.scope]

    @property
    def source(self) -> str:
        return self.tracer.source_bytes(self.unit)[self.expr.start : self.expr.end].decode(errors="ignore")

    @property
    def location(self) -> Location:
        """From the line of its name, so that each link of a chain of calls has its own."""
        expr, source = self.expr, self.tracer.source_bytes(self.unit)
        start = self.callee.expr.at if self.is_call and self.callee else expr.at
        return Location(self.unit.path, expr.line, expr.line + source.count(b"\n", start, expr.end))

    def at(self, index: int) -> "Term":
        return Term(self.tracer, self.unit, index, self.context, self.loop_items)

    def within(self, other: "Term") -> "Term":
        """It, in the same calls and the same turns of loops as the other."""
        return Term(self.tracer, self.unit, self.index, other.context, other.loop_items)

    @property
    def nothing(self) -> "Term":
        return self.at(ABSENT)

    def part(self, position: int) -> "Term":
        parts = self.expr.parts
        return self.at(parts[position] if position < len(parts) else ABSENT)

    @property
    def parts(self) -> list["Term"]:
        return [self.at(index) for index in self.expr.parts]

    @property
    def is_call(self) -> bool:
        return self.expr.op in CALLS

    @property
    def callee(self) -> "Term":
        """What is called, without its type arguments. A term that is no call is its own callee."""
        found = self.part(0) if self.is_call else self
        return found.part(0) if found.op == "index" and self.is_call else found

    @property
    def type_arguments(self) -> list["Term"]:
        named = self.part(0) if self.is_call else self
        return named.parts[1:] if named.op == "index" else []

    @property
    def name(self) -> str:
        """The last name in it: `get` for `app.get` and for `app.get("/")`."""
        return name_of(self.unit, self.expr)

    @property
    def receiver(self) -> "Term":
        callee = self.callee
        return callee.part(0) if callee.op in ("member", "index") else self.at(ABSENT)

    @property
    def chain(self) -> list["Term"]:
        """It and each receiver before it: `a.b().c()`, `a.b()`, `a`."""
        found = [self]
        while receiver := found[-1].receiver:
            found.append(receiver)
        return found

    @property
    def arguments(self) -> list["Term"]:
        """Those that are given by position."""
        return [each for each in self.parts[1:] if each.op not in ("keyword", "pair")] if self.is_call else []

    def argument(self, position: int, *keywords: str) -> "Term":
        given = self.arguments
        if found := self.option(*keywords) if keywords else None:
            return found
        return given[position] if -len(given) <= position < len(given) else self.at(ABSENT)

    def option(self, *names: str) -> "Term":
        """A keyword argument, or a field of an argument that is a table of options."""
        options = self.options
        return next((options[name] for name in names if name in options), self.at(ABSENT))

    @property
    def options(self) -> dict[str, "Term"]:
        if not self.is_call:
            return {}
        found: dict[str, Term] = {}
        for each in self.arguments if self.unit.language.family in ("ecmascript", "php", "ruby") else ():
            if each.op in ("definition", "list", "pairs"):
                found |= each.fields
        return found | _keyed(self.parts[1:])

    # What it stands for

    @property
    def values(self) -> Values:
        return self.tracer.evaluator.value(self.unit, self.index)

    @property
    def outside(self) -> str:
        """The whole name of what it calls or names, where that is not the repository's: `flask.Flask`."""
        values = self.callee.values
        return values[0].name if values and all(each.kind == "outside" for each in values) else ""

    @property
    def entity(self) -> Entity | None:
        """The one class or function of the repository that it names."""
        found = {each.entity for each in self.values if each.kind in ("type", "function")}
        return found.pop() if len(found) == 1 else None

    @property
    def target(self) -> Entity | None:
        """The one function of the repository that this call runs."""
        found = self.tracer.evaluator.calls.called(self.unit, self.expr) if self.op in ("call", "new") else []
        return found[0] if len(found) == 1 and found[0].kind == "function" else None

    @property
    def declarations(self) -> list[Declaration]:
        return self.tracer.declarations.of(self.unit, self.expr)

    @property
    def declared_types(self) -> list["Term"]:
        found = [Term(self.tracer, entity.unit, binding.type) for entity, binding in self.declarations]
        return [each for each in found if each]

    def trail(self, from_callers: bool = True) -> Iterator[tuple["Term", bool]]:
        """It and all that its value is taken from, each with whether the trail ends there."""
        pending = [self]
        seen: set[Term] = set()
        while pending and len(seen) < _MAX_STEPS:
            term = pending.pop()
            if term and term not in seen:
                seen.add(term)
                sources = self.tracer.sources(term, from_callers)
                yield term, not sources
                pending += reversed(sources)

    def origins(self, from_callers: bool = True) -> list["Term"]:
        return [term for term, is_end in self.trail(from_callers) if is_end]

    @property
    def secrecy(self) -> Secrecy:
        """By the names of the variables and settings that its value passes through."""
        steps = [each for each, _ in self.trail(from_callers=False)]
        keys = [each.part(1).expr.spelling for each in steps if each.op in ("call", "index")]
        names = [each.name for each in steps if not each.is_call] + [key for key in keys if key.isupper()]
        return max(map(secrecy_of, names), default=Secrecy.NONE)

    @property
    def text(self) -> str:
        """The string that it spells, with a `HOLE` for what is not known. Empty if it is missing."""
        return self._text(_MAX_NESTING) if self else ""

    @property
    def word(self) -> str:
        """Its text, if all of that is known."""
        return "" if HOLE in (text := self.text) else text

    @property
    def words(self) -> list[str]:
        """Of a list, or of one string."""
        return [word for each in self.items if (word := each.word)]

    @property
    def items(self) -> list["Term"]:
        """The elements of a list, through names, sums and spreads. Any other term is its own one item."""
        return self._items(_MAX_NESTING)

    @property
    def fields(self) -> dict[str, "Term"]:
        """The keys and values of a dictionary, an object or a struct."""
        found: dict[str, Term] = {}
        for origin in self.origins(from_callers=False):
            if origin.op == "definition":
                entity = origin.unit.entities[origin.expr.parts[0]]
                bindings = entity.scope.bindings.items() if entity.kind == "object" else ()
                found |= {name: origin._bound(each[0]) for name, each in bindings}
            elif origin.op in ("list", "pairs", "instance") or origin.name == "dict":
                found |= _keyed(origin.parts)
        return found

    def _bound(self, binding: Binding) -> "Term":
        if binding.kind != "function":
            return self.at(binding.value)
        # A method of an object has no expression of its own, and gets one here.
        scope = self.unit.defined(binding.definition).definition.scope
        self.unit.expressions.append(replace(self.expr, parts=(scope,)))
        self.unit.values.append(None)
        return self.at(len(self.unit.expressions) - 1)

    def _items(self, depth: int) -> list["Term"]:
        found: list[Term] = []
        origins = self.origins(from_callers=False) if depth else []
        if not any(each.op in ("list", "tuple") or _is_sum(each) for each in origins):
            return [self] if self else []
        for origin in origins:
            if origin.op in ("list", "tuple"):
                for part in filter(None, origin.parts):
                    found += part.part(0)._items(depth - 1) if part.op == "spread" else [part]
            elif _is_sum(origin):
                inner = [each for part in origin.parts for each in part._items(depth - 1)]
                found += [origin] if inner == origin.parts else inner
            else:
                found.append(origin)
        return list(dict.fromkeys(found))

    def _text(self, depth: int) -> str:
        origins = [self] if self.op == "literal" else self.origins(from_callers=False)
        # Of `setting or "/api"`, the default is all that can be known.
        texts = {each._spelt(depth - 1) for each in origins if depth} - {HOLE}
        return texts.pop() if len(texts) == 1 else HOLE

    def _spelt(self, depth: int) -> str:
        if self.op == "literal":
            if self.expr.text == "null":
                return HOLE
            return _filled(self.expr.spelling.split(HOLE), self.parts, depth)
        if self.op == "call" and self.name in _SAME and not self.arguments:
            return self.receiver._text(depth)
        if (
            self.op == "call"
            and self.name.lower() in _WITH_DEFAULT
            and self.argument(0).expr.spelling.isupper()
        ):
            return self.argument(1, "default")._text(depth) if self.argument(1, "default") else HOLE
        if self.op == "call" and self.name in _FORMATS:
            form, *given = [self.receiver] * (self.receiver.op == "literal") + self.arguments or [
                self.part(0)
            ]
            return _filled(_PLACEHOLDER.split(form._text(depth)), given, depth)
        return HOLE


def name_of(unit: Unit, expr: Expr) -> str:
    if expr.op in CALLS and expr.parts and expr.parts[0] != ABSENT:
        expr = unit.expressions[expr.parts[0]]
    if expr.op == "index" and expr.parts[0] != ABSENT:
        expr = unit.expressions[expr.parts[0]]
    return expr.text if expr.op in ("name", "member") else ""


def _filled(pieces: list[str], given: list[Term], depth: int) -> str:
    texts = [_piece(each, depth) for each in given] + [HOLE] * len(pieces)
    return (pieces[0] + "".join(text + piece for text, piece in zip(texts, pieces[1:], strict=False)))[
        :_MAX_TEXT
    ]


def _piece(term: Term, depth: int) -> str:
    """A secret that is joined from pieces escapes the redaction of its file, and is known by its name."""
    text = term._text(depth) if term else HOLE
    # A constant may as well hold the path for a password, or the name of its variable.
    may_be_secret = term.op != "literal" and HOLE not in text and not _PATH_OR_NAME.match(text)
    return REDACTED if may_be_secret and term.secrecy == Secrecy.CERTAIN else text


def _is_sum(term: Term) -> bool:
    return term.op == "literal" and len(term.expr.parts) > 1 and not term.expr.spelling.strip(HOLE)


def _keyed(terms: list[Term]) -> dict[str, Term]:
    found = {}
    for term in terms:
        if term.op == "keyword":
            found[term.expr.text] = term.part(0)
        elif term.op == "pair":
            key = term.part(0)
            found[key.word or key.name] = term.part(1)
    return found
