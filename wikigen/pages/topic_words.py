"""What the project itself says a topic is for, and how it shows it in use."""

import re
from collections.abc import Iterator
from itertools import islice

from wikigen.model.evidence import Evidence
from wikigen.model.pages import Link
from wikigen.model.topics import Topic
from wikigen.pages.context import PageContext
from wikigen.pages.quotes import FileExcerpt, opening_of
from wikigen.pages.subsystems import stem_of
from wikigen.sources.sections import markdown_blocks, syntax_of, without_code
from wikigen.topics.manual import is_document_on, is_worked_example
from wikigen.topics.vocabulary import all_terms, name_terms, term_of

_PURPOSE_LENGTH = 520  # characters
_FEWEST_WORDS = 6
_LONGEST_USE = 24  # lines
_NEUTRAL = frozenset(name_terms("custom basic base app objects handling using building support working"))
_PARAGRAPH = re.compile(r"(?m)^(?:[ \t]*+\S.*\n?)++")
_NO_PROSE = re.compile(r"\s|[-*+|>:<!\[]|\.\. |\d+\. |This (document|page|section|guide)\b")
_REST_BLOCK = re.compile(
    r"(?m)^(?:(?!\.\. )\S.*::|\.\. (?:code-block|sourcecode|code)::.*)\n"
    r"(?:[ \t]++:.*\n)*+\n++((?:[ \t]++\S.*\n?|\n)++)"
)


def purpose_of(context: PageContext, topic: Topic) -> FileExcerpt | None:
    """From a section on it, or else from the documentation of the class or module that is named for it."""
    if not topic.terms:
        return None
    for position, section in enumerate(_sections(context, topic)):
        opens_its_document = not position and is_document_on(section.ref, topic.terms)
        is_on_it = opens_its_document or _is_heading_of(section, topic)
        if is_on_it and not is_worked_example(section.ref) and (opening := _opening(section, topic)):
            return opening
    symbols = [context.symbols[node] for node in topic.symbols]
    classes = [one.id for one in symbols if one.label == "Class" and _is_called_so(one.name, topic)]
    files = [path for path in topic.paths if _is_called_so(stem_of(path), topic)]
    # Where there are several, the most used one is the thing itself.
    docs = map(context.quoter.doc, [*context.by_importance(files)[:2], *context.by_importance(classes)[:1]])
    return next((doc for doc in docs if doc and _tells_of(doc.text, topic)), None)


def use_of(context: PageContext, topic: Topic) -> FileExcerpt | None:
    """An example of the documentation, or else a short test."""
    first = context.symbols[topic.steps[0].symbol].name if topic.steps else ""
    for section in _sections(context, topic):
        for block in _code_blocks(section):
            if _names_it(block.text, topic) and block.text.count("\n") < _LONGEST_USE:
                return block
    if not topic.terms and first and not context.application.exists:
        sections = context.corpus.knowledge.evidence.values()
        for section in (one for one in sections if one.traits.is_document and f"{first}(" in one.text):
            for block in _code_blocks(section):
                if f".{first}(" in block.text and block.text.count("\n") < _LONGEST_USE:
                    return block
    return _test(context, topic)


def further_reading(context: PageContext, topic: Topic) -> list[Link]:
    return [
        Link(section.title, context.linker.source(section.ref, section.lines).address)
        for section in _sections(context, topic)
    ]


def _sections(context: PageContext, topic: Topic) -> list[Evidence]:
    sections = (context.corpus.knowledge.evidence[key] for key in topic.docs)
    return list(sections)


def _names_it(text: str, topic: Topic) -> bool:
    return all_terms(text[: 4 * _PURPOSE_LENGTH]).issuperset(topic.terms)


def _tells_of(text: str, topic: Topic) -> bool:
    return len(text.split()) >= _FEWEST_WORDS and _names_it(text, topic) and "[redacted]" not in text


def _is_called_so(name: str, topic: Topic) -> bool:
    """A name such as "Digest authentication" is that of one kind of the thing, and cannot speak for all."""
    return _names_it(name, topic) and (
        _NEUTRAL.issuperset(set(name_terms(name)).difference(topic.terms)) or (term_of(name),) == topic.terms
    )


def _is_heading_of(section: Evidence, topic: Topic) -> bool:
    return _is_called_so(re.split(r"(?i) and | with |[,&]", section.title.rpartition(": ")[2])[0], topic)


def _opening(section: Evidence, topic: Topic) -> FileExcerpt | None:
    is_markdown = syntax_of(section.ref) == "markdown"
    for paragraph in islice(
        _PARAGRAPH.finditer(without_code(section.text) if is_markdown else section.text), 4
    ):
        span = None if _NO_PROSE.match(paragraph[0]) else opening_of(paragraph[0], _PURPOSE_LENGTH)
        if span:
            # A later paragraph leans on the first, so only the first can be quoted alone.
            words = paragraph[0][span[0] : span[1]]
            return _excerpt(section, words) if _tells_of(words, topic) else None
    return None


def _code_blocks(section: Evidence) -> Iterator[FileExcerpt]:
    if syntax_of(section.ref) == "markdown":
        lines = section.text.split("\n")
        fences = (block for block in markdown_blocks(section.text) if block.type == "fence")
        blocks = ["\n".join(lines[block.first + 1 : block.after - 1]) for block in fences]
    else:
        blocks = [found[1].rstrip() for found in _REST_BLOCK.finditer(section.text)]
    # Bare JSON shows no use without the words around it.
    return (_excerpt(section, block) for block in blocks if block.strip()[:1] not in ("", "{", "["))


def _excerpt(section: Evidence, text: str) -> FileExcerpt:
    lines = section.cite(text).lines
    return FileExcerpt("doc", section.ref, lines[0] if lines else 1, text, section.ref)


def _test(context: PageContext, topic: Topic) -> FileExcerpt | None:
    """One that calls the flow's core, or that is named for the topic and calls another of its steps."""
    structure = context.structure
    # Every step belongs to a flow from an entry point, but a test of a late step is no use of that flow.
    own = [step.symbol for step in topic.steps if step.symbol in topic.symbols][: None if topic.terms else 2]
    tested = [*filter(None, [topic.core]), *own]
    merits = {
        test: (_names_it(context.symbols[test].name, topic), -position, -abs(structure.size(test) - 10))
        for position, node in reversed(list(enumerate(tested)))
        for test in structure.tested_by.get(node, ())
        if context.symbols[test].label == "Function" and 3 <= structure.size(test) <= _LONGEST_USE
        if node == topic.core or _names_it(test, topic)
    }
    if not merits:
        return None
    test = context.symbols[max(merits, key=lambda node: (merits[node], node))]
    lines = context.corpus.snapshot.files[test.path].text.split("\n")[test.start - 1 : test.end]
    return FileExcerpt("code", test.path, test.start, "\n".join(lines), test.id)
