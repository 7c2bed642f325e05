"""What was tried and given up, in a form in which a later change can be recognised as trying it again."""

from dataclasses import dataclass, field
from typing import Literal

Outcome = Literal["reverted", "dropped", "refused"]


@dataclass(frozen=True, slots=True)
class RevertedFile:
    """The fingerprints of the lines that the reverted work had added to a file, and had removed from it."""

    path: str  # today's name, if the file is still there
    former_path: str  # its name at the time of the revert
    added: tuple[int, ...]
    removed: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RevertedCode:
    commit: str  # the one that undid it
    files: tuple[RevertedFile, ...]


@dataclass(frozen=True, slots=True)
class RefusedProposal:
    evidence: str  # the id of the words that turned it down
    paths: tuple[str, ...]  # the files that it would have changed, where they are known
    terms: tuple[str, ...]  # those of its title
    names: tuple[str, ...]  # the names that it would have brought into the code


@dataclass(frozen=True, slots=True)
class Attempts:
    reverted: tuple[RevertedCode, ...] = ()  # the latest first
    dropped: dict[str, str] = field(default_factory=dict)  # by dependency, as `npm:left-pad`: the commit
    refused: tuple[RefusedProposal, ...] = ()
