"""Time, memory and disk of a build, on a real repository, multiples of one, or a made-up one.

python -m benchmarks.scaling CHECKOUT --times 1 10     (without --times, the repository as it is)
python -m benchmarks.scaling --generate 500000:30000   (a made-up repository of that many commits and files)

With --rebuild, the cold build is of the commit before the last, and a second build follows at the last.
"""

import argparse
import io
import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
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


def rows(label: str, repository: Path, wiki: Path, revisions: Sequence[str]) -> Iterator[str]:
    """One for each build. Later ones also give their share of the first's time, CPU time and disk."""
    first = None
    for revision in revisions:
        cost = measure([*WIKIGEN, "build", repository, "--rev", revision, "--wiki", wiki, "--json"])
        report, spent = json.loads(cost.output), (cost.seconds, cost.cpu_seconds, disk_megabytes(wiki))
        shares = (
            [f" ({now / then:.0%})" for now, then in zip(spent, first, strict=True)] if first else [""] * 3
        )
        time, cpu, disk = (
            f"{amount:,.0f} {unit}{share}"
            for amount, unit, share in zip(spent, ("s", "s", "MB"), shares, strict=True)
        )
        size = " | ".join(f"{report[key]:,}" for key in ("commits", "files", "pages"))
        name = "after one commit" if first else label
        yield f"| {name} | {size} | {time} | {cpu} | {cost.megabytes:,.0f} MB | {disk} |"
        first = first or spent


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
    parser.add_argument("--rebuild", action="store_true", help="also measure the rebuild after one commit")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the wiki")
    options = parser.parse_args()
    revisions = ["HEAD~1", "HEAD"] if options.rebuild else ["HEAD"]
    print(f"| repository | commits | files | pages | time | CPU | memory | disk |\n|{'---|' * 8}")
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
            for row in rows(label, repository, wiki, revisions):
                print(row, flush=True)


if __name__ == "__main__":
    main()
