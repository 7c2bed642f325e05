"""Finding damage in a published build."""

import os
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from wikigen.model import REPAIRED
from wikigen.storage.wiki_folder import Generation, WikiFolder

_FILE = "checksums.json"


class _Listing(NamedTuple):
    """Checksums of what the file system tells of a folder's files without reading them."""

    names_and_sizes: int
    times: int


@dataclass(frozen=True)
class _Part:
    content: int
    # A site has too many files to read in every build, so it is read only if their times have changed.
    listing: _Listing | None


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
            path.name: _Part(content, _listing(path) if path in sites else None)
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


def restore_public(folder: WikiFolder, generation: Generation) -> list[str]:
    """Bring `site/` and `markdown/` back in step with the build, and give the warnings."""
    if folder.was_interrupted():
        folder.publish_again(generation)
        return []
    parts = _read(generation)
    names = (generation.site.name, generation.markdown.name)
    if all(_matches(folder.path / name, parts[name]) for name in names):
        return []
    folder.publish_again(generation)
    return [REPAIRED + "The site or its Markdown was changed or missing, and has been restored."]


def _read(generation: Generation) -> dict[str, _Part]:
    return msgspec.json.decode((generation.folder / _FILE).read_bytes(), type=dict[str, _Part])


def _matches(path: Path, part: _Part) -> bool:
    try:
        if part.listing:
            now = _listing(path)
            if now.names_and_sizes != part.listing.names_and_sizes:
                return False
            if now.times == part.listing.times:
                return True
        return checksum(path) == part.content
    except (OSError, ValueError):
        return False


def _listing(root: Path) -> _Listing:
    files, times, start = [], [], len(str(root))
    for folder, folders, names in os.walk(root):
        folders.sort()
        for name in sorted(names):
            status = os.lstat(file := f"{folder}{os.sep}{name}")
            files.append((file[start:].replace(os.sep, "/"), status.st_size))
            times.append(status.st_mtime_ns)
    return _Listing(zlib.crc32(ascii(files).encode()), zlib.crc32(ascii(times).encode()))
