"""JSON as people save it: an array, arrays one after another, or one value a line, read as a stream."""

import io
import json
from collections.abc import Iterator
from typing import Any

import ijson

from wikigen.connectors.imports.files import ImportFile
from wikigen.errors import UsageError
from wikigen.text.decoding import decode

_DEEPEST = 200
_LONGEST_PIECE = 1 << 16


def looks_like_json(file: ImportFile) -> bool:
    with file.open() as stream:
        start = stream.read(256)
    return start.decode(json.detect_encoding(start), "replace").lstrip().startswith(("[", "{"))


def records_of(file: ImportFile) -> Iterator[tuple[int, Any]]:
    """Each value that is no array and stands only in arrays, with the line on which it starts."""
    builder, depth, first_line = ijson.ObjectBuilder(), 0, 0
    for line, event, value in _events(file):
        if not depth and event in ("start_array", "end_array"):
            continue
        first_line = first_line if depth else line
        builder.event(event, value)
        depth += event.startswith("start_") - event.startswith("end_")
        if depth > _DEEPEST:
            raise _broken(file, line, "it is nested too deeply")
        if not depth:
            yield first_line, builder.value


def _events(file: ImportFile) -> Iterator[tuple[int, str, Any]]:
    with file.open() as stream:
        text = decode(stream.read())
    if text is None:
        raise UsageError(f"{file.shown} is not text, from line 1 on; give JSON or a ZIP.")
    if not text or text.isspace():
        raise UsageError(f"{file.shown} is empty; export it again.")
    events, line = ijson.sendable_list(), 1
    parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
    # The parser is fed a line at a time, so that each record and each error has its line.
    lines = io.StringIO(text)
    try:
        while piece := lines.readline(_LONGEST_PIECE):
            # Files that were joined keep their byte order marks.
            parser.send(piece.replace("\ufeff", "").encode(errors="replace") or b" ")
            yield from ((line, event, value) for event, value in events)
            events.clear()
            line += piece.endswith("\n")
        line -= text.endswith("\n")
        parser.close()
        yield from ((line, event, value) for event, value in events)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        # Only the first line is told, because the rest shows the text, which may hold a secret.
        raise _broken(file, line, str(error).replace("\\n", "\n").partition("\n")[0].strip(" .")) from None


def _broken(file: ImportFile, line: int, problem: str) -> UsageError:
    return UsageError(
        f"{file.shown} is truncated or is not JSON, at line {line} ({problem}); export it again."
    )
