"""Entity Framework Core."""

import re

from wikigen.code.application.codebase import extent_of
from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.schema import SchemaStep, is_migration
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model.application import TableColumn

_WRITES = (
    "Add AddRange Update UpdateRange Remove RemoveRange Delete DeleteRange ExecuteDelete ExecuteUpdate"
).split()
_READS = (
    "Find First FirstOrDefault Single SingleOrDefault Where Any Count ToList Include Select List GetById"
).split()
_STORE = re.compile(r"(?i)(context|db|repo|repository)$")


def _with_async(names: list[str]) -> frozenset[str]:
    return frozenset([*names, *(f"{each}Async" for each in names)])


class EntityFramework(OrmRules):
    reads = _with_async(_READS)
    writes = writes_argument = _with_async(_WRITES)
    has_repositories = True
    commits = ("SaveChanges", "SaveChangesAsync")

    def is_session(self, receiver: Term) -> bool:
        return bool(_STORE.search(receiver.name))

    def subject(self, call: Term) -> OrmModel | None:
        """A list of rows has `Add` and `Where` too, so the chain must start at a set or a repository."""
        for link in call.chain[1:]:
            types = [
                *link.declared_types,
                *(self.code.term(each.unit, each.definition.type) for each in self._properties(link)),
            ]
            stores = [each for each in types if re.search("DbSet|Repository", each.name)]
            if model := next(
                filter(None, map(self.of_type, stores + (link.type_arguments if link.name == "Set" else []))),
                None,
            ):
                return model
        return None

    def _properties(self, term: Term) -> list[Entity]:
        getter = term.unit.accessors.get(term.index) if term.values else None
        return [getter] if getter else []

    def declare(self) -> None:
        code, sets = self.code, {}
        for context in (
            each for each in code.classes if any(base.name.endswith("DbContext") for base in code.bases(each))
        ):
            typed = [(name, binding.type) for name, binding in code.fields(context)]
            typed += [(each.name, each.definition.type) for each in code.methods(context) if each.has("get")]
            for name, index in typed:
                written = code.term(context.unit, index)
                if written.name == "DbSet" and (entity := written.part(1).entity):
                    sets[entity] = name
        for call in code.calls("ToTable"):
            if (
                not is_migration(call.unit.path)
                and (entity := self._configured(call))
                and call.argument(0).word
            ):
                sets[entity] = call.argument(0).word
        for entity, name in sets.items():
            self.add(entity, entity.name, code.annotation(entity, "Table").argument(0).word or name)
        for entity in sets:
            self.found.schema.declare(self.models[entity].table, extent_of(entity), self._columns(entity))
        for call in code.calls(
            "CreateTable", "DropTable", "RenameTable", "AddColumn", "DropColumn", "RenameColumn"
        ):
            if call.scope.holder.name == "Up":
                self.found.schema.step(self._step(call), call.location)

    def _configured(self, call: Term) -> Entity | None:
        """The `T` of `Entity<T>()` or of `EntityTypeBuilder<T>`."""
        around = self.code.passed_in(call.scope.parent or call.scope) or self.code.passed_in(call.scope)
        written = [*call.chain, *call.chain[-1].declared_types, around]
        return next((each.entity for link in written for each in link.type_arguments if each.entity), None)

    def _columns(self, entity: Entity) -> list[TableColumn]:
        columns = []
        for owner in reversed(self.code.ancestors(entity)):
            for name, binding in self.code.fields(owner):
                written, marks = (
                    self.code.term(owner.unit, binding.type),
                    {m.name: m for m in self.code.annotations(owner, binding)},
                )
                if (
                    name[:1].isupper()
                    and "NotMapped" not in marks
                    and not self.of_type(written)
                    and not written.type_arguments
                ):
                    other = self.named(name.removesuffix("Id")) if name.endswith("Id") else None
                    is_key = name in ("Id", f"{entity.name}Id") or "Key" in marks
                    named = marks["Column"].argument(0).word if "Column" in marks else ""
                    columns.append(
                        TableColumn(
                            named or name, written.source, is_key, other.table if other and not is_key else ""
                        )
                    )
        return columns

    def _step(self, call: Term) -> SchemaStep:
        name, table, new_name = (call.option(each).word for each in ("name", "table", "newName"))
        if call.name == "CreateTable":
            made = re.findall(r"(\w+) = table\.Column<([^>]+)>", call.source)
            keys = dict(
                re.findall(
                    r'column: x => x\.(\w+),\s*(?:principalSchema: "\w+",\s*)?principalTable: "(\w+)"',
                    call.source,
                )
            )
            return SchemaStep(
                "create",
                name,
                tuple(TableColumn(each, kind, each == "Id", keys.get(each, "")) for each, kind in made),
            )
        if call.name.endswith("Table"):
            return (
                SchemaStep("drop", name)
                if call.name == "DropTable"
                else SchemaStep("rename", name, new_name=new_name or name)
            )
        column = (TableColumn(name, "".join(each.source for each in call.type_arguments)),)
        return SchemaStep(
            "add" if call.name == "AddColumn" else "rename column" if new_name else "remove",
            table,
            column,
            new_name,
        )
