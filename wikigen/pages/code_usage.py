"""Who uses what, read once from the graph. The product's code is kept apart from its tests and examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import filterfalse, islice
from typing import TypeVar

from wikigen.graph.impact import DEPENDS, is_test
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.graph import CODE_LABELS, Edge, Graph
from wikigen.model.history import Commit
from wikigen.model.walk import walk
from wikigen.pages.dependencies import ImpliedEdges, runtime_externals
from wikigen.pages.deprecation import deprecated_code
from wikigen.topics.vocabulary import all_terms

Key = TypeVar("Key", str, tuple[str, str])

# Imports weigh little: importing a Go package imports all its files, and an index imports all it re-exports.
# A use is often no more than a type annotation.
_WEIGHTS = {"IMPORTS": 0.25, "USES": 0.5, "CALLS": 1.0, "INHERITS_FROM": 3.0}
_LONGEST_BARE = 40  # lines
_REACH_DEPTH = 6
MOST_REACHED = 400


def ranked(weights: Mapping[Key, float]) -> list[Key]:
    """The keys by descending weight. Ties go by name, so that the order is the same in every build."""
    return sorted(sorted(weights), key=weights.__getitem__, reverse=True)


class CodeUsage:
    def __init__(self, corpus: Corpus, graph: Graph) -> None:
        self._corpus = corpus
        self.symbols = symbols = corpus.code.symbols
        roles = {path: corpus.snapshot.files[path].role for path in corpus.code.by_path}
        # A repository of nothing but examples or scripts is still about them.
        wanted = next((role for role in ("product", "example", "support") if role in roles.values()), "test")
        self.product = {path: None for path, role in roles.items() if role == wanted}
        self.tests = {
            node.id for node in graph.nodes_labelled(CODE_LABELS) if wanted != "test" and is_test(node)
        }

        self.edges_to: dict[str, list[Edge]] = defaultdict(list)  # from the product's code alone
        self.calls: dict[str, list[Edge]] = defaultdict(list)
        self.inheritance: dict[str, list[Edge]] = defaultdict(list)  # by the modules at both ends
        self.tested_by: dict[str, list[str]] = defaultdict(list)  # by symbol
        self.test_files: dict[str, Counter[str]] = defaultdict(Counter)  # by module
        self.tested_modules: dict[str, Counter[str]] = defaultdict(Counter)  # by test file
        self.uses: dict[str, dict[str, float]] = defaultdict(dict)  # between modules, with weights
        self.used_by: dict[str, dict[str, float]] = defaultdict(dict)
        self.crossings: dict[tuple[str, str], list[Edge]] = defaultdict(list)  # by the two modules
        # Like `uses` and `used_by`, but with the implied edges, which still tell what belongs together.
        self.ties_from: dict[str, dict[str, float]] = defaultdict(dict)
        self.ties_to: dict[str, dict[str, float]] = defaultdict(dict)
        self._implied = ImpliedEdges(corpus)
        for edge in graph.edges_typed(DEPENDS):
            if edge.source in symbols and self.is_product(edge.target) and edge.source != edge.target:
                self._add(edge, symbols[edge.source].path, symbols[edge.target].path)
        self._reaches: dict[str, int] = {}
        self._users: dict[str, list[str]] = {}
        self._definitions: dict[str, list[Symbol]] = {}
        self._externals: dict[str, list[str]] = {}

    def is_product(self, node: str) -> bool:
        return node in self.symbols and self.symbols[node].path in self.product and node not in self.tests

    def definitions(self, path: str) -> list[Symbol]:
        """The classes, functions and methods of a module, without its tests, overloads and local names."""
        if path not in self._definitions:
            symbols = self._corpus.code.by_path[path][1:]
            self._definitions[path] = [s for s in symbols if self.is_outer(s) and not s.is_repeat]
        return self._definitions[path]

    def is_outer(self, symbol: Symbol) -> bool:
        """Whether it is the product's own, and not local to a function."""
        return symbol.id not in self.tests and self.outermost(symbol.id) == symbol.id

    def outermost(self, node: str) -> str:
        """The function that a local name belongs to; any other name stands for itself."""
        return self._owners.get(node, node)

    @cached_property
    def _owners(self) -> dict[str, str]:
        found = {}
        for symbol in self.symbols.values():
            outer = symbol
            while outer.parent in self.symbols:
                outer = self.symbols[outer.parent]
                if outer.label == "Function" and outer.holds(symbol):
                    found[symbol.id] = outer.id
        return found

    @cached_property
    def deprecated(self) -> set[str]:
        return deprecated_code(self._corpus, self.product)

    def is_bare(self, path: str) -> bool:
        """Whether a module is short and defines nothing."""
        return not self.definitions(path) and self.size(path) <= _LONGEST_BARE

    def size(self, node: str) -> int:
        return self.symbols[node].end - self.symbols[node].start + 1

    def users(self, node: str) -> list[str]:
        if node not in self._users:
            edges = filterfalse(self._implied.__contains__, self.edges_to.get(node, ()))
            users = (self.outermost(edge.source) for edge in edges)
            self._users[node] = [user for user in dict.fromkeys(users) if user != node]
        return self._users[node]

    def implementers(self, node: str) -> list[str]:
        """The types that satisfy an interface without naming it. They are not among its users."""
        edges = self.edges_to.get(node, ())
        return [edge.source for edge in edges if edge.type == "INHERITS_FROM" and edge in self._implied]

    def outside_users(self, node: str) -> list[str]:
        path = self.symbols[node].path
        return [user for user in self.users(node) if self.symbols[user].path != path]

    def externals(self, path: str) -> list[str]:
        if path not in self._externals:
            self._externals[path] = runtime_externals(self._corpus, path)
        return self._externals[path]

    def reach(self, node: str) -> int:
        """How many functions a call of this one leads to, up to a limit."""
        if node not in self._reaches:
            self._reaches[node] = min(len(self.called_from(node)) - 1, MOST_REACHED)
        return self._reaches[node]

    def called_from(self, node: str) -> dict[str, int]:
        """The nearest functions that a call leads to, each with its distance."""
        distances = {node: 0}
        levels = walk(
            [node], lambda level: ((edge.target, edge) for one in level for edge in self.calls.get(one, ()))
        )
        for distance, level in enumerate(islice(levels, _REACH_DEPTH), 1):
            distances |= dict.fromkeys(level, distance)
            if len(distances) > MOST_REACHED:
                break
        return distances

    def dependents(self, path: str) -> int | None:
        """How many modules depend on this one, directly or through others; None if too many to count."""
        # `walk` would finish each level, and one level may be the whole product.
        seen, pending = {path}, [path]
        while pending:
            users = self.used_by.get(pending.pop(), {})
            if len(users) > MOST_REACHED:
                return None
            pending += filterfalse(seen.__contains__, users)
            seen.update(users)
            if len(seen) > MOST_REACHED:
                return None
        return len(seen) - 1

    @cached_property
    def commits(self) -> dict[str, list[str]]:
        """By today's path, oldest first: those in which a person changed what the file means."""
        found: dict[str, list[str]] = defaultdict(list)
        for commit in self._corpus.history.commits.values():
            for change in () if commit.bot or commit.cosmetic else commit.changes:
                if change.today:
                    found[change.today].append(commit.id)
        return found

    @cached_property
    def additions(self) -> list[Commit]:
        """The commits that added one of today's modules, the latest first."""
        return [
            commit
            for commit in reversed(self._corpus.history.commits.values())
            if any(one.status == "A" and one.today in self.symbols for one in commit.changes)
        ]

    @cached_property
    def test_terms(self) -> dict[str, frozenset[str]]:
        """Those in the name of each function that is called a test."""
        tests = (self.symbols[node] for node in self.tests if node in self.symbols)
        named = (
            one for one in tests if one.label == "Function" and "test" in one.name.lower().replace("_", "")
        )
        return {one.id: terms for one in named if "test" in (terms := all_terms(one.name))}

    def importance(self) -> dict[str, float]:
        """Of modules and symbols, from 0 to 1: how much is built on them, and how much they hold."""
        users = _scaled({path: sum(min(w, 3) for w in self.ties_to[path].values()) for path in self.product})
        uses = _scaled({path: sum(min(w, 3) for w in self.ties_from[path].values()) for path in self.product})
        sizes = _scaled({path: min(self.size(path), 1500) / 40 for path in self.product})
        changes = _scaled({path: len(self.commits[path]) / 3 for path in self.product})
        scores = {
            path: 0.4 * users[path] + 0.1 * uses[path] + 0.25 * sizes[path] + 0.25 * changes[path]
            for path in self.product
        }
        symbols = [symbol for path in self.product for symbol in self.definitions(path)]
        demand = _scaled({symbol.id: self._demand(symbol) for symbol in symbols})
        for symbol in symbols:
            bulk = min(1.0, math.log1p(self.size(symbol.id) / 8) / 3.5)
            offered = (
                0.1 * (symbol.api or symbol.entry_point) + 0.05 * symbol.public + 0.05 * bool(symbol.doc)
            )
            scores[symbol.id] = (0.5 * demand[symbol.id] + 0.3 * bulk + offered) * (
                0.5 + 0.5 * scores[symbol.path]
            )
        return {node: round(score, 3) for node, score in scores.items()}

    def _demand(self, symbol: Symbol) -> float:
        edges = self.edges_to.get(symbol.id, ())
        inside, modules = len(edges), {self.symbols[edge.source].path for edge in edges} - {symbol.path}
        tests = len(self.tested_by.get(symbol.id, ()))
        return (
            2 * len(modules) + math.sqrt(inside) + math.sqrt(tests) + len(self.calls.get(symbol.id, ())) / 2
        )

    def _add(self, edge: Edge, source: str, target: str) -> None:
        if edge.source in self.tests:
            self.test_files[target][source] += edge.type != "IMPORTS"
            self.tested_modules[source][target] = self.test_files[target][source]
            self.tested_by[edge.target].append(self.outermost(edge.source))
        elif source in self.product:
            self.edges_to[edge.target].append(edge)
            # A function that is handed to a thread or a dispatcher is part of the flow too.
            used = self.symbols[edge.target]
            is_handed_on = edge.type == "USES" and used.kind == "function" and edge.source != source
            if edge.type == "CALLS" or is_handed_on:
                self.calls[edge.source].append(edge)
            elif edge.type == "INHERITS_FROM":
                for path in {source, target}:
                    self.inheritance[path].append(edge)
            if source != target:
                weight = self.ties_from[source].get(target, 0) + _WEIGHTS[edge.type]
                self.ties_from[source][target] = self.ties_to[target][source] = weight
            if source != target and edge not in self._implied:
                weight = self.uses[source].get(target, 0) + _WEIGHTS[edge.type]
                self.uses[source][target] = self.used_by[target][source] = weight
                if edge.type != "IMPORTS":
                    self.crossings[source, target].append(edge)


def _scaled(values: Mapping[str, float]) -> dict[str, float]:
    top = math.log1p(max(values.values(), default=0)) or 1.0
    return {key: math.log1p(value) / top for key, value in values.items()}
