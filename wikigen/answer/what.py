"""What a term means: from the glossary, the documents, or the doc of the code that bears its name."""

from collections.abc import Iterator
from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.areas import main_places
from wikigen.answer.code_search import Place, cite_place
from wikigen.answer.conversation import label_of
from wikigen.answer.offers import CandidateAnswer, rank_offers
from wikigen.answer.place_ranking import rank_places
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import find_sections
from wikigen.answer.where_how import answer_where
from wikigen.git.roles import is_readme
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.code import Symbol
from wikigen.model.evidence import Citation, Evidence
from wikigen.reasons.passages import best_passage, opening
from wikigen.text.sentences import sentences
from wikigen.text.tokens import terms

_LEAST_FIT = 0.55
_LEAST_ODDS = 0.15
_SURE = 0.85
_WORTH_CITING = 0.5
_LONGEST = 420  # characters
_SECTIONS = 12
_PLACES = 15


def answer_what(found: Retrieval, pointed_at: Target | None, limit: int) -> Answer:
    catalog = found.catalog
    if pointed_at or found.query.is_about_the_project:
        ranked = [
            (each, _SURE) for each in (_of_target(found, pointed_at) if pointed_at else _of_readme(found, ""))
        ]
    else:
        ranked = rank_offers(found, "definition", definitions(found))
    if not ranked or (ranked[0][1] < _LEAST_ODDS and not ranked[0][0].sort.startswith("named")):
        nearest = answer_where(
            found, main_places(found, pointed_at) if pointed_at else rank_places(found), limit
        )
        leads = [*(each.citation for each, _ in ranked[:2]), *nearest.citations, *nearest.leads]
        if pointed_at and nearest.citations:
            undescribed = Line.of(f"No doc describes {label_of(catalog, pointed_at)}.")
            return (
                nearest
                if pointed_at.form == "lines"
                else replace(nearest, lines=[undescribed, *nearest.lines])
            )
        return format.not_recorded(catalog, "No definition of this was found.", leads, limit)
    chosen = [each for each, odds in ranked[: min(limit, 3)] if odds >= _WORTH_CITING * ranked[0][1]]
    lines = [Line.of(each.words, " ", number) for number, each in enumerate(chosen[:2], 1)]
    return Answer("answered", lines, tuple(each.citation for each in chosen), confidence=ranked[0][1])


def definitions(found: Retrieval) -> list[CandidateAnswer]:
    return [*_of_glossary(found), *_of_code(found), *_of_sections(found)]


def _fit(found: Retrieval, name: str) -> float:
    """How nearly the name and the question's subject are the same words."""
    own = [term for word in name.split() for term in terms(word)[len(terms(word)) > 2 :]]
    asked = sum(term in found.query.terms for term in own) / max(len(own), 1)
    return found.said.coverage(Terms.of(name)) * (0.4 + 0.6 * asked)


def _of_glossary(found: Retrieval) -> Iterator[CandidateAnswer]:
    page = found.catalog.pages.get("glossary")
    for term, citations in page.answers.items() if page else ():
        if citations[0].kind == "doc" and (fit := _fit(found, term)):
            yield CandidateAnswer(
                1.25 * fit,
                "term",
                f"{term}: “{format.flowing(citations[0].quote)}” ({citations[0].ref})",
                citations[0],
            )


def _of_code(found: Retrieval) -> Iterator[CandidateAnswer]:
    catalog = found.catalog
    spelt = found.query.subject.lower().replace(" ", "")
    symbols = [
        *catalog.symbols.many(found.named).values(),
        *catalog.symbols_named.get(spelt),
        *catalog.symbols_named.get(spelt.removesuffix("s")),
    ]
    symbols += [each for name in found.query.names for each in catalog.resolver.constants(name)]
    symbols += [each.symbol for each in rank_places(found)[:_PLACES] if each.symbol]
    for symbol in (each for each in dict.fromkeys(symbols) if each.kind != "constructor"):
        is_named = symbol.name in found.query.names or symbol.id in found.named
        name = symbol.name.partition(".")[0] if symbol.is_file else symbol.name
        fit = max(_fit(found, name), float(name.lower() in (spelt, spelt.removesuffix("s"))))
        merit = 1.15 if is_named else fit * (1.0 if symbol.label == "Class" else 0.75)
        merit *= (1.0 if symbol.doc else 0.8) * (1.0 if catalog.roles[symbol.path] == "product" else 0.6)
        sort = f"{'documented' if symbol.doc else 'bare'} {symbol.label}"
        yield CandidateAnswer(
            merit + 0.01 * symbol.public,
            f"named {symbol.label}" if is_named else sort,
            *_defined(found, symbol),
        )
    for name in found.query.names:
        for node in found.graph.nodes([f"setting:{name}"]):
            if node.path and node.lines and (described := node.details.get("description")):
                yield CandidateAnswer(
                    1.2,
                    "named Class",
                    f"`{name}` is a setting: “{described}”",
                    cite_place(catalog, Place(node.path, *node.lines, None, 1.0), found.code),
                )


def _defined(found: Retrieval, symbol: Symbol) -> tuple[str, Citation]:
    head = Place(symbol.path, symbol.start, min(symbol.end, symbol.start + 11), symbol, 1.0)
    told = f"`{symbol.node_id.short}` is a {symbol.kind or symbol.label.lower()}"
    told += "" if symbol.is_file else f" in {symbol.path}"
    words = _first_sentences(symbol.doc)
    return (f"{told}: “{format.flowing(words)}”" if words else f"{told}. It has no doc."), cite_place(
        found.catalog, head, found.code
    )


def _of_sections(found: Retrieval) -> Iterator[CandidateAnswer]:
    for score, section in find_sections(found)[:_SECTIONS]:
        fit = max(
            _fit(found, section.title),
            0.9 * _fit(found, section.ref.rpartition("/")[0].rpartition("/")[2]) * is_readme(section.ref),
        )
        words = (
            _first_sentences(section.text)
            if fit >= _LEAST_FIT
            else opening(best_passage(section.text, found.query.terms))
        )
        if words:
            sort = "titled section" if fit >= _LEAST_FIT else "section"
            yield CandidateAnswer(
                max(1.05 * fit + 0.05 * score, 0.6 * min(score, 1.0)), sort, *_quoted(section, words)
            )
    folders = (path.rpartition("/")[0] for path in found.catalog.roles if is_readme(path) and "/" in path)
    for folder in (each for each in folders if _fit(found, each.rpartition("/")[2]) >= _LEAST_FIT):
        yield from _of_readme(found, folder)


def _of_readme(found: Retrieval, folder: str) -> Iterator[CandidateAnswer]:
    paths = [path for path in found.catalog.roles if is_readme(path) and path.rpartition("/")[0] == folder]
    sections = (each for path in paths[:1] for each in found.catalog.evidence_from.get(path))
    for section in sections:
        if words := _first_sentences(section.text):
            yield CandidateAnswer(1.0, "titled section", *_quoted(section, words))
            return


def _of_target(found: Retrieval, target: Target) -> Iterator[CandidateAnswer]:
    kind, _, name = target.node.partition(":")
    if target.form == "page" and kind in ("overview", "package"):
        yield from _of_readme(found, name)
    symbol = found.catalog.symbols.get(target.node) or found.catalog.symbols.get(target.path)
    if symbol and symbol.doc and target.form != "lines":
        yield CandidateAnswer(0.9, f"named {symbol.label}", *_defined(found, symbol))


def _quoted(section: Evidence, words: str) -> tuple[str, Citation]:
    return f"“{format.flowing(words)}” ({section.ref})", section.cite(words)


def _first_sentences(text: str) -> str:
    found = [
        each
        for each in sentences(text[: 8 * _LONGEST])
        if "<" not in each.words[:1] and "![" not in each.words
    ]
    own = [each for each in found if each.paragraph == found[0].paragraph]
    ends = [each.end for each in own if each.end - found[0].start <= _LONGEST] or [
        each.end for each in own[:1]
    ]
    return text[found[0].start : ends[-1]] if ends else ""
