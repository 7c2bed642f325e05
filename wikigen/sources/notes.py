"""What a source yields: evidence that is not yet tied to anything, with the pointers that its text holds."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from wikigen.git.forge import Forge
from wikigen.model.evidence import Evidence
from wikigen.text.resolver import possible_names

Part = Literal["context", "choice", "reason", "consequences", "rejected"]

_MAX_READ = 20_000
_DIGIT = re.compile(r"\d")
_COMMIT_ID = re.compile(r"(?<![\w#.-])(?=[0-9]*[a-f]|\d{7}\b)[0-9a-f]{7,64}(?![\w-])")
_ADR_NUMBER = re.compile(r"\bADR[ _#-]{0,2}(\d{1,5})\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Pointers:
    """What a text refers to. They follow from the text alone, so they are cached with it."""

    names: tuple[str, ...] = ()  # words that may name a file or a symbol
    tickets: tuple[str, ...] = ()  # refs of issues and pull requests
    settles: tuple[str, ...] = ()  # those of the tickets that it closes or merges
    commits: tuple[str, ...] = ()  # words that may be commit ids
    adrs: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Note:
    evidence: Evidence
    pointers: Pointers = Pointers()
    headline: str = ""  # the title of the decision that it could be by itself; empty if it could be none
    part: Part | None = None  # its place in the argument of an ADR or a postmortem
    relevance: float = 1.0  # how surely its reason is the reason for the change that it speaks of
    is_minor: bool = False  # its changelog files it under fixes, documentation or trivia


def pointers_in(text: str, forge: Forge) -> Pointers:
    text = text[:_MAX_READ]
    if not _DIGIT.search(text):  # then there is no ticket, commit or ADR to look for
        return Pointers(possible_names(text))
    mentions = forge.mentions(text)
    return Pointers(
        possible_names(text),
        tuple(dict.fromkeys(mention.ref for mention in mentions)),
        tuple(dict.fromkeys(mention.ref for mention in mentions if mention.closes or mention.merges)),
        tuple(dict.fromkeys(_COMMIT_ID.findall(text))),
        adr_numbers(text),
    )


def adr_numbers(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(int, _ADR_NUMBER.findall(text))))


def fingerprint(text: str) -> str:
    """Names a passage by its words, so that its id outlives moves and new line breaks."""
    return hashlib.sha256("".join(re.findall(r"\w+", text)).encode(errors="replace")).hexdigest()[:10]


def with_unique_ids(notes: Iterable[Note]) -> list[Note]:
    seen: Counter[str] = Counter()
    unique = []
    for note in notes:
        seen[note.evidence.id] += 1
        if (count := seen[note.evidence.id]) > 1:
            note = replace(note, evidence=replace(note.evidence, id=f"{note.evidence.id}~{count}"))
        unique.append(note)
    return unique
