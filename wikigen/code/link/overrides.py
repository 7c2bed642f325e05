"""Which methods may run in place of one that is called through a base class or an interface."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from wikigen.code.link.edges import ANY_RECEIVER, EdgeLines, Receivers
from wikigen.model import grouped
from wikigen.model.code import Symbol
from wikigen.model.files import SourceFile
from wikigen.model.graph import Edge
from wikigen.model.walk import walk

_CONSTRUCTORS = ("__init__", "__new__", "constructor", "initialize", "__construct")


def overrides(edges: EdgeLines, symbols: Mapping[str, Symbol], files: Mapping[str, SourceFile]) -> list[Edge]:
    bases = grouped((source, target) for source, kind, target in edges if kind == "INHERITS_FROM")
    methods = grouped((source, symbols[target]) for source, kind, target in edges if kind == "HAS_METHOD")
    named = {key: grouped((each.name, each) for each in own) for key, own in methods.items()}

    def overridden(heir: str, method: Symbol) -> Iterator[Symbol]:
        """The nearest along each line of descent. Those further up lead here through it."""

        def step(level: list[str]) -> Iterator[tuple[str, str]]:
            passing = (each for each in level if each == heir or method.name not in named.get(each, ()))
            return ((base, each) for each in passing for base in bases.get(each, ()))

        for ancestor in (each for level in walk([heir], step) for each in level):
            same = named.get(ancestor, {}).get(method.name, [])
            yield from same if len(same) == 1 else (each for each in same if _arity(each) == _arity(method))

    return [
        Edge("OVERRIDDEN_BY", base.id, method.id)
        for heir in sorted(bases)
        for method in methods.get(heir, ())
        if method.name not in _CONSTRUCTORS
        and method.kind != "constructor"
        and "static " not in method.signature
        for base in overridden(heir, method)
        # A test's stand-in never runs in the product.
        if files[method.path].role in ("product", files[base.path].role)
    ]


class Dispatch:
    """Which of a method's overrides one call can run. `graph/reach.py` walks by what this notes."""

    def __init__(
        self,
        edges: EdgeLines,
        overriding: Sequence[Edge],
        receivers: Receivers,
        symbols: Mapping[str, Symbol],
    ) -> None:
        inherits = [(source, target) for source, kind, target in edges if kind == "INHERITS_FROM"]
        self._bases, self._heirs = grouped(inherits), grouped((base, heir) for heir, base in inherits)
        self._homes = {target: source for source, kind, target in edges if kind == "HAS_METHOD"}
        self._overrides = grouped((edge.source, edge.target) for edge in overriding)
        self._receivers, self._symbols = receivers, symbols
        self._possible = cache(self._possible_on)

    def narrowed(self, edge: Edge) -> Edge:
        if edge.target not in self._overrides:
            return edge
        # A view's class is named where it is registered, so its method is already the one that runs.
        if edge.type == "HANDLED_BY" and self._symbols[edge.target].language == "Python":
            return replace(edge, overrides=())
        receivers = self._receivers.get((edge.source, edge.target)) if edge.type == "CALLS" else None
        if not receivers or ANY_RECEIVER in receivers:
            return edge
        possible = [self._possible(edge.target, name) for name, is_open in receivers if is_open]
        if None in possible:
            return edge
        return replace(edge, overrides=tuple(sorted({one for each in possible for one in each or ()})))

    def _possible_on(self, method: str, receiver: str) -> frozenset[str] | None:
        """None where all are. A subclass of the receiver may take its override from another of its bases."""
        home = self._homes.get(method)
        if receiver == home or home not in _closure([receiver], self._bases):
            return None
        classes = _closure(_closure([receiver], self._heirs), self._bases)
        every = _closure([method], self._overrides) - {method}
        found = frozenset(each for each in every if self._homes.get(each) in classes)
        return None if found == every else found


def _closure(starts: Iterable[str], following: Mapping[str, list[str]]) -> set[str]:
    found = set(starts)
    levels = walk(
        list(found), lambda level: ((one, each) for each in level for one in following.get(each, ()))
    )
    return found.union(*levels)


def _arity(method: Symbol) -> int:
    return 0 if "()" in method.signature else method.signature.count(",") + 1
