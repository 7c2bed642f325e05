"""A closer look at the best few places: the lines that would be quoted are read beside the question."""

import math
import re
from dataclasses import replace

from wikigen.answer.code_search import Place, cite_place, place_name
from wikigen.answer.offers import read_closely
from wikigen.answer.place_ranking import cue_of
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.learned import Features, model

_READ = 10  # places
_LITERAL = re.compile(r"""[=:(,] *(?:-?\d|["'`]|[Tt]rue\b|[Ff]alse\b)""")
# The weights were learned with this, which is looser than `COMMENT_LINE`.
_COMMENT = re.compile(r"\s*(?:#|//|/?\*|--)")


def closely_ranked(found: Retrieval, places: list[Place]) -> list[Place]:
    """The best first. Those that are read keep the share of the odds that they had between them."""
    if len(places) < 2:
        return places
    held = sum(place.score for place in places[:_READ])
    ranked = model(f"excerpt_by_{found.model_variant}").ranked(excerpt_features(found, places))
    return [replace(place, score=held * share) for place, share in ranked] + places[_READ:]


def excerpt_features(found: Retrieval, places: list[Place]) -> list[tuple[Place, Features]]:
    matcher, text, places = found.code, found.query.text, places[:_READ]
    quotes = [cite_place(found.catalog, place, matcher).quote for place in places]
    readings = read_closely(
        found,
        [(place_name(each), f"{_summary(each)} {quote}") for each, quote in zip(places, quotes, strict=True)],
    )

    def features(at: int) -> Features:
        lines = [line for line in quotes[at].split("\n") if not _COMMENT.match(line)]
        values = [line for line in lines if _LITERAL.search(line)] if cue_of(text) == "value" else []
        return {
            "first odds": math.log(max(places[at].score, 1e-9)),
            **readings[at],
            "covered": matcher.coverage(Terms.of(quotes[at])),
            "covered by a line": max((matcher.coverage(Terms.of(line)) for line in lines), default=0.0),
            "covered by a value": max((matcher.coverage(Terms.of(line)) for line in values), default=0.0),
            "has a value": bool(values),
        }

    return [(place, features(at)) for at, place in enumerate(places)]


def _summary(place: Place) -> str:
    return place.symbol.doc.partition("\n\n")[0][:200] if place.symbol else ""
