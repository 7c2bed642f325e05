"""The runs of lines that have a recorded reason."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from wikigen.model.code import CodeGraph, Comment
from wikigen.model.corpus import Mark
from wikigen.model.evidence import Evidence, Knowledge, Span
from wikigen.model.files import Snapshot
from wikigen.model.history import History, LineRun
from wikigen.reasons.line_ranking import (
    LineRanker,
    Ranked,
    best_first,
    commit_ties,
    everyday_names,
    latest_reason,
    names_in,
    span_tie,
)

_LEAST_SCORE = 0.18
_MOST_REASONS = 3
_LONGEST_SPAN = 20  # the reason for more lines than this is marked where it is written
_PLAIN_REASON = 0.55  # the strength from which a sentence in a long docstring is worth pointing at
_NO_CODE = re.compile(r"""[\s()\[\]{},;"']*$|\s*(import|from \S+ import|(pub )?use) """).match
_IMPORT_BLOCK = re.compile(
    r"^(?:import|from \S+ import|(?:pub )?use)\b.{0,200}[({]\n(?:[ \t].*\n|\n){1,200}", re.MULTILINE
)


def mark_reasons(
    snapshot: Snapshot, code: CodeGraph, history: History, knowledge: Knowledge
) -> dict[str, tuple[Mark, ...]]:
    """Only reasons that still hold are marked, and only on lines that they are likely to be about."""
    reasons = {
        commit: current
        for commit, items in knowledge.by_commit.items()
        if (current := [item for item in items if item.has_current_reason])
    }
    ranking = LineRanker(history.commits.get, reasons.get)
    marks = {}
    for path, file in snapshot.files.items():
        if file.role == "doc" and path not in code.by_path:  # prose speaks for itself
            continue
        runs = [run for run in history.lineage.get(path, ()) if ranking.promise(run) >= _LEAST_SCORE]
        spans = [
            (part, item)
            for item in knowledge.by_span_path.get(path, ())
            for span in item.spans
            if span.path == path and item.has_current_reason and (part := _marked_part(item, span))
        ]
        if (runs or spans) and (
            found := _Gutter(ranking, file.text, code.comments_by_path.get(path, [])).marks(runs, spans)
        ):
            marks[path] = found
    return marks


def _marked_part(item: Evidence, span: Span) -> Span | None:
    if span.end - span.start < _LONGEST_SPAN:
        return span
    if item.ref != span.path:
        return Span(span.path, span.start, span.start)
    written = item.cite(item.reason).lines
    return Span(span.path, *written) if written and item.strength >= _PLAIN_REASON else None


class _Gutter:
    """Of one file."""

    def __init__(self, ranking: LineRanker, text: str, comments: list[Comment]) -> None:
        self._ranking, self._text, self._lines = ranking, text, text.split("\n")
        # A comment after a statement shares its line, and covers it.
        alone = (comment for comment in comments if comment.is_doc or comment.covers[0] > comment.end)
        self._asides = {line for comment in alone for line in range(comment.start, comment.end + 1)}
        for block in _IMPORT_BLOCK.finditer(text):
            first = text.count("\n", 0, block.start()) + 1
            self._asides.update(range(first, first + block[0].count("\n")))

    @cached_property
    def _everyday(self) -> frozenset[str]:
        return everyday_names(self._text)

    def marks(self, runs: list[LineRun], spans: list[tuple[Span, Evidence]]) -> tuple[Mark, ...]:
        """Neighbours with the same reasons are one mark, across blank lines, lone brackets and comments."""
        joined: list[Mark] = []
        for mark in self._pieces(runs, spans):
            last = joined[-1] if joined else None
            if last and last.evidence == mark.evidence and not self._code(last.end + 1, mark.start):
                joined[-1] = Mark(last.start, mark.end, mark.evidence)
            else:
                joined.append(mark)
        return tuple(joined)

    def _pieces(self, runs: list[LineRun], spans: list[tuple[Span, Evidence]]) -> Iterator[Mark]:
        run_at = {line: run for run in runs for line in range(run.start, run.end + 1)}
        spans_at: dict[int, list[tuple[Span, Evidence]]] = {}
        edges = {edge for run in runs for edge in (run.start, run.end + 1)}
        for span, item in spans:
            edges |= {span.start, span.end + 1}
            for line in range(span.start, span.end + 1):
                spans_at.setdefault(line, []).append((span, item))
        for start, after in pairwise(sorted(edges)):
            run, placed = run_at.get(start), spans_at.get(start, ())
            # Why a docstring was reworded, or a name imported, is not what a reader of the code asks.
            code = self._code(start, after) if run else []
            marked = (
                [n for n, line in enumerate(self._lines[start - 1 : after - 1], start) if line.strip()]
                if placed
                else code
            )
            if not marked:
                continue
            names = names_in("\n".join(self._lines[start - 1 : after - 1])) - self._everyday
            ranked: list[Ranked] = [self._ranking.weigh(item, span_tie(span), names) for span, item in placed]
            if run and code:
                ties = commit_ties(
                    [LineRun(run.start, run.end, run.commits, run.touched)], run.start, run.end
                )
                through = self._ranking.of_commits(ties, names)
                ranked += [entry for entry in through if entry.is_direct and entry.score >= _LEAST_SCORE]
            if ranked := best_first(ranked):
                first = latest_reason(ranked, run.commits if run else ())
                ids = dict.fromkeys(entry.evidence.id for entry in (first, *ranked))
                yield Mark(marked[0], marked[-1], tuple(ids)[:_MOST_REASONS])

    def _code(self, start: int, after: int) -> list[int]:
        lines = enumerate(self._lines[start - 1 : after - 1], start)
        return [number for number, line in lines if number not in self._asides and not _NO_CODE(line)]
