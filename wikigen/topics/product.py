"""The product's classes and functions, by the words in their names and by their calls."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse, islice, takewhile

from wikigen.model import grouped
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Edge
from wikigen.model.topics import FlowStep
from wikigen.model.walk import walk
from wikigen.topics.vocabulary import TopicKey, all_terms, is_generic, name_terms, prominence, term_of

MENTION = 0.3  # the share in a topic of a function that has its word only in the body
_MOST_MENTIONING = 5
_MOST_SEARCHED = 300  # files; a larger product has topics enough by its names
_REACH_DEPTH = 4
_MOST_REACHED = 150
_LONGEST_STUB = 4  # lines of code
_MOST_OVERRIDES = 3
# A line that only declares a parameter, or passes it on, does nothing with it.
_WORKING = re.compile(r"^\s*(if\b|for\b|.*[(=].*[^,]$)")
_DECORATOR = re.compile(r"@(?:\w+\.)*(\w+)")
_CONSTRUCTOR = re.compile(r"__(?!call)\w+__$|constructor$|[Nn]ew([A-Z_]|$)|init$")


class ProductCode:
    def __init__(
        self,
        corpus: Corpus,
        definitions: Sequence[Symbol],
        calls: Mapping[str, Sequence[Edge]],
        tested_by: Mapping[str, Sequence[str]],
        entries: Sequence[str],
        title: str,
        is_application: bool,
        importance: Mapping[str, float],
        uses: Mapping[str, Mapping[str, float]],
        users: Callable[[str], Sequence[str]],
        utilities: set[str],
        deprecated: Container[str] = (),
    ) -> None:
        self.utilities, self.deprecated = utilities, deprecated
        self.importance, self.uses, self.users = importance, uses, users
        self.by_path = grouped((symbol.path, symbol.id) for symbol in definitions)
        self.by_folder = grouped((folder, path) for path in self.by_path for folder in folders_above(path))
        self._lines: dict[str, list[str]] = {}
        self.corpus, self.tested_by, self.entries, self.title = corpus, tested_by, entries, title
        self.symbols = {symbol.id: symbol for symbol in definitions}
        self.is_application = is_application
        self.parts = list(corpus.code.application) if is_application else []
        self.handled = grouped(
            (edge.target, edge.source)
            for edge in corpus.code.application.edges
            if edge.type == "HANDLED_BY" and is_application
        )
        languages = Counter(one.language for one in definitions)
        served = {corpus.code.symbols[node].language for node in self.handled if node in corpus.code.symbols}
        self._main_languages = served or {
            name for name, times in languages.items() if 2 * times > max(languages.values())
        }
        self.models = {model for table in corpus.code.application.tables for model in table.models}
        self.methods = grouped((one.parent, one.id) for one in definitions if one.parent in self.symbols)
        # Where a class handles a route, the framework calls its methods.
        for node, parts in list(self.handled.items()):
            for method in self.methods.get(node, ()):
                self.handled.setdefault(method, parts)
        self._overrides = grouped(
            (edge.source, edge.target) for edge in corpus.code.overrides if edge.target in self.symbols
        )
        commented: dict[str, int] = defaultdict(int)
        for comment in corpus.code.comments:
            symbol = self.symbols.get(comment.symbol)
            if symbol and comment.start >= symbol.start:
                commented[symbol.id] += comment.end - comment.start + 1
        sizes = {one.id: max(1, one.end - one.start + 1 - commented.get(one.id, 0)) for one in definitions}
        self.size = sizes.__getitem__  # in lines, without comments
        # A cached method would form a cycle, and all this would then outlive the search for topics.
        self._works: dict[str, float] = {}
        self._reaches: dict[str, frozenset[str]] = {}
        self.alternatives: set[str] = set()  # the implementations of a method besides its main one
        self.calls = self._calls(calls)
        self.callers = grouped((call.symbol, node) for node, found in self.calls.items() for call in found)
        self._around = {one.id: _all_terms_in(self._names_around(one)) for one in definitions}
        self._housed = grouped(
            (term, one.id) for one in definitions for term in all_terms(one.name) | self._around[one.id]
        )
        edges = corpus.code.application.edges
        self.with_effects = {edge.source for edge in edges if edge.type in ("WRITES", "REQUESTS")}
        routes = corpus.code.application.routes if is_application else ()
        guards = Counter(guard_name(name) for one in routes for name in one.guards)
        namesakes = grouped((one.name, one.id) for one in definitions if one.name in guards)
        # A guard is known only by its name, so one that several functions have is left out.
        self.guarded = {nodes[0]: guards[name] for name, nodes in namesakes.items() if len(nodes) == 1}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.corpus.snapshot.files[path].text.split("\n")
        return self._lines[path]

    def text(self, node: str) -> str:
        symbol = self.symbols[node]
        return "\n".join(self.lines(symbol.path)[symbol.start - 1 : symbol.end])

    def is_function(self, node: str) -> bool:
        return self.symbols[node].label == "Function"

    def is_constructor(self, node: str) -> bool:
        """Special methods count too. They prepare an object, and are seldom the work that it is there for."""
        *outer, name = self.symbols[node].qualified_name.split(".")
        return bool(_CONSTRUCTOR.match(name)) or name in outer[-1:]

    def is_in_main_language(self, node: str) -> bool:
        """The scripts of a server's web pages are not."""
        return self.symbols[node].language in self._main_languages

    def lines_in(self, nodes: Iterable[str]) -> int:
        """A class counts where none of its methods could."""
        return sum(map(self.size, filterfalse(self.methods.__contains__, nodes)))

    @cached_property
    def total_lines(self) -> int:
        return self.lines_in(self.symbols)

    def members(self, key: TopicKey) -> dict[str, float]:
        """What has the words in its name, or in that of its class, file or folder. Both give 1."""
        found = {}
        rarest = min((self._housed.get(term, []) for term in key), key=len)
        for node in sorted(rarest):
            name, around = self.symbols[node].name, self._around[node]
            if len(key) == 1 or all(term in around or term in all_terms(name) for term in key):
                named = prominence(name, key)
                found[node] = max(0.8, named + 0.2) if around.issuperset(key) else named
        return found

    def mentioning(self, key: TopicKey) -> dict[str, float]:
        """The functions with the most lines on it. An option or a callback has no function of its name."""
        if len(self.by_path) > _MOST_SEARCHED:
            return {}
        start = key[0][:-1]  # A stem may end otherwise than its word.
        times = {
            node: sum(
                start in line.lower()
                and bool(_WORKING.search(line))
                and all_terms(line[:200]).issuperset(key)
                for line in self.text(node).split("\n")
            )
            for node, text in self._lowered_functions.items()
            if start in text
        }
        most = sorted(times, key=lambda node: (-times[node], node))[:_MOST_MENTIONING]
        return {node: MENTION for node in most if times[node] > 1}

    @cached_property
    def _lowered_functions(self) -> dict[str, str]:
        return {node: self.text(node).lower() for node in filter(self.is_function, self.symbols)}

    def in_one_sense(self, key: TopicKey, members: Mapping[str, float]) -> dict[str, float]:
        """Those in the weightiest file or folder of that name, and those that work with them."""
        housed = {self.symbols[node].path for node in self.at_home(key, members)}
        if not housed:
            return dict(members)
        *folders, file = max(housed, key=lambda path: (self.importance.get(path, 0), path)).split("/")
        depth = next((at for at, name in enumerate(folders, 1) if key in _keys_of(name)), None)
        home = "/".join([*folders[:depth], "" if depth else file])
        own = {node for node in members if self.symbols[node].path.startswith(home)}
        near = {call.symbol for node in own for call in self.calls.get(node, ())}
        near.update(caller for node in own for caller in self.callers.get(node, ()))
        return {node: share for node, share in members.items() if node in own or node in near}

    def at_home(self, key: TopicKey, members: Iterable[str]) -> set[str]:
        """Those in a class, file or folder that is named for the words and for nothing else."""
        return {
            node
            for node in members
            if any(key in _keys_of(name) for name in self._names_around(self.symbols[node]))
        }

    def work(self, node: str) -> float:
        """How much happens when it runs."""
        if node not in self._works:
            reached = self.lines_in(self.reached(node))
            self._works[node] = math.log1p(self.size(node) / 4) + 0.6 * math.log1p(reached / 20)
        return self._works[node]

    def reached(self, node: str) -> frozenset[str]:
        if node not in self._reaches:
            self._reaches[node] = self._reached(node)
        return self._reaches[node]

    def _reached(self, node: str) -> frozenset[str]:
        found: set[str] = set()
        levels = walk([node], lambda level: ((c.symbol, c) for one in level for c in self.calls.get(one, ())))
        for level in islice(levels, _REACH_DEPTH):
            found.update(level)
            if len(found) > _MOST_REACHED:
                break
        return frozenset(found)

    def _names_around(self, symbol: Symbol) -> tuple[str, ...]:
        *folders, file = symbol.path.split("/")
        return (*symbol.qualified_name.split(".")[:-1], file.partition(".")[0], *folders[-2:])

    def _calls(self, edges: Mapping[str, Sequence[Edge]]) -> dict[str, list[FlowStep]]:
        """What each function calls, as it is written. The calls of a closure count as its owner's."""
        found: dict[str, dict[str, FlowStep]] = defaultdict(dict)
        for source, outgoing in edges.items():
            owner = self.owner(source)
            for edge in outgoing if owner else ():
                for target, through in self._implementations(edge, edge.target in edges):
                    if target != owner and edge.line and not self._wraps(owner, target):
                        step = FlowStep(target, None, edge.line, edge.type != "CALLS", through)
                        found[owner].setdefault(target, step)
        return {
            node: sorted(calls.values(), key=lambda call: (call.line, call.symbol))
            for node, calls in found.items()
        }

    def _wraps(self, wrapper: str, target: str) -> bool:
        """A decorator runs only the one function that it stands on, so those are no steps of its own."""
        symbol, name = self.symbols[target], self.symbols[wrapper].name
        return name in self._decorating and name in decorator_names(self.lines(symbol.path), symbol)

    @cached_property
    def _decorating(self) -> set[str]:
        """The few names that follow an `@` anywhere."""
        files = self.corpus.snapshot.files
        return {name for path in self.by_path for name in _DECORATOR.findall(files[path].text)}

    def owner(self, node: str) -> str:
        """The function that it is, or that it is local to."""
        symbol = self.corpus.code.symbols.get(node)
        while symbol and symbol.id not in self.symbols:
            symbol = self.corpus.code.symbols.get(symbol.parent or "")
        return symbol.id if symbol and self.is_function(symbol.id) else ""

    def _implementations(self, call: Edge, makes_calls: bool) -> list[tuple[str, str]]:
        """A call of an abstract method runs what overrides it. That of the largest class comes first."""
        node = call.target
        possible = self._overrides.get(node, []) if call.overrides is None else call.overrides
        heirs = [heir for heir in possible if heir in self.symbols]
        if heirs and (node not in self.symbols or self._is_abstract(node, makes_calls)):
            sizes = {
                heir: self.lines_in(self.methods.get(self.symbols[heir].parent or "", ())) for heir in heirs
            }
            # Of many, as with a visitor, there is no telling which one a caller has.
            likely = (
                sorted(heirs, key=lambda heir: (-sizes[heir], heir)) if len(heirs) <= _MOST_OVERRIDES else []
            )
            self.alternatives.update(likely[1:])
            return [(heir, node) for heir in likely]
        return [(node, "")] if node in self.symbols and self.is_function(node) else []

    def _is_abstract(self, node: str, makes_calls: bool) -> bool:
        if self.size(node) <= _LONGEST_STUB and not makes_calls:
            return True
        symbol = self.symbols[node]
        last = self.lines(symbol.path)[symbol.end - 1]
        return "NotImplemented" in last or last.strip() in ("...", "pass")


def guard_name(guard: str) -> str:
    """Without its module and its arguments."""
    return guard.partition("(")[0].rpartition(".")[2]


def decorator_names(lines: Sequence[str], symbol: Symbol) -> list[str]:
    """`lines` are those of its file."""
    first = symbol.start - 1
    while first and lines[first - 1].lstrip().startswith("@"):
        first -= 1
    declaring = re.compile(rf"\s*[^@\s].*\b{re.escape(symbol.name)}\b|\s*{re.escape(symbol.name)}\b")
    head = takewhile(lambda line: not declaring.match(line), lines[first : symbol.end])
    return [found[1] for line in head if (found := _DECORATOR.match(line.lstrip()))]


def folders_above(path: str) -> list[str]:
    """Each with its slash."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]


@lru_cache(maxsize=1 << 14)
def _all_terms_in(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset[str]().union(*map(all_terms, names))


@lru_cache(maxsize=1 << 14)
def _keys_of(name: str) -> tuple[TopicKey, ...]:
    terms = sorted(set(name_terms(name)))
    return tuple(terms), tuple(term for term in terms if not is_generic(term)), (term_of(name),)
