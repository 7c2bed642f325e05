"""What a review found. Each list has the most important first."""

from dataclasses import dataclass
from typing import Literal

from wikigen.model.attempts import Outcome
from wikigen.model.evidence import Citation, Decision
from wikigen.model.graph import Node

Effect = Literal["changes", "removes"]


@dataclass(frozen=True, slots=True)
class DisturbedReason:
    """A reason that still holds on lines that the change edits or removes."""

    path: str  # The path and the lines are those of the change's base.
    lines: tuple[int, int]
    effect: Effect
    citation: Citation
    call: str = ""  # If the reason is that of a function which these lines stop calling, the function's id.


@dataclass(frozen=True, slots=True)
class RepeatedAttempt:
    """Something that the change brings back."""

    path: str  # The path and the lines are those after the change, unless it only removes.
    lines: tuple[int, int]
    outcome: Outcome
    citation: Citation  # the revert, the removal or the refusal
    dependency: str = ""


@dataclass(frozen=True, slots=True)
class ForgottenFile:
    path: str  # It ends in a slash where a new file in that folder is missing, such as a migration.
    changed: str  # the changed file that it usually goes with
    together: int
    of: int


@dataclass(frozen=True, slots=True)
class FileSummary:
    path: str
    added: int
    removed: int
    reasons: int  # how many the whole file has


@dataclass(frozen=True, slots=True)
class Review:
    reasons: tuple[DisturbedReason, ...] = ()
    tried_before: tuple[RepeatedAttempt, ...] = ()
    forgotten: tuple[ForgottenFile, ...] = ()
    decisions: tuple[Decision, ...] = ()
    affected: tuple[Node, ...] = ()  # routes, jobs and tables
    tests: tuple[Node, ...] = ()
    reviewers: tuple[str, ...] = ()
    files: tuple[FileSummary, ...] = ()  # only for a change that is too large to read by line
    warnings: tuple[str, ...] = ()

    @property
    def other_decisions(self) -> tuple[Decision, ...]:
        """Those that no reason already quotes."""
        quoted = {reason.citation.ref for reason in self.reasons}
        return tuple(one for one in self.decisions if quoted.isdisjoint(each.ref for each in one.citations))

    @property
    def findings(self) -> int:
        """How many items come before the lists of what it reaches, of tests and of people."""
        return len(self.reasons) + len(self.tried_before) + len(self.other_decisions) + len(self.forgotten)

    @property
    def is_empty(self) -> bool:
        """Nearly any change has tests to run and people to ask, so those alone stop nobody."""
        return not (self.findings or self.affected or self.files)
