"""The one resolver: from the names that people write to files, symbols and ADRs."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from urllib.parse import unquote

from wikigen.model import distinct, grouped
from wikigen.model.code import CodeGraph, Symbol
from wikigen.model.files import Role, Snapshot
from wikigen.model.kinds import NODE_KINDS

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
_ADR_NUMBER = re.compile(r"\bADR[ _#-]{0,2}(\d{1,5})\b", re.ASCII | re.IGNORECASE)
_RECEIVERS = ("self", "Self", "this", "crate", "cls")
INDEX_FILES = ("__init__", "index", "mod", "lib")


def possible_names(text: str) -> tuple[str, ...]:
    """Words that are set or spelt as code, in order. They depend on the text alone, so they can be cached."""
    text = text[:_MAX_READ]
    quoted = (_IN_QUOTES.match(content.strip()) for content in _QUOTED.findall(text))
    spelt = (word for word in _WORD.findall(text) if not word.isalpha() or not word[1:].islower())
    words = [found[1] for found in quoted if found]
    words += [word for word in (word.rstrip(".:-") for word in spelt) if _CODE_LIKE.search(word)]
    cleaned = (_PLACE.sub("", _FORGE_FILE.sub("", word).removesuffix("()")) for word in words)
    return tuple(word for word in dict.fromkeys(cleaned) if "://" not in word)[:_MAX_NAMES]


def adr_numbers(text: str) -> tuple[int, ...]:
    return distinct(map(int, _ADR_NUMBER.findall(text)))


def looks_like_code(word: str) -> bool:
    return bool(_CODE_LIKE.search(word))


class Resolver:
    """From a name to files and symbols, in a build or in a published wiki."""

    def __init__(
        self,
        roles: Mapping[str, Role],
        symbols_named: Callable[[str], Sequence[Symbol] | None],
        renames: Mapping[str, str],
    ) -> None:
        """`roles` has every file, and `symbols_named` takes a name in lower case."""
        self._roles, self._symbols_named, self._renames = roles, symbols_named, renames
        self._unique = lru_cache(1 << 16)(self._unique_node)
        self._spelt = lru_cache(1 << 16)(self._spelt_by_path)

    @classmethod
    def of(cls, snapshot: Snapshot, code: CodeGraph, renames: Mapping[str, str]) -> "Resolver":
        return cls({path: file.role for path, file in snapshot.files.items()}, code.by_name.get, renames)

    def paths(self, name: str) -> list[str]:
        """The files that a path, or the end of one, may mean."""
        path = name if name in self._roles else re.sub(r"^(?:\.{0,2}/)+", "", name.replace("\\", "/"))
        if path in self._roles:
            return [path]
        if self._renames.get(path) in self._roles:
            return [self._renames[path]]
        return [
            full for full in self._by_file_name.get(posixpath.basename(path), ()) if full.endswith("/" + path)
        ]

    def symbols(self, name: str, path: str = "") -> list[Symbol]:
        """What `name`, `Class.name` or `module.name` may mean in a file, or at all. Overloads count once."""
        return self._named(name, path, "definition")

    def constants(self, name: str, path: str = "") -> list[Symbol]:
        """The same for constants. A text is not tied to them, so only a reader's lookups ask for these."""
        return self._named(name, path, "constant")

    def definitions_of(self, symbol: Symbol) -> list[Symbol]:
        """Every definition of its name in its scope. The one that stands for the name comes first."""
        named = (self._spelt(symbol.name, kind).get(symbol.path, ()) for kind in ("definition", "constant"))
        found = [one for each in named for one in each if one.qualified_name == symbol.qualified_name]
        return sorted(found, key=lambda one: one.is_repeat) or [symbol]

    def only_constant(self, name: str, path: str = "") -> str | None:
        """The constant that a name means beyond doubt, looking first in the file `path`."""
        found = self.constants(name, path) or self.constants(name)
        if not found or self.symbols(name):
            return None
        nodes = self.preferring_product({one.id: one.path for one in found})
        # A word in lower case is as often a key or an argument.
        return nodes[0] if len(nodes) == 1 and (looks_like_code(name) or not name.islower()) else None

    def _named(self, name: str, path: str, kind: str) -> list[Symbol]:
        *outer, last = _SEPARATOR.split(name)
        outer = [part for part in outer if part not in _RECEIVERS]
        symbols = list(self._spelt(last, kind).get(path, ()))
        if outer:
            ending = "." + ".".join([*outer, last])
            exact = [
                one
                for one in symbols
                if ".".join(["", *_dotted(one.path), one.qualified_name]).endswith(ending)
            ]
            members = [one for one in symbols if f".{one.qualified_name}".endswith(f".{outer[-1]}.{last}")]
            # A package offers names that its modules define, as in `flask.Flask`.
            tops = (one for one in symbols if one.qualified_name == last)
            offered = [one for one in tops if outer[-1] in (part.lstrip("_") for part in _dotted(one.path))]
            symbols = exact or members or offered
        return [symbol for symbol in symbols if not symbol.is_repeat] or symbols

    def _spelt_by_path(self, name: str, kind: str) -> dict[str, list[Symbol]]:
        """All of them are under the empty path. Most files have a name such as `new`, and ask for it."""
        named = self._symbols_named(name.lower()) or ()
        symbols = [one for one in named if one.name == name and NODE_KINDS[one.label] == kind]
        return grouped((path, one) for one in symbols for path in (one.path, ""))

    def resolve(self, names: Iterable[str], beside: str = "") -> tuple[str, ...]:
        """The nodes that these words of a text unmistakably name. Links are relative to the file `beside`."""
        found = (self._linked(name, beside) or self._unique(name) for name in names)
        return distinct(node for node in found if node and node != beside)

    def preferring_product(self, paths: Mapping[str, str]) -> list[str]:
        """Of these nodes, which are given with their paths, those in the product if there are any."""
        return [node for node, path in paths.items() if self._roles[path] == "product"] or list(paths)

    def _linked(self, name: str, beside: str) -> str | None:
        if not beside or "." not in name:
            return None
        path = posixpath.normpath(posixpath.join(posixpath.dirname(beside), unquote(name.partition("#")[0])))
        return path if path in self._roles else None

    def _unique_node(self, name: str) -> str | None:
        is_word = not re.search(r"[./]", name) and name.islower()
        nodes = [] if is_word else self.preferring_product({path: path for path in self.paths(name)})
        if len(nodes) != 1 and "/" not in name:
            nodes = self.preferring_product(self._meant_in_text(name))
        return nodes[0] if len(nodes) == 1 else None

    def _meant_in_text(self, name: str) -> dict[str, str]:
        *outer, last = (
            part for part in _SEPARATOR.split(name) if part not in _RECEIVERS or name.endswith(part)
        )
        symbols = self.symbols(name)
        if outer and not symbols:
            return {path: path for path in self._by_module_name.get(f"{outer[-1]}.{last}", ())}
        if not outer and (len(last) < _SHORTEST_WORD or last.startswith("__")):
            return {}
        # A plain word in backticks is as often a key or an argument, so it means only a top-level symbol.
        return {
            one.id: one.path for one in symbols if outer or looks_like_code(last) or one.node_id.name == last
        }

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        return grouped((posixpath.basename(path), path) for path in self._roles)

    @cached_property
    def _by_module_name(self) -> dict[str, list[str]]:
        code = (path for path, role in self._roles.items() if role not in ("doc", "support"))
        return grouped((".".join(_dotted(path)[-2:]), path) for path in code)


class AdrNumbers:
    """Finds an ADR by its number. Numbers repeat, and then the nearest one is meant."""

    def __init__(self, numbers: Mapping[str, Sequence[int]]) -> None:
        """Each ADR's numbers are given by its path, the surest first."""
        self._sizes = Counter(map(posixpath.dirname, numbers))  # The largest folder is the project's own log.
        pairs = ((f"{rank} {number}", path) for path in numbers for rank, number in enumerate(numbers[path]))
        self._paths = grouped(pairs)

    def numbered(self, number: int, beside: str = "") -> str | None:
        return self.nearest(self._paths.get(f"0 {number}") or self._paths.get(f"1 {number}", []), beside)

    def nearest(self, paths: list[str], beside: str) -> str | None:
        def closeness(path: str) -> tuple[bool, int, bool, int]:
            """OEP-9 means the file `oep-0009`, though a `0009` may lie nearer."""
            folder = posixpath.dirname(path)
            shared = posixpath.commonpath([folder, posixpath.dirname(beside)])
            return _series(path) == _series(beside), len(shared), folder == shared, self._sizes[folder]

        ranked = sorted([path for path in paths if path != beside] or paths, key=closeness, reverse=True)
        is_clear = len(ranked) == 1 or (ranked and closeness(ranked[0]) > closeness(ranked[1]))
        return ranked[0] if is_clear else None


def _series(path: str) -> str:
    return re.split(r"\d", _dotted(path.lower().removesuffix("/readme.md"))[-1])[0]


def _dotted(path: str) -> list[str]:
    parts = [part.replace("-", "_") for part in posixpath.splitext(path)[0].split("/")]
    return parts[:-1] if len(parts) > 1 and parts[-1] in INDEX_FILES else parts
