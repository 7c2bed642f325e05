"""The search index, in small files that site/assets/search-index.js loads as it needs them.

`index` names the first term of each `terms-N`. Those hold each term's postings, as steps from one to the
next; a posting is an entry's number times four, plus its level. `entries-N` hold what a result shows.
The files of `search_texts.py` are written with them, under the same version.
"""

import hashlib
import itertools
import re
import tempfile
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from wikigen.model import batches
from wikigen.render.views.output import ViewWriter
from wikigen.render.views.search_entries import SearchEntry
from wikigen.render.views.search_texts import TextIndex, numbered
from wikigen.storage.cache import SAVED_TOGETHER, Cache, content_key
from wikigen.tracking import track

FOLDER = "search"
_ENTRIES_IN_A_CHUNK = 100
_NUMBERS_IN_A_SHARD = 8000  # about 25 KB
_NUMBERS_FOR_A_TERM = 5  # what the term's own letters count as
_LONGEST_TERM = 60
_IN_TEXT, _IN_CONTEXT, _IN_NAME, _WHOLE_NAME = range(4)
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by do does for from how in is it of on or that the this to was we what "
        "when where which why with",
    )
)
_ACCENT = re.compile(r"[\u0300-\u036f]")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WITHOUT_SPACES = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"[^\W_]+")
_NO_WORD = re.compile(r"[0-9a-f]*[0-9][0-9a-f]{4,}|\d+")  # commit ids, counts and line numbers

Terms = list[tuple[str, list[int]]]


def write_search_index(
    output: ViewWriter, entries: Iterable[SearchEntry], texts: TextIndex, cache: Cache
) -> None:
    # Each file names the version of them all, so they wait on the disk until that is known.
    with tempfile.TemporaryFile() as waiting:
        sizes, digest = {}, hashlib.sha256()
        for name, content in track(_files(entries, texts, cache), "files of the search"):
            sizes[name] = waiting.write(encoded := _as_json(content))
            digest.update(name.encode() + encoded)
        version = _as_json(digest.hexdigest()[:12])
        waiting.seek(0)
        for name, size in sizes.items():
            arguments = b",".join([_as_json(name), version, waiting.read(size)])
            output.write(f"{FOLDER}/{name}.js", b"wikigen.searchShard(...[%b])\n" % arguments)


def _files(entries: Iterable[SearchEntry], texts: TextIndex, cache: Cache) -> Iterator[tuple[str, object]]:
    """The texts are done with before the entries are read, since each takes much memory."""
    yield from texts.files
    listed, starts = list(entries), []
    for name, shard in numbered("terms", _shards(_postings(listed, cache))):
        starts.append(shard[0][0] if shard else "")
        yield name, shard
    rows = ((entry.kind, entry.title, entry.detail, entry.address) for entry in listed)
    yield from numbered("entries", batches(rows, _ENTRIES_IN_A_CHUNK))
    index = {
        "count": len(listed),
        "chunk": _ENTRIES_IN_A_CHUNK,
        "starts": starts,
        "common": sorted(_COMMON),
        "longest": _LONGEST_TERM,
        "texts": texts.manifest,
    }
    yield "index", index


def _as_json(content: object) -> bytes:
    """No markup may be found in these files, even by a browser that takes one for a page."""
    return msgspec.json.encode(content).replace(b"<", rb"\u003c")


def words(text: str) -> list[str]:
    """Must agree with `words` in search-index.js."""
    return _WORD.findall(_HUMP.sub(" ", _plain(text)).lower())


def _terms(text: str) -> list[str]:
    """The words, plus each camel-case name unsplit, so that `sqlite` finds `SQLite`."""
    return [*words(text), *_WORD.findall(_plain(text).lower())]


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return _WITHOUT_SPACES.sub(r" \g<0> ", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def _postings(entries: list[SearchEntry], cache: Cache) -> dict[str, "array[int]"]:
    postings: dict[str, array[int]] = defaultdict(lambda: array("I"))
    for start in track(range(0, len(entries), SAVED_TOGETHER), "parts of the search"):
        for number, levels in enumerate(
            _cached_levels(entries[start : start + SAVED_TOGETHER], cache), start
        ):
            for term, level in levels.items():
                postings[term].append(number * 4 + level)
    return postings


def _cached_levels(entries: list[SearchEntry], cache: Cache) -> Iterable[dict[str, int]]:
    keys = {at: content_key(one.name, one.title, one.context, one.text) for at, one in enumerate(entries)}
    return cache.memoize(
        "search-terms", dict[str, int], keys, lambda new: ((at, _levels(entries[at])) for at in new)
    ).values()


def _levels(entry: SearchEntry) -> dict[str, int]:
    text = set(_terms(" ".join(set(entry.text.split())))) - _COMMON
    groups = {
        _IN_TEXT: sorted(word for word in text if not _NO_WORD.fullmatch(word)),
        _IN_CONTEXT: _terms(entry.context),
        _IN_NAME: _terms(entry.name),
        _WHOLE_NAME: ["".join(words(entry.name)), "".join(words(entry.title))],
    }
    return {term[:_LONGEST_TERM]: level for level, terms in groups.items() for term in terms if term}


def _shards(postings: dict[str, "array[int]"]) -> Iterator[Terms]:
    shard: Terms = []
    size = 0
    # In the order in which JavaScript compares strings.
    for term in sorted(postings, key=lambda term: term.encode("utf-16-be")):
        if size >= _NUMBERS_IN_A_SHARD:
            yield shard
            shard, size = [], 0
        steps = [after - before for before, after in itertools.pairwise([0, *postings[term]])]
        shard.append((term, steps))
        size += len(steps) + _NUMBERS_FOR_A_TERM
    yield shard
