"""An edit as two sets of numbers, by which the same edit is known again in another version of the file."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from wikigen.history.line_keys import HAS_WORD, keys_of
from wikigen.history.restored_lines import key_fingerprint

_SHORTEST_KEY = 6  # Shorter lines, such as `else:`, are in any edit, unless they set a number.


class EditPrints(NamedTuple):
    """The numbers of the lines, by their fingerprints."""

    added: Mapping[int, int]
    removed: Mapping[int, int]


def edit_prints(old: list[bytes], new: list[bytes], path: str) -> EditPrints:
    """The lines that only one version has. Failing those, as when two lines swap, the pairs of neighbours."""
    before, after = _keys(old, path), _keys(new, path)
    prints = _difference(before, after)
    return prints if prints.added or prints.removed else _difference(_pairs(before), _pairs(after))


def _keys(lines: list[bytes], path: str) -> list[tuple[bytes, int]]:
    return [(key, number) for number, key in enumerate(keys_of(lines, path), 1) if HAS_WORD(key)]


def _pairs(keys: list[tuple[bytes, int]]) -> list[tuple[bytes, int]]:
    return [(first + b"\n" + second, number) for (first, number), (second, _) in pairwise(keys)]


def _difference(old: list[tuple[bytes, int]], new: list[tuple[bytes, int]]) -> EditPrints:
    before, after = dict(old), dict(new)
    return EditPrints(_only_in(after, before), _only_in(before, after))


def _only_in(own: dict[bytes, int], other: dict[bytes, int]) -> dict[int, int]:
    return {key_fingerprint(key): own[key] for key in own if key not in other and _is_telling(key)}


def _is_telling(key: bytes) -> bool:
    return len(key) >= _SHORTEST_KEY or key[-1:].isdigit()
