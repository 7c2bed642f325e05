"""The repository, indexed for tying a text to its code and commits, wherever the text comes from."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from wikigen.git.roles import role_of
from wikigen.history.changed_symbols import SymbolsOfCommits, symbols_of_commits
from wikigen.model import distinct, grouped
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Evidence, References
from wikigen.model.files import Role, Snapshot
from wikigen.model.history import Commit, FileChange, History
from wikigen.reasons.ticket_uses import TicketUses
from wikigen.text.resolver import AdrNumbers, Resolver
from wikigen.text.tokens import unbroken_words

MAX_ABOUT = 40  # symbols, and files. A change that touches more is about none of them in particular.
MAX_BRANCH = 50  # commits. A longer branch is a release or a synchronisation, which explains none of them.
_SHORTEST_WORD = 3


@dataclass(frozen=True)
class RepoIndex:
    snapshot: Snapshot
    code: CodeGraph
    history: History
    messages: dict[str, Evidence]  # by commit; not tied to anything until `tie_evidence` has run
    adrs: AdrNumbers
    records: frozenset[str]  # the paths of ADRs, postmortems and design documents
    _code_changes: dict[str, Sequence[FileChange]] = field(default_factory=dict, init=False)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver.of(self.snapshot, self.code, self.history.renames)

    @cached_property
    def symbols(self) -> SymbolsOfCommits:
        return symbols_of_commits(self.history, self.code)

    @property
    def symbols_changed(self) -> dict[str, tuple[str, ...]]:
        return self.symbols.changed

    @cached_property
    def order(self) -> dict[str, int]:
        """Each commit's place in history, parents first."""
        return {commit: index for index, commit in enumerate(self.history.commits)}

    @cached_property
    def branches(self) -> dict[str, list[str]]:
        """The commits that each merge brought in, without other merges."""
        commits = self.history.commits.values()
        return grouped((one.merged_by, one.id) for one in commits if one.merged_by and len(one.parents) < 2)

    @cached_property
    def ticket_uses(self) -> TicketUses:
        return TicketUses(self.messages, self.history.commits)

    @cached_property
    def committers(self) -> frozenset[str]:
        return frozenset(commit.author for commit in self.history.commits.values() if commit.by_person)

    @cached_property
    def surviving(self) -> Counter[str]:
        """How many of today's lines, outside documents and tests, each commit has a part in."""
        return self._lines_left(lambda role: role not in ("doc", "test"))

    @cached_property
    def surviving_in_tests(self) -> Counter[str]:
        return self._lines_left(lambda role: role == "test")

    def _lines_left(self, counts: Callable[[Role], bool]) -> Counter[str]:
        lines: Counter[str] = Counter()
        for path, runs in self.history.lineage.items():
            if path in self.snapshot.files and counts(self.snapshot.files[path].role):
                for run in runs:
                    for commit in run.commits:
                        lines[commit] += run.end - run.start + 1
        return lines

    @cached_property
    def words_in_code(self) -> frozenset[str]:
        """The words of the product and its configuration. Comments are left out: they name what is gone."""
        read = {path for path, file in self.snapshot.files.items() if file.role in ("product", "support")}
        comments = (one.text for one in self.code.comments if one.path in read)
        everywhere, in_comments = (
            Counter(chain.from_iterable(map(unbroken_words, texts)))
            for texts in ((self.snapshot.files[path].text for path in read), comments)
        )
        return frozenset(word for word in everywhere - in_comments if len(word) >= _SHORTEST_WORD)

    def about(
        self, commits: Iterable[str], named: Iterable[str] = (), paths: Iterable[str] = ()
    ) -> tuple[str, ...]:
        """Today's symbols and then files: those that are named, and those that the commits changed."""
        nodes, todays = list(named), self.snapshot.files
        files = [self.code.symbols[node].path for node in nodes if node in self.code.symbols]
        files += filter(None, map(self.today, paths))
        for commit in commits:
            nodes += self.symbols_changed.get(commit, ())[:MAX_ABOUT]
            changes = sorted(self.history.commits[commit].changes, key=lambda one: -one.added - one.removed)
            files += [change.today for change in changes if change.today in todays]
        return distinct(distinct(nodes)[:MAX_ABOUT], distinct(files)[:MAX_ABOUT])

    def named_by(self, references: References) -> tuple[str, ...]:
        """Code, configuration and decision records. Naming the README ties a thread to nothing."""
        nodes = (
            node for node in self.resolver.resolve(references.names) if not self._is_plain_document(node)
        )
        return distinct(nodes, filter(None, map(self.adrs.numbered, references.adrs)))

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

    def role(self, change: FileChange) -> Role:
        file = self.snapshot.files.get(change.today or "")
        return file.role if file else role_of(change.path)

    def code_changes(self, commit: Commit) -> Sequence[FileChange]:
        """Its changes to the product, or failing those to the configuration."""
        if (found := self._code_changes.get(commit.id)) is None:
            every = commit.changes
            found = tuple([one for one in every if self.role(one) == "product"]) or tuple(
                [one for one in every if self.role(one) == "support"]
            )
            self._code_changes[commit.id] = every if len(found) == len(every) else found
        return found

    def product_lines(self, commit: Commit) -> int:
        return sum(one.added + one.removed for one in commit.changes if self.role(one) == "product")

    def writers(self, path: str, line: int) -> tuple[str, ...]:
        """The commits behind one of today's lines, the origin first."""
        runs = self.history.lineage.get(path, ())
        index = bisect_left(runs, line, key=lambda run: run.end)
        commits = runs[index].commits if index < len(runs) and runs[index].start <= line else ()
        return tuple(commit for commit in commits if commit in self.history.commits)

    def _is_plain_document(self, node: str) -> bool:
        file = self.snapshot.files.get(node)
        return bool(
            file and file.role == "doc" and node not in self.code.symbols and node not in self.records
        )
