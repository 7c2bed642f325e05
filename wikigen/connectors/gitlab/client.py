"""Requests through python-gitlab, and what each way of failing means."""

import re
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar
from urllib.parse import quote

import msgspec

from wikigen.connectors.forge_client import AccessRefused, ForgeClient, RequestFailed, RequestRefused

if TYPE_CHECKING:
    from requests import Response

Content = TypeVar("Content")

PAGE = 100
REQUEST_TIMEOUT = 70  # GitLab itself gives up after a minute
_MOVED_TO = re.compile(r"/api/v4/projects/(\d+)/?(?:\?|$)")


class NotGiven(RequestRefused):
    """The server has no such thing, or none for this token."""

    def __init__(self, status: int, words: str, location: str) -> None:
        super().__init__(words or f"HTTP {status}")
        self.status, self.words, self.location = status, words, location


class _Unsuccessful(Exception):
    def __init__(self, response: "Response") -> None:
        self.response, self.text = response, response.text


@dataclass(frozen=True)
class GitLabReply(Generic[Content]):
    content: Content
    has_more: bool
    total: int | None  # GitLab does not count past 10,000
    time: float  # by the server's clock, or 0


class GitLabClient(ForgeClient):
    """It asks no address that a reply gives, so the token goes to `root` alone."""

    name = "GitLab"

    def __init__(self, root: str, token: str) -> None:
        from gitlab import Gitlab

        super().__init__(root, token)
        self._gitlab = Gitlab(root, private_token=token, timeout=REQUEST_TIMEOUT)
        self._gitlab.session.hooks["response"].append(_stop_unless_successful)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._gitlab.session.close()

    def project(self, path: str, shape: type[Content]) -> Content | None:
        """None if the token cannot see it. A former path redirects to the project's id."""
        for _ in ("by its path", "by its id"):
            try:
                return self.get(f"/projects/{quote(path, safe='')}", shape).content
            except NotGiven as refusal:
                if moved := _MOVED_TO.search(refusal.location):
                    path = moved[1]
                elif refusal.location:
                    break
                elif refusal.status == 403:
                    raise AccessRefused(f"{self.host} denies the token access (403: {refusal})") from None
                elif "project not found" in refusal.words.lower():
                    return None
                else:
                    raise self._no_api(refusal.status) from None
        raise self._redirected()

    def get(self, path: str, shape: type[Content], **query: Any) -> GitLabReply[Content]:
        """Tries twice. Raises `RequestFailed`, `SyncStopped` or `AccessRefused`."""
        try:
            return self._get(path, shape, query)
        except RequestRefused:
            raise
        except RequestFailed:
            return self._get(path, shape, query)

    def every(self, path: str, shape: type[list[Content]], **query: Any) -> list[Content]:
        """A page may be short and yet not the last, because GitLab hides items after it has paged."""
        items, page, has_more = list[Content](), 1, True
        while has_more:
            reply = self.get(path, shape, **({"per_page": PAGE, "page": page} | query))
            items += reply.content
            page, has_more = page + 1, reply.has_more
        return items

    def _get(self, path: str, shape: Any, query: dict[str, Any]) -> GitLabReply[Any]:
        response = self._response(path, query)
        text = self._without_token(response.content.decode(errors="replace"))
        try:
            content = text if shape is str else msgspec.json.decode(text, type=shape)
        except msgspec.DecodeError as error:
            raise self.failure(f"its reply is not as GitLab documents it: {error}") from None
        self._succeeded()
        headers = response.headers
        total, following = headers.get("x-total", ""), headers.get("x-next-page", "")
        sent = parsedate_tz(headers.get("date"))
        return GitLabReply(
            content,
            has_more=following.isdecimal() and int(following) > query.get("page", 1),
            total=int(total) if total.isdecimal() else None,
            time=mktime_tz(sent) if sent else 0,
        )

    def _response(self, path: str, query: dict[str, Any]) -> "Response":
        while True:
            try:
                return self._gitlab.http_request("get", path, query_data=query)
            except OSError as error:  # which is what those of `requests` are
                raise self._no_answer(error) from None
            except _Unsuccessful as error:
                status, headers, text = error.response.status_code, error.response.headers, error.text
            if status == 429:
                self._wait_for_limit(headers, "ratelimit-")
            elif status == 401:
                raise self._bad_token()
            elif status < 500 and status != 408:
                raise NotGiven(status, _words_of(self._without_token(text)), headers.get("location", ""))
            else:
                raise self.failure(f"HTTP {status}")


def _stop_unless_successful(response: "Response", **_: object) -> None:
    """Left alone, the library would follow redirects, and sleep through a rate limit of any length."""
    if response.status_code >= 300:
        raise _Unsuccessful(response)


def _words_of(text: str) -> str:
    try:
        error = msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError:
        return ""
    words = error.get("error_description") or error.get("message") or error.get("error") or ""
    return str(words)[:200].rstrip(".")
