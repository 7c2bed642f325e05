"""The reasons for a file's lines. The gutter, the pages and `why` all show this one computation.

A passage is the reason for some lines if it gives a reason, is about them, and still holds. Each of the three
is a learned probability, and a fourth model makes one confidence of them. A team's note is not judged,
and what it retracts is left out.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import NamedTuple

import msgspec

from wikigen.learned import LEAD, STATED_FOR_LINES, Features, logit, model
from wikigen.model.evidence import Evidence, Passage, Span
from wikigen.model.history import Commit, LineRun
from wikigen.reasons.file_lines import FileLines, Lines
from wikigen.reasons.line_features import (
    CommitProfile,
    PassageProfile,
    by_place,
    claims_of,
    match,
    through_commit,
)
from wikigen.text.tokens import code_terms

LONGEST_SPAN = 20  # The comment on more lines than this is marked where it is written.
_MOST_CLAIMS = 12  # of one commit, for one run of lines
_MOST_REMEMBERED = 40_000  # texts and commits; the profile of each takes kilobytes
NAMED = 0.85  # how surely a record or a thread is about the code that it names
UNPLACED = 0.5  # how surely words that were written for some code explain lines that may be others


class LineCandidate(NamedTuple):
    claim: PassageProfile
    start: int
    end: int
    through: str | None  # the commit by which it reaches the lines
    features: Features


@dataclass(frozen=True, slots=True)
class LineReason:
    evidence: Evidence
    passage: Passage
    start: int
    end: int
    through: str | None
    confidence: float

    @property
    def quote(self) -> str:
        return self.evidence.quote(self.passage)

    @property
    def id(self) -> str:
        """Names the tie within one file of one build."""
        return f"{self.evidence.id} {self.passage.start} {self.start}-{self.end}"


class LineJudge:
    def __init__(
        self,
        commit: Callable[[str], Commit | None],
        explaining: Callable[[str], Sequence[Evidence] | None],
        least: float = LEAD,
    ) -> None:
        """`explaining` gives a commit's evidence. What cannot reach the confidence `least` is skipped."""
        self._commit, self._explaining, self._least = commit, explaining, least / 2
        self._claims: dict[str, list[PassageProfile]] = {}
        self._of_commits: dict[str, tuple[CommitProfile, list[PassageProfile]] | None] = {}

    def reasons(
        self, file: FileLines, runs: Iterable[LineRun], placed: Iterable[Evidence]
    ) -> list[LineReason]:
        """The surest first. `placed` is the evidence that has spans in the file."""
        if len(self._claims) + len(self._of_commits) > _MOST_REMEMBERED:
            self._claims, self._of_commits = {}, {}
        placed = list(placed)
        found = [
            reason
            for one in self.candidates(file, runs, [item for item in placed if not item.target])
            for reason in _judged(one, file)
        ]
        found += [
            LineReason(item, item.passages[0], span.start, span.end, None, item.strength)
            for item in placed
            if item.target
            for span in item.spans
        ]
        return _surest_first(part for one in found for part in _not_retracted(one, file))

    def candidates(
        self, file: FileLines, runs: Iterable[LineRun], placed: Iterable[Evidence]
    ) -> Iterator[LineCandidate]:
        """A commit that only removed lines beside these explains nothing about them."""
        for run in runs:
            if movers := [commit for commit in run.touched if self._only_moved(commit, file, run)]:
                run = msgspec.structs.replace(run, commits=(*run.commits, *movers))
            writers = [found for commit in run.commits if (found := self._of_commit(commit))]
            if writers and (numbers := file.code(run.start, run.end)):
                lines = Lines(file, numbers)
                for change, claims in writers:
                    for claim in _closest(claims, lines):
                        features = through_commit(claim, change, run, file, lines)
                        yield LineCandidate(claim, numbers[0], numbers[-1], change.commit.id, features)
        for item in placed:
            for span in item.spans:
                if span.path == file.file.path and span.start <= len(file.lines) and self._claims_of(item):
                    lines = Lines(file, file.code(span.start, span.end) or [span.start])
                    for claim in self._claims_of(item):
                        yield LineCandidate(
                            claim, *_explained_part(claim, span), None, by_place(claim, file, lines)
                        )

    def _only_moved(self, commit_id: str, file: FileLines, run: LineRun) -> bool:
        """Whether a small commit moved or indented these lines, say to put them under a lock."""
        found = self._of_commit(commit_id)
        if not found or not found[0].commit.is_small:
            return False
        own = found[0].files.get(file.file.path)
        moved = {f" {line.strip()}" for line in file.lines[run.start - 1 : run.end]}
        shown = found[0].commit.diff_text.split("\n")
        return bool(own and own.added >= own.removed > 0 and moved.intersection(shown))

    def _claims_of(self, item: Evidence) -> list[PassageProfile]:
        if item.id not in self._claims:
            self._claims[item.id] = list(claims_of(item, self._least))
        return self._claims[item.id]

    def _of_commit(self, commit_id: str) -> tuple[CommitProfile, list[PassageProfile]] | None:
        if commit_id not in self._of_commits:
            # A remark on some lines of a commit does not explain its other lines.
            items = [item for item in self._explaining(commit_id) or () if not item.spans]
            claims = [claim for item in items for claim in self._claims_of(item)]
            commit = self._commit(commit_id) if claims else None
            self._of_commits[commit_id] = None
            if commit and not commit.cosmetic:
                entries = sum(item.kind == "changelog" for item in items)
                self._of_commits[commit_id] = CommitProfile(commit, entries), claims
        return self._of_commits[commit_id]


def confidence(candidate: LineCandidate) -> float:
    """The probability that the passage is the reason for the lines."""
    claim, features = candidate.claim, candidate.features
    is_about, holds = model("about").probability(features), model("holds").probability(features)
    together = model("line").probability(judgements(candidate, claim.passage.gives_reason, is_about, holds))
    # The first bound lets unlikely passages be skipped. What was reverted or turned down is at best a lead.
    most = UNPLACED if features.get("may be of another matter") else 1.0
    most = most if claim.evidence.standing == "holds" else 2 * LEAD
    return min(together, 2 * claim.passage.gives_reason, most)


def _judged(candidate: LineCandidate, file: FileLines) -> Iterator[LineReason]:
    """Steps of a squash may write neighbouring lines. For those of another step, a passage is a lead."""
    claim, start, end, through, _ = candidate
    whole = LineReason(claim.evidence, claim.passage, start, end, through, confidence(candidate))
    if not claim.subjects or whole.confidence <= UNPLACED:
        yield whole
        return
    own, others = claim.subjects

    def is_of_another(numbers: list[int]) -> bool:
        terms = code_terms(file.text_of(numbers))
        return terms.isdisjoint(own) and not terms.isdisjoint(others)

    for is_lead, statements in groupby(file.statements(start, end), is_of_another):
        numbers = list(chain.from_iterable(statements))
        yield replace(
            whole, start=numbers[0], end=numbers[-1], confidence=UNPLACED if is_lead else whole.confidence
        )


def judgements(candidate: LineCandidate, gives_reason: float, is_about: float, holds: float) -> Features:
    return {
        "all three": logit(gives_reason * is_about * holds),
        "gives a reason": math.log(max(gives_reason, 0.01)),
        "is about": math.log(max(is_about, 0.01)),
        "holds": math.log(max(holds, 0.01)),
        "placed": candidate.through is None,
    }


def with_verdicts(reasons: Iterable[LineReason], verdicts: Mapping[str, bool]) -> list[LineReason]:
    """As a language model judged them. Its "yes" is just enough to state one, and its "no" leaves a lead."""

    def revised(one: LineReason) -> LineReason:
        if one.id not in verdicts:
            return one
        sure = max(one.confidence, STATED_FOR_LINES) if verdicts[one.id] else min(one.confidence, LEAD)
        return replace(one, confidence=sure)

    return _surest_first(map(revised, reasons))


def _surest_first(reasons: Iterable[LineReason]) -> list[LineReason]:
    def order(one: LineReason) -> tuple[float, float, str, int, int]:
        # Of two notes on one line, the one for fewer lines says more about it.
        breadth = one.end - one.start if one.evidence.kind == "note" else math.inf
        return -one.confidence, breadth, one.evidence.id, one.passage.start, one.start

    return sorted(reasons, key=order)


def _not_retracted(reason: LineReason, file: FileLines) -> Iterator[LineReason]:
    """The reason for each stretch of its lines that no note has taken it off."""
    item, path = reason.evidence, file.file.path
    if not any(span.overlaps(Span(path, reason.start, reason.end)) for span in item.retracted_on):
        yield reason
        return
    lines = range(reason.start, reason.end + 1)
    for is_retracted, stretch in groupby(lines, lambda line: item.is_retracted_on(Span(path, line, line))):
        numbers = list(stretch)
        if not is_retracted and (code := file.code(numbers[0], numbers[-1])):
            yield replace(reason, start=code[0], end=code[-1])


def _closest(claims: list[PassageProfile], lines: Lines) -> list[PassageProfile]:
    """A squash may have hundreds of bullets, and as many runs of lines."""
    if len(claims) <= _MOST_CLAIMS:
        return claims
    return heapq.nlargest(_MOST_CLAIMS, claims, key=lambda claim: match(claim.terms, lines))


def _explained_part(claim: PassageProfile, span: Span) -> tuple[int, int]:
    if span.end - span.start < LONGEST_SPAN:
        return span.start, span.end
    item = claim.evidence
    written = item.cite(item.quote(claim.passage)).lines if item.ref == span.path else None
    return written or (span.start, span.start)
