"""Where control enters the product: programs, requests, and what a library's users call."""

import math
import posixpath
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

from wikigen.model.addresses import page_address
from wikigen.model.code import Symbol
from wikigen.model.pages import Item, Link
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext
from wikigen.pages.part_lists import route_groups
from wikigen.pages.phrases import code, count, lines, listed, say, sentence
from wikigen.pages.subsystems import is_example, is_tool
from wikigen.topics.protocols import protocol_role

_MOST_ENTRIES = 6
_LEAST_REACH = 2
_MOST_OFFERED_TRIED = 150
_FILE_ROLES = {
    "wsgi.py": ("application", "A WSGI server loads the application from here"),
    "asgi.py": ("application", "An ASGI server loads the application from here"),
    "urls.py": ("urlpatterns", "Requests are routed to their views here"),
}
_FACTORY = re.compile(
    r"(?s)\b(\w+)(?:: ?[\w.]+)? = (?:\w+\.)?(?:Flask|APIFlask|Quart|FastAPI|Starlette)\(.*\breturn \1\b"
)
_DEPLOYMENT = re.compile(
    r"(?i)procfile|dockerfile|compose|gunicorn|uwsgi|supervisor|(^|/)(fly|render|app|railway)\.\w+$|\.(sh|service)$"
)
_ASIDE = re.compile(r"(^|/)(fuzz\w*|migrations|adapters?)/")

_PROGRAM_FILE = re.compile(r"(?i)(^|/)(bin|cmd|cli|exe|(__)?main(__)?|program|app|server|run|manage)[/.]")
_EXPORTING_BY_NAME = ("Python", "JavaScript", "TypeScript")
_OFFERED = "The library's users call it, and it sets much of the rest going"
_ASSEMBLED = "Much of the library's work starts here"
_PROGRAM = "A program starts here"


@dataclass(frozen=True, slots=True)
class EntryPoint:
    node: str
    role: str  # a sentence without its full stop


def find_entries(context: PageContext) -> list[EntryPoint]:
    """The product's entry points, the most significant first."""
    structure = context.structure
    roles: dict[str, str] = {}
    merits: dict[str, float] = {}
    for path in structure.product:
        for symbol in context.corpus.code.by_path[path]:
            found = _role(context, symbol) if structure.is_outer(symbol) else None
            if found and symbol.id not in structure.deprecated:
                roles[symbol.id], bonus = found
                reach = structure.reach(symbol.id) + len(structure.ties_from[path])
                weight = (bonus + math.log1p(reach)) * (0.5 + context.outline.importance[path])
                merits[symbol.id] = weight * (0.2 if _is_aside(context, path) else 1)
    chosen = _one_of_each(context, ranked(merits), roles)
    main = [node for node in chosen if not _is_aside(context, context.symbols[node].path)]
    firsts = {roles[node]: node for node in reversed(main)}.values()
    main = sorted(
        (n for n in main if n in firsts or merits[n] >= merits[main[0]] / 2), key=lambda n: n not in firsts
    )
    entries = [EntryPoint(node, roles[node]) for node in main]
    if context.application.exists:
        entries = _deployed_first(context, entries)[: _MOST_ENTRIES // 2]
        entries += [each for each in _handlers(context) if each.node not in main]
    if all(_may_be_incidental(context, entry) for entry in entries):
        offered = _offered(context)
        most = max((structure.reach(entry.node) for entry in offered), default=0)
        entries = [entry for entry in entries if 3 * structure.reach(entry.node) >= most] or offered
    elif not context.application.exists and all(entry.role == _PROGRAM for entry in entries):
        entries[1:1] = _exported_beside(context, entries)
    return (entries or [EntryPoint(node, roles[node]) for node in chosen])[:_MOST_ENTRIES]


def entry_item(context: PageContext, entry: EntryPoint) -> Item:
    path = context.symbols[entry.node].path
    place = say("in ", context.linker.file(path)) if entry.node != path else None
    head = context.linker.node(entry.node) if place else context.linker.file(path)
    return Item(say(head), lines(place), notes=lines(f"{entry.role}."))


def entry_items(context: PageContext, entries: Sequence[EntryPoint]) -> list[Item]:
    """In an application, its routes and jobs come after the server that serves them."""
    parts, lists = context.application.parts, []
    if "routes" in context.part_pages:
        groups = route_groups(parts.routes)
        largest = [
            code(each)
            for each in ranked({prefix: len(found) for prefix, found in groups.items() if prefix != "/"})[:5]
        ]
        lists.append(
            Item(
                say(Link(count(len(parts.routes), "route"), page_address("routes"))),
                notes=lines(sentence("Most are under", listed(largest))),
            )
        )
    if parts.jobs and "jobs" in context.part_pages:
        jobs = [
            context.linker.part(job.id) for job in sorted(parts.jobs, key=lambda job: job.kind != "scheduled")
        ]
        lists.append(
            Item(say(Link(count(len(jobs), "job"), page_address("jobs"))), notes=lines(listed(jobs, 4)))
        )
    items = [entry_item(context, entry) for entry in entries]
    servers = int(bool(entries) and not entries[0].role.startswith("It handles"))
    return [*items[:servers], *lists, *items[servers:]]


def _deployed_first(context: PageContext, entries: list[EntryPoint]) -> list[EntryPoint]:
    """Django makes both `wsgi.py` and `asgi.py`. The files that deploy the site name the one in use."""
    files = context.corpus.snapshot.files
    deployment = "\n".join(
        file.text for path, file in files.items() if _DEPLOYMENT.search(path) and file.role != "test"
    )
    modules = {entry: posixpath.splitext(context.symbols[entry.node].path)[0] for entry in entries}
    servers = [entry for entry in entries if posixpath.basename(modules[entry]) in ("wsgi", "asgi")]
    started = [
        each
        for each in servers
        if re.search(r"[./]".join(map(re.escape, modules[each].split("/")[-2:])) + r"\b", deployment)
    ]
    started = started or sorted(servers, key=lambda entry: not modules[entry].endswith("wsgi"))[:1]
    return [*started, *(entry for entry in entries if entry not in servers)]


def _handlers(context: PageContext) -> list[EntryPoint]:
    """The handlers that set most code going, one of each file."""
    structure = context.structure
    routes = {
        node: route
        for route in context.application.parts.routes
        for node in route.handlers
        if structure.is_product(node) and node not in structure.deprecated
    }
    # A page reaches many components, and tells less of the system than a request that stores something.
    merits = {
        node: math.log1p(structure.reach(node)) + 2 * bool(context.application.tables_of(route.id)[0])
        for node, route in routes.items()
        if structure.reach(node) >= _LEAST_REACH
    }
    best = _one_of_each(context, ranked(merits), dict.fromkeys(merits, ""))
    return [EntryPoint(node, f"It handles {routes[node].name}") for node in best]


def _may_be_incidental(context: PageContext, entry: EntryPoint) -> bool:
    """A library's module can often be run too, as for a report of versions. That is no way into it."""
    path = context.symbols[entry.node].path.removeprefix(context.root)
    return entry.role == _PROGRAM and not context.application.exists and not _PROGRAM_FILE.search(path)


def _is_aside(context: PageContext, path: str) -> bool:
    return is_tool(path, context.root) or is_example(path, context.root) or bool(_ASIDE.search(path))


def _role(context: PageContext, symbol: Symbol) -> tuple[str, float] | None:
    if not symbol.is_definition:
        marker, role = _FILE_ROLES.get(posixpath.basename(symbol.path), ("", ""))
        if marker and marker in context.corpus.snapshot.files[symbol.path].text:
            return role, 3.0
    elif _is_factory(context, symbol):
        return "It builds the application that a server runs", 3.0
    elif (role := protocol_role(symbol)) and not (
        _is_never_instantiated(context, symbol) or _is_inner_layer(context, symbol)
    ):
        return role, 3.0
    return (_PROGRAM, 1.0 + (symbol.is_definition)) if symbol.entry_point else None


def _is_factory(context: PageContext, symbol: Symbol) -> bool:
    if not context.application.exists or (symbol.language, symbol.kind) != ("Python", "function"):
        return False
    text = context.corpus.snapshot.files[symbol.path].text
    if symbol.name == "create_app":  # Flask's own command looks for this name.
        return True
    return bool(_FACTORY.search("\n".join(text.split("\n", symbol.end)[symbol.start - 1 : symbol.end])))


def _is_never_instantiated(context: PageContext, symbol: Symbol) -> bool:
    """No server can call an instance of a class that nothing makes. A library's users make their own."""
    if symbol.name != "__call__" or not symbol.parent or not context.application.exists:
        return False
    made_by = (symbol.parent, f"{symbol.parent}.__init__")
    edges = (edge for node in made_by for edge in context.structure.edges_to.get(node, ()))
    return all(edge.source.startswith(f"{symbol.parent}.") for edge in edges)


def _is_inner_layer(context: PageContext, symbol: Symbol) -> bool:
    """A private class, or middleware that a library puts in place by itself and does not offer."""
    owner = context.symbols.get(symbol.parent or "")
    if not owner or owner.label != "Class" or owner.api or context.application.exists:
        return False
    made_by = (node for node in (owner.id, f"{owner.id}.__init__") if node in context.symbols)
    is_applied = any(map(context.structure.outside_users, made_by))
    return owner.name.startswith("_") or (is_applied and "middleware" in owner.id.lower())


def _exported_beside(context: PageContext, programs: Sequence[EntryPoint]) -> list[EntryPoint]:
    """What a command calls and its package exports too. In Go or Java, a public name does not show that."""
    first = context.symbols[programs[0].node]
    if first.language not in _EXPORTING_BY_NAME:
        return []
    called = context.structure.called_from(first.id)
    offered = _offered(context, {entry.node for entry in programs})
    return [entry for entry in offered if entry.node in called and context.symbols[entry.node].api][:2]


def _one_of_each(context: PageContext, nodes: list[str], roles: dict[str, str]) -> list[str]:
    """One entry of a file, and few of one kind: a project may have fifty scripts."""
    chosen: dict[str, str] = {}
    for node in nodes:
        if sum(roles[other] == roles[node] for other in chosen.values()) < 3:
            chosen.setdefault(context.symbols[node].path, node)
    return list(chosen.values())


def _offered(context: PageContext, listed_already: Container[str] = ()) -> list[EntryPoint]:
    """A library's entry points: the public functions that reach most of its code."""
    structure = context.structure
    callers = [context.symbols[node] for node in structure.calls if context.symbols[node].label == "Function"]
    offered = [s.id for s in callers if s.api] or [
        s.id for s in callers if s.public and not structure.users(s.id)
    ]
    merits = {
        node: structure.reach(node) * (1 + math.log1p(len(structure.tested_by.get(node, ()))))
        for node in context.by_importance(offered)[:_MOST_OFFERED_TRIED]
        if not _is_aside(context, context.symbols[node].path)
        and node not in listed_already
        and node not in structure.deprecated
    }
    least = max(max(merits.values(), default=0) / 3, _LEAST_REACH)
    main = [entry for entry in main_call(context) if entry.node not in listed_already]
    nodes = [*(entry.node for entry in main), *(n for n in ranked(merits) if merits[n] >= least)]
    if main and main[0].role == _ASSEMBLED:  # What such a library exports by name is mostly its helpers.
        rivals = (n for n in nodes if n != nodes[0] and 2 * structure.reach(n) > structure.reach(nodes[0]))
        return [*main, *(EntryPoint(node, _OFFERED) for node in rivals)]
    return [EntryPoint(node, _OFFERED) for node in _one_of_each(context, nodes, dict.fromkeys(nodes, ""))]


def main_call(context: PageContext) -> list[EntryPoint]:
    """The call of a library that its first topic follows. There is none until the topics are planned."""
    first = next((one for one in context.outline.topics if one.is_entry_flow), None)
    if not first or context.application.exists:
        return []
    if context.symbols[first.core].api:
        return [EntryPoint(first.core, _OFFERED)]
    return [] if _role(context, context.symbols[first.core]) else [EntryPoint(first.core, _ASSEMBLED)]
