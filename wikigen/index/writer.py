"""The indexer's work, as its worker process does it."""

import math
import re
import shutil
import sqlite3
from collections import deque
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from wikigen.errors import WikigenError
from wikigen.index import keywords, vectors
from wikigen.index.documents import IndexDocument
from wikigen.index.embedders import DEFAULT_MODEL, EmbedderUnavailable, open_embedder
from wikigen.index.manifest import IndexManifest, VectorManifest, read_manifest
from wikigen.model import REPAIRED
from wikigen.storage.cache import Cache, content_key
from wikigen.storage.checksums import checksum
from wikigen.storage.wiki_folder import Generation
from wikigen.workers import core_count

if TYPE_CHECKING:
    from wikigen.index.embedders import Vector

_CARDS_IN_A_TASK = 64
CARDS_IN_A_WRITE = 1000


@dataclass(frozen=True)
class Plan:
    generation: Generation
    previous: Generation | None
    cache: Path
    embedder: str | None
    server: str | None
    scope: str


class IndexWriter:
    """The order is `open`, `add`, `write_ready`, `hurry` and `finish`. `embed` may come before `open` too."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._folder = plan, plan.generation.folder
        self._warnings: list[str] = []
        self._notes: list[str] = []
        self._last = self._last_record()
        self._meanings: VectorWriter | None = None
        self._complete = True
        if plan.embedder != "none":
            try:
                self._meanings = VectorWriter(plan)
            except EmbedderUnavailable as error:
                self._complete = False
                self._warnings.append(f"Answers will rest on keywords alone, because {error}.")
            if self._meanings and plan.embedder in (None, DEFAULT_MODEL):
                self._fetch_verifier()
        elif plan.server:
            self._warnings.append(
                "The Chroma server was not used, because `--embedder none` makes no vectors."
            )

    def embed(self, entries: list[IndexDocument]) -> None:
        if self._meanings:
            self._meanings.embed(entries)

    def open(self, project: str, evidence: list[str]) -> None:
        last = self._last if self._may_build_on_last(evidence) else None
        if last:
            self._copy(keywords.FILE, last)
        self._keywords = keywords.KeywordWriter(self._folder)
        if self._meanings:
            earlier = last and last.vectors
            same_model = earlier and earlier.identity == self._meanings.identity
            if last and same_model and vectors.FOLDER in last.checksums and not self._plan.server:
                self._copy(vectors.FOLDER, last)
            self._meanings.open(project)

    def add(self, entries: list[IndexDocument]) -> None:
        self._keywords.add(entries)

    def write_ready(self) -> None:
        if self._meanings:
            self._meanings.write(wait=False)

    def hurry(self) -> int:
        """Use every core from now on. Gives the number of cards that are still to be written."""
        return self._meanings.hurry() if self._meanings else 0

    def write_next(self) -> None:
        if self._meanings:
            self._meanings.write(wait=True, most=CARDS_IN_A_WRITE)

    def finish(self) -> tuple[list[str], list[str], bool]:
        """The warnings, the notes, and whether all that was wanted is there."""
        made = self._meanings.finish() if self._meanings else None
        sizes = self._keywords.finish()
        names = [name for name in (keywords.FILE, vectors.FOLDER) if (self._folder / name).exists()]
        checksums = {name: checksum(self._folder / name) for name in names}
        IndexManifest(self._plan.scope, sizes, made, checksums).write(self._folder)
        warnings = self._warnings + (self._meanings.cache.warnings if self._meanings else [])
        return warnings, self._notes, self._complete

    def clear_server(self) -> None:
        if self._meanings:
            self._meanings.clear_server(self._last.vectors if self._last else None)

    def _fetch_verifier(self) -> None:
        """Now, so that no question waits for a download. The wiki is whole without it: hence no warning."""
        from wikigen.index.verifier import weights_file

        try:
            weights_file()
        except EmbedderUnavailable as error:
            self._complete = False
            self._notes.append(f"Answers will be more cautious, because {error}.")

    def _last_record(self) -> IndexManifest | None:
        try:
            return read_manifest(self._plan.previous.folder) if self._plan.previous else None
        except WikigenError:
            self._warnings.append(
                REPAIRED + "The last build's search index was damaged and has been rebuilt."
            )
            return None

    def _may_build_on_last(self, evidence: list[str]) -> bool:
        """Deleted rows linger in the files of both stores. Where that matters, they are made anew."""
        last, previous = self._last, self._plan.previous
        if not last or not previous or last.scope != self._plan.scope:
            return False
        if checksum(previous.folder / keywords.FILE) != last.checksums.get(keywords.FILE):
            self._warnings.append(
                REPAIRED + "The last build's keyword index was damaged and has been rebuilt."
            )
            return False
        address = f"{(previous.folder / keywords.FILE).as_uri()}?mode=ro&immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as database:
            earlier = {key for (key,) in database.execute("SELECT key FROM entries WHERE kind = 'evidence'")}
        # If a commit has vanished, the history may have been rewritten to remove a secret.
        return not any(re.fullmatch("[0-9a-f]{40,64}", key) for key in earlier.difference(evidence))

    def _copy(self, name: str, last: IndexManifest) -> None:
        assert self._plan.previous
        source = self._plan.previous.folder / name
        if name == keywords.FILE:
            shutil.copyfile(source, self._folder / name)
        elif checksum(source) == last.checksums[name]:
            shutil.copytree(source, self._folder / name, copy_function=shutil.copyfile)
        else:
            self._warnings.append(
                REPAIRED + "The last build's Chroma folder was damaged and has been rebuilt."
            )


class VectorWriter:
    """From cards to records in Chroma."""

    def __init__(self, plan: Plan) -> None:
        from wikigen.index.embed_queue import EmbeddingQueue

        self._plan = plan
        self._embedder = open_embedder(plan.embedder)
        self.identity = self._embedder.identity
        self.cache = Cache(plan.cache)
        self._queue = EmbeddingQueue(self._embedder, self.cache)
        self._baseline = self._queue.baseline()
        self._tasks: deque[tuple[list[vectors.VectorEntry], Future[list[Vector]]]] = deque()
        self._wanted: set[str] = set()
        # A wiki is known on a server by its folder, so that a copy never clears the original's records.
        self._owner = content_key(str(plan.cache.resolve().parent))[:12]

    def embed(self, entries: list[IndexDocument]) -> None:
        cards = [(entry, card) for entry in entries for card in entry.cards]
        for start in range(0, len(cards), _CARDS_IN_A_TASK):
            task = cards[start : start + _CARDS_IN_A_TASK]
            records = [_record(entry, card) for entry, card in task]
            self._wanted.update(record.id for record in records)
            self._tasks.append((records, self._queue.submit([card for _, card in task])))

    def open(self, project: str) -> None:
        server = self._plan.server
        label = re.sub("[^A-Za-z0-9]+", "-", project)[:40]
        self._name = f"wikigen-{label}-{self._owner}-{self.identity[:8]}" if server else "wikigen"
        self._store = vectors.Vectors(
            server or self._plan.generation.folder / vectors.FOLDER, self._name, create=True
        )
        self._present = self._store.ids()

    def write(self, *, wait: bool, most: float = math.inf) -> None:
        new: list[tuple[vectors.VectorEntry, Vector]] = []
        while self._tasks and most > 0 and (wait or self._tasks[0][1].done()):
            records, embedded = self._tasks.popleft()
            most -= len(records)
            new += [pair for pair in zip(records, embedded.result(), strict=True) if self._is_new(pair[0])]
            if len(new) >= CARDS_IN_A_WRITE:
                self._add(new)
                new = []
        self._add(new)

    def hurry(self) -> int:
        self._queue.hurry(core_count())
        return sum(len(records) for records, _ in self._tasks)

    def finish(self) -> VectorManifest:
        self.write(wait=True)
        if not self._plan.server:  # on a server, readers of the last build still need them
            self._store.remove(sorted(self._present - self._wanted))
            self._store.close()
        self.cache.sweep()
        name = self._embedder.pack(self._plan.generation.folder)
        return VectorManifest(name, self.identity, self._baseline, self._name, self._plan.server)

    def clear_server(self, last: VectorManifest | None) -> None:
        """Remove what only earlier and failed builds had. Call it once the new one is published."""
        self._store.remove(sorted(self._present - self._wanted))
        ours = last and last.server == self._plan.server and self._owner in last.collection
        if last and ours and last.collection != self._name:
            self._store.drop_collection(last.collection)

    def _is_new(self, record: vectors.VectorEntry) -> bool:
        is_new = record.id not in self._present
        self._present.add(record.id)
        return is_new

    def _add(self, pairs: list[tuple[vectors.VectorEntry, "Vector"]]) -> None:
        self._store.add([pair[0] for pair in pairs], [pair[1] for pair in pairs], self._plan.generation.id)


def _record(entry: IndexDocument, card: str) -> vectors.VectorEntry:
    document = f"{entry.title}\n\n{entry.text}" if entry.group == "page" else None
    return vectors.VectorEntry(keywords.card_id(entry, card), entry.group, entry.key, document)


_writers: list[IndexWriter] = []  # the one of this process


def start(plan: Plan) -> None:
    _writers.append(IndexWriter(plan))


def take(encoded: bytes, methods: tuple[str, ...]) -> None:
    """Hand some entries to each of the methods. MessagePack carries them far faster than pickle."""
    entries = msgspec.msgpack.decode(encoded, type=list[IndexDocument])
    for method in methods:
        step(method, entries)


def step(method: str, *arguments: object) -> Any:
    if not _writers:
        raise WikigenError("The process that writes the search index ended early; run the build again.")
    return getattr(_writers[0], method)(*arguments)
