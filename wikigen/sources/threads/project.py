"""The repository, indexed for finding what a thread is about."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from wikigen.git.repository import Repository
from wikigen.history.changed_symbols import symbols_changed
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Span
from wikigen.model.files import Snapshot
from wikigen.model.history import History
from wikigen.sources.threads.pointers import Pointers, distinct
from wikigen.text.content_filter import ContentFilter
from wikigen.text.resolver import Resolver

MAX_ABOUT = 40
_RECORD = re.compile(r"(?i)(?:^|/)(?:adrs?|rfcs|[\w-]*decisions?[\w-]*|architecture|postmortems?|incidents)/")
_RECORD_NUMBER = re.compile(r"(?i)(?:adr[-_]?)?(\d{1,5})\D[^/]*$")


@dataclass(frozen=True, slots=True)
class ThreadTie:
    """What a thread has to do with the repository."""

    commits: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()
    rejected: bool = False


@dataclass(frozen=True)
class Project:
    repository: Repository
    snapshot: Snapshot
    code: CodeGraph
    history: History
    content_filter: ContentFilter

    def named_by(self, pointers: Pointers) -> tuple[str, ...]:
        """Code, configuration and decision records. Naming the README ties a thread to nothing."""
        records = (self._records.get(number) for number in pointers.adrs)
        nodes = (node for node in self._names.resolve(pointers.names) if not self._is_plain_document(node))
        return distinct(nodes, filter(None, records))

    def commits_named(self, prefixes: Iterable[str]) -> tuple[str, ...]:
        return distinct(filter(None, map(self.history.commit_named, prefixes)))

    def today(self, path: str, commits: Iterable[str] = ()) -> str | None:
        """What the file is called now. The commits that changed it tell it from a later file of its name."""
        for commit in commits:
            for change in self.history.commits[commit].changes:
                if change.path == path and change.today in self.snapshot.files:
                    return change.today
        path = path if path in self.snapshot.files else self.history.renames.get(path, path)
        return path if path in self.snapshot.files else None

    def about(
        self, named: Iterable[str], commits: Iterable[str], paths: Iterable[str] = ()
    ) -> tuple[str, ...]:
        """Symbols and then files: those that are named, and those that the commits changed."""
        nodes, files = list(named), list(filter(None, map(self.today, paths)))
        for commit in commits:
            nodes += self._symbols_changed.get(commit, ())[:MAX_ABOUT]
            changes = sorted(self.history.commits[commit].changes, key=lambda c: -c.added - c.removed)
            files += [change.today for change in changes if change.today in self.snapshot.files]
        nodes = list(distinct(nodes)[:MAX_ABOUT])
        holders = (self.code.symbols[node].path for node in nodes if node in self.code.symbols)
        return distinct(nodes, distinct(holders, files)[:MAX_ABOUT])

    @cached_property
    def committers(self) -> frozenset[str]:
        return frozenset(commit.author for commit in self.history.commits.values() if not commit.bot)

    def _is_plain_document(self, node: str) -> bool:
        file = self.snapshot.files.get(node)
        return bool(
            file and file.role == "doc" and node not in self.code.symbols and not _RECORD.search(node)
        )

    @cached_property
    def _names(self) -> Resolver:
        return Resolver(self.snapshot.files, self.code.symbols, self.history.renames)

    @cached_property
    def _symbols_changed(self) -> dict[str, tuple[str, ...]]:
        return symbols_changed(self.history, self.code)

    @cached_property
    def _records(self) -> dict[int, str | None]:
        """By number; None where several have it."""
        records: dict[int, str | None] = {}
        for path, file in self.snapshot.files.items():
            numbered = (
                file.role == "doc" and _RECORD.search(path) and _RECORD_NUMBER.match(path.rpartition("/")[2])
            )
            if numbered:
                records[int(numbered[1])] = None if int(numbered[1]) in records else path
        return records
