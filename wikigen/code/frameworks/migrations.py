"""Migrations that are written as calls: those of Rails, Laravel, Django and Alembic."""

import re
from collections.abc import Iterator

from inflection import pluralize, singularize, underscore

from wikigen.code.application.codebase import Codebase
from wikigen.code.application.findings import Findings
from wikigen.code.application.raw_sql import undoes
from wikigen.code.application.schema import Action, SchemaStep, is_migration
from wikigen.code.application.terms import Term
from wikigen.code.frameworks.django_models import app_label
from wikigen.code.frameworks.sqlalchemy import column_of
from wikigen.model.application import TableColumn

_TIMESTAMPS = (TableColumn("created_at", "timestamp"), TableColumn("updated_at", "timestamp"))
_RAILS = (
    "create_table change_table drop_table rename_table create_join_table add_column remove_column "
    "rename_column change_column add_reference remove_reference add_timestamps add_foreign_key "
    "create_virtual_table"
).split()
_NO_COLUMNS = re.compile(
    r"index|unique\w*|primary|fullText|spatialIndex|comment|engine|drop\w+|renameIndex|\w+_constraint|remove_\w+"
)
_LARAVEL_SETS = {
    "id": (TableColumn("id", "id", True),),
    "rememberToken": (TableColumn("remember_token", "string"),),
    "softDeletes": (TableColumn("deleted_at", "timestamp"),),
    **dict.fromkeys(("timestamps", "timestampsTz", "nullableTimestamps"), _TIMESTAMPS),
}
_DJANGO: dict[str, Action] = {"AddField": "add", "RemoveField": "remove", "AlterField": "change"}
_ALEMBIC: dict[str, Action] = {"add_column": "add", "drop_column": "remove", "alter_column": "change"}


def of_rails(code: Codebase, found: Findings) -> None:
    for path in code.files:
        if path.endswith(("db/schema.rb", "db/structure.sql")):
            found.schema.supersede(path.rpartition("/")[0] + "/")
    for call in code.calls(*_RAILS):
        if "db/" in call.unit.path and not undoes(call.scope):
            for step in _rails_steps(code, call, call.argument(0).word):
                found.schema.step(step, call.location)


def _rails_steps(code: Codebase, call: Term, table: str) -> Iterator[SchemaStep]:
    second, block = call.argument(1).word, call.argument(-1).entity
    inner = [
        step
        for each in (code.calls_in(block) if block else [])
        if each.receiver
        for step in _rails_column(table, each.name, each, each.arguments)
    ]
    if call.name in ("create_table", "create_virtual_table"):
        key = (
            ()
            if call.option("id").word == "false"
            else (
                TableColumn(
                    call.option("primary_key").word or "id", call.option("id").word or "bigint", True
                ),
            )
        )
        yield SchemaStep("create", table, (*key, *(column for step in inner for column in step.columns)))
    elif call.name == "create_join_table":
        keys = tuple(
            TableColumn(f"{singularize(each)}_id", "bigint", False, each) for each in (table, second)
        )
        yield SchemaStep("create", call.option("table_name").word or "_".join(sorted([table, second])), keys)
    elif call.name in ("drop_table", "rename_table"):
        yield SchemaStep("rename", table, new_name=second) if second else SchemaStep("drop", table)
    elif call.name == "add_foreign_key":
        key_name = call.option("column").word or f"{singularize(second)}_id"
        yield SchemaStep("reference", table, (TableColumn(key_name, "", False, second),))
    elif call.name == "change_table":
        yield from inner
    else:
        verb = {
            "add_column": "column",
            "add_reference": "references",
            "remove_reference": "remove_references",
        }
        name = verb.get(call.name) or call.name.removeprefix("add_").removesuffix("_column")
        yield from _rails_column(table, name, call, call.arguments[1:])


def _rails_column(table: str, verb: str, call: Term, given: list[Term]) -> Iterator[SchemaStep]:
    names = [each.word for each in given if each.word]
    if verb == "timestamps":
        yield SchemaStep("add", table, _TIMESTAMPS)
    elif names and verb in ("references", "belongs_to"):
        target = call.option("foreign_key").fields.get("to_table", call.nothing).word or pluralize(names[0])
        yield SchemaStep(
            "add",
            table,
            (TableColumn(f"{names[0]}_id", "bigint", False, "" if call.option("polymorphic") else target),),
        )
    elif names and verb in ("remove", "remove_references"):
        yield SchemaStep("remove", table, (TableColumn(names[0] + ("" if verb == "remove" else "_id")),))
    elif names and verb == "rename":
        yield SchemaStep("rename column", table, (TableColumn(names[0]),), names[-1])
    elif names and verb in ("column", "change"):
        yield SchemaStep("add" if verb == "column" else "change", table, (TableColumn(names[0], names[-1]),))
    elif not _NO_COLUMNS.fullmatch(verb):
        yield SchemaStep("add", table, tuple(TableColumn(name, verb) for name in names))


def of_laravel(code: Codebase, found: Findings) -> None:
    for call in code.calls("create", "table", "drop", "dropIfExists", "rename"):
        is_schema = call.chain[-1].name == "Schema" or call.receiver.name == "schema"
        if not is_schema or undoes(call.scope):
            continue
        table, block = call.argument(0).word, call.argument(1).entity
        inner = [
            (step, each)
            for each in (code.calls_in(block) if block else [])
            if each.receiver.name.startswith("$")
            for step in _blueprint(code, table, each)
        ]
        if not table:
            found.unresolved.append(("Table", call.location))
        elif call.name == "create":
            added = tuple(column for step, _ in inner if step.action == "add" for column in step.columns)
            found.schema.step(SchemaStep("create", table, added), call.location)
        elif call.name != "table":
            step = (
                SchemaStep("rename", table, new_name=call.argument(1).word)
                if call.name == "rename"
                else SchemaStep("drop", table)
            )
            found.schema.step(step, call.location)
        for step, each in inner:
            if call.name == "table" or step.action != "add":
                found.schema.step(step, each.location)


def _blueprint(code: Codebase, table: str, call: Term) -> Iterator[SchemaStep]:
    name, links = call.argument(0).word, {each.name: each.argument(0).word for each in code.followers(call)}
    if call.name == "foreignIdFor":
        name = call.argument(1).word or f"{underscore(call.argument(0).receiver.name)}_id"
    target = links.get("on") or (
        links["constrained"] or pluralize(name.removesuffix("_id")) if "constrained" in links else ""
    )
    if call.name in _LARAVEL_SETS and not name:
        yield SchemaStep("add", table, _LARAVEL_SETS[call.name])
    elif call.name in ("dropColumn", "dropConstrainedForeignId"):
        yield SchemaStep(
            "remove", table, tuple(TableColumn(word) for each in call.arguments for word in each.words)
        )
    elif call.name == "renameColumn":
        yield SchemaStep("rename column", table, (TableColumn(name),), call.argument(1).word)
    elif call.name == "foreign":
        yield SchemaStep(
            "reference", table, tuple(TableColumn(each, "", False, target) for each in call.argument(0).words)
        )
    elif call.name.lower().endswith("morphs") and not call.name.startswith("drop"):
        yield SchemaStep(
            "add", table, (TableColumn(f"{name}_type", "string"), TableColumn(f"{name}_id", "id"))
        )
    elif name and not _NO_COLUMNS.fullmatch(call.name):
        is_key = "primary" in links or call.name.endswith("ncrements")
        yield SchemaStep(
            "change" if "change" in links else "add", table, (TableColumn(name, call.name, is_key, target),)
        )


def of_python(code: Codebase, found: Findings) -> None:
    """The models say what is there today, so these only tell how it came to be."""
    for call in code.calls(
        "CreateModel", "RenameModel", "RenameField", *_DJANGO, "create_table", "rename_table", *_ALEMBIC
    ):
        if is_migration(call.unit.path) and not undoes(call.scope):
            found.schema.supersede(call.unit.folder + "/")
            found.schema.step(
                _django_step(code, call) if call.name[0].isupper() else _alembic_step(code, call),
                call.location,
            )


def _django_step(code: Codebase, call: Term) -> SchemaStep:
    label = app_label(code, call.unit.path)
    model = call.argument(0, "model_name") or call.option("name", "old_name")
    table, new_name = f"{label}_{model.word.lower()}", call.option("new_name").word
    if call.name == "CreateModel":
        return SchemaStep("create", call.option("options").fields.get("db_table", call.nothing).word or table)
    if call.name == "RenameModel":
        return SchemaStep("rename", table, new_name=f"{label}_{(new_name or call.argument(1).word).lower()}")
    column = TableColumn(call.argument(1, "name", "old_name").word)
    return SchemaStep(_DJANGO.get(call.name, "rename column"), table, (column,), new_name)


def _alembic_step(code: Codebase, call: Term) -> SchemaStep:
    batches = [each.argument(0) for each in call.receiver.origins() if each.name == "batch_alter_table"]
    table, second = [*batches[:1], *call.arguments, call.nothing, call.nothing][:2]
    if call.name in _ALEMBIC:
        column = column_of(second, "") if second.is_call else TableColumn(second.word)
        return SchemaStep(_ALEMBIC[call.name], table.word, (column,))
    return (
        SchemaStep("create", table.word)
        if call.name == "create_table"
        else SchemaStep("rename", table.word, new_name=second.word)
    )
