import json

import pytest
from starlette.testclient import TestClient

import wikigen
from tests.llm.support import INVENTION, PARAPHRASE
from tests.support.models import Failure, ScriptedModel, reviews, sentences
from tests.support.repos import cli
from tests.support.sample import PAUSE_REASON
from wikigen.answer.agent.explorer import MOST_STEPS
from wikigen.api import WikiReader
from wikigen.errors import WikigenError
from wikigen.model.answers import Question
from wikigen.server.guard import Access
from wikigen.server.http import make_app

QUESTION = "Why do we wait longer between retries?"
UNANSWERABLE = "Why is the basket summed?"


pytestmark = pytest.mark.usefixtures("plain_and_impatient")


def step(tool, target="", query=""):
    return {"tool": tool, "target": target, "query": query, "sentences": []}


def answer(words, *texts):
    return lambda call: {"tool": "answer", **sentences(*((text, call.number_of(words)) for text in texts))}


def in_turn(*replies):
    """The last one is repeated."""
    left = list(replies)

    def script(call):
        if call.is_second_look or call.is_pick:
            return None
        reply = left.pop(0) if len(left) > 1 else left[0]
        return reply(call) if callable(reply) else reply

    return script


def ask(repo, question, *replies, provider="openai"):
    with ScriptedModel(in_turn(*replies)) as model:
        found = wikigen.Wiki(repo.wiki, **model.settings(provider)).ask(question)
    return found, [call for call in model.calls if not call.is_pick]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
def test_an_answer_is_checked_and_cites_the_source(guarded_shop, provider):
    found, _ = ask(guarded_shop, QUESTION, answer("provider bans", PARAPHRASE, INVENTION), provider=provider)
    assert (found["answer"], found["by_model"]) == (f"{PARAPHRASE} [1]", True)
    assert [(c["ref"], c["quote"]) for c in found["citations"]] == [(guarded_shop.pause, PAUSE_REASON)]


@pytest.mark.parametrize(
    "reply", [answer("provider bans", INVENTION), "No idea!", "", Failure(500), Failure(413)]
)
def test_the_quoted_answer_stands_when_the_model_fails(guarded_shop, reply):
    assert ask(guarded_shop, QUESTION, reply)[0] == wikigen.Wiki(guarded_shop.wiki).ask(QUESTION)


def test_a_wrong_key_is_an_error(guarded_shop):
    with (
        ScriptedModel(lambda call: Failure(401)) as model,
        pytest.raises(WikigenError, match="refused the key"),
    ):
        wikigen.Wiki(guarded_shop.wiki, **model.settings()).ask(QUESTION)


def test_the_model_may_find_that_nothing_is_recorded(guarded_shop):
    found, _ = ask(guarded_shop, QUESTION, step("not_recorded"))
    assert (found["status"], found["citations"]) == ("not_recorded", [])
    assert found["leads"][0]["ref"] == guarded_shop.pause


def test_a_description_of_the_code_is_no_answer_to_why(guarded_shop):
    replies = (
        step("read_lines", "shop/checkout.py::checkout"),
        answer("sum(basket)", "`checkout` sums the basket."),
    )
    assert ask(guarded_shop, UNANSWERABLE, *replies)[0]["status"] == "not_recorded"
    found, _ = ask(guarded_shop, "How is the basket handled?", *replies)
    assert found["answer"] == "`checkout` sums the basket. [1]"
    assert "sum(basket)" in found["citations"][0]["quote"]


@pytest.mark.parametrize(
    ("request_", "shown"),
    [
        (step("file_tree", "docs"), "docs/adr/0002-cents.md"),
        (step("file_outline", "shop/gateway.py"), "SandboxGateway.post"),
        (step("read_lines", "shop/gateway.py:18-999"), "def _forgotten_helper"),
        (step("search", "tests", "CENTS"), "tests/test_checkout.py:5"),
        (step("graph", "with_retries"), "Gateway.send CALLS shop/retry.py::with_retries"),
        (step("why", "shop/checkout.py::charge"), "floats cannot hold"),
        (step("ask", query="Why is money counted in cents?"), "floats cannot hold"),
        (step("read_lines", "shop/gatewai.py"), "did you mean"),
        (step("rm", "shop"), "no such tool"),
    ],
)
def test_each_tool_adds_to_what_the_model_sees(guarded_shop, request_, shown):
    _, (first, second) = ask(guarded_shop, QUESTION, request_, step("not_recorded"))
    assert shown not in first.prompt
    assert shown in second.prompt


def test_the_steps_are_bounded_and_reach_nothing_hidden(guarded_shop):
    targets = ["settings.cfg", *guarded_shop.out_of_reach, "shop/main.py", "README.md"]
    found, calls = ask(guarded_shop, QUESTION, *(step("read_lines", target) for target in targets))
    assert len(calls) == MOST_STEPS + 1
    assert calls[-1].schema["properties"]["tool"]["enum"] == ["answer", "not_recorded"]
    assert "token = [redacted]" in calls[-1].prompt
    assert "unmentionable" not in calls[-1].prompt
    assert found["citations"][0]["ref"] == guarded_shop.pause


def test_the_command_line_shows_the_steps(guarded_shop):
    with ScriptedModel(in_turn(step("why", "shop/retry.py:5"), answer("provider bans", PARAPHRASE))) as model:
        done = cli("ask", QUESTION, "--wiki", guarded_shop.wiki, "--steps", "--json", *model.flags())
    assert json.loads(done.stdout)["by_model"]
    assert "Looking up the reasons behind shop/retry.py:5" in done.stderr


def test_the_endpoint_takes_a_follow_up_and_streams_the_steps(guarded_shop):
    asked = {
        "question": "And why?",
        "history": [{"question": "Do we wait between retries?", "answer": "Yes."}],
    }
    with ScriptedModel(in_turn(step("search", query="PAUSE"), answer("provider bans", PARAPHRASE))) as model:
        app = make_app(WikiReader(guarded_shop.wiki, **model.settings()), Access("127.0.0.1"))
        client = TestClient(app, base_url="http://127.0.0.1")
        stream = client.post("/api/ask", json=asked, headers={"Accept": "text/event-stream"}).text
    assert all("Do we wait between retries?" in call.prompt for call in model.calls[:2])
    assert stream.index("Searching for PAUSE") < stream.index("event: answer") < stream.index(PARAPHRASE)


def said(*entries, tool="answer"):
    """Each entry is a sentence, some words of its evidence, and its topic."""
    return lambda call: {
        "tool": tool,
        "sentences": [
            {"text": text, "evidence": [call.number_of(words)], "topic": topic}
            for text, words, topic in entries
        ],
    }


READ_BOTH = step("read_lines", "shop/checkout.py::checkout, shop/nowhere.py, shop/retry.py::with_retries")
SUMS = ("`checkout` sums the basket.", "sum(basket)", "summary")
SLEEPS = ("`with_retries` sleeps after an `OSError`.", "def with_retries", "summary")


def test_one_step_reads_several_places_and_names_the_one_that_it_cannot(guarded_shop):
    _, (_, second) = ask(guarded_shop, QUESTION, READ_BOTH, step("not_recorded"))
    assert all(map(second.number_of, ["sum(basket)", "def with_retries"]))
    assert second.prompt.count("shop/nowhere.py") == 2


def test_a_false_premise_is_corrected(guarded_shop):
    correction = (*SUMS[:2], "correction")
    found, _ = ask(guarded_shop, "Why is the basket averaged at checkout?", READ_BOTH, said(correction))
    assert found["answer"] == "On what the question assumes: `checkout` sums the basket. [1]"


@pytest.mark.parametrize(
    ("text", "quotes", "is_shown"),
    [
        ("`checkout` sums the basket so that the customer is billed once.", ["charge(sum(basket))"], True),
        ("`checkout` sums the basket so that the customer is billed once.", [], False),
        ("`checkout` sums the basket so that `Ledger` is billed once.", ["charge(sum(basket))"], False),
        ("`checkout` sums the basket because an audit found double bills.", ["charge(sum(basket))"], False),
    ],
)
def test_an_inference_is_marked_and_is_no_recorded_answer(guarded_shop, text, quotes, is_shown):
    replies = in_turn(READ_BOTH, said((text, "sum(basket)", "inference"), tool="not_recorded"))
    with ScriptedModel(lambda call: reviews(*quotes) if call.is_second_look else replies(call)) as model:
        found = wikigen.Wiki(guarded_shop.wiki, **model.settings()).ask(UNANSWERABLE)
    assert (found["status"], found["citations"], text in found["answer"]) == ("not_recorded", [], is_shown)
    if is_shown:
        assert found["answer"].startswith("wikigen found no reason on record.\nInference, not on record.")
        assert "sum(basket)" in found["leads"][0]["quote"]


def test_a_retried_sentence_keeps_its_place_and_none_is_lost_to_the_limit(guarded_shop):
    wrong = ("`checkout` sums the basket 9 times.", "sum(basket)", "summary")
    with ScriptedModel(in_turn(READ_BOTH, said(wrong, SLEEPS), said(SUMS))) as model:
        reader = WikiReader(guarded_shop.wiki, **model.settings())
        found = reader.answer(Question("How is the basket handled?"), limit=1)
    assert found.answer == f"{SUMS[0]} [1] {SLEEPS[0]} [2]"


def test_a_quotation_that_the_model_passed_over_is_only_a_lead(guarded_shop):
    found, _ = ask(guarded_shop, QUESTION, READ_BOTH, answer("sum(basket)", INVENTION))
    assert (found["status"], found["citations"]) == ("not_recorded", [])
    assert [lead["ref"] for lead in found["leads"][:2]] == ["shop/checkout.py", guarded_shop.pause]
