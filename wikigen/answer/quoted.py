"""A question that quotes a message or gives a ticket is looked up, and not searched by its words."""

import re

from wikigen.answer.lookup import lookup
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.targets import resolve_target
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.evidence import Citation
from wikigen.sources.references import ADVISORY

_QUOTED = re.compile(r"""["“`]([^"“”`]+)["”`]|(?<!\w)'([^']+)'(?!\w)""")
_FEWEST_WORDS = 3
_TICKET = re.compile(rf"(?<![\w&])[#!]\d+\b|{ADVISORY.pattern}")
_CONFIDENCE = 0.9


def quoted_lines(store: PublishedBuild, text: str, limit: int) -> list[Citation]:
    """The lines of the product that have the quoted words, or that give them as a message."""
    quoted = (found[1] or found[2] for found in _QUOTED.finditer(text))
    message = next((each for each in quoted if len(each.split()) >= _FEWEST_WORDS), "")
    hits = lookup(store, message, limit) if message else []
    cited = (hit.citation for hit in hits if not hit.is_partial)
    return [each for each in cited if each.lines and store.catalog.roles.get(each.ref) == "product"]


def target_at(store: PublishedBuild, citation: Citation) -> Target:
    return resolve_target(store.catalog, _address(citation))


def answer_at(store: PublishedBuild, citations: list[Citation]) -> Answer:
    lines = []
    for number, citation in enumerate(citations, 1):
        symbol = store.catalog.symbols.get(target_at(store, citation).node)
        within = f", in `{symbol.node_id.short}`" if symbol and symbol.is_definition else ""
        opening = "It stands at" if number == 1 else "And at"
        lines.append(Line.of(f"{opening} {_address(citation)}{within} ", number, "."))
    return Answer("answered", lines, tuple(citations), confidence=_CONFIDENCE)


def answer_about_ticket(store: PublishedBuild, text: str, limit: int) -> Answer | None:
    """None where the question has no ticket."""
    if not (ticket := _TICKET.search(text)):
        return None
    citations = tuple(hit.citation for hit in lookup(store, ticket[0], limit) if not hit.is_partial)
    if not citations:
        return Answer(
            "not_recorded", [Line.of(f"Nothing that was read mentions {ticket[0]}.")], subject=ticket[0]
        )
    lines = [Line.of(f"What mentions {ticket[0]}:")]
    for number, each in enumerate(citations, 1):
        credit = ", ".join(filter(None, [each.author, each.date]))
        lines.append(Line.of(f"• {each.title or each.ref}", f" ({credit}) " if credit else " ", number))
    return Answer("answered", lines, citations, confidence=_CONFIDENCE, subject=ticket[0])


def _address(citation: Citation) -> str:
    return f"{citation.ref}:{citation.lines[0]}" if citation.lines else citation.ref
