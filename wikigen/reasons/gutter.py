"""The runs of lines that have a recorded reason."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from msgspec.structs import replace as with_fields

from wikigen.learned import STATED_FOR_LINES
from wikigen.model import distinct
from wikigen.model.code import CodeGraph, Symbol, comment_lines
from wikigen.model.corpus import Mark
from wikigen.model.evidence import Evidence, Knowledge
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.history import History
from wikigen.reasons.file_lines import FileLines, LineRange
from wikigen.reasons.line_reasons import LineJudge, LineReason
from wikigen.storage.cache import Cache, content_key
from wikigen.tracking import track

_MOST_REASONS = 3


def mark_reasons(
    snapshot: Snapshot, code: CodeGraph, history: History, knowledge: Knowledge, cache: Cache
) -> dict[str, tuple[Mark, ...]]:
    """A file is judged again only if it has changed, or its past, or what was said of either."""
    # The judge is given nothing but what the keys cover.
    known = Knowledge({key: _without_place(item) for key, item in knowledge.evidence.items()})
    commit_key = functools.cache(
        lambda commit: content_key(history.commits.get(commit), known.by_commit.get(commit))
    )

    def key_of(path: str) -> str:
        runs = history.lineage.get(path, ())
        commits = distinct(*(run.commits + run.touched for run in runs))
        today = inputs_of_lines(snapshot, code, path)
        return content_key(today, runs, list(map(commit_key, commits)), known.by_span_path.get(path))

    def judge(paths: list[str]) -> Iterator[tuple[str, tuple[Mark, ...]]]:
        for file, reasons in judged_files(snapshot, code, history, known, paths):
            yield file.file.path, marks_of(file, reasons)

    keys = {path: key_of(path) for path in snapshot.files}
    found = cache.memoize("files-judged", tuple[Mark, ...], keys, judge)
    return {path: marks for path, marks in found.items() if marks}


def _without_place(item: Evidence) -> Evidence:
    """A file's evidence names the newest commit, and each new entry of a changelog moves all the others."""
    if not item.traits.in_file or not (item.spans or item.explains):
        return item
    return with_fields(item, commit=None, url=None, lines=item.lines if item.spans else None)


def judged_files(
    snapshot: Snapshot,
    code: CodeGraph,
    history: History,
    knowledge: Knowledge,
    paths: Iterable[str] | None = None,
) -> Iterator[tuple[FileLines, list[LineReason]]]:
    judge = LineJudge(history.commits.get, knowledge.by_commit.get, STATED_FOR_LINES)
    for path in track(snapshot.files, "files judged") if paths is None else paths:
        file = lines_of(snapshot, code, path)
        yield file, judge.reasons(file, history.lineage.get(path, ()), knowledge.by_span_path.get(path, ()))


def lines_of(snapshot: Snapshot, code: CodeGraph, path: str) -> FileLines:
    return FileLines(*inputs_of_lines(snapshot, code, path))


def inputs_of_lines(
    snapshot: Snapshot, code: CodeGraph, path: str
) -> tuple[SourceFile, Sequence[Symbol], Sequence[LineRange]]:
    """All that `lines_of` reads, for the key of a cache."""
    comments = comment_lines(code.comments_by_path.get(path, ()))
    return snapshot.files[path], code.by_path.get(path, ()), comments


def marks_of(file: FileLines, reasons: Sequence[LineReason]) -> tuple[Mark, ...]:
    """Neighbours with the same reasons are one mark, across blank lines, lone brackets and comments."""
    joined: list[Mark] = []
    for mark in _pieces(file, [reason for reason in reasons if reason.confidence >= STATED_FOR_LINES]):
        last = joined[-1] if joined else None
        if last and last.reasons == mark.reasons and not file.code(last.end + 1, mark.start - 1):
            joined[-1] = replace(last, end=mark.end, confidence=min(last.confidence, mark.confidence))
        else:
            joined.append(mark)
    return tuple(joined)


def _pieces(file: FileLines, stated: Sequence[LineReason]) -> Iterator[Mark]:
    reasons_at: dict[int, list[LineReason]] = {}
    for reason in stated:
        for line in range(reason.start, reason.end + 1):
            reasons_at.setdefault(line, []).append(reason)
    for start, after in pairwise(sorted({edge for one in stated for edge in (one.start, one.end + 1)})):
        reasons = reasons_at.get(start)
        marked = [
            number for number, line in enumerate(file.lines[start - 1 : after - 1], start) if line.strip()
        ]
        if reasons and marked:
            yield Mark(marked[0], marked[-1], _distinct(reasons)[:_MOST_REASONS], reasons[0].confidence)


def _distinct(reasons: Sequence[LineReason]) -> tuple[tuple[str, str], ...]:
    """One passage of each text. A merge or a changelog that repeats a commit's words is left out."""
    quotes: dict[str, str] = {}
    for reason in reasons:
        if not any(reason.quote.split() == other.split() for other in quotes.values()):
            quotes.setdefault(reason.evidence.id, reason.quote)
    return tuple(quotes.items())
