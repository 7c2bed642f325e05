"""Sequelize."""

from functools import cached_property

from inflection import pluralize, underscore

from wikigen.code.application.codebase import extent_of
from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.schema import is_migration
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model.application import Location, TableColumn


class Sequelize(OrmRules):
    reads = frozenset("findAll findOne findByPk findById findAndCountAll count max min sum reload".split())
    writes = frozenset(
        "create bulkCreate update upsert destroy save findOrCreate increment decrement restore".split()
    )

    def declare(self) -> None:
        code = self.code
        if not code.imports("sequelize", "@sequelize/") and not any(
            each.receiver.name == "sequelize" for each in code.calls("define")
        ):
            return
        for call in code.calls("define"):
            if call.argument(0).word and call.argument(1).fields and not is_migration(call.unit.path):
                self._define(
                    call.site,
                    call.argument(0).word,
                    call.argument(1).fields,
                    call.argument(2).fields,
                    call.location,
                )
        for call in code.calls("init"):
            entity = call.receiver.entity or (
                call.scope.holder.home if call.receiver.op in ("self", "super") else None
            )
            if entity and code.extends(entity, "Model"):
                options = call.argument(1).fields
                name = options.get("modelName", call.nothing).word or entity.name
                self._define(entity, name, call.argument(0).fields, options, extent_of(entity))
        for entity, mark in code.annotated("Table"):
            marked = {
                name: code.annotation(entity, "Column", of=binding) for name, binding in code.fields(entity)
            }
            fields = {name: each.argument(0) for name, each in marked.items() if each}
            self._define(entity, entity.name, fields, mark.options, extent_of(entity))
        for call in code.calls("belongsTo", "hasMany", "hasOne", "belongsToMany"):
            self._associate(call)

    def special(self, term: Term) -> OrmModel | None:
        """Models are mostly taken from an object that a loop fills, as `models.User`."""
        is_class = term.op in ("name", "member") and term.name[:1].isupper() and not term.entity
        return self.named(term.name) if is_class and "." not in term.outside else None

    @cached_property
    def _defaults(self) -> dict[str, Term]:
        """The `define` option of the connection holds for every model."""
        given = (each.fields for call in self.code.calls("Sequelize") for each in call.arguments)
        return next((each["define"].fields for each in given if "define" in each), {})

    def _define(
        self, key: object, name: str, fields: dict[str, Term], options: dict[str, Term], location: Location
    ) -> None:
        said = {option: value.word for option, value in (self._defaults | options).items()}
        spelt = underscore if said.get("underscored") == "true" else str
        table = said.get("tableName") or (
            name if said.get("freezeTableName") == "true" else spelt(pluralize(name))
        )
        columns = [column_of(spelt(field), value) for field, value in fields.items()]
        columns = (
            columns
            if any(each.is_key for each in columns)
            else [TableColumn("id", "INTEGER", True), *columns]
        )
        stamps = ["createdAt", "updatedAt", *(["deletedAt"] if said.get("paranoid") == "true" else [])]
        for stamp in stamps if said.get("timestamps") != "false" else ():
            if (stated := said.get(stamp, "")) != "false":
                columns.append(TableColumn(spelt(stamp if stated in ("", "true") else stated), "DATE"))
        self.add(key, name, table)
        stored = [each for each in columns if each.type != "VIRTUAL"]
        self.found.schema.declare(table, location, stored, is_exact=True)

    def _associate(self, call: Term) -> None:
        own, other = self._declared(call.receiver), self._declared(call.argument(0))
        key = call.option("foreignKey")
        name = key.word or key.fields.get("name", key.nothing).word
        if self._defaults.get("underscored", key.nothing).word == "true":
            name = underscore(name)
        if own and other and call.name == "belongsToMany":
            through = call.option("through")
            if not self._declared(through) and through.word:
                self.found.schema.declare(
                    through.word, call.location, [TableColumn(name, "", True, own.table)] if name else []
                )
        elif own and other and name:
            holder, target = (own, other) if call.name == "belongsTo" else (other, own)
            self.found.schema.declare(
                holder.table, call.location, [TableColumn(name, "", False, target.table)]
            )

    def _declared(self, term: Term) -> OrmModel | None:
        home: Entity | None = term.scope.holder.home if term.op == "self" else None
        return self.models.get(home) or self.named(term.name or term.word)


def column_of(name: str, given: Term) -> TableColumn:
    fields = given.fields
    references = fields.get("references", given.nothing).fields.get("model", given.nothing).word
    is_key = fields.get("primaryKey", given.nothing).word == "true"
    return TableColumn(
        fields.get("field", given.nothing).word or name, fields.get("type", given).name, is_key, references
    )
