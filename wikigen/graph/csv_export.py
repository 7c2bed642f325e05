"""The graph as two CSV files."""

import csv
from pathlib import Path
from typing import Any

_NODE_COLUMNS = ("id", "label", "name", "path", "start_line", "end_line")
_EDGE_COLUMNS = ("type", "source", "target", "line")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write_tables(graph: dict[str, Any], folder: Path) -> list[Path]:
    nodes = [
        [*(node[key] for key in _NODE_COLUMNS[:4]), *(node["lines"] or ("", ""))] for node in graph["nodes"]
    ]
    edges = [[edge[key] for key in _EDGE_COLUMNS] for edge in graph["edges"]]
    folder.mkdir(parents=True, exist_ok=True)
    tables = {folder / "nodes.csv": [_NODE_COLUMNS, *nodes], folder / "edges.csv": [_EDGE_COLUMNS, *edges]}
    for file, rows in tables.items():
        with file.open("w", encoding="utf-8", newline="") as stream:
            # Quoted throughout, so that a spreadsheet which splits at ";" cannot start a cell mid-text.
            csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return list(tables)


def _inert(cell: object) -> object:
    """A leading apostrophe makes a spreadsheet show the cell instead of running it."""
    is_formula = isinstance(cell, str) and (
        cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    )
    return f"'{cell}" if is_formula else cell
