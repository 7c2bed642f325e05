"""What each diagram shows: few enough boxes and arrows to be read at a glance."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.model.code import Symbol
from wikigen.model.evidence import Decision
from wikigen.model.graph import Edge
from wikigen.model.ids import NodeId
from wikigen.model.pages import Box, Diagram, Subsystem
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, standing_of
from wikigen.pages.phrases import count
from wikigen.pages.subsystems import is_tool

MOST_BOXES = 15
_MOST_SERVICES = 5
_MOST_MODULES = 12
_MOST_ARROWS_OUT = 3
_WEAKEST_ARROW = 0.25  # the least weight of an arrow, as a share of the strongest from the same box
_MAIN_ARROW = 0.5  # an arrow with this share is drawn even if a longer path implies it
_MOST_CALLS_OUT = 4
_MOST_IN_FLOW = 13
_FEWEST_IN_FLOW = 3
_CONSTRUCTORS = ("__init__", "constructor", "new")
_MOST_SUBCLASSES = 7
_DRIVES = re.compile(r"serve|loop|dispatch|request|event", re.IGNORECASE)

Weights = Mapping[tuple[str, str], float]


def subsystem_ties(context: PageContext) -> dict[tuple[str, str], float]:
    """How much one subsystem uses another, by their slugs."""
    weights: dict[tuple[str, str], float] = defaultdict(float)
    for source, targets in context.structure.uses.items():
        for target, weight in targets.items():
            one, other = context.subsystem_of[source].slug, context.subsystem_of[target].slug
            if one != other:
                weights[one, other] += weight
    return weights


def system_diagram(context: PageContext) -> Diagram | None:
    product = [part for part in context.outline.subsystems if not is_tool(part.modules[0], context.root)]
    parts = product[:MOST_BOXES]
    boxes = {part.slug: Box(context.subsystem(part)) for part in parts}
    whole = len(parts) == len(product)
    title = f"The {'parts' if whole else 'largest parts'} and their main dependencies"
    diagram = _dependencies(title, boxes, subsystem_ties(context))
    return _with_services(context, diagram or Diagram(title, (), (), "uses"), boxes) or diagram


def _with_services(context: PageContext, diagram: Diagram, parts: Mapping[str, Box]) -> Diagram | None:
    """The diagram with the application's stores and services, each under the parts that use it most."""
    usage, boxes, arrows = context.application, list(diagram.boxes), list(diagram.arrows)
    services, tables = usage.parts.services, usage.parts.tables
    databases = [each for each in services if each.kind == "database"] if tables else []
    hosts = [each for each in services if each.kind == "host"]
    outside: list[tuple[Box, list[Edge]]] = []
    if tables:
        link = context.main_page("data-model", count(len(tables), "table")) or context.linker.part(
            tables[0].id
        )
        edges = [
            edge
            for table in tables
            for kind in ("READS", "WRITES")
            for edge in usage.edges_to(table.id, kind)
        ]
        outside.append((Box(link, ", ".join(each.name for each in databases[:2]), is_outside=True), edges))
    for service in [each for each in services if each not in (*databases, *hosts)][:_MOST_SERVICES]:
        outside.append(
            (
                Box(context.linker.part(service.id), service.kind, is_outside=True),
                usage.edges_to(service.id, "REQUESTS"),
            )
        )
    if hosts:
        link = with_fields(
            context.linker.part(hosts[0].id),
            text=count(len(hosts), "outside host") if hosts[1:] else hosts[0].name,
        )
        outside.append(
            (
                Box(link, is_outside=True),
                [edge for host in hosts for edge in usage.edges_to(host.id, "REQUESTS")],
            )
        )
    for box, edges in outside if usage.exists else ():
        users = (context.subsystem_of.get(NodeId.parse(edge.source).path) for edge in edges)
        weights = Counter(part.slug for part in users if part and part.slug in parts)
        main = [
            slug for slug in ranked(weights)[:2] if weights[slug] >= _WEAKEST_ARROW * max(weights.values())
        ]
        boxes += [each for each in (*(parts[slug] for slug in main), box) if each not in boxes]
        arrows += [(boxes.index(parts[slug]), boxes.index(box)) for slug in main]
    return replace(diagram, boxes=tuple(boxes), arrows=tuple(arrows)) if arrows else None


def subsystem_diagram(context: PageContext, subsystem: Subsystem) -> Diagram | None:
    modules = [path for path in subsystem.modules if context.structure.definitions(path)][:_MOST_MODULES]
    boxes = {path: Box(context.linker.file(path, short=True)) for path in modules}
    weights = {
        (path, other): weight for path in modules for other, weight in context.structure.uses[path].items()
    }
    return _dependencies("Its central modules and their main dependencies", boxes, weights)


def main_calls(context: PageContext, start: str) -> dict[str, tuple[str, int]]:
    """The functions that lead furthest from this one, each with its caller and the line of the call."""
    structure = context.structure
    callers: dict[str, tuple[str, int]] = {start: ("", 0)}
    waiting: list[tuple[float, str, str, int, int]] = []

    def merit(node: str) -> float:
        symbol = context.symbols[node]
        # What many call is a utility, and no stage of the flow.
        spread = math.log1p(structure.reach(node)) - 0.5 * math.log1p(len(structure.edges_to[node]))
        return spread + context.outline.importance[symbol.path] + bool(_DRIVES.search(symbol.name))

    def offer(caller: str, depth: int) -> None:
        calls = {e.target: e.line or 0 for e in structure.calls.get(caller, ()) if e.target not in callers}
        merits = {node: merit(node) for node in calls}
        for rank, node in enumerate(ranked(merits)[:_MOST_CALLS_OUT]):
            cost = 0.2 * depth + 0.3 * rank - merits[node]
            heapq.heappush(waiting, (cost, node, caller, calls[node], depth + 1))

    offer(start, 0)
    while waiting and len(callers) < _MOST_IN_FLOW:
        _, node, caller, line, depth = heapq.heappop(waiting)
        if node not in callers:
            callers[node] = (caller, line)
            offer(node, depth)
    return callers


def call_flow(context: PageContext, start: str) -> Diagram | None:
    """A tree of the main calls, in the order of the source."""
    callers = main_calls(context, start)
    if sum(_is_stage(context.symbols[node]) for node in callers if node != start) < _FEWEST_IN_FLOW:
        return None
    nodes = [start]
    for caller in nodes:
        nodes += sorted(
            (node for node in callers if callers[node][0] == caller), key=lambda node: callers[node][1]
        )
    boxes = tuple(
        Box(context.linker.node(node), _new_file(context, node, callers[node][0]), emphasised=node == start)
        for node in nodes
    )
    arrows = tuple((nodes.index(callers[node][0]), nodes.index(node)) for node in nodes if node != start)
    title = f"The main calls from {context.linker.node(start).text}"
    return Diagram(title, _told_apart(context, nodes, boxes), arrows, "leads to")


def hierarchies(context: PageContext, modules: Sequence[str], most: int = 2) -> list[Diagram]:
    """The largest families of classes that have a member in these modules."""
    inside = set(modules)
    pairs = [
        (edge.source, edge.target) for path in modules for edge in context.structure.inheritance.get(path, ())
    ]
    relatives, heirs = defaultdict(set), defaultdict(set)
    for heir, base in pairs:
        relatives[heir].add(base)
        relatives[base].add(heir)
        heirs[base].add(heir)
    diagrams: list[Diagram] = []
    drawn: set[str] = set()
    own = {base: len(found) + (context.symbols[base].path in inside) for base, found in heirs.items()}
    for base in ranked(own):
        if base in drawn or len(diagrams) == most:
            continue
        family = [base]
        for member in family:
            near = context.by_importance(relatives[member] - set(family) - drawn)[:_MOST_SUBCLASSES]
            family += near[: _MOST_MODULES - len(family)]
        if len(family) < 3:
            continue
        drawn.update(family)
        boxes = []
        for node in family:
            hidden = len(heirs.get(node, set()) - set(family))
            boxes.append(
                Box(context.linker.node(node), f"and {hidden} more beneath" if hidden else "", node == base)
            )
        arrows = sorted({(family.index(a), family.index(b)) for a, b in pairs if a in family and b in family})
        title = f"The family of {context.linker.node(base).text}"
        diagrams.append(
            Diagram(title, _told_apart(context, family, boxes), tuple(arrows), "extends or implements", "BT")
        )
    return diagrams


def supersession(context: PageContext, decision: Decision, marked: bool = True) -> Diagram | None:
    """The chain that a decision is part of. It may run in a circle."""
    chain = [decision.id]
    for key in chain:
        near = dict.fromkeys([context.decisions[key].superseded_by or "", *context.decisions[key].supersedes])
        chain += [other for other in near if other in context.decisions and other not in chain][
            : MOST_BOXES - len(chain)
        ]
    if len(chain) == 1:
        return None
    members = sorted(
        (context.decisions[key] for key in chain), key=lambda member: (member.date or "", member.id)
    )
    place = {member.id: position for position, member in enumerate(members)}
    pairs = {(member.id, member.superseded_by or "") for member in members}
    pairs |= {(old, member.id) for member in members for old in member.supersedes}
    boxes = tuple(
        Box(
            context.linker.decision(member.id),
            ", ".join(filter(None, [member.date, standing_of(member)])),
            member is decision if marked else not member.superseded_by,
        )
        for member in members
    )
    arrows = sorted(
        (place[old], place[new]) for old, new in pairs if old in place and new in place and old != new
    )
    return Diagram("A chain of decisions", boxes, tuple(arrows), "was superseded by", "LR")


def _is_stage(symbol: Symbol) -> bool:
    """Whether a call is a stage of a flow, as against the making of an object."""
    return symbol.label == "Function" and symbol.name not in _CONSTRUCTORS


def _told_apart(context: PageContext, nodes: Sequence[str], boxes: Sequence[Box]) -> tuple[Box, ...]:
    """Boxes that have the same name each say which file they are in."""
    names = Counter(box.link.text for box in boxes)
    files = (context.linker.file(context.symbols[node].path, short=True).text for node in nodes)
    return tuple(
        replace(box, note=", ".join(filter(None, [file, box.note])))
        if names[box.link.text] > 1 and box.note != file
        else box
        for box, file in zip(boxes, files, strict=True)
    )


def _new_file(context: PageContext, node: str, caller: str) -> str:
    path = context.symbols[node].path
    is_new = node != path and (not caller or context.symbols[caller].path != path)
    return context.linker.file(path, short=True).text if is_new else ""


def _dependencies(title: str, boxes: Mapping[str, Box], weights: Weights) -> Diagram | None:
    """The main arrows, and the lesser ones that neither close a cycle nor follow from a longer path."""
    targets: dict[str, list[str]] = {key: [] for key in boxes}
    pairs = ranked({pair: weight for pair, weight in weights.items() if set(pair) <= boxes.keys()})
    strongest = {source: weights[source, target] for source, target in reversed(pairs)}
    main = {
        (source, target)
        for rank, (source, target) in enumerate(pairs)
        if (rank < len(boxes) * 2 // 3 or weights[source, target] >= _MAIN_ARROW * strongest[source])
        and weights[source, target] >= weights.get((target, source), 0)
    }
    used: set[str] = set()
    for source, target in pairs:
        found = targets[source]
        has_room = len(found) < _MOST_ARROWS_OUT
        is_strong = has_room and weights[source, target] >= _WEAKEST_ARROW * strongest[source]
        is_lonely = (target not in used and not targets[target]) or (source not in used and not found)
        is_main = has_room and (source, target) in main and source not in targets[target]
        if is_main or ((is_lonely or is_strong) and not _leads(targets, target, source)):
            found.append(target)
            used.add(target)
    for source, found in targets.items():
        for target in found[1:]:
            is_implied = any(_leads(targets, stronger, target) for stronger in found[: found.index(target)])
            if is_implied and (source, target) not in main:
                found.remove(target)
    keys = [key for key in boxes if targets[key] or key in used]
    arrows = tuple((keys.index(source), keys.index(target)) for source in keys for target in targets[source])
    return Diagram(title, tuple(boxes[key] for key in keys), arrows, "uses") if len(keys) > 2 else None


def _leads(targets: Mapping[str, list[str]], start: str, goal: str) -> bool:
    reached = [start]
    for key in reached:
        reached += [target for target in targets[key] if target not in reached]
    return goal in reached
