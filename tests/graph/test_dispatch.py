"""A walk reaches an override only by a call that can run it."""

import pytest

from tests.code.support import read
from wikigen.graph.impact import dependents
from wikigen.graph.memory import MemoryGraph
from wikigen.graph.paths import shortest
from wikigen.graph.reach import RUNS, onwards
from wikigen.graph.sqlite import SqliteDraft, SqliteGraph

MODELS = """
class Record:
    @classmethod
    def every(cls): return list(cls.rows)
    def save(self): print(self)
class Group(Record): pass
class Team(Group):
    def save(self): print(1)
class Category(Record):
    @classmethod
    def every(cls): return []
    def save(self): super().save()
class Topic(Record):
    def save(self): print(2)

def named(): Group.every()
def narrow(group: Group): group.save()
def wide(record: Record): record.save()
def both():
    narrow(Group())
    later()
def later(): wide(Topic())
"""


@pytest.fixture(scope="module")
def edges():
    code = read({"m.py": MODELS})
    return [*code.edges, *code.overrides]


@pytest.mark.parametrize(
    ("start", "methods"),
    [
        ("named", "Record.every"),
        ("narrow", "Record.save Team.save"),
        ("Category.save", "Record.save"),
        ("wide", "Record.save Team.save Category.save Topic.save"),
        ("both", "Record.save Team.save Category.save Topic.save"),
    ],
)
def test_the_receiver_rules_out_the_overrides_of_its_siblings(edges, start, methods):
    levels = onwards(MemoryGraph([], edges), [f"m.py::{start}"], RUNS)
    names = {node.partition("::")[2] for level in levels for node in level}
    assert {name for name in names if "." in name} == set(methods.split())


def test_a_chain_passes_the_caller_that_can_run_the_override(edges):
    found = shortest(MemoryGraph([], edges), ["m.py::both"], {"m.py::Topic.save"}, RUNS)
    assert [edge.source for edge in found] == ["m.py::both", "m.py::later", "m.py::wide"]


def test_a_change_to_an_override_spares_those_who_cannot_run_it(edges):
    graph = MemoryGraph([], edges)
    assert "m.py::named" not in dependents(graph, ["m.py::Category.every"])
    assert {"m.py::wide", "m.py::narrow"} & set(dependents(graph, ["m.py::Topic.save"])) == {"m.py::wide"}
    assert "m.py::narrow" in dependents(graph, ["m.py::Team.save"])


def test_the_store_keeps_what_a_call_can_run(edges, tmp_path):
    SqliteDraft(tmp_path).write("", [], edges)
    graph = SqliteGraph(tmp_path)
    assert graph.edges_typed(["CALLS"]) == MemoryGraph([], edges).edges_typed(["CALLS"])
    graph.close()


def test_a_route_with_an_inherited_handler_does_not_reach_a_siblings_override():
    views = """
        from flask import Flask
        from flask.views import MethodView

        class Page(MethodView):
            def get(self): print(1)
        class About(Page): pass
        class Admin(Page):
            def get(self): print(2)

        Flask(__name__).add_url_rule("/about", view_func=About.as_view("about"))
    """
    code = read({"m.py": views})
    graph = MemoryGraph([], [*code.edges, *code.overrides, *code.application.edges])
    assert [node for level in onwards(graph, ["route:GET /about"], RUNS) for node in level] == [
        "m.py::Page.get"
    ]
