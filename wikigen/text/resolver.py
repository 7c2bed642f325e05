"""The files and symbols that a text unmistakably names."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from wikigen.model.code import Symbol
from wikigen.model.files import SourceFile

_MAX_READ = 60_000
_MAX_NAMES = 200
_SHORTEST_WORD = 4
_QUOTED = re.compile(r"`([^`\n]{2,200})`")
_WORD = re.compile(r"(?<![\w/.$%-])[\w./$][\w$/.:#%@-]{2,300}(?:\(\))?", re.ASCII)
_CODE_LIKE = re.compile(r"\w[_./#]\w|::|[a-z][A-Z]|\(\)|^_|/$")
_FORGE_FILE = re.compile(r"https?://\S*?/(?:blob|tree)/[^/]+/")
_IN_QUOTES = re.compile(r"(?:.*<)?[~.@&*]?([\w$/.:#-]+)(?:\(.*\))?>?$")
_PLACE = re.compile(r"(?:#L?\d[\w-]*|:\d+(?:-\d+)?)$")
_SEPARATOR = re.compile(r"::|[.#]")
_INDEX_FILES = ("__init__", "index", "mod", "lib")


def possible_names(text: str) -> tuple[str, ...]:
    """Words that are set or spelt as code, in order. They depend on the text alone, so they can be cached."""
    text = text[:_MAX_READ]
    quoted = (_IN_QUOTES.match(content.strip()) for content in _QUOTED.findall(text))
    spelt = (word for word in _WORD.findall(text) if not word.isalpha() or not word[1:].islower())
    words = [found[1] for found in quoted if found]
    words += [word for word in (word.rstrip(".:-") for word in spelt) if _CODE_LIKE.search(word)]
    cleaned = (_PLACE.sub("", _FORGE_FILE.sub("", word).removesuffix("()")) for word in words)
    return tuple(word for word in dict.fromkeys(cleaned) if "://" not in word)[:_MAX_NAMES]


class Resolver:
    """Resolves a name only where one thing has it; the product's code counts before tests and examples."""

    def __init__(
        self, files: Mapping[str, SourceFile], symbols: Mapping[str, Symbol], renames: Mapping[str, str]
    ) -> None:
        self._files, self._symbols, self._renames = files, symbols, renames
        self._paths: dict[str, list[str]] = {}  # by file name
        self._modules: dict[str, list[str]] = {}  # by the last part of their dotted name
        self._definitions: dict[str, list[Symbol]] = {}
        self._known: dict[str, str | None] = {}
        for path in files:
            self._paths.setdefault(posixpath.basename(path), []).append(path)
        for symbol in symbols.values():
            if symbol.label == "Module":
                self._modules.setdefault(_dotted(symbol.path)[-1], []).append(symbol.path)
            elif not _PLACE.search(symbol.id):  # an overload goes by its first definition
                self._definitions.setdefault(symbol.name, []).append(symbol)

    def named_in(self, text: str) -> tuple[str, ...]:
        """Node ids, in order."""
        return self.resolve(possible_names(text))

    def resolve(self, names: Iterable[str], beside: str = "") -> tuple[str, ...]:
        """`beside` is the path of the document that holds the names: its links are relative to it."""
        found = (self._linked(name, beside) or self._lookup(name) for name in names)
        return tuple(dict.fromkeys(node for node in found if node and node != beside))

    def _linked(self, name: str, beside: str) -> str | None:
        if not beside or "." not in name:
            return None
        path = posixpath.normpath(posixpath.join(posixpath.dirname(beside), unquote(name.partition("#")[0])))
        return path if path in self._files else None

    def _lookup(self, name: str) -> str | None:
        if name not in self._known:
            self._known[name] = self._path(name) or (None if "/" in name else self._symbol(name))
        return self._known[name]

    def _path(self, name: str) -> str | None:
        path = re.sub(r"^(?:\.{0,2}/)+", "", name)
        if "." not in path and "/" not in path and path.islower():
            return None
        if path in self._files or path in self._symbols:
            return path
        if self._renames.get(path) in self._files:
            return self._renames[path]
        ending = [full for full in self._paths.get(posixpath.basename(path), ()) if full.endswith("/" + path)]
        return self._only({full: full for full in ending})

    def _symbol(self, name: str) -> str | None:
        *outer, last = _SEPARATOR.split(name)
        outer = [part for part in outer if part not in ("self", "this", "crate", "cls")]
        symbols = self._definitions.get(last, [])
        if not outer:
            if len(last) < _SHORTEST_WORD or last.startswith("__"):
                return None
            if not _CODE_LIKE.search(last):  # a plain word in backticks is as often a key or an argument
                symbols = [symbol for symbol in symbols if symbol.id == f"{symbol.path}::{last}"]
            return self._only({symbol.id: symbol.path for symbol in symbols})
        members = [symbol for symbol in symbols if f".{_qualified(symbol)}".endswith(f".{outer[-1]}.{last}")]
        exported = [
            symbol
            for symbol in symbols
            if _qualified(symbol) == last and outer[-1] in (part.lstrip("_") for part in _dotted(symbol.path))
        ]
        modules = [path for path in self._modules.get(last, ()) if _dotted(path)[-2:] == [outer[-1], last]]
        found = {symbol.id: symbol.path for symbol in members or exported}
        return self._only(found or {path: path for path in modules})

    def _only(self, paths: Mapping[str, str]) -> str | None:
        """The one node among these, which are given with their paths."""
        nodes = [node for node, path in paths.items() if self._files[path].role == "product"] or list(paths)
        return nodes[0] if len(nodes) == 1 else None


def _qualified(symbol: Symbol) -> str:
    return symbol.id[len(symbol.path) + 2 :]


def _dotted(path: str) -> list[str]:
    parts = [part.replace("-", "_") for part in posixpath.splitext(path)[0].split("/")]
    return parts[:-1] if len(parts) > 1 and parts[-1] in _INDEX_FILES else parts
