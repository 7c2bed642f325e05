"""What `--since` names: a tag, a commit, a revision that counts back such as `HEAD~5`, or a date."""

import re

from wikigen.answer.periods import NamedPeriod, after_commit, stretch_in
from wikigen.errors import UsageError
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.history import commits_starting
from wikigen.storage.catalog import Catalog

_REVISION = re.compile(r"([^\s~^]+)((?:[~^]\d{0,6})*)")
_ID = re.compile(r"[0-9a-f]{4,64}")
_YEAR = re.compile(r"(?:19|20)\d\d")


def stretch_since(catalog: Catalog, since: str) -> NamedPeriod:
    """HEAD is the wiki's commit."""
    tags = {each.name: each.commit for each in catalog.releases}
    found = _REVISION.fullmatch(since)
    name, steps = found.groups() if found else (since, "")
    start = catalog.commit if name == "HEAD" else tags.get(name) or catalog.tags.get(name)
    label = name if start and name != "HEAD" and not steps else ""
    if commit := _stepped(catalog, start or _commit_named(catalog, name), steps):
        return after_commit(catalog, commit, label or f"commit {commit[:SHORT_COMMIT]}")
    stretch = None if steps else stretch_in(catalog, f"since {since}")
    if stretch and stretch.changes is not None:
        return stretch
    if start or re.search(r"^v?\d", name) or not found:
        remedy = "give --since a tag, a commit id, or a date such as 2024-05-01 or 2024-05."
    else:
        remedy = (
            "it knows tags, commit ids and dates, but no branches. "
            "For a branch, give --since the commit that `git merge-base HEAD BRANCH` prints."
        )
    raise UsageError(f"The wiki's history has no `{since}`; {remedy}", list(tags)[-5:])


def _commit_named(catalog: Catalog, name: str) -> str | None:
    is_id = _ID.fullmatch(name) and not _YEAR.fullmatch(name)
    ids = commits_starting(sorted(catalog.commits.keys()), name) if is_id else []
    if len(ids) > 1:
        raise UsageError(f"Several commits start with `{name}`; give --since more of the id.", ids[:5])
    return ids[0] if ids else None


def _stepped(catalog: Catalog, commit: str | None, steps: str) -> str | None:
    for sign, digits in re.findall(r"([~^])(\d*)", steps):
        number = int(digits or 1)
        times, parent = (number, 0) if sign == "~" or not number else (1, number - 1)
        for _ in range(times):
            parents = catalog.parents.get(commit or "", ())
            if len(parents) <= parent:
                return None
            commit = parents[parent]
    return commit if commit and commit in catalog.parents else None
