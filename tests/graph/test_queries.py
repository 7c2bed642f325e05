"""`impact`, `path`, `unused`, and questions about structure."""

import pytest

from tests.support.sample import shop

SEND, RETRIES = "shop/gateway.py::Gateway.send", "shop/retry.py::with_retries"
CHARGE, REFUND, CHECKOUT = (f"shop/checkout.py::{name}" for name in ("charge", "refund", "checkout"))


@pytest.fixture
def wiki(built_shop):
    return built_shop.opened


def ids(nodes):
    return [node["id"] for node in nodes]


def test_impact_gives_distances_tests_and_standing_decisions(wiki):
    report = wiki.impact("with_retries")
    distances = {node["id"]: node["distance"] for node in report["affected"]}
    assert [distances[key] for key in (SEND, CHARGE, REFUND, CHECKOUT)] == [1, 2, 2, 3]
    assert "tests/test_checkout.py::test_checkout" in ids(report["tests"])
    assert wiki.impact("charge")["decisions"] == ["docs/adr/0002-cents.md"]


def test_impact_of_a_class_a_module_and_a_line(wiki):
    assert {"shop/gateway.py::SandboxGateway", CHARGE} <= set(ids(wiki.impact("Gateway")["affected"]))
    assert "shop/gateway.py" in ids(wiki.impact("shop/retry.py")["affected"])
    assert wiki.impact("shop/retry.py:12")["affected"] == wiki.impact(RETRIES)["affected"]


def test_path_between_functions_and_between_modules(wiki):
    calls = wiki.path(CHECKOUT, "with_retries")
    assert ids(calls["nodes"]) == [CHECKOUT, CHARGE, SEND, RETRIES]
    assert {edge["type"] for edge in calls["edges"]} == {"CALLS"}
    imports = wiki.path("shop/main.py", "shop/gateway.py")
    assert ids(imports["nodes"]) == ["shop/main.py", "shop/checkout.py", "shop/gateway.py"]
    assert wiki.path("with_retries", CHECKOUT) == {"nodes": [], "edges": []}


def test_cycles_end(repo):
    repo.commit(
        "Start",
        {
            "a.py": "import b\n\ndef ping():\n    b.pong()\n",
            "b.py": "import a\n\ndef pong():\n    a.ping()\n",
        },
    )
    wiki = repo.build()
    assert ids(wiki.impact("ping")["affected"]) == ["b.py::pong"]
    assert ids(wiki.path("b.py", "a.py")["nodes"]) == ["b.py", "a.py"]


def test_unused_spares_entry_points_api_overrides_and_registered_functions(repo):
    source = """
        from framework import Base, route

        def offered(): pass

        @route("/")
        def _index(): pass

        class _Handler(Base):
            def __repr__(self): return ""
            def handle(self): pass

        def _main(): _Handler()

        def _named_in_settings(): pass

        def _forgotten(): return _forgotten()

        if __name__ == "__main__":
            _main()
        """
    files = {"app/__init__.py": "from app.core import offered\n", "app/core.py": source}
    repo.commit("Start", files | {"jobs.yaml": "run: app.core._named_in_settings\n"})
    assert ids(repo.build().unused()) == ["app/core.py::_forgotten"]


@pytest.mark.parametrize(
    ("question", "line", "named"),
    [
        ("What calls with_retries?", "return with_retries(lambda: self.post(request))", "Gateway.send"),
        ("who uses `charge()`", "return charge(sum(basket))", "checkout"),
        ("What breaks if Gateway.send changes?", 'return gateway.send({"cents": cents})', "refund"),
        ("How does main() reach with_retries?", "checkout([100])", "Gateway.send"),
        ("Which classes inherit from Gateway?", "class SandboxGateway(Gateway):", "SandboxGateway"),
        ("Which tests cover charge?", 'assert checkout([1, 2]) == {"cents": 3}', "test_checkout"),
    ],
)
def test_a_question_about_structure_cites_the_line(wiki, built_shop, question, line, named):
    answer = wiki.ask(question)
    best = answer["citations"][0]
    assert (answer["status"], best["kind"], best["quote"]) == ("answered", "code", line)
    assert (built_shop.path / best["ref"]).read_text().split("\n")[best["lines"][0] - 1].strip() == line
    assert f"`{named}`" in answer["answer"]


def test_a_chain_that_does_not_exist_is_not_made_up(wiki):
    assert wiki.ask("How does with_retries reach charge?")["status"] == "not_recorded"


def test_callers_are_narrowed_by_meaning(tmp_path):
    wiki = shop(tmp_path / "shop").build(embedder=None)
    answer = wiki.ask("Which callers of send deal with reimbursing buyers?")
    assert [citation["title"] for citation in answer["citations"]] == ["refund calls Gateway.send"]
