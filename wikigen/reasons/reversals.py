"""Which later commit or changelog entry reverted, reversed or removed the work of an earlier one."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from wikigen.learned import Features, model
from wikigen.model import grouped
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.reasons.remains import Remains, Work, compound_names, distinctive_lines
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.ties import commits_of_ticket
from wikigen.storage.cache import Cache
from wikigen.text.commit_subject import (
    change_kind,
    dropped_terms,
    is_revert,
    may_reverse,
    rearranges,
    removes,
    restores,
    withdraws,
)
from wikigen.text.tokens import topic_terms
from wikigen.tracking import track

# The statement must open a sentence or follow "this". "If this breaks, revert abc1234" reverts nothing.
_REVERTS_COMMIT = re.compile(
    r"(?:^[\s*-]*(?:\S+: )?|[.;(] ?|\b(?:this|this (?:commit|change|patch|pr)|and|also|so|we|I) )"
    r"(?:(?:also|effectively|basically|fully|just) )?"
    r"(?:revert(?:s|ed|ing)?|backs? out|backed out|undo(?:es)?|rolls? back)"
    r"\s+(?:commit\s+|changeset\s+)?([0-9a-f]{7,64})\b(?! (?:if|when|once|later)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_REVERTS_TITLE = re.compile(r'revert:? +"?(.+?)"?(?: \(#\d+\))?$', re.IGNORECASE)
_REVERTS_TICKET = re.compile(
    r"^reverts?:? (?:pr |pull request )?[\w./-]*[#!](\d+)\b", re.IGNORECASE | re.MULTILINE
)
_OPENS_WITH_REVERT = re.compile(r"(?:^|\n\n|\.\s)(?:this )?reverts? ", re.IGNORECASE)
_UNDONE = 0.7  # the probability from which a commit is said to undo another
_LEAST_SHARE = 0.2  # A commit that undid less of another is not worth judging.


class Reversals(NamedTuple):
    undone: dict[str, str]  # each commit that no longer stands -> the commit that undid it
    reapplied: dict[str, str]  # each reverted commit that stands again -> the commit that put it back


class Suspect(NamedTuple):
    """A commit that took out some of an earlier one's work. It may have undone it, or only rewritten it."""

    earlier: str
    later: str
    features: Features


def explained_commits(evidence: Iterable[Evidence]) -> set[str]:
    """Those for which something may be quoted as a reason."""
    return {commit for item in evidence if item.reason or item.passages for commit in item.explains}


def find_reversals(remains: Remains, explained: Collection[str], cache: Cache) -> Reversals:
    """Stated reverts are found for every commit; other reversals only for the `explained` ones."""
    repo = remains.repo
    found = suspects(remains, explained, cache)
    judged = sorted((_chance(repo, one), one.earlier, one.later) for one in found)
    undone: dict[str, str] = {}
    reapplied: dict[str, str] = {}
    for revert, targets in reversed(list(_reverts(repo, _spoken(repo)))):
        if revert in undone:
            reapplied |= dict.fromkeys(targets, undone[revert])
        else:
            undone |= dict.fromkeys(targets, revert)
    inferred = {old: new for chance, old, new in judged if chance >= _UNDONE and new not in undone}
    return Reversals(inferred | undone, reapplied)


def withdrawn_entries(repo: RepoIndex, evidence: Iterable[Evidence]) -> dict[str, str]:
    """Each changelog entry about names that are in no code today, and the later entry that withdrew them."""
    entries = sorted((one for one in evidence if one.kind == "changelog"), key=lambda one: one.date or "9")
    last = {name: one for one in entries if withdraws(one.headline) for name in compound_names(one.text)}
    withdrawn = {}
    for entry in entries:
        names = compound_names(entry.headline)
        if names and names <= last.keys() and not names & repo.words_in_code and not withdraws(entry.text):
            later = last[min(names)]
            if entry.date and entry.date < (later.date or "9"):
                withdrawn[entry.id] = later.id
    return withdrawn


def mark_outdated(evidence: Evidence, undone: Mapping[str, str], repo: RepoIndex) -> Evidence:
    """What spoke only for undone commits is outdated. Comments and documents that remain stand."""
    later = undone.get(evidence.id)
    if not later and evidence.tells_of_a_change and not undone.keys().isdisjoint(evidence.explains):
        commits = (repo.history.commits.get(commit) for commit in evidence.explains)
        work = [commit.id for commit in commits if commit and repo.code_changes(commit)]
        if work and all(commit in undone for commit in work):
            later = undone[work[-1]]
    return replace(evidence, outdated_by=later) if later and later not in evidence.explains else evidence


def suspects(remains: Remains, explained: Collection[str], cache: Cache) -> Iterator[Suspect]:
    repo = remains.repo
    commits = [commit for commit in _spoken(repo) if not commit.cosmetic and repo.code_changes(commit)]
    reverting = {commit.id for commit in commits if says_revert(commit)}
    reversing = reverting | {commit.id for commit in commits if may_reverse(commit.subject)}
    restoring = reverting | {commit.id for commit in commits if restores(commit.subject)}
    shares: dict[tuple[str, str], dict[str, float]] = {}
    for what, found in (
        ("lines", _undone_lines(commits, explained, restoring, "-+")),
        ("lines", _undone_lines(commits, explained, reversing, "+-")),
        ("names", _removed_names(remains, commits, explained, reversing, cache)),
        ("files", _deleted_files(repo, commits, explained)),
    ):
        for earlier, later, share in found:
            if share >= _LEAST_SHARE:
                shares.setdefault((earlier, later), {})[f"took its {what}"] = share
    # In the order of history, so that a new suspect leaves what is cached of the others as it was.
    keys = sorted(shares, key=lambda pair: (repo.order[pair[0]], repo.order[pair[1]]))
    pairs = [(repo.history.commits[earlier], repo.history.commits[later]) for earlier, later in keys]
    undoers = grouped((old.id, new) for old, new in pairs if _may_undo(repo, old, new))
    olds = [repo.history.commits[earlier] for earlier in undoers]
    remaining = remains.of_each([Work([old], old.subject, old.message) for old in olds], cache)
    for old, left in zip(track(olds, "reversals judged"), remaining, strict=True):
        for new in undoers[old.id]:
            yield Suspect(old.id, new.id, {**shares[old.id, new.id], **left, **_intent(remains, old, new)})


def _may_undo(repo: RepoIndex, old: Commit, new: Commit) -> bool:
    is_one_change = old.subject == new.subject or (new.merged_by and new.merged_by == old.merged_by)
    return not is_one_change and bool(_paths(repo, old) & _paths(repo, new))


def _chance(repo: RepoIndex, suspect: Suspect) -> float:
    """It is certain where one title names what it brings, and a later commit removes that and says so."""
    features, title = suspect.features, repo.history.commits[suspect.later].subject
    is_withdrawn = features.get("title's names gone") and features.get("took its names") == 1
    if is_withdrawn and removes(title) and not rearranges(title):
        return 1.0
    return model("reversal").probability(features)


def says_revert(commit: Commit) -> bool:
    """In its subject, or at the start of a sentence of its body."""
    has_word = "revert" in commit.message.lower()  # This is many times faster than the patterns.
    return has_word and (is_revert(commit.subject) or bool(_OPENS_WITH_REVERT.search(commit.message)))


def _paths(repo: RepoIndex, commit: Commit) -> set[str]:
    return {change.today or change.path for change in repo.code_changes(commit)}


def _spoken(repo: RepoIndex) -> list[Commit]:
    return [commit for commit in repo.history.commits.values() if commit.speaks]


def _reverts(repo: RepoIndex, commits: list[Commit]) -> Iterator[tuple[str, list[str]]]:
    by_subject: dict[str, str] = {}
    for commit in commits:
        lowered = commit.message.lower()
        if len(commit.parents) < 2 and any(word in lowered for word in ("revert", "back", "undo")):
            targets = list(repo.commits_named(_REVERTS_COMMIT.findall(commit.message)))
            if not targets and (quoted := _REVERTS_TITLE.match(commit.subject)) and quoted[1] in by_subject:
                targets = [by_subject[quoted[1]]]
            if not targets and (ticket := _REVERTS_TICKET.search(commit.message)):
                refs = [
                    ref
                    for ref in repo.messages[commit.id].references.tickets
                    if re.search(rf"\D{ticket[1]}$", ref)
                ]
                targets = [target for ref in refs for target in _reverted_by_number(repo, ref, commit)]
            targets += [member for target in targets for member in repo.branches.get(target, ())]
            yield commit.id, [target for target in targets if repo.order[target] < repo.order[commit.id]]
        by_subject[commit.subject] = commit.id


def _reverted_by_number(repo: RepoIndex, ticket: str, revert: Commit) -> list[str]:
    """What settled the ticket, unless only a later use of the number changed the files of the revert."""
    paths = _paths(repo, revert)

    def shares_a_file(targets: list[str]) -> bool:
        work = (one for target in targets for one in (target, *repo.branches.get(target, ())))
        return any(paths & _paths(repo, repo.history.commits[one]) for one in work if one != revert.id)

    settled = commits_of_ticket(repo, ticket, repo.ticket_uses.settled_before(ticket, revert))
    latest = commits_of_ticket(repo, ticket, revert.time)
    return latest if shares_a_file(latest) and not shares_a_file(settled) else settled


def _undone_lines(
    commits: list[Commit], explained: Collection[str], undoing: Collection[str], signs: str
) -> Iterator[tuple[str, str, float]]:
    """The share of a commit's lines with the first sign that one of `undoing` has with the second.

    So the signs "+-" find lines that were taken out again, and "-+" those that were put back.
    """
    # By the hash of a line, which is much smaller: the last explained commit that had it, and its line count.
    last: dict[int, tuple[str, int]] = {}
    for commit in track(commits, "diffs compared"):
        if commit.id in undoing:
            earlier = map(last.get, map(hash, distinctive_lines(commit.diff_text, signs[1])))
            for (key, total), count in Counter(filter(None, earlier)).items():
                yield key, commit.id, count / total
        if commit.id in explained:
            lines = distinctive_lines(commit.diff_text, signs[0])
            last |= dict.fromkeys(map(hash, lines), (commit.id, len(lines)))


def _removed_names(
    remains: Remains,
    commits: list[Commit],
    explained: Collection[str],
    reversing: Collection[str],
    cache: Cache,
) -> Iterator[tuple[str, str, float]]:
    """Of the names that a commit brought and that are in no code today, the share that a later one removed.

    Some of its lines may well remain, so lineage does not show it.
    """
    remover: dict[str, str] = {}
    wanted = [commit for commit in reversed(commits) if commit.id in explained or commit.id in reversing]
    for commit, (gone, dropped) in zip(wanted, remains.lost_names(wanted, cache), strict=True):
        if gone and commit.id in explained:
            for later, count in Counter(filter(None, map(remover.get, sorted(gone)))).items():
                yield commit.id, later, count / len(gone)
        if commit.id in reversing:
            for name in dropped:
                remover.setdefault(name, commit.id)


def _deleted_files(
    repo: RepoIndex, commits: list[Commit], explained: Collection[str]
) -> Iterator[tuple[str, str, float]]:
    """The share of a commit's lines that were in files which a later one deleted."""
    deleter: dict[str, str] = {}
    for commit in reversed(commits):
        changes = repo.code_changes(commit)
        if commit.id in explained:
            lost: Counter[str] = Counter()
            for change in changes:
                if change.added and not change.today and change.path in deleter:
                    lost[deleter[change.path]] += change.added
            added = sum(change.added for change in changes)
            yield from ((commit.id, later, lines / added) for later, lines in lost.items())
        deleter |= {change.path: commit.id for change in changes if change.status == "D"}


def _intent(remains: Remains, earlier: Commit, later: Commit) -> Features:
    """The signs that the later commit meant to undo the earlier one."""
    after = remains.repo.code_changes(later)
    added, removed = sum(one.added for one in after), sum(one.removed for one in after)
    # What is dropped is read in lower case, where "SQLite" is one word and not two.
    chosen = (topic_terms(earlier.subject) | topic_terms(earlier.subject.lower())) - dropped_terms(
        earlier.subject
    )
    given_up = dropped_terms(later.subject)
    is_common = bool(topic_terms(later.subject) & topic_terms(earlier.subject))
    return {
        f"later is {change_kind(later.subject)}": 1.0,
        "later drops": bool(given_up),
        "later drops its subject": bool(given_up & chosen),
        "later drops what is gone": bool(given_up - remains.terms_in_code),
        "later names its names": remains.names_its_names(later.message, earlier),
        "later reverts": says_revert(later),
        "later restores its subject": restores(later.subject) and is_common,
        "later rearranges": rearranges(later.subject),
        "later shrinks": (removed - added) / max(added + removed, 1),
        "later's size": math.log1p(added + removed) / 5,
        "same subject": is_common,
        "earlier drops": bool(dropped_terms(earlier.subject)),
    }
