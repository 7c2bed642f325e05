"""From the facts of every file to the code graph. For a large repository it runs in a process of its own."""

import importlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from wikigen.code.application.sql_cache import SqlCache
from wikigen.code.build_application import map_application
from wikigen.code.facts import FileFacts
from wikigen.code.link.edges import EdgeLines, FileEdges, Receivers
from wikigen.code.link.language import Rules
from wikigen.code.link.linker import link
from wikigen.code.link.overrides import Dispatch, overrides
from wikigen.code.link.program import Unit
from wikigen.code.link.symbols import Symbols, comments_of
from wikigen.code.linked_code import LinkerInput, packed
from wikigen.code.parse import syntax_warnings
from wikigen.model import Staged
from wikigen.model.code import CodeGraph, Reference, Symbol
from wikigen.model.files import Snapshot
from wikigen.model.graph import Edge
from wikigen.runtime import collector_paused, recursion_limit, tune_own_process
from wikigen.storage.cache import Cache
from wikigen.tracking import track

_FRAMES = 5000  # enough for the longest chain of values that the linker follows


def link_here(given: LinkerInput, cache: Cache) -> bytes:
    with collector_paused():
        units = _units(given)
        linked = _encoded(units, given, cache)
        for unit in units:
            unit.release()
    return linked


def link_in_worker(given: LinkerInput, cache_folder: Path) -> Staged[bytes]:
    """The warnings are those of the cache. The process ends after this, so nothing needs to be freed."""
    tune_own_process(short_lived=True)
    with Cache(cache_folder) as cache:
        return _encoded(_units(given), given, cache), cache.warnings


def _units(given: LinkerInput) -> list[Unit]:
    """It empties `given.parsed`, so that no file's facts are held twice."""
    decoder, units = msgspec.msgpack.Decoder(FileFacts), []
    for path in track(list(given.parsed), "files loaded"):
        parsed = given.parsed.pop(path)
        units.append(Unit(given.snapshot.files[path], parsed.language, decoder.decode(parsed.facts)))
    return units


def _encoded(units: list[Unit], given: LinkerInput, cache: Cache) -> bytes:
    sql = SqlCache(cache)
    with recursion_limit(_FRAMES):
        code, warnings = _linked(units, given.snapshot, given.documented, sql)
    return packed(code, syntax_warnings(units) + warnings, sql.stored)


def _linked(
    units: list[Unit], snapshot: Snapshot, documented: Mapping[str, str], sql: SqlCache
) -> Staged[CodeGraph]:
    evaluators = [
        link(_rules(family)([unit for unit in units if unit.language.family == family], snapshot.files))
        for family in sorted({unit.language.family for unit in units})
    ]
    # It comes before the edges, because it makes symbols of inline handlers.
    application, warnings = map_application(evaluators, snapshot, documented, sql)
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
