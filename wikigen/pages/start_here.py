"""Start here: the topics, a path through the code from its entry point, and the decisions to know first."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wikigen.model.graph import Edge
from wikigen.model.ids import NodeId
from wikigen.model.pages import Item, Page, Text
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.decisions import key_decisions
from wikigen.pages.diagrams import main_calls
from wikigen.pages.entry_points import EntryPoint, main_call
from wikigen.pages.phrases import count, joined, lines, say, sentence, words_of
from wikigen.pages.subsystems import is_tool, is_utility
from wikigen.pages.topics import topic_item
from wikigen.text.hints import did_you_mean

_STEPS = 10
_DECISIONS = 5
_CHOSEN = "The team put it here."
_MOST_IMPORTANT = "It is here for its size, its users and its changes."
_VERBS = {"CALLS": "calls", "INHERITS_FROM": "builds on", "USES": "uses"}
_EDGE_BONUS = {"CALLS": 0.4, "INHERITS_FROM": 1.0, "USES": 0.0}


def start_page(context: PageContext, entries: Sequence[EntryPoint]) -> Page:
    chosen, entries = _steered(context), _led_by_main_flow(context, entries)
    flow = context.structure.called_from(entries[0].node) if entries else {}
    # The main calls count as nearest, however deep they lie.
    flow |= dict.fromkeys(main_calls(context, entries[0].node) if entries else (), 0)
    nodes = chosen or _path(context, entries, flow)
    roles = {entry.node: entry.role for entry in entries}
    steps: list[Item] = []
    for position, node in enumerate(nodes):
        why = say(f"{roles[node]}.") if node in roles else _link_back(context, node, nodes[:position], flow)
        step = _step(context, node, why or say(_CHOSEN if chosen else _MOST_IMPORTANT))
        steps.append(
            replace(step, quote=None) if said(step.quote) in [said(old.quote) for old in steps] else step
        )
    # That nothing is known to have undone a decision does not show that it holds.
    ranking = key_decisions(context, len(context.decisions))
    decisions = [one for one in ranking if one.status == "accepted"][:_DECISIONS]
    topics = [topic_item(context, topic) for topic in context.outline.topics]
    opening = f"{count(len(topics), 'topic')}, a" if topics else "A"
    offers = [
        f"{opening} reading path of {count(len(steps), 'step')}" if steps else "",
        f"{count(len(decisions), 'decision')} to know first" if decisions else "",
    ]
    content = {
        "offer": ", and ".join(filter(None, offers)) + "."
        if any(offers)
        else "There is no code to read yet.",
        "topics": topics,
        "steered": bool(chosen),
        "steps": steps,
        "decisions": [context.decision_item(decision) for decision in decisions],
    }
    summary = words_of(sentence("To learn the code, read in this order:", context.names(nodes, _STEPS)))
    return context.page("start-here", "Start here", summary, content)


def _led_by_main_flow(context: PageContext, entries: Sequence[EntryPoint]) -> Sequence[EntryPoint]:
    """A library is read from the call that its users make, and not from a program that comes with it."""
    is_program = bool(entries) and context.symbols[entries[0].node].entry_point
    return (main_call(context) if is_program else []) or entries


def _steered(context: PageContext) -> list[str]:
    files, nodes = context.corpus.snapshot.files, []
    for name in context.settings.reading_path:
        path = name.removeprefix("./").rstrip("/")
        known = [
            place for place in (path, f"{context.root}/{path}") if place in files or place in context.symbols
        ]
        known = [context.symbols[node].meant_id if node in context.symbols else node for node in known]
        known = known or [symbol.id for symbol in context.linker.resolver.symbols(name)]
        known = [node for node in known if context.structure.is_product(node)] or known
        if len(known) == 1:
            nodes.append(known[0])
        elif known:
            context.warnings.append(
                f"`reading_path` names `{name}`, which is ambiguous; "
                f"did you mean `{context.by_importance(known)[0]}`?"
            )
        else:
            choices = {symbol.qualified_name: symbol.id for symbol in context.symbols.values()}
            choices |= {node: node for node in (context.symbols if NodeId.parse(name).name else files)}
            hint = did_you_mean(name, choices, 0.3)
            context.warnings.append(f"`reading_path` names `{name}`, which is no file or symbol{hint}")
    return list(dict.fromkeys(nodes))


def _path(context: PageContext, entries: Sequence[EntryPoint], flow: Mapping[str, int]) -> list[str]:
    """Each next module is important, is used by what was just read, and lies on the way from the entry."""
    structure, importance = context.structure, context.outline.importance
    nodes = [entry.node for entry in entries[:1]]
    read = [context.symbols[node].path for node in nodes]
    others = {context.symbols[entry.node].path: entry.node for entry in reversed(entries[1:3])}
    # Where much of the main flow runs through one module, that one is next whatever its weight.
    held = Counter(context.symbols[node].path for node, distance in flow.items() if not distance)
    for path in ranked({path: times for path, times in held.items() if times > 2 and path not in read})[:1]:
        nodes.append(path)
        read.append(path)
    nearness: dict[str, float] = defaultdict(float)
    for node, distance in flow.items():
        path = context.symbols[node].path
        nearness[path] = max(nearness[path], 0.8**distance if distance else 2)

    deprecated = {context.symbols[node].path for node in structure.deprecated}
    retiring = {path for path in deprecated if _is_retiring(context, path)}

    def merit(path: str) -> float:
        pulls = (_pull(context, old, path) * 0.9**age for age, old in enumerate(reversed(read)))
        pull = 0.3 + max(pulls, default=0) + 2 * nearness[path] + (path in others)
        part = context.subsystem_of[path]
        repeats = sum(context.subsystem_of[old] is part for old in read)
        variety = (0.93 if read and context.subsystem_of[read[0]] is part else 0.75) ** repeats
        return float(
            importance[path] ** 1.5
            * pull
            * variety
            * (0.35 if is_utility(path) or is_tool(path, context.root) else 1)
            * (0.1 if path in retiring else 1)
        )

    left = {path for path in context.outline.modules if structure.definitions(path) or path in others} - set(
        read
    )
    while left and len(nodes) < _STEPS:
        best = ranked({path: merit(path) for path in left})[0]
        left.remove(best)
        read.append(best)
        nodes.append(others.get(best, best))
    return nodes


def _is_retiring(context: PageContext, path: str) -> bool:
    """Whether the module is deprecated, or all that other modules use of it."""
    structure = context.structure
    used = [one.id for one in structure.definitions(path) if structure.outside_users(one.id)]
    return structure.deprecated.issuperset(used or [path])


def _pull(context: PageContext, read: str, unread: str) -> float:
    """How well `unread` follows `read`: by how much `read` uses it, and whether it extends a class there."""
    structure = context.structure
    is_heir = any(edge.type == "INHERITS_FROM" for edge in structure.crossings.get((unread, read), ()))
    return math.log1p(min(structure.uses[read].get(unread, 0), 12)) + 2 * is_heir


def _step(context: PageContext, node: str, why: Text) -> Item:
    if node not in context.symbols:
        return Item(say(context.linker.file(node)), notes=lines(why))
    path = context.symbols[node].path
    users = len(context.structure.used_by.get(path, ()))
    reasons = [
        say("Begin at ", context.linker.node(node), ".") if node != path else None,
        why,
        f"{count(users, 'module')} depend on this one." if users > 1 else None,
    ]
    main = [symbol.id for symbol in context.main_symbols(path, 4) if symbol.id != node][:3]
    part = context.subsystem_of.get(path)
    return Item(
        say(context.linker.file(path)),
        lines(context.subsystem(part) if part else None, count(context.structure.size(path), "line")),
        context.quoter.if_any(context.purpose(path, brief=True), "brief") or context.quoter.brief_doc(node),
        lines(joined(reasons, " "), sentence("Look at", context.names(main, 3))),
    )


def _link_back(context: PageContext, node: str, earlier: Sequence[str], flow: Mapping[str, int]) -> Text:
    """A sentence on how this module uses, or is used by, the earlier steps."""
    if node not in context.symbols:
        return Text()
    structure, importance, path = context.structure, context.outline.importance, context.symbols[node].path
    steps = {
        context.symbols[old].path: number for number, old in enumerate(earlier, 1) if old in context.symbols
    }

    def merit(edge: Edge, old: str) -> float:
        on_the_way = edge.source in flow and edge.target in flow
        weight = importance.get(edge.source, 0) + importance.get(edge.target, 0) + steps[old] / 30
        return (
            weight
            + _EDGE_BONUS[edge.type]
            + 0.8 * on_the_way
            + 0.5 * (flow.get(edge.target) == 0)
            + 0.8 * (edge.source not in own)
        )

    own = {symbol.id for symbol in context.corpus.code.by_path[path]}
    edges = [
        (edge, old)
        for old in steps
        for pair in ((old, path), (path, old))
        for edge in structure.crossings.get(pair, ())
    ]
    if edges:
        edge, old = max(edges, key=lambda pair: merit(*pair))
        source, target = (
            context.linker.node(structure.outermost(edge.source)),
            context.linker.node(edge.target),
        )
        is_made = edge.type == "CALLS" and context.symbols[edge.target].label == "Class"
        verb = "creates" if is_made else _VERBS[edge.type]
        if edge.source in own:
            return say("Its ", source, f" {verb} ", target, f" (step {steps[old]}).")
        return say(source, f" (step {steps[old]}) {verb} its ", target, ".")
    if reached := {other: -distance for other, distance in flow.items() if other in own}:
        nearest = max(context.by_importance(reached), key=reached.__getitem__)
        return say(
            "The calls from ",
            context.linker.node(next(iter(flow))),
            " lead to its ",
            context.linker.node(nearest),
            ".",
        )
    importers = [
        f"Step {number} imports it." for old, number in steps.items() if path in structure.uses.get(old, ())
    ]
    return say(*importers[-1:])
