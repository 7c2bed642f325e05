"""Where some remembered text stands in a source: as it is, as a message with its values, or in part.

site/assets/search-phrases.js does the same in the browser. It is given `PATTERNS`, so those keep to the
syntax that Python and JavaScript share.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from wikigen.text.tokens import FUNCTION_WORDS, UNSPACED

Fit = Literal["full", "message", "partial"]

_WORDS_AT_AN_END = 20  # Of a longer text, such as a stack trace, only both ends are read.
_LABEL_REACH = 100  # characters from an exception's name to its message
_FEWEST_LETTERS = 8  # Fewer fixed letters than these fit too many messages.
_LEAST_SHARE = 0.4  # A shorter run of the words counts only if it has `MANY_WORDS`.
MANY_WORDS = 4
_SCATTERED_SHARE = 0.5  # what all the words count as when they are on one line in another order

_QUOTE = "[\"'`]"
_OPENING = rf"(?:[fFrRbuL$@]{{1,2}})?{_QUOTE}"
_NAME = r"[\w$@][\w$.>-]{0,60}(?:\([^()\n]{0,60}\))?"
PATTERNS = {
    # An escape or a string's prefix is no word, and no part of one.
    "noise": rf"\\[nrt]|\b[fFrRbuL]{{1,2}}(?={_QUOTE})",
    # What a source may have between two words of one text: a line may end there, and a string with it.
    # The shortest gap is tried first, so that a text which stands there as it is always fits.
    "gap": rf"(?:\s|\\[nrt\n]|[ \t]{{0,9}}\n\s{{0,80}}(?:#|//+|\*|>)"
    rf"|(?:\s|\\[nrt]){{0,80}}{_QUOTE}[\s+.\\]{{1,120}}{_OPENING})(?:\s|\\[nrt]){{0,120}}?",
    # Where a message takes a value: %s, {name}, #{name}, $name, \(name), or " + name + ".
    "value": r"%(?:\(\w+\)|\[\d\]|\d\$)?[-+#0]?\d*(?:\.\d+)?l{0,2}[sdrvwqfxiuTpgc@]"
    r"|[#$]\{[^{}\n]{1,100}\}|\{\{[^{}\n]{1,60}\}\}|\{(?:[^\s{}][^{}\n]{0,80})?\}|\$[A-Za-z_]\w*(?:->\w+)*"
    rf"|\\\([^()\n]{{1,60}}\)|{_QUOTE}\s*(?:\+| \.)\s*(?![fFrRbuL]{_QUOTE}){_NAME}",
    # What stands before a value that starts its message, and after one that ends it.
    "opens": rf"{_QUOTE}[^\w\n]{{0,3}}$",
    "closes": rf"(?:[^\w\s]|\\n| ){{0,4}}(?:\x22(?!\w)|{_QUOTE}(?![^\w\n,);]{{0,2}}\w))"
    rf"(?![\s+]{{0,120}}{_OPENING})|[),;]*(?:\n|$)",
    # What a runtime or a logger puts before a message, such as `ValueError: `.
    "label": r"^(?:(?:\w+(?:(?:\.|::|\\)\w+)+|[A-Z]\w*[a-z][A-Z]\w*"
    r"|[Ee]rror|ERROR|Exception|panic|fatal): +)+",
}
_LETTER = rf"[^\W_{UNSPACED}]"
_WORD = rf"{_LETTER}+|[{UNSPACED}]"
_WORDS = re.compile(rf"{PATTERNS['noise']}|({_WORD})")
_TOKENS = re.compile(rf"({PATTERNS['value']})|{PATTERNS['noise']}|({_WORD})")
_OPENS, _CLOSES = re.compile(PATTERNS["opens"]), re.compile(PATTERNS["closes"])
_IS_LETTER = re.compile(_LETTER).match


@dataclass(frozen=True, slots=True)
class Match:
    start: int  # offsets in the source
    end: int
    fit: Fit
    share: float = 1.0  # of the phrase's letters, those that stand in the source
    words: int = 0  # how many words stand there, unless the match is full
    is_loose: bool = False  # It differs in case, lies in a longer name, or is another exception's.


class _Run(NamedTuple):
    """Words of the phrase that follow each other in the source, perhaps with values between them."""

    letters: int
    words: int
    first: int  # the position in the phrase of the first word that it accounts for
    start: int
    has_value: bool


def plain_words(text: str) -> list[str]:
    """In lower case and not stemmed, since what is looked for is the text itself."""
    return [word.lower() for word in _WORDS.findall(text) if word]


def word_pairs(words: list[str]) -> list[str]:
    return list(map(" ".join, pairwise(words)))


class Phrase:
    def __init__(self, text: str) -> None:
        text = text.strip()
        quoted = re.fullmatch("[\"“`']([^\"“”`']+)[\"”`']", text)
        self.text = quoted[1].strip() or text if quoted else text
        self.all_words = plain_words(self.text)
        unlabelled = plain_words(re.sub(PATTERNS["label"], "", self.text))
        self.words = unlabelled[:_WORDS_AT_AN_END] + unlabelled[_WORDS_AT_AN_END:][-_WORDS_AT_AN_END:]
        self._is_cut = unlabelled != self.words
        self._label = "".join(self.all_words[: len(self.all_words) - len(unlabelled)][-1:])
        self._letters = sum(map(len, self.words))
        self._telling = set(self.words) - FUNCTION_WORDS

    def full_matches(self, source: str, inside_words: bool = False) -> Iterator[Match]:
        """Where the text stands, but for case, white space, and the joints of a string over several lines."""
        for found in self._pattern.finditer(source):
            start, end = found.span()
            before = "" if source[:start][-2:] in ("\\n", "\\t", "\\r") else source[start - 1 : start]
            edges = [(before, self.text[0]), (source[end : end + 1], self.text[-1])]
            touching = [(outer, own) for outer, own in edges if outer and _IS_LETTER(own)]
            # `#666` is not in `#6667`, even where part of a word will do.
            if any(_IS_LETTER(outer) and (own.isdigit() or not inside_words) for outer, own in touching):
                continue
            is_recased = not self.text.islower() and not all(
                word in found[0] for word in _WORDS.findall(self.text)
            )
            is_inside = any(outer == "_" or _IS_LETTER(outer) for outer, _ in touching)
            yield Match(start, end, "full", is_loose=is_recased or is_inside)

    def near_matches(self, source: str, is_file: bool) -> list[Match]:
        """The best match that starts on each line. Only a file can hold a message."""
        best: dict[int, Match] = {}
        for match in [*self._runs(source, is_file), *self._scattered(source)]:
            line = source.rfind("\n", 0, match.start)
            if line not in best or _merit(match) > _merit(best[line]):
                best[line] = match
        return list(best.values())

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        first, *rest = (
            "".join(rf"\\?{sign}" if sign in "\"'" else re.escape(sign) for sign in piece)
            for piece in self.text.split() or [""]
        )
        # A gap may take signs that the text has too. To go back on each such choice takes exponential time.
        steps = (f"(?>{PATTERNS['gap']}{piece})" for piece in rest)
        return re.compile(first + "".join(steps), re.IGNORECASE)

    def _runs(self, source: str, is_file: bool) -> Iterator[Match]:
        size, wanted = len(self.words), set(self.words)
        runs: dict[int, _Run] = {}  # by the position of the word that each needs next
        for token in _TOKENS.finditer(source):
            if token[1] and is_file:
                opens = bool(_OPENS.search(source, max(token.start() - 4, 0), token.start()))
                runs = _past_value(runs, size, _Run(0, 0, 0, token.start(), True) if opens else None)
                # A value takes the rest of the phrase only where the message ends with it.
                ended = {size: runs[size]} if runs and _CLOSES.match(source, token.end()) else {}
            elif token[2]:
                word = token[2].lower()
                ended = runs = self._past_word(runs, word, token.start()) if word in wanted else {}
            else:
                continue
            for position, run in ended.items():
                if match := self._match_of(run, source, token.end(), position == size and is_file):
                    yield match

    def _past_word(self, runs: dict[int, _Run], word: str, offset: int) -> dict[int, _Run]:
        longer = {}
        for position, own in enumerate(self.words):
            if own == word:
                run = runs.get(position) or _Run(0, 0, position, offset, False)
                longer[position + 1] = run._replace(letters=run.letters + len(word), words=run.words + 1)
        return longer

    def _match_of(self, run: _Run, source: str, end: int, may_be_message: bool) -> Match | None:
        """`invalid token: %s` does not give "invalid token was sent", so a message's signs must agree too."""
        if run.words < 2 or run.letters < min(_FEWEST_LETTERS, self._letters):
            return None
        share = run.letters / self._letters
        if may_be_message and not (run.first or self._is_cut) and (run.has_value or self._label):
            signs = set(re.sub(PATTERNS["value"], "", source[run.start : end])) & set(":=")
            if signs.issubset(self.text):
                before = source[max(run.start - _LABEL_REACH, 0) : run.start].lower()
                return Match(run.start, end, "message", share, run.words, self._label not in before)
        if share >= _LEAST_SHARE or run.words >= MANY_WORDS:
            return Match(run.start, end, "partial", share, run.words)
        return None

    def _scattered(self, source: str) -> Iterator[Match]:
        start = 0
        for line in source.split("\n") if self._telling else ():
            lowered = line.lower()
            if all(word in lowered for word in self._telling) and self._telling <= set(plain_words(line)):
                yield Match(start, start + len(line), "partial", _SCATTERED_SHARE, len(self._telling))
            start += len(line) + 1


def _past_value(runs: dict[int, _Run], size: int, fresh: _Run | None) -> dict[int, _Run]:
    """A value may stand for any number of words."""
    longer, best = {}, fresh
    for position in range(size + 1 if runs or fresh else 0):
        if position in runs and (not best or runs[position].letters > best.letters):
            best = runs[position]._replace(has_value=True)
        if best:
            longer[position] = best
    return longer


def _merit(match: Match) -> tuple[float, bool]:
    return match.share, match.fit == "message"
