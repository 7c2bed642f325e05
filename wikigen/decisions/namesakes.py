"""The ids that decisions had while their evidence was joined with older changes that now stand apart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wikigen.decisions.grouping import tickets_worked_on
from wikigen.decisions.members import decision_id, founder
from wikigen.model import grouped
from wikigen.model.evidence import Decision, Evidence
from wikigen.reasons.repo_index import RepoIndex
from wikigen.reasons.ticket_uses import seconds_of
from wikigen.reasons.ties import focused_writers

_MOST_USES = 16  # A number that more commits have has never joined them.


def former_ids(repo: RepoIndex, groups: Sequence[Sequence[Evidence]]) -> dict[str, list[str]]:
    """By evidence: the ids of the older changes that have its number, or that only published its page."""
    pairs = [(item.id, use.id) for group in groups for item in group for use in _older_uses(repo, item)]
    untied = (item for group in groups for item in group if item.traits.is_document and not item.explains)
    pairs += [(item.id, commit.id) for item in untied for commit in focused_writers(repo, item)]
    older = {commit for _, commit in pairs}
    ids = {item.id: decision_id(founder(group)) for group in groups for item in group if item.id in older}
    return grouped((key, ids[commit]) for key, commit in pairs if commit in ids)


def with_former_ids(ranked: Sequence[Decision], former: dict[str, list[str]]) -> list[Decision]:
    """Each stays an alias, with its address and its prose, unless the older change is a decision too."""
    taken = {name for decision in ranked for name in (decision.id, *decision.aliases)}
    found = []
    for decision in ranked:
        own = {name for key in decision.evidence for name in former.get(key, ()) if name not in taken}
        taken |= own
        found.append(replace(decision, aliases=tuple(sorted({*decision.aliases, *own}))) if own else decision)
    return found


def _older_uses(repo: RepoIndex, item: Evidence) -> Iterator[Evidence]:
    uses, commit = repo.ticket_uses, repo.history.commits.get(item.id)
    fewest = 2 if commit else 1  # A commit is itself among the uses.
    for ticket in (item.ref,) if not commit and item.traits.is_thread else item.references.tickets:
        if fewest <= len(uses.naming.get(ticket, ())) <= _MOST_USES and item.tells_of_a_change:
            for use in uses.earlier_namesakes(ticket, commit.time if commit else seconds_of(item.date)):
                # A number in passing has never joined two commits.
                if not commit or all(ticket in tickets_worked_on(one) for one in (item, use)):
                    yield use
