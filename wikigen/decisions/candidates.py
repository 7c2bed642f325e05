"""The groups of evidence that may be decisions, each with its title and its best reason."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from msgspec.structs import replace

from wikigen.decisions.grouping import in_order_of_time
from wikigen.model import grouped
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.model.ids import NodeId
from wikigen.reasons.cues import english_cues, foreign_cues
from wikigen.reasons.passages import is_reason_of_a_step
from wikigen.reasons.repo_index import RepoIndex
from wikigen.sources.documents import tells_of_the_name
from wikigen.sources.markup import plain
from wikigen.storage.cache import Cache
from wikigen.text.commit_subject import (
    ChangeKind,
    change_kind,
    headline,
    is_fragment,
    is_vague,
    may_state_aim,
)
from wikigen.text.sentences import sentences
from wikigen.text.tokens import topic_terms
from wikigen.tracking import track

_SUBSTANTIAL = 30  # lines
_SMALL_CHANGE = 30  # lines; a comment among so few speaks of them all
_LEAST_SHARED = 2  # terms, between a title and a comment that speaks of it
_LONG_COMMENT = 25  # words
_LONGEST_TITLE = 140
_SAME_SPELLING = 0.8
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
    kind: ChangeKind = "change"
    side_comments: tuple[str, ...] = ()  # the ids of its comments in tests and examples

    @property
    def best(self) -> Evidence:
        return self.reasons[0] if self.reasons else self.titled

    @property
    def reasons_for_whole(self) -> list[Evidence]:
        """Those that may be stated as its reason, the best first. The others remain its evidence."""
        return [
            item
            for item in self.reasons or [self.titled]
            if item.reason and item.no_longer_holds == self.best.no_longer_holds
            if not (item.id in self.side_comments or self._is_detail(item) or self._repeats_title(item))
        ]

    def _repeats_title(self, item: Evidence) -> bool:
        """Whether its reason is the title again, but for spelling, and only says what was done."""
        said, own = topic_terms(self.title), topic_terms(item.reason)
        more = list(own - said)
        if len(more) > 1 or (more and not get_close_matches(more[0], said, 1, _SAME_SPELLING)):
            return False
        words = " ".join(item.reason.lower().split())
        explains = {*english_cues(words)} - {"benefit", "weighing"} or foreign_cues(words)
        return not (explains or may_state_aim(words))

    def _is_detail(self, item: Evidence) -> bool:
        """Whether it is a step of a squash, or a large change's comment on something beside its subject."""
        if not item.traits.is_comment:
            return is_reason_of_a_step(item)
        subject = topic_terms(self.title)
        shared = subject & topic_terms(f"{item.title} {item.reason}")
        is_related = len(shared) >= max(min(_LEAST_SHARED, len(subject)), 1)
        sizes = (change.added + change.removed for commit in self.work for change in commit.changes)
        return not is_related and sum(sizes) > _SMALL_CHANGE


class _Step(NamedTuple):
    """What the choice of a title and a reason needs to know of a commit."""

    subject: str
    size: int  # in lines of code
    cosmetic: bool


class _Account(NamedTuple):
    """A group, without all that changes with today's code, so that what is read from it can be kept."""

    group: list[Evidence]
    work: list[tuple[str, _Step]]
    in_product: list[str]  # the ids of its comments in the product's files


class _Reading(NamedTuple):
    reasons: tuple[int, ...]  # places in the group
    titled: int
    title: str
    kind: ChangeKind


def find_candidates(
    repo: RepoIndex, groups: Sequence[Sequence[Evidence]], cache: Cache
) -> list[DecisionCandidate]:
    """A change that was made on two branches, or announced in two releases, is one candidate."""
    found = filter(None, _candidates(repo, groups, cache))
    namesakes = grouped((one.title.lower(), one) for one in found).values()
    changes = [same for named in namesakes for same in _by_change(named)]
    repeated = ((item for one in same for item in one.group) for same in changes if len(same) > 1)
    wholes = _candidates(repo, [in_order_of_time(members, repo) for members in repeated], cache)
    merged = []
    for same in changes:
        whole = next(wholes) if len(same) > 1 else None
        merged += [whole] if whole else same
    return [one for one in merged if one.reasons or _is_notable(repo, one)]


def _by_change(namesakes: list[DecisionCandidate]) -> Iterator[list[DecisionCandidate]]:
    """Groups with one title tell of one change, unless it is unspecific and they changed different files."""
    if len(namesakes) == 1:
        yield namesakes
        return
    paths = [{each.today or each.path for commit in one.work for each in commit.changes} for one in namesakes]
    places_by_path = grouped((path, place) for place, own in enumerate(paths) for path in own or [""])
    left = set(range(len(namesakes)))
    for place, first in enumerate(namesakes):
        if place in left:
            if len(topic_terms(first.title)) > 3 or not paths[place]:
                same = set(left)
            else:
                same = left & {
                    other for path in ("", *paths[place]) for other in places_by_path.pop(path, ())
                }
            left -= same
            yield [namesakes[other] for other in sorted(same)]


def _candidates(
    repo: RepoIndex, groups: Sequence[Sequence[Evidence]], cache: Cache
) -> Iterator[DecisionCandidate | None]:
    accounts = (_account(repo, group) for group in track(groups, "changes titled"))
    for group, read in zip(groups, cache.map("candidates", _Reading | None, _read, accounts), strict=True):
        yield read and DecisionCandidate(
            group,
            _work(repo, group),
            tuple([group[place] for place in read.reasons]),
            group[read.titled],
            read.title,
            read.kind,
            tuple([item.id for item in group if _is_side_comment(repo, item)]),
        )


def _is_side_comment(repo: RepoIndex, item: Evidence) -> bool:
    """It tells why a test or an example is set up as it is, and not why the product is."""
    return item.traits.is_comment and repo.snapshot.files[item.ref].role in ("test", "example")


def _work(repo: RepoIndex, group: Sequence[Evidence]) -> tuple[Commit, ...]:
    commits = repo.history.commits
    return tuple([commits[item.id] for item in group if item.kind == "commit" and commits[item.id].changes])


def _account(repo: RepoIndex, group: Sequence[Evidence]) -> _Account:
    """`_read` must not use the fields that are emptied here. Later commits change them, and so the key."""
    files = repo.snapshot.files
    return _Account(
        [
            replace(
                item,
                lines=None,
                commit=None,
                url=None,
                about=item.about[:1] if item.traits.is_comment or item.kind == "chat" else (),
                spans=(),
                passages=(),
            )
            for item in group
        ],
        [(one.id, _Step(one.subject, _size(repo, one), one.cosmetic)) for one in _work(repo, group)],
        [item.id for item in group if item.traits.is_comment and files[item.ref].role == "product"],
    )


def _read(account: _Account) -> _Reading | None:
    group, work = account.group, dict(account.work)
    largest = max((step.size for step in work.values()), default=0)
    # The reason for a typo fix in the same branch is not the reason for the branch.
    reasons = [
        item
        for item in group
        if item.reason and (item.kind != "commit" or change_kind(item.title) != "chore")
    ]
    reasons.sort(
        key=lambda item: (not item.no_longer_holds, item.part == "reason", _merit(item, work, largest)),
        reverse=True,
    )
    best = reasons[0] if reasons else group[0]
    if not (any(not step.cosmetic for step in work.values()) if work else _stands_alone(best, account)):
        return None
    titled = _titled(group, best, work)
    title = _title(titled)
    if is_fragment(title) and best.traits.is_thread:
        title = _first_sentence(best.reason)
    kind = change_kind(titled.title if titled.kind == "commit" else title)
    is_chore = kind == "chore" and not titled.traits.is_document and titled.kind != "postmortem"
    if is_chore or is_fragment(title) or (titled.traits.is_document and tells_of_the_name(title)):
        return None
    places = {item.id: place for place, item in enumerate(group)}
    return _Reading(tuple(places[item.id] for item in reasons), places[titled.id], title, kind)


def _stands_alone(best: Evidence, account: _Account) -> bool:
    """Whether it may be a decision though no commit is known to carry it out."""
    if best.traits.is_thread:
        return bool(best.reason) and (best.rejected or (best.kind == "chat" and bool(best.about)))
    if best.traits.is_comment:
        return best.id in account.in_product and len(best.text.split()) >= _LONG_COMMENT
    return best.kind != "commit"


def _is_notable(repo: RepoIndex, candidate: DecisionCandidate) -> bool:
    """Whether it is worth judging though nobody gave a reason for it."""
    if not candidate.work:
        return candidate.titled.kind == "design"
    if candidate.kind == "upkeep":
        return False
    is_announced = any(item.kind == "changelog" and not item.is_minor for item in candidate.group)
    is_substantial = is_announced or sum(map(repo.product_lines, candidate.work)) >= _SUBSTANTIAL
    return is_substantial and not is_vague(candidate.title)


def _merit(item: Evidence, work: Mapping[str, _Step], largest: int) -> float:
    """How well it explains the group's work as a whole, and not one step of it."""
    merit = item.strength * item.relevance
    explained = [work[commit] for commit in item.explains if commit in work]
    if largest and not item.traits.is_part_of_whole:
        merit *= (1 + math.sqrt(max((step.size for step in explained), default=0) / largest)) / 2
    if work and (item.traits.is_comment or item.traits.is_document) and not item.headline:
        # A comment explains its own lines, which may be a detail of the change that wrote them.
        topic = topic_terms(" ".join(step.subject for step in explained))
        merit *= 0.75 if topic & topic_terms(f"{item.title} {item.reason}") else 0.5
    return merit


def _size(repo: RepoIndex, commit: Commit) -> int:
    return sum([change.added + change.removed for change in repo.code_changes(commit)])


def _titled(group: Sequence[Evidence], best: Evidence, work: Mapping[str, _Step]) -> Evidence:
    """The member whose title best says what was chosen."""
    if len(group) == 1 or not work or (best.traits.cited_as in ("doc", "postmortem") and best.headline):
        return best
    spoken_for = [commit for commit in work if best.reason and commit in best.explains] or work
    main = max(spoken_for, key=lambda commit: work[commit].size)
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
