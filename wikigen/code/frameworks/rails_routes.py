"""The routes of Rails, read as `config/routes.rb` would run."""

import re
from dataclasses import dataclass, replace

from inflection import pluralize, singularize

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import label_of
from wikigen.code.application.route_names import joined_path
from wikigen.code.application.routers import LOWER_VERBS
from wikigen.code.application.terms import LoopBindings, Term
from wikigen.code.frameworks.rails_filters import Filters
from wikigen.code.link.program import Entity

_MAX_DEPTH = 30
# Each action of a resource: its method, whether it is of one member, and the end of its path.
_ACTIONS = (
    ("index", "GET", False, ""), ("create", "POST", False, ""), ("new", "GET", False, "new"),
    ("edit", "GET", True, "edit"), ("show", "GET", True, ""), ("update", "PATCH", True, ""),
    ("update", "PUT", True, ""), ("destroy", "DELETE", True, ""),
)  # fmt: skip
_CONDITIONS = ("constraints", "authenticate", "authenticated")
_ONLY_IN_TESTS = re.compile(r"""\bif \(?Rails\.env(\.test\?| == ["']test["'])\)?\s*(&&|#|$)""")


@dataclass(frozen=True)
class _Position:
    """Where in the tree of routes a block stands."""

    folder: str  # of the application
    path: str = ""
    module: str = ""
    controller: str = ""
    guards: tuple[str, ...] = ()
    collection: str = ""  # the paths of the resource around it
    member: str = ""
    outside: str = ""  # the path before any resource, from which shallow members start
    is_shallow: bool = False
    loop_items: LoopBindings = ()
    depth: int = _MAX_DEPTH


class _RoutesFile:
    def __init__(self, code: Codebase, found: Findings) -> None:
        self._code, self._found = code, found
        self._filters = Filters(code)
        self._concerns: dict[str, Term] = {}
        self._controllers = {
            each.unit.path: each for each in reversed(code.classes) if each.name.endswith("Controller")
        }

    def block(self, scope: Entity | None, at: _Position) -> None:
        for call in self._code.calls_in(scope) if scope and at.depth else ():
            if _is_for_tests(call):
                continue
            placed, inner = replace(call, loop_items=at.loop_items), replace(at, depth=at.depth - 1)
            if not call.receiver or call.name in ("draw", "prepend", "append"):
                self._call(placed, inner)
            elif call.expr.text == "trailing":
                for block in self._code.iterations(placed) or [placed.argument(-1)]:
                    self.block(block.entity, replace(inner, loop_items=block.loop_items))

    def _call(self, call: Term, at: _Position) -> None:
        block = call.argument(-1).entity if call.expr.text == "trailing" else None
        given = call.arguments[:-1] if block else call.arguments
        first, options = (
            self._code.path_of(given[0]) if given and given[0].op != "pairs" else "",
            call.options,
        )
        if call.name in LOWER_VERBS or call.name in ("match", "root"):
            self._single(call, first, at)
        elif call.name in ("resources", "resource"):
            for name in (self._code.path_of(each) for each in given if each.op != "pairs"):
                self._resource(call, name, block, at)
        elif call.name in ("namespace", "scope"):
            path = self._code.path_of(options["path"]) if "path" in options else first
            module = call.option("module").word or (first if call.name == "namespace" else "")
            inner = replace(at, path=joined_path(at.path, path), module=joined_path(at.module, module))
            inner = replace(inner, controller=call.option("controller").word or at.controller)
            inner = inner if at.collection else replace(inner, outside=inner.path)
            self.block(block, replace(inner, is_shallow=at.is_shallow or "shallow" in options))
        elif call.name in ("member", "collection"):
            self.block(block, replace(at, path=at.member if call.name == "member" else at.collection))
        elif call.name == "concern":
            self._concerns[first] = call.argument(-1)
        elif call.name == "concerns":
            self._take_concerns([word for each in given for word in each.words], at)
        elif call.name == "draw" and first:
            file = self._code.evaluator.rules.by_path.get(f"{at.folder}config/routes/{first}.rb")
            self.block(file.top if file else None, at)
        elif call.name == "controller":
            self.block(block, replace(at, controller=first))
        else:
            guard = (
                (" ".join([call.name, *map(label_of, given)]).strip(),) if call.name in _CONDITIONS else ()
            )
            self.block(
                block,
                replace(at, guards=at.guards + guard, is_shallow=at.is_shallow or call.name == "shallow"),
            )

    def _take_concerns(self, names: list[str], at: _Position) -> None:
        for name in names:
            self.block(self._concerns[name].entity if name in self._concerns else None, at)

    def _single(self, call: Term, path: str, at: _Position) -> None:
        target = call.option("to")
        if call.name == "root":
            path, target = "/", target or call.argument(0)
        elif not path:  # `get "about" => "pages#about"`
            pair = next((each for each in call.parts[1:] if each.op == "pair"), call.nothing)
            path, target = self._code.path_of(pair.part(0)), pair.part(1)
        controller, _, action = target.word.rpartition("#")
        if not target and "/" in path.strip("/") and not at.controller:
            controller, _, action = path.strip("/").rpartition("/")
        controller = controller or call.option("controller").word or at.controller
        action = action or call.option("action").word or path.strip("/").replace("-", "_")
        base = {"member": at.member, "collection": at.collection}.get(call.option("on").word, at.path)
        whole = joined_path(base, call.option("path").word or path)
        methods = call.option("via").words if call.name == "match" else [LOWER_VERBS.get(call.name, "GET")]
        for method in methods or ["ANY"]:
            self._add(
                call,
                "ANY" if method == "all" else method,
                whole,
                joined_path(at.module, controller),
                action,
                at,
            )

    def _resource(self, call: Term, name: str, block: Entity | None, at: _Position) -> None:
        is_plural, options = call.name == "resources", call.options
        module = joined_path(at.module, call.option("module").word)
        controller = call.option("controller").word or (name if is_plural else pluralize(name))
        segment = options["path"].text if "path" in options else name
        is_shallow = at.is_shallow or call.option("shallow").word == "true"
        collection, key = joined_path(at.path, segment), call.option("param").word or "id"
        own = joined_path(at.outside, segment) if is_shallow and is_plural else collection
        member = f"{own}/:{key}" if is_plural else collection
        left_out = call.option("except").words + ([] if is_plural else ["index"])
        application = self._code.files.get(f"{at.folder}config/application.rb")
        if (
            "only" not in options
            and application
            and re.search(r"^\s*config\.api_only = true", application.text, re.M)
        ):
            left_out += ["new", "edit"]
        for action, method, is_member, end in _ACTIONS:
            if action not in left_out and ("only" not in options or action in options["only"].words):
                path = joined_path(member if is_member else collection, end)
                self._add(call, method, path, joined_path(module, controller), action, at)
        nested = f"{own}/:{singularize(name)}_{key}" if is_plural else collection
        inner = replace(
            at, path=nested, module=module, controller=controller, collection=collection, member=member
        )
        self.block(block, replace(inner, is_shallow=is_shallow))
        self._take_concerns(call.option("concerns").words, inner)

    def _add(self, call: Term, method: str, path: str, controller: str, action: str, at: _Position) -> None:
        entity = self._controllers.get(f"{at.folder}app/controllers/{controller.strip('/')}_controller.rb")
        handler = self._code.member(entity, action) if entity else None
        guards = at.guards + (self._filters.of(entity, action) if entity else ())
        path = re.sub(r"\(\.:format\)|[()]", "", path.replace("/(/", "/"))
        self._found.route("Rails", method, path, call.location, handler, guards)


def _is_for_tests(call: Term) -> bool:
    """The facts of a file hold no conditions, so the `if` around a call is found by its indentation."""
    *above, own = call.unit.text.split("\n")[: call.expr.line]
    indent = len(own) - len(own.lstrip())
    for line in reversed(above):
        if line.strip() and (depth := len(line) - len(line.lstrip())) < indent:
            if _ONLY_IN_TESTS.search(line):
                return True
            indent = depth
    return bool(_ONLY_IN_TESTS.search(own))


def read(code: Codebase, found: Findings) -> None:
    for unit in code.units:
        if f"/{unit.path}".endswith("/config/routes.rb"):
            _RoutesFile(code, found).block(unit.top, _Position(unit.path.removesuffix("config/routes.rb")))
