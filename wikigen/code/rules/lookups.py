"""Small lookups in manifests, folders and imports, which the rules of several languages share."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any

from wikigen.code.link.program import Entity, Unit, Values
from wikigen.model.walk import walk
from wikigen.text.manifests import value_at


def table(value: object, *keys: str) -> dict[str, Any]:
    """The table under the keys. A manifest may hold anything, and what is no table counts as an empty one."""
    value = value_at(value, *keys)
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """Every string in a value of a manifest, at any depth."""
    found, pending = [], [value]
    while pending:
        each = pending.pop()
        if isinstance(each, str):
            found.append(each)
        elif isinstance(each, dict | list):
            pending += reversed(list(each.values() if isinstance(each, dict) else each))
    return found


def joined(*parts: str) -> str:
    """A path from the repository's root, which is itself the empty one."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def upwards(folder: str) -> Iterator[str]:
    """The folder and each one above it."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def reached_from(start: Unit, leads_to: Mapping[Unit, list[Unit]]) -> set[Unit]:
    levels = walk([start], lambda level: ((other, unit) for unit in level for other in leads_to[unit]))
    return {start}.union(*levels)


def entities_of(values: Values | None) -> list[Entity]:
    return [each.entity for each in values or () if each.entity and each.kind in ("type", "function")]
