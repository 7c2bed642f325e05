"""Revisions that count back from another, as git spells them: `HEAD~5`, `v1.2^`."""

import re

from wikigen.errors import UsageError
from wikigen.model.history import commits_starting
from wikigen.storage.catalog import Catalog

_RELATIVE = re.compile(r"([^\s~^]+)((?:[~^]\d{0,6})+)|(HEAD)")


def without_steps(catalog: Catalog, since: str | None) -> str | None:
    """The id of the commit that such a revision names; HEAD is the wiki's. Anything else is unchanged."""
    if not (found := _RELATIVE.fullmatch(since or "")):
        return since
    name = found[1] or found[3]
    named = {each.name: each.commit for each in catalog.releases} | {"HEAD": catalog.commit}
    ids = [named[name]] if name in named else commits_starting(sorted(catalog.commits.keys()), name)
    commit = catalog.commits.get(ids[0]) if len(ids) == 1 else None
    for sign, digits in re.findall(r"([~^])(\d*)", found[2] or ""):
        number = int(digits or 1)
        for parent in [0] * number if sign == "~" or not number else [number - 1]:
            if commit:
                commit = catalog.commits.get(commit.parents[parent]) if commit.parents[parent:] else None
    if not commit:
        raise UsageError(f"The wiki's history has no `{since}`; give --since a tag, a commit id or a date.")
    return commit.id
