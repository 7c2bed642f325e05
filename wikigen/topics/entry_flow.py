"""The first topic: what happens from the main entry point on. No word of the project names it."""

import math
import posixpath
from collections.abc import Container
from itertools import islice

from wikigen.model.walk import walk
from wikigen.topics.flows import MainFlow, follow, is_aside
from wikigen.topics.product import ProductCode
from wikigen.topics.protocols import serves_requests

_FEWEST_STEPS = 3
_MOST_OFFERED_TRIED = 40
_DEEPEST = 10
_LEAST_SHARE = 0.12
_FEWEST_TESTS = 5  # An inner step has a few tests of its own too, so fewer do not show that users call it.


def entry_flow(product: ProductCode) -> tuple[str, MainFlow] | None:
    """Its name and its flow, unless there is too little of it."""
    entries = [node for node in product.entries if node in product.symbols and node not in product.handled]
    first = product.symbols[entries[0]] if entries else None
    if first and serves_requests(first):
        name, entry = "Handling a request", first.id
    elif not product.is_application and (offered := _most_used(product)):
        name, entry = f"A call of {_public_name(product, offered)}", offered
    elif not product.is_application and (widest := _widest(product)):
        name, entry = "The main flow", widest  # Users do not know the function by its name.
    # Before an application's handlers comes a program or the function that builds it.
    elif first and (first.entry_point or product.handled):
        name, entry = "Start-up", first.id
    else:
        return None
    flow = follow(product, entry, {}, from_core=True)
    return (name, flow) if len(flow.steps) >= _FEWEST_STEPS else None


def _most_used(product: ProductCode) -> str:
    """Users know a library by its short cuts, as `get` for `request`, and its tests call those most."""
    tests = {
        node: len(product.tested_by.get(node, ()))
        for node, symbol in product.symbols.items()
        if symbol.api
        and not product.is_constructor(node)
        and node in product.calls
        and node not in product.deprecated
        and not is_aside(symbol.name)
    }
    tried = sorted(tests, key=lambda node: (-tests[node], node))[:_MOST_OFFERED_TRIED]
    tried += [node for node in product.entries if node in tests]

    sizes = {node: _lines_reached(product, node) for node in tried}
    # A function that leads to little of the library is no way through it, however often it is called.
    least = _LEAST_SHARE * product.total_lines
    merits = {
        node: math.sqrt(size) * math.log(2 + tests[node]) for node, size in sizes.items() if size >= least
    }
    best = max(merits, key=lambda node: (round(merits[node], 6), node), default="")
    return _outermost(product, best, tests) if best and tests[best] < _FEWEST_TESTS else best


def _outermost(product: ProductCode, node: str, offered: Container[str]) -> str:
    """Of the offered functions that lead to it, the widest. Tests may enter through a runner or a fixture."""
    levels = walk([node], lambda level: ((c, c) for one in level for c in product.callers.get(one, ())))
    callers = (caller for level in islice(levels, _DEEPEST) for caller in level if caller in offered)
    # An override or an overload that calls it is the same call in another form.
    outer = (caller for caller in callers if product.symbols[caller].name != product.symbols[node].name)
    return max([node, *islice(outer, _MOST_OFFERED_TRIED)], key=lambda one: _lines_reached(product, one))


def _widest(product: ProductCode) -> str:
    """Where what users call is put together as the library loads, the function that leads to most of it."""
    live = (node for node in product.calls if node in product.symbols and node not in product.deprecated)
    functions = [node for node in live if all(c in product.deprecated for c in product.callers.get(node, ()))]
    tried = sorted(functions, key=lambda node: (-product.work(node), node))[:_MOST_OFFERED_TRIED]
    sizes = {node: _lines_reached(product, node) for node in tried}
    wide = [node for node in tried if sizes[node] >= 2 * _LEAST_SHARE * product.total_lines]
    # What only deprecated code calls may be its successor, or may be as old, so it must be clearly wider.
    merits = {node: sizes[node] * (0.8 if product.callers.get(node) else 1) for node in wide}
    return max(merits, key=lambda node: (merits[node], node), default="")


def _lines_reached(product: ProductCode, node: str) -> int:
    levels = walk([node], lambda level: ((c.symbol, c) for one in level for c in product.calls.get(one, ())))
    return sum(map(product.lines_in, islice(levels, _DEEPEST)))


def _public_name(product: ProductCode, node: str) -> str:
    symbol = product.symbols[node]
    package = posixpath.basename(posixpath.dirname(symbol.path))
    is_bare = symbol.qualified_name == symbol.name and package.lower() == product.title.lower()
    return f"{package}.{symbol.name}" if is_bare else symbol.qualified_name
