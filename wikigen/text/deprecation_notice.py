"""Whether a doc comment says that its own code is deprecated, rather than some other code."""

import re

_NOTICE = re.compile(r"\A\W*(?i:deprecated)\b|^\s*(?:Deprecated:|@deprecated\b)", re.MULTILINE)


def says_deprecated(doc: str) -> bool:
    return bool(_NOTICE.search(doc))
