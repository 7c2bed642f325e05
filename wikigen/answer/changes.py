"""What changed, as an answer and as the JSON of `wikigen changes`."""

import re
from dataclasses import replace

from wikigen.answer import format
from wikigen.answer.areas import Area, area_of, folder_area
from wikigen.answer.json_output import Json, citation_json
from wikigen.answer.periods import Stretch, after_release, lately, stretch_in
from wikigen.answer.retrieval import Retrieval
from wikigen.errors import UsageError
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line, Piece, Target
from wikigen.model.changes import HEADINGS, Consequence, LoggedChange, by_consequence
from wikigen.model.evidence import Citation
from wikigen.model.ids import PartId
from wikigen.storage.catalog import Catalog

_MOST_OF_A_GROUP = 5
_MOST_FILES = 8
_CONFIDENCE = 0.9
_ABOUT = re.compile(r"(?i)\b(?:in|to|with|around|about|on) (?:the|our) (?!last|past|project|repo|code)")
_ASKED_FOR: dict[Consequence, re.Pattern[str]] = {
    "breaking": re.compile(r"(?i)\bbreaking|incompatib"),
    "security": re.compile(r"(?i)\bsecurity (?:fix|patch|issue)|vulnerab|\bCVEs\b"),
}


def changes_report(catalog: Catalog, since: str | None, path: str | None) -> Json:
    area = None if path is None else _area_at(catalog, path)
    if since is None:
        stretch = lately(catalog, area.paths if area else None)
    else:
        stretch = after_release(catalog, since) or stretch_in(catalog, f"since {since}") or Stretch("", None)
    if stretch.changes is None:
        raise UsageError(
            f"The wiki's history has no `{since}`; give --since a tag, a commit or a date like 2024-05-01.",
            [release.name for release in catalog.releases[-5:]],
        )
    changes = _within(stretch.changes, area)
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
    stretch = stretch_in(
        catalog, f"{text} {pointed_at.node if pointed_at and pointed_at.form == 'page' else ''}"
    )
    is_one_commit = stretch is not None and stretch.label.startswith("in commit")
    wanted = [name for name, words in _ASKED_FOR.items() if words.search(text)]
    is_general = is_one_commit or (wanted and len(found.query.terms) <= 2)
    area = None if is_general else area_of(found, pointed_at)
    # Beside a version or a date, words that name no code are mostly the asker's own circumstances.
    if stretch and area and not area.is_named and not _is_subject(found, stretch, area):
        area = None
    stretch = stretch or lately(catalog, area.paths if area else None)
    subject = " ".join(filter(None, [f"in {area.label}" if area else "", stretch.label]))
    logged = _changelog(found, stretch.version) if stretch.version and not area else []
    if stretch.changes is None:
        return _untagged(catalog, stretch, logged[:limit])
    changes = _within(stretch.changes, area)
    groups = by_consequence(changes) or {"other": changes}
    groups = {name: each for name, each in groups.items() if each and name in (wanted or [name])}
    if not groups:
        kind = " or ".join(HEADINGS[name].lower() for name in wanted) or "changes"
        return Answer("not_recorded", [Line.of(f"The history shows no {kind} {subject}.")], subject=subject)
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


def _is_subject(found: Retrieval, stretch: Stretch, area: Area) -> bool:
    if area.label.endswith("/") or stretch.version:
        return area.label.endswith("/")
    return found.code.coverage(Terms.of(area.label)) > 0 or bool(_ABOUT.search(found.query.text))


def _headline(changes: list[LoggedChange], subject: str, shown: int) -> str:
    routine = f", of which {len(changes) - shown:,} routine" if shown < len(changes) else ""
    return f"{len(changes):,} {'commit' if len(changes) == 1 else 'commits'} {subject}{routine}."


def _told(change: LoggedChange) -> str:
    parts = [f"`{part.name}`" for each in change.parts[:3] if (part := PartId.parse(each))]
    return f"{change.subject} ({', '.join([change.commit[:8], change.date or 'undated', *parts])})"


def _untagged(catalog: Catalog, stretch: Stretch, logged: list[Citation]) -> Answer:
    if logged:
        lines = [Line.of(f"“{format.flowing(each.quote)}” ", number) for number, each in enumerate(logged, 1)]
        opening = Line.of(f"No tag marks {stretch.label}. The changelog says of it:")
        return Answer("answered", [opening, *lines], tuple(logged), confidence=_CONFIDENCE)
    latest = (
        f" The latest release is {catalog.releases[-1].name}." if catalog.releases and stretch.version else ""
    )
    return Answer("not_recorded", [Line.of(f"The history that was read has no {stretch.label}.{latest}")])


def _changelog(found: Retrieval, version: str) -> list[Citation]:
    number = re.sub(r"^\D*", "", version)
    paths = [
        path for path in found.catalog.roles if re.search(r"(?i)(^|/)(change|history|news|release)", path)
    ]
    entries = (
        each
        for path in paths[:20]
        for each in found.catalog.evidence_from.get(path)
        if each.kind == "changelog"
    )
    own = (each for each in entries if re.match(rf"[vV]?{re.escape(number)}(\.0)*:", each.title))
    return [replace(each.cite(each.text), title=each.title) for each in own]


def _within(changes: list[LoggedChange], area: Area | None) -> list[LoggedChange]:
    inside = set(area.paths) if area else None
    return [each for each in changes if inside is None or inside.intersection(each.paths)]


def _area_at(catalog: Catalog, path: str) -> Area | None:
    path = path.removeprefix("./")
    if path in ("", "."):
        return None
    if found := Area(path, (path,)) if path in catalog.roles else folder_area(catalog, path):
        return found
    raise UsageError(f"The wiki has no file or folder `{path}`; give --path from the repository's root.")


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
