"""One GraphQL request through PyGithub, and what each way of failing means."""

import json
import logging
import time
from dataclasses import dataclass
from typing import Any, Self

from wikigen.git.forge import github_root
from wikigen.text.redaction import REDACTED

LONGEST_WAIT = 90  # seconds, for one rate limit
ALL_WAITS = 600
REQUEST_TIMEOUT = 20  # GitHub itself gives up after ten seconds
MAX_FAILURES = 9  # in a row: enough to narrow a batch down to the one thread that breaks it
_UNSTATED_WAIT = 60  # what GitHub asks for when no header says
_NO_ANSWER_WEIGHT = 3
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 3.0
_LIBRARY_LOG = logging.getLogger("github.Requester")


class AccessRefused(Exception):
    """The token or the address is wrong, so no retry can help."""


class SyncStopped(Exception):
    """Nothing more can be had in this run."""


class RequestFailed(Exception):
    """This request failed. It may work again, or with less in it."""


@dataclass(frozen=True)
class GraphQLReply:
    data: dict[str, Any]
    errors: list[dict[str, Any]]  # with data beside them, the data is partial


def api_root(github_url: str | None) -> str:
    """PyGithub finds GraphQL from the root of the REST API."""
    scheme, _, host = github_root(github_url).partition("://")
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host}"
    if github_url and github_url.endswith("/graphql"):
        return github_url.removesuffix("/graphql")
    return f"{scheme}://{host}/api/v3"


class GitHubClient:
    """PyGithub follows no redirect to another host, so the token goes to `root` alone."""

    def __init__(self, root: str, token: str) -> None:
        from github import Auth, Github

        self.host = root.split("/")[2]
        self._token = token
        self._failures, self._waited = 0, 0.0
        # Its own retries would sleep through any rate limit, and it takes every GraphQL query for a write.
        self._github = Github(
            auth=Auth.Token(token),
            base_url=root,
            timeout=REQUEST_TIMEOUT,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )

    def __enter__(self) -> Self:
        _LIBRARY_LOG.addFilter(self._is_without_token)
        return self

    def __exit__(self, *_: object) -> None:
        _LIBRARY_LOG.removeFilter(self._is_without_token)
        self._github.close()

    def _is_without_token(self, record: logging.LogRecord) -> bool:
        """In a program that logs for debugging, PyGithub masks its own header but not the reply."""
        return self._token not in record.getMessage()

    def ask(self, query: str, variables: dict[str, Any]) -> GraphQLReply:
        """Waits out a short rate limit. Raises `RequestFailed`, `SyncStopped` or `AccessRefused`."""
        while True:
            status, headers, document = self._post(query, variables)
            errors = [error for error in document.get("errors") or () if isinstance(error, dict)]
            message = str(document.get("message") or (errors and errors[0].get("message")) or "")[:200]
            if _is_rate_limit(status, headers, errors, message):
                self._wait(_seconds_to_wait(headers))
            elif status == 401:
                raise AccessRefused(f"{self.host} says that the token is bad or has expired (401)")
            elif status == 403:
                raise AccessRefused(f"{self.host} denies the token access (403: {message})")
            elif 300 <= status < 500 and status != 408:
                raise AccessRefused(f"{self.host} has no GitHub API at that address (it answers {status})")
            elif status != 200 or not isinstance(document.get("data"), dict):
                raise self.failure(message if status == 200 and message else f"HTTP {status}, with no data")
            else:
                self._failures = 0
                return GraphQLReply(document["data"], errors)

    def ask_until_answered(self, query: str, variables: dict[str, Any]) -> GraphQLReply:
        while True:
            try:
                return self.ask(query, variables)
            except RequestFailed:
                continue  # `failure` ends this with `SyncStopped`

    def failure(self, cause: str, weight: int = 1) -> Exception:
        self._failures += weight
        if self._failures >= MAX_FAILURES:
            return SyncStopped(f"{self.host} keeps failing ({cause})")
        time.sleep(min(_FIRST_PAUSE * 2 ** (self._failures - 1), _LONGEST_PAUSE))
        return RequestFailed(cause)

    def _post(self, query: str, variables: dict[str, Any]) -> tuple[int, dict[str, Any], dict[str, Any]]:
        requester = self._github.requester
        try:
            status, headers, body = requester.requestJson(
                "POST", requester.graphql_url, input={"query": query, "variables": variables}
            )
        except OSError as error:  # which is what those of `requests` are
            cause = (
                "it timed out" if "Timeout" in type(error).__name__ else f"no answer: {type(error).__name__}"
            )
            raise self.failure(cause, _NO_ANSWER_WEIGHT) from None
        except RuntimeError:
            raise AccessRefused(
                f"{self.host} redirects to another address, where the token was not sent"
            ) from None
        try:
            # Redact the token from the reply, in case a comment contains it or the server echoes it.
            document = json.loads(body.replace(self._token, REDACTED) if len(self._token) > 7 else body)
        except ValueError:
            document = None
        return status, headers, document if isinstance(document, dict) else {}

    def _wait(self, seconds: float) -> None:
        self._waited += seconds
        if seconds > LONGEST_WAIT or self._waited > ALL_WAITS:
            raise SyncStopped(
                f"GitHub's rate limit was reached, for about {max(1, round(seconds / 60))} minutes"
            )
        time.sleep(seconds)


def _is_rate_limit(status: int, headers: dict[str, Any], errors: list[dict[str, Any]], message: str) -> bool:
    if status == 200:
        return any(str(error.get("type")).startswith("RATE_LIMIT") for error in errors)
    exhausted = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return status == 429 or (status == 403 and (exhausted or "rate limit" in message.lower()))


def _seconds_to_wait(headers: dict[str, Any]) -> float:
    retry_after, reset = str(headers.get("retry-after")), str(headers.get("x-ratelimit-reset"))
    if retry_after.isdigit():
        return max(int(retry_after), 1)
    if reset.isdigit() and headers.get("x-ratelimit-remaining", "0") == "0":
        return max(int(reset) - time.time(), 0) + 1
    return _UNSTATED_WAIT
