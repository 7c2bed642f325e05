"""Questions that are read off the history with no search: releases, and paths that it lacks."""

import re

from wikigen.answer import format
from wikigen.answer.areas import absence_of, path_area, unknown_path
from wikigen.answer.question import Query
from wikigen.answer.releases import NO_TAGS, latest_release, own_releases, release_numbered
from wikigen.answer.times import times_in, without_times
from wikigen.errors import UsageError
from wikigen.model.answers import Answer, Line, Piece
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.history import Release
from wikigen.storage.catalog import Catalog
from wikigen.text.tokens import terms

_OF_A_RELEASE = frozenset(
    terms(
        "release released version tag tagged cut ship shipped publish published come came date long ago "
        "old number project repo repository library package app get got happen made please exactly out"
    )
)
_ASKS_WHICH = re.compile(
    r"(?i)\bwh(?:en|o)\b|\bhow (?:old|long)\b|\bdate\b|^(?:what|which)(?:'s| is| was) the\b"
)
_FIRST_RELEASE = re.compile(r"(?i)\b(?:first|initial|oldest) (?:release|version)\b")
_THIS_VERSION = re.compile(r"(?i)(?:what|which) (?:version|release) (?:is (?:this|it)|are we (?:on|at))\W*")
_CONFIDENCE = 0.95


def answer_from_history(catalog: Catalog, query: Query) -> Answer | None:
    """None for any other question."""
    if query.intent in ("who", "when", "changed") and (refusal := _missing_path(catalog, query)):
        return Answer("not_recorded", [Line.of(refusal)], lacks_its_subject=True)
    return None if query.intent == "why" else _about_a_release(catalog, query.own_words)


def _missing_path(catalog: Catalog, query: Query) -> str | None:
    try:
        path = None if path_area(catalog, query) else unknown_path(catalog, query)
    except UsageError as error:
        return str(error)
    return absence_of(catalog, path) if path else None


def _about_a_release(catalog: Catalog, text: str) -> Answer | None:
    if _THIS_VERSION.fullmatch(text):
        text = "What is the latest release?"
    times, rest = times_in(text), without_times(_FIRST_RELEASE.sub(" ", text))
    if not _ASKS_WHICH.search(text) or set(terms(rest)) - _OF_A_RELEASE - set(terms(catalog.name)):
        return None
    is_first = not times and bool(_FIRST_RELEASE.search(text))
    if not is_first and (len(times) != 1 or times[0].kind not in ("version", "release") or times[0].relation):
        return None
    if not (latest := latest_release(catalog)):
        return Answer("not_recorded", [Line.of(NO_TAGS)])
    if is_first:
        first = own_releases(catalog)[0]
        return _dated(catalog, first, f"The first release that was tagged is {first.name}. It")
    if times[0].kind == "release":
        return _dated(catalog, latest, f"The latest release is {latest.name}. It")
    if release := release_numbered(catalog, times[0].value):
        return _dated(catalog, release, release.name)
    told = f"The history that was read has no version {times[0].value}. The latest release is {latest.name}."
    return Answer("not_recorded", [Line.of(told)])


def _dated(catalog: Catalog, release: Release, opening: str) -> Answer:
    """A tag's own date is not read, so the date is that of its commit."""
    lead = format.commit_lead(catalog, release.commit)
    told: list[Piece] = [f"{opening} is the tag of commit {release.commit[:SHORT_COMMIT]}"]
    told += [f", by {lead.author}"] if lead and lead.author else []
    told += [f" on {release.date}"] if release.date else []
    told += [" ", 1, "."] if lead else ["."]
    newest = own_releases(catalog)[-1]
    if release is latest_release(catalog) and not newest.is_final and newest.commit != release.commit:
        told.append(f" The pre-release {newest.name} is newer.")
    if not lead:
        return Answer("not_recorded", [Line.of(*told)], subject=release.name)
    return Answer("answered", [Line.of(*told)], (lead,), confidence=_CONFIDENCE, subject=release.name)
