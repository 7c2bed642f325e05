"""What is indexed: the words of each record, and the short cards that stand for its meaning."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from wikigen.index.embedding_text import evidence_cards, likely_passages, module_card, page_cards, symbol_card
from wikigen.model import LIMIT_MET
from wikigen.model.code import CodeGraph, Symbol
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Evidence
from wikigen.model.files import Snapshot, SourceFile
from wikigen.model.pages import Page

Group = Literal["evidence", "code", "page"]

WINDOW_LINES = 60  # a file without symbols is searched in pieces of this size
_MOST_CHARACTERS = 40_000
_CONTEXT_LINES = 25
# Embedding is the slowest part of a build, so the number of cards is limited.
_MOST_SYMBOL_CARDS = 15_000
_MOST_EVIDENCE_CARDS = 15_000
_FEWEST_WORDS = 16


@dataclass(frozen=True, slots=True)
class IndexDocument:
    group: Group
    key: str  # the id of the evidence, symbol or page; for a piece of a file, `path:first line`
    title: str
    text: str
    context: str = ""  # the code that evidence speaks of: a commit's diff, the lines under a comment
    cards: tuple[str, ...] = ()


def code_entries(snapshot: Snapshot, code: CodeGraph, warnings: list[str]) -> Iterator[IndexDocument]:
    product = [symbol for symbol in code.symbols.values() if snapshot.files[symbol.path].role == "product"]
    product.sort(key=lambda symbol: (not symbol.doc, not symbol.public, symbol.start - symbol.end, symbol.id))
    warnings += _past_limit(len(product), _MOST_SYMBOL_CARDS, "symbols", "best documented")
    carded = {symbol.id for symbol in product[:_MOST_SYMBOL_CARDS]}
    for path, file in snapshot.files.items():
        if symbols := code.by_path.get(path):
            for symbol, text in _own_texts(file, symbols):
                cards = (symbol_card(symbol),) if symbol.id in carded else ()
                if not symbol.is_definition and file.role == "product":
                    cards = (module_card(symbols),)
                yield IndexDocument("code", symbol.id, symbol.id, text[:_MOST_CHARACTERS], cards=cards)
        else:
            lines = file.text.split("\n")
            for start in range(0, len(lines), WINDOW_LINES):
                text = "\n".join(lines[start : start + WINDOW_LINES])
                yield IndexDocument("code", f"{path}:{start + 1}", path, text[:_MOST_CHARACTERS])


def evidence_entries(corpus: Corpus, warnings: list[str]) -> Iterator[IndexDocument]:
    evidence = corpus.knowledge.evidence.values()
    worthy = sorted((item for item in evidence if _can_answer(item, corpus)), key=_most_explaining)
    warnings += _past_limit(len(worthy), _MOST_EVIDENCE_CARDS, "texts", "most explaining")
    carded = {item.id for item in worthy[:_MOST_EVIDENCE_CARDS]}
    lines = {path: corpus.snapshot.files[path].text.split("\n") for path in corpus.knowledge.by_span_path}
    for item in evidence:
        symbol = corpus.code.symbols.get(item.about[0]) if item.about else None
        cards = evidence_cards(item, symbol) if item.id in carded else ()
        context = _context(item, corpus, lines)[:_MOST_CHARACTERS]
        yield IndexDocument("evidence", item.id, item.title, item.text[:_MOST_CHARACTERS], context, cards)


def page_entries(pages: list[Page]) -> Iterator[IndexDocument]:
    for page in pages:
        yield IndexDocument("page", page.id, page.title, page.summary, cards=page_cards(page))


def _past_limit(count: int, most: int, noun: str, chosen: str) -> list[str]:
    warning = (
        f"Of {count:,} {noun}, the {most:,} {chosen} have vectors, and the rest are found by keywords only; "
        "`exclude` or --path narrows the wiki."
    )
    return [LIMIT_MET + warning] if count > most else []


def _own_texts(file: SourceFile, symbols: list[Symbol]) -> Iterator[tuple[Symbol, str]]:
    """Each line counts once, for the innermost symbol around it."""
    lines = file.text.split("\n")
    for symbol in sorted(symbols, key=lambda symbol: (symbol.end - symbol.start, -len(symbol.id))):
        own = lines[symbol.start - 1 : symbol.end]
        lines[symbol.start - 1 : symbol.end] = [""] * len(own)
        text = "\n".join(filter(None, own))
        yield symbol, text if symbol.doc[:30] in text else f"{symbol.doc}\n{text}"


def _can_answer(item: Evidence, corpus: Corpus) -> bool:
    commit = corpus.history.commits.get(item.id)
    if commit and commit.bot:
        return False
    if item.reason or likely_passages(item) or item.traits.is_record:
        return True
    # A message of some length often explains without any word that says so.
    return not item.traits.only_describes and len(item.text.split()) >= _FEWEST_WORDS


def _most_explaining(item: Evidence) -> tuple[float, str]:
    return -item.strength, item.id


def _context(item: Evidence, corpus: Corpus, lines: dict[str, list[str]]) -> str:
    if commit := corpus.history.commits.get(item.id):
        paths = " ".join(change.path for change in commit.changes[:_CONTEXT_LINES])
        return "" if commit.bot else f"{paths}\n{commit.diff_text}"
    spans = item.spans[:3] if item.traits.is_comment or item.target else ()
    code = [line for span in spans for line in lines[span.path][span.start - 1 : span.end][:_CONTEXT_LINES]]
    return "\n".join([*item.about[:_CONTEXT_LINES], *code])
