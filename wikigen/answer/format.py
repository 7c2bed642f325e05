"""From ranked evidence to an answer that reads well. Every sentence is a computed fact or a quotation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from wikigen.model.answers import Answer, Line
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.evidence import CODE_HAS_CHANGED, Citation, Evidence
from wikigen.reasons.passages import best_passage
from wikigen.storage.catalog import Catalog
from wikigen.text.rest_roles import without_roles
from wikigen.text.sentences import LINE_MARKER
from wikigen.text.tokens import terms

_SAME_FACT = 0.7  # the share of the shorter quotation's terms that the longer one repeats
_MOST_SUCCESSORS = 8


@dataclass(frozen=True, slots=True)
class Finding:
    evidence: Evidence
    quote: str  # a substring of its text
    tells_of_removal: bool = False  # The question is why something is gone, so the past is what it asks for.

    @property
    def is_stale(self) -> bool:
        return self.evidence.no_longer_holds and not self.tells_of_removal


def answered(
    catalog: Catalog, findings: Iterable[Finding], limit: int, *, spoken: int = 2, closing: str = ""
) -> Answer:
    """Cite the first findings, and put the first `spoken` facts among them into words.

    A reason that was reverted or superseded is marked so, and comes after what took its place.
    """
    cited = _first_distinct(_with_successors(catalog, findings), limit)
    facts = _folded(cited)
    current = [fact for fact in facts if not cited[fact[0]].is_stale]
    lines = [_statement(cited, fact) for fact in current[:spoken]]
    lines += [_past_statement(cited, fact) for fact in facts if fact not in current]
    stated = {position for fact in current[:spoken] for position in fact}
    citations = tuple(citation_of(finding, position in stated) for position, finding in enumerate(cited))
    return Answer("answered", [*lines, Line.of(closing)], citations)


def not_recorded(
    catalog: Catalog, statement: str, leads: Iterable[Citation], limit: int, path: str | None = None
) -> Answer:
    """`path` is the file in question, if there is one: the answer then says who knows it best."""
    distinct: dict[tuple[str, str, object], Citation] = {}
    for lead in leads:
        # A git note is cited as its commit, and has a title of its own.
        part = lead.traits.is_part_of_whole or lead.lines or lead.title
        distinct.setdefault((lead.kind, lead.ref, part), lead)
    text = " ".join(filter(None, [statement, _who_knows(catalog, path) if path else ""]))
    return Answer("not_recorded", [Line.of(text)], leads=tuple(distinct.values())[:limit])


def commit_lead(catalog: Catalog, commit_id: str) -> Citation | None:
    """Any commit as a citation, whether or not its message explains."""
    message = catalog.evidence.get(commit_id)
    return citation_of(Finding(message, best_passage(message.text))) if message else None


def source_name(item: Evidence | Citation) -> str:
    """What a sentence calls the source, as in "commit 77d293cf"."""
    return item.traits.phrase.format(
        ref=item.ref, file=PurePosixPath(item.ref).name, commit=item.ref[:SHORT_COMMIT]
    )


def flowing(quote: str) -> str:
    """A quotation on one line, without the markers that began its lines and without roles."""
    return without_roles(" ".join(LINE_MARKER.sub("", quote).split()))


def _with_successors(catalog: Catalog, findings: Iterable[Finding]) -> Iterator[Finding]:
    for finding in findings:
        if finding.is_stale and (latest := successor(catalog, finding.evidence)):
            yield Finding(latest, latest.reason or best_passage(latest.text))
        yield finding


def successor(catalog: Catalog, item: Evidence) -> Evidence | None:
    """The last in the chain of evidence that replaced the item. An ADR that is merely deprecated has none."""
    chain = [item]
    while len(chain) <= _MOST_SUCCESSORS:
        following = catalog.evidence.get(chain[-1].outdated_by or "")
        if following is None or following.ref in (earlier.ref for earlier in chain):
            break
        chain.append(following)
    return chain[-1] if len(chain) > 1 else None


def _first_distinct(findings: Iterable[Finding], limit: int) -> list[Finding]:
    chosen: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        item = finding.evidence
        if any(_is_same_paragraph(finding, other) for other in chosen.values()):
            continue
        # Two comments in one file are two sources; two sections of one record are not.
        chosen.setdefault((item.ref, "" if item.traits.is_part_of_whole else item.id), finding)
        if len(chosen) == limit:
            break
    return list(chosen.values())


def _is_same_paragraph(one: Finding, other: Finding) -> bool:
    """A team page's paragraph that names a line is evidence by itself, and also a part of its section."""
    if one.evidence.ref != other.evidence.ref or one.evidence.kind == "note":
        return False
    is_named = one.evidence.target or other.evidence.target
    return bool(is_named) and (one.quote in other.quote or other.quote in one.quote)


def _folded(cited: Sequence[Finding]) -> list[list[int]]:
    """The positions of the findings, grouped by the fact that they state."""
    said = [set(terms(finding.quote)) for finding in cited]
    facts: list[list[int]] = []
    for position, own in enumerate(said):
        for fact in facts:
            first = said[fact[0]]
            alike = len(own & first) >= _SAME_FACT * max(min(len(own), len(first)), 3)
            if alike and cited[fact[0]].evidence.standing == cited[position].evidence.standing:
                fact.append(position)
                break
        else:
            facts.append([position])
    return facts


def _statement(cited: Sequence[Finding], fact: list[int]) -> Line:
    item = cited[fact[0]].evidence
    credit = ", ".join(filter(None, [source_name(item), item.author, item.date]))
    caution = "From a proposal that was turned down: " if item.rejected else ""
    if item.is_overtaken(cited[fact[0]].quote):
        caution = f"{CODE_HAS_CHANGED.capitalize()}, so it may no longer hold: "
    words = f"{caution}“{flowing(cited[fact[0]].quote)}” ({credit}) "
    return Line((words, *(position + 1 for position in fact)), only_quotes=not caution)


def _past_statement(cited: Sequence[Finding], fact: list[int]) -> Line:
    return earlier_reason(cited[fact[0]].evidence, *(position + 1 for position in fact))


def earlier_reason(item: Evidence, *numbers: int) -> Line:
    fate = f" no longer holds: it was {_fate(item)}." if item.outdated_by else f" is {_fate(item)}."
    return Line.of(f"The earlier reason in {source_name(item)}{' ' if numbers else ''}", *numbers, fate)


def citation_of(finding: Finding, is_stated: bool = False) -> Citation:
    """Its title says so if it no longer holds."""
    item, citation = finding.evidence, finding.evidence.cite(finding.quote)
    if item.standing != "holds":
        return replace(citation, title=f"{item.title} ({_fate(item)})")
    return replace(citation, standing="holds") if is_stated and not citation.caution else citation


def _fate(item: Evidence) -> str:
    if item.kind != "adr" or item.standing != "outdated":
        return item.fate
    return "deprecated" if (item.outdated_by or "").startswith(f"{item.ref}#") else "superseded"


def _who_knows(catalog: Catalog, path: str) -> str:
    owners = catalog.owners.get(path)
    if not owners:
        return ""
    active = f", last active on {owners[0].last_active}" if owners[0].last_active else ""
    return f"{owners[0].name} knows {path} best ({owners[0].share:.0%} of its lines{active})."
