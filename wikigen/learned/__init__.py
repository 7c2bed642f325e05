"""The learned judgements. Each is a logistic regression over named features, with its weights in a JSON file.

`python -m benchmarks.train` makes the files from the labels.
"""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

FOLDER = Path(__file__).parent
BIAS = "bias"
# From the first probability a quotation is stated as the reason, and from the second it is offered as a lead.
STATED, LEAD = 0.6, 0.1
STATED_FOR_LINES = 0.67
# The same for an answer to a question, where even an unlikely lead is worth showing.
ANSWERED, ANSWER_LEAD = STATED, 0.02

Features = Mapping[str, float]  # A feature that is missing counts as 0.
Option = TypeVar("Option")


@dataclass(frozen=True)
class Model:
    weights: Mapping[str, float]

    def logit(self, features: Features) -> float:
        weights = self.weights
        return weights[BIAS] + math.fsum(
            [weights[name] * value for name, value in features.items() if value and name in weights]
        )

    def probability(self, features: Features) -> float:
        """Rounded, so that no machine's arithmetic can change a site."""
        return round(1 / (1 + math.exp(-max(self.logit(features), -30.0))), 4)

    def ranked(self, options: Iterable[tuple[Option, Features]]) -> list[tuple[Option, float]]:
        """The likeliest first, each with its share of the odds. Equals keep their order."""
        logits = [(option, self.logit(features)) for option, features in options]
        top = max((each for _, each in logits), default=0.0)
        total = math.fsum(math.exp(each - top) for _, each in logits)
        return sorted(
            ((one, math.exp(each - top) / total) for one, each in logits), key=lambda pair: -pair[1]
        )


@cache
def model(name: str) -> Model:
    return Model(json.loads((FOLDER / f"{name}.json").read_bytes()))


@cache
def choice(name: str) -> dict[str, Model]:
    """One model for each class. Their logits go through a softmax."""
    return {
        label: Model(weights) for label, weights in json.loads((FOLDER / f"{name}.json").read_bytes()).items()
    }


def logit(probability: float) -> float:
    """For one judgement as a feature of another."""
    bounded = min(max(probability, 0.005), 0.995)
    return math.log(bounded / (1 - bounded))
