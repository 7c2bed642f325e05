"""Recent changes: by release where the project makes them, and else by month."""

import calendar
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from wikigen.learned import STATED_FOR_LINES
from wikigen.model import grouped
from wikigen.model.changes import HEADINGS, by_consequence
from wikigen.model.evidence import Evidence
from wikigen.model.history import Commit, History
from wikigen.model.pages import Item, Link, Page
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said
from wikigen.pages.phrases import count, lines, listed, say, with_rest, words_of

_MOST_PERIODS = 6
_MOST_PARTS = 12
_MOST_COMMITS = 5
_MOST_GRAVE = 15
_MOST_UNRELEASED = 400  # with more commits since the last tag, the project no longer goes by releases

Period = tuple[str, str | None, list[Commit]]  # its name, its date, and its commits


def changes_page(context: PageContext) -> Page:
    by_release = _by_release(context.corpus.history)
    periods = [_period(context, *period) for period in by_release or _by_month(context.corpus.history)]
    unit = "release" if by_release else "month"
    offer = f"What changed lately, by {unit}, the gravest first." if periods else "Nothing has changed yet."
    return context.page("recent-changes", "Recent changes", offer, {"offer": offer, "periods": periods})


def _by_release(history: History) -> list[Period]:
    commits = (commit for commit in history.commits.values() if commit.changes)
    own = grouped((history.first_releases.get(commit.id, ""), commit) for commit in commits)
    if not history.releases or len(own.get("", ())) > _MOST_UNRELEASED:
        return []
    periods: list[Period] = [(each.name, each.date, own.get(each.name, [])) for each in history.releases]
    periods.append((f"Since {history.releases[-1].name}", None, own.get("", [])))
    return [period for period in reversed(periods) if period[2]][:_MOST_PERIODS]


def _by_month(history: History) -> list[Period]:
    months = defaultdict(list)
    for commit in history.commits.values():
        if commit.date and commit.changes:
            months[commit.date[:7]].append(commit)
    latest = sorted(months, reverse=True)[:_MOST_PERIODS]
    return [(f"{calendar.month_name[int(month[5:])]} {month[:4]}", None, months[month]) for month in latest]


def _period(context: PageContext, name: str, date: str | None, commits: Sequence[Commit]) -> dict[str, Any]:
    known = context.corpus.history.commits
    commits = [commit for commit in commits if commit.id not in context.corpus.knowledge.hidden_commits]
    report = by_consequence(context.corpus.changes[commit.id] for commit in commits)
    grave = [
        (say(HEADINGS[consequence]), _items(context, [known[each.commit] for each in changes], _MOST_GRAVE))
        for consequence, changes in report.items()
        if consequence != "other"
    ]
    by_part: dict[str, list[Commit]] = defaultdict(list)
    aside: list[Commit] = []
    for commit in (known[each.commit] for each in report.get("other", ())):
        changed: Counter[str] = Counter()
        for change in commit.changes:
            if part := context.subsystem_of.get(change.today or ""):
                changed[part.slug] += change.added + change.removed
        (by_part[ranked(changed)[0]] if changed else aside).append(commit)
    parts = {part.slug: context.subsystem(part) for part in context.outline.subsystems}
    slugs = ranked({slug: len(found) for slug, found in by_part.items()})
    groups = grave + [(say(parts[slug]), _items(context, by_part[slug])) for slug in slugs[:_MOST_PARTS]]
    if others := [commit for slug in slugs[_MOST_PARTS:] for commit in by_part[slug]]:
        groups.append((say("Other parts"), _items(context, others)))
    if aside:
        groups.append((say("Elsewhere" if parts else "Files"), _items(context, aside)))
    chores = len(commits) - sum(map(len, report.values()))
    left_out = f"{chores:,} of them routine and left out" if chores else None
    return {"name": name, "facts": lines(date, count(len(commits), "commit"), left_out), "groups": groups}


def _reason(context: PageContext, commit: Commit) -> Evidence | None:
    """What the gutter states for some of its lines. A removal has none, so its reason stands by itself."""
    items = [
        item for item in context.corpus.knowledge.by_commit.get(commit.id, ()) if len(item.explains) <= 3
    ]
    marked = [replace(item, reason=context.marked[item.id]) for item in items if item.id in context.marked]
    if not marked and sum(one.removed - 2 * one.added for one in commit.changes) > 0:
        marked = [
            item
            for item in items
            if item.has_current_reason and item.strength * item.relevance >= STATED_FOR_LINES
        ]
    return max(
        (item for item in marked if item.kind != "docstring"), key=lambda item: item.strength, default=None
    )


def _items(context: PageContext, commits: Sequence[Commit], most: int = _MOST_COMMITS) -> list[Item]:
    """Entries for the most significant commits, newest first."""
    knowledge, changes = context.corpus.knowledge, context.corpus.changes
    chosen = set(ranked({commit.id: changes[commit.id].weight for commit in commits})[:most])
    items = []
    for commit in sorted((c for c in commits if c.id in chosen), key=lambda c: (-c.time, c.id)):
        best = _reason(context, commit)
        head = context.linker.text(commit.subject[:200]) or say("(no message)")
        quote = context.quoter.reason(best, "brief") if best else None
        decision = knowledge.decision_of.get(commit.id)
        facts = lines(
            context.linker.commit(commit.id),
            commit.date,
            listed([context.linker.part(each) for each in changes[commit.id].parts], 3),
            say("reason from ", context.quoter.place(best.cite(best.reason)))
            if best and best.id != commit.id
            else None,
            Link("decision", context.linker.decision(decision.id).address) if decision else None,
        )
        own = knowledge.evidence.get(commit.id)
        status = "undone" if own and own.outdated_by else ""
        items.append(Item(head, facts, quote if said(quote) not in words_of(head) else None, status=status))
    more = len(commits) - len(items)
    return with_rest(items, more, count(more, "smaller change"))
