"""Time, memory and disk of a cold build, at several multiples of a repository's size.

python -m benchmarks.scaling CHECKOUT --times 1 10     (without --times, the repository as it is)
python -m benchmarks.scaling --generate 500000:30000   (a made-up repository of that many commits and files)

With --history, only that stage is run: cold at the commit before the last, and then again at the last.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.generated_history import generate
from benchmarks.measuring import WIKIGEN, disk_megabytes, git, measure


def variant(stream: bytes, name: bytes, number: int) -> Iterator[bytes]:
    """A fast-export stream moved into a folder, with every text changed so that no cache serves twice."""
    own_name, folder = b"%s%d" % (name, number), b"part%d/" % number
    source, is_blob = io.BytesIO(stream), False
    while line := source.readline():
        word, _, rest = line.partition(b" ")
        if word == b"data":
            text = source.read(int(rest)).replace(name, own_name).replace(b" the ", b" the %d " % number)
            text = text + b"\n" * number if is_blob else text.replace(b"\n", b" in part %d\n" % number, 1)
            yield b"data %d\n%s" % (len(text), text)
        elif word in (b"M", b"D"):
            *head, path = line.split(b" ", 3 if word == b"M" else 1)
            quote = b'"' if path.startswith(b'"') else b""
            yield b" ".join([*head, quote + folder + path.removeprefix(quote).replace(name, own_name)])
        elif word in (b"commit", b"reset"):
            is_blob = False
            yield b"%s refs/heads/part%d\n" % (word, number)
        else:
            is_blob = is_blob or line == b"blob\n"
            yield line


def multiply(checkout: Path, times: int, target: Path) -> None:
    """That many variants of the whole history, side by side and merged."""
    stream = subprocess.check_output(["git", "-C", checkout, "fast-export", "--reencode=yes", "HEAD"])
    name = checkout.resolve().name.rpartition("+")[2].encode()
    git(target.parent, "init", "-q", target)
    branches = [f"part{number}" for number in range(1, times + 1)]
    for number, branch in enumerate(branches, 1):
        changed = b"".join(variant(stream, name, number))
        subprocess.run(["git", "-C", target, "fast-import", "--quiet"], input=changed, check=True)
        git(target, "read-tree", f"--prefix={branch}/", f"{branch}:{branch}")
    parents = [word for branch in branches for word in ("-p", branch)]
    git(
        target,
        "update-ref",
        "HEAD",
        git(target, "commit-tree", *parents, "-m", "Join", git(target, "write-tree")),
    )
    git(target, "repack", "-adfq")  # fast-import packs loosely, which no clone does


def row(label: str, repository: Path, wiki: Path) -> str:
    cost = measure([*WIKIGEN, "build", repository, "--wiki", wiki, "--json"])
    report = json.loads(cost.output)
    size = " | ".join(f"{report[key]:,}" for key in ("commits", "files", "pages"))
    spent = f"{cost.seconds:.0f} s | {cost.megabytes:,.0f} MB | {disk_megabytes(wiki):,.0f} MB"
    return f"| {label} | {size} | {spent} |"


def history_row(label: str, repository: Path, cache: Path) -> str:
    command = [sys.executable, "-m", "benchmarks.history_stage", repository, cache]
    cold, warm = (json.loads(measure([*command, ref]).output) for ref in ("HEAD~1", "HEAD"))
    spent = " | ".join(f"{run['seconds']:.1f} s, {run['megabytes']:,.0f} MB" for run in (cold, warm))
    return f"| {label} | {warm['commits']:,} | {warm['files']:,} | {spent} |"


def commits_and_files(text: str) -> tuple[int, int]:
    commits, files = map(int, text.split(":"))
    if commits < 2 or files < 1:
        raise argparse.ArgumentTypeError("it takes two commits and one file at least")
    return commits, files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("checkout", type=Path, nargs="?", help="its folder's name should be its package's")
    source.add_argument("--generate", type=commits_and_files, nargs="+", metavar="COMMITS:FILES")
    parser.add_argument("--times", type=int, nargs="+", default=[])
    parser.add_argument("--history", action="store_true", help="the history stage alone, in CPU seconds")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the wiki")
    options = parser.parse_args()
    costs = ["cold", "after one commit"] if options.history else ["pages", "time", "memory", "disk"]
    print(f"| repository | commits | files | {' | '.join(costs)} |\n|{'---|' * (3 + len(costs))}")
    for size in options.generate or options.times or [0]:
        with tempfile.TemporaryDirectory() as scratch:
            repository, name = Path(scratch, "copies"), str(size)
            if options.generate:
                generate(*size, repository)
                label, name = "generated", f"{size[0]}-{size[1]}"
            elif size:
                multiply(options.checkout, size, repository)
                label = f"{options.checkout.name} × {size}"
            else:
                repository, label = options.checkout, options.checkout.name
            wiki = options.keep / name if options.keep else Path(scratch, "wiki")
            print((history_row if options.history else row)(label, repository, wiki), flush=True)


if __name__ == "__main__":
    main()
