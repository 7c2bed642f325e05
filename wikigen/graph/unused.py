"""Classes and functions that nothing seems to use. They are candidates: no graph sees every use."""

import re
from collections import Counter
from collections.abc import Iterable

from wikigen.graph.impact import DEPENDS
from wikigen.model.code import Symbol
from wikigen.model.files import SourceFile
from wikigen.model.graph import Graph
from wikigen.model.ids import NodeId, is_inside

_WORD = re.compile(r"[\w$]+")


def unused_symbols(graph: Graph, symbols: Iterable[Symbol], files: Iterable[SourceFile]) -> list[Symbol]:
    by_id = {symbol.id: symbol for symbol in symbols if not symbol.is_constant}
    files_by_path = {file.path: file for file in files}
    # A class lives as long as any of its methods is used from outside it; using oneself does not count.
    used = {
        node
        for edge in graph.edges_typed((*DEPENDS, "HANDLED_BY"))
        for node in [edge.target, *_holders(by_id, edge.target)]
        if edge.source != node and not (NodeId.parse(node).name and is_inside(edge.source, node))
    }
    used |= {
        holder for symbol in by_id.values() if symbol.entry_point for holder in _holders(by_id, symbol.id)
    }
    candidates = [
        symbol
        for symbol in by_id.values()
        if symbol.is_definition
        and files_by_path[symbol.path].role == "product"
        and not (symbol.id in used or symbol.api or symbol.entry_point or symbol.implicit)
    ]
    return _never_named(candidates, by_id.values(), files_by_path)


def _never_named(
    candidates: list[Symbol], symbols: Iterable[Symbol], files: dict[str, SourceFile]
) -> list[Symbol]:
    """An ambiguous call draws no edge, and templates and settings name code too. So a name counts as
    used if it stands anywhere but in definitions of that name, comments and documents.
    """
    wanted = {_word(symbol) for symbol in candidates}
    named: Counter[str] = Counter()
    for file in files.values():
        if file.role != "doc":
            named.update(word for word in _WORD.findall(_without_comment_lines(file.text)) if word in wanted)
    lines_of: dict[str, list[str]] = {}
    for symbol in symbols:
        if _word(symbol) in wanted and symbol.is_definition:
            if symbol.path not in lines_of:
                lines_of[symbol.path] = files[symbol.path].text.split("\n")
            definition = "\n".join(lines_of[symbol.path][symbol.start - 1 : symbol.end])
            named[_word(symbol)] -= _WORD.findall(_without_comment_lines(definition)).count(_word(symbol))
    return [symbol for symbol in candidates if named[_word(symbol)] <= 0]


def _word(symbol: Symbol) -> str:
    """The name without the signs of Ruby's `valid?` and `save!`, or of a `#private` method."""
    return symbol.name.strip("?!#")


def _without_comment_lines(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*(//|# |/?\* ).*", "", text)


def _holders(symbols: dict[str, Symbol], node: str) -> list[str]:
    holders = []
    while (symbol := symbols.get(node)) and symbol.parent and symbol.parent not in holders:
        holders.append(node := symbol.parent)
    return holders
