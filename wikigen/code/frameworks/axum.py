"""axum."""

from collections.abc import Iterable
from typing import ClassVar

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import labels_of
from wikigen.code.application.routers import LOWER_VERBS, Branch, Endpoint, RouterRules
from wikigen.code.application.terms import Term

_METHODS = LOWER_VERBS | {"any": "ANY"}


class _Axum(RouterRules):
    name = "axum"
    packages = ("axum",)
    routers = ("Router",)
    verbs: ClassVar = {"route": "ANY"}
    mounts = ("nest", "merge")
    uses = ("layer", "route_layer")
    same = ("with_state", "fallback", "fallback_service", "nest_service", "route_service", "clone")

    def mounted(self, call: Term) -> Iterable[tuple[Term, Branch]]:
        yield (
            call.argument(-1),
            Branch(call, call.receiver, call.argument(0).text if call.name == "nest" else ""),
        )

    def middleware(self, call: Term) -> Branch:
        given = [each.argument(-1) if each.name.startswith("from_fn") else each for each in call.arguments]
        return Branch(call, call.receiver, "", labels_of(given))

    def applies(self, middleware: Term, position: Term) -> bool:
        """A layer wraps the routes that were added before it."""
        return middleware.unit is not position.unit or middleware.expr.end >= position.expr.end

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        chain = [link for origin in call.argument(1).origins() for link in origin.chain if link.is_call]
        guards = tuple(
            each for link in chain if link.name in self.uses for each in self.middleware(link).guards
        )
        for link in reversed(chain):
            if link.name in _METHODS:
                yield Endpoint([_METHODS[link.name]], call.argument(0), link.argument(0), guards)


def read(code: Codebase, found: Findings) -> None:
    _Axum(code, found).read()
