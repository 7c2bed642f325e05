"""Why a route, a table, a setting or a job is as it is."""

from dataclasses import replace

from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import target_of
from wikigen.answer.why import explain
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.ids import PartId

_MOST_PLACES = 6


def explain_target(store: PublishedBuild, target: Target, limit: int) -> Answer:
    """A part's reason may stand at its declaration, at its handler, or where it is first made or read."""
    first = explain(store, target, limit)
    part = PartId.parse(target.node)
    if part is None or not target.lines:
        return first
    declared = f"`{part.name}` is declared at {target.path}:{target.lines[0]}."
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
        if (answer := explain(store, other, limit)).status == "answered":
            return replace(
                answer, lines=[Line.of(f"{declared} A reason is recorded for {name}:"), *answer.lines]
            )
    return replace(first, lines=[*first.lines, Line.of(declared)])
