"""A batch of threads with every page of everything in them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from wikigen.connectors.forge_client import RequestFailed
from wikigen.connectors.github.batch_size import BatchSize
from wikigen.connectors.github.client import (
    NO_DATA,
    GitHubClient,
    GraphQLReply,
    message_of,
    repository_variables,
)
from wikigen.connectors.github.queries import PAGE, Shape, ThreadType, pages_query, threads_query
from wikigen.connectors.github.records import read_thread
from wikigen.connectors.threads import Thread


@dataclass
class _PendingPage:
    """One that has yet to be fetched."""

    number: int  # of the thread
    parent: dict[str, Any]
    shape: Shape  # of the parent
    connection: str
    after: str | None = None


@dataclass
class ThreadBatch:
    """What has arrived stays here when a request fails, so that it can still be kept."""

    client: GitHubClient
    project: str
    thread_type: ThreadType
    missing: set[int] = field(default_factory=set)  # GitHub says that there is no such thread
    problems: dict[int, str] = field(default_factory=dict)
    _records: dict[int, dict[str, Any]] = field(default_factory=dict)
    _pages: deque[_PendingPage] = field(default_factory=deque)

    def start(self, numbers: Sequence[int]) -> None:
        """Raises `RequestFailed` if nothing came."""
        reply = self.client.ask(threads_query(self.thread_type, numbers), repository_variables(self.project))
        repository, errors = reply.data.get("repository") or {}, _errors_by_alias(reply, depth=1)
        for number in numbers:
            record, error = repository.get(f"n{number}"), errors.get(f"n{number}") or errors.get("")
            if record:
                self._records[number] = record
                self._unwrap(number, record, self.thread_type.shape)
                if f"n{number}" in errors or (
                    error and None in map(record.get, self.thread_type.shape.connections)
                ):
                    self.problems[number] = message_of(error, NO_DATA)
            elif error and error.get("type") == "NOT_FOUND" and repository:
                self.missing.add(number)
            else:
                self.problems[number] = message_of(error, NO_DATA)

    def finish(self) -> None:
        size = BatchSize(PAGE)
        while self._pages:
            pages = [self._pages[index] for index in range(min(size.current, len(self._pages)))]
            wanted = [(page.parent["id"], page.shape, page.connection, page.after) for page in pages]
            try:
                reply = self.client.ask(pages_query(wanted), {})
            except RequestFailed as failure:
                if not size.shrink(len(pages)):
                    self.problems[self._pages.popleft().number] = str(failure)
                continue
            size.grow()
            errors = _errors_by_alias(reply, depth=0)
            for index, page in enumerate(pages):
                self._pages.popleft()
                connection = (reply.data.get(f"n{index}") or {}).get(page.connection)
                if connection:
                    self._add_page(page, connection)
                if not connection or f"n{index}" in errors:
                    self.problems[page.number] = message_of(
                        errors.get(f"n{index}") or errors.get(""), NO_DATA
                    )

    def threads(self) -> list[tuple[Thread, bool]]:
        """Each with whether it is whole. One that is not can add to what is kept, but take nothing away."""
        unfinished, threads = {page.number for page in self._pages}, []
        for number, record in self._records.items():
            commits = record.get("commits")
            flat = record | {"commits": commits and [item.get("commit") for item in commits]}
            try:
                thread = read_thread(flat, self.thread_type.kind, self.project)
            except ValueError as error:
                self.problems[number] = str(error)
                continue
            is_whole = number not in unfinished and number not in self.problems
            threads.append(
                (thread if is_whole else msgspec.structs.replace(thread, whole_parts=()), is_whole)
            )
        return threads

    def _unwrap(self, number: int, record: dict[str, Any], shape: Shape) -> None:
        """Put plain lists in the place of connections, and note the pages that they lack."""
        for name in shape.connections:
            page = _PendingPage(number, record, shape, name)
            if name not in record:
                record[name] = []
                self._pages.append(page)
            elif connection := record[name]:
                record[name] = []
                self._add_page(page, connection)

    def _add_page(self, page: _PendingPage, connection: dict[str, Any]) -> None:
        for node in filter(None, connection.get("nodes") or ()):
            page.parent[page.connection].append(node)
            self._unwrap(page.number, node, page.shape.connections[page.connection])
        cursor = connection["pageInfo"]["endCursor"]
        if connection["pageInfo"]["hasNextPage"] and cursor and cursor != page.after:
            self._pages.append(_PendingPage(page.number, page.parent, page.shape, page.connection, cursor))


def _errors_by_alias(reply: GraphQLReply, depth: int) -> dict[str, dict[str, Any]]:
    """An error that names no alias is under ""."""
    errors = (error for error in reply.errors if not _is_unseen_issue(error))
    return {"".join(map(str, (error.get("path") or [])[depth : depth + 1])): error for error in errors}


def _is_unseen_issue(error: dict[str, Any]) -> bool:
    """A pull request may close an issue that the token cannot see. It is as whole as it will ever be."""
    is_denied = error.get("type") in ("FORBIDDEN", "NOT_FOUND")
    return is_denied and "closingIssuesReferences" in (error.get("path") or ())
