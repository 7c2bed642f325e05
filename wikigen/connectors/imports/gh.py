"""What `gh pr list --json` and `gh issue list --json` write, and the review comments that they lack."""

from typing import Any

import msgspec
from msgspec import Struct

from wikigen.connectors.github.records import INLINE, THREAD_URL, anchor_of, is_maintainer, read_thread
from wikigen.connectors.imports.batch import Batch
from wikigen.connectors.threads import Anchor, Message, Thread, ThreadKind, moment

_ONLY_IN_PULL_REQUESTS = frozenset({
    "mergeCommit", "mergedAt", "mergedBy", "reviews", "files", "commits", "headRefName", "baseRefName",
    "isDraft", "closingIssuesReferences",
})  # fmt: skip
_ONLY_IN_REST = frozenset({"html_url", "node_id", "created_at"})
_KINDS: dict[str, ThreadKind] = {"pull": "pull_request", "issues": "issue", "discussions": "discussion"}


class _GitHubUser(Struct):
    login: str | None = None
    type: str | None = None


class _ReviewComment(Struct):
    id: int
    html_url: str
    path: str
    body: str | None = None
    user: _GitHubUser | None = None
    author_association: str | None = None
    created_at: str | None = None
    updated_at: str | None = None
    in_reply_to_id: int | None = None
    diff_hunk: str | None = None
    original_commit_id: str | None = None
    original_start_line: int | None = None
    original_line: int | None = None
    side: str | None = None
    subject_type: str | None = None


def is_listed(record: dict[str, Any]) -> bool:
    has_number = "number" in record or bool(THREAD_URL.match(str(record.get("url"))))
    has_words = any(name in record for name in ("title", "body", "comments"))
    return has_number and has_words and _ONLY_IN_REST.isdisjoint(record)


def read_listed(record: dict[str, Any], batch: Batch) -> None:
    if address := THREAD_URL.match(str(record.get("url"))):
        project, kind = address[1], _KINDS[address[2]]
    else:
        comments = record["comments"] if isinstance(record.get("comments"), list) else []
        is_pull = (
            record.get("state") == "MERGED"
            or not _ONLY_IN_PULL_REQUESTS.isdisjoint(record)
            or any(isinstance(item, dict) and "/pull/" in str(item.get("url")) for item in comments)
        )
        project, kind = batch.project, "pull_request" if is_pull else "issue"
    _add(read_thread(record, kind, project), batch)


def is_review_comment(record: dict[str, Any]) -> bool:
    return "diff_hunk" in record and "html_url" in record


def read_review_comment(record: dict[str, Any], batch: Batch) -> None:
    comment = msgspec.convert(record, _ReviewComment, strict=False)
    address = THREAD_URL.match(comment.html_url)
    if not address:
        raise ValueError("its html_url is not that of a pull request")
    commit, user = comment.original_commit_id or "", comment.user or _GitHubUser()
    lines = (comment.original_start_line or 0, comment.original_line or 0)
    anchor = Anchor(comment.path, commit=commit)
    if comment.subject_type != "file":
        anchor = anchor_of(comment.path, commit, comment.diff_hunk or "", lines, comment.side)
    message = Message(
        id=f"discussion_r{comment.id}",
        part=INLINE,
        text=comment.body or "",
        author=user.login or "",
        time=moment(comment.created_at),
        edited=moment(comment.updated_at),
        url=comment.html_url,
        bot=user.type == "Bot",
        maintainer=is_maintainer(comment.author_association),
        reply_to=f"discussion_r{comment.in_reply_to_id}" if comment.in_reply_to_id else "",
        anchor=anchor,
    )
    _add(Thread("pull_request", address[3], address[1], url=address[0], messages=(message,)), batch)


def _add(thread: Thread, batch: Batch) -> None:
    name = f"gh:{thread.place}/{'pulls' if thread.kind == 'pull_request' else 'issues'}".replace(":/", ":")
    batch.add(name.lower(), thread, name)
