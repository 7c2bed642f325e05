"""The source's own words, put so that they say something else: negated, opposed or turned round.

Each rule lines a word of the sentence up with the places where the source has it, by the words around
both, and doubts the sentence by as much as the best fit disagrees.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wikigen.llm.verify import lexicon
from wikigen.llm.verify.alignment import Alignment
from wikigen.llm.verify.clauses import ParsedText, Word, same
from wikigen.llm.verify.doubts import Doubt
from wikigen.text.tokens import stem, stems

_NEGATORS = frozenset(lexicon.NEGATORS.split())
_HEDGES = stems(lexicon.HEDGES)
_CONDITIONS = frozenset(("if", "unless", "when", "until", "otherwise", "would"))
_ENDS_DENIAL = frozenset(("in", "on", "at", "for", "from", "with", "by", "and", "that"))
_OPPOSITES = [[stems(side) for side in line.split("/")] for line in lexicon.OPPOSITE.strip().splitlines()]
_CONTRASTS = {("rather", "than"), ("instead", "of"), ("place", "of"), ("and", "not")}
_EXCHANGES = stems("switch swap exchange trade")
_TELLS_OF_PAST = re.compile(r"\b(used to|previously|formerly|once|before|earlier|old|former|until)\b", re.I)
_REACH = 3  # content words on each side that make up a word's surroundings
_NEAR = 16  # words among which they are looked for
_SCOPE = 2  # content words that a negation is taken to deny

# For each rule, how much better a contradicting place must fit than an agreeing one to give a doubt of 1.
_DENIED, _OPPOSED, _LEFT_BEHIND = 1.0, 1.9, 1.3
_FLAT = 1.5  # the doubt of a contradiction that needs no weighing


def contradictions(claim: ParsedText, source: ParsedText) -> Iterator[Doubt]:
    """The worst finding of each rule."""
    aligned = Alignment(claim, source)
    for rule in (_negated, _included, _opposed, _non_dropped, _turned_round, _left_behind):
        if findings := [finding for finding in rule(aligned) if finding[0] > 0]:
            yield Doubt("negation", *max(findings))


Findings = Iterator[tuple[float, str]]


def _negated(aligned: Alignment) -> Findings:
    """One of the two denies what the other states."""
    theirs = dict(_polarities(aligned.source))
    # A commit message describes the fault that it fixes, so "now" and "no longer" may rightly contradict it.
    tells_of_change = any(word.lower in ("now", "longer") for word in aligned.claim.words)
    for word, polarity in _polarities(aligned.claim):
        places = [at for at in aligned.places[word] if polarity and at.is_name == word.is_name]
        if contrary := [at for at in places if theirs.get(at) == -polarity]:
            agreeing = [at for at in aligned.places[word] if at not in contrary]
            gain = aligned.fit(word, contrary) - aligned.fit(word, agreeing)
            denier = "sentence" if polarity < 0 else "source"
            yield gain / _DENIED / (2 if tells_of_change else 1), f'only the {denier} denies "{word.text}"'


def _polarities(reading: ParsedText) -> list[tuple[Word, int]]:
    """Each content word with 1 if it is stated, -1 if it is denied, and 0 if that is open."""
    signed = []
    for clause in reading.clauses.values():
        negations = sum(word.lower in _NEGATORS for word in clause)
        hedged = any(stem(word.lower) in _HEDGES or word.lower.startswith("un") for word in clause)
        is_direct = negations == 1 and not any(word.lower in _CONDITIONS for word in clause)
        denying = 0
        for word in clause:
            if word.lower in _NEGATORS:
                denying = _SCOPE
            elif word.lower in _ENDS_DENIAL:
                denying = 0
            elif word.claims:
                signed.append((word, -1 if is_direct and denying > 0 else 0 if negations or hedged else 1))
                denying -= 1
    return signed


def _included(aligned: Alignment) -> Findings:
    """The sentence says "including X" where the source makes an exception of X."""
    excepted = [word for words in _after(aligned.source, {"except", "excluding", "not"}) for word in words]
    included = [word for words in _after(aligned.source, {"including"}) for word in words]
    for words in _after(aligned.claim, {"including"}):
        if _common(words[:1], excepted) and not _common(words, included):
            yield 1.0, f"the source makes an exception of {words[0].text}"


def _after(reading: ParsedText, markers: set[str]) -> list[list[Word]]:
    return [_around(word, reading)[1] for word in reading.words if word.lower in markers]


def _opposed(aligned: Alignment) -> Findings:
    """The sentence has "first" where the source has "last", or "safe" for "unsafe"."""
    claim, source = aligned.claim, aligned.source
    for word in claim.words:
        alike, opposite = _sides(word)
        contrary = [
            at for at in _among(source, opposite) if _is_denied(at, source) == _is_denied(word, claim)
        ]
        if contrary:
            gain = aligned.fit(word, contrary) - aligned.fit(word, _among(source, alike))
            doubt = gain / _OPPOSED / (2 if _among(claim, opposite) else 1)
            yield doubt if doubt > 0.5 else 0, f'the source says the opposite of "{word.text}"'


def _non_dropped(aligned: Alignment) -> Findings:
    """The sentence has "blocking" where the source only ever has "non-blocking"."""

    def is_non(word: Word, reading: ParsedText) -> bool:
        return word.position > 0 and reading.words[word.position - 1].lower == "non"

    for word in aligned.claim.claiming:
        theirs = [is_non(at, aligned.source) for at in aligned.source.claiming if at.lower == word.lower]
        if theirs and all(theirs) and not is_non(word, aligned.claim) and not _is_denied(word, aligned.claim):
            yield _FLAT, f'the source says the opposite of "{word.text}"'


def _sides(word: Word) -> tuple[set[str], set[str]]:
    """The stems that agree with the word, and those that oppose it."""
    alike = {stem(word.lower)}
    opposite: set[str] = set()
    for ours, theirs in (pair for sides in _OPPOSITES for pair in (sides, sides[::-1])):
        if stem(word.lower) in ours:
            alike |= ours
            opposite |= theirs
    for prefix in lexicon.NEGATING_PREFIXES.split():
        opposite |= {
            stem(form) for form in (prefix + word.lower, word.lower.removeprefix(prefix)) if form[3:]
        }
    return alike, opposite - alike


def _among(reading: ParsedText, wanted: set[str]) -> list[Word]:
    return [word for word in reading.words if stem(word.lower) in wanted]


def _is_denied(word: Word, reading: ParsedText) -> bool:
    before = (other for other in reading.clauses[word.clause] if other.position < word.position)
    return any(other.lower in _NEGATORS for other in before)


def _turned_round(aligned: Alignment) -> Findings:
    """The sentence has "A rather than B" where the source has "B rather than A" or "from A to B"."""
    theirs = list(_choices(aligned.source))
    for chosen, left in _choices(aligned.claim):
        # The words before the chosen option often match either way round, so both options must match.
        fits = [(_common(chosen, a), _common(left, b)) for a, b in theirs]
        agreeing = max((sum(fit) for fit in fits if all(fit)), default=0)
        for their_chosen, their_left in theirs:
            crossed = _common(chosen, their_left), _common(left, their_chosen)
            if all(crossed) and sum(crossed) > agreeing:
                yield _FLAT if not agreeing else 1.0, "it has the chosen and the rejected the wrong way round"


def _left_behind(aligned: Alignment) -> Findings:
    """The sentence states what the source has only as the thing that was not chosen."""
    if _TELLS_OF_PAST.search(aligned.claim.text):
        return
    contrasts = (a for a, b in pairwise(aligned.source.words) if (a.lower, b.lower) in _CONTRASTS)
    left = {word for contrast in contrasts for word in _around(contrast, aligned.source, 1)[1]}
    for word in aligned.source.words:
        if stem(word.lower) == stem("replace"):
            left.update(*(old for _, old in _old_then_new(word, aligned.source, ("with", "by"), [])))
    also_left = {word for _, words in _choices(aligned.claim) for word in words}
    for word, polarity in _polarities(aligned.claim):
        if polarity > 0 and word not in also_left and left.issuperset(aligned.places[word]):
            yield aligned.own_fit(word) / _LEFT_BEHIND, f'the source turns "{word.text}" down'


def _choices(reading: ParsedText) -> Iterator[tuple[list[Word], list[Word]]]:
    """For each contrast in the text, the words of the option chosen and those of the option given up."""
    for word, following in pairwise(reading.words):
        before, after = _around(word, reading, _REACH + 1)
        if (word.lower, following.lower) in _CONTRASTS:
            yield before, after
        elif word.lower == "from" or (word.lower, following.lower) == ("out", "of"):
            yield from _old_then_new(word, reading, ("to", "into", "now"), [])
        elif stem(word.lower) in _EXCHANGES:
            yield from _old_then_new(word, reading, ("for",), before)
        elif stem(word.lower) == stem("replace"):
            yield from _old_then_new(word, reading, ("with", "by"), before)


def _old_then_new(
    word: Word, reading: ParsedText, joints: Sequence[str], subject: list[Word]
) -> Iterator[tuple[list[Word], list[Word]]]:
    ahead = reading.words[word.position + 1 : word.position + _NEAR // 2]
    joint = next(
        (other for other in ahead if other.lower in joints and other.sentence == word.sentence), None
    )
    if joint:
        old = _content_words(reading.words[word.position + 1 : joint.position])
        yield _around(joint, reading)[1], old or subject


def _around(word: Word, reading: ParsedText, reach: int = _REACH) -> tuple[list[Word], list[Word]]:
    near = reading.words[max(0, word.position - _NEAR) : word.position + _NEAR]
    content = [other for other in _content_words(near) if other.sentence == word.sentence]
    before = [other for other in content if other.position < word.position]
    return before[-reach:], [other for other in content if other.position > word.position][:reach]


def _content_words(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.claims]


def _common(ours: Sequence[Word], theirs: Sequence[Word]) -> int:
    return sum(any(same(word, other) for other in theirs) for word in ours)
