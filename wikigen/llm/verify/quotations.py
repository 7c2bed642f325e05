"""Whether the lines that a model quotes in support of a sentence are in its sources, and bear on it."""

import re
from collections.abc import Iterable, Sequence

from wikigen.llm.verify.clauses import ParsedText

_MARKER = re.compile(r"(?m)^[ \t]*(?://+!?|#+:?|/?\*+|>)")
_IGNORED = re.compile(r"[\s`'\"‘’“”*\\]+")
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?|\n")
_FEWEST_CHARACTERS = 6  # Anything shorter is found in any source.
_LEAST_SHARED = 2  # content words


def is_quoted_from(quote: str, text: str) -> bool:
    """Layout, comment markers and quotation marks may differ, and lines may be left out."""
    pieces = [_squeezed(piece).rstrip(".,;") for piece in _ELLIPSIS.split(quote)]
    if sum(map(len, pieces)) < _FEWEST_CHARACTERS:
        return False
    # A model that joins the lines of a comment may keep their markers or drop them.
    return _in_order(pieces, _squeezed(text)) or _in_order(pieces, _IGNORED.sub("", text).lower())


def bears_on(quotes: Sequence[str], sentence: str) -> bool:
    """Any line of a source can be quoted, so the quotation must share words with the sentence."""
    quoted, words = ParsedText("\n\n".join(quotes)), ParsedText(sentence).claiming
    return len({word.lower for word in words if quoted.has(word)}) >= min(_LEAST_SHARED, len(words))


def _in_order(pieces: Iterable[str], text: str) -> bool:
    position = 0
    for piece in pieces:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return True


def _squeezed(text: str) -> str:
    return _IGNORED.sub("", _MARKER.sub("", text)).lower()
