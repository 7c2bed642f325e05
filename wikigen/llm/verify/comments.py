"""The running text in a piece of code, and the code without it.

A source may begin or end anywhere in a file, so its comments are found by their markers and not parsed.
"""

import re

_COMMENT = re.compile(r'"""[\s\S]*?(?:"""|\Z)|/\*[\s\S]*?(?:\*/|\Z)|(?<!\S)(?://|#(?![\w\[!])).*')
_SHORT = 240  # characters


def comments_of(code: str) -> str:
    """Comments on consecutive lines make one paragraph."""
    text, end = "", 0
    for found in _COMMENT.finditer(code):
        text += ("\n\n" if code[end : found.start()].strip() else "\n") + found[0]
        end = found.end()
    return text.strip()


def with_short_comments(code: str) -> str:
    """Long docstrings and block comments keep only their first lines and their closing marks."""

    def short(found: re.Match[str]) -> str:
        opening, _, _ = found[0][:_SHORT].rpartition("\n")
        return (
            f"{opening} ... {found[0][-3:].strip()}" if opening and len(found[0]) > 2 * _SHORT else found[0]
        )

    return _COMMENT.sub(short, code)


def without_comments(code: str) -> str:
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), code)
