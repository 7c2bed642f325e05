"""What languages share whose files declare their place in one tree of packages or namespaces."""

from collections.abc import Iterable

from wikigen.code.facts import END, Expr
from wikigen.code.link.language import Evaluation, Rules
from wikigen.code.link.names import dotted
from wikigen.code.link.program import Entity, Space, Unit, Value, Values
from wikigen.code.link.values import module, outside

_MAX_SEGMENTS = 100


class PackageRules(Rules):
    file_first = False
    standard: tuple[str, ...] = ()  # the first names of the standard library's packages

    def arrange(self) -> None:
        self.root = Space("")
        for unit in self.units:
            for entity in [unit.top, *(each for each in unit.entities[2:] if each.kind == "namespace")]:
                space = self.enclosing(entity)
                entered = [space] if entity is unit.top else []
                for name in entity.scope.name.split(".")[:_MAX_SEGMENTS]:
                    if name := name.strip("` \n"):
                        entered.append(space := space.child(name))
                space.parts.append(entity)
                entity.space = space
                entity.surroundings = tuple(reversed(entered)) if self.sees_outer_packages(unit) else (space,)

    def enclosing(self, entity: Entity) -> Space:
        """The space that a namespace's name starts from."""
        outer = entity.parent
        while outer and not outer.space:
            outer = outer.parent
        return outer.space if outer and outer.space else self.root

    def sees_outer_packages(self, unit: Unit) -> bool:
        return True

    def resolve(self, evaluator: Evaluation, where: Entity, expr: Expr) -> Values:
        if expr.text in ("", "_root_", "global"):
            return module(self.root)
        found = (
            evaluator.names.lookup(where, expr.text, END - 2, "import")
            if self.imports_nearby(where.unit)
            else None
        )
        return found or evaluator.names.offered(self.root, expr.text, "import") or outside(expr.text)

    def imports_nearby(self, unit: Unit) -> bool:
        """Whether an import may start from any name in scope."""
        return True

    def predefined(self, where: Entity, name: str) -> Values | None:
        return module(self.root.children.get(name)) or None

    def missing(self, space: Space, name: str) -> Values:
        return outside(f"{dotted(space)}.{name}".lstrip("."))

    def dependency(self, unit: Unit, expr: Expr, name: str) -> str:
        names, space, shared = name.split("."), self.root, 0
        while shared < len(names) and names[shared] in space.children:
            space, shared = space.children[names[shared]], shared + 1
        if names[0] in self.standard or (
            shared and space.parts
        ):  # the latter is ours, but generated or skipped
            return ""
        return self.library_name(names)

    def library_name(self, names: list[str]) -> str:
        return ".".join(names[:2])


def fitting_extensions(
    evaluator: Evaluation, receiver: Value, candidates: Iterable[tuple[Entity, int]]
) -> Values | None:
    """Of functions, each with the type that it extends, those that are nearest to the receiver's."""
    lineage = evaluator.members.lineage(receiver.entity) if receiver.entity else [receiver]
    kinds = [each.entity or each.name for each in lineage]
    ranked: dict[int, list[Value]] = {}
    for function, extended in candidates:
        for wanted in evaluator.typed(function.unit, extended):
            bounds = wanted.argument(0) if wanted.kind == "variable" else (wanted,)
            if all((each.entity or each.name) in kinds for each in bounds):
                rank = max((kinds.index(each.entity or each.name) for each in bounds), default=len(kinds))
                ranked.setdefault(rank, []).append(
                    Value("function", function).given([(receiver,), (receiver,)])
                )
    return tuple(ranked[min(ranked)]) if ranked else None
