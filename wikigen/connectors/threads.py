"""A thread as it is kept, whatever it came from.

These records are stored as JSON and every later release must read them: add fields with defaults, and never
rename or reuse one. A field at its default means that the source did not say.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from wikigen.text.content_filter import ContentFilter
from wikigen.text.redaction import REDACTED, redact

ThreadKind = Literal["pull_request", "issue", "discussion", "chat"]
POST = "post"  # the id and the part of a pull request's or issue's own text
LINES_BEFORE = 30  # kept above the lines of a comment: they tell alike lines apart, and name the function

_LATEST_TIME = 2**33  # in the year 2242
_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"'\x00-\x1f]{1,2000}")
# Every message has one of these, and they hold only ids. A search for secrets would double an import's time.
_MESSAGE_ADDRESS = re.compile(
    r"https://slack\.com/archives/\w+/p\d+(?:\?thread_ts=[\d.]+&cid=\w+)?"
    r"|https://github\.com/[\w.-]+/[\w.-]+/(?:pull|issues|discussions)/\d+(?:#[a-z_-]+\d+)?"
    r"|https://applink\.(?:feishu\.cn|larksuite\.com)/client/chat/open\?openChatId=oc_\w+#om_\w+"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Anchor(Struct, frozen=True, omit_defaults=True, gc=False):
    """What an inline review comment was written on. Without lines, it is the whole file."""

    path: str
    start: int = 0
    end: int = 0
    commit: str = ""
    code: str = ""  # the file's lines up to `end`, as far back as the diff showed them
    removed: bool = False  # the lines were on the old side of the diff


class Message(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    part: str  # which list of the source it stood in: comments, reviews, one day's file, ...
    text: str = ""  # empty when it was deleted
    author: str = ""
    time: float = 0
    edited: float = 0
    url: str = ""
    bot: bool = False
    maintainer: bool = False
    answer: bool = False  # chosen as the answer to its thread
    reply_to: str = ""  # the message that began its exchange, in a thread that has several
    links: tuple[str, ...] = ()  # addresses that chat markup hid behind a label
    anchor: Anchor | None = None


class ProposedCommit(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str
    subject: str = ""  # finds the commit again after a rebase


class Thread(Struct, frozen=True, omit_defaults=True, gc=False):
    kind: ThreadKind
    key: str  # its number, ticket key or first message's id
    place: str = ""  # owner/name, or a channel
    title: str = ""
    url: str = ""
    state: str = ""  # open, closed, merged or rejected
    state_reason: str = ""  # as GitHub words it, in lower case
    updated: float = 0
    closed: float = 0
    merge_commit: str = ""
    labels: tuple[str, ...] | None = None
    commits: tuple[ProposedCommit, ...] | None = None
    files: tuple[str, ...] | None = None
    closes: tuple[str, ...] | None = None  # refs of issues
    messages: tuple[Message, ...] = ()
    whole_parts: tuple[str, ...] = ()  # a message that is missing from one of these parts was deleted


def merged(copies: Sequence[Thread]) -> Thread:
    """Merge several copies of one thread. The newer value wins; in a tie, the later copy does."""
    if len(copies) == 1 and len(copies[0].messages) < 2:
        return copies[0]
    fields: dict[str, Any] = {}
    messages: dict[str, Message] = {}
    whole_parts: set[str] = set()
    for copy in _oldest_first(copies):
        fields |= {name: value for name, value in asdict(copy).items() if value not in ("", 0, None)}
        if copy.whole_parts:
            whole_parts.update(copy.whole_parts)
            messages = {key: kept for key, kept in messages.items() if kept.part not in copy.whole_parts}
        for message in copy.messages:
            if message.edited >= messages.get(message.id, message).edited:
                messages[message.id] = message
    ordered = sorted(messages.values(), key=lambda message: (message.id != POST, message.time, message.part))
    fields |= {"messages": tuple(ordered), "whole_parts": tuple(sorted(whole_parts))}
    return Thread(**fields)


def _oldest_first(copies: Sequence[Thread]) -> list[Thread]:
    """A copy that has no date counts as newer than those before it."""
    dated, newest = [], 0.0
    for copy in copies:
        newest = max(newest, copy.updated)
        dated.append((copy.updated or newest, copy))
    return [copy for _, copy in sorted(dated, key=lambda pair: pair[0])]


def redacted(thread: Thread, content_filter: ContentFilter) -> Thread:
    """What may be written to the disk. It holds no code of an excluded or withheld file."""
    commits = thread.commits and tuple(replace(item, subject=_clean(item.subject)) for item in thread.commits)
    return replace(
        thread,
        key=_clean_name(thread.key),
        place=_clean_name(thread.place),
        title=" ".join(_clean(thread.title).split()),
        url=_address(thread.url),
        labels=thread.labels and tuple(map(_clean, thread.labels)),
        commits=commits,
        messages=tuple(_redacted_message(message, content_filter) for message in thread.messages),
    )


def _redacted_message(message: Message, content_filter: ContentFilter) -> Message:
    anchor = message.anchor
    if anchor:
        is_hidden = content_filter.excludes(anchor.path) or content_filter.withholds(anchor.path, anchor.code)
        anchor = replace(anchor, code="" if is_hidden else _clean(anchor.code, anchor.path))
    author = " ".join(_clean_name(message.author).replace(f"<{REDACTED}>", "").replace(REDACTED, "").split())
    return replace(
        message,
        text=_clean(message.text),
        author=author,
        url=_address(message.url),
        links=tuple(filter(None, map(_address, message.links))),
        anchor=anchor,
    )


def _clean(text: str, path: str = "") -> str:
    return text and redact(_UNSTORABLE.sub("\ufffd", _COLOUR.sub("", text)).replace("\r\n", "\n"), path)


# The same few names come with message after message.
_clean_name = lru_cache(4096)(_clean)


def _address(url: str) -> str:
    is_sound = _MESSAGE_ADDRESS.fullmatch(url) or (_WEB_ADDRESS.fullmatch(url) and _clean(url) == url)
    return url if is_sound else ""


def moment(written: str | float | None) -> float:
    """Seconds since 1970 from ISO 8601, seconds or milliseconds; 0 if absurd. Raises `ValueError`."""
    try:
        seconds = float(written or 0)
        seconds /= 1000 if seconds > _LATEST_TIME else 1
    except ValueError:
        parsed = datetime.fromisoformat(str(written).strip())
        seconds = parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()
    return seconds if 0 < seconds < _LATEST_TIME else 0


def day_of(time: float) -> str | None:
    return datetime.fromtimestamp(time, UTC).date().isoformat() if time else None
