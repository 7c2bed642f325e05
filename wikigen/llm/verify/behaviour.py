"""Claims on what code does and when, tested against its statements.

Each rule finds the statements that a clause tells of, and objects only if none of them bears it out.
What a rule cannot place is left to the second look.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wikigen.llm.verify.clauses import ParsedText, Word, senses_of
from wikigen.llm.verify.order import calls_told
from wikigen.llm.verify.relations import CodeFacts, subject_before
from wikigen.llm.verify.statements import CodeStatement, ConditionTerm, statements_of
from wikigen.text.tokens import stems

_PART_ENDS = re.compile(
    r"; |: |,? (?:and |but )?otherwise\b|, (?:and|but|so|which|while|whereas|or) (?!only)"
)
_OPENING = re.compile(
    r"(?i)(?P<word>if|when|whenever|unless|with(?= `\S+` \w+,)) (?P<test>[^,]+), (?P<rest>.+)"
)
_CLOSING = re.compile(
    r"(?P<rest>.+?),? (?:only |even )?(?P<word>if|when|whenever|unless) (?P<test>[^,]+)(?:,.*)?"
)
_RETURNS = re.compile(
    r"\breturn(?:s|ing)? `?(None|null|nil|undefined|[Tt]rue|[Ff]alse|-?\d+)\b(?! (?:or|and)\b)"
)
_RETURNS_NAME = re.compile(r"\breturn(?:s|ing)? (?:an? |the )?`([\w.]+)`")
_DELETES = re.compile(r"(?i)\b(?:del|(?:delete|remove|strip|drop|pop)s?)\b")
_WRITES = re.compile(r"\b(?:sets?|adds?|turns|stores|assigns|appends|switches)\b")
_STORES = re.compile(r"(?i)(?<![=!<>]) = (?!.*\bget\()|\.(?:set|add|append)\w*\(")
_DEFINES = re.compile(r"(?:\w+ )*(?:def|func|fn|function)\b")
_RAISES = re.compile(r"\b(?:raise|throw)(?:s|ing)? (?:an? |the )?`(?:\w+\.)*(\w+)`")
_FAILS = re.compile(r"\b(?:raise|throw|return)(?:s|ing)? (?:an?y? )?(?:errors?|exceptions?)\b|\bfails\b")
_LEAVES = re.compile(r"\breturns (?:without|early|at once|immediately)\b")
_RAISE = re.compile(r"(?:raise|throw|panic)\b")
_ERROR = re.compile(rf"{_RAISE.pattern}|return .*(?:\berr\b|Err\(|Errorf|errors\.New)")
_LITERAL_RETURN = re.compile(r"return(?: (None|null|nil|undefined|[Tt]rue|[Ff]alse|-?\d+))?$")
_DENIES = re.compile(r"(?i)\b(?:not|never|no|nothing|skip\w*|omit\w*|without|instead|rather)\b|n['’]t\b")
_FLATLY_DENIES = re.compile(r"`\S+` (?:does not|never) \w+ (?:an?y? \w+|`\S+`(?: to `\S+`)?)\.?")
_NARROWS = re.compile(r"(?i)\b(?:if|when|unless|for|once|after|then|otherwise|case|except|other)\b|^with")
_ABSENT = stems(
    "not no none null nil undefined missing absent unset empty false falsy lack without off disabled omitted"
    " differ different change changed fail zero"
)
_PRESENT = stems(
    "given provided present supplied passed true truthy enabled configured specified same match returns"
)
_ASKS = stems("is has should can get")  # as in `is_ready`
_MORE = r"(?:more|greater|longer|larger|higher) than|above|exceeds?"
_LESS = r"(?:less|fewer|shorter|smaller|lower) than|below"
_COMPARES = re.compile(rf"\b(?:(?P<more>{_MORE})|{_LESS}) `?(?P<bound>[\w.]*\w)")
_STOPS = re.compile(r"\bstops (?:at|after|on) the first\b|\bstops as soon as\b")


@dataclass(frozen=True, slots=True)
class Behaviour:
    outcome: str
    condition: str = ""
    is_unless: bool = False


def wrong_behaviour(sentence: str, code: str, facts: CodeFacts | None) -> str | None:
    """`code` is that of the sentence's sources."""
    starts = [0, *(found.end() for found in _PART_ENDS.finditer(sentence))]
    for start, part in zip(starts, _PART_ENDS.split(sentence), strict=True):
        claimed = _behaviour_in(part)
        # A later part may be about something that the one before it brought in.
        subject = subject_before(claimed.outcome, len(claimed.outcome))
        bodies = facts.bodies(subject) if facts and subject else []
        statements = [one for body in bodies or [code] for one in statements_of(body)]
        outcome = claimed.outcome.replace(f"`{subject}`", "", 1)
        told = _told(outcome, statements)
        problems = [*_wrong_condition(claimed, outcome, told), *_wrong_bound(part, told)]
        if bodies:
            problems += _wrong_exit(claimed, told, statements)
        if bodies and not start and not _NARROWS.search(part.partition(", even ")[0]):
            problems += _overstated(part, told, statements, part == sentence)
        if problems:
            return f"in the code, {problems[0]}"
    return None


def _behaviour_in(part: str) -> Behaviour:
    found = _OPENING.fullmatch(part) or _CLOSING.fullmatch(part)
    if not found:
        return Behaviour(part)
    return Behaviour(found["rest"], found["test"], found["word"].lower() == "unless")


def _told(outcome: str, statements: Sequence[CodeStatement]) -> list[CodeStatement]:
    """The statements that the words may mean."""
    if raised := _RAISES.search(outcome):
        return [
            one for one in statements if _RAISE.match(one.text) and re.search(rf"\b{raised[1]}\b", one.text)
        ]
    if returned := _RETURNS.search(outcome):
        return [one for one in statements if _returned(one) == _value(returned[1])]
    if named := _RETURNS_NAME.search(outcome):
        return [one for one in statements if re.match(rf"return [\w. ]*\b{re.escape(named[1])}\b", one.text)]
    if _FAILS.search(outcome):
        return [one for one in statements if _ERROR.match(one.text)]
    if _LEAVES.search(outcome):
        return [one for one in statements if one.text == "return"]
    texts = ["" if _DEFINES.match(one.text) else one.text for one in statements]
    called = {number for numbers in calls_told(outcome, texts).values() for number in numbers}
    return [one for at, one in enumerate(statements) if at in called or _changes(outcome, texts[at])]


def _changes(outcome: str, statement: str) -> bool:
    """Whether the statement sets or deletes what the words say is set or deleted."""
    is_deleted = bool(_DELETES.search(outcome))
    if is_deleted == bool(_WRITES.search(outcome)) or statement.startswith(("if", "el", "while", "for")):
        return False
    names = ["".join(found) for found in re.findall(r"`([^`]+)`|\b([A-Z]{3,})\b", outcome)]
    # What is set is the target of an assignment or a constant, and not any value that is read for it.
    written = [statement.partition(" = ")[0], *re.findall(r"[\"'][^\"']*[\"']", statement)]
    is_named = any(
        re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", " ".join(written)) for name in names[:1]
    )
    return is_named and bool(_DELETES.search(statement) if is_deleted else _STORES.search(statement))


def _wrong_condition(claimed: Behaviour, outcome: str, told: Sequence[CodeStatement]) -> Iterator[str]:
    if not claimed.condition or not told:
        return
    fits = [set(_agreements(claimed, one.guards)) for one in told]
    direct = [set(_agreements(claimed, [g for g in one.guards if not g.is_implied])) for one in told]
    if _LEAVES.search(outcome) or not _DENIES.search(outcome):
        is_only_opposed = any(False in fit for fit in direct) and {True} not in fits
        if all(False in fit for fit in fits) or is_only_opposed:
            yield f'that happens under the opposite of "{claimed.condition.rstrip(".")}"'
    elif re.match(r"\s*(?:does not|never)\b", outcome) and " and " not in outcome:
        is_simple = not re.search(r"\b(?:and|but|or)\b", claimed.condition)
        if is_simple and all(fit == {True} for fit in direct):
            yield f'that does happen where "{claimed.condition.rstrip(".")}"'


def _agreements(claimed: Behaviour, guards: Sequence[ConditionTerm]) -> Iterator[bool]:
    """For each part of the condition that speaks of a guard, whether it has it the same way round."""
    if re.search(r"\b(?:neither|nor|whether)\b", claimed.condition):
        return
    is_denied = False
    for joint, words in re.findall(r"(?:^| (and|but|or) )(.+?)(?= (?:and|but|or) |$)", claimed.condition):
        read = ParsedText(words).words
        # In "is not a or b", the denial goes on.
        if is_denied and joint != "but" and len(read) < 3:
            continue
        is_denied = any(word.lower in ("not", "no") for word in read)
        spoken = [word for word in read if word.claims and not set(word.stems) <= _ABSENT | _PRESENT]
        fits = []
        for guard in guards if spoken else ():
            names = [word for word in ParsedText(guard.term).words if word.lower not in ("not", "in", "is")]
            own = {part for word in names for part in word.stems}
            # What a condition is about comes last in it: "the session is permanent".
            if (head := _head(guard.term)) and _names_it(spoken, head):
                denials = sum(set(word.stems) <= _ABSENT - own for word in read if word.stems)
                fits.append(((denials + claimed.is_unless) % 2 == 0) == guard.holds)
        if fits:
            yield any(fits)


def _names_it(spoken: Sequence[Word], head: Word) -> bool:
    said = {sense for word in spoken for part in word.stems for sense in senses_of(part)}
    return head.stems[-1] in senses_of(spoken[-1].stems[-1]) and set(head.stems) - _ASKS <= said


def _head(term: str) -> Word | None:
    """The name that the term tests, as against its receiver and its arguments."""
    if re.search(r"[<>]", term.replace("->", "")):
        return None
    if constant := re.search(r"\([\"']([^\"']+)[\"']\)$", term):
        term = constant[1]
    tested = re.split(r"(?<!\blen)\(| ?[=!]==? ?| (?:not )?in | is ", term)
    sides = tested[:1] if "(" in term or " in " in term else tested[-1:]
    words = ParsedText(sides[0].replace(".", " ")).words
    return words[-1] if words and words[-1].stems else None


def _wrong_bound(part: str, told: Sequence[CodeStatement]) -> Iterator[str]:
    for found in (
        _COMPARES.finditer(part) if told and not _DENIES.search(part) and "unless" not in part else ()
    ):
        bound = re.compile(rf" ([<>])=? {re.escape(found['bound'])}$")
        signs = [
            {(sign[1] == ">") == guard.holds for guard in one.guards if (sign := bound.search(guard.term))}
            for one in told
        ]
        if all(sign == {not found["more"]} for sign in signs):
            yield f"the comparison with {found['bound']} is the other way round"


def _wrong_exit(
    claimed: Behaviour, told: Sequence[CodeStatement], body: Sequence[CodeStatement]
) -> Iterator[str]:
    """`body` is the whole of the function that the claim is about."""
    outcome = claimed.outcome
    if _DENIES.search(outcome):
        return
    if (raised := _RAISES.search(outcome)) and not told:
        catches = re.compile(rf"(?:except|catch|rescue)\b.*\b{raised[1]}\b")
        raises_again = any(re.fullmatch(r"(?:raise|throw)(?: [a-z]\w*)?", one.text) for one in body)
        if any(catches.match(one.text) for one in body) and not raises_again:
            yield f"{raised[1]} is caught and not raised"
    if _RETURNS.search(outcome) and not told and claimed.condition:
        for one in body:
            direct = [guard for guard in one.guards if not guard.is_implied][-1:]
            if _returned(one) and set(_agreements(claimed, direct)) == {True}:
                yield f"that case has `{one.text}`"
    has_loop = any(one.is_in_loop for one in body)
    leaves = any(
        one.is_in_loop and re.search(r"\b(?:return|break|raise|throw)\b|\?$", one.text) for one in body
    )
    has_test = any(re.search(r"\bwhile\b|^for\b.*&&", one.text) for one in body)
    if _STOPS.search(outcome) and has_loop and not leaves and not has_test:
        yield "nothing leaves the loop early"


def _overstated(
    part: str, told: Sequence[CodeStatement], body: Sequence[CodeStatement], is_whole: bool
) -> Iterator[str]:
    """The part states without any condition what the code does under one, or denies what it does."""
    if re.search(r"` always returns\b", part) and " or " not in part:
        nothing = [one for one in body if _returned(one) == "none" and one.is_conditional]
        others = [one for one in body if _returned(one) and one not in told] if told else nothing
        if others and not re.search(r"\b(?:None|null|nil|undefined)\b", "" if told else part):
            yield f"it can also `{others[0].text}`"
    elif re.search(r"` always\b", part) and " or " not in part and told:
        # The same thing may be done in each branch.
        done = Counter(re.sub(r"^.* :?= (?=.*\()|\(.*| = .*", "", one.text) for one in told)
        if all(one.is_conditional for one in told) and max(done.values()) == 1:
            yield "that happens only under a condition"
    elif is_whole and _FLATLY_DENIES.fullmatch(part):
        named = re.findall(r"`([^`]+)`", part)[1:]
        if any(all(name in one.text for name in named) for one in told):
            yield "it does so"


def _returned(statement: CodeStatement) -> str:
    found = _LITERAL_RETURN.match(statement.text)
    return _value(found[1] or "none") if found else ""


def _value(literal: str) -> str:
    return "none" if literal in ("null", "nil", "undefined") else literal.lower()
