"""Sections of the documents that may give the reason for a decision that came without one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wikigen.model import grouped
from wikigen.model.evidence import Decision, Evidence
from wikigen.text.commit_subject import dropped_terms, withdraws
from wikigen.text.tokens import topic_terms

_FEWEST_TERMS = 2  # A heading of one word, such as "Logging", is about many decisions.
_LEAST_COVERED = 0.6  # of the title's terms


def with_leads(decisions: Sequence[Decision], evidence: Mapping[str, Evidence]) -> list[Decision]:
    """Manuals are often written later, so that no commit ties them to a change. Only a heading does."""
    sections = (item for item in evidence.values() if item.traits.is_document and item.has_current_reason)
    headed = ((topic_terms(item.title.rpartition(": ")[2]), item) for item in sections)
    by_term = grouped((min(terms), (terms, item)) for terms, item in headed if len(terms) >= _FEWEST_TERMS)

    def completed(decision: Decision) -> Decision:
        # Today's manual tells of what is there, and not of what was given up.
        if decision.reason or decision.standing != "holds" or withdraws(decision.title):
            return decision
        topic = topic_terms(decision.title) - dropped_terms(decision.title)
        found = [
            (len(terms), item.strength, item.id)
            for term in topic
            for terms, item in by_term.get(term, ())
            if terms <= topic and len(terms) >= _LEAST_COVERED * len(topic) and item.ref != decision.id
        ]
        if not found:
            return decision
        best = evidence[max(found)[2]]
        return replace(decision, lead=best.cite(best.reason))

    return list(map(completed, decisions))
