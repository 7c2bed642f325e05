"""What the earlier stages found, indexed for joining."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from wikigen.git.roles import role_of
from wikigen.history.changed_symbols import symbols_changed
from wikigen.model.code import CodeGraph
from wikigen.model.files import Role, Snapshot
from wikigen.model.history import Commit, FileChange, History
from wikigen.text.resolver import Resolver

_WORD = re.compile(r"\w{3,}")


@dataclass(frozen=True)
class RepoIndex:
    snapshot: Snapshot
    code: CodeGraph
    history: History
    _former_roles: dict[str, Role] = field(default_factory=dict, init=False)
    _code_changes: dict[str, list[FileChange]] = field(default_factory=dict, init=False)

    @cached_property
    def names(self) -> Resolver:
        return Resolver(self.snapshot.files, self.code.symbols, self.history.renames)

    @cached_property
    def symbols_changed(self) -> dict[str, tuple[str, ...]]:
        return symbols_changed(self.history, self.code)

    @cached_property
    def order(self) -> dict[str, int]:
        """Each commit's place in history, parents first."""
        return {commit: index for index, commit in enumerate(self.history.commits)}

    @cached_property
    def branches(self) -> dict[str, list[str]]:
        """The commits that each merge brought in."""
        branches: dict[str, list[str]] = {}
        for commit in self.history.commits.values():
            if commit.merged_by and len(commit.parents) < 2:
                branches.setdefault(commit.merged_by, []).append(commit.id)
        return branches

    @cached_property
    def surviving(self) -> Counter[str]:
        """How many of today's lines, outside documents and tests, each commit has a part in."""
        lines: Counter[str] = Counter()
        for path, runs in self.history.lineage.items():
            if path in self.snapshot.files and self.snapshot.files[path].role not in ("doc", "test"):
                for run in runs:
                    for commit in run.commits:
                        lines[commit] += run.end - run.start + 1
        return lines

    @cached_property
    def words_in_code(self) -> frozenset[str]:
        """Of the product and its configuration, outside comments: those are where people say what is gone."""
        words = Counter[str]()
        read = {path for path, file in self.snapshot.files.items() if file.role in ("product", "support")}
        for path in read:
            words.update(_WORD.findall(self.snapshot.files[path].text))
        words.subtract(
            Counter(_WORD.findall(" ".join(one.text for one in self.code.comments if one.path in read)))
        )
        return frozenset(+words)

    def role(self, change: FileChange) -> Role:
        if change.today in self.snapshot.files:
            return self.snapshot.files[change.today].role
        if change.path not in self._former_roles:
            self._former_roles[change.path] = role_of(change.path)
        return self._former_roles[change.path]

    def code_changes(self, commit: Commit) -> list[FileChange]:
        """Its changes to the product, or failing those to the configuration."""
        if commit.id not in self._code_changes:
            product = [change for change in commit.changes if self.role(change) == "product"]
            self._code_changes[commit.id] = product or [
                one for one in commit.changes if self.role(one) == "support"
            ]
        return self._code_changes[commit.id]

    def product_lines(self, commit: Commit) -> int:
        return sum(
            change.added + change.removed for change in commit.changes if self.role(change) == "product"
        )

    def writers(self, path: str, line: int) -> tuple[str, ...]:
        """The commits behind one of today's lines, the origin first."""
        runs = self.history.lineage.get(path, ())
        index = bisect_left(runs, line, key=lambda run: run.end)
        commits = runs[index].commits if index < len(runs) and runs[index].start <= line else ()
        return tuple(commit for commit in commits if commit in self.history.commits)
