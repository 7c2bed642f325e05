"""How a model's sentences are set on a page."""

from collections.abc import Sequence
from dataclasses import replace

from wikigen.model import distinct
from wikigen.model.pages import ModelSentence, Quote, Statement, Text
from wikigen.pages.phrases import words_of


def quoted_once(
    statements: Sequence[Statement], claims: Sequence[ModelSentence], shown: Quote | None
) -> dict[str, list[ModelSentence]]:
    """By topic. Neighbours that rest on one passage share it, and any other sentence only links to it."""
    topics: dict[str, list[ModelSentence]] = {statement.topic: [] for statement in statements}
    quoted = [shown] if shown else []
    # A reason has the first call on a passage, since it is to be read beside its source's own words.
    for statement, claim in sorted(
        zip(statements, claims, strict=True), key=lambda pair: pair[0].topic != "reason"
    ):
        earlier = topics[statement.topic]
        if earlier and _repeats(claim.quote, earlier[-1].quote):
            text = Text((*earlier[-1].text.parts, " ", *claim.text.parts))
            earlier[-1] = replace(
                earlier[-1], text=text, sources=distinct([*earlier[-1].sources, *claim.sources])
            )
        elif any(_repeats(claim.quote, other) for other in quoted):
            earlier.append(replace(claim, quote=None))
        else:
            earlier.append(claim)
            quoted += [claim.quote] if claim.quote else []
    return topics


def _repeats(quote: Quote | None, other: Quote | None) -> bool:
    if not quote or not other:
        return False
    words, others = words_of(quote.text), words_of(other.text)
    return words in others or (quote.ref == other.ref and others in words)
