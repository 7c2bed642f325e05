"""Frameworks in which a router is an object: routes are added to it, and it is mounted in another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import ClassVar

from wikigen.code.application.codebase import Codebase, frame_of
from wikigen.code.application.findings import Findings
from wikigen.code.application.handlers import Handler, handler_of, labels_of
from wikigen.code.application.route_names import METHODS, UNKNOWN_PATH, joined_path, lies_under
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.code.link.program import Entity

LOWER_VERBS = {method.lower(): method for method in METHODS}
_MAX_DEPTH = 12  # of routers in routers
_MAX_PATHS = 20  # of one route
_LOADERS = re.compile(r"(require|import|importlib|__import__|getattr)\b")


@dataclass(frozen=True, slots=True)
class Branch:
    """The step from a router to the one that it lies in."""

    call: Term  # that makes the step; middleware that is added after it may not apply
    parent: Term
    prefix: str = ""
    guards: tuple[str, ...] = ()
    replaces: bool = False  # the router's own prefix


@dataclass(frozen=True, slots=True)
class Endpoint:
    methods: list[str]
    path: Term
    handler: Term | Entity
    guards: tuple[str, ...] = ()


@dataclass(eq=False)
class Router:
    term: Term
    prefix: str = ""
    guards: tuple[str, ...] = ()
    is_root: bool = False  # It is served as it is, unless something mounts it.
    is_made: bool = True  # as against a parameter that only has a router's type
    branches: list[Branch] = field(default_factory=list)
    middleware: list[Branch] = field(default_factory=list)
    # A function that is called in several places makes a router in each, and all get the routes that it adds.
    copies: list["Router"] = field(default_factory=list)


class RouterRules:
    """A framework names its methods here, and overrides what it does otherwise than Express."""

    name: ClassVar[str]
    packages: ClassVar[tuple[str, ...]]
    applications: ClassVar[tuple[str, ...]] = ()  # makers and types of routers that are served
    routers: ClassVar[tuple[str, ...]] = ()  # makers and types of those that are mounted
    verbs: ClassVar[dict[str, str]] = LOWER_VERBS
    groups: ClassVar[tuple[str, ...]] = ()  # give a new router inside this one, or pass it to a function
    mounts: ClassVar[tuple[str, ...]] = ()
    uses: ClassVar[tuple[str, ...]] = ()  # add middleware
    same: ClassVar[tuple[str, ...]] = ()  # give the router back, as verbs, mounts and uses do
    keeps_slash = False

    def __init__(self, code: Codebase, found: Findings) -> None:
        self.code, self.found = code, found
        self._routers: dict[object, Router] = {}
        self._open: set[Term] = set()
        self._callbacks: dict[Entity, list[Branch]] = {}
        self._parents: dict[Term, list[Router]] = {}
        self._has_lost_mount = False

    # What a framework may override

    def is_used(self) -> bool:
        return self.code.imports(*self.packages)

    def endpoints(self, call: Term) -> Iterable[Endpoint]:
        path, *rest = call.arguments or [call]
        if rest:
            yield Endpoint([self.verbs[call.name]], path, rest[-1], labels_of(rest[:-1]))

    def made(self, call: Term) -> Router:
        return Router(call)

    def group(self, call: Term) -> Branch | None:
        prefix, *rest = call.arguments or [call.part(1)]
        return Branch(call, call.receiver, prefix.text, labels_of(rest))

    def callbacks(self, call: Term) -> Iterable[tuple[Entity, Branch]]:
        """The functions that a group's call gives its new router to."""
        function = handler_of(call.argument(-1)).entity
        if function and (branch := self.group(call)):
            yield function, replace(branch, guards=())

    def mounted(self, call: Term) -> Iterable[tuple[Term, Branch]]:
        """Each router that the call puts into another, or what may be one."""
        yield call.argument(1), Branch(call, call.receiver, self.code.path_of(call.argument(0)))

    def middleware(self, call: Term) -> Branch:
        return Branch(call, call.receiver, "", labels_of(call.arguments))

    def applies(self, middleware: Term, position: Term) -> bool:
        """Whether middleware guards the route or the group that is added at the position."""
        return middleware.unit is not position.unit or middleware.expr.end <= position.expr.end

    def covers(self, prefix: str, path: str) -> bool:
        """Whether middleware that is added for a path guards a route's."""
        return lies_under(path, prefix)

    def stranger(self, term: Term) -> Router | None:
        """A receiver that is neither made here nor typed as a router."""
        return None

    # The work

    def read(self) -> None:
        if not self.is_used():
            return
        for call in self.code.calls(*self.groups):
            for function, branch in self.callbacks(call):
                self._callbacks.setdefault(function, []).append(branch)
        for call in self._runs(self.mounts):
            for child, branch in self.mounted(call):
                self._mount(child, branch)
        for call in self._runs(self.uses):
            for router in self.routers_of(call.receiver):
                router.middleware.append(self.middleware(call))
        for call in self.code.calls(*self.verbs):
            if call.receiver and not call.target and self.routers_of(call.receiver):
                for endpoint in self.endpoints(call):
                    self._add(call, endpoint)

    def _runs(self, names: tuple[str, ...]) -> list[Term]:
        """A helper's call is read for each caller, or all its parents would get all its children."""
        calls = (each for each in self.code.calls(*names) if self.routers_of(each.receiver))
        return [run for call in calls for run in self.code.invocations(call)]

    def routers_of(self, term: Term) -> list[Router]:
        if term in self._open or len(self._open) > 40 * _MAX_DEPTH:
            return []
        self._open.add(term)
        trail = list(term.trail())
        found = [router for origin, is_end in trail if is_end for router in self._at(origin)]
        found = found or [router for each, _ in trail if (router := self._typed(each))][:1]
        self._open.discard(term)
        return list(dict.fromkeys(found)) or list(filter(None, [self.stranger(term)]))

    def wrapped_routers(self, term: Term, depth: int = _MAX_DEPTH) -> list[tuple[Router, list[Term]]]:
        """The routers that a value is or wraps, each with the calls around it."""
        calls = [each for each, _ in term.trail(False) if each.op == "call"] if depth else []
        if direct := [each for each in self.routers_of(term) if each.is_made]:
            around = [each for each in calls if each.target and any(map(self.routers_of, each.arguments))]
            return [(router, around) for router in direct]
        for call in calls:
            inner = [pair for each in call.arguments for pair in self.wrapped_routers(each, depth - 1)]
            if inner:
                return [(router, [call, *around]) for router, around in inner]
        return []

    def is_ours(self, term: Term, names: tuple[str, ...]) -> bool:
        """Whether the term calls or names one of the framework's own classes or functions."""
        if entity := term.callee.entity:
            return entity.kind == "class" and any(
                self.is_ours(b, names) for b in self.code.bases(entity) if not b.entity
            )
        outside = term.outside.removesuffix(".new")
        package = next((each for each in self.packages if outside.startswith(each)), None)
        return package is not None and outside.rpartition(".")[2] in names

    def _at(self, origin: Term) -> list[Router]:
        if origin.is_call:
            if router := self._made_at(origin):
                return [router]
            returns_it = origin.name in (*self.same, *self.verbs, *self.mounts, *self.uses, *self.groups)
            return self.routers_of(origin.receiver) if returns_it and origin.receiver else []
        parameter = self.code.parameter(origin)
        if parameter and parameter[1] == 0 and (branches := self._callbacks.get(parameter[0])):
            return [self._routers.setdefault(parameter, Router(origin, branches=branches))]
        return []

    def _made_at(self, call: Term) -> Router | None:
        shared = [site.site for function, site in call.context if len(self.code.callers(function)) > 1]
        key = (call.site, *shared)
        if key in self._routers:
            return self._routers[key]
        if not (call.name in self.groups or self.is_ours(call, self.applications + self.routers)):
            return None
        # Where the prefix is a parameter, the callers of the function around it say what it is.
        function = call.scope.holder
        takes_prefix = not call.context and any(
            self.code.parameter(each) for part in call.parts[1:] for each in part.origins(False)
        )
        callers = (
            [replace(call, context=((function, each),)) for each in self.code.callers(function)]
            if takes_prefix
            else []
        )
        call = callers.pop() if len(callers) == 1 else call
        if self.is_ours(call, self.applications + self.routers):
            router = self._routers[key] = self.made(call)
            router.is_root = self.is_ours(call, self.applications)
        elif call.name in self.groups and self.routers_of(call.receiver) and (step := self.group(call)):
            # A group that a loop names must not pass for a base path.
            if HOLE in step.prefix and self.code.is_looped(call.argument(0)):
                step = replace(step, prefix=UNKNOWN_PATH)
            router = self._routers.setdefault(key, Router(call, branches=[step]))
        else:
            return None
        if shared and (original := self._made_at(self.code.term(*call.site))):
            original.copies.append(router)
        for each in callers[:_MAX_PATHS]:
            self._made_at(each)
        return router

    def _typed(self, term: Term) -> Router | None:
        for entity, binding in term.declarations:
            written = self.code.term(entity.unit, binding.type)
            written = written.part(0) if written.op == "index" else written
            if written and self.is_ours(written, self.applications + self.routers):
                router = Router(term, is_root=self.is_ours(written, self.applications), is_made=False)
                return self._routers.setdefault(id(binding), router)
        return None

    def _mount(self, child: Term, branch: Branch) -> None:
        wrapped = self.wrapped_routers(child)
        for router, around in wrapped:
            stripped = "".join(each.argument(0).text for each in around if each.name == "StripPrefix")
            guards = labels_of([each.callee for each in around if each.name != "StripPrefix"])
            prefix = branch.prefix or stripped
            router.branches.append(replace(branch, prefix=prefix, guards=branch.guards + guards))
        if wrapped and HOLE in branch.prefix:
            self.found.unresolved.append(("Route", branch.call.location))
        elif not wrapped and self._may_hide_router(child, branch):
            self._has_lost_mount = True

    def _may_hide_router(self, child: Term, branch: Branch) -> bool:
        origins = child.origins()
        has_prefix = bool(branch.prefix.strip("/"))
        if any(_LOADERS.match(each.outside) or each.op in ("element", "entry") for each in origins):
            return has_prefix or not all(each.is_root for each in self.routers_of(branch.parent))
        return has_prefix and not all(each.outside for each in origins) and not handler_of(child).entity

    def _add(self, call: Term, endpoint: Endpoint) -> None:
        paths = endpoint.path.items or [endpoint.path]
        for path in (each for one in paths for each in self.code.in_contexts(one)):
            # Where a helper adds the route, its caller gives the handler and the router too.
            within = call.within(path) if path.site == endpoint.path.site else call
            handler, wrappers = self._handler(within, endpoint)
            place = within.context[0][1] if within.context else call
            passed = [each.name for function, _ in within.context for each in function.definition.parameters]
            own_guards = [each for each in endpoint.guards if each not in passed]
            method, text = self.split(self.code.path_of(path))
            routers = self.routers_of(within.receiver)
            walk = (each for router in routers for each in self._paths(router, within, text, ()))
            whole = list(islice(walk, _MAX_PATHS + 1))
            if whole[_MAX_PATHS:]:
                whole[-1] = UNKNOWN_PATH, ()
            for full, guards in whole if text != HOLE else [(UNKNOWN_PATH, ())]:
                for each in [method] if method else endpoint.methods:
                    all_guards = (*guards, *own_guards, *wrappers)
                    self.found.route(self.name, each, full, place.location, handler, all_guards)

    def _handler(self, call: Term, endpoint: Endpoint) -> Handler:
        if isinstance(endpoint.handler, Entity):
            return Handler(endpoint.handler)
        if decorated := self.code.decorated_by(call):
            return Handler(decorated)
        handler, wrappers = handler_of(endpoint.handler.within(call))
        given = call.context[0][1].arguments if call.context else []
        others = [each for each in given if handler_of(each).entity not in (None, handler)]
        return Handler(handler, labels_of(others) or wrappers)

    def split(self, pattern: str) -> tuple[str, str]:
        """The method, where a pattern may begin with it, and the path."""
        method, _, path = pattern.partition(" ")
        return (method, path.strip()) if method in METHODS else ("", pattern)

    def _is_reached(self, middleware: Term, position: Term) -> bool:
        """Calls in different functions come in the order of the calls that lead to them."""
        if (
            frame_of(middleware.scope) is not frame_of(position.scope)
            or middleware.context
            or position.context
        ):
            for one in self.code.stack_of(middleware):
                for other in self.code.stack_of(position):
                    if frame_of(one.scope) is frame_of(other.scope) and one.site != other.site:
                        return self.applies(one, other)
        return self.applies(middleware, position)

    def _paths(
        self, router: Router, position: Term, path: str, below: tuple[Router, ...]
    ) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Every way up gives a path, even an unknown one, so that a limit on paths also limits the work."""
        if router in below or len(below) > _MAX_DEPTH:
            yield UNKNOWN_PATH, ()
            return
        below = (*below, router)
        guards = router.guards + tuple(
            guard
            for each in router.middleware
            if each.guards
            and (not each.prefix or self.covers(each.prefix, path))
            and self._is_reached(each.call, position)
            for guard in each.guards
        )
        for copy in router.copies:
            yield from ((whole, outer + guards) for whole, outer in self._paths(copy, position, path, below))
        if router.copies:
            return
        own = joined_path(router.prefix, path, self.keeps_slash)
        if not router.branches:
            # A router that nothing is seen to mount may be the one that a mount was not followed to.
            is_sure = router.is_root or (router.is_made and not self._has_lost_mount)
            yield own if is_sure else UNKNOWN_PATH, guards
        for branch in router.branches:
            longer = joined_path(branch.prefix, path if branch.replaces else own, self.keeps_slash)
            if branch.parent not in self._parents:
                self._parents[branch.parent] = self.routers_of(branch.parent)
            parents = [each for each in self._parents[branch.parent] if each is not router]
            if not parents:
                yield longer, branch.guards + guards
            for parent in parents:
                for whole, outer in self._paths(parent, branch.call, longer, below):
                    yield whole, outer + branch.guards + guards
