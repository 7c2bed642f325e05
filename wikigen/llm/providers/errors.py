"""What a failed call means, by its status, its message and the types of its causes."""

import re
import sys
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal[
    "key", "quota", "missing", "unreachable", "not_a_model", "overflow", "invalid", "busy", "slow", "broken",
    "rate_limit", "cut_off", "moderated",
]  # fmt: skip

_OVERFLOW = re.compile(
    r"context.{0,12}(length|size|window)|too (long|large)|too many tokens|exceeds?.{0,30}(context|tokens)",
    re.I,
)
_NO_SUCH_MODEL = re.compile(
    r"(unknown|invalid|no such|not a valid) model|model.{0,80}(not.found|not exist)", re.I
)
_WRONG_KEY = re.compile(r"(invalid|incorrect|valid) api.key|api.key (is )?(not valid|invalid)", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)
_LIMIT_SPENT = re.compile(r"max_tokens or model output limit was reached", re.I)
_MODERATED = re.compile(r"moderation|flagged|content.policy", re.I)
_BARRED = re.compile(
    r"\b(account|key|organi[sz]ation|project|user)( (is|was|has|been|now|\w+ly)){0,3} "
    r"(flagged|suspended|banned|blocked|disabled|deactivated)",
    re.I,
)
# Gemini names the delay in the body, and sends no Retry-After.
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")
_LONGEST_MESSAGE = 240


class CallFailed(Exception):
    """This call gave nothing, and a later one may. The message is a clause, for a warning."""


class Overflow(CallFailed):
    def __init__(self) -> None:
        super().__init__("the prompt does not fit the model's context window (set `llm_window`)")


class OverBudget(CallFailed):
    pass


@dataclass(frozen=True, slots=True)
class Fault:
    kind: Kind
    message: str
    wait: float | None = None  # seconds, if the server named them


def fault_of(error: Exception, key: str | None) -> Fault:
    status = getattr(error, "status_code", None)
    # OpenAI's client leaves an error's code and details out of its message.
    full = f"{error} {getattr(error, 'body', None) or ''}"
    if isinstance(status, int) and status >= 300:
        said = _said(error).replace(key, "[redacted]") if key else _said(error)
        return Fault(_by_status(status, full), f"HTTP {status}: {_brief(said)}", _retry_after(error, full))
    causes = _causes(error)

    def is_caused_by(*names: str) -> bool:
        # The SDKs wrap the errors of their HTTP library, which is httpx for one and httpx2 for the others.
        libraries = filter(None, map(sys.modules.get, ("httpx", "httpx2")))
        types = tuple(getattr(library, name) for library in libraries for name in names)
        return any(isinstance(cause, types) for cause in causes)

    if is_caused_by("ConnectError", "ConnectTimeout", "InvalidURL", "UnsupportedProtocol"):
        return Fault("unreachable", _brief(str(causes[-1])) or "no connection")
    if is_caused_by("TimeoutException"):
        return Fault("slow", "no reply in time")
    if is_caused_by("LocalProtocolError") or any(isinstance(cause, UnicodeEncodeError) for cause in causes):
        return Fault(
            "key", "it has characters that no key has"
        )  # The error's own message would show the header.
    if is_caused_by("TransportError") or isinstance(error, ConnectionError):
        return Fault("busy", "the connection was lost")
    # OpenAI's client hands back a web page as a string; the others fail to parse it.
    if "'str' object" in full or str(getattr(error, "doc", "")).lstrip().startswith("<"):
        return Fault("not_a_model", "it answered with a web page")
    return Fault("broken", f"its reply is not in the provider's format ({type(error).__name__})")


def _by_status(status: int, message: str) -> Kind:
    if status == 400 and _LIMIT_SPENT.search(message):
        return "cut_off"
    if status == 403 and _MODERATED.search(message) and not _BARRED.search(message):
        return "moderated"
    if status in (401, 403) or (status == 400 and _WRONG_KEY.search(message)):
        return "key"
    if status == 402 or _NO_CREDIT.search(message):
        return "quota"
    if status == 429:
        return "rate_limit"
    if status in (408, 409, 502, 503, 504):
        return "busy"
    if status == 413 or _OVERFLOW.search(message):
        return "overflow"
    if status == 404 or _NO_SUCH_MODEL.search(message):
        return "missing"
    if status < 400 or status in (405, 501):
        return "not_a_model"
    return "busy" if status >= 500 else "invalid"


def _said(error: Exception) -> str:
    body: Any = getattr(error, "body", None) or getattr(error, "error", None) or str(error)
    if isinstance(body, list):  # Gemini wraps its error in one.
        body = body[0]
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return re.sub(r"<[^>]*>", " ", str(body))


def _brief(message: str) -> str:
    return " ".join(message.split())[:_LONGEST_MESSAGE].rstrip(".")


def _causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    return chain


def _retry_after(error: Exception, full: str) -> float | None:
    for cause in _causes(error):
        value = getattr(getattr(cause, "response", None), "headers", {}).get("retry-after", "")
        if re.fullmatch(r"\d+(\.\d+)?", value):
            return float(value)
    delay = _RETRY_DELAY.search(full)
    return float(delay[1]) if delay else None
