"""Finding damage in a published build that left the size of each file as it was."""

import os
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec

from wikigen.storage.atomic_files import remove
from wikigen.storage.wiki_folder import Generation, WikiFolder

_FILE = "checksums.json"


@dataclass(frozen=True)
class _Part:
    content: int
    # A site has too many files to read in every build, so it is read only if this digest has changed.
    sizes_and_times: int | None


def checksum(path: Path) -> int:
    """Of a file, or of all files in a folder. Chroma may crash on a damaged index, so none is opened."""
    # Paths stay strings, because a site has so many files that `pathlib` would take longer than reading them.
    inside = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    value = 0
    for file in sorted(inside) if path.is_dir() else [str(path)]:
        if os.path.isfile(file):
            with open(file, "rb", buffering=0) as stream:
                while block := stream.read(1 << 20):
                    value = zlib.crc32(block, value)
    return value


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
    return (generation.folder / _FILE).exists() and not damaged_parts(generation)


def damaged_parts(generation: Generation) -> list[Path]:
    """Its files and folders that are not as they were published. The first release kept no checksums."""
    try:
        parts = {generation.folder / name: part for name, part in _read(generation).items()}
    except FileNotFoundError:
        return []
    except (OSError, ValueError, msgspec.DecodeError):
        return [generation.folder / _FILE]
    return [path for path, part in parts.items() if not _matches(path, part)]


def remove_damaged_copies(folder: WikiFolder, generation: Generation) -> None:
    """In a wiki that was copied, `site/` and `markdown/` no longer share the files of their generation."""
    parts = _read(generation)
    for name in (generation.site.name, generation.markdown.name):
        if not _matches(folder.path / name, parts[name]):
            remove(folder.path / name)


def _read(generation: Generation) -> dict[str, _Part]:
    return msgspec.json.decode((generation.folder / _FILE).read_bytes(), type=dict[str, _Part])


def _matches(path: Path, part: _Part) -> bool:
    try:
        is_untouched = part.sizes_and_times is not None and part.sizes_and_times == _sizes_and_times(path)
        return is_untouched or checksum(path) == part.content
    except (OSError, ValueError):
        return False


def _sizes_and_times(root: Path) -> int:
    value = 0
    for folder, folders, files in os.walk(root):
        folders.sort()
        for name in sorted(files):
            status = os.lstat(os.path.join(folder, name))
            value = zlib.crc32(b"%d %d " % (status.st_size, status.st_mtime_ns), value)
    return value
