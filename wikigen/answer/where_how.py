"""Where something is, and how it works."""

from wikigen.answer import format
from wikigen.answer.code_search import Place, cite_place, place_name
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import cite_section, coverage_of, find_sections
from wikigen.model import grouped
from wikigen.model.answers import Answer, Line, Piece
from wikigen.model.evidence import Citation
from wikigen.model.graph import Edge
from wikigen.model.walk import forwards
from wikigen.reasons.passages import opening

_LEAST_SHARE = 0.08  # of the odds, for the best place or the best file
_WORTH_CITING = 0.08  # as a share of the best's odds
_WORTH_SAYING = 0.6
_WORTH_A_STEP = 0.015
_MOST_STEPS = 7
_MOST_CONFIDENCE = 0.9
_SECTION_COVERS = 0.6
_LINKS = ("CALLS", "OVERRIDDEN_BY")
_LONGEST_DETOUR = 3  # calls between two steps


def answer_where(found: Retrieval, places: list[Place], limit: int) -> Answer:
    best = _best_of_each_file(places)
    chosen = [each for each in best[:limit] if each.score >= _WORTH_CITING * best[0].score]
    citations = tuple(cite_place(found.catalog, each, found.code) for each in chosen)
    if not chosen or _odds_of_file(places, chosen[0].path) < _LEAST_SHARE:
        return format.not_recorded(found.catalog, "Nothing in the code surely fits this.", citations, limit)
    spoken = [each for each in chosen[:2] if each.score >= _WORTH_SAYING * chosen[0].score]
    lines = [
        Line.of("See " if not at else "Or see ", *_described(each, citations[at], at + 1))
        for at, each in enumerate(spoken)
    ]
    return Answer("answered", lines, citations, confidence=min(chosen[0].score, _MOST_CONFIDENCE))


def answer_how(found: Retrieval, places: list[Place], limit: int) -> Answer:
    """The citations are in order of relevance, and the steps in the order in which they run."""
    catalog = found.catalog
    sections = [
        each
        for _, each in find_sections(found)[:1]
        if coverage_of(found, each) >= _SECTION_COVERS and limit > 1
    ]
    worthy = [each for each in places if each.score >= _WORTH_A_STEP * places[0].score]
    files = sorted(_best_of_each_file(worthy), key=lambda each: -_odds_of_file(places, each.path))
    cited = list(dict.fromkeys([*files[: limit - len(sections)], *worthy]))[: limit - len(sections)]
    citations = [cite_place(catalog, each, found.code) for each in cited]
    citations += [cite_section(found, each) for each in sections]
    if not cited or _odds_of_file(places, cited[0].path) < _LEAST_SHARE:
        if sections:
            return Answer(
                "answered", [_section_line(citations[-1], 1)], (citations[-1],), confidence=_SECTION_COVERS
            )
        return format.not_recorded(
            catalog, "Nothing in the code or the documents surely fits this.", citations, limit
        )

    def described(place: Place) -> list[Piece]:
        number = cited.index(place) + 1 if place in cited else None
        return _described(place, citations[number - 1] if number else None, number)

    steps = _steps(found, cited[0], [*cited, *worthy[: 2 * _MOST_STEPS]])
    lines = [
        Line.of(f"{number}. ", *described(place), f" {link}") for number, (place, link) in enumerate(steps, 1)
    ]
    lines = lines if len(steps) > 1 else [Line.of("See ", *described(cited[0]))]
    shown = {place for place, _ in steps}
    lines += [
        Line.of("See also ", *described(each))
        for each in cited
        if each not in shown and each.score >= _WORTH_CITING * cited[0].score
    ]
    lines += [_section_line(citations[-1], len(citations))] if sections else []
    return Answer(
        "answered",
        lines,
        tuple(citations),
        confidence=min(_odds_of_file(places, cited[0].path), _MOST_CONFIDENCE),
    )


def _steps(found: Retrieval, best: Place, candidates: list[Place]) -> list[tuple[Place, str]]:
    """The best place with those that lead to it and that it leads to, each with how it is reached."""
    by_id = {
        each.symbol.id: each for each in reversed(candidates) if each.symbol and each.symbol.is_definition
    }
    start = best.symbol.id if best.symbol else ""
    if start not in by_id:
        return [(best, "")]
    onward = {key: _reached(found, key, set(by_id)) for key in by_id}
    entry, above = start, {start}
    while callers := [key for key in by_id if entry in onward[key] and key not in above]:
        entry = max(callers, key=lambda key: by_id[key].score)
        above.add(entry)
    routes = [edge.source.partition(":")[2] for edge in found.graph.edges_to([entry], ["HANDLED_BY"])]
    steps = {entry: f"It handles `{routes[0]}`." if routes else ""}

    def follow(caller: str) -> None:
        for key, line in sorted(onward[caller].items(), key=lambda pair: pair[1]):
            if key not in steps and (len(steps) < _MOST_STEPS or key in above):
                steps[key] = (
                    f"Reached from line {line} of step {list(steps).index(caller) + 1}." if line else ""
                )
                follow(key)

    follow(entry)
    return [(by_id[key], link) for key, link in steps.items()]


def _reached(found: Retrieval, start: str, wanted: set[str]) -> dict[str, int]:
    """The wanted symbols that a few calls lead to, each with the line at which the first call stands."""
    first: dict[str, Edge] = {}
    reached: dict[str, int] = {}
    passing = {start}
    for distance, level in zip(range(_LONGEST_DETOUR), forwards(found.graph, [start], _LINKS), strict=False):
        for node, edge in level.items():
            if edge.source in passing:
                first[node] = first.get(edge.source, edge) if distance else edge
                if node in wanted:
                    reached[node] = first[node].line or 0
                else:
                    passing.add(node)
    return reached


def _best_of_each_file(places: list[Place]) -> list[Place]:
    return [own[0] for own in grouped((each.path, each) for each in places).values()]


def _odds_of_file(places: list[Place], path: str) -> float:
    return sum(each.score for each in places if each.path == path)


def _described(place: Place, citation: Citation | None, number: int | None) -> list[Piece]:
    name = place_name(place)
    line = citation.lines[0] if citation and citation.lines and name == place.path else place.start
    where = f"{place.path}:{line}" if name == place.path else f"`{name}` in {place.path}:{line}"
    summary = opening(place.symbol.doc) if place.symbol else ""
    return [
        f"{where}: “{format.flowing(summary)}”" if summary else f"{where}.",
        *([" ", number] if number else []),
    ]


def _section_line(citation: Citation, number: int) -> Line:
    return Line.of(f"The documents have a section on it, “{citation.title}” in {citation.ref} ", number, ".")
