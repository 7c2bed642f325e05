"""A built wiki, for programs. Each method returns what the command of its name prints with `--json`."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikigen.errors import UsageError, WikigenError
from wikigen.model.answers import DEFAULT_CITATIONS, MAX_QUESTION_LENGTH, Answer, Question
from wikigen.query import contract, reports
from wikigen.query.tables import write_tables
from wikigen.query.targets import resolve_target
from wikigen.state.folder import WikiFolder
from wikigen.store.reader import Store

if TYPE_CHECKING:
    from wikigen.ask.agent.exploring import Explorer


class Reader:
    """The newest build of a folder, and answers from it. Safe to share between threads."""

    def __init__(self, folder: Path, llm: str | None = None, llm_url: str | None = None) -> None:
        self.folder = WikiFolder(folder)
        self._lock = threading.Lock()
        self._store = Store(self.folder.published())
        self._retired: Store | None = None
        self._explorer: Explorer | None = None
        if llm:
            from wikigen.ask.agent import exploring
            from wikigen.config import user_settings

            self._explorer = exploring.Explorer(user_settings({"llm": llm, "llm_url": llm_url}))

    def store(self) -> Store:
        """Hold on to the result for a whole request: the next call may give a newer build."""
        with self._lock:
            generation = self.folder.current()
            if generation and generation != self._store.generation:
                # The build just replaced stays open for the requests that are still reading it.
                finished, self._retired, self._store = self._retired, self._store, Store(generation)
                if finished:
                    finished.close()
            return self._store

    def answer(
        self,
        question: Question,
        limit: int = DEFAULT_CITATIONS,
        on_step: Callable[[str], None] = lambda _: None,
    ) -> Answer:
        from wikigen.ask.answering import answer_question
        from wikigen.ask.structure import answer_structure

        def answer_from(store: Store) -> Answer:
            if exact := answer_structure(store, question, limit):
                return exact
            found = answer_question(store, question, limit)
            return self._explorer.answer(store, question, found, limit, on_step) if self._explorer else found

        check_question(question.text)
        return self._from_newest(answer_from)

    def explain(self, target: str, limit: int = DEFAULT_CITATIONS) -> Answer:
        from wikigen.ask.why import explain

        return self._from_newest(lambda store: explain(store, resolve_target(store.catalog, target), limit))

    def _from_newest(self, answer_from: Callable[[Store], Answer]) -> Answer:
        """A build that newly keeps something out removes the last one at once, perhaps during a request."""
        store = self.store()
        try:
            return answer_from(store)
        except WikigenError:
            if store.generation.folder.exists():
                raise
            return answer_from(self.store())


def check_question(text: str) -> None:
    if not text.strip():
        raise UsageError("The question is empty; write one and ask again.")
    if len(text) > MAX_QUESTION_LENGTH:
        raise UsageError(f"The question has {len(text):,} characters; shorten it to {MAX_QUESTION_LENGTH:,}.")


class Wiki:
    def __init__(
        self, dir: str | os.PathLike[str] = ".wikigen", *, llm: str | None = None, llm_url: str | None = None
    ) -> None:
        self._reader = Reader(Path(dir), llm, llm_url)

    def ask(self, question: str) -> dict[str, Any]:
        return contract.answer_json(self._reader.answer(Question(question)))

    def why(self, target: str) -> dict[str, Any]:
        return contract.answer_json(self._reader.explain(target))

    def decisions(self) -> list[dict[str, Any]]:
        return [contract.decision_json(decision) for decision in self._reader.store().catalog.decisions.all()]

    def impact(self, target: str) -> dict[str, Any]:
        return reports.impact_report(self._reader.store(), target)

    def path(self, start: str, goal: str) -> dict[str, Any]:
        return reports.path_report(self._reader.store(), start, goal)

    def unused(self) -> list[dict[str, Any]]:
        return reports.unused_report(self._reader.store())

    def cypher(self, query: str) -> list[dict[str, Any]]:
        return self._reader.store().cypher(query)

    def export(
        self, format: str = "json", output: str | os.PathLike[str] = "wikigen-export"
    ) -> dict[str, Any]:
        """The graph, or for `csv` the names of the two files written to the folder `output`."""
        if format not in ("json", "csv"):
            raise UsageError(f"There is no format `{format}`; choose json or csv.")
        graph = contract.graph_json(self._reader.store().graph)
        if format == "json":
            return graph
        try:
            return {"files": [str(file) for file in write_tables(graph, Path(output))]}
        except OSError as error:
            raise WikigenError(
                f"Cannot write to {output} ({error.strerror}); name another --output."
            ) from error

    def check(self) -> dict[str, Any]:
        from wikigen.render.views.checking import check_site

        return check_site(self._reader.folder.path / "site", self._reader.store().catalog)
