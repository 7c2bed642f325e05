"""One build in progress: its inputs, and the warnings so far."""

from dataclasses import dataclass, field

from wikigen import resources
from wikigen.config import BuildSettings
from wikigen.errors import WikigenError
from wikigen.git.repository import Repository
from wikigen.model import LIMIT_MET, REPAIRED, Staged, T
from wikigen.pipeline.progress import Progress
from wikigen.storage.cache import content_key
from wikigen.storage.kept import KeptFolder
from wikigen.storage.wiki_folder import WikiFolder
from wikigen.text.content_filter import ContentFilter


@dataclass
class Job:
    """One build in progress."""

    repository: Repository
    settings: BuildSettings
    folder: WikiFolder
    kept: KeptFolder
    content_filter: ContentFilter
    progress: Progress
    strict: bool = False
    dry_run: bool = False
    warnings: list[str] = field(default_factory=list)

    def collect_warnings(self, staged: Staged[T]) -> T:
        result, warnings = staged
        self.warnings += warnings
        return result

    def inputs(self) -> str:
        """A digest of all that the result depends on, or "" where part of that is out of sight."""
        settings, repository = self.settings, self.repository
        if settings.neo4j or settings.chroma or repository.partial:
            return ""
        return content_key(
            [
                repository.commit,
                repository.name,
                repository.remote,
                repository.branch,
                repository.tags,
                repository.notes,
                sorted(repository.boundary),
            ],
            settings.model_dump_json(exclude={"imports", "kept", "templates", "warnings"}),
            self.content_filter.version,
            settings.templates and resources.digest_of(settings.templates),
            self.kept.digest(),
        )


def fail_if_strict(job: Job, warnings: list[str]) -> None:
    refused = [one for one in warnings if not one.startswith((REPAIRED, LIMIT_MET))]
    if job.strict and refused:
        listed = "".join(f"\n  {warning}" for warning in refused)
        raise WikigenError(f"Nothing was published, because --strict allows no warnings like these:{listed}")
