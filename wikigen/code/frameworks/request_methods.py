"""Which methods a JavaScript handler serves, where it gets all and tells them apart itself."""

import re

from wikigen.code.application.route_names import METHODS

_NAMED = re.compile(rf"""["'`]((?i:{"|".join(METHODS)}))["'`]""")
_COMMENT = re.compile(r"^\s*//.*|^\s*/\*(?s:.*?)\*/", re.MULTILINE)
_METHOD = r"(?:\b(?:_?req|request)\??\.|(?<![\w.]))method\b(?:\??\.to\w+Case\(\))?"
_TEST = re.compile(
    rf"{_METHOD}\s*(?P<sign>[=!])==?\s*{_NAMED.pattern}"
    rf"|(?P<negated>!?)\[[^\[\]]*\]\.includes\({_METHOD}"
    rf"|switch\s*\({_METHOD}\)"
)
_CASE = re.compile(rf"\bcase\s*{_NAMED.pattern}")
_REFUSAL = re.compile(r"\b405\b|(?i:not[ _]?(allowed|supported)|unsupported)")
_LEAVING = re.compile(r"\b(return|throw)\b")


def methods_of(source: str) -> list[str]:
    """Those that it names, and `ANY` if it goes on to serve the others."""
    text = _COMMENT.sub("", source)
    tests = list(_TEST.finditer(text))
    named, is_closed = [], bool(_REFUSAL.search(text))
    for test in tests:
        branch, rest = _split(text, test.start())
        if test["sign"] == "!" or test["negated"]:
            if _LEAVING.search(branch) or _REFUSAL.search(branch):
                named += _NAMED.findall(test[0])
                is_closed = True
            continue
        named += _CASE.findall(branch + rest) if test[0].startswith("switch") else _NAMED.findall(test[0])
        if test is tests[-1] and not re.search(r"\w\(", rest) and "default:" not in branch:
            is_closed = True
    methods = [each.upper() for each in named]
    return list(dict.fromkeys(methods if methods and is_closed else [*methods, "ANY"]))


def _split(text: str, position: int) -> tuple[str, str]:
    """The branch that begins on this line, and what follows it in its function, by their indentation."""
    first, *lines = text[text.rfind("\n", 0, position) + 1 :].split("\n")
    indent = len(first) - len(first.lstrip())
    depths = [len(each) - len(each.lstrip()) if each.strip() else indent + 1 for each in lines]
    end = next((number for number, depth in enumerate(depths) if depth <= indent), len(lines))
    last = next((number for number, depth in enumerate(depths) if depth < max(indent, 1)), len(lines))
    return "\n".join([first, *lines[:end]]), "\n".join(lines[end:last])
