"""Knex and Kysely, which name tables in strings, and the migrations of Knex, Kysely and Sequelize."""

import re

from wikigen.code.application.models import OrmRules
from wikigen.code.application.raw_sql import undoes
from wikigen.code.application.schema import Action, SchemaStep, is_migration
from wikigen.code.application.terms import Term
from wikigen.code.frameworks.sequelize import column_of
from wikigen.model.application import TableColumn

_WRITES = ("insert", "update", "del", "delete", "increment", "decrement", "truncate", "upsert")
_NAMING = {"selectFrom": "READS", "insertInto": "WRITES", "updateTable": "WRITES", "deleteFrom": "WRITES"}
_NAMING |= dict.fromkeys(("from", "into", "table", "join", "leftJoin", "innerJoin"), "READS")
_HANDLES = ("knex", "db", "trx", "tx", "transaction", "dbActor")
_NO_COLUMNS = re.compile(r"index|unique|primary|comment|engine|charset|collate|check\w*|drop\w+|setNullable")


class Knex(OrmRules):
    def declare(self) -> None:
        names = (
            "createTable",
            "createTableIfNotExists",
            "alterTable",
            "table",
            "dropTable",
            "dropTableIfExists",
        )
        for call in self.code.calls(*names, "renameTable", "addColumn", "removeColumn", "renameColumn"):
            if is_migration(call.unit.path) and not undoes(call.scope) and not self._in_down(call):
                for step in self._steps(call, call.argument(0).word):
                    self.found.schema.step(step, call.location)

    def _in_down(self, call: Term) -> bool:
        """`down: (queryInterface) => ...` is a function without a name."""
        before = self.code.source_bytes(call.unit)[: call.expr.start]
        return re.findall(rb"\b(up|down)\s*[:=(]", before)[-1:] == [b"down"]

    def _steps(self, call: Term, table: str) -> list[SchemaStep]:
        second = call.argument(1)
        if call.name.startswith("drop"):
            return [SchemaStep("drop", table)]
        if call.name == "renameTable":
            return [SchemaStep("rename", table, new_name=second.word)]
        if call.name.endswith("Column"):
            is_sequelize = "interface" in call.receiver.name.lower()
            action: Action = (
                "add"
                if call.name == "addColumn"
                else "remove"
                if call.name == "removeColumn"
                else "rename column"
            )
            return (
                [
                    SchemaStep(
                        action, table, (column_of(second.word, call.argument(2)),), call.argument(2).word
                    )
                ]
                if is_sequelize
                else []
            )
        made = [SchemaStep("create", table, tuple(column_of(*each) for each in second.fields.items()))]
        made = made if call.name.startswith("create") else []
        chained = [
            TableColumn(each.argument(0).word, each.argument(1).word)
            for each in self.code.followers(call)
            if each.name == "addColumn"
        ]
        inside = self.code.calls_in(second.entity) if second.entity else []
        steps = [
            step for each in inside if each.receiver.op == "name" for step in self._column_steps(table, each)
        ]
        steps += [SchemaStep("add", table, tuple(chained))] if chained else []
        if not made:
            return steps
        added = tuple(
            column for step in (*made, *steps) if step.action in ("create", "add") for column in step.columns
        )
        return [SchemaStep("create", table, added), *(step for step in steps if step.action != "add")]

    def _column_steps(self, table: str, call: Term) -> list[SchemaStep]:
        name, links = call.argument(0).word, {each.name: each for each in self.code.followers(call)}
        target = links.get("inTable", call.nothing).argument(0).word
        target = target or links.get("references", call.nothing).argument(0).word.rpartition(".")[0]
        if call.name in ("dropColumn", "dropColumns"):
            return [SchemaStep("remove", table, tuple(TableColumn(each.word) for each in call.arguments))]
        if call.name == "renameColumn":
            return [SchemaStep("rename column", table, (TableColumn(name),), call.argument(1).word)]
        if call.name == "timestamps":
            return [
                SchemaStep(
                    "add",
                    table,
                    (TableColumn("created_at", "timestamp"), TableColumn("updated_at", "timestamp")),
                )
            ]
        is_key = "primary" in links or call.name.endswith("ncrements")
        if call.name == "foreign":
            return [SchemaStep("reference", table, (TableColumn(name, "", False, target),))]
        is_column = (name or is_key) and not _NO_COLUMNS.fullmatch(call.name)
        return (
            [SchemaStep("add", table, (TableColumn(name or "id", call.name, is_key, target),))]
            if is_column
            else []
        )

    def read_accesses(self) -> None:
        for call in (
            self.code.calls(*_HANDLES, *_NAMING) if self.code.imports("knex", "kysely", "objection") else ()
        ):
            kind = _NAMING.get(call.name, "READS")
            chain = [*call.chain, *self.code.followers(call)]
            is_written = "oin" not in call.name and any(
                each.is_call and each.name in _WRITES for each in chain
            )
            table = call.argument(0).word.partition(" ")[0]
            self.touch(call.scope, "WRITES" if is_written else kind, table, call.expr.line)
