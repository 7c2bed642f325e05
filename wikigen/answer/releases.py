"""Which release a version means, which came before it, and which first had a commit."""

import re

from wikigen.model.history import Release, active_since
from wikigen.storage.catalog import Catalog

NO_TAGS = "The history that was read has no tag of a release."


def release_numbered(catalog: Catalog, version: str) -> Release | None:
    """`2.1` may mean `v2.1.0`. Of tags such as `1.0` and `core-1.0`, the shortest is the project's own."""
    ending = re.compile(rf"(?:^|[^\d.]){re.escape(version)}(?:\.0){{0,2}}$", re.IGNORECASE)
    fitting = (each for each in catalog.releases if ending.search(each.name))
    return min(fitting, key=lambda each: len(each.name), default=None)


def own_releases(catalog: Catalog) -> list[Release]:
    """Without those of a monorepo's packages, unless the whole is no longer tagged."""
    own = [each for each in catalog.releases if _family(each) in ("", catalog.name.lower())]
    is_current = own and (own[-1].date or "") >= active_since(catalog.releases[-1].date or "")
    return own if is_current else list(catalog.releases)


def latest_release(catalog: Catalog) -> Release | None:
    """A pre-release counts only where there is no other."""
    releases = own_releases(catalog)
    finals = (each for each in reversed(releases) if each.is_final and not _is_backport(catalog, each))
    return next(finals, releases[-1] if releases else None)


def release_before(catalog: Catalog, release: Release) -> Release | None:
    """A final release holds all that its candidates brought, so they are passed over."""
    earlier = (
        each
        for each in reversed(catalog.releases[: catalog.releases.index(release)])
        if _family(each) == _family(release) and each.commit != release.commit
    )
    if _is_backport(catalog, release):
        return next((each for each in earlier if _number(each)[:2] == _number(release)[:2]), None)
    earlier = (each for each in earlier if not _is_backport(catalog, each))
    return next((each for each in earlier if each.is_final or not release.is_final), None)


def first_release_sentence(catalog: Catalog, commit: str) -> str:
    """A sentence that says which release first had the commit. It is empty where there are no releases."""
    change, latest = catalog.changes.get(commit), latest_release(catalog)
    if not change or not latest:
        return ""
    first = next((each for each in catalog.releases if each.name == change.release), None)
    if not first:
        return f"No release has it yet; the latest is {latest.name}."
    if first.is_final:
        return f"The first release that had it is {first.name}."
    finals = (each for each in catalog.releases if each.is_final and _family(each) == _family(first))
    later = (each for each in finals if (each.date or "") >= (change.date or ""))
    if final := next((each for each in later if commit in catalog.ancestry(each.commit)), None):
        return f"The first release that had it is {final.name}, after the pre-release {first.name}."
    return f"Only a pre-release has it so far; the first was {first.name}."


def _is_backport(catalog: Catalog, release: Release) -> bool:
    """Whether it mends a line of releases that a newer line had already followed."""
    earlier = catalog.releases[: catalog.releases.index(release)]
    lines = [_number(each)[:2] for each in earlier if _family(each) == _family(release) and each.is_final]
    line = _number(release)[:2]
    return line in lines and any(each > line for each in lines[lines.index(line) :])


def _number(release: Release) -> list[int]:
    return [int(part) for part in re.findall(r"\d{1,9}", release.name)]


def _family(release: Release) -> str:
    """`core` for `core-v1.2`. A project may tag with and without the `v`."""
    return re.sub(r"[-_/@]?v?\d.*", "", release.name.lower())
