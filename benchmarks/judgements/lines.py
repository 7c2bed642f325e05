"""Whether a passage is about some lines and still holds, and the confidence that it is their reason."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from benchmarks.judgements import passages
from benchmarks.learning import Example, Labelled, calibration, cross_validated, share, train
from wikigen.learned import STATED_FOR_LINES
from wikigen.model import grouped
from wikigen.model.corpus import Corpus
from wikigen.reasons.gutter import lines_of
from wikigen.reasons.line_reasons import LineCandidate, LineJudge, confidence, judgements

Row = dict[str, Any]


def train_on(tuning: list[Labelled]) -> None:
    found, texts = [], []
    for repository in tuning:
        corpus, rows = repository.corpus(), repository.labels("pairs")
        found += [(repository.name, *pair) for pair in labelled_candidates(rows, corpus)]
        texts += passages.examples(repository.name, rows, corpus)
    fit_lines(found, texts)


def fit_lines(found: list[tuple[str, Row, LineCandidate]], texts: list[tuple[Any, Example]]) -> None:
    # The last model is calibrated on judgements of repositories that the first three have not seen.
    unseen = cross_validated([example for _, example in texts], passages.FREEDOM)
    reasons = dict(zip((key for key, _ in texts), unseen, strict=True))
    about = train("about", [Example(one.features, row["about"], name) for name, row, one in found], 0.1)
    holds = train("holds", [Example(one.features, row["holds"], name) for name, row, one in found], 0.1)
    examples = []
    for (name, row, one), is_about, still_holds in zip(found, about, holds, strict=True):
        passage = one.claim.passage
        gives_reason = reasons.get((name, row["evidence"], passage.start), passage.gives_reason)
        examples.append(Example(judgements(one, gives_reason, is_about, still_holds), is_right(row), name))
    print(calibration(list(zip(train("line", examples), (one.label for one in examples), strict=True))))


def is_right(row: Row) -> bool:
    return bool(row["reason"] and row["about"] and row["holds"])


def labelled_candidates(rows: list[Row], corpus: Corpus) -> Iterator[tuple[Row, LineCandidate]]:
    """A label is left out if the product no longer considers its passage for those lines."""
    judge = LineJudge(corpus.history.commits.get, corpus.knowledge.by_commit.get)
    for row in rows:
        item = corpus.knowledge.evidence.get(row["evidence"])
        if item and row.get("path") in corpus.snapshot.files:
            first, last = row["lines"]
            runs = [
                run for run in corpus.history.lineage.get(row["path"], ()) if run.start <= first <= run.end
            ]
            file = lines_of(corpus.snapshot, corpus.code, row["path"])
            for one in judge.candidates(file, runs, [item]):
                is_same = one.claim.evidence is item and passages.is_at(one.claim.passage, row["span"])
                if is_same and one.through == row["through"] and one.start <= last and one.end >= first:
                    yield row, one
                    break


def score(repositories: list[Labelled]) -> str:
    """Of three random samples: of today's marks, of the marks of release f0261b4, and of lines."""
    marks, kept, firsts, judged = [], [], [], []
    for repository in repositories:
        corpus, rows = repository.corpus(), repository.labels("pairs")
        found = [(row, confidence(one)) for row, one in labelled_candidates(rows, corpus)]
        judged += [(sure, is_right(row)) for row, sure in found if row["sample"] != "released marks"]
        marks += [
            (row, is_right(row))
            for row, sure in found
            if row["sample"] == "marks" and sure >= STATED_FOR_LINES
        ]
        kept += [
            _is_marked(row, corpus) for row in rows if row["sample"] == "released marks" and is_right(row)
        ]
        by_lines = grouped(
            (f"{row['path']} {row['lines']}", (sure, is_right(row)))
            for row, sure in found
            if row["sample"] == "lines"
        )
        firsts += [
            max(one, key=itemgetter(0))[1] for one in by_lines.values() if any(right for _, right in one)
        ]
    from_history = [right for row, right in marks if row["through"]]
    figures = {
        "gutter marks at random that are right": [right for _, right in marks],
        "those of them from a commit or a changelog": from_history,
        "right marks of the release that remain": kept,
        "lines with a reason, whose first quotation holds it": firsts,
    }
    table = [f"| {name} | {share(sum(found), len(found))} |" for name, found in figures.items()]
    return "\n".join(["| lines | |", "|---|---|", *table, "", calibration(judged)])


def _is_marked(row: Row, corpus: Corpus) -> bool:
    """Whether some mark on those lines quotes the same text."""
    first, last = row["lines"]
    marks = (mark for mark in corpus.marks.get(row["path"], ()) if mark.start <= last and mark.end >= first)
    return any(key == row["evidence"] for mark in marks for key, _ in mark.reasons)
