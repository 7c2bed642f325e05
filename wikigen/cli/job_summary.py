"""What a build changed, as Markdown for a CI job's summary."""

import zlib
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from wikigen.errors import WikigenError
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.changes import HEADINGS, LoggedChange, by_consequence
from wikigen.model.evidence import Decision
from wikigen.pages.phrases import count
from wikigen.render.inert_markdown import inert_text
from wikigen.storage.wiki_folder import WikiFolder

_MOST_LISTED = 20


@dataclass(frozen=True)
class Contents:
    commit: str = ""
    commits: frozenset[str] = frozenset()
    changes: list[LoggedChange] = field(default_factory=list)  # those that the build before did not have
    decisions: list[Decision] = field(default_factory=list)
    pages: dict[str, int] = field(default_factory=dict)  # a checksum, by path


def contents_of(wiki: Path, before: Contents | None = None) -> Contents:
    """Empty where there is no build to compare with."""
    from wikigen.answer.published_build import open_newest

    try:
        with closing(open_newest(WikiFolder(wiki))) as build:
            generation, catalog = build.generation, build.catalog
            pages = {
                file.relative_to(generation.markdown).as_posix(): zlib.crc32(file.read_bytes())
                for file in sorted(generation.markdown.rglob("*.md"))
                if file.is_file()
            }
            commits = frozenset(catalog.commits.keys())
            new = catalog.changes.many(sorted(commits - before.commits) if before and before.commit else ())
            return Contents(catalog.commit, commits, list(new.values()), catalog.decisions.all(), pages)
    except (WikigenError, OSError, ValueError):
        return Contents()


def append_summary(file: Path, before: Contents, after: Contents, warnings: list[str]) -> None:
    status_before = {key: item.status for item in before.decisions for key in (item.id, *item.aliases)}
    new = [item for item in after.decisions if status_before.keys().isdisjoint((item.id, *item.aliases))]
    moved = [item for item in after.decisions if status_before.get(item.id, item.status) != item.status]
    changed = [path for path, value in after.pages.items() if before.pages.get(path, value) != value]
    sections = {
        **{
            HEADINGS[consequence]: [
                f"{change.subject} ({change.commit[:SHORT_COMMIT]})" for change in changes
            ]
            for consequence, changes in by_consequence(after.changes).items()
        },
        "New decisions": [item.title for item in new],
        "Decisions with a new status": [f"{item.title}: now {item.status}" for item in moved],
        "New pages": [path for path in after.pages if path not in before.pages],
        "Changed pages": changed,
        "Removed pages": [path for path in before.pages if path not in after.pages],
    }
    if not before.commit:
        size = f"{count(len(after.pages), 'page')} and {count(len(after.decisions), 'decision')}"
        headline, sections = f"The first build: {size}.", {}
    elif before.commit == after.commit and not any(sections.values()):
        headline = "Nothing has changed."
    else:
        commits = count(len(after.commits - before.commits), "new commit")
        headline = f"{commits} since {before.commit[:SHORT_COMMIT]}."
        if gone := before.commits - after.commits:
            headline += f" The wiki no longer has {count(len(gone), 'commit')} that the last build had."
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
