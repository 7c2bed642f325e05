"""Listing and removing what is kept."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wikigen.connectors.archive import NAME, KeptSource, open_archive
from wikigen.errors import UsageError
from wikigen.storage.kept import KeptFolder


def list_sources(kept: KeptFolder) -> list[dict[str, Any]]:
    if not kept.exists(NAME):
        return []
    with open_archive(kept) as archive:
        counted = [(source, *archive.count(source.id)) for source in archive.sources()]
    return [
        {"name": source.name, "origin": source.origin, "threads": threads, "messages": messages}
        for source, threads, messages in counted
    ]


def remove_sources(kept: KeptFolder, names: Sequence[str]) -> list[str]:
    """All of them or, if one is unknown, none. Returns the names of what was removed."""
    if not kept.exists(NAME):
        raise UsageError(
            f"Nothing was imported or fetched into {kept.folder}, so there is nothing to remove."
        )
    with open_archive(kept) as archive:
        sources = archive.sources()
        for name in names:
            if not any(_goes_by(source, name) for source in sources):
                raise UsageError(
                    f"Nothing that is kept goes by `{name}`; give a name from `wikigen imports list`.",
                    [source.name for source in sources],
                )
        chosen = [source for source in sources if any(_goes_by(source, name) for name in names)]
        with archive.database:
            for source in chosen:
                archive.remove(source.id)
        archive.database.execute("VACUUM")
    return [source.name for source in chosen]


def _goes_by(source: KeptSource, name: str) -> bool:
    is_file = Path(name).name == source.origin
    return is_file or name.casefold() in (source.name.casefold(), source.format)
