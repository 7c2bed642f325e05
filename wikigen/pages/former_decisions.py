"""The addresses at which an earlier wiki may have had the page of a decision. No build reads the last one."""

from heapq import nlargest

from wikigen.decisions.members import decision_id
from wikigen.model import distinct
from wikigen.model.corpus import Corpus

MOST_FORMER = 500  # of each kind, since every address is a file of the site


def former_decision_ids(corpus: Corpus) -> tuple[str, ...]:
    """Those of the explained changes, and of the weightiest others: a decision need not give a reason."""
    knowledge = corpus.knowledge
    explained = set(knowledge.explained_ids)
    changes = (one for one in corpus.changes.values() if one.consequence != "routine" and one.weight)
    weightiest = nlargest(2 * MOST_FORMER, changes, key=lambda one: (one.weight, one.commit))
    items = filter(None, (knowledge.evidence.get(one.commit) for one in weightiest))
    others = [name for name in map(decision_id, items) if name not in explained]
    return tuple(distinct(knowledge.explained_ids, others[:MOST_FORMER]))
