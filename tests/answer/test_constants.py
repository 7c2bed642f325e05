"""A constant in a built wiki: as a target, in questions, in the graph and on the site."""

import pytest

from tests.support.repos import Repo
from wikigen.errors import UsageError
from wikigen.model.addresses import page_address, source_address

LIMITS = '''
"""What the gateway allows."""

# Seconds to wait for an answer.
TIMEOUT = 30
DEADLINE = 2 * TIMEOUT
BATCH = 100
VERSION = 1
SPARE = 0


def is_late(seconds):
    """Whether `DEADLINE` has passed."""
    return seconds > DEADLINE
'''
CLIENT = """
from shop.limits import TIMEOUT, is_late

SPARE = 1


def send(gateway):
    return is_late(gateway.post(timeout=TIMEOUT))
"""
RECORD = """
# 1. Send orders in batches

Status: Accepted

## Context

Orders are sent to the gateway.

## Decision

We keep `BATCH` at one hundred because the gateway rejects larger requests with an error.
"""
VIEW = "function View() {}\n" + "".join(
    f"\n/** Step {number}. */\n\nView.prototype.step{number} = function () {{}}\n" for number in range(12)
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("constants") / "shop")
    files = {
        "shop/__init__.py": "",
        "shop/limits.py": LIMITS,
        "shop/client.py": CLIENT,
        "shop/VERSION": "1\n",
    }
    repo.commit("Start", files | {"shop/view.js": VIEW})
    repo.raised = repo.commit(
        "Raise the timeout to 45 seconds\n\nThe gateway needs 40 seconds for refunds, so a timeout of 30 "
        "made us give up on refunds that then went through.",
        {"shop/limits.py": LIMITS.replace("30", "45")},
    )
    repo.commit("Add a record", {"docs/adr/0001-batches.md": RECORD})
    repo.opened = repo.build()
    return repo


def site_text(shop, address):
    return (shop.wiki / "site" / address).read_text()


@pytest.mark.parametrize(
    "target", ["TIMEOUT", "limits.TIMEOUT", "shop/limits.py::TIMEOUT", "limits.py::TIMEOUT"]
)
def test_why_gives_the_reason_for_its_line(shop, target):
    answer = shop.opened.why(target)
    assert (answer["status"], answer["citations"][0]["ref"]) == ("answered", shop.raised)


def test_why_offers_a_record_whose_reason_names_it(shop):
    def offered(target):
        answer = shop.opened.why(target)
        return [one["ref"] for one in (*answer["citations"], *answer["leads"])]

    assert offered("BATCH")[0] == "docs/adr/0001-batches.md"
    assert "docs/adr/0001-batches.md" not in offered("DEADLINE")


def test_a_file_of_that_name_comes_first_and_namesakes_are_offered(shop):
    assert "shop/VERSION" in shop.opened.why("VERSION")["answer"]
    with pytest.raises(UsageError, match="could mean 2 things"):
        shop.opened.why("SPARE")


@pytest.mark.parametrize("target", ["TIMEOUT", "shop/limits.py:4"])
def test_impact_passes_through_other_constants(shop, target):
    distances = {node["id"]: node["distance"] for node in shop.opened.impact(target)["affected"]}
    wanted = {"shop/limits.py::DEADLINE": 1, "shop/client.py::send": 1, "shop/limits.py::is_late": 2}
    assert wanted.items() <= distances.items()


@pytest.mark.parametrize("question", ["where is TIMEOUT", "Where is `TIMEOUT` defined?", "What is TIMEOUT?"])
def test_ask_finds_it(shop, question):
    answer = shop.opened.ask(question)
    assert answer["citations"][0]["quote"] == "TIMEOUT = 45"
    assert "Seconds to wait for an answer." in answer["answer"]


def test_ask_knows_its_users_and_its_reason(shop):
    assert "`send`" in shop.opened.ask("Where is TIMEOUT used?")["answer"]
    assert shop.opened.ask("Why does TIMEOUT exist?")["citations"][0]["ref"] == shop.raised


def test_it_is_exported_and_not_counted(shop):
    graph = shop.opened.export()
    labels = [node["label"] for node in graph["nodes"]]
    assert labels.count("Constant") == 6
    assert shop.report["symbols"] == labels.count("Function")
    assert {node["label"] for node in shop.opened.unused()} == {"Function"}
    edges = {(edge["source"], edge["type"], edge["target"]) for edge in graph["edges"]}
    assert ("shop/client.py::send", "USES", "shop/limits.py::TIMEOUT") in edges


def test_the_site_links_it_lists_it_and_finds_it(shop):
    assert 'limits.py.html#L4"' in site_text(shop, source_address("shop/client.py"))
    page = site_text(shop, page_address("module:shop/limits.py"))
    listed = page.partition("Constants:")[2].partition("</p>")[0]
    assert listed.index("TIMEOUT") < listed.index("DEADLINE") < listed.index("BATCH")
    assert '["constant","TIMEOUT","shop/limits.py:4"' in site_text(shop, "search/entries-0.js")
    assert shop.opened.check()["broken"] == []


def test_a_module_page_lists_the_methods_of_a_prototype(shop):
    assert "View.step3" in site_text(shop, page_address("module:shop/view.js"))


def test_the_comment_above_a_constant_is_shown_though_it_has_no_word_of_cause(repo):
    comment = "The provider bans clients that retry within two seconds."
    repo.commit("Start", {"shop/retry.py": f"import time\n\n# {comment}\nPAUSE = 2\n"})
    answer = repo.build().why("PAUSE")
    assert any(comment in each["quote"] for each in answer["citations"] + answer["leads"])
