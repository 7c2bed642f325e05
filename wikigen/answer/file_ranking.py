"""The files to read to learn how something works: those that match, and those that they work with."""

import math
import posixpath
from collections import defaultdict

from wikigen.answer.code_search import Place, evidence_scores
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.learned import Features, model
from wikigen.model import grouped
from wikigen.model.graph import Edge

_SOURCES = 12  # The links of so many of the best places are followed.
_LINKS = ("CALLS", "OVERRIDDEN_BY", "USES", "INHERITS_FROM")
_RECENT_COMMITS = 60
_LARGEST_COMMIT = 12  # files
_SLIGHT = 0.002


def rank_files(found: Retrieval, places: list[Place]) -> list[tuple[Place, float]]:
    """The best place of each file, with the probability that the file is one to read."""
    judge = model(f"file_by_{found.model_variant}")
    judged = [(place, judge.probability(features)) for place, features in file_features(found, places)]
    return sorted(judged, key=lambda pair: -pair[1])


def file_features(found: Retrieval, places: list[Place]) -> list[tuple[Place, Features]]:
    catalog, matcher, near = found.catalog, found.code, found.near("code")
    if not places:
        return []
    # The odds are flattened, since the steps of a flow are seldom all named by the question.
    sources = {each.symbol.id: math.sqrt(each.score) for each in places[:_SOURCES] if each.symbol}
    called = _spread(found.graph.edges_from(sources, _LINKS), sources, onward=True)
    further = _spread(found.graph.edges_from(called, _LINKS), called, onward=True)
    calling = _spread(found.graph.edges_to(sources, _LINKS), sources, onward=False)
    own = grouped((each.path, each) for each in places)
    linked = sorted({*called, *calling}, key=lambda key: (-called.get(key, 0) - calling.get(key, 0), key))
    for symbol in catalog.symbols.many(linked).values():
        if catalog.roles[symbol.path] == "product":
            own.setdefault(symbol.path, [Place(symbol.path, symbol.start, symbol.end, symbol, 0.0)])
    odds = {path: sum(each.score for each in within) for path, within in own.items()}
    best = max(odds, key=odds.__getitem__)
    of_called, of_further, of_calling = map(_by_file, (called, further, calling))
    importers = {edge.source for edge in found.graph.edges_to([best], ["IMPORTS"])}
    imported = {edge.target.partition("::")[0] for edge in found.graph.edges_from([best], ["IMPORTS"])}
    together, by_evidence = _changed_with(found, best), evidence_scores(found)
    modules = catalog.symbols.many(own)

    def features(path: str) -> Features:
        return {
            "odds": math.log(odds[path] + _SLIGHT) / 3,
            "rank": 1 / (1 + sum(each > odds[path] for each in odds.values())),
            "places": math.log1p(len(own[path])),
            "called": math.sqrt(of_called[path]),
            "called further on": math.sqrt(of_further[path]),
            "calling": math.sqrt(of_calling[path]),
            "is linked": bool(of_called[path] or of_calling[path]),
            "imports the best": path in importers,
            "imported by the best": path in imported,
            "beside the best": posixpath.dirname(path) == posixpath.dirname(best),
            "changes with the best": math.sqrt(together.get(path, 0.0)),
            "covered by its path": matcher.coverage(Terms.of(path)),
            "meaning": 3 * (near.get(path, found.far) - found.far),
            "evidence": by_evidence.get(path, 0.0),
            "lines": math.log1p(min(modules[path].end, 1500)) / 3 if path in modules else 0.0,
            "is product": catalog.roles[path] == "product",
        }

    return [(within[0], features(path)) for path, within in own.items()]


def _spread(edges: list[Edge], weights: dict[str, float], onward: bool) -> dict[str, float]:
    """Each node passes its weight to its neighbours, and less to each if it has many."""
    pairs = dict.fromkeys((e.source, e.target) if onward else (e.target, e.source) for e in edges)
    reached: dict[str, float] = defaultdict(float)
    for node, others in grouped(pairs).items():
        for other in others:
            reached[other] += weights[node] / math.sqrt(len(others))
    return reached


def _by_file(weights: dict[str, float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for node, weight in weights.items():
        totals[node.partition("::")[0]] += weight
    return totals


def _changed_with(found: Retrieval, path: str) -> dict[str, float]:
    """A recent share for every file, however slight, where `changes_with` keeps only firm habits."""
    keys = (found.catalog.changes_in.ids.get(path) or [])[-_RECENT_COMMITS:]
    small = [each for each in found.catalog.changes.many(keys).values() if len(each.paths) <= _LARGEST_COMMIT]
    others = grouped((other, each) for each in small for other in each.paths if other != path)
    return {other: len(shared) / (len(small) + 2) for other, shared in others.items()}
