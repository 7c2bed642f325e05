"""`impact`, `path` and `unused` on a published build, as the contract's JSON."""

import sys

from wikigen.answer.json_output import Json, edge_json, node_json
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import resolve_target
from wikigen.graph.impact import affected, is_test, members
from wikigen.graph.paths import chain
from wikigen.graph.unused import unused_symbols
from wikigen.model.answers import Target
from wikigen.model.evidence import Decision
from wikigen.model.ids import NodeId, PartId, is_inside
from wikigen.runtime import collector_paused


# A large report would set off collections over the whole loaded graph, which double its time.
@collector_paused()
def impact_report(store: PublishedBuild, target: str) -> Json:
    resolved = resolve_target(store.catalog, target)
    changed = changed_nodes(store, resolved)
    reached = affected(store.code_graph, changed)
    return {
        "affected": [node_json(node) | {"distance": distance} for node, distance in reached],
        "tests": [node_json(node) for node, _ in reached if is_test(node)],
        "decisions": [decision.id for decision in disturbed_decisions(store, resolved, changed)],
    }


def path_report(store: PublishedBuild, start: str, goal: str) -> Json:
    first, last = (resolve_target(store.catalog, text).nodes for text in (start, goal))
    edges = chain(store.graph, first, last)
    if edges is None:
        return {"nodes": [], "edges": []}
    order = [edges[0].source if edges else first[0], *(edge.target for edge in edges)]
    nodes = {node.id: node for node in store.graph.nodes(order)}
    return {
        "nodes": [node_json(nodes[key]) for key in order if key in nodes],
        "edges": [edge_json(edge) for edge in edges],
    }


def unused_report(store: PublishedBuild) -> list[Json]:
    symbols = unused_symbols(store.graph, store.catalog.symbols.all(), store.catalog.files.all())
    return [node_json(node) for node in store.graph.nodes([symbol.id for symbol in symbols])]


def changed_nodes(store: PublishedBuild, target: Target) -> list[str]:
    """What changes when the target does."""
    return list(dict.fromkeys([*_changed_code(store, target), *_declared_in(store, target)]))


def _declared_in(store: PublishedBuild, target: Target) -> list[str]:
    """A model or a schema file stands for its tables. A file that is not code stands for its settings too."""
    if PartId.parse(target.node):
        return []
    start, end = target.lines or (1, sys.maxsize)
    labels = ("Table",) if store.catalog.symbols.get(target.path) else ("Table", "Setting", "Service")
    catalog = store.catalog
    return [
        key
        for key, places in catalog.parts.many(catalog.part_ids(*labels)).items()
        for place in places
        # One method of a model is not its table.
        if place.path == target.path and place.end >= start and place.start <= end
        if target.form != "symbol" or start <= place.start
    ]


def _changed_code(store: PublishedBuild, target: Target) -> list[str]:
    if target.form == "lines" and target.lines:
        start, end = target.lines
        symbols = store.catalog.symbols_in.get(target.path)[1:] + store.catalog.constants_in.get(target.path)
        touched = [symbol.id for symbol in symbols if symbol.start <= end and start <= symbol.end]
        return list(
            dict.fromkeys([target.node, *(key for key in touched if not is_inside(target.node, key))])
        )
    return members(store.graph, *target.nodes)


def disturbed_decisions(store: PublishedBuild, target: Target, changed: list[str]) -> list[Decision]:
    """Standing decisions about the changed code, or about the whole of the class or file around it."""
    around = [target.path, str(NodeId.parse(target.node).outer)]
    edges = store.graph.edges_to([*changed, *around], ["AFFECTS"])
    decisions = store.catalog.decisions.many(edge.source for edge in edges)
    direct = set(changed)

    def is_about_all_of(node: str, decision: Decision) -> bool:
        return not any(is_inside(other, node) for other in decision.affects)

    disturbed = {
        edge.source: decision
        for edge in edges
        if (decision := decisions.get(edge.source)) and decision.standing in ("holds", "proposed")
        if edge.target in direct or is_about_all_of(edge.target, decision)
    }
    return sorted(disturbed.values(), key=lambda decision: (-decision.importance, decision.id))
