"""The places that a question about code means, ordered by a learned model, and whether there is any."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from wikigen.answer.code_search import Place, evidence_scores, find_places, place_key
from wikigen.answer.premises import unknown_names
from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.learned import Features, logit, model
from wikigen.model import grouped
from wikigen.model.code import Symbol
from wikigen.text.synonyms import synonyms
from wikigen.text.tokens import terms

_CANDIDATES = 60
_LEADERS = 3  # The neighbours of so many of the best are candidates too.
_MOST_NEIGHBOURS = 60
_TEXTS = 30
_SMALL = 150  # symbols
_FILES_WITH_CONSTANTS, _MOST_CONSTANTS = 15, 10
# A guess that only lowers a rank. `is_test` must be surer, since a product may have a `test_connection`.
_INLINE_TEST = re.compile(r"::(?:tests?\.|test_)")
_ASKS_FOR_TESTS = re.compile(
    r"(?i)\b(?:which|what|the|a|any) (?:\w+ )?tests? "
    r"(?:function|class|case|method|suite|file|that|for|cover\w*)\b"
    r"|\b(?:where|how)\b.*\btested\b|\bwhere are the (?:\w+ )?tests\b"
)
_CUES = {
    cue: re.compile(rf"(?i)\b(?:{words})\b")
    for cue, words in {
        "value": "defaults?|value|limit|max(?:imum)?|constants?|list of|how (?:many|long|big|large)",
        "handler": "handler|endpoint|route|view|controller|serves?",
        "writer": "writes?|written|saves?|saved|inserts?|inserted|stored|persisted|database|db",
        "type": "class|struct|type|model|interface|enum",
    }.items()
}


def rank_places(found: Retrieval) -> list[Place]:
    """The best first. Each score is the place's share of the odds."""
    ranked = model(f"place_by_{found.model_variant}").ranked(place_features(found))
    return [replace(place, score=share) for place, share in ranked]


def place_features(found: Retrieval) -> list[tuple[Place, Features]]:
    matcher, near, query = found.code, found.near("code"), found.query
    every, asks_for_tests = find_places(found), _asks_for_tests(found)
    if asks_for_tests:
        every = [each for each in every if found.catalog.roles[each.path] == "test"] or every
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
    for place, row in _constants(found, every):
        key = place_key(place)
        scored[key], rows[key], keys[key] = place, row, None
    in_file = grouped((scored[key].path, key) for key in keys if key in rows)
    of_file = {path: matcher.coverage(*(rows[key] for key in own)) for path, own in in_file.items()}
    routes = grouped((edge.target, edge.source) for edge in found.graph.edges_to(keys, ["HANDLED_BY"]))
    tables = grouped((edge.source, edge.target) for edge in found.graph.edges_from(keys, ["WRITES"]))
    by_evidence, asked = evidence_scores(found), set(query.terms)
    pairs = [f" {first} {second} " for first, second in pairwise(query.terms)]
    cue = cue_of(query.text)

    def features(key: str) -> Features:
        place, row, symbol = scored[key], rows[key], scored[key].symbol
        name = symbol.name if symbol and not symbol.is_file else ""
        own_name = terms(name)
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
            "covered by its name": matcher.coverage(Terms.of(name)),
            "its name is asked": _share(own_name, asked),
            "covered by its doc": matcher.coverage(Terms.of(symbol.doc[:300])) if symbol else 0.0,
            "covered by its path": matcher.coverage(Terms.of(place.path)),
            "its file's name is asked": _share(stem, asked),
            "pairs of words": sum(pair in row.body for pair in pairs) / max(len(pairs), 1),
            "has the names": found.names_in(row),
            "is named": found.named.get(key, float(name in query.names)),
            "is a member of the named": bool(symbol and symbol.parent in found.named),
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
            f"{cue}: is a {symbol.label if symbol else 'text'}": 1.0,
            f"{cue}: is a handler": key in routes,
            "covered by its route": matcher.coverage(Terms.of(" ".join(routes.get(key, ())[:4]))),
            f"{cue}: writes a table": key in tables,
            "is a setting": bool(symbol and symbol.kind == "setting"),
            "only declares": bool(symbol and _only_declares(symbol)),
            "is a test beside the code": not asks_for_tests
            and bool(_INLINE_TEST.search(key))
            and role == "product",
            "is public": bool(symbol and symbol.is_definition and symbol.public),
            # To somebody who asks for a test, the tests are what the product is to others.
            {"test": "product", "product": "test"}.get(role, role) if asks_for_tests else role: 1.0,
        }

    return [(scored[key], features(key)) for key in keys if key in rows]


def on_topic_probability(found: Retrieval) -> float:
    """The probability that the repository has what the question is about."""
    return model(f"subject_by_{found.model_variant}").probability(subject_features(found))


def is_met_in_small_repository(found: Retrieval) -> bool:
    """A small repository lacks most ordinary words, so there it is enough that one place has half of them."""
    if found.search.keywords.sizes["code"] > _SMALL or unknown_names(found):
        return False
    asked = found.query.terms
    rows = (
        row for matcher in (found.code, found.said) for row in matcher.rows(matcher.best(_TEXTS)).values()
    )
    enough = 2 if found.query.off_topic_probability > 0.5 else min(2, len(asked) / 2)
    return any(sum(any(each in row for each in synonyms(term)) for term in asked) >= enough for row in rows)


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
        "sounds off the subject": logit(query.off_topic_probability) / 4,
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


def cue_of(text: str) -> str:
    """What sort of place the question asks for, as far as its wording tells."""
    return next((cue for cue, pattern in _CUES.items() if pattern.search(text)), "code")


def _asks_for_tests(found: Retrieval) -> bool:
    """In a tool for testing, every question speaks of tests, and means the user's."""
    if found.named:
        return all(found.catalog.roles.get(key.partition("::")[0]) == "test" for key in found.named)
    return bool(_ASKS_FOR_TESTS.search(found.query.text)) and "test" not in found.catalog.name.lower()


def does_the_work(found: Retrieval, symbol: Symbol) -> bool:
    """Whether it is a function of the product, and neither a test beside it nor a mere declaration."""
    is_product = found.catalog.roles[symbol.path] == "product" and not _INLINE_TEST.search(symbol.id)
    return is_product and symbol.label == "Function" and not _only_declares(symbol)


def _only_declares(symbol: Symbol) -> bool:
    is_bodiless = symbol.is_definition and symbol.start == symbol.end
    return (
        is_bodiless or symbol.kind in ("interface", "type alias") or symbol.path.endswith((".d.ts", ".pyi"))
    )


def _constants(found: Retrieval, places: list[Place]) -> list[tuple[Place, Terms]]:
    """The index holds a constant only as a part of its file, so those of the best files are read here."""
    catalog, matcher = found.catalog, found.code
    paths = list(dict.fromkeys(place.path for place in places))[:_FILES_WITH_CONSTANTS]
    named = [each for name in found.query.names for each in catalog.resolver.constants(name)][
        :_MOST_CONSTANTS
    ]
    near = [*(each for path in paths for each in catalog.constants_in.get(path)), *_settings(found)]
    near = [each for each in near if matcher.coverage(Terms.of(f"{each.name} {each.doc[:200]}"))]
    own = {place.path: place.score for place in places if place.symbol and place.symbol.is_file}
    rows = {
        each: Terms(Terms.of(each.id).body, Terms.of(f"{each.doc[:400]} {each.signature[:400]}").body)
        for each in (*named, *near)
    }
    best = sorted(rows, key=lambda each: (each not in named, -matcher.score(rows[each]), each.id))
    return [
        (Place(each.path, each.start, each.end, each, own.get(each.path, 0.0)), rows[each])
        for each in best[:_MOST_CONSTANTS]
    ]


def _settings(found: Retrieval) -> Iterator[Symbol]:
    """To a reader, a setting's declaration is a constant whose value is its default."""
    for node in found.graph.nodes_labelled(["Setting"]):
        if node.path and node.lines:
            default, doc = node.details.get("default"), node.details.get("description", "")
            key, signature = f"{node.path}::{node.name}", f"{node.name} = {default}" if default else node.name
            yield Symbol(key, "Constant", node.name, node.path, *node.lines, "", "setting", signature, doc)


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
