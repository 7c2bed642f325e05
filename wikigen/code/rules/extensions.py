"""What Swift and Dart share: extensions of types that the repository does not define."""

from functools import cached_property

from wikigen.code.facts import Expr
from wikigen.code.link.language import Evaluation, Rules
from wikigen.code.link.program import Entity, Unit, Value, Values
from wikigen.code.rules.packages import fitting_extensions


class ExtensionRules(Rules):
    def extension(self, evaluator: Evaluation, receiver: Value, expr: Expr, unit: Unit) -> Values | None:
        if receiver.kind not in ("instance", "builtin"):
            return None
        named = [(each, owner) for each, owner in self._added.get(expr.text, ()) if self.sees(unit, each)]
        return fitting_extensions(evaluator, receiver, named)

    def sees(self, unit: Unit, entity: Entity) -> bool:
        """Whether the file may name what is defined elsewhere."""
        raise NotImplementedError

    @cached_property
    def _added(self) -> dict[str, list[tuple[Entity, int]]]:
        """By name, each function of an extension with the type that it extends."""
        added: dict[str, list[tuple[Entity, int]]] = {}
        for entity in self.symbols():
            if entity.kind == "function" and entity.parent and entity.parent.kind == "extension":
                added.setdefault(entity.name, []).append((entity, entity.parent.scope.owner))
        return added
