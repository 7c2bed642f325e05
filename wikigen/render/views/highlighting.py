"""Which stretches of a file are keywords, strings, comments and so on."""

from collections.abc import Collection
from functools import cache, partial

import msgspec
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType

from wikigen.model import Staged
from wikigen.model.files import SourceFile
from wikigen.storage.cache import Cache, content_key
from wikigen.text.lexers import LARGEST_FILE, SECONDS_FOR_A_FILE, language_of, tokens_of
from wikigen.text.notebooks import is_notebook, only_cells
from wikigen.workers import in_workers

# Start and end in the text, and the style's CSS class. In order, and never across a line end.
Stretch = tuple[int, int, str]

# Names and punctuation get no style, which keeps pages at half the size.
_STYLES = {
    Keyword: "k", Keyword.Type: "t", Keyword.Constant: "n", Operator.Word: "k",
    String: "s", String.Doc: "c", Comment: "c", Comment.Preproc: "t", Number: "n",
    Name.Function: "f", Name.Class: "f", Name.Decorator: "t", Name.Builtin: "t", Name.Builtin.Pseudo: "",
    Name.Exception: "t", Name.Tag: "k", Name.Attribute: "t",
    Generic.Heading: "f", Generic.Subheading: "f", Generic.Inserted: "s", Generic.Deleted: "k",
}  # fmt: skip


def highlight(files: Collection[SourceFile], cache: Cache) -> Staged[dict[str, bytes]]:
    """Each file's stretches by path, packed: see `unpack`. Files that stay plain are left out."""
    jobs = {
        file.path: (language, only_cells(file.text, "python") if is_notebook(file.path) else file.text)
        for file in files
        if len(file.text) <= LARGEST_FILE and (language := language_of(file.path))
    }
    keys = {path: content_key(job) for path, job in jobs.items()}
    failures: dict[str, Exception] = {}
    # This runs in other processes, because a lexer's regular expressions may never finish.
    compute = partial(in_workers, _packed_stretches, jobs, SECONDS_FOR_A_FILE, failures)
    found = cache.memoize("highlights", bytes, keys, compute)
    return found, [f"{path} is shown without colours: {error}." for path, error in failures.items()]


def unpack(packed: bytes) -> list[Stretch]:
    return msgspec.msgpack.decode(packed, type=list[Stretch])


def _packed_stretches(job: tuple[str, str]) -> bytes:
    stretches: list[Stretch] = []
    for start, token, value in tokens_of(*job):
        if style := _style(token):
            for part in value.split("\n"):
                _extend(stretches, start + len(part) - len(part.lstrip()), start + len(part), style)
                start += len(part) + 1
    return msgspec.msgpack.encode(stretches)


def _extend(stretches: list[Stretch], start: int, end: int, style: str) -> None:
    if stretches and stretches[-1][1:] == (start, style):
        stretches[-1] = (stretches[-1][0], end, style)
    elif start < end:
        stretches.append((start, end, style))


@cache
def _style(token: _TokenType) -> str:
    return _STYLES[token] if token in _STYLES else _style(token.parent) if token.parent else ""
