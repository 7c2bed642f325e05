"""How well a row of the keyword index matches a question, on one scale for every repository."""

import math
from collections.abc import Collection

from wikigen.answer.question import Query
from wikigen.index.keywords import Field, Keywords, Terms
from wikigen.text.synonyms import synonyms

_SATURATION = 1.2
_TITLE_COUNT = 1.0
# A small repository is treated as a sample of a larger one, in which its words would be rarer.
_FEWEST_ROWS = 200
_COMMON_ROWS = 3000  # a term that more rows have costs more to look up than it can add
_USUAL_LENGTH: dict[Field, int] = {"said": 60, "context": 80, "code": 120}
_LENGTH_EFFECT: dict[Field, float] = {"said": 0.5, "context": 0.6, "code": 0.5}


class Bm25:
    def __init__(self, keywords: Keywords, field: Field, query: Query) -> None:
        self._keywords, self._field = keywords, field
        # A reason is judged by the very words that it shares with the question.
        self._spellings = {term: (term,) if query.intent == "why" else synonyms(term) for term in query.terms}
        self._counts = keywords.frequencies(field, [each for own in self._spellings.values() for each in own])
        self.frequencies = {
            term: max(self._counts[each] for each in own) for term, own in self._spellings.items()
        }
        rows = max(keywords.sizes[field], _FEWEST_ROWS)
        self.weights = {
            term: math.log(1 + (rows - count + 0.5) / (count + 1.5)) * query.terms[term]
            for term, count in self.frequencies.items()
        }
        total = sum(self.weights.values()) or 1.0
        self._shares = [
            (
                [f" {each} " for each in self._spellings[term] if each == term or self._counts[each]],
                weight / total,
            )
            for term, weight in self.weights.items()
        ]

    def best(self, limit: int) -> list[str]:
        found = sorted((count, term) for term, count in self.frequencies.items() if count)
        wanted = [term for place, (count, term) in enumerate(found) if place < 3 or count <= _COMMON_ROWS]
        return self._keywords.best(
            self._field, [each for term in wanted for each in self._spellings[term]], limit
        )

    def rows(self, keys: Collection[str]) -> dict[str, Terms]:
        return self._keywords.terms(self._field, keys)

    def score(self, row: Terms) -> float:
        """BM25, as a share of the most that the question could score."""
        effect = _LENGTH_EFFECT[self._field]
        damping = _SATURATION * (1 - effect + effect * row.length / _USUAL_LENGTH[self._field])
        total = 0.0
        for spellings, share in self._shares:
            in_title = any(map(row.title.__contains__, spellings))
            if count := sum(map(row.body.count, spellings)) / damping + _TITLE_COUNT * in_title:
                total += share * count / (count + 1)
        return total

    def coverage(self, *rows: Terms) -> float:
        """The share of the question, by weight, that the rows hold between them."""
        text = "".join([row.title + row.body for row in rows])
        return sum(
            [share for spellings, share in self._shares if any(map(text.__contains__, spellings))], 0.0
        )
