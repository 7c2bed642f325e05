"""Pull requests, issues and discussions in GitHub's own field names, which its API and `gh` share."""

import re
from base64 import urlsafe_b64decode
from typing import Any

import msgspec
from msgspec import Struct

from wikigen.connectors.threads import (
    LINES_BEFORE,
    POST,
    Anchor,
    Message,
    ProposedCommit,
    Thread,
    ThreadKind,
    moment,
)

INLINE = "inline"
THREAD_URL = re.compile(r"https?://[^/]+/([\w.-]+/[\w.-]+)/(pull|issues|discussions)/(\d+)")

_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
_HIDDEN_BUT_SOUND = ("resolved", "outdated")
_HUNK_HEADER = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")


class _GitHubRecord(Struct, rename="camel"):
    """Any field may be missing or null."""


class _Author(Struct):
    login: str | None = None
    is_bot: bool | None = None
    type: str | None = msgspec.field(default=None, name="__typename")


class _GitHubCommit(_GitHubRecord):
    oid: str | None = None
    message_headline: str | None = None


class _GitHubItem(_GitHubRecord):
    name: str | None = None
    path: str | None = None
    url: str | None = None
    number: int | None = None


class _GitHubComment(_GitHubRecord):
    id: str | int | None = None
    url: str | None = None
    author: _Author | str | None = None
    author_association: str | None = None
    body: str | None = None
    created_at: str | None = None
    submitted_at: str | None = None
    state: str | None = None
    is_minimized: bool | None = None
    minimized_reason: str | None = None
    is_answer: bool | None = None
    replies: "list[_GitHubComment | None] | None" = None
    diff_hunk: str | None = None
    original_commit: _GitHubCommit | None = None


class _ReviewThread(_GitHubRecord):
    path: str | None = None
    line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    diff_side: str | None = None
    subject_type: str | None = None
    comments: list[_GitHubComment | None] | None = None


class _GitHubThread(_GitHubComment):
    number: int | None = None
    title: str | None = None
    state_reason: str | None = None
    closed: bool | None = None
    updated_at: str | None = None
    closed_at: str | None = None
    merged_at: str | None = None
    merge_commit: _GitHubCommit | None = None
    labels: list[_GitHubItem | None] | None = None
    files: list[_GitHubItem | None] | None = None
    commits: list[_GitHubCommit | None] | None = None
    closing_issues_references: list[_GitHubItem | None] | None = None
    comments: list[_GitHubComment | None] | None = None
    reviews: list[_GitHubComment | None] | None = None
    review_threads: list[_ReviewThread | None] | None = None


def read_thread(record: dict[str, Any], kind: ThreadKind, project: str) -> Thread:
    """Raises `ValueError` for a field of the wrong type."""
    thread = msgspec.convert(record, _GitHubThread, strict=False)
    address = THREAD_URL.match(thread.url or "")
    if not (thread.number or address):
        raise ValueError("it has neither a number nor a url")
    url = thread.url or ""
    parts = {
        POST: [_message(thread, POST, POST, url)] if "body" in record else None,
        "comments": _messages(thread.comments, "comments", url),
        "reviews": _messages(thread.reviews, "reviews", url),
        INLINE: _inline_messages(thread.review_threads, url),
    }
    commits, labels, files = thread.commits, thread.labels, thread.files
    issues = thread.closing_issues_references
    return Thread(
        kind=kind,
        key=str(thread.number or (address and address[3])),
        place=project,
        title=thread.title or "",
        url=url,
        state=_state(thread),
        state_reason=(thread.state_reason or "").lower(),
        updated=moment(thread.updated_at),
        closed=moment(thread.merged_at) or moment(thread.closed_at),
        merge_commit=(thread.merge_commit and thread.merge_commit.oid) or "",
        labels=None if labels is None else tuple(item.name for item in labels if item and item.name),
        files=None if files is None else tuple(item.path for item in files if item and item.path),
        commits=None if commits is None else tuple(_proposed(commit) for commit in commits if commit),
        closes=None if issues is None else tuple(_ref(issue, project) for issue in issues if issue),
        messages=tuple(message for messages in parts.values() for message in messages or ()),
        whole_parts=tuple(sorted(name for name, messages in parts.items() if messages is not None)),
    )


def _state(thread: _GitHubThread) -> str:
    if thread.merge_commit or moment(thread.merged_at):
        return "merged"
    if thread.state or thread.closed is None:
        return (thread.state or "").lower()
    return "closed" if thread.closed else "open"


def _proposed(commit: _GitHubCommit) -> ProposedCommit:
    return ProposedCommit(commit.oid or "", commit.message_headline or "")


def _ref(issue: _GitHubItem, project: str) -> str:
    address = THREAD_URL.match(issue.url or "")
    return f"{address[1]}#{address[3]}" if address else f"{project}#{issue.number}"


def _messages(comments: list[_GitHubComment | None] | None, part: str, url: str) -> list[Message] | None:
    if comments is None:
        return None
    messages = []
    for position, comment in enumerate(comments, 1):
        if comment:
            comment.url = comment.url or _review_url(str(comment.id), url)
            first = _message(comment, part, _id(comment, f"{part}-{position}"), url)
            messages.append(first)
            for number, reply in enumerate(filter(None, comment.replies or ()), 1):
                messages.append(_message(reply, part, _id(reply, f"{first.id}-{number}"), url, first.id))
    return [message for message in messages if message.text]


def _review_url(node_id: str, pull_url: str) -> str | None:
    """`gh` gives a review no address. Its number ends the MessagePack array that its id encodes."""
    try:
        *_, number = msgspec.msgpack.decode(urlsafe_b64decode(node_id[4:] + "=="), type=list[int])
    except ValueError:
        return None
    return f"{pull_url}#pullrequestreview-{number}" if pull_url and node_id.startswith("PRR_") else None


def _inline_messages(threads: list[_ReviewThread | None] | None, url: str) -> list[Message] | None:
    if threads is None:
        return None
    messages = []
    for position, thread in enumerate(threads, 1):
        comments = list(filter(None, (thread and thread.comments) or ()))
        if not (thread and thread.path and comments):
            continue
        commit = (comments[0].original_commit and comments[0].original_commit.oid) or ""
        lines = (thread.original_start_line or 0, thread.original_line or thread.line or 0)
        anchor = anchor_of(thread.path, commit, comments[0].diff_hunk or "", lines, thread.diff_side)
        if thread.subject_type == "FILE":
            anchor = Anchor(thread.path, commit=commit)
        ids = [_id(comment, f"{INLINE}-{position}-{number}") for number, comment in enumerate(comments, 1)]
        messages.append(msgspec.structs.replace(_message(comments[0], INLINE, ids[0], url), anchor=anchor))
        replies = zip(comments[1:], ids[1:], strict=True)
        messages += [_message(reply, INLINE, name, url, ids[0]) for reply, name in replies]
    return messages


def _id(comment: _GitHubComment, otherwise: str) -> str:
    """The fragment of its address, which is the same from the API and from every export."""
    return (comment.url or "").partition("#")[2] or str(comment.id or otherwise)


def _message(comment: _GitHubComment, part: str, name: str, thread_url: str, reply_to: str = "") -> Message:
    author = comment.author if isinstance(comment.author, _Author) else _Author(comment.author)
    login = (author.login or "").removeprefix("app/")  # gh shows a deleted account as a bot with no name
    is_hidden = comment.is_minimized and (comment.minimized_reason or "").lower() not in _HIDDEN_BUT_SOUND
    is_draft = comment.state == "PENDING"  # only the token's owner can see it
    return Message(
        id=name,
        part=part,
        text="" if is_hidden or is_draft else comment.body or "",
        author=login,
        time=moment(comment.submitted_at or comment.created_at),
        url=comment.url or thread_url,
        bot=bool(login and (author.is_bot or author.type == "Bot")),
        maintainer=is_maintainer(comment.author_association),
        answer=bool(comment.is_answer),
        reply_to=reply_to,
    )


def is_maintainer(association: str | None) -> bool:
    return association in _MAINTAINERS


def anchor_of(path: str, commit: str, hunk: str, lines: tuple[int, int], side: str | None) -> Anchor:
    """GitHub ends a comment's hunk at the line that it is about; old comments have no line numbers."""
    header, *changes = hunk.replace("\r\n", "\n").rstrip("\n").split("\n")
    start, end = lines
    numbered = _HUNK_HEADER.match(header)
    if not (numbered and changes):
        return Anchor(path, start or end, end, commit, removed=side == "LEFT")
    removed = side == "LEFT" if side else changes[-1].startswith("-")
    code = [line[1:] for line in changes if not line.startswith(("+" if removed else "-", "\\"))]
    first = int(numbered[1 if removed else 2])
    end = end or first + len(code) - 1
    start = min(start or end, end)
    if first <= end < first + len(code):
        code = code[: end - first + 1]
    return Anchor(path, start, end, commit, "\n".join(code[-(end - start + 1 + LINES_BEFORE) :]), removed)
