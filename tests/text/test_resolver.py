import pytest

from wikigen.git.roles import role_of
from wikigen.model import grouped
from wikigen.model.code import Symbol
from wikigen.text.resolver import Resolver, possible_names

IDS = [
    "shop/cart.py::Cart",
    "shop/cart.py::Cart.total",
    "shop/cart.py::load_rows",
    "shop/order.py::Order",
    "shop/order.py::Order.total",
    "shop/order.py::load_rows",
    "shop/order.py::place_order",
    "tests/test_order.py::place_order",
]


@pytest.fixture(scope="module")
def names():
    paths = ["docs/guide.md", *dict.fromkeys(node.partition("::")[0] for node in IDS)]
    symbols = {path: Symbol(path, "Module", path, path, 1, 9) for path in paths[1:]}
    for node in IDS:
        path, _, name = node.partition("::")
        symbols[node] = Symbol(node, "Function", name.rpartition(".")[2], path, 1, 2)
    by_name = grouped((symbol.name.lower(), symbol) for symbol in symbols.values())
    return Resolver({path: role_of(path) for path in paths}, by_name.get, {"basket.py": "shop/cart.py"})


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("See shop/cart.py.", ["shop/cart.py"]),
        ("See `cart.py`", ["shop/cart.py"]),
        ("It was in basket.py", ["shop/cart.py"]),
        ("`Cart` and Order.total()", ["shop/cart.py::Cart", "shop/order.py::Order.total"]),
        (":func:`~shop.order.load_rows`", ["shop/order.py::load_rows"]),
        ("调用place_order之后", ["shop/order.py::place_order"]),
        ("https://example.com/a/b/blob/main/shop/order.py#L3", ["shop/order.py"]),
        ("`load_rows` is defined twice", []),
        ("The cart has a `total` and an order", []),
    ],
)
def test_a_name_resolves_only_where_one_thing_has_it(names, text, nodes):
    assert list(names.resolve(possible_names(text))) == nodes


def test_a_link_is_relative_to_its_document(names):
    assert names.resolve(["../shop/cart.py"], beside="docs/guide.md") == ("shop/cart.py",)
