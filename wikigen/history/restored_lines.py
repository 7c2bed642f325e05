"""Lines that come back: deleted and later restored, or copied first and deleted afterwards.

No single diff shows such a move. But if a long line stands only once today, and an earlier commit wrote
the very same, then the one took the place of the other.
"""

import struct
from collections import Counter
from collections.abc import Iterator
from zlib import adler32, crc32

from wikigen.history.line_keys import IMPORT, PROSE, keys_of
from wikigen.model.files import Snapshot

_SHORTEST_KEY = 28
_RECORD = struct.Struct("<QI")  # a fingerprint, and a line's number from 0


def key_fingerprint(key: bytes) -> int:
    return crc32(key) << 32 | adler32(key)


def record(key: bytes, line: bytes, number: int) -> bytes:
    """An added line's fingerprint and number. Empty for short lines and imports, which recur by chance."""
    if len(key) < _SHORTEST_KEY or IMPORT.match(line):
        return b""
    return _RECORD.pack(key_fingerprint(key), number)


def among(records: bytes, wanted: set[int]) -> Iterator[tuple[int, int]]:
    return (pair for pair in _RECORD.iter_unpack(records) if pair[0] in wanted)


def unique_lines(snapshot: Snapshot) -> set[int]:
    """The fingerprints of the long lines of code that occur exactly once in the snapshot."""
    counts: Counter[int] = Counter()
    for path, file in snapshot.files.items():
        if not path.endswith(PROSE):
            lines = [
                line for line in file.text.encode(errors="replace").split(b"\n") if len(line) >= _SHORTEST_KEY
            ]
            keys = keys_of(lines, path)
            counts.update([key_fingerprint(key) for key in keys if len(key) >= _SHORTEST_KEY])
    return {fingerprint for fingerprint, count in counts.items() if count == 1}
