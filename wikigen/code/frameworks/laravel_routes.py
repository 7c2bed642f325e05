"""The routes of Laravel, each with what the groups and the file around it add."""

from dataclasses import dataclass

from inflection import singularize

from wikigen.code.application.codebase import Codebase, frame_of
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of, labels_of
from wikigen.code.application.route_names import joined_path
from wikigen.code.application.routers import LOWER_VERBS
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity, Unit

_VERBS = LOWER_VERBS | {
    "any": "ANY",
    "view": "GET",
    "inertia": "GET",
    "redirect": "ANY",
    "permanentRedirect": "ANY",
}
_ACTIONS = (
    ("index", "GET", ""), ("create", "GET", "/create"), ("store", "POST", ""), ("show", "GET", "/{}"),
    ("edit", "GET", "/{}/edit"), ("update", "PUT", "/{}"), ("update", "PATCH", "/{}"),
    ("destroy", "DELETE", "/{}"),
)  # fmt: skip
_MAX_DEPTH = 12


@dataclass(frozen=True)
class _Attributes:
    prefix: str = ""
    guards: tuple[str, ...] = ()
    controller: Entity | None = None


class _RouteFiles:
    def __init__(self, code: Codebase, found: Findings) -> None:
        self._code, self._found = code, found
        self._files: dict[Unit, _Attributes] = {}

    def read(self) -> None:
        for call in self._code.calls(*_VERBS, "match", "resource", "apiResource"):
            if call.chain[-1].name in ("Route", "$router") and call.arguments[1:]:
                around = self._around(call, _MAX_DEPTH)
                if call.name.lower().endswith("resource"):
                    self._resource(call, around)
                else:
                    self._single(call, around)

    def _around(self, call: Term, depth: int) -> _Attributes:
        """What the call's own chain says, after what its groups say."""
        outer = self._of_scope(frame_of(call.scope), depth)
        prefix, guards, controller = outer.prefix, outer.guards, outer.controller
        for link in [*reversed(call.chain), *self._code.followers(call)]:
            given = link.argument(0).fields if link.name == "group" else {link.name: link.argument(0)}
            prefix = joined_path(prefix, given["prefix"].text) if "prefix" in given else prefix
            if "middleware" in given:
                guards += labels_of(link.arguments if link.name == "middleware" else [given["middleware"]])
            controller = self._class(given["controller"]) if "controller" in given else controller
        return _Attributes(prefix, guards, controller)

    def _of_scope(self, scope: Entity, depth: int) -> _Attributes:
        group = self._code.passed_in(scope) if scope.kind == "function" else None
        if group and depth:
            return self._around(group, depth - 1)
        if scope.unit not in self._files:
            self._files[scope.unit] = _Attributes()
            self._files[scope.unit] = self._of_file(scope.unit, depth)
        return self._files[scope.unit]

    def _of_file(self, file: Unit, depth: int) -> _Attributes:
        """From where the file is loaded."""
        if "routes" not in file.folder.split("/"):
            return _Attributes()
        ending = file.path.rpartition("routes/")[2]
        for call in self._code.calls("group", "withRouting"):
            for name, given in [*call.options.items(), ("", call.argument(-1))]:
                if (given.argument(0) or given).text.endswith(f"/{ending}"):
                    if call.name == "group":
                        return self._around(call, depth - 1)
                    prefix = call.option("apiPrefix")
                    return _Attributes((prefix.text if prefix else "api") if name == "api" else "", (name,))
        for unit in self._code.units:
            for required in (self._code.term(unit, index) for index in unit.facts.imports):
                if required.op == "module" and f"/{ending}" in required.expr.text:
                    return self._of_scope(frame_of(required.scope), depth - 1)
        return _Attributes("api" if ending == "api.php" else "")

    def _single(self, call: Term, around: _Attributes) -> None:
        is_match = call.name == "match"
        methods = call.argument(0).words if is_match else [_VERBS[call.name]]
        path, action = call.argument(is_match), call.argument(1 + is_match)
        handler = self._handler(action.fields.get("uses", action), around) if call.name != "view" else None
        for method in methods:
            whole = joined_path(around.prefix, path.text or "/")
            self._found.route("Laravel", method, whole, call.location, handler, around.guards)

    def _handler(self, action: Term, around: _Attributes) -> Entity | None:
        if action.op == "definition":
            return handler_of(action).entity
        if action.op == "list":
            controller, method = self._class(action.part(0)), action.part(1).word
        elif action.word and "@" not in action.word and around.controller:
            controller, method = around.controller, action.word
        else:
            controller, method = self._class(action), action.word.partition("@")[2] or "__invoke"
        return (self._code.member(controller, method) or controller) if controller else None

    def _class(self, written: Term) -> Entity | None:
        """`UserController::class`, or its name in a string."""
        if written.name == "class":
            return written.receiver.entity
        name = written.word.partition("@")[0].replace("\\", "/")
        named = [each for each in self._code.classes if each.unit.path.endswith(f"/{name}.php")]
        return named[0] if len(named) == 1 else None

    def _resource(self, call: Term, around: _Attributes) -> None:
        limits = {name: [given] for name, given in call.argument(2).fields.items()}
        limits |= {each.name: each.arguments for each in self._code.followers(call)}
        only, left_out = (
            [word for each in limits.get(name, []) for word in each.words] for name in ("only", "except")
        )
        left_out += ["create", "edit"] if call.name == "apiResource" else []
        *parents, name = call.argument(0).text.split(".")
        base = "".join(f"{each}/{{{_parameter(each)}}}/" for each in parents) + name
        controller = self._class(call.argument(1))
        for action, method, end in _ACTIONS:
            if action not in left_out and action in (only or [action]):
                start = name if "shallow" in limits and "{}" in end else base
                path = joined_path(around.prefix, start + end.replace("{}", f"{{{_parameter(name)}}}"))
                handler = self._code.member(controller, action) if controller else None
                self._found.route("Laravel", method, path, call.location, handler, around.guards)


def _parameter(resource: str) -> str:
    return singularize(resource.rpartition("/")[2]).replace("-", "_")


def read(code: Codebase, found: Findings) -> None:
    if code.imports("Illuminate") or any(path.endswith("routes/web.php") for path in code.files):
        _RouteFiles(code, found).read()
