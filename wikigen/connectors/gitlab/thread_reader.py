"""One merge request or issue, with everything that takes a request of its own."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar
from urllib.parse import quote

from msgspec.structs import replace

from wikigen.connectors.forge_client import RequestFailed
from wikigen.connectors.gitlab.client import PAGE, GitLabClient, NotGiven
from wikigen.connectors.gitlab.records import (
    ClosedIssue,
    GitLabCommit,
    GitLabDiff,
    GitLabDiscussion,
    GitLabUser,
    Issuable,
    authors_of,
    read_issuable,
)
from wikigen.connectors.threads import LINES_BEFORE, Anchor, ProposedCommit, Thread, ThreadKind
from wikigen.git.forge import Forge
from wikigen.text.content_filter import ContentFilter

Part = TypeVar("Part")

COLLECTIONS: dict[ThreadKind, str] = {"pull_request": "merge_requests", "issue": "issues"}
_DIFFS_A_PAGE = 30  # Each comes with its text.


class ThreadReader:
    def __init__(
        self, client: GitLabClient, project_id: int, forge: Forge, content_filter: ContentFilter
    ) -> None:
        self._client, self._forge, self._content_filter = client, forge, content_filter
        self._project_id, self._root = project_id, f"/projects/{project_id}"
        self._asked_about: set[int] = set()  # ids of users
        self._maintainers: set[int] = set()
        self._problem: str | None = None

    def read(self, kind: ThreadKind, record: Issuable) -> tuple[Thread, str | None]:
        """With what went wrong, if a part of it did not arrive."""
        self._problem = None
        path = f"{self._root}/{COLLECTIONS[kind]}/{record.iid}"
        discussions: list[GitLabDiscussion] | None = []
        if record.user_notes_count != 0:
            discussions = self._every(f"{path}/discussions", list[GitLabDiscussion], is_needed=True)
        self._learn_roles(authors_of(record, discussions or ()))
        with_code = partial(self._with_code, cache(self._file))
        thread = read_issuable(record, kind, self._forge.project, discussions, self._maintainers, with_code)
        if kind == "pull_request":
            thread = self._with_changes(thread, path, record)
        return thread, self._problem

    def _with_changes(self, thread: Thread, path: str, record: Issuable) -> Thread:
        if (diffs := self._every(f"{path}/diffs", list[GitLabDiff], per_page=_DIFFS_A_PAGE)) is not None:
            thread = replace(thread, files=tuple(diff.new_path for diff in diffs))
        if thread.state == "open":
            return thread
        if (commits := self._every(f"{path}/commits", list[GitLabCommit])) is not None:
            proposed = [ProposedCommit(commit.id, commit.title or "") for commit in reversed(commits)]
            squashed = [ProposedCommit(record.squash_commit_sha)] if record.squash_commit_sha else []
            thread = replace(thread, commits=(*proposed, *squashed))
        # A server may have closing words of its own, so GitLab is asked. What commits close is read from git.
        may_close = thread.state == "merged" and self._forge.mentions(f"{record.title}\n{record.description}")
        if may_close and (issues := self._every(f"{path}/closes_issues", list[ClosedIssue])) is not None:
            thread = replace(thread, closes=tuple(filter(None, map(self._ref, issues))))
        return thread

    def _ref(self, issue: ClosedIssue) -> str | None:
        if issue.confidential or not issue.iid:
            return None
        if issue.project_id == self._project_id:
            return f"{self._forge.project}#{issue.iid}"
        return next((mention.ref for mention in self._forge.mentions(issue.web_url)), None)

    def _learn_roles(self, users: set[int]) -> None:
        """A note does not say what its author is to the project."""
        unknown = sorted(users - self._asked_about)
        for start in range(0, len(unknown), PAGE):
            some = unknown[start : start + PAGE]
            query: dict[str, Any] = {"user_ids[]": some}
            members = self._every(f"{self._root}/members/all", list[GitLabUser], **query)
            self._maintainers.update(member.id for member in members or () if member.is_maintainer)
            self._asked_about.update(() if self._problem else some)

    def _with_code(self, file: Callable[[str, str], str | None], anchor: Anchor) -> Anchor:
        """A note has only line numbers, in a commit that a squash or a rebase takes out of git."""
        content_filter = self._content_filter
        is_hidden = content_filter.excludes(anchor.path) or content_filter.withholds(anchor.path)
        text = file(anchor.path, anchor.commit) if anchor.end and anchor.commit and not is_hidden else None
        if not text or content_filter.withholds(anchor.path, text):
            return anchor
        # Cleaned before it is cut, or half a secret might go unrecognised.
        lines = content_filter.clean(text, anchor.path).split("\n")
        shown = lines[max(0, anchor.start - 1 - LINES_BEFORE) : anchor.end]
        return replace(anchor, code="\n".join(shown)) if anchor.end <= len(lines) else anchor

    def _file(self, path: str, commit: str) -> str | None:
        address = f"{self._root}/repository/files/{quote(path, safe='')}/raw"
        return self._part(lambda: self._client.get(address, str, ref=commit).content)

    def _every(
        self, path: str, shape: type[list[Part]], is_needed: bool = False, **query: Any
    ) -> list[Part] | None:
        return self._part(lambda: self._client.every(path, shape, **query), is_needed)

    def _part(self, request: Callable[[], Part], is_needed: bool = False) -> Part | None:
        """An older server or a lesser role never gives some parts. The thread is whole without them."""
        try:
            return request()
        except RequestFailed as failure:
            if is_needed or not isinstance(failure, NotGiven):
                self._problem = str(failure)
            return None
