"""Questions and their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from wikigen.model.evidence import Citation
from wikigen.model.targets import Target as Target

MAX_QUESTION_LENGTH = 2000
DEFAULT_CITATIONS = 5


@dataclass(frozen=True, slots=True)
class Turn:
    question: str
    answer: str
    target: str | None = None  # the TARGET that was in focus when the question was asked
    focus: Target | None = None  # what that names in this build


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    earlier: tuple[Turn, ...] = ()  # for a follow-up, oldest first
    focus: Target | None = None  # the page or the lines that the reader is looking at


Piece = str | int  # words, or the number of a citation, from 1


@dataclass(frozen=True, slots=True)
class Line:
    """One paragraph of an answer."""

    pieces: tuple[Piece, ...]
    only_quotes: bool = False  # It says nothing that its citations do not show.

    @classmethod
    def of(cls, *pieces: Piece) -> "Line":
        return cls(tuple(piece for piece in pieces if piece != ""))

    def __str__(self) -> str:
        return "".join(piece if isinstance(piece, str) else f"[{piece}]" for piece in self.pieces).strip()


@dataclass(frozen=True, slots=True)
class Answer:
    status: Literal["answered", "not_recorded"]
    lines: Sequence[Line]
    citations: tuple[Citation, ...] = ()
    leads: tuple[Citation, ...] = ()
    by_model: bool = False
    confidence: float = 0.0  # the probability that the first citation is the answer, or else the first lead
    lacks_its_subject: bool = False  # The question names something that the repository never mentions.
    subject: str = ""  # what the question was taken to be about, in words for the reader
    # Only where a reason was asked for: the TARGET that a note on the answer would have, or "" if unknown.
    note_target: str | None = None

    @property
    def answer(self) -> str:
        """As plain text, in which [1] stands for the first citation."""
        return "\n".join(filter(None, map(str, self.lines)))
