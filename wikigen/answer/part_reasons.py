"""Why any target is as it is: code, a part of the application, or the subject of a page."""

from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.noted import answer_from_notes
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.record_answers import explain_record
from wikigen.answer.targets import target_of
from wikigen.answer.why import explain
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.evidence import Span
from wikigen.model.ids import PartId
from wikigen.text.tokens import terms

_MOST_PLACES = 6
_FEW_PARTS = 3


def explain_target(store: PublishedBuild, target: Target, limit: int) -> Answer:
    """A part's reason may stand at its declaration, at its handler, or where it is first made or read."""
    if target.form == "page":
        if notes := [note for note in store.catalog.notes if note.target and note.target.node == target.node]:
            return replace(answer_from_notes(store.catalog, notes, limit), note_target=target.name)
        return _of_page(store, target, limit)
    first = explain(store, target, limit)
    if first.status != "answered" and (of_other := _of_other_definition(store, target, limit)):
        return of_other
    part = PartId.parse(target.node)
    if part is None or not target.lines:
        return first
    declared = f"`{part.name}` is declared at {target.path}:{target.lines[0]}."
    if _is_for_many(store, first, part):
        statement = f"wikigen found no reason for `{part.name}` itself; it came with several others."
        first = replace(
            format.not_recorded(store.catalog, statement, first.citations, limit), note_target=target.name
        )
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


def _of_other_definition(store: PublishedBuild, target: Target, limit: int) -> Answer | None:
    if not (target.other_definitions and target.lines):
        return None
    # A reason that a note retracted here is skipped, even if another overload cites it.
    place = Span(target.path, *target.lines)
    retracted = {item.ref for item in store.catalog.retracted if any(map(place.overlaps, item.retracted_on))}
    for other in list(store.catalog.symbols.many(target.other_definitions).values())[:_MOST_PLACES]:
        # The reason for a bare signature is one for its types, and not for the function.
        is_bare = other.implementation and other.start < place.start and not other.doc
        if is_bare:
            continue
        answer = explain(store, target_of(other), limit)
        if answer.status == "answered" and retracted.isdisjoint(one.ref for one in answer.citations):
            lead = f"A reason is recorded for the definition of that name at {other.path}:{other.start}:"
            return replace(answer, lines=[Line.of(lead), *answer.lines])
    return None


def _is_for_many(store: PublishedBuild, answer: Answer, part: PartId) -> bool:
    """The commit that lists twenty settings in an example file does not say why any one of them exists."""
    cited = answer.citations[0] if answer.citations else None
    change = store.catalog.changes.get(cited.ref) if cited and part.label == "Setting" else None
    if not (cited and change) or set(terms(part.name)) & set(terms(f"{change.subject} {cited.quote}")):
        return False
    return len(change.parts) > _FEW_PARTS or all(".env" in path for path in change.paths)


def _of_page(store: PublishedBuild, target: Target, limit: int) -> Answer:
    if answer := explain_record(store.catalog, target, limit):
        return answer
    if target.path:
        return explain(store, Target(target.path, target.path, None, "file"), limit)
    return Answer(
        "not_recorded", [Line.of("This page is about no one thing; name the code or what it does.")]
    )
