"""A closer reading of the best few passages, and how likely it is that the first one is the answer."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Literal

from wikigen.answer.evidence_ranking import AnswerCandidate
from wikigen.answer.format import flowing
from wikigen.answer.premises import unmentioned_names
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.learned import Features
from wikigen.text.tokens import is_unspaced

# What there is to judge by. Each has models of its own.
Signals = Literal["verifier", "vectors", "words"]

_FINALISTS = 5
_OF_ONE_TEXT = 2
_MANY_TEXTS = 1000
_SCALE = 4  # brings a score near the range of the other features
VERIFIED_FEATURES = ("order", "verifier", "passage meaning")
_OF_THE_FIRST = (
    "verifier", "passage meaning", "meaning", "pairs", "wrote the lines",
    "gives reason, logit", "text explains",
)  # fmt: skip
_NUMBER = re.compile(r"(?<![\w.$-])(?:\d+|three|four|five|six|seven|eight|nine|ten)(?![\w.-])")


def finalists(ranked: Sequence[AnswerCandidate]) -> list[AnswerCandidate]:
    taken: Counter[str] = Counter()
    kept = []
    for candidate in ranked:
        taken[candidate.evidence.id] += 1
        if taken[candidate.evidence.id] <= _OF_ONE_TEXT:
            kept.append(candidate)
    return kept[:_FINALISTS]


def verified(found: Retrieval, few: Sequence[AnswerCandidate]) -> list[AnswerCandidate] | None:
    """With the features that are too slow to have for all. None where there is no verifier."""
    texts = [_with_title(candidate) for candidate in few]
    scores = found.search.verified(found.query.text, texts) if found.has_vectors else None
    if scores is None:
        return None
    return [
        replace(
            one,
            features={
                **one.features,
                "order": one.score / _SCALE,
                "verifier": score / 5,
                "passage meaning": near,
            },
        )
        for one, score, near in zip(few, scores, found.search.relevance(found.query.text, texts), strict=True)
    ]


def confidence_features(found: Retrieval, ordered: Sequence[AnswerCandidate]) -> Features:
    """Ranking always has a first. These tell whether it stands out, and what of the question it lacks."""
    first, query = ordered[0], found.query
    agreeing = [_agree(first, one) for one in ordered]
    scores = [one.score for one in ordered]
    unverified = [unverified_score(one) for one in ordered]
    weights = {term: weight for term, weight in found.said.weights.items() if not is_unspaced(term)}
    total = sum(weights.values()) or 1.0
    new = [term for term in weights if not found.is_known(term)]
    missing = [weights[term] for term in weights if not any(term in row for row in first.rows)]
    # A small repository lacks everyday words too.
    maturity = min(1.0, found.search.keywords.sizes["said"] / _MANY_TEXTS)
    return {
        **{name: first.features.get(name, 0.0) for name in _OF_THE_FIRST},
        "score": first.score / _SCALE,
        "share of the odds": _share(scores, agreeing),
        "share of the odds, unverified": _share(unverified, agreeing),
        "new words": maturity * sum(weights[term] for term in new) / total,
        "new jargon": any(term in found.jargon for term in new),
        "rarest missing word": max(missing, default=0.0) / max(weights.values(), default=1.0),
        "missing name": bool(unmentioned_names(found, first.rows)),
        "missing value": bool(query.value) and query.value not in Terms.of(_with_title(first)),
        "missing number": any(number not in _with_title(first) for number in _NUMBER.findall(query.text)),
    }


def unverified_score(candidate: AnswerCandidate) -> float:
    """The one scale that finalists and the rest share."""
    return _SCALE * candidate.features["order"] if "order" in candidate.features else candidate.score


def _share(scores: list[float], agreeing: list[bool]) -> float:
    odds = [math.exp(score - max(scores)) for score in scores]
    return sum(compress(odds, agreeing)) / sum(odds)


def _agree(first: AnswerCandidate, other: AnswerCandidate) -> bool:
    """Whether two passages tell of one change, or say the same. Then neither is a rival of the other."""
    one, two = first.evidence, other.evidence
    is_one_text = one.ref == two.ref if one.traits.is_part_of_whole else one.id == two.id
    said, also_said = (set(Terms.of(candidate.quote).body.split()) for candidate in (first, other))
    repeats = 2 * len(said & also_said) >= max(min(len(said), len(also_said)), 4)
    return is_one_text or repeats or not set(one.explains).isdisjoint(two.explains)


def _with_title(candidate: AnswerCandidate) -> str:
    """A reason seldom repeats what it is the reason for."""
    title, quote = candidate.evidence.title, flowing(candidate.quote)
    return quote if title[:30] in quote else f"{title}. {quote}"
