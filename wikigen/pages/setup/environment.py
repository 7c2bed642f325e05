"""The steps that Python's guides take for granted, and without which their commands fail."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wikigen.pages.setup.shell import Shell
from wikigen.pages.setup.steps import SetupStep

_NEW = "python3 -m venv .venv\n. .venv/bin/activate"
_ENTERS = {
    "uv sync": ". .venv/bin/activate",
    "uv venv": ". .venv/bin/activate",
    "poetry install": '. "$(poetry env info --path)/bin/activate"',
    "pipenv install": '. "$(pipenv --venv)/bin/activate"',
}
_MAKES_ONE = re.compile(r"(?:-m venv|virtualenv \S|mkvirtualenv|conda (?:env )?create|uv venv)")
_ENTERS_ONE = re.compile(r"/activate\b|\b(?:poetry|pipenv|hatch) shell|\bconda activate|\bworkon ")
_BARE = re.compile(r"(?m)^[\s$>@-]*(?:\w+=\S* +)*(?:py[.]?test|tox|nox|python3?|flask|\./manage\.py)\b")
_PIP = re.compile(r"(?m)^[\s$>@-]*(?:(?:python3? -m )?pip3?|uv pip) install")
_TEST_TOOL = re.compile(r"(?m)^[\s$>]*(?:python3? -m )?(tox|nox|pytest)\b")
_DECLARES = re.compile(r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile)$|requirements.*\.(?:txt|in)$")


def with_environment(shell: Shell, install: list[SetupStep], later: Sequence[SetupStep]) -> list[SetupStep]:
    """The steps that install, with those added that make a virtual environment and put the tools in it."""
    steps = list(install)
    given = "\n".join(step.typed for step in install)
    first = next((step for step in install if _PIP.search(_with_recipes(shell, step))), None)
    if first and not _MAKES_ONE.search(re.sub("#.*", "", given)) and not any(map(given.count, _ENTERS)):
        # The environment is made in the clone, so a block that begins by cloning is parted.
        at = steps.index(first)
        line = next((one.line for one in first.commands if one.purpose not in ("clone", "git")), 0)
        *cloning, rest = first.split(line) if first.does("clone") and line else (first,)
        steps[at : at + 1] = [*cloning, _assumed(rest, _NEW), rest]
    elif not _ENTERS_ONE.search(given) and any(_BARE.search(_with_recipes(shell, step)) for step in later):
        entering = [(step, _ENTERS[tool]) for step in install for tool in _ENTERS if tool in step.typed]
        steps += [_assumed(*pair) for pair in entering[:1]]
    everything = "\n".join(step.typed for step in (*steps, *later))
    declared = "\n".join(file.text for path, file in shell.files.items() if _DECLARES.search(path))
    for step in later if _ENTERS_ONE.search(everything) else ():
        for tool in _TEST_TOOL.findall(step.typed)[:1]:
            is_declared = re.search(rf"(?m)(?:^\s*|[\[,=] ?)[\"']?{tool}(?![.\]:])\b", declared)
            if not is_declared and not re.search(rf"install .*\b{tool}\b", everything):
                pip = "uv pip" if re.search(r"\buv (?:sync|venv)", given) else "pip"
                return [*steps, _assumed(step, f"{pip} install {tool}")]
    return steps


def _with_recipes(shell: Shell, step: SetupStep) -> str:
    """What is typed, and what the targets that it names run in turn."""
    recipes = {one.command: one for found in shell.recipes.values() for one in found if one.runner == "make"}
    named = [recipes[one.words] for one in shell.commands(step.typed) if one.words in recipes]
    needed = [name for one in named for name in one.text.partition("\n")[0].partition(":")[2].split()]
    named += [recipes[f"make {name}"] for name in needed if f"make {name}" in recipes]
    return "\n".join([step.typed, *(one.text for one in named)])


def _assumed(step: SetupStep, command: str) -> SetupStep:
    passage = replace(step.passage, text=step.passage.text.strip().partition("\n")[0])
    return SetupStep(passage, "taken for granted here", derived=command)
