"""Today's tables: migrations replayed in order, and what the models declare."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from wikigen.model import grouped
from wikigen.model.application import DatabaseTable, Location, SchemaChange, TableColumn

Action = Literal["create", "drop", "rename", "add", "change", "remove", "rename column", "reference"]

# A folder called `migration` may as well hold the import of a user's data, so there the file's name must fit.
_MIGRATION = re.compile(
    r"(^|[/_.-])(migrations|migrate|alembic|changelog|upgrades?|drizzle)[/_.]|migration(/[^/]*(\d|\.sql$)|\.\w+$)",
    re.IGNORECASE,
)
_SEED = re.compile(
    r"(?i:(^|[/_.-])(seed(s|ers?)?|factories|fake[rs]?|populate)([/_.-]|$))|[a-z]Seed(er|Data)?\."
)
_NAME = re.compile(r"(?!TABLE$)[\w$-]+(\.[\w$-]+)?")
_VERSIONED = re.compile(r"(^|/)[Vv]?\d[^/]*\.sql$")
_RESET = re.compile(r"(?i)(^|/)(reset|clean|clear|wipe|teardown|drop)[^/\d]*$")
_NUMBER = re.compile(r"(\d{1,30})")
_VERBS = {"add": "adds", "change": "changes", "remove": "removes", "reference": "adds a foreign key on"}


@dataclass(frozen=True, slots=True)
class SchemaStep:
    action: Action
    table: str
    columns: tuple[TableColumn, ...] = ()
    new_name: str = ""  # of the table or of the column
    if_absent: bool = False


@dataclass
class _Draft:
    name: str
    declared: Location
    columns: dict[str, TableColumn] = field(default_factory=dict)  # by name in lower case
    changes: list[SchemaChange] = field(default_factory=list)
    models: list[str] = field(default_factory=list)


def is_migration(path: str) -> bool:
    return bool(_MIGRATION.search(path))


def in_migrations_folder(path: str) -> bool:
    """Surer than `is_migration`, which also takes a module such as `upgrade.py`."""
    return "/migrations/" in f"/{path}"


def fills_database(path: str) -> bool:
    """Whether the file's queries set a database up, and so are not those of the running application."""
    return is_migration(path) or bool(_SEED.search(path))


class Schema:
    def __init__(self) -> None:
        self._steps: list[tuple[SchemaStep, Location]] = []
        self._made_by: set[tuple[object, str]] = set()
        self._exact: set[str] = set()
        self._declared: dict[str, _Draft] = {}
        self._superseded: list[str] = []
        self._models: list[tuple[str, str]] = []
        self._tables: dict[str, _Draft] | None = None

    def step(self, step: SchemaStep, location: Location, script: object = None) -> None:
        """Outside migrations a table is dropped to start afresh, unless the same script only just made it."""
        path, key = location.path, (script, step.table.lower())
        is_history = (is_migration(path) or _VERSIONED.search(path)) and not _RESET.search(path)
        if step.action == "create" and script:
            self._made_by.add(key)
        if _NAME.fullmatch(step.table) and (step.action != "drop" or is_history or key in self._made_by):
            self._steps.append((step, location))

    def supersede(self, folder: str) -> None:
        """Today's schema is stated elsewhere, so the migrations in this folder only tell its history."""
        self._superseded.append(folder)

    def declare(
        self, name: str, location: Location, columns: list[TableColumn], is_exact: bool = False
    ) -> None:
        """A model that defines its table. Several may share one. An exact one names each column as it is."""
        if is_exact:
            self._exact.add(name.lower())
        draft = self._declared.setdefault(name.lower(), _Draft(name, location))
        for column in columns:
            known = draft.columns.setdefault(column.name.lower(), column)
            draft.columns[column.name.lower()] = replace(
                known, references=known.references or column.references
            )

    def mapped_by(self, name: str, model: str) -> None:
        self._models.append((name, model))

    def find(self, name: str) -> str:
        """The table's own spelling, or nothing. No step or declaration may follow this."""
        drafts = self._settled()
        draft = drafts.get(name.lower()) or drafts.get(_bare(name).lower())
        return draft.name if draft else ""

    def has_column(self, table: str, name: str) -> bool:
        draft = self._settled().get(table.lower())
        return draft is not None and name.lower() in draft.columns

    def tables(self) -> tuple[DatabaseTable, ...]:
        drafts = self._settled()
        for name, model in self._models:
            if name.lower() in drafts:
                drafts[name.lower()].models.append(model)
        return tuple(
            DatabaseTable(
                draft.name,
                draft.declared,
                tuple(
                    replace(each, references=self.find(each.references)) for each in draft.columns.values()
                ),
                tuple(dict.fromkeys(draft.models)),
                tuple(dict.fromkeys(draft.changes)),
            )
            for _, draft in sorted(drafts.items())
        )

    def _settled(self) -> dict[str, _Draft]:
        if self._tables is None:
            ordered = sorted(_named_shortly(self._steps), key=lambda pair: _order(pair[1]))
            history = _replayed(ordered)
            superseded = tuple(self._superseded)
            today = _replayed(
                [
                    each
                    for each in ordered
                    if not (each[1].path.startswith(superseded) and is_migration(each[1].path))
                ]
            )
            for key, declared in self._declared.items():
                made = None if key in self._exact else today.get(key)
                today[key] = replace(
                    declared, columns=_merged(made.columns, declared.columns) if made else declared.columns
                )
            for key, draft in today.items():
                draft.changes = (
                    [each for each in history[key].changes if is_migration(each.location.path)]
                    if key in history
                    else []
                )
            self._tables = today
        return self._tables


def _bare(name: str) -> str:
    return name.rpartition(".")[2]


def _named_shortly(steps: list[tuple[SchemaStep, Location]]) -> list[tuple[SchemaStep, Location]]:
    """A table keeps its schema in its name only where another schema has a table of that name."""
    made = {(step.new_name or step.table).lower() for step, _ in steps if step.action in ("create", "rename")}
    namesakes = grouped((_bare(name), name) for name in made)

    def short(name: str) -> str:
        same = namesakes.get(_bare(name).lower(), [])
        is_other = any("." in each and each != name.lower() for each in same)
        return name if is_other or same[1:] else _bare(name)

    return [(replace(step, table=short(step.table), new_name=short(step.new_name)), at) for step, at in steps]


def _merged(made: dict[str, TableColumn], declared: dict[str, TableColumn]) -> dict[str, TableColumn]:
    """The database's own columns, with the foreign keys that only the model states."""
    return {
        key: replace(column, references=column.references or declared.get(key, column).references)
        for key, column in made.items()
    } or declared


def _order(location: Location) -> tuple[bool, list[tuple[int, str]], int]:
    """A whole schema comes first: whether it is the first or today's, the migrations lead on to today's."""
    pieces = _NUMBER.split(location.path)
    natural = [(int(each), "") if number % 2 else (0, each) for number, each in enumerate(pieces)]
    return is_migration(location.path), natural, location.start


def _replayed(steps: list[tuple[SchemaStep, Location]]) -> dict[str, _Draft]:
    tables: dict[str, _Draft] = {}
    dropped: dict[str, list[SchemaChange]] = {}  # SQLite alters a table by making it anew
    for step, location in steps:
        key = step.table.lower()
        if step.action == "create" and not (step.if_absent and key in tables):
            earlier = dropped.pop(key, [])
            tables[key] = _Draft(step.table, location, {c.name.lower(): c for c in step.columns}, earlier)
            earlier.append(SchemaChange("creates the table", location))
        elif key in tables and step.action == "drop":
            dropped[key] = tables.pop(key).changes
        elif key in tables and step.action == "rename":
            _rename(tables, step, dropped.get(step.new_name.lower(), []), location)
        elif key in tables and step.action != "create":
            _alter(tables[key], step, location)
    return tables


def _rename(
    tables: dict[str, _Draft], step: SchemaStep, earlier: list[SchemaChange], location: Location
) -> None:
    draft = tables[step.new_name.lower()] = tables.pop(step.table.lower())
    draft.name = step.new_name
    renamed = [*draft.changes, SchemaChange(f"renames it from {step.table}", location)]
    draft.changes = [*earlier, SchemaChange("rebuilds the table", location)] if earlier else renamed
    for other in tables.values():
        for key, column in other.columns.items():
            if column.references.lower() == step.table.lower():
                other.columns[key] = replace(column, references=step.new_name)


def _alter(draft: _Draft, step: SchemaStep, location: Location) -> None:
    for column in step.columns:
        key = column.name.lower()
        known = draft.columns.get(key)
        if step.action == "add":
            draft.columns[key] = column
        elif step.action == "remove":
            draft.columns.pop(key, None)
        elif known and step.action == "rename column":
            renamed = (step.new_name.lower(), replace(known, name=step.new_name))
            draft.columns = dict(
                renamed if name == key else (name, each) for name, each in draft.columns.items()
            )
        elif known:
            draft.columns[key] = TableColumn(
                known.name,
                column.type or known.type,
                known.is_key or column.is_key,
                column.references or known.references,
            )
    names = ", ".join(column.name for column in step.columns)
    summary = f"renames {names} to {step.new_name}" if step.new_name else f"{_VERBS.get(step.action)} {names}"
    if names:
        draft.changes.append(SchemaChange(summary, location))
