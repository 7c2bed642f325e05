"""All that one build imports. It is read to the end before anything that is kept is touched."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import msgspec

from wikigen.connectors.archive import Archive, KeptSource
from wikigen.connectors.privacy import channel_name, name_digest
from wikigen.connectors.threads import Message, Thread, merged, redacted
from wikigen.text.content_filter import ContentFilter

_DECODER = msgspec.msgpack.Decoder(Thread)
_WARNINGS_A_FILE = 5


@dataclass
class Coverage:
    """What an export holds of one channel. A kept message that it should hold, and lacks, was deleted."""

    parts: set[str] = field(default_factory=set)
    messages: set[str] = field(default_factory=set)
    until: float = 0

    def lacks(self, message: Message) -> bool:
        return message.part in self.parts and message.time <= self.until and message.id not in self.messages


class Batch:
    def __init__(
        self, project: str, private_channels: Collection[str], content_filter: ContentFilter
    ) -> None:
        self._content_filter = content_filter
        self.project = project  # for records that do not say which repository they are from
        self.origin = ""  # the name of the import that is being read
        self.coverage: dict[str, Coverage] = defaultdict(Coverage)
        self._left_out: set[str] = set()  # the sources of private conversations
        self._private: set[tuple[str, str]] = set()  # their sources, each with a thread's key or "" for all
        self._private_names: set[str] = set()  # digests
        self._let_in: set[str] = set()  # the sources of private conversations that the user named
        self.feishu_names: dict[str, str] = {}  # by the id of a sender
        self.is_lark = False  # whether the file that is being read is from Feishu's international edition
        self.warnings: list[str] = []
        self.unseen_channels = {channel_name(name) for name in private_channels}
        self._private_channels = frozenset(self.unseen_channels)
        self._sources: dict[str, KeptSource] = {}
        self._skipped: Counter[str] = Counter()
        # SQLite moves a nameless database to the disk as it grows, so an export of any size fits.
        self._pieces = sqlite3.connect("")
        self._pieces.execute("CREATE TABLE pieces (source TEXT, key TEXT, thread BLOB)")

    def admits(self, source: str, *names: str, private: bool, key: str = "") -> bool:
        """Whether the conversation that goes by these names may be imported, or its thread with this key."""
        spelt = {channel_name(name) for name in names}
        self.unseen_channels -= spelt
        if private and not spelt & self._private_channels:
            self._left_out.add(source)
            self._private.add((source, key))
            return False
        if spelt & self._private_channels:
            self._let_in.add(source)
        return True

    def note_forwarded(self, source: str) -> None:
        """A message from this private conversation was forwarded to a public one, and is not read."""
        self._left_out.add(source)

    def count_left_out(self) -> int:
        return len(self._left_out - self._let_in)

    def note_private(self, source: str, *names: str) -> None:
        """A conversation that an export lists as private, whether or not it holds its messages."""
        if self._private_channels.isdisjoint(map(channel_name, names)):
            self._private.add((source, ""))
            self._private_names.add(name_digest(names[0]))

    def add(self, source: str, thread: Thread, name: str | None = None) -> None:
        """A thread, or some messages of one."""
        thread = redacted(thread, self._content_filter)
        row = (source, thread.key, msgspec.msgpack.encode(thread))
        self._pieces.execute("INSERT INTO pieces VALUES (?, ?, ?)", row)
        self._sources[source] = KeptSource(source, name or source, self.origin)

    def skip(self, file: str, line: int, problem: object) -> None:
        self._skipped[file] += 1
        if self._skipped[file] <= _WARNINGS_A_FILE:
            self.warnings.append(f"{file}, line {line}: a record was left out ({problem}).")
        elif self._skipped[file] == _WARNINGS_A_FILE + 1:
            self.warnings.append(f"{file}: more records were left out, from line {line} on.")

    def is_empty(self) -> bool:
        return not self._sources

    def write_to(self, archive: Archive) -> int:
        """In one transaction. Returns how many threads are new or changed."""
        changed: Counter[str] = Counter()
        with archive.database:
            for source, coverage in self.coverage.items():
                for thread in list(_with_deletions(archive.threads(source), coverage)):
                    changed[source] += archive.put(source, thread)
            rows = self._pieces.execute("SELECT * FROM pieces ORDER BY source, key, rowid")
            for (source, key), pieces in groupby(rows, key=lambda row: row[:2]):
                kept = archive.get(source, key)
                copies = ([kept] if kept else []) + [_DECODER.decode(row[2]) for row in pieces]
                changed[source] += archive.put(source, merged(copies))
            for described in self._sources.values():
                if changed[described.id]:
                    archive.describe(described)
            self._withhold_private(archive)
        return changed.total()

    def _withhold_private(self, archive: Archive) -> None:
        """What an earlier export gave as public stays kept, and is no longer published."""
        let_in = set(map(name_digest, self._private_channels))
        archive.note_private_names(self._private_names, let_in)
        for source in self._let_in:
            archive.release(source)
        for kept in archive.sources():
            keys = [key for source, key in self._private if source in (kept.id, kept.name)]
            newly_private = [key for key in keys if not key or archive.get(kept.id, key)]
            if sum(archive.withhold(kept.id, key) for key in newly_private):
                what = "is" if "" in keys else "has threads that are"
                self.warnings.append(
                    f"{kept.name} {what} private now, so what was imported earlier is withheld; publish it "
                    "with --private-channel, or delete it with `wikigen imports remove`."
                )

    def close(self) -> None:
        self._pieces.close()


def _with_deletions(threads: Iterator[Thread], coverage: Coverage) -> Iterator[Thread]:
    """An empty message stays in the place of a deleted one, so that an older export cannot bring it back."""
    for thread in threads:
        if any(message.text and coverage.lacks(message) for message in thread.messages):
            messages = tuple(
                Message(old.id, old.part, time=old.time, edited=coverage.until)
                if coverage.lacks(old)
                else old
                for old in thread.messages
            )
            yield msgspec.structs.replace(thread, messages=messages)
