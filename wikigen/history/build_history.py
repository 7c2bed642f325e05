"""The history stage: from a repository to its `History`."""

import sys
from collections.abc import Collection, Iterator, Mapping
from itertools import chain

from wikigen.git.repository import Repository
from wikigen.history.changed_files import read_changed_files
from wikigen.history.commit_graph import Parents, cut_off, merges_by_member, read_parents
from wikigen.history.derivations import Derivations
from wikigen.history.formatting_commits import ignored_commits, is_cosmetic
from wikigen.history.lineage import line_runs, trace_lines
from wikigen.history.messages import MAX_MESSAGE_LENGTH, CommitMessage, read_messages
from wikigen.history.notes import ReadNote, read_notes
from wikigen.history.ownership import changes_with, code_owners_of, owners_of
from wikigen.history.patches import Patch, Places, read_patches
from wikigen.history.people import Author, read_authors
from wikigen.history.releases import read_tags, releases_among
from wikigen.history.restored_lines import unique_lines
from wikigen.history.scope import changes_to_read, commits_to_keep
from wikigen.history.versions import Version, Versions, link_versions
from wikigen.model import LIMIT_MET, Staged, batches, grouped
from wikigen.model.files import Snapshot
from wikigen.model.history import Commit, FileChange, History, Note
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter
from wikigen.tracking import track

# The changed files and the patches of all commits would take gigabytes, so only a batch of them is held.
_READ_TOGETHER = 8000


def read_history(
    repository: Repository, snapshot: Snapshot, content_filter: ContentFilter, cache: Cache
) -> Staged[History]:
    (parents, ranks), broken = read_parents(repository)
    cut = cut_off(repository, parents)
    merged_by = merges_by_member(parents, repository.commit)
    changed = chain.from_iterable(
        read_changed_files(repository, batch, parents, content_filter, cache).items()
        for batch in batches(parents, _READ_TOGETHER)
    )
    versions = link_versions(repository, parents, track(changed, "commits compared", len(parents)))

    read = changes_to_read(versions, snapshot, content_filter)
    for key in cut:  # A commit at the edge of a shallow clone seems to add every file.
        read.pop(key, None)
    kept = commits_to_keep(parents, versions, read, merged_by, cut, content_filter)
    notes, note_warnings = read_notes(repository, kept, content_filter)
    noting = dict.fromkeys(note.written_in for note in notes if note.written_in)
    authors = read_authors(repository, [*parents, *noting], content_filter)
    # The note of a bot or a CI account is a report, such as the result of a build.
    machines = {key for key in noting if authors[key].bot or authors[key].agent}
    notes_on = grouped((note.commit, note) for note in notes if note.written_in not in machines)
    ignored, warnings = ignored_commits(repository, parents)

    derivations = Derivations(unique_lines(snapshot, cache))
    commits: dict[str, Commit] = {}
    last_active: dict[str, str] = {}
    unread, shortened, time = [], [], 0
    contents = _contents(repository, parents, kept, read, versions.incomplete, content_filter, cache)
    for key, message, patch in track(contents, "commits read", len(parents)):
        made, author = versions.by_commit[key], authors[key]
        places = read.get(key, ()) if len(parents[key]) < 2 else ()
        cosmetic = key in ignored or bool(places and patch and is_cosmetic(patch, message.text))
        derivations.add(made, patch, ranks[key], cosmetic)
        if message.date and message.date > last_active.get(author.name, ""):
            last_active[author.name] = message.date
        if not patch and (key in read or (not made and key in versions.incomplete)):
            unread.append(key)
        if key not in kept:
            continue
        if message.shortened:
            shortened.append(key)
        time = message.time or time  # An absurd time would put the commit first or last of all.
        its_notes = notes_on.get(key)
        commits[key] = Commit(
            id=key,
            parents=parents[key],
            author=author.name,
            date=message.date and sys.intern(message.date),
            time=time,
            message=message.text,
            changes=tuple([_change(made[place], place, patch, snapshot, content_filter) for place in places]),
            merged_by=merged_by.get(key),
            bot=author.bot,
            cosmetic=cosmetic,
            diff_text=patch.text if patch else "",
            secrets=message.secrets + (sum(note.secrets for note in its_notes) if its_notes else 0),
            agent=author.agent,
            notes=tuple(_note(note, authors) for note in its_notes) if its_notes else (),
        )

    renames = _renames(versions, snapshot, content_filter)
    current = {
        path: derivations.of.get(versions.current[path])
        for path in snapshot.files
        if path in versions.current
    }
    in_order = derivations.in_order
    # Each step frees what the last one needed, so that it can use the same memory.
    del versions, read, contents, derivations, authors, merged_by
    traced = trace_lines(in_order, current, cache)
    del in_order, current
    lineage = line_runs(traced, ranks, snapshot)
    del traced, ranks
    tags = read_tags(repository, parents, commits, content_filter)
    history = History(
        read=len(parents),
        commits=commits,
        left_out={key: own for key, own in parents.items() if key not in commits},
        lineage=lineage,
        renames=renames,
        releases=releases_among(tags, commits),
        tags=tags,
        owners=owners_of(lineage, commits, last_active),
        code_owners=code_owners_of(repository, snapshot, content_filter),
        changes_with=changes_with(commits),
    )
    gaps = broken + _gaps(repository, bool(cut & repository.boundary), unread)
    return history, gaps + _shortened(shortened) + note_warnings + warnings


def _contents(
    repository: Repository,
    parents: Parents,
    kept: Collection[str],
    read: Mapping[str, Places],
    incomplete: Collection[str],
    content_filter: ContentFilter,
    cache: Cache,
) -> Iterator[tuple[str, CommitMessage, Patch | None]]:
    for batch in batches(parents, _READ_TOGETHER):
        messages = read_messages(repository, batch, kept, content_filter, cache)
        readable = {key: read[key] for key in batch if key in read and key not in incomplete}
        patches = read_patches(repository, readable, parents, content_filter, cache)
        yield from ((key, messages.pop(key), patches.pop(key, None)) for key in batch)


def _note(note: ReadNote, authors: dict[str, Author]) -> Note:
    return Note(note.text, authors[note.written_in].name if note.written_in else None, note.date)


def _change(
    version: Version, place: int, patch: Patch | None, snapshot: Snapshot, content_filter: ContentFilter
) -> FileChange:
    file = patch.files.get(place) if patch else None
    today = version.today if version.today in snapshot.files else None
    path = today if today and not content_filter.allows(version.path) else version.path
    return FileChange(path, today, version.status, file.added if file else 0, file.removed if file else 0)


def _renames(versions: Versions, snapshot: Snapshot, content_filter: ContentFilter) -> dict[str, str]:
    """Where a path has named several files, the latest counts."""
    earlier = {
        version.path: version.today
        for made in versions.by_commit.values()
        for version in made
        if version.today and version.today in snapshot.files
    }
    return {
        old: earlier[old]
        for old in sorted(earlier)
        if old not in versions.current and content_filter.allows(old)
    }


def _gaps(repository: Repository, is_shallow: bool, unread: list[str]) -> list[str]:
    warnings = []
    if is_shallow:
        warnings.append(
            "This is a shallow clone, so the reasons in its older commits are missing; "
            "run `git fetch --unshallow`, or set `fetch-depth: 0` in GitHub Actions."
        )
    if unread:
        cause = "This is a partial clone" if repository.partial else "Git objects are missing or damaged"
        remedy = "clone without --filter" if repository.partial else "run `git fsck`, or clone again"
        which = f"{len(unread):,} commits, the last being" if len(unread) > 1 else "commit"
        warnings.append(f"{cause}, so lines cannot be traced through {which} {unread[-1][:12]}; {remedy}.")
    return warnings


def _shortened(commits: list[str]) -> list[str]:
    return [
        f"{LIMIT_MET}The message of commit {commit[:12]} was cut to its first "
        f"{MAX_MESSAGE_LENGTH:,} characters."
        for commit in commits
    ]
