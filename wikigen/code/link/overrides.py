"""Which methods may run in place of one that is called through a base class or an interface."""

from collections.abc import Iterator, Mapping

from wikigen.code.link.edges import EdgeLines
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


def _arity(method: Symbol) -> int:
    return 0 if "()" in method.signature else method.signature.count(",") + 1
