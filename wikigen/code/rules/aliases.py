"""The import aliases that bundlers, SvelteKit, Nuxt and Deno declare outside `tsconfig.json`.

A configuration is code and is never run. Only paths that are put together from literals are understood.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from wikigen.code.rules.lookups import joined, table
from wikigen.model.files import SourceFile

# As in `tsconfig.json`, a pattern has at most one `*`. Targets are from the repository's root.
Aliases = dict[str, str]

_CONFIG = re.compile(r"(vite|vitest|svelte|nuxt|astro|vue|webpack|rsbuild|rspack)\.config\.[cm]?[jt]s")
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"""
    r"|/(?:[^/\\\n]|\\.)+/|[\w$]+|\S)",
    re.DOTALL,
)
_QUOTES, _OPENING, _CLOSING = "\"'`", ("(", "[", "{"), (")", "]", "}")
_STATEMENTS = ("const", "let", "var", "export", "function", "module", "import", "return")
# A regular expression that says no more than how an import starts.
_PLAIN_REGEX = re.compile(r"/\^?((?:[\w@~#-]|\\\W)+)(\$|\(\.[*+]\)\$?)?/")
_NUXT_SOURCES = ("app.vue", "pages/", "components/", "layouts/", "composables/")
_MOST_STEPS = 5  # from one variable to another


def aliases_by_folder(
    files: Mapping[str, SourceFile], manifest: Callable[[SourceFile], dict[str, Any]]
) -> dict[str, Aliases]:
    found: dict[str, Aliases] = {}
    for path, file in files.items():
        folder, name = posixpath.split(path)
        if name in ("deno.json", "deno.jsonc"):
            found.setdefault(folder, {}).update(_deno(file, files, manifest))
        elif tool := _CONFIG.fullmatch(name):
            config = _ScriptConfig(folder, file.text)
            aliases = found.setdefault(folder, {})
            if tool[1] == "nuxt":
                aliases |= _nuxt(config, files)
            elif tool[1] == "svelte" or "sveltekit" in config.tokens:
                aliases |= _with_subpaths("$lib", config.option("lib") or joined(folder, "src/lib")) | aliases
            aliases |= config.aliases(aliases)
    return found


def _deno(
    file: SourceFile, files: Mapping[str, SourceFile], manifest: Callable[[SourceFile], dict[str, Any]]
) -> Aliases:
    folder, config = posixpath.dirname(file.path), manifest(file)
    import_map = config.get("importMap")
    if "imports" not in config and isinstance(import_map, str) and joined(folder, import_map) in files:
        return _import_map(joined(folder, import_map), manifest(files[joined(folder, import_map)]))
    return _import_map(file.path, config)


def _import_map(path: str, document: dict[str, Any]) -> Aliases:
    found = {}
    for name, target in table(document, "imports").items():
        if isinstance(target, str) and target.startswith("."):
            rest = "*" if name.endswith("/") else ""
            found[name + rest] = joined(posixpath.dirname(path), target, rest)
    return found


def _nuxt(config: "_ScriptConfig", files: Mapping[str, SourceFile]) -> Aliases:
    root, source = config.folder, config.option("srcDir")
    if source is None:
        # Nuxt 4 takes `app/` if the sources are there. Before it, that folder held only a few options.
        signs = tuple(f"{joined(root, 'app')}/{name}" for name in _NUXT_SOURCES)
        source = joined(root, "app") if any(path.startswith(signs) for path in files) else root
    folders = {"~": source, "@": source, "~~": root, "@@": root}
    folders |= {f"#{name}": joined(root, name) for name in ("shared", "server")}
    return {key: value for name in folders for key, value in _with_subpaths(name, folders[name]).items()}


def _with_subpaths(name: str, target: str) -> Aliases:
    if name.endswith(("/", "/*")):
        return {name.removesuffix("*") + "*": joined(target.removesuffix("*"), "*")}
    return {name: target, f"{name}/*": joined(target, "*")}


class _ScriptConfig:
    """A configuration in JavaScript, as tokens. A value is a list of them."""

    def __init__(self, folder: str, text: str) -> None:
        self.folder = folder
        self.tokens: list[str] = [token for token in _TOKEN.findall(text) if token]

    def option(self, name: str) -> str | None:
        """The path that an option is set to."""
        return next((path for value in self._values(name) if (path := self._path(value)) is not None), None)

    def aliases(self, known: Aliases) -> Aliases:
        found: Aliases = {}
        for value in self._values("alias"):
            for name, written in self._pairs(self._values_of_variable(value)):
                if written and (start := _unquoted(written[0]).partition("/"))[0] in known:
                    target: str | None = joined(known[start[0]], start[2])
                else:
                    target = self._path(written)
                if target is not None:
                    found |= _patterns(name, target)
        return found

    def _values(self, name: str, signs: tuple[str, ...] = (":", "=")) -> Iterator[list[str]]:
        """What follows each `name:` or `name =`."""
        for at, token in enumerate(self.tokens[:-1]):
            if _unquoted(token) == name and self.tokens[at + 1] in signs:
                yield next(_items(self.tokens, at + 2), [])

    def _values_of_variable(self, value: list[str]) -> list[str]:
        return next(self._values(value[0], ("=",)), []) if len(value) == 1 else value

    def _pairs(self, value: list[str]) -> Iterator[tuple[str, list[str]]]:
        if value[:1] == ["{"]:
            yield from _properties(value).items()
        elif value[:1] == ["["]:
            for item in _items(value, 1):
                entry = {_unquoted(key): written for key, written in _properties(item).items()}
                if len(entry.get("find", ())) == 1 and "replacement" in entry:
                    yield entry["find"][0], entry["replacement"]

    def _path(self, value: list[str]) -> str | None:
        parts = self._literals(value, _MOST_STEPS)
        # `__dirname`, `process.cwd()` and a leading slash all mean the folder of the configuration.
        return joined(self.folder, *(part.lstrip("/") for part in parts)) if parts else None

    def _literals(self, value: list[str], steps: int) -> list[str]:
        """The strings that a path is made of, in order. None at all where a condition chooses among them."""
        if "?" in value or "=" in value or "{" in value or not steps:
            return []
        parts: list[str] = []
        for token, following in zip(value, [*value[1:], ""], strict=False):
            if token[0] == "`":
                pieces = re.split(r"\$\{([^}]*)\}", token[1:-1])
                for index, piece in enumerate(pieces):
                    parts += self._literals(_TOKEN.findall(piece), steps - 1) if index % 2 else [piece]
            elif token[0] in _QUOTES:
                parts.append(token[1:-1])
            elif token == "__dirname":
                parts.append(".")
            elif token.isidentifier() and following not in ("(", ".") and token != "url":
                parts += self._literals(self._values_of_variable([token]), steps - 1)
        return parts


def _patterns(name: str, target: str) -> Aliases:
    if name[0] != "/":
        return _with_subpaths(_unquoted(name), target)
    if not (regex := _PLAIN_REGEX.fullmatch(name)):
        return {}
    start = regex[1].replace("\\", "")
    if regex[2] == "$":
        return {start: target}
    return {f"{start}*": target.replace("$1", "*") if regex[2] else f"{target}/*".lstrip("/")}


def _items(tokens: list[str], start: int) -> Iterator[list[str]]:
    """The values between commas, up to the bracket that closes them or the end of the statement."""
    depth, item = 0, list[str]()
    for token in tokens[start:]:
        if depth == 0 and (
            token in _CLOSING or token == ";" or (item and token in _STATEMENTS and item[-1] != ".")
        ):
            break
        if depth == 0 and token == ",":
            yield item
            item = []
        else:
            depth += (token in _OPENING) - (token in _CLOSING)
            item.append(token)
    yield item


def _properties(value: list[str]) -> dict[str, list[str]]:
    return {item[0]: item[2:] for item in _items(value, 1) if item[1:2] == [":"]}


def _unquoted(token: str) -> str:
    return token.strip(_QUOTES)
