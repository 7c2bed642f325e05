"""The filters that run before an action of a Rails controller."""

from collections.abc import Iterator

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity

_ADDING = ("before_action", "append_before_action", "prepend_before_action", "around_action")
_SKIPPING = ("skip_before_action", "skip_around_action")

_Declaration = tuple[Term, dict[str, Term]]  # a call that adds or skips filters, and its options


class Filters:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._declared: dict[Entity, list[_Declaration]] = {}

    def of(self, controller: Entity, action: str) -> tuple[str, ...]:
        found: list[str] = []
        for call, options in self._declarations(controller):
            only, left_out = (options.get(name, call.nothing).words for name in ("only", "except"))
            is_for_action = action in (only or [action]) and action not in left_out
            names = [each.word for each in call.arguments if each.word]
            # A filter that is declared again replaces the earlier one, with its conditions.
            if is_for_action or call.name in _ADDING:
                found = [each for each in found if each not in names]
            if is_for_action and call.name in _ADDING:
                found = names + found if call.name.startswith("prepend") else found + names
        return tuple(found)

    def _declarations(self, controller: Entity) -> list[_Declaration]:
        if controller not in self._declared:
            ancestors = self._code.ancestors(controller)
            macros = {
                each.name: each
                for unit in dict.fromkeys(each.unit for each in reversed(ancestors))
                for each in unit.entities
                if each.kind == "function" and each.name
            }
            seen: set[Entity] = set()
            self._declared[controller] = [
                declaration
                for each in reversed(ancestors)
                if each.definition.kind != "module"
                for declaration in self._run(each, {}, macros, seen)
            ]
        return self._declared[controller]

    def _run(
        self, body: Entity, given: dict[str, Term], macros: dict[str, Entity], seen: set[Entity]
    ) -> Iterator[_Declaration]:
        """In the order in which Ruby runs a class's body, with its concerns and the macros that it calls."""
        if body in seen:
            return
        seen.add(body)
        # Without arguments, the call of a macro is a bare name.
        bare = [each for each in self._code.terms(body.unit, "name") if each.scope is body]
        calls = [*self._code.calls_in(body), *(each for each in bare if each.expr.want == "value")]
        for call in sorted((each for each in calls if not each.receiver), key=lambda each: each.expr.start):
            if call.name in (*_ADDING, *_SKIPPING):
                yield call, given | call.options
            elif call.name in ("include", "included", "with_options"):
                for inner in filter(None, (each.entity for each in reversed(call.arguments))):
                    yield from self._run(inner, given | call.options, macros, seen)
            elif call.name in macros:
                yield from self._run(macros[call.name], given | call.options, macros, set(seen))
