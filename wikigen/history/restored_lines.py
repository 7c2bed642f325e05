"""Lines that come back: deleted and later restored, or copied first and deleted afterwards.

No single diff shows such a move. But if a long line stands only once today, and an earlier commit wrote
the very same, then the one took the place of the other.
"""

import struct
from array import array
from collections import Counter
from collections.abc import Iterator
from zlib import adler32, crc32

from wikigen.history.line_keys import IMPORT, PROSE, keys_of
from wikigen.model.files import Snapshot, SourceFile
from wikigen.storage.cache import Cache, content_key

_SHORTEST_KEY = 28
_RECORD = struct.Struct("<QI?")  # a fingerprint, a line's number from 0, and whether it continues an old line


def key_fingerprint(key: bytes) -> int:
    return crc32(key) << 32 | adler32(key)


def record(key: bytes, line: bytes, number: int, is_carried: bool) -> bytes:
    """An added line's fingerprint and number. Empty for short lines and imports, which recur by chance."""
    if len(key) < _SHORTEST_KEY or IMPORT.match(line):
        return b""
    return _RECORD.pack(key_fingerprint(key), number, is_carried)


def among(records: bytes, wanted: set[int]) -> list[tuple[int, int, bool]]:
    return [one for one in _RECORD.iter_unpack(records) if one[0] in wanted]


def unique_lines(snapshot: Snapshot, cache: Cache) -> set[int]:
    """The fingerprints of the long lines of code that occur exactly once in the snapshot."""

    def read(paths: list[str]) -> Iterator[tuple[str, bytes]]:
        return ((path, _fingerprints(snapshot.files[path])) for path in paths)

    keys = {
        path: content_key(path, file.text)
        for path, file in snapshot.files.items()
        if not path.endswith(PROSE)
    }
    packed = cache.memoize("long-lines", bytes, keys, read)
    counts = Counter(array("Q", b"".join(packed.values())))
    return {fingerprint for fingerprint, count in counts.items() if count == 1}


def _fingerprints(file: SourceFile) -> bytes:
    lines = [line for line in file.text.encode(errors="replace").split(b"\n") if len(line) >= _SHORTEST_KEY]
    keys = keys_of(lines, file.path)
    return array("Q", [key_fingerprint(key) for key in keys if len(key) >= _SHORTEST_KEY]).tobytes()
