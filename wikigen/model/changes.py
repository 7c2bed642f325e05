"""What changed, by its consequence. The command, the page, the job summary and `ask` all give this report."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from wikigen.model import grouped

Consequence = Literal["breaking", "security", "migration", "addition", "other", "routine"]

HEADINGS: dict[Consequence, str] = {
    "breaking": "Breaking changes",
    "security": "Security fixes",
    "migration": "Migrations",
    "addition": "New settings and routes",
    "other": "Other changes",
}


@dataclass(frozen=True, slots=True)
class LoggedChange:
    """A commit that is no merge."""

    commit: str
    subject: str
    author: str
    date: str | None
    time: int
    paths: tuple[str, ...]  # by today's names, where the files are still there
    release: str | None  # the first that has it
    consequence: Consequence
    weight: float  # how much it matters beside others of its group
    parts: tuple[str, ...] = ()  # the tables that it migrates, and the settings and routes that it adds


def by_consequence(changes: Iterable[LoggedChange]) -> dict[Consequence, list[LoggedChange]]:
    """The gravest group first, and in each the weightiest change. Routine changes are left out."""
    ordered = sorted(changes, key=lambda change: (-change.weight, -change.time, change.commit))
    groups = grouped((change.consequence, change) for change in ordered)
    return {name: groups[name] for name in HEADINGS if name in groups}
