"""The chain by which one module or function reaches another."""

from collections.abc import Collection, Sequence

from wikigen.graph.impact import DEPENDS, HOLDS, members
from wikigen.graph.reach import RUNS, onwards
from wikigen.model.graph import Edge, Graph

_RUNS = (*RUNS, "REQUESTS")
# The plainest kind of chain that exists is the one shown. Of those to a table, a write says more than a read.
_KINDS_OF_CHAIN = (
    ("IMPORTS",),
    ("CALLS",),
    (*_RUNS, "WRITES"),
    (*_RUNS, "READS"),
    DEPENDS,
    (*DEPENDS, *_RUNS, "WRITES", "READS"),
    ("REFERENCES",),
)


def chain(graph: Graph, start: Sequence[str], goal: Sequence[str]) -> list[Edge] | None:
    """A shortest chain from `start`, or from something defined in it, to `goal` or something in that.

    Each end is a node, with the other definitions of its name after it.
    """
    if set(start) == set(goal):
        return []
    # If the ends share definitions, as `parse` and `parse#2` do, those are removed from the larger end.
    goal = [node for node in goal if node not in start] or goal
    firsts = [node for node in start if node not in goal]
    goals = set(members(graph, *goal))
    if goals.intersection(firsts):
        goals = set(goal)
    starts = [member for member in members(graph, *firsts) if member not in goals]
    for types in _KINDS_OF_CHAIN:
        if found := shortest(graph, firsts, goal, types) or shortest(graph, starts, goals, types):
            return (shortest(graph, firsts, {found[0].source}, HOLDS) or []) + found
    return shortest(graph, firsts, goal, HOLDS)


def shortest(
    graph: Graph, starts: list[str], goals: Collection[str], types: Collection[str]
) -> list[Edge] | None:
    arrived_by: dict[str, Edge] = {}
    for level in onwards(graph, starts, types):
        arrived_by |= level
        if found := [edge for node, edge in level.items() if node in goals][:1]:
            while found[0].source in arrived_by:
                found.insert(0, arrived_by[found[0].source])
            return found
    return None
