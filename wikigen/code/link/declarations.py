"""The linker's lookups, made to answer with a variable's declarations in place of its values."""

from typing import cast

from wikigen.code.facts import ABSENT, Binding, Expr
from wikigen.code.link.language import Evaluation
from wikigen.code.link.members import Members
from wikigen.code.link.names import ScopeLookup
from wikigen.code.link.program import Entity, Space, Unit, Value, Values

Declaration = tuple[Entity, Binding]


class _DeclarationNames(ScopeLookup):
    """Each variable gives a marker, which the lookups hand on as they would any value."""

    def __init__(self, evaluator: Evaluation) -> None:
        super().__init__(evaluator)
        self.marked: dict[str, Declaration] = {}

    def _value(self, entity: Entity, binding: Binding) -> Values:
        if binding.kind in ("function", "type", "type_parameter"):
            return super()._value(entity, binding)
        marker = str(id(binding))
        self.marked[marker] = entity, binding
        return (Value("outside", name=marker),)


class Declarations:
    def __init__(self, evaluator: Evaluation) -> None:
        self._evaluator = evaluator
        self.rules = evaluator.rules
        self.names = _DeclarationNames(cast(Evaluation, self))
        self.members = Members(cast(Evaluation, self))

    def __getattr__(self, name: str) -> object:
        """Types and values are the linker's own."""
        return getattr(self._evaluator, name)

    def of(self, unit: Unit, expr: Expr) -> list[Declaration]:
        """The variables, fields, parameters and imports that a name or a member may mean."""
        if expr.op == "name":
            return self._marked(self.names.lookup(unit.entities[expr.scope], expr.text, expr.at, "value"))
        if expr.op != "member" or expr.parts[0] == ABSENT:
            return []
        found = []
        for receiver in self._evaluator.value(unit, expr.parts[0]):
            if receiver.space:
                found += self.offered(receiver.space, expr.text)
            elif receiver.entity and receiver.kind != "function":
                found += self.member(receiver, expr.text)
        return found

    def offered(self, space: Space, name: str) -> list[Declaration]:
        return self._marked(self.names.offered(space, name, "value"))

    def member(self, receiver: Value, name: str) -> list[Declaration]:
        return self._marked(self.members.find(receiver, name, "value"))

    def _marked(self, values: Values | None) -> list[Declaration]:
        return [self.names.marked[each.name] for each in values or () if each.name in self.names.marked]
