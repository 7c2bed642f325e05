"""Routes, tables, settings and jobs as targets of the commands and subjects of questions."""

import pytest

from tests.support.repos import cli
from tests.support.webshop import ORDERS_REASON, TIMEOUT_REASON
from wikigen.errors import UsageError

ORDER = "route:POST /orders/{number}"


@pytest.fixture
def wiki(built_webshop):
    return built_webshop.opened


def affected(wiki, target):
    return {node["id"] for node in wiki.impact(target)["affected"]}


def test_a_path_crosses_from_the_front_end_through_a_base_class_to_a_table(wiki):
    edges = wiki.path("checkOut", "table:orders")["edges"]
    assert [edge["type"] for edge in edges] == [
        "REQUESTS",
        "HANDLED_BY",
        "CALLS",
        "CALLS",
        "OVERRIDDEN_BY",
        "WRITES",
    ]
    assert edges[0]["target"] == ORDER


def test_impact_lists_the_routes_and_jobs_that_reach_a_function(wiki, built_webshop):
    assert {"route:GET /me", "job:tidy_names"} <= affected(wiki, "find_user")
    assert ORDER not in affected(wiki, "find_user")
    assert {"shop/web.py::place", ORDER, "web/cart.js::checkOut"} <= affected(wiki, "SqlStore.save")
    assert (
        "Routes and jobs that reach it (2)" in cli("impact", "find_user", "--wiki", built_webshop.wiki).stdout
    )


def test_a_schema_file_affects_the_code_of_its_tables_and_no_further_than_a_foreign_key(wiki):
    reached = affected(wiki, "migrations/1_users.sql")
    assert {"shop/store.py::rename_user", "table:orders"} <= reached
    assert "shop/store.py::SqlStore.save" not in reached


def test_parts_have_reasons(wiki):
    assert wiki.why("table:ORDERS")["citations"][0]["quote"] == ORDERS_REASON
    assert TIMEOUT_REASON in wiki.why("setting:BANK_TIMEOUT")["citations"][0]["quote"]
    assert wiki.why("route:post /orders/:id")["status"] == "not_recorded"
    assert "shop/web.py:14" in wiki.why("POST /orders/{number}")["answer"]


def test_an_unknown_part_names_those_that_there_are(wiki):
    with pytest.raises(UsageError, match="no `table:order`") as raised:
        wiki.why("table:order")
    assert raised.value.candidates[0] == "table:orders"


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("Which code writes to the users table?", "rename_user", "find_user"),
        ("who reads from users?", "find_user", "rename_user"),
        ("Which functions call find_user and end up writing to the database?", "`rename_user`", "`me`"),
        ("Which handler serves POST /orders/:id?", "`order`", "`me`"),
        ("Which routes reach charge()?", "POST /orders/{number}", "GET /me"),
        ("Which jobs write the users table?", "tidy_names", "GET /me"),
        ("What is the default of BANK_TIMEOUT?", "`9`", "letmein"),
        ("Which tables does `place` write?", "`orders`", "`users`"),
        ("What calls SqlStore.save?", "`place`", "`me`"),
    ],
)
def test_questions_are_answered_from_the_graph(wiki, question, said, unsaid):
    answer = wiki.ask(question)
    assert answer["status"] == "answered" and answer["citations"]
    assert said in answer["answer"] and unsaid not in answer["answer"]


def test_the_export_has_the_parts_and_no_secret(wiki, built_webshop):
    graph = wiki.export()
    nodes = {node["id"]: node for node in graph["nodes"]}
    assert (nodes[ORDER]["label"], nodes[ORDER]["name"], nodes[ORDER]["path"]) == (
        "Route",
        "POST /orders/{number}",
        "shop/web.py",
    )
    assert nodes["setting:BANK_TIMEOUT"]["default"] == "9" and "default" not in nodes["setting:BANK_API_KEY"]
    edges = {(edge["source"], edge["type"], edge["target"]) for edge in graph["edges"]}
    assert ("table:orders", "REFERENCES", "table:users") in edges
    assert ("shop/bank.py::charge", "REQUESTS", "service:api.bank.io") in edges
    counts = {"routes": 2, "tables": 2, "settings": 2, "jobs": 1, "services": 1, "unresolved": 0}
    assert built_webshop.report["application"] == counts


def test_a_path_that_a_client_sends_finds_its_route(wiki):
    assert "handled by `order`" in wiki.ask("What handles POST /orders/5?")["answer"]
    unknown = wiki.ask("What handles DELETE /orders/5?")
    assert unknown["status"] == "not_recorded" and "has `POST /orders/{number}`" in unknown["answer"]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What is the reason that BANK_TIMEOUT is used?", "drops idle connections"),
        ("Who changed the orders table?", "Author One"),
        ("Which routes do not write the orders table?", "cannot show that code does not"),
    ],
)
def test_the_graph_leaves_alone_what_it_cannot_answer(wiki, question, said):
    assert said in wiki.ask(question)["answer"]


def test_a_commit_that_lists_many_settings_is_not_the_reason_for_one(repo):
    repo.commit(
        "Start", {"app.py": "from flask import Flask\n\napp = Flask(__name__)\n", "Procfile": "web: x\n"}
    )
    message = "Add an example file\n\nWe list them all here because newcomers could not find them."
    repo.commit(message, {".env.example": "PAGE_SIZE=5\nTHEME=dark\n"})
    answer = repo.build().why("setting:PAGE_SIZE")
    assert answer["status"] == "not_recorded" and "newcomers" in answer["leads"][0]["quote"]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Which tables exist?", "`orders`, `users`"),
        ("Which tables are there?", "`orders`, `users`"),
        ("What jobs are there?", "`tidy_names` (queued)"),
        ("Where are the routes defined?", "2 in shop/web.py"),
        ("Which web framework do we use?", "served with Flask"),
        ("What background jobs are there?", "`tidy_names` (queued)"),
        ("Which external services do we depend on?", "`api.bank.io`"),
        ("How do I configure it?", "`BANK_API_KEY`, `BANK_TIMEOUT`"),
        ("How do I change the bank timeout?", "Set `BANK_TIMEOUT` (default `9`)"),
    ],
)
def test_a_question_about_all_parts_of_a_sort_lists_them(wiki, question, said):
    answer = wiki.ask(question)
    assert answer["status"] == "answered" and said in answer["answer"]
