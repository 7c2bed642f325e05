"""Why any target is as it is: code, a part of the application, or the subject of a page."""

from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.conversation import label_of
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import target_of
from wikigen.answer.why import explain
from wikigen.learned import STATED
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.ids import PartId
from wikigen.reasons.passages import best_passage
from wikigen.text.tokens import terms

_MOST_PLACES = 6
_FEW_PARTS = 3


def explain_target(store: PublishedBuild, target: Target, limit: int) -> Answer:
    """A part's reason may stand at its declaration, at its handler, or where it is first made or read."""
    if target.form == "page":
        return _of_page(store, target, limit)
    first = explain(store, target, limit)
    part = PartId.parse(target.node)
    if part is None or not target.lines:
        return first
    declared = f"`{part.name}` is declared at {target.path}:{target.lines[0]}."
    if _is_for_many(store, first, part):
        statement = f"wikigen found no reason for `{part.name}` itself; it came with several others."
        first = format.not_recorded(store.catalog, statement, first.citations, limit)
    if first.status == "answered":
        return replace(first, lines=[Line.of(declared), *first.lines])
    handlers = store.catalog.symbols.many(
        edge.target for edge in store.graph.edges_from([target.node], ["HANDLED_BY"])
    )
    others = [
        (f"its handler `{each.name}`", target_of(each)) for each in handlers.values() if each.is_definition
    ]
    for place in (store.catalog.parts.get(target.node) or [])[1:_MOST_PLACES]:
        others.append((str(place), Target(place.path, place.path, (place.start, place.end), "lines")))
    for name, other in others:
        answer = explain(store, other, limit)
        if answer.status == "answered" and not _is_for_many(store, answer, part):
            return replace(
                answer, lines=[Line.of(f"{declared} A reason is recorded for {name}:"), *answer.lines]
            )
    return replace(first, lines=[*first.lines, Line.of(declared)])


def _is_for_many(store: PublishedBuild, answer: Answer, part: PartId) -> bool:
    """The commit that lists twenty settings in an example file does not say why any one of them exists."""
    cited = answer.citations[0] if answer.citations else None
    change = store.catalog.changes.get(cited.ref) if cited and part.label == "Setting" else None
    if not (cited and change) or set(terms(part.name)) & set(terms(f"{change.subject} {cited.quote}")):
        return False
    return len(change.parts) > _FEW_PARTS or all(".env" in path for path in change.paths)


def _of_page(store: PublishedBuild, target: Target, limit: int) -> Answer:
    catalog, name = store.catalog, target.node.partition(":")[2]
    decision = catalog.decisions.get(name) if target.node.startswith("decision:") else None
    if decision or catalog.commits.get(name):
        items = (
            list(catalog.evidence.many(decision.evidence).values())
            if decision
            else catalog.evidence_for_commit.get(name)
        )
        stated = decision.reason.quote if decision and decision.reason else None
        explaining = [
            each
            for each in items
            if each.reason
            and (each.reason == stated if decision else each.strength * each.relevance >= STATED)
        ]
        if explaining:
            best = sorted(explaining, key=lambda each: -each.strength)
            answer = format.answered(
                catalog, (format.Finding(each, each.reason) for each in best), limit, spoken=1
            )
            return replace(answer, confidence=best[0].strength)
        leads = [format.citation_of(format.Finding(each, best_passage(each.text))) for each in items]
        return format.not_recorded(
            catalog, f"wikigen found no reason for “{label_of(catalog, target)}”.", leads, limit
        )
    if target.path:
        return explain(store, Target(target.path, target.path, None, "file"), limit)
    return Answer(
        "not_recorded", [Line.of("This page is about no one thing; name the code or what it does.")]
    )
