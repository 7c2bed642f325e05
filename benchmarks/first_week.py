"""Score `ask` on the questions of a first week that do not ask why.

    python -m benchmarks.first_week CHECKOUTS WIKIS [NAME...]

Without names it scores the blind repositories, and shows totals only. All labels are model-labelled.
"""

import argparse
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import wikigen
from benchmarks.learning import LABELS, Labelled, repositories, share
from benchmarks.questions import Json
from wikigen.model import grouped

_MEASURES = {
    "where": "the first citation overlaps labelled lines",
    "how": "more than half of the labelled files are cited",
    "who": "the first person named is a labelled one",
    "when": "the first citation is a labelled commit",
    "changed": "every cited commit is in the range that git gives",
    "what": "the first citation overlaps labelled lines",
    "add": "the guide is cited, or a commit that touches most of the labelled files",
    "run": "the labelled command or setting is in the answer, or its lines are cited",
    "off": "the answer is `not_recorded`",
}


def is_at(row: Json, path: str, lines: Sequence[int] | None) -> bool:
    return any(
        each["path"] == path and bool(lines and lines[0] <= each["lines"][1] and each["lines"][0] <= lines[1])
        for each in row.get("places", ())
    )


def is_right(row: Json, answer: Json, checkout: Path) -> bool:
    cited, text = answer["citations"], answer["answer"]
    if row["kind"] == "off" or answer["status"] != "answered":
        return (row["kind"] == "off") == (answer["status"] != "answered")
    commits = [each["ref"] for each in cited if each["kind"] == "commit"]
    at_a_place = [is_at(row, each["ref"], each["lines"]) for each in cited]
    match row["kind"]:
        case "how":
            return _has_most(row, [each["ref"] for each in cited])
        case "who":
            first = re.search(r"(?m)^(.+?)(?: (?:added|removed|(?:last )?changed) it|: \d+%)", text)
            return bool(first and _addresses(checkout, first[1]) & _addresses(checkout, *row["people"]))
        case "when":
            return cited[0]["ref"] in row["commits"]
        case "changed":
            return (
                set(commits) <= set(_git(checkout, "rev-list", *row["revisions"]))
                if commits
                else at_a_place[0]
            )
        case "add":
            touched = (_git(checkout, "show", "--name-only", "--format=", commit) for commit in commits[:1])
            return any(at_a_place) or any(_has_most(row, paths) for paths in touched)
        case "run":
            return any(at_a_place) or any(
                row["needle"] in each for each in (text, *(c["quote"] for c in cited))
            )
    return at_a_place[0]


def outcomes(repository: Labelled, labels: str) -> Iterator[tuple[Json, Json, bool]]:
    wiki = wikigen.Wiki(repository.wiki)
    for row in repository.labels(labels):
        answer = wiki.ask(row["question"])
        yield row, answer, is_right(row, answer, repository.checkout)


def table(judged: Sequence[tuple[Json, Json, bool]]) -> str:
    rows = ["| kind | counted as right when | right | answered, but not right |", "|---|---|---|---|"]
    for kind, own in grouped((each[0]["kind"], each) for each in judged).items():
        wrong = sum(answer["status"] == "answered" and not right for _, answer, right in own)
        rows.append(
            f"| {kind} | {_MEASURES[kind]} | {share(sum(right for _, _, right in own), len(own))} | {wrong} |"
        )
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", type=Path, help="a folder of checkouts, each called OWNER+NAME")
    parser.add_argument("wikis", type=Path, help="where their wikis are built")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="tuning repositories, whose misses are shown"
    )
    options = parser.parse_args()
    labels = "first-week" if options.names else "first-week/blind"
    if options.names:
        chosen = [
            one
            for one in repositories(options.checkouts, options.wikis, "tuning")
            if one.name in options.names
        ]
    else:
        chosen = repositories(options.checkouts, options.wikis, "blind", LABELS / labels)
    if unknown := set(options.names) - {one.name for one in chosen}:
        parser.error(f"{min(unknown)} is not the OWNER+NAME of a tuning repository")
    for one in chosen:
        one.build()
    judged = [outcome for one in chosen for outcome in outcomes(one, labels)]
    for row, answer, _ in (each for each in judged if options.names and not each[2]):
        print(f"{row['id']}: {row['question']}\n    {answer['answer'][:200]!r}")
    print(table(judged))


def _has_most(row: Json, paths: Sequence[str]) -> bool:
    return 2 * len(set(row["files"]).intersection(paths)) > len(row["files"])


def _addresses(checkout: Path, *names: str) -> set[str]:
    """One person often commits under several names."""
    authors = (line.split("\t") for line in set(_git(checkout, "log", "--format=%an\t%ae")))
    return {*names, *(address for name, address in authors if name in names and address)}


def _git(checkout: Path, *arguments: str) -> list[str]:
    return subprocess.run(
        ["git", "-C", checkout, *arguments], capture_output=True, text=True, check=True
    ).stdout.splitlines()


if __name__ == "__main__":
    main()
