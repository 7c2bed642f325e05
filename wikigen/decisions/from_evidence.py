"""Decisions that nobody recorded as such, each made from a group of evidence."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import replace as with_fields

from wikigen.decisions.candidates import DecisionCandidate
from wikigen.decisions.importance import Signals
from wikigen.decisions.members import (
    affected,
    citations_of,
    decision_id,
    decision_ids,
    founder,
    is_gone,
    quoted,
    subject_of,
)
from wikigen.decisions.standing import StandingCheck
from wikigen.learned import LEAD, STATED, Features, model
from wikigen.model.evidence import Citation, Decision, Evidence, Part
from wikigen.model.history import Commit
from wikigen.reasons.passages import opening
from wikigen.reasons.repo_index import MAX_ABOUT, RepoIndex
from wikigen.sources.documents import asks_why
from wikigen.storage.cache import Cache
from wikigen.text.commit_subject import is_revert
from wikigen.tracking import track

# ADRs that hold have an importance from 0.8 up, and nothing that is mined outranks them.
_MOST_IMPORTANCE = 0.75
_NOT_STANDING_WEIGHT = 0.4
_DOUBTFUL, _FEW = 0.4, 50
_UNEXPLAINED = 0.8  # Where nobody gave a reason, it must be this likely to be a design choice.


class _Judged(NamedTuple):
    candidate: DecisionCandidate
    is_choice: float
    has_consequence: float


class DecisionMiner:
    def __init__(self, repo: RepoIndex, signals: Signals, standing: StandingCheck, cache: Cache) -> None:
        self._repo, self._signals, self._standing, self._cache = repo, signals, standing, cache

    def decisions(self, candidates: Sequence[DecisionCandidate]) -> list[Decision]:
        """Without bug fixes, chores and advice. What is doubtful is kept only where there is little else."""
        likely, doubts = list[_Judged](), list[_Judged]()
        described = zip(track(candidates, "changes judged"), self._signals.of(candidates), strict=True)
        for candidate, (features, wording) in described:
            is_choice = model("decision").probability({**features, **wording})
            least = least_chance(candidate, features)
            if is_choice >= least:
                # That something was tried and reverted is worth knowing, whatever it was.
                reversal = self._standing.reversal(candidate)
                is_doubtful = (
                    least > 0 and is_choice < _DOUBTFUL and not (reversal and is_revert(reversal.title))
                )
                judged = _Judged(candidate, is_choice, model("consequence").probability(features))
                (doubts if is_doubtful else likely).append(judged)
        found = [(decision, False) for decision in self._made(likely)]
        # Most doubts would not be among the few even if they surely held, and so are not looked into.
        few = heapq.nlargest(_FEW, (decision.importance for decision, _ in found))
        needed = few[-1] if len(few) == _FEW else 0.0
        doubts = [one for one in doubts if importance(one.is_choice, one.has_consequence, 1.0) >= needed]
        found += [(decision, True) for decision in self._made(doubts)]
        found.sort(key=lambda pair: (-pair[0].importance, pair[0].id))
        return [one for place, (one, is_doubtful) in enumerate(found) if place < _FEW or not is_doubtful]

    def _made(self, judged: Sequence[_Judged]) -> Iterator[Decision]:
        standings = self._standing.features_of_each([one.candidate for one in judged], self._cache)
        return filter(None, map(self._decision, track(judged, "decisions made"), standings))

    def _decision(self, judged: _Judged, standing: Features) -> Decision | None:
        candidate, is_choice, has_consequence = judged
        group, work, titled = candidate.group, candidate.work, candidate.titled
        status, holds, is_open = self._standing.status(candidate, standing)
        if not candidate.reasons and status != "accepted":
            return None
        reversal, reasons = self._standing.reversal(candidate), candidate.reasons_for_whole
        best = reasons[0] if reasons else candidate.best
        first, code_gone = founder(group), is_gone(self._repo, work)
        # Of a decision that is past, the page says so. One that stands may have outlived its reason's words.
        is_stale = best.standing == "code gone" and not (code_gone or reversal)
        return Decision(
            decision_id(first),
            first.traits.cited_as,
            candidate.title,
            (first.date if titled.kind == "changelog" else titled.date) or first.date,
            status,
            affects=affected(self._repo, [best, *group]),
            citations=citations_of(map(quoted, [*reasons, titled, *candidate.reasons, *group])),
            evidence=tuple(item.id for item in group),
            context=_part(group, "context") or _context(group, best),
            choice=_part(group, "choice") or _choice(titled, best),
            reason=quoted(with_fields(best, code_has_changed=True) if is_stale else best)
            if reasons
            else None,
            consequences=_part(group, "consequences"),
            reversal=quoted(reversal) if reversal else None,
            replaced=self._deleted_files(work),
            code_gone=code_gone,
            importance=importance(is_choice, has_consequence, holds),
            aliases=tuple(sorted(decision_ids(*group) - {decision_id(first)})),
            chance=holds if is_open else None,
        )

    def _deleted_files(self, work: Sequence[Commit]) -> tuple[str, ...]:
        changes = (change for commit in work for change in self._repo.code_changes(commit))
        return tuple(dict.fromkeys(change.path for change in changes if change.status == "D"))[:MAX_ABOUT]


def least_chance(candidate: DecisionCandidate, features: Features) -> float:
    """How likely it must be that this is a design choice. A reason is a sign of one, except for a repair."""
    if candidate.best.traits.is_record or candidate.best.rejected:
        return 0.0
    titled = candidate.titled
    if not candidate.reasons:
        return _UNEXPLAINED
    if titled.traits.is_document:
        # A design document decides by its authors' word. A manual's reasons are mostly advice to its reader.
        if titled.kind != "design" or titled.relevance < 1:
            return STATED
        return 0.0 if titled.headline else LEAD
    is_made = candidate.work or titled.traits.is_thread
    # A change of the tables is a choice, even under the title of a repair.
    chooses = candidate.kind in ("choice", "change") or features.get("tables")
    return LEAD if is_made and chooses else STATED


def importance(is_choice: float, has_consequence: float, holds: float) -> float:
    """From three probabilities."""
    standing = _NOT_STANDING_WEIGHT + (1 - _NOT_STANDING_WEIGHT) * holds
    return round(_MOST_IMPORTANCE * math.sqrt(is_choice * has_consequence) * standing, 4)


def with_successors(decisions: Sequence[Decision]) -> list[Decision]:
    """A decision whose reversal is a decision too is superseded by it."""
    holder = {member: decision.id for decision in reversed(decisions) for member in decision.evidence}
    successors = {}
    for decision in decisions:
        reverser = decision.reversal.ref if decision.reversal and decision.reversal.kind == "commit" else ""
        successor = decision.superseded_by or holder.get(reverser)
        if successor and successor != decision.id:
            successors[decision.id] = successor
    earlier: dict[str, list[str]] = {decision.id: list(decision.supersedes) for decision in decisions}
    for old, new in successors.items():
        earlier.get(new, []).append(old)
    return [
        replace(
            decision,
            status="superseded"
            if decision.id in successors and decision.status != "rejected"
            else decision.status,
            superseded_by=successors[decision.id] if successors.get(decision.id) in earlier else None,
            supersedes=tuple(old for old in dict.fromkeys(earlier[decision.id]) if old in earlier),
        )
        for decision in decisions
    ]


def _part(group: Sequence[Evidence], part: Part) -> Citation | None:
    members = (item for item in group if item.part == part)
    return next((item.cite(opening(item.text) or item.text) for item in members), None)


def _choice(titled: Evidence, best: Evidence) -> Citation | None:
    if titled.traits.is_document and asks_why(titled.headline):
        return None  # The heading names the choice, and the text opens with its background or its reason.
    words = subject_of(titled) if titled.kind == "commit" else opening(titled.text)
    is_repeat = best.reason and (words in best.reason or (titled is best and best.reason in words))
    return titled.cite(words) if words and not is_repeat else None


def _context(group: Sequence[Evidence], best: Evidence) -> Citation | None:
    """How the issue that asked for the change puts the problem."""
    issues = (item for item in group if item.kind == "issue" and item.id == item.ref and item is not best)
    return next(map(quoted, issues), None)
