"""The shape of the history: which commits there are, and which merge brought each one in."""

import re

from wikigen.git.repository import GitFailed, Repository
from wikigen.model import Staged

# By commit id. Parents come before their children, and otherwise older commits before newer ones.
Parents = dict[str, tuple[str, ...]]

_ORPHAN = re.compile(r"Failed to traverse parents of commit ([0-9a-f]+)")


def read_parents(repository: Repository) -> Staged[Parents]:
    """Where a commit is missing, the history is cut there, as if the clone were shallow."""
    orphans: list[str] = []
    while True:
        try:
            listed = repository.run("rev-list", "--parents", "--date-order", "--reverse", repository.commit)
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
    rows = (line.split() for line in listed.decode().splitlines())
    return {row[0]: tuple(row[1:]) for row in rows}, [
        f"The history before commit {commit[:12]} is missing from this clone; run `git fsck`, or clone again."
        for commit in orphans
    ]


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
