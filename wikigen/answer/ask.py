"""From a question in any words to an answer."""

from collections.abc import Iterator
from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.abstention import Picker, Verdict, judge, worth_citing
from wikigen.answer.code_search import Place, cite_place, find_places, line_scores, place_of
from wikigen.answer.evidence_ranking import candidates
from wikigen.answer.evidence_search import find_evidence
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import read_question
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.targets import target_of
from wikigen.answer.where_how import describe
from wikigen.answer.why import explain
from wikigen.model.answers import Answer, Line, Question, Target
from wikigen.model.code import Symbol
from wikigen.model.evidence import Citation

_LEAST_PLACE = 0.2
_ABOUT_A_CONSTANT = "constant value define defined definition declare declared set find mean"


def answer_question(
    store: PublishedBuild, question: Question, limit: int, pick: Picker | None = None
) -> Answer:
    query = read_question(question, store.catalog.name)
    pointed_at = question.focus if query.points else None
    if pointed_at and query.intent == "why":
        return explain(store, pointed_at, limit)
    if not (query.terms or pointed_at or query.is_about_the_project):
        return Answer(
            "not_recorded",
            [Line.of("The question does not say what it is about; name the code or what it does.")],
        )
    found = Retrieval(store, query, question.focus)
    constants = [target_of(constant) for constant in _sole_constants(found)]
    if query.intent != "why":
        known = [place_of(store.catalog, one) for one in ([pointed_at] if pointed_at else constants)]
        return describe(found, known or find_places(found), limit)
    if target := constants[0] if len(constants) == 1 else _sole_subject(found):
        return explain(store, target, limit)

    places = find_places(found)
    verdict = judge(found, candidates(found, find_evidence(found, places)), pick)
    if verdict.is_stated:
        findings = (one.finding for one in worth_citing(found, verdict))
        answer = format.answered(store.catalog, findings, limit, spoken=1, closing=verdict.remark)
    else:
        place = places[0] if places and places[0].score >= _LEAST_PLACE else None
        statement = f"wikigen found no reason for this. {verdict.remark}".strip()
        leads = _leads(found, place, verdict)
        answer = format.not_recorded(store.catalog, statement, leads, limit, place.path if place else None)
    return replace(answer, confidence=verdict.confidence, lacks_its_subject=verdict.lacks_its_subject)


def _sole_subject(found: Retrieval) -> Target | None:
    """A question that is only a name, as in "Why does `retry` exist?", is one for `wikigen why`."""
    if len(found.named) != 1 or found.query.terms_beyond(list(found.called)):
        return None
    [key] = found.named
    symbol = found.catalog.symbols.get(key)
    if symbol and symbol.is_definition:
        return target_of(symbol)
    return Target(key, key, None, "file")


def _sole_constants(found: Retrieval) -> list[Symbol]:
    """What the name may mean in a question that is only a constant's name, as "Where is MAX_AGE set?" is."""
    query, resolver = found.query, found.catalog.resolver
    if found.named or len(query.names) != 1 or query.terms_beyond([*query.names, _ABOUT_A_CONSTANT]):
        return []
    named = {constant.id: constant for constant in resolver.constants(query.names[0])}
    return [named[key] for key in resolver.preferring_product({key: one.path for key, one in named.items()})]


def _leads(found: Retrieval, place: Place | None, verdict: Verdict) -> Iterator[Citation]:
    """Citations to follow up: the closest evidence, the commit that introduced the code, and the code."""
    yield from (format.citation_of(one.finding) for one in verdict.candidates)
    if place:
        scores = line_scores(found.catalog, place, found.code)
        line = max(scores, key=scores.__getitem__, default=place.start)
        runs = found.catalog.lineage.get(place.path) or ()
        origin = next((run.commits[0] for run in runs if run.start <= line <= run.end and run.commits), "")
        if lead := format.commit_lead(found.catalog, origin):
            yield lead
        yield cite_place(found.catalog, place, found.code)
