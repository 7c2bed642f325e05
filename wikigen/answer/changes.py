"""What changed, as an answer and as the JSON of `wikigen changes`."""

import posixpath
import re
from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.areas import Area, absence_of, area_at, area_of, named_area
from wikigen.answer.json_output import Json, citation_json
from wikigen.answer.periods import NamedPeriod, lately, stretch_in
from wikigen.answer.question import Query
from wikigen.answer.releases import latest_release
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.revisions import stretch_since
from wikigen.answer.times import times_in
from wikigen.errors import UsageError
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line, Piece, Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.changes import HEADINGS, Consequence, LoggedChange, by_consequence
from wikigen.model.evidence import Citation
from wikigen.model.ids import PartId
from wikigen.storage.catalog import Catalog

_MOST_OF_A_GROUP = 5
_MOST_FILES = 8
_CONFIDENCE = 0.9
_ABOUT = re.compile(r"(?i)\b(?:in|to|with|around|about|on) (?:the|our) (?!last|past|project|repo|code)")
_LATELY = re.compile(r"(?i)\b(?:lately|recent(?:ly)?)\b")
_ASKED_FOR: dict[Consequence, re.Pattern[str]] = {
    "breaking": re.compile(r"(?i)\bbreaking|incompatib"),
    "security": re.compile(r"(?i)\bsecurity[ -](?:fix|patch|issue|update|related)|vulnerab|\bCVEs\b"),
}
_ONE_OF = {"breaking": "a breaking change", "security": "a security fix"}


def changes_report(catalog: Catalog, since: str | None, path: str | None) -> Json:
    area = None if path is None else _area_at(catalog, path)
    stretch = (
        lately(catalog, area.paths if area else None) if since is None else stretch_since(catalog, since)
    )
    changes = _within(stretch.changes or [], area)
    groups = by_consequence(changes)
    return {
        "commit": catalog.commit,
        "period": stretch.label,
        "commits": len(changes),
        "routine": len(changes) - sum(map(len, groups.values())),
        "groups": [
            {
                "consequence": name,
                "title": HEADINGS[name],
                "changes": [_change_json(catalog, each) for each in found],
            }
            for name, found in groups.items()
        ],
    }


def answer_changes(found: Retrieval, pointed_at: Target | None, limit: int) -> Answer:
    catalog, text = found.catalog, found.query.text
    page = pointed_at.node if pointed_at and pointed_at.form == "page" else ""
    # The time of a follow-up replaces that of the question before it.
    timed = found.query.own_words if times_in(found.query.own_words) else f"{text} {page}"
    # In "It broke this week. What changed lately?" only the last sentence says how far back to look.
    if _LATELY.search(asking := re.split(r"(?<=[.!?]) (?=[A-Z])", timed)[-1]):
        timed = asking
    stretch = stretch_in(catalog, timed)
    wanted = _wanted(found.query)
    is_general = (stretch and stretch.is_one_commit) or _names_only_a_kind(found.query)
    area = named_area(found) if is_general else area_of(found, pointed_at)
    # Beside a version or a date, words that name no code are mostly the asker's own circumstances.
    if stretch and area and not area.is_named and not _is_subject(found, stretch, area):
        area = None
    if area:
        stretch = stretch_in(catalog, timed, area.paths)
    stretch = stretch or lately(catalog, area.paths if area else None)
    subject = " ".join(filter(None, [f"in {area.label}" if area else "", stretch.label]))
    logged = _changelog(found, stretch.version) if stretch.version and not area else []
    if stretch.changes is None:
        return _untagged(catalog, stretch, logged[:limit])
    changes = _within(stretch.changes, area)
    groups = by_consequence(changes) or {"other": changes}
    groups = {name: each for name, each in groups.items() if each and name in (wanted or [name])}
    if not groups:
        return _none_found(catalog, wanted, area, subject)
    citations: list[Citation] = []

    def cite(change: LoggedChange) -> list[Piece]:
        if len(citations) < limit - bool(logged) and (citation := format.commit_lead(catalog, change.commit)):
            citations.append(citation)
            return [" ", len(citations)]
        return []

    lines = [
        Line.of(_headline(changes, subject, sum(map(len, groups.values())) if not wanted else len(changes)))
    ]
    for name, members in groups.items():
        lines += [Line.of(f"{HEADINGS[name]}:")] if len(groups) > 1 or name != "other" else []
        lines += [Line.of(f"• {_told(each)}", *cite(each)) for each in members[:_MOST_OF_A_GROUP]]
        if more := len(members[_MOST_OF_A_GROUP:]):
            lines.append(Line.of(f"• and {more:,} more"))
    if area and area.is_gone:
        lines.append(Line.of(f"{area.label} has been deleted."))
    if len(changes) == 1:
        paths = changes[0].paths
        lines.append(
            Line.of(
                f"It touches {', '.join(paths[:_MOST_FILES])}{' and more' if paths[_MOST_FILES:] else ''}."
            )
        )
    if logged:
        citations.append(logged[0])
        lines.append(Line.of("The changelog has its own list ", len(citations), "."))
    if not citations:
        return Answer("not_recorded", lines, subject=subject)
    return Answer("answered", lines, tuple(citations), confidence=_CONFIDENCE, subject=subject)


def needs_no_subject(query: Query) -> bool:
    """Whether a time or a kind of change is enough of a question, though the repository lacks its words."""
    return bool(times_in(query.text)) or _names_only_a_kind(query)


def _wanted(query: Query) -> list[Consequence]:
    return [name for name, words in _ASKED_FOR.items() if words.search(query.own_words)]


def _names_only_a_kind(query: Query) -> bool:
    return bool(_wanted(query)) and len(query.terms) <= 2


def _none_found(catalog: Catalog, wanted: list[Consequence], area: Area | None, subject: str) -> Answer:
    """A fix may be made in silence, so only what the messages say is denied."""
    if not wanted:
        return Answer("not_recorded", [Line.of(f"The history shows no changes {subject}.")], subject=subject)
    kind = " or ".join(_ONE_OF[name] for name in wanted)
    told = f"Of the commits {subject}, no commit's message says that it is {kind}."
    others = (each for each in _within(catalog.changes.all(), area) if each.consequence in wanted)
    latest = max(others, key=lambda change: change.time, default=None)
    lead = format.commit_lead(catalog, latest.commit) if latest else None
    told += f" The latest that does: {_told(latest)}." if latest else ""
    return Answer("not_recorded", [Line.of(told)], leads=(lead,) if lead else (), subject=subject)


def _is_subject(found: Retrieval, stretch: NamedPeriod, area: Area) -> bool:
    is_folder = area.label.endswith("/") or area.is_by_purpose
    if is_folder or stretch.version:
        return is_folder
    return found.code.coverage(Terms.of(area.label)) > 0 or bool(_ABOUT.search(found.query.text))


def _headline(changes: list[LoggedChange], subject: str, shown: int) -> str:
    routine = f", of which {len(changes) - shown:,} routine" if shown < len(changes) else ""
    if "in the last " in subject:
        return f"What changed {subject}{routine}:"
    return f"{len(changes):,} {'commit' if len(changes) == 1 else 'commits'} {subject}{routine}."


def _told(change: LoggedChange) -> str:
    parts = [f"`{part.name}`" for each in change.parts[:3] if (part := PartId.parse(each))]
    return f"{change.subject} ({', '.join([change.commit[:SHORT_COMMIT], change.date or 'undated', *parts])})"


def _untagged(catalog: Catalog, stretch: NamedPeriod, logged: list[Citation]) -> Answer:
    if logged:
        lines = [Line.of(f"“{format.flowing(each.quote)}” ", number) for number, each in enumerate(logged, 1)]
        opening = Line.of(f"No tag marks {stretch.label}. The changelog says of it:")
        return Answer("answered", [opening, *lines], tuple(logged), confidence=_CONFIDENCE)
    latest = latest_release(catalog) if stretch.version else None
    told = f"{stretch.why_unknown} The latest release is {latest.name}." if latest else stretch.why_unknown
    return Answer("not_recorded", [Line.of(told)])


def _changelog(found: Retrieval, version: str) -> list[Citation]:
    number = re.sub(r"^\D*", "", version)
    index, is_own = found.catalog.changelog_of, re.compile(rf"[vV]?{re.escape(number)}(\.0)*").fullmatch
    own = (each for release in filter(is_own, index.ids.keys()) for each in index.get(release))
    return [replace(each.cite(each.text), title=each.title) for each in own]


def _within(changes: list[LoggedChange], area: Area | None) -> list[LoggedChange]:
    inside = set(area.paths) if area else None
    return [each for each in changes if inside is None or inside.intersection(each.paths)]


def _area_at(catalog: Catalog, given: str) -> Area | None:
    path = posixpath.normpath(given).strip("/")
    if path in ("", "."):
        return None
    if found := area_at(catalog, path):
        return found
    longer = {
        each[: at + len(path) + 1] for each in catalog.roles if (at := f"{each}/".find(f"/{path}/")) >= 0
    }
    raise UsageError(
        f"{absence_of(catalog, given)} Give --path from the repository's root.", sorted(longer)[:5]
    )


def _change_json(catalog: Catalog, change: LoggedChange) -> Json:
    citation = format.commit_lead(catalog, change.commit)
    return {
        "commit": change.commit,
        "subject": change.subject,
        "author": change.author,
        "date": change.date,
        "release": change.release,
        "parts": list(change.parts),
        "citation": citation and citation_json(citation),
    }
