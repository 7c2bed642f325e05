"""How to add something: the guide if there is one, and an earlier commit that added the like."""

import math
import re
from collections import Counter

from wikigen.answer import format
from wikigen.answer.code_search import Place, cite_place
from wikigen.answer.file_ranking import rank_files
from wikigen.answer.offers import read_closely
from wikigen.answer.place_ranking import rank_places
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.sections import cite_section, coverage_of, find_sections, section_name
from wikigen.answer.when import says_it_adds
from wikigen.index.keywords import Terms
from wikigen.learned import Features, model
from wikigen.model.answers import Answer, Line
from wikigen.model.changes import LoggedChange
from wikigen.model.evidence import Evidence
from wikigen.text.commit_subject import change_kind, rearranges, removes, withdraws
from wikigen.text.tokens import terms

_TEXTS = 250
_RIVALS = 12
_FILES = 6
_MOST_FILES = 60
_MOST_NAMED = 12
_LEAST_ODDS = 0.15
_WORTH_CITING = 0.6
_SURE_PLACE = 0.15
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
    catalog, guide, places = found.catalog, _guide(found), rank_places(found)
    judge = model(f"precedent_by_{found.means}")
    judged = [(judge.probability(features), each) for each, features in precedent_features(found, places)]
    ranked = [
        (odds, change, lead)
        for odds, change in sorted(judged, key=lambda pair: -pair[0])[:3]
        if (lead := format.commit_lead(catalog, change.commit))
    ]
    precedents = [each for each in ranked[:2] if each[0] >= max(_LEAST_ODDS, _WORTH_CITING * ranked[0][0])]
    code = [cite_place(catalog, each, found.code) for each in places[:1]]
    if not (guide or precedents):
        leads = [*code, *(lead for _, _, lead in ranked)]
        return format.not_recorded(
            catalog, "No guide and no earlier commit of this kind was found.", leads, limit
        )
    citations = [cite_section(found, guide)] if guide else []
    lines = [Line.of(f"The nearest guide is {section_name(guide)} ", 1, ".")] if guide else []
    for position, (_, change, citation) in enumerate(precedents[: limit - len(citations)]):
        citations.append(citation)
        told = f"commit {change.commit[:8]} ({change.date}), “{change.subject}” "
        lines.append(
            Line.of("Another is " if position else "The nearest precedent is ", told, len(citations), ".")
        )
        lines += [] if position else [Line.of(f"It touched {_files(found, change)}.")]
    if code and places[0].score >= _SURE_PLACE and len(citations) < limit:
        citations += code
        lines.append(
            Line.of(f"The nearest code today is `{code[0].title}` in {code[0].ref} ", len(citations), ".")
        )
    lines += [] if guide else [Line.of("No guide to this was found in the documents.")]
    return Answer(
        "answered", lines, tuple(citations), confidence=max([0.5, *(each[0] for each in precedents)])
    )


def _guide(found: Retrieval) -> Evidence | None:
    for _, section in sorted(
        find_sections(found)[:8], key=lambda pair: -pair[0] * (1.3 if _GUIDE.search(pair[1].title) else 1)
    )[:1]:
        is_titled = found.said.coverage(Terms.of(section.title)) >= (
            0.2 if _GUIDE.search(section.title) else _GUIDE_COVERS
        )
        return section if is_titled and coverage_of(found, section) >= _GUIDE_COVERS else None
    return None


def precedent_features(found: Retrieval, places: list[Place]) -> list[tuple[LoggedChange, Features]]:
    catalog, near, asked = found.catalog, found.near("evidence"), set(found.query.terms)
    labels = tuple(label for label, words in _PART_WORDS.items() if asked & words)
    files = {place.path: odds for place, odds in rank_files(found, places)[:_FILES]}
    touching = [
        key for own in catalog.changes_in.ids.many(files).values() for key in (own[0], *own[-_TEXTS // 5 :])
    ]
    keys = [*found.said.best(_TEXTS), *found.context.best(_TEXTS), *near, *touching]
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
        if each.consequence != "routine" and 0 < len(each.paths) <= _MOST_FILES and _adds(each)
    }
    rows, now = found.said.rows(changes), max((each.time for each in changes.values()), default=0)

    def covered(change: LoggedChange) -> tuple[float, float]:
        """By its subject, and by all of it."""
        own = [label for label in labels if any(part.startswith(label) for part in change.parts)]
        named = Terms(body=f" {' '.join(word for label in own for word in _PART_WORDS[label])} ")
        subject, paths = Terms.of(change.subject), Terms.of(" ".join(change.paths))
        return (
            found.said.coverage(subject, named),
            found.said.coverage(subject, named, paths, rows.get(change.commit, Terms())),
        )

    def touches(change: LoggedChange) -> float:
        return sum(files.get(path, 0.0) for path in change.paths) / (sum(files.values()) or 1.0)

    def freshness(change: LoggedChange) -> float:
        return math.pow(0.5, (now - change.time) / _HALF_LIFE)

    def fit(change: LoggedChange) -> float:
        kept = [path for path in change.paths if path in catalog.roles]
        merit = 0.3 * (sum(covered(change)) + near.get(change.commit, found.far) + touches(change))
        return (
            (merit + 0.1 * freshness(change))
            * (1.0 if any(catalog.roles[path] == "product" for path in kept) else 0.5)
            * (0.5 + 0.5 * len(kept) / len(change.paths))
        )

    fits = {key: fit(each) for key, each in changes.items()}
    rivals = [changes[key] for key in sorted(fits, key=lambda key: (-fits[key], key))[:_RIVALS]]
    # The files that most of them touch are what the task needs.
    usual = Counter(path for each in rivals for path in each.paths if catalog.roles.get(path) == "product")
    needed = {path: times for path, times in usual.most_common(_FILES) if times > 1}
    readings = read_closely(found, [(each.subject, " ".join(each.paths[:4])) for each in rivals])

    def features(change: LoggedChange, reading: Features) -> Features:
        return {
            **reading,
            "fit": 4 * fits[change.commit],
            "covered by its subject": covered(change)[0],
            "touches the code": 2 * touches(change),
            "is typical": 2
            * sum(needed.get(path, 0) for path in change.paths)
            / max(sum(needed.values()), 1),
            "says that it adds": says_it_adds(change.subject),
            "is fresh": freshness(change),
            "files": math.log1p(min(len(change.paths), 20)) / 2,
            "share still there": sum(path in catalog.roles for path in change.paths) / len(change.paths),
        }

    return [(each, features(each, reading)) for each, reading in zip(rivals, readings, strict=True)]


def _adds(change: LoggedChange) -> bool:
    """A repair or a tidying touches the same files, and shows nothing of how to add to them."""
    if withdraws(change.subject) or rearranges(change.subject) or removes(change.subject):
        return False
    return says_it_adds(change.subject) or (bool(change.parts) and change_kind(change.subject) != "repair")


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
