"""Print how often what a reader sees first is right, on the blind repositories. Only totals are shown.

python -m benchmarks.score CHECKOUTS WIKIS [STEP...]
"""

from benchmarks.learning import repositories
from benchmarks.train import judgement, parse_options

SCORED = ("lines", "decisions", "answers")


def main() -> None:
    options = parse_options(__doc__, SCORED)
    blind = repositories(options.checkouts, options.wikis, "blind")
    for step in options.steps or SCORED:
        print(judgement(step).score(blind), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
