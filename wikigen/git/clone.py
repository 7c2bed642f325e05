"""From what the user typed, a path or a URL, to a `Repository`."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wikigen.errors import UsageError, WikigenError
from wikigen.git.repository import Repository, last_line, path_text

_URL = re.compile(r"(https?|ssh|git|file)://.+|[\w.-]+@[\w.-]+:.+")
# Set when wikigen is called from a git hook; they would point every command at another repository.
_LOCATORS = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}
_VIEW_CONFIG = """[core]
repositoryformatversion = 1
bare = true
quotePath = false
attributesFile = {devnull}
[extensions]
objectFormat = {object_format}
"""


def is_url(source: str) -> bool:
    return bool(_URL.fullmatch(source)) and not os.path.exists(source)


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def fetch(url: str, clone: Path) -> Path:
    """Bring a bare clone up to date. Its address is not stored, because it may hold a token."""
    from wikigen.storage.atomic_files import remove

    listed = run_git(None, "ls-remote", "--", url, "HEAD")
    if listed.returncode:
        cause = without_credentials(last_line(listed.stderr))
        raise UsageError(
            f"Cannot read {without_credentials(url)} ({cause}); check the address and your access."
        )
    refs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", "+refs/notes/*:refs/notes/*"]
    if head := listed.stdout.split()[:1]:
        refs.append("+HEAD:refs/default")
    object_format = "sha256" if head and len(head[0]) == 64 else "sha1"
    for _ in ("with what is there", "from nothing, if that was damaged"):
        # A restored cache is not trusted with settings or hooks.
        for name in ("config", "hooks"):
            remove(clone / name)
        run_git(
            None, "init", "--quiet", "--bare", "--template=", f"--object-format={object_format}", str(clone)
        )
        fetched = run_git(
            clone, "-c", "gc.autoDetach=false", "--git-dir=.", "fetch", "--quiet", "--prune",
            "--update-shallow", "--no-write-fetch-head", "--", url, *refs,
        )  # fmt: skip
        if not fetched.returncode:
            (clone / "HEAD").write_text("ref: refs/default\n")
            return clone
        remove(clone)
    raise WikigenError(
        f"Cannot fetch {without_credentials(url)}: {without_credentials(last_line(fetched.stderr))}."
    )


def resolve(place: Path, revision: str | None, shown_as: str) -> str:
    """The commit to describe."""
    if not place.is_dir():
        problem = "is not a folder" if place.exists() else "does not exist"
        raise UsageError(f"{shown_as} {problem}; give the path or URL of a git repository.")
    found = run_git(place, *_explicitly(place), "rev-parse", "--git-dir")
    if found.returncode and b"not a git repository" in found.stderr:
        raise UsageError(f"{shown_as} is not a git repository; give the path or URL of one.")
    if found.returncode:
        raise UsageError(
            f"Git cannot open {shown_as} ({last_line(found.stderr)}); run `git status` there for help."
        )
    for name in [revision, f"origin/{revision}"] if revision else ["HEAD"]:
        if commit := _read(
            place, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
        ):
            return commit
    if not _read(place, "rev-list", "-1", "--all"):
        raise UsageError(f"{shown_as} has no commits yet; commit something and run again.")
    raise UsageError(
        f"{shown_as} has no revision `{revision or 'HEAD'}`; give --rev a branch, tag or commit it has."
    )


def working_tree(place: Path) -> Path | None:
    """The top folder of the checkout; None for a bare repository."""
    top = git_path(place, "--show-toplevel")
    return Path(top) if top else None


def is_tracked(folder: Path) -> bool:
    """Whether git tracks files in the folder, so that a stranger may have put them there."""
    return folder.is_dir() and bool(git_text(folder, "ls-files", "--", "."))


@contextmanager
def open_repository(place: Path, commit: str, url: str | None = None) -> Iterator[Repository]:
    """`url` is where `place` was fetched from, if it is wikigen's own clone."""
    common = (place / git_path(place, "--git-common-dir")).resolve()
    remote = without_credentials(url or _remote(place)) or None
    tags = _read(place, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    shallow = (common / "shallow").read_text() if (common / "shallow").exists() else ""
    folder_name = path_text(os.fsencode((common.parent if common.name == ".git" else common).name))
    with tempfile.TemporaryDirectory(prefix="wikigen-") as scratch:
        view = Path(scratch)
        for folder in ("objects/info", "refs"):
            (view / folder).mkdir(parents=True)
        object_format = "sha256" if len(commit) == 64 else "sha1"
        (view / "config").write_text(_VIEW_CONFIG.format(devnull=os.devnull, object_format=object_format))
        (view / "HEAD").write_text(commit + "\n")
        (view / "objects/info/alternates").write_bytes(os.fsencode(common / "objects") + b"\n")
        (view / "packed-refs").write_bytes(tags.encode() + b"\n" if tags else b"")
        if shallow:
            (view / "shallow").write_text(shallow)
        yield Repository(
            git_dir=view,
            commit=commit,
            name=_project_name(remote or folder_name),
            remote=remote if remote and _URL.fullmatch(remote) and not remote.startswith("file:") else None,
            boundary=frozenset(shallow.split()),
            partial=any((common / "objects/pack").glob("*.promisor")),
            tags=tags,
            objects=os.fsencode(common / "objects"),
            notes=_read(place, "for-each-ref", "--format=%(objectname) %(refname)", "refs/notes"),
            branch=_branch(place, commit),
        )


def _branch(place: Path, commit: str) -> str:
    """The remote's default branch, or else the one that is checked out, or else one at the commit."""
    default = _read(place, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
    current = _read(place, "symbolic-ref", "--quiet", "HEAD")
    here = _read(place, "for-each-ref", f"--points-at={commit}", "--format=%(refname)", "refs/heads").split()
    usual = [ref for ref in here if ref in ("refs/heads/main", "refs/heads/master")]
    refs = (
        re.fullmatch(r"refs/(?:heads|remotes/origin)/(.+)", ref) for ref in (default, current, *usual, *here)
    )
    return next((found[1] for found in refs if found), "main")


def _remote(place: Path) -> str:
    listed = _read(place, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    urls = dict(line.split(" ", 1) for line in listed if " " in line)
    return urls.get("remote.origin.url") or next(iter(urls.values()), "")


def _project_name(location: str) -> str:
    parts = [part for part in re.split(r"[/\\:]", location.removesuffix(".git")) if part.strip(".")]
    return parts[-1].removesuffix(".git") if parts else "repository"


def _explicitly(place: Path) -> list[str]:
    """Git can be set to open a bare repository only if it is named, as this one is by the user or by `fetch`.

    `--git-dir` would say so too, but would also skip the check of who owns the folder.
    """
    is_bare = (place / "HEAD").is_file() and (place / "objects").is_dir()
    return ["-c", "safe.bareRepository=all"] if is_bare else []


def _read(place: Path, *arguments: str) -> str:
    return git_text(place, *_explicitly(place), *arguments)


def git_path(place: Path, option: str) -> str:
    """A folder that `rev-parse` names, spelled so that it can be opened under any locale."""
    return os.fsdecode(run_git(place, *_explicitly(place), "rev-parse", option).stdout.removesuffix(b"\n"))


def git_text(place: Path, *arguments: str) -> str:
    return run_git(place, *arguments).stdout.decode(errors="backslashreplace").strip()


def run_git(place: Path | None, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Git with the user's own settings, for their credentials and their `safe.directory`."""
    environment = {name: value for name, value in os.environ.items() if name not in _LOCATORS}
    environment |= {"LANGUAGE": "C", "LC_MESSAGES": "C", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
    environment["GIT_DEFAULT_REF_FORMAT"] = "files"  # `fetch` writes HEAD and replaces the clone's settings.
    if arguments[0] != "ls-remote" and "fetch" not in arguments:
        environment["GIT_ALLOW_PROTOCOL"] = "none"  # older gits fetch a missing object by themselves
    try:
        return subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}", *arguments],
            # Not the current folder: if that is a stranger's repository, its settings would apply.
            cwd=place or Path.cwd().anchor,
            env=environment,
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
    except FileNotFoundError as error:
        raise WikigenError("Git is not installed; install it and put it on the PATH.") from error
