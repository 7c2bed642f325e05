"""The few words that are embedded in place of a symbol, a piece of evidence or a page.

Embedding is the slowest part of a build, and its cost is by the token. Each bracket, backtick and
underscore is a token that means nothing to the model, so a card holds plain words only.
"""

import re

from wikigen.model.code import Symbol
from wikigen.model.evidence import Evidence, Passage
from wikigen.model.ids import NodeId
from wikigen.model.pages import Page

_EVIDENCE_WORDS = 42
_SYMBOL_WORDS = 24
_PAGE_WORDS = 32
_EXCERPT_WORDS = 60
_DOC_WORDS = 10
_MOST_CARDS = 4
_MODULE_NAMES = 10
_EMPTY_PARTS = ("src", "lib", "index", "mod", "__init__")
_NEAR_THE_START = 200
_FIRST_CARD = 300  # characters
_WORTH_A_CARD = 0.2  # the probability that a passage gives a reason
_CHARACTERS_OF_A_WORD = 8  # bounds a card in a script without spaces

_NOISE = re.compile(
    r"""(?xm) https?://\S+ | \b(?=[a-f]*\d)[0-9a-f]{7,}\b | \#\d+ | :(?:issue|pr|gh\w*):`[^`\n]*`
    | :[\w-]+:(?=`) | \[redacted\]
    | ^[ ]*[A-Za-z-]+-(?:[Bb]y|Id|on):.* | ^Merge[ ](?:pull[ ]request|branch|remote).*
    """
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PLAIN_WORD = re.compile(r"[^\W_]+(?:'[a-z]{1,2}\b)?(?:\.(?=\s))?")
_SYNTAX = re.compile(r"\b(?:def|class|func|function|fn|pub|public|self|cls|const|void|None|str|string)\b")


def symbol_card(symbol: Symbol) -> str:
    name = symbol.node_id.name
    summary = symbol.doc.partition("\n\n")[0]
    signature = _SYNTAX.sub("", symbol.signature.replace(symbol.name, "", 1))
    return _plain(f"{name}. {summary or signature}", _SYMBOL_WORDS)


def module_card(symbols: list[Symbol]) -> str:
    """A file's card; `symbols` starts with its module. Few files have a doc, so their names are added."""
    module, *members = symbols
    folders = [part for part in module.path.rpartition(".")[0].split("/")[-3:] if part not in _EMPTY_PARTS]
    members.sort(key=lambda symbol: (not symbol.public, symbol.start - symbol.end, symbol.id))
    names = " ".join(symbol.name for symbol in members[:_MODULE_NAMES])
    return _plain(f"{' '.join(folders)}. {module.doc[:120]} {names}", _PAGE_WORDS)


def evidence_cards(item: Evidence, symbol: Symbol | None = None) -> tuple[str, ...]:
    """One for the text's opening, and one for each later passage that may give a reason.

    A question tells what was done and asks for the reason, so each card begins with what it is about.
    `symbol` is the code that a comment stands in.
    """
    title = NodeId.parse(item.about[0]).short if item.traits.is_comment and item.about else item.title
    if symbol and symbol.doc[:30] not in item.text and item.kind == "comment":
        title = f"{title}. {_plain(symbol.doc.partition('.')[0], _DOC_WORDS)}"
    is_repeated = item.kind == "changelog" or title[:30] in item.text[:_NEAR_THE_START]
    first = _plain(item.text if is_repeated else f"{title}. {item.text}", _EVIDENCE_WORDS)
    later = [item.quote(passage) for passage in likely_passages(item) if not _is_in_first_card(passage)]
    if item.traits.is_record or item.kind == "design":
        # Records and design documents are few and answer many questions, however they are worded.
        later += [part for part in item.text.split("\n\n")[1:] if _is_prose(part)]
    subject = _plain(title, _DOC_WORDS)
    cards = (_plain(f"{subject}. {part}", _EVIDENCE_WORDS) for part in later)
    return tuple(dict.fromkeys([first, *cards]))[:_MOST_CARDS]


def likely_passages(item: Evidence) -> list[Passage]:
    """Those that are worth the time of a card, the likeliest first."""
    likely = (passage for passage in item.passages if passage.gives_reason >= _WORTH_A_CARD)
    return sorted(likely, key=lambda passage: -passage.gives_reason)


def excerpt_card(name: str, text: str) -> str:
    """For lines of code that are read beside a question."""
    return _plain(f"{name}. {_SYNTAX.sub('', text)}", _EXCERPT_WORDS)


def page_cards(page: Page) -> tuple[str, ...]:
    """A page in a model's words has a sentence on each line, and more to say than one card holds."""
    lines = [line for line in page.summary.split("\n") if line.strip()]
    first = _plain(f"{page.title}. {page.summary}", _PAGE_WORDS)
    if len(lines) <= 3 and page.kind == "decision":
        return (first,)
    rest = (_plain(" ".join(lines[start : start + 2]), _PAGE_WORDS) for start in range(1, len(lines), 2))
    return tuple(dict.fromkeys([first, *rest]))[:_MOST_CARDS]


def _is_in_first_card(passage: Passage) -> bool:
    return passage.end <= _FIRST_CARD or passage.start <= _FIRST_CARD // 4


def _is_prose(paragraph: str) -> bool:
    return len(paragraph.split()) >= _SYMBOL_WORDS // 2 and not paragraph.startswith(("  ", "```"))


def _plain(text: str, count: int) -> str:
    spaced = _HUMP.sub(" ", _NOISE.sub(" ", text[: 30 * count]))
    return " ".join(_PLAIN_WORD.findall(spaced)[:count])[: _CHARACTERS_OF_A_WORD * count]
