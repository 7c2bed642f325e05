"""The versions of every file, each linked to those that it was made from."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from wikigen.git.repository import Repository, path_text
from wikigen.history.changed_files import BLOB_DIGITS, Change, ChangedFiles
from wikigen.history.commit_graph import Parents


@dataclass(slots=True, eq=False)
class Version:
    """A file as one commit left it."""

    change: Change
    sources: tuple["Version | None", ...]  # one for each parent of the commit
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
    first: dict[tuple[str, str], Version] = {}
    # After a revert or a cherry-pick, a version is made again. Each commit that does so gets a bit, and
    # `ancestry` tells which of them a commit descends from. It is held only until its last child is linked.
    again: dict[tuple[str, str], list[tuple[int, Version]]] = {}
    ancestry: dict[str, int] = {}
    children = Counter(chain.from_iterable(parents.values()))
    bits = 0

    def find(key: tuple[str, str] | None, commit: str) -> Version | None:
        if not key:
            return None
        for bit, version in reversed(again.get(key, ())):
            if ancestry[commit] >> bit & 1:
                return version
        return first.get(key)

    by_commit = {}
    for commit, changed_files in files_by_commit.items():
        by_commit[commit] = versions = [
            Version(change, tuple(map(find, change.before, parents[commit])) or (None,))
            for change in changed_files.changes
        ]
        mask = 0
        for parent in parents[commit]:
            mask = mask | ancestry[parent] if mask else ancestry[parent]
            children[parent] -= 1
            if not children[parent]:
                del ancestry[parent]
        bit = 0
        for version in versions:
            key = (version.change.path, version.change.blob)
            if version.change.blob and first.setdefault(key, version) is not version:
                if not bit:
                    bit = bits = bits + 1
                again.setdefault(key, []).append((bit, version))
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
