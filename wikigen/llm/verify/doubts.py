"""No single sign shows that a sentence is unsupported, so signs are weighed and added up."""

from dataclasses import dataclass
from typing import Literal

TOO_DOUBTFUL = 0.9


@dataclass(frozen=True, slots=True)
class Doubt:
    layer: Literal["words", "negation"]
    weight: float
    detail: str
