"""What the code is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from msgspec import Struct

from wikigen.model import grouped
from wikigen.model.application import Application
from wikigen.model.graph import Edge
from wikigen.model.ids import NodeId, is_numbered
from wikigen.model.kinds import NODE_KINDS


@dataclass(frozen=True, slots=True)
class Symbol:
    id: str  # a module's path, or `path::Outer.name`
    label: Literal["Module", "Class", "Function", "Constant"]
    name: str
    path: str
    start: int
    end: int
    language: str = ""
    kind: str = ""  # in the language's words: method, struct, interface, ...
    signature: str = ""
    doc: str = ""  # without comment markers
    parent: str | None = None
    public: bool = False  # visible outside its module, by the language's rules
    api: bool = False  # offered to the users of the library
    entry_point: bool = False  # where a program starts
    implicit: bool = False  # called without being named: an override, a special method, a registered handler
    implementation: str = ""  # where stubs come first under its name, the id of the definition after them

    @property
    def is_definition(self) -> bool:
        """Whether it is a class or a function, as against a file or a constant."""
        return NODE_KINDS[self.label] == "definition"

    @property
    def is_constant(self) -> bool:
        return NODE_KINDS[self.label] == "constant"

    @property
    def is_file(self) -> bool:
        return NODE_KINDS[self.label] == "file"

    @property
    def node_id(self) -> NodeId:
        return NodeId(self.path, self.id[len(self.path) + 2 :])

    @property
    def qualified_name(self) -> str:
        name = self.id[len(self.path) + 2 :]
        return self.node_id.qualified_name if "#" in name else name

    @property
    def is_repeat(self) -> bool:
        """Whether another definition stands for its name: the first one, unless that is a stub."""
        if self.implementation:
            return self.id != self.implementation
        return "#" in self.id and self.qualified_name != self.node_id.name

    @property
    def meant_id(self) -> str:
        """An id without a number reads as the plain name, so a stub's means its implementation."""
        return self.implementation if self.implementation and not is_numbered(self.id) else self.id

    def holds(self, member: "Symbol") -> bool:
        """Whether the member is written inside it, as `View.prototype.render` is not in `View`."""
        return self.start <= member.start <= self.end


@dataclass(frozen=True, slots=True)
class Comment:
    """A docstring, or a block of comments on consecutive lines."""

    path: str
    start: int
    end: int
    text: str  # as it stands in the file, inner markers included, so that any part of it can be quoted
    symbol: str  # that it documents, or the innermost one around it
    is_doc: bool
    covers: tuple[int, int]  # the lines of the statement or definition that it speaks of


class Reference(Struct, frozen=True, array_like=True, gc=False):
    """A name in the source and the symbol that it resolves to. Columns count characters from 0."""

    line: int
    column: int
    length: int
    target: str


@dataclass(frozen=True)
class CodeGraph:
    """Constants and their edges are set apart from those that it is given.

    Reasons, decisions and pages are weighed by classes and functions, which constants would outnumber.
    """

    symbols: dict[str, Symbol] = field(default_factory=dict)  # by id, in order of path and line
    edges: list[Edge] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    references: dict[str, tuple[Reference, ...]] = field(default_factory=dict)  # by path
    externals: dict[str, tuple[str, ...]] = field(default_factory=dict)  # outside dependencies, by module
    constants: dict[str, Symbol] = field(default_factory=dict)  # by id, in order of path and line
    constant_edges: list[Edge] = field(default_factory=list)  # those with a constant at either end
    overrides: list[Edge] = field(default_factory=list)
    application: Application = field(default_factory=Application)

    def __post_init__(self) -> None:
        for key in [key for key, symbol in self.symbols.items() if symbol.is_constant]:
            self.constants[key] = self.symbols.pop(key)
        others: list[Edge] = []
        for edge in self.edges:
            has_constant = edge.source in self.constants or edge.target in self.constants
            (self.constant_edges if has_constant else others).append(edge)
        self.edges[:] = others

    @cached_property
    def with_constants(self) -> dict[str, Symbol]:
        """All that a reader can look up, by id."""
        return self.symbols | self.constants

    @cached_property
    def constants_by_path(self) -> dict[str, list[Symbol]]:
        return grouped((constant.path, constant) for constant in self.constants.values())

    @cached_property
    def by_path(self) -> dict[str, list[Symbol]]:
        """Each file's symbols, its module first."""
        return grouped((symbol.path, symbol) for symbol in self.symbols.values())

    @cached_property
    def by_name(self) -> dict[str, list[Symbol]]:
        """By name in lower case, with the constants."""
        return grouped((symbol.name.lower(), symbol) for symbol in self.with_constants.values())

    @cached_property
    def comments_by_path(self) -> dict[str, list[Comment]]:
        return grouped((comment.path, comment) for comment in self.comments)


def innermost(symbols: list[Symbol], line: int) -> Symbol | None:
    """The smallest of one file's symbols that holds the line."""
    around = [symbol for symbol in symbols if symbol.start <= line <= symbol.end]
    return min(around, key=lambda symbol: (symbol.end - symbol.start, -len(symbol.id)), default=None)


def comment_lines(comments: Iterable[Comment]) -> list[tuple[int, int]]:
    """Where only comments stand. A comment after a statement shares its line, and covers it."""
    return [(one.start, one.end) for one in comments if one.is_doc or one.covers[0] > one.end]
