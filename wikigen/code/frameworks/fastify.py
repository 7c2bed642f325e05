"""Fastify: a plugin is a function that gets a router, by `register` or by the folder that it lies in."""

import re
from collections.abc import Iterable
from typing import ClassVar

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of, label_of, labels_of
from wikigen.code.application.route_names import joined_path
from wikigen.code.application.routers import LOWER_VERBS, Branch, Endpoint, Router, RouterRules
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.code.rules.lookups import joined

_HOOKS = ("onRequest", "preParsing", "preValidation", "preHandler")


class _Fastify(RouterRules):
    name = "Fastify"
    packages = ("fastify", "@fastify/")
    applications = ("fastify", "default", "Fastify")
    routers = ("FastifyInstance",)
    verbs: ClassVar = LOWER_VERBS | {"all": "ANY", "route": "ANY"}
    groups = ("register",)
    uses = ("addHook",)
    same = ("withTypeProvider", "decorate")

    def is_ours(self, term: Term, names: tuple[str, ...]) -> bool:
        return term.outside.partition(".")[0] == "fastify" and super().is_ours(term, names)

    def group(self, call: Term) -> None:
        """`register` gives its own receiver back."""

    def stranger(self, term: Term) -> Router | None:
        # The command `fastify start` calls the outermost plugin, and nothing in the repository does.
        parameter = next(filter(None, map(self.code.parameter, term.origins())), None)
        registers = parameter and any(each.name == "register" for each in self.code.calls_in(parameter[0]))
        return Router(term, is_root=True, is_made=False) if registers else None

    def callbacks(self, call: Term) -> Iterable[tuple[Entity, Branch]]:
        if not call.argument(0).outside.startswith(("@fastify/autoload", "fastify-autoload")):
            if plugin := handler_of(call.argument(0)).entity:
                yield (
                    plugin,
                    Branch(call, call.receiver, call.argument(1).fields.get("prefix", call.nothing).text),
                )
            return
        folder = (
            joined(call.unit.folder, *(each.word for each in call.option("dir").origins()[0].arguments))
            if call.option("dir")
            else ""
        )
        base = call.option("options").fields.get("prefix", call.nothing).text
        for unit in self.code.units:
            exported = self.code.exports(unit).get("default") if unit.path.startswith(folder + "/") else None
            if exported and (plugin := handler_of(exported).entity):
                inner = (
                    "" if call.option("dirNameRoutePrefix").word == "false" else unit.folder[len(folder) :]
                )
                inner = re.sub(r"/_", "/:", inner) if call.option("routeParams") else inner
                own = self.code.exports(unit).get("autoPrefix")
                yield plugin, Branch(call, call.receiver, joined_path(base, own.text if own else inner))

    def middleware(self, call: Term) -> Branch:
        is_guard = call.argument(0).word in _HOOKS
        label = label_of(call.argument(1)) or f"{call.argument(0).word} hook"
        return Branch(call, call.receiver, "", (label,) if is_guard else ())

    def applies(self, middleware: Term, position: Term) -> bool:
        return True

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        is_general = call.name == "route"
        options = call.argument(0 if is_general else 1).fields
        guards = labels_of([options[each] for each in _HOOKS if each in options])
        handler = options.get("handler") or call.argument(-1)
        if is_general and (path := options.get("url") or options.get("path")) and "method" in options:
            yield Endpoint(options["method"].words, path, handler, guards)
        elif call.arguments[1:]:
            yield Endpoint([self.verbs[call.name]], call.argument(0), handler, guards)


def read(code: Codebase, found: Findings) -> None:
    _Fastify(code, found).read()
