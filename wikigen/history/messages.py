"""When each commit was made, and what its author wrote."""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial

import msgspec

from wikigen.git.repository import Repository
from wikigen.history.streams import log_fields
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter

MAX_MESSAGE_LENGTH = 100_000
# 1971 to 2070. The bounds are fixed because no result may depend on the clock.
_PLAUSIBLE_TIMES = range(31_536_000, 3_155_760_000)
_YEAR = 366 * 86_400
_RAW_DATE = re.compile(r"(\d{1,12}) ([+-])(\d\d)(\d\d)")


class CommitMessage(msgspec.Struct, array_like=True, frozen=True, gc=False):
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
    keys = {commit: commit if commit in kept else f"{commit}-" for commit in commits}
    read = partial(_read, repository, kept, content_filter)
    return cache.memoize("messages", CommitMessage, keys, read, settings=content_filter.version)


def _read(
    repository: Repository, kept: Collection[str], content_filter: ContentFilter, commits: list[str]
) -> Iterator[tuple[str, CommitMessage]]:
    for commit, date, committed, body in log_fields(repository, commits, ("%H", "%ad", "%ct", "%B")):
        written = body.strip() if commit in kept else ""
        text, secrets = cleaned_message(written, content_filter)
        shortened = len(written) > MAX_MESSAGE_LENGTH
        yield commit, CommitMessage(*date_and_time(date, committed), text, shortened, secrets)


def cleaned_message(text: str, content_filter: ContentFilter) -> tuple[str, int]:
    """With the number of its secrets. It is cleaned before it is cut, or half a secret might be missed."""
    text, secrets = content_filter.clean_and_count(text[: 2 * MAX_MESSAGE_LENGTH])
    return text[:MAX_MESSAGE_LENGTH], secrets


def date_and_time(raw: str, committed: str) -> tuple[str | None, int | None]:
    """The date where the author was, and the time."""
    found = _RAW_DATE.match(raw)
    if not found or int(found[1]) not in _PLAUSIBLE_TIMES:
        return None, None
    if committed[:12].isdigit() and _PLAUSIBLE_TIMES.start < int(committed[:12]) < int(found[1]) - _YEAR:
        return None, None  # written long after it was committed
    offset = (int(found[3]) * 3600 + int(found[4]) * 60) * (-1 if found[2] == "-" else 1)
    return datetime.fromtimestamp(int(found[1]) + offset, UTC).date().isoformat(), int(found[1])
