"""List what has changed, which is cheap; then fetch it, the most useful first, saving after every request."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from wikigen.connectors.archive import Archive, KeptSource, open_archive
from wikigen.connectors.github.client import AccessRefused, GitHubClient, RequestFailed, SyncStopped
from wikigen.connectors.github.inventory import Inventory, Listed, Listing
from wikigen.connectors.github.priorities import Priorities, priorities_of
from wikigen.connectors.github.queries import ISSUES, PAGE, PULL_REQUESTS, TOPICS, ThreadType, listing_query
from wikigen.connectors.github.thread_batch import ThreadBatch
from wikigen.connectors.threads import Thread, merged, moment, redacted
from wikigen.git.forge import Forge
from wikigen.git.repository import Repository
from wikigen.model import Staged
from wikigen.storage.kept import KeptFolder
from wikigen.text.content_filter import ContentFilter

FETCHED_BEFORE_LISTING = 2000  # listing all of a huge repository takes an hour's points by itself
_NAMED_IN_WARNINGS = 10
_LISTING_ATTEMPTS = 2


class _CannotList(Exception):
    """As when the token may read pull requests but not discussions."""


def sync(
    client: GitHubClient,
    repository: Repository,
    forge: Forge,
    content_filter: ContentFilter,
    kept: KeptFolder,
) -> Staged[list[str]]:
    """Raises `AccessRefused`. Every other fault is a warning, and what was fetched before it is kept."""
    with open_archive(kept) as archive:
        run = _Sync(client, archive, repository, forge, content_filter)
        try:
            run.to_the_end()
        except SyncStopped as stop:
            run.warnings.append(
                f"{stop}. This build uses what is kept, and the next run fetches {run.left()}."
            )
    note = f"Threads of {forge.project} on GitHub that are new or changed: {run.changed:,}."
    return [note], run.warnings + run.warnings_of_threads()


class _Sync:
    def __init__(
        self,
        client: GitHubClient,
        archive: Archive,
        repository: Repository,
        forge: Forge,
        content_filter: ContentFilter,
    ) -> None:
        self.changed = 0
        self.warnings: list[str] = []
        self._client, self._archive, self._repository, self._forge = client, archive, repository, forge
        self._content_filter = content_filter
        name = f"github:{forge.project}"
        self._source = KeptSource(name.lower(), name, client.host)
        self._inventories = {topic.kind: Inventory(archive, self._source.id, topic.kind) for topic in TOPICS}
        self._sizes = {topic.kind: topic.batch for topic in TOPICS}
        self._totals: dict[str, int] = {}
        self._listed: set[str] = set()
        self._problems: dict[int, str] = {}

    def to_the_end(self) -> None:
        for topic in TOPICS:
            try:
                self._list(topic)
            except _CannotList as problem:
                self.warnings.append(
                    f"The {topic.plural} of {self._forge.project} could not be listed: {problem}."
                )
            self._listed.add(topic.kind)
        self._fetch_pending()

    def left(self) -> str:
        counts = []
        for topic in TOPICS:
            inventory = self._inventories[topic.kind]
            unlisted = max(0, self._totals.get(topic.kind, 0) - len(inventory.numbers()))
            if count := len(inventory.pending()) + unlisted:
                counts.append(f"{count:,} {topic.plural if count > 1 else topic.plural[:-1]}")
        if len(self._listed) < len(TOPICS):
            counts.append("whatever else has changed" if counts else "whatever has changed")
        return "what is left: " + ", ".join(counts or ["nothing"])

    def warnings_of_threads(self) -> list[str]:
        named = [
            f"{self._forge.project}#{number} did not arrive whole ({problem}); the next run tries again."
            for number, problem in sorted(self._problems.items())
        ]
        more = len(named) - _NAMED_IN_WARNINGS
        return (
            [*named[:_NAMED_IN_WARNINGS], f"{more:,} more threads did not arrive whole."]
            if more > 0
            else named
        )

    @cached_property
    def _priorities(self) -> Priorities:
        return priorities_of(self._repository, self._forge)

    def _list(self, topic: ThreadType) -> None:
        inventory = self._inventories[topic.kind]
        if inventory.listing().cursor:
            if topic is PULL_REQUESTS and not inventory.listing().since:
                self._fetch_mentioned()
            try:
                self._list_changes(topic)
            except _CannotList:  # the cursor may have gone stale
                with self._archive.database:
                    inventory.move_to(Listing(inventory.listing().since))
        self._list_changes(topic)
        # A thread that is deleted has no update to show for it, but the count falls.
        if len(inventory.numbers()) > self._totals[topic.kind]:
            present = {item.number for page, _ in self._pages(topic, None) for item in page}
            with self._archive.database:
                inventory.forget(inventory.numbers() - present)

    def _list_changes(self, topic: ThreadType) -> None:
        inventory = self._inventories[topic.kind]
        start = inventory.listing()
        newest = start.newest
        for index, (page, cursor) in enumerate(self._pages(topic, start.cursor)):
            newest = max([newest, start.since, *(item.updated for item in page)])
            is_last = not cursor or any(item.updated < start.since for item in page)
            with self._archive.database:
                inventory.note(page)
                inventory.move_to(Listing(newest) if is_last else Listing(start.since, newest, cursor))
            if is_last:
                return
            if topic is PULL_REQUESTS and not (index or start.since or start.cursor):
                self._fetch_mentioned()

    def _pages(self, topic: ThreadType, cursor: str | None) -> Iterator[tuple[list[Listed], str | None]]:
        """Each with the cursor of the next, if there is one."""
        while True:
            connection = self._connection(topic, cursor)
            self._totals[topic.kind] = connection["totalCount"]
            cursor = connection["pageInfo"]["endCursor"] if connection["pageInfo"]["hasNextPage"] else None
            page = [
                Listed(
                    node["number"], moment(node["updatedAt"]), (node.get("mergeCommit") or {}).get("oid", "")
                )
                for node in filter(None, connection["nodes"])
            ]
            yield page, cursor
            if not cursor:
                return

    def _connection(self, topic: ThreadType, cursor: str | None) -> dict[str, Any]:
        """One page of the listing. An incomplete page is retried, or its missing thread is never fetched."""
        project = self._forge.project
        owner, name = project.split("/", 1)
        for _ in range(_LISTING_ATTEMPTS):
            variables = {"owner": owner, "name": name, "after": cursor}
            reply = self._client.ask_until_answered(listing_query(topic), variables)
            connection: dict[str, Any] = (reply.data.get("repository") or {}).get(topic.all) or {}
            nodes = connection.get("nodes")
            if nodes is not None and not (reply.errors and None in nodes):
                with self._archive.database:
                    self._archive.describe(self._source)
                return connection
            error = reply.errors[0] if reply.errors else {}
            if error.get("type") in ("NOT_FOUND", "FORBIDDEN") and len(error.get("path") or ()) < 2:
                raise AccessRefused(
                    f"The token cannot see the repository {project} on {self._client.host}, "
                    "or it does not exist"
                )
        raise _CannotList(str(error.get("message", "no data came"))[:200].rstrip("."))

    def _fetch_mentioned(self) -> None:
        """What the commits behind today's code mention, without waiting for the whole list."""
        scores, pulls = self._priorities.numbers, self._priorities.pull_requests
        best = sorted(scores, key=lambda number: (-scores[number], -number))[:FETCHED_BEFORE_LISTING]
        fetched = {
            number for kind in self._inventories.values() for number in kind.numbers(only_fetched=True)
        }
        queues = {topic.kind: deque[int]() for topic in TOPICS}
        for number in best:
            if number not in fetched:
                queues[PULL_REQUESTS.kind if number in pulls else ISSUES.kind].append(number)
        self._fetch_in_turn(queues, fetched)

    def _fetch_pending(self) -> None:
        pending = {topic.kind: self._inventories[topic.kind].pending() for topic in TOPICS}
        is_much = (
            sum(map(len, pending.values())) > PAGE or len(pending[PULL_REQUESTS.kind]) > PULL_REQUESTS.batch
        )
        priorities = self._priorities if is_much else Priorities()

        def urgency(item: Listed) -> tuple[float, bool, float]:
            score = priorities.commits.get(item.merge_commit, 0) + priorities.numbers.get(item.number, 0)
            return score, bool(item.merge_commit), item.updated

        queues = {
            kind: deque(item.number for item in sorted(items, key=urgency, reverse=True))
            for kind, items in pending.items()
        }
        issues = self._inventories[ISSUES.kind].numbers() - set(queues[ISSUES.kind])
        self._fetch_in_turn(queues, issues)
        # Partial data is most often a passing fault.
        again = {kind: deque(item.number for item in self._inventories[kind].pending()) for kind in queues}
        self._fetch_in_turn(again, self._inventories[ISSUES.kind].numbers())

    def _fetch_in_turn(self, queues: dict[Any, deque[int]], fetched: set[int]) -> None:
        """A batch of each kind in turn. The issues that a pull request closes go to the front."""
        fetched = set(fetched)
        while any(queues.values()):
            for topic in TOPICS:
                for thread in self._fetch_batch(
                    topic, queues[topic.kind], fetched if topic is ISSUES else set()
                ):
                    queues[ISSUES.kind].extendleft(self._issues_of(thread))

    def _issues_of(self, thread: Thread) -> list[int]:
        if thread.state != "merged":
            return []
        post = thread.messages[0].text if thread.messages else ""
        refs = [*(thread.closes or ()), *(item.ref for item in self._forge.mentions(post) if item.closes)]
        ours = f"{self._forge.project}#".lower()
        return [int(ref[len(ours) :]) for ref in refs if ref.lower().startswith(ours)]

    def _fetch_batch(self, topic: ThreadType, queue: deque[int], done: set[int]) -> list[Thread]:
        """A batch that fails is put back, and the next is half its size: GitHub times out on large ones."""
        numbers: list[int] = []
        while queue and len(numbers) < self._sizes[topic.kind]:
            number = queue.popleft()
            if number not in done and number not in numbers:
                numbers.append(number)
        if not numbers:
            return []
        fetch = ThreadBatch(self._client, self._forge.project, topic)
        try:
            fetch.start(numbers)
        except RequestFailed as failure:
            if self._sizes[topic.kind] == 1:
                self._problems[numbers[0]] = str(failure)
            else:
                queue.extendleft(reversed(numbers))
            self._sizes[topic.kind] = max(1, len(numbers) // 2)
            return self._fetch_batch(topic, queue, done)
        self._sizes[topic.kind] = min(topic.batch, self._sizes[topic.kind] * 5 // 4 + 1)
        done.update(numbers)
        try:
            fetch.finish()
        finally:
            threads = self._keep(topic, fetch, numbers)
        return threads

    def _keep(self, topic: ThreadType, fetch: ThreadBatch, numbers: Sequence[int]) -> list[Thread]:
        threads, inventory = fetch.threads(), self._inventories[topic.kind]
        with self._archive.database:
            for thread, is_whole in threads:
                kept = None if is_whole else self._archive.get(self._source.id, thread.key)
                copies = ([kept] if kept else []) + [redacted(thread, self._content_filter)]
                self.changed += self._archive.put(self._source.id, merged(copies))
                inventory.note(
                    [Listed(int(thread.key), thread.updated, thread.merge_commit)], fetched=is_whole
                )
            inventory.forget(fetch.missing)
        for number in numbers:
            self._problems.pop(number, None)
        self._problems |= fetch.problems
        return [thread for thread, _ in threads]
