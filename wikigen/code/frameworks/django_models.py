"""Django's models, and the forms, serializers and generic views that save them."""

import re

from wikigen.code.application.codebase import Codebase, extent_of
from wikigen.code.application.models import OrmModel, OrmRules, word_of
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity
from wikigen.model.application import TableColumn

_KEYS = ("ForeignKey", "OneToOneField", "TreeForeignKey", "ParentalKey")
_BASES = "Model AbstractUser AbstractBaseUser TimeStampedModel MPTTModel PolymorphicModel MP_Node".split()
_WRITING_VIEWS = (
    "CreateView UpdateView DeleteView ModelViewSet CreateModelMixin UpdateModelMixin DestroyModelMixin "
    "CreateAPIView UpdateAPIView DestroyAPIView ListCreateAPIView RetrieveUpdateAPIView "
    "RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView"
).split()
_WRITES = "save create update delete get_or_create update_or_create bulk_create bulk_update".split()
_READS = (
    "get filter exclude all first last count exists values values_list aggregate annotate order_by".split()
)
_READS += "select_related prefetch_related latest earliest only in_bulk refresh_from_db".split()


class DjangoModels(OrmRules):
    reads = frozenset([*_READS, *(f"a{each}" for each in _READS)])
    writes = frozenset([*_WRITES, *(f"a{each}" for each in _WRITES), "create_user", "create_superuser"])
    reads_argument = frozenset({"get_object_or_404", "get_list_or_404"})
    links = frozenset({"add", "remove", "set", "clear"})
    queries = ("objects", "_default_manager")

    def declare(self) -> None:
        code = self.code
        classes = [each for each in code.classes if self._is_model(each)] if code.imports("django") else []
        concrete = [each for each in classes if self._meta(each, "abstract").word != "True"]
        for entity in concrete:
            stored = next(each for each in code.ancestors(entity) if self._meta(each, "proxy").word != "True")
            self.add(entity, entity.name, self._table(stored))
        for entity in concrete:
            if self._meta(entity, "proxy").word != "True":
                self.found.schema.declare(self.models[entity].table, extent_of(entity), self._columns(entity))

    def read_accesses(self) -> None:
        super().read_accesses()
        for view in self.code.classes if self.models else ():
            is_view = any(base.name.endswith(("View", "ViewSet")) for base in self.code.bases(view))
            if is_view and (model := self._of_view(view)):
                kind = "WRITES" if self.code.extends(view, *_WRITING_VIEWS) else "READS"
                self.touch(view, kind, model.table, view.definition.start)

    def special(self, term: Term) -> OrmModel | None:
        if term.name == "get_user_model" or (term.name == "user" and term.receiver.name == "request"):
            return self._user()
        if term.name in (
            "get_object",
            "object",
            "get_queryset",
            "instance",
            "get_serializer",
            "form",
            "serializer",
        ):
            home = term.scope.holder.home
            is_own = term.receiver.name == "self" or term.receiver.op == "super" or self.code.parameter(term)
            return (self._of_view(home) or self.carried_by(home)) if home and is_own else None
        return None

    def carried_by(self, entity: Entity) -> OrmModel | None:
        meta = self.code.member(entity, "Meta")
        return self.models.get(self.code.field(meta, "model").entity) if meta else None

    def _of_view(self, view: Entity) -> OrmModel | None:
        named = (
            self.code.field(view, name) for name in ("model", "queryset", "form_class", "serializer_class")
        )
        return next(filter(None, map(self.model_of, named)), None)

    def _user(self) -> OrmModel | None:
        settings = (self.code.field(unit.top, "AUTH_USER_MODEL").word for unit in self.code.units)
        return self.named(next(filter(None, settings), "User"))

    def _is_model(self, entity: Entity) -> bool:
        bases = [each for each in self.code.bases(entity) if each.name in _BASES and not each.entity]
        return any(
            not each.outside.startswith(("flask", "pydantic", "peewee")) for each in bases if each.outside
        )

    def _meta(self, entity: Entity, name: str) -> Term:
        meta = self.code.inner(entity, "Meta")
        return self.code.field(meta or entity, name if meta else "", inherited=False)

    def _table(self, entity: Entity) -> str:
        label = self._meta(entity, "app_label").word or app_label(self.code, entity.unit.path)
        return self._meta(entity, "db_table").word.strip('"') or f"{label}_{entity.name.lower()}"

    def _columns(self, entity: Entity) -> list[TableColumn]:
        columns, model = [], self.models[entity]
        parent = next((each for each in self.code.ancestors(entity)[1:] if each in self.models), None)
        stored_above = self.code.ancestors(parent) if parent else []
        for owner in reversed([each for each in self.code.ancestors(entity) if each not in stored_above]):
            for name, binding in self.code.fields(owner):
                field = self.code.term(owner.unit, binding.value)
                if field.name.endswith("ManyToManyField"):
                    self._join(entity, name, field)
                elif field.name in _KEYS:
                    target = self._target(entity, field)
                    model.relations[name] = target, ""
                    self._reverse(entity, target, field, "")
                    columns.append(_column(f"{name}_id", field, self.table_of(target)))
                elif field.is_call and field.name.endswith("Field"):
                    columns.append(_column(name, field))
        if parent:
            model.relations |= self.models[parent].relations
            return [
                TableColumn(f"{parent.name.lower()}_ptr_id", "OneToOneField", True, self.table_of(parent)),
                *columns,
            ]
        return (
            columns
            if any(each.is_key for each in columns)
            else [TableColumn("id", "AutoField", True), *columns]
        )

    def _target(self, entity: Entity, field: Term) -> Entity | str:
        written = field.argument(0, "to")
        if written.name in ("AUTH_USER_MODEL", "get_user_model"):
            user = self._user()
            return user.entity if user and user.entity else ""
        label, _, name = written.word.rpartition(".")
        same = [
            each for each in self.models if isinstance(each, Entity) and each.name.lower() == name.lower()
        ]
        near = [
            each
            for each in same
            if app_label(self.code, each.unit.path) == (label or app_label(self.code, entity.unit.path))
        ]
        return entity if name == "self" else written.entity or (near[0] if near else "")

    def _reverse(self, entity: Entity, target: Entity | str, field: Term, joining: str) -> None:
        default = entity.name.lower() + ("" if field.name == "OneToOneField" else "_set")
        if other := self.models.get(target):
            other.relations[field.option("related_name").word or default] = entity, joining

    def _join(self, entity: Entity, name: str, field: Term) -> None:
        model, target, through = self.models[entity], self._target(entity, field), field.option("through")
        table = (
            self.table_of(through.entity or through.word)
            if through
            else field.option("db_table").word or f"{model.table}_{name}"
        )
        model.relations[name] = target, table
        self._reverse(entity, target, field, table)
        if not through:
            own, other = (
                entity.name.lower(),
                word_of(field.argument(0, "to").word or field.argument(0, "to").name).lower(),
            )
            own, other = (
                (f"from_{own}", f"to_{own}")
                if target is entity
                else (own, target.name.lower() if isinstance(target, Entity) else other)
            )
            keys = [
                TableColumn(f"{own}_id", "ForeignKey", False, model.table),
                TableColumn(f"{other}_id", "ForeignKey", False, self.table_of(target)),
            ]
            self.found.schema.declare(table, field.location, [TableColumn("id", "AutoField", True), *keys])


def app_label(code: Codebase, path: str) -> str:
    """Of the app that holds a file of models or migrations."""
    folders = path.split("/")[:-1]
    while folders:
        config = code.evaluator.rules.by_path.get("/".join([*folders, "apps.py"]))
        has_migrations = "/".join([*folders, "migrations/__init__.py"]) in code.files
        if config or has_migrations:
            labels = (
                [code.field(each, "label").word for each in config.entities if each.kind == "class"]
                if config
                else []
            )
            return next(filter(None, labels), folders[-1])
        folders.pop()
    return re.split(r"(?:^|/)(?:models|migrations)\b", path)[0].rpartition("/")[2]


def _column(name: str, field: Term, references: str = "") -> TableColumn:
    is_key = field.option("primary_key").word == "True"
    return TableColumn(field.option("db_column").word or name, field.name, is_key, references)
