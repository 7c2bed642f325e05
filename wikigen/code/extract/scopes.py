"""Which scope and which branch each place in a file lies in."""

from bisect import bisect_right
from collections.abc import Iterable

from tree_sitter import Node

from wikigen.code.extract.syntax import ParsedFile, QueryMatch
from wikigen.code.facts import ABSENT, END, FILE_SCOPE, Binding, Scope, ScopeKind

_KINDS: dict[str, ScopeKind] = {
    "function": "function",
    "class": "class",
    "namespace": "namespace",
    "extension": "extension",
    "record": "object",
    "scope": "block",
}


class Nesting:
    """Ranges of bytes that nest, each with a number. Number 0 is the whole file."""

    def __init__(self, ranges: Iterable[tuple[int, int, int]]) -> None:
        """`ranges` are (start, end, number), outer before inner."""
        self.parents: dict[int, int] = {}
        self.ends = {0: END}
        self._offsets, self._numbers = [0], [0]
        self._open = [0]
        for start, end, number in ranges:
            self._close(start)
            self.parents[number], self.ends[number] = self._open[-1], end
            self._open.append(number)
            self._offsets.append(start)
            self._numbers.append(number)
        self._close(END - 1)

    def around(self, start: int, end: int) -> int:
        number = self._numbers[bisect_right(self._offsets, start) - 1]
        while self.ends[number] < end:
            number = self.parents[number]
        return number

    def _close(self, offset: int) -> None:
        while self.ends[self._open[-1]] <= offset:
            self._offsets.append(self.ends[self._open.pop()])
            self._numbers.append(self._open[-1])


class Scopes:
    def __init__(self, syntax: ParsedFile) -> None:
        self.all = [Scope("file", ABSENT), Scope("namespace", FILE_SCOPE)]
        self.opened_by: dict[int, int] = {}  # node id to scope
        self.matches: dict[int, QueryMatch] = {}  # scope to the match that opened it
        ranges = []
        for match in syntax.matches(*_KINDS):
            node, body = match.node, match.one("body")
            if node.id not in self.opened_by:
                self.opened_by[node.id] = len(self.all)
                self.matches[len(self.all)] = match
                end = END - 1 if "to_end" in match.settings else node.end_byte
                ranges.append((node.start_byte, end, len(self.all)))
                self.all.append(Scope(_KINDS[match.head], FILE_SCOPE, body.start_byte if body else 0))
        self._nesting = Nesting(ranges)
        for number, parent in self._nesting.parents.items():
            self.all[number].parent = parent
        self._branch_matches = syntax.matches("branch", "scope", "function")
        numbered = enumerate(self._branch_matches, 1)
        self._branches = Nesting((m.node.start_byte, m.node.end_byte, number) for number, m in numbered)

    def around(self, node: Node) -> int:
        """The scope that the node is written in, never the one that it opens."""
        if (opened := self.opened_by.get(node.id)) is not None:
            return self.all[opened].parent
        return self._nesting.around(node.start_byte, node.end_byte)

    def nearest(self, scope: int, *kinds: ScopeKind) -> int:
        while scope != FILE_SCOPE and self.all[scope].kind not in kinds:
            scope = self.all[scope].parent
        return scope

    def branch_end(self, node: Node) -> int:
        number = self._branches.around(node.start_byte, node.end_byte)
        if number and self._branch_matches[number - 1].node == node:
            number = self._branches.parents[number]
        return self._branches.ends[number]

    def bind(self, scope: int, name: str, binding: Binding) -> None:
        if name and name != "_":
            self.all[scope].bindings.setdefault(name, []).append(binding)
