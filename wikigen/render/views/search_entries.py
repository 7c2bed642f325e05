"""What search can find: pages, decisions, symbols and files, the most important first."""

import html
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wikigen.model.addresses import PART_PAGES, part_address, source_address
from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.pages import Outline, Page
from wikigen.render.markup import visible
from wikigen.tracking import track

_LONGEST_TITLE = 160
_LONGEST_DETAIL = 140
_LONGEST_TEXT = 200_000
_LONGEST_DOC = 300
_TAG = re.compile(r"<[^<>]*>")
_MARKUP = re.compile(r"(?::\w{2,20}:)?`+~?|^\s*(?:#+:?|//+|\*)(?= )", re.MULTILINE)
_ROLE_WEIGHTS = {"product": 0.5, "doc": 0.4, "support": 0.25, "example": 0.2, "test": 0.0}
_MAIN_PAGE_WEIGHT = 2.0
_PART_WEIGHT = 0.9
_CONSTANT_SHARE = 0.8  # Of results that match equally well, classes and functions come first.
_KINDS_WITH_OWN_NAME = ("topic", "subsystem", "package", "module", "decision", "table")


@dataclass(frozen=True, slots=True)
class SearchEntry:
    kind: str
    title: str
    detail: str
    address: str
    name: str  # what somebody who knows it would type
    context: str  # says where it is, such as its path
    text: str


def search_entries(site: Path, corpus: Corpus, outline: Outline, pages: list[Page]) -> Iterator[SearchEntry]:
    weighed = [*_pages(site, corpus, outline, pages), *_symbols(corpus, outline), *_files(corpus, outline)]
    weighed += _parts(corpus, pages)
    yield from (entry for _, entry in sorted(weighed, key=lambda pair: -pair[0]))


def _weight(corpus: Corpus, outline: Outline, path: str, node: str) -> float:
    return _ROLE_WEIGHTS[corpus.snapshot.files[path].role] * (1 + outline.importance.get(node, 0.0))


def _pages(
    site: Path, corpus: Corpus, outline: Outline, pages: list[Page]
) -> Iterator[tuple[float, SearchEntry]]:
    decisions = corpus.knowledge.decisions
    standing = {decision.id: 0.9 - 0.6 * at / len(decisions) for at, decision in enumerate(decisions)}
    for page in track([page for page in pages if not page.leads_to], "pages read for search"):
        subject = page.id.partition(":")[2]
        name, context, weight = page.title, "", _MAIN_PAGE_WEIGHT
        if page.kind == "module":
            name, context = _stem(subject), subject
            weight = 0.3 + _weight(corpus, outline, subject, subject)
        elif page.kind == "package":
            name, context, weight = posixpath.basename(subject), subject, 0.55
        elif page.kind == "table":
            weight = _PART_WEIGHT
        elif page.kind == "decision":
            weight = standing.get(subject, 0.0)
        kind = page.kind if page.kind in _KINDS_WITH_OWN_NAME else "page"
        # The timeline repeats the words of every decision, and would stand above them all.
        text = "" if page.id == "decisions" else _text_of(site / page.address)
        title = _cut(page.title, _LONGEST_TITLE)
        yield weight, SearchEntry(kind, title, _detail(page), page.address, name, context, text)
        for term in page.content.get("terms", ()) if page.kind == "glossary" else ():
            word, address = _cut(term["term"], _LONGEST_TITLE), f"{page.address}#{term['anchor']}"
            yield 0.5, SearchEntry("term", word, page.title, address, word, "", "")


def _detail(page: Page) -> str:
    rest = page.summary.removeprefix(page.title)[: 2 * _LONGEST_DETAIL].lstrip(".,;: \n")
    return _cut(_MARKUP.sub("", rest), _LONGEST_DETAIL)


def _text_of(page: Path) -> str:
    content = page.read_text(encoding="utf-8").partition("<article")[2].partition(">")[2]
    return html.unescape(_TAG.sub(" ", content.rpartition("</article>")[0]))[:_LONGEST_TEXT]


def _symbols(corpus: Corpus, outline: Outline) -> Iterator[tuple[float, SearchEntry]]:
    for symbol in corpus.code.symbols.values():
        if symbol.is_definition:
            weight = _weight(corpus, outline, symbol.path, symbol.id) + 0.2 * symbol.api
            yield weight + 0.1 * (symbol.label == "Class"), _symbol_entry(symbol)
    for constant in corpus.code.constants.values():
        yield _CONSTANT_SHARE * _weight(corpus, outline, constant.path, constant.id), _symbol_entry(constant)


def _symbol_entry(symbol: Symbol) -> SearchEntry:
    title = _cut(symbol.qualified_name, _LONGEST_TITLE)
    return SearchEntry(
        symbol.kind or symbol.label.lower(),
        title,
        visible(f"{symbol.path}:{symbol.start}"),
        source_address(symbol.path, (symbol.start, symbol.start)),
        symbol.name,
        f"{title} {_stem(symbol.path)}",
        symbol.doc[:_LONGEST_DOC].partition("\n\n")[0],
    )


def _parts(corpus: Corpus, pages: list[Page]) -> Iterator[tuple[float, SearchEntry]]:
    """Routes, settings, jobs and services. A table is found as its page."""
    listed = {page.id for page in pages}
    for part in corpus.code.application:
        kind, place = part.label.lower(), part.declared
        is_listed = PART_PAGES[kind] in listed
        if not (is_listed and kind == "table"):
            address = (
                part_address(part.id) if is_listed else source_address(place.path, (place.start, place.start))
            )
            title = _cut(part.name, _LONGEST_TITLE)
            yield (
                _PART_WEIGHT,
                SearchEntry(
                    kind,
                    title,
                    visible(str(place)),
                    address,
                    title,
                    kind,
                    part.details().get("description", ""),
                ),
            )


def _files(corpus: Corpus, outline: Outline) -> Iterator[tuple[float, SearchEntry]]:
    found_as_pages = set(outline.team_pages)
    for path, file in corpus.snapshot.files.items():
        text = file.text[:_LONGEST_TEXT] if file.role == "doc" and path not in found_as_pages else ""
        entry = SearchEntry("file", visible(path), "", source_address(path), _stem(path), path, text)
        yield _weight(corpus, outline, path, path), entry


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _cut(text: str, length: int) -> str:
    text = visible(" ".join(text[: 2 * length].split()))
    return text if len(text) <= length else text[: length - 1] + "…"
