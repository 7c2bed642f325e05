"""Headers that several files repeat. They speak of the project, and not of the file that they stand in."""

import re
from collections.abc import Iterable

from wikigen.model import grouped
from wikigen.pages.quotes import FileExcerpt
from wikigen.pages.subsystems import stem_of

# Short words are left out, since copies drift apart in those first.
_WORD = re.compile(r"\w{3,}")
_MOST_COMPARED = 25  # words


def shared_headers(docs: Iterable[FileExcerpt]) -> dict[str, list[str]]:
    """By each module whose doc is not about it, all those whose docs open with the same words.

    Such a doc may still be about a module that it names, or about namesakes in several folders.
    """
    found: dict[str, list[str]] = {}
    for words, paths in grouped((_opening(doc.text), doc.path) for doc in docs).items():
        if words and len(set(map(stem_of, paths))) > 1:
            found |= {path: paths for path in paths if stem_of(path).lower() not in words[:3]}
    return found


def _opening(doc: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(doc.lower())[:_MOST_COMPARED])
