"""Which commits and changes belong in the wiki."""

from functools import cache

from wikigen.git.roles import skipped_for_name
from wikigen.history.changed_files import ChangedFiles
from wikigen.history.commit_graph import Parents
from wikigen.history.versions import Version, Versions
from wikigen.model.files import Snapshot
from wikigen.text.content_filter import ContentFilter


def changes_to_read(
    versions: Versions, snapshot: Snapshot, content_filter: ContentFilter
) -> dict[str, list[int]]:
    """By commit, the indexes of its changes to today's text files (under any name) and to deleted files."""

    @cache
    def was_source(path: str) -> bool:
        return content_filter.allows(path) and not (skipped_for_name(path) or content_filter.withholds(path))

    def is_read(version: Version) -> bool:
        if version.today in snapshot.files:
            return version.change.regular
        moved_away = not version.today or not content_filter.allows(version.today)
        return (
            version.change.regular and moved_away and not version.hidden and was_source(version.change.path)
        )

    places = {
        commit: [place for place, version in enumerate(made) if is_read(version)]
        for commit, made in versions.by_commit.items()
    }
    return {commit: its_places for commit, its_places in places.items() if its_places}


def commits_to_keep(
    parents: Parents,
    files_by_commit: dict[str, ChangedFiles],
    versions: Versions,
    read: dict[str, list[int]],
    merged_by: dict[str, str],
    cut: frozenset[str],
    content_filter: ContentFilter,
) -> list[str]:
    """Drop the commits that touch only excluded paths, and the merges that bring in only such commits."""
    if not content_filter.narrows:
        return list(parents)
    kept: dict[str, None] = {}
    brings_some = set()
    for commit, changed_files in files_by_commit.items():
        if commit in cut:  # what it touched is not known
            continue
        is_empty = not (changed_files.changes or changed_files.hidden or len(parents[commit]) > 1)
        if (
            commit in read
            or commit in brings_some
            or any(content_filter.allows(v.change.path) and not v.hidden for v in versions.by_commit[commit])
            or (is_empty and not content_filter.folder)
        ):
            kept[commit] = None
            brings_some.add(merged_by.get(commit))
    return list(kept)
