"""`wikigen review` on real history, each change against a wiki from before it.

python -m benchmarks.review replay CHECKOUT... --work FOLDER [--commits 300] [--sample 100] [--seed 1]
python -m benchmarks.review reverts CHECKOUT... --work FOLDER [--most 20] [--one-wiki]
python -m benchmarks.review labels OWNER+NAME... --work FOLDER

A checkout is only read. Wikis, and the sample of reasons for a grader, go into FOLDER.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

from benchmarks.learning import LABELS, share
from benchmarks.measuring import WIKIGEN, git, measure, percentile
from wikigen.api import WikiReader
from wikigen.model import grouped
from wikigen.review import wording
from wikigen.review.report import DisturbedReason, Review
from wikigen.text.bots import is_bot

QUESTION = "Why is the configuration loaded the way it is?"
_TIMED = 5
_MOST_FILES = 20  # of a commit from which one is left out
_SHOWN_LINES = 60  # of a diff


@contextmanager
def scratch_clone(checkout: Path) -> Iterator[Path]:
    """For the commits that the benchmark makes."""
    with tempfile.TemporaryDirectory() as folder:
        git(checkout, "clone", "--quiet", "--shared", "--no-checkout", ".", folder)
        yield Path(folder)


def build(checkout: Path, wiki: Path, commit: str, embedder: str | None) -> WikiReader:
    vectors = ["--embedder", embedder] if embedder else []
    measure([*WIKIGEN, "build", checkout, "--wiki", wiki, "--rev", commit, *vectors])
    return WikiReader(wiki)


def later_commits(checkout: Path, start: str) -> list[str]:
    """People's commits that descend from `start`, without merges, the oldest first."""
    rows = git(
        checkout,
        "log",
        "--reverse",
        "--no-merges",
        "--ancestry-path",
        "--format=%H%x00%an",
        f"{start}..HEAD",
    )
    fields = (row.split("\0") for row in rows.splitlines())
    return [commit for commit, name in fields if not is_bot(name)]


def without_one_file(clone: Path, commit: str, chooser: random.Random) -> tuple[str, str, bool] | None:
    """A commit like this one that leaves a random file alone; that file; and whether the file was new."""
    fields = git(clone, "diff-tree", "-r", "-z", "--no-commit-id", "--name-status", commit).split("\0")
    changes = list(zip(fields[::2], fields[1::2], strict=False))
    if not 2 <= len(changes) <= _MOST_FILES:
        return None
    status, path = chooser.choice(changes)
    git(clone, "read-tree", commit)
    git(clone, "--literal-pathspecs", "reset", "--quiet", "--no-refresh", f"{commit}^", "--", path)
    return (
        git(clone, "commit-tree", git(clone, "write-tree", "--missing-ok"), "-p", f"{commit}^", "-m", "Part"),
        path,
        status == "A",
    )


@dataclass
class LeftOut:
    """For each commit with a file left out: whether each file that the review names is that one."""

    named: list[list[bool]] = field(default_factory=list)

    def add(self, review: Review, path: str, is_new: bool) -> None:
        folder = f"{Path(path).parent.as_posix()}/" if is_new else None
        self.named.append([one.path in (path, folder) for one in review.forgotten])

    def __str__(self) -> str:
        files, naming = [one for own in self.named for one in own], [own for own in self.named if own]
        return (
            f"files named that are the one left out: {share(sum(files), len(files))}; "
            f"reviews that name any and have it: {share(sum(map(any, naming)), len(naming))}; "
            f"left-out files that are named: {share(sum(map(any, naming)), len(self.named))}"
        )


def wiki_before(checkout: Path, options: argparse.Namespace) -> Path:
    """The wiki has at least half of the history, and is as new as the number of commits allows."""
    wiki: Path = options.work / f"replay-{checkout.name}"
    line = git(checkout, "rev-list", "--first-parent", "HEAD").split()
    starts = line[1 : len(line) // 2 + 1][::10]
    start = next((one for one in starts if len(later_commits(checkout, one)) >= options.commits), starts[-1])
    build(checkout, wiki, start, options.embedder)
    return wiki


def replay(options: argparse.Namespace) -> None:
    """The figures and the sample are of all checkouts together."""
    reviews: dict[tuple[Path, str], Review] = {}
    left_out, chooser = LeftOut(), random.Random(options.seed)
    for checkout in options.checkouts:
        wiki = options.wiki or wiki_before(checkout, options)
        reader = WikiReader(wiki)
        start = reader.store().catalog.commit
        commits = later_commits(checkout, start)[: options.commits]
        reviews |= {(checkout, commit): reader.review(commit, False, checkout) for commit in commits}
        with scratch_clone(checkout) as clone:
            for commit in commits:
                if part := without_one_file(clone, commit, chooser):
                    left_out.add(reader.review(part[0], False, clone), *part[1:])
        print(f"{checkout.name}: wiki at {start[:12]}; {len(commits)} later commits by people", flush=True)
        if not options.untimed:
            print(
                timings(
                    checkout, wiki, random.Random(options.seed).sample(commits, min(_TIMED, len(commits)))
                )
            )
    items = [review.findings for review in reviews.values()]
    reasons = [(change, reason) for change, review in reviews.items() for reason in review.reasons]
    sample = random.Random(options.seed).sample(reasons, min(options.sample, len(reasons)))
    sheet = options.work / "reasons.md"
    sheet.write_text(
        "".join(grading_sheet(number, *change, reason) for number, (change, reason) in enumerate(sample, 1))
    )
    print(f"Reasons: {len(reasons)}, in {len(dict(reasons))} commits; {len(sample)} of them are in {sheet}")
    print(f"Items: median {statistics.median(items)}, 90th percentile {percentile(items, 0.9)}")
    print(
        "Whole commits with a forgotten file:",
        share(sum(bool(one.forgotten) for one in reviews.values()), len(reviews)),
    )
    print(
        "Whole commits said to be tried before:",
        share(sum(bool(one.tried_before) for one in reviews.values()), len(reviews)),
    )
    print(f"With one file left out, {left_out}")


def labels(options: argparse.Namespace) -> None:
    """A label is of a gutter's reason on lines that a commit changed. A wiki in FOLDER is used as it is."""
    judged: list[tuple[bool, bool]] = []
    for checkout in options.checkouts:
        text = (LABELS / "review" / f"{checkout.name}.jsonl").read_text()
        rows, wiki = [json.loads(line) for line in text.splitlines()], options.work / checkout.name
        reader = WikiReader(wiki) if wiki.exists() else build(checkout, wiki, rows[0]["wiki"], "none")
        for commit, own in grouped((row["commit"], row) for row in rows).items():
            reasons = reader.review(commit, False, checkout).reasons
            judged += [(any(is_labelled(one, row) for one in reasons), row["wanted"]) for row in own]
    reported, wanted, both = (sum(map(test, judged)) for test in (itemgetter(0), itemgetter(1), all))
    print(
        f"{len(judged)} labels: reported reasons that are wanted: {share(both, reported)}; "
        f"wanted reasons that are reported: {share(both, wanted)}"
    )


def is_labelled(reason: DisturbedReason, row: dict[str, Any]) -> bool:
    """All comments of a file have one ref, so their lines tell them apart."""
    if reason.call or reason.citation.ref not in row["refs"]:
        return False
    first, last = row["lines"]
    return reason.citation.ref != reason.path or (reason.lines[0] <= last and first <= reason.lines[1])


def timings(checkout: Path, wiki: Path, commits: list[str]) -> str:
    """In turns, so that a busy machine slows both alike."""
    pairs = [
        [
            measure([*WIKIGEN, *words, "--wiki", wiki]).seconds
            for words in (["review", commit, "--repo", checkout], ["ask", QUESTION])
        ]
        for commit in commits
    ]
    review, ask = map(statistics.median, zip(*pairs, strict=True))
    return f"From a cold process, median of {len(commits)}: review {review:.2f} s, ask {ask:.2f} s"


def grading_sheet(number: int, checkout: Path, commit: str, reason: DisturbedReason) -> str:
    """The reason, and the hunks of the diff that it is about."""
    diff = subprocess.check_output(
        ["git", "-C", checkout, "show", "--format=", "-U5", commit, "--", reason.path]
    )
    hunks = []
    for hunk in re.split(r"(?m)^(?=@@ )", diff.decode(errors="replace"))[1:]:
        header, *lines = hunk.splitlines()
        first = at = int(re.findall(r"\d+", header)[0])
        shown = []
        for line in lines:
            shown += [line] if reason.lines[0] - 8 <= at <= reason.lines[1] + 8 else []
            at += not line.startswith("+")
        hunks += [f"@@ from line {max(first, reason.lines[0] - 8)}", *shown] if shown else []
    citation, text = reason.citation, "\n".join(hunks[:_SHOWN_LINES])
    return (
        f"## {number}. {commit[:10]} {git(checkout, 'log', '-1', '--format=%s', commit)}\n\n"
        f"{wording.place_of(reason)}: {wording.effect_of(reason)}\n\n"
        f"> {' '.join(citation.quote.split())}\n\n{wording.source_of(citation)}\n\n````diff\n{text}\n````\n\n"
    )


def stated_reverts(checkout: Path) -> Iterator[tuple[str, str]]:
    """By git's own wording alone: each revert and the commit that it names, the latest first."""
    known = set(git(checkout, "rev-list", "--no-merges", "--min-parents=1", "HEAD").split())
    log = git(checkout, "log", "--no-merges", "-z", "--format=%H %B", "--grep=This reverts commit")
    for entry in filter(None, log.split("\0")):
        named = re.search(r"This reverts commit ([0-9a-f]{40,64})", entry)
        if named and named[1] in known:
            yield entry.split()[0], named[1]


def applied_again(clone: Path, original: str, onto: str) -> str | None:
    """A new commit, with a message that gives nothing away. None if it conflicts or changes nothing."""
    git(clone, "read-tree", onto)
    patch = subprocess.check_output(
        ["git", "-C", clone, "diff-tree", "-p", "--binary", "--full-index", original]
    )
    applied = subprocess.run(
        ["git", "-C", clone, "apply", "--cached", "--3way"], input=patch, capture_output=True
    )
    if applied.returncode or (tree := git(clone, "write-tree", "--missing-ok")) == git(
        clone, "rev-parse", f"{onto}^{{tree}}"
    ):
        return None
    return git(clone, "commit-tree", tree, "-p", onto, "-m", "Change")


def reverts(options: argparse.Namespace) -> None:
    for checkout in options.checkouts:
        reverts_of(checkout, options)


def reverts_of(checkout: Path, options: argparse.Namespace) -> None:
    """Each is applied to its revert. The wiki is built there too, or once, at HEAD."""
    wiki, known = options.work / f"reverts-{checkout.name}", []
    shared = WikiReader(options.wiki) if options.wiki else None
    if options.one_wiki and not shared:
        shared = build(checkout, wiki, "HEAD", "none")
    before = set(git(checkout, "rev-list", shared.store().catalog.commit if shared else "HEAD").split())
    with scratch_clone(checkout) as clone:
        pairs = [
            (revert, applied_again(clone, old, revert))
            for revert, old in stated_reverts(checkout)
            if revert in before
        ]
        cases = [(revert, again) for revert, again in pairs if again][: options.most]
        for revert, again in reversed(cases):
            review = (shared or build(checkout, wiki, revert, "none")).review(again, False, clone)
            known.append(any(one.citation.ref == revert for one in review.tried_before))
            if not known[-1]:
                others = json.dumps([one.citation.ref[:10] for one in review.tried_before])
                print("Missed:", git(checkout, "log", "-1", "--format=%h %s", revert), "- cited:", others)
    print(f"Stated reverts: {len(pairs)}, of which {sum(not again for _, again in pairs)} do not apply again")
    print("Recognised, with that revert cited:", share(sum(known), len(known)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["replay", "reverts", "labels"])
    parser.add_argument("checkouts", nargs="+", type=lambda text: Path(os.path.abspath(text)))
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--wiki", type=Path, help="for one checkout, use this wiki, and build none")
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--embedder", help="`none` builds sooner, and makes `ask` quicker than it usually is")
    parser.add_argument("--untimed", action="store_true")
    parser.add_argument("--most", type=int, default=20, help="how many of the latest reverts")
    parser.add_argument("--one-wiki", action="store_true")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    {"replay": replay, "reverts": reverts, "labels": labels}[options.measure](options)


if __name__ == "__main__":
    main()
