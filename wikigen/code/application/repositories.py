"""Classes that hand their model to a base, as `super(User)`, whose methods then work on it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Generic, TypeVar

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity

_CONSTRUCTORS = ("", "__init__", "__construct")  # `super(...)` has no name
_M = TypeVar("_M")


class BaseRepositories(Generic[_M]):
    def __init__(self, code: Codebase, model_of: Callable[[Term], _M | None]) -> None:
        self._code, self._model_of = code, model_of

    def model_of(self, term: Term) -> _M | None:
        """Of `this.model` in such a class, and of what an inherited method gets from the model."""
        if term.op not in ("member", "call") or not (held := self._held_by(term.receiver)):
            return None
        model, fields = held
        if term.op == "member":
            return model if term.name in fields else None
        method = term.target
        results = [self._code.term(method.unit, each) for each in method.definition.returns] if method else []
        origins = (origin for each in results for origin in each.origins(from_callers=False))
        return model if any(link.name in fields for each in origins for link in each.chain[1:]) else None

    def inherited_calls(self) -> Iterator[tuple[Term, _M, Term]]:
        """Each call of a base's method, with its model and each call that it makes on that or on a row."""
        bases = dict.fromkeys(base for each in self._given if each for base in self._code.ancestors(each)[1:])
        for method in (each for base in bases for each in self._code.methods(base)):
            for call in self._code.callers(method):
                if held := self._held_by(call.receiver):
                    for inner in self._code.calls_in(method):
                        is_on_row = self._code.parameter(inner.receiver) == (
                            method,
                            int(self._code.family == "python"),
                        )
                        if is_on_row or any(link.name in held[1] for link in inner.chain[1:]):
                            yield call, held[0], inner

    def _held_by(self, receiver: Term) -> tuple[_M, set[str]] | None:
        if not self._given:
            return None
        is_own = receiver.op in ("self", "super")
        # A required module stands for the object that it exports.
        made = receiver.origins(False) if any(each.space for each in receiver.values) else [receiver]
        values = (value for each in made for value in each.values)
        classes = {receiver.scope.holder.home} if is_own else {each.entity for each in values}
        given = self._given.get(classes.pop()) if len(classes) == 1 else None
        model = self._model_of(given[0]) if given else None
        return (model, given[1]) if given and model else None

    @cached_property
    def _given(self) -> dict[Entity | None, tuple[Term, set[str]]]:
        """By class: what it hands on, and the fields in which its bases keep their parameters."""
        found: dict[Entity | None, tuple[Term, set[str]]] = {}
        for call in self._code.calls(*_CONSTRUCTORS):
            home = call.scope.holder.home
            named = [each for each in call.arguments if each.name[:1].isupper()]
            if home and named and "super" in (call.callee.op, call.receiver.op, call.receiver.callee.name):
                found[home] = named[0], self._fields(home, call.arguments.index(named[0]))
        return found

    def _fields(self, entity: Entity, position: int) -> set[str]:
        fields = set()
        for base in self._code.ancestors(entity)[1:]:
            for name, bindings in base.scope.bindings.items():
                for each in bindings:
                    if found := self._code.parameter(self._code.term(base.unit, each.value)):
                        names = [one.name for one in found[0].definition.parameters]
                        if found[1] - (names[0] == "self") == position:
                            fields.add(name)
        return fields
