"""Who, when, what and why, asked of the commit, the decision or the thread that the reader has open."""

from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.conversation import label_of
from wikigen.answer.question import Query
from wikigen.answer.releases import first_release_sentence
from wikigen.learned import STATED
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.evidence import Evidence
from wikigen.reasons.passages import best_passage
from wikigen.storage.catalog import Catalog

_CONFIDENCE = 0.95  # The answer is read off the record.
_MOST_PEOPLE = 8


def answer_about_record(catalog: Catalog, query: Query, target: Target | None, limit: int) -> Answer | None:
    """None for any other target, and for a question that is about the record's code."""
    if target is None or target.form != "page" or not (items := _messages(catalog, target.node)):
        return None
    label, first = label_of(catalog, target), items[0]
    opening = format.Finding(first, best_passage(first.text))
    if query.intent == "why" and target.node.startswith("thread:"):
        return explain_record(catalog, target, limit)
    if query.intent == "who" and first.author:
        line = Line.of(
            f"{first.author} wrote {format.source_name(first)}{_on(first)} ", 1, ". ", _others(items)
        )
    elif query.intent == "when" and first.date:
        line = Line.of(f"On {first.date}, in {format.source_name(first)} ", 1, ". ", _release(catalog, items))
    elif query.intent == "what":
        credit = ", ".join(filter(None, [format.source_name(first), first.author, first.date]))
        line = Line.of(f"“{format.flowing(first.title or label)}” ({credit}) ", 1)
    else:
        return None
    return Answer("answered", [line], (format.citation_of(opening),), confidence=_CONFIDENCE)


def _messages(catalog: Catalog, node: str) -> list[Evidence]:
    """The one that opens the record comes first."""
    kind, _, name = node.partition(":")
    if kind == "decision" and (decision := catalog.decisions.get(name)):
        items = list(catalog.evidence.many(decision.evidence).values())
        main = decision.id if decision.origin == "adr" else next((one.ref for one in decision.citations), "")
        return sorted(items, key=lambda item: item.ref != main)
    if kind == "commit":
        return list(catalog.evidence.many([name]).values())
    return catalog.evidence_from.get(name) if kind == "thread" else []


def explain_record(catalog: Catalog, target: Target, limit: int) -> Answer | None:
    """The reason for a commit, a decision or a thread. None for any other page."""
    kind, _, name = target.node.partition(":")
    items = catalog.evidence_for_commit.get(name) if kind == "commit" else _messages(catalog, target.node)
    if not items and not (kind == "commit" and catalog.commits.get(name)):
        return None
    if kind == "thread":
        items += catalog.evidence.many(commit for item in items for commit in item.explains).values()
    items = sorted(items, key=lambda item: -item.strength * item.relevance)
    if kind == "decision" and (decision := catalog.decisions.get(name)):
        # The answer agrees with the decision's page.
        stated = [item for item in items if decision.reason and item.reason == decision.reason.quote]
    else:
        stated = [item for item in items if item.reason and item.strength * item.relevance >= STATED]
    if stated:
        findings = (format.Finding(item, item.reason) for item in stated)
        answer = format.answered(catalog, findings, limit, spoken=1)
        return replace(answer, confidence=stated[0].strength * stated[0].relevance)
    leads = (
        format.citation_of(format.Finding(item, item.reason or best_passage(item.text))) for item in items
    )
    statement = f"wikigen found no reason for “{label_of(catalog, target)}”."
    return format.not_recorded(catalog, statement, leads, limit)


def _on(item: Evidence) -> str:
    return f" on {item.date}" if item.date else ""


def _others(items: list[Evidence]) -> str:
    names = list(dict.fromkeys(item.author for item in items if item.author))[1 : _MOST_PEOPLE + 1]
    return f"Others who took part: {', '.join(names)}." if names else ""


def _release(catalog: Catalog, items: list[Evidence]) -> str:
    changes = catalog.changes.many(items[0].explains).values()
    return next((first_release_sentence(catalog, change.commit) for change in changes if change.release), "")
