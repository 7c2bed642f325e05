"""From a question in any words to an answer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.abstention import Picker, Verdict, judge, worth_citing
from wikigen.answer.areas import area_by_purpose, main_places, named_area
from wikigen.answer.changes import answer_changes, needs_no_subject
from wikigen.answer.code_search import Place, cite_place, line_scores, place_of
from wikigen.answer.commands import answer_run, names_only_a_task
from wikigen.answer.conversation import in_conversation, label_of
from wikigen.answer.corrections import corrected
from wikigen.answer.evidence_ranking import candidates
from wikigen.answer.evidence_search import find_evidence
from wikigen.answer.excerpt_ranking import closely_ranked
from wikigen.answer.history_facts import answer_from_history
from wikigen.answer.noted import NotedQuestion
from wikigen.answer.part_reasons import explain_target
from wikigen.answer.place_ranking import is_met_in_small_repository, on_topic_probability, rank_places
from wikigen.answer.precedents import answer_add
from wikigen.answer.premises import never_mentioned, unknown_names
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import Query
from wikigen.answer.quoted import answer_about_ticket, answer_at, quoted_lines, target_at
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.targets import target_of, target_of_name
from wikigen.answer.what import answer_what
from wikigen.answer.when import answer_when
from wikigen.answer.where_how import answer_how, answer_where
from wikigen.answer.who import answer_who
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line, Question, Target
from wikigen.model.code import Symbol
from wikigen.model.evidence import Citation
from wikigen.reasons.line_reasons import NAMED
from wikigen.text.resolver import looks_like_code

_NO_SUBJECT = "The question does not say what it is about; name the code or what it does."
_NOT_ABOUT_IT = "This does not seem to be a question about the repository, which is all that wikigen knows."
_ON_SUBJECT, _SURELY_ON_SUBJECT = 0.4, 0.9
_LEAST_PLACE = 0.2
_LONGEST_TERM = 6  # words
_FAINT_REASON, _HAS_THE_SUBJECT, _CLEAR_PLACE = 0.35, 0.6, 0.15
_CODE_NOUN = re.compile(r"(?i)\b(?:method|function|class|module|decorator|attribute|property|test)\b")
_ABOUT_A_CONSTANT = "constant value define defined definition declare declared set find mean"


def answer_question(
    store: PublishedBuild, question: Question, limit: int, pick: Picker | None = None
) -> Answer:
    query, pointed_at = in_conversation(question, store.catalog.name)
    answer = _answer(store, query, pointed_at, question.focus, limit, pick)
    if store.catalog.retracted and query.intent != "why":
        found = Retrieval(store, query, pointed_at or question.focus)
        answer = NotedQuestion(found, pointed_at).cleared(answer)
    subject = label_of(store.catalog, pointed_at) if pointed_at else answer.subject or query.subject
    return replace(answer, subject=subject)


def _answer(
    store: PublishedBuild,
    query: Query,
    pointed_at: Target | None,
    focus: Target | None,
    limit: int,
    pick: Picker | None,
) -> Answer:
    if pointed_at and query.intent == "why":
        return explain_target(store, pointed_at, limit)
    if query.intent != "why" and (ticket := answer_about_ticket(store, query.text, limit)):
        return ticket
    if query.intent not in ("why", "add", "run") and (lines := quoted_lines(store, query.text, limit)):
        if query.intent not in ("who", "when", "changed"):
            return answer_at(store, lines)
        pointed_at = target_at(store, lines[0])
    if not pointed_at and (fact := answer_from_history(store.catalog, query)):
        return fact
    needs_subject = query.intent not in ("who", "changed", "run", "off") and not query.is_about_the_project
    if needs_subject and not (query.terms or pointed_at):
        return Answer("not_recorded", [Line.of(_NO_SUBJECT)])
    found = Retrieval(store, query, pointed_at or focus)
    # What sounds like small talk may be this repository's very business.
    if query.intent == "off" and (found.named or on_topic_probability(found) >= _SURELY_ON_SUBJECT):
        found = Retrieval(store, query := replace(query, intent=query.intent_if_on_topic), focus)
    if correction := corrected(found):
        return correction
    if query.intent == "why":
        return _answer_why(store, found, limit, pick)
    if query.is_about_the_project:
        return answer_what(found, None, limit)
    if not pointed_at and (refusal := _off_the_subject(found, limit)):
        return refusal
    match query.intent:
        case "who":
            return answer_who(found, pointed_at, limit)
        case "when":
            return answer_when(found, pointed_at, limit)
        case "changed":
            return answer_changes(found, pointed_at, limit)
        # "What is the link between this and that?" is too long to be asking for a definition.
        case "what" if len(query.subject.split()) <= _LONGEST_TERM:
            return answer_what(found, pointed_at, limit)
        case "add":
            return answer_add(found, limit)
        case "run":
            return answer_run(found, limit)
        case "how" if pointed_at and (main := main_places(found, pointed_at)):
            return answer_how(found, main, limit)
    targets = [pointed_at] if pointed_at and pointed_at.path else map(target_of, _sole_constants(found))
    places = [place_of(store.catalog, one) for one in targets] or rank_places(found)
    places = closely_ranked(found, places)
    return (answer_where if query.intent == "where" else answer_how)(found, places, limit)


def _off_the_subject(found: Retrieval, limit: int) -> Answer | None:
    query = found.query
    if query.intent == "off":
        return Answer("not_recorded", [Line.of(_NOT_ABOUT_IT)], lacks_its_subject=True)
    # The words of "How do I run the tests?" or "What changed in 2.0?" need not stand in the repository.
    is_general = not query.terms or (query.intent == "run" and names_only_a_task(query))
    is_general = is_general or (query.intent == "changed" and needs_no_subject(query))
    if is_general or _names_code(found) or named_area(found) or on_topic_probability(found) >= _ON_SUBJECT:
        return None
    if query.intent in ("who", "when", "changed") and area_by_purpose(found):
        return None
    if is_met_in_small_repository(found):
        return None
    strangers = unknown_names(found)
    statement = (
        never_mentioned(strangers) if strangers else "Nothing in the repository seems to be about this."
    )
    leads = [
        cite_place(found.catalog, each, found.code) for each in rank_places(found)[: 0 if strangers else 2]
    ]
    return replace(
        format.not_recorded(found.catalog, statement, leads, limit), lacks_its_subject=bool(strangers)
    )


def _names_code(found: Retrieval) -> bool:
    return any(map(looks_like_code, found.called))


def _answer_why(store: PublishedBuild, found: Retrieval, limit: int, pick: Picker | None) -> Answer:
    constants = [target_of(constant) for constant in _sole_constants(found)]
    if target := constants[0] if len(constants) == 1 else _sole_subject(found):
        return explain_target(store, target, limit)

    noted = NotedQuestion(found)
    places = noted.places
    hits = [hit for hit in find_evidence(found, places) if not noted.is_retracted(hit.evidence)]
    verdict = judge(found, candidates(found, hits), pick)
    stated = [one.finding for one in worth_citing(found, verdict)] if verdict.is_stated else []
    if note := noted.note(stated[0].evidence if stated else None):
        answer = format.answered(store.catalog, [format.Finding(note, note.text), *stated], limit, spoken=1)
        return replace(answer, confidence=max(verdict.confidence, NAMED), note_target=noted.target(note))
    if stated:
        answer = format.answered(store.catalog, stated, limit, spoken=1, closing=verdict.remark)
    else:
        place = places[0] if places and places[0].score >= _LEAST_PLACE else None
        statement = f"wikigen found no reason for this. {verdict.remark}".strip()
        leads = _leads(found, place, verdict)
        answer = format.not_recorded(store.catalog, statement, leads, limit, place.path if place else None)
    return replace(
        noted.cleared(answer),
        confidence=verdict.confidence,
        lacks_its_subject=verdict.lacks_its_subject,
        note_target=None
        if verdict.lacks_its_subject
        else noted.target(stated[0].evidence if stated else None),
    )


def _sole_subject(found: Retrieval) -> Target | None:
    """A question that is only a name, as in "Why does `retry` exist?", is one for `wikigen why`."""
    if len(found.named) != 1 or found.query.terms_beyond(list(found.called)):
        return None
    [key] = found.named
    symbol = found.catalog.symbols.get(key)
    if symbol and symbol.is_definition:
        return target_of_name(found.catalog, symbol)
    return Target(key, key, None, "file")


def _sole_constants(found: Retrieval) -> list[Symbol]:
    """What the name may mean in a question that is only a constant's name, as "Where is MAX_AGE set?" is."""
    query, resolver = found.query, found.catalog.resolver
    if found.named or len(query.names) != 1 or query.terms_beyond([*query.names, _ABOUT_A_CONSTANT]):
        return []
    named = {constant.id: constant for constant in resolver.constants(query.names[0])}
    return [named[key] for key in resolver.preferring_product({key: one.path for key, one in named.items()})]


def _describes_code(found: Retrieval) -> bool:
    return not unknown_names(found) and (_names_code(found) or bool(_CODE_NOUN.search(found.query.text)))


def _leads(found: Retrieval, place: Place | None, verdict: Verdict) -> Iterator[Citation]:
    """Citations to follow up: the closest evidence, the commit that introduced the code, and the code."""
    # If the question describes some code and no passage has its subject, that code is the better start.
    nearest = "".join(f"{one.finding.evidence.title} {one.finding.quote}" for one in verdict.candidates[:1])
    is_faint = (
        verdict.confidence < _FAINT_REASON and found.said.coverage(Terms.of(nearest)) < _HAS_THE_SUBJECT
    )
    if is_faint and _describes_code(found) and (places := rank_places(found)):
        odds = sum(each.score for each in places if each.path == places[0].path)
        yield from [cite_place(found.catalog, places[0], found.code)] if odds >= _CLEAR_PLACE else []
    yield from (format.citation_of(one.finding) for one in verdict.candidates)
    if place:
        scores = line_scores(found.catalog, place, found.code)
        line = max(scores, key=scores.__getitem__, default=place.start)
        runs = found.catalog.lineage.get(place.path) or ()
        origin = next((run.commits[0] for run in runs if run.start <= line <= run.end and run.commits), "")
        if lead := format.commit_lead(found.catalog, origin):
            yield lead
        yield cite_place(found.catalog, place, found.code)
