"""The sections of the documents that speak of a question."""

import posixpath

from wikigen.answer.retrieval import Retrieval
from wikigen.index.keywords import Terms
from wikigen.model.evidence import Citation, Evidence
from wikigen.reasons.passages import best_passage

_CANDIDATES = 200
_MEANING_WEIGHT = 0.8
_TITLE_WEIGHT = 0.4
_PATH_WEIGHT = 0.1
_SHORT = 600  # characters


def find_sections(found: Retrieval) -> list[tuple[float, Evidence]]:
    """Each with its score, the best first."""
    catalog, said, near = found.catalog, found.said, found.near("evidence")
    # A section's id is its file's path and then its heading.
    keys = [key for key in (*said.best(_CANDIDATES), *near) if key.partition("#")[0] in catalog.roles]
    rows = said.rows(keys)
    scored = []
    for key, item in catalog.evidence.many(rows).items():
        if item.traits.cited_as in ("doc", "adr") and item.standing != "outdated":
            by_words = said.score(rows[key]) + _TITLE_WEIGHT * said.coverage(rows[key].heading)
            by_words += _PATH_WEIGHT * said.coverage(Terms.of(item.ref))
            # Only sections that give a reason have vectors.
            scored.append((by_words + _MEANING_WEIGHT * max(near.get(key, found.far), by_words / 3), item))
    return sorted(scored, key=lambda pair: (-pair[0], pair[1].id))


def coverage_of(found: Retrieval, section: Evidence) -> float:
    return found.said.coverage(Terms.of(f"{section.title} {section.text[:4000]}"))


def cite_section(found: Retrieval, section: Evidence) -> Citation:
    """A short section is quoted whole, since the commands that answer a "how" are not prose."""
    is_short = len(section.text) <= _SHORT
    return section.cite(section.text.strip() if is_short else best_passage(section.text, found.query.terms))


def section_name(section: Evidence) -> str:
    """A document with no heading of its own lends its file's name to the titles of its sections."""
    file = posixpath.basename(section.ref)
    title = section.title.removeprefix(f"{file}: ")
    return section.ref if title == file else f"“{title}” in {section.ref}"
