"""Laravel's Eloquent and its query builder. Its tables come from the migrations."""

from inflection import tableize, underscore

from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity

_RELATIONS = (
    "hasOne hasMany belongsTo belongsToMany hasManyThrough hasOneThrough morphOne morphMany morphToMany "
    "morphedByMany"
).split()


class Eloquent(OrmRules):
    reads = frozenset(
        "where whereIn find findOrFail first firstOrFail all get paginate count exists pluck with".split()
    )
    writes = frozenset(
        "save saveQuietly saveOrFail create forceCreate createMany saveMany update updateQuietly "
        "delete forceDelete destroy restore insert insertGetId insertOrIgnore upsert updateOrCreate "
        "updateOrInsert firstOrCreate increment decrement touch truncate".split()
    )
    links = frozenset({"attach", "detach", "sync", "syncWithoutDetaching", "toggle", "updateExistingPivot"})

    def declare(self) -> None:
        code = self.code
        bases = ("Model", "User", "Authenticatable", "Pivot", "MorphPivot")
        for entity in code.classes:
            is_model = any(
                each.name in bases and each.outside.startswith("Illuminate") for each in code.bases(entity)
            )
            if is_model and not entity.has("abstract"):
                self.add(entity, entity.name, code.field(entity, "table").word or tableize(entity.name))
        for call in code.calls(*_RELATIONS):
            method, target = call.scope.holder, call.argument(0).receiver.entity
            for model in self.models.values() if target and method.home else ():
                if target and model.entity and method.home in code.ancestors(model.entity):
                    model.relations[method.name] = target, self._pivot(call, model.entity, target)

    def _pivot(self, call: Term, own: Entity, target: Entity) -> str:
        if call.name == "belongsToMany":
            return call.argument(1, "table").word or "_".join(
                sorted(underscore(each.name) for each in (own, target))
            )
        return (
            call.argument(2, "table").word or tableize(call.argument(1).word)
            if call.name.endswith(("ToMany", "ByMany"))
            else ""
        )

    def special(self, term: Term) -> OrmModel | None:
        if term.is_call and term.name == "table" and term.argument(0).word:
            return OrmModel(term.argument(0).word.partition(" ")[0])
        return self.named("User") if term.is_call and term.name == "user" and not term.target else None
