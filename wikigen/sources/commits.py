"""Commit and merge messages."""

import re

from wikigen.git.forge import Forge
from wikigen.model.evidence import Evidence, References
from wikigen.model.history import History
from wikigen.reasons.passages import Reason, read_reason
from wikigen.sources.markup import shortened
from wikigen.sources.references import references_in
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter
from wikigen.text.sentences import MAX_CHARACTERS
from wikigen.tracking import track

_MERGE_SUBJECT = re.compile(r"Merge (?:pull request|branch|remote|#\d)|Merged in |(?:Auto|Rollup) merge of ")
_FULL_LINE = 58
_NO_TITLE = re.compile(r"#|Conflicts:|See merge request|[\w-]+-by:|\* ")
_QUEUE_MARKS = re.compile(r"^\d+: | r=\S+ a=\S+$")  # bors writes "12: The title r=reviewer a=author"


def read_messages(
    history: History, forge: Forge, content_filter: ContentFilter, cache: Cache
) -> dict[str, Evidence]:
    """By commit. Each lacks its text, which the history has, and is not yet tied to any code."""
    commits = history.commits
    # A bot quotes the release notes of other repositories, with their numbers.
    texts = (
        (one.message if one.speaks else one.subject, one.speaks)
        for one in track(commits.values(), "explanations")
    )
    found = cache.map(
        "explanations",
        tuple[str, Reason, References],
        lambda said: _read(*said, forge),
        texts,
        settings=content_filter.version + repr(forge),
    )
    return {
        key: Evidence(
            key,
            "commit",
            key,
            title,
            "",
            reason.passage,
            reason.strength,
            commit=key,
            references=references,
            relevance=reason.relevance,
            passages=reason.passages,
        )
        for key, (title, reason, references) in zip(commits, found, strict=True)
    }


def _read(text: str, speaks: bool, forge: Forge) -> tuple[str, Reason, References]:
    reason = read_reason(text, "commit") if speaks else Reason()
    return message_title(text), reason, references_in(text[:MAX_CHARACTERS], forge)


def message_title(message: str) -> str:
    """The subject; of a merge, the title of its pull request, which forges put in the body."""
    subject, _, body = message.strip().partition("\n")
    if _MERGE_SUBJECT.match(subject):
        below = body.strip().partition("\n")[0].strip()
        if below and not _NO_TITLE.match(below):
            subject = _QUEUE_MARKS.sub("", below)
    elif len(subject) > _FULL_LINE and body.lstrip(" ")[:1].islower():  # the sentence goes on below
        subject = re.split(r"(?<=[a-z)])\. ", " ".join(message.strip().partition("\n\n")[0].split()))[0]
    return shortened(subject.strip()) or "(no message)"
