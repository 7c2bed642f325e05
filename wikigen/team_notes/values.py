"""The values in some lines of code, to tell whether what a note explains is still there."""

import re

from wikigen.text.code_lines import STRING, without_line_comments

# A minus or a point belongs to the number unless it follows an operand, as in `f(x)-1`.
_NUMBER = r"(?:(?<![\w.)\]])-?\.?|(?<![\w.]))\d[\w.]*"
_OTHER = rf"(?P<other>{_NUMBER}|\b(?:[Tt]rue|[Ff]alse)\b|(?<=\s)(?:[<>]=?|[=!]==?)(?=\s))"
_VALUE = re.compile(rf"(?P<string>{STRING.pattern})|{_OTHER}")


def values_in(code: str, path: str) -> str:
    """Its numbers, strings, truth values and comparisons. Names, comments and layout make no difference."""
    found = _VALUE.finditer(without_line_comments(code, path))
    # Strings run on, because a long one may have been broken in two.
    return "".join(
        one["string"][1:-1] if one["string"] else f"\n{one['other'].replace('_', '')}\n" for one in found
    )
