"""PHP: namespaces, `use`, and files that are required by a path."""

import re

from wikigen.code.facts import Expr, Want
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import Entity, Space, Unit, Values
from wikigen.code.rules.conventions import is_conventional
from wikigen.code.rules.lookups import joined
from wikigen.code.rules.packages import PackageRules

_REQUIRED = re.compile(
    r"""file \(?\s*(?:(?:__DIR__|dirname\(__FILE__\))\s*\.\s*)?["']?/?([\w./-]+)["']?\s*\)?"""
)


class PhpRules(PackageRules):
    family = "php"
    callable_fields = False

    def enclosing(self, entity: Entity) -> Space:
        return self.root

    def sees_outer_packages(self, unit: Unit) -> bool:
        return False

    def imports_nearby(self, unit: Unit) -> bool:
        return False

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        return () if expr.text.startswith("file ") else super().resolve(evaluator, where, expr)

    def included(self, unit: Unit, expr: Expr) -> list[Unit]:
        found = _REQUIRED.fullmatch(expr.text)
        paths = [joined(unit.folder, found[1]), joined(found[1])] if found else []
        return [self.by_path[path] for path in paths if path in self.by_path][:1]

    def reachable(self, unit: Unit, values: Values | None) -> Values | None:
        """Another file's variables are not taken for this one's."""
        return tuple(each for each in values or () if each.kind in ("type", "function", "module")) or None

    def preferred(self, values: Values, want: Want) -> Values:
        return tuple(each for each in values if (each.kind == "function") == (want == "call")) or values

    def library_name(self, names: list[str]) -> str:
        return "\\".join(names[:-1][:2])  # a single name is a built-in class

    def is_special(self, function: Entity) -> bool:
        return function.name.startswith("__") or is_conventional(function)
