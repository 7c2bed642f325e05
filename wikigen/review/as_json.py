"""A review as the contract's JSON. Fields may be added here, and never renamed or taken away."""

from dataclasses import asdict

from wikigen.answer.json_output import Json, citation_json, node_json
from wikigen.review.report import Review


def review_json(review: Review) -> Json:
    return {
        "reasons": [
            {"path": one.path, "lines": list(one.lines), "effect": one.effect}
            | {"citation": citation_json(one.citation)}
            | ({"call": one.call} if one.call else {})
            for one in review.reasons
        ],
        "tried_before": [
            {"path": one.path, "lines": list(one.lines), "outcome": one.outcome}
            | {"citation": citation_json(one.citation)}
            for one in review.tried_before
        ],
        "forgotten": [
            {"path": one.path, "with": one.changed, "together": one.together, "of": one.of}
            for one in review.forgotten
        ],
        "decisions": [decision.id for decision in review.decisions],
        "affected": [node_json(node) for node in review.affected],
        "tests": [node_json(node) for node in review.tests],
        "reviewers": list(review.reviewers),
        **({"files": [asdict(file) for file in review.files]} if review.files else {}),
        **({"warnings": list(review.warnings)} if review.warnings else {}),
    }


def brief_json(review: Review, limit: int) -> Json:
    """For an agent, which pays for every word: each list is cut, and no field is null."""
    whole = review_json(review)
    brief: Json = {key: [_without_nulls(item) for item in items[:limit]] for key, items in whole.items()}
    totals = {key: len(items) for key, items in whole.items() if len(items) > limit}
    return brief | ({"totals": totals} if totals else {})


def _without_nulls(item: object) -> object:
    if not isinstance(item, dict):
        return item
    return {key: _without_nulls(value) for key, value in item.items() if value is not None}
