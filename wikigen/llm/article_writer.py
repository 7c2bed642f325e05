"""An article: one call for its outline, then each section written and checked as a page is."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from wikigen.llm.article_outline import (
    outline_prompt,
    section_inputs,
    sections_by_file,
    sections_in,
    standing_sentences,
)
from wikigen.llm.cost import estimate
from wikigen.llm.page_inputs import PageInput
from wikigen.llm.page_writer import PageWriter
from wikigen.llm.providers.errors import Overflow
from wikigen.llm.providers.messages import Prompt
from wikigen.llm.records import Exchange, KeptSection, KeptSentence, ProseRecord
from wikigen.llm.replies import Unreadable
from wikigen.llm.reply_store import call_key
from wikigen.model import distinct

_MOST_WORDS = 800


def write_article(
    writer: PageWriter, earlier: ProseRecord | None, parallel: int, is_kept: Callable[[Prompt], bool]
) -> ProseRecord:
    """`writer` is the article's. `earlier` is what the same model last made of it.

    Its outline is kept, so the sections whose sources are unchanged find their replies already paid for.
    """
    article = writer.page_input
    sections, exchanges = (earlier.sections, ()) if earlier and earlier.sections else _outline(writer)

    def write(section: PageInput) -> ProseRecord:
        standing = standing_sentences(section, earlier)
        is_checked = earlier and set(earlier.layers).issuperset(writer.layers)
        if (
            earlier
            and standing
            and is_checked
            and estimate(section, writer.window, writer.prompts, is_kept).calls
        ):
            # The earlier prompts may quote what has been excluded since, so they are not carried over.
            return replace(earlier, sentences=standing, exchanges=())
        return writer.for_input(section).write()

    inputs = section_inputs(article, sections)
    with ThreadPoolExecutor(parallel) as pool:
        records = list(pool.map(write, inputs))
    sentences: dict[str, KeptSentence] = {}
    for section, record in zip(inputs, records, strict=True):
        for sentence in record.sentences:
            sentences.setdefault(sentence.text, replace(sentence, section=section.heading))
    return ProseRecord(
        article.inputs,
        article.evidence,
        writer.model,
        writer.layers,
        _trimmed(list(sentences.values())),
        (*exchanges, *(exchange for record in records for exchange in record.exchanges)),
        distinct(problem for record in records for problem in record.problems),
        next((record.interrupted for record in records if record.interrupted), ""),
        sections,
    )


def _trimmed(sentences: list[KeptSentence]) -> tuple[KeptSentence, ...]:
    """The longest sections lose their last sentences until the article is short enough."""
    while True:
        words: Counter[str] = Counter()
        for sentence in sentences:
            words[sentence.section] += len(sentence.text.split())
        if words.total() <= _MOST_WORDS:
            return tuple(sentences)
        longest = max(words, key=words.__getitem__)
        sentences.remove([one for one in sentences if one.section == longest][-1])


def _outline(writer: PageWriter) -> tuple[tuple[KeptSection, ...], tuple[Exchange, ...]]:
    article = writer.page_input
    prompt, given = outline_prompt(writer.prompts, article, writer.window)
    try:
        sections, problem = sections_in(writer.ask(prompt), article, given), ""
    except (Unreadable, Overflow) as error:
        sections, problem = [], str(error)
    exchange = Exchange(call_key(writer.model, prompt), prompt.purpose, problem=problem)
    return tuple(sections or sections_by_file(article)), (exchange,)
