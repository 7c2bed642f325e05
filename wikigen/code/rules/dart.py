"""Dart: a library is a file with its parts, and `package:` names the `lib/` beside a `pubspec.yaml`."""

import re
from collections.abc import Iterator

from wikigen.code.facts import EXPORT_SCOPE, Expr, Want
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import Entity, Space, Unit, Values
from wikigen.code.link.values import defined, module, outside
from wikigen.code.rules.extensions import ExtensionRules
from wikigen.code.rules.lookups import entities_of, joined, reached_from, upwards

_PACKAGE_NAME = re.compile(r"""^name: *["']?(\w+)""", re.MULTILINE)
_PART = "part:"  # the query puts this before the path of a part
_SPECIAL = ("toString", "toJson", "noSuchMethod", "hashCode", "call")


class DartRules(ExtensionRules):
    family = "dart"
    passes_imports_on = True
    redeclares = True

    def arrange(self) -> None:
        self._packages = {
            folder: found[1]
            for folder, file in self.named("pubspec.yaml")
            if (found := _PACKAGE_NAME.search(file.text))
        }
        self._libraries = {unit: unit for unit in self.units}
        for unit in self.units:
            specs = [unit.expressions[index].text for index in unit.facts.imports]
            parts = [self._file(unit, spec) for spec in specs if spec.startswith(_PART)]
            self._join(unit, [part for part in parts if part])
        self._imported = {
            unit: [file for e in unit.expressions if e.op == "module" and (file := self._file(unit, e.text))]
            for unit in self.units
        }
        self._reached: dict[Unit, set[Unit]] = {}

    def _join(self, library: Unit, parts: list[Unit]) -> None:
        """The files share every name and import. Others get what they declare, and what is exported."""
        files, exports = [library, *parts], library.entities[EXPORT_SCOPE]
        inside = Space(library.space.name, [file.top for file in files])
        library.space.parts = [exports]
        for file in files:
            if parts:
                file.top.surroundings, self._libraries[file] = (inside,), library
            own = file.entities[EXPORT_SCOPE]
            for name, bindings in file.top.scope.bindings.items():
                if bindings[0].kind != "import":
                    own.scope.bindings[name] = bindings
        library.space.parts += [part.entities[EXPORT_SCOPE] for part in parts]

    def _file(self, unit: Unit, spec: str) -> Unit | None:
        spec = spec.removeprefix(_PART)
        if not spec.startswith("package:"):
            return self.by_path.get(joined(unit.folder, spec))
        name, _, rest = spec.removeprefix("package:").partition("/")
        folders = [folder for folder, package in self._packages.items() if package == name]
        # The examples of a workspace often have one name, and each means itself by it.
        folders = [folder for folder in upwards(unit.folder) if folder in folders][:1] or folders
        return self.by_path.get(joined(folders[0], "lib", rest)) if len(folders) == 1 else None

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        if file := self._file(where.unit, expr.text):
            return module(file.space)
        return outside(expr.text) if expr.text.startswith(("package:", "dart:")) else ()

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        package = name.removeprefix("package:").partition("/")[0]
        return "" if name.startswith("dart:") or package in self._packages.values() else package

    def star_takes(self, space: Space, name: str) -> bool:
        return not name.startswith("_")

    def sees(self, unit: Unit, entity: Entity) -> bool:
        library = self._libraries[unit]
        if entity.name.startswith("_"):
            return self._libraries[entity.unit] is library
        if library not in self._reached:
            self._reached[library] = reached_from(library, self._imported)
        return entity.unit in self._reached[library]

    def preferred(self, values: Values, want: Want) -> Values:
        """A getter and its setter have one name."""
        is_store = want == "store"
        return tuple(v for v in values if bool(v.entity and v.entity.has("set")) == is_store) or values

    def callees(self, evaluator: Evaluation, unit: Unit, call: Expr, written: Values) -> Values:
        """Mixins come before the superclass, and `super(...)` passes over them."""
        if len(written) != 1 or written[0].kind != "super" or not written[0].entity:
            return written
        bases = [base.entity for base in evaluator.members.bases(written[0].entity)]
        classes = [base for base in bases if not base or base.definition.kind != "mixin"]
        return tuple(defined(base) for base in classes[:1] if base)

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        return not entity.name.startswith("_")

    def offered(self, evaluator: Evaluation) -> Iterator[Entity]:
        """What the libraries in `lib/` offer, but for those in `lib/src/`."""
        for unit in self.units:
            folder = next((each for each in upwards(unit.folder) if each in self._packages), "")
            lib = joined(folder, "lib")
            if unit.path.startswith(f"{lib}/") and not unit.path.startswith(f"{lib}/src/"):
                yield unit.top
                yield from self._exported(evaluator, unit.space)

    def _exported(self, evaluator: Evaluation, start: Space) -> Iterator[Entity]:
        pending, seen = [start], {start}
        while pending:
            space = pending.pop()
            for name in space.declaring:
                if not name.startswith("_"):
                    yield from entities_of(evaluator.names.offered(space, name, "import"))
            further = {
                star.space for part in space.parts for star in evaluator.names.stars(part) if star.space
            }
            pending += further - seen
            seen |= further

    def is_special(self, function: Entity) -> bool:
        return function.name in _SPECIAL or function.has("operator")
