"""The diffs of commits, read in one stream and kept as scripts and as text to search."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec

from wikigen.git.repository import Repository
from wikigen.git.roles import MAX_FILE_BYTES, skipped_for_name
from wikigen.history.changed_files import BLOB_DIGITS, Change, ChangedFiles, read_changed_files
from wikigen.history.commit_graph import Parents
from wikigen.history.diff_text import DiffText, FileDiff
from wikigen.history.edit_scripts import Step, files_read, pack, write_merge_script, write_scripts
from wikigen.history.line_matching import Hunk
from wikigen.history.notebook_merges import notebook_merge_script
from wikigen.history.streams import diffs
from wikigen.history.text_diff import compare_as_text
from wikigen.model import batches
from wikigen.storage.cache import Cache
from wikigen.text.content_filter import ContentFilter
from wikigen.text.notebooks import is_notebook
from wikigen.workers import core_count, map_in_workers

_FEWEST_FOR_WORKERS = 1000  # commits
_LONG_HISTORY = 10_000
_COMMITS_PER_JOB = 100
_MOST_PATTERNS = 500  # git tries each on every path
_INDEX = re.compile(rb"\nindex ([0-9a-f,]+)\.\.([0-9a-f]+)")
_HUNK = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+\d+(?:,\d+)? @@(.*)")
_MERGE_HUNK = re.compile(rb"\n@@@+ [-\d, ]+\+(\d+),\d+ @@@.*")
_NO_NEWLINE = b"\n\\ No newline at end of file"
# With git's own pattern for Python, a hunk's header names the method and not just its class.
# A notebook is compared by its cells, so that no line of its output is read.
_ATTRIBUTES = "*.py diff=python\n*.[iI][pP][yY][nN][bB] -diff\n"


class FilePatch(msgspec.Struct, array_like=True, frozen=True, gc=False):
    added: int
    removed: int
    steps: bytes | None  # packed; None for a binary file
    written: bytes = b""  # see `restored_lines.record`
    sources: tuple[int, ...] = ()  # the old files that its steps read


class Patch(msgspec.Struct, array_like=True, frozen=True, gc=False):
    files: dict[int, FilePatch]  # by place among the commit's changes; none for an unchanged content
    substance: int = 0  # how many lines changed in meaning
    text: str = ""


Places = tuple[int, ...]  # of some of a commit's changes among all of them
_Unread = list[tuple[str, ChangedFiles, Places]]


def read_patches(
    repository: Repository,
    wanted: Mapping[str, Places],
    parents: Parents,
    content_filter: ContentFilter,
    cache: Cache,
) -> dict[str, Patch]:
    """The wanted changes of each commit. A commit whose diff git cannot make is left out."""

    def read(commits: list[str]) -> Iterator[tuple[str, Patch]]:
        files_by_commit = read_changed_files(repository, commits, parents, content_filter, cache)
        unread = [(one, files_by_commit[one], wanted[one]) for one in commits]
        reader = _read_in_workers if _is_worth_workers(len(unread), len(parents)) else _read
        return reader(repository, content_filter, unread)

    keys = {commit: f"{commit}{list(places)}" for commit, places in wanted.items()}
    return cache.memoize("patches", Patch, keys, read, settings=content_filter.version)


def _is_worth_workers(unread: int, commits: int) -> bool:
    """Workers cost time of their own, and the code keeps a second core busy while a short history is read."""
    return unread >= _FEWEST_FOR_WORKERS and core_count() >= (2 if commits >= _LONG_HISTORY else 3)


def _read_in_workers(
    repository: Repository, content_filter: ContentFilter, unread: _Unread
) -> Iterator[tuple[str, Patch]]:
    jobs = list(batches(unread, _COMMITS_PER_JOB))
    results = map_in_workers(partial(_read_job, repository, content_filter), jobs)
    for job, patches in zip(jobs, results, strict=True):
        # If a worker was killed, nothing is lost. Any other failure happens again here, and is raised.
        yield from _read(repository, content_filter, job) if isinstance(patches, Exception) else patches


def _read_job(repository: Repository, content_filter: ContentFilter, job: _Unread) -> list[tuple[str, Patch]]:
    return list(_read(repository, content_filter, job))


def _read(
    repository: Repository, content_filter: ContentFilter, unread: _Unread
) -> Iterator[tuple[str, Patch]]:
    wanted = {
        commit: {place: changed.changes[place] for place in places} for commit, changed, places in unread
    }
    merges = {commit for commit, changed, _ in unread if len(changed.changes[0].before) > 1}
    with repository.blob_reader() as read_blob:
        diff_text = DiffText(content_filter, read_blob)
        for commit, diff in _diffs(repository, unread, merges):
            if commit in merges:
                yield commit, _merge_patch(repository, diff, wanted[commit])
            else:
                yield commit, _patch(repository, diff, wanted[commit], diff_text)


def _diffs(repository: Repository, unread: _Unread, merges: set[str]) -> Iterator[tuple[str, bytes]]:
    # A worker that is killed cannot clean up, so its files go in a folder that the build removes.
    with tempfile.TemporaryDirectory(dir=repository.git_dir) as scratch:
        attributes = Path(scratch, "attributes")
        attributes.write_text(_ATTRIBUTES + _not_to_compare(unread), encoding="utf-8")
        settings = (f"core.attributesFile={attributes}", f"core.bigFileThreshold={MAX_FILE_BYTES}")
        # Without context, a combined diff does not say where its removed lines were.
        for context, of_merges in (("-U0", False), ("-U1", True)):
            commits = [commit for commit, _, _ in unread if (commit in merges) == of_merges]
            yield from diffs(repository, ("-M", "--full-index", context), commits, settings)


def _not_to_compare(unread: _Unread) -> str:
    """Attributes that have git pass over vendored and generated files as if they were binary."""
    changes = [changed.changes[place] for _, changed, places in unread for place in places]
    read = {change.path for change in changes}
    read |= {side[0] for change in changes for side in change.before if side}
    others = {change.path for _, changed, _ in unread for change in changed.changes} - read
    patterns = {_pattern(path) for path in others} - {
        _pattern(path) for path in read if skipped_for_name(path)
    }
    plain = sorted((pattern for pattern in patterns if re.fullmatch(r"[\w./*@+-]+", pattern)), key=len)
    return "".join(f"{pattern} -diff\n" for pattern in plain[:_MOST_PATTERNS])


def _pattern(path: str) -> str:
    if "*" in path:
        return ""
    if skipped_for_name(path):
        for folder in reversed(PurePosixPath(path).parents[:-1]):
            if skipped_for_name(f"{folder}/"):
                return f"/{folder}/**"
    return f"/{path}"


def _files(diff: bytes, changes: dict[int, Change]) -> Iterator[tuple[int, bytes]]:
    """Each change's part of the diff. Parts are matched by blob ids, because git may quote paths."""
    parts = {}
    for part in diff.removesuffix(b"\n").replace(_NO_NEWLINE, b"").split(b"\ndiff --")[1:]:
        if found := _INDEX.search(part):
            blobs = [*found[1].split(b","), found[2]]
            parts[tuple(blob[:BLOB_DIGITS].decode() if blob.strip(b"0") else "" for blob in blobs)] = part
    for place, change in changes.items():
        blobs_of_change = (*(side[1] if side else "" for side in change.before), change.blob)
        if blobs_of_change in parts:
            yield place, parts[blobs_of_change]


def _patch(repository: Repository, diff: bytes, changes: dict[int, Change], diff_text: DiffText) -> Patch:
    hunks: dict[int, list[Hunk]] = {}
    texts: dict[int, list[bytes]] = {}
    binary = []
    parts = dict(_files(diff, changes))
    for place, change in changes.items():
        header, *fields = _HUNK.split(parts.get(place, b""))
        if header and b"\nBinary files " not in header:
            hunks[place] = [
                _hunk(place, int(start), int(count or 1), body)
                for start, count, body in zip(fields[::4], fields[1::4], fields[3::4], strict=True)
            ]
            texts[place] = fields[2::4]
        elif not change.before[0] or change.before[0][1] != change.blob:
            compared = compare_as_text(repository, place, change)
            hunks[place], texts[place] = compared or [], [b""] * len(compared or [])
            if compared is None:
                binary.append(place)
    paths = {place: change.path for place, change in changes.items()}
    scripts, substance = write_scripts([hunk for file in hunks.values() for hunk in file], paths)
    files = {
        place: _file_patch(
            sum(len(hunk.added) for hunk in file),
            sum(len(hunk.removed) for hunk in file),
            None if place in binary else scripts[place].steps if file else [],
            b"".join(scripts[place].written) if file else b"",
        )
        for place, file in hunks.items()
    }
    text = diff_text.of([FileDiff(changes[place], hunks[place], texts[place]) for place in hunks])
    return Patch(files, substance + len(binary), text)


def _file_patch(added: int, removed: int, steps: list[Step] | None, written: bytes = b"") -> FilePatch:
    return FilePatch(added, removed, None if steps is None else pack(steps), written, files_read(steps or []))


def _hunk(place: int, start: int, count: int, body: bytes) -> Hunk:
    lines = [line[1:] for line in body.split(b"\n")[1:]]
    return Hunk(place, start - 1 if count else start, lines[:count], lines[count:])


def _merge_patch(repository: Repository, diff: bytes, changes: dict[int, Change]) -> Patch:
    files = {}
    for place, part in _files(diff, changes):
        if is_notebook(changes[place].path):
            script = notebook_merge_script(repository, changes[place])
            files[place] = _file_patch(0, 0, script)
            continue
        header, *fields = _MERGE_HUNK.split(part)
        hunks = [
            (max(int(start) - 1, 0), [line for line in body.split(b"\n") if line])
            for start, body in zip(fields[::2], fields[1::2], strict=True)
        ]
        steps = write_merge_script(hunks, len(changes[place].before), changes[place].path)
        files[place] = _file_patch(0, 0, None if b"\nBinary files " in header else steps)
    return Patch(files)
