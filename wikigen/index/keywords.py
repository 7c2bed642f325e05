"""The keyword index, in SQLite FTS5. It holds terms, not text: `text.tokens` has split and stemmed them."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from wikigen.index.documents import Group, IndexDocument
from wikigen.storage.cache import content_key
from wikigen.storage.database import AMONG, ReadOnlyDatabase
from wikigen.text.tokens import terms

FILE = "keywords.sqlite"

# Messages, the code that they speak of, and today's code differ in length and vocabulary: each has a table.
Field = Literal["said", "context", "code"]
FIELDS: tuple[Field, ...] = ("said", "context", "code")

_SCHEMA = """
    PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;
    CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY, kind TEXT, key TEXT, digest TEXT);
    CREATE INDEX IF NOT EXISTS entries_by_key ON entries (kind, key);
    CREATE TABLE IF NOT EXISTS cards (id TEXT PRIMARY KEY, number INTEGER) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS cards_by_entry ON cards (number);
"""
_FIELD_SCHEMA = """
    CREATE VIRTUAL TABLE IF NOT EXISTS {0} USING fts5(title, body, tokenize=ascii);
    CREATE VIRTUAL TABLE IF NOT EXISTS {0}_terms USING fts5vocab({0}, row);
"""


def card_id(entry: IndexDocument, card: str) -> str:
    """A digest of all that Chroma stores for the card, so that a record there never needs updating."""
    return content_key(entry.group, entry.key, card, entry.text if entry.group == "page" else "")


class KeywordWriter:
    """Brings a new file, or a copy of the last build's, in step with the entries that it is given."""

    def __init__(self, folder: Path) -> None:
        self._database = sqlite3.connect(folder / FILE)
        self._database.executescript(_SCHEMA + "".join(_FIELD_SCHEMA.format(field) for field in FIELDS))
        self._unseen = dict(self._database.execute("SELECT digest, number FROM entries"))

    def add(self, entries: Iterable[IndexDocument]) -> None:
        for entry in entries:
            digest = content_key(entry)
            if self._unseen.pop(digest, None) is None:
                self._insert(entry, digest)

    def finish(self) -> dict[str, int]:
        """Drop what was not given again, and say how many rows each field has."""
        gone = (json.dumps(list(self._unseen.values())),)
        for table, column in [("entries", "number"), ("cards", "number"), *((f, "rowid") for f in FIELDS)]:
            self._database.execute(f"DELETE FROM {table} WHERE {column} {AMONG}", gone)
        self._database.commit()
        count = "SELECT count(*) FROM {}_docsize"
        sizes = {str(field): self._database.execute(count.format(field)).fetchone()[0] for field in FIELDS}
        self._database.close()
        return sizes

    def _insert(self, entry: IndexDocument, digest: str) -> None:
        run = self._database.execute
        number = run("INSERT INTO entries VALUES (NULL, ?, ?, ?)", (entry.group, entry.key, digest)).lastrowid
        for card in entry.cards:
            run("INSERT OR REPLACE INTO cards VALUES (?, ?)", (card_id(entry, card), number))
        if entry.group != "page":
            field = "said" if entry.group == "evidence" else "code"
            row = (number, " ".join(terms(entry.title)), " ".join(terms(entry.text)))
            run(f"INSERT INTO {field} (rowid, title, body) VALUES (?, ?, ?)", row)
        if entry.context:
            # That a diff repeats a name says little, and the repeats would be most of the index.
            distinct = " ".join(dict.fromkeys(terms(entry.context)))
            run("INSERT INTO context (rowid, title, body) VALUES (?, '', ?)", (number, distinct))


@dataclass(frozen=True, slots=True)
class Terms:
    """One row of the index. Each term has a space on both sides, so that `in` finds whole terms."""

    title: str = " "
    body: str = " "

    @staticmethod
    @lru_cache(1 << 15)  # question after question reads the same lines and reasons
    def of(text: str) -> "Terms":
        return Terms(body=f" {' '.join(terms(text))} ")

    @property
    def length(self) -> int:
        return self.body.count(" ") - 1

    @property
    def heading(self) -> "Terms":
        return Terms(self.title)

    def __contains__(self, term: str) -> bool:
        return f" {term} " in self.body or f" {term} " in self.title


class Keywords:
    """Safe to share between threads."""

    def __init__(self, folder: Path, sizes: dict[str, int]) -> None:
        self._database = ReadOnlyDatabase(folder / FILE)
        self.sizes = sizes

    def frequencies(self, field: Field, wanted: Collection[str]) -> dict[str, int]:
        """In how many rows each term occurs."""
        query = f"SELECT term, doc FROM {field}_terms WHERE term {AMONG}"
        return dict.fromkeys(wanted, 0) | dict(self._database.rows(query, (json.dumps(list(wanted)),)))

    def best(self, field: Field, wanted: Collection[str], limit: int) -> list[str]:
        """The keys of the rows that BM25 puts first."""
        if not wanted:
            return []
        expression = " OR ".join(f'"{term}"' for term in wanted)  # a term is only letters and digits
        query = f"""
            SELECT key FROM (SELECT rowid, bm25({field}) AS score FROM {field} WHERE {field} MATCH ?
                             ORDER BY score LIMIT ?) AS found
            JOIN entries ON number = found.rowid ORDER BY score, key
        """
        return [key for (key,) in self._database.rows(query, (expression, limit))]

    def has_prefix(self, field: Field, prefix: str) -> bool:
        query = f"SELECT 1 FROM {field}_terms WHERE term >= ? AND term < ? LIMIT 1"
        return bool(self._database.rows(query, (prefix, f"{prefix}\uffff")))

    def has_phrase(self, field: Field, phrase: Sequence[str]) -> bool:
        query = f"SELECT 1 FROM {field} WHERE {field} MATCH ? LIMIT 1"
        return bool(phrase and self._database.rows(query, (f'"{" ".join(phrase)}"',)))

    def terms(self, field: Field, keys: Collection[str]) -> dict[str, Terms]:
        query = f"""
            SELECT key, title, body FROM entries CROSS JOIN {field} ON {field}.rowid = number
            WHERE kind = ? AND key {AMONG}
        """
        rows = self._database.rows(query, ("code" if field == "code" else "evidence", json.dumps(list(keys))))
        return {key: Terms(f" {title} ", f" {body} ") for key, title, body in rows}

    def owners(self, cards: Collection[str]) -> dict[str, tuple[Group, str]]:
        """The entry behind each card that belongs to this build."""
        query = f"SELECT id, kind, key FROM cards JOIN entries USING (number) WHERE id {AMONG}"
        return {
            card: (kind, key) for card, kind, key in self._database.rows(query, (json.dumps(list(cards)),))
        }

    def close(self) -> None:
        self._database.close()
