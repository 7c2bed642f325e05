"""Which threads a forge has, and which of them have changed since they were fetched."""

from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass

from wikigen.connectors.archive import Archive


@dataclass(frozen=True)
class Listing:
    """How far the threads of one kind have been listed, from the last updated downwards."""

    since: float = 0  # all that were updated before this are listed
    newest: float = 0  # what `since` becomes when the pass that is under way ends
    cursor: str | None = None  # where that pass goes on


@dataclass(frozen=True, slots=True)
class Listed:
    number: int
    updated: float
    merge_commit: str = ""
    comments: int = 0  # counted only where deleting one does not move `updated`


class Inventory:
    """Of one kind of thread. Like the archive, it writes only what differs."""

    def __init__(self, archive: Archive, source: str, kind: str, prefix: str) -> None:
        self._run, self._key = archive.database.execute, (source, kind)
        self.prefix = prefix

    def key(self, number: int) -> str:
        """That of the thread in the archive."""
        return f"{self.prefix}{number}"

    def listing(self) -> Listing:
        query = "SELECT since, newest, cursor FROM listings WHERE source = ? AND kind = ?"
        return Listing(*self._run(query, self._key).fetchone() or ())

    def move_to(self, listing: Listing) -> None:
        if listing != self.listing():
            self._run("REPLACE INTO listings VALUES (?, ?, ?, ?, ?)", (*self._key, *astuple(listing)))

    def note(self, threads: Iterable[Listed], fetched: bool = False) -> None:
        for item in threads:
            self._run(
                "INSERT INTO listed (source, kind, number, updated, merge_commit, comments, fetched) "
                "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (source, kind, number) "
                "DO UPDATE SET updated = max(updated, excluded.updated), "
                "fetched = max(iif(comments = excluded.comments, fetched, -1), excluded.fetched), "
                "merge_commit = excluded.merge_commit, comments = excluded.comments "
                "WHERE excluded.updated > updated OR excluded.fetched > fetched "
                "OR excluded.comments != comments",
                (*self._key, *astuple(item), item.updated if fetched else -1),
            )

    def note_failure(self, number: int) -> bool:
        """Whether it is the first since the thread last changed."""
        where, row = "WHERE source = ? AND kind = ? AND number = ?", (*self._key, number)
        if self._run(f"SELECT 1 FROM listed {where} AND failed = updated", row).fetchone():
            return False
        self._run(f"UPDATE listed SET failed = updated {where}", row)
        return True

    def numbers(self, only_fetched: bool = False) -> set[int]:
        query = "SELECT number FROM listed WHERE source = ? AND kind = ? AND fetched >= ?"
        return {number for (number,) in self._run(query, (*self._key, 0 if only_fetched else -1))}

    def pending(self) -> list[Listed]:
        query = (
            "SELECT number, updated, merge_commit FROM listed "
            "WHERE source = ? AND kind = ? AND fetched < updated"
        )
        return [Listed(*row) for row in self._run(query, self._key)]

    def forget(self, numbers: Collection[int]) -> None:
        """They were deleted, or moved to another repository."""
        for number in numbers:
            query = "DELETE FROM listed WHERE source = ? AND kind = ? AND number = ?"
            if self._run(query, (*self._key, number)).rowcount:
                # An issue that became a discussion keeps its number.
                query = (
                    "DELETE FROM threads WHERE source = ? AND json_extract(thread, '$.kind') = ? AND key = ?"
                )
                self._run(query, (*self._key, self.key(number)))
