"""The places in today's code that a question is about."""

from dataclasses import dataclass

from wikigen.answer.bm25 import Bm25
from wikigen.answer.question import Query
from wikigen.answer.retrieval import Retrieval
from wikigen.index.documents import WINDOW_LINES
from wikigen.index.keywords import Terms
from wikigen.model.answers import Target
from wikigen.model.code import Symbol
from wikigen.model.evidence import Citation
from wikigen.storage.catalog import Catalog
from wikigen.text.tokens import terms

_CANDIDATES = 120
_QUOTED_LINES = 12
_MOST_SCANNED_LINES = 600
_LONGEST_QUOTE = 1200
_ROLE_WEIGHT = {"product": 1.0, "support": 0.7, "example": 0.6, "test": 0.5, "doc": 0.0}
_WORDS_WEIGHT = 0.8
_MEANING_WEIGHT = 0.8
_DECLARATIONS = ("interface", "type alias")
_DECLARATION_WEIGHT = 0.75  # type declarations are well documented and so match easily, but do nothing
_FILE_WEIGHT = 0.35
_EVIDENCE_WEIGHT = 0.15
_FUNCTION_WEIGHT = 0.04  # a bonus for functions: a class or module matches many words but does little
_JARGON_WEIGHT = 0.1
_NEAREST_TEXTS = 15
_NAMED_WEIGHT = 0.4
_FOCUS_WEIGHT = 0.08


@dataclass(frozen=True)
class Place:
    path: str
    start: int
    end: int
    symbol: Symbol | None
    score: float


def find_places(found: Retrieval) -> list[Place]:
    """The best first."""
    catalog, matcher, focus = found.catalog, found.code, found.focus
    near = found.near("code")
    keys = dict.fromkeys([*found.named, *([focus.node] if focus else []), *matcher.best(_CANDIDATES), *near])
    rows, symbols = matcher.rows(keys), catalog.symbols.many(keys)
    spans = {key: _span(key, symbols.get(key)) for key in rows}
    by_evidence = evidence_scores(found)
    places = []
    for key, row in rows.items():
        path, start, end = spans[key]
        meaning = found.meaning(near.get(key), matcher.coverage(row) / 2)
        score = (
            _WORDS_WEIGHT * matcher.score(row)
            + _MEANING_WEIGHT * meaning
            + _NAMED_WEIGHT * found.named.get(key, 0.0)
            + _FUNCTION_WEIGHT * (key in symbols and symbols[key].label == "Function")
            + _FILE_WEIGHT * (near.get(path, found.far) - found.far)
            + _JARGON_WEIGHT * found.names_in(row)
            + _EVIDENCE_WEIGHT * max(by_evidence.get(key, 0.0), by_evidence.get(path, 0.0) / 2)
        )
        if focus and focus.path == path:
            score += _FOCUS_WEIGHT * (2 if focus.node == key else 1)
        if path.endswith((".d.ts", ".pyi")) or (key in symbols and symbols[key].kind in _DECLARATIONS):
            score *= 1.0 if key in found.named else _DECLARATION_WEIGHT
        if score := score * _role_weight(catalog.roles[path], found.query):
            places.append(Place(path, start, end, symbols.get(key), score))
    return sorted(places, key=lambda place: (-place.score, place.path, place.start))


def place_of(catalog: Catalog, target: Target) -> Place:
    """What the reader is looking at."""
    start, end = target.lines or (1, len(catalog.lines_of(target.path)))
    return Place(target.path, start, end, catalog.symbols.get(target.node), 1.0)


def line_scores(catalog: Catalog, place: Place, matcher: Bm25) -> dict[int, float]:
    """The share of the question that each line of the place holds, by its number."""
    lines = catalog.lines_of(place.path)[place.start - 1 : place.end][:_MOST_SCANNED_LINES]
    rows = (Terms.of(line[:_LONGEST_QUOTE]) for line in lines)
    return {number: matcher.coverage(row) for number, row in enumerate(rows, place.start)}


def cite_place(catalog: Catalog, place: Place, matcher: Bm25) -> Citation:
    """A short symbol from its start, and of a long one the lines that match best."""
    scores = line_scores(catalog, place, matcher)
    last_start = max(place.start, max(scores, default=0) - _QUOTED_LINES + 1)

    def merit(start: int) -> float:
        held = sum(scores.get(line, 0.0) ** 2 for line in range(start, start + _QUOTED_LINES))
        is_head = start == place.start and place.symbol is not None and not place.symbol.is_file
        return held * (2 if is_head else 1) + 0.1 * scores.get(start, 0.0)

    start = max(range(place.start, last_start + 1), key=merit)
    passage = "\n".join(catalog.lines_of(place.path)[start - 1 : min(start + _QUOTED_LINES - 1, place.end)])
    quote = passage.lstrip("\n")
    start += len(passage) - len(quote)
    quote = quote[:_LONGEST_QUOTE].rstrip()
    lines = (start, start + quote.count("\n"))
    url = catalog.forge.file_url(catalog.commit, place.path, lines)
    return Citation("code", place.path, place_name(place), quote, lines, catalog.commit, url=url)


def place_key(place: Place) -> str:
    """Its key in the index."""
    return place.symbol.id if place.symbol else f"{place.path}:{place.start}"


def place_name(place: Place) -> str:
    return place.symbol.node_id.short if place.symbol else place.path


def _role_weight(role: str, query: Query) -> float:
    """Tests and examples come last, unless they are what is asked about."""
    asked_for = role != "doc" and set(terms(role)) <= set(query.terms)
    return max(_ROLE_WEIGHT[role], 0.8 * asked_for)


def evidence_scores(found: Retrieval) -> dict[str, float]:
    """Score code by how near the evidence about it is to the question.

    Code seldom says what it is for in a newcomer's words, but the commits that wrote it do.
    """
    near = found.near("evidence")
    keys = sorted(near, key=lambda key: (-near[key], key))[:_NEAREST_TEXTS]
    doubts: dict[str, float] = {}
    for key, item in found.catalog.evidence.many(keys).items():
        for node in item.about:
            doubts[node] = doubts.get(node, 1.0) * (1 - near[key] * min(1.0, 3 / len(item.about)) ** 0.5)
    return {node: 1 - doubt for node, doubt in doubts.items()}


def _span(key: str, symbol: Symbol | None) -> tuple[str, int, int]:
    if symbol:
        return symbol.path, symbol.start, symbol.end
    path, _, start = key.rpartition(":")
    return path, int(start), int(start) + WINDOW_LINES - 1
