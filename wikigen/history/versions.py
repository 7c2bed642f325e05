"""The versions of every file, each linked to those that it was made from."""

from collections import Counter
from dataclasses import dataclass

from wikigen.git.repository import Repository, path_text
from wikigen.history.changed_files import BLOB_DIGITS, Change, ChangedFiles
from wikigen.history.commit_graph import Parents


@dataclass(slots=True, eq=False)
class Version:
    """A file as one commit left it."""

    change: Change
    sources: list["Version | None"]  # one for each parent of the commit
    today: str | None = None
    hidden: bool = False  # the file was later moved to an excluded path


@dataclass(frozen=True)
class Versions:
    by_commit: dict[str, list[Version]]  # parents before their children
    current: dict[str, Version]  # by today's path


def link_versions(
    repository: Repository, parents: Parents, files_by_commit: dict[str, ChangedFiles]
) -> Versions:
    """A version is found by its path and content, so it does not matter how branches are interleaved."""
    times_made = Counter(
        (change.path, change.blob)
        for changed_files in files_by_commit.values()
        for change in changed_files.changes
        if change.blob
    )
    # After a revert or a cherry-pick, several commits have made the same version. Each of those gets
    # a bit, and `ancestry` tells which of them a commit descends from.
    makers: dict[tuple[str, str], list[tuple[int, Version]]] = {}
    ancestry: dict[str, int] = {}
    bits = 0

    def find(key: tuple[str, str] | None, commit: str) -> Version | None:
        candidates = makers.get(key) if key else None
        if not candidates:
            return None
        for bit, version in reversed(candidates):
            if not bit or ancestry[commit] >> bit & 1:
                return version
        return candidates[0][1]

    by_commit = {}
    for commit, changed_files in files_by_commit.items():
        mask = ancestry[parents[commit][0]] if parents[commit] else 0
        for parent in parents[commit][1:]:
            mask |= ancestry[parent]
        by_commit[commit] = versions = [
            Version(change, list(map(find, change.before, parents[commit])) or [None])
            for change in changed_files.changes
        ]
        bit = 0
        for version in versions:
            key = (version.change.path, version.change.blob)
            if times_made[key] > 1 and not bit:
                bit = bits = bits + 1
            makers.setdefault(key, []).append((bit, version))
        ancestry[commit] = mask | 1 << bit if bit else mask

    found = {path: find((path, blob), repository.commit) for path, blob in _tree(repository)}
    linked = Versions(by_commit, {path: version for path, version in found.items() if version})
    _name_as_today(linked)
    return linked


def _tree(repository: Repository) -> list[tuple[str, str]]:
    listed = repository.run("ls-tree", "-r", "-z", repository.commit).split(b"\0")
    rows = (row.split(b"\t", 1) for row in listed if row)
    return [(path_text(path), details.split()[2][:BLOB_DIGITS].decode()) for details, path in rows]


def _name_as_today(linked: Versions) -> None:
    versions = [version for made in linked.by_commit.values() for version in made]
    for path, version in linked.current.items():
        version.today = path
    for version in reversed(versions):
        for source in version.sources:
            if source and not source.today:
                source.today = version.today
            if source and (version.hidden or version.change.hides):
                source.hidden = version.hidden = True
    # A version that a merge discarded has no descendant, so it takes today's path from its source.
    for version in versions:
        if not version.today and version.sources[0]:
            version.today = version.sources[0].today
