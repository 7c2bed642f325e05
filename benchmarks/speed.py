"""wikigen beside repowise, as whole processes in one run.

python -m benchmarks.speed CHECKOUT --peer PATH/TO/bin/repowise
"""

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.measuring import WIKIGEN, Cost, git, measure

STEPS = ("cold build", "rebuild with nothing changed", "rebuild after one commit", "ask from a cold process")
QUESTION = "Why is the configuration loaded the way it is?"
NEW_FUNCTION = '\n\ndef _is_blank(text):\n    """Whether it is white space."""\n    return not text.strip()\n'
PEER_INIT = "init --yes --no-prose --no-editor-setup --no-hook --no-claude-md --no-agents --no-codex"
PEER_QUIET = ("DO_NOT_TRACK", "REPOWISE_TELEMETRY_DISABLED", "REPOWISE_OFFLINE", "REPOWISE_SKIP_EDITOR_SETUP")


def commit_a_function(clone: Path) -> None:
    """To the Python file that has changed most often, which many pages speak of."""
    present = set(git(clone, "ls-files", "*.py").splitlines())
    changed = git(clone, "log", "-500", "--format=", "--name-only").splitlines()
    busiest = statistics.mode(path for path in changed if path in present)
    with (clone / busiest).open("a") as file:
        file.write(NEW_FUNCTION)
    git(
        clone,
        "commit",
        "-qam",
        "Add a test for blank text\n\nIt is shared because callers disagreed on tabs.",
    )


def ours(clone: Path) -> list[Cost]:
    build = [*WIKIGEN, "build", "--json"]
    cold = measure(build, clone)
    if warnings := json.loads(cold.output)["warnings"]:
        print("Warnings, which may mean that the vectors are off:", *warnings, sep="\n  ", file=sys.stderr)
    unchanged = measure(build, clone)
    commit_a_function(clone)
    return [cold, unchanged, measure(build, clone), measure([*WIKIGEN, "ask", QUESTION], clone)]


def theirs(clone: Path, peer: Path) -> list[Cost]:
    (home := clone.parent / "home").mkdir()
    variables = dict.fromkeys(PEER_QUIET, "1") | {"HOME": str(home)}
    cold = measure([peer, *PEER_INIT.split()], clone, variables)
    unchanged = measure([peer, "update"], clone, variables)
    commit_a_function(clone)
    later = (["update"], ["ask", QUESTION])
    return [cold, unchanged, *(measure([peer, *words], clone, variables) for words in later)]


def on_a_clone(checkout: Path, run: Callable[[Path], list[Cost]]) -> list[Cost]:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        git(checkout, "clone", "-q", "-c", "advice.detachedHead=false", ".", clone)
        return run(clone)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--peer", type=Path, help="repowise 0.59.0, in an environment of its own")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    tools: dict[str, Callable[[Path], list[Cost]]] = {"wikigen": ours}
    if options.peer:
        tools["repowise"] = lambda clone: theirs(clone, options.peer.absolute())
    rounds = [[on_a_clone(options.checkout, run) for run in tools.values()] for _ in range(options.rounds)]

    headings = [f"median of {options.rounds}", *tools, *(["share"] if options.peer else [])]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for step, name in enumerate(STEPS):
        costs = [[each[tool][step] for each in rounds] for tool in range(len(tools))]
        seconds = [statistics.median(cost.seconds for cost in of_tool) for of_tool in costs]
        memory = [statistics.median(cost.megabytes for cost in of_tool) for of_tool in costs]
        cells = [f"{time:.1f} s, {held:,.0f} MB" for time, held in zip(seconds, memory, strict=True)]
        share = [f"{seconds[0] / seconds[1]:.2f}"] if options.peer else []
        print(f"| {' | '.join([name, *cells, *share])} |")


if __name__ == "__main__":
    main()
