"""`DIR/kept/`: what cost quota or money. It is never swept, and every later wikigen must open it."""

import hashlib
import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from wikigen.errors import UsageError, WikigenError
from wikigen.storage.atomic_files import write_atomically

FORMAT = 1
OWNER_FILE = "repository.json"
_MARKER = "format.json"
_PARTS = "others"


class KeptFolder:
    def __init__(self, folder: Path, name: str = "", owner: Mapping[str, Any] | None = None) -> None:
        """Refuses a folder that is not ours or is from a newer wikigen, and changes nothing."""
        self.folder = folder
        self.name = name  # empty unless this is the part of a folder that a further repository has
        self._owner = owner
        self.migrates_in_memory = False  # The file of an older database is then left as it is.
        marker = folder / _MARKER
        if marker.exists():
            try:
                newer = json.loads(marker.read_bytes())["format"] > FORMAT
            except (ValueError, KeyError, TypeError) as error:
                raise WikigenError(f"{marker} is damaged; restore it from a backup.") from error
            if newer:
                raise _from_newer_wikigen(folder)
        elif folder.exists() and (folder.is_file() or any(_content(folder))):
            raise UsageError(
                f"{folder} holds files that are not wikigen's; name an empty folder to keep things in."
            )

    def part(self, name: str) -> "KeptFolder":
        return KeptFolder(self.folder / _PARTS / name, name) if name else self

    def parts(self) -> list["KeptFolder"]:
        return [self.part(file.parent.name) for file in sorted(self.folder.glob(f"{_PARTS}/*/{OWNER_FILE}"))]

    def owned_by(self, owner: Mapping[str, Any]) -> "KeptFolder":
        """The owner is recorded when a database is first opened."""
        return KeptFolder(self.folder, self.name, owner)

    def owner(self) -> dict[str, Any] | None:
        file = self.folder / OWNER_FILE
        try:
            return dict(json.loads(file.read_bytes())) if file.exists() else None
        except (ValueError, TypeError) as error:
            raise WikigenError(f"{file} is damaged; restore it, or delete it to claim the folder.") from error

    def record_owner(self) -> None:
        content = json.dumps(self._owner).encode()
        if self._owner and json.loads(content) != self.owner():
            write_atomically(self.folder / OWNER_FILE, content)

    def is_empty(self) -> bool:
        return not any(self.folder.glob("**/*.sqlite"))

    def exists(self, name: str) -> bool:
        return (self.folder / f"{name}.sqlite").exists()

    def database(self, name: str, migrations: Sequence[str]) -> sqlite3.Connection:
        """Open `name.sqlite`, creating it if need be.

        `migrations` are SQL scripts, each run once and whole. After a release, only append to them.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / _MARKER).exists():
            write_atomically(self.folder / _MARKER, json.dumps({"format": FORMAT}).encode())
        if not self.migrates_in_memory:
            self.record_owner()
        file = self.folder / f"{name}.sqlite"
        database = sqlite3.connect(file, timeout=30, check_same_thread=False)
        try:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > len(migrations):
                raise _from_newer_wikigen(file)
            if self.migrates_in_memory and version < len(migrations):
                with closing(database) as on_disk:
                    on_disk.backup(database := sqlite3.connect(":memory:", check_same_thread=False))
            database.execute("PRAGMA secure_delete=ON")
            for number, script in enumerate(migrations[version:], version + 1):
                database.executescript(f"BEGIN; {script}; PRAGMA user_version={number}; COMMIT;")
        except sqlite3.DatabaseError as error:
            database.close()
            raise WikigenError(
                f"Cannot open {file} ({error}); it was left as it is: free some space or restore a backup."
            ) from error
        return database

    def digest(self) -> str:
        """Changes when anything that is kept does."""
        digest = hashlib.sha256()
        for file in sorted(self.folder.glob("*.sqlite*")):
            with file.open("rb") as content:
                digest.update(file.name.encode() + hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()


def _content(folder: Path) -> list[Path]:
    return [entry for entry in folder.iterdir() if not entry.name.startswith((".", _MARKER))]


def _from_newer_wikigen(place: Path) -> UsageError:
    return UsageError(f"{place} was written by a newer wikigen and was left untouched; upgrade wikigen.")
