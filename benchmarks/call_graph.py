"""Score call edges against an answer key that another tool made.

    python -m benchmarks.call_graph CHECKOUT KEY [--list]

KEY is JSON. `calls` are pairs of positions in `functions`; a function named "" is a file's top level:

    {"functions": [{"path": "a.go", "name": "run", "line": 7, "reached": true}], "calls": [[0, 0]]}

An edge is a pair of named functions. A call inside a closure that the key does not name counts for the
function around it, and a caller that the key never reached is not scored.
"""

import argparse
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wikigen.code.build_graph import read_code
from wikigen.config import user_settings
from wikigen.git.snapshot import read_snapshot
from wikigen.model.code import CodeGraph
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter

Pair = tuple[str, str]


@dataclass(frozen=True)
class Score:
    right: set[Pair]
    wrong: set[Pair]
    missed: set[Pair]

    def __str__(self) -> str:
        right = len(self.right)
        drawn, wanted = right + len(self.wrong), right + len(self.missed)
        return (
            f"precision {right / max(drawn, 1):.3f} ({right}/{drawn}), "
            f"recall {right / max(wanted, 1):.3f} ({right}/{wanted})"
        )


def score(code: CodeGraph, key: dict[str, Any]) -> Score:
    ids = [_symbol_of(code, function) for function in key["functions"]]
    named = set(ids)
    reached = {each for each, function in zip(ids, key["functions"], strict=True) if function["reached"]}
    drawn = set()
    for edge in code.edges:
        if edge.type == "CALLS" and code.symbols[edge.target].label == "Function":
            caller = code.symbols[edge.source]
            while caller.id not in named and caller.parent:
                caller = code.symbols[caller.parent]
            if caller.id in reached and (edge.target in named or not _is_local(code, edge.target)):
                drawn.add((caller.id, edge.target))
    wanted = {(ids[caller], ids[callee]) for caller, callee in key["calls"]}
    return Score(drawn & wanted, drawn - wanted, wanted - drawn)


def _symbol_of(code: CodeGraph, function: dict[str, Any]) -> str:
    """A function that wikigen lacks gets an id of its own, so that its calls count as missed."""
    path, name, line = function["path"], function["name"], function["line"]
    if not name:
        return str(path)
    same = [
        each for each in code.by_path.get(path, []) if each.name == name and each.start <= line <= each.end
    ]
    return same[-1].id if same else f"{path}:{line}:{name}"


def _is_local(code: CodeGraph, symbol: str) -> bool:
    parent = code.symbols[symbol].parent
    return parent is not None and code.symbols[parent].label == "Function"


def code_of(checkout: str) -> CodeGraph:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_job(checkout, Path(folder) / "wiki", None, user_settings({}), Progress()) as job,
        Cache(job.folder.cache) as cache,
    ):
        return job.collect_warnings(
            read_code(job.collect_warnings(read_snapshot(job.repository, ContentFilter(), cache)), cache)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout")
    parser.add_argument("key", type=Path)
    parser.add_argument("--list", action="store_true", help="print each edge that differs from the key")
    options = parser.parse_args()
    result = score(code_of(options.checkout), json.loads(options.key.read_bytes()))
    for label, pairs in (("not in the key", result.wrong), ("missed", result.missed)) if options.list else ():
        for caller, callee in sorted(pairs):
            print(f"{label}: {caller} -> {callee}")
    print(result)


if __name__ == "__main__":
    main()
