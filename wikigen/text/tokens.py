"""From prose, code and questions to the terms that they are compared by."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

from Stemmer import Stemmer

# Chinese, Japanese and Korean, where spaces do not say where a word ends.
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[^\W{UNSPACED}]+|[{UNSPACED}]+")
_UNBROKEN_WORD = re.compile(r"\w+")
# Blanking all else and splitting finds the words of ASCII text several times faster than a pattern does.
_BLANKING = bytes(code if _UNBROKEN_WORD.match(chr(code)) else ord(" ") for code in range(256))
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_LONGEST_WORD = 64  # anything longer is data

_STEMMER, _STEMMING = Stemmer("english", 0), threading.Lock()

_FUNCTION_WORDS = """
    a about after again all also although am an and another any anyone anything are aren as at be because
    been before being both but by can cannot could couldn d did didn do does doesn doing don done each either
    else even ever for from had has hasn have haven having he her here him his how i if in instead into is
    isn it its itself just ll m may me merely might much must my no nor not of on one ones only onto or other
    our ours own rather re really s shall she should shouldn simply so some someone something such t than
    that the their them themselves then there these they this those though thus to too until upon us ve very
    via was wasn we were weren what whatever when where whether which while who whom whose why will with
    without won would wouldn yet you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
# These are in the subject of any commit, or on any line of code, so they tell none from another.
_CHANGE_WORDS = """
    new old now more use add remove drop make fix update change switch replace move support allow set get keep
    stop code file function method class test default unused deprecated longer back revert enable disable feat
    chore refactor adr record decision
"""
_KEYWORDS = """
    self return none true false null nil def class func function const let var import else elif str string int
    new err type args kwargs len fmt pub mut async await get set add use
"""


def words(text: str) -> list[str]:
    return text.encode().translate(_BLANKING).decode().split() if text.isascii() else _WORD.findall(text)


def unbroken_words(text: str) -> list[str]:
    """As code has them: a change of script does not end one."""
    return words(text) if text.isascii() else _UNBROKEN_WORD.findall(text)


def name_parts(name: str) -> list[str]:
    """As they are spelt: `parseURL` and `parse_URL` both give `parse` and `URL`."""
    return _PART.findall(name)


def is_unspaced(text: str) -> bool:
    """Whether it is mostly in Chinese, Japanese or Korean, where a letter says as much as half a word."""
    return not text.isascii() and 6 * sum(map(bool, map(_IS_UNSPACED, text))) > len(text)


def terms(text: str) -> list[str]:
    """Stems in order, without function words. `parseURL` gives itself and each of its parts."""
    return list(chain.from_iterable(map(terms_of_word, words(text))))


@lru_cache(maxsize=1 << 14)
def topic_terms(text: str) -> frozenset[str]:
    """The terms that tell the subject of one change from that of another."""
    return frozenset(chain.from_iterable(map(_topic_terms_of_word, words(text))))


@lru_cache(maxsize=1 << 15)
def _topic_terms_of_word(word: str) -> tuple[str, ...]:
    parts = (part for part in _parts_of(terms_of_word(word)) if part not in stems(_CHANGE_WORDS))
    return tuple(part for part in parts if len(part.encode()) > 2 and not part.isdigit())


def code_terms(text: str) -> frozenset[str]:
    """The terms that tell one line of code from another: its names, their parts, and its numbers."""
    return frozenset[str]().union(*map(code_terms_of_word, set(words(text))))


@lru_cache(maxsize=1 << 16)
def code_terms_of_word(word: str) -> frozenset[str]:
    if word.isdigit():
        return frozenset([word] if len(word) > 1 else [])
    return frozenset(term for term in terms_of_word(word) if len(term) > 2 and term.isascii()) - stems(
        _KEYWORDS
    )


def _parts_of(found: tuple[str, ...]) -> tuple[str, ...]:
    return found[1:] if len(found) > 2 and found[0].isascii() and not found[-1].isdigit() else found


@lru_cache
def stems(listed: str) -> frozenset[str]:
    return frozenset(map(stem, listed.split()))


@lru_cache(maxsize=1 << 17)
def terms_of_word(word: str) -> tuple[str, ...]:
    """The whole word comes first."""
    if _IS_UNSPACED(word):
        return tuple(word[start : start + 2] for start in range(max(len(word) - 1, 1)))
    if len(word) > _LONGEST_WORD:
        return ()
    parts = _PART.findall(word)
    spellings = ["".join(parts), *parts] if len(parts) > 1 else parts
    return tuple(stem(part) for part in spellings if part.lower() not in FUNCTION_WORDS)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    plain = word.casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain)
        plain = "".join(letter for letter in letters if letter.isalnum()) or plain
    if not 3 < len(plain) <= _LONGEST_WORD or not plain.isalpha():
        return plain
    # British and American spellings meet.
    if "is" in plain:
        plain = re.sub(r"(?<=\w{3})is(?=(?:e[ds]?|ers?|ing|ations?)$)", "iz", plain)
    if "our" in plain:
        plain = re.sub(r"(?<=\w{3})our(?=s?$)", "or", plain)
    with _STEMMING:  # The stemmer holds state.
        return str(_STEMMER.stemWord(plain))
