"""From sources to knowledge: evidence tied to code, the decisions that it adds up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import chain

from wikigen.decisions.alternatives import with_alternatives
from wikigen.decisions.candidates import find_candidates
from wikigen.decisions.from_adrs import AdrDecisions
from wikigen.decisions.from_evidence import DecisionMiner, with_successors
from wikigen.decisions.grouping import group_evidence
from wikigen.decisions.hiding import without_hidden
from wikigen.decisions.importance import Reach, Signals
from wikigen.decisions.manual_leads import with_leads
from wikigen.decisions.members import decision_id, founder
from wikigen.decisions.namesakes import former_ids, with_former_ids
from wikigen.decisions.standing import StandingCheck
from wikigen.git.forge import Forge
from wikigen.model import Staged, distinct
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Decision, Discussions, Evidence, Knowledge
from wikigen.model.files import Snapshot
from wikigen.model.history import History
from wikigen.reasons.passage_ties import tie_passages
from wikigen.reasons.remains import Remains
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.reversals import (
    Reversals,
    explained_commits,
    find_reversals,
    mark_outdated,
    withdrawn_entries,
)
from wikigen.reasons.ties import tie_commits, tie_file
from wikigen.sources.files import FileEvidence
from wikigen.sources.git_notes import read_git_notes
from wikigen.storage.cache import Cache
from wikigen.text.resolver import AdrNumbers
from wikigen.tracking import track

_MOST_EXPLAINED = 1500


@dataclass(frozen=True)
class TiedEvidence:
    evidence: dict[str, Evidence]  # by id, each with its standing
    reversals: Reversals
    adrs: AdrDecisions
    remains: Remains


def index_repository(
    snapshot: Snapshot,
    code: CodeGraph,
    history: History,
    files: Mapping[str, FileEvidence],
    messages: dict[str, Evidence],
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
    repo: RepoIndex, files: Mapping[str, FileEvidence], discussions: Discussions, forge: Forge, cache: Cache
) -> TiedEvidence:
    found = list(tie_commits(repo, forge))
    for path, file in files.items():
        found += tie_file(repo, path, file.evidence, forge)
    found += read_git_notes(repo, forge)
    found += discussions.evidence
    remains = Remains(repo)
    reversals = find_reversals(remains, explained_commits(found), cache)
    undone = reversals.undone | withdrawn_entries(repo, found)
    records = {path: file.record for path, file in files.items() if file.record}
    adrs = AdrDecisions(repo, records, {item.id: item for item in found}, reversals.undone)
    evidence = {item.id: mark_outdated(item, undone, repo) for item in found} | adrs.tied()
    evidence |= {item.id: item for item in tie_passages(repo, evidence, cache)}
    standing = StandingCheck(remains, evidence)
    evidence = {key: standing.checked(item) for key, item in track(evidence.items(), "texts checked")}
    # This frees the untied copy of every commit's message.
    repo.messages.update((key, evidence[key]) for key in repo.messages if key in evidence)
    return TiedEvidence(evidence, reversals, adrs, remains)


def find_decisions(
    repo: RepoIndex, tied: TiedEvidence, discussions: Discussions, hidden: Sequence[str], cache: Cache
) -> Staged[Knowledge]:
    """The decisions and the evidence that are not hidden, as yet without a graph."""
    evidence, reach = tied.evidence, Reach(repo)
    recorded, groups = tied.adrs.decisions(evidence, group_evidence(repo, evidence, tied.reversals), reach)
    signals, standing = Signals(repo, evidence, reach, cache), StandingCheck(tied.remains, evidence)
    miner = DecisionMiner(repo, signals, standing, cache)
    mined = miner.decisions(find_candidates(repo, groups, cache))
    former = former_ids(repo, groups)
    ranked = with_former_ids(_own_aliases(_ranked([*recorded, *mined])), former)
    visible, unmatched = without_hidden(ranked, evidence, hidden)
    decisions = with_alternatives(with_successors(visible.decisions), visible.evidence, discussions)
    decisions = with_leads(decisions, visible.evidence)
    commits = frozenset(
        key for key in evidence if key not in visible.evidence and key in repo.history.commits
    )
    explained = list(distinct(_explained_ids(groups), list(chain(*former.values()))[:_MOST_EXPLAINED]))
    found = Knowledge(visible.evidence, decisions, explained_ids=explained, hidden_commits=commits)
    return found, tied.adrs.warnings + unmatched


def _explained_ids(groups: Sequence[Sequence[Evidence]]) -> list[str]:
    """First the id that each group would have as a decision, and then those of its other members."""
    likeliest = nlargest(_MOST_EXPLAINED, filter(_explanation, groups), key=_explanation)
    return list(distinct(map(decision_id, chain(map(founder, likeliest), *likeliest))))[:_MOST_EXPLAINED]


def _explanation(group: Sequence[Evidence]) -> float:
    """A mere lead counts too, since an earlier wikigen may have taken it for a reason."""
    leads = [passage.gives_reason for item in group for passage in item.passages]
    return max([item.strength for item in group] + leads)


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
