"""The running text in a piece of code, and the code without it.

A source may begin or end anywhere in a file, so its comments are found by their markers and not parsed.
"""

import re

_COMMENT = re.compile(r'"""[\s\S]*?(?:"""|\Z)|/\*[\s\S]*?(?:\*/|\Z)|(?<!\S)(?://|#(?![\w\[!])).*')


def comments_of(code: str) -> str:
    """Comments on consecutive lines make one paragraph."""
    text, end = "", 0
    for found in _COMMENT.finditer(code):
        text += ("\n\n" if code[end : found.start()].strip() else "\n") + found[0]
        end = found.end()
    return text.strip()


def without_comments(code: str) -> str:
    return _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), code)
