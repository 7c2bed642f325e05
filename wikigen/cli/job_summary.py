"""What a build changed, as Markdown for a CI job's summary."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wikigen.errors import WikigenError
from wikigen.git.roles import role_of
from wikigen.model import REPAIRED
from wikigen.model.addresses import twin_address
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.changes import HEADINGS, LoggedChange, by_consequence
from wikigen.model.evidence import Decision, Evidence
from wikigen.model.ids import NodeId
from wikigen.model.pages import Page
from wikigen.pages.phrases import count
from wikigen.render.inert_markdown import inert_text
from wikigen.storage.catalog import Catalog
from wikigen.storage.wiki_folder import WikiFolder
from wikigen.text.commit_subject import change_kind, says_it_adds

_MOST_LISTED = 20
_ADDITIONS, _BESIDE = "Additions to the code", "Docs, tests and tooling"
_ROUTINE = "Routine changes to the product"
# Where links lead, and the numbers of lines. One new line in a changelog moves them on most pages.
_PLACES = re.compile(rb"(?::\d+(?:-\d+)?`|line \d+)?\]\([^\s()]*\)")
# The titles of these kinds of pages do not say what they are, and may be the same.
_LABELS = {"overview": "home page", **{kind: kind for kind in ("topic", "subsystem", "table", "decision")}}


class _PageState(NamedTuple):
    title: str
    words: int  # a checksum


@dataclass(frozen=True)
class Contents:
    commit: str = ""
    date: str = ""
    commits: frozenset[str] = frozenset()
    decisions: list[Decision] = field(default_factory=list)
    pages: dict[str, _PageState] = field(default_factory=dict)  # by id
    releases: tuple[str, ...] | None = None  # the oldest first; None if the wiki did not list them
    # The rest is read only where there is a build before to compare with.
    changes: list[LoggedChange] = field(default_factory=list)  # those that it did not have
    evidence: dict[str, Evidence] = field(default_factory=dict)  # of the decisions whose ids it did not have
    renames: dict[str, str] = field(default_factory=dict)  # today's paths of its ADRs
    beside_product: frozenset[str] = frozenset()  # the paths of those changes that are not the product's
    modules: frozenset[str] = frozenset()  # those that are its code


def contents_of(wiki: Path, before: Contents | None = None) -> Contents:
    """Empty where there is no build to compare with."""
    from wikigen.answer.published_build import open_newest

    try:
        with closing(open_newest(WikiFolder(wiki))) as build:
            catalog = build.catalog
            pages = {page.id: _state(page, build.generation.markdown) for page in catalog.pages.all()}
            commits, decisions = frozenset(catalog.commits.keys()), catalog.decisions.all()
            contents = Contents(catalog.commit, _date(catalog), commits, decisions, pages, _releases(catalog))
            if not (before and before.commit):
                return contents
            known = {one.id for one in before.decisions}
            members = (key for one in decisions if one.id not in known for key in one.evidence)
            changes = list(catalog.changes.many(sorted(commits - before.commits)).values())
            paths = {path for change in changes for path in change.paths}
            beside = frozenset(
                path for path in paths if (catalog.roles.get(path) or role_of(path)) != "product"
            )
            return replace(
                contents,
                changes=changes,
                beside_product=beside,
                modules=frozenset(catalog.symbols.many(sorted(paths - beside))),
                evidence=catalog.evidence.many(members),
                renames=catalog.renames.many(one.id for one in before.decisions if one.origin == "adr"),
            )
    except (WikigenError, OSError, ValueError):
        return Contents()


def _releases(catalog: Catalog) -> tuple[str, ...] | None:
    try:
        return tuple(one.name for one in catalog.releases)
    except WikigenError:  # The first release of wikigen kept none.
        return None


def _date(catalog: Catalog) -> str:
    head = catalog.commits.get(catalog.commit)
    return (head and head.date) or ""


def _state(page: Page, markdown: Path) -> _PageState:
    file = markdown / twin_address(page.address)
    words = _PLACES.sub(b"", file.read_bytes()) if file.is_file() else b""
    title = f"{page.title} ({_LABELS[page.kind]})" if page.kind in _LABELS else page.title
    return _PageState(title, zlib.crc32(words))


class _Comparison:
    """Every build mines and ranks all decisions anew, so not every difference between two is news."""

    def __init__(self, before: Contents, after: Contents) -> None:
        self._before, self._after = before, after
        self._commits = after.commits - before.commits
        self._paths = {path for change in after.changes for path in change.paths}

    @cached_property
    def _earlier(self) -> dict[str, Decision]:
        """By today's id, each decision as the build before had it."""
        decisions = self._before.decisions
        by_id = {key: one for one in decisions for key in one.aliases}
        by_id |= {self._after.renames.get(one.id, one.id): one for one in decisions}
        by_id |= {one.id: one for one in decisions}
        return {
            one.id: by_id[key]
            for one in self._after.decisions
            for key in (*one.aliases, one.id)  # Its own id comes last, and so wins.
            if key in by_id
        }

    def new_releases(self) -> list[str]:
        if self._before.releases is None:
            return []
        known = set(self._before.releases)
        return [name for name in reversed(self._after.releases or ()) if name not in known]

    def new_decisions(self) -> list[Decision]:
        return [one for one in self._after.decisions if one.id not in self._earlier and self._is_recent(one)]

    def new_statuses(self) -> Iterator[str]:
        for one in self._after.decisions:
            old = self._earlier.get(one.id)
            if old:
                is_news = _status(old) != _status(one) and self._has_cause(old, one)
            else:  # An old change may be taken for a decision only once it is reverted.
                is_news = _reverting_commit(one) in self._commits and not self._is_recent(one)
            if is_news:
                yield f"{one.title}: now {_status(one)}"

    def pages(self) -> dict[str, list[str]]:
        """A mined decision gains or loses its page by its rank, which says nothing of the commits."""
        before, after = self._before.pages, self._after.pages
        kept = {one.id for one in self._earlier.values()}
        records = {
            f"decision:{one.id}"
            for one in self._before.decisions
            if one.origin == "adr" and one.id not in kept
        }
        return {
            "New pages": [after[key].title for key in after if key not in before and not _is_decision(key)],
            "Changed pages": [
                page.title for key, page in after.items() if before.get(key, page).words != page.words
            ],
            "Removed pages": [
                page.title
                for key, page in before.items()
                if key not in after and (key in records or not _is_decision(key))
            ],
        }

    def _is_recent(self, decision: Decision) -> bool:
        """Whether it was made since the build before, and not merely found since."""
        if decision.origin == "adr":
            return decision.id in self._paths
        members = [self._after.evidence[key] for key in decision.evidence if key in self._after.evidence]
        if work := {commit for item in members for commit in item.explains} & self._after.commits:
            return work <= self._commits
        return any(
            item.date
            and item.date >= self._before.date
            and (item.ref in self._paths or not item.traits.in_file)
            for item in members
        )

    def _has_cause(self, old: Decision, new: Decision) -> bool:
        """Whether a record, a discussion or one of the new commits accounts for its new status."""
        if new.origin == "adr" or "rejected" in (old.status, new.status):
            return True
        if (revert := _reverting_commit(new)) and revert != _reverting_commit(old):
            return revert in self._commits
        return any(NodeId.parse(node).path in self._paths for node in (*old.affects, *new.affects))


def _reverting_commit(decision: Decision) -> str | None:
    return decision.reversal.ref if decision.reversal and decision.reversal.kind == "commit" else None


def _is_decision(page_id: str) -> bool:
    return page_id.startswith("decision:")


def _status(decision: Decision) -> str:
    """A mined decision goes between `accepted` and `unknown` by a probability, which drifts with its age."""
    if decision.standing != "holds":
        return decision.standing
    return decision.status if decision.origin == "adr" else "in force"


def _commits(after: Contents) -> dict[str, list[str]]:
    """By heading. Most commits have no grave consequence, so those go by what they touch."""
    groups = by_consequence(after.changes)
    others = groups.pop("other", [])
    found = {HEADINGS[consequence]: changes for consequence, changes in groups.items()}
    found |= {_ADDITIONS: [], HEADINGS["other"]: [], _ROUTINE: [], _BESIDE: []}
    for change in others:
        adds = says_it_adds(change.subject) and change_kind(change.subject) in ("change", "choice")
        adds = adds and not after.modules.isdisjoint(change.paths)
        is_beside = after.beside_product.issuperset(change.paths)
        found[_BESIDE if is_beside else _ADDITIONS if adds else HEADINGS["other"]].append(change)
    found[_ROUTINE] = [
        change
        for change in sorted(after.changes, key=lambda one: (-one.weight, -one.time, one.commit))
        if change.consequence == "routine" and not after.beside_product.issuperset(change.paths)
    ]
    return {
        heading: [f"{change.subject} ({change.commit[:SHORT_COMMIT]})" for change in changes]
        for heading, changes in found.items()
    }


def _left_out(before: Contents, after: Contents) -> str:
    """A sentence on the new commits that are under no heading."""
    routine = sum(
        change.consequence == "routine" and after.beside_product.issuperset(change.paths)
        for change in after.changes
    )
    empty = len(after.commits - before.commits) - len(after.changes)
    kinds = [
        f"{count(routine, 'routine commit')} outside the product's code" if routine else "",
        f"{count(empty, 'commit')} with no change to read (merges, lock files and the like)" if empty else "",
    ]
    return f" Not listed: {', and '.join(filter(None, kinds))}." if routine or empty else ""


def append_summary(file: Path, before: Contents, after: Contents, warnings: list[str]) -> None:
    comparison = _Comparison(before, after)
    is_repaired = any(warning.startswith(REPAIRED) for warning in warnings)
    repair = f"{REPAIRED}See the warnings." if is_repaired else ""
    sections = {
        "New releases": comparison.new_releases(),
        **_commits(after),
        "New decisions": [one.title for one in comparison.new_decisions()],
        "Decisions with a new status": list(comparison.new_statuses()),
        **comparison.pages(),
    }
    if not before.commit:
        size = f"{count(len(after.pages), 'page')} and {count(len(after.decisions), 'decision')}"
        headline, sections = f"It has {size}." if repair else f"The first build: {size}.", {}
    elif before.commit == after.commit and not any(sections.values()):
        headline = "The repository has not changed." if repair else "Nothing has changed."
    else:
        commits = count(len(after.commits - before.commits), "new commit")
        headline = f"{commits} since {before.commit[:SHORT_COMMIT]}.{_left_out(before, after)}"
        if gone := before.commits - after.commits:
            headline += f" The wiki no longer has {count(len(gone), 'commit')} that the last build had."
    headline = f"{headline} {repair}".rstrip()
    lists = "".join(_listed(title, entries) for title, entries in (sections | {"Warnings": warnings}).items())
    try:
        with file.open("a", encoding="utf-8") as stream:
            stream.write(f"## The wiki of {after.commit[:SHORT_COMMIT]}\n\n{headline}\n{lists}\n")
    except OSError as error:
        raise WikigenError(f"The wiki is built, but --summary {file} failed: {error.strerror}.") from error


def _listed(title: str, entries: list[str]) -> str:
    lines = [f"- {inert_text(entry)}\n" for entry in entries[:_MOST_LISTED]]
    if len(entries) > _MOST_LISTED:
        lines.append(f"- and {len(entries) - _MOST_LISTED:,} more\n")
    return f"\n### {title} ({len(entries):,})\n\n{''.join(lines)}" if entries else ""
