"""How much a decision matters: by how well it is explained, and by how far it reaches."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from wikigen.model.evidence import Evidence
from wikigen.reasons.repo_index import RepoIndex
from wikigen.text.commit_subject import rearranges

# A comment explains its own lines, which may be a detail of the change that wrote them.
_VOICE = {"comment": 0.75, "changelog": 0.92, "chat": 0.92, "issue": 0.92}
_FULL_REASON = 140  # characters; a shorter reason is rarely the whole of one
_WIDE_REACH = 60.0
_COUNTED_NODES = 8
# The signs that there were two ways, and somebody picked one.
_DELIBERATES = re.compile(
    r"\b(?:instead|rather than|decid\w+|decision|cho(?:se|ice)|design\w*|trade-?offs?|compromise"
    r"|alternativ\w+"
    r"|deliberate\w*|intentional\w*|on purpose|in favou?r of|no longer|by default|deprecat\w+|replac\w+"
    r"|switch\w*"
    r"|remov\w+|drop\w*|breaking|backwards?[ -]compat\w+|why)\b|改用|改为|决定|而不是|权衡",
    re.IGNORECASE,
)


def weight_as_reason(evidence: Evidence) -> float:
    length = len(evidence.reason.encode())
    return (
        evidence.strength
        * _VOICE.get(evidence.traits.cited_as, 1.0)
        * min(1.0, 0.6 + 0.4 * length / _FULL_REASON)
    )


def deliberation(title: str, reason: str) -> float:
    """Up to 1, by how plainly a choice was made. Moving code about is seldom one."""
    weight = 1.0 if _DELIBERATES.search(title) else 0.9 if _DELIBERATES.search(reason) else 0.82
    return weight * (0.85 if rearranges(title) else 1.0)


def explanation(best: float, others: Iterable[Evidence]) -> float:
    """From 0 to 1. The best reason counts most; each other kind of source adds a little."""
    kinds: dict[str, float] = {}
    for item in others:
        kind = item.traits.cited_as
        kinds[kind] = max(kinds.get(kind, 0.0), weight_as_reason(item))
    return best + (1 - best) * min(0.35, sum(0.04 + 0.15 * weight for weight in kinds.values()))


class Reach:
    """How much of the product depends on the code that a decision affects."""

    def __init__(self, repo: RepoIndex) -> None:
        self._repo = repo
        symbols, files = repo.code.symbols, repo.snapshot.files
        self._users = Counter(
            edge.target
            for edge in repo.code.edges
            if edge.type not in ("CONTAINS", "HAS_METHOD")
            and files[symbols[edge.source].path].role == "product"
        )

    def of(self, nodes: Iterable[str]) -> float:
        """From 0 to 1. Only the top few nodes count, or a sweeping change would outrank every design."""
        weights = sorted(map(self._weight, nodes), reverse=True)[:_COUNTED_NODES]
        return min(1.0, math.log1p(sum(weights)) / math.log1p(_WIDE_REACH))

    def _weight(self, node: str) -> float:
        symbol = self._repo.code.symbols.get(node)
        if self._repo.snapshot.files[symbol.path if symbol else node].role != "product":
            return 0.1
        offered = 2.0 if symbol and (symbol.api or symbol.entry_point) else 0.0
        return 1.0 + offered + math.log2(1 + self._users[node])
