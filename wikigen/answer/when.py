"""When something was added, changed or removed: the commit, its date, and the first release that had it."""

import math
import re
from collections.abc import Iterable

from wikigen.answer import format
from wikigen.answer.areas import Area, area_of
from wikigen.answer.code_search import Place, line_scores
from wikigen.answer.events import Event, event_of, may_have_done
from wikigen.answer.offers import read_closely
from wikigen.answer.place_ranking import rank_places
from wikigen.answer.question import speaks_of_absence
from wikigen.answer.releases import first_release_sentence
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.targets import target_of
from wikigen.answer.why_evidence import TargetEvidence
from wikigen.index.keywords import Terms
from wikigen.learned import Features, model
from wikigen.model import grouped
from wikigen.model.answers import Answer, Line, Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit
from wikigen.storage.catalog import Catalog
from wikigen.text.commit_subject import change_kind, dropped_terms, is_revert, says_it_adds, withdraws
from wikigen.text.resolver import looks_like_code
from wikigen.text.tokens import terms

_TEXTS = 80
_NEAREST = 40
_PLACES = 5
_READ = 20  # commits
_MOST_WITH_NAME = 300
_LEAST_SHARE = 0.15
_LEAST_COVERED, _WELL_COVERED = 0.3, 0.9  # of the question's words, by a commit's message and diff
_NEAR = 0.6  # in meaning, at which a commit needs none of the words
_DEPRECATES = re.compile(r"(?i)\bdeprecat(?:e|es|ing|ion)\b")
_LAST = re.compile(r"(?i)\b(?:last|latest|most recent(?:ly)?)\b")


def answer_when(found: Retrieval, pointed_at: Target | None, limit: int) -> Answer:
    catalog, event = found.catalog, event_of(found.query)
    area = area_of(found, pointed_at)
    subject = area.label if area and area.is_named else ""
    ranked = commits_that_did(found, area, event, is_pointed_at=pointed_at is not None)
    leads = [lead for commit, _ in ranked[:limit] if (lead := format.commit_lead(catalog, commit.id))]
    if not leads or ranked[0][1] < _LEAST_SHARE or _is_hidden(found, [commit for commit, _ in ranked]):
        return format.not_recorded(catalog, no_commit_message(found, area, event), leads[:3], limit)
    commit, share = ranked[0]
    released = first_release_sentence(catalog, commit.id)
    entries = [
        each
        for each in catalog.evidence_for_commit.get(commit.id)
        if each.kind == "changelog" and len(each.explains) <= 3
    ]
    citations = (leads[0], *(each.cite(each.text) for each in entries[:1]))
    told = f"On {commit.date}, in commit {commit.id[:SHORT_COMMIT]} by {commit.author}: “{commit.subject}” "
    return Answer(
        "answered",
        [Line.of(told, 1, ". ", released)],
        citations[:limit],
        confidence=min(share, 0.95),
        subject=subject,
    )


def _is_hidden(found: Retrieval, commits: list[Commit]) -> bool:
    """Whether the best commit, or one that fits as well, is a decision that the team has hidden."""
    told = found.catalog.evidence.many(commit.id for commit in commits)
    best, *others = (found.said.coverage(Terms.of(commit.subject)) for commit in commits)
    hidden = (fit for commit, fit in zip(commits[1:], others, strict=True) if commit.id not in told)
    return commits[0].id not in told or any(fit >= max(best, _WELL_COVERED) for fit in hidden)


def commits_that_did(
    found: Retrieval, area: Area | None, event: Event, is_pointed_at: bool = False
) -> list[tuple[Commit, float]]:
    """The commits that may have done it, each with its share of the odds, the likeliest first."""
    catalog, query = found.catalog, found.query
    is_all = area is not None and (is_pointed_at or not query.terms_beyond([area.label, *query.names]))
    if area and (is_all or area.is_by_purpose) and event == "changed" and _LAST.search(query.own_words):
        return [(commit, 1.0) for commit in _latest(catalog, area)]
    if area and area.is_named and is_all:
        if event == "removed" and not area.is_gone and (is_pointed_at or area.is_whole):
            return []
        if event == "changed" or _LAST.search(query.own_words) or (event == "removed" and area.is_gone):
            return [(commit, 1.0) for commit in _latest(catalog, area)]
        if event == "added" and _is_older(catalog, area):
            return []
        if event == "added" and (is_pointed_at or area.is_whole):
            return [(commit, 1.0) for commit in catalog.commits.many([_origin(catalog, area) or ""]).values()]
    options = sorted(commit_features(found, area, event), key=lambda pair: pair[0].time)
    if event == "added":
        # "Use a captcha instead of the lockout" names the lockout, and did not add it.
        asked = set(query.terms)
        options = [each for each in options if 2 * len(dropped_terms(each[0].subject) & asked) <= len(asked)]
    ranked = model(f"commit_by_{found.model_variant}").ranked(((each, of), of) for each, of in options)
    # The best of a few poor candidates has most of the odds too, so it must also be about the subject.
    is_old = event == "added" and area is not None and _is_older(catalog, area)
    least = _WELL_COVERED if is_old else _LEAST_COVERED
    is_of_a_name = event == "removed" and any(map(looks_like_code, query.names))
    is_of_a_name = is_of_a_name and not query.terms_beyond(list(query.names))
    is_there = area is not None and area.is_named

    def is_sure(commit: Commit, features: Features) -> bool:
        return _is_about_it(features, least) and (
            not is_of_a_name or _takes_name_away(commit, features, is_there)
        )

    return [(commit, share if is_sure(commit, features) else 0.0) for (commit, features), share in ranked]


def _takes_name_away(commit: Commit, features: Features, is_there: bool) -> bool:
    """Of a name that is still there, a commit must say that it removed a namesake."""
    says_so = withdraws(commit.message) or speaks_of_absence(commit.subject)
    if is_there:
        return says_so and bool(features["spells the name"])
    is_shown = features["removed: last has the name"] or features["removed: deletes such a file"]
    return says_so or bool(is_shown or features["covered by its entry"])


def no_commit_message(found: Retrieval, area: Area | None, event: Event) -> str:
    if area and event == "added" and _is_older(found.catalog, area):
        return f"{area.label} is older than the history that was read, which a shallow clone cuts short."
    if area and event == "removed" and area.is_named and not found.query.terms_beyond([area.label]):
        return f"{area.label} is still there, and no commit was found that removed it."
    return f"No commit was found that surely {event} this."


def _is_about_it(features: Features, least: float) -> bool:
    covered = max(features["covered by both"], features["covered by its entry"])
    is_origin = any(value for name, value in features.items() if name.startswith("added: is the origin"))
    return covered >= least or is_origin or features["meaning"] >= _NEAR


def _is_older(catalog: Catalog, area: Area) -> bool:
    """Whether it was already there where the history that was read begins."""
    if area.target and area.target.form != "file" and TargetEvidence(catalog, area.target).origin:
        return False
    paths = area.paths[:_MOST_WITH_NAME]
    firsts = {path: keys[0] for path, keys in catalog.changes_in.ids.many(paths).items()}
    commits = catalog.commits.many(firsts.values()).values()
    made = {each.today or each.path for one in commits for each in one.changes if each.status in "AR"}
    if made.issuperset(paths):
        return False
    # A file may also have come with a merge, so the history must be seen to start in mid-course.
    root = catalog.commits.get(next(iter(catalog.parents), ""))
    return root is None or bool(root.parents) or not root.changes


def commit_features(found: Retrieval, area: Area | None, event: Event) -> list[tuple[Commit, Features]]:
    catalog, said, near = found.catalog, found.said, found.near("evidence")
    keys = [
        *said.best(_TEXTS),
        *sorted(near, key=lambda key: (-near[key], key))[:_NEAREST],
        *found.context.best(_TEXTS),
    ]
    texts = catalog.evidence.many(dict.fromkeys(keys)).values()
    entries = _entries(texts)
    naming = _naming(found)
    origin = _origin(catalog, area) if area else None
    places = rank_places(found)[:_PLACES]
    began, edited = _writers(found, places)
    origins = [
        _origin(catalog, Area("", (each.path,), target_of(each.symbol))) for each in places[:2] if each.symbol
    ]
    commits = catalog.commits.many(
        dict.fromkeys(
            [
                *keys,
                *entries,
                *naming[:3],
                *naming[-3:],
                origin or "",
                *filter(None, origins),
                *began,
                *edited,
            ]
        )
    )
    asked, inside = set(found.query.terms), set(area.paths if area else ())
    commits = {key: one for key, one in commits.items() if one.changes and may_have_done(one, event, asked)}
    rows, diffs = (
        said.rows([*commits, *(each.id for own in entries.values() for each in own)]),
        found.context.rows(commits),
    )
    titled = {key: said.coverage(Terms.of(each.subject)) for key, each in commits.items()}
    best_title = max(titled.values(), default=0.0)
    leading = sorted(
        (each for key, each in commits.items() if titled[key] >= 0.8 * best_title), key=lambda each: each.time
    )
    held = {key: said.coverage(rows.get(key, Terms()), diffs.get(key, Terms())) for key in commits}
    fullest = sorted((key for key in commits if held[key] >= 0.99), key=lambda key: commits[key].time)
    logged = {key: said.coverage(*(rows.get(e.id, Terms()) for e in own)) for key, own in entries.items()}
    clues = (held, titled, logged, near, began)
    likely = sorted(commits, key=lambda key: -sum(clue.get(key, 0.0) for clue in clues))[:_READ]
    readings = _read(found, [commits[key] for key in likely], entries)
    spelt = [name for name in found.query.names if looks_like_code(name)]

    def features(commit: Commit) -> Features:
        key, subject = commit.id, commit.subject
        row, own = rows.get(key, Terms()), entries.get(key, [])
        added, removed = (
            sum(getattr(each, name) for each in commit.changes) for name in ("added", "removed")
        )
        roles = {catalog.roles.get(each.today or "", "gone") for each in commit.changes}
        made, deleted = (
            Terms.of(" ".join(c.path for c in commit.changes[:40] if c.status == status)) for status in "AD"
        )
        own_terms = set(terms(subject))
        of_event = {
            "is the origin": key == origin and bool(area and area.is_named),
            "is the origin of what was found": key == origin and not (area and area.is_named),
            "is the origin of the best code": key in origins[:1],
            "first has the name": key in naming[:1],
            "last has the name": key in naming[-1:],
            "began the best lines": began.get(key, 0.0),
            "edited the best lines": edited.get(key, 0.0),
            "is the first that fits": bool(leading) and commit is leading[0],
            "is the last that fits": bool(leading) and commit is leading[-1],
            "is the first with every word": key in fullest[:1],
            "is the last with every word": key in fullest[-1:],
            "says that it adds": says_it_adds(subject),
            "says that it removes": withdraws(subject) or is_revert(subject),
            "drops what is asked": bool(dropped_terms(subject) & asked),
            "only deprecates": bool(_DEPRECATES.search(subject)) and "deprecat" not in found.query.own_words,
            "repairs": change_kind(subject) == "repair",
            "makes such a file": found.code.coverage(made),
            "deletes such a file": found.code.coverage(deleted),
            "share removed": removed / max(added + removed, 1),
        }
        return {
            "words": said.score(row),
            "covered": said.coverage(row),
            "covered by its subject": titled[key],
            "its subject is asked": len(own_terms & asked) / max(len(own_terms), 1),
            "meaning": near.get(key, found.far),
            "covered by its diff": found.context.coverage(diffs.get(key, Terms())),
            "covered by both": held[key],
            "spells the name": any(
                name in text for name in spelt for text in (subject, *(e.text for e in own))
            ),
            "has the names": found.names_in(row, diffs.get(key, Terms())),
            "covered by its entry": max(
                (said.coverage(rows.get(each.id, Terms())) for each in own), default=0.0
            ),
            "meaning of its entry": max((near.get(each.id, 0.0) for each in own), default=0.0),
            "is in the area": any(each.today in inside for each in commit.changes),
            "changes the product": bool(roles & {"product", "gone"}),
            "only documents or tests": roles <= {"doc", "test", "example"},
            "is routine": commit.bot or commit.cosmetic or change_kind(subject) == "chore",
            **readings.get(key, {}),
            "size": math.log1p(min(added + removed, 500)) / 6,
            "files": math.log1p(len(commit.changes)) / 4,
            **{f"{event}: {name}": value for name, value in of_event.items()},
        }

    return [(commit, features(commit)) for commit in commits.values()]


def _writers(found: Retrieval, places: list[Place]) -> tuple[dict[str, float], dict[str, float]]:
    """By commit, its share in beginning today's lines that match best, and in editing them since."""
    began: dict[str, float] = {}
    edited: dict[str, float] = {}
    for place in places:
        scores = line_scores(found.catalog, place, found.code)
        total = sum(score**3 for score in scores.values())
        for run in (found.catalog.lineage.get(place.path) or ()) if total else ():
            lines = range(max(run.start, place.start), min(run.end, place.end) + 1)
            if share := place.score * sum(scores.get(line, 0.0) ** 3 for line in lines) / total:
                for at, key in enumerate(run.commits):
                    shares = edited if at else began
                    shares[key] = shares.get(key, 0.0) + share
    return {k: v**0.5 for k, v in began.items()}, {k: v**0.5 for k, v in edited.items()}


def _read(found: Retrieval, commits: list[Commit], entries: dict[str, list[Evidence]]) -> dict[str, Features]:
    """Most short messages have no vector in the index, so the likeliest are read beside the question."""
    texts = [(one.subject, "".join(each.text for each in entries.get(one.id, [])[:1])) for one in commits]
    return {
        one.id: {"is read": 1.0, **{f"read: {name}": value for name, value in reading.items()}}
        for one, reading in zip(commits, read_closely(found, texts), strict=True)
    }


def _entries(texts: Iterable[Evidence]) -> dict[str, list[Evidence]]:
    """By commit, the changelog entries and pull requests among the texts that tell of it."""
    return grouped(
        (key, each)
        for each in texts
        if each.kind in ("changelog", "pull_request") and len(each.explains) <= 4
        for key in each.explains
    )


def _naming(found: Retrieval) -> list[str]:
    """The commits whose diffs have the question's rarest name, the earliest first."""
    counts = found.context.frequencies
    names = [term for term in (*found.rare_names, *found.jargon) if counts.get(term)]
    rarest = min(names, key=lambda term: (counts[term], term), default=None)
    keys = found.search.keywords.best("context", [rarest], _MOST_WITH_NAME) if rarest else []
    return [
        each.commit for each in sorted(found.catalog.changes.many(keys).values(), key=lambda each: each.time)
    ]


def _origin(catalog: Catalog, area: Area) -> str | None:
    if area.target and area.target.form != "file":
        return TargetEvidence(catalog, area.target).origin
    firsts = (keys[0] for keys in catalog.changes_in.ids.many(area.paths[:_MOST_WITH_NAME]).values())
    oldest = min(catalog.changes.many(firsts).values(), key=lambda change: change.time, default=None)
    return oldest.commit if oldest else None


def _latest(catalog: Catalog, area: Area) -> list[Commit]:
    if area.target and area.target.form != "file":
        keys = [run.commits[-1] for run in TargetEvidence(catalog, area.target).runs if run.commits]
    else:
        keys = [keys[-1] for keys in catalog.changes_in.ids.many(area.paths).values()]
    return sorted(catalog.commits.many(dict.fromkeys(keys)).values(), key=lambda commit: -commit.time)[:1]
