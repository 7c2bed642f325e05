"""The decisions that the settings hide, and the evidence that goes with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from wikigen.decisions.members import decision_ids
from wikigen.model import Staged
from wikigen.model.evidence import Decision, Evidence
from wikigen.text.hints import did_you_mean


@dataclass(frozen=True, slots=True)
class Visible:
    decisions: list[Decision]
    evidence: dict[str, Evidence]


def without_hidden(
    decisions: Sequence[Decision], evidence: dict[str, Evidence], hidden: Sequence[str]
) -> Staged[Visible]:
    """Evidence that a visible decision rests on too is kept."""
    if not hidden:
        return Visible(list(decisions), evidence), []
    ids = {name: decision.id for decision in decisions for name in (*decision.aliases, decision.id)}
    unwanted = {ids.get(name) for name in hidden}
    shown = [decision for decision in decisions if decision.id not in unwanted]
    # What was hidden when it counted as a decision stays hidden now that it does not.
    would_be = {key: decision_ids(item) for key, item in evidence.items()}
    members = {key for key, names in would_be.items() if not names.isdisjoint(hidden)}
    members |= {key for decision in decisions if decision.id in unwanted for key in decision.evidence}
    members |= {key for key, item in evidence.items() if item.traits.is_record and item.ref in unwanted}
    members -= {key for decision in shown for key in decision.evidence}
    left = {key: item for key, item in evidence.items() if key not in members}
    return Visible(shown, left), _unmatched(hidden, set(ids).union(*would_be.values()), decisions)


def _unmatched(hidden: Sequence[str], known: set[str], decisions: Sequence[Decision]) -> list[str]:
    ids = [decision.id for decision in decisions]
    return [
        f"`hidden_decisions` names `{name}`, which is no decision{did_you_mean(name, ids)}"
        for name in hidden
        if name not in known
    ]
