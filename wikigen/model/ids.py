"""The ids of nodes. They are stored as strings, and only this module knows how those are put together."""

import re
from typing import NamedTuple

from wikigen.model.kinds import NODE_KINDS

_OVERLOAD = re.compile(r"#\d+")


class NodeId(NamedTuple):
    """A file is `path`, and a symbol `path::Outer.name`. A repeated name gets `#2`, `#3` and so on."""

    path: str
    name: str = ""

    @classmethod
    def parse(cls, text: str) -> "NodeId":
        path, _, name = text.partition("::")
        return cls(path, name)

    def __str__(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path

    @property
    def short(self) -> str:
        """What the node is called where its file goes without saying."""
        return self.name or self.path

    @property
    def qualified_name(self) -> str:
        """`Outer.name`, without the number that tells repeats apart."""
        return _OVERLOAD.sub("", self.name)

    @property
    def outer(self) -> "NodeId":
        """The class, function or file around it."""
        return NodeId(self.path, self.name.rpartition(".")[0])


def is_inside(node: str, outer: str) -> bool:
    """Whether the node is defined in the file, class or function `outer`."""
    return node.startswith(outer + ("." if "::" in outer else "::"))


def is_numbered(name: str) -> bool:
    """Whether it picks one of several definitions of a name, as `parse#2` does."""
    return bool(_OVERLOAD.search(name))


def as_stored(name: str) -> str:
    """A person picks the first definition with `#1`, but its id has no number."""
    return name.removesuffix("#1")


def split_number(name: str) -> tuple[str, str]:
    """`parse#2` is `parse` and `#2`. The second part is empty where the name ends in no number."""
    plain, sign, number = name.rpartition("#")
    return (plain, sign + number) if plain and number.isdecimal() else (name, "")


def person_id(name: str) -> str:
    return f"person:{name}"


class PartId(NamedTuple):
    label: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "PartId | None":
        """None for the id of anything but a route, table, setting, job or service."""
        prefix, _, name = text.partition(":")
        return (
            cls(prefix.title(), name)
            if name and prefix.islower() and NODE_KINDS.get(prefix.title()) == "part"
            else None
        )


def part_id(label: str, name: str) -> str:
    """The id of a route, table, setting, job or service: `table:users`."""
    return f"{label.lower()}:{name}"
