"""ASP.NET Core: controllers, minimal APIs, Razor pages, hosted services and configuration."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

from wikigen.code.application.codebase import Codebase, extent_of
from wikigen.code.application.environment import read_setting
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of, label_of
from wikigen.code.application.route_names import METHODS, joined_path
from wikigen.code.application.routers import Branch, Endpoint, Router, RouterRules
from wikigen.code.application.terms import Term
from wikigen.code.facts import ABSENT
from wikigen.code.link.program import Entity
from wikigen.model.application import Location

_VERBS = {f"Http{method.title()}": method for method in METHODS}
_GUARDS = ("Authorize", "AllowAnonymous", "ValidateAntiForgeryToken", "ServiceFilter", "TypeFilter")
_PAGE = re.compile(r'^\W?@page\b(?:[ \t]+"(.*)")?', re.MULTILINE)
_CONFIGURATION = re.compile(r"_?config(uration)?", re.IGNORECASE)


class _MinimalApis(RouterRules):
    name = "ASP.NET"
    packages = ()
    verbs: ClassVar = {f"Map{method.title()}": method for method in METHODS}
    groups = ("MapGroup",)
    uses = ("RequireAuthorization", "AddEndpointFilter")
    same = ("WithTags", "WithOpenApi", "WithName", "HasApiVersion", "RequireRateLimiting", "AllowAnonymous")

    def is_used(self) -> bool:
        return True

    def stranger(self, term: Term) -> Router | None:
        """No other library has methods of these names, so whatever they are called on is a router."""
        return Router(term, is_root=True, is_made=False) if term else None

    def middleware(self, call: Term) -> Branch:
        is_of_route = any(each.name in self.verbs for each in call.chain)
        return Branch(call, call.receiver, "", () if is_of_route else (call.name,))

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        guards = tuple(each.name for each in self.code.followers(call) if each.name in self.uses)
        return [replace(each, guards=guards) for each in super().endpoints(call)]


def read(code: Codebase, found: Findings) -> None:
    if not any(path.endswith(".csproj") and "Sdk.Web" in file.text for path, file in code.files.items()):
        return
    _MinimalApis(code, found).read()
    for entity in code.classes:
        if code.extends(entity, "BackgroundService", "IHostedService", "IJob") and not entity.has("abstract"):
            found.job(entity.name, "scheduled", extent_of(entity), entity)
        elif not entity.has("abstract"):
            _controller(code, found, entity)
    for call in code.calls("AddOrUpdate"):
        if call.receiver.name == "RecurringJob":
            handler = next(filter(None, (handler_of(each).entity for each in call.arguments)), None)
            found.job(call.argument(0).text, "scheduled", call.location, handler, label_of(call.argument(2)))
    _pages(code, found)
    _configuration(code, found)


def _controller(code: Codebase, found: Findings, entity: Entity) -> None:
    ancestors = code.ancestors(entity)
    bases = next(filter(None, (_templates(code.annotations(each), "Route") for each in ancestors)), [])
    is_controller = code.extends(entity, "Controller", "ControllerBase")
    mapping = code.nearest(entity.unit, code.calls("MapControllerRoute", "MapDefaultControllerRoute"))
    for method in code.methods(entity):
        marks = code.annotations(method)
        verbs = [each for each in marks if each.name in _VERBS]
        is_action = (
            method.has("public") and method.definition.kind == "function" and not method.has("override")
        )
        if not verbs and not (is_controller and is_action and not code.annotation(method, "NonAction")):
            continue
        guards = tuple(
            label_of(m) for each in (*ancestors, method) for m in code.annotations(each) if m.name in _GUARDS
        )
        for verb in verbs or [code.term(method.unit, ABSENT)]:
            own = (_templates([verb], verb.name) if verb else []) or _templates(marks, "Route")
            paths = [
                path if path.startswith(("/", "~/")) else joined_path(base, path)
                for base in bases or [""]
                for path in own or [""]
            ]
            for path in paths if bases or own else ["[controller]/[action]"] if mapping else []:
                action = code.annotation(method, "ActionName").argument(0).word or method.name.removesuffix(
                    "Async"
                )
                path = path.replace("[controller]", entity.name.removesuffix("Controller")).replace(
                    "[action]", action
                )
                path = path.replace("[area]", code.annotation(entity, "Area").argument(0).word).lstrip("~")
                found.route(
                    "ASP.NET", _VERBS[verb.name] if verb else "ANY", path, extent_of(method), method, guards
                )


def _templates(marks: list[Term], name: str) -> list[str]:
    return [each.argument(0).text for each in marks if each.name == name and each.arguments]


def _pages(code: Codebase, found: Findings) -> None:
    for path, file in code.files.items():
        page = _PAGE.search(file.text) if path.endswith(".cshtml") and file.role == "product" else None
        place = re.search(r"(?:Areas/(\w+)/)?Pages/(.*?)(?:(?<!\w)Index)?\.cshtml$", path) if page else None
        if not (page and place):
            continue
        whole = (
            page[1]
            if (page[1] or "").startswith("/")
            else joined_path(f"{place[1] or ''}/{place[2]}", page[1] or "")
        )
        model = next((each for each in code.classes if each.unit.path == f"{path}.cs"), None)
        handlers = [
            (m, verb)
            for m in (code.methods(model) if model else [])
            for verb in METHODS
            if m.name.startswith(f"On{verb.title()}")
        ]
        for handler, verb in [*handlers, *([] if any(v == "GET" for _, v in handlers) else [(model, "GET")])]:
            found.route("Razor Pages", verb, whole.rstrip("/"), Location(path, 1, 1), handler)


def _configuration(code: Codebase, found: Findings) -> None:
    indexed = [each for unit in code.units if "onfig" in unit.text for each in code.terms(unit, "index")]
    for term in indexed + code.calls("GetValue", "GetConnectionString"):
        root, *sections = reversed(
            [each for each in term.chain[1:] if each.name not in ("builder", "app")] or [term]
        )
        if _CONFIGURATION.fullmatch(root.name) or any(
            _CONFIGURATION.fullmatch(each.name) for each in sections
        ):
            prefix = "".join(
                f"{each.argument(0).text}:" for each in sections if each.name.endswith("Section")
            )
            prefix += "ConnectionStrings:" if term.name == "GetConnectionString" else ""
            key = term.argument(0) if term.is_call else term.part(1)
            read_setting(code, found, term, key, term.argument(1), prefix)
