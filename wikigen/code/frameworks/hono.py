"""Hono, with its OpenAPI routes."""

from collections.abc import Iterable
from typing import ClassVar

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import labels_of
from wikigen.code.application.routers import Branch, Endpoint
from wikigen.code.application.terms import Term
from wikigen.code.frameworks.express import ExpressRules


class _Hono(ExpressRules):
    name = "Hono"
    packages = ("hono", "@hono/", "jsr:@hono/", "npm:hono")
    applications = ()
    routers = ("Hono", "OpenAPIHono")
    verbs: ClassVar = ExpressRules.verbs | {"on": "ANY", "openapi": "ANY"}
    groups = ("basePath",)
    mounts = ("route",)
    same = ("onError", "notFound")

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        if call.name == "on":
            yield Endpoint(
                call.argument(0).words, call.argument(1), call.argument(-1), labels_of(call.arguments[2:-1])
            )
        elif call.name == "openapi":
            for route in call.argument(0).origins():
                options = route.options or route.fields
                if "method" in options and "path" in options:
                    guards = labels_of([options["middleware"]]) if "middleware" in options else ()
                    yield Endpoint(
                        [options["method"].word.upper()], options["path"], call.argument(1), guards
                    )
        else:
            yield from super().endpoints(call)

    def covers(self, prefix: str, path: str) -> bool:
        """Without a star, it is for that one path."""
        is_as_long = path.strip("/").count("/") == prefix.strip("/").count("/")
        return super().covers(prefix, path) and (
            prefix.endswith("*") or (is_as_long and prefix != "/") or path == prefix
        )

    def mounted(self, call: Term) -> Iterable[tuple[Term, Branch]]:
        yield call.argument(1), Branch(call, call.receiver, self.code.path_of(call.argument(0)))


def read(code: Codebase, found: Findings) -> None:
    _Hono(code, found).read()
