"""A piece of evidence as the gutter shows it: the quotation, where it is from and where it leads."""

from dataclasses import dataclass

from wikigen.model.addresses import citation_address
from wikigen.model.cards import Card
from wikigen.model.evidence import Evidence, Knowledge
from wikigen.model.pages import Link, Text
from wikigen.pages.linker import Linker, message_anchor
from wikigen.pages.quotes import web_link
from wikigen.text.rest_roles import without_roles


@dataclass(frozen=True, slots=True)
class GutterCard:
    kind: str
    ref: str
    kind_name: str
    quote: Text
    place: Link
    title: Link | None
    facts: tuple[str | Link, ...]
    decision: Link | None
    outdated_by: Link | None
    rejected: bool


def card_of(item: Evidence, quote: str, knowledge: Knowledge, linker: Linker) -> GutterCard:
    citation, in_file = item.cite(quote), item.traits.in_file
    address = citation_address(citation) if in_file else evidence_address(item)
    decision, later = knowledge.decision_of.get(item.id), knowledge.evidence.get(item.outdated_by or "")
    card = Card.of(citation, decision.title if decision else "")
    # A file's address on the forge names the newest commit, and so would change with every build.
    original = None if in_file else web_link(item.url)
    return GutterCard(
        citation.kind,
        item.ref,
        card.label,
        linker.text(citation.quote, item.ref if in_file else "", comment=item.traits.is_comment),
        Link(card.place, address),
        Link(without_roles(card.title), address) if card.title else None,
        (*card.facts, original) if original else card.facts,
        linker.decision(decision.id) if decision else None,
        Link(without_roles(later.title), evidence_address(later)) if later else None,
        item.rejected,
    )


def evidence_address(item: Evidence) -> str:
    address = citation_address(item.cite(item.text))
    return f"{address}#{message_anchor(item)}" if item.traits.is_thread else address
