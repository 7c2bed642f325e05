"""The stretch of history that a question or `--since` names. "Now" is the date of the wiki's commit."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

from wikigen.model.changes import LoggedChange
from wikigen.model.history import active_since, commits_starting
from wikigen.model.walk import walk
from wikigen.sources.dates import date_in, without_dates
from wikigen.storage.catalog import Catalog

_COMMIT = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b")
_VERSION = re.compile(
    r"(?<![\w./-])(?:[\w-]+[/@-])?[vV]?"
    r"(\d+(?:\.\d+)+(?:[-.]?(?:rc|a|b|alpha|beta)\.?\d*)?|(?<=[vV])\d+)(?![\w/])"
)
_AFTER = re.compile(
    r"(?i)\b(?:since|after|newer than|beyond|from|ahead of|on top of)\b|n[o'’]t (?:yet )?in\b"
)
_COUNTS = dict(
    zip(
        "a one two three four five six couple few several".split(),
        (1, 1, 2, 3, 4, 5, 6, 2, 3, 4),
        strict=True,
    )
)
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "sprint": 14, "month": 31, "quarter": 92, "year": 366}
_SPAN = re.compile(
    rf"(?i)\b(?:(\d{{1,3}}|{'|'.join(_COUNTS)}) (?:of )?|(?:last|past|this|previous) )({'|'.join(_DAYS)})s?\b"
)
_MONTH = re.compile(
    rf"(?i)\b(?:in|since|during|after) ({'|'.join(calendar.month_name[1:])})\b(?:,? (\d{{4}}))?"
)
_YEAR = re.compile(r"(?i)\b(?:in|since|during) ((?:19|20)\d\d)\b(?![-.]\d)")
_LATEST_RELEASE = re.compile(r"(?i)\b(?:last|latest|newest|most recent|current) (?:release|version|tag)\b")
_UNRELEASED = re.compile(r"(?i)\bunreleased\b|\bnext (?:release|version)\b")
_LATELY, _FEWEST = 25, 5  # commits


@dataclass(frozen=True)
class Stretch:
    label: str  # as in "since 2024-05-01"
    changes: list[LoggedChange] | None  # None for a version or commit that the history does not have
    version: str = ""  # where it is one release


def stretch_in(catalog: Catalog, text: str) -> Stretch | None:
    """None where the text names no time."""
    is_after = bool(_AFTER.search(text))
    if found := _COMMIT.search(text):
        return _of_commit(catalog, found[0], is_after)
    if day := date_in(text):
        return _between(catalog, day, "" if is_after else day)
    if versions := list(_VERSION.finditer(without_dates(text))):
        return _of_versions(catalog, [each[1] for each in versions], is_after)
    if catalog.releases and (_UNRELEASED.search(text) or _LATEST_RELEASE.search(text)):
        return _of_releases(catalog, [len(catalog.releases) - 1], is_after or bool(_UNRELEASED.search(text)))
    today = date.fromisoformat(catalog.today) if catalog.today else None
    if today and (found := _MONTH.search(text)):
        month = list(calendar.month_name).index(found[1].title())
        start = f"{found[2] or today.year - (month > today.month)}-{month:02}"
        return _between(
            catalog,
            f"{start}-01",
            "" if is_after else f"{start}-{calendar.monthrange(int(start[:4]), month)[1]}",
        )
    if found := _YEAR.search(text):
        return _between(catalog, f"{found[1]}-01-01", "" if is_after else f"{found[1]}-12-31")
    if today and (found := _SPAN.search(text) or re.search(r"(?i)\b()(?:to|yester)(day)\b", text)):
        count = int(found[1]) if (found[1] or "").isdigit() else _COUNTS.get((found[1] or "a").lower(), 1)
        return _between(catalog, (today - timedelta(count * _DAYS[found[2].lower()])).isoformat(), "")
    return None


def without_times(text: str) -> str:
    text = without_dates(text)
    for pattern in (_COMMIT, _SPAN, _MONTH, _YEAR, _LATEST_RELEASE, _UNRELEASED, _VERSION):
        text = pattern.sub(" ", text)
    return text


def lately(catalog: Catalog, paths: tuple[str, ...] | None) -> Stretch:
    """The latest commits, to these files if any are given."""
    if paths is None:
        months = sorted(catalog.changes_of_month.ids.keys())[-_LATELY:]
        groups = catalog.changes_of_month.ids.many(months)
    else:
        groups = catalog.changes_in.ids.many(paths)
    changes = catalog.changes.many(key for keys in groups.values() for key in keys[-_LATELY:]).values()
    latest = sorted(changes, key=lambda change: (-change.time, change.commit))[:_LATELY]
    # In a quiet area, the latest commits reach back years.
    since = active_since(catalog.today)
    latest = [each for at, each in enumerate(latest) if at < _FEWEST or (each.date or "") >= since]
    return Stretch(f"since {latest[-1].date}" if latest else "lately", latest)


def after_release(catalog: Catalog, name: str) -> Stretch | None:
    positions = [number for number, each in enumerate(catalog.releases) if each.name == name]
    return _of_releases(catalog, positions, is_after=True) if positions else None


def _between(catalog: Catalog, first: str, last: str) -> Stretch:
    index = catalog.changes_of_month
    months = [month for month in index.ids.keys() if first[:7] <= month <= (last[:7] or month)]  # noqa: SIM118
    changes = [
        each
        for month in sorted(months)
        for each in index.get(month)
        if first <= (each.date or "") <= (last or "~")
    ]
    return Stretch(
        f"since {first}" if not last else f"on {first}" if first == last else f"from {first} to {last}",
        changes,
    )


def _of_commit(catalog: Catalog, prefix: str, is_after: bool) -> Stretch:
    named = commits_starting(sorted(catalog.commits.keys()), prefix)
    if len(named) != 1:
        return Stretch(f"commit {prefix}", None)
    if is_after:
        return Stretch(f"since commit {prefix[:8]}", _not_in(catalog, catalog.commit, named[0]))
    commit = catalog.commits.many(named)[named[0]]
    merged = _not_in(catalog, commit.id, commit.parents[0]) if commit.parents[1:] else None
    return Stretch(f"in commit {prefix[:8]}", merged or list(catalog.changes.many(named).values()))


def _not_in(catalog: Catalog, head: str, base: str) -> list[LoggedChange]:
    """As `git log base..head` would list them."""
    parents = {commit.id: commit.parents for commit in catalog.commits.all()}

    def ancestry(start: str) -> set[str]:
        return {start}.union(
            *walk([start], lambda level: ((each, key) for key in level for each in parents.get(key, ())))
        )

    return list(catalog.changes.many(sorted(ancestry(head) - ancestry(base))).values())


def _of_versions(catalog: Catalog, versions: list[str], is_after: bool) -> Stretch:
    positions = [_position(catalog, version) for version in versions[:2]]
    if None in positions:
        missing = versions[positions.index(None)]
        return Stretch(f"version {missing}", None, missing)
    return _of_releases(catalog, sorted(each for each in positions if each is not None), is_after)


def _position(catalog: Catalog, version: str) -> int | None:
    """`2.1` may mean `v2.1.0`. Of tags such as `1.0` and `core-1.0`, the shortest is the project's own."""
    ending = re.compile(rf"(?:^|[^\d.]){re.escape(version)}(?:\.0){{0,2}}$")
    fitting = [number for number, each in enumerate(catalog.releases) if ending.search(each.name)]
    return min(fitting, key=lambda number: len(catalog.releases[number].name), default=None)


def _of_releases(catalog: Catalog, positions: list[int], is_after: bool) -> Stretch:
    releases = catalog.releases
    first, last = releases[positions[0]], releases[positions[-1]]
    if len(positions) > 1:
        return Stretch(
            f"from {first.name} to {last.name}", _not_in(catalog, last.commit, first.commit), last.name
        )
    if is_after:
        return Stretch(f"since {first.name}", _not_in(catalog, catalog.commit, first.commit))
    # A monorepo tags its packages between the releases of the whole.
    family = re.sub(r"\d.*", "", first.name)
    earlier = [
        each
        for each in releases[: positions[0]]
        if re.sub(r"\d.*", "", each.name) == family and each.commit != first.commit
    ]
    is_alone = not earlier or earlier[-1] is releases[positions[0] - 1]
    changes = (
        catalog.changes_of_release.get(first.name)
        if is_alone
        else _not_in(catalog, first.commit, earlier[-1].commit)
    )
    return Stretch(f"in {first.name}", changes, first.name)
