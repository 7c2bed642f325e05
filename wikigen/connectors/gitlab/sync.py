"""Keeping up with GitLab, whose update times do not tell of every change."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import partial
from typing import Any

from wikigen.connectors.forge_client import RequestRefused, SyncStopped
from wikigen.connectors.forge_sync import ForgeSync, Queues
from wikigen.connectors.gitlab.client import PAGE, GitLabClient, GitLabReply
from wikigen.connectors.gitlab.records import PULL_PREFIX, GitLabProject, Issuable, key_of
from wikigen.connectors.gitlab.thread_reader import COLLECTIONS, ThreadReader
from wikigen.connectors.inventory import Listed
from wikigen.connectors.threads import Thread, ThreadKind, moment

LONGEST_SYNC = 20 * 60  # seconds; a CI job that is cut off at its hour saves no cache
RECOUNTED_PAGES = 10  # of each kind in one run
_BATCH = 20
# GitLab moves a thread's update time at most once a minute, so a change in that minute leaves no mark.
_SETTLING = 90


class GitLabSync(ForgeSync[GitLabClient]):
    plurals = {"pull_request": "merge requests", "issue": "issues"}  # noqa: RUF012
    pull_prefix = PULL_PREFIX

    def _begin(self) -> None:
        self._deadline = time.monotonic() + LONGEST_SYNC
        self._seen: dict[ThreadKind, set[int]] = defaultdict(set)
        client = self._client
        project = client.until_answered(partial(client.project, self._forge.project, GitLabProject))
        if project is None:
            raise self._unseen()
        self._project = project
        self._reader = ThreadReader(client, project.id, self._forge, self._content_filter)
        self._found_as(project.path_with_namespace)

    def _is_turned_on(self, kind: ThreadKind) -> bool:
        return bool(getattr(self._project, f"{COLLECTIONS[kind]}_access_level") != "disabled")

    def _list(self, kind: ThreadKind) -> None:
        if self._is_turned_on(kind):
            super()._list(kind)

    def _ask(self, kind: ThreadKind, **query: Any) -> GitLabReply[list[Issuable]]:
        path = f"/projects/{self._project.id}/{COLLECTIONS[kind]}"
        query = {"state": "all", "scope": "all", "per_page": PAGE} | query
        return self._client.until_answered(partial(self._client.get, path, list[Issuable], **query))

    def _by_number(self, kind: ThreadKind, numbers: Sequence[int]) -> GitLabReply[list[Issuable]]:
        return self._ask(kind, per_page=len(numbers), **{"iids[]": list(numbers)})

    def _creation_times(self, threads: Sequence[Thread]) -> dict[str, float]:
        times: dict[str, float] = {}
        for kind in filter(self._is_turned_on, self.plurals):
            if numbers := [int(each.key.removeprefix(PULL_PREFIX)) for each in threads if each.kind == kind]:
                records = self._by_number(kind, numbers).content
                times |= {key_of(kind, record.iid): moment(record.created_at) for record in records}
        return times

    def _pages(self, kind: ThreadKind, cursor: str | None) -> Iterator[tuple[list[Listed], str | None]]:
        """The cursor is a time, because numbered pages shift as threads change. Pages count only in a tie."""
        while True:
            before, _, page = (cursor or " 1").partition(" ")
            # Times are shown to the millisecond, and compared more finely.
            bound = {"updated_before": _written(float(before) + 0.001)} if before else {}
            reply = self._ask(kind, order_by="updated_at", sort="desc", page=int(page), **bound)
            if not cursor and reply.total is not None:
                self._totals[kind] = reply.total
            listed = self._listed_from(kind, reply.content)
            last = repr(listed[-1].updated) if listed else before
            following = f"{last} {int(page) + 1 if last == before else 1}"
            cursor = following if reply.has_more else None
            yield listed, cursor
            if not cursor:
                return

    def _listed_from(self, kind: ThreadKind, records: Sequence[Issuable]) -> list[Listed]:
        """Of a confidential issue only the number and the time stay, to tell when it is public again."""
        self._seen[kind].update(record.iid for record in records)
        with self._archive.database:
            for record in records:
                if record.confidential:
                    self._inventories[kind].note([record.listed], fetched=True)
                    self._changed += self._archive.withdraw(self._source.id, key_of(kind, record.iid))
        return [record.listed for record in records]

    def _has_deletions(self, kind: ThreadKind) -> bool:
        """Or additions without an update, as when the token has been given a higher role."""
        known = len(self._inventories[kind].numbers())
        if kind in self._totals:
            return known != self._totals[kind]
        with suppress(RequestRefused):  # GitLab limits how far pages may go
            return known > 0 and not self._ask(kind, per_page=1, page=known).content
        return True

    def _fetch_batch(self, kind: ThreadKind, queue: deque[int], done: set[int]) -> list[Thread]:
        inventory, threads = self._inventories[kind], list[Thread]()
        numbers = self._take(queue, done, _BATCH)
        done.update(numbers)
        if not (numbers and self._is_turned_on(kind)):
            return []
        try:
            reply = self._by_number(kind, numbers)
        except RequestRefused as refusal:
            for number in inventory.numbers().intersection(numbers):
                self._note_problem(kind, number, str(refusal))
            return []
        self._listed_from(kind, reply.content)
        with self._archive.database:
            inventory.forget(() if reply.has_more else set(numbers) - {each.iid for each in reply.content})
        for record in sorted(reply.content, key=lambda record: numbers.index(record.iid)):
            if time.monotonic() > self._deadline:
                raise SyncStopped(f"GitLab is read for {LONGEST_SYNC // 60} minutes at most in one run")
            if record.confidential:
                continue
            thread, problem = self._reader.read(kind, record)
            is_settled = not reply.time or reply.time - thread.updated > _SETTLING
            with self._archive.database:
                self._keep(thread, is_whole=not problem)
                self._archive.release(self._source.id, thread.key)
                inventory.note([record.listed], fetched=is_settled and not problem)
            self._note_problem(kind, record.iid, problem)
            threads.append(thread)
        return threads

    def _finish(self) -> None:
        """Deleting a note changes only its thread's count of notes. A large project is recounted in turns."""
        queues: Queues = {kind: deque() for kind in self.plurals}
        for kind in filter(self._is_turned_on, self.plurals):
            inventory = self._inventories[kind]
            if (known := inventory.numbers()) <= self._seen[kind]:
                continue
            pending, pages = set(inventory.pending()), math.ceil(len(known) / PAGE)
            turn = date.today().toordinal() % math.ceil(pages / RECOUNTED_PAGES)
            with suppress(RequestRefused):  # The listing has reported it.
                for page in range(1, pages + 1)[turn * RECOUNTED_PAGES :][:RECOUNTED_PAGES]:
                    reply = self._ask(kind, order_by="created_at", sort="asc", page=page)
                    listed = self._listed_from(kind, reply.content)
                    with self._archive.database:
                        inventory.note(listed)
            queues[kind].extend(item.number for item in inventory.pending() if item not in pending)
        self._fetch_in_turn(queues, self._inventories["issue"].numbers() - set(queues["issue"]))


def _written(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
