"""A piece of evidence as the gutter shows it: the quotation, where it is from and where it leads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wikigen.model.addresses import citation_address
from wikigen.model.corpus import Mark
from wikigen.model.evidence import Evidence, Knowledge
from wikigen.model.pages import Link, Text
from wikigen.pages.linker import SHORT_COMMIT, THREAD_KINDS, Linker, message_anchor
from wikigen.pages.quotes import KIND_NAMES, web_link
from wikigen.reasons.passages import best_passage

_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Card:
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


def card_of(item: Evidence, knowledge: Knowledge, linker: Linker) -> Card:
    quote = item.reason or best_passage(item.text)
    citation = item.cite(quote)
    in_file = item.kind != "commit" and item.kind not in THREAD_KINDS
    address = citation_address(citation) if in_file else evidence_address(item)
    if in_file:
        place = f"{item.ref}:{citation.lines[0]}" if citation.lines else item.ref
    else:
        place = item.ref[:SHORT_COMMIT] if item.kind == "commit" else item.ref
    decision = knowledge.decision_of.get(item.id)
    later = knowledge.evidence.get(item.outdated_by or "")
    release, title = "", item.title
    if item.kind == "changelog" and ": " in title:
        release, _, title = title.partition(": ")
    repeats = item.kind == "comment" or _adds_nothing(title, f"{quote} {decision.title if decision else ''}")
    # A file's address on the forge names the newest commit, and so would change with every build.
    facts = (release, item.author, item.date, None if in_file else web_link(item.url))
    return Card(
        item.kind,
        item.ref,
        kind_name(item.kind),
        linker.text(quote, item.ref if in_file else "", comment=item.kind == "comment"),
        Link(place, address),
        None if repeats else Link(title, address),
        tuple(fact for fact in facts if fact),
        linker.decision(decision.id) if decision else None,
        Link(later.title, evidence_address(later)) if later else None,
        item.rejected,
    )


def _adds_nothing(title: str, quote: str) -> bool:
    words = set(_WORD.findall(title.lower()))
    return len(words - set(_WORD.findall(quote.lower()))) <= len(words) // 5


def reason_count(marks: Iterable[Mark]) -> int:
    """One reason often explains several runs of a file."""
    return len({mark.evidence[:1] for mark in marks})


def kind_name(kind: str) -> str:
    return KIND_NAMES.get(kind, kind)


def evidence_address(item: Evidence) -> str:
    address = citation_address(item.cite(item.text))
    return f"{address}#{message_anchor(item)}" if item.kind in THREAD_KINDS else address
