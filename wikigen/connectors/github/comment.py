"""Keeping one comment on a pull request up to date."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wikigen.connectors.forge_client import AccessRefused, RequestFailed, SyncStopped
from wikigen.connectors.github.client import GitHubClient, message_of, repository_variables

_ATTEMPTS = 4
_COMMENTS = """query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    id headRefOid
    comments(first: 100, after: $after) {
      nodes { id body viewerDidAuthor } pageInfo { hasNextPage endCursor }
    }
  } }
}"""
_ADD = (
    "mutation($id: ID!, $body: String!) { addComment(input: {subjectId: $id, body: $body}) { __typename } }"
)
_UPDATE = (
    "mutation($id: ID!, $body: String!) { updateIssueComment(input: {id: $id, body: $body}) { __typename } }"
)
_DELETE = "mutation($id: ID!) { deleteIssueComment(input: {id: $id}) { __typename } }"
# The last is that of a locked conversation.
_REFUSALS = ("FORBIDDEN", "INSUFFICIENT_SCOPES", "UNPROCESSABLE")


@dataclass(frozen=True, slots=True)
class PullRequestHead:
    project: str  # owner/name
    number: int
    commit: str


def keep_comment(client: GitHubClient, pull: PullRequestHead, marker: str, text: str) -> None:
    """Leaves one comment of the token's own that starts with `marker`, or none if `text` is empty.

    Raises `AccessRefused` or `SyncStopped`.
    """
    failure = None
    for _ in range(_ATTEMPTS):
        # A write that failed may have been made all the same, so each attempt looks at the comments anew.
        try:
            return _write(client, pull, marker, text)
        except RequestFailed as error:
            failure = error
    raise SyncStopped(f"{client.host} keeps failing ({failure})")


def _write(client: GitHubClient, pull: PullRequestHead, marker: str, text: str) -> None:
    pages = list(_pages(client, pull))
    if pages[-1]["headRefOid"] != pull.commit:
        raise SyncStopped("the pull request has newer commits, and the comment is left to their review")
    comments = (comment for page in pages for comment in page["comments"]["nodes"] if comment)
    # Anyone can copy the marker, and every workflow writes as the same account, so both must match.
    own = [
        comment for comment in comments if comment["viewerDidAuthor"] and comment["body"].startswith(marker)
    ]
    body = f"{marker}\n{text}".strip()
    if text and not own:
        _ask(client, _ADD, {"id": pages[0]["id"], "body": body})
    elif text and own[0]["body"].strip() != body:
        _ask(client, _UPDATE, {"id": own[0]["id"], "body": body})
    for comment in own[1:] if text else own:
        _ask(client, _DELETE, {"id": comment["id"]})


def _pages(client: GitHubClient, pull: PullRequestHead) -> Iterator[dict[str, Any]]:
    page_info = {"hasNextPage": True, "endCursor": None}
    while page_info["hasNextPage"]:
        variables = repository_variables(pull.project) | {
            "number": pull.number,
            "after": page_info["endCursor"],
        }
        page = _ask(client, _COMMENTS, variables)["repository"]["pullRequest"]
        page_info = page["comments"]["pageInfo"]
        yield page


def _ask(client: GitHubClient, query: str, variables: dict[str, Any]) -> dict[str, Any]:
    """A partial reply is a failure here: the comment that it lacks may be the one to keep."""
    reply = client.ask(query, variables)
    for error in reply.errors:
        kind, message = error.get("type"), message_of(error)
        # A comment that is not found was deleted meanwhile, and the next attempt will see that.
        if kind in _REFUSALS or (kind == "NOT_FOUND" and query == _COMMENTS):
            raise AccessRefused(f"{client.host} refuses ({message})")
        raise client.failure(message)
    return reply.data
