"""Around the stages: check the input, take the lock, and skip the work when nothing has changed."""

import errno
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from wikigen.cancellation import cancellable
from wikigen.config import BuildSettings, user_settings, with_repository_files
from wikigen.errors import UsageError, WikigenError
from wikigen.git import clone
from wikigen.model import REPAIRED
from wikigen.pipeline.filtering import open_filter
from wikigen.pipeline.job import Job, fail_if_strict
from wikigen.pipeline.kept_owner import kept_of
from wikigen.pipeline.progress import Progress
from wikigen.runtime import collecting_seldom
from wikigen.storage.checksums import is_undamaged, restore_public
from wikigen.storage.kept import KeptFolder
from wikigen.storage.wiki_folder import WikiFolder
from wikigen.text.decoding import decode

_MADE_ANEW = REPAIRED + "The last build was damaged and has been made anew."


def build(
    repo: str | os.PathLike[str] = ".",
    wiki: str | os.PathLike[str] = ".wikigen",
    *,
    rev: str | None = None,
    config: str | os.PathLike[str] | None = None,
    strict: bool = False,
    dry_run: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Build the wiki of `repo`, a path or a git URL, in the folder `wiki`.

    Any setting can be given by its name. Returns what `wikigen build --json` prints.
    """
    user = user_settings(settings, Path(config) if config else None)
    return run_build(os.fspath(repo), Path(wiki), rev, user, Progress(), strict=strict, dry_run=dry_run)


def run_build(
    source: str,
    wiki: Path,
    rev: str | None,
    user: BuildSettings,
    progress: Progress,
    *,
    strict: bool,
    dry_run: bool,
) -> dict[str, Any]:
    with (
        collecting_seldom(),
        disk_errors(wiki),
        open_job(source, wiki, rev, user, progress) as job,
        cancellable(),
    ):
        job.strict, job.dry_run, job.kept.migrates_in_memory = strict, dry_run, dry_run
        if not dry_run:
            from wikigen.connectors.collect import collect_discussions

            progress.stage("Collecting discussions")
            for note in job.collect_warnings(
                collect_discussions(job.repository, job.settings, job.content_filter, job.kept)
            ):
                progress.note(note)
        if report := _unchanged(job):
            return report
        from wikigen.pipeline.stages import run_stages

        return run_stages(job)


@contextmanager
def open_job(
    source: str, wiki: Path, rev: str | None, user: BuildSettings, progress: Progress
) -> Iterator[Job]:
    folder = WikiFolder(wiki)
    folder.refuse_if_foreign()
    if clone.is_tracked(folder.path):
        # Whoever wrote the repository would choose the servers, the discussions and the caches.
        raise UsageError(
            f"{wiki} is committed to git, so it is not trusted; name another folder with --wiki."
        )
    kept = KeptFolder(user.kept or folder.kept)
    if user.templates and not user.templates.is_dir():
        raise UsageError(f"Wrong setting `templates`: {user.templates} is not a folder.")
    url = source if clone.is_url(source) else None
    with ExitStack() as stack:
        if url:
            stack.enter_context(folder.locked())
            progress.stage("Fetching")
        place = clone.fetch(url, folder.cache / "clone") if url else Path(source).expanduser()
        commit = clone.resolve(place, rev, clone.without_credentials(source))
        repository = stack.enter_context(clone.open_repository(place, commit, url))
        settings = _settings(repository.file, user)
        if not url and not rev and _has_uncommitted_settings(place, user, settings):
            progress.note(
                "Settings are read from the commit, and those on disk differ; "
                "commit wikigen.toml or pyproject.toml, or try the file with --config."
            )
        content_filter, filter_warnings = open_filter(repository, settings)
        if not url:  # only now, so that wrong input leaves no folder behind
            stack.enter_context(folder.locked())
        kept, kept_warnings = kept_of(repository, kept, folder)
        warnings = [*settings.warnings, *filter_warnings, *kept_warnings]
        yield Job(repository, settings, folder, kept, content_filter, progress, warnings=warnings)


def _settings(read: Callable[[str], bytes | None], user: BuildSettings) -> BuildSettings:
    files = {}
    for name in user.possible_files:
        text = decode(read(name) or b"")
        if text is None and name.endswith("wikigen.toml"):
            raise UsageError(f"{name} is not text; save it as UTF-8.")
        if text and (name.endswith("wikigen.toml") or "tool.wikigen" in text):
            files[name] = text
    return with_repository_files(user, files)


def _has_uncommitted_settings(place: Path, user: BuildSettings, settings: BuildSettings) -> bool:
    """Whether the files of the working tree would steer the build differently. They never do steer it."""
    top = clone.working_tree(place)

    def read(name: str) -> bytes | None:
        file = top / name if top else None
        return file.read_bytes() if file and file.is_file() and not file.is_symlink() else None

    try:
        return (
            top is not None and _settings(read, user).model_copy(update={"files": settings.files}) != settings
        )
    except (UsageError, OSError):
        return True


def _unchanged(job: Job) -> dict[str, Any] | None:
    """The last build's report, if this one would come out the same."""
    last = job.folder.current()
    if job.settings.llm or job.dry_run or not last:
        return None
    try:
        manifest = last.manifest()
    except WikigenError:
        job.warnings.append(_MADE_ANEW)
        return None
    if not manifest.inputs or manifest.inputs != job.inputs():
        return None
    if not is_undamaged(last):
        job.warnings.append(_MADE_ANEW)
        return None
    warnings = job.warnings + [one for one in manifest.report["warnings"] if not one.startswith(REPAIRED)]
    fail_if_strict(job, warnings)
    warnings += restore_public(job.folder, last)
    job.folder.clear_earlier()
    return manifest.report | {"warnings": warnings, "changed": False}


@contextmanager
def disk_errors(wiki: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        # By its words, because a failed copy of a folder keeps only the text of each error.
        full = any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT))
        if full or isinstance(error, sqlite3.OperationalError):
            advice = "check the free space on its disk"
        else:
            advice = "check the path and its permissions"
        raise WikigenError(
            f"The build in {wiki} failed ({str(error)[-300:]}) and the last one stands; {advice}."
        ) from error
