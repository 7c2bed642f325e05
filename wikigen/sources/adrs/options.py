"""The options that an ADR weighed and did not choose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wikigen.model.evidence import Evidence
from wikigen.reasons.passages import MAX_PASSAGE, lead
from wikigen.sources.markup import plain

_MAX_OPTIONS = 12
_CHOSEN = re.compile(
    r"(?:chosen (?:option|solution|alternative)s?"
    r"|we (?:chose|choose|selected|picked|will use|decided (?:on|to use)))"
    r"(?: is| was)?\W*(.{1,200}?)(?:,? because|[\"”]|\. |$)|(?:选择|采用)了?(.{1,60}?)(?:[，。]|$)",
    re.IGNORECASE,
)
_MARKED_CHOSEN = re.compile(
    r"[(\[–—-] ?(?:chosen|selected|accepted|preferred|recommended)\b|✅|\n\W*(?:selected|chosen)\b",
    re.IGNORECASE,
)
_MARKED_LOST = re.compile(r"\b(?:rejected|discarded|not chosen|ruled out)\b|❌|否决", re.IGNORECASE)
# A heading such as "Alternatives" lists only rejected options, whereas "Options" includes the chosen one.
_LOSERS_ONLY = re.compile(
    r"alternat|rejected|discarded|other|备选|替代|其他|代替案|대안|альтернатив", re.IGNORECASE
)
_LABEL = re.compile(r"\b(?:option|alternative|approach|方案) ?#?(\d+|[a-z])\b", re.IGNORECASE)
_ITEM = re.compile(r"^(?:[-*+]|\d+[.)]|#\.)[ \t\xa0]+(\S.*(?:\n +\S.*)*)", re.MULTILINE)
_AGAINST = re.compile(
    r"^ *(?:[-*] +)?((?:Bad, because|\**(?:Cons?|Rejected|Discarded)\b[*:]+ *\w).*(?:\n +[^\s*-].*)*)",
    re.MULTILINE,
)
_NONE = re.compile(r"\W*(?:n/?a|none|tbd|no (?:other|alternatives?))\b|\[option \d\]", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:pros?|cons?|advantages|disadvantages|examples?|summary|conclusion)\W*$|.*\b(?:comparison|matrix)\b",
    re.I,
)
_SLIGHT_WORDS = frozenset(("use", "using", "the", "a", "an", "to", "of", "and", "for"))


@dataclass(frozen=True, slots=True)
class Option:
    evidence: str  # the id of the section that holds the quotation
    quote: str
    is_section: bool  # the whole section is about this option


class Weighed(NamedTuple):
    """A section on options."""

    heading: str  # over all the options
    name: str  # of the option, if the section is about one alone
    item: Evidence


def rejected_options(weighed: Sequence[Weighed], choice: str) -> tuple[Option, ...]:
    """Where it is not plain which of the options won, none is called rejected."""
    candidates = _described(weighed) or _listed(weighed)
    winner = _winner(candidates, plain(choice[:900]))
    options = (
        option
        for name, (heading, option) in candidates.items()
        if name != winner and not _NONE.match(name) and option.quote and not _NONE.match(option.quote)
        if winner or _LOSERS_ONLY.search(heading) or _MARKED_LOST.search(f"{name} {option.quote}")
    )
    return tuple(options)[:_MAX_OPTIONS]


_Candidates = dict[str, tuple[str, Option]]  # by the option's name: its heading, and the case against it


def _described(weighed: Sequence[Weighed]) -> _Candidates:
    described: _Candidates = {}
    for heading, name, item in weighed:
        if name and not _ASIDE.match(name):
            described.setdefault(name, (heading, Option(item.id, _case_against(item), True)))
    return described


def _listed(weighed: Sequence[Weighed]) -> _Candidates:
    listed: _Candidates = {}
    for heading, _, item in (section for section in weighed if not section.name):
        for words in _ITEM.findall(item.text) or [_case_against(item)]:
            listed[plain(words)] = heading, Option(item.id, words[: 2 * MAX_PASSAGE], False)
    return listed


def _case_against(item: Evidence) -> str:
    text, reason = item.text, item.reason
    if against := _AGAINST.search(text):
        return against[1].rstrip()
    return reason if reason and "Good, because" not in reason else lead(text)


def _winner(candidates: _Candidates, choice: str) -> str | None:
    names = list(candidates)
    if marked := [
        name for name in names if _MARKED_CHOSEN.search(f"{name}\n{candidates[name][1].quote[:20]}")
    ]:
        return marked[0]
    stated = _CHOSEN.search(choice)
    words = (stated[1] or stated[2]) if stated else choice[:300]
    if label := _LABEL.search(words):
        labels = [found[1].lower() if (found := _LABEL.match(name)) else "" for name in names]
        labels = labels if any(labels) else [str(place) for place in range(1, len(names) + 1)]
        if label[1].lower() in labels:
            return names[labels.index(label[1].lower())]
    # "Use X instead of Y" names both; only what comes first was chosen.
    wanted = _words(re.split(r"\b(?:instead of|rather than|over|not)\b", words)[0])
    shares = {name: _share(name, wanted, is_stated=bool(stated)) for name in names}
    best = max(names, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= (0.4 if stated else 0.75) else None


def _share(name: str, wanted: set[str], is_stated: bool) -> float:
    own = _words(re.split(r" [-–—] |: | \(|\. |[，：]", _LABEL.sub("", name).strip(" :.-–—"))[0])
    shared = len(own & wanted)
    if not shared:
        return 0.0
    return shared / (min(len(own), len(wanted)) if is_stated else len(own)) + 0.1 * shared / len(own | wanted)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9+#]+|[^\x00-\x7f]", text.lower())) - _SLIGHT_WORDS
