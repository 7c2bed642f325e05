"""The parts of the application and the decisions that belong to a topic."""

from collections.abc import Mapping, Sequence

from wikigen.model import distinct
from wikigen.model.application import Route
from wikigen.model.ids import NodeId
from wikigen.model.topics import FlowStep
from wikigen.topics.product import ProductCode
from wikigen.topics.vocabulary import TopicKey, all_terms

_LEAST_CONCERN = 0.5  # the share of what a decision affects that is the topic's, unless its title names it
_MOST_DECISIONS = 20


def parts_of(
    product: ProductCode, key: TopicKey, members: Mapping[str, float], steps: Sequence[FlowStep]
) -> tuple[str, ...]:
    """Those that start its flow, those named for it, those that its code handles, and what its flow uses."""
    walked = distinct(step.symbol for step in steps)
    near = {*walked, *(call.symbol for node in walked for call in product.calls.get(node, ()))}
    named = [
        part.id
        for part in product.parts
        if key and all_terms(part.pattern if isinstance(part, Route) else part.name).issuperset(key)
    ]
    used = [
        edge.target
        for edge in product.corpus.code.application.edges
        if edge.type in ("READS", "WRITES", "REQUESTS")
        and edge.source in (near if edge.type == "WRITES" or edge.target.startswith("setting:") else walked)
    ]
    starting = [part for node in walked[:1] for part in product.handled.get(node, ())]
    handled = [part for node in members for part in product.handled.get(node, ())]
    known = {part.id for part in product.parts}
    return tuple(part for part in distinct(starting, named, handled, used) if part in known)


def decisions_of(product: ProductCode, key: TopicKey, members: Mapping[str, float]) -> tuple[str, ...]:
    paths = {product.symbols[node].path for node in members}
    merits = {}
    for decision in product.corpus.knowledge.decisions:
        share = sum(node in members for node in decision.affects) / max(1, len(decision.affects))
        is_named = bool(key) and all_terms(decision.title).issuperset(key)
        # A decision whose code is gone affects nothing, and only its title can place it.
        is_near = not decision.affects or any(NodeId.parse(node).path in paths for node in decision.affects)
        if share >= _LEAST_CONCERN or (is_named and is_near):
            merits[decision.id] = (share + is_named) * (0.1 + decision.importance)
    return tuple(sorted(merits, key=lambda one: (-merits[one], one))[:_MOST_DECISIONS])
