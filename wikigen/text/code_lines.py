"""Comments and strings in lines of code, where no parse of their file is at hand."""

import re

STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`""")
# A line that is only a comment. `#include` and `*args` are code.
COMMENT_LINE = re.compile(r"\s*(?:#(?!\S{2})|//|/\*|\*(?:\s|/|$)|--\s)")
_IN_PYTHON = re.compile(rf"({STRING.pattern})|#.*")  # There, `//` divides.
_ELSEWHERE = re.compile(rf"({STRING.pattern})|(?<!\S)(?:#(?!\S)|//).*")


def without_line_comments(code: str, path: str) -> str:
    """Leaves out from each `#` or `//` to the end of its line, unless the mark is inside a string."""
    return (_IN_PYTHON if path.endswith((".py", ".pyi")) else _ELSEWHERE).sub(r"\1", code)
