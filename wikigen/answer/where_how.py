"""Where something is, and how it works."""

from wikigen.answer import format
from wikigen.answer.code_search import Place, cite_place, place_key, place_name
from wikigen.answer.file_ranking import rank_files
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import cite_section, coverage_of, find_sections, section_name
from wikigen.answer.steps import Step, steps_around
from wikigen.model.answers import Answer, Line, Piece
from wikigen.model.evidence import Citation, Evidence
from wikigen.reasons.passages import opening

_LEAST_SHARE = 0.08  # of the odds, for the file of the best place
_LEAST_PLACE = 0.1  # for the one place that "where" asks for
_WORTH_CITING = 0.08  # as a share of the best's odds
_WORTH_SAYING = 0.25
_CLEAR = 0.45
_WORTH_A_STEP = 0.015
_WORTH_READING = 0.05
_LONGEST_VALUE = 100  # characters
_LIKELY_STEPS = 14
_MOST_CONFIDENCE = 0.9
_SECTION_COVERS = 0.6


def answer_where(found: Retrieval, places: list[Place], limit: int) -> Answer:
    chosen = [each for each in places[:limit] if each.score >= _WORTH_CITING * places[0].score]
    citations = tuple(cite_place(found.catalog, each, found.code) for each in chosen)
    if not chosen or chosen[0].score < _LEAST_PLACE:
        return format.not_recorded(found.catalog, "Nothing in the code surely fits this.", citations, limit)
    is_clear = chosen[0].score >= _CLEAR or not chosen[1:]
    spoken = [
        each for each in chosen[:3] if each.score >= (_WORTH_SAYING if is_clear else 0) * chosen[0].score
    ]
    lines = [] if is_clear else [Line.of("No one place stands out. These are the likeliest:")]
    lines += [
        Line.of(
            "• " if not is_clear else "Or see " if at else "See ", *_described(each, citations[at], at + 1)
        )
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
    files = [each for each, odds in rank_files(found, places) if odds >= _WORTH_READING] if places[1:] else []
    # The best place of all comes first, even where another file is likelier to be worth reading.
    others = [each for each in files if each.path != places[0].path]
    cited = list(dict.fromkeys([*places[:1], *others, *worthy]))[: limit - len(sections)]
    citations = [cite_place(catalog, each, found.code) for each in cited]
    citations += [cite_section(found, each) for each in sections]
    if not cited or _odds_of_file(places, cited[0].path) < _LEAST_SHARE:
        if sections:
            return Answer(
                "answered", [_section_line(sections[0], 1)], (citations[-1],), confidence=_SECTION_COVERS
            )
        return format.not_recorded(
            catalog, "Nothing in the code or the documents surely fits this.", citations, limit
        )

    def described(place: Place) -> list[Piece]:
        number = next((at for at, each in enumerate(cited, 1) if place_key(each) == place_key(place)), None)
        return _described(place, citations[number - 1] if number else None, number)

    steps = steps_around(found, [*worthy[:_LIKELY_STEPS], *cited])
    lines = [
        Line.of(f"{number}. ", *described(step.place), f" {_link(found, step)}")
        for number, step in enumerate(steps if steps[1:] else (), 1)
    ]
    shown = {place_key(step.place) for step in steps} if lines else set()
    if place_key(cited[0]) not in shown:
        lines.insert(0, Line.of("See ", *described(cited[0])))
    lines += [Line.of("See also ", *described(each)) for each in cited[1:] if place_key(each) not in shown]
    lines += [_section_line(sections[0], len(citations))] if sections else []
    return Answer(
        "answered",
        lines,
        tuple(citations),
        confidence=min(_odds_of_file(places, cited[0].path), _MOST_CONFIDENCE),
    )


def _link(found: Retrieval, step: Step) -> str:
    if step.caller:
        return f"Reached from line {step.line} of step {step.caller}." if step.line else ""
    entries = found.graph.edges_to([place_key(step.place)], ["HANDLED_BY"])
    return f"It handles `{entries[0].source.partition(':')[2]}`." if entries else ""


def _odds_of_file(places: list[Place], path: str) -> float:
    return sum(each.score for each in places if each.path == path)


def _described(place: Place, citation: Citation | None, number: int | None) -> list[Piece]:
    name = place_name(place)
    line = citation.lines[0] if citation and citation.lines and name == place.path else place.start
    where = f"{place.path}:{line}" if name == place.path else f"`{name}` in {place.path}:{line}"
    if place.symbol and place.symbol.is_constant and 0 < len(place.symbol.signature) <= _LONGEST_VALUE:
        where = where.replace(f"`{name}`", f"`{place.symbol.signature}`", 1)
    summary = opening(place.symbol.doc) if place.symbol else ""
    told = f"{where}: “{format.flowing(summary)}”" if summary else f"{where}."
    return [told, " ", number] if number else [told]


def _section_line(section: Evidence, number: int) -> Line:
    return Line.of(f"The documents have a section on it, {section_name(section)} ", number, ".")
