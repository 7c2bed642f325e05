"""From sources to knowledge: evidence tied to code, the decisions that it adds up to, and their graph."""

import difflib
import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from wikigen.config import Settings
from wikigen.decisions.alternatives import with_alternatives
from wikigen.decisions.changed_methods import with_methods
from wikigen.decisions.from_adrs import AdrDecisions
from wikigen.decisions.from_evidence import DecisionMiner, with_successors
from wikigen.decisions.grouping import group_evidence
from wikigen.decisions.importance import Reach
from wikigen.decisions.knowledge_graph import knowledge_graph
from wikigen.git.forge import Forge
from wikigen.git.repository import Repository
from wikigen.model import Staged
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Decision, Discussions, Knowledge
from wikigen.model.files import Snapshot
from wikigen.model.history import History
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.reversals import find_reversals, mark_outdated
from wikigen.reasons.ties import Ties
from wikigen.sources.files import read_files, read_messages
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter


def build_knowledge(
    repository: Repository,
    snapshot: Snapshot,
    code: CodeGraph,
    history: History,
    discussions: Discussions,
    forge: Forge,
    content_filter: ContentFilter,
    settings: Settings,
    cache: Cache,
    on_evidence: Callable[[Knowledge], None] = lambda _: None,
) -> Staged[Knowledge]:
    """`on_evidence` is given the evidence as soon as it is whole, which is well before the decisions are."""
    repo = RepoIndex(snapshot, code, history)
    readings, warnings = read_files(snapshot, code, forge, content_filter, cache)
    ties = Ties(repo, read_messages(history, forge, content_filter, cache), forge)
    notes = {note.evidence.id: note for note in ties.commit_notes()}
    for path, reading in readings.items():
        notes |= {note.evidence.id: note for note in ties.file_notes(path, reading)}

    found = [*(note.evidence for note in notes.values()), *discussions.evidence]
    explained = {commit for item in found if item.reason for commit in item.explains}
    reversals = find_reversals(repo, ties, notes, explained)
    undone = reversals.undone
    records = {path: reading.record for path, reading in readings.items() if reading.record}
    adrs = AdrDecisions(repo, records, notes, undone)
    evidence = {item.id: mark_outdated(item, undone, repo) for item in found} | adrs.tied(ties)
    on_evidence(Knowledge(evidence))

    reach = Reach(repo)
    recorded, groups = adrs.decisions(evidence, group_evidence(repo, notes, evidence, reversals), reach)
    mined = filter(None, map(DecisionMiner(repo, notes, evidence, reach).from_group, groups))
    decisions, unmatched = _without_hidden(
        _own_aliases(_ranked([*recorded, *mined])), settings.hidden_decisions
    )
    decisions = with_successors(_worth_a_page(decisions, history))
    decisions = with_alternatives(decisions, evidence, notes, discussions)
    decisions, unread = with_methods(decisions, repo, repository, content_filter, cache)

    nodes, edges = knowledge_graph(repo, readings, notes, evidence, decisions, discussions, forge)
    return Knowledge(evidence, decisions, nodes, edges), warnings + adrs.warnings + unmatched + unread


def _ranked(decisions: Sequence[Decision]) -> list[Decision]:
    return sorted(decisions, key=lambda decision: (-decision.importance, decision.id))


def _own_aliases(ranked: Sequence[Decision]) -> list[Decision]:
    """A commit may cite two ADRs, but its address can lead to only one."""
    owners = {alias: decision.id for decision in reversed(ranked) for alias in decision.aliases}
    owners |= {decision.id: decision.id for decision in ranked}
    return [
        replace(decision, aliases=tuple(alias for alias in decision.aliases if owners[alias] == decision.id))
        for decision in ranked
    ]


def _worth_a_page(ranked: Sequence[Decision], history: History) -> list[Decision]:
    """Every ADR, and the best of what was mined. The rest stays evidence, for `ask` and `why`."""
    room = 100 + math.isqrt(len(history.commits)) // 25 * 25
    mined = [decision.id for decision in ranked if decision.origin != "adr"]
    beyond = set(mined[room:])
    return [decision for decision in ranked if decision.id not in beyond]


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
