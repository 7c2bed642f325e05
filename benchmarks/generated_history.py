"""A made-up repository of any size, written through `git fast-import`. The same sizes give the same ids."""

import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import git

_NOUNS = "basket ledger invoice coupon parcel stock courier receipt refund tariff voucher account".split()
_VERBS = "load check price merge split queue sign count".split()
_FILES_IN_FOLDER = 30
_MOST_FUNCTIONS = 12  # in a file, so that a commit's diff does not grow with the history
_COMMITS_FOR_AUTHOR = 250
_COMMITS_FOR_RELEASE = 2000
_START, _SECONDS_APART = 1_262_304_000, 600


class MadeUpProject:
    """Python files in folders. Commits add, edit, move, remove and revert functions, some on a branch."""

    def __init__(self, commits: int, files: int) -> None:
        self._commits, self._files = commits, files
        self._random = random.Random(0)
        self._functions: list[list[str]] = []  # by file
        self._made = 0

    def stream(self) -> Iterator[bytes]:
        main = 0
        while self._made < self._commits:
            dice, has_room = self._random.random(), self._made and self._made + 3 <= self._commits
            if has_room and dice < 0.1:
                ours, theirs = self._change(), self._random.randrange(len(self._functions))
                yield self._commit(self._message(), [main], ours, branch="side")
                side = self._made
                yield self._commit(self._message(), [main], [] if theirs in ours else self._edit(theirs))
                yield self._commit(f"Merge pull request #{side} from side", [self._made, side], ours)
            elif has_room and dice < 0.12:
                file = self._random.randrange(len(self._functions))
                before = list(self._functions[file])
                yield self._commit(self._message(), [main], self._edit(file))
                self._functions[file] = before
                yield self._commit(f"Revert the change to {self._path(file)}", [self._made], [file])
            else:
                yield self._commit(self._message(), [main], self._change())
            if (release := self._made // _COMMITS_FOR_RELEASE) > main // _COMMITS_FOR_RELEASE:
                yield f"reset refs/tags/v1.{release}\nfrom :{self._made}\n".encode()
            main = self._made

    def _change(self) -> list[int]:
        """New files arrive evenly, and the last of them before the history ends."""
        due = min(self._files, 1 + self._files * (self._made + 3) // self._commits)
        if new := list(range(len(self._functions), due)):
            self._functions += [[self._function() for _ in range(4)] for _ in new]
            return new
        file = self._random.randrange(len(self._functions))
        neighbour = file ^ 1
        if neighbour >= len(self._functions) or self._random.random() < 0.5:
            return self._edit(file)
        if self._random.random() < 0.1 and len(self._functions[file]) > 1:
            self._functions[neighbour].append(self._functions[file].pop())
            return [file, neighbour]
        return self._edit(file) + self._edit(neighbour)

    def _edit(self, file: int) -> list[int]:
        functions = self._functions[file]
        at = self._random.randrange(len(functions))
        if self._random.random() < 0.6:
            functions[at] = f"{functions[at].rpartition(' * ')[0]} * {self._made}\n"
        elif len(functions) < _MOST_FUNCTIONS:
            functions.insert(at, self._function())
        else:
            del functions[at]
        return [file]

    def _function(self) -> str:
        name, value = f"{self._random.choice(_VERBS)}_{self._name()}", self._name()
        return (
            f"def {name}(order):\n    {value} = order.{self._name()}()\n"
            f"    if not {value}:\n        return 0\n    return {value} * {self._made}\n"
        )

    def _name(self) -> str:
        return f"{self._random.choice(_NOUNS)}_{self._random.randrange(100_000)}"

    def _message(self) -> str:
        subject = f"{self._random.choice(_VERBS).title()} the {self._name()}"
        reason = f"\n\nWe do this because the {self._name()} would otherwise be counted twice."
        return subject + (reason if self._random.random() < 0.3 else "")

    def _path(self, file: int) -> str:
        folder = file // _FILES_IN_FOLDER
        return f"area{folder // _FILES_IN_FOLDER}/part{folder}/{_NOUNS[file % len(_NOUNS)]}_{file}.py"

    def _commit(self, message: str, parents: list[int], files: list[int], branch: str = "main") -> bytes:
        self._made += 1
        author = self._random.randrange(1 + self._commits // _COMMITS_FOR_AUTHOR)
        time = _START + self._made * _SECONDS_APART
        text = f"commit refs/heads/{branch}\nmark :{self._made}\n"
        text += f"committer Author {author} <author{author}@example.com> {time} +0000\n{_data(message)}"
        text += "".join(
            f"{word} :{mark}\n" for word, mark in zip(("from", "merge"), parents, strict=False) if mark
        )
        for file in files:
            source = "\n\n".join(self._functions[file])
            text += f"M 100644 inline {self._path(file)}\n{_data(source)}"
        return text.encode()


def _data(ascii_text: str) -> str:
    return f"data {len(ascii_text)}\n{ascii_text}\n"


def generate(commits: int, files: int, target: Path) -> None:
    git(target.parent, "init", "-q", "-b", "main", target)
    with subprocess.Popen(["git", "-C", target, "fast-import", "--quiet"], stdin=subprocess.PIPE) as process:
        assert process.stdin
        process.stdin.writelines(MadeUpProject(commits, files).stream())
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    git(target, "repack", "-adfq")  # fast-import packs loosely, which no clone does
