"""Whether a text explains, and where."""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wikigen.reasons.cues import circumstance_score, cue_score
from wikigen.reasons.relevance import sentence_relevance
from wikigen.text import tokens
from wikigen.text.sentences import Sentence, sentences

MIN_STRENGTH = 0.3  # below this, a text only describes
MAX_PASSAGE = 520
_MAX_LEAD = 700
_MAX_SENTENCES = 4
_SHORT_PASSAGE = 90
_FULL_SENTENCE = 45  # characters; a shorter one has no room for both a choice and its reason
_WORTH_ADDING = 0.18  # the score of a sentence that adds to the reason beside it
_ANSWER = 0.5  # that of whatever follows a writer's own "Why…?"

# A sentence that begins so cannot be read without the one before it.
_LEANS_BACK = re.compile(
    r"(?:this|that|these|those|it|they|its|their|so|but|and|or|thus|hence|therefore|otherwise|however|instead"
    r"|also|then|such|as a result|as such|because of|for (?:this|that)"
    r"|the (?:reason|problem|former|latter|idea)"
    r"|doing so|without (?:this|it)|to (?:avoid|prevent|fix|solve) (?:this|that|it)|unfortunately|which"
    r"|now)\b"
    r"|because [^,]*$|why\b.* (?:this|that|so)\b"
    r"|(?:consequently|besides|to do (?:this|so)|(?:in|for|with|by) (?:\w+,? ){0,2}(?:this|that|these))\b"
    r"|因此|所以|这|否则|但|不然|从而|于是"
)
_BETWEEN_PROSE = re.compile(r"\s*(?:(?:[-*+•]|\d{1,2}[.)]|#\.)\s+)?")
_ASKS_WHY = re.compile(r"(?:(?:so|but|and|now),? )?why\b.*\?|.{0,6}为什么.*？")
_CONDITION = re.compile(r"(?:if|when|returns?|raises?|throws?|whether|true if|checks?)\b")


class Reason(NamedTuple):
    passage: str = ""
    strength: float = 0.0
    relevance: float = 1.0  # 0 to 1: how surely it is the reason for the change as a whole


def find_reason(text: str, of_change: bool = False) -> tuple[str, float]:
    """The passage that gives a reason, as a substring of `text` ("" if none), and its strength, 0 to 1.

    In the account `of_change`, such as a commit message, a statement of how things were is a reason too.
    """
    return read_reason(text, of_change)[:2]


def read_reason(text: str, of_change: bool = False, is_notice: bool = False) -> Reason:
    """In a notice of a change, such as a changelog entry, plain statements tell how things are now."""
    found = sentences(text)
    scores = _scores(found, of_change and not is_notice)
    if _together(scores) < MIN_STRENGTH:
        return Reason()
    weights = sentence_relevance(text, found) if of_change else [1.0] * len(found)
    preferred = [score * weight for score, weight in zip(scores, weights, strict=True)]
    if of_change and len(found) > 1 and found[1].paragraph and max(preferred[1:]) >= MIN_STRENGTH:
        preferred[0] /= 2  # a subject line has room to name a reason; the body below it gives it
    for ranking in (preferred, scores):
        first, last = _passage(text, found, ranking)
        strength = _together(scores[first : last + 1])
        if strength >= MIN_STRENGTH:
            # The rest of a long argument counts, but little: any long text holds some cue.
            rest = _together(scores[:first] + scores[last + 1 :])
            return Reason(
                _cut(text, found[first].start, found[last].end),
                round(strength + (1 - strength) * rest / 4, 3),
                round(weights[max(range(first, last + 1), key=ranking.__getitem__)], 3),
            )
    return Reason()


def best_passage(text: str, terms: Collection[str] = ()) -> str:
    """The substring most worth quoting to someone who asked with these terms."""
    found = sentences(text)
    if not found:
        return _cut(text, len(text) - len(text.lstrip()), len(text.rstrip()))
    reasons, matches = _scores(found), _matches(text, found, terms)
    if not any(matches):
        return find_reason(text)[0] or opening(text)
    # The words asked about are often in one sentence, and the reason for them in the next.
    scores = []
    for index, reason in enumerate(reasons):
        near = [matches[other] for other in (index - 1, index + 1) if _adjoin(text, found, index, other)]
        match = max(matches[index], 0.7 * max(near, default=0.0))
        scores.append(0.4 * matches[index] + reason * (0.3 + match))
    first, last = _passage(text, found, scores)
    return _cut(text, found[first].start, found[last].end)


def opening(text: str) -> str:
    """The first sentences of the first paragraph of prose; "" if there is none."""
    found = sentences(text)
    if not found:
        return ""
    first = found[0]
    ends = [s.end for s in found if s.paragraph == first.paragraph and s.end - first.start <= MAX_PASSAGE]
    return _cut(text, first.start, max(ends[:_MAX_SENTENCES], default=first.end))


def lead(text: str) -> str:
    """Like `opening`, but it reads on into the list or the paragraphs that follow, while there is room."""
    found = sentences(text)
    if not found:
        return ""
    last = 0
    while last + 1 < len(found) and found[last + 1].end - found[0].start <= _MAX_LEAD:
        if not _BETWEEN_PROSE.fullmatch(text, found[last].end, found[last + 1].start):
            break
        last += 1
    while last and found[last].words.endswith(":"):
        last -= 1
    return _cut(text, found[0].start, found[last].end)


def _scores(found: Sequence[Sentence], of_change: bool = False) -> list[float]:
    scores = [_explains(sentence, of_change and index > 0) for index, sentence in enumerate(found)]
    for index in range(1, len(found)):
        if _ASKS_WHY.fullmatch(found[index - 1].words) and not found[index].words.endswith("?"):
            scores[index] = 1 - (1 - scores[index]) * (1 - _ANSWER)
            scores[index - 1] = max(scores[index - 1], _WORTH_ADDING)
    return scores


def _explains(sentence: Sentence, after_change: bool = False) -> float:
    words = sentence.words
    score = cue_score(words)
    if after_change:
        score = 1 - (1 - score) * (1 - circumstance_score(words))
    if not score:
        return 0.0
    if words.endswith(("?", "？")):
        score *= 0.4
    elif _CONDITION.match(words):  # "Returns None if it fails because…" says what happens, not why
        score *= 0.5 if cue_score(words.partition(", ")[0]) >= _WORTH_ADDING else 0.75
    length = len(words) if words.isascii() else len(words.encode())
    return score * min(1.0, 0.4 + 0.6 * length / _FULL_SENTENCE)


def _matches(text: str, found: Sequence[Sentence], terms: Collection[str]) -> list[float]:
    """Each sentence's share of the terms, where a term that few sentences have counts for more."""
    held = [set(tokens.terms(text[sentence.start : sentence.end])) for sentence in found] if terms else []
    shares = [0.0] * len(found)
    for term in sorted(terms):
        holders = [index for index, own in enumerate(held) if term in own]
        for index in holders:
            shares[index] += len(holders) ** -0.5
    most = max(shares)
    return [share / most for share in shares] if most else shares


def _together(scores: Sequence[float]) -> float:
    """The best score, raised by the next two."""
    doubt = 1.0
    for weight, score in zip((1.0, 0.6, 0.3), sorted(scores, reverse=True), strict=False):
        doubt *= 1 - weight * score
    return 1 - doubt


def _passage(text: str, found: Sequence[Sentence], scores: Sequence[float]) -> tuple[int, int]:
    """The first and last sentence of the passage around the best one."""

    def merit(index: int) -> float:
        near = (other for other in (index - 1, index + 1) if _adjoin(text, found, index, other))
        return scores[index] + 0.25 * sum(scores[other] for other in near) - 0.02 * math.sqrt(min(index, 10))

    first = last = max((index for index, score in enumerate(scores) if score), key=merit)

    def fits(start: int, end: int) -> bool:
        return end - start < _MAX_SENTENCES and found[end].end - found[start].start <= MAX_PASSAGE

    def wanted(index: int, beside: int) -> bool:
        is_short = found[last].end - found[first].start < _SHORT_PASSAGE
        return found[index].paragraph == found[beside].paragraph and (
            is_short or scores[index] >= _WORTH_ADDING
        )

    while True:
        can_open = _adjoin(text, found, first, first - 1) and fits(first - 1, last)
        can_close = _adjoin(text, found, last, last + 1) and fits(first, last + 1)
        if can_open and (_LEANS_BACK.match(found[first].words) or wanted(first - 1, first)):
            first -= 1
        elif (can_close and wanted(last + 1, last)) or (
            last + 1 < len(found) and fits(first, last + 1) and _continues_list(text, found, first, last)
        ):
            last += 1
        else:
            return first, last


def _continues_list(text: str, found: Sequence[Sentence], first: int, last: int) -> bool:
    """Whether the passage announces a list, as in "for two reasons:", and one of its items comes next."""
    announces = any(sentence.words.endswith((":", "：", "because")) for sentence in found[first : last + 1])
    gap = text[found[last].end : found[last + 1].start]
    return announces and bool(gap.strip()) and bool(_BETWEEN_PROSE.fullmatch(gap))


def _adjoin(text: str, found: Sequence[Sentence], index: int, other: int) -> bool:
    """Whether two neighbours read on from one to the other, with no code, heading or subject line between."""
    if not 0 <= other < len(found):
        return False
    before, after = found[min(index, other)], found[max(index, other)]
    if before.paragraph == after.paragraph:
        return True
    return before.words.endswith((".", "!", "。")) and text[before.end : after.start].isspace()


def _cut(text: str, start: int, end: int) -> str:
    """A sentence without end is cut at a word."""
    limit = start + 2 * MAX_PASSAGE
    if end > limit:
        end = max(text.rfind(" ", start, limit), limit - 80)
    passage = text[start:end]
    return passage[:-1] if passage.endswith("::") else passage
