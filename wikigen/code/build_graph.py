"""The code graph of a snapshot."""

import importlib
from dataclasses import replace

from wikigen.code.build_application import map_application
from wikigen.code.link.edges import EdgeLines, FileEdges, Receivers
from wikigen.code.link.language import Rules
from wikigen.code.link.linker import link
from wikigen.code.link.overrides import Dispatch, overrides
from wikigen.code.link.program import Unit
from wikigen.code.link.symbols import Symbols, comments_of
from wikigen.code.parse import parse
from wikigen.model import Staged
from wikigen.model.code import CodeGraph, Reference, Symbol
from wikigen.model.files import Snapshot
from wikigen.model.graph import Edge
from wikigen.runtime import collector_paused, recursion_limit
from wikigen.storage.cache import Cache
from wikigen.tracking import track

_FRAMES = 5000  # enough for the longest chain of values that the linker follows


def read_code(snapshot: Snapshot, cache: Cache) -> Staged[CodeGraph]:
    units, warnings = parse(snapshot, cache)
    with collector_paused(), recursion_limit(_FRAMES):
        code, unread = _linked(units, snapshot, cache)
        for unit in units:
            unit.release()
    return code, warnings + unread


def _linked(units: list[Unit], snapshot: Snapshot, cache: Cache) -> Staged[CodeGraph]:
    evaluators = [
        link(_rules(family)([unit for unit in units if unit.language.family == family], snapshot.files))
        for family in sorted({unit.language.family for unit in units})
    ]
    # It comes before the edges, because it makes symbols of inline handlers.
    application, warnings = map_application(evaluators, snapshot, cache)
    lines: EdgeLines = {}
    receivers: Receivers = {}
    symbols: dict[str, list[Symbol]] = {}
    references: dict[str, tuple[Reference, ...]] = {}
    externals: dict[str, tuple[str, ...]] = {}
    for evaluator in evaluators:
        rules = evaluator.rules
        for unit in track(rules.units, "files linked"):
            references[unit.path], externals[unit.path] = FileEdges(evaluator, unit, lines, receivers).draw()
        described = Symbols(evaluator, lines)
        symbols |= {unit.path: list(described.of(unit)) for unit in rules.units}
        warnings += dict.fromkeys(rules.warnings)
        warnings += [
            f"{path} could not be linked in full ({cause}), so some of its edges are missing."
            for path, cause in sorted(evaluator.failures.items())
        ]
    by_id = {symbol.id: symbol for unit in units for symbol in symbols[unit.path]}
    overriding = overrides(lines, by_id, snapshot.files)
    dispatch = Dispatch(lines, overriding, receivers, by_id)
    edges = (
        Edge(kind, source, target, lines[source, kind, target]) for source, kind, target in sorted(lines)
    )
    return CodeGraph(
        by_id,
        list(map(dispatch.narrowed, edges)),
        [comment for unit in units for comment in comments_of(unit, symbols[unit.path])],
        {path: found for path, found in sorted(references.items()) if found},
        {path: found for path, found in sorted(externals.items()) if found},
        overrides=overriding,
        application=replace(application, edges=tuple(map(dispatch.narrowed, application.edges))),
    ), warnings


def _rules(family: str) -> type[Rules]:
    found: type[Rules] = getattr(
        importlib.import_module(f"wikigen.code.rules.{family}"), f"{family.title()}Rules"
    )
    return found
