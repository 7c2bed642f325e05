"""Finding damage in a published build that left the size of each file as it was."""

import os
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec

from wikigen.index.manifest import checksum
from wikigen.storage.atomic_files import remove
from wikigen.storage.wiki_folder import Generation, WikiFolder

_FILE = "checksums.json"


@dataclass(frozen=True)
class _Part:
    content: int
    # A site has too many files to read in every build, so it is read only if this digest has changed.
    sizes_and_times: int | None


def write_checksums(generation: Generation) -> None:
    sites = (generation.site, generation.markdown)
    paths = sorted(generation.folder.iterdir())
    with ThreadPoolExecutor(2) as threads:  # The large files are read and summed without the GIL.
        parts = {
            path.name: _Part(content, _sizes_and_times(path) if path in sites else None)
            for path, content in zip(paths, threads.map(checksum, paths), strict=True)
        }
    (generation.folder / _FILE).write_bytes(msgspec.json.encode(parts))


def is_undamaged(generation: Generation) -> bool:
    try:
        return all(_matches(generation.folder / name, part) for name, part in _read(generation).items())
    except (OSError, ValueError, msgspec.DecodeError):
        return False


def remove_damaged_copies(folder: WikiFolder, generation: Generation) -> None:
    """In a wiki that was copied, `site/` and `markdown/` no longer share the files of their generation."""
    parts = _read(generation)
    for name in (generation.site.name, generation.markdown.name):
        if not _matches(folder.path / name, parts[name]):
            remove(folder.path / name)


def _read(generation: Generation) -> dict[str, _Part]:
    return msgspec.json.decode((generation.folder / _FILE).read_bytes(), type=dict[str, _Part])


def _matches(path: Path, part: _Part) -> bool:
    is_untouched = part.sizes_and_times is not None and part.sizes_and_times == _sizes_and_times(path)
    return is_untouched or checksum(path) == part.content


def _sizes_and_times(root: Path) -> int:
    value = 0
    for folder, folders, files in os.walk(root):
        folders.sort()
        for name in sorted(files):
            status = os.lstat(os.path.join(folder, name))
            value = zlib.crc32(b"%d %d " % (status.st_size, status.st_mtime_ns), value)
    return value
