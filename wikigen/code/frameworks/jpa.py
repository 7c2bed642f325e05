"""JPA, with Spring Data's repositories and Spring Boot's way of naming."""

import re

from inflection import underscore

from wikigen.code.application.codebase import extent_of
from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model.application import TableColumn

_WRITING = re.compile(r"(save|delete|remove|insert|update|persist|merge)([A-Z]|$)")
_READING = re.compile(r"(find|get|read|query|search|stream|count|exists)([A-Z]|$)")
_COLLECTING = ("add", "addAll", "remove", "removeIf", "clear")
_UNSTORED = re.compile(rb"\b(static|transient) [\w\s.,<>?\[\]]*$")
_JPQL = re.compile(r"\b(update|delete\s+from|from|join)\s+(\w+)", re.IGNORECASE)


class Jpa(OrmRules):
    reads_argument = frozenset({"find", "getReference"})
    writes_argument = frozenset({"persist", "merge", "remove", "saveOrUpdate"})

    def is_session(self, receiver: Term) -> bool:
        return any(each.name in ("EntityManager", "Session") for each in receiver.declared_types)

    def declare(self) -> None:
        entities = [entity for entity, _ in self.code.annotated("Entity") if entity.kind == "class"]
        for entity in entities:
            self.add(entity, entity.name, self._table(entity, entities))
        for entity in entities:
            self.found.schema.declare(self.models[entity].table, extent_of(entity), self._columns(entity))

    def _table(self, entity: Entity, entities: list[Entity]) -> str:
        code = self.code
        root = [each for each in code.ancestors(entity) if each in entities][-1]
        strategy = code.annotation(root, "Inheritance").option("strategy").name
        stored = entity if strategy in ("JOINED", "TABLE_PER_CLASS") else root
        named = (
            code.annotation(stored, "Table").option("name").word
            or code.annotation(stored, "Entity").option("name").word
        )
        return self._spelt(named or stored.name)

    def _spelt(self, name: str) -> str:
        return (underscore(name) if self.code.imports("org.springframework") else name).strip('"`\\')

    def _columns(self, entity: Entity) -> list[TableColumn]:
        code, model, columns = self.code, self.models[entity], []
        for owner in reversed(code.ancestors(entity)):
            for name, binding in code.fields(owner):
                marks = {each.name: each for each in code.annotations(owner, binding)}
                written = code.term(owner.unit, binding.type)
                named = next(
                    (marks[each].option("name").word for each in ("Column", "JoinColumn") if each in marks),
                    "",
                )
                if "Transient" in marks or _UNSTORED.search(
                    code.source_bytes(owner.unit)[max(0, binding.start - 200) : binding.start]
                ):
                    continue
                if many := next(
                    filter(None, map(marks.get, ("ManyToMany", "OneToMany", "ElementCollection"))), None
                ):
                    self._join(entity, name, many, marks, self.of_type(written))
                elif one := marks.get("ManyToOne") or marks.get("OneToOne"):
                    target = self.of_type(written)
                    if not one.option("mappedBy"):
                        columns.append(
                            TableColumn(
                                self._spelt(named or f"{name}_id"), "", False, target.table if target else ""
                            )
                        )
                elif self.models.get(owner, model).table == model.table or "Id" in marks:
                    columns.append(TableColumn(self._spelt(named or name), written.source, "Id" in marks))
        return columns

    def _join(
        self, entity: Entity, name: str, mark: Term, marks: dict[str, Term], target: OrmModel | None
    ) -> None:
        if mark.option("mappedBy") or "JoinColumn" in marks:
            return
        model, stated = (
            self.models[entity],
            marks.get("JoinTable") or marks.get("CollectionTable") or mark.nothing,
        )
        table = stated.option("name").word or f"{model.table if target else entity.name}_{name}"
        keys = []
        for option, default, other in (
            ("joinColumns", entity.name, model),
            ("inverseJoinColumns", name, target),
        ):
            named = next((each.option("name").word for each in stated.option(option).items), "")
            if other:
                keys.append(TableColumn(self._spelt(named or f"{default}_id"), "", False, other.table))
        model.relations[name] = "", self._spelt(table)
        self.found.schema.declare(self._spelt(table), mark.location, keys)

    def read_accesses(self) -> None:
        super().read_accesses()
        for call in (
            (each for unit in self.code.units for each in self.code.terms(unit, "call", "member"))
            if self.models
            else ()
        ):
            kind = "WRITES" if _WRITING.match(call.name) else "READS" if _READING.match(call.name) else ""
            if kind and (call.is_call or "::" in call.source) and (model := self._stored_by(call.receiver)):
                self.touch(call.scope, kind, model.table, call.expr.line)
        for method in self._transactional():
            self._changed_rows(method)
        for query in self.code.calls("Query", "createQuery"):
            scope = self.code.decorated_by(query) or query.scope
            for verb, name in _JPQL.findall(query.argument(0, "value").text):
                if (model := self.named(name)) and name[0].isupper():
                    self.touch(
                        scope,
                        "READS" if verb.lower() in ("from", "join") else "WRITES",
                        model.table,
                        query.expr.line,
                    )

    def _transactional(self) -> list[Entity]:
        marked = [
            each
            for each, mark in self.code.annotated("Transactional")
            if mark.option("readOnly").word != "true"
        ]
        saving = [each.scope.holder for each in self.code.calls("save", "saveAndFlush", "persist")]
        methods = [
            method
            for each in marked
            for method in (self.code.methods(each) if each.kind == "class" else [each])
        ]
        return list(dict.fromkeys(methods + saving)) if self.models else []

    def _changed_rows(self, method: Entity) -> None:
        """A setter's change is stored when the transaction ends, with no further call."""
        for call in self.code.calls_in(method):
            accessor = call.receiver if call.name in _COLLECTING else call
            owner = (
                self.model_of(accessor.receiver)
                if accessor.name.startswith("get" if accessor is not call else "set")
                else None
            )
            joining = (
                owner.relations.get(accessor.name[3:4].lower() + accessor.name[4:], ("", ""))[1]
                if owner
                else ""
            )
            if owner and (joining or accessor is call):
                self.touch(method, "WRITES", joining or owner.table, call.expr.line)

    def _stored_by(self, receiver: Term) -> OrmModel | None:
        """The model of a Spring Data repository."""
        interfaces = [
            each.entity
            for each in receiver.values
            if each.entity and each.entity.definition.kind == "interface"
        ]
        return next(filter(None, map(self.carried_by, interfaces)), None)
