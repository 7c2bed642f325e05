"""Score the reading of ADRs on labelled files, and print each miss.

    python -m benchmarks.adrs CHECKOUTS [LABELS...]

CHECKOUTS is a folder that holds each labelled repository as OWNER+NAME. All labels are model-labelled.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wikigen.config import user_settings
from wikigen.decisions.build_knowledge import find_decisions, index_repository, tie_evidence
from wikigen.git.forge import Forge
from wikigen.git.snapshot import read_snapshot
from wikigen.model.code import CodeGraph
from wikigen.model.evidence import Decision, Discussions
from wikigen.model.history import History
from wikigen.pipeline.build import open_job
from wikigen.pipeline.progress import Progress
from wikigen.sources.files import read_files
from wikigen.storage.cache import Cache

Json = dict[str, Any]

LABELS = Path(__file__).parent / "data" / "adr-labels.jsonl"
FIELDS = ("title", "status", "date", "superseded_by")


def adrs_of(checkout: Path, commit: str) -> dict[str, Decision]:
    """From the documents alone: code and history take minutes, and the labels are of what the files say."""
    settings = user_settings({"include": ["*.md", "*.mdx", "*.rst", "*.adoc", ".adr-dir"]})
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_job(str(checkout), Path(scratch) / "wiki", commit, settings, Progress()) as job,
        Cache(job.folder.cache) as cache,
    ):
        content_filter, code, forge, threads = job.content_filter, CodeGraph(), Forge(), Discussions()
        snapshot, _ = read_snapshot(job.repository, content_filter, cache)
        files, _ = read_files(snapshot, code, forge, content_filter, cache)
        repo = index_repository(snapshot, code, History(), files, {})
        found, _ = find_decisions(repo, tie_evidence(repo, files, threads, forge, cache), threads, (), cache)
    return {decision.id: decision for decision in found.decisions if decision.origin == "adr"}


def compared(row: Json, found: Decision | None) -> Iterator[tuple[str, object, object]]:
    """Each scored field, with what the label says and what was read."""
    if row.get("not_adr"):
        yield "not_adr", True, found is None
        return
    for name in FIELDS:
        if name not in row["judgement"]:
            yield name, row[name], getattr(found, name) if found else "(not listed)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("labels", type=Path, nargs="*", default=[LABELS])
    arguments = parser.parse_args()
    for labels in arguments.labels:
        rows = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]
        right, scored = Counter[str](), Counter[str]()
        for repo, commit in dict.fromkeys((row["repo"], row["commit"]) for row in rows):
            checkout = arguments.checkouts / repo.replace("/", "+")
            if not checkout.is_dir():
                parser.error(f"{checkout} is missing; clone {repo} there")
            adrs = adrs_of(checkout, commit)
            for row in (row for row in rows if (row["repo"], row["commit"]) == (repo, commit)):
                for name, wanted, found in compared(row, adrs.get(row["path"])):
                    scored[name] += 1
                    right[name] += wanted == found
                    if wanted != found:
                        print(f"MISS {repo} {row['path']} {name}: wanted {wanted!r}, read {found!r}")
        fields = "  ".join(f"{name} {right[name]}/{scored[name]}" for name in scored)
        share = right.total() / scored.total()
        print(f"{labels.name}: {right.total()}/{scored.total()} ({share:.1%})  {fields}")


if __name__ == "__main__":
    main()
