"""Answers to "where" and "how": the code, and what the documents say of it."""

import math

from wikigen.answer import format
from wikigen.answer.code_search import Place, cite_place, place_name
from wikigen.answer.premises import never_mentioned, unknown_names
from wikigen.answer.retrieval import Retrieval
from wikigen.model.answers import Answer, Line
from wikigen.model.evidence import Citation, Evidence
from wikigen.reasons.passages import best_passage, opening

Scored = tuple[float, Place | Evidence]

_CANDIDATES = 200
_LEAST_SCORE = 0.24
_WORTH_CITING = 0.5  # a result is cited if it has at least this share of the best score
_WORTH_SAYING = 0.85
_CLEAR_LEAD = 0.08  # A result that scores this much more than another has e times its odds.
_MOST_CONFIDENCE = 0.9
_MOST_SECTIONS = 2
_MEANING_WEIGHT = 0.8
_TITLE_WEIGHT = 0.2
_OVERVIEWS = ("readme", "readme.md", "readme.rst", "readme.txt", "readme.adoc")


def describe(found: Retrieval, places: list[Place], limit: int) -> Answer:
    query, catalog = found.query, found.catalog
    is_pointed_at = query.points and found.focus is not None
    is_located = query.intent == "where" and places and places[0].score >= _LEAST_SCORE
    sections = [] if is_pointed_at or is_located else _sections(found)
    scored = _best_of_each_file([*((place.score, place) for place in places), *sections])
    chosen = [(score, item) for score, item in scored[:limit] if score >= _WORTH_CITING * scored[0][0]]
    citations = tuple(_cite(found, item) for _, item in chosen)

    if strangers := unknown_names(found):
        return format.not_recorded(catalog, never_mentioned(strangers), citations, limit)
    if not chosen or chosen[0][0] < _LEAST_SCORE:
        return format.not_recorded(
            catalog, "Nothing in the code or the documents fits this.", citations, limit
        )
    spoken = [item for score, item in chosen[:2] if score >= _WORTH_SAYING * chosen[0][0]]
    lines = [Line.of(_statement(item, citations[place]), " ", place + 1) for place, item in enumerate(spoken)]
    return Answer("answered", lines, citations, confidence=1.0 if is_pointed_at else _confidence(scored))


def _confidence(scored: list[Scored]) -> float:
    """The first result's share of the odds, among all results and the chance that none is right.

    Too few such questions are labelled to calibrate this.
    """
    odds = [
        math.exp((score - scored[0][0]) / _CLEAR_LEAD)
        for score in (*(pair[0] for pair in scored), _LEAST_SCORE)
    ]
    return round(min(1 / sum(odds), _MOST_CONFIDENCE), 4)


def _best_of_each_file(scored: list[Scored]) -> list[Scored]:
    """The best result from each file or source, so that one file cannot fill the answer."""
    best: dict[str, Scored] = {}
    for score, item in sorted(scored, key=lambda pair: -pair[0]):
        best.setdefault(item.path if isinstance(item, Place) else item.ref, (score, item))
    return list(best.values())


def _sections(found: Retrieval) -> list[tuple[float, Evidence]]:
    catalog, said = found.catalog, found.said
    if found.query.is_about_the_project:
        readme = next((path for path in catalog.roles if path.lower() in _OVERVIEWS), "")
        return [(2.0, item) for item in catalog.evidence_from.get(readme)[:1]]
    near = found.near("evidence")
    # A section's id is its file's path and then its heading.
    keys = [key for key in (*said.best(_CANDIDATES), *near) if key.partition("#")[0] in catalog.roles]
    rows = said.rows(keys)
    scored = []
    for key, item in catalog.evidence.many(rows).items():
        if item.traits.cited_as in ("doc", "adr") and item.standing != "outdated":
            by_words = said.score(rows[key]) + _TITLE_WEIGHT * said.coverage(rows[key].heading)
            # Only sections that give a reason have vectors.
            scored.append((by_words + _MEANING_WEIGHT * near.get(key, max(found.far, by_words / 2)), item))
    return sorted(scored, key=lambda pair: (-pair[0], pair[1].id))[:_MOST_SECTIONS]


def _cite(found: Retrieval, item: Place | Evidence) -> Citation:
    if isinstance(item, Place):
        return cite_place(found.catalog, item, found.code)
    return item.cite(_instructions(item.text) or best_passage(item.text, found.query.terms))


def _instructions(text: str) -> str:
    """A short section is quoted whole, since the commands that answer a "how" are not prose."""
    return text.strip() if len(text) <= 600 else ""


def _statement(item: Place | Evidence, citation: Citation) -> str:
    if isinstance(item, Evidence):
        return f"“{format.flowing(opening(citation.quote) or citation.quote)}” ({item.ref})"
    name = place_name(item)
    lines = citation.lines or (item.start, item.end)
    where = f"{item.path}, line {lines[0]}" if name == item.path else f"{name} in {item.path}"
    summary = opening(item.symbol.doc) if item.symbol else ""
    return f"See {where}: “{format.flowing(summary)}”" if summary else f"See {where}."
