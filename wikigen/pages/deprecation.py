"""The code that says of itself that it is on its way out, and so is no place to start."""

import re
from collections.abc import Iterable, Sequence

from wikigen.model.code import Symbol
from wikigen.model.corpus import Corpus
from wikigen.text.deprecation_notice import says_deprecated

_ATTRIBUTE = re.compile(r"\s*(?:@|#\[)")
_MARK = re.compile(r"\s*(?:@(?:\w+\.)*|#\[)[Dd]eprecated\b")
_LONE_MARK = re.compile(_MARK.pattern + r"(?:\(.*\))?\]?\s*$")
# A line that ends in a bracket has ended the call, so what follows is another warning.
_WARNING = r"(?m)^{indent}(?:warnings\.)?warn\((?:.*(?<!\))\n){{0,5}}?.*DeprecationWarning"


def deprecated_code(corpus: Corpus, paths: Iterable[str]) -> set[str]:
    """Modules, classes and functions, each with all that is in it."""
    found: set[str] = set()
    for path in paths:
        text = corpus.snapshot.files[path].text
        if "deprecat" not in text.lower():
            continue
        lines, symbols = text.split("\n"), corpus.code.by_path[path]
        marked = {one.id for one in symbols if _is_marked(one, lines)}
        marked |= {one.parent or "" for one in symbols if one.id in marked and one.name == "__init__"}
        outer = [one for one in symbols if one.id in marked]
        found.update(
            one.id for one in symbols if any(each.start <= one.start <= one.end <= each.end for each in outer)
        )
    return found


def _is_marked(symbol: Symbol, lines: Sequence[str]) -> bool:
    if says_deprecated(symbol.doc):
        return True
    own = lines[symbol.start - 1 : symbol.end]
    for line in () if symbol.is_file else own:
        if _MARK.match(line):
            return True
        if not _ATTRIBUTE.match(line):
            break
    if symbol.start > 1 and _LONE_MARK.match(lines[symbol.start - 2]):
        return True
    if symbol.language != "Python" or not own:
        return False
    # A warning that stands under a condition is about one way to call it.
    indent = "" if symbol.is_file else " " * (len(own[0]) - len(own[0].lstrip()) + 4)
    return bool(re.search(_WARNING.format(indent=indent), "\n".join(own)))
