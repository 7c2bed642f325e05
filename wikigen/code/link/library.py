"""What the standard libraries do to values. Only as much as carries a type from one call to the next."""

from collections.abc import Callable

from wikigen.code.link.program import Value, Values
from wikigen.code.link.values import builtin, union


def _table(**rows: str) -> dict[str, str]:
    return {name: meaning for meaning, names in rows.items() for name in names.split()}


_TYPES = _table(
    list="""list List Sequence MutableSequence Iterable Iterator Collection set Set frozenset FrozenSet
    deque Deque AbstractSet MutableSet Generator AsyncIterator AsyncIterable AsyncGenerator
    ContextManager AbstractContextManager Array ReadonlyArray ReadonlySet IterableIterator Vec VecDeque
    HashSet FxHashSet BTreeSet IndexSet FxIndexSet SmallVec IntoIterator DoubleEndedIterator
    ExactSizeIterator ArrayList LinkedList Queue Stack Stream TreeSet IEnumerable IList ICollection
    IReadOnlyList IReadOnlyCollection MutableList Seq Vector IndexedSeq vector array span
    unordered_set""",
    map="""map dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict Map ReadonlyMap
    WeakMap Record HashMap FxHashMap BTreeMap IndexMap FxIndexMap TreeMap LinkedHashMap
    ConcurrentHashMap ConcurrentMap Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary
    MutableMap unordered_map""",
    option="Option Result optional RefCell Mutex RwLock ContextVar ThreadLocal AtomicReference Supplier Lazy",
    tuple="tuple Tuple Pair pair",
    callable="Callable",
    consumer="Consumer BiConsumer Predicate BiPredicate Action",
    function="Function BiFunction Func",
    type="type Type Class",
    either="Union",
    same="""Optional ClassVar Final Annotated Required NotRequired Awaitable Promise PromiseLike Awaited
    Readonly Partial NonNullable Omit Pick Box Rc Arc Cow Pin Ref RefMut MutexGuard Task ValueTask
    Nullable unique_ptr shared_ptr""",
)
_FUNCTIONS = _table(
    list="list sorted reversed iter set frozenset tuple collections.deque Array.from append",
    element="next min max",
    first="""copy.copy copy.deepcopy functools.partial Object.freeze Object.assign Promise.resolve
    Box.new Rc.new Arc.new std.move dataclasses.replace Objects.requireNonNull""",
    option="Some Ok",
    elements="listOf mutableListOf setOf List.of Arrays.asList Seq",
    instance="typing.cast typing_extensions.cast make new",
    variable="typing.TypeVar typing_extensions.TypeVar",
    enumerate="enumerate",
    zip="zip",
    type="type",
    values="Object.values",
    entries="Object.entries",
)
_METHODS = _table(
    element="""pop popleft shift at get getOrDefault getOrElse setdefault unwrap expect unwrap_or
    unwrap_or_else unwrap_or_default orElse orElseThrow orElseGet borrow borrow_mut lock read write
    front back head peek poll First FirstOrDefault Last Single firstOrNull or_default or_insert
    or_insert_with""",
    found="first last next find nth next_back get_mut last_mut first_mut findFirst findLast remove",
    same="""iter iter_mut into_iter iterator stream filter slice concat sort sorted reverse rev copy
    clone cloned copied skip take take_while skip_while chain peekable drain as_ref as_mut as_deref
    as_slice to_vec to_owned ok ok_or ok_or_else or or_else map_err context with_context toList ToList
    ToArray Where OrderBy distinct by_ref entry""",
    values="values values_mut into_values",
    keys="keys keySet",
    entries="items entries",
    enumerate="enumerate",
    map="map Select",
    flat_map="and_then filter_map flat_map flatMap find_map",
)
# Methods that hand each element to the function that they are given.
_VISITING = frozenset(
    [
        "map",
        "forEach",
        "foreach",
        "for_each",
        "filter",
        "find",
        "findLast",
        "findIndex",
        "some",
        "every",
        "any",
        "all",
        "flatMap",
        "flat_map",
        "filter_map",
        "find_map",
        "and_then",
        "is_some_and",
        "is_none_or",
        "map_or",
        "take_while",
        "skip_while",
        "position",
        "retain",
        "sort_by_key",
        "ifPresent",
        "anyMatch",
        "allMatch",
        "exists",
        "forall",
        "Select",
        "Where",
        "Any",
        "All",
        "First",
        "FirstOrDefault",
        "OrderBy",
        "ForEach",
        "each",
    ]
)
_KEEPING = {
    "rust": ("clone", "to_owned", "as_ref", "as_mut", "borrow", "borrow_mut"),
    "c": ("get",),
    "ruby": ("dup", "clone", "freeze"),
    "jvm": ("apply", "also", "takeIf", "takeUnless"),
}
SCOPE_FUNCTIONS = ("let", "also", "takeIf", "takeUnless")  # Kotlin's, which hand the receiver to a lambda


def instance_of(value: Value, family: str) -> Values:
    """A value of an outside type."""
    name = value.name.rpartition(".")[2]
    meaning = "option" if name == "Optional" and family == "jvm" else _TYPES.get(name, name)
    match meaning:
        case "same" if value.arguments:
            return value.arguments[0]
        case "same":
            return builtin(name)
        case "either":
            return union(value.arguments)
        case "type" if value.arguments and all(each.kind == "instance" for each in value.arguments[0]):
            return tuple(Value("type", each.entity) for each in value.arguments[0])
        case "callable":
            taken = [
                each for listed in value.argument(0) if listed.name == "tuple" for each in listed.arguments
            ]
            return builtin("callable", value.argument(-1), *taken)
        case "tuple" if len(value.arguments) == 2 and not value.arguments[1] and family == "python":
            return builtin("list", value.arguments[0])
        case "consumer" if value.arguments:
            return builtin("callable", (), *value.arguments)
        case "function" if value.arguments:
            return builtin("callable", value.arguments[-1], *value.arguments[:-1])
        case "Self":
            return (Value("variable", name="Self"),)
    return builtin(meaning, *value.arguments)


def element(value: Value, family: str = "") -> Values:
    """What iterating gives."""
    if value.kind != "builtin":
        return ()
    if value.name == "map":
        return (
            value.argument(0)
            if family == "python"
            else builtin("tuple", value.argument(0), value.argument(1))
        )
    if value.name == "tuple":
        return union(value.arguments) if all(value.arguments) else ()
    return value.argument(0) if value.name in ("list", "option") else ()


def content(value: Value) -> Values:
    """What indexing gives."""
    return value.argument(1) if value.name == "map" else element(value)


def call_function(name: str, argument: Callable[[int], Values], family: str) -> Values:
    def elements(position: int) -> Values:
        return union([element(each, family) for each in argument(position)])

    match _FUNCTIONS.get(name):
        case "list":
            return builtin("list", elements(0))
        case "element":
            return elements(0)
        case "first":
            return argument(0)
        case "option":
            return builtin("option", argument(0))
        case "elements":
            return builtin("list", union([argument(position) for position in range(4)]))
        case "enumerate":
            return builtin("list", builtin("tuple", (), elements(0)))
        case "zip":
            return builtin("list", builtin("tuple", elements(0), elements(1)))
        case "type":
            return tuple(Value("type", each.entity) for each in argument(0) if each.kind == "instance")
        case "values" | "entries" as meaning:
            held = union([content(each) for each in argument(0) if each.kind == "builtin"])
            return builtin("list", held if meaning == "values" else builtin("tuple", (), held))
    return ()


def function_meaning(name: str) -> str:
    return _FUNCTIONS.get(name, "")


def call_method(receiver: Value, name: str, mapped: Callable[[], Values], family: str) -> Values:
    """`mapped` gives what the function that is passed returns."""
    if receiver.name not in ("list", "map", "option"):
        return ()
    held, wraps = content(receiver), family == "rust"
    match _METHODS.get(name):
        case "element" if wraps and name in ("pop", "get", "peek") and receiver.name != "option":
            return builtin("option", held)
        case "element":
            return held
        case "found":
            return builtin("option", held) if wraps or name == "findFirst" else held
        case "same":
            return (receiver,)
        case "values" | "keys" as meaning if receiver.name == "map":
            return builtin("list", held if meaning == "values" else receiver.argument(0))
        case "entries" | "enumerate":
            keys = receiver.argument(0) if receiver.name == "map" and name != "enumerate" else ()
            return builtin("list", builtin("tuple", keys, element(receiver) if name == "enumerate" else held))
        case "map":
            return builtin("option" if receiver.name == "option" else "list", mapped())
        case "flat_map":
            single = receiver.name == "option" or name == "find_map"
            return builtin("option" if single else "list", union([element(each) for each in mapped()]))
    return ()


def callback_of(receiver: Value, name: str) -> Values:
    """The type of the function that a container's method takes."""
    visits = name in _VISITING and receiver.name in ("list", "option")
    return builtin("callable", (), element(receiver)) if visits else ()


def keeps_receiver(name: str, family: str) -> bool:
    """Whether a method that the class lacks gives the object back, as those of smart pointers do."""
    return name in _KEEPING.get(family, ())
