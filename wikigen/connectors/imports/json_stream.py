"""JSON as people save it: an array, arrays one after another, or one value a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wikigen.connectors.imports.files import ImportFile
from wikigen.errors import UsageError
from wikigen.text.decoding import decode

_TOKEN = re.compile(r"[^\s\ufeff]")  # Files that were joined keep their byte order marks.
# Streaming parsers refuse what real exports hold: half an emoji, a raw tab, an id of more than 64 bits.
_DECODER = json.JSONDecoder(strict=False)


def looks_like_json(file: ImportFile) -> bool:
    with file.open() as stream:
        start = stream.read(256)
    return start.decode(json.detect_encoding(start), "replace").lstrip().startswith(("[", "{"))


def records_of(file: ImportFile) -> Iterator[tuple[int, Any]]:
    """Each value that is no array and stands only in arrays, with the line on which it starts."""
    text = _text_of(file)
    depth, line, start, end = 0, 1, 0, 0
    while token := _TOKEN.search(text, end):
        line += text.count("\n", start, token.start())
        start, end = token.span()
        if token[0] == "[":
            depth += 1
        elif depth and token[0] == "]":
            depth -= 1
        elif not (depth and token[0] == ","):
            value, end = _value_at(file, text, start, line)
            yield line, value
    if depth:
        raise _broken(file, text.count("\n") + 1, "an array is not closed")


def _text_of(file: ImportFile) -> str:
    with file.open() as stream:
        text = decode(stream.read())
    if text is None:
        raise UsageError(f"{file.shown} is not text, from line 1 on; give JSON or a ZIP.")
    if not _TOKEN.search(text):
        raise UsageError(f"{file.shown} is empty; export it again.")
    return text


def _value_at(file: ImportFile, text: str, start: int, line: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise _broken(file, error.lineno, f"{error.msg.lower()}: column {error.colno}") from None
    except (RecursionError, ValueError):
        raise _broken(file, line, "it is nested too deeply, or a number is too long") from None


def _broken(file: ImportFile, line: int, problem: str) -> UsageError:
    return UsageError(
        f"{file.shown} is truncated or is not JSON, at line {line} ({problem}); export it again."
    )
