"""Gathers the evidence of one choice: a commit, its follow-ups, its entry, comment and thread."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from wikigen.model.evidence import Evidence
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.reversals import Reversals
from wikigen.text.commit_subject import headline

# Links are transitive, so without a limit a busy ticket would chain a year's work into one decision.
_MAX_COMMITS = 16
_TOPIC_BRANCH = 8
_MAX_MENTIONS = 5
_MAX_SECTIONS = 3  # A commit that wrote more wrote a manual, whose sections are not one choice.
_SPECIFIC_TITLE = 25
_SYNCHRONISES = re.compile(
    r"Merge (?:remote-tracking branch|tag|(?:branch )?'?(?:\w+/)?(?:main|master|stable|develop|release"
    r"|v?\d+\.))"
)
_FOLLOWS_UP = re.compile(
    r"\b(?:follow(?:s|ing)?[- ]?up|fix(?:es|up)|amends?|continu\w+|complet\w+|cherry[ -]pick\w*"
    r"|part \w+ of)\b"
)


class _Groups:
    """Sets of evidence ids that can be merged, up to a size limit. A commit never joins its own revert."""

    def __init__(self, commits: Mapping[str, object], undone: Mapping[str, str]) -> None:
        self._commits, self._undone = commits, undone
        self.of: dict[str, list[str]] = {}

    def join(self, members: Sequence[str]) -> None:
        for member in members:
            kept, other = (self.of.setdefault(one, [one]) for one in (members[0], member))
            if kept is not other and self._fit(kept, other):
                kept += other
                self.of |= dict.fromkeys(other, kept)

    def _fit(self, first: list[str], second: list[str]) -> bool:
        ours, theirs = ([member for member in group if member in self._commits] for group in (first, second))
        return not (ours and theirs) or (
            len(ours) + len(theirs) <= _MAX_COMMITS
            and not any(self._undone.get(commit) in theirs for commit in ours)
            and not any(self._undone.get(commit) in ours for commit in theirs)
        )


def group_evidence(
    repo: RepoIndex, evidence: Mapping[str, Evidence], reversals: Reversals
) -> list[list[Evidence]]:
    """Each group is in order of time. ADRs stand apart, and so do comments that give no reason."""
    groups = _Groups(repo.history.commits, reversals.undone)
    messages = {commit: evidence[commit] for commit in repo.history.commits if commit in evidence}
    reapplied = (list(pair) for pair in reversals.reapplied.items() if pair[0] in messages)
    for members in chain(reapplied, _branches(repo, messages), _follow_ups(repo, messages)):
        groups.join(members)
    threads: dict[str, list[Evidence]] = {}
    documents = (item for item in evidence.values() if item.traits.is_document)
    sections_written = Counter(commit for item in documents for commit in item.explains)
    for item in evidence.values():
        if item.traits.is_thread or item.kind == "postmortem":
            threads.setdefault(item.ref, []).append(item)
        elif item.kind != "adr" and (item.reason or not item.traits.is_comment):
            explained = item.explains if item.kind != "commit" else ()
            if item.traits.is_document:
                explained = tuple(one for one in explained if sections_written[one] <= _MAX_SECTIONS)
            section = item.id.rpartition("~")[0]  # a long one is cut into pieces
            if item.traits.is_document and section in evidence and evidence[section].title == item.title:
                groups.join([section, item.id])
            groups.join([item.id, *(commit for commit in explained if commit in messages)])
    for thread in threads.values():
        explained = () if thread[0].rejected else thread[0].explains
        groups.join([item.id for item in thread])
        groups.join([thread[0].id, *(commit for commit in explained if commit in messages)])

    distinct = {id(group): group for group in groups.of.values()}.values()
    found = ([evidence[member] for member in group] for group in distinct)
    return [in_order_of_time(group, repo) for group in found]


def in_order_of_time(group: Iterable[Evidence], repo: RepoIndex) -> list[Evidence]:
    """Sorted by date. Within a day: discussions, then commits, then the text that those added to files."""

    def moment(item: Evidence) -> tuple[str, int, int]:
        stage = 1 if item.kind == "commit" else 2 if item.lines else 0
        return item.date or "9999", stage, repo.order.get(item.id, 0)

    return sorted(group, key=moment)


def tickets_worked_on(message: Evidence) -> tuple[str, ...]:
    """A ticket mentioned in passing is background. A commit works on its only ticket, or those it settles."""
    references = message.references
    return references.tickets if len(references.tickets) < 2 or _follows_up(message) else references.settles


def _follows_up(message: Evidence) -> bool:
    return bool(_FOLLOWS_UP.search(message.text.lower()))


def _branches(repo: RepoIndex, messages: Mapping[str, Evidence]) -> Iterator[list[str]]:
    for merge, branch in repo.branches.items():
        if merge in messages and len(branch) <= _TOPIC_BRANCH:
            note = messages[merge]
            if note.references.settles or not _SYNCHRONISES.match(note.text):
                yield [merge, *(commit for commit in branch if commit in messages)]


def _follow_ups(repo: RepoIndex, messages: Mapping[str, Evidence]) -> Iterator[list[str]]:
    """Commits that say what they follow, that work on the same ticket, or that are copies of each other."""
    related: dict[tuple[str, ...], list[str]] = {}
    for commit, evidence in messages.items():
        references = evidence.references
        if (references.commits or references.tickets) and _follows_up(evidence):
            earlier = (repo.history.commit_named(prefix) for prefix in references.commits)
            yield [commit, *(other for other in earlier if other and other in messages)]
        for ticket in tickets_worked_on(evidence):
            related.setdefault((ticket,), []).append(commit)
        if len(evidence.title) >= _SPECIFIC_TITLE and evidence.reason:
            related.setdefault((headline(evidence.title), evidence.author or ""), []).append(commit)
    for key, commits in related.items():
        if 1 < len(commits) <= _MAX_MENTIONS:
            spells = repo.ticket_uses.spells(key[0]) if len(key) == 1 else []
            if len(spells) < 2:
                yield commits
            else:
                yield from ([item.id for item in spell if item.id in commits] for spell in spells)
