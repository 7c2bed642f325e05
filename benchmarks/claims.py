"""Score the citation check on labelled sentences.

    python -m benchmarks.claims benchmarks/data/claims.jsonl CHECKOUTS

CHECKOUTS holds a clone of each repository that the file names, as `OWNER+NAME`, `OWNER/NAME` or `NAME`,
at the commit that the line numbers refer to. Entailment runs if the sentence-transformers extra is installed.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from wikigen.llm.verify.checker import ClaimChecker, Objection, best_checker
from wikigen.llm.verify.names_and_numbers import name_parts
from wikigen.text.decoding import decode

Claim = dict[str, Any]
FIELDS = ("repo", "source", "sentence", "supported")


def read_claims(file: Path) -> list[Claim]:
    if not file.is_file():
        sys.exit(f"There is no file {file}.")
    claims = []
    for number, line in enumerate((decode(file.read_bytes()) or "").split("\n"), 1):
        try:
            claims += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            sys.exit(f"{file}:{number} is not JSON ({error}).")
        if claims and not (isinstance(claims[-1], dict) and claims[-1].keys() >= set(FIELDS)):
            sys.exit(f"{file}:{number} needs the fields {', '.join(FIELDS)}.")
    return claims


def source_text(claim: Claim, checkouts: Path) -> str:
    repo, source = claim["repo"], claim["source"]
    places = [checkouts / name for name in (repo.replace("/", "+"), repo, repo.rpartition("/")[2])]
    clone = next((place for place in places if place.is_dir()), None)
    if clone is None:
        sys.exit(f"No clone of {repo}; put one at {places[0]}.")
    if source["type"] == "commit":
        return _git(clone, "log", "-1", "--format=%B", source["ref"])
    first, last = source["lines"]
    text = _git(clone, "show", f"{source.get('commit', 'HEAD')}:{source['ref']}")
    return "\n".join(text.split("\n")[first - 1 : last])


def _git(clone: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True)
    if done.returncode:
        sys.exit(f"{clone}: {done.stderr.decode(errors='replace').strip()}")
    return decode(done.stdout) or ""


def score(claims: list[Claim], objections: list[Objection | None]) -> dict[str, Any]:
    kinds = ["supported" if claim["supported"] else claim.get("fault") or "other" for claim in claims]
    totals = Counter(kinds)
    rejected = Counter(kind for kind, objection in zip(kinds, objections, strict=True) if objection)
    faults = sorted(totals.keys() - {"supported"})
    return {
        "kept": [totals["supported"] - rejected["supported"], totals["supported"]],
        "rejected": [sum(rejected[fault] for fault in faults), sum(totals[fault] for fault in faults)],
        "rejected_by_fault": {fault: [rejected[fault], totals[fault]] for fault in faults},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("claims", type=Path)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--plain", action="store_true", help="leave entailment out even if it is installed")
    parser.add_argument("--mistakes", action="store_true", help="list the sentences that were judged wrongly")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    claims = read_claims(options.claims)
    checker, warnings = (ClaimChecker(), []) if options.plain else best_checker("English")
    for warning in warnings:
        print(warning, file=sys.stderr)
    objections = [
        checker.objection(claim["sentence"], source_text(claim, options.checkouts), _known(claim))
        for claim in claims
    ]
    for claim, objection in zip(claims, objections, strict=True):
        if options.mistakes and claim["supported"] == bool(objection):
            print(claim.get("id"), objection or claim.get("fault"), claim["sentence"], file=sys.stderr)
    result = score(claims, objections)
    if options.json:
        return print(json.dumps({"layers": checker.layers, **result}))
    print("layers:", ", ".join(checker.layers))
    rows = {"supported, kept": result["kept"], "unsupported, rejected": result["rejected"]}
    for label, (count, total) in (
        rows | {f"  {k}": v for k, v in result["rejected_by_fault"].items()}
    ).items():
        print(f"{label:24}{count:4} of {total:<4}{count / max(total, 1):5.0%}")
    return None


def _known(claim: Claim) -> set[str]:
    """What a build would know too: the project's name, and the path of a cited file."""
    source = claim["source"]
    known = name_parts(claim["repo"].rpartition("/")[2])
    return known | {source["ref"].lower()} if source["type"] == "file" else known


if __name__ == "__main__":
    main()
