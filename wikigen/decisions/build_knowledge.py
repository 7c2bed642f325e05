"""From sources to knowledge: evidence tied to code, the decisions that it adds up to."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from wikigen.decisions.alternatives import with_alternatives
from wikigen.decisions.from_adrs import AdrDecisions
from wikigen.decisions.from_evidence import DecisionMiner, with_successors
from wikigen.decisions.grouping import group_evidence
from wikigen.decisions.importance import Reach
from wikigen.git.forge import Forge
from wikigen.model import Staged
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Decision, Discussions, Evidence
from wikigen.model.files import Snapshot
from wikigen.model.history import History
from wikigen.reasons.passage_ties import PassageTies
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.reversals import Reversals, find_reversals, mark_outdated
from wikigen.reasons.ties import tie_commits, tie_file
from wikigen.sources.files import FileEvidence
from wikigen.sources.git_notes import read_git_notes
from wikigen.text.resolver import AdrNumbers


@dataclass(frozen=True)
class TiedEvidence:
    evidence: dict[str, Evidence]  # by id, each with its standing
    reversals: Reversals
    adrs: AdrDecisions


def index_repository(
    snapshot: Snapshot,
    code: CodeGraph,
    history: History,
    files: Mapping[str, FileEvidence],
    messages: Mapping[str, Evidence],
) -> RepoIndex:
    numbers = {path: file.record.numbers for path, file in files.items() if file.record}
    argued = (
        item.ref
        for file in files.values()
        for item in file.evidence
        if item.traits.is_record or item.kind == "design"
    )
    return RepoIndex(snapshot, code, history, messages, AdrNumbers(numbers), frozenset([*numbers, *argued]))


def tie_evidence(
    repo: RepoIndex, files: Mapping[str, FileEvidence], discussions: Discussions, forge: Forge
) -> TiedEvidence:
    found = list(tie_commits(repo, forge))
    for path, file in files.items():
        found += tie_file(repo, path, file.evidence, forge)
    found += read_git_notes(repo, forge)
    found += discussions.evidence
    reversals = find_reversals(repo, {commit for item in found if item.reason for commit in item.explains})
    records = {path: file.record for path, file in files.items() if file.record}
    adrs = AdrDecisions(repo, records, {item.id: item for item in found}, reversals.undone)
    evidence = {item.id: mark_outdated(item, reversals.undone, repo) for item in found} | adrs.tied()
    ties = PassageTies(repo)
    evidence = {key: ties.tied(item) for key, item in evidence.items()}
    return TiedEvidence(evidence, reversals, adrs)


def find_decisions(
    repo: RepoIndex, tied: TiedEvidence, discussions: Discussions, hidden: Sequence[str]
) -> Staged[list[Decision]]:
    """All of them, the most important first."""
    evidence, reach = tied.evidence, Reach(repo)
    recorded, groups = tied.adrs.decisions(evidence, group_evidence(repo, evidence, tied.reversals), reach)
    mined = filter(None, map(DecisionMiner(repo, evidence, reach).from_group, groups))
    decisions, unmatched = _without_hidden(_own_aliases(_ranked([*recorded, *mined])), hidden)
    return with_alternatives(
        with_successors(decisions), evidence, discussions
    ), tied.adrs.warnings + unmatched


def _ranked(decisions: Sequence[Decision]) -> list[Decision]:
    return sorted(decisions, key=lambda decision: (-decision.importance, decision.id))


def _own_aliases(ranked: Sequence[Decision]) -> list[Decision]:
    """Give each alias to one decision only: a commit may cite two ADRs, but its address leads to one page."""
    owners = {alias: decision.id for decision in reversed(ranked) for alias in decision.aliases}
    owners |= {decision.id: decision.id for decision in ranked}
    return [
        replace(decision, aliases=tuple(alias for alias in decision.aliases if owners[alias] == decision.id))
        for decision in ranked
    ]


def _without_hidden(decisions: Sequence[Decision], hidden: Sequence[str]) -> Staged[list[Decision]]:
    ids = {name: decision.id for decision in decisions for name in (*decision.aliases, decision.id)}
    warnings = []
    for name in hidden:
        if name not in ids:
            nearest = difflib.get_close_matches(name, [decision.id for decision in decisions], n=1, cutoff=0)
            hint = f"; did you mean `{nearest[0]}`?" if nearest else "."
            warnings.append(f"`hidden_decisions` names `{name}`, which is no decision{hint}")
    unwanted = {ids.get(name) for name in hidden}
    return [decision for decision in decisions if decision.id not in unwanted], warnings
