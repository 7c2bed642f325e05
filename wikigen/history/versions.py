"""The versions of every file, each linked to those that it was made from."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import msgspec

from wikigen.git.repository import Repository, path_text
from wikigen.history.changed_files import BLOB_DIGITS, Change, ChangedFiles
from wikigen.history.commit_graph import Parents


class Version(msgspec.Struct, eq=False, gc=False):
    """A file as one commit left it. All are held at once, so this is far smaller than its `Change`."""

    path: str
    status: str  # as in `FileChange`
    regular: bool  # not a symbolic link or a submodule
    sources: tuple["Version | None", ...]  # one for each parent of the commit
    same_as: int | None  # the first parent in which the file has this very content
    hides: bool  # it moves the file to an excluded path
    hidden: bool = False  # the file is moved to an excluded path, by this version or a later one
    today: str | None = None
    is_used: bool = False  # it is today's, or another is made from it


@dataclass(frozen=True)
class Versions:
    by_commit: dict[str, tuple[Version, ...]]  # parents before their children
    current: dict[str, Version]  # by today's path
    with_hidden: set[str]  # the commits that changed excluded paths too, or paths that are not known
    incomplete: set[str]  # the commits whose diffs need objects that the clone lacks


def link_versions(
    repository: Repository, parents: Parents, changed: Iterable[tuple[str, ChangedFiles]]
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

    linked = Versions({}, {}, set(), set())
    for commit, changed_files in changed:
        linked.by_commit[commit] = versions = tuple(
            [
                _version(change, tuple(map(find, change.before, parents[commit])) or (None,))
                for change in changed_files.changes
            ]
        )
        if changed_files.hidden:
            linked.with_hidden.add(commit)
        if not changed_files.complete:
            linked.incomplete.add(commit)
        mask = 0
        for parent in parents[commit]:
            mask = mask | ancestry[parent] if mask else ancestry[parent]
            children[parent] -= 1
            if not children[parent]:
                del ancestry[parent]
        bit = 0
        for version, change in zip(versions, changed_files.changes, strict=True):
            key = (version.path, change.blob)
            if change.blob and first.setdefault(key, version) is not version:
                if not bit:
                    bit = bits = bits + 1
                again.setdefault(key, []).append((bit, version))
        ancestry[commit] = mask | 1 << bit if bit else mask

    for path, blob in _tree(repository):
        if found := find((path, blob), repository.commit):
            linked.current[found.path] = found
    _name_as_today(linked)
    return linked


def _version(change: Change, sources: tuple[Version | None, ...]) -> Version:
    before, same_as = change.before[0], None
    status = "D" if not change.blob else "A" if not before else "M" if before[0] == change.path else "R"
    for parent, side in enumerate(change.before):
        if side and side[1] == change.blob:
            same_as = parent
            break
    return Version(sys.intern(change.path), status, change.regular, sources, same_as, change.hides)


def _tree(repository: Repository) -> list[tuple[str, str]]:
    listed = repository.run("ls-tree", "-r", "-z", repository.commit).split(b"\0")
    rows = (row.split(b"\t", 1) for row in listed if row)
    return [(path_text(path), details.split()[2][:BLOB_DIGITS].decode()) for details, path in rows]


def _name_as_today(linked: Versions) -> None:
    versions = [version for made in linked.by_commit.values() for version in made]
    for path, version in linked.current.items():
        version.today, version.is_used = path, True
    for version in reversed(versions):
        for source in version.sources:
            if source:
                source.today, source.is_used = source.today or version.today, True
                if version.hidden or version.hides:
                    source.hidden = version.hidden = True
    # A version that a merge discarded has no descendant, so it takes today's path from its source.
    for version in versions:
        if not version.today and version.sources[0]:
            version.today = version.sources[0].today
