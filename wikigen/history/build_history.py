"""The history stage: from a repository to its `History`."""

import sys

from wikigen.git.repository import Repository
from wikigen.history.changed_files import read_changed_files
from wikigen.history.commit_graph import cut_off, merges_by_member, read_parents
from wikigen.history.formatting_commits import ignored_commits, is_cosmetic
from wikigen.history.lineage import line_runs, trace_lines
from wikigen.history.messages import MAX_MESSAGE_LENGTH, CommitMessage, read_messages
from wikigen.history.notes import ReadNote, read_notes
from wikigen.history.ownership import changes_with, code_owners_of, owners_of
from wikigen.history.patches import Patch, read_patches
from wikigen.history.people import Author, read_authors
from wikigen.history.releases import read_tags, releases_among
from wikigen.history.scope import changes_to_read, commits_to_keep
from wikigen.history.versions import Version, Versions, link_versions
from wikigen.model import LIMIT_MET, Staged, grouped
from wikigen.model.files import Snapshot
from wikigen.model.history import Commit, FileChange, History, Note
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter


def read_history(
    repository: Repository, snapshot: Snapshot, content_filter: ContentFilter, cache: Cache
) -> Staged[History]:
    (parents, ranks), broken = read_parents(repository)
    cut = cut_off(repository, parents)
    merged_by = merges_by_member(parents, repository.commit)
    files_by_commit = read_changed_files(repository, parents, content_filter, cache)
    versions = link_versions(repository, parents, files_by_commit)

    # A commit at the edge of a shallow clone seems to add every file, so its diff is not read.
    read = {
        key: places
        for key, places in changes_to_read(versions, snapshot, content_filter).items()
        if key not in cut
    }
    kept = commits_to_keep(parents, files_by_commit, versions, read, merged_by, cut, content_filter)
    messages = read_messages(repository, parents, set(kept), content_filter, cache)
    notes, note_warnings = read_notes(repository, set(kept), content_filter)
    noting = dict.fromkeys(note.written_in for note in notes if note.written_in)
    authors = read_authors(repository, [*parents, *noting], content_filter)
    # The note of a bot or a CI account is a report, such as the result of a build.
    machines = {key for key in noting if authors[key].bot or authors[key].agent}
    notes_on = grouped((note.commit, note) for note in notes if note.written_in not in machines)
    readable = {key: places for key, places in read.items() if files_by_commit[key].complete}
    patches = read_patches(repository, files_by_commit, readable, content_filter, cache)
    ignored, warnings = ignored_commits(repository, parents)

    commits, time = {}, 0
    for key in kept:
        message, patch = messages[key], patches.get(key)
        time = message.time or time  # an absurd time would put the commit first or last of all
        places = read.get(key, []) if len(parents[key]) < 2 else []
        commits[key] = Commit(
            id=key,
            parents=parents[key],
            author=authors[key].name,
            date=message.date,
            time=time,
            message=message.text,
            changes=tuple(
                [_change(versions.by_commit[key][p], p, patch, snapshot, content_filter) for p in places]
            ),
            merged_by=merged_by.get(key),
            bot=authors[key].bot,
            cosmetic=key in ignored or bool(places and patch and is_cosmetic(patch, message.text)),
            diff_text=patch.text if patch else "",
            secrets=message.secrets + sum(note.secrets for note in notes_on.get(key, ())),
            agent=authors[key].agent,
            notes=tuple(_note(note, authors) for note in notes_on.get(key, ())),
        )

    cosmetic = {key for key in kept if commits[key].cosmetic}
    traced = trace_lines(versions, patches, ranks, cosmetic, snapshot, cache)
    renames = _renames(versions, snapshot, content_filter)
    unknown = {
        key
        for key, changed_files in files_by_commit.items()
        if not changed_files.changes and not changed_files.complete
    }
    unread = [key for key in parents if key in unknown or (key in read and key not in patches)]
    # These are half of the stage's memory, and the runs of lines take their place.
    del files_by_commit, versions, patches, read, readable
    lineage = line_runs(traced, ranks, snapshot)
    tags = read_tags(repository, parents, commits, content_filter)
    history = History(
        read=len(parents),
        commits=commits,
        left_out={key: own for key, own in parents.items() if key not in commits},
        lineage=lineage,
        renames=renames,
        releases=releases_among(tags, commits),
        tags=tags,
        owners=owners_of(lineage, commits, ((authors[key].name, messages[key].date) for key in messages)),
        code_owners=code_owners_of(repository, snapshot, content_filter),
        changes_with=changes_with(commits),
    )
    gaps = broken + _gaps(repository, bool(cut & repository.boundary), unread)
    return history, gaps + _shortened(kept, messages) + note_warnings + warnings


def _note(note: ReadNote, authors: dict[str, Author]) -> Note:
    return Note(note.text, authors[note.written_in].name if note.written_in else None, note.date)


def _change(
    version: Version, place: int, patch: Patch | None, snapshot: Snapshot, content_filter: ContentFilter
) -> FileChange:
    change, file = version.change, patch.files.get(place) if patch else None
    before = change.before[0]
    status = "D" if not change.blob else "A" if not before else "M" if before[0] == change.path else "R"
    today = version.today if version.today in snapshot.files else None
    path = today if today and not content_filter.allows(change.path) else sys.intern(change.path)
    return FileChange(path, today, status, file.added if file else 0, file.removed if file else 0)


def _renames(versions: Versions, snapshot: Snapshot, content_filter: ContentFilter) -> dict[str, str]:
    """Where a path has named several files, the latest counts."""
    earlier = {
        version.change.path: version.today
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


def _shortened(commits: list[str], messages: dict[str, CommitMessage]) -> list[str]:
    return [
        f"{LIMIT_MET}The message of commit {commit[:12]} was cut to its first "
        f"{MAX_MESSAGE_LENGTH:,} characters."
        for commit in commits
        if messages[commit].shortened
    ]
