"""Unties retracted evidence, and the decisions that rest on it, from the code that it no longer explains."""

from collections.abc import Mapping
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.model import grouped
from wikigen.model.code import CodeGraph
from wikigen.model.corpus import Mark
from wikigen.model.evidence import Decision, Evidence, Knowledge, Span


def without_retracted(
    knowledge: Knowledge, code: CodeGraph, marks: Mapping[str, tuple[Mark, ...]]
) -> Knowledge:
    retracted = {key: item for key, item in knowledge.evidence.items() if item.retracted_on}
    if not retracted:
        return knowledge
    still_marked = grouped(
        (key, Span(path, mark.start, mark.end))
        for path, own in marks.items()
        for mark in own
        for key, _ in mark.reasons
        if key in retracted
    )

    def explains(item: Evidence, node: str) -> bool:
        """A retraction in a file or a symbol takes it off the whole, unless it is marked on other lines."""
        symbol = code.with_constants.get(node)
        place = Span(symbol.path, symbol.start, symbol.end) if symbol else Span(node, 1, 1 << 30)
        if any(place.overlaps(span) for span in still_marked.get(item.id, ())):
            return True
        if item.traits.is_record:  # It names code as a whole, and is marked on no line.
            return not item.is_retracted_on(place)
        return not any(place.overlaps(span) for span in item.retracted_on)

    def untied(item: Evidence) -> Evidence:
        """What is left explaining no code is no reason anywhere, not even in a list of changes."""
        about = tuple(node for node in item.about if explains(item, node))
        if about or item.id in still_marked or item.kind == "note" or not item.about:
            return with_fields(item, about=about)
        return with_fields(item, about=(), reason="", strength=0.0, passages=())

    def narrowed(decision: Decision) -> Decision | None:
        stated = decision.reason or decision.choice
        members = (retracted[key] for key in decision.evidence if key in retracted)
        wrong = [item for item in members if stated and item.ref == stated.ref and stated.quote in item.text]
        affects = tuple(node for node in decision.affects if all(explains(item, node) for item in wrong))
        is_void = decision.affects and not affects and decision.origin != "adr"
        return None if is_void else replace(decision, affects=affects)

    left = {one.id: one for one in map(narrowed, knowledge.decisions) if one}
    decisions = [
        replace(
            one,
            superseded_by=one.superseded_by if one.superseded_by in left else None,
            supersedes=tuple(key for key in one.supersedes if key in left),
        )
        for one in left.values()
    ]
    evidence = knowledge.evidence | {key: untied(item) for key, item in retracted.items()}
    return replace(knowledge, evidence=evidence, decisions=decisions)
