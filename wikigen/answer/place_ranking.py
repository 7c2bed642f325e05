"""The places that a question about code means, ordered by a learned model, and whether there is any."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from wikigen.answer.code_search import Place, evidence_scores, find_places, place_key
from wikigen.answer.premises import unknown_names
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.learned import Features, logit, model
from wikigen.model import grouped
from wikigen.text.tokens import terms

_CANDIDATES = 60
_LEADERS = 3  # The neighbours of so many of the best are candidates too.
_MOST_NEIGHBOURS = 60
_TEXTS = 30


def rank_places(found: Retrieval) -> list[Place]:
    """The best first. Each score is the place's share of the odds."""
    ranker = model(f"place_by_{found.means}")
    logits = [(place, ranker.logit(features)) for place, features in place_features(found)]
    top = max((each for _, each in logits), default=0.0)
    total = sum(math.exp(each - top) for _, each in logits)
    shares = (replace(place, score=math.exp(each - top) / total) for place, each in logits)
    return sorted(shares, key=lambda place: (-place.score, place.path, place.start))


def place_features(found: Retrieval) -> list[tuple[Place, Features]]:
    matcher, near, query = found.code, found.near("code"), found.query
    every = find_places(found)
    if not every:
        return []
    callees, callers = _neighbours(found, every[:_LEADERS])
    scored = {place_key(place): place for place in every}
    further = found.catalog.symbols.many(key for key in (*callees, *callers) if key not in scored).values()
    scored |= {each.id: Place(each.path, each.start, each.end, each, 0.0) for each in further}
    keys = dict.fromkeys(
        [*list(scored)[:_CANDIDATES], *(key for key in (*callees, *callers) if key in scored)]
    )
    rows = matcher.rows(keys)
    in_file = grouped((scored[key].path, key) for key in keys if key in rows)
    of_file = {path: matcher.coverage(*(rows[key] for key in own)) for path, own in in_file.items()}
    by_evidence, asked = evidence_scores(found), set(query.terms)
    pairs = [f" {first} {second} " for first, second in pairwise(query.terms)]
    asks_for_tests = "test" in asked

    def features(key: str) -> Features:
        place, row, symbol = scored[key], rows[key], scored[key].symbol
        own_name = terms(symbol.name if symbol and symbol.is_definition else "")
        own_name = own_name[1:] if len(own_name) > 2 else own_name
        stem = terms(place.path.rpartition("/")[2].partition(".")[0])
        role, others = (
            found.catalog.roles[place.path],
            [scored[k].score for k in in_file[place.path] if k != key],
        )
        return {
            "first score": place.score,
            "words": matcher.score(row),
            "covered": matcher.coverage(row),
            "covered by its id": matcher.coverage(row.heading),
            "covered by its name": matcher.coverage(Terms.of(symbol.name))
            if symbol and symbol.is_definition
            else 0.0,
            "its name is asked": _share(own_name, asked),
            "covered by its doc": matcher.coverage(Terms.of(symbol.doc[:300])) if symbol else 0.0,
            "covered by its path": matcher.coverage(Terms.of(place.path)),
            "its file's name is asked": _share(stem, asked),
            "pairs of words": sum(pair in row.body for pair in pairs) / max(len(pairs), 1),
            "has the names": found.names_in(row),
            "is named": found.named.get(key, 0.0),
            "its file has the named": any(each.partition("::")[0] == place.path for each in found.named),
            "meaning": near.get(key, found.far),
            "meaning of its file": near.get(place.path, found.far),
            "evidence": by_evidence.get(key, 0.0),
            "evidence of its file": by_evidence.get(place.path, 0.0),
            "covered by its file": of_file[place.path],
            "best other of its file": max(others, default=0.0),
            "others of its file": math.log1p(len(others)),
            "called by a leader": key in callees,
            "calls a leader": key in callers,
            "size": math.log1p(min(row.length, 600)) / 6,
            f"is a {symbol.label if symbol else 'text'}": 1.0,
            "only declares": bool(
                symbol and (symbol.kind in ("interface", "type alias") or place.start == place.end)
            ),
            f"{role}{' asked for' if asks_for_tests and role == 'test' else ''}": 1.0,
        }

    return [(scored[key], features(key)) for key in keys if key in rows]


def is_on_subject(found: Retrieval) -> float:
    """The probability that the repository has what the question is about."""
    return model(f"subject_by_{found.means}").probability(subject_features(found))


def subject_features(found: Retrieval) -> Features:
    query = found.query
    code, said = (matcher.rows(matcher.best(_TEXTS)).values() for matcher in (found.code, found.said))
    weights = found.code.weights
    total = sum(weights.values()) or 1.0
    rarest = sorted(weights, key=lambda term: -weights[term])[:2]
    covered = [
        max(map(m.coverage, rows), default=0.0) for m, rows in ((found.code, code), (found.said, said))
    ]
    pairs = [f" {first} {second} " for first, second in pairwise(query.terms)]
    return {
        "sounds off the subject": logit(query.is_off) / 4,
        "unknown share": sum(weight for term, weight in weights.items() if not found.is_known(term)) / total,
        "share not in the code": sum(w for term, w in weights.items() if not found.code.frequencies[term])
        / total,
        "unknown jargon": any(not found.is_known(term) for term in found.jargon),
        "jargon not in the code": any(not found.code.frequencies[term] for term in found.jargon),
        "unknown name": bool(unknown_names(found)),
        "covered by code": covered[0],
        "covered by a text": covered[1],
        "covered by either": max(covered),
        "covered by a title": max((found.code.coverage(row.heading) for row in (*code, *said)), default=0.0),
        "rarest meet": any(all(term in row for term in rarest) for row in (*code, *said)),
        "a pair meets": any(
            pair in row.body or pair in row.title for pair in pairs for row in (*code, *said)
        ),
        "names code": bool(found.named),
        "nearest code": max(found.near("code").values(), default=0.0),
        "nearest text": max(found.near("evidence").values(), default=0.0),
        "words": math.log1p(len(query.terms)) / 2,
    }


def _neighbours(found: Retrieval, leaders: list[Place]) -> tuple[set[str], set[str]]:
    ids, types = [each.symbol.id for each in leaders if each.symbol], ("CALLS", "OVERRIDDEN_BY")
    callees = [edge.target for edge in found.graph.edges_from(ids, (*types, "USES"))]
    callers = [edge.source for edge in found.graph.edges_to(ids, types)]
    return _of_product(found, callees), _of_product(found, callers)


def _of_product(found: Retrieval, nodes: list[str]) -> set[str]:
    own = [node for node in nodes if found.catalog.roles.get(node.partition("::")[0]) == "product"]
    return set(own[:_MOST_NEIGHBOURS])


def _share(own: Iterable[str], asked: set[str]) -> float:
    held = [term in asked for term in own]
    return sum(held) / len(held) if held else 0.0
