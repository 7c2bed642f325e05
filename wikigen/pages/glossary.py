"""The project's own terms: from its glossary, its defining sentences and its central types."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wikigen.model.addresses import anchor_of
from wikigen.model.files import SourceFile
from wikigen.model.pages import Item, Page
from wikigen.pages.context import PageContext
from wikigen.pages.phrases import count, lines, listed, say, sentence, words_of
from wikigen.pages.quotes import FileExcerpt, cut, opening_of
from wikigen.sources.markup import plain
from wikigen.sources.sections import Section, split_sections

_MOST_LISTED = 300
_MOST_TYPES = 40
_LONGEST = 320
_FEWEST_WORDS = 4
_SMALL_PROJECT = 15  # modules
_GLOSSARY = re.compile(
    r"glossary|terminology|vocabulary|\b(key|core) (terms|concepts)|^(terms|concepts|definitions)$|术语", re.I
)
_LISTED = re.compile(
    r"""^[ \t]*(?:[-*+][ ]+)?(?:\*\*|__|`)(?P<term>[^*`\n]{2,50}?):?(?:\*\*|__|`)[ ]*(?:[:：–—-][ ]*)?(?=\S)
    | ^[-*+][ ]+(?P<item>[^\W\d][\w -]{1,40})(?::|：|[ ][–—-])[ ]*(?=\S)
    | ^\|[ ]*(?P<cell>[^|\n-][^|\n]{1,50})\|[ ]*(?![^\n]*\n\|[ :]*-)
    | ^(?P<indent>[ ]*)(?P<head>[^\W\d][\w -]{1,40})\n(?:(?P=indent)[ ]{2,}|:[ ]+)(?=\S)""",
    re.MULTILINE | re.VERBOSE,
)
# "A *blueprint* is a ...": the author marks the word, or the code has a type of that name.
_DEFINED = re.compile(
    r"(?:^|(?<=\. ))(?:An?|The) "
    r"(?P<mark>\*{1,2}|_|\"|)(?P<term>[A-Za-z][a-z]+(?:[ -][A-Za-z][a-z]+){0,2}?)"
    r"(?P=mark)\s(?:is\s(?:an?|the)|represents|refers\sto)\s",
    re.MULTILINE,
)
_GENERIC = re.compile(
    r"^_|(Error|Exception|Warning|Options?|Props|Params|Args|Mixin|Builder|Form|Test|Meta)$"
)
_NO_DEFINITION = re.compile(
    r"(?i)(create|delete|update|list|show|display|convert|filter|get|make|extend(ing)?|see|you)s?\b"
    r"|note\b|utility type|view for|this exception|.*\bis an experimental\b"
)
_NOT_FOR_TERMS = re.compile(r"change(s|log)|history|news|licen[sc]e|conduct|release", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Term:
    word: str
    passage: FileExcerpt


def glossary_page(context: PageContext) -> Page:
    types: dict[str, str] = {}
    classes = (
        s.id
        for path in context.structure.product
        for s in context.structure.definitions(path)
        if s.label == "Class"
    )
    for node in context.by_importance(classes):
        types.setdefault(_key(context.symbols[node].name), node)
    documents = [
        file
        for path, file in context.corpus.snapshot.files.items()
        if file.role == "doc" and path not in context.symbols and not _NOT_FOR_TERMS.search(path)
    ]
    terms: dict[str, _Term] = {}
    for term in [term for file in documents for term in _from_glossary(file)][:_MOST_LISTED]:
        terms.setdefault(_key(term.word), term)
    for term in [
        *_from_types(context, types),
        *(term for file in documents for term in _from_sentences(file, types)),
    ]:
        terms.setdefault(_key(term.word), term)

    entries, anchors = [], Counter[str]()
    for key, term in sorted(terms.items()):
        anchor = f"term-{anchor_of(term.word)}"
        anchors[anchor] += 1
        anchor += f"--{anchors[anchor]}" if anchors[anchor] > 1 else ""
        place = context.linker.source(term.passage.path, (term.passage.line, term.passage.line))
        in_code = context.linker.node(types[key]) if key in types else None
        is_type = in_code and term.passage.source == types[key]
        facts = lines(say("in ", context.linker.file(term.passage.path, short=True)) if is_type else place)
        facts += lines(say("in the code: ", in_code) if in_code and not is_type else None)
        head = say(in_code if in_code and is_type else term.word)
        item = Item(head, facts, context.quoter.passage(term.passage, "brief"), anchor=anchor)
        entries.append({"term": term.word, "anchor": anchor, "item": item})
    summary = words_of(sentence("Defines", listed([term.word for term in terms.values()], 30)))
    offer = (
        f"{count(len(entries), 'term')}, in the project's own words."
        if entries
        else "The project defines none."
    )
    page = context.page("glossary", "Glossary", summary, {"offer": offer, "terms": entries})
    return replace(
        page, answers={term.word: (context.cite(term.passage, term.word),) for term in terms.values()}
    )


def _key(word: str) -> str:
    return re.sub(r"[\W_]", "", word.casefold()).removesuffix("s")


def _from_glossary(file: SourceFile) -> Iterator[_Term]:
    if not re.search(
        r"glossary|terminology|vocabulary|terms|concepts|definitions|术语", f"{file.path} {file.text}".lower()
    ):
        return
    is_whole = bool(_GLOSSARY.search(file.path.rpartition("/")[2]))
    for section in split_sections(file.path, file.text):
        is_inside = any(map(_GLOSSARY.search, section.trail)) or (is_whole and section.level > 1)
        if not (is_whole or is_inside or _GLOSSARY.search(section.title) or ".. glossary::" in section.body):
            continue
        entries = list(_LISTED.finditer(section.body))
        if (
            is_inside
            and len(entries) < 2
            and len(section.title.split()) <= 4
            and not _GLOSSARY.search(section.title)
        ):
            if span := opening_of(section.body, _LONGEST):
                yield _term(file, section, section.title, *span)
            continue
        for entry, after in zip(entries, [*entries[1:], None], strict=False):
            words = section.body[entry.end() : after.start() if after else None]
            words = cut(words.partition("|" if entry["cell"] else "\n\n")[0].rstrip(), _LONGEST)
            word = plain(entry["term"] or entry["item"] or entry["cell"] or entry["head"])
            if word and words:
                yield _term(file, section, word, entry.end(), entry.end() + len(words))


def _term(file: SourceFile, section: Section, word: str, start: int, end: int) -> _Term:
    line = section.start + section.body.count("\n", 0, start)
    return _Term(word, FileExcerpt("doc", file.path, line, section.body[start:end], file.path))


def _from_sentences(file: SourceFile, types: dict[str, str]) -> Iterator[_Term]:
    for found in _DEFINED.finditer(file.text):
        is_term = found["mark"] or (_key(found["term"]) in types and not found[0].startswith("The"))
        if is_term and (span := opening_of(file.text[found.start() : found.start() + 1000], _LONGEST, 1)):
            line = file.text.count("\n", 0, found.start()) + 1
            words = file.text[found.start() + span[0] : found.start() + span[1]]
            yield _Term(found["term"], FileExcerpt("doc", file.path, line, words, file.path))


def _from_types(context: PageContext, types: dict[str, str]) -> Iterator[_Term]:
    """Terms from the types that are widely used or public, where the doc says what the thing is."""
    met: set[str] = set()
    for node in types.values():
        symbol, doc = context.symbols[node], context.quoter.doc(node, _LONGEST)
        users = {context.symbols[user].path for user in context.structure.outside_users(node)}
        is_shared = (
            len(users) > 1
            or symbol.api
            or (symbol.public and len(context.structure.product) < _SMALL_PROJECT)
        )
        is_word = len(re.findall(r"[A-Z][a-z]", symbol.name)) <= 3 and not _GENERIC.search(symbol.name)
        if not (doc and is_shared and is_word and symbol.parent in (symbol.path, None)) or doc.text in met:
            continue
        if len(doc.text.split()) >= _FEWEST_WORDS and not _NO_DEFINITION.match(doc.text):
            met.add(doc.text)
            yield _Term(symbol.name, doc)
        if len(met) == _MOST_TYPES:
            return
