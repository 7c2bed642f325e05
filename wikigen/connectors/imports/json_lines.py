"""wikigen's own format, for any other tracker or chat: JSON Lines, one thread a line."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from wikigen.connectors.imports.batch import Batch
from wikigen.connectors.imports.written_times import written_moment
from wikigen.connectors.threads import POST, Anchor, Message, ProposedCommit, Thread

_PART = "messages"
_Id = Annotated[str, Meta(min_length=1, max_length=200)] | int


class _ImportedMessage(Struct):
    text: str | None
    id: _Id | None = None
    author: str | None = None
    date: str | float | None = None
    url: str | None = None
    maintainer: bool | None = None
    bot: bool | None = None
    path: str | None = None
    line: Annotated[int, Meta(ge=1)] | None = None
    commit: str | None = None


class _ImportedThread(Struct):
    id: _Id
    messages: list[_ImportedMessage]
    kind: Literal["chat", "issue", "pull_request"] | None = None
    channel: str | None = None
    title: str | None = None
    url: str | None = None
    state: Literal["open", "closed", "merged", "rejected"] | None = None
    private: bool | None = None
    updated: str | float | None = None
    commits: list[str] | None = None


def is_thread(record: dict[str, Any]) -> bool:
    return "messages" in record and "id" in record


def read_thread(record: dict[str, Any], batch: Batch) -> None:
    words = {
        name: record[name].strip().lower() for name in ("kind", "state") if isinstance(record.get(name), str)
    }
    written = msgspec.convert(record | words, _ImportedThread, strict=False)
    kind, channel = written.kind or "chat", written.channel or ""
    if kind == "chat":
        channel = channel.removeprefix("#") or "chat"
    # GitLab and Bitbucket number their pull requests and their issues apart.
    group = {"chat": "chat", "issue": "issues", "pull_request": "pulls"}[kind]
    source = f"{group}:{channel or 'tracker'}"
    if not batch.admits(source, channel or "tracker", private=bool(written.private), key=str(written.id)):
        return
    messages = [_message(message, position, written) for position, message in enumerate(written.messages)]
    commits = written.commits
    thread = Thread(
        kind=kind,
        key=str(written.id),
        place=channel,
        title=written.title or "",
        url=written.url or "",
        state=written.state or "",
        updated=written_moment(written.updated),
        commits=None if commits is None else tuple(ProposedCommit(commit) for commit in commits),
        messages=tuple(messages),
        whole_parts=(_PART,),
    )
    batch.add(source, thread)


def _message(written: _ImportedMessage, position: int, thread: _ImportedThread) -> Message:
    is_post = position == 0 and thread.kind in ("issue", "pull_request") and not written.path
    line = written.line or 0
    return Message(
        id=POST if is_post else str(written.id or f"message-{position + 1}"),
        part=_PART,
        text=written.text or "",
        author=written.author or "",
        time=written_moment(written.date),
        url=written.url or thread.url or "",
        bot=bool(written.bot),
        maintainer=bool(written.maintainer),
        anchor=Anchor(written.path, line, line, written.commit or "") if written.path else None,
    )
