"""Rebuild the weights in `wikigen/learned/` from the labels of the tuning repositories.

python -m benchmarks.train CHECKOUTS WIKIS [STEP...]
"""

import argparse
import importlib
from pathlib import Path
from types import ModuleType

from benchmarks.learning import repositories

# Each is a module of `benchmarks.judgements`. A later step uses what the earlier ones have learned.
STEPS = ("passages", "lines", "decisions", "kinds", "answers", "first_week")


def parse_options(description: str, steps: tuple[str, ...]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", type=Path, help="a folder of checkouts, each called OWNER+NAME")
    parser.add_argument("wikis", type=Path, help="where their wikis are built")
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"some of: {', '.join(steps)}")
    options = parser.parse_args()
    if unknown := set(options.steps) - set(steps):
        parser.error(f"there is no step {min(unknown)}")
    return options


def judgement(step: str) -> ModuleType:
    return importlib.import_module(f"benchmarks.judgements.{step}")


def main() -> None:
    options = parse_options(__doc__, STEPS)
    tuning = repositories(options.checkouts, options.wikis, "tuning")
    for step in options.steps or STEPS:
        judgement(step).train_on(tuning)


if __name__ == "__main__":
    main()
