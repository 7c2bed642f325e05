"""Go: a package is a folder, `go.mod` names it, and a type implements whatever it has the methods for."""

import re
from collections.abc import Iterator

from wikigen.code.facts import ABSENT, END, Binding, Expr
from wikigen.code.link.language import Evaluation, Rules
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.link.values import module, outside
from wikigen.code.rules.conventions import is_conventional
from wikigen.code.rules.lookups import entities_of, joined, upwards

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_REQUIRED = re.compile(r"^(?:require)?[ \t]+(\S+) v\d", re.MULTILINE)
_REPLACED = re.compile(r"^(?:replace)?[ \t]+(\S+)(?: v\S+)? => (\.\S*)", re.MULTILINE)
_ASSERTED = re.compile(r"\b_ +\w+\.\w+ += (?:\(\*|&|new\()?(\w+)")  # var _ io.Reader = (*File)(nil)
_CODEC = re.compile(r"(Marshal|Unmarshal)\w*|Gob(En|De)code|Append(Text|Binary)")
_VERSION = re.compile(r"[/.]v\d+$")
# Methods of the standard library's interfaces.
_WELL_KNOWN = frozenset(
    [
        "String",
        "GoString",
        "Error",
        "Unwrap",
        "Is",
        "As",
        "Format",
        "Len",
        "Less",
        "Swap",
        "Push",
        "Pop",
        "Read",
        "Write",
        "Close",
        "Seek",
        "ServeHTTP",
        "RoundTrip",
        "Scan",
        "Value",
        "Set",
        "Type",
        "ReadAt",
        "WriteAt",
        "ReadFrom",
        "WriteTo",
        "ReadByte",
        "WriteByte",
        "WriteString",
        "WriteHeader",
        "Flush",
        "Hijack",
        "Timeout",
        "Temporary",
        "LogValue",
        "IsZero",
    ]
)


class GoRules(Rules):
    family = "go"
    redeclares = True

    def arrange(self) -> None:
        self._modules: dict[str, str] = {}
        self._required: set[str] = set()
        self._handed_out: set[Entity] = set()
        for folder, file in self.named("go.mod"):
            self._modules |= {name: joined(folder, path) for name, path in _REPLACED.findall(file.text)}
            self._modules |= dict.fromkeys(_MODULE.findall(file.text), folder)
            self._required.update(_REQUIRED.findall(file.text))
        packages: dict[tuple[str, str], Space] = {}
        self._importable: dict[str, Space] = {}
        for unit in self.units:
            name = unit.top.scope.name
            space = unit.top.space = packages.setdefault((unit.folder, name), Space(name))
            space.parts.append(unit.top)
            unit.top.surroundings = (space,)
            if name != "main" and not name.endswith("_test"):
                self._importable.setdefault(unit.folder, space)
        for unit in self.units:
            self._name_imports(unit)

    def _name_imports(self, unit: Unit) -> None:
        scope = unit.top.scope
        named = {each.value for bindings in scope.bindings.values() for each in bindings} | set(scope.stars)
        for index in unit.facts.imports:
            if index not in named:
                path = unit.expressions[index].text
                package = self._package(unit, path)
                name = (
                    package.name if package else _VERSION.sub("", path).rpartition("/")[2].removeprefix("go-")
                )
                scope.bindings.setdefault(name, [Binding("import", value=index)])

    def _package(self, unit: Unit, path: str) -> Space | None:
        if path.startswith("."):
            return self._importable.get(joined(unit.folder, path))
        for prefix in upwards(path):
            if prefix in self._modules:
                return self._importable.get(joined(self._modules[prefix], path[len(prefix) + 1 :]))
        if not self._modules and "." in path.partition("/")[0]:  # from before modules: host/owner/name/folder
            return self._importable.get("/".join(path.split("/")[3:]) or "?")
        return None

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        return module(self._package(where.unit, expr.text)) or outside(expr.text)

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        if "." not in name.partition("/")[0] or any(each in self._modules for each in upwards(name)):
            return ""
        return next((each for each in upwards(name) if each in self._required), "/".join(name.split("/")[:3]))

    def implementations(self, evaluator: Evaluation) -> Iterator[tuple[Entity, Entity]]:
        product = [unit for unit in self.units if unit.role == "product"]
        self._handed_out = {each for unit in product for each in _handed_out(evaluator, unit)}
        classes = [entity for entity in self.symbols() if entity.kind == "class"]
        methods = {entity: _methods(evaluator, entity) for entity in classes}
        having: dict[str, list[Entity]] = {}
        for entity in classes:
            for name in methods[entity] if entity.definition.kind != "interface" else ():
                having.setdefault(name, []).append(entity)
        for interface in classes:
            wanted = methods[interface]
            is_whole = all(each.entity for each in evaluator.members.lineage(interface))
            if interface.definition.kind == "interface" and wanted and is_whole:
                for entity in min((having.get(name, []) for name in wanted), key=len):
                    is_near = entity.unit.folder == interface.unit.folder
                    can_meet = is_near or (
                        interface.unit.role != "test" and all(n[0].isupper() for n in wanted)
                    )
                    if can_meet and wanted.items() <= methods[entity].items():
                        yield entity, interface

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        return entity.kind == "file" or entity.name[:1].isupper()

    def offered(self, evaluator: Evaluation) -> Iterator[Entity]:
        for entity in super().offered(evaluator):
            unit = entity.unit
            if (
                unit.top.scope.name != "main"
                and "internal" not in unit.folder.split("/")
                and not entity.owner
            ):
                yield from (entity, unit.top)

    def can_start(self, function: Entity) -> bool:
        return function.unit.top.scope.name == "main" and function.name == "main" and not function.owner

    def is_special(self, function: Entity) -> bool:
        if not function.owner:
            return function.name in ("init", "_")
        if function.name in _WELL_KNOWN or _CODEC.fullmatch(function.name) or is_conventional(function):
            return True
        return function.owner in self._handed_out and function.name[:1].isupper()


def _handed_out(evaluator: Evaluation, unit: Unit) -> Iterator[Entity]:
    """The types whose values go where an outside interface may be wanted. Its methods cannot be seen."""
    for name in _ASSERTED.findall(unit.text):
        yield from entities_of(evaluator.names.lookup(unit.top, name, END - 2, "type"))
    given = [
        index
        for function in unit.facts.definitions
        if function.type != ABSENT
        and any(each.kind == "outside" and "." in each.name for each in evaluator.value(unit, function.type))
        for index in function.returns
    ]
    for index, expr in enumerate(unit.expressions):
        if expr.op == "call" and any(map(_is_foreign, evaluator.value(unit, expr.parts[0]))):
            given += expr.parts[1:]
        elif expr.op == "instance" and expr.parts[0] != ABSENT:
            written = unit.expressions[expr.parts[0]]
            types = written.parts if written.op == "generic" else expr.parts[:1]  # a slice's or a map's
            if any(_is_foreign(value) for each in types for value in evaluator.value(unit, each)):
                given += range(expr.parts[0] + 1, index)  # its fields are listed between its type and itself
    values = (value for index in given if index != ABSENT for value in evaluator.value(unit, index))
    yield from (value.entity for value in values if value.entity and value.kind == "instance")


def _is_foreign(callee: Value) -> bool:
    """The standard library's functions do not count: its interfaces are known by their methods' names."""
    host, slash, _ = callee.name.partition("/")
    return callee.kind == "method" or (callee.kind == "outside" and bool(slash) and "." in host)


def _methods(evaluator: Evaluation, entity: Entity) -> dict[str, object]:
    """The signatures of a type's methods, those of embedded types included."""
    found: dict[str, object] = {}
    for ancestor in [each.entity for each in reversed(evaluator.members.lineage(entity)) if each.entity]:
        declared = [each for bindings in ancestor.scope.bindings.values() for each in bindings]
        functions = [ancestor.unit.defined(each.definition) for each in declared if each.kind == "function"]
        functions += [each for group in (ancestor.attached or {}).values() for each in group]
        found |= {each.name: evaluator.calls.as_callable(each) for each in functions}
    return found
