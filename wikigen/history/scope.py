"""Which commits and changes belong in the wiki."""

from functools import cache

from wikigen.history.graph import Parents
from wikigen.history.survey import Survey
from wikigen.history.versions import Version, Versions
from wikigen.model.files import Snapshot
from wikigen.repository.roles import skipped_for_name
from wikigen.text.gate import Gate


def changes_to_read(versions: Versions, snapshot: Snapshot, gate: Gate) -> dict[str, list[int]]:
    """By commit, the places of its changes to today's text files, under any name, and to deleted ones."""

    @cache
    def was_source(path: str) -> bool:
        return gate.allows(path) and not (skipped_for_name(path) or gate.withholds(path))

    def is_read(version: Version) -> bool:
        if version.today in snapshot.files:
            return version.change.regular
        moved_away = not version.today or not gate.allows(version.today)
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
    surveys: dict[str, Survey],
    versions: Versions,
    read: dict[str, list[int]],
    merged_by: dict[str, str],
    cut: frozenset[str],
    gate: Gate,
) -> list[str]:
    """All but those that touch only paths that the gate does not allow, and the merges of only such."""
    if not gate.narrows:
        return list(parents)
    kept: dict[str, None] = {}
    brings_some = set()
    for commit, survey in surveys.items():
        if commit in cut:  # what it touched is not known
            continue
        is_empty = not (survey.changes or survey.hidden or len(parents[commit]) > 1)
        if (
            commit in read
            or commit in brings_some
            or any(gate.allows(v.change.path) and not v.hidden for v in versions.by_commit[commit])
            or (is_empty and not gate.folder)
        ):
            kept[commit] = None
            brings_some.add(merged_by.get(commit))
    return list(kept)
