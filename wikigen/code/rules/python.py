"""Python: packages, source roots, scripts beside each other, and pytest's fixtures."""

import re
import sys
from collections.abc import Iterator

from wikigen.code.facts import END, Expr
from wikigen.code.link import library
from wikigen.code.link.language import Evaluation, Rules
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.link.values import defined, module, outside, union
from wikigen.code.rules.conventions import is_conventional
from wikigen.code.rules.lookups import entities_of, joined, upwards
from wikigen.text.code_lines import without_line_comments
from wikigen.text.notebooks import is_notebook

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_SCRIPT = re.compile(r"""=\s*["']?([\w.]+):([\w.]+)""")
_DOCSTRING = re.compile(r"(\"{3}|'{3}).*?\1", re.DOTALL)
_END_OF_HEAD = re.compile(r":(?=[ \t]*(?:\.\.\.|#|\r?\n))")


class PythonRules(Rules):
    family = "python"
    passes_imports_on = True
    last_star_wins = True

    def arrange(self) -> None:
        self._folders = {"": Space("")}
        for unit in sorted(self.units, key=lambda unit: unit.path.endswith(".pyi")):
            folder, stem = self._folder(unit.folder), unit.filename.rpartition(".")[0]
            if is_notebook(unit.path):  # It cannot be imported, and is often named for what it imports.
                continue
            if stem == "__init__" and not folder.unit:
                folder.parts, folder.unit, unit.space = [unit.top], unit, folder
            elif stem not in folder.children or not folder.children[stem].unit:
                folder.children[stem] = unit.space
        # Tests put folders of their own on the import path as they run.
        tests = [unit for unit in self.units if unit.role == "test"]
        self._fixtures = {
            unit.space.name for unit in tests if unit.filename == "__init__.py" and self._is_top(unit.folder)
        }
        projects = [folder for folder, _ in self.named(*_MANIFESTS)]
        # The folders that are on the import path once the repository's packages are installed.
        roots = ["", "src", "lib", *projects, *(joined(folder, "src") for folder in projects)]
        roots += [
            unit.folder.rpartition("/")[0]
            for unit in self.units
            if unit.filename == "__init__.py" and unit.role == "product" and self._is_top(unit.folder)
        ]
        self._roots = [self._folders[root] for root in dict.fromkeys(roots) if root in self._folders]

    def _folder(self, path: str) -> Space:
        missing = [each for each in upwards(path) if each not in self._folders]
        for each in reversed(missing):
            above, _, name = each.rpartition("/")
            self._folders[each] = Space(name)
            self._folders[above].children.setdefault(name, self._folders[each])
        return self._folders[path]

    def _is_top(self, folder: str) -> bool:
        return not any(self._folders[each].unit for each in list(upwards(folder))[1:])

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        return self._find(where.unit.folder, "".join(expr.text.split()))

    def _find(self, folder: str, spec: str) -> Values:
        names, above = [name for name in spec.split(".") if name], list(upwards(folder))
        if dots := len(spec) - len(spec.lstrip(".")):
            return module(_descend(self._folders[above[dots - 1]], names)) if dots <= len(above) else ()
        if not names:
            return ()
        # A script sees its siblings, and a package's modules see what stands beside the package.
        near = [
            self._folders[each] for each in above if each in self._folders and not self._folders[each].unit
        ]
        if names[0] in sys.stdlib_module_names:
            near = [each for each in near if each is self._folders.get(folder) or "os" in each.children]
            return module(
                next(filter(None, (_descend(each, names, True) for each in near)), None)
            ) or outside(spec)
        for is_regular in (True, False):
            if found := next(filter(None, (_descend(each, names, is_regular) for each in near)), None):
                return module(found)
            installed = dict.fromkeys(
                filter(None, (_descend(each, names, is_regular) for each in self._roots))
            )
            if installed:
                return module(next(iter(installed))) if len(installed) == 1 else ()
        own = self._folders.get(folder)
        sibling = own.children.get(names[0]) if own else None
        if own and sibling and sibling.unit and any(map(self._is_script, own.children.values())):
            return module(_descend(own, names))
        is_ours = any(_descend(each, names[:1], True) for each in [*near, *self._roots])
        return () if is_ours else outside(spec)

    def _is_script(self, space: Space) -> bool:
        return bool(space.unit and space.unit.facts.main)

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        first = name.partition(".")[0]
        is_ours = unit.role != "product" and first in self._fixtures
        return "" if is_ours or first in sys.stdlib_module_names or first == "_typeshed" else first

    def star_takes(self, space: Space, name: str) -> bool:
        listed = space.unit.facts.listed if space.unit else None
        return not name.startswith("_") if listed is None else name in listed

    def injected(self, evaluator: Evaluation, function: Entity, position: int) -> Values | None:
        """pytest gives a test or a fixture the value of the fixture that its parameter is named for."""
        unit = function.unit
        is_test = function.name.startswith("test") and unit.role == "test"
        if not (is_test or function.is_decorated("fixture")) or not function.parent:
            return None
        name = function.definition.parameters[position].name
        conftests = [self.by_path.get(joined(folder, "conftest.py")) for folder in upwards(unit.folder)]
        found = [evaluator.members.find(Value("instance", function.home), name, "call")]
        found += [
            evaluator.names.lookup(each.top, name, END - 2, "call") for each in [unit, *conftests] if each
        ]
        for fixture in (entity for values in found for entity in entities_of(values)):
            if fixture is not function and fixture.kind == "function" and fixture.is_decorated("fixture"):
                values = evaluator.calls.returned(defined(fixture), unit, None)
                return union(map(library.element, values)) if fixture.definition.yields else values
        return None

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        unit = entity.unit
        if entity.kind == "file":
            return not any(_is_private(name) for name in unit.path.rpartition(".")[0].split("/"))
        return not _is_private(entity.name) or (
            entity.parent is unit.top and entity.name in (unit.facts.listed or ())
        )

    def offered(self, evaluator: Evaluation) -> Iterator[Entity]:
        for unit in self.units:
            if unit.role != "product" or not self.is_public(evaluator, unit.top):
                continue
            if unit.facts.listed is None and unit.filename != "__init__.py" and not self._is_installed(unit):
                continue
            yield unit.top
            names = unit.facts.listed or [
                name for name in self._names(evaluator, unit) if not name.startswith("_")
            ]
            for name in names:
                yield from entities_of(evaluator.names.offered(unit.space, name, "value"))

    def _names(self, evaluator: Evaluation, unit: Unit) -> list[str]:
        starred = [
            each.space for star in unit.top.scope.stars for each in evaluator.value(unit, star) if each.space
        ]
        return [name for space in [unit.space, *starred] for name in space.declaring]

    def _is_installed(self, unit: Unit) -> bool:
        """Whether the file is a whole library."""
        declared = rf"""py[_-]modules\s*=\s*\[?[^\]=]{{0,200}}\b{re.escape(unit.space.name)}\b"""
        paths = [joined(unit.folder.removesuffix("src"), name) for name in _MANIFESTS]
        return any(re.search(declared, self.files[path].text) for path in paths if path in self.files)

    def entry_points(self, evaluator: Evaluation) -> Iterator[Entity]:
        yield from self.run_as_program(evaluator)
        yield from (unit.top for unit in self.units if unit.filename == "__main__.py")
        for folder, file in self.named(*_MANIFESTS):
            for spec, name in _SCRIPT.findall(file.text):
                for value in self._find(folder, spec):
                    if value.space:
                        found = entities_of(
                            evaluator.names.offered(value.space, name.partition(".")[0], "value")
                        )
                        yield from (each for entity in found for each in (entity, entity.unit.top))

    def is_stub(self, entity: Entity) -> bool:
        if entity.is_decorated("overload"):
            return True
        if entity.is_decorated("property"):  # Its setter is no implementation of it.
            return False
        start, end = entity.definition.start, entity.definition.end
        text = "\n".join(entity.unit.text.split("\n", end)[start - 1 : end])
        body = _END_OF_HEAD.split(text, maxsplit=1)[-1]
        code = without_line_comments(_DOCSTRING.sub("", body), entity.unit.path)
        return entity.kind == "function" and code.strip() == "..."

    def is_special(self, function: Entity) -> bool:
        is_dunder = function.name.startswith("__") and function.name.endswith("__")
        return is_dunder or function.name.startswith("pytest_") or is_conventional(function)


def _descend(space: Space, names: list[str], regular_only: bool = False) -> Space | None:
    """`regular_only` leaves out a first folder without `__init__.py`, as Python does if it can."""
    for position, name in enumerate(names):
        child = space.children.get(name)
        if child is None or (regular_only and position == 0 and not child.unit):
            return None
        space = child
    return space


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")
