"""What a text refers to, as far as the text alone tells."""

import re

from wikigen.git.forge import Forge, Mention
from wikigen.model import distinct
from wikigen.model.evidence import References
from wikigen.text.resolver import adr_numbers, possible_names

ADVISORY = re.compile(r"\b(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})\b")
_COMMIT_ID = re.compile(r"(?<![\w#.-])(?=[0-9]*[a-f]|\d{7}\b)[0-9a-f]{7,64}(?![\w-])", re.ASCII)
_ADDRESS = re.compile(r"https?://[!#-&*-;=?-Z_a-z~]{1,500}")
_FIXED_BY = re.compile(
    r"(?i)\b(?:fixed|resolved|closed|implemented|addressed|landed|merged|done|applied)(?: this)? "
    r"(?:by|in|via|with|as) (?:commit |PR |MR |merge request )?(\S+)"
)
_NOT_PLAIN = re.compile(r"[0-9`_/#(]|\.\w|::|[a-z][A-Z]", re.ASCII)
_TICKET_WORD = re.compile(r"(?i)(?<![a-z])(?:PR|MR|pull request|issue|merged?|revert(?:ed|s)?) ?\Z")


def references_in(text: str, forge: Forge, is_chat: bool = False) -> References:
    names = possible_names(text)
    addresses = distinct(address.rstrip(".,;:!?*_/") for address in _ADDRESS.findall(text))
    if not re.search(r"\d", text):  # Tickets, commits and ADRs all have digits.
        return References(names, addresses=addresses)
    mentions = [item for item in forge.mentions(text) if not is_chat or _is_ticket_in_chat(item, text)]
    fixers = " ".join(_FIXED_BY.findall(text))
    return References(
        names,
        tickets=distinct(item.ref for item in mentions),
        merges=distinct(item.ref for item in mentions if item.merges),
        closes=distinct(item.ref for item in mentions if item.closes),
        commits=distinct(_COMMIT_ID.findall(text)),
        adrs=adr_numbers(text),
        addresses=addresses,
        fixed_by=distinct((item.ref for item in forge.mentions(fixers)), _COMMIT_ID.findall(fixers))
        if fixers
        else (),
    )


def may_refer(text: str) -> bool:
    """A quick test. Plain prose has nothing that `references_in` could find."""
    return bool(_NOT_PLAIN.search(text))


def _is_ticket_in_chat(mention: Mention, text: str) -> bool:
    """In chat, a bare #12 is as often an order, a room or a place in a list."""
    if text[mention.start] != "#" or mention.closes:
        return True
    return bool(_TICKET_WORD.search(text, max(0, mention.start - 16), mention.start))
