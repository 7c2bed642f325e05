"""Ties each passage to the part of its commits that it is about, and looks for its names in the code."""

from dataclasses import replace
from functools import cached_property

from wikigen.model import grouped
from wikigen.model.evidence import Evidence, Passage, Span
from wikigen.model.history import LineRun
from wikigen.reasons.file_lines import FileLines, Lines
from wikigen.reasons.gutter import lines_of
from wikigen.reasons.line_features import match, names_in
from wikigen.reasons.passages import passages_of
from wikigen.reasons.repo_index import RepoIndex
from wikigen.text.tokens import code_terms, words

_MOST_RUNS = 40
_SHORT_FUNCTION = 12  # lines
_WORTH_TYING = 0.3  # the probability of a reason below which no passage is ever stated


class PassageTies:
    def __init__(self, repo: RepoIndex) -> None:
        self._repo = repo
        self._files: dict[str, FileLines] = {}
        self._lines: dict[tuple[str, int], Lines | None] = {}

    def tied(self, item: Evidence) -> Evidence:
        if item.traits.is_thread and item.reason and not (item.spans or item.explains):
            return replace(item, spans=self._named_lines(item))
        commits = [commit for commit in item.explains if commit in self._runs]
        passages = passages_of(item)
        if item.spans or not commits or not any(one.gives_reason >= _WORTH_TYING for one in passages):
            return item
        runs = [run for commit in commits for run in self._runs[commit]]
        # Tests say again what the product says.
        product = [run for run in runs if self._repo.snapshot.files[run[0]].role == "product"]
        runs = (product or runs)[:_MOST_RUNS]
        left = [lines for path, run in runs if (lines := self._described(path, run))]
        diff = "\n".join(self._repo.history.commits[commit].diff_text for commit in commits)
        return replace(item, passages=tuple(self._passage(item, one, left, diff) for one in passages))

    def _named_lines(self, item: Evidence) -> tuple[Span, ...]:
        """A thread that names only a short function is about its lines."""
        named = [
            one for node in item.about if (one := self._repo.code.symbols.get(node)) and one.is_definition
        ]
        is_short = len(named) == 1 and named[0].end - named[0].start < _SHORT_FUNCTION
        return (Span(named[0].path, named[0].start, named[0].end),) if is_short else ()

    def _passage(self, item: Evidence, passage: Passage, left: list[Lines], diff: str) -> Passage:
        quote = item.quote(passage)
        terms, names = code_terms(quote), names_in(quote)
        added = " ".join(line for line in diff.split("\n") if line.startswith("+")) if names else ""
        brought = {name for name in names.intersection(words(added)) if len(name) > 2}
        gone = len(brought - self._repo.words_in_code) / len(brought) if brought else 0.0
        return replace(passage, gone=gone, best_match=max((match(terms, one) for one in left), default=0.0))

    @cached_property
    def _runs(self) -> dict[str, list[tuple[str, LineRun]]]:
        """What is left of each commit in today's files."""
        files, lineage = self._repo.snapshot.files, self._repo.history.lineage
        paths = [path for path in lineage if path in files and files[path].role != "doc"]
        return grouped(
            (commit, (path, run)) for path in paths for run in lineage[path] for commit in run.commits
        )

    def _described(self, path: str, run: LineRun) -> Lines | None:
        if path not in self._files:
            self._files[path] = lines_of(self._repo.snapshot, self._repo.code, path)
        if (path, run.start) not in self._lines:
            numbers = self._files[path].code(run.start, run.end)
            self._lines[path, run.start] = Lines(self._files[path], numbers) if numbers else None
        return self._lines[path, run.start]
