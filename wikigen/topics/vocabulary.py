"""Which words can name a topic, and how the project spells them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import add

from wikigen.text.synonyms import ABBREVIATIONS
from wikigen.text.tokens import FUNCTION_WORDS, name_parts, stem

TopicKey = tuple[str, ...]  # one stem, or two in sorted order

# Forms of one word that stemming does not bring together. Code shortens words that prose writes out.
_SHORT_FORMS = {
    **ABBREVIATIONS,
    "certs": "certificate", "params": "parameter", "args": "argument",
    "res": "response", "doc": "documentation",
    "router": "route", "selector": "select", "parser": "parse", "logger": "log",
    "scheduler": "schedule", "validator": "validate",
    "sanitizer": "sanitize", "serializer": "serialize", "importer": "import", "exporter": "export",
    "children": "child", "people": "person", "exception": "error", "exceptions": "error",
}  # fmt: skip
# Stemming would make another word of these.
_UNSTEMMED = {"settings": "setting", "setting": "setting", "news": "news", "testing": "testing"}
_PREPOSITION = re.compile(r" (?:by|with|without|for|from|to|in|of|on) ")
# Any program has these words, so they say nothing of this one.
_GENERIC = """
    get set add new create update delete remove save load read write make build run start stop init open close
    put post patch head list show edit find check ensure use apply call do exec execute process handle handler
    has can is to all any many first last next one two by try must need want see give take work change reset
    count copy clear flush enable disable mark toggle register print return convert wrap prepare define
    append iterate
    util utility helper common base core main misc internal lib library pkg module src app application
    impl interface abstract mixin class object instance method function func type struct enum constant const
    model controller service repository manager provider factory builder wrapper component reader writer
    processor finder fetcher store admin api ui web http https html css js sql fetch send
    string str int number bool byte array map dict value key name id data info item field property
    result output input content text body line size state default custom current global local static
    public private simple basic advanced general other extra additional optional standard full raw empty valid
    unknown legacy old test spec mock example sample demo usage guide tutorial quickstart overview
    introduction reference readme faq install installation setup requirement feature support license
    contribute develop developer code step tip detail description index top end
    time date day year month week hour minute second
    python java javascript go golang docker linux windows git github compat way thing part
"""
# These are as common, but they are what some programs are about. They need more proof than other words.
_DOUBTFUL = """
    summary note page source project file path directory context request response form view error exception
    warning release version package client server status database environment argument option parameter format
    storage adapter element attribute node documentation url uri json xml yaml route middleware migration
    domain command character
"""
# Newcomers ask of any system how it does these, so code that is named for one needs less proof.
_STANDING_CONCERNS = """
    configuration authentication authorization permission security session token cache storage database error
    plugin hook option retry email mail notification translation locale search validation cli metrics
"""


@lru_cache(maxsize=1 << 16)
def term_of(word: str) -> str:
    plain = word.lower()
    return _UNSTEMMED.get(plain) or stem(_SHORT_FORMS.get(plain, plain))


@lru_cache
def _terms_of(listed: str) -> frozenset[str]:
    return frozenset(map(term_of, listed.split()))


def is_generic(term: str) -> bool:
    return term in _terms_of(_GENERIC) or len(term.encode()) < 3 or not term[0].isalpha()


def is_doubtful(term: str) -> bool:
    return is_generic(term) or term in _terms_of(_DOUBTFUL)


def is_standing_concern(key: TopicKey) -> bool:
    return len(key) == 1 and key[0] in _terms_of(_STANDING_CONCERNS)


def unabbreviated(word: str) -> str:
    """`auth` as "authentication". A word that is no abbreviation stays as it is."""
    full = _SHORT_FORMS.get(word.lower(), "")
    return full if len(full) > len(word) else word


def name_words(name: str) -> list[str]:
    """In lower case. A number stays with its word, as in `oauth2`."""
    return re.sub(r" (?=\d)", "", " ".join(name_parts(name))).lower().split()


def prominence(name: str, key: TopicKey) -> float:
    """Of the user, `CreateUser` is wholly about it, `UserMetrics` partly, and `CountByUser` hardly."""
    terms, specific = _subject_of(name)
    if not terms.issuperset(key):
        return 0.4
    return 0.6 if specific and specific[-1] not in key and specific[0] in key else 0.8


@lru_cache(maxsize=1 << 14)
def _subject_of(name: str) -> tuple[frozenset[str], list[str]]:
    """All the terms before its first preposition, and those that are not generic."""
    subject = _PREPOSITION.split(" ".join(name_words(name)), 1)[0]
    return all_terms(subject), [term for term in name_terms(subject) if not is_generic(term)]


@lru_cache(maxsize=1 << 16)
def name_terms(name: str) -> tuple[str, ...]:
    """The stems of a name's parts, in order."""
    return tuple(map(term_of, _content_words(name_parts(name))))


def _content_words(parts: list[str]) -> list[str]:
    return [part for part in parts if part.lower() not in FUNCTION_WORDS]


@lru_cache(maxsize=1 << 16)
def all_terms(name: str) -> frozenset[str]:
    """With neighbours joined too, because the folder `googlereader` holds the class `GoogleReader`."""
    parts = name_parts(name)
    pairs = list(map(add, parts, parts[1:]))
    return frozenset(map(term_of, [*_content_words(parts), *pairs, *map(add, pairs, parts[2:])]))


def prose_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def key_of(words: Sequence[str]) -> TopicKey:
    """Empty unless the words could name a topic. Of two, one may be generic, as in "error handling"."""
    if any(word.lower() in FUNCTION_WORDS for word in words):
        return ()
    terms = sorted(set(map(term_of, words)))
    return tuple(terms) if len(terms) <= 2 and not all(map(is_generic, terms)) else ()


class Spellings:
    """How often the project's prose has each word and each pair of words, and in which forms."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._forms: dict[TopicKey, Counter[str]] = defaultdict(Counter)
        words: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for text in texts:
            # A capital at the start says nothing of how the word is spelt.
            text = text[0].lower() + text[1:] if text[1:2].islower() else text
            for clause in re.split(r"[^\w ]+|\w*_\w*", text):
                found = clause.split()
                words.update(found)
                pairs.update(pairwise(found))
        for word, times in words.items():
            self._forms[(term_of(word),)][word] += times
        for (first, second), times in pairs.items():
            if first.lower() not in FUNCTION_WORDS and second.lower() not in FUNCTION_WORDS:
                self._forms[tuple(sorted((term_of(first), term_of(second))))][f"{first} {second}"] += times
                self._forms[(term_of(first + second),)][f"{first} {second}"] += times

    def times(self, key: TopicKey) -> int:
        return self._forms[key].total() if key in self._forms else 0

    def best(self, key: TopicKey, in_code: Iterable[str], last: str = "") -> str:
        """The form that reads best as a title: a noun, in full, and ending in the term `last` if it can."""
        forms = Counter(in_code) + self._forms.get(key, Counter())
        totals: Counter[str] = Counter()
        for form, times in forms.items():
            totals[form.lower()] += times

        def merit(form: str) -> tuple[float, str]:
            final = form.rpartition(" ")[2]
            weight = totals[form] ** 0.5
            if last:
                is_compound = term_of(final) == last and not form.partition(" ")[0].endswith("s")
                return weight * (5 if is_compound else 1), form
            is_noun = final.endswith(("s", "ion", "ing", "ment"))
            is_poor = final.endswith("ed") or (
                final in _SHORT_FORMS and not final.endswith(("er", "or", "ren"))
            )
            nounness = 0.1 if is_poor else 3.5 if final.endswith(("s", "ren")) else 2.2 if is_noun else 1
            return weight * nounness * (2 if " " in form else 1), form

        chosen = max(totals, key=merit)
        spelt = [form for form in forms if form.lower() == chosen]
        # Capitals inside a word, as in OAuth, are meant. Others may only be those of a heading.
        return max(spelt, key=lambda form: (forms[form] * (8 if re.search(r"\w[A-Z]", form) else 1), form))
