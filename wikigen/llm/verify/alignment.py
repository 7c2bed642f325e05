"""Lining a sentence's words up with the places where its source has them."""

from collections.abc import Iterable
from itertools import accumulate

from wikigen.llm.verify.clauses import ParsedText, Word, same

_DECAY = 0.8  # a neighbour's weight is multiplied by this for each content word in between
_OTHER_CLAUSE = 0.7
_OTHER_SIDE = 0.6
_NEGLIGIBLE = 0.05


class Alignment:
    def __init__(self, claim: ParsedText, source: ParsedText) -> None:
        self.claim, self.source = claim, source
        self.places = {word: [at for at in source.claiming if same(word, at)] for word in claim.claiming}
        self._ours, self._theirs = _ranks(claim), _ranks(source)

    def fit(self, word: Word, places: Iterable[Word]) -> float:
        """How well the word's neighbours in the sentence are found around the best of the places.

        Each neighbour that stands right beside both counts 1.
        """
        near = [
            (other, weight)
            for other in self.claim.claiming
            if not same(other, word) and (weight := _nearness(word, other, self._ours)) > _NEGLIGIBLE
        ]
        return max((self._fit_at(word, place, near) for place in places), default=0.0)

    def own_fit(self, word: Word) -> float:
        return self.fit(word, self.places[word])

    def _fit_at(self, word: Word, place: Word, near: list[tuple[Word, float]]) -> float:
        def found(other: Word, at: Word) -> float:
            in_order = (at.position < place.position) == (other.position < word.position)
            return _nearness(place, at, self._theirs) * (1 if in_order else _OTHER_SIDE)

        return sum(
            weight * max((found(other, at) for at in self.places[other] if at is not place), default=0.0)
            for other, weight in near
            if not same(other, place)
        )


def _ranks(reading: ParsedText) -> list[float]:
    """Each word's position, counting only content words; the others fall in between."""
    counts = accumulate(word.claims for word in reading.words)
    return [count + (0 if word.claims else 0.5) for count, word in zip(counts, reading.words, strict=True)]


def _nearness(one: Word, other: Word, ranks: list[float]) -> float:
    if one.sentence != other.sentence:
        return 0.0
    between = max(abs(ranks[one.position] - ranks[other.position]) - 1, 0)
    return float(_DECAY**between) * (1 if one.clause == other.clause else _OTHER_CLAUSE)
