"""The tokens that a repository's prose costs: cold, after a commit that changes one function, and unchanged.

    python -m benchmarks.tokens CHECKOUT [--function PATH::NAME]

The model is a script on loopback, and the counts are the server's. It is costlier than a good model: it
invents a sentence in every draft, so some are tried twice, and it words a page anew whenever its prompt
differs.
"""

import argparse
import ast
import random
import re
import tempfile
from pathlib import Path
from typing import Any

import wikigen
from benchmarks.measuring import git
from tests.support.models import Call, ScriptedModel, sentences
from wikigen.llm.providers.messages import count_tokens

INVENTION = "It was rewritten because a security audit by the payments team found it too slow."
WORDS_IN_A_SENTENCE = 28


def restless(call: Call) -> dict[str, Any] | None:
    if call.is_second_look or call.is_outline or call.is_doubt:
        return None
    chance = random.Random(call.prompt)
    count = int(asked[1]) if (asked := re.search(r"in up to (\d+) sentences", call.prompt)) else 4
    said = []
    for number, (_, text) in chance.choices(list(call.evidence.items()), k=1 if call.is_retry else count):
        words = max(re.split(r"(?<=[.!?])\s", text), key=len).split()
        start = chance.randrange(max(len(words) - WORDS_IN_A_SENTENCE, 1))
        said.append((" ".join(words[start : start + WORDS_IN_A_SENTENCE]), number))
    return sentences(*said, *([] if call.is_retry else [(INVENTION, 1)]))


def change_a_function(clone: Path, function: str | None) -> str:
    """By default, the first documented method of the longest Python module outside the tests."""
    paths = [path for path in git(clone, "ls-files", "*.py").splitlines() if "test" not in path]
    path, _, name = (function or max(paths, key=lambda path: (clone / path).stat().st_size)).partition("::")
    text = (clone / path).read_text()
    found = next(
        node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef)
        and (node.name == name if name else 0 < len(ast.get_docstring(node) or "") < 400 and node.col_offset)
    )
    lines, last = text.split("\n"), found.body[-1]
    lines.insert(last.lineno - 1, " " * last.col_offset + 'assert self is not None, "called too early"')
    (clone / path).write_text("\n".join(lines))
    git(clone, "commit", "-qam", f"Fail early in {found.name}\n\nThis is because a late error hid the cause.")
    return f"{path}::{found.name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--function", help="the Python function to change")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, ScriptedModel(restless, count_tokens) as model:
        clone, wiki = Path(scratch) / options.checkout.resolve().name, Path(scratch) / "wiki"
        git(Path(scratch), "clone", "-q", options.checkout.resolve(), clone)

        def build(step: str, cold: int = 0, dry_run: bool = False) -> int:
            model.calls.clear()
            figures = wikigen.build(clone, wiki, dry_run=dry_run, embedder="none", **model.settings())["llm"]
            calls, tokens = (
                (figures["calls"], figures["tokens"]) if dry_run else (len(model.calls), model.tokens)
            )
            share = f"{tokens / cold:7.1%}" if cold else ""
            print(f"{step:28}{calls:6,} calls{tokens:11,} tokens{share}", flush=True)
            return int(tokens)

        build("foreseen by --dry-run", dry_run=True)
        cold = build("cold")
        print(f"changing {change_a_function(clone, options.function)}")
        build("after that commit", cold)
        build("with nothing changed", cold)


if __name__ == "__main__":
    main()
