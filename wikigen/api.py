"""A built wiki, for programs. Each method returns what the command of its name prints with `--json`."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikigen.answer import graph_reports, json_output
from wikigen.answer.published_build import PublishedBuild, open_newest
from wikigen.answer.targets import resolve_target
from wikigen.errors import UsageError, WikigenError
from wikigen.graph.csv_export import write_tables
from wikigen.model.answers import DEFAULT_CITATIONS, MAX_QUESTION_LENGTH, Answer, Question
from wikigen.storage.wiki_folder import WikiFolder

if TYPE_CHECKING:
    from wikigen.answer.agent.explorer import Explorer
    from wikigen.review.report import Review


class WikiReader:
    """The newest build of a folder, and answers from it. Safe to share between threads."""

    def __init__(self, folder: Path, llm: str | None = None, llm_url: str | None = None) -> None:
        self.folder = WikiFolder(folder)
        self._lock = threading.Lock()
        self._store = open_newest(self.folder)
        self._retired: PublishedBuild | None = None
        self._explorer: Explorer | None = None
        if llm:
            from wikigen.answer.agent import explorer
            from wikigen.config import user_settings

            self._explorer = explorer.Explorer(user_settings({"llm": llm, "llm_url": llm_url}))

    @property
    def has_model(self) -> bool:
        return self._explorer is not None

    def store(self) -> PublishedBuild:
        """Hold on to the result for a whole request: the next call may give a newer build."""
        with self._lock:
            generation = self.folder.current()
            if generation and generation != self._store.generation:
                # The build just replaced stays open for the requests that are still reading it.
                finished, self._retired, self._store = self._retired, self._store, open_newest(self.folder)
                if finished:
                    finished.close_when_unused()
            return self._store

    def answer(
        self,
        question: Question,
        limit: int = DEFAULT_CITATIONS,
        on_step: Callable[[str], None] = lambda _: None,
        needs_model: bool = True,
    ) -> Answer:
        """Unless it `needs_model`, a model that is set up wrongly leaves the quoted answer."""
        from wikigen.answer.ask import answer_question
        from wikigen.answer.exact_answers import answer_exactly

        def answer_from(store: PublishedBuild) -> Answer:
            if exact := answer_exactly(store, question, limit):
                return exact
            if self._explorer:
                return self._explorer.answer(store, question, limit, on_step, needs_model)
            return answer_question(store, question, limit)

        check_question(question.text)
        return self._from_newest(answer_from)

    def explain(self, target: str, limit: int = DEFAULT_CITATIONS) -> Answer:
        from wikigen.answer.noted import folder_with_note
        from wikigen.answer.part_reasons import explain_target

        return self._from_newest(
            lambda store: explain_target(
                store, folder_with_note(store.catalog, target) or resolve_target(store.catalog, target), limit
            )
        )

    def explain_on_disk(self, target: str, repo: Path) -> Answer:
        from wikigen.review.why_on_disk import explain_on_disk

        places = self._places(repo)
        return self._from_newest(lambda store: explain_on_disk(store, places, target, DEFAULT_CITATIONS))

    def difference_warning(self, target: str, repo: Path) -> str:
        from wikigen.review.why_on_disk import difference_warning

        return difference_warning(self.store().catalog, self._places(repo), target)

    def _places(self, repo: Path) -> list[Path]:
        """Where the checkout may be. Unless one is named, the wiki's folder may lie in it."""
        return [repo, self.folder.path.parent] if repo == Path() else [repo.expanduser()]

    def changes(self, since: str | None, path: str | None) -> dict[str, Any]:
        from wikigen.answer.changes import changes_report

        return changes_report(self.store().catalog, since, path)

    def review(self, revisions: str | None, staged: bool, repo: Path) -> "Review":
        from wikigen.review.build_review import review_change

        return review_change(self.store(), repo.expanduser(), revisions, staged)

    def _from_newest(self, answer_from: Callable[[PublishedBuild], Answer]) -> Answer:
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
        self._reader = WikiReader(Path(dir), llm, llm_url)

    def ask(self, question: str) -> dict[str, Any]:
        return json_output.answer_json(self._reader.answer(Question(question)))

    def why(
        self, target: str, *, worktree: bool = False, repo: str | os.PathLike[str] = "."
    ) -> dict[str, Any]:
        """With `worktree`, the target's lines are those of the file on disk in `repo`."""
        if worktree:
            return json_output.answer_json(self._reader.explain_on_disk(target, Path(repo)))
        return json_output.answer_json(self._reader.explain(target))

    def search(self, text: str) -> list[dict[str, Any]]:
        from wikigen.answer.lookup import hit_json, lookup

        return [hit_json(hit) for hit in lookup(self._reader.store(), text)]

    def decisions(self) -> list[dict[str, Any]]:
        return [
            json_output.decision_json(decision) for decision in self._reader.store().catalog.decisions.all()
        ]

    def impact(self, target: str) -> dict[str, Any]:
        return graph_reports.impact_report(self._reader.store(), target)

    def path(self, start: str, goal: str) -> dict[str, Any]:
        return graph_reports.path_report(self._reader.store(), start, goal)

    def changes(self, since: str | None = None, path: str | None = None) -> dict[str, Any]:
        return self._reader.changes(since, path)

    def review(
        self, range: str | None = None, *, staged: bool = False, repo: str | os.PathLike[str] = "."
    ) -> dict[str, Any]:
        """A commit or a range. Without one, the working tree or the index against HEAD."""
        from wikigen.review.as_json import review_json

        return review_json(self._reader.review(range, staged, Path(repo)))

    def unused(self) -> list[dict[str, Any]]:
        return graph_reports.unused_report(self._reader.store())

    def cypher(self, query: str) -> list[dict[str, Any]]:
        return self._reader.store().cypher(query)

    def export(
        self, format: str = "json", output: str | os.PathLike[str] = "wikigen-export"
    ) -> dict[str, Any]:
        """The graph, or for `csv` the names of the two files written to the folder `output`."""
        if format not in ("json", "csv"):
            raise UsageError(f"There is no format `{format}`; choose json or csv.")
        graph = json_output.graph_json(self._reader.store().graph)
        if format == "json":
            return graph
        try:
            return {"files": [str(file) for file in write_tables(graph, Path(output))]}
        except OSError as error:
            raise WikigenError(
                f"Cannot write to {output} ({error.strerror}); name another --output."
            ) from error

    def check(self) -> dict[str, Any]:
        from wikigen.render.link_check import check_build

        store = self._reader.store()
        return check_build(self._reader.folder.path / "site", store.generation, store.catalog)
