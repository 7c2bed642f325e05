"""Express, and Koa's router, which is used the same way."""

import re
from collections.abc import Iterable
from typing import ClassVar

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of, labels_of
from wikigen.code.application.route_names import UNKNOWN_PATH
from wikigen.code.application.routers import LOWER_VERBS, Branch, Endpoint, Router, RouterRules
from wikigen.code.application.terms import Term

_PATH_NAME = re.compile(r"(?i)(path|prefix|base|url|root)$")


class ExpressRules(RouterRules):
    name = "Express"
    packages: ClassVar[tuple[str, ...]] = ("express", "@koa/router", "koa-router")
    applications: ClassVar[tuple[str, ...]] = ("express", "default", "Express", "Application")
    routers: ClassVar[tuple[str, ...]] = ("Router", "IRouter", "express-promise-router", "koa-router")
    verbs: ClassVar = LOWER_VERBS | {"all": "ANY"}
    groups: ClassVar[tuple[str, ...]] = ("route",)
    mounts: ClassVar[tuple[str, ...]] = ("use",)
    uses = ("use",)
    same: ClassVar[tuple[str, ...]] = ("set", "enable", "disable", "param", "routes")

    def is_ours(self, term: Term, names: tuple[str, ...]) -> bool:
        # The default export of a package such as express-session is no application.
        package = term.outside.partition(".")[0]
        is_other = package.startswith("express-") and package != "express-promise-router"
        return not is_other and super().is_ours(term, names)

    def made(self, call: Term) -> Router:
        return Router(call, call.option("prefix").text)

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        if any(each.term.name == "route" for each in self.routers_of(call.receiver)):
            *guards, handler = call.arguments or [call]
            yield Endpoint([self.verbs[call.name]], call.nothing, handler, labels_of(guards))
        else:
            yield from super().endpoints(call)

    def mounted(self, call: Term) -> Iterable[tuple[Term, Branch]]:
        prefixes, given = self._prefixed(call)
        for position, child in enumerate(given):
            for prefix in prefixes:
                guards = labels_of([each for each in given[:position] if not self.routers_of(each)])
                yield child, Branch(call, call.receiver, prefix, guards)

    def middleware(self, call: Term) -> Branch:
        prefixes, given = self._prefixed(call)
        is_mount = any(map(self.routers_of, given))
        guards = labels_of([each for each in given if each.name != "static"])
        return Branch(call, call.receiver, next(iter(prefixes), UNKNOWN_PATH), () if is_mount else guards)

    def _prefixed(self, call: Term) -> tuple[list[str], list[Term]]:
        """The paths that `use` begins with, and its other arguments."""
        first = call.argument(0)
        is_path = any(each.op == "literal" for item in first.items for each in item.origins())
        if not is_path and call.arguments[1:] and not first.entity and not self.routers_of(first):
            is_set = any(each.outside.startswith("process.env") for each in first.origins())
            is_field = first.op == "member" and not first.outside and not handler_of(first).entity
            is_path = is_set or is_field or bool(_PATH_NAME.search(first.name))
        if not is_path:
            return [""], call.arguments
        return [self.code.path_of(each) for each in first.items], call.arguments[1:]


def read(code: Codebase, found: Findings) -> None:
    ExpressRules(code, found).read()
