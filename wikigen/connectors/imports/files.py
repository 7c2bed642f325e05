"""The files of an import. Those of a ZIP are read where they are, so none is ever written out by its name."""

import os
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from wikigen.errors import UsageError

GIB = 1 << 30
MAX_UNPACKED = 4 * GIB
MAX_MEMBER = 1 * GIB
MAX_MEMBERS = 1_000_000
MAX_NESTING = 2
# JSON shrinks some twenty times. Small files may do better, as when one message is repeated.
MAX_RATIO, RATIO_FROM = 300, 64 << 20

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)
_ENCRYPTED = 0x1


@dataclass(frozen=True, slots=True)
class ImportFile:
    shown: str  # for messages
    path: PurePosixPath  # within the import
    size: int
    opener: Callable[[], IO[bytes]]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _readable(self.shown), self.opener() as stream:
            yield stream


@contextmanager
def files_of(given: Path) -> Iterator[list[ImportFile]]:
    """In order of their paths, with each ZIP replaced by what it holds."""
    with ExitStack() as stack:
        unpacker = _Unpacker(stack)
        with _readable(str(given)):
            found = [inner for file in _on_disk(given) for inner in unpacker.expanded(file)]
        yield sorted(found, key=lambda file: file.path.parts)


def _on_disk(given: Path) -> Iterator[ImportFile]:
    def file(path: Path) -> ImportFile:
        inside = _normal(Path(os.path.abspath(path)).as_posix())
        return ImportFile(str(path), inside, path.stat().st_size, lambda: path.open("rb"))

    def refuse(error: OSError) -> None:
        raise error

    if given.is_file():
        yield file(given)
    elif given.is_dir():
        for folder, folders, names in os.walk(given, onerror=refuse):
            folders[:] = [name for name in folders if not _is_litter(name)]
            paths = (Path(folder, name) for name in names if not _is_litter(name))
            yield from (file(path) for path in paths if path.is_file())
    else:
        problem = "is neither a file nor a folder" if given.exists() else "does not exist"
        raise UsageError(f"--import {given} {problem}; give an exported file, folder or ZIP.")


class _Unpacker:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._bytes = self._members = 0

    def expanded(self, file: ImportFile, depth: int = 0) -> Iterator[ImportFile]:
        # Opening each of a Slack export's many files only to look at it would double the time.
        if not (depth and file.path.suffix == ".json"):
            with file.open() as stream:
                is_zip = stream.read(4) in _ZIP_STARTS
            if is_zip:
                for member in self._members_of(file, depth):
                    yield from self.expanded(member, depth + 1)
                return
        yield file

    def _members_of(self, file: ImportFile, depth: int) -> list[ImportFile]:
        if depth >= MAX_NESTING:
            raise _refused(file, f"is a ZIP inside {MAX_NESTING} others")
        with _readable(file.shown):
            stream = self._stack.enter_context(file.opener())
            if depth:  # a ZIP is read from its end, and a packed file cannot be read backwards
                copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(stream, copy)
                stream = copy
            try:  # Slack and macOS write UTF-8 names without saying so
                archive = zipfile.ZipFile(stream, metadata_encoding="utf-8")
            except UnicodeDecodeError:
                archive = zipfile.ZipFile(stream)
        self._check(file, archive.infolist())
        members = []
        for member in archive.infolist():
            name = member.filename.replace("\\", "/")
            path = _normal(name.lstrip("/"))
            if not name.endswith("/") and not any(map(_is_litter, path.parts)):
                shown = f"{name} in {file.shown}"
                members.append(
                    ImportFile(shown, file.path / path, member.file_size, partial(archive.open, member))
                )
        return members

    def _check(self, file: ImportFile, members: list[zipfile.ZipInfo]) -> None:
        """The stated sizes can be trusted: Python reads no more of a member than it states."""
        unpacked = sum(member.file_size for member in members)
        self._bytes, self._members = self._bytes + unpacked, self._members + len(members)
        if self._bytes > MAX_UNPACKED:
            raise _refused(
                file, f"is too large: it unpacks to more than the limit of {MAX_UNPACKED // GIB} GiB"
            )
        if any(member.file_size > MAX_MEMBER for member in members):
            raise _refused(file, f"is too large: a file in it is past the limit of {MAX_MEMBER // GIB} GiB")
        if unpacked > max(RATIO_FROM, MAX_RATIO * file.size):
            raise _refused(
                file, f"is too large: it unpacks to more than the limit of {MAX_RATIO} times its size"
            )
        if self._members > MAX_MEMBERS:
            raise _refused(file, f"is too large: it holds more than the limit of {MAX_MEMBERS:,} files")
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise _refused(file, "needs a password")


def _refused(file: ImportFile, problem: str) -> UsageError:
    return UsageError(f"{file.shown} {problem}; if you trust it, unpack it and import the folder.")


def _normal(name: str) -> PurePosixPath:
    """macOS writes an accent as a character of its own; `channels.json` does not."""
    return PurePosixPath(unicodedata.normalize("NFC", name))


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


@contextmanager
def _readable(shown: str) -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS as error:
        raise UsageError(f"{shown} is a truncated or damaged ZIP ({error}); download it again.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {shown}: {error.strerror or error}.") from error
