"""Where control enters the product: programs, requests, and what a library's users call."""

import math
import posixpath
import re
from dataclasses import dataclass

from wikigen.model.code import Symbol
from wikigen.model.pages import Item
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import lines, say
from wikigen.pages.subsystems import is_tool

_MOST_ENTRIES = 6
_LEAST_REACH = 2
_MOST_OFFERED_TRIED = 150
# The signatures by which servers and runtimes call in.
_PROTOCOLS = [
    (re.compile(pattern, re.DOTALL), role)
    for pattern, role in (
        (
            r"(__call__|application|app)\(.*\benviron\b.*\bstart_response\b",
            "A WSGI server calls it for each request",
        ),
        (
            r"(__call__|application|app)\(.*\bscope\b.*\breceive\b.*\bsend\b",
            "An ASGI server calls it for each request",
        ),
        (r"\bServeHTTP\(", "An HTTP server calls it for each request"),
        (r"^(async |public )*fetch\b.{0,40}\b(request|req)\b", "The runtime calls it for each request"),
        (r"\b(lambda_)?handler\(event\b.*\bcontext\b", "The runtime calls it for each event"),
    )
]
_PROTOCOL_NAMES = ("__call__", "application", "app", "ServeHTTP", "fetch", "handler", "lambda_handler")
_FILE_ROLES = {
    "wsgi.py": ("application", "A WSGI server loads the application from here"),
    "asgi.py": ("application", "An ASGI server loads the application from here"),
    "urls.py": ("urlpatterns", "Requests are routed to their views here"),
}
_ASIDE = re.compile(r"(^|/)(fuzz\w*|migrations|adapters?)/")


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
            if structure.is_outer(symbol) and (found := _role(context, symbol)):
                roles[symbol.id], bonus = found
                reach = structure.reach(symbol.id) + len(structure.uses[path])
                weight = (bonus + math.log1p(reach)) * (0.5 + context.outline.importance[path])
                merits[symbol.id] = weight * (0.2 if _is_aside(context, path) else 1)
    chosen = _one_of_each(context, ranked(merits), roles)
    main = [node for node in chosen if not _is_aside(context, context.symbols[node].path)]
    firsts = {roles[node]: node for node in reversed(main)}.values()
    main = sorted(
        (n for n in main if n in firsts or merits[n] >= merits[main[0]] / 2), key=lambda n: n not in firsts
    )
    entries = [EntryPoint(node, roles[node]) for node in main]
    entries += _offered(context) if not entries else []
    return (entries or [EntryPoint(node, roles[node]) for node in chosen])[:_MOST_ENTRIES]


def entry_item(context: PageContext, entry: EntryPoint) -> Item:
    path = context.symbols[entry.node].path
    place = say("in ", context.linker.file(path)) if entry.node != path else None
    head = context.linker.node(entry.node) if place else context.linker.file(path)
    return Item(say(head), lines(place), notes=lines(f"{entry.role}."))


def _is_aside(context: PageContext, path: str) -> bool:
    return is_tool(path, context.root) or bool(_ASIDE.search(path))


def _role(context: PageContext, symbol: Symbol) -> tuple[str, float] | None:
    if not symbol.is_definition:
        marker, role = _FILE_ROLES.get(posixpath.basename(symbol.path), ("", ""))
        if marker and marker in context.corpus.snapshot.files[symbol.path].text:
            return role, 3.0
    elif symbol.name in _PROTOCOL_NAMES:
        for pattern, role in _PROTOCOLS:
            if pattern.search(symbol.signature):
                return role, 3.0
    return ("A program starts here", 1.0 + (symbol.is_definition)) if symbol.entry_point else None


def _one_of_each(context: PageContext, nodes: list[str], roles: dict[str, str]) -> list[str]:
    """One entry of a file, and few of one kind: a project may have fifty scripts."""
    chosen: dict[str, str] = {}
    for node in nodes:
        if sum(roles[other] == roles[node] for other in chosen.values()) < 3:
            chosen.setdefault(context.symbols[node].path, node)
    return list(chosen.values())


def _offered(context: PageContext) -> list[EntryPoint]:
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
    }
    role = "The library's users call it, and it sets much of the rest going"
    best = _one_of_each(context, ranked(merits), dict.fromkeys(merits, role))
    return [EntryPoint(node, role) for node in best if merits[node] >= max(merits[best[0]] / 3, _LEAST_REACH)]
