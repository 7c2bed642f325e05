"""A review, from start to end."""

from pathlib import Path

from wikigen.answer.published_build import PublishedBuild
from wikigen.review.checkout import open_change
from wikigen.review.diff import match_lines, read_texts
from wikigen.review.disturbed_reasons import find_disturbances
from wikigen.review.reach import people_to_ask, reached, touched_nodes
from wikigen.review.report import Review
from wikigen.review.wiki_lines import WikiBase


def review_change(store: PublishedBuild, place: Path, revisions: str | None, staged: bool) -> Review:
    catalog = store.catalog
    with open_change(place, revisions, staged) as checkout:
        base = WikiBase(catalog, checkout)
        edits = list(read_texts(checkout.repository, checkout.files))
        match_lines(edits)
        known = list(base.known(edits))
        parts, tests = reached(store, touched_nodes(store, known))
        return Review(
            reasons=tuple(one.reported() for one in find_disturbances(store, known, edits)),
            affected=tuple(parts),
            tests=tuple(tests),
            reviewers=people_to_ask(catalog, known, checkout.authors),
            warnings=tuple(base.warnings()),
        )
