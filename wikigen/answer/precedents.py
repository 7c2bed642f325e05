"""How to add something: the guide if there is one, and an earlier commit that added the like."""

import math
import re
from collections import Counter

from wikigen.answer import format
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import cite_section, coverage_of, find_sections
from wikigen.answer.when import says_it_adds
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line
from wikigen.model.changes import LoggedChange
from wikigen.model.evidence import Evidence
from wikigen.text.tokens import terms

_TEXTS = 250
_RIVALS = 12  # The most typical of so many commits is the precedent.
_MOST_FILES = 60
_MOST_NAMED = 12
_LEAST_FIT = 0.45
_HALF_LIFE = 4 * 365 * 86400  # seconds
_GUIDE_COVERS = 0.6
_GUIDE = re.compile(
    r"(?i)\b(?:add(?:ing)?|creat(?:e|ing)|writ(?:e|ing)|custom\w*|new|extend\w*|implement\w*|register\w*|own|contribut\w*)\b"
)
# What people call the parts that a commit is known to have added.
_PART_WORDS = {
    "setting:": set(terms("setting environment variable config configuration option")),
    "route:": set(terms("route endpoint handler url api page view")),
    "table:": set(terms("migration table column field schema model database db")),
}


def answer_add(found: Retrieval, limit: int) -> Answer:
    catalog, guide, ranked = found.catalog, _guide(found), _precedents(found)
    precedents = [
        (each, lead)
        for fit, each in ranked
        if fit >= _LEAST_FIT and (lead := format.commit_lead(catalog, each.commit))
    ]
    citations = [cite_section(found, guide)] if guide else []
    lines = [Line.of(f"The guide is “{guide.title}” in {guide.ref} ", 1, ".")] if guide else []
    for position, (change, citation) in enumerate(precedents[: min(2, limit - len(citations))]):
        citations.append(citation)
        opening = "Another is" if position else "A precedent is"
        lines.append(
            Line.of(
                f"{opening} commit {change.commit[:8]} ({change.date}), “{change.subject}” ",
                len(citations),
                ".",
            )
        )
        if not position:
            lines.append(Line.of(f"It touched {_files(found, change)}."))
    if not citations:
        leads = filter(None, (format.commit_lead(catalog, each.commit) for _, each in ranked[:3]))
        return format.not_recorded(
            catalog, "No guide and no earlier commit of this kind was found.", leads, limit
        )
    lines += [] if guide else [Line.of("No guide to this was found in the documents.")]
    return Answer("answered", lines, tuple(citations), confidence=0.6)


def _guide(found: Retrieval) -> Evidence | None:
    for _, section in sorted(
        find_sections(found)[:8], key=lambda pair: -pair[0] * (1.3 if _GUIDE.search(pair[1].title) else 1)
    )[:1]:
        is_titled = found.said.coverage(Terms.of(section.title)) >= (
            0.2 if _GUIDE.search(section.title) else _GUIDE_COVERS
        )
        return section if is_titled and coverage_of(found, section) >= _GUIDE_COVERS else None
    return None


def _precedents(found: Retrieval) -> list[tuple[float, LoggedChange]]:
    """The best first, each with how well it fits."""
    catalog, near, asked = found.catalog, found.near("evidence"), set(found.query.terms)
    labels = tuple(label for label, words in _PART_WORDS.items() if asked & words)
    keys = [*found.said.best(_TEXTS), *found.context.best(_TEXTS), *near]
    changes = catalog.changes.many(dict.fromkeys(keys))
    if labels:
        months = sorted(catalog.changes_of_month.ids.keys())[-36:]
        changes |= {
            each.commit: each
            for month in months
            for each in catalog.changes_of_month.get(month)
            if each.parts
        }
    changes = {
        key: each
        for key, each in changes.items()
        if each.consequence != "routine" and len(each.paths) <= _MOST_FILES
    }
    rows, now = found.said.rows(changes), max((each.time for each in changes.values()), default=0)

    def fit(change: LoggedChange) -> float:
        kept = [path for path in change.paths if path in catalog.roles]
        is_product = any(catalog.roles[path] == "product" for path in kept)
        subject, paths = Terms.of(change.subject), Terms.of(" ".join(change.paths))
        named = Terms(
            body=f" {' '.join(word for label in labels if any(p.startswith(label) for p in change.parts) for word in _PART_WORDS[label])} "
        )
        covered = 0.35 * found.said.coverage(subject, named) + 0.35 * found.said.coverage(
            subject, named, paths, rows.get(change.commit, Terms())
        )
        merit = (
            covered
            + 0.3 * near.get(change.commit, found.far)
            + 0.1 * math.pow(0.5, (now - change.time) / _HALF_LIFE)
        )
        return (
            merit
            * (1.0 if says_it_adds(change.subject) else 0.6)
            * (1.0 if is_product else 0.5)
            * (0.5 + 0.5 * len(kept) / len(change.paths))
        )

    rivals = sorted(
        ((fit(each), each) for each in changes.values()), key=lambda pair: (-pair[0], pair[1].commit)
    )[:_RIVALS]
    # The files that most of them touch are what the task needs.
    usual = Counter(path for _, each in rivals for path in each.paths if catalog.roles.get(path) == "product")
    needed = {path: times for path, times in usual.items() if times > 1}

    def typical(change: LoggedChange) -> float:
        return sum(needed.get(path, 0) for path in change.paths) / max(sum(needed.values()), 1)

    return sorted(rivals, key=lambda pair: -pair[0] * (1 + 0.5 * typical(pair[1])))


def _files(found: Retrieval, change: LoggedChange) -> str:
    """The product's first. Many files of one folder, such as translations, are named once."""
    kept = sorted(
        (p for p in change.paths if p in found.catalog.roles),
        key=lambda path: found.catalog.roles[path] != "product",
    )
    folders = Counter(path.rpartition("/")[0] for path in kept)
    names = list(
        dict.fromkeys(
            f"{folders[f]} files in {f}/" if folders[f := path.rpartition("/")[0]] > 5 and f else path
            for path in kept
        )
    )
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more or "only files that are gone"
