"""The stretch of history that a question or `--since` names. "Now" is the date of the wiki's commit."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import get_args

from wikigen.answer.releases import NO_TAGS, latest_release, release_before, release_numbered
from wikigen.answer.times import Kind, Relation, Time, times_in
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.changes import LoggedChange
from wikigen.model.history import Release, active_since, commits_starting
from wikigen.storage.catalog import Catalog

# In "I last pulled on 1 May. What did I miss?" the day is where the stretch starts.
_CATCHING_UP = re.compile(r"(?i)\b(?:since|miss(?:ed|ing)?|catch \w+ up|behind|after (?:that|then|it))\b")
_LATELY, _FEWEST = 25, 5  # commits
_LONGEST_JOINT = 30  # characters between the two ends of a range


@dataclass(frozen=True)
class NamedPeriod:
    label: str  # as in "since 2024-05-01"
    changes: list[LoggedChange] | None  # None for a version or commit that the history does not have
    version: str = ""  # where it is one release
    why_unknown: str = ""  # a sentence that says why there are no `changes`
    is_one_commit: bool = False


@dataclass(frozen=True)
class _Days:
    first: str
    last: str


@dataclass(frozen=True)
class _Revision:
    label: str
    commit: str
    release: Release | None = None


def stretch_in(catalog: Catalog, text: str, paths: tuple[str, ...] | None = None) -> NamedPeriod | None:
    """None where the text names no time. "The last two commits" are those to `paths`, if any are given."""
    times = [time for time in times_in(text) if catalog.today or time.kind not in ("month", "days")]
    if not times:
        return None
    for start, end in pairwise(times):
        if _is_range(start, end):
            return _of_range(catalog, start, end)
    time = min(times, key=lambda each: get_args(Kind).index(each.kind))
    if time.kind == "commits":
        latest = _latest(catalog, paths, time.count)
        label = f"in the last {time.count} commits" if time.count > 1 else "in the last commit"
        return NamedPeriod(label, latest, is_one_commit=time.count == 1 and paths is None)
    if time.kind == "release" and time.count > 1 and (newest := latest_release(catalog)):
        return _of_last_releases(catalog, newest, time.count)
    relation = time.relation or ("since" if _CATCHING_UP.search(text) else "in")
    # "Upgrading to 2.0" and "changes to March" ask for what is in them.
    if relation == "until" and not re.search(r"(?i)\b(?:until|till|up to|through)\b", text):
        relation = "in"
    if time.kind == "unreleased" or (time.kind == "days" and relation not in ("before", "until")):
        relation = "since"
    place = _resolve_time(catalog, time)
    return place if isinstance(place, NamedPeriod) else _around(catalog, place, relation)


def lately(catalog: Catalog, paths: tuple[str, ...] | None) -> NamedPeriod:
    """The latest commits, to these files if any are given."""
    # In a quiet area, the latest commits reach back years.
    since = active_since(catalog.today)
    latest = _latest(catalog, paths, _LATELY)
    latest = [each for at, each in enumerate(latest) if at < _FEWEST or (each.date or "") >= since]
    return NamedPeriod(f"since {latest[-1].date}" if latest else "lately", latest)


def after_commit(catalog: Catalog, commit: str, label: str) -> NamedPeriod:
    return _around(catalog, _Revision(label, commit), "since")


def _of_last_releases(catalog: Catalog, newest: Release, count: int) -> NamedPeriod:
    base: Release | None = newest
    for _ in range(count):
        base = base and release_before(catalog, base)
    held = catalog.ancestry(newest.commit) - (catalog.ancestry(base.commit) if base else set())
    label = f"from {base.name} to {newest.name}" if base else f"up to {newest.name}"
    return NamedPeriod(label, list(catalog.changes.many(sorted(held)).values()))


def _latest(catalog: Catalog, paths: tuple[str, ...] | None, count: int) -> list[LoggedChange]:
    if paths is None:
        groups = catalog.changes_of_month.ids.many(sorted(catalog.changes_of_month.ids.keys())[-count:])
    else:
        groups = catalog.changes_in.ids.many(paths)
    changes = catalog.changes.many(key for keys in groups.values() for key in keys[-count:]).values()
    # Of commits that were made in the same second, the later one is listed later.
    return sorted(changes, key=lambda change: change.time)[::-1][:count]


def _is_range(start: Time, end: Time) -> bool:
    if {start.kind, end.kind} & {"commits", "unreleased"}:
        return False
    is_joined = end.relation in ("until", "before") and end.start - start.end <= _LONGEST_JOINT
    return is_joined or start.kind == end.kind == "version"


def _of_range(catalog: Catalog, start: Time, end: Time) -> NamedPeriod:
    # In "from March to May 2023" the year is that of both.
    year, month = map(int, end.value.split("-")[:2]) if end.kind == "day" else (end.year, end.month or 12)
    if start.kind == "month" and year and not start.year:
        start = replace(start, year=year - (start.month > month))
    first, last = _resolve_time(catalog, start), _resolve_time(catalog, end)
    if isinstance(first, NamedPeriod):
        return first
    if isinstance(last, NamedPeriod):
        return last
    if isinstance(first, _Days) and isinstance(last, _Days):
        first, last = sorted([first, last], key=lambda days: days.first)
        return _between(catalog, first.first, _day(last.first, -1) if end.relation == "before" else last.last)
    if isinstance(first, _Revision) and isinstance(last, _Revision):
        if last.commit in catalog.ancestry(first.commit):
            first, last = last, first
        changes = _not_in(catalog, last.commit, first.commit)
        return NamedPeriod(f"from {first.label} to {last.label}", changes, last.label if last.release else "")
    later, earlier = _around(catalog, first, "since"), _around(catalog, last, end.relation)
    kept = {each.commit for each in earlier.changes or ()}
    changes = [each for each in later.changes or () if each.commit in kept]
    return NamedPeriod(f"{later.label} and {earlier.label}", changes)


def _resolve_time(catalog: Catalog, time: Time) -> _Days | _Revision | NamedPeriod:
    """The stretch, which has no changes, tells of a time that the history lacks."""
    match time.kind:
        case "commit":
            named = commits_starting(sorted(catalog.commits.keys()), time.value)
            label = f"commit {time.value[:SHORT_COMMIT]}"
            return _Revision(label, named[0]) if len(named) == 1 else _lacking(label)
        case "version":
            release = release_numbered(catalog, time.value)
            if not release:
                return replace(_lacking(f"version {time.value}"), version=time.value)
            return _Revision(release.name, release.commit, release)
        case "release" | "unreleased":
            latest = latest_release(catalog)
            return (
                _Revision(latest.name, latest.commit, latest)
                if latest
                else NamedPeriod("", None, why_unknown=NO_TAGS)
            )
        case "day":
            return _Days(time.value, time.value)
        case "year":
            return _Days(f"{time.year}-01-01", f"{time.year}-12-31")
        case "month":
            today = date.fromisoformat(catalog.today)
            year = time.year or today.year - ((time.month, time.count) > (today.month, today.day))
            length = calendar.monthrange(year, time.month)[1]
            days = [min(time.count, length)] * 2 if time.count else [1, length]
            return _Days(*(date(year, time.month, day).isoformat() for day in days))
    start = _day(catalog.today, -time.count)
    return _Days(start, start)


def _lacking(label: str) -> NamedPeriod:
    return NamedPeriod(label, None, why_unknown=f"The history that was read has no {label}.")


def _around(catalog: Catalog, place: _Days | _Revision, relation: Relation) -> NamedPeriod:
    if isinstance(place, _Days):
        ends = {
            "since": (place.first, ""),
            "after": (_day(place.last, 1), ""),
            "before": ("", _day(place.first, -1)),
            "until": ("", place.last),
        }
        return _between(catalog, *ends.get(relation, (place.first, place.last)))
    if relation in ("since", "after"):
        return NamedPeriod(f"since {place.label}", _not_in(catalog, catalog.commit, place.commit))
    if relation == "until":
        return NamedPeriod(f"up to {place.label}", _not_in(catalog, place.commit, ""))
    if place.release:
        base = earlier.commit if (earlier := release_before(catalog, place.release)) else ""
    else:
        base = next(iter(catalog.parents[place.commit]), "")
    if relation == "before":
        return NamedPeriod(f"before {place.label}", _not_in(catalog, base, ""))
    changes, version = _not_in(catalog, place.commit, base), place.label if place.release else ""
    return NamedPeriod(f"in {place.label}", changes, version, is_one_commit=not place.release)


def _day(day: str, offset: int) -> str:
    return date.fromordinal(max(date.fromisoformat(day).toordinal() + offset, 1)).isoformat()


def _between(catalog: Catalog, first: str, last: str) -> NamedPeriod:
    """An end that is empty is open."""
    index = catalog.changes_of_month
    months = [month for month in index.ids.keys() if first[:7] <= month <= (last[:7] or month)]  # noqa: SIM118
    changes = [
        each
        for month in sorted(months)
        for each in index.get(month)
        if each.date and first <= each.date <= (last or "~")
    ]
    if first and last:
        return NamedPeriod(f"on {first}" if first == last else f"from {first} to {last}", changes)
    return NamedPeriod(f"since {first}" if first else f"up to {last}", changes)


def _not_in(catalog: Catalog, head: str, base: str) -> list[LoggedChange]:
    """As `git log base..head` would list them."""
    return list(catalog.changes.many(sorted(catalog.ancestry(head) - catalog.ancestry(base))).values())
