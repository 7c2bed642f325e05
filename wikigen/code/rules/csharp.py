"""C#: namespaces, global usings, partial classes and extension methods."""

from collections.abc import Iterator

from wikigen.code.facts import EXPORT_SCOPE, Expr
from wikigen.code.link.language import Evaluation
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.rules.conventions import is_conventional
from wikigen.code.rules.lookups import upwards
from wikigen.code.rules.packages import PackageRules, fitting_extensions


class CsharpRules(PackageRules):
    family = "csharp"
    redeclares = True
    standard = ("System",)

    def arrange(self) -> None:
        super().arrange()
        self._extensions: dict[str, list[Entity]] = {}
        partial: dict[tuple[object, str, int], Entity] = {}
        for entity in sorted(self.symbols(), key=lambda each: each.unit.filename != f"{each.name}.cs"):
            if entity.kind == "function" and entity.has("this"):
                self._extensions.setdefault(entity.name, []).append(entity)
            elif entity.kind == "class" and entity.has("partial"):
                key = (
                    entity.home or self.enclosing(entity),
                    entity.name,
                    len(entity.definition.type_parameters),
                )
                partial.setdefault(key, entity).absorb(entity)
        self._share_global_usings()

    def _share_global_usings(self) -> None:
        projects = {path.rpartition("/")[0] for path in self.files if path.endswith(".csproj")}
        project_of = {
            unit: next((each for each in upwards(unit.folder) if each in projects), "") for unit in self.units
        }
        shared: dict[str, list[Entity]] = {}
        for unit in self.units:
            if (usings := unit.entities[EXPORT_SCOPE]).scope.stars:
                shared.setdefault(project_of[unit], []).append(usings)
        for unit in self.units:
            unit.top.shared_imports = tuple(shared.get(project_of[unit], ()))

    def imports_nearby(self, unit: Unit) -> bool:
        return False

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        space = where.space
        while space and expr.text not in space.children:
            space = space.parent
        return (
            evaluator.names.member(space, expr.text, "type")
            if space
            else super().resolve(evaluator, where, expr)
        )

    def extension(self, evaluator: Evaluation, receiver: Value, expr: Expr, unit: Unit) -> Values | None:
        if expr.text not in self._extensions or receiver.kind not in ("instance", "builtin"):
            return None
        visible: set[Space | None] = set()
        entity: Entity | None = unit.entities[expr.scope]
        while entity:
            visible.update(entity.surroundings, (each.space for each in evaluator.names.stars(entity)))
            entity = entity.parent
        in_scope = [each for each in self._extensions[expr.text] if self.enclosing(each) in visible]
        extensions = [
            (each, each.definition.parameters[0].type) for each in in_scope if each.definition.parameters
        ]
        return fitting_extensions(evaluator, receiver, extensions)

    def is_public(self, evaluator: Evaluation, entity: Entity) -> bool:
        in_interface = entity.parent is None or entity.parent.definition.kind == "interface"
        return in_interface or entity.has("public") or entity.has("protected")

    def entry_points(self, evaluator: Evaluation) -> Iterator[Entity]:
        yield from super().entry_points(evaluator)
        yield from (unit.top for unit in self.units if unit.facts.main)

    def is_special(self, function: Entity) -> bool:
        is_pattern = function.name in (
            "Dispose",
            "DisposeAsync",
            "GetEnumerator",
            "Deconstruct",
            "GetAwaiter",
        )
        return is_pattern or is_conventional(function)
