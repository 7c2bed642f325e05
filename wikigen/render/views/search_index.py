"""The search index, in small files that site/assets/search-index.js loads as it needs them.

`index` names the first term of each `terms-N`. Those hold each term's postings, as steps from one to the
next; a posting is an entry's number times four, plus its level. `entries-N` hold what a result shows.
The files of `search_texts.py` are written with them, under the same version.
"""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from wikigen.render.views.output import ViewWriter
from wikigen.render.views.search_entries import SearchEntry
from wikigen.render.views.search_texts import TextIndex
from wikigen.storage.cache import Cache, content_key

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
    output: ViewWriter, entries: list[SearchEntry], texts: TextIndex, cache: Cache
) -> None:
    shards = list(_shards(_postings(entries, cache)))
    rows = [(entry.kind, entry.title, entry.detail, entry.address) for entry in entries]
    files: dict[str, object] = texts.files | {f"terms-{at}": shard for at, shard in enumerate(shards)}
    for number, start in enumerate(range(0, len(rows), _ENTRIES_IN_A_CHUNK)):
        files[f"entries-{number}"] = rows[start : start + _ENTRIES_IN_A_CHUNK]
    files["index"] = {
        "count": len(rows),
        "chunk": _ENTRIES_IN_A_CHUNK,
        "starts": [shard[0][0] if shard else "" for shard in shards],
        "common": sorted(_COMMON),
        "longest": _LONGEST_TERM,
        "texts": texts.manifest,
    }
    version = content_key(files)[:12]
    for name, content in files.items():
        # No markup may be found in these files, even by a browser that takes one for a page.
        arguments = msgspec.json.encode([name, version, content]).replace(b"<", rb"\u003c")
        output.write(f"{FOLDER}/{name}.js", b"wikigen.searchShard(...%b)\n" % arguments)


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


def _postings(entries: list[SearchEntry], cache: Cache) -> dict[str, list[int]]:
    keys = {entry: content_key(entry.name, entry.title, entry.context, entry.text) for entry in entries}
    levels = cache.memoize(
        "search-terms", dict[str, int], keys, lambda new: zip(new, map(_levels, new), strict=True)
    )
    postings = defaultdict(list)
    for number, entry in enumerate(entries):
        for term, level in levels[entry].items():
            postings[term].append(number * 4 + level)
    return postings


def _levels(entry: SearchEntry) -> dict[str, int]:
    text = set(_terms(" ".join(set(entry.text.split())))) - _COMMON
    groups = {
        _IN_TEXT: sorted(word for word in text if not _NO_WORD.fullmatch(word)),
        _IN_CONTEXT: _terms(entry.context),
        _IN_NAME: _terms(entry.name),
        _WHOLE_NAME: ["".join(words(entry.name)), "".join(words(entry.title))],
    }
    return {term[:_LONGEST_TERM]: level for level, terms in groups.items() for term in terms if term}


def _shards(postings: dict[str, list[int]]) -> Iterator[Terms]:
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
