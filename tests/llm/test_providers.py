"""Each provider's wire format, and all that can go wrong between wikigen and a model."""

import json
import time

import pytest

from tests.llm.support import INVENTION, PARAPHRASE, RETRY_PAGE, on_retry_page
from tests.support.models import Failure, ScriptedModel, Stop, faithful, sentences
from tests.support.needs import free_port
from wikigen.errors import UsageError, WikigenError
from wikigen.llm.providers import clients

PROVIDERS = ["openai", "anthropic", "ollama"]
OTHER_PAGE = "module:shop/checkout.py"
KEY = "key-of-this-test"


def paraphrase(call):
    return json.dumps(sentences((PARAPHRASE, call.number_of("provider bans"))))


@pytest.mark.parametrize(
    ("provider", "header", "value"),
    [
        ("openai", "authorization", f"Bearer {KEY}"),
        ("anthropic", "x-api-key", KEY),
        ("ollama", "authorization", None),
    ],
)
def test_wire_format(project, kept, monkeypatch, provider, header, value):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    run = project.write(kept, on_retry_page(paraphrase), provider)
    assert (run.said(RETRY_PAGE), run.warnings) == ([PARAPHRASE], [])
    call = run.calls[0]
    assert (call.provider, call.body["model"], call.headers.get(header)) == (provider, "scripted", value)
    assert call.schema["properties"]["sentences"]["items"]["required"] == ["text", "evidence", "topic"]
    assert ("maxItems" in str(call.schema)) == (provider != "anthropic")
    assert (call.body.get("max_tokens") or call.body["options"]["num_predict"]) == 700
    assert run.written.figures["tokens"] == sum(call.tokens for call in run.calls)
    assert KEY.encode() not in (kept / "prose.sqlite").read_bytes()


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n{}\n```",
        "Sure! Here it is:\n{}\nI hope that helps.",
        '<think>Perhaps {{"sentences": []}}? No.</think>\n{}',
        'The format is {{"sentences": [...]}}, so: {}',
        "\ufeff{}\r\n",
    ],
)
def test_json_is_found_in_its_wrapping(project, kept, wrapping):
    run = project.write(kept, on_retry_page(lambda call: wrapping.format(paraphrase(call))))
    assert (run.said(RETRY_PAGE), run.warnings) == ([PARAPHRASE], [])


@pytest.mark.parametrize(
    ("provider", "reply", "cause"),
    [
        ("openai", '{"sentences": [{"text": oops', "not the JSON"),
        ("openai", '{"sentences": "none"}', "not the JSON"),
        ("openai", '{"sentences": [{"text": 5}, null]}', "not the JSON"),
        ("openai", '{"a":' * 5000, "not the JSON"),
        ("openai", "I'm sorry, I can't help with that.", "refused"),
        ("openai", Stop("refusal"), "refused"),
        ("anthropic", Stop("refusal"), "refused"),
        *((provider, "", "empty") for provider in PROVIDERS),
        *((provider, Stop("length", '{"sentences": [{"text": "Retr'), "cut off") for provider in PROVIDERS),
        ("openai", Failure(400, "This model's maximum context length is 10 tokens."), "context window"),
        ("anthropic", Failure(400, "prompt is too long: 900 tokens > 10 maximum"), "context window"),
        *((provider, Failure(429, "Slow down."), "HTTP 429: Slow down") for provider in PROVIDERS),
        *((provider, Failure(503), "HTTP 503") for provider in PROVIDERS),
        ("openai", Failure(400, "Flagged by a filter."), "Flagged by a filter"),
        ("openai", Failure(200, body="{oops"), "provider's format"),
        ("openai", Failure(-1), "connection was lost"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_fault_costs_one_page_with_a_warning(project, kept, provider, reply, cause):
    run = project.write(kept, on_retry_page(reply), provider)
    [warning] = run.warnings
    assert RETRY_PAGE in warning
    assert cause in warning
    assert run.said(RETRY_PAGE) == []
    assert run.said(OTHER_PAGE)
    assert run.said("overview")


def test_a_time_out_is_a_warning_and_the_next_build_makes_up_for_it(project, kept):
    run = project.write(kept, on_retry_page(Failure(0)), llm_timeout=1)
    assert any(RETRY_PAGE in warning and "llm_timeout" in warning for warning in run.warnings)
    again = project.write(kept)
    assert again.said(RETRY_PAGE)
    assert again.warnings == []


def test_what_passed_is_published_when_only_the_second_attempt_fails(project, kept):
    def script(call):
        number = call.number_of("provider bans")
        return Failure(500) if call.is_retry else sentences((PARAPHRASE, number), (INVENTION, number))

    run = project.write(kept, on_retry_page(script))
    assert run.said(RETRY_PAGE) == [PARAPHRASE]
    assert "HTTP 500" in run.warnings[0]
    again = project.write(kept)
    assert [call.is_retry for call in again.calls] == [True]
    assert (again.said(RETRY_PAGE), again.warnings) == ([PARAPHRASE], [])


def test_whole_sentences_survive_a_cut_off_reply(project, kept):
    run = project.write(
        kept, on_retry_page(lambda call: Stop("length", paraphrase(call)[:-2] + ', {"text": "An'))
    )
    assert run.said(RETRY_PAGE) == [PARAPHRASE]
    assert "cut off" in run.warnings[0]


def test_half_a_surrogate_pair_and_control_characters_do_no_harm(project, kept):
    script = on_retry_page(lambda call: paraphrase(call).replace("Retries", r"\u001b\u202eRetries \ud83d"))
    [said] = project.write(kept, script).said(RETRY_PAGE)
    assert said.isprintable()


def test_a_busy_server_is_given_the_time_that_it_asks_for(project, kept):
    times = []

    def script(call):
        times.append(time.monotonic())
        return Failure(429, headers={"Retry-After": "0.3"}) if len(times) == 1 else None

    assert project.write(kept, script).warnings == []
    assert times[1] - times[0] >= 0.3


def test_a_server_that_stays_down_is_left_alone(project, kept):
    run = project.write(kept, lambda call: Failure(500))
    assert len(run.calls) == 6 * 5
    assert len(run.warnings) == 1


def test_a_key_that_lapses_midway_keeps_what_was_written(project, kept):
    seen = []
    run = project.write(
        kept, lambda call: Failure(401) if seen.append(call) or len(seen) > 2 else None, llm_parallel=1
    )
    assert (len(run.calls), len(run.written.prose)) == (3, 1)
    assert "HTTP 401" in run.warnings[0]


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (Failure(401, f"Incorrect API key: {KEY}"), r"refused the key.*check \w+_API_KEY"),
        (Failure(404, "model not found"), "has no model `scripted`"),
        (Failure(400, "scripted is not a valid model ID"), "has no model `scripted`"),
        (Failure(402, "Pay up."), "no credit"),
        (Failure(429, body='{"error": {"message": "Over.", "code": "insufficient_quota"}}'), "no credit"),
        (Failure(200, body="<html>Welcome</html>"), "web page.*--llm-url"),
    ],
)
def test_a_wrong_setup_stops_at_the_first_call(project, kept, monkeypatch, provider, failure, cause):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    with ScriptedModel(lambda call: failure) as model, pytest.raises(WikigenError, match=cause) as raised:
        project.write_with(kept, **model.settings(provider))
    assert len(model.calls) == 1
    assert KEY not in str(raised.value)
    assert not kept.exists()


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_server_that_is_not_there(project, kept, provider):
    with pytest.raises(WikigenError, match="cannot be reached"):
        project.write_with(kept, llm=f"{provider}:any", llm_url=f"http://127.0.0.1:{free_port()}")


def test_a_missing_key_or_extra_is_named(project, kept, monkeypatch):
    with ScriptedModel() as model:
        monkeypatch.setattr(clients.OpenAI, "home", model.url)
        with pytest.raises(UsageError, match="set OPENAI_API_KEY"):
            project.write_with(kept, llm="openai:any")
        for missing in ("ollama", "llama_index.llms.ollama"):
            monkeypatch.setattr(clients, "find_spec", lambda name, missing=missing: name != missing)
            with pytest.raises(UsageError, match=r"pip install '\.\[ollama\]'") as raised:
                project.write_with(kept, **model.settings("ollama"))
            assert "wikigen[" not in str(raised.value)  # On PyPI that name is another project's.
    assert model.calls == []


def test_a_key_alone_spends_nothing(project, kept, monkeypatch):
    with ScriptedModel() as model:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
        assert project.write_with(kept).written.prose == {}
        assert model.calls == []
        assert project.write_with(kept, llm="openai:scripted").written.prose


def test_options_that_a_server_turns_down_are_left_out(project, kept):
    complaints = {
        "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0 with this model.",
        "response_format": "This response_format type is unavailable now",
    }
    run = project.write(
        kept, lambda call: next((Failure(400, complaints[k]) for k in complaints if k in call.body), None)
    )
    assert run.warnings == []
    assert run.said(RETRY_PAGE)
    assert sum(not call.tokens for call in run.calls) == 3
    assert run.calls[-1].body["max_completion_tokens"] == 700


def test_a_reasoning_model_is_given_room_to_think(project, kept):
    def script(call):
        thought = "<think>Let me see."
        return (
            Stop("length", thought)
            if call.body["max_tokens"] < 2000
            else f"{thought}</think>{json.dumps(faithful(call))}"
        )

    run = project.write(kept, script)
    assert run.warnings == []
    assert run.said(RETRY_PAGE)
    assert sum(call.body["max_tokens"] < 2000 for call in run.calls) == 1
