"""`kept/discussions.sqlite`. A write that changes nothing leaves the file as it is, byte for byte."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import msgspec

from wikigen.connectors.threads import Thread
from wikigen.errors import WikigenError
from wikigen.model import grouped
from wikigen.storage.kept import KeptFolder

NAME = "discussions"
MIGRATIONS = (
    """
    CREATE TABLE sources (id TEXT PRIMARY KEY, name TEXT NOT NULL, origin TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE threads (
        source TEXT NOT NULL, key TEXT NOT NULL, thread TEXT NOT NULL, PRIMARY KEY (source, key)
    );
    CREATE TABLE listings (
        source TEXT NOT NULL, kind TEXT NOT NULL, since REAL NOT NULL, newest REAL NOT NULL, cursor TEXT,
        PRIMARY KEY (source, kind)
    ) WITHOUT ROWID;
    CREATE TABLE listed (
        source TEXT NOT NULL, kind TEXT NOT NULL, number INTEGER NOT NULL, updated REAL NOT NULL,
        fetched REAL NOT NULL, merge_commit TEXT NOT NULL, PRIMARY KEY (source, kind, number)
    ) WITHOUT ROWID
    """,
    """
    CREATE TABLE withheld (source TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (source, key)) WITHOUT ROWID;
    CREATE TABLE private_names (digest TEXT PRIMARY KEY) WITHOUT ROWID
    """,
    """
    CREATE TABLE other_names (
        source TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (source, name)
    ) WITHOUT ROWID;
    ALTER TABLE listed ADD COLUMN comments INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE listed ADD COLUMN failed REAL NOT NULL DEFAULT -1
    """,
)
CHAT_FORMATS = ("slack:", "feishu:", "chat:")
_FORGE_FORMATS = ("github", "gitlab")
_TABLES_OF_A_SOURCE = ("threads", "listings", "listed", "withheld", "other_names")

decoded = msgspec.json.Decoder(Thread).decode


@dataclass(frozen=True, slots=True)
class KeptSource:
    """One channel, or one repository's threads: what is listed and removed together."""

    id: str  # FORMAT:something that outlasts a renaming
    name: str  # FORMAT:what people call it
    origin: str  # the name of the file or server that last changed it

    @property
    def format(self) -> str:
        return self.name.partition(":")[0]

    @property
    def project(self) -> str:
        return self.name.partition(":")[2]


class Archive:
    """Writes belong inside `with archive.database:`, which makes them one transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def sources(self) -> list[KeptSource]:
        return [KeptSource(*row) for row in self.database.execute("SELECT * FROM sources ORDER BY name, id")]

    def get(self, source: str, key: str) -> Thread | None:
        query = "SELECT thread FROM threads WHERE source = ? AND key = ?"
        row = self.database.execute(query, (source, key)).fetchone()
        return decoded(row[0]) if row else None

    def threads(self, source: str) -> Iterator[Thread]:
        return (decoded(row) for _, row in self.rows(source))

    def keys(self, source: str) -> list[str]:
        return [
            key for (key,) in self.database.execute("SELECT key FROM threads WHERE source = ?", (source,))
        ]

    def rows(self, source: str) -> Iterator[tuple[str, bytes]]:
        """Each thread's key and JSON, for those who decode only what they have not seen."""
        query = "SELECT key, CAST(thread AS BLOB) FROM threads WHERE source = ? ORDER BY key"
        return self.database.execute(query, (source,))

    def addresses(self, source: str) -> Iterator[tuple[str, str]]:
        url = "json_extract(thread, '$.url')"
        query = f"SELECT key, {url} FROM threads WHERE source = ? AND {url} IS NOT NULL ORDER BY key"
        return self.database.execute(query, (source,))

    def count(self, source: str) -> tuple[int, int]:
        """Threads and messages."""
        query = (
            "SELECT count(*), total(json_array_length(thread, '$.messages')) FROM threads WHERE source = ?"
        )
        threads, messages = self.database.execute(query, (source,)).fetchone()
        return threads, int(messages)

    def put(self, source: str, thread: Thread) -> bool:
        """Whether it was new or different. The thread must have been redacted."""
        change = self.database.execute(
            "INSERT INTO threads VALUES (?, ?, ?) ON CONFLICT (source, key) "
            "DO UPDATE SET thread = excluded.thread WHERE thread != excluded.thread",
            (source, thread.key, msgspec.json.encode(thread).decode()),
        )
        return change.rowcount > 0

    def describe(self, source: KeptSource) -> None:
        known = self.sources()
        if source not in known:
            former = [other.project for other in known if other.id == source.id]
            self.database.execute(
                "REPLACE INTO sources VALUES (?, ?, ?)", (source.id, source.name, source.origin)
            )
            for name in former:
                self.add_other_name(source, name)

    def add_other_name(self, source: KeptSource, name: str) -> None:
        """It is kept as it was spelt, because the ids of decisions were made from that."""
        if name != source.project:
            self.database.execute("INSERT OR IGNORE INTO other_names VALUES (?, ?)", (source.id, name))

    def all_names(self) -> dict[str, tuple[str, ...]]:
        """From each name of a repository or a channel, in lower case, to all that it has gone by."""
        others = grouped(self.database.execute("SELECT source, name FROM other_names ORDER BY name"))
        names = [(source.project, *others.get(source.id, ())) for source in self.sources()]
        by_former = {name.lower(): own for own in names for name in own[1:]}
        # An export under the present name has no past of its own, and a former name may have been taken.
        taken = {source.project.lower() for source in self.sources() if source.format in _FORGE_FORMATS}
        by_present = {own[0].lower(): own for own in names if own[1:]}
        return {name: own for name, own in by_former.items() if name not in taken} | by_present

    def other_names(self) -> dict[str, str]:
        """From each other name of a repository, in lower case, to the name that it is kept under."""
        query = (
            "SELECT lower(other.name), substr(sources.name, instr(id, ':') + 1) "
            "FROM other_names AS other JOIN sources ON source = id "
            "WHERE instr(other.name, '/') "
            "AND substr(id, 1, instr(id, ':')) || lower(other.name) NOT IN (SELECT id FROM sources) "
            "ORDER BY id"
        )
        return dict(self.database.execute(query))

    def move(self, former: KeptSource, present: KeptSource) -> None:
        """Where both have a row, that of `present` stays."""
        for table in _TABLES_OF_A_SOURCE:
            query = f"UPDATE OR IGNORE {table} SET source = ? WHERE source = ?"
            self.database.execute(query, (present.id, former.id))
        self.remove(former.id)
        self.describe(present)
        self.add_other_name(present, former.project)

    def withheld(self) -> set[tuple[str, str]]:
        """Sources and keys of the threads that turned out to be private. An empty key stands for all."""
        return set(self.database.execute("SELECT source, key FROM withheld"))

    def withhold(self, source: str, key: str) -> bool:
        """Whether it was not withheld before."""
        return (
            self.database.execute("INSERT OR IGNORE INTO withheld VALUES (?, ?)", (source, key)).rowcount > 0
        )

    def withdraw(self, source: str, key: str) -> bool:
        """Deletes a thread that has become private, and notes that. Whether it was kept."""
        deleted = self.database.execute("DELETE FROM threads WHERE source = ? AND key = ?", (source, key))
        return deleted.rowcount > 0 and self.withhold(source, key)

    def release(self, source: str, key: str | None = None) -> None:
        """Without a key, all of the source."""
        self.database.execute(
            "DELETE FROM withheld WHERE source = ? AND key = coalesce(?, key)", (source, key)
        )

    def private_names(self) -> set[str]:
        """Digests of the names of private channels."""
        return {digest for (digest,) in self.database.execute("SELECT digest FROM private_names")}

    def note_private_names(self, private: set[str], public: set[str]) -> None:
        known = self.private_names()
        self.database.executemany("INSERT INTO private_names VALUES (?)", zip(private - known - public))
        self.database.executemany("DELETE FROM private_names WHERE digest = ?", zip(public & known))

    def remove(self, source: str) -> None:
        self.database.execute("DELETE FROM sources WHERE id = ?", (source,))
        for table in _TABLES_OF_A_SOURCE:
            self.database.execute(f"DELETE FROM {table} WHERE source = ?", (source,))


@contextmanager
def open_archive(kept: KeptFolder) -> Iterator[Archive]:
    with closing(kept.database(NAME, MIGRATIONS)) as database:
        try:
            yield Archive(database)
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            if isinstance(error, sqlite3.OperationalError):
                raise  # the disk is at fault, not the file
            raise WikigenError(
                f"{kept.folder / NAME}.sqlite is damaged ({error}) and was left as it is; "
                "restore a backup, or delete it and import again."
            ) from error
