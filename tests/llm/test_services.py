"""What hosted models are known to do: think unseen, ration, moderate, and move to another API."""

import json
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from unittest.mock import MagicMock

import pytest

from tests.llm.support import RETRY_PAGE, on_retry_page
from tests.support.models import Failure, ScriptedModel, Stop, quota_exceeded, thinking
from tests.support.repos import environment
from wikigen.config import user_settings
from wikigen.errors import WikigenError
from wikigen.llm.providers import caller
from wikigen.llm.providers.budget import Budget
from wikigen.llm.providers.clients import provider_for
from wikigen.llm.providers.errors import CallFailed
from wikigen.llm.providers.messages import Prompt
from wikigen.llm.verify.entailment import Entailment

LONG_PROMPT = Prompt("sentences", "Be brief.", "word " * 6000, {})


def caller_of(model, **options):
    return caller.Caller(provider_for(user_settings(model.settings())), Budget(None), **options)


@pytest.fixture
def pauses(monkeypatch):
    """The pauses that callers ask for, at their real length. None is waited out."""
    asked = []

    class Impatient(threading.Event):
        def wait(self, timeout=None):
            asked.append(timeout)

    original = caller.Caller.__init__

    def start(self, *arguments, **options):
        original(self, *arguments, **options)
        self._stopped = Impatient()

    monkeypatch.setattr(caller.Caller, "__init__", start)
    monkeypatch.setattr(caller, "FIRST_PAUSE", 0.5)
    return asked


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
def test_a_model_that_is_cut_off_after_starting_its_json_gets_more_room(project, kept, provider):
    run = project.write(kept, thinking(695), provider)
    assert run.warnings == []
    assert run.said(RETRY_PAGE)
    assert [call.limit for call in run.calls].count(700) == 1
    assert run.written.figures["tokens"] == sum(call.tokens for call in run.calls)


def test_a_model_that_only_rambles_gets_no_more_room():
    with ScriptedModel(lambda call: Stop("length", '{"sentences": [{"text": "' + "and " * 690)) as model:
        assert caller_of(model).call(LONG_PROMPT).cut_off
    assert [call.limit for call in model.calls] == [700]


def test_a_window_that_nobody_stated_does_not_hold_thinking_back():
    with ScriptedModel(thinking(3000)) as model:
        assert not caller_of(model).call(LONG_PROMPT).cut_off


def test_a_server_with_no_more_room_keeps_its_first_reply():
    def script(call):
        return Failure(400, "max_tokens is too large") if call.limit > 700 else Stop("length", '{"a": 1')

    with ScriptedModel(script) as model:
        assert caller_of(model).call(LONG_PROMPT).text == '{"a": 1'


def test_replies_that_an_earlier_release_kept_as_cut_off_are_asked_for_once_more(project, kept):
    hopeless = on_retry_page(Stop("length", '{"sentences": [{"te'))
    assert not project.write(kept, hopeless).said(RETRY_PAGE)
    assert project.write(kept).calls == []

    def as_the_release_wrote_it():
        with closing(sqlite3.connect(kept / "prose.sqlite")) as database, database:
            database.execute("UPDATE calls SET cut_off = 1 WHERE cut_off")

    as_the_release_wrote_it()
    assert project.write(kept, hopeless).drafts("shop/retry.py")
    assert project.write(kept).calls == []
    as_the_release_wrote_it()
    run = project.write(kept, thinking(695))
    assert (bool(run.said(RETRY_PAGE)), run.warnings) == (True, [])
    assert not run.drafts("shop/checkout.py")


def test_status_400_for_a_spent_limit_is_a_cut_off_and_is_paid_for(project, kept):
    spent = Failure(400, "Could not finish the message because max_tokens or model output limit was reached.")
    run = project.write(kept, lambda call: spent if call.limit < 2000 else None)
    assert run.warnings == []
    assert run.said(RETRY_PAGE)
    assert run.written.figures["tokens"] > sum(call.tokens for call in run.calls) + 700


def test_a_build_outlasts_a_quota_by_the_minute(project, kept, pauses):
    assert project.write(kept, lambda call: quota_exceeded() if sum(pauses) < 61 else None).warnings == []


def test_a_question_does_not_wait_for_a_quota(pauses):
    with ScriptedModel(lambda call: quota_exceeded()) as model, pytest.raises(CallFailed):
        caller_of(model).call(LONG_PROMPT)
    assert sum(pauses) < 10


def test_a_delay_in_the_body_is_obeyed(project, kept, pauses):
    assert project.write(kept, lambda call: None if pauses else quota_exceeded(41)).warnings == []
    assert pauses == [41]


def test_a_quota_by_the_day_is_left_to_the_next_build(project, kept, pauses):
    run = project.write(kept, lambda call: quota_exceeded(52758))
    assert (len(run.calls), pauses) == (1, [])
    assert "HTTP 429: Quota exceeded" in run.warnings[0]


@pytest.mark.parametrize("is_first", [True, False])
def test_a_moderated_prompt_costs_only_its_own_page(project, kept, is_first):
    flagged = Failure(403, 'The model requires moderation. Your input was flagged for "violence".')
    seen = []
    first_only = lambda call: None if seen.append(call) or len(seen) > 1 else flagged  # noqa: E731
    run = project.write(kept, first_only if is_first else on_retry_page(flagged))
    assert run.said("overview")
    assert [RETRY_PAGE in one and "refused" in one for one in run.warnings] == ([] if is_first else [True])
    assert project.write(kept).calls == []


def test_a_flagged_account_is_not_kept_as_a_refusal_of_each_page(project, kept):
    with pytest.raises(WikigenError, match=r"refused the key.*account has been flagged"):
        project.write(kept, lambda _: Failure(403, "Your account has been flagged for review."))
    assert project.write(kept).said("overview")


@pytest.mark.parametrize(
    "complaint",
    [
        "This model is only supported in v1/responses and not in v1/chat/completions.",
        "This is not a chat model and thus not supported in the v1/chat/completions endpoint.",
    ],
)
def test_a_model_that_only_the_responses_api_serves(project, kept, complaint):
    run = project.write(
        kept, lambda call: Failure(404, complaint) if call.provider == "openai" else thinking(695)(call)
    )
    assert run.warnings == []
    assert run.said(RETRY_PAGE)
    assert all(call.schema and call.body["store"] is False for call in run.calls[1:])
    assert run.written.figures["tokens"] == sum(call.tokens for call in run.calls)


def test_tokens_are_counted_without_a_download_whatever_cache_the_user_has(tmp_path):
    program = """
import json, os, tiktoken.load
tiktoken.load.read_file = None  # It is what downloads.
from wikigen.llm.providers.messages import count_tokens
print(json.dumps([count_tokens("two words"), os.environ["TIKTOKEN_CACHE_DIR"]]))
"""
    env = environment(TIKTOKEN_CACHE_DIR=str(tmp_path))
    assert json.loads(subprocess.check_output([sys.executable, "-c", program], env=env)) == [2, str(tmp_path)]


def test_the_entailment_model_is_asked_for_by_commit(monkeypatch):
    """The real one needs torch, and is loaded by the full tests."""
    libraries = MagicMock()
    for name in ("torch", "sentence_transformers", "transformers", "transformers.utils"):
        monkeypatch.setitem(sys.modules, name, libraries)
    libraries.CrossEncoder.side_effect = [OSError("not in the cache"), MagicMock()]
    Entailment()
    [revision] = {call.kwargs["revision"] for call in libraries.CrossEncoder.call_args_list}
    assert re.fullmatch("[0-9a-f]{40}", revision)
