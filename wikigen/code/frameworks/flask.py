"""Flask, Quart, and the resources of Flask-RESTful and Flask-RESTX."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

from wikigen.code.application.codebase import Codebase, extent_of
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of, label_of, labels_of
from wikigen.code.application.routers import LOWER_VERBS, Branch, Endpoint, Router, RouterRules
from wikigen.code.application.terms import Term
from wikigen.code.frameworks.flask_config import FlaskConfig
from wikigen.code.link.program import Entity

_HOOKS = ("before_request", "before_app_request")
_DOCUMENTING = ("doc", "response", "expect", "marshal_with", "param")
_APPLICATION = re.compile(r"(?i)(app|application|server)$")


class _Flask(RouterRules):
    name = "Flask"
    packages = ("flask", "quart", "apiflask")
    applications = ("Flask", "Quart", "APIFlask")
    routers = ("Blueprint", "APIBlueprint", "Api", "Namespace")
    verbs: ClassVar = LOWER_VERBS | dict.fromkeys(("route", "add_url_rule", "add_resource"), "GET")
    groups = ("namespace",)
    mounts = ("register_blueprint", "add_namespace", "init_app")
    keeps_slash = True

    def __init__(self, code: Codebase, found: Findings) -> None:
        super().__init__(code, found)
        self.config = FlaskConfig(code)
        self._hosts = {each.receiver.site for each in code.calls("register_blueprint") if each.receiver}

    def stranger(self, term: Term) -> Router | None:
        """A plugin's hook is given the application by a caller that cannot be seen."""
        if term.site not in self._hosts:
            return None
        return Router(term, is_root=bool(_APPLICATION.search(term.name)), is_made=False)

    def made(self, call: Term) -> Router:
        if call.name == "Namespace":
            return Router(call, call.option("path").text or "/" + call.argument(0, "name").text)
        prefix = call.option("url_prefix", "prefix")
        router = Router(call, prefix.text if self.code.is_variable(prefix) else self.config.text_of(prefix))
        if call.name == "Api" and (parent := call.argument(0, "app")):
            router.branches.append(Branch(call, parent))
        hooks = self.code.annotated(*_HOOKS)
        router.guards = tuple(
            function.name
            for function, mark in hooks
            if call.site in [o.site for o in mark.receiver.origins()]
        )
        return router

    def group(self, call: Term) -> Branch:
        return Branch(call, call.receiver, call.option("path").text or "/" + call.argument(0, "name").text)

    def mounted(self, call: Term) -> Iterable[tuple[Term, Branch]]:
        if call.name == "init_app":
            yield call.receiver, Branch(call, call.argument(0))
        else:
            prefix = call.argument(1, "url_prefix", "path")
            yield (
                call.argument(0),
                Branch(call, call.receiver, self.config.text_of(prefix), replaces=bool(prefix)),
            )

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        # In a helper, the view and so the methods are each caller's own.
        view = _view_of(call)
        is_given = self.code.is_variable(view.receiver if view.name == "as_view" else view)
        for run in self.code.invocations(call) if is_given else [call]:
            yield from self._endpoints_of(run)

    def _endpoints_of(self, call: Term) -> Iterable[Endpoint]:
        view = _view_of(call)
        entity = self.code.decorated_by(call) or handler_of(view).entity
        if not (entity or view):
            return
        methods = [each.upper() for each in _methods_given(call).words]
        if entity and entity.kind == "class":
            methods = methods or [each.upper() for each in self.code.field(entity, "methods").words]
            methods = methods or [
                each for name, each in LOWER_VERBS.items() if self.code.member(entity, name)
            ]
        marks = self.code.decorators_inside(entity, call) if entity else []
        guards = tuple(label_of(each) for each in marks if each.name not in (*self.verbs, *_DOCUMENTING))
        endpoint = Endpoint(methods or [self.verbs[call.name]], call.argument(0, "rule"), view, guards)
        if call.name == "add_resource":
            endpoints = [replace(endpoint, path=each) for each in call.arguments[1:]]
        else:
            endpoints = [endpoint]
        for each in endpoints:
            yield from self._of_class(each, entity) if entity and entity.kind == "class" else [each]

    def _of_class(self, endpoint: Endpoint, view: Entity) -> Iterable[Endpoint]:
        # The last of the list wraps the others, and so runs first.
        shared = labels_of(self.code.field(view, "decorators").items[::-1])
        for method in endpoint.methods:
            handler = self.code.member(view, method.lower()) or self.code.member(view, "dispatch_request")
            marks = self.code.annotations(handler) if handler else []
            guards = tuple(label_of(each) for each in marks if each.name not in _DOCUMENTING)
            yield Endpoint([method], endpoint.path, handler or view, endpoint.guards + shared + guards)


def _view_of(call: Term) -> Term:
    return call.argument(0) if call.name == "add_resource" else call.argument(2, "view_func")


def _methods_given(call: Term) -> Term:
    """A helper may pass its caller's options on, as `**options`."""
    for _, caller in reversed(call.context):
        if call.option("methods") or "**" not in call.source:
            break
        call = caller
    return call.option("methods")


def read(code: Codebase, found: Findings) -> None:
    rules = _Flask(code, found)
    rules.read()
    if rules.is_used():
        rules.config.read(found)
    for function, mark in code.annotated("command") if code.imports("flask") else ():
        if group := _command_group(code, mark.receiver):
            name = mark.argument(0, "name").word or function.name.replace("_", "-")
            found.job(" ".join([*group[1:], name]), "command", extent_of(function), function)


def _command_group(code: Codebase, group: Term) -> list[str]:
    """The words of `flask translate`, for a group that hangs under the application's `cli`."""
    if group.op == "member" and group.name == "cli":
        return ["flask"]
    if made := next((each for each in group.origins() if each.name == "AppGroup"), None):
        return ["flask", made.argument(0, "name").word]
    mark = code.annotation(group.entity, "group") if group.entity else None
    is_under_cli = mark and mark.receiver.name == "cli"
    return ["flask", mark.argument(0, "name").word or group.name] if mark and is_under_cli else []
