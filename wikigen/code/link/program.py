"""The files being linked, their scopes, the modules and packages that group those, and their values."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from msgspec import Struct

from wikigen.code.facts import ABSENT, FILE_SCOPE, Definition, FileFacts, Scope
from wikigen.code.languages import Language
from wikigen.model.files import SourceFile

CLASS_LIKE = ("class", "extension", "object")


class Entity:
    """One scope of one file: a class, a function, a block, or the file itself."""

    __slots__ = (
        "additions", "attached", "definition", "holder", "id", "kind", "name", "owner", "parent", "scope",
        "shared_imports", "space", "surroundings", "unit",
    )  # fmt: skip

    def __init__(self, unit: "Unit", scope: Scope, parent: "Entity | None") -> None:
        self.unit, self.scope, self.parent, self.kind = unit, scope, parent, scope.kind
        self.definition = (
            _NO_DEFINITION if scope.definition == ABSENT else unit.facts.definitions[scope.definition]
        )
        self.name = self.definition.name
        self.id = f"{unit.path}::{self.definition.id}" if self.definition.id else ""  # empty unless a symbol
        self.holder: Entity = (
            self if self.id or parent is None else parent.holder
        )  # the nearest symbol or file
        self.owner: Entity | None = None  # the class that this adds to from outside its body
        self.additions: tuple[Entity, ...] = ()  # extensions and further parts of this class
        self.attached: dict[str, list[Entity]] | None = None  # its methods that are written outside any body
        self.space: Space | None = None  # that this file or namespace is part of
        self.shared_imports: tuple[Entity, ...] = ()  # scopes whose star imports hold here too
        self.surroundings: tuple[Space, ...] = ()  # whose members can be named here without an import

    def attach(self, member: "Entity") -> None:
        self.attached = self.attached or {}
        self.attached.setdefault(member.name, []).append(member)

    def absorb(self, part: "Entity") -> None:
        """Take the members of an extension, or of another part of the same class."""
        if part is not self:
            part.owner, self.additions = self, (*self.additions, part)

    def make_symbol(self, name: str) -> None:
        """Give a function without a name one, as a route's inline handler needs."""
        assert self.parent
        outer, entities = self.parent.holder.definition.id, self.unit.entities
        qualified = f"{outer}.{name}" if outer else name
        repeats = sum(each.definition.id.partition("#")[0] == qualified for each in entities)
        self.definition.id = f"{qualified}#{repeats + 1}" if repeats else qualified
        self.definition.name = self.name = name
        self.id = f"{self.unit.path}::{self.definition.id}"
        for each in entities[self.definition.scope :]:
            each.holder = each if each.id or each.parent is None else each.parent.holder

    @property
    def node(self) -> str:
        """The id of the graph node that this scope belongs to: the nearest symbol, or else the file."""
        return self.holder.id or self.unit.path

    @property
    def home(self) -> "Entity | None":
        """The class that this is a member of."""
        if self.owner and self.kind == "function":
            return self.owner
        if self.parent and self.parent.kind in CLASS_LIKE:
            return self.parent.owner or self.parent
        return None

    def has(self, modifier: str) -> bool:
        return modifier in self.definition.modifiers

    def is_decorated(self, *names: str) -> bool:
        return any(each.rpartition(".")[2] in names for each in self.definition.decorators)


_NO_DEFINITION = Definition("Function", "", "", ABSENT, 0, 0)


@dataclass(eq=False)
class Space:
    """A module, package or namespace."""

    name: str
    parts: list[Entity] = field(default_factory=list)
    unit: "Unit | None" = None  # where it is one file
    parent: "Space | None" = None
    children: dict[str, "Space"] = field(default_factory=dict)

    def child(self, name: str) -> "Space":
        if name not in self.children:
            self.children[name] = Space(name, parent=self)
        return self.children[name]

    @cached_property
    def declaring(self) -> dict[str, list[Entity]]:
        """For each name, the parts that bind it."""
        index: dict[str, list[Entity]] = {}
        for part in self.parts:
            for name in part.scope.bindings:
                index.setdefault(name, []).append(part)
        return index


class Unit:
    """One file."""

    def __init__(self, file: SourceFile, language: Language, facts: FileFacts) -> None:
        self.path, self.role, self.text = file.path, file.role, file.text
        self.folder, _, self.filename = file.path.rpartition("/")
        self.language, self.facts, self.expressions = language, facts, facts.expressions
        self.entities: list[Entity] = []
        for scope in facts.scopes:
            self.entities.append(
                Entity(self, scope, None if scope.parent == ABSENT else self.entities[scope.parent])
            )
        self.top = self.entities[FILE_SCOPE]
        self.space = Space(self.filename.partition(".")[0], [self.top], self)
        self.values: list[Values | None] = [None] * len(facts.expressions)
        self.provisional: set[int] = set()  # expressions whose values rest on what callers pass
        self.accessors: dict[int, Entity] = {}  # expressions that run a function without a written call

    def release(self) -> None:
        """Free the bulk of it now: files and their scopes form cycles, which the collector reaches late."""
        for scope in self.facts.scopes:
            scope.bindings.clear()
        self.expressions.clear()
        self.values.clear()
        self.entities.clear()

    def defined(self, definition: int) -> Entity:
        return self.entities[self.facts.definitions[definition].scope]


Kind = Literal[
    "module",  # space
    "type",  # entity; arguments: its type arguments
    "instance",  # entity; arguments: its type arguments
    "super",  # entity: the class whose ancestors are meant
    "function",  # entity; arguments: the receiver, and the receiver as the class that declares it
    "variable",  # name: of a type parameter; arguments: its bounds
    "outside",  # name: dotted, of something that the repository does not define; arguments: type arguments
    "builtin",  # name: of the outside type that this is an instance of; arguments: type arguments
    "method",  # name: of a builtin's member; arguments: the receiver
]
_MAX_SIZE = 60  # of one value, arguments included: `a = (a, a)` doubles with each line


class Value(Struct, frozen=True, cache_hash=True):
    """What an expression may stand for. No values at all means that it is not known."""

    kind: Kind
    entity: Entity | None = None
    name: str = ""
    arguments: "tuple[tuple[Value, ...], ...]" = ()
    space: Space | None = None
    size: int = 1

    def argument(self, position: int) -> "Values":
        return self.arguments[position] if -len(self.arguments) <= position < len(self.arguments) else ()

    def given(self, arguments: Iterable["Values"]) -> "Value":
        held = tuple(arguments)
        size = 1 + sum([value.size for values in held for value in values])
        if size > _MAX_SIZE:
            return Value(self.kind, self.entity, self.name)
        return Value(self.kind, self.entity, self.name, held, None, size)


Values = tuple[Value, ...]
