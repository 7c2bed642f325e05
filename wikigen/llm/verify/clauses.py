"""A text as the check reads it: clauses of words, each word with its stems and whether it is a name."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, pairwise

from wikigen.llm.verify import lexicon
from wikigen.text.tokens import stem, stems

_TOKEN = re.compile(
    r"(?P<url>https?://[^\s<>)\]`\"']*[^\s<>)\]`\"'.,;:])"
    r"|(?P<word>\d{1,3}(?:,\d{3})+(?!\d)|\w+(?:(?:[./]|::)\w+)*)"
    r"|(?P<tick>`+)"
    r"|(?P<stop>[.!?;:](?=\s|$)|\n[ \t#/*]*\n|\n[ \t#/]*(?:[-*]|\d+[.)]) )"
    r"|(?P<pause>,|(?<=\s)[(—–-]|\)(?=\s))"
)
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")
_LOOKS_LIKE_CODE = re.compile(r"[_./:]|[a-z][A-Z]|^[A-Z]{2}|[A-Za-z]\d")
_SPELT_OUT = (
    (re.compile(r"\bcan['’]t\b", re.I), "cannot"),
    (re.compile(r"\bwon['’]t\b", re.I), "will not"),
    (re.compile(r"\bun-(?=[a-z])", re.I), "un"),
    (re.compile(r"n['’]t\b"), " not"),
    (re.compile(r"(?<=\w)['’](?:s|re|ve|ll|d|m)\b"), ""),
    (re.compile(r"\b(?:e\.g|i\.e)\b\.?|\bnot only\b|\bno matter\b|\bor not\b", re.I), " "),
)
_JOINTS = frozenset(lexicon.JOINTS.split())


def _alike() -> dict[str, frozenset[str]]:
    table: dict[str, frozenset[str]] = {}
    for group in map(stems, lexicon.ALIKE.splitlines()):
        table.update({member: table.get(member, frozenset()) | group for member in group})
    return table


_LIGHT, _ALIKE = stems(lexicon.LIGHT), _alike()
_SHARED_PREFIX = 6


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    lower: str
    stems: tuple[str, ...]  # of its parts, if it is an identifier
    is_name: bool
    position: int
    sentence: int
    clause: int

    @property
    def claims(self) -> bool:
        """Whether it says something that a source would have to say too."""
        return self.is_name or any(part not in _LIGHT for part in self.stems)


@lru_cache(maxsize=50_000)
def senses_of(part: str) -> frozenset[str]:
    """The stem, its synonyms, and its prefix, which still matches despite typos and odd endings."""
    return _ALIKE.get(part, frozenset()) | {part, part[:_SHARED_PREFIX]}


class ParsedText:
    def __init__(self, text: str) -> None:
        self.text = text
        for pattern, replacement in _SPELT_OUT:
            text = pattern.sub(replacement, text)
        self.words = _words(text)

    @cached_property
    def claiming(self) -> list[Word]:
        return [word for word in self.words if word.claims]

    @cached_property
    def clauses(self) -> dict[int, list[Word]]:
        return {number: list(words) for number, words in groupby(self.words, lambda word: word.clause)}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        parts = {part for word in self.words for part in (*word.stems, stem(word.lower))}
        # "sub-command" and "subcommand" are one word.
        joined = {stem(a.lower + b.lower) for a, b in pairwise(self.words)}
        return frozenset(parts | joined | {part[:_SHARED_PREFIX] for part in parts})

    def has(self, word: Word) -> bool:
        """Whether the text has the word, or one that means the same."""
        return stem(word.lower) in self.vocabulary or all(
            senses_of(part) & self.vocabulary or part.removeprefix("un").removeprefix("re") in self.vocabulary
            for part in word.stems
        )


def same(one: Word, other: Word) -> bool:
    if one.is_name and other.is_name:
        return one.stems == other.stems or _ends_with(one, other) or _ends_with(other, one)
    return any(not senses_of(part).isdisjoint(other.stems) for part in one.stems)


def _ends_with(whole: Word, end: Word) -> bool:
    return whole.lower.endswith((f".{end.lower}", f"/{end.lower}", f":{end.lower}"))


def _words(text: str) -> list[Word]:
    words: list[Word] = []
    sentence, clause, in_code = 0, 0, False
    for token in _TOKEN.finditer(text):
        kind, found = token.lastgroup, token[0]
        if kind == "tick":
            in_code = not in_code and len(found) < 3
        elif kind == "stop" and (not in_code or "\n" in found):
            sentence, clause, in_code = sentence + 1, clause + 1, False
        elif kind == "pause":
            clause += not in_code
        elif kind in ("word", "url"):
            lower = found.lower()
            clause += lower in _JOINTS and not in_code
            opens = not words or words[-1].sentence != sentence
            is_capital = found[0].isupper() and not opens and found != "I"
            is_name = in_code or is_capital or found[0].isdigit() or bool(_LOOKS_LIKE_CODE.search(found))
            parts = tuple(stem(lexicon.NUMBER_WORDS.get(p.lower(), p.lower())) for p in _PART.findall(found))
            words.append(Word(found, lower, parts, is_name, len(words), sentence, clause))
    return words
