"""The routers of Go: `net/http`, gorilla, chi, gin, echo and fiber."""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import labels_of
from wikigen.code.application.route_names import METHODS
from wikigen.code.application.routers import Branch, Endpoint, Router, RouterRules
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Entity

_HANDLE = dict.fromkeys(("Handle", "HandleFunc"), "ANY")
_UPPER = {method: method for method in METHODS} | {"Any": "ANY"}
_TITLE = {method.title(): method for method in METHODS}


def _methods(terms: list[Term]) -> list[str]:
    """Strings, or constants such as `http.MethodGet`."""
    items = [item for term in terms for item in (term.parts[1:] if term.op == "instance" else [term])]
    return [each.word or each.name.removeprefix("Method").upper() or HOLE for each in items]


class _Standard(RouterRules):
    name = "net/http"
    packages: ClassVar[tuple[str, ...]] = ("net/http.",)
    applications: ClassVar[tuple[str, ...]] = ("NewServeMux", "ServeMux")
    verbs: ClassVar = _HANDLE
    mounts: ClassVar[tuple[str, ...]] = ("Handle", "HandleFunc")
    keeps_slash = True

    def is_used(self) -> bool:
        return self.code.imports(self.packages[0].rstrip("."))

    def stranger(self, term: Term) -> Router | None:
        return Router(term, is_root=True, is_made=False) if term.outside == "net/http" == self.name else None

    def mounted(self, call: Term) -> Iterable[tuple[Term, Branch]]:
        # The inner router sees the whole path, unless `StripPrefix` stands between the two.
        yield self._served(call), Branch(call, call.receiver)

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        if not self.wrapped_routers(self._served(call)):
            yield from super().endpoints(call)

    def _served(self, call: Term) -> Term:
        handler = call.argument(-1)
        return handler.receiver if handler.name == "ServeHTTP" else handler


class _Gorilla(_Standard):
    name = "gorilla/mux"
    packages = ("github.com/gorilla/mux",)
    applications = ("NewRouter",)
    routers = ("Router",)
    verbs: ClassVar = _HANDLE | dict.fromkeys(("Handler", "HandlerFunc"), "ANY")
    groups = ("PathPrefix", "Path")
    mounts = ("Handle",)
    uses = ("Use",)
    same = (
        "Subrouter",
        "StrictSlash",
        "Methods",
        "Host",
        "Name",
        "NewRoute",
        "Schemes",
        "Queries",
        "Headers",
    )

    def applies(self, middleware: Term, position: Term) -> bool:
        return True

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        chain = [*call.chain, *self.code.followers(call)]
        methods = [each for link in chain if link.name == "Methods" for each in _methods(link.arguments)]
        if not self.wrapped_routers(call.argument(-1)):
            path = call.argument(0) if call.name in _HANDLE else call.nothing
            yield Endpoint(methods or ["ANY"], path, call.argument(-1))


class _Chi(RouterRules):
    name = "chi"
    packages = ("github.com/go-chi/chi",)
    routers = ("NewRouter", "NewMux", "Router", "Mux")
    verbs: ClassVar = _TITLE | _HANDLE | {"Method": "ANY", "MethodFunc": "ANY"}
    groups = ("Route", "Group", "With")
    mounts = ("Mount",)
    uses = ("Use",)

    def group(self, call: Term) -> Branch:
        prefix = call.argument(0).text if call.name == "Route" else ""
        return Branch(call, call.receiver, prefix, labels_of(call.arguments) if call.name == "With" else ())

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        if call.name.startswith("Method"):
            yield Endpoint(_methods(call.arguments[:1]), call.argument(1), call.argument(2))
        else:
            yield from super().endpoints(call)


class _Gin(RouterRules):
    name = "gin"
    packages: ClassVar[tuple[str, ...]] = ("github.com/gin-gonic/gin",)
    applications: ClassVar[tuple[str, ...]] = ("Default", "New", "Engine")
    routers: ClassVar[tuple[str, ...]] = ("RouterGroup", "IRouter", "IRoutes")
    verbs: ClassVar = _UPPER | {"Handle": "ANY", "Match": "ANY"}
    groups = ("Group",)
    uses = ("Use",)

    def callbacks(self, call: Term) -> Iterable[tuple[Entity, Branch]]:
        return ()

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        is_general = call.name in ("Handle", "Match", "Add")
        methods = _methods(call.arguments[:1]) if is_general else [self.verbs[call.name]]
        path, *rest = call.arguments[is_general:] or [call]
        if rest:
            yield Endpoint(methods, path, rest[-1], labels_of(rest[:-1]))


class _Echo(_Gin):
    name = "echo"
    packages = ("github.com/labstack/echo",)
    applications = ("New", "Echo")
    routers = ("Group",)
    verbs: ClassVar = _UPPER | {"Add": "ANY", "Match": "ANY"}

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        """The handler comes first, and its middleware after it."""
        for endpoint in super().endpoints(call):
            handler, *guards = call.arguments[call.arguments.index(endpoint.path) + 1 :]
            yield replace(endpoint, handler=handler, guards=labels_of(guards))


class _Fiber(_Gin):
    name = "fiber"
    packages = ("github.com/gofiber/fiber",)
    applications = ("New", "App")
    routers = ("Router",)
    verbs: ClassVar = _TITLE | {"All": "ANY"}


def read(code: Codebase, found: Findings) -> None:
    for rules in (_Standard, _Gorilla, _Chi, _Gin, _Echo, _Fiber):
        rules(code, found).read()
