"""The main flow of a topic: the function that does its work, the way there, and what it calls."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from wikigen.model import grouped
from wikigen.model.topics import FlowStep
from wikigen.model.walk import walk
from wikigen.topics.product import MENTION, ProductCode
from wikigen.topics.vocabulary import TopicKey, is_doubtful, name_terms

_MOST_STEPS = 12
_MOST_ENTRY_STEPS = 15
_FEWEST_STEPS = 5  # Up to so many, a lesser call is worth a step too.
_DEEPEST = 6
_LONGEST_APPROACH = 6
_LEAST_MERIT = 0.7
_LEAST_OWN_STEPS = 0.35  # the share of a woven flow that is the topic's own code
_MOST_WOVEN = 100  # members; a larger topic is the matter that the whole flow works on
_SHORTEST_CORE = 3  # lines of code
_MOST_CORES_TRIED = 80
# By their names, these lie beside the way that things usually go.
_ASIDE = frozenset(
    name_terms("error exception fail forbidden unauthorized debug explain dump log warn init test")
)
_UPKEEP = frozenset(name_terms("update delete remove edit count warm clean cleanup show mark"))
_MAKING = frozenset(name_terms("add create"))
_SIGNING_IN = frozenset(name_terms("login signin"))
_DRIVING = frozenset(name_terms("dispatch execute send run serve start listen daemon schedule"))


@dataclass(frozen=True, slots=True)
class MainFlow:
    core: str = ""
    steps: tuple[FlowStep, ...] = ()
    approach: tuple[str, ...] = ()


def ranked_cores(product: ProductCode, key: TopicKey, members: Mapping[str, float]) -> list[str]:
    """The members that may do the topic's work, first those that set most of it going."""
    # Where a file is named for the topic, a namesake far from that file may mean something else by the word.
    home = product.at_home(key, members) or set(members)

    # The flow to learn first is how a thing is made, and of authentication it is how one signs in.
    typical = _SIGNING_IN if key == name_terms("authentication") else _MAKING

    def merit(node: str) -> float:
        symbol, reached = product.symbols[node], product.reached(node) | {node}
        terms = {term for term in name_terms(symbol.name) if not any(own.startswith(term) for own in key)}
        # A view's class, as `DeleteGroup`, says what its `post` does.
        terms.update(name_terms(symbol.qualified_name) if node in product.handled else ())
        is_door = node in product.handled or any(one not in members for one in product.callers.get(node, ()))
        tests = len(product.tested_by.get(node, ())) if symbol.api else 0
        return float(
            (
                0.7 * product.work(node)
                + 0.4 * math.log1p(product.lines_in(reached.intersection(members)) / 10)
                + 0.7 * math.log1p(product.lines_in(reached & home) / 10)
                + 0.4 * math.log1p(_uses(product, node))
                + 0.8 * math.log1p(tests)
                + 0.8 * is_door
                + 0.8 * (not reached.isdisjoint(product.with_effects))
                + 2.5
                * (
                    symbol.parent in product.models and len(product.calls.get(node, ())) > 1
                )  # such as a check before saving
            )
            * (1 if product.is_in_main_language(node) else 0.6)
            * members[node] ** 0.7
            * (1.4 if terms & typical and node in product.handled else 1)
            * (0.5 if _only_wires(product, node) else 1)
            * (0.6 if terms & _ASIDE else 0.7 if terms & _UPKEEP else 1)
        )

    functions = [
        node
        for node in filter(product.is_function, members)
        if product.size(node) >= _SHORTEST_CORE
        and not product.is_constructor(node)
        and members[node] > MENTION
    ]
    if not product.is_application:
        functions = [node for node in functions if node in home or not home.isdisjoint(product.reached(node))]
    largest = sorted(functions, key=lambda node: (-product.size(node), node))[:_MOST_CORES_TRIED]
    tested = sorted(functions, key=lambda node: (-len(product.tested_by.get(node, ())), node))
    return sorted(
        {*largest, *tested[: _MOST_CORES_TRIED // 4]}, key=lambda node: (-round(merit(node), 6), node)
    )


def _only_wires(product: ProductCode, node: str) -> bool:
    """A function that registers handlers reaches all their work, and does none of it."""
    calls = product.calls.get(node, ())
    return len(calls) > 2 and 2 * sum(call.is_handed_on for call in calls) > len(calls)


def follow(
    product: ProductCode, core: str, members: Mapping[str, float], from_core: bool = False
) -> MainFlow:
    """With `from_core`, nothing is looked for before it."""
    way = [core] if from_core else _way_in(product, core, members)
    # A long way in is the same for many topics, so only its last call is walked through.
    before = way[:-1] if len(way) <= 3 else way[-2:-1]
    room = (_MOST_STEPS if members else _MOST_ENTRY_STEPS) - len(before)
    chosen = _choose(product, core, members, set(way), room)
    for caller, called in zip(before, [*before[1:], core], strict=False):
        chosen[caller] = [next(call for call in product.calls[caller] if call.symbol == called)]
    approach = tuple(way[: len(way) - 1 - len(before)])
    return MainFlow(core, _steps(product, before[0] if before else core, chosen), approach)


def woven(product: ProductCode, entry: str, core: str, members: Mapping[str, float]) -> MainFlow | None:
    """The entry point's flow, cut down to where it meets the topic.

    A concern such as cookies has no one function that does its work: it is a call here and a call there.
    """
    if len(members) > _MOST_WOVEN:
        return None
    came_by: dict[str, tuple[str, FlowStep]] = {}

    def onwards(level: list[str]) -> Iterator[tuple[str, tuple[str, FlowStep]]]:
        for caller in level:
            for call in product.calls.get(caller, ()):
                if not (call.through and call.symbol in product.alternatives):
                    yield call.symbol, (caller, call)

    levels = walk([entry], onwards)
    for level in islice(levels, _DEEPEST + 1):
        came_by |= level
    met = [node for node in came_by if members.get(node, 0) > 0.5 and not product.is_constructor(node)]
    own = product.reached(core) | {core}
    is_covered = core in came_by and product.lines_in(own.intersection(met)) > 0.8 * product.lines_in(met)
    is_marginal = len(met) < 6 and 5 * product.lines_in(met) < product.lines_in(members)
    if len(met) < 3 or is_covered or is_marginal:
        return None

    def way_to(node: str) -> list[str]:
        return [*way_to(came_by[node][0]), node] if node in came_by else [node]

    ways = {node: way_to(node) for node in met}
    merits = {
        node: _merit(product, *came_by[node], members) * 0.85 ** len(way) * _plainness(product, way, members)
        for node, way in ways.items()
    }
    kept: dict[str, None] = {}
    targets: list[str] = []
    for node in sorted(met, key=lambda node: (-round(merits[node], 6), node)):
        if len({*kept, *ways[node]}) <= _MOST_ENTRY_STEPS - 1:
            kept |= dict.fromkeys(ways[node])
            targets.append(node)
    shared = [node for node in ways[targets[0]] if all(node in ways[target] for target in targets)]
    chosen = grouped(came_by[node] for node in kept if node not in shared)
    steps = _steps(product, shared[-1], chosen)
    is_about_it = sum(step.symbol in members for step in steps) >= _LEAST_OWN_STEPS * len(steps)
    return MainFlow(targets[0], steps, tuple(shared[:-1])) if is_about_it else None


def _plainness(product: ProductCode, way: Sequence[str], members: Mapping[str, float]) -> float:
    names = (product.symbols[node].name for node in way if node not in members)
    return 0.4 if any(map(is_aside, names)) else 1


def _steps(product: ProductCode, first: str, chosen: Mapping[str, list[FlowStep]]) -> tuple[FlowStep, ...]:
    steps: list[FlowStep] = []

    def visit(step: FlowStep) -> None:
        position = len(steps)
        steps.append(step)
        for call in _in_order(product, step.symbol, chosen.get(step.symbol, [])):
            visit(replace(call, caller=position))

    visit(FlowStep(first))
    return tuple(steps)


def is_aside(name: str) -> bool:
    return not _ASIDE.isdisjoint(name_terms(name))


def _uses(product: ProductCode, node: str) -> int:
    return min(len(product.callers.get(node, ())), 6) + 2 * (node in product.handled)


def _way_in(product: ProductCode, core: str, members: Mapping[str, float]) -> list[str]:
    """From a route's handler, a job, an entry point or an offered function, to the core."""
    towards: dict[str, str] = {}
    merits: dict[str, float] = {}
    levels = walk([core], lambda level: ((c, one) for one in level for c in product.callers.get(one, ())))
    for distance, level in enumerate([{core: ""}, *islice(levels, _LONGEST_APPROACH)]):
        towards |= level
        for node in level:
            if node in product.handled:
                merits[node] = 5 + 2 * members.get(node, 0) - distance
            elif node in product.entries and (
                product.is_application or not product.symbols[node].entry_point
            ):
                merits[node] = 4 - distance / 2
            elif product.symbols[node].api and not product.is_application:
                merits[node] = math.log1p(len(product.tested_by.get(node, ()))) / 2 - distance / 2
    if not merits:
        callers = product.callers.get(core, [])
        return [*callers, core] if len(callers) == 1 else [core]
    way = [max(merits, key=lambda node: (merits[node], node))]
    while way[-1] != core:
        way.append(towards[way[-1]])
    return way


def _choose(
    product: ProductCode, core: str, members: Mapping[str, float], seen: set[str], room: int
) -> dict[str, list[FlowStep]]:
    """By caller, the calls worth a step: those that do much, or that belong to the topic."""
    chosen: dict[str, list[FlowStep]] = {}
    waiting: list[tuple[float, str, FlowStep, int]] = []
    # The work of a library's call lies deep, and a program's start is a row of shallow steps.
    fading = 0.7 if members or product.is_application else 0.9

    def offer(caller: str, depth: int, share: float = 1) -> None:
        for call in product.calls.get(caller, ()) if depth < _DEEPEST else ():
            merit = _merit(product, caller, call, members) * fading**depth * share
            waiting.append((round(merit, 6), caller, call, depth + 1))

    offer(core, 0)
    while waiting and room > 1:
        best = max(waiting, key=lambda entry: (entry[0], entry[1], entry[2].symbol))
        waiting.remove(best)
        merit, caller, call, depth = best
        # Namesakes are mostly implementations of one method, and one of them shows what all do.
        name = product.symbols[call.symbol].name
        is_rival = any(product.symbols[other.symbol].name == name for other in chosen.get(caller, ()))
        least = _LEAST_MERIT if len(seen) >= _FEWEST_STEPS else _LEAST_MERIT / 2
        if merit >= least and call.symbol not in seen and not is_rival:
            seen.add(call.symbol)
            chosen.setdefault(caller, []).append(call)
            room -= 1
            if not members or call.symbol in members or depth < 2 or _leads_to(product, call.symbol, members):
                offer(call.symbol, depth, _plainness(product, [call.symbol], members))
    return chosen


def _leads_to(product: ProductCode, node: str, members: Mapping[str, float]) -> bool:
    return any(call.symbol in members for call in product.calls.get(node, ()))


def _merit(product: ProductCode, caller: str, call: FlowStep, members: Mapping[str, float]) -> float:
    node = call.symbol
    name, size = product.symbols[node].name, product.size(node)
    terms = set(name_terms(name))
    # A small function that everything calls is a helper, and tells nothing about this flow.
    commonness = 1 + max(0, len(product.callers[node]) - 3) / (3 + size / 3 + 8 * (node in members))
    # A function hands its work on to one of nearly its own name, as `full_dispatch` does to `dispatch`.
    new = terms.difference(name_terms(product.symbols[caller].name))
    goes_on = all(map(is_doubtful, new - _DRIVING)) if terms & _DRIVING else terms and not new and not members
    is_beside = bool(terms & _ASIDE) and node not in members
    return (
        product.work(node)
        * (1 + members.get(node, 0) * 0.7)
        / commonness
        * (0.5 if product.is_constructor(node) or is_beside else 1.6 if goes_on else 1)
        * (1.5 if node in product.with_effects else 1)
        * (0.4 if call.is_handed_on and not members else 1)  # It runs later, if at all.
        * (0.1 if call.through and node in product.alternatives and node not in members else 1)
        * (0.4 if size <= 3 and node not in product.calls and node not in product.with_effects else 1)
    )


def _in_order(product: ProductCode, caller: str, calls: list[FlowStep]) -> list[FlowStep]:
    """A call runs when its closing bracket is reached, so an argument runs before the call that it is in."""
    symbol = product.symbols[caller]
    lines = product.lines(symbol.path)

    def end(call: FlowStep) -> tuple[int, int]:
        line, name = call.line or symbol.start, product.symbols[call.symbol].name
        text = "\n".join(lines[line - 1 : min(symbol.end, line + 30)])
        found = re.match(rf".*?(?<!\w){re.escape(name)}\(", text)
        depth, place = 1, found.end() if found else 0
        while found and depth and place < len(text):
            depth += (text[place] == "(") - (text[place] == ")")
            place += 1
        return line + text.count("\n", 0, place), place - text.rfind("\n", 0, place)

    return sorted(calls, key=end)
