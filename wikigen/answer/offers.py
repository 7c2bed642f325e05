"""Quotations of several sorts that may answer a question, and the learned choice between them."""

from collections.abc import Iterable
from typing import NamedTuple

from wikigen.answer.retrieval import Retrieval
from wikigen.index.embedding_text import excerpt_card
from wikigen.index.keywords import Terms
from wikigen.learned import Features, model
from wikigen.model.evidence import Citation

_READ = 10  # offers


class CandidateAnswer(NamedTuple):
    fit: float  # by the words that it shares with the question
    sort: str  # such as "recipe" or "section"
    words: str  # what the answer says of it
    citation: Citation


def rank_offers(
    found: Retrieval, judgement: str, offers: Iterable[CandidateAnswer]
) -> list[tuple[CandidateAnswer, float]]:
    """The best first, each with the probability that it answers."""
    judge = model(f"{judgement}_by_{found.model_variant}")
    judged = [(offer, judge.probability(features)) for offer, features in offer_features(found, offers)]
    return sorted(judged, key=lambda pair: -pair[1])


def offer_features(
    found: Retrieval, offers: Iterable[CandidateAnswer]
) -> list[tuple[CandidateAnswer, Features]]:
    distinct: dict[object, CandidateAnswer] = {}
    for offer in sorted(offers, key=lambda each: -each.fit):
        distinct.setdefault(offer.citation.quote, offer)
    best = list(distinct.values())[:_READ]
    readings = read_closely(
        found, [(each.citation.title, f"{each.words} {each.citation.quote}") for each in best]
    )
    most = max((each["verified"] for each in readings), default=0.0)

    def features(offer: CandidateAnswer, reading: Features) -> Features:
        quoted = Terms.of(f"{offer.citation.title} {offer.words} {offer.citation.quote}")
        return {
            **reading,
            "verified below the best": most - reading["verified"],
            "fit": 3 * offer.fit,
            "fit below the best": 3 * (best[0].fit - offer.fit),
            f"is a {offer.sort}": 1.0,
            "covered": found.said.coverage(quoted),
            "covered by its title": found.said.coverage(Terms.of(offer.citation.title)),
            "has the names": found.names_in(quoted),
        }

    return [(offer, features(offer, reading)) for offer, reading in zip(best, readings, strict=True)]


def read_closely(found: Retrieval, texts: list[tuple[str, str]]) -> list[Features]:
    """What the embedder and the verifier make of each text, given with its title, beside the question."""
    cards, unread = [excerpt_card(*each) for each in texts], [0.0] * len(texts)
    can_read, question = found.has_vectors and bool(cards), found.query.text
    verdicts = (found.search.verified(question, cards) if can_read else None) or unread
    meanings = found.search.relevance(question, cards) if can_read else unread
    return [
        {"verified": one / 4, "meaning": 4 * other} for one, other in zip(verdicts, meanings, strict=True)
    ]
