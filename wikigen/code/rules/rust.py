"""Rust: the tree of `mod` declarations, and the crates of a Cargo workspace."""

import re
from collections.abc import Iterator

from wikigen.code.facts import END, Expr, Want
from wikigen.code.link.language import Evaluation, Rules
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.link.values import module, outside, substitute, union
from wikigen.code.rules.lookups import joined, strings, table, upwards

_PATH = re.compile(r'#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[.*\]\s*)*(?:pub\S*\s+)?mod\s+(\w+)\s*;')
_STANDARD = ("std", "core", "alloc", "proc_macro", "test", "crate", "self", "super")


class RustRules(Rules):
    family = "rust"
    passes_imports_on = True
    closed_namespaces = True
    redeclares = True
    callable_fields = False

    def arrange(self) -> None:
        self._crates: dict[str, list[Unit]] = {}
        self._renamed: dict[str, dict[str, str]] = {}  # by a manifest's folder
        for folder, file in self.named("Cargo.toml"):
            self._read_manifest(folder, self.manifest(file))
        self._declared: dict[tuple[Entity, str], Unit] = {}
        self._dereferencing: list[Entity | None] = []
        for unit in self.units:
            unit.top.space = unit.space
            for entity in unit.entities[2:]:
                if entity.kind == "namespace" and entity.parent:
                    entity.space = Space(entity.scope.name, [entity], parent=_module_of(entity.parent))
        for unit in self.units:
            self._declare_modules(unit)

    def _read_manifest(self, folder: str, manifest: dict[str, object]) -> None:
        names = strings([table(manifest, "package").get("name"), table(manifest, "lib").get("name")])
        root = self.by_path.get(
            joined(folder, [*strings(table(manifest, "lib").get("path")), "src/lib.rs"][0])
        )
        for name in dict.fromkeys(name.replace("-", "_") for name in names) if root else ():
            self._crates.setdefault(name, []).extend(filter(None, [root]))
        listed = table(manifest, "workspace", "dependencies") | table(manifest, "dependencies")
        self._renamed[folder] = {
            name.replace("-", "_"): package.replace("-", "_")
            for name, details in (listed | table(manifest, "dev-dependencies")).items()
            for package in strings(table(details).get("package"))
        }

    def _declare_modules(self, unit: Unit) -> None:
        paths = {name: path for path, name in _PATH.findall(unit.text)} if "#[path" in unit.text else {}
        for expr in (unit.expressions[index] for index in unit.facts.imports):
            if not expr.text.startswith("mod "):
                continue
            where, name = unit.entities[expr.scope], expr.text[4:].removeprefix("r#")
            inline, entity = [name], where
            while entity.parent:
                inline, entity = [entity.scope.name, *inline], entity.parent
            # A crate's root keeps its modules beside it, whatever it is called.
            own = (
                []
                if unit.filename in ("mod.rs", "lib.rs", "main.rs")
                else [joined(unit.folder, unit.space.name)]
            )
            stems = [joined(folder, *inline) for folder in [*own, unit.folder]]
            files = [joined(unit.folder, paths[name])] if name in paths else []
            files += [stem + ending for stem in stems for ending in (".rs", "/mod.rs")]
            if child := next((self.by_path[file] for file in files if file in self.by_path), None):
                self._declared[where, expr.text] = child
                if not child.space.parent and _root_of(_module_of(where)) is not child.space:
                    child.space.parent = _module_of(where)

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        if expr.text.startswith("mod "):
            child = self._declared.get((where, expr.text))
            return module(child.space if child else None)
        if expr.text in ("crate", "self", "super"):
            return self.predefined(where, expr.text) or ()
        found = evaluator.names.lookup(where, expr.text, END - 2, "type")
        if found is None and expr.text not in _STANDARD:  # the 2015 edition starts paths at the root
            found = evaluator.names.offered(_root_of(_module_of(where)), expr.text, "type")
        return found or outside(expr.text)

    def predefined(self, where: Entity, name: str) -> Values | None:
        if name in ("crate", "self", "super"):
            space = _module_of(where)
            return module({"crate": _root_of(space), "self": space, "super": space.parent}[name])
        for folder in upwards(where.unit.folder):
            name = self._renamed.get(folder, {}).get(name, name)
        roots = self._crates.get(name)
        return (module(roots[0].space) if len(roots) == 1 else ()) if roots else None

    def missing(self, space: Space, name: str) -> Values:
        return module(space.parent) if name == "super" else ()

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        while expr.op == "member":
            expr = unit.expressions[expr.parts[0]]
        first = name.partition(".")[0]
        return first if first == expr.text and first not in _STANDARD and first[:1].islower() else ""

    def preferred(self, values: Values, want: Want) -> Values:
        return tuple(each for each in values if not each.space) if want in ("call", "value") else values

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        macros = [each for each in written if each.entity and each.entity.definition.kind == "macro"]
        if call.text == "macro":
            return tuple(macros)
        return tuple(each for each in written if each not in macros) if macros else written

    def further_member(self, evaluator: Evaluation, receiver: Value, name: str, want: Want) -> Values | None:
        """What `Deref` leads to."""
        entity = receiver.entity
        if receiver.kind != "instance" or not entity or want == "type" or entity in self._dereferencing:
            return None
        self._dereferencing.append(entity)
        targets = evaluator.instances(evaluator.members.own(entity, "Target", "type") or ())
        targets = substitute(targets, evaluator.members.type_arguments(receiver))
        found = union(evaluator.members.find(each, name, want) or () for each in targets)
        self._dereferencing.pop()
        return found or None

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        parent = entity.parent
        if parent is None or any(each.startswith("pub") for each in entity.definition.modifiers):
            return True
        return (
            parent.definition.kind == "trait"
            or bool(parent.scope.bases)
            or entity.is_decorated("macro_export")
        )

    def offered(self, evaluator: Evaluation) -> Iterator[Entity]:
        pending = [root.space for roots in self._crates.values() for root in roots]
        pending += [unit.space for unit in self.units if unit.filename == "lib.rs"]
        seen = set(pending)
        yield from (entity for entity in self.symbols() if entity.is_decorated("macro_export"))
        while pending:
            part = pending.pop().parts[0]
            listed = set(part.unit.facts.listed or ())
            found = [evaluator.value(part.unit, star) for star in part.scope.stars if "*" in listed]
            for name, bindings in part.scope.bindings.items():
                values = evaluator.names.meaning(part, bindings, bindings)
                if f"mod {name}" not in listed and not all(each.space for each in values):
                    values = tuple(each for each in values if not each.space)  # `mod run; pub use run::run;`
                is_own = any(each.kind in ("function", "type") for each in bindings)
                found.append(values if is_own or name in listed or f"mod {name}" in listed else ())
            yield part
            for value in (value for values in found for value in values):
                if value.space and value.space not in seen:
                    seen.add(value.space)
                    pending.append(value.space)
                elif value.entity and value.entity.has("pub"):
                    yield value.entity

    def is_offered_member(self, evaluator: Evaluation, entity: Entity) -> bool:
        restricted = any(each.startswith("pub(") for each in entity.definition.modifiers)
        return not restricted and self.is_public(evaluator, entity)

    def can_start(self, function: Entity) -> bool:
        return function.parent is function.unit.top and not function.unit.space.parent


def _module_of(entity: Entity) -> Space:
    while not entity.space and entity.parent:
        entity = entity.parent
    return entity.space or entity.unit.space


def _root_of(space: Space) -> Space:
    while space.parent:
        space = space.parent
    return space
