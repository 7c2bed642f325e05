"""A build's records, by key: files, symbols, commits, evidence, decisions and pages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace as with_fields

from wikigen.errors import WikigenError
from wikigen.git.forge import Forge
from wikigen.model import distinct, grouped
from wikigen.model.application import Location
from wikigen.model.attempts import Attempts
from wikigen.model.changes import LoggedChange
from wikigen.model.code import Symbol, comment_lines
from wikigen.model.corpus import Corpus, reason_count
from wikigen.model.evidence import Decision, Evidence, References
from wikigen.model.files import Role, SourceFile
from wikigen.model.history import Commit, LineRun, Owner, Release
from wikigen.model.ids import part_id
from wikigen.model.pages import Page
from wikigen.model.walk import walk
from wikigen.storage.database import AMONG, ReadOnlyDatabase, insert_rows, new_database
from wikigen.text.resolver import Resolver, possible_names

Record = TypeVar("Record")

_FILE = "catalog.sqlite"
_SCHEMA = "CREATE TABLE records (kind TEXT, key TEXT, body BLOB)"


def write_catalog(folder: Path, corpus: Corpus, pages: Iterable[Page], forge: Forge) -> None:
    with new_database(folder / _FILE, _SCHEMA) as database:
        rows = (
            (kind, key, msgspec.msgpack.encode(record))
            for kind, records in _tables(corpus, pages, forge)
            for key, record in records
        )
        insert_rows(database, "records", 3, rows)
        database.execute("CREATE UNIQUE INDEX by_key ON records (kind, key)")


def _tables(
    corpus: Corpus, pages: Iterable[Page], forge: Forge
) -> Iterator[tuple[str, Iterable[tuple[str, Any]]]]:
    snapshot, code, history, knowledge = corpus.snapshot, corpus.code, corpus.history, corpus.knowledge
    roles = {path: file.role for path, file in snapshot.files.items()}
    yield "about", [("commit", snapshot.commit), ("name", snapshot.name), ("roles", roles), ("forge", forge)]
    yield "about", [("today", history.today(snapshot.commit)), ("releases", history.releases)]
    yield "about", [("lock_files", sorted(snapshot.lock_files))]
    yield "evidence_group", [("notes", [item.id for item in knowledge.notes])]
    yield (
        "evidence_group",
        [("retracted", [key for key, one in knowledge.evidence.items() if one.retracted_on])],
    )
    yield "about", [("attempts", corpus.attempts), ("is_narrowed", snapshot.is_narrowed)]
    yield "reason_count", ((path, reason_count(marks)) for path, marks in corpus.marks.items())
    changes = corpus.changes.values()
    yield "change", corpus.changes.items()
    yield "changes_in", grouped((path, one.commit) for one in changes for path in one.paths).items()
    yield "changes_of_month", grouped(((one.date or "")[:7], one.commit) for one in changes).items()
    yield "left_out", history.left_out.items()
    yield "tag", history.tags.items()
    yield "rename", history.renames.items()
    yield "skipped_folder", snapshot.skipped_folders.items()
    yield "last_active", history.last_active.items()
    yield "code_owners", history.code_owners.items()
    yield "file", snapshot.files.items()
    yield "symbol", code.with_constants.items()
    yield "symbols_in", _ids(code.by_path)
    yield "constants_in", _ids(code.constants_by_path)
    yield "part", ((part.id, part.places) for part in code.application)
    yield "symbols_named", _ids(code.by_name)
    # Of the diffs, `why` needs only the small ones, to see which lines they moved.
    commits = history.commits.items()
    yield (
        "commit",
        (
            (key, one if not one.diff_text or one.is_small else msgspec.structs.replace(one, diff_text=""))
            for key, one in commits
        ),
    )
    yield "lineage", history.lineage.items()
    yield "comment_lines", ((path, comment_lines(found)) for path, found in code.comments_by_path.items())
    yield "tie_verdicts", corpus.tie_verdicts.items()
    yield "owners", history.owners.items()
    authors = {commit.author for commit in history.commits.values() if commit.author}
    yield "author", grouped((part, one) for one in sorted(authors) for part in one.lower().split()).items()
    yield (
        "evidence",
        ((key, with_fields(item, references=References())) for key, item in knowledge.evidence.items()),
    )
    yield "evidence_for_commit", _ids(knowledge.by_commit)
    yield "evidence_about", _ids(knowledge.by_node | grouped(_reasons_by_name(corpus)))
    yield "evidence_spanning", _ids(knowledge.by_span_path)
    yield "evidence_from", grouped((item.ref, item.id) for item in knowledge.evidence.values()).items()
    entries = (item for item in knowledge.evidence.values() if item.kind == "changelog")
    yield "changelog_of", grouped((item.title.partition(":")[0], item.id) for item in entries).items()
    yield "decision", ((decision.id, decision) for decision in knowledge.decisions)
    yield "decision_of", ((member, [decision.id]) for member, decision in knowledge.decision_of.items())
    yield "page", ((page.id, replace(page, content={})) for page in pages)


def _reasons_by_name(corpus: Corpus) -> Iterator[tuple[str, Evidence]]:
    """Comments and commits are left out, since they reach a constant or a setting through its lines."""
    resolver = Resolver.of(corpus.snapshot, corpus.code, {})
    known = corpus.code.application.by_id
    for item in corpus.knowledge.evidence.values():
        if item.reason and not item.spans and item.kind != "commit":
            names = possible_names(f"{item.title}\n{item.reason}")
            parts = (part_id(label, name) for name in names for label in ("Setting", "Table", "Job"))
            named = [*map(resolver.only_constant, names), *(each for each in parts if each in known)]
            yield from ((constant, item) for constant in distinct(filter(None, named)))


def _ids(groups: dict[str, list[Any]]) -> Iterator[tuple[str, list[str]]]:
    return ((key, [member.id for member in members]) for key, members in groups.items())


class Table(Generic[Record]):
    def __init__(self, database: ReadOnlyDatabase, kind: str, record_type: type[Record]) -> None:
        self._database, self._kind = database, kind
        self._decoder = msgspec.msgpack.Decoder(record_type)

    def get(self, key: str) -> Record | None:
        return self.many([key]).get(key)

    def many(self, keys: Iterable[str]) -> dict[str, Record]:
        """Those that exist, in the order asked for."""
        # Lone surrogates come from undecodable command lines; no key has one.
        wanted = [key.encode(errors="replace").decode() for key in keys]
        query = f"SELECT key, body FROM records WHERE kind = ? AND key {AMONG}"
        bodies = dict(self._database.rows(query, (self._kind, msgspec.json.encode(wanted).decode())))
        return {key: self._decoder.decode(bodies[key]) for key in wanted if key in bodies}

    def all(self) -> list[Record]:
        """In the order in which the build gave them."""
        rows = self._database.rows("SELECT body FROM records WHERE kind = ? ORDER BY rowid", (self._kind,))
        return [self._decoder.decode(body) for (body,) in rows]

    def keys(self) -> list[str]:
        return [
            key for (key,) in self._database.rows("SELECT key FROM records WHERE kind = ?", (self._kind,))
        ]


class Index(Generic[Record]):
    """From a key to some records of a table."""

    def __init__(self, database: ReadOnlyDatabase, kind: str, table: Table[Record]) -> None:
        self.ids, self._table = Table(database, kind, list[str]), table

    def get(self, key: str) -> list[Record]:
        return list(self._table.many(self.ids.get(key) or ()).values())


class Catalog:
    def __init__(self, folder: Path) -> None:
        self._database = database = ReadOnlyDatabase(folder / _FILE)
        self.commit = self.about("commit", str)
        self.name = self.about("name", str)
        self.forge = self.about("forge", Forge)
        self.roles = self.about("roles", dict[str, Role])  # by path, for every file
        self.files = Table(database, "file", SourceFile)
        self.symbols = Table(database, "symbol", Symbol)
        self.symbols_in = Index(database, "symbols_in", self.symbols)  # by path, without constants
        self.constants_in = Index(database, "constants_in", self.symbols)  # by path
        self.symbols_named = Index(database, "symbols_named", self.symbols)  # by name in lower case
        self.parts = Table(database, "part", list[Location])  # the places of each route, table and the like
        self.commits = Table(database, "commit", Commit)
        self.changes = Table(database, "change", LoggedChange)  # by commit
        self.changes_in = Index(database, "changes_in", self.changes)  # by path
        self.changes_of_month = Index(database, "changes_of_month", self.changes)  # as 2024-05
        self.tags = Table(database, "tag", str)  # the commit of each
        self.renames = Table(database, "rename", str)  # today's path, by an earlier one
        self.skipped_folders = Table(database, "skipped_folder", str)  # why each was skipped
        self.last_active = Table(database, "last_active", str)  # by person
        self.code_owners = Table(database, "code_owners", tuple[str, ...])  # by path
        self.lineage = Table(database, "lineage", tuple[LineRun, ...])
        self.comment_lines = Table(database, "comment_lines", list[tuple[int, int]])
        self.reason_counts = Table(database, "reason_count", int)  # by path, for those that have any
        self.tie_verdicts = Table(database, "tie_verdicts", dict[str, bool])  # by path
        self.owners = Table(database, "owners", tuple[Owner, ...])
        self.authors = Table(database, "author", list[str])  # by each word of their names, in lower case
        self.evidence = Table(database, "evidence", Evidence)
        self.evidence_for_commit = Index(database, "evidence_for_commit", self.evidence)
        self.evidence_about = Index(database, "evidence_about", self.evidence)  # by node id
        self.evidence_spanning = Index(database, "evidence_spanning", self.evidence)  # by path
        self.evidence_from = Index(database, "evidence_from", self.evidence)  # by ref
        self.changelog_of = Index(database, "changelog_of", self.evidence)  # by release, as it is written
        self.decisions = Table(database, "decision", Decision)
        self.decision_of = Index(database, "decision_of", self.decisions)  # by evidence id: one or none
        self.resolver = Resolver(self.roles, self.symbols_named.get, {})
        self.pages = Table(database, "page", Page)  # without their `content`

    @cached_property
    def notes(self) -> list[Evidence]:
        return Index(self._database, "evidence_group", self.evidence).get("notes")

    @cached_property
    def retracted(self) -> list[Evidence]:
        """What a note has taken off some code."""
        return Index(self._database, "evidence_group", self.evidence).get("retracted")

    @cached_property
    def title(self) -> str:
        """What readers know the project as. `name` is that of its remote, which may be just `repo`."""
        home = self.pages.get("overview")
        return home.title if home else self.name

    @cached_property
    def today(self) -> str:
        return self.about("today", str)

    @cached_property
    def releases(self) -> tuple[Release, ...]:
        return self.about("releases", tuple[Release, ...])

    @cached_property
    def attempts(self) -> Attempts:
        return self.about("attempts", Attempts)

    @cached_property
    def is_narrowed(self) -> bool:
        return self.about("is_narrowed", bool)

    @cached_property
    def parents(self) -> dict[str, tuple[str, ...]]:
        """The oldest commit is first. Excluded ones are here too, since history runs through them."""
        left_out = Table(self._database, "left_out", tuple[str, ...])
        return {commit.id: commit.parents for commit in self.commits.all()} | left_out.many(left_out.keys())

    def lines_of(self, path: str) -> list[str]:
        return self.files.many([path])[path].text.split("\n")

    def ancestry(self, commit: str) -> set[str]:
        """The commit and all that came before it."""
        steps = walk(
            [commit], lambda level: ((each, key) for key in level for each in self.parents.get(key, ()))
        )
        return {commit}.union(*steps)

    def part_ids(self, *labels: str) -> list[str]:
        prefixes = tuple(part_id(label, "") for label in labels)
        return [key for key in self._part_ids if key.startswith(prefixes)]

    @cached_property
    def _part_ids(self) -> list[str]:
        return self.parts.keys()

    def about(self, key: str, record_type: type[Record]) -> Record:
        for record in Table(self._database, "about", record_type).many([key]).values():
            return record
        raise WikigenError("An earlier wikigen built this wiki; run `wikigen build` again to ask this.")

    def close(self) -> None:
        self._database.close()
