"""Headers that several files repeat. They speak of the project, and not of the file that they stand in."""

import re
from collections.abc import Iterable

from wikigen.model import grouped
from wikigen.model.code import Symbol
from wikigen.pages.subsystems import stem_of

# Short words are left out, since copies drift apart in those first.
_WORD = re.compile(r"\w{3,}")
_LONGEST_OPENING = 400  # characters
_MOST_COMPARED = 25  # words


def shared_headers(modules: Iterable[Symbol]) -> dict[str, list[str]]:
    """By each module whose doc is not about it, all those whose docs open with the same words.

    Such a doc may still be about a module that it names, or about namesakes in several folders.
    """
    found: dict[str, list[str]] = {}
    for words, paths in grouped((_opening(one.doc), one.path) for one in modules if one.doc).items():
        if words and len(set(map(stem_of, paths))) > 1:
            found |= {path: paths for path in paths if stem_of(path).lower() not in words[:3]}
    return found


def _opening(doc: str) -> tuple[str, ...]:
    paragraph = doc.strip()[:_LONGEST_OPENING].partition("\n\n")[0]
    return tuple(_WORD.findall(paragraph.lower())[:_MOST_COMPARED])
