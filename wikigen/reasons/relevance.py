"""How far each paragraph of a change's account bears on the change itself, and not on a step beside it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wikigen.text.commit_subject import has_upkeep_type
from wikigen.text.paragraphs import Paragraph
from wikigen.text.tokens import topic_terms

_ASIDE = re.compile(
    r"(?:also|additionally|in addition|as (?:a bonus|an aside|a side)|while (?:at it|here|i'm|we're|i was)"
    r"|btw|nb"
    r"|(?:this|it) (?:works|is (?:done|implemented|achieved)) by|this causes (?:\S+ ){1,8}to be"
    r"|review (?:feedback|comments?)|.*\b(?:only|just) because|by the way|drive-by|note\b"
    r"|one (?:gotcha|caveat|downside|drawback|thing|slightly)|separately|unrelated"
    r"|(?:this|it|i|we|this \w+) also|(?:secondly|finally|lastly)|ps\b|p\.s|todo|in the future|hopefully"
    r"|ideally"
    r"|(?:this|it) (?:might|may|could) (?:break|affect)|if you|.*\b(?:you|users) (?:can|should|may|must))"
    r"|另外|顺便|此外"
)
_HOUSEKEEPING = re.compile(
    r"\b(?:(?:the|existing|some|unit|new|added|our|this"
    r"|a) tests?\b(?! (?:function|item|module|file|class|suite|run))"
    r"|docs|docstrings?|changelog|mypy|pyright|type[ -]?check\w+|typing|typed|linter|typos?)\b"
)
_LATER_PARAGRAPH = (1.0, 1.0, 0.92, 0.85, 0.8)
_OTHER_WORDS, _ASIDE_WEIGHT, _HOUSEKEEPING_WEIGHT, _OTHER_COMMIT = 0.88, 0.55, 0.6, 0.4


def paragraph_relevance(found: Sequence[Paragraph]) -> list[float]:
    """From 0 to 1 for each paragraph. The first one says what the change is."""
    title = found[0].sentences[0].words
    topic = topic_terms(title.rpartition("): ")[2])
    weights, of_commit, place = [1.0], 1.0, 0
    for earlier, paragraph in pairwise(found):
        words, place = " ".join(sentence.words for sentence in paragraph.sentences), place + 1
        if paragraph.part != earlier.part:
            of_commit, place = _of_squashed(words, topic, paragraph.part == 1), 0
        weight = of_commit * _LATER_PARAGRAPH[min(place, len(_LATER_PARAGRAPH) - 1)]
        if not paragraph.answers_why:
            weight *= _ASIDE_WEIGHT if is_aside(words) else 1.0
            weight *= 1.0 if topic & topic_terms(words) else _OTHER_WORDS
            weight *= _HOUSEKEEPING_WEIGHT if is_housekeeping(words) and not is_housekeeping(title) else 1.0
        weights.append(weight)
    return weights


def is_aside(words: str) -> bool:
    return bool(_ASIDE.match(words.partition(". ")[0]))


def is_housekeeping(words: str) -> bool:
    """Whether it speaks of tests, documents or types."""
    return bool(_HOUSEKEEPING.search(words))


def _of_squashed(subject: str, topic: frozenset[str], is_first: bool) -> float:
    if has_upkeep_type(subject):
        return _OTHER_COMMIT / 2
    own = topic_terms(subject.rpartition("): ")[2])
    return 1.0 if is_first or 2 * len(own & topic) >= max(min(len(own), len(topic) + 1), 1) else _OTHER_COMMIT
