"""An article's outline: its prompt, what is taken from the reply, and each section's input."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wikigen.llm.page_inputs import PageInput
from wikigen.llm.page_writer import room_for_evidence
from wikigen.llm.prompt_sources import PromptSource, fitted
from wikigen.llm.prompts import Prompts, record_schema
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.records import KeptSection, KeptSentence, ProseRecord
from wikigen.llm.replies import read_sections
from wikigen.llm.verify.clauses import ParsedText
from wikigen.llm.verify.names_and_numbers import unknown_name, unknown_number
from wikigen.llm.verify.overlap import gives_reason
from wikigen.model import distinct, grouped
from wikigen.model.pages import page_showing

_FEWEST_SECTIONS, _MOST_SECTIONS = 3, 6
_MOST_SOURCES = 6  # of a section
_SENTENCES = 30  # in all, which at about 24 words each makes 720 words
_MOST_SENTENCES = 10  # of a section
_PREVIEW = 240  # bytes of each source that the outline is made from
_HEADING = re.compile(r"[^\n!:;@<>\[\]]{2,70}(?<!\.)")
_WORDS_IN_A_HEADING = 9


def outline_prompt(
    prompts: Prompts, article: PageInput, window: int
) -> tuple[Prompt, dict[int, PromptSource]]:
    """With the sources that it shows, by their numbers."""
    room = min(room_for_evidence(window), sum(source.overhead + _PREVIEW for source in article.sources))
    given = dict(enumerate(fitted(article.sources, room, _PREVIEW), 1))
    section = record_schema(
        heading={"type": "string"},
        evidence={"type": "array", "items": {"type": "integer"}, "maxItems": _MOST_SOURCES},
    )
    schema = record_schema(sections={"type": "array", "items": section, "maxItems": _MOST_SECTIONS})
    page_kind = page_showing(article.page).partition(":")[0]
    values = {"subject": article.subject, "page_kind": page_kind, "most": _MOST_SOURCES, "sources": given}
    return prompts.make("outline", "outline", schema, **values), given


def sections_in(reply: Reply, article: PageInput, given: Mapping[int, PromptSource]) -> list[KeptSection]:
    """Raises `Unreadable`. A heading is published, so one that names what its sources do not is replaced."""
    whole = {_key(source): source for source in article.sources}
    sections: dict[str, KeptSection] = {}
    for heading, numbers in read_sections(reply):
        keys = distinct(_key(given[number]) for number in numbers if number in given)[:_MOST_SOURCES]
        if sources := [whole[key] for key in keys]:
            shown = heading if _is_fit(heading, sources, article) else _title(sources[0])
            sections.setdefault(shown, KeptSection(shown, keys))
    return list(sections.values())[:_MOST_SECTIONS]


def sections_by_file(article: PageInput) -> list[KeptSection]:
    """For a model that cannot make an outline: a section for each of the files that have most sources."""
    by_file = grouped(
        (one.evidence.ref, _key(one)) for one in article.sources if one.evidence and one.is_code
    )
    fullest = sorted(by_file, key=lambda path: -len(by_file[path]))[: _FEWEST_SECTIONS + 1]
    return [KeptSection(path, tuple(by_file[path][:_MOST_SOURCES])) for path in by_file if path in fullest]


def section_inputs(article: PageInput, sections: Sequence[KeptSection]) -> list[PageInput]:
    """A section whose sources have all gone is left out."""
    by_key = {_key(source): source for source in article.sources}
    most = min(round(_SENTENCES / max(len(sections), 1)), _MOST_SENTENCES)
    headings = tuple(section.heading for section in sections)
    return [
        replace(
            article, kind="section", sources=sources, heading=section.heading, headings=headings, most=most
        )
        for section in sections
        if (sources := tuple(by_key[key] for key in section.sources if key in by_key))
    ]


def standing_sentences(section: PageInput, earlier: ProseRecord | None) -> tuple[KeptSentence, ...]:
    """The section as it was written, if every sentence of it still holds."""
    if not earlier or earlier.interrupted or earlier.problems:
        return ()
    sentences = tuple(one for one in earlier.sentences if one.section == section.heading)
    digests = {source.digest for source in section.sources}
    names = section.names.union(*(source.known for source in section.sources))
    holds = all(digests.issuperset(one.sources) and names.issuperset(one.names) for one in sentences)
    return sentences if holds else ()


def _key(source: PromptSource) -> str:
    """It stays the same when the source's text changes."""
    assert source.evidence is not None
    return source.evidence.id


def _title(source: PromptSource) -> str:
    assert source.evidence is not None
    return source.evidence.title or source.evidence.ref


def _is_fit(heading: str, sources: Sequence[PromptSource], article: PageInput) -> bool:
    if not _HEADING.fullmatch(heading) or len(heading.split()) > _WORDS_IN_A_HEADING or gives_reason(heading):
        return False
    said, text = ParsedText(heading), ParsedText("\n\n".join(f"{one.heading}\n{one.text}" for one in sources))
    # Headings are often in title case, where a capital makes no name.
    return not unknown_name(said, text, article.names, english=False) and not unknown_number(
        said, text, False
    )
