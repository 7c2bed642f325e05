"""Score `ask` and `why` on labelled questions as a reader meets them, and check quotations against git.

    python -m benchmarks.questions CHECKOUTS WIKIS [NAME...]

Without names it scores the blind repositories, and shows totals only. All labels are model-labelled.
"""

import argparse
import re
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import wikigen
from benchmarks.learning import Labelled, calibration, repositories, share
from wikigen.text.decoding import decode

Json = dict[str, Any]

_DEPTH = 5


class Outcome(NamedTuple):
    row: Json
    answer: Json
    seconds: float
    quotes_found: list[bool]

    @property
    def is_stated(self) -> bool:
        return bool(self.answer["status"] == "answered")

    @property
    def hits(self) -> list[bool]:
        """For each citation and then each lead, whether it is a labelled source."""
        shown = [*self.answer["citations"], *self.answer["leads"]][:_DEPTH]
        return [is_gold(self.row, citation["ref"], citation["lines"]) for citation in shown]

    @property
    def is_right_first(self) -> bool:
        return self.is_stated and self.hits[0]


def is_gold(row: Json, ref: str, lines: Sequence[int] | None) -> bool:
    """A label with lines counts only where the quotation overlaps them."""
    return any(
        gold["ref"] == ref
        and (
            "lines" not in gold
            or bool(lines and lines[0] <= gold["lines"][1] and gold["lines"][0] <= lines[1])
        )
        for gold in row["gold"]
    )


def is_in_source(checkout: Path, citation: Json) -> bool:
    """The same but for white space and redactions, and within the lines that it names."""
    if citation["kind"] == "commit":
        source = _git(checkout, "show", "--no-patch", "--format=%B", citation["ref"])
    else:
        source = _git(checkout, "cat-file", "blob", f"{citation['commit']}:{citation['ref']}")
        if lines := citation["lines"]:
            source = "\n".join(source.split("\n")[lines[0] - 1 : lines[1]])
    pieces = " ".join(citation["quote"].split()).split("[redacted]")
    return any(pieces) and bool(re.search(".+?".join(map(re.escape, pieces)), " ".join(source.split())))


def outcomes(repository: Labelled, embedder: str | None = None) -> Iterator[Outcome]:
    wikigen.build(repository.checkout, repository.wiki, rev=repository.commit, embedder=embedder)
    wiki = wikigen.Wiki(repository.wiki)
    wiki.ask("Why is the first question slower?")
    for row in repository.labels("questions"):
        started = time.perf_counter()
        answer = wiki.why(row["target"]) if row["kind"] == "why_line" else wiki.ask(row["question"])
        seconds = time.perf_counter() - started
        shown = answer["citations"] + answer["leads"]
        yield Outcome(row, answer, seconds, [is_in_source(repository.checkout, one) for one in shown])


def table(judged: Sequence[Outcome]) -> str:
    def of(*kinds: str) -> list[Outcome]:
        return [one for one in judged if one.row["kind"] in kinds]

    why, asked = of("why"), of("why", "unanswerable")
    measures: dict[str, Iterable[bool]] = {
        "stated answers that are right": (one.is_right_first for one in asked if one.is_stated),
        "answerable questions that are right first": (one.is_right_first for one in why),
        "of them, paraphrases": (one.is_right_first for one in why if one.row.get("style") == "paraphrase"),
        "the source is the first citation or lead": (any(one.hits[:1]) for one in why),
        "the source is among five citations or leads": (any(one.hits) for one in why),
        "questions with no answer get `not_recorded`": (not one.is_stated for one in of("unanswerable")),
        "`why` on a line cites the commit first": (one.is_right_first for one in of("why_line")),
        '"where" has the file among five': (any(one.hits) for one in of("where")),
        "quotations found in their source": (found for one in judged for found in one.quotes_found),
    }
    counted = {name: list(results) for name, results in measures.items()}
    rows = [
        f"| {name} | {share(sum(results), len(results))} |" for name, results in counted.items() if results
    ]
    seconds = sorted(one.seconds for one in asked)
    rows.append(f"| time of an answer, 95th percentile | {seconds[len(seconds) * 95 // 100] * 1000:.0f} ms |")
    confidences = [(one.answer.get("confidence", 0.0), any(one.hits[:1])) for one in asked]
    return "\n".join(["| measure | result |", "|---|---|", *rows, "", calibration(confidences)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", type=Path, help="a folder of checkouts, each called OWNER+NAME")
    parser.add_argument("wikis", type=Path, help="where their wikis are built")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="tuning repositories, whose misses are shown"
    )
    parser.add_argument("--embedder", help="as for `wikigen build`")
    options = parser.parse_args()
    chosen = repositories(options.checkouts, options.wikis, "tuning" if options.names else "blind")
    if unknown := set(options.names) - {one.name for one in chosen}:
        parser.error(f"{min(unknown)} is not the OWNER+NAME of a tuning repository")
    chosen = [one for one in chosen if one.name in options.names] or chosen
    judged = [outcome for one in chosen for outcome in outcomes(one, options.embedder)]
    for one in judged if options.names else ():
        if not (one.is_right_first if one.row["gold"] else not one.is_stated) or not all(one.quotes_found):
            print(f"{one.row['id']}: {one.row.get('question') or one.row['target']}")
            print(f"    wanted {_refs(one.row['gold']) or 'not_recorded'}")
            print(f"    got    {_refs(one.answer['citations']) or one.answer['status']}")
    print(table(judged))


def _git(checkout: Path, *arguments: str) -> str:
    return decode(subprocess.run(["git", "-C", checkout, *arguments], capture_output=True).stdout) or ""


def _refs(items: list[Json]) -> str:
    return ", ".join(re.sub(r"^([0-9a-f]{8})[0-9a-f]{32}$", r"\1", item["ref"]) for item in items)


if __name__ == "__main__":
    main()
