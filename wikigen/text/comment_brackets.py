"""The brackets of comments in markup and in the rarer languages, which are no part of what they say."""

import re

# What stands in `<!-- -->` would otherwise be passed over, as the hints in a pull request's template are.
_BRACKETS = re.compile(
    r"""(?: <!--|<%(?:--|\#)|\{\{-?\s?(?:!-*|/\*|--)|\{[-\#]|\(\*+|--\[=*\[|<\#|\#[=|]|/\*(?!\s*\*) )\s*
    (.*?)
    (?: -->|(?:--)?%>|(?:--|\*/\s?-?)?\}\}|[-\#]\}|\*\)|\]=*\]|\#>|[=|]\#|\*/ )""",
    re.DOTALL | re.VERBOSE,
)


def without_brackets(comment: str) -> tuple[int, str]:
    """How many lines down its words start, and those words as they are written."""
    found = _BRACKETS.fullmatch(comment.rstrip())
    return (comment.count("\n", 0, found.start(1)), found[1].rstrip()) if found else (0, comment.rstrip())
