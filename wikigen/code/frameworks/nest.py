"""NestJS: controllers, and scheduled and queued work."""

from wikigen.code.application.codebase import Codebase, extent_of
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import label_of, labels_of
from wikigen.code.application.route_names import METHODS, joined_path
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity

_VERBS = {method.title(): method for method in METHODS} | {"All": "ANY", "Sse": "GET"}
_MAX_PATH = 500


def read(code: Codebase, found: Findings) -> None:
    if not code.imports("@nestjs/"):
        return
    for controller, mark in code.annotated("Controller"):
        for method in (each for ancestor in code.ancestors(controller) for each in code.methods(ancestor)):
            for verb in (each for each in code.annotations(method) if each.name in _VERBS):
                version = code.annotation(method, "Version").argument(0) or mark.option("version")
                guards = _guards(code, controller) + _guards(code, method)
                for base in _paths(mark.option("path") or mark.argument(0)):
                    for path in _paths(verb.argument(0)):
                        whole = _whole(code, controller, version.word, joined_path(base, path))
                        found.route("NestJS", _VERBS[verb.name], whole, verb.location, method, guards)
    for method, mark in code.annotated("Cron", "Interval", "Timeout"):
        found.job(method.definition.id, "scheduled", extent_of(method), method, label_of(mark.argument(0)))
    for processor, mark in code.annotated("Processor"):
        found.job(mark.argument(0).word or processor.name, "queued", extent_of(processor), processor)


def _paths(written: Term) -> list[str]:
    return [each.text for each in written.items if each.op != "definition"] or [""]


def _whole(code: Codebase, controller: Entity, version: str, path: str) -> str:
    """With the prefix and the version that the controller's application gives to all its routes."""
    versioning = code.nearest(controller.unit, code.calls("enableVersioning"))
    if versioning and versioning.option("type").name in ("URI", ""):
        version = version or versioning.option("defaultVersion").word
        path = joined_path(f"v{version}", path) if version else path
    path = joined_path(_module_path(code, controller), "/" + path)
    prefix = code.nearest(controller.unit, code.calls("setGlobalPrefix"))
    excluded = [each.word or each.fields.get("path", each).word for each in prefix.option("exclude").items]
    is_excluded = path.strip("/") in [each.strip("/") for each in excluded]
    return path if is_excluded else joined_path(_configured(code, prefix.argument(0)), "/" + path)


def _module_path(code: Codebase, controller: Entity) -> str:
    """What `RouterModule.register` puts before the routes of the controller's module."""
    pending = [
        (each, "")
        for call in code.calls("register")
        if call.receiver.name == "RouterModule"
        for each in call.argument(0).items
    ]
    while pending:
        entry, prefix = pending.pop()
        fields, module = entry.fields, entry.fields.get("module", entry).entity
        path = joined_path(prefix, fields.get("path", entry.nothing).text)
        listed = code.annotation(module, "Module").option("controllers").items if module else []
        if controller in [each.entity for each in listed]:
            return path
        pending += [
            (each, path) for each in fields.get("children", entry.nothing).items if len(path) < _MAX_PATH
        ]
    return ""


def _configured(code: Codebase, prefix: Term) -> str:
    """`config.get("app.apiPrefix")` has the default that the file of `registerAs("app", ...)` gives."""
    group, _, key = next(iter(prefix.origins()), prefix).argument(0).word.partition(".")
    files = [each.unit for each in code.calls("registerAs") if each.argument(0).word == group]
    stated = [code.field(each, key).word for unit in files for each in unit.entities if each.kind == "object"]
    return next(filter(None, stated), prefix.text)


def _guards(code: Codebase, entity: Entity) -> tuple[str, ...]:
    marks = code.annotations(entity)
    guards = labels_of([each for mark in marks if mark.name == "UseGuards" for each in mark.arguments])
    # The project's own decorators, such as `@Roles("admin")`, mostly tell a guard what to allow.
    return guards + tuple(label_of(mark) for mark in marks if not mark.outside and "Api" not in mark.name)
