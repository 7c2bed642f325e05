"""What a text refers to, as far as the text alone tells."""

import re
from collections.abc import Iterable

from msgspec import Struct

from wikigen.git.forge import Forge, Mention
from wikigen.text.resolver import possible_names

_COMMIT_ID = re.compile(r"(?<![\w#.-])(?=[0-9]*[a-f]|\d{7}\b)[0-9a-f]{7,64}(?![\w-])", re.ASCII)
_ADR_NUMBER = re.compile(r"\bADR[ _#-]{0,2}(\d{1,5})\b", re.ASCII | re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[!#-&*-;=?-Z_a-z~]{1,500}")
_FIXED_BY = re.compile(
    r"(?i)\b(?:fixed|resolved|closed|implemented|addressed|landed|merged|done|applied)(?: this)? "
    r"(?:by|in|via|with|as) (?:commit |PR )?(\S+)"
)
_NOT_PLAIN = re.compile(r"[0-9`_/#(]|\.\w|::|[a-z][A-Z]", re.ASCII)
_TICKET_WORD = re.compile(r"(?i)(?<![a-z])(?:PR|MR|pull request|issue|merged?|revert(?:ed|s)?) ?\Z")


class Pointers(Struct, frozen=True, omit_defaults=True, gc=False):
    names: tuple[str, ...] = ()  # words that may name a file or a symbol
    tickets: tuple[str, ...] = ()  # refs, in lower case
    commits: tuple[str, ...] = ()  # words that may be commit ids
    adrs: tuple[int, ...] = ()
    addresses: tuple[str, ...] = ()
    fixed_by: tuple[
        str, ...
    ] = ()  # those of the tickets and commits that are said to have settled the thread


def pointers_in(texts: Iterable[str], forge: Forge, is_chat: bool = False) -> Pointers:
    text = "\n".join(texts)
    tickets = [item.ref.lower() for item in forge.mentions(text) if not is_chat or _is_plain(item, text)]
    fixers = " ".join(_FIXED_BY.findall(text))
    return Pointers(
        names=possible_names(text),
        tickets=distinct(tickets),
        commits=distinct(_COMMIT_ID.findall(text)),
        adrs=tuple(dict.fromkeys(map(int, _ADR_NUMBER.findall(text)))),
        addresses=addresses_in(text),
        fixed_by=distinct((item.ref.lower() for item in forge.mentions(fixers)), _COMMIT_ID.findall(fixers)),
    )


def may_point(text: str) -> bool:
    """A quick look: plain prose has nothing that `pointers_in` could find."""
    return bool(_NOT_PLAIN.search(text))


def addresses_in(text: str) -> tuple[str, ...]:
    return distinct(address.rstrip(".,;:!?*_/") for address in _ADDRESS.findall(text))


def distinct(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


def _is_plain(mention: Mention, text: str) -> bool:
    """In chat, a bare #12 is as often an order, a room or a place in a list."""
    is_bare = text[mention.start] == "#"
    return (
        not is_bare
        or mention.closes
        or bool(_TICKET_WORD.search(text, max(0, mention.start - 16), mention.start))
    )
