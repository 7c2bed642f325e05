"""Decisions that nobody recorded as such, each made from a group of evidence."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wikigen.decisions.importance import Reach, deliberation, explanation, weight_as_reason
from wikigen.decisions.members import (
    affected,
    citations_of,
    decision_id,
    is_gone,
    quoted,
    subject_of,
)
from wikigen.model.evidence import Citation, Decision, Evidence, Part, Status
from wikigen.model.history import Commit
from wikigen.reasons.passages import opening
from wikigen.reasons.repo_index import MAX_ABOUT, RepoIndex
from wikigen.text.commit_subject import ChangeKind, change_kind, headline, is_vague
from wikigen.text.tokens import topic_terms

_CHANGE_KIND_WEIGHT: dict[ChangeKind, float] = {
    "choice": 1.0,
    "change": 0.9,
    "repair": 0.55,
    "upkeep": 0.35,
    "chore": 0.0,
}
_ROLE_WEIGHT = {"product": 1.0, "support": 0.55, "test": 0.3, "example": 0.25, "doc": 0.0}
_STANDING_WEIGHT: dict[Status, float] = {"accepted": 1.0, "rejected": 0.8}
_NOT_STANDING_WEIGHT = 0.6
_SUBSTANTIAL = 30  # lines
_OWN_DESIGN = 0.8  # from this relevance up, a document explains the design rather than advises users
_VAGUE_WEIGHT = 0.7
_PLAIN_REASON = 0.42  # the strength of a reason that needs no support from the rest of its group
_STRONG_REASON = 0.55


class DecisionMiner:
    def __init__(self, repo: RepoIndex, evidence: Mapping[str, Evidence], reach: Reach) -> None:
        self._repo, self._evidence, self._reach = repo, evidence, reach
        self._own_name = re.compile(
            rf"(?<![\w`])(?:we|{re.escape(repo.snapshot.name)})(?:'s)? ", re.IGNORECASE
        )

    def from_group(self, group: Sequence[Evidence]) -> Decision | None:
        """None if the group is a chore, or its reason is too slight for a page."""
        commits = [self._repo.history.commits[item.id] for item in group if item.kind == "commit"]
        work = [commit for commit in commits if commit.changes]
        merits = {item.id: self._merit(item, work) for item in group if self._is_reason(item)}
        reasons = [item for item in group if item.id in merits]
        reasons.sort(
            key=lambda item: (item.standing != "outdated", item.part == "reason", merits[item.id]),
            reverse=True,
        )
        if not reasons or not (work or self._stands_alone(reasons[0])):
            return None
        best = reasons[0]
        titled = self._titled(group, best, work)
        title = self._title(titled)
        weight = self._weight(title, titled, work, self._is_filed_as_minor(group))
        if not weight or not _says_more(best, title):
            return None
        affects = affected(self._repo, [best, *group])
        status, reversal, code_gone = self._standing(best, work)
        weight *= deliberation(titled.title, best.reason)
        weight *= self._notice(group, work)
        explained = explanation(
            merits[best.id], (item for item in group if item.traits.cited_as != best.traits.cited_as)
        )
        importance = weight * explained * (0.5 + 0.5 * self._reach_of(affects, titled))
        # A comment is dated by its line, which may be older than the decision, so it gives no id.
        first = next((item for item in group if not item.traits.in_file), group[0])
        members = (item for item in group if item.reason or not item.traits.in_file)
        return Decision(
            decision_id(first),
            first.traits.cited_as,
            title,
            (first.date if titled.kind == "changelog" else titled.date) or first.date,
            status,
            affects=affects,
            citations=citations_of(map(quoted, [*reasons, titled, *group])),
            evidence=tuple(item.id for item in group),
            context=self._part(group, "context") or _context(group, best),
            choice=self._part(group, "choice") or _choice(titled, best),
            reason=quoted(best),
            consequences=self._part(group, "consequences"),
            reversal=reversal,
            replaced=self._deleted_files(work),
            code_gone=code_gone,
            importance=round(importance * _STANDING_WEIGHT.get(status, _NOT_STANDING_WEIGHT), 4),
            aliases=tuple(sorted({decision_id(item) for item in members} - {decision_id(first)})),
        )

    def _is_reason(self, item: Evidence) -> bool:
        """The reason for a typo fix in the same branch is not the reason for the branch."""
        return bool(item.reason) and not (item.kind == "commit" and change_kind(item.title) == "chore")

    def _merit(self, item: Evidence, work: Sequence[Commit]) -> float:
        """How well it explains the group's work as a whole, and not one step of it."""
        merit = weight_as_reason(item) * self._relevance(item)
        sizes = {commit.id: self._size(commit) for commit in work}
        if any(sizes.values()) and not item.traits.is_part_of_whole:
            own = max((sizes.get(commit, 0) for commit in item.explains), default=0)
            merit *= 0.5 + 0.5 * math.sqrt(own / max(sizes.values()))
        if work and item.traits.cited_as in ("comment", "doc") and not item.headline:
            topic = topic_terms(" ".join(commit.subject for commit in work if commit.id in item.explains))
            merit *= 1.0 if topic & topic_terms(f"{item.title} {item.reason}") else 0.7
        return merit * (0.7 if item.kind == "commit" and change_kind(item.title) == "upkeep" else 1.0)

    def _relevance(self, item: Evidence) -> float:
        """The item's relevance, raised for a document whose reason names the project itself."""
        is_own = item.traits.is_document and self._own_name.search(item.reason)
        return max(item.relevance, _OWN_DESIGN if is_own else 0.0)

    def _size(self, commit: Commit) -> int:
        return sum(change.added + change.removed for change in self._repo.code_changes(commit))

    def _stands_alone(self, best: Evidence) -> bool:
        """Whether it is a decision though no commit is known to carry it out."""
        if best.traits.is_thread:
            return best.rejected or (
                best.kind == "chat" and bool(best.about) and best.strength >= _STRONG_REASON
            )
        if best.kind == "changelog":
            return best.strength >= _STRONG_REASON and change_kind(best.headline) != "repair"
        return bool(best.headline) and self._relevance(best) >= _OWN_DESIGN

    def _titled(self, group: Sequence[Evidence], best: Evidence, work: Sequence[Commit]) -> Evidence:
        """The member whose title best says what was chosen."""
        if not work or (best.traits.cited_as in ("doc", "postmortem") and self._stands_alone(best)):
            return best
        spoken_for = [commit for commit in work if commit.id in best.explains] or work
        largest = self._evidence[max(spoken_for, key=self._size).id]
        pulls = [item for item in group if item.kind == "pull_request"]
        entries = [item for item in group if item.kind == "changelog" and largest.id in item.explains]
        own = [best] if best.kind in ("commit", "pull_request", "changelog") else []
        candidates = [*own, *(pulls[:1] if best.traits.is_thread else ()), largest, *entries, *pulls[:1]]
        # A merge that has no title of its own is called "Merge pull request #12".
        clear = next((item for item in candidates if self._change_kind(item) != "chore"), candidates[0])
        # "Fix blueprint naming" says less than the changelog's account of the same change.
        if (
            len(entries) == 1
            and self._change_kind(clear) == "repair"
            and self._change_kind(entries[0]) in ("change", "choice")
        ):
            return entries[0]
        return clear

    def _change_kind(self, item: Evidence) -> ChangeKind:
        """The kind of change that the item's title describes. A vague title counts as a chore."""
        title = self._title(item)
        return "chore" if is_vague(title) or change_kind(item.title) == "chore" else change_kind(title)

    def _title(self, titled: Evidence) -> str:
        if not titled.headline:
            return headline(titled.title)
        if titled.kind != "changelog":
            return titled.headline
        # A changelog headline has lost its backticks, so it may start with a name that must stay lower case.
        return headline(titled.headline, capitalise="`" not in titled.text)

    def _is_filed_as_minor(self, group: Sequence[Evidence]) -> bool:
        entries = [item for item in group if item.kind == "changelog"]
        return bool(entries) and all(entry.is_minor for entry in entries)

    def _weight(self, title: str, titled: Evidence, work: Sequence[Commit], is_minor: bool) -> float:
        if titled.traits.cited_as in ("doc", "postmortem"):
            return 1.0
        if work and all(commit.cosmetic for commit in work):
            return 0.0
        kind = change_kind(titled.title if titled.kind == "commit" else title)
        kind = "repair" if is_minor and kind in ("choice", "change") else kind
        own = [commit for commit in work if commit.id == titled.id] or work
        roles = {self._repo.role(change) for commit in own for change in commit.changes}
        role = max((_ROLE_WEIGHT[role] for role in roles), default=0.85)
        # Outside the product's code, only an explicit choice counts, such as of a tool or a pinned version.
        is_aside = role < _ROLE_WEIGHT["support"] and kind != "choice"
        return (
            0.0
            if is_aside
            else _CHANGE_KIND_WEIGHT[kind] * role * (_VAGUE_WEIGHT if is_vague(title) else 1.0)
        )

    def _notice(self, group: Sequence[Evidence], work: Sequence[Commit]) -> float:
        """A weight up to 1, lower for a small change and for one that only commits and comments mention."""
        is_told = any(item.traits.cited_as not in ("commit", "comment") for item in group) or any(
            self._repo.role(change) == "doc" for commit in work for change in commit.changes
        )
        size = max(map(self._size, work), default=_SUBSTANTIAL)
        return (1.0 if is_told else 0.9) * (0.82 + 0.18 * min(1.0, size / _SUBSTANTIAL))

    def _reach_of(self, affects: Sequence[str], titled: Evidence) -> float:
        """How widely the decision reaches. A document gets a minimum, since it seldom names the code."""
        if titled.traits.cited_as in ("doc", "postmortem"):
            return max(self._reach.of(affects), 0.6)
        # The other commits of a branch may have reached further than the one that is explained.
        own = self._reach.of(affected(self._repo, [titled])) if titled.kind == "commit" else 1.0
        return min(self._reach.of(affects), own + 0.15)

    def _standing(self, best: Evidence, work: Sequence[Commit]) -> tuple[Status, Citation | None, bool]:
        if best.rejected and not work:
            return "rejected", None, False
        code_gone = is_gone(self._repo, work)
        if best.outdated_by:
            return "deprecated", quoted(self._evidence[best.outdated_by]), code_gone
        is_known = not code_gone and (work or best.kind != "chat")
        return "accepted" if is_known else "unknown", None, code_gone

    def _part(self, group: Sequence[Evidence], part: Part) -> Citation | None:
        members = (item for item in group if item.part == part)
        return next((item.cite(opening(item.text) or item.text) for item in members), None)

    def _deleted_files(self, work: Sequence[Commit]) -> tuple[str, ...]:
        changes = (change for commit in work for change in self._repo.code_changes(commit))
        return tuple(dict.fromkeys(change.path for change in changes if change.status == "D"))[:MAX_ABOUT]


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


def _says_more(best: Evidence, title: str) -> bool:
    """Whether the reason is strong or adds to the title, which "Remove a confusing option" only repeats."""
    return best.strength >= _PLAIN_REASON or len(topic_terms(best.reason) - topic_terms(title)) >= 3


def _choice(titled: Evidence, best: Evidence) -> Citation | None:
    words = subject_of(titled) if titled.kind == "commit" else opening(titled.text)
    is_repeat = words in best.reason or (titled is best and best.reason in words)
    return titled.cite(words) if words and not is_repeat else None


def _context(group: Sequence[Evidence], best: Evidence) -> Citation | None:
    """How the issue that asked for the change puts the problem."""
    issues = (item for item in group if item.kind == "issue" and item.id == item.ref and item is not best)
    return next(map(quoted, issues), None)
