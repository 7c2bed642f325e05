"""`search.json`: how a generation's indexes were made, for its readers and for the next build."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from wikigen.errors import WikigenError

_FILE = "search.json"


@dataclass(frozen=True)
class VectorManifest:
    embedder: str  # the name to open; one that starts with "./" is a folder of the generation
    identity: str
    baseline: float  # the cosine that this model gives to texts that have nothing in common
    collection: str
    server: str | None


@dataclass(frozen=True)
class IndexManifest:
    scope: str  # a digest of the code and the settings that decide what may be indexed
    sizes: dict[str, int]  # rows, by field of the keyword index
    vectors: VectorManifest | None = None
    checksums: dict[str, int] = field(default_factory=dict)  # by file or folder of the generation

    def write(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(msgspec.json.encode(self))


def read_manifest(folder: Path) -> IndexManifest:
    try:
        return msgspec.json.decode((folder / _FILE).read_bytes(), type=IndexManifest)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise damaged(folder) from error


def damaged(folder: Path) -> WikigenError:
    return WikigenError(f"The search index in {folder} is damaged; run `wikigen build` to make it anew.")
