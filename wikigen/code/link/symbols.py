"""The symbols and comments of one file, and the edges that say what holds what."""

from collections.abc import Iterator
from dataclasses import replace

from wikigen.code.facts import ABSENT, MAX_DEPTH
from wikigen.code.link.constants import LinkedConstant
from wikigen.code.link.edges import EdgeLines
from wikigen.code.link.evaluator import Evaluator
from wikigen.code.link.members import PLAIN_BASES
from wikigen.code.link.program import Entity, Unit
from wikigen.model import grouped
from wikigen.model.code import Comment, Symbol
from wikigen.text.deprecation_notice import says_deprecated

# Decorators and annotations that do not register what they mark to be called from elsewhere.
_INERT = frozenset(
    [
        "staticmethod",
        "classmethod",
        "property",
        "cached_property",
        "setter",
        "deleter",
        "abstractmethod",
        "overload",
        "final",
        "wraps",
        "cache",
        "lru_cache",
        "contextmanager",
        "asynccontextmanager",
        "dataclass",
        "total_ordering",
        "Deprecated",
        "deprecated",
        "Obsolete",
        "SuppressWarnings",
        "Suppress",
        "Nullable",
        "NonNull",
        "NotNull",
        "SafeVarargs",
        "JvmStatic",
        "JvmOverloads",
        "tailrec",
        "inline",
        "derive",
        "cfg",
        "cfg_attr",
        "allow",
        "expect",
        "must_use",
        "doc",
        "cold",
        "track_caller",
        "repr",
        "non_exhaustive",
    ]
)
_HAVE_MIXINS = ("python", "ruby", "php")
_OPTION_CLASSES = ("Meta", "Media", "Config", "Params")


class Symbols:
    def __init__(self, evaluator: Evaluator, edges: EdgeLines) -> None:
        self._evaluator, self._rules, self._edges = evaluator, evaluator.rules, edges
        self._entry_points = set(self._rules.entry_points(evaluator))
        self._implemented: set[Entity] = set()
        for heir, interface in self._rules.implementations(evaluator):
            edges[heir.id, "INHERITS_FROM", interface.id] = heir.definition.start
            attached = heir.attached or {}
            self._implemented.update(
                each for name in interface.scope.bindings for each in attached.get(name, ())
            )
        self._offered = set(self._rules.offered(evaluator))
        # What a class of the public API inherits is part of that API too.
        classes = [entity for entity in self._offered if entity.kind == "class"]
        classes.sort(key=lambda entity: entity.id)
        self._inherited = {each.entity for entity in classes for each in evaluator.members.lineage(entity)}
        self._beside_outside = set(self._classes_beside_outside())

    def of(self, unit: Unit) -> Iterator[Symbol]:
        entities = sorted((each for each in unit.entities if each.id), key=lambda each: each.definition.start)
        yield Symbol(
            unit.path,
            "Module",
            unit.filename,
            unit.path,
            1,
            max(1, unit.text.count("\n") + (not unit.text.endswith("\n"))),
            unit.language.name,
            "module",
            doc=unit.facts.doc,
            public=self._rules.is_public(self._evaluator, unit.top),
            api=unit.top in self._offered,
            entry_point=unit.top in self._entry_points,
        )
        symbols = {entity: self._symbol(entity) for entity in entities}
        for overloads in grouped((one.qualified_name, entity) for entity, one in symbols.items()).values():
            if len(overloads) > 1 and self._rules.is_stub(overloads[0]):
                symbols |= self._led_by_implementation({entity: symbols[entity] for entity in overloads})
        yield from symbols.values()
        for constant in self._evaluator.constants.of(unit):
            yield self._constant(constant)

    def _led_by_implementation(self, overloads: dict[Entity, Symbol]) -> dict[Entity, Symbol]:
        body = next((entity for entity in overloads if not self._rules.is_stub(entity)), None)
        if body is None:
            return {}
        marked = {entity: replace(one, implementation=body.id) for entity, one in overloads.items()}
        # TypeScript documents a function at its signatures. One may be deprecated while the function is not.
        stubs = (one for one in overloads.values() if one.start < body.definition.start)
        docs = (one.doc for one in stubs if one.doc and not says_deprecated(one.doc))
        return marked | {body: replace(marked[body], doc=marked[body].doc or next(docs, ""))}

    def _constant(self, constant: LinkedConstant) -> Symbol:
        scope, facts, unit = constant.scope, constant.facts, constant.scope.unit
        parent = (scope.owner if scope.owner and scope.owner.unit is unit else scope).node
        self._edges[parent, "CONTAINS", constant.id] = facts.start
        return Symbol(
            constant.id,
            "Constant",
            facts.name,
            unit.path,
            facts.start,
            facts.end,
            unit.language.name,
            facts.kind,
            facts.signature,
            facts.doc,
            parent,
        )

    def _symbol(self, entity: Entity) -> Symbol:
        definition, unit, home = entity.definition, entity.unit, entity.home
        assert entity.parent
        home = entity.parent if entity.parent.kind == "class" and not entity.owner else home
        parent = home.id if home and home.id and home.unit is unit else entity.parent.node
        is_method = entity.kind == "function" and home is not None and bool(home.id) and home.kind != "object"
        if is_method and home:
            self._edges[home.id, "HAS_METHOD", entity.id] = definition.start if home.unit is unit else None
        if not (is_method and home and parent == home.id):
            self._edges[parent, "CONTAINS", entity.id] = definition.start
        is_member = home is not None or entity.scope.owner != ABSENT
        return Symbol(
            entity.id,
            definition.label,
            definition.name,
            unit.path,
            definition.start,
            definition.end,
            unit.language.name,
            "method" if is_member and definition.kind in ("function", "arrow function") else definition.kind,
            definition.signature,
            self._rules.doc_of(entity),
            parent,
            public=self._is_public(entity),
            api=self._is_api(entity),
            entry_point=entity in self._entry_points,
            implicit=self._is_implicit(entity),
        )

    def _is_public(self, entity: Entity) -> bool:
        is_local = entity.parent is not None and entity.parent.holder.kind == "function"
        return not is_local and self._rules.is_public(self._evaluator, entity)

    def _is_api(self, entity: Entity) -> bool:
        if entity.unit.role != "product":
            return False
        for _ in range(MAX_DEPTH):
            if entity in self._offered or entity in self._inherited:
                return True
            if entity.home is None or not self._rules.is_offered_member(self._evaluator, entity):
                break
            entity = entity.home
        return False

    def _is_implicit(self, entity: Entity) -> bool:
        definition, home, language = entity.definition, entity.home, entity.unit.language
        if any(each.rpartition(".")[2] not in _INERT for each in definition.decorators):
            return True
        if self._rules.is_special(entity):
            return True
        if entity.kind != "function":
            # Django and Pydantic read their options from an inner class.
            return home is not None and entity.name in _OPTION_CLASSES and bool(home.scope.bases)
        if entity in self._implemented or entity.has("override"):
            return True
        if home is None or entity.parent is None:
            return False
        if entity.name in language.constructors or entity.name == home.name or not definition.has_body:
            return True
        if (
            home.kind == "object"
            or not home.id
            or (entity.parent.kind == "extension" and entity.parent.scope.bases)
        ):
            return True
        if language.family == "rust":
            return False
        # Which methods an outside class calls cannot be seen. Python's underscore does not stop an override.
        can_override = language.family == "python" or self._rules.is_public(self._evaluator, entity)
        if can_override and home in self._beside_outside:
            return True
        members = self._evaluator.members
        ancestors = [each.entity for each in members.lineage(home)[1:] if each.entity]
        return any(members.own(each, entity.name, "call") is not None for each in ancestors)

    def _classes_beside_outside(self) -> Iterator[Entity]:
        """The classes that extend an outside class, and the mixins that they take in."""
        for entity in self._rules.symbols():
            lineage = self._evaluator.members.lineage(entity) if entity.kind == "class" else []
            if any(not each.entity and each.name not in PLAIN_BASES for each in lineage):
                yield entity
                if entity.unit.role == "product" and entity.unit.language.family in _HAVE_MIXINS:
                    yield from (each.entity for each in lineage if each.entity)


def comments_of(unit: Unit, symbols: list[Symbol]) -> Iterator[Comment]:
    around: list[Symbol] = []
    waiting = [symbol for symbol in reversed(symbols) if not symbol.is_constant]
    for remark in unit.facts.remarks:
        while waiting and waiting[-1].start <= remark.start:
            around.append(waiting.pop())
        while len(around) > 1 and around[-1].end < remark.start:
            around.pop()
        if remark.definition != ABSENT:
            symbol = unit.defined(remark.definition).node
        else:
            symbol = unit.path if remark.is_doc else around[-1].id
        yield Comment(unit.path, remark.start, remark.end, remark.text, symbol, remark.is_doc, remark.covers)
