"""What the project itself says a topic is for, and how it shows it in use."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from wikigen.model import distinct
from wikigen.model.evidence import Evidence
from wikigen.model.pages import Link, Quote
from wikigen.model.topics import Topic
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import joined
from wikigen.pages.quotes import FileExcerpt, cut, opening_of
from wikigen.pages.readmes import PARAGRAPH
from wikigen.pages.subsystems import stem_of
from wikigen.sources.sections import markdown_blocks, syntax_of, without_code
from wikigen.text.tokens import FUNCTION_WORDS
from wikigen.topics.manual import is_document_on, is_worked_example
from wikigen.topics.vocabulary import all_terms, name_terms, term_of

_PURPOSE_LENGTH = 520  # characters
_SECTION_LENGTH = 900
_DOCUMENTED_LENGTH = 3000
_MOST_FEATURES = 3
_FEWEST_WORDS = 6
_LONGEST_USE = 24  # lines
_NEUTRAL = frozenset(name_terms("custom basic base app objects handling using building support working"))
_NO_PROSE = re.compile(
    r"\s|[-*+|>:<!\[]|\.\. |\d+\. |This (document|page|section|guide)\b|\**(Type|Default)\**:"
)
# Lists under these headings are of links and instructions, and not of what the project does.
_NO_FEATURES = re.compile(r"(?i)communit|credit|thanks|related|contribut|links|resources|install|contents")
_BULLET = re.compile(r"(?m)^ *+[-*+] ++(?!\[[^\]]*\]\([^)]*\)$)(\S.*)$(?<!:)(?<!:\*\*)(?!\n +\w)")
_WORD_AND_NEXT = re.compile(r"([^\W_]+)(?=(?: ([a-z]+)\b)?)")
_REST_BLOCK = re.compile(
    r"(?m)^(?:(?!\.\. )\S.*::|\.\. (?:code-block|sourcecode|code)::.*)\n"
    r"(?:[ \t]++:.*\n)*+\n++((?:[ \t]++\S.*\n?|\n)++)"
)


def purpose_of(context: PageContext, topic: Topic) -> FileExcerpt | None:
    """From a section on it, or else from the documentation of the class or module that is named for it."""
    return _named_purpose(context, topic) or _purpose_of_its_code(context, topic)


def _purpose_of_its_code(context: PageContext, topic: Topic) -> FileExcerpt | None:
    """Where all of it is one class, one module or one family, what is said of that is said of it."""
    symbols = [context.symbols[node] for node in topic.symbols]
    owners = {one.id if one.label == "Class" else one.parent or "" for one in symbols}
    if len(owners) == 1 and (owner := owners.pop()) not in topic.paths:
        return context.quoter.doc(owner)
    if family := next((one for one in topic.families if one.folder), None):
        return context.folder_purpose(family.folder) or (
            context.quoter.doc(family.base) if family.base else None
        )
    is_whole_module = len(topic.paths) == 1 and len(symbols) >= len(
        context.structure.definitions(topic.paths[0])
    )
    return context.purpose(topic.paths[0]) if is_whole_module else None


def _named_purpose(context: PageContext, topic: Topic) -> FileExcerpt | None:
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
    # A file of that name among the commands or the views speaks only of that side of it.
    files = [path for path in files if path in topic.paths[:2]]
    docs = map(context.quoter.doc, [*context.by_importance(files), *context.by_importance(classes)[:1]])
    folders = distinct(map(posixpath.dirname, topic.paths[:3]))
    own = (context.folder_purpose(one) for one in folders if _is_called_so(posixpath.basename(one), topic))
    return next((doc for doc in chain(docs, own) if doc and _tells_of(doc.text, topic)), None)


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


def documented(context: PageContext, topic: Topic, quoted: set[str]) -> tuple[list[Quote], list[Link]]:
    """How each section on it begins, and links to those of which nothing is quoted."""
    quotes, links, room = [], [], _DOCUMENTED_LENGTH
    for section in _sections(context, topic):
        link = Link(section.title, context.linker.source(section.ref, section.lines).address)
        text = _leading_prose(section, quoted) if room > 0 and not is_worked_example(section.ref) else ""
        if len(text.split()) < 2 * _FEWEST_WORDS:
            links.append(link)
            continue
        room -= len(text)
        quoted.update(text.split("\n\n"))
        quote = context.quoter.passage(_excerpt(section, text))
        quotes.append(replace(quote, source=joined([link, quote.source], " · ")))
    return quotes + _features(context, topic), links


def _leading_prose(section: Evidence, quoted: set[str]) -> str:
    """The first unbroken run of paragraphs that the page does not show yet."""
    is_markdown = syntax_of(section.ref) == "markdown"
    known = [letters[:40] for letters in map(_letters, quoted) if letters]
    start = end = None
    for found in PARAGRAPH.finditer(without_code(section.text) if is_markdown else section.text):
        is_prose = not _NO_PROSE.match(found[0]) and len(found[0].split()) >= _FEWEST_WORDS
        is_new = is_prose and not any(_letters(found[0]).startswith(words) for words in known)
        if start is not None and (not is_new or section.text[end : found.start()].strip()):
            break
        if is_new and not found[0].rstrip().endswith(":"):
            start, end = found.start() if start is None else start, found.end()
        elif start is not None:
            break
    return "" if start is None else cut(section.text[start:end].rstrip(), _SECTION_LENGTH)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", re.sub(r"\]\([^)]*\)|:\w+:(?=`)", "", text))


def _features(context: PageContext, topic: Topic) -> list[Quote]:
    """The lines that name it in the README's lists, which is where a project says what it can do."""
    sections = context.readme_sections if topic.terms else []
    own = [section for section in sections if _is_heading_of(section, topic) and _BULLET.search(section.text)]
    bullets = (
        _excerpt(section, words)
        for section in own or [one for one in sections if not _NO_FEATURES.search(one.title)]
        for words in _bullets(section)
        if own or _is_feature_of(context, re.sub(r"\]\([^)]*\)", "", words), topic)
    )
    return [context.quoter.passage(bullet) for bullet in islice(bullets, _MOST_FEATURES * (2 if own else 1))]


def _bullets(section: Evidence) -> Iterator[str]:
    """Without those that are nested in one of them, because they lean on it."""
    text, margin = without_code(section.text), None
    for item in re.finditer(r"(?m)^( *+)[-*+] ", text):
        if margin is None or len(item[1]) <= margin:
            found = _BULLET.match(text, item.start())
            margin = len(item[1]) if found else None
            if found and found[1] in section.text:
                yield found[1]


def _is_feature_of(context: PageContext, text: str, topic: Topic) -> bool:
    """In "integration tests" the word only qualifies another, which must then be a word of the topic too."""
    if not _tells_of(text, topic):
        return False
    mentions = [found for found in _WORD_AND_NEXT.finditer(text) if (term_of(found[1]),) == topic.terms]
    # A plural seldom qualifies another word.
    qualified = [found[2] for found in mentions if found[2] and not found[1].endswith("s")]
    if not mentions or len(qualified) < len(mentions) or not FUNCTION_WORDS.isdisjoint(qualified):
        return True
    names = (context.symbols[node].qualified_name for node in topic.symbols)
    return not _NEUTRAL.union(*map(name_terms, names)).isdisjoint(map(term_of, qualified))


def _sections(context: PageContext, topic: Topic) -> list[Evidence]:
    return [context.corpus.knowledge.evidence[key] for key in topic.docs]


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
        PARAGRAPH.finditer(without_code(section.text) if is_markdown else section.text), 4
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
        if (node == topic.core or _names_it(test, topic)) and "test" in all_terms(context.symbols[test].name)
    }
    if not merits:
        return None
    test = context.symbols[max(merits, key=lambda node: (merits[node], node))]
    lines = context.corpus.snapshot.files[test.path].text.split("\n")[test.start - 1 : test.end]
    return FileExcerpt("code", test.path, test.start, "\n".join(lines), test.id)
