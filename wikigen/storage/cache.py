"""Derived values, keyed by content. Anything here may be lost at any time.

Values are MessagePack, never pickles: a cache is restored from other machines and must not run code.
"""

import hashlib
import re
import sqlite3
import struct
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import msgspec

from wikigen import resources
from wikigen.model import REPAIRED, batches
from wikigen.tracking import track

Item = TypeVar("Item")
Value = TypeVar("Value")

_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB)"
_BATCH = 500
_KEY_BYTES = 16
SAVED_TOGETHER = 2000
FASTEST_COMPRESSION = 1  # zlib's level, for large values
_USUAL_RUN, _LONGEST_RUN = 64, 512  # the arguments whose results `Cache.map` keeps in one entry


def content_key(*parts: object) -> str:
    """A digest of anything made of dataclasses, containers, strings and numbers."""
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="deterministic")).hexdigest()[:32]


def _runs(items: Iterable[Item]) -> Iterator[tuple[str, list[Item]]]:
    """Each with its key. Content says where a run ends, so an item that comes or goes shifts no other run."""
    encode = msgspec.msgpack.Encoder(order="deterministic").encode
    run, digest = list[Item](), hashlib.sha256()
    for item in items:
        run.append(item)
        digest.update(encoded := encode(item))
        if zlib.crc32(encoded) % _USUAL_RUN == 0 or len(run) == _LONGEST_RUN:
            yield digest.hexdigest(), run
            run, digest = [], hashlib.sha256()
    if run:
        yield digest.hexdigest(), run


class CacheTable(Generic[Value]):
    """The values of one type that one version of some code has made. Safe to share between threads."""

    def __init__(self, file: Path, version: str, value_type: type[Value], warnings: list[str]) -> None:
        self._file, self._version, self._warnings = file, version, warnings
        self._decoder = msgspec.msgpack.Decoder(value_type)
        self._used = bytearray()  # keys, one after another: a set of millions takes six times the memory
        self._lock = threading.RLock()
        try:
            self._database = self._connect()
        except sqlite3.DatabaseError as error:
            self._start_again(error)

    def get_many(self, keys: Iterable[str], *, keep: bool = True) -> dict[str, Value]:
        """Those of the keys that are here. With `keep`, asking for a key keeps it from being swept."""
        wanted = {self._stored_key(key): key for key in keys}
        if keep:
            self._used.extend(b"".join(wanted))
        found = {}
        with self._lock:
            try:
                for batch in batches(wanted, _BATCH):
                    query = f"SELECT * FROM entries WHERE key IN ({','.join('?' * len(batch))})"
                    for key, checksum, value in self._database.execute(query, batch).fetchall():
                        if zlib.crc32(value) != checksum:
                            raise sqlite3.DatabaseError("wrong checksum")
                        found[wanted[key]] = self._decoder.decode(value)
            except (sqlite3.DatabaseError, msgspec.DecodeError, TypeError, KeyError) as error:
                self._start_again(error)
                return {}
        return found

    def put_many(self, values: Mapping[str, Value]) -> None:
        encoded = {self._stored_key(key): msgspec.msgpack.encode(value) for key, value in values.items()}
        self._used.extend(b"".join(encoded))
        rows = [(key, zlib.crc32(value), value) for key, value in encoded.items()]
        self._write(
            lambda: self._database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
        )

    def sweep(self) -> None:
        """Drop every entry that this build neither asked for nor stored."""

        def delete_unused() -> None:
            used = set(struct.iter_unpack(f"{_KEY_BYTES}s", self._used))
            dead = [row for row in self._database.execute("SELECT key FROM entries") if row not in used]
            self._database.executemany("DELETE FROM entries WHERE key = ?", dead)

        self._write(delete_unused)

    def close(self) -> None:
        self._database.close()

    def _stored_key(self, key: str) -> bytes:
        return hashlib.blake2b(
            f"{self._version}\0{key}".encode(errors="replace"), digest_size=_KEY_BYTES
        ).digest()

    def _write(self, change: Callable[[], object]) -> None:
        with self._lock:
            try:
                with self._database:
                    change()
            except sqlite3.DatabaseError as error:
                self._start_again(error)

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._file, check_same_thread=False)
        # Swept entries may hold text that has since been excluded, so they are overwritten.
        database.executescript(
            f"PRAGMA auto_vacuum=FULL; PRAGMA secure_delete=ON; PRAGMA synchronous=OFF; {_SCHEMA}"
        )
        return database

    def _start_again(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise error  # the disk is at fault, not the cache
        if hasattr(self, "_database"):
            self._database.close()
        for file in self._file.parent.glob(self._file.name + "*"):
            file.unlink()
        self._warnings.append(
            f"{REPAIRED}The cache {self._file.name} was damaged ({error}) and has been rebuilt."
        )
        self._database = self._connect()


class Cache:
    """The tables that one build uses."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.warnings: list[str] = []
        self._tables: dict[str, CacheTable[Any]] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def table(self, name: str, value_type: type[Value], version: str) -> CacheTable[Value]:
        """For values that outlast a change of wikigen, or whose keys are not known beforehand."""
        if name not in self._tables:
            self._tables[name] = CacheTable(
                self.folder / f"{name}.sqlite", version, value_type, self.warnings
            )
        return self._tables[name]

    def memoize(
        self,
        name: str,
        value_type: type[Value],
        keys: Mapping[Item, str],
        compute: Callable[[list[Item]], Iterable[tuple[Item, Value]]],
        *,
        settings: str = "",
        is_lasting: Callable[[Value], bool] = lambda _: True,
    ) -> dict[Item, Value]:
        """The value of each item, in order: from the cache by its key, or else from `compute`.

        A value depends on nothing but its key, `settings` and wikigen's code. `compute` may leave out an item
        that fails. Values are saved in batches, so that a build that is killed keeps most of its work.
        """
        table = self.table(name, value_type, resources.build_version() + settings)
        values = table.get_many(keys.values())
        missing = {key: item for item, key in keys.items() if key not in values}
        computed = track(
            compute(list(missing.values())) if missing else (), re.sub("[-_]", " ", name), len(missing)
        )
        while batch := {keys[item]: value for item, value in islice(computed, SAVED_TOGETHER)}:
            table.put_many({key: value for key, value in batch.items() if is_lasting(value)})
            values |= batch
        return {item: values[key] for item, key in keys.items() if key in values}

    def peek(self, name: str, value_type: type[Value], keys: Mapping[Item, str]) -> dict[Item, Value]:
        """What `memoize` has stored without `settings`, for work that builds on it. It may still be swept."""
        values = self.table(name, value_type, resources.build_version()).get_many(keys.values(), keep=False)
        return {item: values[key] for item, key in keys.items() if key in values}

    def memoize_one(
        self, name: str, value_type: type[Value], key: str, compute: Callable[[], Value]
    ) -> Value:
        return self.memoize(name, value_type, {key: key}, lambda _: [(key, compute())])[key]

    def map(
        self,
        name: str,
        value_type: Any,
        function: Callable[[Item], Value],
        arguments: Iterable[Item],
        *,
        settings: str = "",
    ) -> Iterator[Value]:
        """Like `map`, for small work on every commit. It may read only its argument and `settings`.

        An entry for each call would cost as much as the call, so one holds the results of a run of calls.
        """
        for key, run in _runs(arguments):
            compute = partial(list[Value], map(function, run))
            yield from self.memoize_one(name, list[value_type], key + settings, compute)

    def sweep(self) -> None:
        """Clear dead entries from the tables that were opened. Call it only after a whole build."""
        for table in self._tables.values():
            table.sweep()

    def drop_unused_tables(self, keep: str) -> None:
        """A table that no build opens is never swept, and may hold text that has since been excluded."""
        for file in self.folder.glob("*.sqlite*"):
            if file.name.partition(".")[0] not in (keep, *self._tables):
                file.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for table in self._tables.values():
            table.close()
