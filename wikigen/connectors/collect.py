"""Importing and fetching threads. This runs before every build, so it loads little until there is work."""

import os

from wikigen.config import Settings
from wikigen.connectors.forge_client import AccessRefused
from wikigen.errors import UsageError
from wikigen.git.forge import GITHUB, GITLAB, Forge, forge_of, gitlab_root
from wikigen.git.repository import Repository
from wikigen.model import Staged
from wikigen.storage.kept import KeptFolder
from wikigen.text.content_filter import ContentFilter

_TOKEN_VARIABLES = {"github": ("GITHUB_TOKEN", "GH_TOKEN"), "gitlab": ("GITLAB_TOKEN",)}


def collect_discussions(
    repository: Repository, settings: Settings, content_filter: ContentFilter, kept: KeptFolder
) -> Staged[list[str]]:
    """Import and sync into `kept`. The result is lines to tell the user that are not warnings."""
    forge = forge_of(repository.remote, settings)
    _check_naming(repository, forge, settings)
    notes: list[str] = []
    warnings: list[str] = []
    if settings.imports:
        from wikigen.connectors.imports.importer import import_all

        notes, warnings = import_all(settings, forge.project, content_filter, kept)
    more_notes, more_warnings = _sync(repository, forge, settings, content_filter, kept)
    return notes + more_notes, warnings + more_warnings


def _check_naming(repository: Repository, forge: Forge, settings: Settings) -> None:
    if settings.github and settings.gitlab:
        raise UsageError("A repository is on one forge; give only one of --github and --gitlab.")
    for flag, url in (("--github", settings.github_url), ("--gitlab", settings.gitlab_url)):
        if url and not forge.project:
            raise UsageError(
                f"{flag}-url needs a repository to ask for, and the remote names none; add {flag}."
            )
    if settings.gitlab and not settings.gitlab_url:
        remote = forge_of(repository.remote, settings.model_copy(update={"gitlab": None}))
        if remote.project and remote.kind in ("gitlab", "other") and not _is_on(remote, GITLAB):
            raise UsageError(
                "The remote is not on gitlab.com, so the token may be another server's; "
                "name the server with --gitlab-url."
            )


def _is_on(forge: Forge, root: str) -> bool:
    return (forge.web or "").replace("http:", "https:").startswith(root + "/")


def _sync(
    repository: Repository, forge: Forge, settings: Settings, content_filter: ContentFilter, kept: KeptFolder
) -> Staged[list[str]]:
    # The repository chooses its own remote, so that alone never decides where a token goes.
    if forge.kind == "github" and forge.project.count("/") == 1:
        adds = f"the pull requests, reviews, issues and discussions of {forge.project}"
        is_named = bool(settings.github or settings.github_url)
        may_ask = is_named or _is_on(forge, GITHUB)
    elif forge.kind == "gitlab":
        adds = f"the merge requests and issues of {forge.project}"
        # GITLAB_TOKEN is as often for a company's own server, so even gitlab.com has to be named.
        may_ask = is_named = bool(settings.gitlab or settings.gitlab_url)
    else:
        return [], []
    variables, flag = _TOKEN_VARIABLES[forge.kind], f"--{forge.kind}"
    if not may_ask:
        return [f"A token in {variables[0]}, with its server named by {flag}-url, would add {adds}."], []
    variable = next((name for name in variables if os.environ.get(name, "").strip()), None)
    if variable is None:
        return [f"A token in {variables[0]} would add {adds}."], []
    try:
        return _fetch(os.environ[variable].strip(), repository, forge, settings, content_filter, kept)
    except AccessRefused as refusal:
        if is_named:
            raise UsageError(f"{refusal}; check {variable}, {flag} and {flag}-url.") from None
        # The token may be meant for another repository, so this only warns unless the user named one.
        return [], [f"{refusal}, so nothing was fetched; check {variable}."]


def _fetch(
    token: str,
    repository: Repository,
    forge: Forge,
    settings: Settings,
    content_filter: ContentFilter,
    kept: KeptFolder,
) -> Staged[list[str]]:
    from wikigen.connectors.archive import open_archive

    if forge.kind == "gitlab":
        from wikigen.connectors.gitlab.client import GitLabClient
        from wikigen.connectors.gitlab.sync import GitLabSync

        with GitLabClient(gitlab_root(settings.gitlab_url), token) as gitlab, open_archive(kept) as archive:
            return GitLabSync(gitlab, archive, repository, forge, content_filter).run()

    from wikigen.connectors.github.client import GitHubClient, api_root
    from wikigen.connectors.github.sync import GitHubSync

    with GitHubClient(api_root(settings.github_url), token) as github, open_archive(kept) as archive:
        return GitHubSync(github, archive, repository, forge, content_filter).run()


def published_scope(kept: KeptFolder, settings: Settings) -> list[object]:
    """Changes when a thread that was published may no longer be."""
    from wikigen.connectors.archive import NAME, open_archive
    from wikigen.connectors.privacy import PublicArchive

    if not kept.exists(NAME):
        return []
    with open_archive(kept) as archive:
        return PublicArchive(archive, settings.private_channels).scope
