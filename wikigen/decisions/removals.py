"""Which of the names that a change took out were removed, and not only moved or renamed."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile

from wikigen.git.repository import GitFailed, Repository
from wikigen.storage.cache import Cache, content_key

_CONTEXT = 30  # lines; a renamed function's body is unchanged, and so is only seen as context
_SAME_SPELLING = 0.8
DEFINITION = re.compile(
    r"^([-+])[ \t]*(?:(?:export|default|pub(?:\(\w+\))?|public|private|abstract|async|static)[ \t]+)*"
    r"(?:def|class|fn|func(?: \([^)\n]*\))?|function|fun|struct|trait|interface|enum)[ \t]+(\w+) ?[(:<{]",
    re.MULTILINE,
)
_WORD = re.compile(r"[^\W\d]\w*")
_NEXT_FILE = re.compile(r"^diff --git ", re.MULTILINE)
_PATH = re.compile(r"^(---|\+\+\+) [ab]/([^\t\n]+)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Suspects:
    """What some commits seem to have removed."""

    commits: tuple[str, ...]
    paths: tuple[str, ...]  # the product's files among those that they changed
    files: tuple[str, ...]
    names: tuple[str, ...]


def confirmed_removals(
    suspects: Mapping[str, Suspects], repository: Repository, cache: Cache
) -> dict[str, tuple[str, ...]]:
    """The history keeps only the first lines of a diff, so the whole of it is read here."""

    def read(keys: list[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
        options = ("--stdin", "-r", "-M", "--no-commit-id", f"-U{_CONTEXT}")
        for key in keys:
            commits = "".join(f"{commit}\n" for commit in suspects[key].commits).encode()
            with suppress(GitFailed):  # A partial clone lacks the blobs, and then nothing is claimed.
                patch = repository.run("-c", "core.quotePath=false", "diff-tree", *options, stdin=commits)
                yield key, _Patch(patch.decode(errors="replace"), suspects[key].paths).removed(suspects[key])

    keys = {key: content_key(one) for key, one in suspects.items()}
    return cache.memoize("removals", tuple[str, ...], keys, read)


class _Patch:
    def __init__(self, patch: str, paths: Collection[str]) -> None:
        self._before: dict[str, list[str]] = {}  # the old lines of the product's files, with their signs
        self._written: set[str] = set()  # the names of the files that are there afterwards
        signed: dict[str, list[str]] = {"+": [], "-": [], " ": []}
        for file in _NEXT_FILE.split(patch)[1:]:
            header, _, hunks = file.partition("\n@@")
            sides, lines = dict(_PATH.findall(header)), hunks.split("\n")[1:]
            if "+++" in sides and "---" not in sides:
                self._written.add(posixpath.basename(sides["+++"]))
            # A changelog or a test may well name what was removed.
            if any(path in paths for path in sides.values()):
                old_lines = (line for line in lines if line[:1] != "+")
                self._before.setdefault(sides.get("---", ""), []).extend(old_lines)
                for line in lines:
                    signed.get(line[:1], []).append(line)
        added, removed, kept = ("\n".join(signed[sign]) for sign in "+- ")
        new_words = Counter(_WORD.findall(added))
        self._fewer = Counter(_WORD.findall(removed)) - new_words
        self._left = {*new_words, *_WORD.findall(kept)}
        self._defined = [name for _, name in DEFINITION.findall(added)]

    def removed(self, suspects: Suspects) -> tuple[str, ...]:
        return (*filter(self._lost_file, suspects.files), *filter(self._lost_definition, suspects.names))

    def _lost_file(self, path: str) -> bool:
        return posixpath.basename(path) not in self._written and self._is_lost(self._before.get(path, ()))

    def _lost_definition(self, qualified_name: str) -> bool:
        name = qualified_name.rpartition(".")[2]
        if name in self._left or get_close_matches(name, self._defined, 1, _SAME_SPELLING):
            return False
        return self._is_lost(self._body(name))

    def _is_lost(self, lines: Sequence[str]) -> bool:
        """The words of code that was moved or renamed are about as frequent afterwards as before."""
        words = set(_WORD.findall("\n".join(lines)))
        return 2 * len(words & self._fewer.keys()) >= len(words) > 0

    def _body(self, name: str) -> list[str]:
        """What is indented under the removed line that most likely defined the name."""
        header = re.compile(rf"-.*?\b{re.escape(name)} ?[(:<{{=]")
        found = [
            (not DEFINITION.match(line), _indent(line), path, place)
            for path, lines in self._before.items()
            for place, line in enumerate(lines)
            if name in line and header.match(line)
        ]
        if not found:
            return []
        _, indent, path, place = min(found)

        def is_inside(line: str) -> bool:
            return line[:1] != "@" and (_indent(line) > indent or line[1:].lstrip()[:1] in "){")

        return list(takewhile(is_inside, self._before[path][place + 1 :]))


def _indent(line: str) -> int:
    return len(line) - len(line[1:].lstrip())
