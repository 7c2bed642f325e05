"""Ruby: constants are global, classes reopen, and a file sees the top-level methods that it requires."""

from collections.abc import Iterator

from wikigen.code.facts import Binding, Expr, Want
from wikigen.code.link.language import Evaluation, Rules
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.link.values import builtin, defined, module, outside, union
from wikigen.code.rules.conventions import is_conventional
from wikigen.code.rules.lookups import joined, reached_from, upwards

_STANDARD = frozenset(
    [
        "base64",
        "benchmark",
        "cgi",
        "csv",
        "date",
        "delegate",
        "digest",
        "English",
        "erb",
        "etc",
        "fileutils",
        "forwardable",
        "io",
        "ipaddr",
        "json",
        "logger",
        "monitor",
        "net",
        "open3",
        "openssl",
        "optparse",
        "ostruct",
        "pathname",
        "pp",
        "rbconfig",
        "securerandom",
        "set",
        "shellwords",
        "singleton",
        "socket",
        "stringio",
        "strscan",
        "tempfile",
        "thread",
        "time",
        "timeout",
        "tmpdir",
        "uri",
        "yaml",
        "zlib",
    ]
)
_SPECIAL = frozenset(
    [
        "to_s",
        "to_str",
        "to_a",
        "to_h",
        "to_proc",
        "inspect",
        "hash",
        "eql?",
        "each",
        "call",
        "coerce",
        "method_missing",
        "respond_to_missing?",
        "const_missing",
        "included",
        "extended",
        "inherited",
        "prepended",
        "initialize_copy",
    ]
)


class RubyRules(Rules):
    family = "ruby"
    file_first = False
    class_members_apart = True

    def arrange(self) -> None:
        self._root = Space("", [unit.top for unit in self.units])
        for unit in self.units:
            unit.top.space, unit.top.surroundings = self._root, (self._root,)
        self._join_classes()
        gems = [path.rpartition("/")[0] for path in self.files if path.endswith(".gemspec")]
        self._load_path = [joined(folder, "lib") for folder in gems]
        self._requires = {
            unit: [
                file for index in unit.facts.imports for file in self.included(unit, unit.expressions[index])
            ]
            for unit in self.units
        }

    def _join_classes(self) -> None:
        paths: dict[Entity, tuple[str, ...]] = {}
        classes = [entity for entity in self.symbols() if entity.kind == "class"]
        for entity in classes:
            around = paths.get(entity.parent.holder, ()) if entity.parent else ()
            paths[entity] = (*around, *filter(None, entity.scope.name.split(".")), entity.name)
        first: dict[tuple[str, ...], Entity] = {}
        # A reopened class is merged into its main definition: the product's, in the file named for it.
        for entity in sorted(
            classes, key=lambda each: (each.unit.role != "product", not _is_named_for(each))
        ):
            first.setdefault(paths[entity], entity).absorb(entity)
        for path, entity in first.items():
            if holder := first.get(path[:-1]):
                holder.attach(entity)
            elif len(path) == 1:
                binding = Binding("type", definition=entity.scope.definition)
                entity.unit.top.scope.bindings.setdefault(entity.name, []).append(binding)

    def included(self, unit: Unit, expr: Expr) -> list[Unit]:
        near = [joined(each, name) for each in upwards(unit.folder) for name in ("lib", "test", "spec")]
        folders = [unit.folder] if expr.text.startswith(".") else [*near, *self._load_path, ""]
        paths = (joined(folder, expr.text.removesuffix(".rb") + ".rb") for folder in folders)
        return [self.by_path[path] for path in paths if path in self.by_path][:1]

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        return outside(expr.text) if expr.text else module(self._root)

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        first = name.partition("/")[0]
        return "" if first in _STANDARD or first.startswith(".") else first

    def reachable(self, unit: Unit, values: Values | None) -> Values | None:
        functions = [each for each in values or () if each.kind == "function"]
        required = reached_from(unit, self._requires) if functions else set()
        found = [each for each in functions if each.entity and each.entity.unit in required]
        return (*found, *(each for each in values or () if each.kind == "type")) or None

    def sees_outer_member(self, name: str) -> bool:
        return name[:1].isupper()

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        if not written or written[0].kind != "super":
            is_new = call.op == "new" or unit.expressions[call.parts[0]].text == "new"
            called = tuple(each for each in written if each.kind in ("function", "method") or is_new)
            return called or builtin("callable", written)  # an attribute's reader
        method = unit.entities[call.scope].holder
        return () if method.has("static") else evaluator.members.find(written[0], method.name, "call") or ()

    def further_member(self, evaluator: Evaluation, receiver: Value, name: str, want: Want) -> Values | None:
        entity = receiver.entity
        if receiver.kind != "type" or entity is None:
            return None
        if name == "new":
            return (defined(entity),)
        extended = [
            value.entity
            for part in (entity, *entity.additions)
            for binding in part.scope.bindings.get("extend", ())
            for value in evaluator.value(part.unit, binding.value)
        ]
        found = union(evaluator.members.find(Value("instance", each), name, want) or () for each in extended)
        return found or None

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        return entity.kind != "function" or entity.has("static") or not entity.has("private")

    def offered(self, evaluator: Evaluation) -> Iterator[Entity]:
        return (
            each for each in self.symbols() if each.kind == "class" and "lib" in each.unit.folder.split("/")
        )

    def entry_points(self, evaluator: Evaluation) -> Iterator[Entity]:
        yield from self.run_as_program(evaluator)
        yield from (unit.top for unit in self.units if unit.text.startswith("#!"))

    def is_special(self, function: Entity) -> bool:
        is_operator = not function.name[:1].isidentifier() or function.name.endswith("=")
        return is_operator or function.name in _SPECIAL or is_conventional(function)


def _is_named_for(entity: Entity) -> bool:
    return entity.unit.space.name.replace("_", "") == entity.name.lower()
