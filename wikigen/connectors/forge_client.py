"""What the clients of all forges share: the ways of failing, and how long to be patient."""

import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from wikigen.text.redaction import REDACTED

Reply = TypeVar("Reply")

LONGEST_WAIT = 90  # seconds, for one rate limit
ALL_WAITS = 600
MAX_FAILURES = 9  # in a row: enough to narrow a batch down to the one thread that breaks it
_UNSTATED_WAIT = 60  # GitHub asks for this when no header says, and GitLab counts requests by the minute
_NO_ANSWER_WEIGHT = 3
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 3.0
_SHORTEST_TOKEN = 8


class AccessRefused(Exception):
    """The token or the address is wrong, so no retry can help."""


class SyncStopped(Exception):
    """Nothing more can be had in this run."""


class RequestFailed(Exception):
    """This request failed. It may work again, or with less in it."""


class RequestRefused(RequestFailed):
    """The server works, and will not answer this request. It may answer others."""


class ForgeClient:
    name: str  # of the forge

    def __init__(self, root: str, token: str) -> None:
        if not (token.isascii() and token.isprintable()):
            raise AccessRefused("The token is bad: it holds characters that no token has")
        self.host = root.split("/")[2]
        self._token = token
        self._failures, self._limits, self._waited = 0, 0, 0.0

    def until_answered(self, request: Callable[[], Reply]) -> Reply:
        """Raises `RequestRefused`, `SyncStopped` or `AccessRefused`."""
        while True:
            try:
                return request()
            except RequestRefused:
                raise
            except RequestFailed:
                continue  # `failure` ends this with `SyncStopped`

    def failure(self, cause: str, weight: int = 1, kind: type[RequestFailed] = RequestFailed) -> Exception:
        self._failures += weight
        if self._failures >= MAX_FAILURES:
            return SyncStopped(f"{self.host} keeps failing ({cause})")
        time.sleep(min(_FIRST_PAUSE * 2 ** (self._failures - 1), _LONGEST_PAUSE))
        return kind(cause)

    def _succeeded(self) -> None:
        self._failures = self._limits = 0

    def _no_answer(self, error: OSError) -> Exception:
        name = type(error).__name__
        return self.failure("it timed out" if "Timeout" in name else f"no answer: {name}", _NO_ANSWER_WEIGHT)

    def _bad_token(self) -> AccessRefused:
        return AccessRefused(f"{self.host} says that the token is bad or has expired (401)")

    def _no_api(self, status: int) -> AccessRefused:
        return AccessRefused(f"{self.host} has no {self.name} API at that address (it answers {status})")

    def _redirected(self) -> AccessRefused:
        return AccessRefused(f"{self.host} redirects to another address, where the token was not sent")

    def _without_token(self, reply: str) -> str:
        """A comment may contain the token, and a server may echo it."""
        return reply.replace(self._token, REDACTED) if len(self._token) >= _SHORTEST_TOKEN else reply

    def _wait_for_limit(self, headers: Mapping[str, Any], prefix: str) -> None:
        """`prefix` is how the names of the forge's headers for rate limits begin."""
        retry_after, reset = str(headers.get("retry-after")), str(headers.get(f"{prefix}reset"))
        if retry_after.isdecimal():
            seconds: float = max(int(retry_after), 1)
        elif reset.isdecimal() and headers.get(f"{prefix}remaining", "0") == "0":
            seconds = max(int(reset) - time.time(), 0) + 1
        else:
            seconds = _UNSTATED_WAIT * 2**self._limits
        self._limits += 1
        self._waited += seconds
        if seconds > LONGEST_WAIT or self._waited > ALL_WAITS:
            raise SyncStopped(
                f"{self.name}'s rate limit was reached, for about {max(1, round(seconds / 60))} minutes"
            )
        time.sleep(seconds)
