"""Postmortems: what caused an incident, and what was done about it."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from wikigen.model.evidence import Evidence, Part
from wikigen.model.files import SourceFile
from wikigen.sources.documents import as_answer, document_title, section_evidence
from wikigen.sources.sections import Section, split_at_labels
from wikigen.text.dates import date_in

_NAMED = re.compile(
    r"(?<![a-z])(?:post[-_ ]?mortems?|incidents?|outages?|rca|root[-_ ]cause[-_ ]analysis)(?![a-z])|复盘|事故"
    r"|故障",
    re.IGNORECASE,
)
_NOT_ONE = re.compile(r"(?:template|readme|index)[^/]*$", re.IGNORECASE)
_PARTS: dict[Part, str] = {
    "reason": r"(?:the )?(?:root[ -])?causes?|what (?:went wrong|caused)|why|contributing factors"
    r"|(?:five|5) whys|trigger|.{0,4}原因|根因",
    "choice": r"(?:the )?(?:resolution|remed\w+|fix(?:es)?|solution|mitigations?|action items|actions)"
    r"|follow-?ups?|(?:corrective|preventa?t?ive) \w+|prevention|what we (?:changed|did)"
    r"|解决\w*|改进\w*|修复\w*",
    "context": r"summary|what happened|overview|background|impact|概述|背景|影响",
    "consequences": r"lessons?|what we learn\w+|takeaways|经验\w*",
}
_PART = re.compile(
    r"(?:\d[\d.]* )?(?:" + "|".join(f"(?P<{part}>{words})" for part, words in _PARTS.items()) + r")\b",
    re.IGNORECASE,
)


def is_postmortem(file: SourceFile, sections: Sequence[Section]) -> bool:
    """A matching name is not enough, since incident guides have one too: it needs a cause or a dated path."""
    if not _NAMED.search(f"{file.path} {document_title(file, sections)}") or _NOT_ONE.search(file.path):
        return False
    has_cause = any(_part(section) == "reason" for section in split_at_labels(sections, _PART))
    return has_cause or bool(date_in(file.path))


def read_postmortem(file: SourceFile, sections: Sequence[Section]) -> Iterator[Evidence]:
    title = document_title(file, sections)
    date = date_in(file.path) or date_in(file.text)
    for section in split_at_labels(sections, _PART):
        part = _part(section)
        for evidence in section_evidence(file.path, "postmortem", title, section):
            evidence = as_answer(evidence) if part == "reason" else evidence
            yield replace(evidence, date=date, headline=title, part=part)


def _part(section: Section) -> Part | None:
    for title in (section.title, *reversed(section.trail[1:])):
        if found := _PART.match(title):
            return next(part for part in _PARTS if found[part])
    return None
