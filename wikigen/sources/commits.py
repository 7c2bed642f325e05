"""Commit and merge messages."""

import re
from dataclasses import dataclass

from wikigen.git.forge import Forge
from wikigen.reasons.passages import read_reason
from wikigen.sources.markup import shortened
from wikigen.sources.notes import Pointers, pointers_in

_MERGE_SUBJECT = re.compile(r"Merge (?:pull request|branch|remote|#\d)|Merged in |(?:Auto|Rollup) merge of ")
_FULL_LINE = 58
_NO_TITLE = re.compile(r"#|Conflicts:|See merge request|[\w-]+-by:|\* ")
_QUEUE_MARKS = re.compile(r"^\d+: | r=\S+ a=\S+$")  # bors writes "12: The title r=reviewer a=author"


@dataclass(frozen=True, slots=True)
class Message:
    title: str
    reason: str
    strength: float
    relevance: float
    pointers: Pointers


def read_message(message: str, forge: Forge) -> Message:
    return Message(_title(message), *read_reason(message, of_change=True), pointers_in(message, forge))


def _title(message: str) -> str:
    """The subject; of a merge, the title of its pull request, which forges put in the body."""
    subject, _, body = message.strip().partition("\n")
    if _MERGE_SUBJECT.match(subject):
        below = body.strip().partition("\n")[0].strip()
        if below and not _NO_TITLE.match(below):
            subject = _QUEUE_MARKS.sub("", below)
    elif len(subject) > _FULL_LINE and body.lstrip(" ")[:1].islower():  # the sentence goes on below
        subject = re.split(r"(?<=[a-z)])\. ", " ".join(message.strip().partition("\n\n")[0].split()))[0]
    return shortened(subject.strip()) or "(no message)"
