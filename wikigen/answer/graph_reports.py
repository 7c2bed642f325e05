"""`impact`, `path` and `unused` on a published build, as the contract's JSON."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from wikigen.answer.json_output import Json, edge_json, node_json
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import resolve_target
from wikigen.graph.impact import LoadedDependents, affected, is_test, members
from wikigen.graph.paths import chain
from wikigen.graph.unused import unused_symbols
from wikigen.model.answers import Target
from wikigen.model.evidence import Decision
from wikigen.model.graph import Node

_NO_LONGER_BINDING = ("rejected", "deprecated", "superseded")
_loaded: WeakKeyDictionary[PublishedBuild, LoadedDependents] = WeakKeyDictionary()


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A large report would set off passes over the whole loaded graph, which double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def impact_report(store: PublishedBuild, target: str) -> Json:
    resolved = resolve_target(store.catalog, target)
    changed = changed_nodes(store, resolved)
    reached = _affected(store, changed)
    return {
        "affected": [node_json(node) | {"distance": distance} for node, distance in reached],
        "tests": [node_json(node) for node, _ in reached if is_test(node)],
        "decisions": [decision.id for decision in disturbed_decisions(store, resolved, changed)],
    }


def _affected(store: PublishedBuild, changed: list[str]) -> list[tuple[Node, int]]:
    if store.manifest.neo4j:  # a server is asked each time: its whole graph would take seconds to fetch
        return affected(store.graph, changed)
    if store not in _loaded:
        _loaded[store] = LoadedDependents(store.graph)
    return _loaded[store].affected(changed)


def path_report(store: PublishedBuild, start: str, goal: str) -> Json:
    first, last = (resolve_target(store.catalog, text).node for text in (start, goal))
    edges = chain(store.graph, first, last)
    if edges is None:
        return {"nodes": [], "edges": []}
    order = [first, *(edge.target for edge in edges)]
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
    if target.form == "lines" and target.lines:
        start, end = target.lines
        symbols = store.catalog.symbols_in.get(target.path)[1:]
        touched = [symbol.id for symbol in symbols if symbol.start <= end and start <= symbol.end]
        return list(
            dict.fromkeys([target.node, *(key for key in touched if not target.node.startswith(key))])
        )
    return members(store.graph, target.node)


def disturbed_decisions(store: PublishedBuild, target: Target, changed: list[str]) -> list[Decision]:
    """Standing decisions about the changed code, or about the whole of the class or file around it."""
    around = [target.path]
    if "::" in target.node and "." in target.node[len(target.path) :]:
        around.append(target.node.rpartition(".")[0])
    edges = store.graph.edges_to([*changed, *around], ["AFFECTS"])
    decisions = store.catalog.decisions.many(edge.source for edge in edges)
    direct = set(changed)

    def is_about_all_of(node: str, decision: Decision) -> bool:
        return not any(other.startswith((node + "::", node + ".")) for other in decision.affects)

    disturbed = {
        edge.source: decision
        for edge in edges
        if (decision := decisions.get(edge.source)) and decision.status not in _NO_LONGER_BINDING
        if edge.target in direct or is_about_all_of(edge.target, decision)
    }
    return sorted(disturbed.values(), key=lambda decision: (-decision.importance, decision.id))
