"""Changes whose lines git does not show: notebooks, files in UTF-16, and those from an excluded path."""

import re
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from wikigen.git.repository import Repository
from wikigen.git.roles import MAX_FILE_BYTES
from wikigen.history.line_matching import Hunk
from wikigen.text.decoding import decode_file, is_binary
from wikigen.text.notebooks import is_notebook

if TYPE_CHECKING:  # It brings the content filter, which a review would wait for and never use.
    from wikigen.history.changed_files import Change

_NEVER_TEXT = re.compile(r"\.(png|jpe?g|gif|ico|webp|woff2?|[ot]tf|eot|zip|gz|jar|mo|mp[34])$", re.IGNORECASE)


def compare_as_text(repository: Repository, place: int, change: "Change") -> list[Hunk] | None:
    """None unless the new file is text. Where the old one is not, every line counts as added."""
    if not change.blob or _NEVER_TEXT.search(change.path):
        return None
    new = text_lines(repository, change.path, change.blob)
    if new is None:
        return None
    old = text_lines(repository, *change.before[0]) if change.before[0] else []
    if old is None and is_notebook(change.path):  # The commit that mends its JSON did not write its cells.
        return None
    return hunks_between(old or [], new, place)


def hunks_between(old: list[bytes], new: list[bytes], place: int = 0) -> list[Hunk]:
    return [
        Hunk(place, start, old[start:end], new[first:last])
        for kind, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]


def text_lines(repository: Repository, path: str, blob: str) -> list[bytes] | None:
    size = repository.run("cat-file", "--batch-check=%(objectsize)", stdin=f"{blob}\n".encode()).strip()
    [data] = repository.blobs([blob]) if size.isdigit() and int(size) <= MAX_FILE_BYTES else [None]
    text = None if data is None or is_binary(data) else decode_file(path, data)
    return None if text is None else lines_of(text)


def lines_of(text: str) -> list[bytes]:
    return text.removesuffix("\n").encode(errors="replace").split(b"\n") if text else []
