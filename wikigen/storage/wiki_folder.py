"""`DIR`: readers see the generation that `current` names, and one rename of that file publishes the next."""

import json
import os
import secrets
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from wikigen.errors import UsageError, WikigenError
from wikigen.storage.atomic_files import mirror, remove, swap_in, write_atomically

FORMAT = 1
_MARKER = "wikigen.json"
_PUBLIC = ("site", "markdown")


def nearest_wiki(name: Path, start: Path) -> Path | None:
    """The wiki of this name in `start`, or in the nearest folder above it in the same checkout."""
    start = Path(os.path.realpath(start))
    folders = [start, *start.parents]
    top = next((at for at, folder in enumerate(folders) if os.path.exists(folder / ".git")), 0)
    return next((each / name for each in folders[: top + 1] if os.path.isfile(each / name / _MARKER)), None)


@dataclass(frozen=True)
class Manifest:
    """What readers need to know about a build. It never holds a credential or a path of the machine."""

    commit: str
    report: dict[str, Any]  # what `build --json` printed
    inputs: str = ""  # a digest of everything it was made from; empty when it is worth making again anyway
    neo4j: dict[str, str] = field(default_factory=dict)  # where the graph is, if not in SQLite
    scope: str = ""  # a digest of the rules that decided what was kept out
    kept: str = ""  # the part of `kept/` that belongs to its repository


@dataclass(frozen=True)
class Generation:
    id: str  # unique among all builds anywhere
    folder: Path

    @property
    def site(self) -> Path:
        return self.folder / "site"

    @property
    def markdown(self) -> Path:
        return self.folder / "markdown"

    def manifest(self) -> Manifest:
        try:
            return msgspec.convert(json.loads((self.folder / "manifest.json").read_bytes()), Manifest)
        except (OSError, ValueError, msgspec.ValidationError) as error:
            raise WikigenError(
                f"The build in {self.folder} is damaged; run `wikigen build` again."
            ) from error


class Lease:
    """Tells any build that a generation is being read. It ends with `close`, or when dropped."""

    def __init__(self, generation: Generation) -> None:
        self.close = weakref.finalize(self, _unlock, _locked(generation.folder, shared=True))


class WikiFolder:
    def __init__(self, path: Path) -> None:
        """Refuses a folder from a newer wikigen, and changes nothing."""
        self.path = path.absolute()
        self.cache = self.path / "cache"
        self.kept = self.path / "kept"
        self._generations = self.path / "generations"
        if self._marker().get("format", 0) > FORMAT:
            raise UsageError(
                f"{path} was written by a newer wikigen and was left untouched; upgrade wikigen."
            )

    def current(self) -> Generation | None:
        try:
            name = (self.path / "current").read_text(errors="replace").strip()
        except OSError:
            return None
        return Generation(name, self._generations / name) if name.isalnum() else None

    def published(self) -> Generation:
        generation = self.current()
        if generation is None:
            raise UsageError(
                f"There is no wiki in {self.path}; run `wikigen build` first, or name one with --wiki."
            )
        return generation

    def refuse_if_foreign(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"--wiki {self.path} is a file; name a new or empty folder.")
        if self.path.exists() and not (self.path / _MARKER).exists():
            # A backup of `kept/` may be restored into a new folder before its first build.
            restored = {"kept", "cache", ".gitignore"} if (self.kept / "format.json").exists() else set()
            if foreign := sorted(set(os.listdir(self.path)) - restored - {".DS_Store", "lost+found"}):
                raise UsageError(
                    f"{self.path} holds other files (such as {foreign[0]}) and was left untouched; "
                    "name a new or empty folder with --wiki."
                )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Claim the folder for one writer."""
        from filelock import FileLock, Timeout

        self.refuse_if_foreign()
        self.path.mkdir(parents=True, exist_ok=True)
        if not (self.path / _MARKER).exists():
            (self.path / _MARKER).touch()
        try:
            with FileLock(self.path / "lock", timeout=0):
                if self._marker().get("format") != FORMAT:
                    (self.path / ".gitignore").write_text("*\n")
                    write_atomically(self.path / _MARKER, json.dumps({"format": FORMAT}).encode())
                yield
        except Timeout:
            raise WikigenError(
                f"Another build is running in {self.path}; wait for it to end and run again."
            ) from None

    @contextmanager
    def draft(self) -> Iterator[Generation]:
        """A new generation, which is removed again unless it was published."""
        name = secrets.token_hex(8)
        generation = Generation(name, self._generations / name)
        # The last but one build is still here if it had readers, whose requests have finished by now.
        self.clear_earlier()
        for folder in (generation.site, generation.markdown):
            folder.mkdir(parents=True)
        try:
            yield generation
        finally:
            if self.current() != generation:
                remove(generation.folder)

    def seal(self, generation: Generation, manifest: Manifest) -> None:
        """Do everything that needs room on the disk, so that `publish` has only renames left."""
        write_atomically(generation.folder / "manifest.json", json.dumps(asdict(manifest)).encode())
        write_atomically(self.path / "next", generation.id.encode())
        self._stage_public(generation)

    def publish(self) -> None:
        (self.path / "next").replace(self.path / "current")
        self._swap_public()

    def clear_earlier(self) -> None:
        """Remove the build before the published one. A reader that still uses it moves on to the new one."""
        current = self.current()
        for folder in self._generations.glob("*"):
            if current is None or folder != current.folder:
                remove(folder)

    def clear_unread(self, generation: Generation) -> None:
        """Remove a build that has been replaced, unless a reader has a `Lease` on it."""
        descriptor = _locked(generation.folder, shared=False)
        if descriptor is not None:
            try:
                remove(generation.folder)
            finally:
                os.close(descriptor)

    def was_interrupted(self) -> bool:
        """Whether a build was ended while it put `site/` and `markdown/` in place."""
        return os.path.lexists(self.path / "staged")

    def publish_again(self, generation: Generation) -> None:
        self._stage_public(generation)
        self._swap_public()

    def _stage_public(self, generation: Generation) -> None:
        # Real folders, not symbolic links: those break under `cp -r`, in archives and on Windows.
        remove(self.path / "staged")
        for name in _PUBLIC:
            mirror(generation.folder / name, self.path / "staged" / name)

    def _swap_public(self) -> None:
        for name in _PUBLIC:
            swap_in(self.path / "staged" / name, self.path / name)
        remove(self.path / "staged")

    def _marker(self) -> dict[str, int]:
        try:
            return {"format": int(json.loads((self.path / _MARKER).read_bytes())["format"])}
        except (OSError, ValueError, KeyError, TypeError):
            return {}


def _locked(folder: Path, *, shared: bool) -> int | None:
    """The descriptor that holds the lock. None if it is taken, or the system has no such locks."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            except OSError:
                os.close(descriptor)
                raise
            return descriptor
    return None


def _unlock(descriptor: int | None) -> None:
    if descriptor is not None:
        os.close(descriptor)
