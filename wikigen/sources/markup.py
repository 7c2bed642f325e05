"""Titles and field values without their inline markup."""

import re

MAX_TITLE = 140
_MAX_READ = 1000

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            r"<!--.*?-->|!\[[^\]]*\]\((?:\([^()]*\)|[^)])*+\)|\{[#:][^}]*\}"
            r"|</?(?:a|b|i|br|em|img|span|strong|code|sup|p)\b[^>]*>",
            "",
        ),
        (r"\[([^\]]*)\](?:\((?:\([^()]*\)|[^)])*+\)|\[[^\]]*\])", r"\1"),
        (r"(?:xref:|link:|https?://)[^\s\[]*\[([^\]]+)\]", r"\1"),
        (r"`([^`<]+?)\s*<[^>]*>`_{0,2}", r"`\1`"),
        (r":[\w:]+:`[~!]?", "`"),
        (r"(?<![\w`])(\*{1,2}|_)(?=[^\s_])([^`]*?\S)\1(?![\w`])", r"\2"),
        (r"`+_?(?!\w)|`+|\*\*", ""),
        (r"\\(?=[^\w\s]|_)", ""),
    )
]


def plain(text: str) -> str:
    """On one line, with links as their labels and without emphasis or backticks."""
    text = " ".join(text[:_MAX_READ].split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def shortened(title: str) -> str:
    if len(title) <= MAX_TITLE:
        return title
    return title[: max(title.rfind(" ", 0, MAX_TITLE), MAX_TITLE // 2)].rstrip(",;: ") + "…"


def slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:80]
