"""The functions that each topic shows besides its walk, so that no function is shown twice."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wikigen.model.topics import Topic
from wikigen.topics.flows import is_aside
from wikigen.topics.product import MENTION, ProductCode
from wikigen.topics.vocabulary import name_terms

_MOST_SHOWN = 16  # with the steps of the walk
_FEWEST_FURTHER = 6
_MOST_FURTHER = 10
_SHORTEST = 4  # lines of code
_MOST_TRIED = 80


def with_further_code(
    product: ProductCode, topics: Sequence[Topic], members: Mapping[str, Mapping[str, float]]
) -> list[Topic]:
    """`members` is by slug. A narrow topic chooses before a wide one that has the same functions."""
    shown = {step.symbol for topic in topics for step in topic.steps}
    further = {}
    for topic in sorted(topics, key=lambda topic: (len(topic.symbols), topic.slug)):
        further[topic.slug] = _chosen(product, topic, members[topic.slug], shown)
        shown.update(further[topic.slug])
    return [replace(topic, further=further[topic.slug]) for topic in topics]


def _chosen(
    product: ProductCode, topic: Topic, members: Mapping[str, float], shown: set[str]
) -> tuple[str, ...]:
    walked = {step.symbol for step in topic.steps}
    # A function that only mentions the topic is shown again, cut down to the lines that do.
    left = [
        node
        for node in topic.symbols
        if product.is_function(node)
        and node not in (walked if members[node] == MENTION else shown)
        and (members[node] >= 0.5 or members[node] == MENTION)
        and (product.size(node) >= _SHORTEST or node in product.guarded)
    ]
    merits = {node: _merit(product, node) * max(members[node], 0.4) for node in left[:_MOST_TRIED]}
    room = min(_MOST_FURTHER, max(_FEWEST_FURTHER, _MOST_SHOWN - len(walked)))
    chosen: list[str] = []
    # Namesakes, and the methods of one class, mostly tell the same.
    alike: Counter[str] = Counter()
    while merits and len(chosen) < room:
        best = max(merits, key=lambda node: (round(merits[node] * _novelty(product, node, alike), 6), node))
        del merits[best]
        chosen.append(best)
        symbol = product.symbols[best]
        alike.update([symbol.name, symbol.parent or "", *name_terms(symbol.name)[:1]])
    return tuple(chosen)


def _novelty(product: ProductCode, node: str, alike: Counter[str]) -> float:
    symbol = product.symbols[node]
    verbs = sum(alike[verb] for verb in name_terms(symbol.name)[:1])
    return float(0.8 ** (alike[symbol.name] + verbs) * 0.95 ** alike[symbol.parent or ""])


def _merit(product: ProductCode, node: str) -> float:
    symbol = product.symbols[node]
    return (
        math.log1p(min(product.size(node), 60) / 3)
        + 0.2 * product.work(node)
        + 0.4 * math.log1p(min(len(product.callers.get(node, ())), 8))
        + 0.3 * math.log1p(len(product.tested_by.get(node, ())))
        + product.importance.get(symbol.path, 0)
        + 0.5 * bool(symbol.doc)
        + 0.5 * symbol.api
        + 0.5 * (node in product.with_effects)
        + 0.8 * (symbol.parent in product.models)
        + 1.5 * (node in product.guarded)
    ) * (0.6 if is_aside(symbol.name) or not product.is_in_main_language(node) else 1)
