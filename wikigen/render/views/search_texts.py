"""The text of files, commits and threads, in small files for site/assets/search-texts.js.

`texts-N` hold the texts. `keys-N` say which of those files have a word, a pair of words, a subject, a commit
or a ticket. A key is kept only as its hash, which names a slot. A posting is a slot times the number of
`texts` files, plus one of them, and is written as the step from the posting before.
"""

import math
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

from wikigen.git.forge import Forge
from wikigen.index import phrases
from wikigen.index.texts import PIECE_SIZE, PLACES, SearchedText, searched_texts, ticket_pattern, tickets_in
from wikigen.model.addresses import commit_address, source_address, thread_address
from wikigen.model.corpus import Corpus
from wikigen.model.files import SourceFile
from wikigen.pages.linker import message_anchor
from wikigen.storage.cache import Cache, content_key
from wikigen.text.lexers import LARGEST_FILE, LONGEST_LINE
from wikigen.text.tokens import FUNCTION_WORDS

_LARGEST_OTHER_FILE = 200_000  # characters; beyond that, what is not product or docs is mostly data
_LONGEST_MESSAGE = 20_000  # as on the pages of commits and threads
_LONGEST_TITLE = 160
_SIZE_OF_A_ROW = 100  # without its text
_POSTINGS_IN_A_SHARD = 1000  # about 4 KB
_SMALL_PROJECT = 4_000_000  # characters; beyond that, files grow in size as much as in number
_MOST_FILES_FOR_A_KEY = 100  # A commoner key tells little, and is kept for the first places only.
_SLOTS_FOR_A_POSTING = 16  # Most slots are empty, so that an absent key seldom loads a file in vain.
_SHORT_ID = 7
_HASH_BYTES = 4


Content = TypeVar("Content")
Tickets = dict[str, tuple[int, int, bool]]


class _GroupKeys(NamedTuple):
    tickets: list[Tickets]  # of each text
    hashes: bytes


class ShardRow(NamedTuple):
    place: int
    title: str  # empty where it is the body's first line
    detail: str
    line: int
    body: str
    ref: str
    tickets: Tickets
    address: str


class TextIndex(NamedTuple):
    manifest: dict[str, object]  # what the browser must know first
    files: Iterator[tuple[str, object]]  # the name and content of each, made as it is asked for


def text_index(corpus: Corpus, forge: Forge, cache: Cache) -> TextIndex:
    files = map(_shown, corpus.snapshot.files.values())
    texts = [
        _cut(text)
        for text in searched_texts(
            files, corpus.history.commits.values(), corpus.knowledge.threads.values(), corpus.knowledge.notes
        )
    ]
    scale = max(1.0, math.sqrt(sum(len(text.body) for text in texts) / _SMALL_PROJECT))
    groups = list(_groups(texts, scale * PIECE_SIZE))
    # A new text moves the ends of the groups after it, but only until one falls where it did before.
    read = cache.memoize(
        "search-keys",
        _GroupKeys,
        dict(enumerate(map(content_key, groups))),
        lambda unread: ((at, _read_keys(groups[at], forge)) for at in unread),
        settings=repr(forge),
    ).values()
    chunks = (
        [_row(text, tickets, corpus) for text, tickets in zip(group, keys.tickets, strict=True)]
        for group, keys in zip(groups, read, strict=True)
    )
    hashes, postings_in_a_shard = [keys.hashes for keys in read], round(scale * _POSTINGS_IN_A_SHARD)
    count = sum(map(len, hashes)) // _HASH_BYTES // postings_in_a_shard + 1
    width = _SLOTS_FOR_A_POSTING * postings_in_a_shard
    manifest: dict[str, object] = {
        "chunks": len(groups),
        "shards": count,
        "width": width,
        "places": PLACES,
        "patterns": phrases.PATTERNS | {"ticket": ticket_pattern(forge)},
        "common": " ".join(sorted(FUNCTION_WORDS)),
    }
    return TextIndex(
        manifest, chain(numbered("texts", chunks), numbered("keys", _shards(hashes, count, width)))
    )


def numbered(name: str, contents: Iterable[Content]) -> Iterator[tuple[str, Content]]:
    return ((f"{name}-{number}", content) for number, content in enumerate(contents))


def _cut(text: SearchedText) -> SearchedText:
    is_whole = text.is_file or len(text.body) <= _LONGEST_MESSAGE
    return text if is_whole else replace(text, body=text.body[:_LONGEST_MESSAGE])


def _shown(file: SourceFile) -> SourceFile:
    text = file.text[: LARGEST_FILE if file.role in ("product", "doc") else _LARGEST_OTHER_FILE]
    return replace(file, text="\n".join(line[:LONGEST_LINE] for line in text.split("\n")))


def _groups(texts: list[SearchedText], most: float) -> Iterator[list[SearchedText]]:
    group: list[SearchedText] = []
    size = 0
    for text in texts:
        if group and size + len(text.body) > most:
            yield group
            group, size = [], 0
        group.append(text)
        size += len(text.body) + _SIZE_OF_A_ROW
    if group:
        yield group


def _read_keys(group: list[SearchedText], forge: Forge) -> _GroupKeys:
    tickets = [_tickets(text, forge) for text in group]
    words = {word for text in group for word in _words(text)} - FUNCTION_WORDS
    return _GroupKeys(tickets, _hashes(words, set().union(*map(_names, group, tickets))))


def _tickets(text: SearchedText, forge: Forge) -> Tickets:
    return {
        number: (_offset(text.body, start), _offset(text.body, end), is_named)
        for number, (start, end, is_named) in tickets_in(text, forge).items()
    }


def _row(text: SearchedText, tickets: Tickets, corpus: Corpus) -> ShardRow:
    if text.is_file:
        title, detail, address = text.key, "", source_address(text.key)
    elif text.place == "commit":
        commit = corpus.history.commits[text.key]
        title, detail, address = (
            commit.subject,
            _byline(commit.author, commit.date),
            commit_address(commit.id),
        )
    else:
        message = corpus.knowledge.evidence[text.key]
        title, detail = message.title or message.ref, _byline(message.ref, message.author, message.date)
        address = thread_address(message.ref) + ("" if text.ref else f"#{message_anchor(message)}")
    if not text.is_file:
        title = "" if title == text.body.partition("\n")[0] else title[:_LONGEST_TITLE]
    return ShardRow(PLACES.index(text.place), title, detail, text.line, text.body, text.ref, tickets, address)


def _byline(*facts: str | None) -> str:
    return " · ".join(filter(None, facts))


def _offset(text: str, offset: int) -> int:
    """As JavaScript counts."""
    return offset if text.isascii() else len(text[:offset].encode("utf-16-le")) // 2


def _words(text: SearchedText) -> list[str]:
    words = phrases.plain_words(text.body)
    return words + phrases.word_pairs(words)


def _names(text: SearchedText, tickets: Tickets) -> Iterator[str]:
    yield from (f"#{number}" for number in tickets)
    for name in () if text.is_file else (text.body.partition("\n")[0], text.ref):
        if words := phrases.plain_words(name):
            yield "=" + " ".join(words)
    if text.place == "commit":
        yield "@" + text.key[:_SHORT_ID]


def _hashes(words: set[str], names: set[str]) -> bytes:
    """Names have the odd slots. They outweigh all else, so none may share a slot with a common word."""
    even = [zlib.crc32(word.encode()) & ~1 for word in words]
    return array("I", even + [zlib.crc32(name.encode()) | 1 for name in names]).tobytes()


def _shards(hashes: list[bytes], count: int, width: int) -> Iterator[list[int]]:
    """The steps in each of `count` shards of `width` slots."""
    import numpy as np

    # A long history has tens of millions of postings, so they are worked on in place.
    chunks = len(hashes)
    postings = np.frombuffer(b"".join(hashes), np.uint32).astype(np.int64)
    postings %= count * width
    postings *= chunks
    postings += np.repeat(np.arange(chunks, dtype=np.int32), [len(each) // _HASH_BYTES for each in hashes])
    postings.sort()
    starts = np.arange(count + 1) * width * chunks
    for start, (first, end) in zip(starts, pairwise(np.searchsorted(postings, starts)), strict=False):
        shard = postings[first:end]
        slots = shard // max(chunks, 1)
        kept = shard[np.arange(len(slots)) - np.searchsorted(slots, slots) < _MOST_FILES_FOR_A_KEY]
        yield np.diff(kept, prepend=start).tolist()
