"""The files that a change touches, from git. Only a scratch view of the repository is ever written to."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wikigen.errors import UsageError
from wikigen.git import clone
from wikigen.git.repository import GitFailed, Repository, path_text
from wikigen.git.roles import MAX_FILE_BYTES

_RANGE = re.compile(r"(.*?)\.\.\.?(.*)", re.DOTALL)
_REGULAR_FILE = b"100"  # how the mode of one begins, as against a link or a submodule
_DIFF = ("--raw", "-z", "--no-abbrev", "-M", "-l400", "--ignore-submodules")
_DEEPEN = "run `git fetch --unshallow`, or set `fetch-depth: 0` in GitHub Actions."


@dataclass(frozen=True, slots=True)
class TouchedFile:
    old_path: str | None  # None for a new file
    new_path: str | None  # None for a deleted one
    old_blob: str = ""  # empty where there is no such content, or it is no regular file
    new_blob: str = ""
    on_disk: Path | None = None  # where the new content is, if git does not have it yet

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""


@dataclass(frozen=True)
class Checkout:
    """A change, and the repository that it is in."""

    repository: Repository
    base: str | None  # None before a first commit
    head: str | None  # None for a change that is not committed
    files: tuple[TouchedFile, ...]
    authors: frozenset[str]
    is_merging: bool = False


@contextmanager
def open_change(place: Path, revisions: str | None, staged: bool) -> Iterator[Checkout]:
    """A commit or a range if `revisions` is given, and otherwise the index or the working tree."""
    if revisions and staged:
        raise UsageError("A range and --staged are two different changes; give one of them.")
    if not place.is_dir():
        raise UsageError(f"{place} is not a folder; name the wiki's repository with --repo.")
    if clone.run_git(place, "rev-parse", "--git-dir").stderr.count(b"not a git repository"):
        raise UsageError(f"{place.absolute()} is not a git repository; name the wiki's with --repo.")
    ends = _RANGE.fullmatch(revisions or "")
    tip = (ends[2] if ends else revisions) or ""
    # Git's status is 1 where HEAD names no commit, and 128 where it cannot open the repository.
    if not tip and clone.run_git(place, "rev-parse", "--verify", "--quiet", "HEAD").returncode == 1:
        raise UsageError("This branch has no commit to compare with yet; commit first, or give a range.")
    commit = _commit(place, tip) if tip else clone.resolve(place, None, str(place))
    with clone.open_repository(place, commit) as repository:
        if not revisions:
            yield _uncommitted(place, repository, staged)
        elif ends:
            yield _committed(
                repository, _fork_point(repository, _commit(place, ends[1] or "HEAD"), revisions)
            )
        else:
            yield _committed(repository, _parent(repository, revisions))


def files_between(repository: Repository, old: str | None, new: str) -> tuple[TouchedFile, ...]:
    sides = (old, new) if old else ("--root", "--no-commit-id", new)
    return _parsed(repository.run("diff-tree", "-r", *_DIFF, *sides))


def _commit(place: Path, name: str) -> str:
    wanted = f"{name}^{{commit}}".replace("\0", "\\0")
    if commit := clone.git_text(place, "rev-parse", "--verify", "--quiet", "--end-of-options", wanted):
        return commit
    if clone.git_text(place, "rev-parse", "--is-shallow-repository") == "true":
        raise UsageError(f"This shallow clone has no revision `{name[:200]}`; {_DEEPEN}")
    raise UsageError(
        f"The repository has no revision `{name[:200]}`; "
        "fetch it, or give a commit or a range such as main..HEAD."
    )


def _fork_point(repository: Repository, start: str, revisions: str) -> str:
    """What the other branch has gained since is no part of the change, so `..` and `...` mean the same."""
    try:
        return repository.run("merge-base", start, repository.commit).decode().strip()
    except GitFailed as error:
        if repository.boundary:
            raise UsageError(f"This shallow clone lacks the base of `{revisions}`; {_DEEPEN}") from error
        raise UsageError(
            f"The ends of `{revisions}` have no commit in common; give a range within one history."
        ) from error


def _parent(repository: Repository, revision: str) -> str | None:
    """A merge is read as what it brings to its first parent."""
    header = repository.run("cat-file", "commit", repository.commit).partition(b"\n\n")[0]
    parent = re.search(rb"^parent (\w+)$", header, re.MULTILINE)
    if parent and not all(repository.blobs([parent[1].decode()])):
        raise UsageError(f"This shallow clone lacks the parent of `{revision}`; {_DEEPEN}")
    return parent[1].decode() if parent else None


def _committed(repository: Repository, base: str | None) -> Checkout:
    head = repository.commit
    names = repository.run("log", "-500", "--format=%an%n%aN", head, *([f"^{base}"] if base else []))
    authors = frozenset(names.decode(errors="replace").splitlines())
    return Checkout(repository, base, head, files_between(repository, base, head), authors)


def _uncommitted(place: Path, repository: Repository, staged: bool) -> Checkout:
    if not (top := clone.working_tree(place)):
        raise UsageError(f"{place} has no working tree; give a commit or a range such as main..feature.")
    git_dir = Path(clone.git_path(place, "--absolute-git-dir"))
    _copy_index(git_dir, repository.git_dir)
    # The view has none of the repository's settings, so no filter is run on the files.
    in_tree = ("-c", "core.bare=false", "-c", "core.fileMode=false", f"--work-tree={top}")
    if not staged:
        untracked = clone.run_git(top, "ls-files", "--others", "--exclude-standard", "-z").stdout.split(b"\0")
        # With any id and no time, an entry makes git look at the file, and no object has to be written.
        entry = f"100644 {repository.commit}\t".encode()
        entries = b"".join(entry + path + b"\0" for path in untracked if path and not path.endswith(b"/"))
        repository.run(*in_tree, "update-index", "-z", "--add", "--replace", "--index-info", stdin=entries)
        # Git would list every file whose time has changed. It fails here if any content has, too.
        with suppress(GitFailed):
            repository.run(*in_tree, "update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")
    listed = repository.run(*in_tree, "diff-index", *_DIFF, *(["--cached"] if staged else []), "HEAD")
    author = clone.git_text(place, "config", "user.name")
    is_merging = (git_dir / "MERGE_HEAD").exists()
    return Checkout(
        repository, repository.commit, None, _parsed(listed, top, staged), frozenset([author]), is_merging
    )


def _copy_index(git_dir: Path, view: Path) -> None:
    """`git commit -a` shows its hooks an index of its own. The copy keeps its time, which git compares."""
    of_hook = Path(os.environ.get("GIT_INDEX_FILE", "")).resolve()
    index = of_hook if of_hook.parent == git_dir.resolve() and of_hook.is_file() else git_dir / "index"
    if index.exists():
        shutil.copy2(index, view / "index")
    for shared in git_dir.glob("sharedindex.*"):
        shutil.copy2(shared, view)


def _parsed(listed: bytes, top: Path | None = None, staged: bool = False) -> tuple[TouchedFile, ...]:
    """Git gives ids for some files of the working tree too, though it has not stored them."""
    fields, files = iter(listed.split(b"\0")[:-1]), []
    for record in fields:
        old_mode, new_mode, old, new, status = record[1:].split()
        old_path = next(fields)
        new_path = next(fields) if status.startswith(b"R") else old_path
        file = TouchedFile(
            path_text(old_path) if int(old_mode) else None,
            path_text(new_path) if status != b"D" else None,
            old.decode() if old_mode.startswith(_REGULAR_FILE) else "",
            new.decode() if new_mode.startswith(_REGULAR_FILE) and new.strip(b"0") else "",
        )
        # A file in conflict has no one content in the index, so that on disk stands for it.
        if top and file.new_path and not (staged and new.strip(b"0")):
            file = replace(file, on_disk=top / os.fsdecode(new_path))
        files.append(file)
    return tuple(files)


def read_from_disk(file: Path) -> bytes | None:
    """None for a link, which may lead out of the repository, and for what is no file of a sane size."""
    try:
        is_plain = file.is_file() and not file.is_symlink() and file.stat().st_size <= MAX_FILE_BYTES
        return file.read_bytes() if is_plain else None
    except OSError:
        return None
