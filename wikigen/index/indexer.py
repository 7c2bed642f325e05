"""The search indexes' side of a build."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import msgspec

from wikigen.config import Settings
from wikigen.errors import WikigenError
from wikigen.index import writer
from wikigen.index.documents import IndexDocument, code_entries, evidence_entries, page_entries
from wikigen.index.vectors import greet
from wikigen.model import batches
from wikigen.model.code import CodeGraph
from wikigen.model.corpus import Corpus
from wikigen.model.files import Snapshot
from wikigen.model.pages import Page
from wikigen.storage.cache import content_key
from wikigen.storage.wiki_folder import Generation
from wikigen.tracking import track
from wikigen.workers import Worker, WorkerLost

_ENTRIES_IN_A_MESSAGE = 2000


class Indexer:
    """Fills a generation's search indexes beside the rest of the build: every `add_` returns at once."""

    def __init__(
        self, generation: Generation, previous: Generation | None, settings: Settings, cache: Path, scope: str
    ) -> None:
        """`scope` changes with what may be published. The last indexes are reused only if it is the same."""
        self.complete = True  # False when a model was wanted and was not to be had
        self.notes: list[str] = []
        scope = content_key(scope, settings.hidden_decisions)
        self._plan = writer.Plan(generation, previous, cache, settings.embedder, settings.chroma, scope)
        self._worker, self._sender = Worker(), ThreadPoolExecutor(1)
        self._steps: list[Future[Any]] = []
        self._code: list[IndexDocument] = []
        self._limits_met: list[str] = []
        self._finished = False

    def __enter__(self) -> Self:
        if self._plan.server:
            greet(self._plan.server)
        self._submit(self._worker.call, writer.start, self._plan)
        return self

    def add_code(self, snapshot: Snapshot, code: CodeGraph) -> None:
        self._code = list(code_entries(snapshot, code, self._limits_met))
        if self._plan.embedder != "none":
            self._submit(self._send, [entry for entry in self._code if entry.cards], "embed")

    def add_corpus(self, corpus: Corpus) -> None:
        self._submit(self._call, "open", corpus.snapshot.name, list(corpus.knowledge.evidence))
        self._submit(self._send, evidence_entries(corpus, self._limits_met), "embed", "add")
        self._submit(self._send, self._code, "add")
        self._submit(self._call, "write_ready")
        self._code = []

    def add_pages(self, pages: list[Page]) -> None:
        self._submit(self._send, page_entries(pages), "embed", "add")
        self._submit(self._call, "write_ready")

    def finish(self) -> list[str]:
        """Wait until all is written, and give the warnings."""
        with _explaining_a_crash():
            for step in track(self._steps, "parts of the index"):
                step.result()
            for done in track(range(self._call("hurry")), "texts embedded"):
                if done % writer.CARDS_IN_A_WRITE == 0:
                    self._call("write_next")
            outcome: tuple[list[str], list[str], bool] = self._call("finish")
        warnings, self.notes, self.complete = outcome
        self._finished = True
        return warnings + ([] if self._plan.embedder == "none" else self._limits_met)

    def __exit__(self, failure: object, *_: object) -> None:
        self._sender.shutdown(wait=False, cancel_futures=True)  # Steps are left only if the build ends early.
        # The build is published by now, and stands. What cannot be cleared today is cleared by the next one.
        with self._sender, self._worker, contextlib.suppress(WikigenError):
            if self._finished and failure is None and self._plan.server:
                self._call("clear_server")

    def _send(self, entries: Iterable[IndexDocument], *methods: str) -> None:
        """Entries are made only as fast as the worker takes them, since together they hold every diff."""
        for batch in batches(track(entries, "texts indexed"), _ENTRIES_IN_A_MESSAGE):
            self._worker.call(writer.take, msgspec.msgpack.encode(batch), methods)

    def _call(self, method: str, *arguments: object) -> Any:
        return self._worker.call(writer.step, method, *arguments)

    def _submit(self, function: Callable[..., object], *arguments: object) -> None:
        with _explaining_a_crash():
            for step in self._steps:  # a failure ends the build now, and not after the site is rendered
                if not step.done():
                    break
                step.result()
        self._steps.append(self._sender.submit(function, *arguments))


@contextlib.contextmanager
def _explaining_a_crash() -> Iterator[None]:
    try:
        yield
    except WorkerLost as error:
        raise WikigenError(
            "The process that writes the search index crashed; check the free memory and disk space."
        ) from error
