"""The statements of a piece of code, each with the conditions under which it runs.

A source may begin or end anywhere in a file, so its blocks are found by their indentation and not parsed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from wikigen.llm.verify.comments import without_comments
from wikigen.text.code_lines import STRING

_LONGEST = 400  # characters of a statement that are read
_BRANCH = re.compile(r"(?P<word>if|elif|elsif|else ?if|unless|else)\b(?P<rest>.*)")
_ON_ONE_LINE = re.compile(
    r"(?P<test>.*?[):]) *\{? *(?P<exit>(?:return|raise|throw|break|continue)\b.*?)[; }]*"
)
_TRAILING = re.compile(
    r"(?P<body>(?:return|raise|next|break)\b.*?) (?P<word>if|unless) (?P<test>(?!.* else ).+)"
)
_CHOICES = (
    re.compile(r"(?P<head>return |[\w. ]+ = )(?P<yes>.+?) if (?P<test>.+?) else (?P<no>(?!.* if ).+)"),
    re.compile(r"(?P<head>return |[\w. ]+ = )(?P<test>[^?]+) \? (?P<yes>[^?]+) : (?P<no>[^?]+)"),
)
_EXIT = re.compile(r"(?:return|raise|throw|continue|break|next|panic)\b")
_LOOP = re.compile(r"(?:async )?(?:for|foreach|while|loop)\b")
_AND, _OR = r" and |&&", r" or |\|\|"
_NOTHING = r"(?:None|null|nil|undefined|nullptr|NULL|False|false|0|\"\"|'')"
_IS_NOTHING = re.compile(rf"(?: is| ?===?) ?{_NOTHING}$|\.(?:nil\?|is_none)$")
_IS_SOMETHING = re.compile(rf"(?: is not| ?!==?| ?>) ?{_NOTHING}$|\.is_some$")
_DENIED = re.compile(r"^(?:not\b|!)| not in | is not |!=")


class ConditionTerm(NamedTuple):
    """One term of a condition: `not a.ready` is `a.ready`, which must not hold."""

    term: str
    holds: bool
    is_implied: bool = False  # by an earlier exit


@dataclass(frozen=True, slots=True)
class CodeStatement:
    text: str
    guards: tuple[ConditionTerm, ...] = ()
    is_conditional: bool = False  # It stands in a branch, or after one that returns.
    is_in_loop: bool = False


@dataclass
class _OpenBlock:
    indent: int
    guards: list[ConditionTerm] = field(default_factory=list)
    is_conditional: bool = False
    is_in_loop: bool = False
    test: str = ""  # that opened it, if no other branch came before
    last: str = ""  # its last statement so far
    failed: list[ConditionTerm] = field(default_factory=list)  # what an `else` in it would know


def statements_of(code: str) -> list[CodeStatement]:
    found, blocks = [], [_OpenBlock(-1)]
    for indent, text in _lines(code):
        while blocks[-1].indent >= indent:
            ended = blocks.pop()
            if ended.test and _EXIT.match(ended.last):
                blocks[-1].guards += [one._replace(is_implied=True) for one in _guards(ended.test, False)]
                blocks[-1].is_conditional |= ended.last.startswith("return")
        outer = blocks[-1]
        outer.last = text
        is_in_loop = outer.is_in_loop or bool(_LOOP.match(text))
        inner = _OpenBlock(indent, list(outer.guards), outer.is_conditional, is_in_loop)
        branch = _BRANCH.match(text)
        if not branch or branch["word"] != "else":
            found.append(CodeStatement(text, tuple(outer.guards), outer.is_conditional, outer.is_in_loop))
        if branch:
            test, is_first = branch["rest"].strip(" :{"), branch["word"] in ("if", "unless")
            test = f"not ({test})" if branch["word"] == "unless" else test
            earlier = [] if is_first else outer.failed
            inner.guards = [one for one in inner.guards if one not in earlier] + earlier + _guards(test, True)
            inner.is_conditional, inner.test = True, test if is_first else ""
            outer.failed = earlier + _guards(test, False)
        blocks.append(inner)
    return found


def _lines(code: str) -> Iterator[tuple[int, str]]:
    """With their indentation. A statement over several lines is joined, and a branch on one is parted."""
    indent, text = 0, ""
    for line in without_comments(code).expandtabs(4).split("\n"):
        indent = indent if text else len(line) - len(line.lstrip())
        text = f"{text} {line.strip()}".strip().removeprefix("}").strip()
        bare = STRING.sub("", text)
        is_open = bare.count("(") > bare.count(")") and not re.search(r"(?:\)|=>) *\{$", bare)
        if not text or is_open or text.endswith(("&&", "||")):
            continue
        text = text[:_LONGEST]
        if trailing := _TRAILING.fullmatch(text):
            yield from ((indent, f"{trailing['word']} {trailing['test']}"), (indent + 1, trailing["body"]))
        elif _BRANCH.match(text) and (short := _ON_ONE_LINE.fullmatch(text)):
            yield from ((indent, short["test"]), (indent + 1, short["exit"]))
        elif choice := _choice(text.rstrip(";")):
            yield from ((indent, f"if {choice['test']}"), (indent + 1, choice["head"] + choice["yes"]))
            yield from ((indent, "else"), (indent + 1, choice["head"] + choice["no"]))
        elif text != "{":
            yield indent, text.rstrip(";")
        text = ""


def _choice(text: str) -> re.Match[str] | None:
    """A conditional expression that is the whole of what is returned or assigned."""
    found = next(filter(None, (form.fullmatch(text) for form in _CHOICES)), None)
    parts = found.group("yes", "test", "no") if found else ()
    is_whole = all(sum(map(part.count, "([{")) == sum(map(part.count, ")]}")) for part in parts)
    return found if is_whole else None


def _guards(test: str, holds: bool) -> list[ConditionTerm]:
    """What is known of the terms of a test that comes out so."""
    test = test.rpartition("; ")[2].strip()
    while group := re.fullmatch(r"(not |!)?\(((?:[^()]|\([^()]*\))*)\)", test):
        test, holds = group[2].strip(), holds != bool(group[1])
    # Where a conjunction fails, any of its terms may hold. So may those of a group within the test.
    if (not holds and re.search(_AND, test)) or re.search(rf"(?<!\w)\([^()]*(?:{_AND}|{_OR})", test):
        return []
    guards = []
    for term in filter(None, map(str.strip, re.split(rf"{_AND}|{_OR}", test))):
        term = term.removesuffix("()")
        flips = bool(_IS_NOTHING.search(term))
        term = _IS_SOMETHING.sub("", _IS_NOTHING.sub("", term))
        guards.append(ConditionTerm(term, holds != (flips != bool(_DENIED.search(term)))))
    return guards
