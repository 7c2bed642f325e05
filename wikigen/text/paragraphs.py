"""Splits a text into the units that can give a reason: its paragraphs and list items."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wikigen.text.sentences import MAX_CHARACTERS, Sentence, sentences

LONGEST = 520  # characters; a longer paragraph is cut between sentences
_LONGEST_LIST = 900

_WHY = (
    r"why(?: [\w ]{1,40})?|motivations?|rationale|(?:the )?problem(?: statement)?|reason(?:s|ing)?"
    r"|root cause|justification|warum|begründung|grund|por qué|motivo|motivación|pourquoi|raison"
    r"|为什么|原因|动机|理由|背景|なぜ"
)
_FORMALITY = (
    r"test(?:s|ing)?(?: plan| done| evidence)?|how (?:to|was it|has this been) test\w*|check ?list"
    r"|screenshots?|verification|validation|types? of changes?|conflicts|reviewers?|subscribers"
)
_NEUTRAL = r"summary|changes?|what(?: changed)?|how|solution|fix|details|description|context|background"
_HEADING = re.compile(
    rf"""^[ \t]*(?:\#{{1,6}}[ ](?P<marked>.{{1,80}})
    | (?:\*\*|__)?(?P<plain>(?-x:{_WHY}|{_FORMALITY}|{_NEUTRAL}))(?:\??[:：](?:\*\*|__)?|\??(?:\*\*|__):?|\?))
    [ \t\r]*$""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_IS_WHY = re.compile(rf"(?:\W*(?:{_WHY})(?: (?:and|&) \w+)?\W*)", re.IGNORECASE).fullmatch
_IS_FORMALITY = re.compile(rf"\W*(?:{_FORMALITY})\W*", re.IGNORECASE).fullmatch
_OPENS_WITH_WHY = re.compile(rf"[*_]*(?:{_WHY})[*_]*[:：?？]", re.IGNORECASE).match
_LIST_MARK = re.compile(r"(?:\A|\n)[ \t#/*]{0,40}?(?:[-*+•]|\d{1,2}[.)]|#\.)[ \t]+\Z")
_BETWEEN_ITEMS = re.compile(r"[\s#/*+•.)\d-]*")
# A squash lists the commits of its branch, each as a paragraph that opens with a star.
_SQUASHED = re.compile(r"\n\r?\n\* +\Z")


class Paragraph(NamedTuple):
    start: int
    end: int
    sentences: tuple[Sentence, ...]
    is_item: bool = False  # of a list
    answers_why: bool = False  # It stands under "Why", "Motivation" or the like.
    part: int = 0  # in a squash, the number of the commit that it is from; otherwise 0


def paragraphs(text: str, is_message: bool = False) -> list[Paragraph]:
    """In order. In a message, headings are read, and what stands under "Test plan" is left out."""
    text = text[:MAX_CHARACTERS]
    headings = [found for found in _HEADING.finditer(text) if found.start()] if is_message else []
    plain = text
    for heading in headings:
        plain = plain[: heading.start()] + " " * len(heading[0]) + plain[heading.end() :]
    found: list[Paragraph] = []
    part, part_start, title = 0, 0, ""
    for _, group in groupby(sentences(plain), key=lambda sentence: sentence.paragraph):
        own = tuple(group)
        start = own[0].start
        while headings and headings[0].start() < start:
            title = (heading := headings.pop(0))["marked"] or heading["plain"]
            part_start = heading.start()
        if is_message and _SQUASHED.search(text, max(0, start - 8), start):
            part += 1
            # A list right under a heading belongs to it. Any other star begins the next commit.
            title = title if part_start and not (found and found[-1].start > part_start) else ""
        if not _IS_FORMALITY(title):
            is_item = bool(_LIST_MARK.search(text, max(0, start - 48), start))
            answers = bool(_IS_WHY(title) or _OPENS_WITH_WHY(own[0].words))
            found.append(Paragraph(start, own[-1].end, own, is_item, answers, part))
    if part < 2:
        found = [paragraph._replace(part=0) for paragraph in found]
    return [piece for paragraph in _with_lists(text, found) for piece in _pieces(paragraph)]


def _with_lists(text: str, found: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """A paragraph that ends in a colon or asks why is joined by what it announces, while there is room."""
    index = 0
    while index < len(found):
        joined = found[index]
        last = joined.sentences[-1].words
        asks = last.startswith("why") and last.endswith("?")
        announces = asks or last.endswith((":", "：", "because"))
        index += 1
        while announces and index < len(found):
            following = found[index]
            adjoins = _BETWEEN_ITEMS.fullmatch(text, joined.end, following.start)
            if not (adjoins and (following.is_item or asks)) or following.end - joined.start > _LONGEST_LIST:
                break
            joined = joined._replace(end=following.end, sentences=joined.sentences + following.sentences)
            index, asks = index + 1, False
        # A question that is left open answers nothing.
        yield (
            joined._replace(answers_why=False) if joined.sentences[-1].words.endswith(("?", "？")) else joined
        )


def _pieces(paragraph: Paragraph) -> Iterator[Paragraph]:
    found, length = paragraph.sentences, paragraph.end - paragraph.start
    if length <= LONGEST or found[0].paragraph != found[-1].paragraph:
        yield paragraph
        return
    # Pieces of about equal length, so that no sentence is left over by itself.
    size, first = length / -(-length // LONGEST), 0
    for index, sentence in enumerate(found):
        if sentence is found[-1] or (sentence.end + found[index + 1].end > 2 * (found[first].start + size)):
            start = found[first].start
            yield paragraph._replace(
                start=start, end=_bounded(start, sentence.end), sentences=found[first : index + 1]
            )
            first = index + 1


def _bounded(start: int, end: int) -> int:
    """A sentence without end is cut."""
    return min(end, start + 2 * LONGEST)
