"""The data that stages hand to each other. Nothing here does IO.

Lines are counted from 1, ranges include both ends, and only "\\n" ends a line.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
Key = TypeVar("Key")

# What every stage returns: its result and its warnings.
Staged = tuple[T, list[str]]
# How a warning about mere size begins. `--strict` allows these, because a history cannot be made smaller.
LIMIT_MET = "A limit was met. "
# How a warning about a repair begins. Only publishing completes one, so `--strict` allows these too.
REPAIRED = "Damage was repaired. "


def distinct(*groups: Iterable[T]) -> tuple[T, ...]:
    """Each item once, in order."""
    return tuple(dict.fromkeys(chain(*groups)))


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """The items in order, taken only as they are needed."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def grouped(pairs: Iterable[tuple[Key, T]]) -> dict[Key, list[T]]:
    """The values by their keys, in order."""
    groups: dict[Key, list[T]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
