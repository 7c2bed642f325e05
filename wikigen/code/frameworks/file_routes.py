"""Next.js, SvelteKit and Nuxt, in which a file's place is its route."""

import re
from collections.abc import Callable, Iterator

from wikigen.code.application.codebase import Codebase, extent_of
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of
from wikigen.code.application.route_names import METHODS
from wikigen.code.frameworks.request_methods import methods_of
from wikigen.code.link.program import Unit
from wikigen.code.rules.lookups import table
from wikigen.model.application import Location
from wikigen.text.manifests import read_manifest

_NEXT_APP = re.compile(r"(?:src/)?app/(|.*/)(page|route)\.[jt]sx?")
_NEXT_PAGES = re.compile(r"(?:src/)?pages/((?:.*/)?(?!_|404\.|500\.)[^/]+?)(?<!\.d)\.[jt]sx?")
_SVELTEKIT = re.compile(r"src/routes/(|.*/)\+(page|page\.server|server)(?:@[^/]*)?\.(?:svelte|[jt]s)")
_NUXT_PAGES = re.compile(r"(?:app/|src/)?pages/(.*)\.vue")
_NUXT_SERVER = re.compile(
    r"(?:src/)?server/(?:routes/|(?=api/))(.*?)(?:\.(get|post|put|patch|delete))?\.[jt]s"
)
_PARAMETER = re.compile(r"\[+(?:\.\.\.)?(\w*)(?:=\w+)?\]+")
_UNNAMED_FOLDER = re.compile(r"(?:^|(?<=/))(?:\([^/)]*\)|@[\w-]+)/")

_Served = Iterator[tuple[str, str, str]]  # a method, a path, and the export that handles them


def read(code: Codebase, found: Findings) -> None:
    for folder, file in code.evaluator.rules.named("package.json"):
        manifest, start = read_manifest(file), f"{folder}/".lstrip("/")
        needed = table(manifest, "dependencies") | table(manifest, "devDependencies")
        for package, (framework, served) in _FRAMEWORKS.items():
            for unit in code.units if package in needed else ():
                if unit.path.startswith(start):
                    for method, path, export in served(code, unit, unit.path[len(start) :]):
                        _add(code, found, framework, unit, (method, _path(path), export))


def _add(code: Codebase, found: Findings, framework: str, unit: Unit, served: tuple[str, str, str]) -> None:
    method, path, export = served
    name, _, field = export.partition(".")
    exported = code.exports(unit).get(name)
    exported = exported.fields.get(field) if exported and field else exported
    handler, wrappers = handler_of(exported) if exported else (None, ())
    component = next((each for each in unit.entities if each.definition.kind == "component"), None)
    is_here = handler is not None and handler.unit is unit
    location = extent_of(handler) if handler and is_here else Location(unit.path, 1, 1)
    found.route(framework, method, path, location, handler or component or unit.top, wrappers)


def _path(folders: str) -> str:
    named = _PARAMETER.sub(lambda found: "{" + (found[1] or "path") + "}", _UNNAMED_FOLDER.sub("", folders))
    return "/" + re.sub(r"(^|/)index$", "", named).rstrip("/")


def _next(code: Codebase, unit: Unit, path: str) -> _Served:
    if app := _NEXT_APP.fullmatch(path):
        # Private folders are no routes, and an intercepting one shows a route that is declared elsewhere.
        if re.search(r"(^|/)(_|\(\.+\))", app[1]):
            return
        if app[2] == "page":
            yield "GET", app[1], "default"
        else:
            yield from ((method, app[1], method) for method in METHODS if method in code.exports(unit))
    elif (page := _NEXT_PAGES.fullmatch(path)) and "default" in code.exports(unit):
        methods = methods_of(unit.text) if page[1].startswith("api/") else ["GET"]
        yield from ((method, page[1], "default") for method in methods)


def _sveltekit(code: Codebase, unit: Unit, path: str) -> _Served:
    if file := _SVELTEKIT.fullmatch(path):
        exports = code.exports(unit)
        if file[2] == "server":
            yield from ((method, file[1], method) for method in METHODS if method in exports)
            return
        if unit.path.endswith(".svelte") or "load" in exports:
            yield "GET", file[1], "load" if "load" in exports else "default"
        if "actions" in exports:
            yield from (("POST", file[1], f"actions.{name}") for name in exports["actions"].fields or [""])


def _nuxt(code: Codebase, unit: Unit, path: str) -> _Served:
    if page := _NUXT_PAGES.fullmatch(path):
        yield "GET", page[1], "default"
    elif (server := _NUXT_SERVER.fullmatch(path)) and "default" in code.exports(unit):
        yield server[2] or "ANY", server[1], "default"


_FRAMEWORKS: dict[str, tuple[str, Callable[[Codebase, Unit, str], _Served]]] = {
    "next": ("Next.js", _next),
    "@sveltejs/kit": ("SvelteKit", _sveltekit),
    "nuxt": ("Nuxt", _nuxt),
}
