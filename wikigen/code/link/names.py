"""What a name means where it is written, and what a module offers under a name."""

from bisect import bisect_right
from operator import attrgetter

from wikigen.code.facts import ABSENT, ALWAYS, END, Binding, Want
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import CLASS_LIKE, Entity, Space, Unit, Value, Values
from wikigen.code.link.values import MAX_ALTERNATIVES, defined, module, union

_AT = attrgetter("at")
_TYPE_KINDS = ("type", "type_parameter", "import")


class ScopeLookup:
    """Methods return None where a name is not there, and no values where it is there but not understood."""

    def __init__(self, evaluator: Evaluation) -> None:
        self._evaluator, self._rules = evaluator, evaluator.rules
        self._offered: dict[tuple[Space, str, Want], Values | None] = {}
        self._imported: dict[tuple[Entity, str, Want], Values | None] = {}

    def forget(self) -> None:
        self._offered.clear()
        self._imported.clear()

    def lookup(self, start: Entity, name: str, at: int, want: Want) -> Values | None:
        language, members = start.unit.language, self._evaluator.members
        entity: Entity | None = start
        later = False  # whether the name is read in a function, which runs after the scope around it
        in_class = False
        while entity:
            bindings, found = entity.scope.bindings.get(name), None
            if entity.kind in CLASS_LIKE:
                if not in_class or self._rules.sees_outer_member(name):
                    on_class = start.holder.kind == "class" or start.holder.has("static")
                    found = self._in_class(entity, name, END if later else at, want, on_class)
                in_class = True
            elif bindings:
                found = self._bound(entity, bindings, at, want, later)
            if found is None and language.implicit_self and entity.kind == "function":
                found = members.of_receiver(entity, name, want)
            if found is None and (entity.scope.stars or entity.surroundings):
                found = self._around(entity, name, want)
            if found is not None:
                return found
            if entity.kind == "namespace" and self._rules.closed_namespaces:
                break
            later = (
                later or entity.kind == "function" or (entity.kind == "class" and not language.has_docstrings)
            )
            entity = entity.parent
        return self._rules.predefined(start, name)

    def offered(self, space: Space, name: str, want: Want) -> Values | None:
        key = (space, name, want)
        if key in self._offered:
            return self._offered[key]
        doubts = self._evaluator.doubts
        found = self._search([module(space)[0]], name, want, starred=False)
        if doubts == self._evaluator.doubts:
            self._offered[key] = found
        return found

    def meaning(self, entity: Entity, chosen: list[Binding], every: list[Binding]) -> Values:
        """The values of the `chosen` ones of a name's bindings."""
        if len(chosen) == 1 and len(every) == 1:
            return self._value(entity, chosen[0])
        found = union([self._value(entity, binding) for binding in chosen])
        if entity.unit.language.dynamic and any(value.entity for value in found):
            return found
        # An assignment of something unknown does not take a variable's declared type away.
        if self._rules.redeclares or any(each.type != ABSENT or each.kind != "variable" for each in chosen):
            return found
        declared = next((each for each in every if each.type != ABSENT and each.kind != "narrowing"), None)
        return self._value(entity, declared) if declared else found

    def _in_class(self, entity: Entity, name: str, at: int, want: Want, on_class: bool) -> Values | None:
        language, bindings = entity.unit.language, entity.scope.bindings.get(name, [])
        if bindings and bindings[0].kind == "type_parameter":
            return self._value(entity, bindings[0])
        if language.implicit_self:
            return self._evaluator.members.visible_in(entity, name, want, at < entity.scope.body, on_class)
        if language.has_docstrings and at != END:  # a Python class body is run like any other block
            own = [each for each in bindings if each.until != ALWAYS]
            return self._bound(entity, own, at, want, False) if own else None
        return None

    def _bound(self, entity: Entity, every: list[Binding], at: int, want: Want, later: bool) -> Values | None:
        language, first = entity.unit.language, every[0]
        if first.kind == "type_parameter":
            return self._value(entity, first)
        if want == "type" and not language.dynamic:
            every = [each for each in every if each.kind in _TYPE_KINDS]
        elif want == "call" and not language.calls_variables:
            every = [each for each in every if each.kind in ("function", "type", "import")]
        elif at < entity.scope.body and first.kind == "parameter" and language.dynamic:
            return None
        if entity.kind in ("file", "namespace") and (later or not language.dynamic):
            at = END - 2
        chosen = reaching(every, at)
        is_forward = later or (want == "type" and entity.kind == "file")
        if not chosen and is_forward and not self._rules.redeclares:
            chosen = reaching(every, END - 2)
        if not chosen:
            is_local = language.has_docstrings and entity.kind == "function" and at >= entity.scope.body
            return () if is_local and any(each.kind != "narrowing" for each in every) else None
        cycles = self._evaluator.cycles
        found = self.meaning(entity, chosen, every)
        if not found and chosen[0].kind == "import" and cycles != self._evaluator.cycles:
            return None  # `from . import x` in the package itself, or `use x;`
        if chosen[0].kind == "function" and entity.space and not self._rules.file_first:
            return None  # its overloads, or its body, may lie in other files of the package
        return found if language.dynamic else _fitting(found, want)

    def _value(self, entity: Entity, binding: Binding) -> Values:
        unit, evaluator = entity.unit, self._evaluator
        if binding.kind in ("function", "type"):
            return (defined(unit.defined(binding.definition)),)
        if binding.kind == "type_parameter":
            return (Value("variable", name=binding.name).given([evaluator.typed(unit, binding.type)]),)
        is_literal = binding.value != ABSENT and unit.expressions[binding.value].op == "definition"
        if is_literal and binding.kind != "parameter":
            return evaluator.value(unit, binding.value)
        if binding.type == ABSENT:
            return evaluator.value(unit, binding.value)
        declared = evaluator.typed(unit, binding.type)
        if declared and not (unit.language.dynamic and all(_says_nothing(each) for each in declared)):
            return declared
        if not unit.language.dynamic:
            return ()
        return evaluator.value(unit, binding.value) or declared

    def _around(self, entity: Entity, name: str, want: Want) -> Values | None:
        key = (entity, name, want)
        if key in self._imported:
            return self._imported[key]
        doubts, found = self._evaluator.doubts, None
        for space in entity.surroundings:
            if found is None:
                found = self._rules.reachable(entity.unit, self.offered(space, name, want))
        if found is None:
            found = self._search(self.stars(entity), name, want, starred=True)
        if doubts == self._evaluator.doubts:
            self._imported[key] = found
        return found

    def stars(self, entity: Entity) -> list[Value]:
        """What a scope imports every member of."""
        parts = (entity, *entity.shared_imports)
        return [
            value
            for part in parts
            for star in part.scope.stars
            for value in self._evaluator.value(part.unit, star)
        ]

    def _search(self, sources: list[Value], name: str, want: Want, starred: bool) -> Values | None:
        """Through star imports, nearest first. They may form cycles."""
        seen = set(sources)
        while sources:
            found, further = [], []
            for source in sources:
                if source.space is None:
                    found.append(self._evaluator.members.find(source, name, want) if source.entity else None)
                elif not starred or self._rules.star_takes(source.space, name):
                    found.append(self._declared(source.space, name, want, starred))
                    if self._rules.passes_imports_on:
                        further += [star for part in source.space.parts for star in self.stars(part)]
            if hits := [values for values in found if values is not None]:
                return hits[-1] if self._rules.last_star_wins else union(hits)
            sources, starred = [each for each in dict.fromkeys(further) if each not in seen], True
            seen.update(sources)
        return None

    def _declared(self, space: Space, name: str, want: Want, starred: bool) -> Values | None:
        found = []
        for part in space.declaring.get(name, ()):
            every = part.scope.bindings[name]
            if not self._rules.passes_imports_on:
                every = [each for each in every if each.kind != "import"]
            if want == "type" and not part.unit.language.dynamic:
                every = [each for each in every if each.kind in _TYPE_KINDS]
            if chosen := reaching(every, END - 2):
                cycles = self._evaluator.cycles
                values = self.meaning(part, chosen, every)
                if values or cycles == self._evaluator.cycles:
                    found.append(values if part.unit.language.dynamic else _fitting(values, want))
        hits = [values for values in found if values is not None]
        child = space.children.get(name) if not starred else None
        if child and want != "call" and not hits:
            hits.append(module(child))
        return union(hits) if hits else None

    def member(self, space: Space, name: str, want: Want) -> Values:
        found = self.offered(space, name, want)
        return self._rules.missing(space, name) if found is None else found


def reaching(bindings: list[Binding], at: int) -> list[Binding]:
    """The bindings that may hold at an offset: the last certain one, and any in branches since."""
    if len(bindings) == 1 and bindings[0].kind != "narrowing":
        return [bindings[0]] if bindings[0].at <= at else []
    chosen: list[Binding] = []
    for position in range(bisect_right(bindings, at, key=_AT) - 1, -1, -1):
        binding = bindings[position]
        if binding.kind == "narrowing" and at >= binding.until:
            continue
        chosen.append(binding)
        if (at < binding.until and binding.at != ALWAYS) or len(chosen) > MAX_ALTERNATIVES:
            break
    return chosen[::-1]


def dotted(space: Space) -> str:
    names = []
    while space.parent:
        names.append(space.name)
        space = space.parent
    return ".".join(reversed(names))


def _fitting(values: Values, want: Want) -> Values | None:
    """An import may bring a function and a module of one name."""
    if want != "type" or not values or (len(values) == 1 and values[0].kind != "function"):
        return values
    return (
        tuple(
            value for value in values if value.kind != "function" or not value.entity or not value.entity.id
        )
        or None
    )


def _says_nothing(value: Value) -> bool:
    return value.kind == "builtin" and value.name in (
        "Any",
        "object",
        "Final",
        "TypeAlias",
        "ClassVar",
        "mixed",
    )


def bound_in(unit: Unit, scope: int, name: str) -> list[Binding]:
    """The bindings of the nearest scope that has any for the name."""
    entity: Entity | None = unit.entities[scope]
    while entity and name not in entity.scope.bindings:
        entity = entity.parent
    return entity.scope.bindings[name] if entity else []
