"""Active Record. Its tables come from `schema.rb` or the migrations, and its classes only map them."""

from inflection import camelize, singularize, tableize, underscore

from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.schema import is_migration
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity, Value

_WRITES = (
    "save create update destroy delete increment decrement toggle insert insert_all upsert upsert_all "
    "find_or_create_by create_or_find_by first_or_create update_attribute update_attributes"
).split()
_PLAIN_WRITES = (
    "update_all delete_all destroy_all delete_by destroy_by update_column update_columns touch touch_all"
).split()
_PLAIN_WRITES += "increment_counter decrement_counter update_counters".split()
_IN_MEMORY = ("increment", "decrement", "toggle")
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")


class ActiveRecord(OrmRules):
    reads = frozenset(
        "where find find_by find_by! find_each all first last order joins includes pluck exists? count "
        "find_or_initialize_by select limit".split()
    )
    writes = frozenset([*_WRITES, *(f"{each}!" for each in _WRITES), *_PLAIN_WRITES]) - set(_IN_MEMORY)

    def declare(self) -> None:
        code = self.code
        records = [each for each in code.classes if not each.owner and self._is_record(each)]
        concrete = [each for each in records if not self._is_abstract(each)]
        for entity in concrete:
            root = [each for each in code.ancestors(entity) if each in concrete][-1]
            self.add(entity, entity.name, self._assigned(entity, "table_name") or self._table(root, concrete))
        for entity in concrete:
            for call in (each for owner in code.ancestors(entity) for each in self._class_calls(owner)):
                name = call.argument(0).word
                if call.name in _ASSOCIATIONS:
                    target = call.option("class_name").word or camelize(
                        singularize(call.option("source").word or name)
                    )
                    self.models[entity].relations[name] = target, ""
                elif call.name == "scope":
                    self.models[entity].relations[name] = entity, ""

    def read_accesses(self) -> None:
        super().read_accesses()
        # Without arguments or a receiver, `save!` is a bare name.
        for name in self.code.mentions(*self.writes) if self.models else ():
            if (
                name.op == "name"
                and name.expr.want == "value"
                and not name.declarations
                and (model := self.subject(name))
            ):
                self.touch(name.scope, "WRITES", model.table, name.expr.line)
        self._link_class_methods()

    def _link_class_methods(self) -> None:
        """`team.tags.seed!` runs `Tag.seed!`, which only the association tells."""
        classes = [each.entity for each in self.models.values() if each.entity]
        names = {
            each.name for entity in classes for each in entity.unit.entities if each.kind == "function"
        } - {""}
        for call in self.code.calls(*names):
            owner = self.subject(call.receiver) if call.receiver and not call.target else None
            relation = owner.relations.get(call.receiver.name) if owner else None
            if relation and (model := self.related(relation[0])) and model.entity:
                members = self.code.evaluator.members.find(Value("type", model.entity), call.name, "call")
                for each in members or ():
                    if each.entity and each.entity.id and each.kind == "function":
                        self.found.access(call.scope, "CALLS", each.entity.id, call.expr.line)

    def special(self, term: Term) -> OrmModel | None:
        """`build_profile` and `create_profile` give the associated row, and `Current.user` the request's."""
        if term.is_call and term.receiver.name == "Current":
            return self.named(term.name)
        if term.is_call and term.name.startswith(("build_", "create_")) and (owner := self.subject(term)):
            relation = owner.relations.get(term.name.partition("_")[2].rstrip("!"))
            return self.related(relation[0]) if relation else None
        return None

    def carried_by(self, entity: Entity) -> OrmModel | None:
        """A concern stands for the one model that includes it."""
        if entity.definition.kind != "module":
            return None
        including = {
            each.table: each
            for each in self.models.values()
            if each.entity and entity in self.code.ancestors(each.entity)
        }
        by_folder = (
            self.named(entity.unit.folder.rpartition("/")[2]) if "models/" in entity.unit.folder else None
        )
        return next(iter(including.values())) if len(including) == 1 else by_folder

    def _class_calls(self, entity: Entity) -> list[Term]:
        """Those of its body, and of a concern's `included` block."""
        calls = self.code.calls_in(entity)
        blocks = [each.argument(-1).entity for each in calls if each.name == "included"]
        return calls + [each for block in blocks if block for each in self.code.calls_in(block)]

    def _is_record(self, entity: Entity) -> bool:
        return any(
            each.source in ("ActiveRecord::Base", "ApplicationRecord") for each in self.code.bases(entity)
        ) and not is_migration(entity.unit.path)

    def _is_abstract(self, entity: Entity) -> bool:
        return entity.name == "ApplicationRecord" or self._assigned(entity, "abstract_class") == "true"

    def _assigned(self, entity: Entity, name: str) -> str:
        """`self.table_name = "x"`."""
        assignments = [each for each in self.code.terms(entity.unit, "keyword") if each.expr.text == name]
        return next((each.part(0).word for each in assignments if each.scope is entity), "")

    def _table(self, entity: Entity, concrete: list[Entity]) -> str:
        if stated := self._assigned(entity, "table_name"):
            return stated
        *outer, _ = entity.definition.id.split(".")
        holder = next((each for each in concrete if outer and each.name == outer[-1]), None)
        prefixes = [
            each
            for each in self.code.classes
            if outer and each.name == outer[-1] and self.code.inner(each, "table_name_prefix")
        ]
        prefix = f"{underscore(outer[-1])}_" if holder or prefixes else ""
        return prefix + tableize(entity.name)
