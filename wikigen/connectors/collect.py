"""Importing and fetching threads. This runs before every build, so it loads little until there is work."""

import os

from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.git.forge import GITHUB, Forge, forge_of
from wikigen.git.repository import Repository
from wikigen.model import Staged
from wikigen.storage.kept import KeptFolder
from wikigen.text.content_filter import ContentFilter

_TOKEN_VARIABLES = ("GITHUB_TOKEN", "GH_TOKEN")


def collect_discussions(
    repository: Repository, settings: Settings, content_filter: ContentFilter, kept: KeptFolder
) -> Staged[list[str]]:
    """Import and sync into `kept`. The result is lines to tell the user that are not warnings."""
    forge = forge_of(repository.remote, settings)
    if settings.github_url and not forge.project:
        raise UsageError(
            "--github-url needs a repository to ask for, and the remote names none; add --github."
        )
    notes: list[str] = []
    warnings: list[str] = []
    if settings.imports:
        from wikigen.connectors.imports.importer import import_all

        notes, warnings = import_all(settings, forge.project, content_filter, kept)
    more_notes, more_warnings = _sync(repository, forge, settings, content_filter, kept)
    return notes + more_notes, warnings + more_warnings


def _sync(
    repository: Repository, forge: Forge, settings: Settings, content_filter: ContentFilter, kept: KeptFolder
) -> Staged[list[str]]:
    if forge.kind != "github" or forge.project.count("/") != 1:
        return [], []
    adds = f"the pull requests, reviews, issues and discussions of {forge.project}"
    is_named = bool(settings.github or settings.github_url)
    # The repository chooses its own remote, so that alone never decides where a token goes.
    if not (is_named or (forge.web or "").replace("http:", "https:").startswith(GITHUB + "/")):
        return [f"A token in GITHUB_TOKEN, with its server named by --github-url, would add {adds}."], []
    variable = next((name for name in _TOKEN_VARIABLES if os.environ.get(name, "").strip()), None)
    if variable is None:
        return [f"A token in GITHUB_TOKEN would add {adds}."], []

    from wikigen.connectors.archive import open_archive
    from wikigen.connectors.forge_client import AccessRefused
    from wikigen.connectors.github.client import GitHubClient, api_root
    from wikigen.connectors.github.sync import GitHubSync

    token = os.environ[variable].strip()
    try:
        with GitHubClient(api_root(settings.github_url), token) as client, open_archive(kept) as archive:
            return GitHubSync(client, archive, repository, forge, content_filter).run()
    except AccessRefused as refusal:
        if is_named:
            raise UsageError(f"{refusal}; check {variable}, --github and --github-url.") from None
        # The token may be meant for another repository, so this only warns unless the user named one.
        return [], [f"{refusal}, so nothing was fetched; check {variable}."]


def published_scope(kept: KeptFolder, settings: Settings) -> list[object]:
    """Changes when a thread that was published may no longer be."""
    from wikigen.connectors.archive import NAME, open_archive
    from wikigen.connectors.privacy import PublicArchive

    if not kept.exists(NAME):
        return []
    with open_archive(kept) as archive:
        return PublicArchive(archive, settings.private_channels).scope
