"""Which files each commit changed. This compares trees, so it is quick and works without blobs."""

import sys
from collections.abc import Iterable, Iterator

import msgspec

from wikigen.git.repository import Repository, path_text
from wikigen.history.commit_graph import Parents
from wikigen.history.streams import diffs
from wikigen.model import batches
from wikigen.storage.cache import SAVED_TOGETHER, Cache
from wikigen.text.content_filter import ContentFilter

BLOB_DIGITS = 16  # enough to tell the versions of one file apart
_SUBMODULE = b"160000"


class Change(msgspec.Struct, array_like=True, frozen=True, gc=False):
    path: str
    blob: str  # empty when the file is deleted
    before: tuple[tuple[str, str] | None, ...]  # its path and blob in each parent that has it
    regular: bool  # not a symbolic link or a submodule
    hides: bool = False  # it looks like a deletion, but moves the file to an excluded path


class ChangedFiles(msgspec.Struct, array_like=True, frozen=True, gc=False):
    changes: tuple[Change, ...] = ()
    hidden: bool = False  # it changed excluded paths too, or paths that are not known
    complete: bool = True  # the clone has all that is needed for its diff


def read_changed_files(
    repository: Repository,
    commits: Iterable[str],
    parents: Parents,
    content_filter: ContentFilter,
    cache: Cache,
) -> dict[str, ChangedFiles]:
    """The files that each of the commits changed, in order."""
    # Deepening a shallow clone gives a commit parents, and so another diff.
    keys = {commit: f"{commit}{len(parents[commit])}" for commit in commits}

    def scan(unread: list[str]) -> Iterator[tuple[str, ChangedFiles]]:
        for batch in batches(unread, SAVED_TOGETHER):
            yield from _scan(repository, batch, content_filter).items()

    return cache.memoize(
        "changed-files",
        ChangedFiles,
        keys,
        scan,
        settings=content_filter.version,
        is_lasting=lambda changed: changed.complete,
    )


def _scan(
    repository: Repository, commits: list[str], content_filter: ContentFilter
) -> dict[str, ChangedFiles]:
    # Git stops at the first missing blob that it needs in order to detect an edited file's rename.
    files_by_commit = {} if repository.partial else _compare(repository, commits, content_filter, "-M")
    rest = _compare(
        repository, [commit for commit in commits if commit not in files_by_commit], content_filter, "-M100%"
    )
    whole = _compare(
        repository,
        [commit for commit, changed_files in rest.items() if changed_files.complete],
        content_filter,
        "-M",
    )
    return dict.fromkeys(commits, ChangedFiles(hidden=True, complete=False)) | files_by_commit | rest | whole


def _compare(
    repository: Repository, commits: list[str], content_filter: ContentFilter, renames: str
) -> dict[str, ChangedFiles]:
    """Commits whose trees git cannot compare are left out."""
    changes: dict[str, list[Change]] = {}
    needs: dict[bytes, list[str]] = {}
    hidden = set()
    for commit, listing in diffs(repository, (renames, "--raw", "--combined-all-paths", "-z"), commits):
        changes[commit] = []
        fields = iter(listing.split(b"\0"))
        for field in fields:
            if (field := field.lstrip(b"\n")).startswith(b":"):
                change, blobs = _parse(field, fields, content_filter)
                for blob in blobs:
                    needs.setdefault(blob, []).append(commit)
                if content_filter.excludes(change.path):
                    hidden.add(commit)
                else:
                    changes[commit].append(change)
    lacking = {commit for blob in _missing(repository, list(needs)) for commit in needs[blob]}
    return {
        commit: ChangedFiles(tuple(its_changes), commit in hidden, commit not in lacking)
        for commit, its_changes in changes.items()
    }


def _parse(
    header: bytes, fields: Iterator[bytes], content_filter: ContentFilter
) -> tuple[Change, list[bytes]]:
    """One change, and the blobs on either side of it. Its header has a colon for each parent."""
    count = header.rindex(b":") + 1
    *columns, status = header[count:].split()
    modes, blobs = columns[: count + 1], columns[count + 1 :]
    named = count + 1 if count > 1 or status.startswith(b"R") else 1
    paths = [sys.intern(path_text(next(fields, b""))) for _ in range(named)]
    ids = [blob[:BLOB_DIGITS].decode() if int(mode) else "" for mode, blob in zip(modes, blobs, strict=True)]
    before = tuple(
        (path, blob) if blob and not content_filter.excludes(path) else None
        for path, blob in zip(paths, ids[:-1], strict=False)
    )
    regular = all(mode.startswith((b"100", b"000")) for mode in modes)
    stored = [blob for mode, blob in zip(modes, blobs, strict=True) if int(mode) and mode != _SUBMODULE]
    if content_filter.excludes(paths[-1]) and count == 1 and before[0]:
        return Change(paths[0], "", before, regular, hides=True), stored
    return Change(paths[-1], ids[-1], before, regular), stored


def _missing(repository: Repository, blobs: list[bytes]) -> list[bytes]:
    if not blobs:
        return []
    asked = b"".join(blob + b"\n" for blob in blobs)
    found = repository.run("cat-file", "--batch-check=%(objectname)", "--buffer", stdin=asked)
    return [line.split()[0] for line in found.splitlines() if line.endswith(b" missing")]
