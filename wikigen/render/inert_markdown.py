"""Mined text in Markdown that another program shows: a comment on a forge, or a hover in an editor.

A forge looks for mentions and references after it has read the escapes, so a backslash does not stop one.
It leaves code spans alone, so whatever may be one is set as code.
"""

import re
from itertools import groupby

from wikigen.model.pages import Link
from wikigen.render.markup import markdown_of, markdown_target, visible

# A name in backticks, or a run of characters that mean nothing to Markdown inside a code span.
_WORD = re.compile(r"`([\w.:/=()@#$-]{1,80})`|([^\s`<>\[\]()*|\\{}\"'“”,;]+)")
_REFERENCE = re.compile(
    r"@|[#!$&%^]\w|[$~]|://|(?i:www\.|mailto:|xmpp:|gh-\d)"  # people, tickets, mathematics and addresses
    r"|[A-Z][A-Z0-9_]-\d|[a-z]:\d|[0-9a-f]{7}"  # keys of trackers, GitLab's `issue:1`, and commits
    r"|:[\w+-]{1,40}:"  # emoji
)
_WEB_ADDRESS = re.compile(r"https?://[\w.~:/?#@!$&()*+,;=%-]{1,500}", re.ASCII)
_ITEM_START = re.compile(r"^(\d+)([.)])|^([-/])")  # A slash starts a command on GitLab.


def inert_text(text: str) -> str:
    """On one line, and shown as it is written."""
    pieces = groupby(_pieces(" ".join(visible(text).split())), key=lambda piece: piece[1])
    joined = (("".join(piece for piece, _ in group), is_code) for is_code, group in pieces)
    markdown = "".join(f"`{piece}`" if is_code else markdown_of(piece, "") for piece, is_code in joined)
    return _ITEM_START.sub(lambda start: f"{start[1] or ''}\\{start[2] or start[3]}", markdown)


def inert_code(name: str) -> str:
    """A path or a name. One that could end a code span is written as text."""
    span = markdown_of(Link(name, "", code=True), "")
    return span if span.startswith("`") else inert_text(name)


def inert_link(text: str, url: str | None) -> str:
    """Only the text, unless the address is plainly one of the web. An import may hold any address."""
    if not (url and _WEB_ADDRESS.fullmatch(url)):
        return inert_text(text)
    return f"[{inert_text(text)}]({markdown_target(url, '')})"


def _pieces(text: str) -> list[tuple[str, bool]]:
    """Each with whether it is to be set as code."""
    pieces, done = [], 0
    for word in _WORD.finditer(text):
        if word[1] or _REFERENCE.search(word[2]):
            code = word[1] or word[2].rstrip(".")
            pieces += [(text[done : word.start()], False), (code, True)]
            done = word.end() if word[1] else word.start() + len(code)
    return [piece for piece in (*pieces, (text[done:], False)) if piece[0]]
