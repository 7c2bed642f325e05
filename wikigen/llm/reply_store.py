"""`DIR/kept/prose.sqlite`: every reply that was paid for, each page's checked result, and each verdict.

Nothing is written unless it is new, so the file stays the same through a build that makes no call.
"""

import sqlite3
import threading
from collections.abc import Sequence
from typing import Any, Self

import msgspec

from wikigen.errors import WikigenError
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.records import ProseRecord
from wikigen.storage.cache import content_key
from wikigen.storage.kept import KeptFolder

NAME = "prose"
_MIGRATIONS = (
    """
    CREATE TABLE calls (
        key TEXT PRIMARY KEY, model TEXT NOT NULL, prompt TEXT NOT NULL, reply TEXT NOT NULL,
        cut_off INTEGER NOT NULL, refused INTEGER NOT NULL
    );
    CREATE TABLE pages (
        number INTEGER PRIMARY KEY AUTOINCREMENT, page TEXT NOT NULL, inputs TEXT NOT NULL,
        writer TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (page, inputs, writer)
    )
    """,
    "CREATE TABLE verdicts (key TEXT PRIMARY KEY, judge TEXT NOT NULL, verdict TEXT NOT NULL)",
)
# The values of `cut_off`. Release 0.1 wrote the first, and gave no more room to a model that thinks.
_CUT_SHORT, _CUT_OFF = 1, 2


def call_key(model: str, prompt: Prompt) -> str:
    return content_key(model, prompt.text)


class ReplyStore:
    """Safe to share between threads. The file is made when there is first something to keep."""

    def __init__(self, kept: KeptFolder) -> None:
        self._kept = kept
        self._lock = threading.Lock()
        self._database = kept.database(NAME, _MIGRATIONS) if kept.exists(NAME) else None

    def reply(self, key: str) -> Reply | None:
        rows = self._rows("SELECT reply, cut_off, refused FROM calls WHERE key = ?", key)
        return Reply(rows[0][0], bool(rows[0][1]), bool(rows[0][2])) if rows else None

    def was_cut_short(self, key: str) -> bool:
        """Whether the reply was cut off at a lower limit than the model would be given today."""
        return self._rows("SELECT cut_off FROM calls WHERE key = ?", key) == [(_CUT_SHORT,)]

    def prompt(self, key: str) -> str:
        return "".join(text for (text,) in self._rows("SELECT prompt FROM calls WHERE key = ?", key))

    def keep_reply(self, model: str, prompt: Prompt, reply: Reply) -> None:
        cut_off = _CUT_OFF if reply.cut_off else 0
        row = (call_key(model, prompt), model, prompt.text, reply.text, cut_off, reply.refused)
        self._write("INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?)", row)

    def record(self, page: str, inputs: str, writer: str) -> ProseRecord | None:
        query = "SELECT record FROM pages WHERE page = ? AND inputs = ? AND writer = ?"
        return self._first(self._rows(query, page, inputs, writer))

    def nearest_record(self, page: str, inputs: str) -> ProseRecord | None:
        """The page's latest record by any model, preferring one with sentences, then these inputs."""
        query = """
            SELECT record FROM pages WHERE page = ?
            ORDER BY json_array_length(record, '$.sentences') > 0 DESC, inputs = ? DESC, number DESC LIMIT 1
        """
        return self._first(self._rows(query, page, inputs))

    def pages(self) -> list[str]:
        return [page for (page,) in self._rows("SELECT DISTINCT page FROM pages ORDER BY page")]

    def keep_record(self, page: str, writer: str, record: ProseRecord) -> None:
        if self.record(page, record.inputs, writer) != record:
            row = (page, record.inputs, writer, msgspec.json.encode(record).decode())
            self._write("INSERT OR REPLACE INTO pages VALUES (NULL, ?, ?, ?, ?)", row)

    def verdicts(self) -> dict[str, tuple[str, str]]:
        """The latest verdict on each doubt, after the digest of the model and templates that gave it."""
        return {
            key: (judge, word) for key, judge, word in self._rows("SELECT key, judge, verdict FROM verdicts")
        }

    def keep_verdict(self, key: str, judge: str, verdict: str) -> None:
        self._write("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", (key, judge, verdict))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._database:
                self._database.close()

    def _first(self, rows: list[Any]) -> ProseRecord | None:
        try:
            return msgspec.json.decode(rows[0][0], type=ProseRecord) if rows else None
        except msgspec.DecodeError as error:
            raise self._failed(error) from error

    def _rows(self, query: str, *parameters: str) -> list[Any]:
        with self._lock:
            try:
                return self._database.execute(query, parameters).fetchall() if self._database else []
            except sqlite3.DatabaseError as error:
                raise self._failed(error) from error

    def _write(self, statement: str, row: Sequence[Any]) -> None:
        with self._lock:
            self._database = self._database or self._kept.database(NAME, _MIGRATIONS)
            try:
                with self._database:
                    self._database.execute(statement, row)
            except sqlite3.DatabaseError as error:
                raise self._failed(error) from error

    def _failed(self, error: Exception) -> WikigenError:
        file = self._kept.folder / f"{NAME}.sqlite"
        return WikigenError(f"Cannot use {file} ({error}); free some space, or restore it from a backup.")
