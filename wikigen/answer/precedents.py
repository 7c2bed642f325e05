"""How to add something: the guide if there is one, and an earlier commit that added the like."""

import math
import posixpath
import re
from collections import Counter
from dataclasses import dataclass

from wikigen.answer import format
from wikigen.answer.code_search import Place, cite_place, place_name
from wikigen.answer.place_ranking import rank_places
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import cite_section, coverage_of, find_sections, section_name
from wikigen.index.keywords import Terms
from wikigen.model.answers import Answer, Line
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.changes import LoggedChange
from wikigen.model.evidence import Evidence
from wikigen.text.commit_subject import change_kind, rearranges, removes, says_it_adds, withdraws
from wikigen.text.tokens import terms

_TEXTS = 250
_RIVALS = 16
_PLACES = 8
_MOST_FILES = 60
_MOST_NAMED = 12
_MONTHS = 36  # So far back, every commit that added a route, a table or a setting is considered.
_FEW_PARTS = 3
_LEAST_FIT = 0.4
_WORTH_CITING = 0.7
_MOST_CONFIDENCE = 0.7
_HALF_LIFE = 4 * 365 * 86400  # seconds
_SECTIONS = 8
_GUIDE_COVERS, _TITLE_COVERS = 0.6, 0.3
_GUIDE = re.compile(
    r"(?i)\b(?:add(?:ing)?|creat(?:e|ing)|writ(?:e|ing)|custom\w*|new|extend\w*|implement\w*|register\w*|own)\b"
)
# What people call the parts that a commit is known to have added.
_PART_WORDS = {
    "setting:": terms("setting environment variable config configuration option"),
    "route:": terms("route endpoint handler url api page view"),
    "table:": terms("migration table column field schema model database db"),
}


@dataclass(frozen=True)
class _Precedent:
    change: LoggedChange
    fit: float  # to the question, from 0 to about 1
    merit: float  # with how much it resembles the others that fit


def answer_add(found: Retrieval, limit: int) -> Answer:
    catalog, guide, places = found.catalog, _guide(found), rank_places(found)[:_PLACES]
    ranked = _precedents(found, places)
    cited = [(each, lead) for each in ranked if (lead := format.commit_lead(catalog, each.change.commit))]
    chosen = [
        (each.change, lead)
        for each, lead in cited[:2]
        if each.fit >= _LEAST_FIT and each.merit >= _WORTH_CITING * ranked[0].merit
    ]
    if not (guide or chosen):
        leads = [
            *(cite_place(catalog, each, found.code) for each in places[:1]),
            *(lead for _, lead in cited[:3]),
        ]
        return format.not_recorded(
            catalog, "No guide and no earlier commit of this kind was found.", leads, limit
        )
    citations = [cite_section(found, guide)] if guide else []
    lines = [Line.of(f"The nearest guide is {section_name(guide)} ", 1, ".")] if guide else []
    usual = Counter(path for each in ranked for path in each.change.paths)
    for position, (change, citation) in enumerate(chosen[: limit - len(citations)]):
        citations.append(citation)
        told = f"commit {change.commit[:SHORT_COMMIT]} ({change.date}), “{change.subject}” "
        lines.append(
            Line.of("Another is " if position else "The nearest precedent is ", told, len(citations), ".")
        )
        lines += (
            [] if position else [Line.of(f"By today's names, it touched {_files(found, change, usual)}.")]
        )
    start = next((each for each in places if chosen and each.path in chosen[0][0].paths), None)
    if start and len(citations) < limit:
        citations.append(cite_place(catalog, start, found.code))
        where = f"`{place_name(start)}` in {start.path}" if place_name(start) != start.path else start.path
        lines.append(Line.of(f"A place to start is {where} ", len(citations), "."))
    lines += [] if guide else [Line.of("No guide to this was found in the documents.")]
    confidence = min(ranked[0].fit if chosen else _GUIDE_COVERS, _MOST_CONFIDENCE)
    return Answer("answered", lines, tuple(citations), confidence=confidence)


def _guide(found: Retrieval) -> Evidence | None:
    """Its own heading speaks of making something, and its headings or its path say what."""
    for _, section in find_sections(found)[:_SECTIONS]:
        is_titled = found.said.coverage(Terms.of(f"{section.ref} {section.title}")) >= _TITLE_COVERS
        is_guide = _GUIDE.search(section.title.rpartition(": ")[2])
        if is_titled and is_guide and coverage_of(found, section) >= _GUIDE_COVERS:
            return section
    return None


def _precedents(found: Retrieval, places: list[Place]) -> list[_Precedent]:
    """The best first. What is added often is added alike, so the commit that is most like the rest wins."""
    catalog, said = found.catalog, found.said
    labels = [label for label, words in _PART_WORDS.items() if found.query.terms.keys() & set(words)]
    changes = _candidates(found, places, bool(labels))
    rows, now = said.rows(changes), max((each.time for each in changes.values()), default=0)

    def by_words(change: LoggedChange) -> float:
        own = [
            each for each in labels if 0 < sum(part.startswith(each) for part in change.parts) <= _FEW_PARTS
        ]
        named = Terms(body=f" {' '.join(word for label in own for word in _PART_WORDS[label])} ")
        subject, paths = Terms.of(change.subject), Terms.of(" ".join(change.paths))
        return (
            0.25 * max(said.coverage(subject), 0.8 * (said.coverage(named) > 0.99))
            + 0.15 * said.coverage(subject, named)
            + 0.2 * said.coverage(subject, named, paths, rows.get(change.commit, Terms()))
            + 0.2 * sum(place.score for place in places if place.path in change.paths)
            + 0.1 * math.pow(0.5, (now - change.time) / _HALF_LIFE)
        ) * (0.5 + 0.5 * sum(path in catalog.roles for path in change.paths) / len(change.paths))

    fits = {key: by_words(each) for key, each in changes.items()}
    rivals = sorted(fits, key=lambda key: (-fits[key], key))[:_RIVALS]
    meanings = found.search.relevance(f"add {found.query.subject}", [changes[key].subject for key in rivals])
    fits = {key: fits[key] + 0.2 * meaning for key, meaning in zip(rivals, meanings, strict=True)}
    shapes = {key: _shape(changes[key]) for key in rivals}

    def likeness(key: str) -> float:
        alike = (
            fits[k] * len(shapes[key] & shapes[k]) / len(shapes[key] | shapes[k]) for k in rivals if k != key
        )
        return math.fsum(alike) / (math.fsum(fits.values()) or 1.0)

    ranked = (_Precedent(changes[key], fits[key], fits[key] * (0.25 + likeness(key))) for key in rivals)
    # A commit that was picked onto another branch is there twice.
    once = {each.change.subject: each for each in sorted(ranked, key=lambda each: each.merit)}
    return sorted(once.values(), key=lambda each: -each.merit)


def _candidates(found: Retrieval, places: list[Place], asks_for_a_part: bool) -> dict[str, LoggedChange]:
    catalog = found.catalog
    histories = catalog.changes_in.ids.many(dict.fromkeys(place.path for place in places)).values()
    keys = [*found.said.best(_TEXTS), *found.context.best(_TEXTS), *found.near("evidence")]
    keys += [key for own in histories for key in (own[0], *own[-_TEXTS // 5 :])]
    changes = list(catalog.changes.many(dict.fromkeys(keys)).values())
    for month in sorted(catalog.changes_of_month.ids.keys())[-_MONTHS:] if asks_for_a_part else ():
        changes += [each for each in catalog.changes_of_month.get(month) if each.parts]
    roles = {"product", "support", *(["test"] if "test" in found.query.terms else [])}
    return {
        each.commit: each
        for each in changes
        if _adds(each)
        and len(each.paths) <= _MOST_FILES
        and roles.intersection(map(catalog.roles.get, each.paths))
    }


def _adds(change: LoggedChange) -> bool:
    """A repair or a tidying touches the same files, and shows nothing of how to add to them."""
    subject = change.subject
    if change.consequence == "routine" or withdraws(subject) or rearranges(subject) or removes(subject):
        return False
    return change_kind(subject) != "repair" and (says_it_adds(subject) or bool(change.parts))


def _shape(change: LoggedChange) -> set[str]:
    """The folders that it touches, and its files, unless it touches many of one folder."""
    folders = Counter(map(posixpath.dirname, change.paths))
    return {*folders, *(path for path in change.paths if folders[posixpath.dirname(path)] <= 5)}


def _files(found: Retrieval, change: LoggedChange, usual: Counter[str]) -> str:
    """The product's first. Many files of one folder, such as translations, are named once."""
    roles = found.catalog.roles
    kept = [path for path in change.paths if path in roles]
    kept.sort(key=lambda path: (roles[path] != "product", -usual[path]))
    folders = Counter(map(posixpath.dirname, kept))
    names = list(
        dict.fromkeys(
            f"{folders[f]} files in {f}/" if folders[f := posixpath.dirname(path)] > 5 and f else path
            for path in kept
        )
    )
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more or "only files that are gone"
