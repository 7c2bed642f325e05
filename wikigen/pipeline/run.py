"""Around the stages: check the input, take the lock, and skip the work when nothing has changed."""

import errno
import gc
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wikigen import resources
from wikigen.config import BuildSettings, user_settings, with_repository_files
from wikigen.errors import UsageError, WikigenError
from wikigen.model import Staged, T
from wikigen.pipeline.filtering import open_gate
from wikigen.pipeline.kept_choice import kept_of
from wikigen.progress import Progress
from wikigen.repository import opening
from wikigen.repository.git import Repository
from wikigen.search.record import is_intact
from wikigen.state.cache import content_key
from wikigen.state.folder import WikiFolder
from wikigen.state.kept import Kept
from wikigen.text.decoding import decode
from wikigen.text.gate import Gate


@dataclass
class Job:
    """One build in progress."""

    repository: Repository
    settings: BuildSettings
    folder: WikiFolder
    kept: Kept
    gate: Gate
    progress: Progress
    strict: bool = False
    dry_run: bool = False
    warnings: list[str] = field(default_factory=list)

    def take(self, staged: Staged[T]) -> T:
        result, warnings = staged
        self.warnings += warnings
        return result

    def inputs(self) -> str:
        """A digest of all that the result depends on, or "" where part of that is out of sight."""
        settings, repository = self.settings, self.repository
        if settings.neo4j or settings.chroma or repository.partial:
            return ""
        own_files = [resources.PACKAGE, resources.TEMPLATES, resources.SITE]
        return content_key(
            [
                repository.commit,
                repository.name,
                repository.remote,
                repository.tags,
                sorted(repository.boundary),
            ],
            settings.model_dump_json(exclude={"imports", "kept", "templates", "warnings"}),
            self.gate.version,
            [resources.digest_of(path) for path in own_files],
            settings.templates and resources.digest_of.__wrapped__(settings.templates),
            self.kept.digest(),
        )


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
    with _seldom_collecting(), _disk_errors(wiki), open_job(source, wiki, rev, user, progress) as job:
        job.strict, job.dry_run = strict, dry_run
        if not dry_run:
            from wikigen.discussions.stage import collect_discussions

            progress.stage("Collecting discussions")
            for note in job.take(collect_discussions(job.repository, job.settings, job.gate, job.kept)):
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
    if opening.is_tracked(folder.path):
        # Whoever wrote the repository would choose the servers, the discussions and the caches.
        raise UsageError(
            f"{wiki} is committed to git, so it is not trusted; name another folder with --wiki."
        )
    kept = Kept(user.kept or folder.kept)
    if user.templates and not user.templates.is_dir():
        raise UsageError(f"Wrong setting `templates`: {user.templates} is not a folder.")
    url = source if opening.is_url(source) else None
    with ExitStack() as stack:
        if url:
            stack.enter_context(folder.locked())
            progress.stage("Fetching")
        place = opening.fetch(url, folder.cache / "clone") if url else Path(source).expanduser()
        commit = opening.resolve(place, rev, opening.without_credentials(source))
        repository = stack.enter_context(opening.open_repository(place, commit, url))
        settings = _settings(repository, user)
        gate, gate_warnings = open_gate(repository, settings)
        if not url:  # only now, so that wrong input leaves no folder behind
            stack.enter_context(folder.locked())
        kept, kept_warnings = kept_of(repository, kept, folder)
        warnings = [*settings.warnings, *gate_warnings, *kept_warnings]
        yield Job(repository, settings, folder, kept, gate, progress, warnings=warnings)


def _settings(repository: Repository, user: BuildSettings) -> BuildSettings:
    files = {}
    # One part of a monorepo may steer its own wiki.
    for folder in [f"{user.path}/", ""] if user.path else [""]:
        for name in (f"{folder}wikigen.toml", f"{folder}pyproject.toml"):
            text = decode(repository.file(name) or b"")
            if text is None and name.endswith("wikigen.toml"):
                raise UsageError(f"{name} is not text; save it as UTF-8.")
            if text and (name.endswith("wikigen.toml") or "tool.wikigen" in text):
                files[name] = text
    return with_repository_files(user, files)


def _unchanged(job: Job) -> dict[str, Any] | None:
    """The last build's report, if this one would come out the same."""
    last = job.folder.current()
    if job.settings.llm or job.dry_run or not last:
        return None
    if not job.folder.is_whole(last):
        job.warnings.append("The last build was damaged and has been made anew.")
        return None
    manifest = last.manifest()
    if not manifest.inputs or manifest.inputs != job.inputs() or not is_intact(last.folder):
        return None
    warnings = job.warnings + manifest.report["warnings"]
    fail_if_strict(job, warnings)
    job.folder.restore_public(last)
    job.folder.clear_earlier()
    return manifest.report | {"warnings": warnings, "changed": False}


def fail_if_strict(job: Job, warnings: list[str]) -> None:
    if job.strict and warnings:
        listed = "".join(f"\n  {warning}" for warning in warnings)
        raise WikigenError(f"Nothing was published, because --strict allows no warnings:{listed}")


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A build makes millions of lasting objects and few cycles, so most collections are waste."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _disk_errors(wiki: Path) -> Iterator[None]:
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
