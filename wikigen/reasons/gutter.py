"""The runs of lines that have a recorded reason."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from wikigen.learned import STATED_FOR_LINES
from wikigen.model.code import CodeGraph, comment_lines
from wikigen.model.corpus import Mark
from wikigen.model.evidence import Knowledge
from wikigen.model.files import Snapshot
from wikigen.model.history import History
from wikigen.reasons.file_lines import FileLines
from wikigen.reasons.line_reasons import LineJudge, LineReason
from wikigen.tracking import track

_MOST_REASONS = 3


def mark_reasons(
    snapshot: Snapshot, code: CodeGraph, history: History, knowledge: Knowledge
) -> dict[str, tuple[Mark, ...]]:
    files = judged_files(snapshot, code, history, knowledge)
    return {file.file.path: marks for file, reasons in files if (marks := marks_of(file, reasons))}


def judged_files(
    snapshot: Snapshot, code: CodeGraph, history: History, knowledge: Knowledge
) -> Iterator[tuple[FileLines, list[LineReason]]]:
    judge = LineJudge(history.commits.get, knowledge.by_commit.get, STATED_FOR_LINES)
    for path in track(snapshot.files, "files judged"):
        file = lines_of(snapshot, code, path)
        yield file, judge.reasons(file, history.lineage.get(path, ()), knowledge.by_span_path.get(path, ()))


def lines_of(snapshot: Snapshot, code: CodeGraph, path: str) -> FileLines:
    comments = comment_lines(code.comments_by_path.get(path, ()))
    return FileLines(snapshot.files[path], code.by_path.get(path, ()), comments)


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
