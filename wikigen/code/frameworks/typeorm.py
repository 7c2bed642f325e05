"""TypeORM."""

from inflection import camelize, underscore

from wikigen.code.application.codebase import extent_of
from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model.application import TableColumn

_RELATIONS = ("ManyToOne", "OneToOne", "OneToMany", "ManyToMany")
_WRITES = "save insert update upsert delete remove softDelete softRemove restore increment decrement".split()
_READS = (
    "find findBy findOne findOneBy findOneOrFail findOneByOrFail findAndCount findByIds count countBy".split()
)


class TypeOrm(OrmRules):
    reads = frozenset([*_READS, "exists", "existsBy", "createQueryBuilder"])
    writes = frozenset(_WRITES)
    reads_argument = frozenset([*_READS, "createQueryBuilder"])
    writes_argument = frozenset([*_WRITES, "into"])

    def is_session(self, receiver: Term) -> bool:
        names = [each.name.lower() for each in receiver.chain]
        return any(
            name.endswith(("manager", "querybuilder")) or name in ("em", "tx", "trx") for name in names
        )

    def declare(self) -> None:
        entities = [pair for pair in self.code.annotated("Entity") if pair[1].outside.startswith("typeorm")]
        for entity, mark in entities:
            self.add(
                entity,
                entity.name,
                mark.option("name").word or mark.argument(0).word or underscore(entity.name),
            )
        for entity, _ in entities:
            self.found.schema.declare(self.models[entity].table, extent_of(entity), self._columns(entity))

    def _columns(self, entity: Entity) -> list[TableColumn]:
        code, model, columns = self.code, self.models[entity], []
        for owner in reversed(code.ancestors(entity)):
            for name, binding in code.fields(owner):
                marks = {each.name: each for each in code.annotations(owner, binding)}
                written = code.term(owner.unit, binding.type)
                if relation := next((marks[each] for each in _RELATIONS if each in marks), None):
                    target = self._target(relation, written)
                    model.relations[name] = target.entity or "" if target else "", ""
                    if target and "JoinTable" in marks:
                        self._join(model, name, target, marks["JoinTable"])
                    elif relation.name == "ManyToOne" or (
                        relation.name == "OneToOne" and "JoinColumn" in marks
                    ):
                        key = marks.get("JoinColumn", relation.nothing).option("name").word or f"{name}Id"
                        columns.append(TableColumn(key, "", False, target.table if target else ""))
                elif mark := next((each for key, each in marks.items() if key.endswith("Column")), None):
                    stated = (
                        mark.option("type").word
                        or mark.argument(0).word
                        or owner.unit.text.split("\n")[binding.line - 1]
                        .rpartition(": ")[2]
                        .partition(" ")[0]
                        .strip(";")
                    )
                    columns.append(
                        TableColumn(mark.option("name").word or name, stated, mark.name.startswith("Primary"))
                    )
        return columns

    def _target(self, relation: Term, written: Term) -> OrmModel | None:
        """`() => User`."""
        function = relation.argument(0).entity
        results = [relation.at(each).entity for each in function.definition.returns] if function else []
        return next((self.models[each] for each in results if each in self.models), None) or self.of_type(
            written
        )

    def _join(self, model: OrmModel, name: str, target: OrmModel, mark: Term) -> None:
        table = mark.option("name").word or f"{model.table}_{underscore(name)}_{target.table}"
        keys = [
            TableColumn(camelize(each.table, False) + "Id", "", True, each.table) for each in (model, target)
        ]
        self.found.schema.declare(table, mark.location, keys)
