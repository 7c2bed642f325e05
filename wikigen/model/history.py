"""How the code came to be.

Every build makes millions of some of these. They are structs, which are smaller than dataclasses, quicker to
make, and never visited by the collector.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

import msgspec

COMMIT_ID = re.compile(r"[0-9a-f]{7,64}")  # shortened or whole, of SHA-1 or SHA-256
_SHORT_ID = 7
_ACTIVE_FOR = timedelta(days=365)
_FEW_LINES = 8
_PRE_RELEASE = re.compile(
    r"(?i)\d(?:[-._]?(?:rc|cr|alpha|beta|pre|dev|next|canary|nightly|snapshot)|[-._]?[abm]\d+$)"
)


class FileChange(msgspec.Struct, frozen=True, gc=False):
    path: str  # as it was called in that commit, unless the content filter excludes that name
    today: str | None  # what the file is called now; None when it is gone
    status: str  # A, M, D or R
    added: int
    removed: int


@dataclass(frozen=True, slots=True)
class Note:
    """What somebody added to a commit with `git notes`."""

    text: str  # redacted
    author: str | None
    date: str | None


class Commit(msgspec.Struct, frozen=True, gc=False):
    id: str
    parents: tuple[str, ...]  # some may have been left out of the history
    author: str  # the one name of whoever is credited with it; never an address
    date: str | None  # 2024-05-01; None when absurd
    time: int
    message: str  # redacted
    changes: tuple[FileChange, ...] = ()  # none for a merge
    merged_by: str | None = None  # the merge commit that brought its branch in
    bot: bool = False
    cosmetic: bool = False  # it only reformats, moves or annotates, or is in .git-blame-ignore-revs
    # Redacted, bounded and never quoted. Added lines start with "+" and removed ones with "-", without
    # their indentation; hunk headers and lines that only moved start with a space.
    diff_text: str = ""
    secrets: int = 0  # how many were redacted from its message and notes
    agent: bool = False  # a coding agent or a CI account made it, and it names no human co-author
    notes: tuple[Note, ...] = ()

    @property
    def by_person(self) -> bool:
        return not (self.bot or self.agent)

    @property
    def speaks(self) -> bool:
        """Whether its message is evidence. A bot's is only on a merge, where it quotes a person."""
        return not self.bot or len(self.parents) > 1

    @property
    def is_small(self) -> bool:
        return sum(change.added for change in self.changes) <= _FEW_LINES

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class LineRun(msgspec.Struct, frozen=True, gc=False):
    """Consecutive lines of today's file that share one past."""

    start: int
    end: int
    commits: tuple[str, ...]  # those that gave the lines their meaning, the origin first
    touched: tuple[str, ...] = ()  # others that moved or re-indented them, or removed lines next to them
    former: tuple[str, ...] = ()  # those behind the lines that stood here and are gone
    older: bool = False  # they were there before the first of `commits`, in history that the clone lacks


@dataclass(frozen=True, slots=True)
class Release:
    name: str  # of the tag
    commit: str
    date: str | None

    @property
    def is_final(self) -> bool:
        return not _PRE_RELEASE.search(self.name)


@dataclass(frozen=True, slots=True)
class Owner:
    name: str
    share: float  # of the file's present lines
    last_active: str | None  # the date of their last commit anywhere in the repository


@dataclass(frozen=True)
class History:
    read: int = 0  # all commits that were read, those left out for touching only excluded paths too
    commits: dict[str, Commit] = field(default_factory=dict)  # parents before their children
    left_out: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the parents of all other commits
    lineage: dict[str, tuple[LineRun, ...]] = field(default_factory=dict)  # by today's path
    renames: dict[str, str] = field(default_factory=dict)  # an earlier path -> today's
    releases: tuple[Release, ...] = ()  # oldest first
    tags: dict[str, str] = field(default_factory=dict)  # the commit of every tag, whatever it names
    owners: dict[str, tuple[Owner, ...]] = field(default_factory=dict)  # by path, largest share first
    code_owners: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by path, from CODEOWNERS
    changes_with: dict[str, tuple[tuple[str, int], ...]] = field(default_factory=dict)  # (path, times)

    def commit_named(self, prefix: str) -> str | None:
        found = commits_starting(self._sorted_ids, prefix) if len(prefix) >= _SHORT_ID else []
        return found[0] if len(found) == 1 else None

    @cached_property
    def first_releases(self) -> dict[str, str]:
        """By commit, the name of the first release that has it."""
        found: dict[str, str] = {}
        parents = {key: commit.parents for key, commit in self.commits.items()} | self.left_out
        for release in self.releases:
            waiting = [release.commit]
            while waiting:
                if (key := waiting.pop()) in parents and key not in found:
                    found[key] = release.name
                    waiting += parents[key]
        return {key: name for key, name in found.items() if key in self.commits}

    @cached_property
    def last_active(self) -> dict[str, str]:
        """By person, the date of their last commit."""
        dates: dict[str, str] = {}
        for commit in self.commits.values():
            if commit.date and commit.by_person and commit.date > dates.get(commit.author, ""):
                dates[commit.author] = commit.date
        return dates

    def today(self, head: str) -> str:
        """The date of the commit that is described. The clock is not asked, so that builds repeat."""
        commit = self.commits.get(head)
        return (commit and commit.date) or max(self.last_active.values(), default="")

    @cached_property
    def _sorted_ids(self) -> list[str]:
        return sorted(self.commits)


def commits_starting(sorted_ids: list[str], prefix: str) -> list[str]:
    return sorted_ids[bisect_left(sorted_ids, prefix) : bisect_left(sorted_ids, prefix + "~")]


def active_since(today: str) -> str:
    """Whoever has made a commit since this date is still active."""
    return (date.fromisoformat(today) - _ACTIVE_FOR).isoformat() if today else ""
