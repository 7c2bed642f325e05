"""JSON as people save it: an array, arrays one after another, or one value a line. It is read as a stream."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from wikigen.connectors.imports.files import ImportFile
from wikigen.errors import UsageError
from wikigen.text.decoding import decode

MAX_RECORD = 64 << 20
_READ_WHOLE = 16 << 20
_CHUNK = 1 << 20
# Files that were joined keep their byte order marks.
_BETWEEN = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def looks_like_json(file: ImportFile) -> bool:
    with file.open() as stream:
        start = stream.read(256)
    return start.decode(json.detect_encoding(start), "replace").lstrip().startswith(("[", "{"))


def records_of(file: ImportFile) -> Iterator[tuple[int, Any]]:
    """Each element of an array, or each value that is no array, with the line on which it starts."""
    with file.open() as stream:
        reader = _Reader(file.shown, _text(file, stream))
        if not reader.peek():
            raise UsageError(f"{file.shown} is empty; export it again.")
        while reader.peek():
            for line, value in reader.elements() if reader.peek() == "[" else [reader.value()]:
                # Pages that were gathered into one array, as by `gh api --slurp`.
                yield from ((line, record) for record in (value if isinstance(value, list) else [value]))


def _text(file: ImportFile, stream: IO[bytes]) -> IO[str]:
    if file.size > _READ_WHOLE:
        encoding = json.detect_encoding(stream.read(4))
        stream.seek(0)
        return io.TextIOWrapper(stream, encoding)
    text = decode(stream.read())
    if text is None:
        raise UsageError(f"{file.shown} is not text, from line 1 on; give JSON or a ZIP.")
    return io.StringIO(text)


class _Reader:
    def __init__(self, shown: str, stream: IO[str]) -> None:
        self._shown, self._stream = shown, stream
        self._text, self._at = "", 0
        self._line, self._column = 1, 1  # of `_at`

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while True:
            space = _BETWEEN.match(self._text, self._at)
            self._advance(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def elements(self) -> Iterator[tuple[int, Any]]:
        self._advance(self._at + 1)
        while self.peek() != "]":
            yield self.value()
            if self.peek() == ",":
                self._advance(self._at + 1)
            elif self.peek() != "]":
                raise self._broken("Expecting ',' or ']'")
        self._advance(self._at + 1)

    def value(self) -> tuple[int, Any]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if len(self._text) - self._at > MAX_RECORD:
                    raise self._broken(
                        f"no record ends within the limit of {MAX_RECORD >> 20} MiB"
                    ) from error
                if not self._read_more():
                    self._advance(error.pos)
                    raise self._broken(error.msg.removesuffix(" at").removesuffix(" starting")) from error
            except (RecursionError, ValueError) as error:
                raise self._broken("it is nested too deeply, or a number is too long") from error
            else:
                line = self._line
                self._advance(end)
                return line, value

    def _read_more(self) -> bool:
        try:
            more = self._stream.read(max(_CHUNK, len(self._text) - self._at))
        except UnicodeDecodeError as error:
            raise self._broken(f"what follows is not {error.encoding}") from error
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _advance(self, to: int) -> None:
        if lines := self._text.count("\n", self._at, to):
            self._line, self._column = self._line + lines, to - self._text.rfind("\n", self._at, to)
        else:
            self._column += to - self._at
        self._at = to

    def _broken(self, problem: str) -> UsageError:
        return UsageError(
            f"{self._shown} is truncated or is not JSON, at line {self._line}, column {self._column} "
            f"({problem[0].lower()}{problem[1:]}); export it again."
        )
