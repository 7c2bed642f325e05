"""Reading what a model replied, however it was wrapped."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from wikigen.llm.providers.messages import Prompt, Reply

_MOST_SENTENCES = 12
_THINKING = re.compile(r"^\s*<(think|thinking|reasoning)>.*?(</\1>|\Z)", re.S)
_CLOSED = re.compile(r"\}\s*,?\s*\]")  # the end of the list of sentences
_START = re.compile(r'\{\s*"|\[\s*\{')
_MARKERS = re.compile(
    r"(?<![\w\]])\s*(?:\[\d+(?:, ?\d+)*\])+(?=[\s.,;]|$)|\s+(?:\[\d+(?:, ?\d+)*\])+(?=[.,;]|$)"
)
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069]")
_SENTENCE_END = re.compile(r"(?<=[\w`)\"]{2}[.!?])(?<!\bvs\.)(?<!etc\.) (?=[A-Z`])")
_REFUSAL = re.compile(r"\W*(I['’]m sorry|sorry|I (cannot|can['’]t|won['’]t|am unable))", re.I)


class Unreadable(Exception):
    """The message is a clause, for a warning."""


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    evidence: tuple[int, ...]
    topic: str
    is_inference: bool = False  # It will be marked as what the code suggests, and not as recorded.


@dataclass(frozen=True, slots=True)
class ClaimReview:
    supported: bool
    quotes: tuple[str, ...] | None  # None if the reply has no such field


def read_object(reply: Reply, *keys: str) -> dict[str, Any]:
    """The last JSON object that has one of the keys; a bare list counts as the first key's value."""
    text = _THINKING.sub("", reply.text).rpartition("</think>")[2]
    found = None
    for value in _json_values(text):
        if isinstance(value, dict) and any(key in value for key in keys):
            found = value
        elif isinstance(value, list) and not found:
            found = {keys[0]: value}
    if found is not None and not reply.refused:
        return found
    if reply.refused or _REFUSAL.match(text):
        raise Unreadable("the model refused")
    if reply.cut_off:
        raise Unreadable("the reply was cut off")
    raise Unreadable("the reply was not the JSON asked for" if text.strip() else "the reply was empty")


def read_claims(reply: Reply) -> list[Claim]:
    entries = read_object(reply, "sentences")["sentences"]
    # Repair closes a reply that breaks off, but only the sentences before the last are whole.
    breaks_off = reply.cut_off or not _CLOSED.search(reply.text)
    whole = entries[:-1] if breaks_off and isinstance(entries, list) else entries
    claims = claims_in(whole)
    if not claims and entries != []:
        raise Unreadable("the reply was cut off" if reply.cut_off else "the reply was not the JSON asked for")
    return claims


def claims_in(entries: object) -> list[Claim]:
    """An entry with several sentences is split, so that a true one cannot carry a false one."""
    claims: dict[str, Claim] = {}
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and isinstance(entry.get("text"), str):
            numbers = tuple(dict.fromkeys(_numbers(entry.get("evidence"))))
            text = " ".join(_MARKERS.sub("", _INVISIBLE.sub("", entry["text"])).split())
            for sentence in filter(None, _SENTENCE_END.split(text)):
                claims.setdefault(sentence, Claim(sentence, numbers, str(entry.get("topic", ""))))
    return list(claims.values())[:_MOST_SENTENCES]


def read_reviews(reply: Reply) -> dict[int, ClaimReview]:
    """What a second look says of each sentence, by its number. One "no" outweighs any "yes"."""
    entries = read_object(reply, "verdicts")["verdicts"]
    entries = entries if isinstance(entries, list) else []
    reviews: dict[int, ClaimReview] = {}
    # Repair could make a "no" of a verdict that was cut off.
    for entry in entries[:-1] if reply.cut_off else entries:
        if isinstance(entry, dict) and "supported" in entry:
            review = ClaimReview(
                str(entry["supported"]).lower() in ("true", "yes"), _quotes(entry.get("quotes"))
            )
            for number in _numbers(entry.get("sentence")):
                if reviews.get(number, review).supported or number not in reviews:
                    reviews[number] = review
    return reviews


def read_sections(reply: Reply) -> list[tuple[str, list[int]]]:
    """Each heading of an outline, as plain text, with the numbers of its evidence."""
    entries = read_object(reply, "sections")["sections"]
    return [
        (
            " ".join(_INVISIBLE.sub("", entry["heading"]).replace("`", "").split()),
            _numbers(entry.get("evidence")),
        )
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict) and isinstance(entry.get("heading"), str)
    ]


def read_choice(reply: Reply, key: str, choices: Collection[str]) -> str:
    """One of a closed set. Repair could make another choice of one that was cut off, as 1 of 12."""
    choice = str(read_object(reply, key)[key]).strip().lower()
    if reply.cut_off or choice not in choices:
        raise Unreadable("the reply was cut off" if reply.cut_off else "the reply was not the JSON asked for")
    return choice


def is_usable(reply: Reply, prompt: Prompt) -> bool:
    try:
        if closed := prompt.schema["properties"].get("verdict"):
            return bool(read_choice(reply, "verdict", closed["enum"]))
        if prompt.purpose == "outline":
            return bool(read_sections(reply))
        found = read_reviews(reply) if prompt.purpose == "verdicts" else read_claims(reply)
        return bool(found) and not reply.cut_off
    except Unreadable:
        return False


def _quotes(value: object) -> tuple[str, ...] | None:
    if value is None:
        return None
    quotes = value if isinstance(value, list) else [value]
    # A small model fills the list with bare commas, which quote nothing.
    return tuple(quote for quote in quotes if isinstance(quote, str) and re.search(r"\w", quote))


def _numbers(value: object) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![\d.])-?\d{1,9}", str(value))]


def _json_values(text: str) -> list[Any]:
    """Each object or list in the text, repaired where a model broke it or was cut off."""
    import json_repair

    start = _START.search(text)
    try:
        value = json_repair.loads(text[start.start() :]) if start else None
    except (ValueError, RecursionError):
        return []
    # JSON can spell half of a surrogate pair, which no file can hold.
    value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    # Several values in one text come back as a list of them.
    return [value, *value] if isinstance(value, list) else [value]
