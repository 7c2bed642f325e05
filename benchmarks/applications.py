"""Score the map of an application against the keys in `labels/applications/`.

    python -m benchmarks.applications CLONES [--blind] [--list]

CLONES holds a clone of each repository, as OWNER+NAME, at the commit that its key names.

Routes are the same if their paths are, whatever their parameters are called and with or without a last slash,
and if their methods are the same or one is ANY. Writers are pairs of a table and a file, for the tables that
the key drew. The blind keys give totals only.
"""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.call_graph import code_of
from wikigen.code.application.route_names import route_shape
from wikigen.model.application import Application
from wikigen.model.ids import NodeId

_KEYS = Path(__file__).parent / "labels" / "applications"
_MEASURES = ("routes", "tables", "writers", "settings")


@dataclass(frozen=True)
class Tally:
    drawn: int
    wanted: int
    wrong: list[str]
    missed: list[str]

    @property
    def precision(self) -> float:
        return 1 - len(self.wrong) / max(self.drawn, 1)

    @property
    def recall(self) -> float:
        return 1 - len(self.missed) / max(self.wanted, 1)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.drawn + other.drawn,
            self.wanted + other.wanted,
            self.wrong + other.wrong,
            self.missed + other.missed,
        )

    def __str__(self) -> str:
        return f"{self.precision:.2f} of {self.drawn:4} / {self.recall:.2f} of {self.wanted:4}"


def tallies(application: Application, key: dict[str, Any]) -> dict[str, Tally]:
    writers = {
        f"{edge.target.removeprefix('table:')} {NodeId.parse(edge.source).path}"
        for edge in application.edges
        if edge.type == "WRITES" and edge.target.removeprefix("table:") in key["writers"]
    }
    return {
        "routes": _tally({each.name for each in application.routes}, set(key["routes"]), _is_same_route),
        "tables": _tally({each.name for each in application.tables}, set(key["tables"])),
        "writers": _tally(
            writers, {f"{table} {path}" for table, paths in key["writers"].items() for path in paths}
        ),
        "settings": _tally({each.name for each in application.settings}, set(key["settings"])),
    }


def _tally(drawn: set[str], wanted: set[str], is_same: Callable[[str, str], bool] = str.__eq__) -> Tally:
    wrong = sorted(each for each in drawn - wanted if not any(is_same(each, other) for other in wanted))
    missed = sorted(each for each in wanted - drawn if not any(is_same(each, other) for other in drawn))
    return Tally(len(drawn), len(wanted), wrong, missed)


def _is_same_route(one: str, other: str) -> bool:
    methods = {each.partition(" ")[0] for each in (one, other)}
    return route_shape(one) == route_shape(other) and (len(methods) == 1 or "ANY" in methods)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--blind", action="store_true", help="score the keys that nothing was tuned on")
    parser.add_argument("--list", action="store_true", help="print each difference, unless --blind")
    options = parser.parse_args()
    totals = dict.fromkeys(_MEASURES, Tally(0, 0, [], []))
    print(f"{'precision / recall':40}", *(f"{each:28}" for each in _MEASURES))
    for file in sorted((_KEYS / "blind" if options.blind else _KEYS).glob("*.json")):
        found = tallies(code_of(str(options.clones / file.stem)).application, json.loads(file.read_bytes()))
        totals = {name: totals[name] + found[name] for name in _MEASURES}
        print(f"{file.stem:40}", *(f"{found[name]!s:28}" for name in _MEASURES), flush=True)
        for name, tally in found.items() if options.list and not options.blind else ():
            print(f"  {name} not in the key: {tally.wrong}\n  {name} missed: {tally.missed}")
    print(f"{'all':40}", *(f"{totals[name]!s:28}" for name in _MEASURES))


if __name__ == "__main__":
    main()
