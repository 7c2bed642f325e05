"""What a guide says in words: the items of its lists, and the steps for which it gives no command."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wikigen.text.sentences import sentences

_ITEM = re.compile(
    r"(?m)^(?P<margin>[ \t]*)(?:[-*+]|\d{1,2}[.)]|#\.) +"
    r"(?P<words>\S.*(?:\n(?![ \t]*(?:[-*+] |\d{1,2}[.)] |#\. |```|~~~))[ \t]*\S.*)*)"
)
_INSTRUCTS = re.compile(
    r"[*_\[]*(?:(?:first|next|then|now|finally|afterwards|also|please),? |to [^,.]{1,50}, )?"
    r"(?:you(?:['’]ll| will)? (?:also )?(?:need to|must|have to) )?"
    r"(?:create|install|copy|rename|activate|set ?up|set|configure|edit|download|clone|generate|initiali[sz]e"
    r"|start|visit|open|browse|log ?in|make sure|ensure)\b",
    re.IGNORECASE,
)
_IS_OF_A_CHANGE = re.compile(
    r"\b(?:pull request|prs?|issues?|branch|commits?|changes?|changelog|playing|coding|hacking)\b", re.I
)


class ListItem(NamedTuple):
    start: int
    end: int  # of its own words
    after: int  # where all that is indented beneath it ends


def list_items(body: str, prose: str) -> list[ListItem]:
    """`prose` is the body with its blocks of code blanked."""
    items = []
    for found in _ITEM.finditer(prose):
        margin = len(found["margin"])
        outside = re.compile(rf"(?m)^[ \t]{{0,{margin}}}(?!::|```|~~~)\S").search(prose, found.end())
        items.append(ListItem(*found.span("words"), outside.start() if outside else len(body)))
    return items


def instructions(prose: str, items: Sequence[ListItem], typed: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Where the steps stand that have no command. `typed` has the start of each command, in order."""
    found = [(item.start, item.end, item.after) for item in items]
    told = sentences(prose)
    for sentence, following in zip(told, [*told[1:], None], strict=False):
        if not any(item.start <= sentence.end <= item.after for item in items):
            # The sentence before a block is that block's lead.
            found.append((sentence.start, sentence.end, following.start if following else len(prose)))
    for start, end, after in found:
        words = prose[start:end].rstrip()
        is_bare = not any(start <= at < after for at in typed) and not words.endswith(":")
        if is_bare and _INSTRUCTS.match(words) and not _IS_OF_A_CHANGE.search(words):
            yield start, start + len(words)
