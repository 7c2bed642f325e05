"""Who wrote something, and whom to ask about it."""

import re
from collections import Counter
from dataclasses import dataclass

from wikigen.answer import format
from wikigen.answer.areas import Area, area_of, named_area
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.when import rank_commits
from wikigen.history.ownership import line_shares
from wikigen.model.answers import Answer, Line, Piece, Target
from wikigen.model.history import Commit, LineRun, active_since
from wikigen.storage.catalog import Catalog

_ORIGIN = re.compile(
    r"(?i)\b(?:first|originally|add(?:ed)?|introduced?|implemented|contributed|built|created|brought"
    r"|started|did|made|set up)\b"
)
_WRITING = re.compile(r"(?i)\b(?:wr[io]te|written|author\w*|whose|behind|put together|blame)\b")
_LAST = re.compile(
    r"(?i)\b(?:last|latest|recently)\b.*\b(?:touch|chang|edit|modif|work)|\b(?:touch|chang|edit|modif|work).*\b(?:last|recently)\b"
)
_MOST_PEOPLE = 4
_MOST_FILES = 400
_LEAST_SHARE = 0.03
_WORTH_ASKING = 0.08  # With a smaller share, being still here does not make somebody the first to ask.
_SURE_COMMIT = 0.3
_CONFIDENCE = 0.85


@dataclass(frozen=True)
class _Person:
    name: str
    share: float
    commit: str  # theirs that wrote most of the lines
    last_active: str
    is_active: bool


def answer_who(found: Retrieval, pointed_at: Target | None, limit: int) -> Answer:
    catalog, text = found.catalog, found.query.text
    area = area_of(found, pointed_at) or Area(
        "the repository", tuple(p for p, role in catalog.roles.items() if role == "product")
    )
    people = _people(catalog, area)
    asks_of_past = bool(_ORIGIN.search(text) or _WRITING.search(text))
    if not asks_of_past:
        people.sort(key=lambda each: not (each.is_active and each.share >= _WORTH_ASKING))
    lines: list[Line] = []
    cited: list[str] = []

    def cite(commit: str) -> list[Piece]:
        if commit not in cited and len(cited) < limit and catalog.evidence.get(commit):
            cited.append(commit)
        return [" ", cited.index(commit) + 1] if commit in cited else []

    if single := _one_commit(found, area, pointed_at):
        verb, commit = single
        lines.append(
            Line.of(
                f"{commit.author} {verb} in commit {commit.id[:8]} ({commit.date})", *cite(commit.id), "."
            )
        )
    if people:
        lines.append(Line.of(f"By their share of today's lines of {area.label}:"))
    for each in people[:_MOST_PEOPLE]:
        state = "active, last commit" if each.is_active else "no commit since"
        lines.append(
            Line.of(f"{each.name}: {each.share:.0%}; {state} {each.last_active}", *cite(each.commit))
        )
    if people and not any(each.is_active for each in people[:_MOST_PEOPLE]):
        lines.append(Line.of("None of them has made a commit in the last year."))
    owners = Counter(name for names in catalog.code_owners.many(area.paths).values() for name in names)
    if owners:
        lines.append(
            Line.of(f"CODEOWNERS names {', '.join(name for name, _ in owners.most_common(_MOST_PEOPLE))}.")
        )
    citations = tuple(filter(None, (format.commit_lead(catalog, commit) for commit in cited)))
    if not citations:
        unknown = Line.of(f"The history that was read does not show who wrote {area.label}.")
        return Answer("not_recorded", [unknown, *lines], subject=area.label)
    return Answer("answered", lines, citations, confidence=_CONFIDENCE, subject=area.label)


def _one_commit(found: Retrieval, area: Area, pointed_at: Target | None) -> tuple[str, Commit] | None:
    """The commit that brought a feature in, or that last changed the code, where that is what is asked."""
    catalog, text = found.catalog, found.query.text
    if _LAST.search(text):
        keys = {key for run in _runs(catalog, area) for key in run.commits[-1:]}
        people = (each for each in catalog.commits.many(sorted(keys)).values() if each.by_person)
        latest = max(people, key=lambda commit: commit.time, default=None)
        return ("last changed it", latest) if latest else None
    is_feature = not (pointed_at or named_area(found)) and (
        _ORIGIN.search(text) or (_WRITING.search(text) and not area.target)
    )
    if re.search(r"(?i)\bmost\b", text):
        return None
    if found.query.terms and (
        is_feature or re.search(r"(?i)\b(?:first|originally|added|introduced)\b", text)
    ):
        for commit, share in rank_commits(found, area, "added")[:1]:
            return ("added it", commit) if share >= _SURE_COMMIT and commit.by_person else None
    return None


def _runs(catalog: Catalog, area: Area) -> list[LineRun]:
    start, end = (area.target and area.target.lines) or (1, 1 << 30)
    every = (run for runs in catalog.lineage.many(area.paths[:_MOST_FILES]).values() for run in runs)
    return [
        LineRun(max(run.start, start), min(run.end, end), run.commits)
        for run in every
        if run.start <= end and run.end >= start
    ]


def _people(catalog: Catalog, area: Area) -> list[_Person]:
    runs = _runs(catalog, area)
    commits = catalog.commits.many(dict.fromkeys(key for run in runs for key in run.commits))
    authors = {key: each.author for key, each in commits.items() if each.by_person and not each.cosmetic}
    written, by_commit = line_shares(runs, authors), line_shares(runs, {key: key for key in authors})
    total = sum(run.end - run.start + 1 for run in runs)
    largest = {authors[key]: key for key in sorted(by_commit, key=lambda key: (by_commit[key], key))}
    last_active, since = catalog.last_active.many(written), active_since(catalog.today)
    people = [
        _Person(
            name, lines / total, largest[name], last_active.get(name, ""), last_active.get(name, "") >= since
        )
        for name, lines in sorted(written.items(), key=lambda pair: (-pair[1], pair[0]))
    ]
    known = [each for each in people if each.share >= _LEAST_SHARE] or people[:1]
    # Somebody who is still here is named even if others wrote more.
    active = [each for each in people if each.is_active][:1]
    return list(dict.fromkeys([*known[: _MOST_PEOPLE - 1], *active, *known[_MOST_PEOPLE - 1 :]]))
