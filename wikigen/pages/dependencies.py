"""Edges and imports that are true of the code, but would mislead if a page said "uses" of them."""

import re
from itertools import takewhile

from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.graph import Edge

_DECORATOR = re.compile(r"\s*@(?:\w+\.)*(\w+)")
_DEFINITION = re.compile(r"\s*(?:async )?(?:def|class) ")
_LONGEST_HEAD = 30  # lines of decorators
_IMPORT_OF_TYPES = re.compile(
    r"""^(?:import|export) type\b(?:(?!^(?:import|export) )[^;'"=])*\bfrom\s*["'][^"'\n]+["']"""
    r"|^if (?:\w+\.)?TYPE_CHECKING:.*(?:\n(?:[ \t#].*)?$)*",
    re.MULTILINE,
)


class ImpliedEdges:
    """Finds the edges whose source knows nothing of their target. The dependency, if any, is the reverse."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._symbols = corpus, corpus.code.symbols
        self._named: dict[str, set[str]] = {}
        self._lines: dict[str, list[str]] = {}
        self._decorators: dict[str, set[str]] = {}

    def __contains__(self, edge: Edge) -> bool:
        if edge.type == "INHERITS_FROM":
            return self._only_satisfies(self._symbols[edge.source], edge.target)
        return edge.type == "CALLS" and self._wraps(edge.source, edge.target)

    def _only_satisfies(self, heir: Symbol, base: str) -> bool:
        """In Go a type implements every interface whose methods it happens to have."""
        if heir.language != "Go":
            return False
        if heir.path not in self._named:
            self._named[heir.path] = {one.target for one in self._corpus.code.references.get(heir.path, ())}
        is_elsewhere = self._symbols[base].path != heir.path
        return is_elsewhere and base not in self._named[heir.path]

    def _wraps(self, caller: str, called: str) -> bool:
        """A decorator calls whatever it is put on."""
        if called not in self._decorators:
            self._decorators[called] = self._decorators_of(self._symbols[called])
        source = self._symbols[caller]
        if self._decorators[called].isdisjoint(source.qualified_name.split(".")):
            return False
        # A method `get` that calls it by name is no decorator, although `@app.get` is on it.
        references = self._corpus.code.references.get(source.path, ())
        return not any(one.target == called and source.start <= one.line <= source.end for one in references)

    def _decorators_of(self, symbol: Symbol) -> set[str]:
        if symbol.path not in self._lines:
            text = self._corpus.snapshot.files[symbol.path].text
            self._lines[symbol.path] = text.split("\n") if symbol.language == "Python" and "@" in text else []
        lines = self._lines[symbol.path][symbol.start - 1 : symbol.start + _LONGEST_HEAD]
        head = takewhile(lambda line: not _DEFINITION.match(line), lines)
        return {found[1] for found in map(_DECORATOR.match, head) if found}


def runtime_externals(corpus: Corpus, path: str) -> list[str]:
    """The outside packages that a module imports, without those from which it takes only types."""
    names, text = corpus.code.externals.get(path, ()), corpus.snapshot.files[path].text
    if not names or not any(mark in text for mark in ("port type", "TYPE_CHECKING")):
        return list(names)
    for_types, rest = "\n".join(_IMPORT_OF_TYPES.findall(text)), _IMPORT_OF_TYPES.sub("", text)
    return [name for name in names if not _imports(for_types, name) or _imports(rest, name)]


def _imports(text: str, package: str) -> bool:
    name = re.escape(package)
    quoted = rf"""(?:from|import|require)[\s(]*["'](?:\w+:)?{name}["'/@]"""
    bare = rf"^[ \t]*(?:from |import (?:[\w. ]+,)* *){name}\b"
    return package in text and bool(re.search(f"{quoted}|{bare}", text, re.MULTILINE))
