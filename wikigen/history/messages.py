"""Who made each commit, when, and what they wrote."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial

import msgspec

from wikigen.git.repository import Repository
from wikigen.history.streams import records, request
from wikigen.storage.cache import Cache
from wikigen.text.bots import is_bot
from wikigen.text.content_filter import ContentFilter
from wikigen.text.decoding import decode

MAX_MESSAGE_LENGTH = 100_000
_MAX_NAME_LENGTH = 100
# 1971 to 2070. The bounds are fixed because no result may depend on the clock.
_PLAUSIBLE_TIMES = range(31_536_000, 3_155_760_000)
_YEAR = 366 * 86_400
_FIELDS = ("%H", "%aN", "%aE", "%ad", "%ct", "%B")
_RAW_DATE = re.compile(rb"(\d{1,12}) ([+-])(\d\d)(\d\d)")
_ADDRESS = re.compile(r"\S*@\S+")


class CommitMessage(msgspec.Struct, array_like=True, frozen=True, gc=False):
    author: str
    bot: bool
    date: str | None
    time: int | None
    text: str
    shortened: bool
    secrets: int


def read_messages(
    repository: Repository,
    commits: Iterable[str],
    kept: Collection[str],
    content_filter: ContentFilter,
    cache: Cache,
) -> dict[str, CommitMessage]:
    """Commits that are not `kept` have no text: they only show that their authors are still active."""
    mailmap = hashlib.sha256(repository.file(".mailmap") or b"").hexdigest()
    keys = {commit: commit if commit in kept else f"{commit}-" for commit in commits}
    read = partial(_read, repository, kept, content_filter)
    return cache.memoize("messages", CommitMessage, keys, read, settings=content_filter.version + mailmap)


def _read(
    repository: Repository, kept: Collection[str], content_filter: ContentFilter, commits: list[str]
) -> Iterator[tuple[str, CommitMessage]]:
    options = ("--no-walk=unsorted", "--stdin", "-z", "--date=raw", "--format=" + "%x00".join(_FIELDS))
    names: dict[bytes, str] = {}
    with repository.stream("log", *options, stdin=request(commits)) as output:
        fields = records(output, b"\0")
        for commit, name, address, date, committed, body in zip(*[fields] * len(_FIELDS), strict=False):
            if name not in names:
                names[name] = content_filter.clean(_without_address(_text(name)))[:_MAX_NAME_LENGTH]
            bot = is_bot(names[name]) or b"[bot]" in address
            text = _text(body).strip() if commit.decode() in kept else ""
            shortened = len(text) > MAX_MESSAGE_LENGTH
            # Cleaned before it is cut, or half a secret might go unrecognised.
            text, secrets = content_filter.clean_and_count(text[: 2 * MAX_MESSAGE_LENGTH])
            text = text[:MAX_MESSAGE_LENGTH]
            yield (
                commit.decode(),
                CommitMessage(names[name], bot, *_when(date, committed), text, shortened, secrets),
            )


def _text(raw: bytes) -> str:
    return decode(raw) or raw.decode(errors="replace")


def _without_address(name: str) -> str:
    """Some people give their address as their name. Its first half still tells them apart."""
    return " ".join(_ADDRESS.sub("", name[:1000]).split()) or name.partition("@")[0].strip() or "Unknown"


def _when(raw: bytes, committed: bytes) -> tuple[str | None, int | None]:
    """The date where the author was, and the time."""
    found = _RAW_DATE.match(raw)
    if not found or int(found[1]) not in _PLAUSIBLE_TIMES:
        return None, None
    if committed[:12].isdigit() and _PLAUSIBLE_TIMES.start < int(committed[:12]) < int(found[1]) - _YEAR:
        return None, None  # written long after it was committed
    offset = (int(found[3]) * 3600 + int(found[4]) * 60) * (-1 if found[2] == b"-" else 1)
    return datetime.fromtimestamp(int(found[1]) + offset, UTC).date().isoformat(), int(found[1])
