"""The two stages. The first runs before every build, so it imports nothing until there is work for it."""

import os
from typing import TYPE_CHECKING

from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.forge import GITHUB, Forge, forge_of
from wikigen.model import Staged
from wikigen.repository.git import Repository
from wikigen.state.cache import Cache
from wikigen.state.kept import Kept
from wikigen.text.gate import Gate

if TYPE_CHECKING:
    from wikigen.model.code import CodeGraph
    from wikigen.model.evidence import Discussions
    from wikigen.model.files import Snapshot
    from wikigen.model.history import History

_TOKEN_VARIABLES = ("GITHUB_TOKEN", "GH_TOKEN")


def collect_discussions(
    repository: Repository, settings: Settings, gate: Gate, kept: Kept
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
        from wikigen.discussions.imports.importing import import_all

        notes, warnings = import_all(settings, forge.project, gate, kept)
    more_notes, more_warnings = _sync(repository, forge, settings, gate, kept)
    return notes + more_notes, warnings + more_warnings


def _sync(
    repository: Repository, forge: Forge, settings: Settings, gate: Gate, kept: Kept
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

    from wikigen.discussions.github.client import Client, Refused, api_root
    from wikigen.discussions.github.sync import sync

    token = os.environ[variable].strip()
    try:
        if not (token.isascii() and token.isprintable()):
            raise Refused("The token is bad: it holds characters that no token has")
        with Client(api_root(settings.github_url), token) as client:
            return sync(client, repository, forge, gate, kept)
    except Refused as refusal:
        if is_named:
            raise UsageError(f"{refusal}; check {variable}, --github and --github-url.") from None
        # A token that merely lies in the environment must not stop the build of a repository it is not for.
        return [], [f"{refusal}, so nothing was fetched; check {variable}."]


def published_scope(kept: Kept, settings: Settings) -> list[object]:
    """Changes when a thread that was published may no longer be."""
    from wikigen.discussions.archive import NAME, open_archive
    from wikigen.discussions.privacy import PublicArchive

    if not kept.exists(NAME):
        return []
    with open_archive(kept) as archive:
        return PublicArchive(archive, settings.private_channels).scope


def join_discussions(
    repository: Repository,
    kept: Kept,
    snapshot: "Snapshot",
    code: "CodeGraph",
    history: "History",
    forge: Forge,
    gate: Gate,
    settings: Settings,
    cache: Cache,
) -> Staged["Discussions"]:
    from wikigen.discussions.archive import NAME, open_archive
    from wikigen.model.evidence import Discussions

    if not kept.exists(NAME):
        return Discussions(), []
    from wikigen.discussions.joining.project import Project
    from wikigen.discussions.joining.publishing import Publisher
    from wikigen.discussions.joining.reading import Reader
    from wikigen.discussions.privacy import PublicArchive

    with open_archive(kept) as archive:
        reader = Reader(PublicArchive(archive, settings.private_channels), snapshot, forge, gate, cache)
        return Publisher(reader, Project(repository, snapshot, code, history, gate)).publish()
