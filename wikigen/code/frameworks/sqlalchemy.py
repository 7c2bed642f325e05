"""SQLAlchemy, with Flask-SQLAlchemy and SQLModel."""

import re
from dataclasses import replace

from inflection import underscore

from wikigen.code.application.codebase import extent_of
from wikigen.code.application.handlers import label_of
from wikigen.code.application.models import OrmRules
from wikigen.code.application.schema import is_migration
from wikigen.code.application.terms import Term
from wikigen.code.facts import Binding
from wikigen.code.link.program import Entity
from wikigen.model.application import TableColumn

_COLUMNS = ("Column", "mapped_column")
_SESSION = re.compile(r"(?i)session|^(db|s|sa|sqlalchemy|sql|conn|connection|tx)$")


class SqlAlchemy(OrmRules):
    reads = frozenset(
        "filter filter_by get get_or_404 all first one one_or_none count select paginate".split()
    )
    writes = frozenset({"update", "delete", "insert", "create", "save"})
    reads_argument = frozenset({"query", "select", "get", "get_or_404", "join", "outerjoin", "select_from"})
    writes_argument = frozenset(
        "add add_all merge delete insert update bulk_save_objects "
        "bulk_insert_mappings bulk_update_mappings".split()
    )
    links = frozenset({"append", "remove", "add", "extend", "clear"})
    queries = ("query", "__table__")
    commits = ("commit", "flush")

    def is_session(self, receiver: Term) -> bool:
        return (
            not receiver
            or bool(_SESSION.search(receiver.name))
            or any(each.name in ("query", "select") for each in receiver.chain)
        )

    def declare(self) -> None:
        code = self.code
        if not code.imports("sqlalchemy", "flask_sqlalchemy", "sqlmodel"):
            return
        for call in code.calls("Table"):
            if (
                call.argument(0).word
                and call.scope.holder.kind != "function"
                and not is_migration(call.unit.path)
            ):
                self.add(call.site, call.argument(0).word, call.argument(0).word)
                columns = [column_of(each, "") for each in call.arguments if each.name in _COLUMNS]
                self.found.schema.declare(call.argument(0).word, call.location, columns)
        classes = [
            (each, table)
            for each in code.classes
            if not is_migration(each.unit.path) and (table := self._table(each))
        ]
        for entity, table in classes:
            self.add(entity, entity.name, table)
        for entity, table in sorted(classes, key=lambda pair: len(code.ancestors(pair[0]))):
            self.found.schema.declare(table, extent_of(entity), self._columns(entity))

    def _table(self, entity: Entity) -> str:
        code, own = self.code, self.code.field(entity, "__tablename__", inherited=False)
        is_model = "table=True" in entity.definition.signature.replace(" ", "")
        if code.field(entity, "__abstract__", inherited=False).word == "True":
            return ""
        if own.word or is_model:
            return own.word or entity.name.lower()
        written = [base for base in code.bases(entity) if not base.entity]
        is_flask = any(base.name == "Model" and not base.outside.startswith("django") for base in written)
        naming = self._naming(entity)
        if not (is_flask or naming):
            # A subclass without a table of its own is stored in its parent's.
            return next(
                filter(None, (self._table(each) for each in code.ancestors(entity)[1:2] if written)), ""
            )
        is_mapped = is_flask or any(base.name != "object" for base in written) or naming is not entity
        has_key = any(each.is_key for owner in code.ancestors(entity) for each in self._own_columns(owner))
        parent = next(filter(None, map(self._table, code.ancestors(entity)[1:2])), "")
        if parent and not any(each.is_key for each in self._own_columns(entity)):
            return parent
        if not (is_mapped and has_key and (is_flask or self._is_leaf_of(entity, naming))):
            return ""
        return (
            entity.name.lower()
            if naming and "__name__.lower()" in naming.unit.text
            else underscore(entity.name)
        )

    def _naming(self, entity: Entity) -> Entity | None:
        """The base whose `__tablename__` is a function that makes the name from the class's."""
        made = [
            each
            for base in self.code.bases(entity)
            for each in base.origins()
            if each.name == "declarative_base"
        ]
        bases = [*self.code.ancestors(entity), *filter(None, (each.option("cls").entity for each in made))]
        return next((each for each in bases if self.code.inner(each, "__tablename__")), None)

    def _is_leaf_of(self, entity: Entity, naming: Entity | None) -> bool:
        """Whether the class is mapped, and no mere mixin or base."""
        origins = [each.name for base in self.code.bases(entity) for each in base.origins()]
        is_declarative = "declarative_base" in origins or "DeclarativeBase" in origins
        is_base = any(
            self.code.term(entity.unit, each).name == "DeclarativeBase" for each in entity.scope.bases
        )
        return (
            entity is not naming
            and not is_base
            and (is_declarative or bool(naming and naming.definition.decorators))
        )

    def _columns(self, entity: Entity) -> list[TableColumn]:
        model, columns = self.models[entity], []
        for owner in reversed(self.code.ancestors(entity)):
            if owner not in self.models or self.models[owner].table == model.table:
                columns += self._own_columns(owner)
            for name, binding in self.code.fields(owner):
                field = self.code.term(owner.unit, binding.value)
                if field.name.lower() == "relationship":
                    self._relate(entity, name, field, self.code.term(owner.unit, binding.type))
        return columns

    def _own_columns(self, owner: Entity) -> list[TableColumn]:
        is_model = self.code.extends(owner, "SQLModel")
        found = (self._column(owner, name, binding, is_model) for name, binding in self.code.fields(owner))
        return [each for each in found if each]

    def _column(self, owner: Entity, name: str, binding: Binding, is_model: bool) -> TableColumn | None:
        field, written = self.code.term(owner.unit, binding.value), self.code.term(owner.unit, binding.type)
        is_annotated = written.name == "Mapped" or (is_model and bool(written))
        if field.name not in _COLUMNS and not (is_annotated and field.name.lower() != "relationship"):
            return None
        written = written.part(1) if written.name == "Mapped" else written
        # `Annotated[int, Field(...)]`, perhaps under another name, holds both the type and the column.
        if annotated := next((each for each in written.origins(False) if each.name == "Annotated"), None):
            stated = [each for each in annotated.parts[2:] if each.name in (*_COLUMNS, "Field")]
            written, field = annotated.part(1), field if field.is_call or not stated else stated[0]
        is_column = field.name in (*_COLUMNS, "Field")
        column = column_of(field.option("sa_column") or field if is_column else field.nothing, name)
        return replace(column, type=column.type or " ".join(written.source.split()))

    def _relate(self, entity: Entity, name: str, field: Term, written: Term) -> None:
        given, typed = field.argument(0), self.of_type(written)
        target = given.entity or given.word or (typed.entity if typed else None) or ""
        through = field.option("secondary", "link_model")
        joining = next(
            (self.models[each.site].table for each in through.origins() if each.site in self.models), ""
        )
        joining = joining or through.word or self.table_of(through.entity or "")
        self.models[entity].relations[name] = target, joining
        back = field.option("backref")
        if (other := self.related(target)) and back:
            other.relations[back.word or back.argument(0).word] = entity, joining


def column_of(call: Term, name: str) -> TableColumn:
    """`Column("name", Integer, ForeignKey("users.id"))`, as models and Alembic write it."""
    given = call.arguments
    key = next((each.argument(0) for each in given if each.name == "ForeignKey"), call.option("foreign_key"))
    typed = [each for each in given if each.name and each.name != "ForeignKey"]
    # The argument of SQLModel's `Field` is a default.
    written = typed[0] if typed and call.name != "Field" else call.nothing
    # The key is `"users.id"`, or the column itself as in `User.id`.
    target = key.word.rpartition(".")[0].rpartition(".")[2] or _table_named(key.receiver)
    type_name = re.sub(r"^(\w+\.)+", "", label_of(written)) if written else ""
    own = call.argument(0).word if call.argument(0).op == "literal" else call.option("name").word
    return TableColumn(
        (own if call.name in _COLUMNS else "") or name,
        type_name,
        call.option("primary_key").word == "True",
        target,
    )


def _table_named(model: Term) -> str:
    bindings = model.entity.scope.bindings.get("__tablename__") if model.entity else None
    return (
        Term(model.tracer, model.entity.unit, bindings[0].value).word
        if model.entity and bindings
        else underscore(model.name)
    )
