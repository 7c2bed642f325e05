"""What ORMs share: which model an expression is about, and so which table a call reads or writes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from inflection import singularize, underscore

from wikigen.code.application.codebase import Codebase, extent_of
from wikigen.code.application.findings import Findings
from wikigen.code.application.repositories import BaseRepositories
from wikigen.code.application.schema import fills_database
from wikigen.code.application.terms import Term
from wikigen.code.link.program import Entity, Values
from wikigen.model.application import TableColumn
from wikigen.model.ids import part_id

_MAX_DEPTH = 25
_MAX_CALLERS = 8
_QUALIFIER = re.compile(r"^(?:(?:current|new|old|existing|db|the|saved|target|this|my|updated|created)_)+")
_CARRIER = re.compile(r"_(?:repo|repository|model|set|obj|record|entity|instance)$")
# What these give is data from rows, and no longer a row or a query.
_ENDS = frozenset(
    "count pluck ids values values_list aggregate exists exists? sum to_h to_dict to_json as_json attributes "
    "errors map flat_map toArray toJSON keys dict model_dump id pk params session cookies flash cache".split()
)
# These give back the rows or the query that they are given.
_PASSING = frozenset(
    "list tuple set sorted reversed next iter copy deepcopy Array wrap from all resolve of ofNullable "
    "collect requireNonNull exec execute scalar scalars merge paginate cast".split()
)
# Libraries have objects by these names, with methods that are called as an ORM's are.
_COMMON_NAMES = frozenset("query request response result connection client stream builder".split())
_HOLDERS = ("element", "item", "unwrap", "enter", "either", "keyword", "list", "spread", "tuple")


@dataclass(eq=False)
class OrmModel:
    table: str
    entity: Entity | None = None
    # By member: the model that it leads to, by class or by name, and the table that joins the two, if any.
    relations: dict[str, tuple[Entity | str, str]] = field(default_factory=dict)


class OrmRules:
    """An ORM finds its models, and names the calls that read and write."""

    reads: ClassVar[frozenset[str]] = frozenset()  # methods of a model, a row or a query
    writes: ClassVar[frozenset[str]] = frozenset()
    reads_argument: ClassVar[frozenset[str]] = frozenset()  # functions that are given one
    writes_argument: ClassVar[frozenset[str]] = frozenset()
    links: ClassVar[frozenset[str]] = frozenset()  # methods of a relation that write its join table
    queries: ClassVar[tuple[str, ...]] = ()  # attributes of a model that start a query
    commits: ClassVar[tuple[str, ...]] = ()  # calls that store what was assigned to the fields of rows
    has_repositories: ClassVar[bool] = False  # The ORM itself stands behind the project's generic interfaces.

    def __init__(self, code: Codebase, found: Findings) -> None:
        self.code, self.found = code, found
        self.models: dict[object, OrmModel] = {}  # by class, or by the site of the call that defines it
        self._named: dict[str, OrmModel | None] = {}
        self._repositories = BaseRepositories(code, self.model_of)
        self._known: dict[Term, OrmModel | None] = {}

    # What an ORM overrides

    def declare(self) -> None:
        """Find the models, and tell the schema of their tables."""
        raise NotImplementedError

    def special(self, term: Term) -> OrmModel | None:
        """The model of an expression that only this ORM understands."""
        return None

    def carried_by(self, entity: Entity) -> OrmModel | None:
        """The model of a class that is none itself, such as a repository or a form."""
        given = (
            each for base in self.code.bases(entity) if not base.callee.entity for each in base.type_arguments
        )
        return next(filter(None, (self._of_values(each.values) for each in given)), None)

    def is_session(self, receiver: Term) -> bool:
        """Whether `add` and the like are called on the database, and not on a set or a list."""
        return True

    def kind_of(self, call: Term) -> str:
        return "WRITES" if call.name in self.writes | self.writes_argument | self.links else "READS"

    # For the rules

    def add(self, key: object, name: str, table: str, columns: list[TableColumn] | None = None) -> OrmModel:
        """Without columns, the model only maps a table that migrations make."""
        entity = key if isinstance(key, Entity) else None
        model = self.models[key] = OrmModel(table, entity)
        word = _word(name)
        self._named[word] = None if word in self._named else model
        if entity:
            self.found.schema.mapped_by(table, entity.id)
            if columns is not None:
                self.found.schema.declare(table, extent_of(entity), columns)
        return model

    def named(self, name: str) -> OrmModel | None:
        """The one model that a variable or a class of this name would be."""
        word = _word(name)
        return self._named.get(word) or self._named.get(
            _word(_CARRIER.sub("", _QUALIFIER.sub("", underscore(word_of(name)))))
        )

    def table_of(self, target: Entity | str) -> str:
        model = self.related(target)
        return model.table if model else ""

    def touch(self, scope: Entity, kind: str, table: str, line: int) -> None:
        if (name := self.found.schema.find(table)) and not fills_database(scope.unit.path):
            self.found.access(scope, kind, part_id("Table", name), line)

    # The work

    def read_accesses(self) -> None:
        names = self.reads | self.writes | self.reads_argument | self.writes_argument | self.links
        for call in self.code.calls(*names) if self.models else ():
            if not fills_database(call.unit.path) and self._is_the_orms(call):
                for table in self._touched(call):
                    self.touch(call.scope, self.kind_of(call), table, call.expr.line)
        for call, held, inner in self._repositories.inherited_calls() if self.models else ():
            if inner.name in self.reads | self.writes:
                self.touch(call.scope, self.kind_of(inner), held.table, call.expr.line)
        committing = {call.scope.holder for call in self.code.calls(*self.commits)} if self.models else set()
        for call in self.code.calls("setattr"):
            if call.scope.holder in committing and (row := self.model_of(call.argument(0))):
                self.touch(call.scope, "WRITES", row.table, call.expr.line)
        for unit in sorted({each.unit for each in committing}, key=lambda unit: unit.path):
            for field_ in self.code.terms(unit, "member"):
                if field_.expr.want == "store" and field_.scope.holder in committing:
                    model = self.model_of(field_.receiver)
                    if model and self.found.schema.has_column(model.table, field_.name):
                        self.touch(field_.scope, "WRITES", model.table, field_.expr.line)

    def _is_the_orms(self, call: Term) -> bool:
        """A function of the repository has edges of its own. A model's own `save` still saves."""
        target = call.target
        if self.code.family == "python" and call.name == "save" and not target:
            # An image or a file is saved to somewhere. A row is given only options.
            return all(each.op == "spread" or each.word in ("True", "False") for each in call.arguments)
        if target is None or (self.has_repositories and not target.definition.has_body):
            return True
        return target.home is not None and self.is_row(target.home)

    def is_row(self, entity: Entity) -> bool:
        """Whether the class is a model, or a base of models."""
        return any(
            each.entity and entity in self.code.ancestors(each.entity) for each in self.models.values()
        )

    def _touched(self, call: Term) -> Iterable[str]:
        receiver = call.receiver
        if call.name in self.links and (joined := self.join_table(receiver)):
            return [joined]
        if call.name in self.reads | self.writes and (model := self.subject(call)):
            return [model.table]
        if call.name in self.reads_argument | self.writes_argument and self.is_session(receiver):
            given = [*call.type_arguments, *call.arguments]
            models = [self.model_of(each) or self._of_column(each) for each in given]
            return [each.table for each in models[: 1 if self.kind_of(call) == "WRITES" else None] if each]
        return []

    def subject(self, call: Term) -> OrmModel | None:
        """The model that a method is called on."""
        if call.receiver or not call.unit.language.implicit_self:
            return self.model_of(call.receiver)
        home = call.scope.holder.home or call.scope.holder
        return self._of_class(home) if home.kind == "class" else None

    def _of_column(self, term: Term) -> OrmModel | None:
        """`select(User.name)` reads users."""
        return self._of_class(term.receiver.entity) if term.op == "member" and term.receiver.entity else None

    def join_table(self, relation: Term) -> str:
        owner = (self.subject(relation) or self._including(relation)) if relation else None
        return owner.relations.get(relation.name, ("", ""))[1] if owner else ""

    def _including(self, relation: Term) -> OrmModel | None:
        """A trait's relation is the same in each model that takes the trait in."""
        home = relation.scope.holder.home if relation.receiver.op == "self" else None
        having = (each for each in self.models.values() if home and relation.name in each.relations)
        return next(
            (each for each in having if each.entity and home in self.code.ancestors(each.entity)), None
        )

    def model_of(self, term: Term, depth: int = _MAX_DEPTH) -> OrmModel | None:
        if not term or not depth:
            return None
        if term not in self._known:
            self._known[term] = None
            self._known[term] = (
                self.special(term) or self.models.get(term.site) or self._derived(term, depth - 1)
            )
        return self._known[term]

    def _derived(self, term: Term, depth: int) -> OrmModel | None:
        op = term.op
        if found := self._repositories.model_of(term) or self._of_values(term.values):
            return found
        if op == "instance":
            return self.of_type(term.part(0))
        if op == "index":
            return self.model_of(term.part(0), depth) or self.of_type(term)
        if op in _HOLDERS:
            return self._agreed(term.parts[:1] if op == "item" else term.parts[:_MAX_CALLERS], depth)
        if term.is_call:
            return self._of_call(term, depth)
        if op not in ("name", "member", "argument") or any(
            each.kind == "instance" and each.entity for each in term.values
        ):
            return None
        if declared := term.declared_types:
            return next(filter(None, map(self.of_type, declared)), None) or self._of_sources(term, depth)
        if op != "argument" and (owner := self.subject(term)):
            if term.name in owner.relations:
                return self.related(owner.relations[term.name][0])
            if term.name in self.queries or (term.receiver.entity and "objects" in term.name):
                return owner
            if self.found.schema.has_column(owner.table, term.name):
                return None
        return self._of_sources(term, depth) or (None if term.name[:1].isupper() else self._by_name(term))

    def _by_name(self, term: Term) -> OrmModel | None:
        """`user.save()`, where nothing tells what `user` is, and there is a model `User`."""
        if term.name in _COMMON_NAMES or term.outside.count(".") or not (model := self.named(term.name)):
            return None
        return None if any(map(_is_no_row, term.origins(False))) else model

    def _of_sources(self, term: Term, depth: int) -> OrmModel | None:
        if term.op == "argument" and (passed := self.code.passed_in(term.scope)):
            return self.model_of(passed.receiver, depth)  # `users.each { |user| ... }`
        return self._agreed(self.code.sources(term, True)[:_MAX_CALLERS], depth)

    def _agreed(self, terms: list[Term], depth: int) -> OrmModel | None:
        found = {model.table: model for each in terms if (model := self.model_of(each, depth))}
        return next(iter(found.values())) if len(found) == 1 else None

    def _of_call(self, call: Term, depth: int) -> OrmModel | None:
        if call.name in _ENDS:
            return None
        owner = self.subject(call) or self._including(call)
        if owner and call.name in owner.relations:
            return self.related(owner.relations[call.name][0])
        if target := call.target:
            declared = self.of_type(self.code.term(target.unit, target.definition.type))
            returned = [self.code.term(target.unit, each) for each in target.definition.returns]
            if found := declared or self._agreed(returned, depth):
                return found
        if owner and call.receiver and not self.found.schema.has_column(owner.table, call.name):
            return owner
        if target or (owner and call.receiver):
            return None
        # `get_object_or_404(User, ...)`, `session.query(User)`, `context.Set<User>()`, `list(users)`
        first = next(iter([*call.type_arguments, *call.arguments]), call.nothing)
        is_class = bool(call.type_arguments) or first.name[:1].isupper() or first.name == "class"
        is_passed = is_class or call.name in _PASSING | self.reads_argument | self.writes_argument
        given = self.model_of(first, depth) if is_passed else None
        return given or (
            self._by_name(call) if not call.arguments and call.unit.language.bare_calls else None
        )

    def of_type(self, written: Term) -> OrmModel | None:
        """The model in `User`, `list[User]` or `Repository<User>`."""
        if found := self._of_values(written.values):
            return found
        inner = (
            written.parts[1:]
            if written.op == "index"
            else written.parts
            if written.op in ("either", "generic")
            else []
        )
        return next(filter(None, map(self.of_type, inner)), None)

    def _of_values(self, values: Values) -> OrmModel | None:
        classes = [
            each.entity for each in values if each.kind in ("type", "instance", "super") and each.entity
        ]
        found = {model.table: model for each in classes if (model := self._of_class(each))}
        return next(iter(found.values())) if len(found) == 1 else None

    def _of_class(self, entity: Entity | None) -> OrmModel | None:
        if entity is None or entity.kind != "class":
            return None
        return self.models.get(entity) or self.carried_by(entity)

    def related(self, target: Entity | str) -> OrmModel | None:
        return self.named(target) if isinstance(target, str) else self.models.get(target)


def _is_no_row(origin: Term) -> bool:
    """Whether a value is written out, is made by another class or a package, or is held for a component."""
    if origin.op in ("literal", "list", "pairs", "definition", "new"):
        return origin.expr.text != "null"
    made = origin.callee if origin.is_call else origin.nothing
    is_imported = made.chain[-1].outside and any(b.kind == "import" for _, b in made.chain[-1].declarations)
    return bool(is_imported) or (origin.op, origin.name) == ("member", "current")


def word_of(name: str) -> str:
    """The last name in `app.User`, `Admin::User` or `@user`."""
    return re.split(r"[.:\\]", name)[-1].lstrip("@$_#")


def _word(name: str) -> str:
    return singularize(underscore(word_of(name))).replace("_", "")
