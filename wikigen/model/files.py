"""The text files of one commit."""

from dataclasses import dataclass, field
from typing import Literal

Role = Literal["product", "test", "example", "doc", "support"]


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    blob: str
    text: str  # decoded and redacted, with "\n" line ends and as many lines as the blob has
    role: Role  # "support" is build, CI and other configuration
    secrets: int = 0  # how many were redacted


@dataclass(frozen=True)
class Snapshot:
    commit: str
    name: str  # of the project
    files: dict[str, SourceFile]  # by path from the repository's root, sorted
    skipped: dict[str, int] = field(default_factory=dict)  # how many files, by reason
    withheld: tuple[str, ...] = ()  # the files that exist to hold secrets
    skipped_folders: dict[str, str] = field(default_factory=dict)  # each with "vendored" or "generated"
    lock_files: tuple[str, ...] = ()  # They are skipped, but their names tell which tool installs.
    is_narrowed: bool = False  # A setting leaves files out, or would if there were such files.
