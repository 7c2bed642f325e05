"""An article: one call for its outline, then each section written and checked as a page is."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from wikigen.llm.article_outline import outline_prompt, section_inputs, sections_by_file, sections_in
from wikigen.llm.page_writer import PageWriter
from wikigen.llm.providers.errors import Overflow
from wikigen.llm.records import Exchange, KeptSection, KeptSentence, ProseRecord
from wikigen.llm.replies import Unreadable
from wikigen.llm.reply_store import call_key
from wikigen.model import distinct


def write_article(writer: PageWriter, earlier: ProseRecord | None, parallel: int) -> ProseRecord:
    """`writer` is the article's. `earlier` is what the same model last made of it.

    Its outline is kept, so the sections whose sources are unchanged find their replies already paid for.
    """
    article = writer.page_input
    sections, exchanges = (earlier.sections, ()) if earlier and earlier.sections else _outline(writer)
    with ThreadPoolExecutor(parallel) as pool:
        inputs = section_inputs(article, sections)
        written = list(pool.map(lambda one: (one.heading, writer.for_input(one).write()), inputs))
    sentences: dict[str, KeptSentence] = {}
    for heading, record in written:
        for sentence in record.sentences:
            sentences.setdefault(sentence.text, replace(sentence, section=heading))
    records = [record for _, record in written]
    return ProseRecord(
        article.inputs,
        article.evidence,
        writer.model,
        writer.layers,
        tuple(sentences.values()),
        (*exchanges, *(exchange for record in records for exchange in record.exchanges)),
        distinct(problem for record in records for problem in record.problems),
        next((record.interrupted for record in records if record.interrupted), ""),
        sections,
    )


def _outline(writer: PageWriter) -> tuple[tuple[KeptSection, ...], tuple[Exchange, ...]]:
    article = writer.page_input
    prompt, given = outline_prompt(writer.prompts, article, writer.window)
    try:
        sections, problem = sections_in(writer.ask(prompt), article, given), ""
    except (Unreadable, Overflow) as error:
        sections, problem = [], str(error)
    exchange = Exchange(call_key(writer.model, prompt), prompt.purpose, problem=problem)
    return tuple(sections or sections_by_file(article)), (exchange,)
