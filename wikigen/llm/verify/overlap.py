"""A sentence, and above all the reason in it, must be made mostly of what its source says."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from wikigen.llm.providers.messages import count_tokens
from wikigen.llm.verify import lexicon
from wikigen.llm.verify.clauses import ParsedText, Word
from wikigen.llm.verify.doubts import Doubt
from wikigen.text.tokens import stem, stems

_EVERYDAY, _MOTIVES = stems(lexicon.EVERYDAY), stems(lexicon.MOTIVES)
_ACTS = frozenset(lexicon.ACTS.split())
_PRESENT = frozenset(("is", "are", "be", "being", "not", "never", "the", "a", "an"))  # as in "is not found"
# The doubt for each word that the source lacks, and the extra for one in a run of them or in the reason.
_ANYWHERE, _IN_A_ROW, _IN_THE_REASON = 0.12, 0.2, 0.18
_AS_THE_REASON = 0.7  # replaces `_IN_THE_REASON` when the source has no word of the reason but names
_MOST_MISSING = 0.5  # the share of content words that the source may lack, however plain they are
_INVENTED = 0.7  # the doubt of its reason alone at which a sentence is rejected for good
_PARAPHRASE = 0.7  # the share of its content words that a paraphrase has from its text

_GIVES_REASON = re.compile(
    r"\b(?:because|since(?! (?:\d|version|then))|so that|so as to|in order to|due to|owing to|on the grounds"
    r"|for the sake of|the reason|(?:which|that|this) is why|to (?:avoid|prevent|ensure|keep|reduce|improve"
    r"|comply|satisfy|meet|save|protect|make|allow|let)|for (?:\w+ ){1,2}reasons)\b|, (?:as|so) (?!well)",
    re.I,
)
_PREFIX = re.compile(r"^(?:un|re|mis|pre|non|sub|over|under|de|dis|in)")
_ENDING = re.compile(r"(?:ly|ing|ed|ions?|able|ness|ity|ous|ive|ful|less|ents?|al|ers?|ens|i[sz]es?|ates?)$")
_ENDS_REASON = re.compile(r"[;,]\s")


def gives_reason(sentence: str) -> bool:
    return bool(_GIVES_REASON.search(sentence))


def reason_in(sentence: str) -> str:
    """The words from "because" or its like on. A reason that opens the sentence ends at the comma."""
    found = _GIVES_REASON.search(sentence)
    if not found:
        return ""
    rest = sentence[found.end() :]
    return (_ENDS_REASON.split(rest)[0] if found.start() == 0 else rest).strip()


def unsupported_words(claim: ParsedText, source: ParsedText, subject: Collection[str]) -> Iterator[Doubt]:
    """`subject` holds the names that go without saying, such as the project's."""
    words = [word for word in claim.claiming if word.lower not in subject]
    missing = [word for word in words if not source.has(word)]
    relates_names = not words and len(claim.claiming) > 1  # as in "`a` calls `b`", which the graph tests
    if len(missing) == len(words) and not relates_names:
        yield Doubt("words", 2.0, "it shares no content word with its source")
    elif len(missing) > len(words) * _MOST_MISSING:
        yield Doubt("words", 1.0, f"too much is not in its source: {_listed(missing)}")
    if jargon := [word for word in missing if not word.is_name and not _is_ordinary(word.lower)]:
        yield Doubt("words", 1.0, f"the source does not speak of: {_listed(jargon)}")
    if missing:
        row = max(_weight(list(run)) for found, run in groupby(words, source.has) if not found)
        doubt = _ANYWHERE * _weight(missing) + _IN_A_ROW * row
        yield Doubt("words", doubt, f"the source does not speak of: {_listed(missing)}")
    yield from _doubts_of_reason(claim, source, subject)


def invented_reason(claim: ParsedText, source: ParsedText, subject: Collection[str]) -> str | None:
    """A model that made a reason up is apt to find it supported, so this is left to no second look."""
    doubts = _doubts_of_reason(claim, source, subject)
    return next((doubt.detail for doubt in doubts if doubt.weight >= _INVENTED), None)


def tells_consequence(claim: ParsedText) -> bool:
    """What follows ", so" can be read off the code, unless it names a motive."""
    found = _GIVES_REASON.search(claim.text)
    has_motive = not _MOTIVES.isdisjoint(stem(word.lower) for word in claim.words)
    return found is not None and found[0].lower() == ", so " and not has_motive


def past_event(claim: ParsedText, source: ParsedText) -> str | None:
    """A verb with which the sentence tells of what somebody did, and which the source lacks."""
    for before, word in pairwise(claim.words):
        if word.lower in _ACTS and before.lower not in _PRESENT and word.lower not in source.text.lower():
            return word.text
    return None


def is_paraphrase(claim: ParsedText, text: ParsedText, defined: Collection[str]) -> bool:
    """A comment need not repeat the names in `defined`, which are those of the code that it stands in."""
    words = [word for word in claim.claiming if word.lower not in defined]
    return bool(words) and sum(map(text.has, words)) >= _PARAPHRASE * len(words)


def _doubts_of_reason(claim: ParsedText, source: ParsedText, subject: Collection[str]) -> Iterator[Doubt]:
    reason = [word for word in ParsedText(reason_in(claim.text)).claiming if word.lower not in subject]
    if invented := [word for word in reason if not source.has(word)]:
        # Names do not count: sharing one shows that the subject is the same, not the reason.
        is_bare = not any(source.has(word) and not word.is_name for word in reason)
        doubt = _weight(invented) * (_AS_THE_REASON if is_bare else _IN_THE_REASON)
        if any(stem(word.lower) in _MOTIVES for word in invented):
            doubt = max(doubt, _INVENTED)
        yield Doubt("words", doubt, f"the source does not give this reason: {_listed(invented)}")


def _weight(words: list[Word]) -> float:
    def of(word: str) -> float:
        return 1.5 if stem(word) in _MOTIVES else 0.3 if stem(word) in _EVERYDAY or word.endswith("ly") else 1

    return sum(map(of, sorted({word.lower for word in words})))


@lru_cache(maxsize=10_000)
def _is_ordinary(word: str) -> bool:
    """Whether it is English rather than a name in lower case, such as `anyio`.

    A tokeniser's vocabulary serves as the dictionary: a common word is a single token of it.
    """
    roots = {stem(word), stem(_PREFIX.sub("", word))}
    forms = {word} | {root + ending for root in roots for ending in ("", "e", "ed", "ate")}
    return bool(_ENDING.search(word)) or any(count_tokens(f" {form}") == 1 for form in forms)


def _listed(words: list[Word]) -> str:
    return ", ".join(dict.fromkeys(word.text for word in words))
