"""Claims of a default value, tested against the values that the code gives that name."""

import re

from wikigen.llm.verify.clauses import ParsedText
from wikigen.llm.verify.comments import without_comments

_VALUE = r"[Tt]rue|[Ff]alse|\d+(?:\.\d+)?"
_GIVEN = re.compile(
    rf"\b(?P<name>\w+)(?:(?:: [\w\[\]|. ]+?)? ?(?::?=|\|\||\?\?|or|:)|[\"'] ?[,:]|[\"']\] =) ?"
    rf"(?P<value>{_VALUE})(?= *(?:[,;)}}]|$))",
    re.MULTILINE,
)
_STATED = re.compile(rf"(?<![\w.])(?:{_VALUE})(?!\w|\.\d| (?:minutes|hours|days|seconds|[KMG]i?B)\b)")
_NAMED = re.compile(
    r"`(?P<name>\w+)`(?: \w+)? (?:defaults to|is by default) `[\"']?(?P<value>[^`\"']+)[\"']?`"
)
_NOTHING = ("None", "null", "nil", "undefined")
_CLAUSE_END = re.compile(r"[;:] |, (?!which)| (?:and|but|so|while|whereas|unless|if|when) ")
_SWITCHES = re.compile(r"(?<=` is )(?:(enabled|on)|disabled|off)(?= by default)")


def wrong_default(sentence: str, code: str) -> str | None:
    code = without_comments(code)
    for stated_as in _NAMED.finditer(sentence):
        # A parameter that defaults to nothing often gets its real default in the body.
        parameter = rf"[(,]\s*{stated_as['name']}(?:: [^=,\n]+)? ?= ?([\w.]+|\"[^\"]*\"|'[^']*')(?=\s*[,)])"
        values = [value for value in re.findall(parameter, code) if value != stated_as["name"]]
        is_open = any(value.isupper() or value in _NOTHING or "." in value for value in values)
        if values and not is_open and not any(stated_as["value"].lower() in one.lower() for one in values):
            return f"in the code, {stated_as['name']} is {values[0]}"
    given = [
        (set(ParsedText(found["name"]).words[0].stems), found["name"], found["value"].lower())
        for found in _GIVEN.finditer(code)
    ]
    spelt = _SWITCHES.sub(lambda found: "true" if found[1] else "false", sentence)
    for clause in _CLAUSE_END.split(spelt.replace("y default, ", "y default ")):
        stated = {value.lower() for value in _STATED.findall(clause)}
        if not re.search(r"(?i)\bdefaults?\b", clause) or re.search(r"\bnot\b", clause):
            continue
        words = {part for word in ParsedText(clause).words for part in word.stems}
        kinds = {value.isalpha() for value in stated}
        named = [(name, value) for parts, name, value in given if parts and parts <= words]
        comparable = [(name, value) for name, value in named if value.isalpha() in kinds]
        if comparable and not any(_is_same(value, one) for _, value in comparable for one in stated):
            return "in the code, {} is {}".format(*comparable[0])
    return None


def _is_same(one: str, other: str) -> bool:
    return one == other or (not (one.isalpha() or other.isalpha()) and float(one) == float(other))
