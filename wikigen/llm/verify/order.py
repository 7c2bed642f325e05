"""Claims that one step comes before another, tested against the code or against a source that tells them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from wikigen.llm.verify.clauses import ParsedText
from wikigen.llm.verify.comments import without_comments
from wikigen.llm.verify.relations import CodeFacts, subject_before

_MARKER = re.compile(r",? (?:and )?(?:only )?\b(then|afterwards|finally|before|after)\b |^(Before|After) ")
_CLAUSE_END = re.compile(r"[;:]|, |\b(?:which|while|whereas|because|so|if|unless|when)\b")
_CONDITION = re.compile(r"\b(?:if|when|unless|otherwise)\b", re.I)
_CALL = re.compile(r"(?:([A-Za-z_]\w*)(?:\.|::|->))?([A-Za-z_]\w*)\(")
_OUTRANKS = re.compile(
    r"(?:`+(?P<first>[^`]+)`+|\b(?P<word>\w+))(?:, which)? (?:takes?|has) (?:precedence|priority) "
    r"over (?:the )?(?=`+(?P<second>[^`]+)`|(?P<other>\w+))"
)
_RECEIVERS = ("self", "this", "cls")


@dataclass(frozen=True, slots=True)
class Succession:
    subject: str
    earlier: str
    later: str


def wrong_order(sentence: str, prose: str, facts: CodeFacts | None) -> str | None:
    """`prose` is the running text of the sentence's sources."""
    for claimed in successions_in(sentence):
        bodies = facts.bodies(claimed.subject) if facts and claimed.subject else []
        found = [agrees for body in bodies if (agrees := _agrees_with_code(claimed, body)) is not None]
        found = found or list(_agrees_with_prose(claimed, prose))
        if found and not any(found):
            return f'"{claimed.later.strip()}" comes first'
    theirs = _ranks(prose)
    for higher, lower in sorted(_ranks(sentence) - theirs):
        if (lower, higher) in theirs:
            return f"its source gives {lower} precedence over {higher}"
    return None


def _ranks(text: str) -> set[tuple[str, str]]:
    found = _OUTRANKS.finditer(" ".join(text.split()))
    return {((one["first"] or one["word"]).lower(), (one["second"] or one["other"]).lower()) for one in found}


def successions_in(sentence: str) -> Iterator[Succession]:
    start = 0
    for marker in _MARKER.finditer(sentence):
        word, rest = (marker[1] or marker[2]).lower(), sentence[marker.end() :].rstrip(".")
        left, right = re.split(r"[;:]", sentence[start : marker.start()])[-1], _CLAUSE_END.split(rest)[0]
        subject, start = subject_before(sentence, marker.start()), marker.end()
        if marker[2]:  # In "After A, B", the clause that would stand to the left follows.
            left = _CLAUSE_END.split(rest.partition(", ")[2])[0]
            subject = subject_before(sentence, len(sentence))
        elif word in ("before", "after"):
            left = left.rpartition(", ")[2]
        elif _CONDITION.search(left):  # "If A, then B" tells no order.
            continue
        left, right = (side.replace(f"`{subject}`", "") for side in (left, right))
        yield Succession(subject, right, left) if word == "after" else Succession(subject, left, right)


def _agrees_with_code(claimed: Succession, body: str) -> bool | None:
    """None if the steps cannot be told apart among the calls of the body."""
    lines = without_comments(body).split("\n")
    earlier, later = (calls_told(step, lines) for step in (claimed.earlier, claimed.later))
    firsts = [min(found) for call, found in earlier.items() if call not in later]
    lasts = [max(found) for call, found in later.items() if call not in earlier]
    if not firsts or not lasts:
        return None
    # A call among the arguments of another is written later and runs sooner.
    first, last = max(firsts), max(lasts)
    between = "\n".join(lines[last:first])
    return first <= last or between.count("(") > between.count(")")


def calls_told(step: str, lines: list[str]) -> dict[str, list[int]]:
    """The calls that the step names or spells out in words, each with the lines on which it is made."""
    told = ParsedText(step)
    names = {word.text.rpartition(".")[2] for word in told.words if word.is_name}
    stems = {part for word in told.words if not word.is_name for part in word.stems}
    found: dict[str, list[int]] = {}
    for number, line in enumerate(lines):
        for receiver, name in _CALL.findall(line):
            parts = _stems(name)
            if len(parts) == 1 and receiver not in _RECEIVERS:  # One word would match by chance.
                parts |= _stems(receiver)
            if name in names or (len(parts) > 1 and parts <= stems):
                found.setdefault(name, []).append(number)
    return found


def _agrees_with_prose(claimed: Succession, prose: str) -> Iterable[bool]:
    earlier, later = _stems(claimed.earlier), _stems(claimed.later)
    earlier, later = earlier - later, later - earlier
    for sentence in re.split(r"(?<=[.!?]) ", " ".join(prose.split())):
        for told in successions_in(sentence):
            first, second = _stems(told.earlier), _stems(told.later)
            straight = len(earlier & first), len(later & second)
            crossed = len(earlier & second), len(later & first)
            if all(straight) and sum(straight) >= sum(crossed):
                yield True
            elif all(crossed) and sum(crossed) > sum(straight) + 1:
                yield False


def _stems(text: str) -> set[str]:
    return {part for word in ParsedText(text).claiming for part in word.stems}
