"""How a model's sentences are set on a page."""

from collections.abc import Sequence
from dataclasses import replace

from wikigen.model import distinct
from wikigen.model.pages import ModelSentence, Quote, Statement, Text
from wikigen.pages.phrases import words_of


def quoted_once(
    statements: Sequence[Statement], claims: Sequence[ModelSentence], shown: Sequence[Quote | None]
) -> dict[str, list[ModelSentence]]:
    """By section or topic. Neighbours that rest on one passage share it, and others only link to it."""
    groups: dict[str, list[ModelSentence]] = {one.section or one.topic: [] for one in statements}
    quoted = list(shown)
    # A reason has the first call on a passage, since it is to be read beside its source's own words.
    pairs = sorted(
        zip(statements, claims, strict=True),
        key=lambda pair: not pair[0].section and pair[0].topic != "reason",
    )
    for statement, claim in pairs:
        earlier = groups[statement.section or statement.topic]
        if earlier and _repeats(claim.quote, earlier[-1].quote):
            text = Text((*earlier[-1].text.parts, " ", *claim.text.parts))
            earlier[-1] = replace(
                earlier[-1], text=text, sources=distinct([*earlier[-1].sources, *claim.sources])
            )
        elif any(_repeats(claim.quote, other) for other in quoted):
            earlier.append(replace(claim, quote=None))
        else:
            earlier.append(claim)
            quoted.append(claim.quote)
    return groups


def paragraphs(claims: Sequence[ModelSentence]) -> list[list[ModelSentence]]:
    """A quotation ends a paragraph, since a block of prose sets its quoted sentences last."""
    found: list[list[ModelSentence]] = []
    for claim in claims:
        if not found or found[-1][-1].quote:
            found.append([])
        found[-1].append(claim)
    return found


def _repeats(quote: Quote | None, other: Quote | None) -> bool:
    if not quote or not other:
        return False
    words, others = words_of(quote.text), words_of(other.text)
    return words in others or (quote.ref == other.ref and others in words)
