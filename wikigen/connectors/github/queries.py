"""What is asked of GitHub.

A query costs a point for each hundred connections that it might open, however large their pages are. So no
connection is asked for inside another's page: a hundred review threads would cost a point for each pull
request. Those follow in a second query, once it is known how many there are.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from wikigen.connectors.threads import Thread, ThreadKind

PAGE = 100
_PAGE_INFO = "pageInfo { hasNextPage endCursor }"
_WORDS = "id url body createdAt authorAssociation author { __typename login }"
_COMMENT = f"{_WORDS} isMinimized minimizedReason"
_THREAD = f"{_WORDS} number title updatedAt closedAt"


@dataclass(frozen=True)
class Shape:
    """The fields to read of one type, and its connections."""

    type: str
    fields: str
    connections: dict[str, "Shape"] = field(default_factory=dict)


@dataclass(frozen=True)
class ThreadType:
    kind: ThreadKind
    plural: str  # in words
    one: str  # the field of a repository that gives one by its number
    all: str
    batch: int
    shape: Shape


_LABELS = Shape("Label", "name")
_COMMENTS = Shape("IssueComment", _COMMENT)
_REVIEW_THREADS = Shape(
    "PullRequestReviewThread",
    "id path line originalLine originalStartLine diffSide subjectType",
    {"comments": Shape("PullRequestReviewComment", f"{_COMMENT} state diffHunk originalCommit {{ oid }}")},
)
_ANSWER = Shape("DiscussionComment", f"{_COMMENT} isAnswer")
_PULL_REQUEST = Shape(
    "PullRequest",
    f"{_THREAD} state mergedAt mergeCommit {{ oid }}",
    {
        "labels": _LABELS,
        "comments": _COMMENTS,
        "reviews": Shape("PullRequestReview", f"{_WORDS} state submittedAt"),
        "reviewThreads": _REVIEW_THREADS,
        "commits": Shape("PullRequestCommit", "commit { oid messageHeadline }"),
        "files": Shape("PullRequestChangedFile", "path"),
        "closingIssuesReferences": Shape("Issue", "number url"),
    },
)
_ISSUE = Shape("Issue", f"{_THREAD} state stateReason", {"labels": _LABELS, "comments": _COMMENTS})
_DISCUSSION = Shape(
    "Discussion",
    f"{_THREAD} closed stateReason",
    {"labels": _LABELS, "comments": Shape(_ANSWER.type, _ANSWER.fields, {"replies": _ANSWER})},
)

PULL_REQUESTS = ThreadType("pull_request", "pull requests", "pullRequest", "pullRequests", 25, _PULL_REQUEST)
ISSUES = ThreadType("issue", "issues", "issue", "issues", 50, _ISSUE)
DISCUSSIONS = ThreadType("discussion", "discussions", "discussion", "discussions", 50, _DISCUSSION)
THREAD_TYPES = {thread_type.kind: thread_type for thread_type in (PULL_REQUESTS, ISSUES, DISCUSSIONS)}


def listing_query(thread_type: ThreadType) -> str:
    """One point for a hundred threads, the last updated first."""
    fields = "number updatedAt" + (" mergeCommit { oid }" if thread_type is PULL_REQUESTS else "")
    arguments = f"first: {PAGE}, after: $after, orderBy: {{field: UPDATED_AT, direction: DESC}}"
    return (
        "query($owner: String!, $name: String!, $after: String) { repository(owner: $owner, name: $name) { "
        f"nameWithOwner {thread_type.all}({arguments}) "
        f"{{ totalCount {_PAGE_INFO} nodes {{ {fields} }} }} }} }}"
    )


def creation_query(threads: Iterable[Thread]) -> str:
    wanted = " ".join(
        f"n{thread.key}: {THREAD_TYPES[thread.kind].one}(number: {thread.key}) {{ createdAt }}"
        for thread in threads
    )
    return (
        f"query($owner: String!, $name: String!) {{ repository(owner: $owner, name: $name) {{ {wanted} }} }}"
    )


def threads_query(thread_type: ThreadType, numbers: Iterable[int]) -> str:
    wanted = " ".join(f"n{number}: {thread_type.one}(number: {number}) {{ ...whole }}" for number in numbers)
    pages = " ".join(_page(name, shape, None) for name, shape in thread_type.shape.connections.items())
    return (
        f"query($owner: String!, $name: String!) {{ repository(owner: $owner, name: $name) {{ {wanted} }} }} "
        f"fragment whole on {thread_type.shape.type} {{ {thread_type.shape.fields} {pages} }}"
    )


def pages_query(wanted: Iterable[tuple[str, Shape, str, str | None]]) -> str:
    """For each node's id, shape, connection and cursor: the next page, as `n0`, `n1` and so on."""
    nodes, fragments = [], dict[str, str]()
    for index, (node, shape, name, after) in enumerate(wanted):
        selection = f"on {shape.type} {{ {_page(name, shape.connections[name], after)} }}"
        fragment = fragments.setdefault(selection, f"page{len(fragments)}")
        nodes.append(f"n{index}: node(id: {json.dumps(node)}) {{ ...{fragment} }}")
    defined = " ".join(f"fragment {fragment} {selection}" for selection, fragment in fragments.items())
    return f"query {{ {' '.join(nodes)} }} {defined}"


def _page(name: str, shape: Shape, after: str | None) -> str:
    arguments = f"first: {PAGE}" + (f", after: {json.dumps(after)}" if after else "")
    return f"{name}({arguments}) {{ {_PAGE_INFO} nodes {{ {shape.fields} }} }}"
