"""Whether a text explains, and where."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wikigen.learned import LEAD
from wikigen.model.evidence import Evidence, Passage
from wikigen.reasons.passage_features import Genre, gives_reason
from wikigen.reasons.relevance import SIDE_STEP, paragraph_relevance, side_steps
from wikigen.text import tokens
from wikigen.text.paragraphs import LONGEST, Paragraph, paragraphs
from wikigen.text.sentences import sentences

MIN_STRENGTH = 0.45  # Below this probability, a text only describes.
MAX_PASSAGE = LONGEST
_MAX_LEAD = 700
_MAX_SENTENCES = 4
_BETWEEN_PROSE = re.compile(r"\s*(?:(?:[-*+•]|\d{1,2}[.)]|#\.)\s+)?")


class Reason(NamedTuple):
    passage: str = ""
    strength: float = 0.0  # the probability that the passage gives a reason
    relevance: float = 1.0  # 0 to 1: how surely it is the reason for the change as a whole
    passages: tuple[Passage, ...] = ()  # all that may give one


def find_reason(text: str, of_change: bool = False) -> tuple[str, float]:
    """The passage that gives a reason, as a substring of `text` ("" if none), and its probability.

    In the account `of_change`, such as a commit message, a statement of how things were is a reason too.
    """
    return read_reason(text, "commit" if of_change else "comment")[:2]


def read_reason(text: str, genre: Genre) -> Reason:
    """Of several reasons, the one for the change as a whole is chosen."""
    found = paragraphs_in(text, genre)
    judged = [Passage(one.start, one.end, gives_reason(one, genre)) for one in found]
    passages = tuple(passage for passage in judged if passage.gives_reason >= LEAD)
    likely = [index for index, passage in enumerate(judged) if passage.gives_reason >= MIN_STRENGTH]
    if not likely:
        return Reason(passages=passages)
    weights = paragraph_relevance(found) if genre in ("commit", "changelog") else [1.0] * len(found)
    if genre == "commit" and found[likely[0]].start == 0:
        likely = likely[1:] or likely  # A subject line has room to name a reason; the body gives it.
    best = max(likely, key=lambda index: judged[index].gives_reason * weights[index])
    quote = text[found[best].start : found[best].end]
    return Reason(quote, judged[best].gives_reason, round(weights[best], 3), passages)


def paragraphs_in(text: str, genre: Genre) -> list[Paragraph]:
    found = paragraphs(text, is_message=genre in ("commit", "changelog"))
    # In reStructuredText, the second of two colons only says that code follows.
    return [one._replace(end=one.end - 1) if text.endswith("::", 0, one.end) else one for one in found]


def is_reason_of_a_step(item: Evidence) -> bool:
    """Whether it is a squash, and its reason is that of a commit beside the change that its title names."""
    if item.kind != "commit" or item.relevance > SIDE_STEP:
        return False
    found, start = paragraphs_in(item.text, "commit"), item.text.find(item.reason)
    own = next((one for one in found if one.end > start), None)
    return bool(own and own.part and own.part in side_steps(found))


def genre_of(item: Evidence) -> Genre:
    if item.kind == "changelog" or item.kind == "comment" or item.kind == "docstring":
        return item.kind
    return "document" if item.traits.in_file else "commit"


def passages_of(item: Evidence) -> tuple[Passage, ...]:
    """A thread's message or a record's section is a reason by its place too, which its strength tells."""
    start = item.text.find(item.reason) if item.reason else -1
    if start < 0 or any(one.start == start and one.gives_reason == item.strength for one in item.passages):
        return item.passages
    own = Passage(start, start + len(item.reason), item.strength)
    return (own, *(one for one in item.passages if one.end <= own.start or one.start >= own.end))


def best_passage(text: str, terms: Collection[str] = ()) -> str:
    """The passage most worth quoting to someone who asked with these terms."""
    found = paragraphs_in(text, "comment")
    if not found:
        return _cut(text, len(text) - len(text.lstrip()), len(text.rstrip()))
    matches = _matches(text, found, terms)
    if not any(matches):
        return find_reason(text)[0] or opening(text)
    scores = [
        0.4 * match + gives_reason(one, "comment") * (0.3 + match)
        for one, match in zip(found, matches, strict=True)
    ]
    best = found[scores.index(max(scores))]
    return text[best.start : best.end]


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


def _matches(text: str, found: Sequence[Paragraph], terms: Collection[str]) -> list[float]:
    """Each paragraph's share of the terms, where a term that few of them have counts for more."""
    held = [set(tokens.terms(text[one.start : one.end])) for one in found] if terms else []
    shares = [0.0] * len(found)
    for term in sorted(terms):
        holders = [index for index, own in enumerate(held) if term in own]
        for index in holders:
            shares[index] += len(holders) ** -0.5
    most = max(shares)
    return [share / most for share in shares] if most else shares


def _cut(text: str, start: int, end: int) -> str:
    """A sentence without end is cut at a word."""
    limit = start + 2 * MAX_PASSAGE
    if end > limit:
        end = max(text.rfind(" ", start, limit), limit - 80)
    passage = text[start:end]
    return passage[:-1] if passage.endswith("::") else passage
