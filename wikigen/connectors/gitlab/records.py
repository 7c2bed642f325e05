"""Merge requests, issues and their notes in GitLab's own field names."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec import Struct, field

from wikigen.connectors.inventory import Listed
from wikigen.connectors.threads import POST, Anchor, Message, Thread, ThreadKind, moment

PULL_PREFIX = "!"
_NOTES = "notes"
_DEVELOPER = 30  # the lowest role that may push
_STATES = {"opened": "open", "locked": "open"}  # A merge request is locked while it is being merged.
_BOT = re.compile(r"(?:project|group)_\d+_bot\w*|service[_-]account[_-].*|GitLabDuo|duo-code-review-bot")
_DELETED_USER = re.compile(r"ghost\d*")


class GitLabProject(Struct):
    id: int
    path_with_namespace: str
    issues_access_level: str | None = None
    merge_requests_access_level: str | None = None


class GitLabUser(Struct):
    id: int = 0
    username: str = ""
    bot: bool | None = None
    access_level: int = 0  # of a member

    @property
    def is_maintainer(self) -> bool:
        return self.access_level >= _DEVELOPER


class _IssueLinks(Struct):
    closed_as_duplicate_of: str | None = None


class Issuable(Struct):
    """GitLab's word for a merge request or an issue."""

    iid: int
    updated_at: str
    created_at: str | None = None
    closed_at: str | None = None
    title: str | None = None
    description: str | None = None
    state: str = ""
    web_url: str = ""
    author: GitLabUser | None = None
    labels: tuple[str, ...] = ()
    user_notes_count: int | None = None
    confidential: bool | None = None
    moved_to_id: int | None = None
    links: _IssueLinks | None = field(default=None, name="_links")
    merged_at: str | None = None
    sha: str | None = None
    merge_commit_sha: str | None = None
    squash_commit_sha: str | None = None

    @property
    def merge_commit(self) -> str:
        """A fast-forward makes no merge commit: it leaves the squashed commit, or else the branch's last."""
        landed = self.merge_commit_sha or self.squash_commit_sha or self.sha
        return landed if landed and self.state == "merged" else ""

    @property
    def listed(self) -> Listed:
        return Listed(self.iid, moment(self.updated_at), self.merge_commit, self.user_notes_count or 0)


class ClosedIssue(Struct):
    """One of another tracker has no `iid`."""

    iid: int | None = None
    project_id: int | None = None
    web_url: str = ""
    confidential: bool | None = None


class GitLabCommit(Struct):
    id: str
    title: str | None = None


class GitLabDiff(Struct):
    new_path: str


class _DiffLine(Struct):
    old_line: int | None = None
    new_line: int | None = None


class _DiffRange(Struct):
    start: _DiffLine | None = None
    end: _DiffLine | None = None


class _DiffPosition(_DiffLine):
    base_sha: str | None = None
    head_sha: str | None = None
    old_path: str | None = None
    new_path: str | None = None
    line_range: _DiffRange | None = None


class _GitLabNote(Struct):
    id: int
    body: str | None = None
    author: GitLabUser | None = None
    created_at: str | None = None
    system: bool | None = None
    internal: bool | None = None
    confidential: bool | None = None  # what `internal` was called before GitLab 15
    position: _DiffPosition | None = None

    @property
    def is_private(self) -> bool:
        return bool(self.internal or self.confidential)


class GitLabDiscussion(Struct):
    notes: list[_GitLabNote]

    def public_notes(self) -> list[_GitLabNote]:
        """GitLab's own notes are left out too: they name confidential issues, and give no reasons."""
        if self.notes and self.notes[0].is_private:
            return []
        return [note for note in self.notes if not (note.is_private or note.system)]


def key_of(kind: ThreadKind, number: int) -> str:
    return f"{PULL_PREFIX if kind == 'pull_request' else ''}{number}"


def authors_of(record: Issuable, discussions: Sequence[GitLabDiscussion]) -> set[int]:
    notes = (note for discussion in discussions for note in discussion.public_notes())
    return {author.id for author in (record.author, *(note.author for note in notes)) if author}


def read_issuable(
    record: Issuable,
    kind: ThreadKind,
    project: str,
    discussions: Sequence[GitLabDiscussion] | None,
    maintainers: Collection[int],
    with_code: Callable[[Anchor], Anchor],
) -> Thread:
    """`discussions` is None if they did not arrive."""

    def message(note: _GitLabNote, name: str, reply_to: str = "", anchor: Anchor | None = None) -> Message:
        author = note.author or GitLabUser()
        return Message(
            id=name,
            part=POST if name == POST else _NOTES,
            text=note.body or "",
            author="" if _DELETED_USER.fullmatch(author.username) else author.username,
            time=moment(note.created_at),
            url=record.web_url if name == POST else f"{record.web_url}#{name}",
            bot=bool(author.bot or _BOT.fullmatch(author.username)),
            maintainer=author.id in maintainers,
            reply_to=reply_to,
            anchor=anchor and with_code(anchor),
        )

    def messages() -> Iterator[Message]:
        yield message(_GitLabNote(0, record.description, record.author, record.created_at), POST)
        for first, *replies in filter(None, (each.public_notes() for each in discussions or ())):
            yield message(first, f"note_{first.id}", anchor=_anchor(first.position or _DiffPosition()))
            yield from (message(reply, f"note_{reply.id}", f"note_{first.id}") for reply in replies)

    goes_on_elsewhere = record.moved_to_id or (record.links and record.links.closed_as_duplicate_of)
    return Thread(
        kind=kind,
        key=key_of(kind, record.iid),
        place=project,
        title=record.title or "",
        url=record.web_url,
        state=_STATES.get(record.state, record.state),
        state_reason="duplicate" if goes_on_elsewhere else "",
        updated=moment(record.updated_at),
        closed=moment(record.merged_at) or moment(record.closed_at),
        merge_commit=record.merge_commit,
        labels=record.labels,
        messages=tuple(messages()),
        whole_parts=(POST,) if discussions is None else (_NOTES, POST),
    )


def _anchor(position: _DiffPosition) -> Anchor | None:
    removed = bool(position.old_line and not position.new_line)
    path = position.old_path if removed else position.new_path or position.old_path
    if not path:
        return None

    def number(line: _DiffLine | None) -> int:
        return (line and (line.old_line if removed else line.new_line)) or 0

    # A push may move the line and leave the range as it was, so only the range's length is taken.
    lines, end = position.line_range or _DiffRange(), number(position)
    length = max(0, number(lines.end) - number(lines.start)) if number(lines.start) else 0
    commit = (position.base_sha if removed else position.head_sha) or ""
    return Anchor(path, end and max(1, end - length), end, commit, removed=removed)
