"""Score the check of a model's sentences on labelled ones.

    python -m benchmarks.claims SENTENCES CHECKOUTS
    python -m benchmarks.claims SENTENCES CHECKOUTS --prompts prompts.jsonl
    python -m benchmarks.claims SENTENCES CHECKOUTS --replies replies.jsonl

A line of SENTENCES gives its source by address, or its evidence as a prompt showed it:

    {"repo": "OWNER/NAME", "sentence": "...", "supported": false, "fault": "reversed",
     "source": {"type": "file", "ref": "a.py", "lines": [1, 9]} or {"type": "commit", "ref": "..."}}
    {"repo": "OWNER/NAME", "text": "...", "supported": true, "evidence": [{"label": "...", "text": "..."}]}

"source" may be a list of up to five. Neighbouring lines with the same "page" share a prompt, five at most.

CHECKOUTS holds a clone of each repository, as `OWNER+NAME`, `OWNER/NAME` or `NAME`, at the commit that the
line numbers refer to. Entailment runs if the sentence-transformers extra is installed.

Two second looks that approve everything are always scored: one quotes nothing, and one quotes the whole
source, which is the worst case. For a real one, --prompts writes the product's prompts, without the labels,
as {"id", "system", "user", "schema"}. Have a model answer each, and give --replies lines of {"id", "reply"}.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from benchmarks.labelled_sentences import LabelledSentence, facts_of, read_rows, read_sentences
from wikigen.config import user_settings
from wikigen.llm.prompt_sources import names_of
from wikigen.llm.prompts import Prompts
from wikigen.llm.providers.messages import Prompt, Reply
from wikigen.llm.records import SentenceVerdict
from wikigen.llm.replies import Claim
from wikigen.llm.verify.checker import ClaimChecker, best_checker
from wikigen.llm.verify.judge import Judge
from wikigen.storage.cache import content_key

Look = Callable[[Prompt, Sequence[LabelledSentence]], Reply]

_SENTENCES_A_LOOK = 5


def verdicts_on(
    sentences: list[LabelledSentence], checker: ClaimChecker, look: Look
) -> list[SentenceVerdict]:
    prompts = Prompts(user_settings({}))
    return [verdict for batch in _batches(sentences) for verdict in _judged(batch, checker, prompts, look)]


def _batches(sentences: list[LabelledSentence]) -> Iterator[list[LabelledSentence]]:
    for _, group in groupby(sentences, lambda one: (one.checkout, one.page)):
        found = list(group)
        yield from (found[at : at + _SENTENCES_A_LOOK] for at in range(0, len(found), _SENTENCES_A_LOOK))


def _judged(
    batch: list[LabelledSentence], checker: ClaimChecker, prompts: Prompts, look: Look
) -> list[SentenceVerdict]:
    given = dict(enumerate({source.digest: source for one in batch for source in one.sources}.values(), 1))
    numbers = {source.digest: number for number, source in given.items()}
    claims = [Claim(one.text, tuple(numbers[source.digest] for source in one.sources), "") for one in batch]
    checkout = batch[0].checkout
    judge = Judge(checker, prompts, lambda prompt: look(prompt, batch), facts_of(checkout))
    found = judge.judge(
        list(dict.fromkeys(claims)), given, names_of([checkout.name.rpartition("+")[2]]), ["summary"]
    )
    by_claim = dict(zip(found.outcomes, found.verdicts, strict=True))
    return [by_claim[claim] for claim in claims]


def approving(quotes_all: bool) -> Look:
    def look(prompt: Prompt, batch: Sequence[LabelledSentence]) -> Reply:
        lines = [line for line in prompt.user.split("\n") if line.startswith("Sentence ")]
        verdicts = []
        for number, line in enumerate(lines, 1):
            sources = next(one.sources for one in batch if line.endswith(f"): {one.text}"))
            quotes = [f"{source.label}\n{source.text}" for source in sources] if quotes_all else []
            verdicts.append({"sentence": number, "quotes": quotes, "supported": True})
        return Reply(json.dumps({"verdicts": verdicts}))

    return look


def recorded(file: Path) -> Look:
    replies = {row["id"]: row["reply"] for row in read_rows(file, {"id", "reply"})}

    def look(prompt: Prompt, _: Sequence[LabelledSentence]) -> Reply:
        if (key := _prompt_id(prompt)) not in replies:
            sys.exit(f"{file} has no reply to the prompt {key}; write the prompts again with --prompts.")
        return Reply(replies[key] if isinstance(replies[key], str) else json.dumps(replies[key]))

    return look


def write_prompts(file: Path, sentences: list[LabelledSentence], checker: ClaimChecker) -> None:
    rows: dict[str, str] = {}

    def look(prompt: Prompt, _: Sequence[LabelledSentence]) -> Reply:
        key = _prompt_id(prompt)
        rows[key] = json.dumps(
            {"id": key, "system": prompt.system, "user": prompt.user, "schema": prompt.schema}
        )
        return Reply("")

    verdicts_on(sentences, checker, look)
    # In the order of the sentences, the place of a prompt might give its label away.
    file.write_text("".join(f"{rows[key]}\n" for key in sorted(rows)))
    print(f"Wrote {len(rows)} prompts to {file}.")


def _prompt_id(prompt: Prompt) -> str:
    return content_key(prompt.text)[:10]


def score(sentences: list[LabelledSentence], verdicts: list[SentenceVerdict]) -> dict[str, Any]:
    """A sentence that is untrue though its source says so is counted apart: no check of sources finds it."""
    totals = Counter(one.label for one in sentences)
    rejected = Counter(one.label for one, verdict in zip(sentences, verdicts, strict=True) if verdict.layer)
    faults = sorted(totals.keys() - {"supported", "untrue"})
    return {
        "kept": [totals["supported"] - rejected["supported"], totals["supported"]],
        "rejected": [sum(rejected[fault] for fault in faults), sum(totals[fault] for fault in faults)],
        "rejected_by_fault": {fault: [rejected[fault], totals[fault]] for fault in faults},
        "untrue_but_supported_rejected": [rejected["untrue"], totals["untrue"]],
    }


def _print(name: str, result: dict[str, Any]) -> None:
    print(f"with a second look that {name}")
    rows = {"supported, kept": result["kept"], "unsupported, rejected": result["rejected"]}
    rows |= {f"  {fault}": counts for fault, counts in result["rejected_by_fault"].items()}
    rows |= {"supported but untrue, rejected": result["untrue_but_supported_rejected"]}
    for label, (count, total) in rows.items():
        if total:
            print(f"  {label:32}{count:4} of {total:<4}{count / total:5.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--repo", help="the repository of the rows that name none")
    parser.add_argument("--prompts", type=Path, help="write the prompts of the second look here, and stop")
    parser.add_argument("--replies", type=Path, help="score a model's replies to those prompts too")
    parser.add_argument("--plain", action="store_true", help="leave entailment out even if it is installed")
    parser.add_argument("--mistakes", action="store_true", help="list the sentences that were judged wrongly")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    sentences = read_sentences(options.sentences, options.checkouts, options.repo)
    checker, warnings = (ClaimChecker(), []) if options.plain else best_checker("English")
    for warning in warnings:
        print(warning, file=sys.stderr)
    if options.prompts:
        return write_prompts(options.prompts, sentences, checker)
    looks = {"approves and quotes nothing": approving(False), "approves and quotes all": approving(True)}
    if options.replies:
        looks["gave the replies"] = recorded(options.replies)
    results = {}
    for name, look in looks.items():
        verdicts = verdicts_on(sentences, checker, look)
        results[name] = score(sentences, verdicts)
        for one, verdict in zip(sentences, verdicts, strict=True):
            if options.mistakes and (one.label == "supported") == bool(verdict.layer):
                print(
                    f"{name}: {one.id}", verdict.objection or one.label, one.text, sep=" | ", file=sys.stderr
                )
    if options.json:
        return print(json.dumps({"layers": checker.layers, "second_looks": results}))
    print("layers:", ", ".join(checker.layers))
    for name, result in results.items():
        _print(name, result)
    return None


if __name__ == "__main__":
    main()
