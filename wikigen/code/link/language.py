"""What the linker asks of a language, with the answers that most languages give."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol

from wikigen.code.facts import Binding, Expr, Want
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.link.values import TypeArguments
from wikigen.model.files import SourceFile
from wikigen.text.manifests import parse_manifest


class NameService(Protocol):
    def lookup(self, start: Entity, name: str, at: int, want: Want) -> Values | None: ...
    def offered(self, space: Space, name: str, want: Want) -> Values | None: ...
    def meaning(self, entity: Entity, chosen: list[Binding], every: list[Binding]) -> Values: ...
    def stars(self, entity: Entity) -> list[Value]: ...
    def member(self, space: Space, name: str, want: Want) -> Values: ...


class MemberService(Protocol):
    def of_receiver(self, function: Entity, name: str, want: Want) -> Values | None: ...
    def bases(self, entity: Entity) -> list[Value]: ...
    def lineage(self, entity: Entity) -> list[Value]: ...
    def inherits(self, entity: Entity, ancestor: Entity) -> bool: ...
    def type_arguments(self, value: Value) -> TypeArguments: ...
    def known_to(self, method: Value) -> TypeArguments: ...
    def find(self, receiver: Value, name: str, want: Want) -> Values | None: ...
    def own(self, entity: Entity, name: str, want: Want, on_class: bool = False) -> Values | None: ...
    def visible_in(
        self, entity: Entity, name: str, want: Want, in_header: bool, on_class: bool
    ) -> Values | None: ...
    def signature(self, function: Entity) -> list[tuple[Entity | str, ...]]: ...


class CallService(Protocol):
    def targets(self, unit: Unit, call: Expr) -> list[Value]: ...
    def returned(self, callee: Value, unit: Unit, call: Expr | None) -> Values: ...
    def as_callable(self, function: Entity) -> Values: ...


class Evaluation(Protocol):
    """What the rules and the parts of the linker may ask of `Evaluator`, which has them all as its parts.

    The work is recursive: a name may need a member, which needs a call, which needs a name.
    """

    rules: "Rules"
    cycles: int
    guesses: int

    @property
    def names(self) -> NameService: ...
    @property
    def members(self) -> MemberService: ...
    @property
    def calls(self) -> CallService: ...
    @property
    def doubts(self) -> int: ...
    def value(self, unit: Unit, index: int) -> Values: ...
    def typed(self, unit: Unit, index: int) -> Values: ...
    def instances(self, types: Values) -> Values: ...
    def receiver_of(self, function: Entity) -> Values: ...
    def containers(self, values: Values) -> Values: ...


class Rules:
    family = ""
    passes_imports_on = False  # what a module imports can be imported from it
    last_star_wins = False
    closed_namespaces = False  # a namespace does not see the names around it
    redeclares = False  # a second variable of the same name is a new one
    callable_fields = True  # `object.name()` may mean a field
    class_members_apart = False  # a class and its instances share no methods
    file_first = True  # a file's own definitions hide those of the rest of its package
    converts_implicitly = False

    def __init__(self, units: list[Unit], files: Mapping[str, SourceFile]) -> None:
        self.units, self.files = units, files
        self.by_path = {unit.path: unit for unit in units}
        self.warnings: list[str] = []
        self.arrange()

    # Imports

    def arrange(self) -> None:
        """Put files and namespaces into their spaces."""

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        """The module that an import names."""
        raise NotImplementedError

    def included(self, unit: Unit, expr: Expr) -> list[Unit]:
        """The files that an import names, where it binds nothing."""
        return []

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        """The name to list an outside import under. Empty for the standard library."""
        return name

    def star_takes(self, space: Space, name: str) -> bool:
        return True

    def predefined(self, where: Entity, name: str) -> Values | None:
        """A name that no scope binds."""
        return None

    def missing(self, space: Space, name: str) -> Values:
        """A name that a module does not bind."""
        return ()

    def reachable(self, unit: Unit, values: Values | None) -> Values | None:
        """Those of a package's members that the file can see."""
        return values

    def can_name(self, unit: Unit, other: Unit) -> bool:
        """Whether a file can name the variables and macros that another one puts into their shared space."""
        return True

    # Values

    def sees_outer_member(self, name: str) -> bool:
        """Whether a class's member can be named inside a class that is nested in it."""
        return True

    def unknown_owner(self, function: Entity, written: Values) -> Entity | None:
        """What a function belongs to that is defined on something which is no class of the repository."""
        return None

    def lambda_receiver(self, evaluator: Evaluation, function: Entity) -> Values:
        return ()

    def has_own_this(self, function: Entity) -> bool:
        """Whether `this` in the function is something else than around it."""
        return False

    def preferred(self, values: Values, want: Want) -> Values:
        """Of several things with one name, those that can be meant in this position."""
        return values

    def as_named(self, values: Values) -> Values:
        """Of several things with one name, those that a link should lead to."""
        return tuple(each for each in values if each.entity and each.entity.definition.has_body) or values

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        return written

    def class_of(self, evaluator: Evaluation, space: Space) -> Values:
        """The class that a module stands for where it is written as one."""
        return ()

    def further_member(self, evaluator: Evaluation, receiver: Value, name: str, want: Want) -> Values | None:
        """A member that is neither in the class nor in its ancestors."""
        return None

    def extension(self, evaluator: Evaluation, receiver: Value, expr: Expr, unit: Unit) -> Values | None:
        """A function from elsewhere that is called like a member."""
        return None

    def injected(self, evaluator: Evaluation, function: Entity, position: int) -> Values | None:
        """What a framework gives to a parameter."""
        return None

    def implementations(self, evaluator: Evaluation) -> Iterable[tuple[Entity, Entity]]:
        """Types with the interfaces that they implement without saying so."""
        return ()

    # Symbols

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        return not entity.has("private")

    def doc_of(self, entity: Entity) -> str:
        return entity.definition.doc

    def is_stub(self, entity: Entity) -> bool:
        """Whether it is only a signature, which a later definition implements. No abstract method is one."""
        return False

    def is_offered_member(self, evaluator: Evaluation, entity: Entity) -> bool:
        """Whether a member is offered along with its class."""
        return self.is_public(evaluator, entity)

    def offered(self, evaluator: Evaluation) -> Iterable[Entity]:
        """The files, classes and functions that make up the library's public API."""
        for entity in self.symbols():
            if entity.parent and entity.parent.holder.kind == "file" and self.is_public(evaluator, entity):
                yield entity

    def entry_points(self, evaluator: Evaluation) -> Iterable[Entity]:
        for entity in self.symbols():
            if entity.kind == "function" and entity.name in ("main", "Main") and self.can_start(entity):
                yield from (entity, entity.unit.top)

    def can_start(self, function: Entity) -> bool:
        return function.parent is function.unit.top or function.has("static")

    def is_special(self, function: Entity) -> bool:
        """Whether the language or a framework finds the class or function by its name or its file."""
        return False

    # For subclasses

    def symbols(self) -> Iterator[Entity]:
        return (entity for unit in self.units for entity in unit.entities if entity.id)

    def run_as_program(self, evaluator: Evaluation) -> Iterator[Entity]:
        """The files that are scripts, and what they call only then."""
        for unit in self.units:
            if lines := unit.facts.main:
                yield unit.top
                for call in unit.expressions:
                    if call.op == "call" and lines[0] <= call.line <= lines[1]:
                        targets = [each.entity for each in evaluator.calls.targets(unit, call)]
                        yield from (each for each in targets if each and each.kind == "function")

    def named(self, *names: str) -> Iterator[tuple[str, SourceFile]]:
        """The files with one of these names, each with its folder."""
        for path, file in self.files.items():
            folder, _, name = path.rpartition("/")
            if name in names:
                yield folder, file

    def manifest(self, file: SourceFile) -> dict[str, Any]:
        try:
            return parse_manifest(file)
        except ValueError as error:
            if file.role != "test":
                self.warnings.append(f"{file.path} could not be read ({error}), so imports may be missing.")
            return {}
