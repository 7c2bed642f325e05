"""What the model sees of a passage, when it judges whether that gives a reason."""

import math
import re
from collections import Counter
from itertools import pairwise
from typing import Literal

from wikigen.learned import model
from wikigen.reasons.cues import english_cues, foreign_cues, stance
from wikigen.text.paragraphs import Paragraph
from wikigen.text.tokens import is_unspaced, terms

Genre = Literal["commit", "changelog", "comment", "docstring", "document"]

_UNDER_WHY = 0.95  # Its author has said that it is a reason.
_LONGEST_SENTENCE = 600  # characters; the rest of a longer one is not read
_CODE = re.compile(r"https?://\S+|`+[^`]{1,80}`+|\b(?:\w+(?:[_.]\w+)+(?:\(\))?|\w+\(\))")
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[,:(?]")
_ARTICLES = ("the ", "some ", "a ", "an ", "most ", "many ", "certain ", "on ", "in ")
_PREFIX = re.compile(r"[\w./ -]{1,20}(?:\([^)]{0,30}\))?!?: ")
_LABEL = re.compile(r"^\W*\w+\W*[:：]")
_FEWEST_TERMS = 3
_SIGNS = {
    "account": r"\b(?:hack|safety|workaround|invariant|nb|perf|compat)\b|\bcve-\d",
    "ticket": r"/(?:issues?|pull|bugs?|browse|questions)[/\d]|#\d\d|\b(?:issue|bug|bpo|gh)[ -]?\d\d",
    "to do": r"^\W*(?:todo|fixme|xxx)\b",
    "asks": r"[?？]$",
    "addresses the reader": r"\byou(?:r|'ll)?\b",
    "condition": r"^(?:if|when|returns?|raises?|throws?|whether|true if|checks?)\b",
    "repair": r"^(?:fix|bugfix|prevent|avoid|don't|do not|correct)",
    "symptom": r"\b(?:crash|panic|leak|race|hang|deadlock|overflow|exception|error|fail|wrong|incorrect)",
    "repair with its case": r"\bfix\w* .*\b(?:when|where|if|with|on|that|which|in case)\b",
    "vague benefit": r"\b(?:readab|clean|clarity|clearer|consisten|simplif|tidy|nicer)",
}
_SIGN_PATTERNS = {name: re.compile(pattern) for name, pattern in _SIGNS.items()}


def gives_reason(paragraph: Paragraph, genre: Genre) -> float:
    """The probability that it says why, and not only what."""
    if paragraph.answers_why and _says_something(paragraph):
        return _UNDER_WHY
    features = features_of_any_language(paragraph, genre)
    if features.pop("is foreign"):
        return model("passage_without_words").probability(features)
    return model("passage").probability(features | word_features(paragraph))


def features_of_any_language(paragraph: Paragraph, genre: Genre) -> dict[str, float]:
    said = [sentence.words[:_LONGEST_SENTENCE] for sentence in paragraph.sentences]
    text = " ".join(said)
    foreign = [kind for words in said for kind in foreign_cues(words)]
    cues = Counter([*foreign, *(kind for words in said for kind in english_cues(words))])
    is_strong = "cause" in cues or "purpose" in cues
    is_subject = genre == "commit" and paragraph.start == 0
    place = "subject" if is_subject else genre
    # A Chinese or Japanese character says about as much as three letters, which is its length in bytes.
    length = math.log(len(text.encode()) / 100)
    features = {
        "is foreign": float(bool(foreign) or is_unspaced(text)),
        place: 1.0,
        "length": length,
        "shortness": max(0.0, -length - 0.7),
        f"length in {place}": length,
        "item": float(paragraph.is_item),
        "no cue": float(cues.keys() <= {"weighing"}),
        f"strong cue in {place}": float(is_strong),
        # A long text is likely to explain anyway. With a word of cause, a short one is no less likely to.
        "length with a strong cue": length * is_strong,
        "length with a cause": length * ("cause" in cues),
    }
    features |= {f"cue {kind}": 1.0 if count == 1 else 1.5 for kind, count in cues.items()}
    tense = "change" if genre in ("commit", "changelog") else "state"
    stances = [stance(words) for words in said]
    features |= {f"{one} in {tense}": 1.0 for one in stances}
    features[f"{place} opens as {stances[0]}"] = 1.0
    features[f"{place} opens with a noun"] = float(text.startswith(_ARTICLES))
    bare = _without_prefix(text)
    return features | {name: 1.0 for name, pattern in _SIGN_PATTERNS.items() if pattern.search(bare)}


def word_features(paragraph: Paragraph) -> dict[str, float]:
    """Words and pairs of words. They are not stemmed, because tense and mood tell a reason from a report."""
    text = _without_prefix(" ".join(one.words[:_LONGEST_SENTENCE] for one in paragraph.sentences))
    words = ["0" if word.isdigit() else word for word in _WORD.findall(_CODE.sub(" code ", text))]
    grams = {*words, *(f"{first} {second}" for first, second in pairwise(["^", *words]))}
    weight = (len(grams) + 8) ** -0.25 * 1.5
    return {f"={gram}": weight for gram in grams}


def _says_something(paragraph: Paragraph) -> bool:
    """A template's heading is often followed by no more than "TBD" or "See above"."""
    text = _LABEL.sub("", " ".join(sentence.words for sentence in paragraph.sentences))
    return len(terms(_CODE.sub("code", text))) >= _FEWEST_TERMS


def _without_prefix(text: str) -> str:
    prefix = _PREFIX.match(text)
    return text[prefix.end() :] if prefix and not text.startswith(("fix", "todo", "safety", "hack")) else text
