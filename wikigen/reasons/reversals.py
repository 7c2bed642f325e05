"""Which later commit reverted, reversed or removed the work of an earlier one."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.ties import commits_of_ticket
from wikigen.text.commit_subject import change_kind, dropped_terms, may_reverse, rearranges, removes, restores
from wikigen.text.tokens import topic_terms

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
_IDENTIFIER = re.compile(r"\b[A-Za-z]+(?:_\w+|[a-z][A-Z]\w+)")
_DISTINCTIVE_LINE = 8  # characters; shorter lines, such as `else:`, are everywhere
# The share of a commit's lines that a later one must take out: less if its title names what it gives up.
_NAMED_SHARE, _UNNAMED_SHARE = 0.3, 0.6


class Reversals(NamedTuple):
    undone: dict[str, str]  # each commit that no longer stands -> the commit that undid it
    reapplied: dict[str, str]  # each reverted commit that stands again -> the commit that put it back


def find_reversals(repo: RepoIndex, explained: Collection[str]) -> Reversals:
    """Stated reverts are found for every commit; reversals and removals only for the `explained` ones."""
    commits = [commit for commit in repo.history.commits.values() if commit.speaks]
    inferred = dict(chain(_removals(repo, commits, explained), _withdrawals(repo, commits, explained)))
    inferred |= _reversals(repo, commits, explained)
    undone: dict[str, str] = {}
    reapplied: dict[str, str] = {}
    for revert, targets in reversed(list(_reverts(repo, commits))):
        if revert in undone:
            reapplied |= dict.fromkeys(targets, undone[revert])
        else:
            undone |= dict.fromkeys(targets, revert)
    standing = {commit: later for commit, later in inferred.items() if later not in undone}
    return Reversals(standing | undone, reapplied)


def mark_outdated(evidence: Evidence, undone: Mapping[str, str], repo: RepoIndex) -> Evidence:
    """What spoke only for undone commits is outdated. Comments and documents that remain stand."""
    later = undone.get(evidence.id)
    if not later and (evidence.kind == "changelog" or not evidence.traits.in_file):
        commits = (repo.history.commits.get(commit) for commit in evidence.explains)
        work = [commit.id for commit in commits if commit and repo.code_changes(commit)]
        if work and all(commit in undone for commit in work):
            later = undone[work[-1]]
    return replace(evidence, outdated_by=later) if later and later not in evidence.explains else evidence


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
                targets = [target for ref in refs for target in commits_of_ticket(repo, ref)]
            targets += [member for target in targets for member in repo.branches.get(target, ())]
            yield commit.id, [target for target in targets if repo.order[target] < repo.order[commit.id]]
        by_subject[commit.subject] = commit.id


def _removals(
    repo: RepoIndex, commits: list[Commit], explained: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Commits whose every file was deleted later, and not in the course of a move."""
    # A file that was split up is deleted too, but some of what was written in it is still here.
    lives_on = {
        changes[0].path
        for commit in commits
        if repo.surviving[commit.id]
        and len(changes := repo.code_changes(commit)) == 1
        and not changes[0].today
    }
    deleted_by: dict[str, Commit] = {}
    for commit in reversed(commits):
        changes = repo.code_changes(commit) if commit.id in explained else []
        written = [change for change in changes if change.status != "D"]
        if written and not repo.surviving[commit.id] and not any(change.today for change in written):
            path = max(written, key=lambda change: change.added).path
            if path in deleted_by and path not in lives_on and _takes_away(repo, deleted_by[path]):
                yield commit.id, deleted_by[path].id
        deleted_by |= {change.path: commit for change in commit.changes if change.status == "D"}


def _withdrawals(
    repo: RepoIndex, commits: list[Commit], explained: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Commits whose title names what they brought, where that was later removed and is in no code today.

    Some of their lines may well remain, so lineage does not show it.
    """
    last_removal: dict[str, Commit] = {}
    for commit in reversed(commits):
        if commit.id in explained and last_removal and not dropped_terms(commit.subject):
            names = set(_IDENTIFIER.findall(commit.subject))
            brought = names and names & (_names_in(commit, "+") - _names_in(commit, "-"))
            if brought and brought <= last_removal.keys() and not brought & repo.words_in_code:
                yield commit.id, last_removal[min(brought)].id
        if removes(commit.subject) and not rearranges(commit.subject) and repo.product_lines(commit):
            for name in _names_in(commit, "-") - _names_in(commit, "+"):
                last_removal.setdefault(name, commit)


def _names_in(commit: Commit, sign: str) -> set[str]:
    lines = (line for line in commit.diff_text.split("\n") if line.startswith(sign))
    return set(_IDENTIFIER.findall(" ".join(lines)))


def _takes_away(repo: RepoIndex, commit: Commit) -> bool:
    changes = repo.code_changes(commit)
    shrinks = 2 * sum(change.added for change in changes) < sum(change.removed for change in changes)
    return bool(dropped_terms(commit.subject)) or (shrinks and not rearranges(commit.subject))


def _reversals(repo: RepoIndex, commits: list[Commit], explained: Collection[str]) -> dict[str, str]:
    """Commits whose lines a later one took out, or put back, while its title says that it means to."""
    undone: dict[str, str] = {}
    # A line of a diff, with its sign -> the last explained commit that had it.
    written_by: dict[str, str] = {}
    sizes: Counter[tuple[str, str]] = Counter()
    for commit in commits:
        if commit.cosmetic or not commit.diff_text:
            continue
        sign, opposite = ("+", "-") if restores(commit.subject) else ("-", "+")
        lines = commit.diff_text.split("\n") if sign == "+" or may_reverse(commit.subject) else []
        undoes = (opposite + line[1:] for line in lines if line.startswith(sign))
        hits = Counter(filter(None, map(written_by.get, _distinctive(undoes)))) if lines else {}
        for earlier, count in hits.items():
            share = count / sizes[earlier, opposite]
            if earlier not in undone and _reverses(repo, commit, repo.history.commits[earlier], share):
                undone[earlier] = commit.id
        if commit.id in explained:
            lines = _distinctive(iter(commit.diff_text.split("\n")))
            sizes.update((commit.id, line[0]) for line in lines)
            written_by |= dict.fromkeys(lines, commit.id)
    return undone


def _distinctive(lines: Iterator[str]) -> list[str]:
    signed = (line[0] + line[1:].strip() for line in lines if line.startswith(("+", "-")))
    return [line for line in dict.fromkeys(signed) if len(line) > _DISTINCTIVE_LINE]


def _reverses(repo: RepoIndex, later: Commit, earlier: Commit, share: float) -> bool:
    if share < _NAMED_SHARE or (later.merged_by and later.merged_by == earlier.merged_by):
        return False
    if later.subject == earlier.subject or re.search(r"\b(?:comments?|docs|docstrings?)\b", later.subject):
        return False
    files = [{change.today or change.path for change in repo.code_changes(one)} for one in (earlier, later)]
    if not files[0] & files[1]:
        return False
    if restores(later.subject):
        return bool(topic_terms(later.subject) & topic_terms(earlier.subject))
    chosen = topic_terms(earlier.subject) - dropped_terms(earlier.subject)
    if dropped_terms(later.subject) & chosen:
        return True
    decides = change_kind(later.subject) == "choice" and not rearranges(later.subject)
    return share >= _UNNAMED_SHARE and decides and bool(topic_terms(later.subject) & chosen)
