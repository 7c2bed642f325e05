"""The times that a text names, each with the word before it: "since March", "before v2.0"."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from wikigen.model.history import COMMIT_ID
from wikigen.text.dates import dates_in

# Where a text names several times, the earliest of these kinds counts.
Kind = Literal["commit", "day", "version", "unreleased", "release", "month", "year", "commits", "days"]
Relation = Literal["in", "since", "after", "before", "until", ""]

MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if name}
SPELT_NUMBERS = dict(enumerate("zero one two three four five six seven eight nine ten eleven twelve".split()))
_COUNTS = {word: number for number, word in SPELT_NUMBERS.items() if number}
_COUNTS |= {"a": 1, "couple": 2, "few": 3, "several": 4, "fourteen": 14, "fifteen": 15, "twenty": 20}
_COUNTS |= {"thirty": 30, "fifty": 50, "sixty": 60, "ninety": 90}
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "sprint": 14, "month": 31, "quarter": 92, "year": 366}
_COUNT, _LAST = rf"\d{{1,3}}|{'|'.join(_COUNTS)}", "last|latest|newest|most recent"
_MONTH, _YEAR = "|".join(MONTHS), r"(?:19|20)\d\d"
_PATTERNS: list[tuple[Kind, str]] = [
    ("commit", rf"\b(?=[a-f]*\d)(?-i:{COMMIT_ID.pattern})\b|(?<=\bcommit )(?=[a-f]*\d)[0-9a-f]{{4,6}}\b"),
    ("month", rf"(?<![\w./-])(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])(?![\w-])"),
    (
        "version",
        r"(?:(?<![\w./-])|(?<=\.\.))(?:[\w-]+[/@-])?v?"
        r"(?P<number>\d+(?:\.\d+)+(?:[-.]?(?:rc|a|b|alpha|beta|pre)\.?\d*)?|(?<=v)\d+)(?![\w/])",
    ),
    ("unreleased", r"\bunreleased\b|\b(?:next|upcoming) (?:release|version)\b"),
    ("unreleased", r"(?:\bnot|n't) (?:yet |been )*(?:shipped|released)\b"),
    ("release", rf"\b(?:{_LAST}|past) (?P<count>{_COUNT}) (?:of )?(?:release|version|tag)s\b"),
    ("release", rf"\b(?:{_LAST}|current) (?:stable )?(?:release|version|tag)\b"),
    (
        "month",
        rf"\b(?P<month>{_MONTH})\b(?: (?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b)?(?:,? (?P<year>{_YEAR}))?",
    ),
    ("year", rf"\b(?P<year>{_YEAR})\b(?![-.]\d)"),
    ("commits", rf"\b(?:{_LAST}|past) (?:(?P<count>{_COUNT}) (?:of )?)?commit(?(count)s?)\b"),
    (
        "days",
        rf"\b(?:(?P<count>{_COUNT}) (?:of )?|(?:last|past|this|previous) )"
        rf"(?P<unit>{'|'.join(_DAYS)})s?\b",
    ),
    ("days", r"\b(?:to|yester)(?P<unit>day)\b"),
]
# Without the ASCII flag, "aprıl" would match "april".
_FORMS = [(kind, re.compile(pattern, re.IGNORECASE | re.ASCII)) for kind, pattern in _PATTERNS]
_PREPOSITION = re.compile(
    r"(?:\b(?P<since>since|newer than|beyond|from|between|ahead of|on top of)|\b(?P<after>after)"
    r"|(?P<unmet>n[o'’]t (?:yet )?in)|\b(?P<before>before|prior to|older than)"
    r"|(?P<until>\b(?:until|till|through|to|and)|\.\.)|\b(?P<in>in|into|during))"
    r" ?(?:(?:the|our|we|version|release|released|shipped|tag|commit"
    r"|last|past|start|beginning|of|about) )*`?$",
    re.IGNORECASE,
)
_RELATIONS: dict[str, Relation] = {
    "since": "since", "after": "after", "unmet": "after", "before": "before", "until": "until", "in": "in",
}  # fmt: skip
_REACH = 60  # characters from a preposition to its time


@dataclass(frozen=True)
class Time:
    kind: Kind
    start: int  # offsets in the text
    end: int
    relation: Relation
    value: str  # a commit's id, a version's number, or a day as 2024-05-01
    year: int = 0  # 0 for what is not said
    month: int = 0
    count: int = 0  # of days, commits or releases; with a month, its day


def times_in(text: str) -> list[Time]:
    """In the order of the text."""
    times: list[Time] = []
    for time in _candidates(text):
        if all(time.end <= other.start or other.end <= time.start for other in times):
            times.append(time)
    return sorted(times, key=lambda time: time.start)


def without_times(text: str) -> str:
    for time in reversed(times_in(text)):
        text = f"{text[: time.start]} {text[time.end :]}"
    return text


def _candidates(text: str) -> Iterator[Time]:
    for start, end, day in dates_in(text):
        yield Time("day", start, end, _relation(text, start), day)
    for kind, pattern in _FORMS:
        for found in pattern.finditer(text):
            parts = {name: part.lower() for name, part in found.groupdict().items() if part}
            relation = _relation(text, found.start())
            # Alone, "may" and "2000" are more often no time at all.
            is_bare = kind in ("month", "year") and len(parts) == 1
            if is_bare and (not relation or (relation == "until" and found[0].islower())):
                continue
            month, count = parts.get("month", "0"), parts.get("count", parts.get("day", "0"))
            number = int(count) if count.isdigit() else _COUNTS[count]
            if kind in ("days", "commits") and found[0].lower() != "today":
                number = max(number, 1) * _DAYS.get(parts.get("unit", ""), 1)
            value, year = parts.get("number", found[0]), int(parts.get("year", 0))
            yield Time(kind, *found.span(), relation, value, year, MONTHS.get(month) or int(month), number)


def _relation(text: str, start: int) -> Relation:
    found = _PREPOSITION.search(text, max(start - _REACH, 0), start)
    return _RELATIONS[found.lastgroup or ""] if found else ""
