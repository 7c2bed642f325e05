"""What the linker asks of a language, with the answers that most languages give."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from wikigen.code.facts import Expr, Want
from wikigen.code.link.program import Entity, Space, Unit
from wikigen.code.link.values import Value, Values
from wikigen.model.files import SourceFile

if TYPE_CHECKING:
    from wikigen.code.link.evaluator import Evaluator

_JSON_EXTRAS = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])')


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

    def resolve(self, evaluator: "Evaluator", where: Entity, expr: Expr) -> Values:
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

    # Values

    def sees_outer_member(self, name: str) -> bool:
        """Whether a class's member can be named inside a class that is nested in it."""
        return True

    def unknown_owner(self, function: Entity, written: Values) -> Entity | None:
        """What a function belongs to that is defined on something which is no class of the repository."""
        return None

    def lambda_receiver(self, evaluator: "Evaluator", function: Entity) -> Values:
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

    def callees(self, evaluator: "Evaluator", unit: Unit, call: Expr, written: Values) -> Values:
        return written

    def further_member(self, evaluator: "Evaluator", receiver: Value, name: str, want: Want) -> Values | None:
        """A member that is neither in the class nor in its ancestors."""
        return None

    def extension(self, evaluator: "Evaluator", receiver: Value, expr: Expr, unit: Unit) -> Values | None:
        """A function from elsewhere that is called like a member."""
        return None

    def injected(self, evaluator: "Evaluator", function: Entity, position: int) -> Values | None:
        """What a framework gives to a parameter."""
        return None

    def implementations(self, evaluator: "Evaluator") -> Iterable[tuple[Entity, Entity]]:
        """Types with the interfaces that they implement without saying so."""
        return ()

    # Symbols

    def is_public(self, evaluator: "Evaluator", entity: Entity) -> bool:
        return not entity.has("private")

    def doc_of(self, entity: Entity) -> str:
        return entity.definition.doc

    def is_offered_member(self, evaluator: "Evaluator", entity: Entity) -> bool:
        """Whether a member is offered along with its class."""
        return self.is_public(evaluator, entity)

    def offered(self, evaluator: "Evaluator") -> Iterable[Entity]:
        """The files, classes and functions that users of the library are given."""
        for entity in self.symbols():
            if entity.parent and entity.parent.holder.kind == "file" and self.is_public(evaluator, entity):
                yield entity

    def entry_points(self, evaluator: "Evaluator") -> Iterable[Entity]:
        for entity in self.symbols():
            if entity.kind == "function" and entity.name in ("main", "Main") and self.can_start(entity):
                yield from (entity, entity.unit.top)

    def can_start(self, function: Entity) -> bool:
        return function.parent is function.unit.top or function.has("static")

    def is_special(self, function: Entity) -> bool:
        """Whether the language or its library calls the function by its name."""
        return False

    # For subclasses

    def symbols(self) -> Iterator[Entity]:
        return (entity for unit in self.units for entity in unit.entities if entity.id)

    def run_as_program(self, evaluator: "Evaluator") -> Iterator[Entity]:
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
        """A TOML file, or a JSON file that may have comments."""
        try:
            if file.path.endswith(".toml"):
                return tomllib.loads(file.text)
            bare = _TRAILING_COMMA.sub(r"\1", _JSON_EXTRAS.sub(r"\1", file.text))
            return table(json.loads(bare or "{}"))
        except (ValueError, RecursionError) as error:
            if file.role != "test":
                self.warnings.append(f"{file.path} could not be read ({error}), so imports may be missing.")
            return {}


def table(value: object, *keys: str) -> dict[str, Any]:
    """The table under the keys. A manifest may hold anything, and what is no table counts as an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """Every string in a value of a manifest, at any depth."""
    found, pending = [], [value]
    while pending:
        each = pending.pop()
        if isinstance(each, str):
            found.append(each)
        elif isinstance(each, dict | list):
            pending += reversed(list(each.values() if isinstance(each, dict) else each))
    return found


def joined(*parts: str) -> str:
    """A path from the repository's root, which is itself the empty one."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def reached_from(start: Unit, leads_to: Mapping[Unit, list[Unit]]) -> set[Unit]:
    seen, pending = {start}, [start]
    while pending:
        further = set(leads_to[pending.pop()]) - seen
        seen |= further
        pending += further
    return seen


def entities_of(values: Values | None) -> list[Entity]:
    return [each.entity for each in values or () if each.entity and each.kind in ("type", "function")]
