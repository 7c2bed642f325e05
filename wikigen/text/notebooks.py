"""A Jupyter notebook as the text of its cells, without their output."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wikigen.text.manifests import value_at

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[\[\]{}]')
# The keys that lead to a cell's text. Before version 4 of the format, cells lay in worksheets.
_CELLS = (("", '"cells"', ""), ("", '"worksheets"', "", '"cells"', ""))
_SOURCES = ('"source"', '"input"')
_HEADER = re.compile(r"^# %% \[([\w+#-]+)\]$", re.MULTILINE)
_PICTURE = re.compile(r"(?<=;base64,)[\w+/=]{40,}")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_PYTHON_MAGICS = ("time", "timeit", "capture", "prun", "debug", "px")
_PROSE = ("markdown", "raw")
# IPython's own lines: `%magic`, `!command`, `name = !command` and `name?`.
_MAGIC = re.compile(
    r"^([ \t]*(?:[\w, ]+= *)?)((?:%{1,2}[A-Za-z]|!(?!=)|\?)(?:.*\\\n)*.*|[\w.]+\?{1,2}$)", re.MULTILINE
)


class Cell(NamedTuple):
    language: str  # or "markdown", or "raw"
    start: int  # the line after its header
    text: str

    @property
    def end(self) -> int:
        return self.start + self.text.count("\n")

    @property
    def is_code(self) -> bool:
        return self.language not in _PROSE


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def notebook_text(source: str) -> str | None:
    """Each cell under a header such as `# %% [python]`, and blank lines for all else. None if it is no JSON.

    Jupyter writes a line of the file for each line of a cell, and that line keeps its number. Where a file
    packs them closer, the later ones move down.
    """
    try:
        notebook = json.loads(source or "{}")
    except (ValueError, RecursionError):
        return None
    metadata = value_at(notebook, "metadata")
    named = value_at(metadata, "kernelspec", "language") or value_at(metadata, "language_info", "name")
    kernel = re.sub(r"[^\w+#-]", "", str(named or "").lower()) or "python"
    lines: list[str] = []
    for line, cell in _cells_in(source):
        written = cell.get("source") or cell.get("input")
        parts = written if isinstance(written, list) else [written]
        text = _PICTURE.sub("…", "".join(part for part in parts if isinstance(part, str)))
        if text.strip():
            lines += [""] * (line - 2 - len(lines))
            lines.append(f"# %% [{_language(cell.get('cell_type'), text, kernel)}]")
            # With a space after it, a line of the cell is not taken for a header.
            lines += _HEADER.sub(r"\g<0> ", text.replace("\r\n", "\n")).rstrip().split("\n")
    # JSON can spell half of a surrogate pair, which cannot be stored.
    return "".join(f"{line}\n" for line in lines).encode(errors="replace").decode()


def cell_line(line: str) -> str:
    """What one line of the JSON spells, as a review quotes it. Nothing unless it is a string alone."""
    try:
        value = json.loads(line.rstrip().removesuffix(","))
    except (ValueError, RecursionError):
        return ""
    return value.rstrip("\n") if isinstance(value, str) else ""


def cells_of(text: str) -> Iterator[Cell]:
    """From what `notebook_text` gave."""
    before, *parts = _HEADER.split(text)
    line = before.count("\n") + 1
    for language, body in zip(parts[::2], parts[1::2], strict=True):
        yield Cell(language, line + 1, body[1:].rstrip())
        line += body.count("\n")


def only_cells(text: str, language: str) -> str:
    """With spaces for all but the cells of one language, so that lines and offsets hold."""
    lines = text.split("\n")
    kept = [" " * len(line) for line in lines]
    for cell in cells_of(text):
        if cell.language == language:
            kept[cell.start - 1 : cell.end] = lines[cell.start - 1 : cell.end]
    return "\n".join(kept)


def python_of(text: str) -> str:
    """The Python cells as one script, on the same lines."""
    return _MAGIC.sub(lambda magic: magic[1] + "()" + "\n" * magic[2].count("\n"), only_cells(text, "python"))


def _language(kind: object, text: str, kernel: str) -> str:
    if kind != "code":
        return "markdown" if kind in ("markdown", "heading") else "raw"
    magic = _CELL_MAGIC.match(text)
    return magic[1].lower() if magic and magic[1] not in _PYTHON_MAGICS else kernel


def _cells_in(source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each cell of valid JSON, with the line on which its text starts."""
    keys: list[str] = []  # under which each open bracket stands
    key, line, counted, opened, first = "", 1, 0, 0, 0
    for token in _TOKEN.finditer(source):
        mark = source[token.start()]
        if token[2]:
            key = token[1]
            continue
        if mark in "[{":
            keys.append(key)
            if mark == "{" and tuple(keys) in _CELLS:
                opened, first = token.start(), 0
        elif mark in "]}":
            if mark == "}" and first and tuple(keys) in _CELLS:
                line, counted = line + source.count("\n", counted, first), first
                yield line, json.loads(source[opened : token.end()])
            keys.pop()
        elif not first and (key or "".join(keys[-1:])) in _SOURCES:
            first = token.start() if tuple(keys if key else keys[:-1]) in _CELLS else 0
        key = ""
