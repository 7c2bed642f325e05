"""How far each sentence of a change's account bears on the change itself, and not on a step beside it."""

import re
from collections.abc import Sequence

from wikigen.text.sentences import Sentence

_WORD = re.compile(r"[a-z][a-z0-9]{2,}|(?=([\u4e00-\u9fff]{2}))")
_ENDING = re.compile(r"(?:ing|ed|es|s|e)$")
_EVERYDAY_WORDS = """the and for with from into that this not are was its our all any when now only more
    new old via than instead rather use add remove drop make fix update change switch replace move support
    allow set get keep stop don code file function method class test default unused deprecated longer back
    some again revert enable disable feat chore refactor adr record decision"""
_COMMON = frozenset(_ENDING.sub("", word) for word in _EVERYDAY_WORDS.split())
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
_UPKEEP_TYPE = re.compile(r"(?:tests?|docs?|chore|ci|style|build)(?:\(.*?\))?:")
_LATER_PARAGRAPH = (1.0, 1.0, 0.92, 0.85, 0.8)
_OTHER_WORDS, _ASIDE_WEIGHT, _HOUSEKEEPING_WEIGHT, _OTHER_COMMIT = 0.88, 0.55, 0.6, 0.4


def terms(text: str) -> frozenset[str]:
    """The stems of the words that tell one subject from another; of Chinese, each pair of characters."""
    words = (found[1] or _ENDING.sub("", found[0]) for found in _WORD.finditer(text.lower()))
    return frozenset(words) - _COMMON


def sentence_relevance(text: str, found: Sequence[Sentence]) -> list[float]:
    """From 0 to 1 for each sentence. The first one says what the change is."""
    title = found[0].words
    topic, is_housekeeping = terms(title.rpartition("): ")[2]), bool(_HOUSEKEEPING.search(title))
    items = {
        index for index, one in enumerate(found) if _SQUASHED.search(text, max(0, one.start - 6), one.start)
    }
    on_topic = {sentence.paragraph for sentence in found if topic & terms(sentence.words)}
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
    if _UPKEEP_TYPE.match(subject):
        return _OTHER_COMMIT / 2
    own = terms(subject.rpartition("): ")[2])
    return 1.0 if is_first or 2 * len(own & topic) >= max(min(len(own), len(topic) + 1), 1) else _OTHER_COMMIT
