"""Releases, from tags."""

import re
from collections.abc import Mapping

from wikigen.git.repository import Repository
from wikigen.history.commit_graph import Parents
from wikigen.model.history import Commit, Release
from wikigen.text.content_filter import ContentFilter

# `v2`, `1.4.0rc1`, `pkg/v1.2`, `2024-05-01`; not `nightly` or `before-refactoring`.
_VERSION = re.compile(r"\d[._-]\d|(^|[/@_-])[vr]?\d+$", re.IGNORECASE)


def releases_among(tags: Mapping[str, str], commits: Mapping[str, Commit]) -> tuple[Release, ...]:
    return tuple(
        Release(name, commit, commits[commit].date) for name, commit in tags.items() if _VERSION.search(name)
    )


def read_tags(
    repository: Repository, parents: Parents, commits: Mapping[str, Commit], content_filter: ContentFilter
) -> dict[str, str]:
    """The tags of this history, oldest first, each at the last of `commits` that it contains."""
    rows = [line.split(" refs/tags/", 1) for line in repository.tags.split("\n") if line]
    tags = {name: target for target, name in rows}
    if not tags:
        return {}
    asked = "".join(f"{target}^{{}}\n{target}^2\n" for target in tags.values()).encode()
    told = (
        repository.run("cat-file", "--batch-check=%(objectname)", "--buffer", stdin=asked)
        .decode()
        .splitlines()
    )
    # Some projects release by merging this branch into another, and tag that merge.
    targets = [own if own in parents else merged for own, merged in zip(told[::2], told[1::2], strict=True)]
    order = {commit: number for number, commit in enumerate(parents)}
    last_kept: dict[str, str | None] = {}
    for commit, its_parents in parents.items():
        last_kept[commit] = (
            commit if commit in commits else last_kept[its_parents[0]] if its_parents else None
        )
    tagged = sorted(
        (order[target], name, kept)
        for name, target in zip(tags, targets, strict=True)
        if (kept := last_kept.get(target))
    )
    return {content_filter.clean(name): commit for _, name, commit in tagged}
