"""Whether a text is English, which is the only language whose words the check can compare."""

import re

from wikigen.llm.verify import lexicon

_ENGLISH, _OTHER = frozenset(lexicon.ENGLISH.split()), frozenset(lexicon.NOT_ENGLISH.split())
_WORD = re.compile(r"(?<![\w.`/-])[^\W\d_]+(?![\w(`/-])")


def is_english(language: str) -> bool:
    return bool(re.search(r"english|^en(?:$|[-_])", language.strip().lower()))


def may_be_english(text: str) -> bool:
    """Code and short subjects show no language, and count as English."""
    letters = [character for character in text if character.isalpha()]
    if sum(not letter.isascii() for letter in letters) > len(letters) / 10:
        return False
    english, other = _counts(text)
    return other < 2 or other <= english


def is_surely_english(text: str) -> bool:
    english, other = _counts(text)
    return english >= 2 and not other and may_be_english(text)


def _counts(text: str) -> tuple[int, int]:
    words = set(_WORD.findall(text.lower()))
    return len(words & _ENGLISH), len(words & _OTHER)
