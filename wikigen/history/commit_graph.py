"""The shape of the history: which commits there are, and which merge brought each one in."""

import re
import sys

from wikigen.git.repository import GitFailed, Repository
from wikigen.model import Staged

# By commit id. Parents come before their children, and otherwise older commits before newer ones.
Parents = dict[str, tuple[str, ...]]

_LIST_COMMITS = ("rev-list", "--timestamp", "--parents", "--date-order", "--reverse")
_LATEST_TIME = 1 << 32
_ID_BITS = 28  # With a time they fit the 64 bits of a cached number.
_ORPHAN = re.compile(r"Failed to traverse parents of commit ([0-9a-f]+)")


def read_parents(repository: Repository) -> Staged[tuple[Parents, dict[str, int]]]:
    """With each commit's rank. Where a commit is missing, the history is cut as if the clone were shallow."""
    orphans: list[str] = []
    while True:
        try:
            listed = repository.run(*_LIST_COMMITS, repository.commit)
            break
        except GitFailed as error:
            found = _orphan(repository)
            if not found or found in orphans:
                raise GitFailed(
                    f"Cannot read the history ({error}); run `git fsck`, or clone again."
                ) from error
            orphans.append(found)
            with (repository.git_dir / "shallow").open("a") as boundary:
                boundary.write(f"{found}\n")
    parents: Parents = {}
    ranks: dict[str, int] = {}
    for line in listed.decode().splitlines():
        time, *ids = line.split()
        commit, *its_parents = map(sys.intern, ids)
        parents[commit] = tuple(its_parents)
        ranks[commit] = _rank(commit, int(time), [ranks[parent] for parent in its_parents])
    return (parents, ranks), [
        f"The history before commit {commit[:12]} is missing from this clone; run `git fsck`, or clone again."
        for commit in orphans
    ]


def _rank(commit: str, time: int, of_parents: list[int]) -> int:
    """A number that sorts by date, and after the parents. Unlike an index, no later commit changes it."""
    corrected = max(min(time, _LATEST_TIME), (max(of_parents, default=0) >> _ID_BITS) + 1)
    return corrected << _ID_BITS | int(commit[: _ID_BITS // 4], 16)


def _orphan(repository: Repository) -> str | None:
    """A commit whose parent is missing. Git names it only when it does not have to sort the history."""
    try:
        repository.run("rev-list", "--count", repository.commit)
    except GitFailed as error:
        found = _ORPHAN.search(str(error))
        return found[1] if found else None
    return None


def cut_off(repository: Repository, parents: Parents) -> frozenset[str]:
    """The commits that look like roots only because the clone lacks their parents."""
    roots = [commit for commit, its_parents in parents.items() if not its_parents]
    return frozenset(
        commit
        for commit, content in zip(roots, list(repository.blobs(roots)), strict=True)
        if b"\nparent " in (content or b"").partition(b"\n\n")[0]
    )


def merges_by_member(parents: Parents, head: str) -> dict[str, str]:
    """The innermost merge that brought each commit in. Commits of the main line have none.

    Each line of first parents is claimed before the branches merged into it, oldest merge first, so
    merging the main line into a branch claims nothing.
    """
    merged_by: dict[str, str] = {}
    seen: set[str] = set()
    branches: list[tuple[str, str | None]] = [(head, None)]
    while branches:
        commit, merge = branches.pop()
        while commit not in seen:
            seen.add(commit)
            if merge:
                merged_by[commit] = merge
            if not parents[commit]:
                break
            branches += [(tip, commit) for tip in reversed(parents[commit][1:])]
            commit = parents[commit][0]
    return merged_by
