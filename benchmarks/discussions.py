"""What discussions cost: GitHub's points, processor time and memory.

    python -m benchmarks.discussions [--threads 5000] [--messages 500000] [--only github|slack]

The repository, its threads and the Slack export are generated. GitHub is the tests' loopback server, which
counts points by GitHub's documented formula. Each figure is of a whole `wikigen build --embedder none`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.support.exports import slack_files, slack_message
from tests.support.github import GitHub, comment, inline
from tests.support.repos import Repo, command, environment

_FILES, _FUNCTIONS, _CHANNELS = 100, 10, 50
_WORDS = """request cache timeout worker queue retry client server session token header buffer stream config
    deploy release schema index batch limit socket thread parser handler route error value default the a of
    to in is was we it that when with for not and""".split()


class Writer:
    def __init__(self) -> None:
        self.random = random.Random(0)

    def text(self, sentences: int) -> str:
        """One sentence in eight gives a reason."""
        written = []
        for _ in range(sentences):
            words = self.random.choices(_WORDS, k=self.random.randint(6, 18))
            words.insert(4, "because" if self.random.random() < 1 / 8 else "and")
            written.append(" ".join(words).capitalize() + ".")
        return " ".join(written)

    def comments(self, mean: float) -> list[dict[str, object]]:
        """Most threads are short, and one in 500 needs a second page."""
        count = 130 if self.random.random() < 1 / 500 else int(self.random.expovariate(1 / (mean + 0.5)))
        people = [self.random.randrange(200) for _ in range(count)]
        return [comment(self.text(self.random.randint(1, 5)), f"user{n}", n < 40) for n in people]


def place_of(number: int) -> tuple[int, int]:
    return number % _FILES, number // _FILES % _FUNCTIONS


def make_repository(folder: Path, pulls: int) -> tuple[Repo, list[str]]:
    """Each pull request was squashed into a commit that changes one line."""
    repo, stream = Repo(folder), []
    values = [[0] * _FUNCTIONS for _ in range(_FILES)]
    for number in range(pulls + 1):
        file, function = place_of(number)
        values[file][function] = number
        message = f"Tweak (#{number})" if number else "Start"
        stream.append(f"commit refs/heads/main\ncommitter A <> {1_600_000_000 + number * 3600} +0000\n")
        stream.append(f"data {len(message)}\n{message}\n")
        for index in [file] if number else range(_FILES):
            code = "".join(
                f"def step_{index}_{n}():\n    return {v}\n\n\n" for n, v in enumerate(values[index])
            )
            stream.append(f"M 644 inline shop/part_{index}.py\ndata {len(code)}\n{code}\n")
    repo.git("fast-import", "--quiet", stdin="".join(stream).encode())
    repo.git("remote", "add", "origin", "https://forge.example/acme/shop")
    return repo, repo.git("rev-list", "--reverse", "main").split()[1:]


def fill(github: GitHub, commits: list[str], writer: Writer) -> None:
    for number, commit in enumerate(commits, 1):
        issue, (file, function) = len(commits) + number, place_of(number)
        path, line = f"shop/part_{file}.py", 4 * function + 2
        hunk = f"@@ -{line - 1},2 +{line - 1},2 @@\n def step_{file}_{function}():\n+    return {number}"
        reviews = [inline(path, line, hunk, first, *writer.comments(0.5)) for first in writer.comments(1.5)]
        github.issue(
            issue, writer.text(1), writer.text(6), f"user{number % 200}", comments=writer.comments(4)
        )
        github.pull(
            number, writer.text(1), f"{writer.text(5)}\n\nResolves #{issue}", f"user{number % 40}",
            merge=commit, commits=[("0" * 40, "Tweak")] * 3, files=[path], closes=[issue],
            comments=writer.comments(3), reviews=writer.comments(1), reviewThreads=reviews,
        )  # fmt: skip


def write_slack(path: Path, messages: int, writer: Writer) -> None:
    """Threads of three messages, over two years. One thread in a hundred names a function."""
    names, each = [f"channel-{index}" for index in range(_CHANNELS)], messages // _CHANNELS
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in slack_files({name: [] for name in names}).items():
            archive.writestr(name, json.dumps(content))
        for name in names:
            step, said = 2 * 365 * 86400 // each, []
            for index in range(each):
                text = writer.text(writer.random.randint(1, 3))
                if index % 300 == 0:
                    text += " See `step_{}_{}`.".format(*place_of(writer.random.randrange(1000)))
                blocks = [{"type": "rich_text", "elements": [{"type": "text", "text": text}]}]
                said.append(slack_message(index * step, text, thread=index // 3 * 3 * step, blocks=blocks))
            for file, content in slack_files({name: said}).items():
                if "/" in file:
                    archive.writestr(file, json.dumps(content, indent=4))


# A child's peak memory starts at its parent's, so the build is started by a small process of its own.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))
"""


def measure(label: str, repo: Repo, wiki: Path, *flags: object, github: GitHub | None = None) -> None:
    points, queries = (github.points, len(github.queries)) if github else (0, 0)
    build = command("build", repo.path, "--wiki", wiki, "--embedder", "none", *flags)
    variables = environment(**github.environment if github else {})
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, *build], env=variables, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    seconds, megabytes = map(float, done.stdout.split())
    cost = f"{github.points - points:5} points {len(github.queries) - queries:5} queries" if github else ""
    print(f"{label:44}{seconds:6.1f} CPU s {megabytes:5.0f} MB {cost}", flush=True)
    for line in done.stderr.splitlines():
        if line.startswith("Warning"):
            print(f"  {line}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--threads", type=int, default=5000, help="pull requests, and as many issues")
    parser.add_argument("--messages", type=int, default=500_000, help="in the Slack export")
    parser.add_argument("--only", choices=["github", "slack"])
    parser.add_argument("--folder", type=Path, help="a new folder to work in and leave behind")
    options = parser.parse_args()
    for name in ("GITHUB_TOKEN", "GH_TOKEN"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        repo, commits = make_repository(folder / "shop", options.threads)
        measure("No discussions", repo, folder / "plain")
        if options.only != "slack":
            with GitHub() as github:
                fill(github, commits, Writer())
                arguments = (repo, folder / "github", *github.flags)
                measure(f"First sync of 2 × {options.threads:,} threads", *arguments, github=github)
                measure("Nothing new", *arguments, github=github)
                for number in range(1, min(options.threads, 20) + 1):
                    github.threads[number]["comments"].append(comment("It came back because of the cache."))
                    github.touch(number)
                measure("20 threads changed", *arguments, github=github)
        if options.only != "github":
            write_slack(folder / "slack.zip", options.messages, Writer())
            arguments = (repo, folder / "slack")
            measure(
                f"Import of {options.messages:,} Slack messages", *arguments, "--import", folder / "slack.zip"
            )
            repo.git("update-ref", "HEAD", repo.git("commit-tree", "-p", "HEAD", "-m", "More", "HEAD^{tree}"))
            measure("The next commit", *arguments)


if __name__ == "__main__":
    main()
