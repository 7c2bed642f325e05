"""FastAPI, and Starlette's decorators."""

from collections.abc import Iterable
from typing import ClassVar

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import label_of
from wikigen.code.application.routers import LOWER_VERBS, Branch, Endpoint, Router, RouterRules
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity

_GENERAL = ("api_route", "route", "add_api_route", "add_route", "websocket", "websocket_route")


class _FastApi(RouterRules):
    name = "FastAPI"
    packages = ("fastapi", "starlette")
    applications = ("FastAPI", "Starlette")
    routers = ("APIRouter", "Router")
    verbs: ClassVar = LOWER_VERBS | dict.fromkeys(_GENERAL, "GET")
    mounts = ("include_router", "mount")
    keeps_slash = True

    def made(self, call: Term) -> Router:
        return Router(call, call.option("prefix").text, _dependencies(call))

    def mounted(self, call: Term) -> Iterable[tuple[Term, Branch]]:
        if call.name == "mount":
            yield (
                call.argument(1, "app"),
                Branch(call, call.receiver, self.code.path_of(call.argument(0, "path"))),
            )
        else:
            prefix = self.code.path_of(call.option("prefix"))
            yield call.argument(0, "router"), Branch(call, call.receiver, prefix, _dependencies(call))

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        function, view = self.code.decorated_by(call), call.argument(1, "endpoint", "route")
        if function or view:
            methods = [each.upper() for each in call.option("methods").words] or [self.verbs[call.name]]
            guards = _dependencies(call) + (self._guards(function, call) if function else ())
            yield Endpoint(methods, call.argument(0, "path"), view, guards)

    def _guards(self, function: Entity, call: Term) -> tuple[str, ...]:
        """Its other decorators, and the dependencies among its parameters."""
        inside = self.code.decorators_inside(function, call)
        marks = [label_of(each) for each in inside if each.name not in self.verbs]
        header = [each for each in self.code.calls_in(function) if each.expr.end <= function.scope.body]
        for parameter in function.definition.parameters:
            aliases = self.code.term(function.unit, parameter.type).origins(from_callers=False)
            header += [part for each in aliases if each.name == "Annotated" for part in each.parts]
        needed = [each.argument(0) for each in header if each.name in ("Depends", "Security")]
        # A generator lends a resource, such as a session of the database, and keeps nobody out.
        needed = [each for each in needed if not (each.entity and each.entity.definition.yields)]
        return (*marks, *map(label_of, filter(None, needed)))


def _dependencies(call: Term) -> tuple[str, ...]:
    return tuple(label_of(each.argument(0) or each) for each in call.option("dependencies").items)


def read(code: Codebase, found: Findings) -> None:
    _FastApi(code, found).read()
