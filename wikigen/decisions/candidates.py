"""The groups of evidence that may be decisions, each with its title and its best reason."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wikigen.decisions.grouping import in_order_of_time
from wikigen.model import grouped
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.model.ids import NodeId
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.markup import plain
from wikigen.text.commit_subject import ChangeKind, change_kind, headline, is_fragment, is_vague
from wikigen.text.sentences import sentences
from wikigen.text.tokens import topic_terms

_SUBSTANTIAL = 30  # lines
_SMALL_CHANGE = 30  # lines; a comment among so few speaks of them all
_LEAST_SHARED = 2  # terms, between a title and a comment that speaks of it
_LONG_COMMENT = 25  # words
_LONGEST_TITLE = 140
_COMMENT_MARKS = re.compile(r"^/\*+|\n\s*(?://[/!]?|#:?|\*/?)|</?\w+>")
_ROLE = re.compile(r"\{[a-z]+\}(?=\w)")  # MyST writes {func}`name`
_CLAUSE_END = re.compile(r"[,;:.] | \(| [-–—]+ | (?:so|because|which|and|but|when|by|to) ")


@dataclass(frozen=True, slots=True)
class DecisionCandidate:
    group: Sequence[Evidence]  # in order of time
    work: Sequence[Commit]  # its commits, without the merges
    reasons: Sequence[Evidence]  # the members that give a reason, the best first
    titled: Evidence  # the member that its title is taken from
    title: str

    @property
    def best(self) -> Evidence:
        return self.reasons[0] if self.reasons else self.titled

    @property
    def reasons_for_whole(self) -> list[Evidence]:
        """Those that may be stated as its reason, the best first. The others remain its evidence."""
        return [
            item
            for item in self.reasons or [self.titled]
            if item.reason and item.no_longer_holds == self.best.no_longer_holds and not self._is_detail(item)
        ]

    def _is_detail(self, item: Evidence) -> bool:
        """Whether it is a comment that a large change wrote about something other than its subject."""
        if not item.traits.is_comment:
            return False
        subject = topic_terms(self.title)
        shared = subject & topic_terms(f"{item.title} {item.reason}")
        is_related = len(shared) >= max(min(_LEAST_SHARED, len(subject)), 1)
        size = sum(change.added + change.removed for commit in self.work for change in commit.changes)
        return not is_related and size > _SMALL_CHANGE

    @property
    def kind(self) -> ChangeKind:
        return change_kind(self.titled.title if self.titled.kind == "commit" else self.title)


def find_candidates(repo: RepoIndex, groups: Iterable[Sequence[Evidence]]) -> list[DecisionCandidate]:
    """A change that was made on two branches, or announced in two releases, is one candidate."""
    found = filter(None, (_candidate(repo, group) for group in groups))
    merged = []
    for namesakes in grouped((one.title.lower(), one) for one in found).values():
        while namesakes:
            same = [one for one in namesakes if one is namesakes[0] or _are_one(namesakes[0], one)]
            namesakes = [one for one in namesakes if not any(one is other for other in same)]
            members = (item for one in same for item in one.group)
            whole = _candidate(repo, in_order_of_time(members, repo)) if len(same) > 1 else None
            merged += [whole] if whole else same
    return [one for one in merged if one.reasons or _is_notable(repo, one)]


def _are_one(first: DecisionCandidate, second: DecisionCandidate) -> bool:
    """Whether two groups with one title tell of one change."""
    ours, theirs = (
        {change.today or change.path for commit in one.work for change in commit.changes}
        for one in (first, second)
    )
    is_specific = len(topic_terms(first.title)) > 3
    return is_specific or not (ours and theirs) or bool(ours & theirs)


def _candidate(repo: RepoIndex, group: Sequence[Evidence]) -> DecisionCandidate | None:
    commits = [repo.history.commits[item.id] for item in group if item.kind == "commit"]
    work = [commit for commit in commits if commit.changes]
    # The reason for a typo fix in the same branch is not the reason for the branch.
    reasons = [
        item
        for item in group
        if item.reason and (item.kind != "commit" or change_kind(item.title) != "chore")
    ]
    reasons.sort(
        key=lambda item: (not item.no_longer_holds, item.part == "reason", _merit(repo, item, work)),
        reverse=True,
    )
    best = reasons[0] if reasons else group[0]
    if not (any(not commit.cosmetic for commit in work) if work else _stands_alone(repo, best)):
        return None
    titled = _titled(repo, group, best, work)
    title = _title(titled)
    if is_fragment(title) and best.traits.is_thread:
        title = _first_sentence(best.reason)
    found = DecisionCandidate(group, work, reasons, titled, title)
    is_chore = found.kind == "chore" and not titled.traits.is_document and titled.kind != "postmortem"
    return None if is_chore or is_fragment(found.title) else found


def _stands_alone(repo: RepoIndex, best: Evidence) -> bool:
    """Whether it may be a decision though no commit is known to carry it out."""
    if best.traits.is_thread:
        return bool(best.reason) and (best.rejected or (best.kind == "chat" and bool(best.about)))
    if best.traits.is_comment:
        return repo.snapshot.files[best.ref].role == "product" and len(best.text.split()) >= _LONG_COMMENT
    return best.kind != "commit"


def _is_notable(repo: RepoIndex, candidate: DecisionCandidate) -> bool:
    """Whether it is worth judging though nobody gave a reason for it."""
    if not candidate.work:
        return candidate.titled.kind == "design"
    if candidate.kind == "upkeep" or is_vague(candidate.title):
        return False
    is_announced = any(item.kind == "changelog" and not item.is_minor for item in candidate.group)
    return is_announced or sum(map(repo.product_lines, candidate.work)) >= _SUBSTANTIAL


def _merit(repo: RepoIndex, item: Evidence, work: Sequence[Commit]) -> float:
    """How well it explains the group's work as a whole, and not one step of it."""
    merit = item.strength * item.relevance
    sizes = {commit.id: _size(repo, commit) for commit in work}
    if any(sizes.values()) and not item.traits.is_part_of_whole:
        own = max((sizes.get(commit, 0) for commit in item.explains), default=0)
        merit *= (1 + math.sqrt(own / max(sizes.values()))) / 2
    if work and (item.traits.is_comment or item.traits.is_document) and not item.headline:
        # A comment explains its own lines, which may be a detail of the change that wrote them.
        topic = topic_terms(" ".join(commit.subject for commit in work if commit.id in item.explains))
        merit *= 0.75 if topic & topic_terms(f"{item.title} {item.reason}") else 0.5
    return merit


def _size(repo: RepoIndex, commit: Commit) -> int:
    return sum(change.added + change.removed for change in repo.code_changes(commit))


def _titled(repo: RepoIndex, group: Sequence[Evidence], best: Evidence, work: Sequence[Commit]) -> Evidence:
    """The member whose title best says what was chosen."""
    if len(group) == 1 or not work or (best.traits.cited_as in ("doc", "postmortem") and best.headline):
        return best
    spoken_for = [commit for commit in work if best.reason and commit.id in best.explains] or work
    main = max(spoken_for, key=lambda commit: _size(repo, commit)).id
    largest = next(item for item in group if item.id == main)
    pulls = [item for item in group if item.kind == "pull_request"][:1]
    entries = [item for item in group if item.kind == "changelog" and main in item.explains]
    own = [best] if best.reason and best.kind in ("commit", "pull_request", "changelog") else []
    merges = [item for item in group if item.kind == "commit" and main in item.explains[1:]]
    choices = [*own, *(pulls if best.traits.is_thread else ()), largest, *entries, *pulls, *merges]
    clear = next((item for item in choices if _kind_of_title(item) != "chore"), choices[0])
    # "Fix blueprint naming" says less than the changelog's account of the same change.
    is_told_better = len(entries) == 1 and _kind_of_title(entries[0]) in ("change", "choice")
    return entries[0] if is_told_better and _kind_of_title(clear) == "repair" else clear


def _kind_of_title(item: Evidence) -> ChangeKind:
    """A title that is vague or breaks off counts as that of a chore."""
    title = _title(item)
    is_poor = is_vague(title) or is_fragment(title) or change_kind(item.title) == "chore"
    return "chore" if is_poor else change_kind(title)


def _title(item: Evidence) -> str:
    if item.traits.is_comment:
        return (
            f"{NodeId.parse(item.about[0]).short}: {words}" if (words := _first_sentence(item.text)) else ""
        )
    if item.kind == "changelog":
        # A changelog headline has lost its backticks, so it may start with a name that must stay lower case.
        words = _ROLE.sub("", item.headline).partition(" * ")[0].rstrip(": ") or item.headline
        return _whole(headline(words, capitalise="`" not in item.text))
    if item.traits.is_document:
        heading = (
            item.headline or (item.title.partition(": ")[2] if item.kind == "design" else "") or item.title
        )
        is_label = is_fragment(heading) and (words := _first_sentence(item.text))
        return f"{heading}: {words}" if is_label else heading
    return item.headline or _whole(headline(item.title))


def _first_sentence(text: str) -> str:
    words = next((_unmarked(text[one.start : one.end]) for one in sentences(text)), "")
    return _whole(words[:_LONGEST_TITLE] + "…" if len(words) > _LONGEST_TITLE else words.rstrip(".:"))


def _unmarked(sentence: str) -> str:
    return plain(_COMMENT_MARKS.sub(" ", sentence)).strip()


def _whole(title: str) -> str:
    """A title that breaks off is cut back to the end of its last whole clause."""
    ends = (end.start() for end in reversed(list(_CLAUSE_END.finditer(title))))
    clauses = (title[:end] for end in ends if len(title[:end].split()) > 3)
    return next((one for one in clauses if not is_fragment(one)), title) if is_fragment(title) else title
