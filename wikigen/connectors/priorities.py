"""Which threads explain most of today's code, as far as git can tell before the history is read."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from wikigen.git.forge import Forge
from wikigen.git.repository import GitFailed, Repository

_MAX_COMMITS = 100_000
_MAX_FILES = 20  # only this many files count towards a commit's score, so sweeping commits do not lead


@dataclass
class Priorities:
    commits: dict[str, float] = field(default_factory=dict)
    keys: dict[str, float] = field(default_factory=dict)  # of the threads that the commits' messages mention
    pulls: set[str] = field(default_factory=set)  # those of the keys that are known to be of pull requests


def priorities_of(repository: Repository, forge: Forge) -> Priorities:
    """A commit scores for each of its files that still exists, and less for those changed often since."""
    priorities, later_changes = Priorities(), Counter[bytes]()
    listed = repository.run("ls-tree", "-r", "-z", "--name-only", repository.commit)
    today = {path: path for path in listed.split(b"\0")}  # by the name that each had at the time
    for commit, message, changes in _mainline(repository):
        shares = []
        for status, before, after in changes:
            file = today.pop(after, None)
            if file and status != b"A":
                today[before] = file
            if file and status != b"R":
                later_changes[file] += 1
                shares.append(1 if status == b"A" else 1 / later_changes[file])
        if score := sum(sorted(shares)[-_MAX_FILES:]):
            priorities.commits[commit] = score
            for mention in forge.mentions(message):
                project, key = mention.ref[: len(forge.project)], mention.ref[len(forge.project) :]
                if project.lower() == forge.project.lower() and key.startswith(("#", "!")):
                    key = key.removeprefix("#")
                    priorities.keys[key] = priorities.keys.get(key, 0) + score
                    priorities.pulls.update([key] if mention.pull else [])
    return priorities


def _mainline(repository: Repository) -> Iterator[tuple[str, str, list[tuple[bytes, bytes, bytes]]]]:
    """Newest first. Only exact renames are followed, which takes no file's content."""
    log = b""
    with suppress(GitFailed):  # a damaged history is reported by the stage that reads it
        log = repository.run(
            "log", "--first-parent", "-m", "-M100%", "--name-status", "-z", f"-{_MAX_COMMITS}",
            "--format=%x00%x00%H %B", repository.commit,
        )  # fmt: skip
    for entry in log.split(b"\0\0"):
        head, *rest = entry.lstrip(b"\0").split(b"\0")
        commit, _, message = head.decode(errors="replace").partition(" ")
        fields, changes = iter(rest), []
        for status in fields:
            letter, before = status.strip()[:1], next(fields, b"")
            changes.append((letter, before, next(fields, b"") if letter == b"R" else before))
        if commit:
            yield commit, message, changes
