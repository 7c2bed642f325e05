"""How far each paragraph of a change's account bears on the change itself, and not on a step beside it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wikigen.text.commit_subject import has_upkeep_type, without_reason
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
_GOES_ON = re.compile(
    r"(?:this|that|it|its|they|these|those|such|so|but|however|instead|now|we|i|therefore|thus|hence|then"
    r"|otherwise|as a result|for example|to)\b"
)
_FEWEST_TERMS = 4  # A sentence with fewer is a remark on the one before it.
_LATER_PARAGRAPH = (1.0, 1.0, 0.92, 0.85, 0.8)
_OTHER_WORDS, _ASIDE_WEIGHT, _HOUSEKEEPING_WEIGHT = 0.88, 0.55, 0.6
SIDE_STEP = 0.4  # the most that a step of a squash bears on the whole


def paragraph_relevance(found: Sequence[Paragraph]) -> list[float]:
    """From 0 to 1 for each paragraph. The first one says what the change is."""
    title = found[0].sentences[0].words
    topic, steps = _subject_terms(title), side_steps(found)
    weights, of_commit, place = [1.0], 1.0, 0
    for earlier, paragraph in pairwise(found):
        words, place = " ".join(sentence.words for sentence in paragraph.sentences), place + 1
        if paragraph.part != earlier.part:
            is_step = paragraph.part in steps
            of_commit, place = SIDE_STEP / 2 if has_upkeep_type(words) else SIDE_STEP if is_step else 1.0, 0
        weight = of_commit * _LATER_PARAGRAPH[min(place, len(_LATER_PARAGRAPH) - 1)]
        if not paragraph.answers_why:
            weight *= _ASIDE_WEIGHT if is_aside(words) else 1.0
            weight *= 1.0 if topic & topic_terms(words) else _OTHER_WORDS
            weight *= _HOUSEKEEPING_WEIGHT if is_housekeeping(words) and not is_housekeeping(title) else 1.0
        weights.append(weight)
    return weights


def side_steps(found: Sequence[Paragraph]) -> set[int]:
    """The commits of a squash, by number, that are steps beside the change that its title names."""
    if not found[-1].part:
        return set()
    topic = _subject_terms(found[0].sentences[0].words)
    subjects = _step_subjects(found)
    own = {part: _subject_terms(without_reason(one)) for part, one in subjects.items()}
    upkeep = {part for part, one in subjects.items() if has_upkeep_type(one)}
    # A step mostly has the feature's name and words of its own. The change itself adds few to the title.
    main = {part for part in own if part not in upkeep and 2 * len(own[part] & topic) > len(own[part])}
    # The title may have been reworded, so the first is the change unless only a later one has its words.
    if not (main and topic.isdisjoint(own.get(1, ()))):
        main |= {1} - upkeep
    return subjects.keys() - main


def divided_subjects(found: Sequence[Paragraph], part: int) -> tuple[frozenset[str], frozenset[str]] | None:
    """Under "Hide the Server and Date headers" with a step for each: "server" for this one, and "date"."""
    title = found[0].sentences[0].words
    if " and " not in title:
        return None
    topic = _subject_terms(title)
    named = {step: _subject_terms(subject) & topic for step, subject in _step_subjects(found).items()}
    own = named.pop(part)
    # Steps that share nothing may be a feature and its helper, whose lines the feature's reason explains.
    siblings = [terms for terms in named.values() if terms & own and own - terms and terms - own]
    others = frozenset[str]().union(*siblings)
    return (own - others, others - own) if siblings and own - others else None


def _step_subjects(found: Sequence[Paragraph]) -> dict[int, str]:
    return {one.part: one.sentences[0].words for one in reversed(found) if one.part}


def matters(paragraph: Paragraph) -> list[str]:
    """Its words, cut before each sentence that takes up nothing of those before it."""
    found: list[str] = []
    for sentence in paragraph.sentences:
        words, terms = sentence.words, topic_terms(sentence.words)
        goes_on = _GOES_ON.match(words) or sentence.paragraph != paragraph.sentences[0].paragraph  # as a list
        if found and (goes_on or len(terms) < _FEWEST_TERMS or terms & topic_terms(found[-1])):
            found[-1] += f" {words}"
        else:
            found.append(words)
    return found


def _subject_terms(subject: str) -> frozenset[str]:
    return topic_terms(subject.rpartition("): ")[2])


def is_aside(words: str) -> bool:
    return bool(_ASIDE.match(words.partition(". ")[0]))


def is_housekeeping(words: str) -> bool:
    """Whether it speaks of tests, documents or types."""
    return bool(_HOUSEKEEPING.search(words))
