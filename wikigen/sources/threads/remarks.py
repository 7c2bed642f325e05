"""The reason in one message. Besides its words, its place tells: under "Motivation", or after a why."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from wikigen.connectors.threads import Anchor, Message
from wikigen.reasons.passages import find_reason, opening
from wikigen.sources.threads.noise import GAP, says_something

_MAX_TEXT = 8000
_SHORT_QUESTION = 600  # characters; after a longer message, a reply may not be answering its "why"
_SHORT_ANSWER = 30  # bytes
_BY_PLACE = 0.85  # the least strength of text under a heading like "Motivation", or in reply to a "why"
_WHY_HEADING = re.compile(
    r"(?im)^(?:#{1,6} |\*\*)\W{0,4}(?:why\b|motivation|rationale|reason|为什么|原因|动机)"
    r".{0,80}\n((?:(?!#{1,6} ).*\n?)+)"
)
_ASKS_WHY = re.compile(
    r"(?im)\b(?:why|how come|(?:any|a|the) (?:\w+ )?reason)\b(?:[^.!\n]|\.\S){0,200}\?|^why\b"
    r"|为什么|为何|为啥|什么原因"
)
_NO_ANSWER = re.compile(
    r"(?i)\W*(?:@.{1,40}?)?\b(?:no idea|not sure|(?:do not|don't|can't) (?:know|remember|recall)"
    r"|good question|let me|i'll|i will|wonder(?:ing|ed))\b|.{0,20}(?:不知道|不清楚|不记得|我看看|我查)"
)
_NIT = re.compile(r"(?i)\W*(?:(?:small|minor|tiny) )?(?:nit|nitpick|typo|style)\b")


class Remark(Struct, frozen=True, omit_defaults=True, gc=False):
    message: Message  # its text is the writer's own words, and its anchor that of its exchange
    reason: str = ""
    strength: float = 0.0
    names: tuple[str, ...] = ()  # words of it that may name code


def post_remark(message: Message, body: str, title: str, of_change: bool) -> Remark:
    """The title joins the text only where the body is empty or the reason is in the title."""
    body = body if says_something(body) or not title else ""
    whole = GAP.join(filter(None, [title, body]))
    reason, strength = find_reason(whole, of_change)
    if (section := _WHY_HEADING.search(body)) and says_something(section[1]):
        passage = find_reason(section[1])[0] or opening(section[1].removeprefix(GAP[1:]))
        reason, strength = (passage, max(strength, _BY_PLACE)) if passage else (reason, strength)
    text = body if body and reason in body else whole
    return Remark(replace(message, text=_abridged(text, reason)), reason, strength)


def reply_remark(message: Message, text: str, anchor: Anchor | None) -> Remark:
    reason, strength = ("", 0.0) if anchor and _NIT.match(text) else find_reason(text)
    return Remark(replace(message, text=_abridged(text, reason), anchor=anchor, links=()), reason, strength)


def _abridged(text: str, reason: str) -> str:
    """A long message keeps its start and its reason, with a mark at each cut."""
    if len(text) <= _MAX_TEXT:
        return text
    at = text.find(reason)
    if at + len(reason) <= _MAX_TEXT:
        return text[:_MAX_TEXT] + GAP.rstrip()
    start = text[: at + len(reason)] if at <= _MAX_TEXT else text[:_MAX_TEXT] + GAP + reason
    return start if start.endswith(text[at:]) else start + GAP.rstrip()


def replies_to_why(exchange: Sequence[Message]) -> Iterator[str]:
    """The id of the first real reply by someone else to each message that asks why."""
    question = None
    for message in exchange:
        text = message.text
        if len(text) < _SHORT_QUESTION and _ASKS_WHY.search(text):
            question = message
        elif question and (message.author != question.author or not message.author):
            is_reply = len(text.encode()) >= _SHORT_ANSWER and says_something(text)
            if is_reply and not _NO_ANSWER.match(text):
                question = None
                yield message.id


def as_answer(remark: Remark) -> Remark:
    reason = remark.reason or opening(remark.message.text)
    if not reason or reason.endswith(("?", "？")):
        return remark
    return Remark(remark.message, reason, max(remark.strength, _BY_PLACE))


def with_circumstances(remarks: list[Remark], is_chat: bool) -> list[Remark]:
    """If no remark gives a reason, accept a constraint that the team states as one."""
    if any(remark.reason for remark in remarks):
        return remarks
    # `find_reason` takes the first sentence of a change for its subject line, so a dummy one is put in front.
    return [
        Remark(message, *find_reason(f"Change{GAP}{message.text}", of_change=True))
        if (is_chat or message.maintainer or message.anchor) and not _NIT.match(message.text)
        else Remark(message)
        for message in (remark.message for remark in remarks)
    ]
