"""A paraphrase in which one word has taken the place of another from the same source."""

import re
from collections.abc import Collection, Iterator
from itertools import combinations

from wikigen.llm.verify.alignment import Alignment
from wikigen.llm.verify.clauses import ParsedText, Word, same
from wikigen.llm.verify.contradictions import Findings
from wikigen.llm.verify.doubts import Doubt

_IDENTIFIER = re.compile(r"\w[_.:]+\w|[a-z][A-Z]")
# For each rule, how much better the other word's place must fit than the word's own to give a doubt of 1.
_SWAPPED, _SWAPPED_SIMILAR, _EXCHANGED = 1.3, 0.7, 1.0
_LOOSE_NAME = 0.35  # the doubt of a name whose neighbours are nowhere near it in the source
_REPLACED = 1.5
_FRAME = 2  # words on each side of a replaced one


def substitutions(claim: ParsedText, source: ParsedText, defined: Collection[str]) -> Iterator[Doubt]:
    """The worst finding, since the rules see one fault from several sides."""
    aligned = Alignment(claim, source)
    found = [*_swapped_name(aligned, defined), *_exchanged_names(aligned), *_replaced_word(aligned)]
    if found and max(found)[0] > 0:
        yield Doubt("negation", *max(found))


def _swapped_name(aligned: Alignment, defined: Collection[str]) -> Findings:
    """A name stands among the words that the source has around another name of its kind."""
    claim, source = aligned.claim, aligned.source
    theirs = _names(source, source)
    # Names in `defined` are skipped: a definition is about its name throughout, without repeating it.
    for word in (
        word for word in _names(claim, source) if aligned.places[word] and word.lower not in defined
    ):
        own, problem = aligned.own_fit(word), f"the source does not say this of {word.text}"
        yield _LOOSE_NAME * (1 - own), problem
        for other in theirs:
            if not same(word, other) and _is_code(word, claim) == _is_code(other, source):
                is_similar = len(word.stems) > 1 and not set(word.stems).isdisjoint(other.stems)
                doubt = (aligned.fit(word, [other]) - own) / (_SWAPPED_SIMILAR if is_similar else _SWAPPED)
                # Where the sentence has both names, they share their neighbours anyway.
                doubt /= 1.6 if not is_similar and any(same(other, one) for one in claim.claiming) else 1
                yield doubt if doubt > 0.5 else 0, problem


def _is_code(name: Word, reading: ParsedText) -> bool:
    return bool(_IDENTIFIER.search(name.text)) or f"`{name.text}" in reading.text


def _exchanged_names(aligned: Alignment) -> Findings:
    """Two names would each fit better in the other's place."""
    names = [word for word in _names(aligned.claim, aligned.source) if aligned.places[word]]
    for one, other in combinations(names, 2):
        if not same(one, other) and _is_code(one, aligned.claim) == _is_code(other, aligned.claim):
            gains = [
                aligned.fit(a, aligned.places[b]) - aligned.own_fit(a)
                for a, b in ((one, other), (other, one))
            ]
            if min(gains) > 0 and (doubt := sum(gains) / _EXCHANGED) > 0.5:
                yield doubt, f"the source has {one.text} and {other.text} the other way round"


def _replaced_word(aligned: Alignment) -> Findings:
    """The sentence copies a phrase but for one word, which the source uses nearby for something else."""
    for word in aligned.claim.claiming:
        frame = _frame(word, aligned.claim)
        if sum(one.claims for one in frame.values()) < _FRAME:
            continue
        fitting = [at for at in aligned.source.claiming if _has_frame(at, aligned.source, frame)]
        if fitting and not any(same(word, at) for at in fitting):
            for at in fitting:
                is_near = any(abs(place.sentence - at.sentence) < 2 for place in aligned.places[word])
                # An adverb can be left out, and a version may head a sentence that has no subject.
                is_version = at.text[0].isdigit() and not word.text[0].isdigit()
                if is_near and not at.lower.endswith("ly") and not is_version:
                    yield _REPLACED, f'the source says this of "{at.text}", not of "{word.text}"'


def _frame(word: Word, reading: ParsedText) -> dict[int, Word]:
    """The words around it in its clause, by their distance."""
    near = (one for one in reading.clauses[word.clause] if 0 < abs(one.position - word.position) <= _FRAME)
    return {one.position - word.position: one for one in near if one.lower != "and"}


def _has_frame(word: Word, reading: ParsedText, frame: dict[int, Word]) -> bool:
    own = _frame(word, reading)
    return all(distance in own and own[distance].stems == one.stems for distance, one in frame.items())


def _names(reading: ParsedText, source: ParsedText) -> list[Word]:
    """The names, except paths, numbers and acronyms. A first word counts if the source has it as a name."""
    proper = {word.text for word in source.words if word.is_name and word.text.istitle()}
    named = (word for word in reading.claiming if (word.is_name or word.text in proper) and word.text[2:])
    return [word for word in named if not re.fullmatch(r"\d[^_]*|[A-Z]+s?|.*/.*", word.text)]
