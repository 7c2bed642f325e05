"""What a class has under a name, of its own or by inheritance."""

from wikigen.code.facts import ABSENT, ALWAYS, END, Binding, Want
from wikigen.code.link.language import Evaluation
from wikigen.code.link.names import reaching
from wikigen.code.link.program import Entity, Value, Values
from wikigen.code.link.values import TypeArguments, defined, substitute, unify, union
from wikigen.model import grouped

MAX_ANCESTORS = 100
# Outside bases that add neither a constructor nor methods that a subclass would override.
PLAIN_BASES = frozenset({"object", "Generic", "Protocol", "ABC", "NamedTuple", "TypedDict"})


class Members:
    def __init__(self, evaluator: Evaluation) -> None:
        self._evaluator = evaluator
        self._lineages: dict[Entity, list[Value]] = {}
        self._heirs: dict[Entity, list[Entity]] = {}
        self._parts: dict[tuple[Entity, int], dict[str, list[Entity]]] = {}
        self._tracing = 0

    def forget(self) -> None:
        self._lineages.clear()

    def bases(self, entity: Entity) -> list[Value]:
        if entity.definition.kind == "variant":
            return [Value("instance", entity.home)]
        written = [(part.unit, base) for part in (entity, *entity.additions) for base in part.scope.bases]
        found = [self._evaluator.typed(unit, base) for unit, base in written]
        return [
            value
            for values in found
            for value in values
            if value.entity is not entity and value.kind in ("instance", "builtin")
            if len(values) == 1 or not entity.unit.language.dynamic
        ]

    def lineage(self, entity: Entity) -> list[Value]:
        """The class and its ancestors in the order of lookup: each comes before all that it inherits from."""
        if entity not in self._lineages:
            own = self._lineages[entity] = [Value("instance", entity)]
            if self._tracing > MAX_ANCESTORS:
                return self._lineages.pop(entity)
            self._tracing += 1
            cycles, lines = self._evaluator.cycles, []
            for base in self.bases(entity):
                further = self.lineage(base.entity)[1:] if base.entity else []
                known = self.type_arguments(base)
                lines += [base, *(substitute((each,), known)[0] for each in further)]
            self._tracing -= 1
            last = {each.entity or each.name: position for position, each in enumerate(lines)}
            kept = [
                lines[position] for position in sorted(last.values()) if lines[position].entity is not entity
            ]
            if cycles != self._evaluator.cycles:
                del self._lineages[entity]
                return own + kept[:MAX_ANCESTORS]
            self._lineages[entity] = own + kept[:MAX_ANCESTORS]
        return self._lineages[entity]

    def note_heirs(self, classes: list[Entity]) -> None:
        for entity in classes:
            for ancestor in [each.entity for each in self.lineage(entity)[1:] if each.entity]:
                if entity.unit.role in ("product", ancestor.unit.role):
                    self._heirs.setdefault(ancestor, []).append(entity)

    def of_heirs(self, entity: Entity, name: str, want: Want) -> Values | None:
        """A member that a class uses but leaves to its subclasses to bring, as a mixin does."""
        heirs, lineage = self._heirs.get(entity, ()), self.lineage(entity)
        if (
            not heirs
            or len(heirs) > MAX_ANCESTORS
            or any(not e.entity and e.name not in PLAIN_BASES for e in lineage)
        ):
            return None
        found = union(self.find(Value("instance", heir), name, want) or () for heir in heirs)
        return tuple({each.entity or each: each for each in found}.values()) or None

    def inherits(self, entity: Entity, ancestor: Entity) -> bool:
        return any(each.entity is ancestor for each in self.lineage(entity))

    def type_arguments(self, value: Value) -> TypeArguments:
        if not value.arguments or not value.entity:
            return {}
        names = value.entity.definition.type_parameters
        if not names:  # Python's `class Box(Generic[T])`
            given = [
                each for base in self.bases(value.entity) for values in base.arguments for each in values
            ]
            names = list(dict.fromkeys(each.name for each in given if each.kind == "variable"))
        return dict(zip(names, value.arguments, strict=False))

    def known_to(self, method: Value) -> TypeArguments:
        """What a method's receiver tells of the type parameters in its signature."""
        known: TypeArguments = {}
        if method.entity and (holder := method.argument(1)):
            block = method.entity if method.entity.scope.owner != ABSENT else method.entity.parent
            if block and block.scope.owner != ABSENT:
                unify(self._evaluator.typed(block.unit, block.scope.owner), holder, known)
            else:
                known = self.type_arguments(holder[0])
            known["Self"] = tuple(
                Value("instance", each.entity).given(each.arguments) if each.kind == "type" else each
                for each in method.argument(0)
            )
        return known

    def find(self, receiver: Value, name: str, want: Want) -> Values | None:
        entity = receiver.entity
        if entity is None:
            return None
        language, known = entity.unit.language, self.type_arguments(receiver)
        found: Values | None = None
        for ancestor in self.lineage(entity)[receiver.kind == "super" :]:
            if ancestor.entity is None:
                if name.startswith("__") and ancestor.name not in PLAIN_BASES:
                    break
                continue
            own = self.own(ancestor.entity, name, want, receiver.kind == "type")
            if own is None:
                continue
            if (
                own
                and own[0].kind == "function"
                and "" in language.constructors
                and name == ancestor.entity.name
            ):
                return (
                    Value("type", ancestor.entity),
                )  # in its own body a class's name is not its constructors'
            holder = ancestor.given(receiver.arguments) if ancestor.entity is entity else ancestor
            holder = substitute((holder,), known)[0] if ancestor.entity is not entity else holder
            own = tuple(
                each.given([(receiver,), (holder,)])
                if each.kind == "function" and not each.arguments
                else each
                for each in substitute(own, self.type_arguments(holder))
            )
            if language.overloads and own and own[0].kind == "function":
                found = (*(found or ()), *(each for each in own if not self._is_hidden(each, found or ())))
            elif found:
                break
            elif own or not language.dynamic or self._is_method(ancestor.entity, name):
                return own if found is None or not own or own[0].kind != "function" else ()
            else:
                found = ()  # a field that a subclass assigns may be declared further up
        return (
            self._evaluator.rules.further_member(self._evaluator, receiver, name, want)
            if found is None
            else found
        )

    def own(self, entity: Entity, name: str, want: Want, on_class: bool = False) -> Values | None:
        attached = entity.attached.get(name, ()) if entity.attached else ()
        found: list[Values] = [
            (defined(each),) for each in attached if want != "type" or each.kind == "class"
        ]
        of_traits: list[Values] = []
        for part in self._binding(entity, name) if entity.additions else (entity,):
            if (every := part.scope.bindings.get(name)) and (chosen := self._chosen(part, every, want)):
                is_trait = part.kind == "extension" and part.scope.bases
                (of_traits if is_trait else found).append(self._evaluator.names.meaning(part, chosen, every))
        if not found and not of_traits:
            return None
        values = union(found or of_traits)
        if self._evaluator.rules.class_members_apart and values:
            return tuple(each for each in values if _is_on(each, on_class)) or None
        if len(values) > 1 and not entity.unit.language.overloads:
            return tuple(each for each in values if _is_on(each, on_class)) or values
        return values

    def _binding(self, entity: Entity, name: str) -> list[Entity]:
        """The parts of a class that have the name. A class may have hundreds of parts."""
        key = (entity, len(entity.additions))
        if key not in self._parts:
            parts = (entity, *entity.additions)
            self._parts[key] = grouped((each, part) for part in parts for each in part.scope.bindings)
        return self._parts[key].get(name, [])

    def visible_in(
        self, entity: Entity, name: str, want: Want, in_header: bool, on_class: bool
    ) -> Values | None:
        """A member that is named without a receiver, inside its class."""
        if in_header:  # the class's bases are not known while they are being read
            return self.own(entity, name, want) if name != entity.name and entity.kind == "class" else None
        return self.find(Value("type" if on_class else "instance", entity.owner or entity), name, want)

    def of_receiver(self, function: Entity, name: str, want: Want) -> Values | None:
        """Like `visible_in`, for a function that is written outside its class."""
        if function.owner:
            found = self.visible_in(function.owner, name, want, False, False)
            if found is None and function.owner.parent:
                return self._evaluator.names.lookup(function.owner.parent, name, END - 2, want)
            return found
        if want == "type":
            return None
        receivers = self._evaluator.receiver_of(function)
        return self.find(receivers[0], name, want) if len(receivers) == 1 else None

    def signature(self, function: Entity) -> list[tuple[Entity | str, ...]]:
        typed = self._evaluator.typed
        return [
            tuple(each.entity or each.name for each in typed(function.unit, parameter.type))
            for parameter in function.definition.parameters
        ]

    def _is_hidden(self, inherited: Value, nearer: Values) -> bool:
        """Whether a method is overridden by one of those found before it."""
        if not inherited.entity or not nearer:
            return False
        typed, signature = self._evaluator.typed, self.signature(inherited.entity)
        parameters = inherited.entity.definition.parameters
        is_open = [
            any(v.kind == "variable" for v in typed(inherited.entity.unit, p.type)) for p in parameters
        ]
        others = [self.signature(each.entity) for each in nearer if each.entity]
        return any(
            all(open_ or a == b for open_, a, b in zip(is_open, signature, other, strict=True))
            for other in others
            if len(other) == len(signature)
        )

    def _is_method(self, entity: Entity, name: str) -> bool:
        return any(each.kind == "function" for each in entity.scope.bindings.get(name, ()))

    def _chosen(self, part: Entity, every: list[Binding], want: Want) -> list[Binding]:
        language = part.unit.language
        functions = [each for each in every if each.kind == "function"]
        others = [each for each in every if each.kind not in ("function", "type_parameter", "narrowing")]
        if want == "type" and not language.dynamic:
            return [each for each in others if each.kind in ("type", "import")]
        if language.separate_members:
            callable_fields = language.calls_variables and self._evaluator.rules.callable_fields
            if want == "call":
                return functions or [each for each in others if callable_fields or each.kind == "type"]
            return others or functions
        if functions:
            setters = [each for each in functions if _is_setter(part.unit.defined(each.definition))]
            functions = setters if want == "store" and setters else [f for f in functions if f not in setters]
            if functions and functions[0].at != ALWAYS:  # a later definition replaces an earlier one
                return reaching([*functions], END - 2)
            return functions
        return [each for each in others if each.type != ABSENT][:1] or others


def _is_on(member: Value, on_class: bool) -> bool:
    """Whether the member is available on the class (if `on_class`) or on its instances (if not)."""
    function = member.entity if member.kind == "function" else None
    return not function or function.has("static") == on_class or function.has("module_function")


def _is_setter(function: Entity) -> bool:
    return function.has("set") or function.is_decorated("setter", "deleter")


def is_getter(function: Entity) -> bool:
    if function.unit.language.has_docstrings:
        return any(each.lower().endswith(("property", ".setter")) for each in function.definition.decorators)
    return function.has("get") or function.has("set")
