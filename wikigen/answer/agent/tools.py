"""Read-only tools, for a model and for MCP clients.

They read the build's catalog and never the disk, so there is nothing to reach but the indexed commit,
after exclusion and redaction.
"""

import difflib
import re
from collections import Counter
from dataclasses import dataclass

from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import resolve_target
from wikigen.errors import UsageError
from wikigen.model.answers import Target
from wikigen.model.code import Symbol
from wikigen.model.evidence import Span
from wikigen.model.graph import CODE_EDGES, KNOWLEDGE_EDGES, Edge

MOST_ENTRIES = 200
MOST_LINES = 200
MOST_MATCHES = 30
_MOST_CHARACTERS = 20_000
_LONGEST_LINE = 300
_MATCHES_IN_A_FILE = 5
_EDGES_OF_A_TYPE = 25
_FILES_AT_ONCE = 200
_ROLE_ORDER = ("product", "doc", "support", "example", "test")


@dataclass(frozen=True, slots=True)
class Excerpt:
    span: Span
    text: str


def file_tree(store: PublishedBuild, folder: str = "") -> list[str]:
    """Paths under the folder. What lies too deep to list is counted, as `src/app/ (40 files)`."""
    prefix = _prefix(store, folder)
    paths = [path.removeprefix(prefix).split("/") for path in store.catalog.roles if path.startswith(prefix)]
    for depth in range(max(map(len, paths), default=1), 0, -1):
        entries = Counter("/".join(parts[:depth]) + ("/" if len(parts) > depth else "") for parts in paths)
        if len(entries) <= MOST_ENTRIES:
            break
    listed = [
        f"{prefix}{name} ({count} files)" if name.endswith("/") else prefix + name
        for name, count in entries.items()
    ]
    if len(listed) > MOST_ENTRIES:
        listed[MOST_ENTRIES:] = [f"and {len(listed) - MOST_ENTRIES} more"]
    return listed


def file_outline(store: PublishedBuild, path: str) -> list[Symbol]:
    return store.catalog.symbols_in.get(resolve_target(store.catalog, path).path)


def read_lines(store: PublishedBuild, target: str) -> Excerpt:
    """The start of the target, if it is long. A range may run past the end of the file."""
    if found := re.fullmatch(r"(.+:(\d{1,9}))-(\d{1,9})", target.strip()):
        path = resolve_target(store.catalog, found[1]).path
        return _passage(store, Target(path, path, (int(found[2]), int(found[3])), "lines"))
    return _passage(store, resolve_target(store.catalog, target))


def search(store: PublishedBuild, text: str, folder: str = "") -> list[Excerpt]:
    """Lines that hold the text, in any case; if there are none, lines that hold all its words."""
    phrase, prefix, roles = text.strip().lower(), _prefix(store, folder), store.catalog.roles
    if not phrase:
        raise UsageError("The text to search for is empty; give a name or some words.")
    paths = sorted(
        (path for path in roles if path.startswith(prefix)), key=lambda p: _ROLE_ORDER.index(roles[p])
    )
    words = phrase.split()
    return _matches(store, paths, [phrase]) or (_matches(store, paths, words) if len(words) > 1 else [])


def neighbours(store: PublishedBuild, target: str) -> list[Edge]:
    """The edges from and to a file or symbol; of each type and direction, the first few."""
    node, types = resolve_target(store.catalog, target).nodes, CODE_EDGES + KNOWLEDGE_EDGES
    seen: Counter[tuple[str, bool]] = Counter()
    edges = []
    for edge in [*store.graph.edges_from(node, types), *store.graph.edges_to(node, types)]:
        seen[group := (edge.type, edge.source in node)] += 1
        if seen[group] <= _EDGES_OF_A_TYPE:
            edges.append(edge)
    return edges


def _passage(store: PublishedBuild, target: Target) -> Excerpt:
    lines = store.catalog.files.many([target.path])[target.path].text.removesuffix("\n").split("\n")
    start, end = target.lines or (1, len(lines))
    if end < start:
        raise UsageError(f"Lines {start}-{end} run backwards; give the first line first.")
    text = "\n".join(lines[start - 1 : min(end, start + MOST_LINES - 1)])[:_MOST_CHARACTERS]
    return Excerpt(Span(target.path, start, start + text.count("\n")), text)


def _matches(store: PublishedBuild, paths: list[str], wanted: list[str]) -> list[Excerpt]:
    found: list[Excerpt] = []
    for first in range(0, len(paths), _FILES_AT_ONCE):
        for path, file in store.catalog.files.many(paths[first : first + _FILES_AT_ONCE]).items():
            lowered = file.text.lower()
            if all(part in lowered for part in wanted):
                found += [
                    Excerpt(Span(path, number, number), _near(line, wanted[0]))
                    for number, line in enumerate(file.text.split("\n"), 1)
                    if all(part in line.lower() for part in wanted)
                ][:_MATCHES_IN_A_FILE]
            if len(found) >= MOST_MATCHES:
                return found[:MOST_MATCHES]
    return found


def _near(line: str, word: str) -> str:
    start = max(line.lower().find(word) - _LONGEST_LINE // 2, 0)
    return line[start : start + _LONGEST_LINE].strip()


def _prefix(store: PublishedBuild, folder: str) -> str:
    name = folder.strip().removeprefix("./").rstrip("/")
    if name in ("", "."):
        return ""
    if name in store.catalog.roles:
        return name
    if any(path.startswith(f"{name}/") for path in store.catalog.roles):
        return f"{name}/"
    folders = {path.rpartition("/")[0] for path in store.catalog.roles} - {""}
    nearest = difflib.get_close_matches(name[:200], sorted(folders), n=5)
    raise UsageError(f"The wiki has no folder `{name[:200]}`; give one from the repository's root.", nearest)
