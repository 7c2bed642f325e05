"""Spring: controllers, scheduled methods and listeners, and the properties that it binds."""

import re

from inflection import dasherize, underscore

from wikigen.code.application.codebase import Codebase, extent_of
from wikigen.code.application.environment import default_of
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import label_of
from wikigen.code.application.route_names import METHODS, joined_path
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Entity
from wikigen.model.application import Location

_MAPPINGS = {f"{method.title()}Mapping": method for method in METHODS} | {"RequestMapping": "ANY"}
_GUARDS = ("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed")
_LISTENERS = ("KafkaListener", "RabbitListener", "JmsListener", "SqsListener")
_PLACEHOLDER = re.compile(r"\$\{([\w.-]+)(?::([^{}]*))?\}")
_MAX_NESTING = 4


def read(code: Codebase, found: Findings) -> None:
    if not code.imports("org.springframework"):
        return
    for controller, _ in code.annotated("RestController", "Controller"):
        _routes(code, found, controller)
    for method, mark in code.annotated("Scheduled"):
        schedule = ", ".join(f"{name} = {label_of(value)}" for name, value in mark.options.items())
        found.job(
            method.definition.id, "scheduled", extent_of(method), method, schedule.removeprefix("cron = ")
        )
    for method, _ in code.annotated(*_LISTENERS):
        found.job(method.definition.id, "queued", extent_of(method), method)
    for mark in code.calls("Value", "Scheduled", *_LISTENERS):
        for value in mark.parts[1:]:
            for key, default in _PLACEHOLDER.findall(value.text):
                found.setting(key, mark.location, mark.scope, default)
    for call in code.calls("getProperty", "getRequiredProperty"):
        if any(each.name == "Environment" for each in call.receiver.declared_types):
            found.setting(call.argument(0).text, call.location, call.scope, call.argument(1).word)
    for entity, mark in code.annotated("ConfigurationProperties"):
        if entity.kind == "class":
            _properties(code, found, entity, mark.argument(0, "prefix", "value").text, _MAX_NESTING)


def _routes(code: Codebase, found: Findings, controller: Entity) -> None:
    ancestors = code.ancestors(controller)
    base = next(filter(None, (code.annotation(each, "RequestMapping") for each in ancestors)), None)
    for method in (each for ancestor in ancestors for each in code.methods(ancestor)):
        if mapping := code.annotation(method, *_MAPPINGS):
            # An interface may hold the mapping, and the controller the code.
            handler = code.inner(controller, method.name) if method.parent is not controller else None
            marks = [each for entity in (controller, method) for each in code.annotations(entity)]
            guards = tuple(label_of(each) for each in marks if each.name in _GUARDS)
            for verb in [each.name for each in mapping.option("method").items] or [_MAPPINGS[mapping.name]]:
                for prefix in _paths(base) if base else [""]:
                    for path in _paths(mapping):
                        whole = joined_path(prefix, path)
                        found.route("Spring", verb, whole, mapping.location, handler or method, guards)


def _paths(mapping: Term) -> list[str]:
    texts = [each.text for each in mapping.argument(0, "value", "path").items]
    return [_PLACEHOLDER.sub(lambda found: found[2] or HOLE, text) for text in texts] or [""]


def _properties(code: Codebase, found: Findings, entity: Entity, prefix: str, depth: int) -> None:
    for name, binding in code.fields(entity) if depth else ():
        key = f"{prefix}.{dasherize(underscore(name))}"
        inner = code.term(entity.unit, binding.type).entity
        if inner and inner.definition.kind != "enum":
            _properties(code, found, inner, key, depth - 1)
        elif not name.isupper():
            place = Location(entity.unit.path, binding.line, binding.line)
            found.setting(key, place, entity, default_of(code.term(entity.unit, binding.value)))
