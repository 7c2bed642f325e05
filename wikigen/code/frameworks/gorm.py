"""GORM."""

import re
from collections.abc import Iterator

from inflection import pluralize, underscore

from wikigen.code.application.codebase import extent_of, tag_of
from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.schema import is_migration
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model.application import Location, TableColumn

_WRITES = "Create CreateInBatches Save Update Updates UpdateColumn UpdateColumns Delete FirstOrCreate".split()
_READS = "Find First Last Take Scan Count Pluck Rows FindInBatches".split()
_BUILT_IN = [
    TableColumn("id", "uint", True),
    *(TableColumn(f"{each}_at", "time") for each in ("created", "updated", "deleted")),
]
_BASE_NAMES = ("model", "base", "basemodel", "entity", "baseentity", "commonmodel")
_MAX_EMBEDDING = 4


class Gorm(OrmRules):
    reads = reads_argument = frozenset(_READS)
    writes = writes_argument = frozenset(_WRITES)
    links = frozenset({"Append", "Replace", "Clear", "Delete"})

    def declare(self) -> None:
        code = self.code
        if not code.imports("gorm.io/", "github.com/jinzhu/gorm"):
            return
        is_singular = any(code.calls("SingularTable")) or any(
            "SingularTable:" in unit.text for unit in code.units
        )
        for entity in self._structs():
            naming = code.member(entity, "TableName")
            stated = (
                [code.term(naming.unit, each).word for each in naming.definition.returns] if naming else []
            )
            name = underscore(entity.name)
            self.add(
                entity, entity.name, next(filter(None, stated), name if is_singular else pluralize(name))
            )
        for key, model in self.models.items():
            if isinstance(key, Entity):
                self.found.schema.declare(
                    model.table, extent_of(key), list(self._columns(model, key, _MAX_EMBEDDING))
                )

    def _structs(self) -> list[Entity]:
        """Those that are migrated or say that they are models. Tags alone may mark a query's result."""
        code = self.code
        given = [
            each
            for call in code.calls("AutoMigrate", "CreateTable")
            for one in call.arguments
            for each in _listed(one)
        ]
        migrated = {value.entity for each in given for value in each.values if value.entity}
        embedded = {base.entity for each in code.classes for base in code.bases(each)}
        named = {each for each in code.classes if "TableName" in (each.attached or {})}
        keyed = {each for each in code.classes if each.parent is each.unit.top and self._has_key(each)}
        # A struct that embeds a model is a view of its rows. One that others embed may be only their base.
        own = {each for each in keyed - embedded if not migrated.intersection(code.ancestors(each))}
        own |= {each for each in keyed & embedded if each.name.lower() not in _BASE_NAMES and not migrated}
        own -= {each for each in own if own.intersection(code.ancestors(each)[1:])}
        return [
            each
            for each in code.classes
            if each in migrated | named or (each in own and not is_migration(each.unit.path))
        ]

    def _has_key(self, entity: Entity) -> bool:
        tags = [
            self._tag(owner, name)
            for owner in self.code.ancestors(entity)
            for name, _ in self.code.fields(owner)
        ]
        return self.code.extends(entity, "Model") or any(
            "primarykey" in each or "primary_key" in each for each in tags
        )

    def _tag(self, owner: Entity, name: str) -> dict[str, str]:
        tags = self.code.annotations(owner, owner.scope.bindings[name][0])
        pairs = [each.partition(":") for tag in tags for each in tag_of(tag, "gorm").split(";")]
        return {key.strip().lower(): value for key, _, value in pairs}

    def _columns(self, model: OrmModel, owner: Entity, depth: int) -> Iterator[TableColumn]:
        bases = {self.code.term(owner.unit, each).name for each in owner.scope.bases}
        for name, binding in self.code.fields(owner) if depth else ():
            tag, written = self._tag(owner, name), self.code.term(owner.unit, binding.type)
            if "-" in tag or not name[:1].isupper():
                continue
            if name in bases or "embedded" in tag:
                yield from self._columns(model, written.entity, depth - 1) if written.entity else _BUILT_IN
            elif other := self.of_type(written):
                model.relations[name] = other.entity or "", tag.get("many2many", "")
                if "many2many" in tag:
                    keys = [
                        TableColumn(
                            f"{underscore(each.entity.name if each.entity else each.table)}_id",
                            "",
                            True,
                            each.table,
                        )
                        for each in (model, other)
                    ]
                    self.found.schema.declare(
                        tag["many2many"], Location(owner.unit.path, binding.line, binding.line), keys
                    )
            else:
                is_key = name == "ID" or "primarykey" in tag or "primary_key" in tag
                yield TableColumn(
                    tag.get("column") or underscore(name),
                    tag.get("type") or written.source,
                    is_key,
                    self._referenced(owner, name),
                )

    def _referenced(self, owner: Entity, name: str) -> str:
        """`AuthorID` beside a field `Author`, or `UserID` where there is a model `User`."""
        stem = re.sub("I[Dd]$", "", name)
        beside = owner.scope.bindings.get(stem) if stem != name else None
        model = (
            self.of_type(self.code.term(owner.unit, beside[0].type))
            if beside
            else self.named(stem)
            if stem != name
            else None
        )
        return model.table if model else ""

    def subject(self, call: Term) -> OrmModel | None:
        """`db.Model(&User{})` or `db.Table("users")` earlier in the chain."""
        for link in (link for each in call.chain[-1].origins(False) for link in (*call.chain, *each.chain)):
            if link.is_call and link.name == "Model":
                return self.model_of(link.argument(0))
            if link.is_call and link.name == "Table":
                return OrmModel(link.argument(0).word.partition(" ")[0])
        return None

    def join_table(self, relation: Term) -> str:
        owner = self.subject(relation) if relation.name == "Association" else None
        return owner.relations.get(relation.argument(0).word, ("", ""))[1] if owner else ""

    def is_row(self, entity: Entity) -> bool:
        return False


def _listed(argument: Term) -> list[Term]:
    """`AutoMigrate(&A{}, &B{})`, or the elements of a slice that is spread or looped over."""
    origins = [each.part(0).part(0) if each.op == "item" else each for each in argument.origins()]
    slices = [
        each
        for origin in origins
        for each in origin.origins()
        if each.op == "instance" and each.part(0).op == "generic"
    ]
    return [argument, *origins, *(part for each in slices for part in each.parts[1:])]
