"""One GraphQL request through PyGithub, and what each way of failing means."""

import json
import logging
import re
from dataclasses import dataclass
from typing import Any, Self

from wikigen.connectors.forge_client import AccessRefused, ForgeClient, RequestRefused
from wikigen.git.forge import github_root

REQUEST_TIMEOUT = 20  # GitHub itself gives up after ten seconds
NO_DATA = "no data came"
_LONGEST_MESSAGE = 200
_BARRED = re.compile(r"(?i)\b(?:flagged|suspended)\b")
_LIBRARY_LOG = logging.getLogger("github.Requester")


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


class GitHubClient(ForgeClient):
    """PyGithub follows no redirect to another host, so the token goes to `root` alone."""

    name = "GitHub"

    def __init__(self, root: str, token: str) -> None:
        from github import Auth, Github

        super().__init__(root, token)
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
            message = message_of(document) or message_of(errors[0] if errors else None)
            has_data = isinstance(document.get("data"), dict)
            if status in (200, 403, 429) and not has_data and _is_barred(headers, message):
                raise AccessRefused(
                    f"{self.host} allows the token's account no requests, whatever the wait ({message})"
                )
            if _is_rate_limit(status, headers, errors, message, has_data):
                self._wait_for_limit(headers, "x-ratelimit-")
            elif status == 401:
                raise self._bad_token()
            elif status == 403:
                raise AccessRefused(f"{self.host} denies the token access (403: {message})")
            elif 300 <= status < 500 and status != 408:
                raise self._no_api(status)
            elif any(error.get("type") == "RESOURCE_LIMITS_EXCEEDED" for error in errors):
                # What came beside the error is mostly null, and the same query would fail again.
                raise self.failure("it is more than GitHub answers at once", kind=RequestRefused)
            elif status == 200 and errors and not has_data:
                raise self.failure(message or NO_DATA, kind=RequestRefused)
            elif status != 200 or not has_data:
                raise self.failure(message if status == 200 and message else f"HTTP {status}, with no data")
            else:
                self._succeeded()
                return GraphQLReply(document["data"], errors)

    def _post(self, query: str, variables: dict[str, Any]) -> tuple[int, dict[str, Any], dict[str, Any]]:
        requester = self._github.requester
        try:
            status, headers, body = requester.requestJson(
                "POST", requester.graphql_url, input={"query": query, "variables": variables}
            )
        except OSError as error:  # which is what those of `requests` are
            raise self._no_answer(error) from None
        except RuntimeError:
            raise self._redirected() from None
        try:
            document = json.loads(self._without_token(body))
        except ValueError:
            document = None
        return status, headers, document if isinstance(document, dict) else {}


def repository_variables(project: str) -> dict[str, str]:
    owner, _, name = project.partition("/")
    return {"owner": owner, "name": name}


def message_of(error: dict[str, Any] | None, otherwise: str = "") -> str:
    """GitHub's words, fit to stand within a sentence."""
    return str((error or {}).get("message") or otherwise)[:_LONGEST_MESSAGE].rstrip(".")


def _is_barred(headers: dict[str, Any], message: str) -> bool:
    """A flagged account may be told of a rate limit, but it is one of no requests at all."""
    return headers.get("x-ratelimit-limit") == "0" or bool(_BARRED.search(message))


def _is_rate_limit(
    status: int, headers: dict[str, Any], errors: list[dict[str, Any]], message: str, has_data: bool
) -> bool:
    """A secondary limit comes under 200 or 403, and GitHub promises only a message that says so."""
    if status == 200 and has_data and not errors:
        return False
    is_said = "rate limit" in message.lower() or any(
        "RATE_LIMIT" in str(error.get("type")) for error in errors
    )
    # The reply that takes the last point has its data, and perhaps errors of other kinds.
    is_exhausted = "retry-after" in headers or (headers.get("x-ratelimit-remaining") == "0" and not has_data)
    return status == 429 or (status in (200, 403) and (is_said or is_exhausted))
