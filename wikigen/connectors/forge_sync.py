"""List what has changed, which is cheap; then fetch it, the most useful first, saving as it arrives."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from wikigen.connectors.archive import Archive, KeptSource
from wikigen.connectors.forge_client import AccessRefused, ForgeClient, RequestRefused, SyncStopped
from wikigen.connectors.inventory import Inventory, Listed, Listing
from wikigen.connectors.priorities import Priorities, priorities_of
from wikigen.connectors.renames import follow_renames
from wikigen.connectors.threads import Thread, ThreadKind, merged, redacted
from wikigen.git.forge import Forge
from wikigen.git.repository import Repository
from wikigen.model import Staged
from wikigen.text.content_filter import ContentFilter

Client = TypeVar("Client", bound=ForgeClient)
Queues = dict[ThreadKind, deque[int]]

_NAMED_IN_WARNINGS = 10
_FEW = 25  # So few threads are fetched sooner than the history is read to rank them.


class ForgeSync(ABC, Generic[Client]):
    plurals: Mapping[ThreadKind, str]  # the forge's kinds of thread, in its words
    pull_prefix = ""  # of a pull request's key, where its number may be an issue's too

    def __init__(
        self,
        client: Client,
        archive: Archive,
        repository: Repository,
        forge: Forge,
        content_filter: ContentFilter,
    ) -> None:
        self._client, self._archive, self._repository, self._forge = client, archive, repository, forge
        self._content_filter = content_filter
        name = f"{forge.kind}:{forge.project}"
        self._source = KeptSource(name.lower(), name, client.host)
        self._inventories = {
            kind: Inventory(
                archive, self._source.id, kind, self.pull_prefix if kind == "pull_request" else ""
            )
            for kind in self.plurals
        }
        self._changed = 0
        self._warnings: list[str] = []
        self._totals: dict[ThreadKind, int] = {}
        self._listed: set[ThreadKind] = set()
        self._problems: dict[str, tuple[ThreadKind, int, str]] = {}  # by the thread's key

    def run(self) -> Staged[list[str]]:
        """Raises `AccessRefused`. Every other fault is a warning, and what was fetched before it is kept."""
        notes: list[str] = []
        try:
            self._begin()
            notes += follow_renames(self._archive, self._source, self._creation_times)
            for kind, plural in self.plurals.items():
                try:
                    self._list(kind)
                except RequestRefused as problem:
                    self._warnings.append(
                        f"The {plural} of {self._forge.project} could not be listed: {problem}."
                    )
                self._listed.add(kind)
            self._fetch_pending()
            self._finish()
        except SyncStopped as stop:
            self._warnings.append(
                f"{stop}. This build uses what is kept, and the next run fetches {self._left()}."
            )
        notes.append(
            f"Threads of {self._forge.project} on {self._client.name} that are new or changed: "
            f"{self._changed:,}."
        )
        lasting, warnings = self._report_problems()
        return notes + lasting, self._warnings + warnings

    @abstractmethod
    def _pages(self, kind: ThreadKind, cursor: str | None) -> Iterator[tuple[list[Listed], str | None]]:
        """The last updated first, each page with the cursor of the next. Raises `RequestRefused`."""

    @abstractmethod
    def _fetch_batch(self, kind: ThreadKind, queue: deque[int], done: set[int]) -> list[Thread]:
        """Takes some numbers off the queue, and keeps the threads of those that are not done."""

    @abstractmethod
    def _creation_times(self, threads: Sequence[Thread]) -> dict[str, float]:
        """When the threads that have the same keys in this repository were opened."""

    def _begin(self) -> None:
        """Comes before any other request."""

    def _finish(self) -> None:
        """Comes when all that was listed has been asked for."""

    def _during_first_listing(self, kind: ThreadKind) -> None:
        """Comes once in each run that has to go on with a long first listing."""

    def _has_deletions(self, kind: ThreadKind) -> bool:
        """A thread that is deleted has no update to show for it, but the count falls."""
        return len(self._inventories[kind].numbers()) > self._totals[kind]

    def _found_as(self, project: str) -> None:
        """The server knows the repository, by this name. It is a newer one if the remote is out of date."""
        with self._archive.database:
            self._archive.describe(self._source)
            self._archive.add_other_name(self._source, project)

    def _unseen(self) -> AccessRefused:
        return AccessRefused(
            f"The token cannot see the repository {self._forge.project} on {self._client.host}, "
            "or it does not exist"
        )

    @cached_property
    def _priorities(self) -> Priorities:
        return priorities_of(self._repository, self._forge)

    def _list(self, kind: ThreadKind) -> None:
        inventory = self._inventories[kind]
        if inventory.listing().cursor:
            if not inventory.listing().since:
                self._during_first_listing(kind)
            try:
                self._list_changes(kind)
            except RequestRefused:  # the cursor may have gone stale
                with self._archive.database:
                    inventory.move_to(Listing(inventory.listing().since))
        self._list_changes(kind)
        if self._has_deletions(kind):
            present = [item for page, _ in self._pages(kind, None) for item in page]
            # A thread that was updated meanwhile has moved to the pages that were read first.
            present += next(self._pages(kind, None))[0]
            with self._archive.database:
                inventory.note(present)
                inventory.forget(inventory.numbers() - {item.number for item in present})

    def _list_changes(self, kind: ThreadKind) -> None:
        inventory = self._inventories[kind]
        start = inventory.listing()
        newest = start.newest
        for index, (page, cursor) in enumerate(self._pages(kind, start.cursor)):
            newest = max([newest, start.since, *(item.updated for item in page)])
            is_last = not cursor or any(item.updated < start.since for item in page)
            with self._archive.database:
                inventory.note(page)
                inventory.move_to(Listing(newest) if is_last else Listing(start.since, newest, cursor))
            if is_last:
                return
            if not (index or start.since or start.cursor):
                self._during_first_listing(kind)

    def _fetch_pending(self) -> None:
        pending = {kind: inventory.pending() for kind, inventory in self._inventories.items()}
        priorities = self._priorities if max(map(len, pending.values())) > _FEW else Priorities()

        def by_urgency(kind: ThreadKind) -> deque[int]:
            def urgency(item: Listed) -> tuple[float, bool, float]:
                mentioned = priorities.keys.get(self._inventories[kind].key(item.number), 0)
                score = priorities.commits.get(item.merge_commit, 0) + mentioned
                return score, bool(item.merge_commit), item.updated

            return deque(item.number for item in sorted(pending[kind], key=urgency, reverse=True))

        queues = {kind: by_urgency(kind) for kind in pending}
        issues = self._inventories["issue"].numbers()
        self._fetch_in_turn(queues, issues - set(queues["issue"]))
        # Partial data is most often a passing fault.
        for kind, inventory in self._inventories.items():
            numbers = (item.number for item in inventory.pending())
            queues[kind].extend(number for number in numbers if inventory.key(number) in self._problems)
        self._fetch_in_turn(queues, issues - set(queues["issue"]))

    def _fetch_in_turn(self, queues: Queues, fetched_issues: Collection[int]) -> None:
        """A batch of each kind in turn. The issues that a pull request closes go to the front."""
        done = set(fetched_issues)
        while any(queues.values()):
            for kind, queue in queues.items():
                for thread in self._fetch_batch(kind, queue, done if kind == "issue" else set()):
                    queues["issue"].extendleft(self._issues_of(thread))

    def _issues_of(self, thread: Thread) -> list[int]:
        if thread.state != "merged":
            return []
        post = thread.messages[0].text if thread.messages else ""
        refs = [*(thread.closes or ()), *(item.ref for item in self._forge.mentions(post) if item.closes)]
        ours = f"{self._forge.project}#".lower()
        return [int(ref[len(ours) :]) for ref in refs if ref.lower().startswith(ours)]

    @staticmethod
    def _take(queue: deque[int], done: Collection[int], size: int) -> list[int]:
        numbers: list[int] = []
        while queue and len(numbers) < size:
            number = queue.popleft()
            if number not in done and number not in numbers:
                numbers.append(number)
        return numbers

    def _keep(self, thread: Thread, is_whole: bool) -> None:
        """One that is not whole can add to what is kept, but take nothing away."""
        kept = None if is_whole else self._archive.get(self._source.id, thread.key)
        copies = ([kept] if kept else []) + [redacted(thread, self._content_filter)]
        self._changed += self._archive.put(self._source.id, merged(copies))

    def _note_problem(self, kind: ThreadKind, number: int, problem: str | None) -> None:
        key = self._inventories[kind].key(number)
        if problem:
            self._problems[key] = kind, number, problem
        else:
            self._problems.pop(key, None)

    def _left(self) -> str:
        counts = []
        for kind, plural in self.plurals.items():
            inventory = self._inventories[kind]
            unlisted = max(0, self._totals.get(kind, 0) - len(inventory.numbers()))
            if count := len(inventory.pending()) + unlisted:
                counts.append(f"{count:,} {plural if count > 1 else plural[:-1]}")
        if len(self._listed) < len(self.plurals):
            counts.append("whatever else has changed" if counts else "whatever has changed")
        return "what is left: " + ", ".join(counts or ["nothing"])

    def _report_problems(self) -> Staged[list[str]]:
        """A fault that lasts is a warning only once, or one thread would fail `--strict` for good."""
        lasting, warnings = [], []
        with self._archive.database:
            for kind, number, problem in sorted(self._problems.values()):
                inventory = self._inventories[kind]
                ref = f"{self._forge.project}{inventory.prefix or '#'}{number}"
                if inventory.note_failure(number):
                    warnings.append(f"{ref} did not arrive whole ({problem}); the next run tries again.")
                else:
                    lasting.append(ref)
        if (more := len(warnings) - _NAMED_IN_WARNINGS) > 0:
            warnings[_NAMED_IN_WARNINGS:] = [f"{more:,} more threads did not arrive whole."]
        note = f"Threads that still do not arrive whole: {len(lasting):,}, such as {''.join(lasting[:1])}."
        return [note] if lasting else [], warnings
