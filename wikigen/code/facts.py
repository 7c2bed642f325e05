"""What one file says, in words that all languages share. This is what the cache holds.

Expressions, scopes and definitions lie in flat lists and point at each other by index, so that no depth of
nesting can exhaust a stack. Offsets (`at`, `until`, `body`) count bytes and only tell what comes first.
"""

from typing import Literal

from msgspec import Struct

ABSENT = -1  # in place of an index
ALWAYS = -1  # as `Binding.at`: visible before the line that declares it
END = 1 << 40  # an offset past the end of any file
MAX_DEPTH = 100  # of definitions inside definitions; ids would grow with its square
MAX_SYNTAX_DEPTH = 1000  # a query's time grows with the square of this
MAX_ELEMENTS = 20_000  # of one literal table
HOLE = "\0"  # in a string, where the value of an expression goes
FILE_SCOPE = 0
EXPORT_SCOPE = 1  # what a file offers, in languages that list it apart

Op = Literal[
    "name",  # text
    "member",  # parts: object; text
    "call",  # parts: callee, arguments...; text: "trailing" where the last is a block after the brackets
    "new",  # parts: type, arguments...
    "instance",  # parts: type, fields... A cast, or a literal of a named type
    "self",
    "self_type",
    "super",
    "index",  # parts: container or generic type, keys or type arguments...
    "either",  # parts: alternatives
    "list",  # parts: elements; text: "map" where they are a map's values
    "tuple",  # parts: elements
    "generic",  # parts: type arguments; text: the built-in type that takes them
    "literal",  # parts: what fills each hole of its spelling; text: the built-in type, where that matters
    "pair",  # parts: key, value
    "pairs",  # parts: the pairs of a table that the linker does not follow
    "annotation",  # parts: name, arguments...
    "keyword",  # parts: value; text: the parameter's name
    "spread",  # parts: value
    "element",  # parts: what is iterated over
    "entry",  # parts: what is iterated over, giving keys with values
    "item",  # parts: what is unpacked; text: the position
    "unwrap",  # parts: an optional value or a result
    "variant",  # parts: what is matched, the pattern's constructor; text: the position
    "enter",  # parts: a context manager
    "definition",  # parts: the index of a scope, which is a function's, a class's or an object literal's
    "argument",  # parts: the default value; text: the position of the parameter, in its function's scope
    "module",  # text: what an import names
    "expected",  # parts: a call; text: the position of the argument whose declared type is meant
]
# What a name stands for where it is written. "declared" marks one that is being introduced, not used.
Want = Literal["value", "call", "type", "import", "store", "declared"]
ScopeKind = Literal["file", "namespace", "class", "extension", "object", "function", "block"]
BindingKind = Literal["variable", "parameter", "narrowing", "function", "type", "type_parameter", "import"]


class Expr(Struct, array_like=True, gc=False):
    op: Op
    scope: int
    at: int
    line: int
    column: int
    text: str = ""
    parts: tuple[int, ...] = ()
    want: Want = "value"
    start: int = 0  # of the whole expression, whereas `at` may be that of its last name
    end: int = 0
    spelling: str = ""  # of a literal, or of a default import


class Binding(Struct, array_like=True, gc=False):
    """One meaning given to a name."""

    kind: BindingKind
    at: int = ALWAYS
    until: int = END  # where the branch ends in which it is sure to have happened
    type: int = ABSENT
    value: int = ABSENT
    definition: int = ABSENT
    name: str = ""  # of a type parameter
    start: int = 0  # of the name, where it is a variable, a field or a parameter
    line: int = 0
    annotations: tuple[int, ...] = ()  # a Go field's tag among them


class Scope(Struct, array_like=True, gc=False):
    kind: ScopeKind
    parent: int
    body: int = 0  # its variables are not visible in the header before this offset
    definition: int = ABSENT
    name: str = ""  # of a namespace or package
    owner: int = ABSENT  # the type that an extension adds to
    bases: list[int] = []
    bindings: dict[str, list[Binding]] = {}
    stars: list[int] = []  # things whose every member is imported


class Parameter(Struct, array_like=True, gc=False):
    name: str
    type: int = ABSENT
    optional: bool = False
    rest: bool = False


class Definition(Struct, array_like=True, gc=False):
    label: Literal["Class", "Function"]
    kind: str
    name: str
    scope: int  # its own
    start: int
    end: int
    id: str = ""  # after `path::`; empty for what is no symbol, such as a lambda or a prototype
    signature: str = ""
    doc: str = ""
    has_body: bool = True
    modifiers: list[str] = []
    decorators: list[str] = []
    parameters: list[Parameter] = []
    type_parameters: list[str] = []
    type: int = ABSENT  # that a function returns, or that an alias stands for
    returns: list[int] = []
    yields: list[int] = []
    receiver: int = ABSENT  # the type that an extension function is called on
    expected: int = ABSENT  # the type that a lambda's place asks for
    annotations: tuple[int, ...] = ()  # its decorators, as expressions


class Constant(Struct, array_like=True, gc=False):
    name: str
    id: str  # after `path::`
    kind: str
    scope: int  # that it is written in
    bound_in: tuple[int, ...]  # the scopes that know its name; none for a macro, which no scope confines
    start: int
    end: int
    at: int  # the offsets between which its value is written
    until: int
    signature: str = ""
    doc: str = ""


class RawComment(Struct, array_like=True, gc=False):
    start: int
    end: int
    text: str
    definition: int  # that it stands above or documents
    is_doc: bool
    covers: tuple[int, int]


class FileFacts(Struct, array_like=True, gc=False):
    expressions: list[Expr] = []
    scopes: list[Scope] = []
    definitions: list[Definition] = []
    imports: list[int] = []
    remarks: list[RawComment] = []
    doc: str = ""
    listed: list[str] | None = None  # the names that the file declares public, as `__all__` does
    main: tuple[int, int] | None = None  # the lines that run only when the file is the program
    error_line: int = 0  # of the first syntax error
    too_deep: bool = False
    too_long: bool = False
    constants: list[Constant] = []
    mentions: list[Expr] = []  # names that are no expressions and may mean a constant
