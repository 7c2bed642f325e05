"""Everything that one build knows, before it is stored and written up."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from wikigen.model.attempts import Attempts
from wikigen.model.changes import LoggedChange
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Knowledge
from wikigen.model.files import Snapshot
from wikigen.model.history import History


@dataclass(frozen=True, slots=True)
class Mark:
    """A run of lines that has a recorded reason."""

    start: int
    end: int
    reasons: tuple[tuple[str, str], ...]  # the id of some evidence and its passage, the surest first
    confidence: float  # of the first


def reason_count(marks: Iterable[Mark]) -> int:
    """The number of distinct reasons, since one often explains several runs of lines."""
    return len({mark.reasons[0] for mark in marks})


@dataclass(frozen=True)
class Corpus:
    snapshot: Snapshot
    code: CodeGraph
    history: History
    knowledge: Knowledge
    marks: dict[str, tuple[Mark, ...]]  # by path, in order and without overlaps
    # By path and by the id of a tie: whether a language model takes the passage for the lines' reason.
    tie_verdicts: dict[str, dict[str, bool]] = field(default_factory=dict)
    changes: dict[str, LoggedChange] = field(default_factory=dict)  # by commit, parents first
    attempts: Attempts = field(default_factory=Attempts)
