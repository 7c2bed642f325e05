"""The `[[notes]]` of a settings file. Each is parsed alone, so that a malformed one costs only itself."""

import difflib
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_KEYS = ("target", "text", "retracts")
_HEADER = re.compile(r"""(?m)^[ \t]*\[(?:\[?[ \t]*[\w"'-][\w"'. \t-]*\]\]?[ \t]*(?:#.*)?\r?$|\[notes\b)""")
_NOTE_HEADER = re.compile(r"""\s*\[\[?\s*(?P<nested>tool\s*\.\s*wikigen\s*\.\s*)?["']?notes?\b(?![\w.-])""")
_TEXT_KEY = re.compile(r"""^[ \t]*["']?text["']?[ \t]*=[ \t]*(?P<opens>(?:"{3}|'{3})\\?\r?\n)?""", re.M)
_EXCLUDE_KEY = re.compile(r"""^[ \t]*["']?excludes?["']?[ \t]*=""", re.MULTILINE | re.IGNORECASE)
_ERROR_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_MOST_QUOTED_HEADERS = 8  # lines inside one string that look like the header of a table


@dataclass(frozen=True, slots=True)
class WrittenNote:
    """As it stands in its file: not yet redacted, and not yet tied to any code."""

    file: str
    lines: tuple[int, int]
    text_line: int = 0
    target: str = ""
    text: str = ""
    retracts: tuple[str, ...] = ()
    fault: str = ""  # why it cannot be read; its lines are then the one line of the fault
    excludes: tuple[str, ...] = ()  # the setting `exclude`, where that was added below it

    @property
    def place(self) -> str:
        return f"{self.file}:{self.lines[0]}"


def split_notes(file: str, text: str) -> tuple[str, list[WrittenNote]]:
    """The text with blank lines in place of its `[[notes]]`, and those."""
    rest, notes, line = [], [], 1
    for table in _tables(text):
        header = _NOTE_HEADER.match(table)
        is_note = header and (header["nested"] or not file.endswith("pyproject.toml"))
        note = _from_table(file, table, line) if is_note else None
        # To pass over a list of excluded files would publish them, so that fault is left to end the build.
        if note and not (note.fault and not note.excludes and _EXCLUDE_KEY.search(table)):
            notes.append(note)
            table = "\n" * table.count("\n")
        rest.append(table)
        line += table.count("\n")
    return "".join(rest), notes


def inline_notes(file: str, text: str, value: object) -> Iterator[WrittenNote]:
    """Those that are written as `notes = [{...}]`. Each stands where its target is next found."""
    at = found.start() if (found := re.search(r"(?m)^[ \t]*notes\b", text)) else 0
    for fields in value if isinstance(value, list) else [value]:
        target = fields.get("target") if isinstance(fields, dict) else None
        at = max(text.find(target, at + 1), at) if isinstance(target, str) else at
        line = text.count("\n", 0, at) + 1
        if isinstance(fields, dict):
            yield _from_fields(file, fields, (line, line), line)
        else:
            yield WrittenNote(file, (line, line), fault="it is no table; start each note with [[notes]]")


def _tables(text: str) -> Iterator[str]:
    """The text, cut before each header. One that stands inside a string does not count."""
    edges = sorted({0, *(found.start() for found in _HEADER.finditer(text)), len(text)})
    at = 0
    while at < len(edges) - 1:
        ends = range(at + 1, min(at + 2 + _MOST_QUOTED_HEADERS, len(edges)))
        end = next((end for end in ends if _is_toml(text[edges[at] : edges[end]])), at + 1)
        yield text[edges[at] : edges[end]]
        at = end


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return False
    return True


def _from_table(file: str, table: str, first: int) -> WrittenNote:
    try:
        tomllib.loads(table)  # for a fault in its header too
        fields = tomllib.loads(table.partition("\n")[2])
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        found = _ERROR_PLACE.search(str(error))
        line = first + int(found[1]) - 1 if found and found[1] else first
        return WrittenNote(
            file, (line, line), fault=f"it is not valid TOML ({_ERROR_PLACE.sub('', str(error))})"
        )
    key = _TEXT_KEY.search(table)
    text_line = first + table.count("\n", 0, key.end()) if key else first
    return _from_fields(file, fields, (first, first + table.rstrip().count("\n")), text_line)


def _from_fields(file: str, fields: dict[str, Any], lines: tuple[int, int], text_line: int) -> WrittenNote:
    strays = [fields.pop(key) for key in list(fields) if key.lower() in ("exclude", "excludes")]
    excludes = tuple(str(pattern) for value in strays for pattern in _listed(value))
    if fault := _fault(fields):
        return WrittenNote(file, (lines[0], lines[0]), fault=fault, excludes=excludes)
    retracts = tuple(ref.strip() for ref in _listed(fields.get("retracts", [])))
    target, text = fields["target"].strip(), fields.get("text", "").strip()
    return WrittenNote(file, lines, text_line, target, text, retracts, excludes=excludes)


def _fault(fields: dict[str, Any]) -> str:
    for key in (key for key in fields if key not in _KEYS):
        nearest = difflib.get_close_matches(key, _KEYS, n=1)
        remedy = f"did you mean `{nearest[0]}`" if nearest else "a setting must stand above the first note"
        return f"it has the unknown key `{key}` ({remedy}{'?' if nearest else ''})"
    target, text, retracts = fields.get("target"), fields.get("text", ""), _listed(fields.get("retracts", []))
    if not isinstance(target, str) or not target.strip():
        return 'it needs a `target` in quotes, such as "shop/pay.py:42"'
    if not isinstance(text, str):
        return "its `text` must be a string"
    if not all(isinstance(ref, str) and ref.strip() for ref in retracts):
        return "its `retracts` must be a list of refs in quotes"
    return "" if text.strip() or retracts else "it has no `text`"


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
