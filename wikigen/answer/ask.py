"""From a question in any words to an answer."""

from collections.abc import Iterator

from wikigen.answer import format
from wikigen.answer.abstention import judge
from wikigen.answer.code_search import Place, cite_place, find_places, line_scores, place_of
from wikigen.answer.evidence_ranking import Candidate, rank_evidence
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import read_question
from wikigen.answer.quote_choice import quote_reason
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.where_how import describe
from wikigen.answer.why import explain
from wikigen.model.answers import Answer, Line, Question, Target
from wikigen.model.evidence import Citation

_NEARLY_AS_GOOD = 1.0  # a second finding is put into words too if its score is within this of the best
_LEAST_LEAD = 0.25
_LEAST_PLACE = 0.2


def answer_question(store: PublishedBuild, question: Question, limit: int) -> Answer:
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
    if query.intent != "why":
        return describe(
            found, [place_of(store.catalog, pointed_at)] if pointed_at else find_places(found), limit
        )
    if target := _sole_subject(found):
        return explain(store, target, limit)

    places = find_places(found)
    ranked = rank_evidence(found, places)
    verdict = judge(found, ranked)
    if not verdict.cited:
        place = places[0] if places and places[0].score >= _LEAST_PLACE else None
        statement = f"No reason for this is recorded. {verdict.remark}".strip()
        leads = _leads(found, place, ranked, limit)
        return format.not_recorded(store.catalog, statement, leads, limit, place.path if place else None)

    order = verdict.cited
    findings = (format.Finding(*quote_reason(found, candidate.evidence)) for candidate in order)
    has_second = len(order) > 1 and order[1].score >= order[0].score - _NEARLY_AS_GOOD
    spoken = 2 if has_second and order[1].evidence.reason else 1
    return format.answered(store.catalog, findings, limit, spoken=spoken, closing=verdict.remark)


def _sole_subject(found: Retrieval) -> Target | None:
    """A question that is only a name, as in "Why does `retry` exist?", is one for `wikigen why`."""
    if len(found.named) != 1 or found.query.asks_beyond(list(found.called)):
        return None
    [key] = found.named
    symbol = found.catalog.symbols.get(key)
    if symbol and symbol.is_definition:
        return Target(key, symbol.path, (symbol.start, symbol.end), "symbol")
    return Target(key, key, None, "file")


def _leads(found: Retrieval, place: Place | None, ranked: list[Candidate], limit: int) -> Iterator[Citation]:
    """Citations to follow up: the commit that introduced the code, the code, and the closest evidence."""
    if place:
        scores = line_scores(found.catalog, place, found.code)
        line = max(scores, key=scores.__getitem__, default=place.start)
        runs = found.catalog.lineage.get(place.path) or ()
        origin = next((run.commits[0] for run in runs if run.start <= line <= run.end and run.commits), "")
        if lead := format.commit_lead(found.catalog, origin):
            yield lead
        yield cite_place(found.catalog, place, found.code)
    for candidate in ranked[:limit]:
        item, quote = quote_reason(found, candidate.evidence)
        if quote and candidate.signals.sibling_match >= _LEAST_LEAD:
            yield item.cite(quote)
