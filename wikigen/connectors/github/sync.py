"""Keeping up with GitHub, in batches that it can answer."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from wikigen.connectors.forge_client import RequestFailed, RequestRefused
from wikigen.connectors.forge_sync import ForgeSync, Queues
from wikigen.connectors.github.batch_size import BatchSize
from wikigen.connectors.github.client import (
    NO_DATA,
    GitHubClient,
    GraphQLReply,
    message_of,
    repository_variables,
)
from wikigen.connectors.github.queries import THREAD_TYPES, creation_query, listing_query
from wikigen.connectors.github.thread_batch import ThreadBatch
from wikigen.connectors.inventory import Listed
from wikigen.connectors.threads import Thread, ThreadKind, moment

FETCHED_BEFORE_LISTING = 2000  # listing all of a huge repository takes an hour's points by itself
_LISTING_ATTEMPTS = 2


class GitHubSync(ForgeSync[GitHubClient]):
    plurals = {kind: each.plural for kind, each in THREAD_TYPES.items()}  # noqa: RUF012

    @cached_property
    def _sizes(self) -> dict[ThreadKind, BatchSize]:
        return {kind: BatchSize(each.batch) for kind, each in THREAD_TYPES.items()}

    def _ask(self, query: str, **variables: str | None) -> GraphQLReply:
        return self._client.until_answered(
            partial(self._client.ask, query, repository_variables(self._forge.project) | variables)
        )

    def _creation_times(self, threads: Sequence[Thread]) -> dict[str, float]:
        found = self._ask(creation_query(threads)).data.get("repository") or {}
        return {alias[1:]: moment(node["createdAt"]) for alias, node in found.items() if node}

    def _pages(self, kind: ThreadKind, cursor: str | None) -> Iterator[tuple[list[Listed], str | None]]:
        while True:
            connection = self._connection(kind, cursor)
            self._totals[kind] = connection["totalCount"]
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

    def _connection(self, kind: ThreadKind, cursor: str | None) -> dict[str, Any]:
        """One page of the listing. An incomplete page is retried, or its missing thread is never fetched."""
        for _ in range(_LISTING_ATTEMPTS):
            try:
                reply = self._ask(listing_query(THREAD_TYPES[kind]), after=cursor)
            except RequestRefused as refusal:
                problem = str(refusal)
                continue
            repository = reply.data.get("repository") or {}
            connection: dict[str, Any] = repository.get(THREAD_TYPES[kind].all) or {}
            nodes = connection.get("nodes")
            if nodes is not None and not (reply.errors and None in nodes):
                self._found_as(repository["nameWithOwner"])
                return connection
            error = reply.errors[0] if reply.errors else {}
            if error.get("type") in ("NOT_FOUND", "FORBIDDEN") and len(error.get("path") or ()) < 2:
                raise self._unseen()
            problem = message_of(error, NO_DATA)
        raise RequestRefused(problem)

    def _during_first_listing(self, kind: ThreadKind) -> None:
        """Fetches what the commits behind today's code mention, without waiting for the whole list."""
        if kind != "pull_request":
            return
        scores = {int(key): score for key, score in self._priorities.keys.items() if key.isdecimal()}
        best = sorted(scores, key=lambda number: (-scores[number], -number))[:FETCHED_BEFORE_LISTING]
        fetched = {
            number for each in self._inventories.values() for number in each.numbers(only_fetched=True)
        }
        queues: Queues = {each: deque() for each in THREAD_TYPES}
        for number in best:
            if number not in fetched:
                queues["pull_request" if str(number) in self._priorities.pulls else "issue"].append(number)
        self._fetch_in_turn(queues, fetched)

    def _fetch_batch(self, kind: ThreadKind, queue: deque[int], done: set[int]) -> list[Thread]:
        """A batch that fails is put back, and the next is half its size."""
        size = self._sizes[kind]
        while numbers := self._take(queue, done, size.current):
            batch = ThreadBatch(self._client, self._forge.project, THREAD_TYPES[kind])
            try:
                batch.start(numbers)
            except RequestFailed as failure:
                if size.shrink(len(numbers)):
                    queue.extendleft(reversed(numbers))
                else:
                    self._note_problem(kind, numbers[0], str(failure))
                continue
            size.grow()
            done.update(numbers)
            try:
                batch.finish()
            finally:
                threads = self._keep_batch(kind, batch, numbers)
            return threads
        return []

    def _keep_batch(self, kind: ThreadKind, batch: ThreadBatch, numbers: Sequence[int]) -> list[Thread]:
        threads, inventory = batch.threads(), self._inventories[kind]
        with self._archive.database:
            for thread, is_whole in threads:
                self._keep(thread, is_whole)
                inventory.note([Listed(int(thread.key), thread.updated, thread.merge_commit)], is_whole)
            inventory.forget(batch.missing)
        for number in numbers:
            self._note_problem(kind, number, batch.problems.get(number))
        return [thread for thread, _ in threads]
