"""Which commits and changes belong in the wiki."""

from collections.abc import Collection, Container
from functools import cache

from wikigen.git.roles import skipped_for_name
from wikigen.history.commit_graph import Parents
from wikigen.history.patches import Places
from wikigen.history.versions import Version, Versions
from wikigen.model.files import Snapshot
from wikigen.text.content_filter import ContentFilter


def changes_to_read(
    versions: Versions, snapshot: Snapshot, content_filter: ContentFilter
) -> dict[str, Places]:
    """By commit, the indexes of its changes to today's text files (under any name) and to deleted files."""

    @cache
    def was_source(path: str) -> bool:
        return content_filter.allows(path) and not (skipped_for_name(path) or content_filter.withholds(path))

    def is_read(version: Version) -> bool:
        if version.today in snapshot.files:
            return version.regular
        moved_away = not version.today or not content_filter.allows(version.today)
        return version.regular and moved_away and not version.hidden and was_source(version.path)

    # Most commits have one of a few such tuples, so they share them.
    shared: dict[Places, Places] = {}
    return {
        commit: shared.setdefault(places, places)
        for commit, made in versions.by_commit.items()
        if (places := tuple([place for place, version in enumerate(made) if is_read(version)]))
    }


def commits_to_keep(
    parents: Parents,
    versions: Versions,
    read: Container[str],
    merged_by: dict[str, str],
    cut: frozenset[str],
    content_filter: ContentFilter,
) -> Collection[str]:
    """Drop the commits that touch only excluded paths, and the merges that bring in only such commits."""
    if not content_filter.narrows:
        return parents
    kept = set()
    brings_some = set()
    for commit, made in versions.by_commit.items():
        if commit in cut:  # what it touched is not known
            continue
        is_empty = not (made or commit in versions.with_hidden or len(parents[commit]) > 1)
        if (
            commit in read
            or commit in brings_some
            or any(content_filter.allows(one.path) and not one.hidden for one in made)
            or (is_empty and not content_filter.folder)
        ):
            kept.add(commit)
            brings_some.add(merged_by.get(commit))
    return kept
