"""How far each sentence of a change's account bears on the change itself, and not on a step beside it."""

import re
from collections.abc import Sequence

from wikigen.text.commit_subject import has_upkeep_type
from wikigen.text.sentences import Sentence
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
# A squash lists the commits of its branch, each a paragraph that opens with a star.
_SQUASHED = re.compile(r"\n\n\* +\Z")
_LATER_PARAGRAPH = (1.0, 1.0, 0.92, 0.85, 0.8)
_OTHER_WORDS, _ASIDE_WEIGHT, _HOUSEKEEPING_WEIGHT, _OTHER_COMMIT = 0.88, 0.55, 0.6, 0.4


def sentence_relevance(text: str, found: Sequence[Sentence]) -> list[float]:
    """From 0 to 1 for each sentence. The first one says what the change is."""
    title = found[0].words
    topic, is_housekeeping = topic_terms(title.rpartition("): ")[2]), bool(_HOUSEKEEPING.search(title))
    items = {
        index for index, one in enumerate(found) if _SQUASHED.search(text, max(0, one.start - 6), one.start)
    }
    on_topic = {sentence.paragraph for sentence in found if topic & topic_terms(sentence.words)}
    weights, of_commit, of_aside, paragraph = [1.0], 1.0, 1.0, 0
    for index, sentence in enumerate(found[1:], 1):
        if sentence.paragraph != found[index - 1].paragraph:
            of_aside, paragraph = 1.0, paragraph + 1
        if index in items and len(items) > 1:
            of_commit, paragraph = _of_squashed(sentence.words, topic, index == min(items)), 0
        if _ASIDE.match(sentence.words):
            of_aside = _ASIDE_WEIGHT
        weight = of_commit * of_aside * _LATER_PARAGRAPH[min(paragraph, len(_LATER_PARAGRAPH) - 1)]
        weight *= 1.0 if sentence.paragraph in on_topic else _OTHER_WORDS
        weights.append(
            weight
            * (1.0 if is_housekeeping or not _HOUSEKEEPING.search(sentence.words) else _HOUSEKEEPING_WEIGHT)
        )
    return weights


def _of_squashed(subject: str, topic: frozenset[str], is_first: bool) -> float:
    if has_upkeep_type(subject):
        return _OTHER_COMMIT / 2
    own = topic_terms(subject.rpartition("): ")[2])
    return 1.0 if is_first or 2 * len(own & topic) >= max(min(len(own), len(topic) + 1), 1) else _OTHER_COMMIT
