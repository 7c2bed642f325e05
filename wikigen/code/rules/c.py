"""C and C++: a file sees what it includes, and a prototype stands for the function that it declares."""

from collections.abc import Iterator

from wikigen.code.facts import Binding, Expr
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import Entity, Unit, Value, Values
from wikigen.code.link.values import outside
from wikigen.code.rules.lookups import joined, reached_from, upwards
from wikigen.code.rules.packages import PackageRules

_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_INCLUDE_FOLDERS = ("", "include", "inc", "src", "lib")
_STANDARD = frozenset(
    [
        "assert",
        "complex",
        "ctype",
        "errno",
        "fenv",
        "float",
        "inttypes",
        "limits",
        "locale",
        "math",
        "setjmp",
        "signal",
        "stdalign",
        "stdarg",
        "stdatomic",
        "stdbool",
        "stddef",
        "stdint",
        "stdio",
        "stdlib",
        "string",
        "strings",
        "threads",
        "time",
        "wchar",
        "wctype",
        "unistd",
        "fcntl",
        "dirent",
        "dlfcn",
        "pthread",
        "poll",
        "netdb",
        "termios",
        "sched",
        "malloc",
        "io",
        "windows",
        "winsock2",
        "ws2tcpip",
        "sys",
        "netinet",
        "arpa",
        "net",
        "linux",
    ]
)


class CRules(PackageRules):
    family = "c"
    redeclares = True
    converts_implicitly = True

    def arrange(self) -> None:
        super().arrange()
        self._by_name: dict[str, list[Unit]] = {}
        for unit in self.units:
            self._by_name.setdefault(unit.filename, []).append(unit)
        self._includes = {
            unit: [
                file for index in unit.facts.imports for file in self.included(unit, unit.expressions[index])
            ]
            for unit in self.units
        }
        self._visible: dict[Unit, set[Unit]] = {}

    def included(self, unit: Unit, expr: Expr) -> list[Unit]:
        path, is_angled = expr.text.strip("<>"), expr.text.startswith("<")
        if not is_angled and joined(unit.folder, path) in self.by_path:
            return [self.by_path[joined(unit.folder, path)]]
        # Only the build knows the include path, so the nearest file that ends in this path is taken.
        found = [
            each
            for each in self._by_name.get(path.rpartition("/")[2], ())
            if f"/{each.path}".endswith(f"/{path}")
        ]
        if is_angled:
            found = [
                f for f in found if f.path[: -len(path)].rstrip("/").rpartition("/")[2] in _INCLUDE_FOLDERS
            ]
        nearness = [len({*upwards(each.folder)} & {*upwards(unit.folder)}) for each in found]
        found = [each for each, near in zip(found, nearness, strict=True) if near == max(nearness)]
        return found if len(found) == 1 else []

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        if expr.text.startswith("<") or "." in expr.text:
            return outside(expr.text)
        return super().resolve(evaluator, where, expr)

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        first, slash, _ = name.strip("<>").partition("/")
        is_library = (
            name.startswith("<") and (slash or "." in first) and first.partition(".")[0] not in _STANDARD
        )
        return first if is_library else ""

    def reachable(self, unit: Unit, values: Values | None) -> Values | None:
        named = [
            (each, each.entity) for each in values or () if each.entity and each.kind in ("type", "function")
        ]
        if not named:
            return values
        seen = [(value, entity) for value, entity in named if entity.unit in self._seen_from(unit)]
        found = [value for value, entity in seen if entity.id or unit.language.overloads]
        for prototype in [entity for _, entity in seen if not entity.id]:
            if not any(entity.id and _declares(prototype, entity) for _, entity in seen):
                found += _bodies(prototype, named)
        return tuple(dict.fromkeys(found)) if seen else None

    def can_name(self, unit: Unit, other: Unit) -> bool:
        return other in self._seen_from(unit)

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        # In a constructor's list, fields are initialised in the same way as bases.
        builds = call.op == "new" or call.text == "base"
        return tuple(each for each in written if each.kind in ("type", "outside")) if builds else written

    def unknown_owner(self, function: Entity, written: Values) -> Entity | None:
        """`void shop::open() {...}` is a member of the namespace."""
        if len(written) == 1 and (space := written[0].space):
            function.scope.bindings[function.name] = [
                Binding("function", definition=function.scope.definition)
            ]
            function.surroundings = (space,)
            space.declaring.setdefault(function.name, []).append(function)
        return None

    def _prototypes(self, function: Entity) -> list[Entity]:
        parts = (
            [function.owner] if function.owner else self.enclosing(function).declaring.get(function.name, [])
        )
        bindings = [
            (part.unit, each) for part in parts for each in part.scope.bindings.get(function.name, ())
        ]
        declared = [unit.defined(each.definition) for unit, each in bindings if each.kind == "function"]
        return [
            each
            for each in declared
            if not each.id and _declares(each, function) and each.unit in self._seen_from(function.unit)
        ]

    def _seen_from(self, unit: Unit) -> set[Unit]:
        if unit not in self._visible:
            self._visible[unit] = reached_from(unit, self._includes)
        return self._visible[unit]

    def doc_of(self, entity: Entity) -> str:
        """The header is where a function is usually described."""
        if entity.definition.doc or entity.kind != "function" or (entity.home and not entity.owner):
            return entity.definition.doc
        prototypes = self._prototypes(entity)
        return prototypes[0].definition.doc if len(prototypes) == 1 else ""

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        if not entity.parent:
            return True
        if entity.owner:
            return any(self.is_public(evaluator, each) for each in self._prototypes(entity))
        if entity.parent.kind == "class":
            by_default = entity.parent.definition.kind != "class" and not entity.has("private")
            return by_default or entity.has("public") or entity.has("protected")
        return not entity.has("static") or entity.unit.path.endswith(_HEADERS)

    def offered(self, evaluator: Evaluation) -> Iterator[Entity]:
        """What the headers declare: those under `include/`, if the project keeps any there."""
        headers = [unit for unit in self.units if unit.path.endswith(_HEADERS)]
        for unit in [each for each in headers if "include" in each.folder.split("/")] or headers:
            yield unit.top
            for part in [entity for entity in unit.entities if entity.space]:
                for name in part.scope.bindings:
                    values = self.reachable(
                        unit, evaluator.names.offered(part.space or self.root, name, "value")
                    )
                    yield from (
                        each.entity for each in values or () if each.entity and each.kind != "instance"
                    )

    def can_start(self, function: Entity) -> bool:
        return function.name == "main" and function.parent is function.unit.top

    def is_special(self, function: Entity) -> bool:
        return function.name.startswith(("operator", "~"))


def _declares(prototype: Entity, function: Entity) -> bool:
    same_count = len(prototype.definition.parameters) == len(function.definition.parameters)
    return function.kind == "function" and (same_count or not function.unit.language.overloads)


def _bodies(prototype: Entity, named: list[tuple[Value, Entity]]) -> list[Value]:
    """A repository may build several programs; then the file named for the header has the function."""
    found = [
        (value, entity)
        for value, entity in named
        if entity.id
        and _declares(prototype, entity)
        and not entity.has("static")
        and entity.definition.kind != "macro"
    ]
    beside = [value for value, entity in found if entity.unit.space.name == prototype.unit.space.name]
    return beside or [value for value, _ in found]
