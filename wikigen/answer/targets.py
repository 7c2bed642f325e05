"""From a TARGET as the user typed it to a place in the repository."""

import difflib
import re
from dataclasses import replace

from wikigen.code.application.route_names import route_name, route_shape
from wikigen.errors import UsageError
from wikigen.model.answers import Target
from wikigen.model.code import Symbol, innermost
from wikigen.model.ids import NodeId, PartId, as_stored, is_numbered, split_number
from wikigen.storage.catalog import Catalog

_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?")
_ROUTE = re.compile(r"(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ANY) /")
_MOST_CANDIDATES = 20


def resolve_target(catalog: Catalog, text: str) -> Target:
    """Takes `path`, `path:line`, `path:start-end`, `path::Symbol`, `Class.method`, `table:name` or a name."""
    text = text.strip().removesuffix("()")
    if not text:
        raise UsageError("The target is empty; give a path, path:line, path::Symbol or a symbol's name.")
    if text.removeprefix("./") in catalog.roles:
        return _file(text.removeprefix("./"))
    if part := PartId.parse(text):
        return _part(catalog, text, part.label)
    if _ROUTE.match(text):
        return _part(catalog, f"route:{text}", "Route")
    if found := lines_in(text):
        return _lines(catalog, _path(catalog, found[0]), *found[1])
    if exact := catalog.symbols.get(text) or catalog.symbols.get(as_stored(text)):
        return _as_written(catalog, exact, text)
    file, name = NodeId.parse(text)
    if name and re.search(r"[./]", file):
        path = _path(catalog, file)
        in_file = catalog.symbols_in.get(path)[1:] + catalog.constants_in.get(path)
        matches = [symbol for symbol in in_file if symbol.node_id.name == as_stored(name)]
        meant = catalog.resolver.symbols(name, path) or catalog.resolver.constants(name, path)
        ids = [_as_written(catalog, symbol, name) for symbol in matches]
        ids = ids or [target_of_name(catalog, symbol) for symbol in meant]
        return _only(text, ids, _nearest(f"{file}::{name}", [symbol.id for symbol in in_file], cutoff=0))
    targets = [target_of_name(catalog, symbol) for symbol in catalog.resolver.symbols(text)]
    targets = targets or _numbered(catalog, text)
    targets = targets or [_file(path) for path in catalog.resolver.paths(text)]
    targets = targets or [target_of_name(catalog, one) for one in catalog.resolver.constants(text)]
    named = (key for label in ("setting", "table", "job") for key in parts_named(catalog, f"{label}:{text}"))
    targets = targets or [_part_target(catalog, key) for key in named]
    return _only(text, targets, [] if targets else _similar(catalog, text))


def lines_in(text: str) -> tuple[str, tuple[int, int]] | None:
    """The file and the lines of `path:10-14`."""
    found = _LINES.fullmatch(text)
    return (found[1], (int(found[2]), int(found[3] or found[2]))) if found else None


def parts_named(catalog: Catalog, text: str) -> list[str]:
    """The ids that `table:Users` or `route:get /users/:id` may mean. A route needs no method."""
    label, _, name = text.partition(":")
    keys = catalog.part_ids(label)
    if text in keys:
        return [text]
    if label != "route":
        return [key for key in keys if key.lower() == text.lower()]
    method, _, path = name.strip().rpartition(" ")
    shape = route_shape(route_name("ANY", path))
    same = [key for key in keys if route_shape(key) == shape]
    fitting = ([key for key in same if key.startswith(f"route:{each} ")] for each in (method.upper(), "ANY"))
    return next(filter(None, fitting), []) if method else same


def _part(catalog: Catalog, text: str, label: str) -> Target:
    found = parts_named(catalog, text)
    if not found:
        keys = catalog.part_ids(label)
        remedy = "did you mean one of these?" if keys else f"no {label.lower()} was found in the repository."
        raise UsageError(f"The wiki has no `{text}`; {remedy}", _nearest(text, keys, cutoff=0))
    return _only(text, [_part_target(catalog, key) for key in found], [])


def _part_target(catalog: Catalog, key: str) -> Target:
    declared = catalog.parts.many([key])[key][0]
    return Target(key, declared.path, (declared.start, declared.end), "symbol")


def _file(path: str) -> Target:
    return Target(path, path, None, "file")


def target_of(symbol: Symbol) -> Target:
    return Target(symbol.id, symbol.path, (symbol.start, symbol.end), "symbol")


def target_of_name(catalog: Catalog, symbol: Symbol) -> Target:
    """Its name means every definition of it in that scope, and is shown by one that is no stub."""
    main, *others = catalog.resolver.definitions_of(symbol)
    return replace(target_of(main), other_definitions=tuple(one.id for one in others))


def _as_written(catalog: Catalog, symbol: Symbol, text: str) -> Target:
    return target_of(symbol) if is_numbered(text) else target_of_name(catalog, symbol)


def _numbered(catalog: Catalog, text: str) -> list[Target]:
    """Answers show `Class.method#2` without its file, so it is taken so too."""
    name, number = split_number(text)
    symbols = catalog.resolver.symbols(name) if number else []
    keys = (str(NodeId(one.path, as_stored(one.qualified_name + number))) for one in symbols)
    return [target_of(symbol) for symbol in catalog.symbols.many(keys).values()]


def _lines(catalog: Catalog, path: str, start: int, end: int) -> Target:
    file = catalog.files.many([path])[path]
    check_lines(path, (start, end), file.text.count("\n") + (not file.text.endswith("\n")))
    around = innermost([symbol for symbol in catalog.symbols_in.get(path) if symbol.end >= end], start)
    return Target(around.id if around else path, path, (start, end), "lines")


def check_lines(path: str, lines: tuple[int, int], count: int) -> None:
    start, end = lines
    if not 1 <= start <= end <= count:
        asked = f"line {start}" if start == end else f"lines {start}-{end}"
        raise UsageError(f"{path} has no {asked}; give lines from 1 to {count}.", [f"{path}:1-{count}"])


def _path(catalog: Catalog, text: str) -> str:
    paths = catalog.resolver.paths(text)
    return _only(text, [_file(path) for path in paths], [] if paths else _similar_paths(catalog, text)).path


def _only(text: str, targets: list[Target], similar: list[str]) -> Target:
    if len(targets) > 1:
        candidates = [target.node for target in targets[:_MOST_CANDIDATES]]
        raise UsageError(f"`{text}` could mean {len(targets)} things; give one of them in full.", candidates)
    if not targets:
        remedy = "did you mean one of these?" if similar else "give a path, path:line or a symbol's name."
        raise UsageError(f"The wiki has no file or symbol `{text}`; {remedy}", similar)
    return targets[0]


def _similar(catalog: Catalog, text: str) -> list[str]:
    index = catalog.symbols_named.ids
    names = [] if "/" in text else _nearest(re.split(r"[.:]", text)[-1].lower(), index.keys())
    symbols = [key for ids in index.many(names).values() for key in ids]
    return list(dict.fromkeys(symbols + _similar_paths(catalog, text)))[:_MOST_CANDIDATES]


def _similar_paths(catalog: Catalog, text: str) -> list[str]:
    inside = [path for path in catalog.roles if path.startswith(text.rstrip("/") + "/")]
    names = _nearest(text.rpartition("/")[2], list({path.rpartition("/")[2] for path in catalog.roles}))
    alike = [path for name in names for path in catalog.roles if path.rpartition("/")[2] == name]
    return (inside or alike)[:_MOST_CANDIDATES]


def _nearest(text: str, choices: list[str], cutoff: float = 0.7) -> list[str]:
    return difflib.get_close_matches(text[:200], choices, n=5, cutoff=cutoff)
