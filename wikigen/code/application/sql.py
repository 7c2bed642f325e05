"""SQL, read by sqlglot: what a statement does to the schema, and which tables a query touches."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token

from wikigen.code.application.schema import SchemaStep
from wikigen.code.facts import HOLE
from wikigen.model.application import TableColumn

_INLINE_INDEX = re.compile(r"(?i),\s*(?:KEY|INDEX) +`?\w+`? *\((?!\d)")
_DIALECTS = ("postgres", "mysql", "sqlite", "tsql", "clickhouse")
_UNKNOWN = "unknown__"  # stands for a hole, as a name that no table has
_DEFAULT_SCHEMAS = ("", "public", "dbo", "main")
_RENAME = re.compile(r"\s*rename\s+table\s+", re.IGNORECASE)
_CONSTRAINTS = frozenset(
    "CONSTRAINT PRIMARY FOREIGN UNIQUE KEY INDEX CHECK FULLTEXT EXCLUDE PROJECTION".split()
)
_MODIFIERS = frozenset("ONLY IGNORE LOW_PRIORITY OR REPLACE ABORT TABLE".split())

# sqlglot logs each statement that it does not know, and the build reports those in its own way.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def steps_of(statement: str) -> list[SchemaStep] | None:
    """None where no dialect can read it."""
    text = statement.replace(HOLE, _UNKNOWN)
    if renaming := _RENAME.match(text):
        pairs = [re.split(r"(?i)\s+to\s+", each) for each in text[renaming.end() :].split(",")]
        return [s for pair in pairs for s in steps_of(f"ALTER TABLE {pair[0]} RENAME TO {pair[-1]}") or ()]
    # Other dialects would read MySQL's `KEY name (column)` as a column called KEY.
    for dialect in ("mysql", *_DIALECTS) if _INLINE_INDEX.search(text) else _DIALECTS:
        try:
            tree = sqlglot.parse_one(text, read=dialect)
        except (SqlglotError, RecursionError):
            continue
        if isinstance(tree, exp.Create | exp.Alter | exp.Drop):
            steps = list(_steps(tree, dialect))
            return None if any(_UNKNOWN in each.table + each.new_name for each in steps) else steps
    return _created_roughly(text)


def accesses_of(query: str) -> list[tuple[str, str]]:
    """Pairs of `READS` or `WRITES` and a name. Queries are built in pieces, which no parser would take."""
    tokens = _tokens(query.replace(HOLE, f" {_UNKNOWN} "))
    words = [token.text.upper() if not _is_string(token) else "'" for token in tokens]
    found = []
    for position, (before, word) in enumerate(pairwise(["", *words])):
        writes = word in ("INTO", "TRUNCATE") or (word, before) == ("FROM", "DELETE")
        if writes or (word == "UPDATE" and before not in ("FOR", "DO", "KEY", "ON")):
            found.append(("WRITES", _name_at(tokens, position + 1)))
        elif word in ("FROM", "JOIN", "USING") and before != "DISTINCT":
            found += [("READS", name) for name in _listed_from(tokens, position + 1)]
    return [(kind, HOLE if name == _UNKNOWN else name) for kind, name in dict.fromkeys(found) if name]


def _tokens(text: str) -> list[Token]:
    try:
        return sqlglot.tokenize(text, read="sqlite")  # It takes the quotes of every dialect.
    except SqlglotError:
        return []


def _is_string(token: Token) -> bool:
    return token.token_type.name == "STRING"


def _name_at(tokens: list[Token], position: int) -> str:
    """With its schema, as `audit.users`."""
    while position < len(tokens) and tokens[position].text.upper() in _MODIFIERS:
        position += 1
    schema = ""
    while position + 2 < len(tokens) and tokens[position + 1].text == ".":
        schema, position = tokens[position].text, position + 2
    name = tokens[position].text if position < len(tokens) and not _is_string(tokens[position]) else ""
    return _qualified(schema, name)


def _qualified(schema: str, name: str) -> str:
    is_stated = schema.lower() not in _DEFAULT_SCHEMAS and _UNKNOWN not in schema + name
    return f"{schema}.{name}" if name and is_stated else name


def _name_of(table: exp.Expression) -> str:
    return _qualified(table.text("db"), table.name)


def _listed_from(tokens: list[Token], position: int) -> Iterator[str]:
    """`users u, feeds AS f`."""
    yield _name_at(tokens, position)
    for offset, token in enumerate(tokens[position : position + 4]):
        if token.text == ",":
            yield from _listed_from(tokens[position + offset + 1 :][:40], 0)
        if token.token_type.name not in ("VAR", "IDENTIFIER", "ALIAS"):
            return


def _created_roughly(text: str) -> list[SchemaStep] | None:
    """The names in a `CREATE TABLE` whose types are put in by the program, or are of an unknown dialect."""
    tokens = _tokens(text)
    opening = next((position for position, token in enumerate(tokens[:12]) if token.text == "("), 0)
    if not opening or tokens[0].text.upper() != "CREATE" or _UNKNOWN in tokens[opening - 1].text:
        return None
    columns, depth = [], 0
    for token, following in pairwise(tokens[opening:]):
        depth += (token.text == "(") - (token.text == ")")
        if depth == 0:
            break
        if depth == 1 and token.text in "(," and following.text.upper().split(" ")[0] not in _CONSTRAINTS:
            columns.append(TableColumn(following.text))
    name = _name_at(tokens, opening - (3 if tokens[opening - 2].text == "." else 1))
    return [SchemaStep("create", name, tuple(c for c in columns if _UNKNOWN not in c.name))]


def _steps(tree: exp.Create | exp.Alter | exp.Drop, dialect: str) -> Iterator[SchemaStep]:
    table = tree.find(exp.Table)
    if table is None or tree.find(exp.TemporaryProperty):
        return
    if isinstance(tree, exp.Drop):
        yield from (SchemaStep("drop", _name_of(each)) for each in tree.find_all(exp.Table))
    elif isinstance(tree, exp.Create):
        columns = {
            each.name: _column(each, dialect)
            for each in tree.this.expressions
            if isinstance(each, exp.ColumnDef)
        }
        for key in _keys(tree.this):
            if known := columns.get(key.name):
                columns[key.name] = replace(
                    known, is_key=known.is_key or key.is_key, references=key.references or known.references
                )
        yield SchemaStep(
            "create",
            _name_of(tree.this.find(exp.Table)),
            tuple(columns.values()),
            if_absent=bool(tree.args.get("exists")),
        )
    else:
        for action in tree.args.get("actions") or ():
            yield from _alterations(_name_of(tree.this), action, dialect)


def _alterations(table: str, action: exp.Expression, dialect: str) -> Iterator[SchemaStep]:
    if isinstance(action, exp.AlterRename):
        yield SchemaStep(
            "rename",
            table,
            new_name=_qualified(action.this.text("db") or table.rpartition(".")[0], action.this.name),
        )
    elif isinstance(action, exp.RenameColumn):
        yield SchemaStep("rename column", table, (TableColumn(action.this.name),), action.args["to"].name)
    elif isinstance(action, exp.Drop):
        if action.kind == "COLUMN":
            yield SchemaStep(
                "remove", table, tuple(TableColumn(each.name) for each in action.find_all(exp.Column))
            )
    elif isinstance(action, exp.AlterColumn):
        written = action.args.get("dtype")
        yield SchemaStep(
            "change", table, (TableColumn(action.this.name, written.sql(dialect).lower() if written else ""),)
        )
    elif isinstance(action, exp.ModifyColumn):
        if earlier := action.args.get("rename_from"):
            yield SchemaStep("rename column", table, (TableColumn(earlier.name),), action.this.name)
        yield SchemaStep("change", table, (_column(action.this, dialect),))
    elif added := [_column(each, dialect) for each in action.find_all(exp.ColumnDef)]:
        yield SchemaStep("add", table, tuple(added))
    elif keys := tuple(_keys(action)):
        yield SchemaStep("reference" if keys[0].references else "change", table, keys)


def _column(definition: exp.ColumnDef, dialect: str) -> TableColumn:
    written = definition.kind.sql(dialect).lower() if definition.kind else ""
    is_key = definition.find(exp.PrimaryKeyColumnConstraint) is not None
    return TableColumn(
        definition.name, "" if _UNKNOWN in written else written, is_key, _referenced(definition)
    )


def _keys(tree: exp.Expression) -> Iterator[TableColumn]:
    for key in tree.find_all(exp.PrimaryKey, exp.ForeignKey):
        for named in filter(None, (each.find(exp.Identifier) for each in key.expressions)):
            yield TableColumn(named.name, "", isinstance(key, exp.PrimaryKey), _referenced(key))


def _referenced(tree: exp.Expression) -> str:
    reference = tree.find(exp.Reference)
    table = reference.find(exp.Table) if reference else None
    return _name_of(table) if table else ""
