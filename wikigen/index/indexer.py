"""The search indexes' side of a build."""

import contextlib
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self

from wikigen.config import Settings
from wikigen.errors import WikigenError
from wikigen.index import writer
from wikigen.index.documents import IndexDocument, code_entries, evidence_entries, page_entries
from wikigen.index.vectors import greet
from wikigen.model.code import CodeGraph
from wikigen.model.corpus import Corpus
from wikigen.model.files import Snapshot
from wikigen.model.pages import Page
from wikigen.storage.cache import content_key
from wikigen.storage.wiki_folder import Generation
from wikigen.tracking import track
from wikigen.workers import Worker, WorkerLost

_ENTRIES_IN_A_MESSAGE = 2000  # so that the worker never holds a second copy of all diffs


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
        self._worker = Worker()
        self._steps: list[Future[Any]] = []
        self._code: list[IndexDocument] = []
        self._limits_met: list[str] = []
        self._finished = False

    def __enter__(self) -> Self:
        if self._plan.server:
            greet(self._plan.server)
        self._steps.append(self._worker.submit(writer.start, self._plan))
        return self

    def add_code(self, snapshot: Snapshot, code: CodeGraph) -> None:
        self._code = list(code_entries(snapshot, code, self._limits_met))
        self._embed(self._code)

    def add_corpus(self, corpus: Corpus) -> None:
        evidence = list(evidence_entries(corpus, self._limits_met))
        self._embed(evidence)
        self._submit("open", corpus.snapshot.name, list(corpus.knowledge.evidence))
        self._send("add", self._code + evidence)
        self._submit("write_ready")
        self._code = []

    def add_pages(self, pages: list[Page]) -> None:
        entries = list(page_entries(pages))
        self._embed(entries)
        self._send("add", entries)
        self._submit("write_ready")

    def finish(self) -> list[str]:
        """Wait until all is written, and give the warnings."""
        for step in track(self._steps, "parts of the index"):
            _result(step)
        for done in track(range(self._call("hurry")), "texts embedded"):
            if done % writer.CARDS_IN_A_WRITE == 0:
                self._call("write_next")
        outcome: tuple[list[str], list[str], bool] = self._call("finish")
        warnings, self.notes, self.complete = outcome
        self._finished = True
        return warnings + ([] if self._plan.embedder == "none" else self._limits_met)

    def __exit__(self, failure: object, *_: object) -> None:
        # The build is published by now, and stands. What cannot be cleared today is cleared by the next one.
        with self._worker, contextlib.suppress(WikigenError):
            if self._finished and failure is None and self._plan.server:
                self._worker.call(writer.step, "clear_server")

    def _embed(self, entries: Iterable[IndexDocument]) -> None:
        if self._plan.embedder != "none":
            self._send("embed", [entry for entry in entries if entry.cards])

    def _send(self, method: str, entries: list[IndexDocument]) -> None:
        for start in range(0, len(entries), _ENTRIES_IN_A_MESSAGE):
            self._submit(method, entries[start : start + _ENTRIES_IN_A_MESSAGE])

    def _call(self, method: str) -> Any:
        return _result(self._worker.submit(writer.step, method))

    def _submit(self, method: str, *arguments: object) -> None:
        for step in self._steps:  # a failure ends the build now, and not after the site is rendered
            if not step.done():
                break
            _result(step)
        self._steps.append(self._worker.submit(writer.step, method, *arguments))


def _result(step: Future[Any]) -> Any:
    try:
        return step.result()
    except WorkerLost as error:
        raise WikigenError(
            "The process that writes the search index crashed; check the free memory and disk space."
        ) from error
