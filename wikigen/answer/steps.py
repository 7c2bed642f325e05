"""The steps by which something works, in the order in which they run."""

from typing import NamedTuple

from wikigen.answer.code_search import Place
from wikigen.answer.place_ranking import does_the_work
from wikigen.answer.retrieval import Retrieval
from wikigen.graph.reach import onwards, overrides_run
from wikigen.model.graph import Edge

_MOST_STEPS = 7
_ENOUGH_STEPS = 5
_LINKS = ("CALLS", "OVERRIDDEN_BY")
_LONGEST_DETOUR = 3  # calls between two steps
_FEWEST_LINES = 6  # A shorter function is no step unless the question points to it.
_WORTH_LEADING = 0.15  # of the best place's odds, for the function that the steps are built around


class Step(NamedTuple):
    place: Place
    caller: int  # the number of the step that leads to it, or 0
    line: int  # in that step


def steps_around(found: Retrieval, candidates: list[Place]) -> list[Step]:
    """The best function, with those that lead to it and those that it leads to."""
    by_id: dict[str, Place] = {}
    for place in candidates:
        if place.symbol and does_the_work(found, place.symbol):
            by_id.setdefault(place.symbol.id, place)
    start = next(iter(by_id), "")
    if not start or not _can_lead(by_id[start], candidates[0]):
        return []
    onward = {key: _reached(found, key, set(by_id)) for key in by_id}
    entry, above = start, {start}
    while callers := [key for key in by_id if entry in onward[key] and key not in above]:
        entry = max(callers, key=lambda key: by_id[key].score)
        above.add(entry)
    # A question seldom names the steps that it asks for, so the largest callees make up the number.
    for place, line in _callees(found, start, set(by_id))[
        : max(_ENOUGH_STEPS - len({*above, *onward[start]}), 0)
    ]:
        if place.symbol:
            by_id[place.symbol.id], onward[place.symbol.id], onward[start][place.symbol.id] = place, {}, line
    steps = {entry: Step(by_id[entry], 0, 0)}

    def follow(caller: str) -> None:
        for key, line in sorted(onward[caller].items(), key=lambda pair: pair[1]):
            if key not in steps and (len(steps) < _MOST_STEPS or key in above):
                steps[key] = Step(by_id[key], list(steps).index(caller) + 1, line)
                follow(key)

    follow(entry)
    return list(steps.values())


def _can_lead(function: Place, best: Place) -> bool:
    is_within = function.path == best.path and best.start <= function.start <= best.end
    return is_within or function.score >= _WORTH_LEADING * best.score


def _callees(found: Retrieval, caller: str, known: set[str]) -> list[tuple[Place, int]]:
    """The longest first, each with the line of its call."""
    calls = found.graph.edges_from([caller], ["CALLS"])
    lines = {edge.target: edge.line or 0 for edge in reversed(calls)}
    for call in calls:
        for override in overrides_run(found.graph, call):
            lines.setdefault(override, call.line or 0)
    symbols = found.catalog.symbols.many(key for key in lines if key not in known).values()
    working = [
        each for each in symbols if does_the_work(found, each) and each.end - each.start >= _FEWEST_LINES
    ]
    # Of several implementations behind one call, one is enough.
    longest = {
        lines[each.id]: each for each in sorted(working, key=lambda each: (each.end - each.start, each.id))
    }
    ordered = sorted(longest.items(), key=lambda pair: pair[1].start - pair[1].end)
    return [(Place(each.path, each.start, each.end, each, 0.0), line) for line, each in ordered]


def _reached(found: Retrieval, start: str, wanted: set[str]) -> dict[str, int]:
    """The wanted symbols that a few calls lead to, each with the line at which the first call stands."""
    first: dict[str, Edge] = {}
    reached: dict[str, int] = {}
    passing = {start}
    for distance, level in zip(range(_LONGEST_DETOUR), onwards(found.graph, [start], _LINKS), strict=False):
        for node, edge in level.items():
            if edge.source in passing:
                first[node] = first.get(edge.source, edge) if distance else edge
                if node in wanted:
                    reached[node] = first[node].line or 0
                else:
                    passing.add(node)
    return reached
