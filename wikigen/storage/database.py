"""SQLite files of a generation: written once, then only read."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from wikigen.errors import WikigenError
from wikigen.model import batches
from wikigen.tracking import track

# Its parameter is a JSON array, which may be longer than SQLite allows a list of parameters to be.
AMONG = "IN (SELECT value FROM json_each(?))"
_VALUES_IN_A_STATEMENT = 10_000


@contextmanager
def new_database(file: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """It needs no journal: nobody reads a generation before it is whole."""
    with closing(sqlite3.connect(file)) as database:
        database.executescript(f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; {schema}")
        yield database
        database.commit()


def insert_rows(
    database: sqlite3.Connection, table: str, width: int, rows: Iterable[Sequence[object]]
) -> None:
    """Many rows go in one statement, which SQLite runs without the GIL. `executemany` takes it for each."""
    marks = f"({','.join('?' * width)})"
    for batch in batches(track(rows, f"{table} stored"), _VALUES_IN_A_STATEMENT // width):
        statement = f"INSERT INTO {table} VALUES {','.join([marks] * len(batch))}"
        database.execute(statement, list(chain.from_iterable(batch)))


class ReadOnlyDatabase:
    """Safe to share between threads, and on a read-only disk."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        try:
            self._database = sqlite3.connect(
                f"{file.absolute().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
            )
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._lock:
            try:
                return self._database.execute(query, parameters).fetchall()
            except sqlite3.DatabaseError as error:
                raise self._damaged(error) from error

    def close(self) -> None:
        self._database.close()

    def _damaged(self, error: Exception) -> WikigenError:
        return WikigenError(f"Cannot read {self._file} ({error}); run `wikigen build` to make it anew.")
