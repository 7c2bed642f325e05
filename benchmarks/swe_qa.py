"""How often the first source of an answer is a file that SWE-QA's reference answer names.

    python -m benchmarks.swe_qa QUESTIONS.jsonl WIKI

The questions are those of SWE-QA-Bench (Peng et al., Apache 2.0). WIKI is built at the commit that it names.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

import wikigen
from benchmarks.learning import share
from benchmarks.questions import Json

_FILE = re.compile(r"[\w./-]+\.(?:py|pyi|rst|md|toml|cfg|ini|yml|html|js)\b")


def outcomes(questions: Path, wiki: wikigen.Wiki) -> Iterator[tuple[Json, Json, bool]]:
    """Questions whose reference answer names no file are left out."""
    for row in map(json.loads, questions.read_text("utf-8").splitlines()):
        if named := _FILE.findall(row["answer"]):
            answer = wiki.ask(row["question"])
            first = [f"/{each['ref']}" for each in (*answer["citations"], *answer["leads"])][:1]
            yield (
                row,
                answer,
                any(path.endswith(f"/{name.removeprefix('./')}") for path in first for name in named),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("wiki", type=Path)
    options = parser.parse_args()
    judged = list(outcomes(options.questions, wikigen.Wiki(options.wiki)))
    stated = [is_right for _, answer, is_right in judged if answer["status"] == "answered"]
    print(f"first citation or lead: {share(sum(is_right for _, _, is_right in judged), len(judged))}")
    print(f"first citation, of those answered: {share(sum(stated), len(stated))}")


if __name__ == "__main__":
    main()
