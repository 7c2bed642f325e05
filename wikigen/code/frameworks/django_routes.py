"""Django's URL configurations, and the routers of Django REST framework."""

from wikigen.code.application.codebase import Codebase, is_module
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import handler_of, label_of, labels_of
from wikigen.code.application.route_names import UNKNOWN_PATH, path_of_regex
from wikigen.code.application.routers import LOWER_VERBS
from wikigen.code.application.terms import Term
from wikigen.code.facts import ABSENT, HOLE
from wikigen.code.link.program import Entity, Unit

_MAX_DEPTH = 12
_TRANSLATING = ("_", "gettext", "gettext_lazy", "ugettext_lazy")
_WRAPPING = ("i18n_patterns", "format_suffix_patterns")
# Each action of a view set: its method, whether it is of one object, and the classes that bring it.
_ACTIONS = {
    "list": ("GET", False, ("ListModelMixin", "ReadOnlyModelViewSet")),
    "create": ("POST", False, ("CreateModelMixin",)),
    "retrieve": ("GET", True, ("RetrieveModelMixin", "ReadOnlyModelViewSet")),
    "update": ("PUT", True, ("UpdateModelMixin",)),
    "partial_update": ("PATCH", True, ("UpdateModelMixin",)),
    "destroy": ("DELETE", True, ("DestroyModelMixin",)),
}
_REQUIRED_METHODS = {"require_GET": "GET", "require_POST": "POST", "require_safe": "GET"}


class _UrlConfigurations:
    def __init__(self, code: Codebase, found: Findings) -> None:
        self._code, self._found = code, found
        self._units = [unit for unit in code.units if "urlpatterns" in unit.top.scope.bindings]

    def read(self) -> None:
        targets = [
            run.argument(0) for call in self._code.calls("include") for run in self._code.invocations(call)
        ]
        included = {self._module(each) for each in targets}
        # A module that nothing is seen to include may be the one whose name is made at run time.
        has_lost = any(_is_computed(each) and not self._module(each) for each in targets)
        imported = {
            pair[0].unit
            for each in self._code.mentions("urlpatterns")
            for pair in each.declarations
            if pair[0].unit is not each.unit
        }
        roots = {self._module(self._code.field(unit.top, "ROOT_URLCONF")) for unit in self._code.units}
        for unit in self._units:
            if unit in roots or unit not in included | imported:
                is_sure = unit in roots or not has_lost or any(each.unit is unit for each in targets)
                self._patterns(self._of_module(unit), "/" if is_sure else UNKNOWN_PATH, _MAX_DEPTH)

    def _module(self, term: Term) -> Unit | None:
        if named := next((each.space.unit for each in term.values if each.space), None):
            return named
        first = term.items[0].word if term.items else ""
        fitting = [unit for unit in self._units if is_module(unit.path, first)]
        return min(fitting, key=lambda unit: len(unit.path), default=None) if first else None

    def _of_module(self, unit: Unit) -> list[Term]:
        bindings = unit.top.scope.bindings.get("urlpatterns", [])
        values = [self._code.term(unit, each.value) for each in bindings if each.value != ABSENT]
        added = [
            each.argument(1)
            for each in self._code.calls("insert")
            if each.unit is unit and each.receiver.name == "urlpatterns"
        ]
        return list(dict.fromkeys(item for value in values + added for item in value.items))

    def _patterns(self, patterns: list[Term], prefix: str, depth: int) -> None:
        for origin in (each for one in patterns for each in one.origins(from_callers=False)) if depth else ():
            if origin.name in ("path", "re_path", "url") and origin.is_call:
                for call in self._code.invocations(origin):
                    self._pattern(call, prefix + self._route(call), depth)
            elif origin.name in _WRAPPING or origin.op == "spread":
                inner = [origin.part(0)] if origin.op == "spread" else origin.arguments
                self._patterns([item for each in inner for item in each.items], prefix, depth - 1)
            elif origin.name == "urls":
                self._router(origin.receiver, prefix)

    def _route(self, call: Term) -> str:
        written = call.argument(0, "route")
        translated = [each.argument(0) for each in written.origins(False) if each.name in _TRANSLATING]
        route = self._code.path_of(translated[0] if translated else written)
        if route.lstrip("^").startswith(HOLE):
            self._found.unresolved.append(("Route", call.location))
        # Only an include can stand for a base path. A view's own path is all that there is to know.
        if route == UNKNOWN_PATH or (route == HOLE and call.argument(1, "view").name != "include"):
            return UNKNOWN_PATH
        return route if call.name == "path" else path_of_regex(route)

    def _pattern(self, call: Term, path: str, depth: int) -> None:
        view = call.argument(1, "view")
        if view.name == "include" or view.op == "tuple":
            target = view.argument(0) or view
            target = target.part(0) if target.op == "tuple" else target
            unit = self._module(target)
            listed = self._of_module(unit) if unit else target.items
            if not unit and listed == [target] and target.name != "urls":
                self._found.unresolved.append(("Route", call.location))
            self._patterns(listed, path, depth - 1)
        elif view.name != "urls":
            handler, wrappers = handler_of(view)
            actions = view.argument(0).fields if view.name == "as_view" else {}
            for method in [LOWER_VERBS[each] for each in actions if each in LOWER_VERBS] or self._methods(
                handler
            ):
                named = (
                    self._code.member(handler, actions[method.lower()].word) if handler and actions else None
                )
                guards = wrappers + self._guards(handler)
                self._found.route("Django", method, path, call.location, named or handler, guards)

    def _methods(self, view: Entity | None) -> list[str]:
        for mark in self._code.annotations(view) if view else ():
            if mark.name in ("api_view", "require_http_methods"):
                return mark.argument(0).words or ["GET"]
            if mark.name in _REQUIRED_METHODS:
                return [_REQUIRED_METHODS[mark.name]]
        return ["ANY"]

    def _guards(self, view: Entity | None) -> tuple[str, ...]:
        if view is None:
            return ()
        marks = [
            each.argument(0) if each.name == "method_decorator" else each
            for each in self._code.annotations(view)
        ]
        guards = labels_of([each for each in marks if each.name not in ("api_view", "action")])
        if view.kind == "class":
            bases = [base.name for base in self._code.bases(view)]
            guards += tuple(
                name for name in bases if name.endswith(("RequiredMixin", "TestMixin", "OnlyMixin"))
            )
            for name in ("authentication_classes", "permission_classes"):
                guards += labels_of([self._code.field(view, name)])
        return guards

    def _router(self, router: Term, prefix: str) -> None:
        made = {each.site: each for each in router.origins()}
        slash = "" if any(each.option("trailing_slash").word == "False" for each in made.values()) else "/"
        for call in self._code.calls("register"):
            view = call.argument(1, "viewset").entity
            if view and any(each.site in made for each in call.receiver.origins()):
                base = (prefix + path_of_regex(call.argument(0, "prefix").text)).rstrip("/")
                self._view_set(call, view, base, slash)

    def _view_set(self, call: Term, view: Entity, base: str, slash: str) -> None:
        code, guards = self._code, self._guards(view)
        key = code.field(view, "lookup_url_kwarg").word or code.field(view, "lookup_field").word or "pk"
        allowed = [each.upper() for each in code.field(view, "http_method_names").words]
        routes = []
        for name, (method, is_detail, bases) in _ACTIONS.items():
            if (own := code.member(view, name)) or code.extends(view, "ModelViewSet", *bases):
                routes.append((method, is_detail, "", own or view, guards))
        for function in (each for ancestor in code.ancestors(view) for each in code.methods(ancestor)):
            if action := code.annotation(function, "action"):
                name = "/" + path_of_regex(action.option("url_path").text or function.name)
                own_guards = tuple(map(label_of, action.option("permission_classes").items)) or guards
                for method in action.option("methods").words or ["GET"]:
                    routes.append(
                        (method.upper(), action.option("detail").word == "True", name, function, own_guards)
                    )
        for method, is_detail, name, handler, its_guards in routes:
            path = (f"{base}/{{{key}}}" if is_detail else base) + name + slash
            if not allowed or method in allowed:
                self._found.route("Django REST framework", method, path, call.location, handler, its_guards)


def _is_computed(module: Term) -> bool:
    origins = module.origins(from_callers=False)
    return HOLE in module.text and any(each.op in ("literal", "element", "argument") for each in origins)


def read(code: Codebase, found: Findings) -> None:
    if code.imports("django"):
        _UrlConfigurations(code, found).read()
