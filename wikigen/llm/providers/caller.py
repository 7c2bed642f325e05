"""The calls of one build or one answer: within a budget, with back-off, and stopping when it is hopeless."""

import random
import re
import threading
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from dataclasses import replace

from wikigen.cancellation import in_daemon_thread
from wikigen.errors import WikigenError
from wikigen.llm.providers.budget import Budget
from wikigen.llm.providers.clients import Provider
from wikigen.llm.providers.errors import CallFailed, Fault, Overflow, fault_of
from wikigen.llm.providers.messages import Prompt, Reply, count_tokens

FIRST_PAUSE = 0.5  # seconds; it doubles with each attempt
_LONGEST_PAUSE = 60
_ATTEMPTS = {"busy": 5, "rate_limit": 5, "unreachable": 3, "slow": 2, "broken": 2}
_ATTEMPTS_OVER_A_MINUTE = 9  # Their pauses outlast a quota that is counted by the minute.
_LONGEST_WAIT = 300  # seconds; a server that asks for more has a quota by the hour or the day
_MOST_FAILURES_IN_A_ROW = 6
_REPLY_TOKENS = 700
_THINKING_TOKENS = 6000  # A reasoning model's thinking and its text share one limit.
_LEAST_VISIBLE = 0.8  # of the limit; a reply that is cut off with less text has spent the rest on thinking
_WRONG_SETUP = ("key", "quota", "missing", "unreachable", "not_a_model")


def reply_tokens(window: int, wanted: int = 0) -> int:
    return min(max(_REPLY_TOKENS, wanted), window // 4)


class Caller:
    """Safe to share between threads."""

    def __init__(self, provider: Provider, budget: Budget, patient: bool = False) -> None:
        """A `patient` caller waits out a rate limit, as a build should and a reader's question should not."""
        self.provider, self.budget = provider, budget
        self._attempts = _ATTEMPTS | ({"rate_limit": _ATTEMPTS_OVER_A_MINUTE} if patient else {})
        self.calls = 0
        self._thinks = False
        self._answered = False
        self._failures = 0
        self._first = threading.Lock()
        self._counting = threading.Lock()
        self._stopped = threading.Event()
        self._verdict: Exception = CallFailed("the build was stopped")
        self._abandoned: Future[Reply] = Future()

    def call(self, prompt: Prompt) -> Reply:
        """Raises `CallFailed`, or `WikigenError` if the setup is wrong."""
        # Until the server has answered once, calls go singly: a wrong key costs one request.
        with self._first:
            if not self._answered:
                return self._with_room_to_think(prompt)
        return self._with_room_to_think(prompt)

    def stop(self, cause: BaseException) -> None:
        """Every later call fails. Those under way are paid for, so only an interruption gives them up."""
        if not self._stopped.is_set():
            self._verdict = cause if isinstance(cause, Exception) else self._verdict
            self._stopped.set()
        if isinstance(cause, KeyboardInterrupt):
            with suppress(InvalidStateError):
                self._abandoned.set_exception(cause)

    def _with_room_to_think(self, prompt: Prompt) -> Reply:
        usual = reply_tokens(self.provider.window, prompt.reply_tokens)
        first = None if self._thinks else self._persist(prompt, usual)
        if first and not _was_thinking(first, usual):
            return first
        fitting = min(_THINKING_TOKENS, self.provider.window - prompt.tokens * 5 // 4)
        # A window that nobody has stated is only a guess, and the server says so if it has no more room.
        limits = {fitting} if self.provider.is_window_known else {_THINKING_TOKENS, fitting}
        for limit in sorted((limit for limit in limits if limit > usual), reverse=True):
            with suppress(Overflow):
                reply = self._persist(prompt, limit)
                self._thinks = True
                return reply
        return first or self._persist(prompt, usual)

    def _persist(self, prompt: Prompt, limit: int) -> Reply:
        attempt = 1
        while isinstance(outcome := self._once(prompt, limit), Fault):
            if outcome.kind == "overflow":
                raise Overflow
            if outcome.kind in ("invalid", "missing") and self.provider.adapt(outcome.message):
                continue
            if outcome.kind in _WRONG_SETUP and not self._answered:
                self.stop(WikigenError(_explained(outcome, self.provider)))
            elif attempt >= self._attempts.get(outcome.kind, 1) or _is_lasting(outcome):
                raise self._given_up(outcome)
            pause = outcome.wait or FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
            self._stopped.wait(min(pause, _LONGEST_PAUSE))
            attempt += 1
        self._answered, self._failures = True, 0
        return outcome

    def _once(self, prompt: Prompt, limit: int) -> Reply | Fault:
        if self._stopped.is_set():
            raise type(self._verdict)(*self._verdict.args)
        # Without word from the server, a call is taken to have cost all that it could.
        cost = reserved = self.budget.reserve(prompt, limit)
        with self._counting:
            self.calls += 1
        try:
            reply = self._send(prompt, limit)
        except ImportError as error:
            cost = 0
            raise WikigenError(
                f"The client for {self.provider.name} cannot be loaded ({error}); install it again."
            ) from error
        except Exception as error:
            fault = fault_of(error, self.provider.key)
            if fault.kind == "cut_off":
                cost = prompt.tokens + limit
                return Reply("", cut_off=True)
            cost = reserved if fault.kind in ("slow", "broken") else 0
            return Reply("", refused=True) if fault.kind == "moderated" else fault
        else:
            text = reply.text.encode(errors="replace").decode()
            self.budget.observe(prompt, reply.tokens_in)
            cost = (reply.tokens_in or prompt.tokens) + (reply.tokens_out or count_tokens(text))
            return replace(reply, text=text)
        finally:
            self.budget.settle(reserved, cost)

    def _send(self, prompt: Prompt, limit: int) -> Reply:
        """No client can be woken from its socket, so it waits there in a thread that can be left behind."""
        sent = in_daemon_thread(lambda: self.provider.send(prompt, limit))
        wait([sent, self._abandoned], return_when=FIRST_COMPLETED)
        if not sent.done():
            raise KeyboardInterrupt
        return sent.result()

    def _given_up(self, fault: Fault) -> CallFailed:
        advice = " (raise `llm_timeout` if the model is slow)" if fault.kind == "slow" else ""
        failure = CallFailed(f"the model's server failed: {fault.message}{advice}")
        with self._counting:
            self._failures += 2 if fault.kind in ("slow", "rate_limit") else 1  # each has taken minutes
        if self._failures >= _MOST_FAILURES_IN_A_ROW or fault.kind in ("key", "quota") or _is_lasting(fault):
            self.stop(failure)
        return failure


def _was_thinking(reply: Reply, limit: int) -> bool:
    """Judged by the text, because not every server counts the tokens of thinking."""
    if not reply.cut_off:
        return False
    visible = reply.text.rpartition("</think>")[2].partition("<think>")[0]
    return not re.search(r'\{\s*"', visible) or count_tokens(visible) < _LEAST_VISIBLE * limit


def _is_lasting(fault: Fault) -> bool:
    return fault.kind == "rate_limit" and (fault.wait or 0) > _LONGEST_WAIT


def _explained(fault: Fault, provider: Provider) -> str:
    url = re.sub(r"//[^/@]*@", "//", provider.url)
    address = "--llm-url, which for openai: usually ends in /v1"
    cause, remedy = {
        "key": ("refused the key", f"check {provider.key_variable}"),
        "quota": ("says that the account has no credit left", "add some, or build without --llm"),
        "missing": (f"has no model `{provider.model}`", f"check the model's name, and {address}"),
        "unreachable": ("cannot be reached", "start it, or check --llm-url"),
        "not_a_model": ("does not answer as a model's server does", f"check {address}"),
    }[fault.kind]
    return f"The server at {url} {cause} ({fault.message}); {remedy}."
