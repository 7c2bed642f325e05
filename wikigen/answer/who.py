"""Who wrote something, and whom to ask about it."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from wikigen.answer import format
from wikigen.answer.areas import Area, area_of, named_area
from wikigen.answer.events import event_of
from wikigen.answer.retrieval import Retrieval
from wikigen.answer.when import commits_that_did, no_commit_message
from wikigen.history.ownership import line_shares, without_translations
from wikigen.model.answers import Answer, Line, Piece, Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.history import Commit, LineRun, active_since
from wikigen.storage.catalog import Catalog

_ORIGIN = re.compile(
    r"(?i)\b(?:first|original(?:ly)?|add(?:ed)?|introduced?|implemented|contributed|built|created|brought"
    r"|started|set (?:\w+ ){0,3}up)\b"
    r"|\bwho (?:did|made|got|came|gave|taught|took|put(?! together)|(?!authored)\w{2,}ed)\b"
)
_WRITING = re.compile(r"(?i)\b(?:wr[io]te|written|author\w*|whose|behind|put together|blame)\b")
_LAST = re.compile(
    r"(?i)\b(?:last|latest|recently)\b.*\b(?:touch|chang|edit|modif|work)|\b(?:touch|chang|edit|modif|work).*\b(?:last|recently)\b"
)
_NOW = re.compile(r"(?i)\b(?:these days|now(?:adays)?|currently|today|still|looks? after|maintain\w*)\b")
_MOST_PEOPLE = 4
_MOST_FILES = 400
_MOST_COMMITS = 4
_MOST_RECENT = 50  # commits to a file
_LEAST_SHARE = 0.03
_WORTH_ASKING = 0.08  # With a smaller share, being still here does not make somebody the first to ask.
_SURE_COMMIT = 0.3
_CONFIDENCE = 0.85
_NO_CODE = "wikigen found no code or commit that this is about."


@dataclass(frozen=True)
class _Writer:
    name: str
    share: float
    commit: str  # theirs that wrote most of the lines
    last_active: str
    is_active: bool


def answer_who(found: Retrieval, pointed_at: Target | None, limit: int) -> Answer:
    catalog, text = found.catalog, found.query.own_words
    area = area_of(found, pointed_at)
    if not area and not (found.query.terms or pointed_at):
        area = Area("the repository", _whole(catalog), is_named=False)
    event = event_of(found.query)
    is_of_removal = event == "removed" and _ORIGIN.search(text) is not None
    single = _one_commit(found, area, pointed_at)
    if not single and (is_of_removal or not area):
        told = no_commit_message(found, area, event) if is_of_removal else _NO_CODE
        return Answer("not_recorded", [Line.of(told)])
    # Whoever wrote what is left did not remove what is gone.
    if not area or is_of_removal:
        area = Area(found.query.subject, ())
    people = _people(catalog, area)
    asks_of_past = bool(_ORIGIN.search(text) or _WRITING.search(text))
    if not asks_of_past:
        # The sole author of one function may have left, while others look after its file.
        if not (area.is_whole or pointed_at or any(each.is_active for each in people)):
            area = Area(area.paths[0], area.paths)
            people = _people(catalog, area)
        recent = _recent_commits(catalog, area) if _NOW.search(text) else Counter()
        people.sort(key=lambda one: (-recent[one.name], not (one.is_active and one.share >= _WORTH_ASKING)))
    lines: list[Line] = []
    cited: list[str] = []

    def cite(commit: str) -> list[Piece]:
        if commit not in cited and len(cited) < limit and catalog.evidence.get(commit):
            cited.append(commit)
        return [" ", cited.index(commit) + 1] if commit in cited else []

    if single:
        verb, commit = single
        lines.append(
            Line.of(
                f"{commit.author} {verb} in commit {commit.id[:SHORT_COMMIT]} ({commit.date})",
                *cite(commit.id),
                ".",
            )
        )
    if people:
        counted = "the lines ever added to the deleted" if area.is_gone else "today's lines of"
        lines.append(Line.of(f"By their share of {counted} {area.label}:"))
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


def _whole(catalog: Catalog) -> tuple[str, ...]:
    return tuple(path for path, role in catalog.roles.items() if role == "product") or tuple(catalog.roles)


def _one_commit(found: Retrieval, area: Area | None, pointed_at: Target | None) -> tuple[str, Commit] | None:
    """The commit that added, removed or last changed it, where that is what is asked."""
    catalog, text, event = found.catalog, found.query.own_words, event_of(found.query)
    if area and _LAST.search(text):
        keys = {key for run in _runs(catalog, area) for key in run.commits[-1:]}
        if area.is_whole:
            keys |= {key for own in catalog.changes_in.ids.many(area.paths).values() for key in own[-1:]}
        people = (each for each in catalog.commits.many(sorted(keys)).values() if each.by_person)
        latest = max(people, key=lambda commit: commit.time, default=None)
        return ("last changed it", latest) if latest else None
    if re.search(r"(?i)\bmost\b", text) or not (found.query.terms or pointed_at):
        return None
    is_feature = not (pointed_at or named_area(found) or (area and (area.target or area.is_by_purpose)))
    if not (_ORIGIN.search(text) or (is_feature and _WRITING.search(text))):
        return None
    ranked = commits_that_did(found, area, event, is_pointed_at=pointed_at is not None)
    # A feature often comes in several commits of one person, which share the odds between them.
    odds: dict[str, float] = {}
    for commit, share in ranked[:_MOST_COMMITS]:
        odds[commit.author] = odds.get(commit.author, 0.0) + share * commit.by_person
    name = max(odds, key=odds.__getitem__, default="")
    if odds.get(name, 0.0) < _SURE_COMMIT:
        return None
    return f"{event} it", next(commit for commit, _ in ranked if commit.author == name)


def _recent_commits(catalog: Catalog, area: Area) -> Counter[str]:
    """How many commits each person made to the area in the last year, routine ones aside."""
    keys = {key for own in catalog.changes_in.ids.many(_sample(area)).values() for key in own[-_MOST_RECENT:]}
    since, changes = active_since(catalog.today), catalog.changes.many(sorted(keys)).values()
    return Counter(
        one.author for one in changes if (one.date or "") >= since and one.consequence != "routine"
    )


def _sample(area: Area) -> tuple[str, ...]:
    paths = without_translations(area.paths)
    return tuple(paths[:: math.ceil(len(paths) / _MOST_FILES) or 1])


def _former_runs(catalog: Catalog, area: Area) -> list[LineRun]:
    """A deleted file has no lines to trace, so what each commit added to it stands for them."""
    paths = set(_sample(area))
    keys = (key for own in catalog.changes_in.ids.many(sorted(paths)).values() for key in own)
    return [
        LineRun(1, each.added, (commit.id,))
        for commit in catalog.commits.many(keys).values()
        for each in commit.changes
        if each.path in paths and each.added
    ]


def _untraced(catalog: Catalog, area: Area, runs: list[LineRun]) -> int:
    """How many lines were there before the history that was read. They are nobody's."""
    start, end = (area.target and area.target.lines) or (1, 1 << 30)
    counts = (each.text.count("\n") for each in catalog.files.many(_sample(area)).values())
    traced = sum(run.end - run.start + 1 for run in runs if run.commits)
    return max(sum(min(count, end) - start + 1 for count in counts) - traced, 0)


def _runs(catalog: Catalog, area: Area) -> list[LineRun]:
    start, end = (area.target and area.target.lines) or (1, 1 << 30)
    every = (run for runs in catalog.lineage.many(_sample(area)).values() for run in runs)
    return [
        LineRun(max(run.start, start), min(run.end, end), run.commits)
        for run in every
        if run.start <= end and run.end >= start
    ]


def _people(catalog: Catalog, area: Area) -> list[_Writer]:
    runs = _former_runs(catalog, area) if area.is_gone else _runs(catalog, area)
    commits = catalog.commits.many(dict.fromkeys(key for run in runs for key in run.commits))
    authors = {key: each.author for key, each in commits.items() if each.by_person and not each.cosmetic}
    written, by_commit = line_shares(runs, authors), line_shares(runs, {key: key for key in authors})
    # Lines that only a formatter or a bot wrote do not count, or a sole author would have less than all.
    total = sum(written.values()) + _untraced(catalog, area, runs)
    largest = {authors[key]: key for key in sorted(by_commit, key=lambda key: (by_commit[key], key))}
    last_active, since = catalog.last_active.many(written), active_since(catalog.today)
    people = [
        _Writer(
            name, lines / total, largest[name], last_active.get(name, ""), last_active.get(name, "") >= since
        )
        for name, lines in sorted(written.items(), key=lambda pair: (-pair[1], pair[0]))
    ]
    known = [each for each in people if each.share >= _LEAST_SHARE] or people[:1]
    # Somebody who is still here is named even if others wrote more.
    active = [each for each in people if each.is_active][:1]
    return list(dict.fromkeys([*known[: _MOST_PEOPLE - 1], *active, *known[_MOST_PEOPLE - 1 :]]))
