"""The action and the recipes: linted, and their shell steps run here as a runner would run them."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from tests.support.needs import unavailable
from tests.support.repos import ROOT
from tests.support.sample import ADR, shop

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
# The dependencies are borrowed from this environment, so that only wikigen itself is installed.
BORROWING = {"PYTHONPATH": sysconfig.get_path("purelib"), "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0"}


def test_actionlint_finds_nothing(repo):
    if not shutil.which("actionlint"):
        unavailable("actionlint is not installed")
    # It checks an action's metadata where the action is used, and steps only inside a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = (ROOT / "docs/recipes/github.yml").read_text()
    repo.write(
        {
            "action.yml": (ROOT / "action.yml").read_text(),
            ".github/workflows/copied.yml": workflow,
            ".github/workflows/local.yml": workflow.replace("OWNER/wikigen@main", "./"),
            ".github/workflows/steps.yml": yaml.safe_dump(
                {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
            ),
        }
    )
    done = subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def shell(script, folder, variables):
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | BORROWING | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def run_action(origin, machine, cache, source=""):
    """One night on a new machine, after the default checkout. Gives the job's summary."""
    work, temporary, summary = machine / "work", machine / "temp", machine / "summary.md"
    temporary.mkdir(parents=True)
    origin.git("clone", "-q", "--depth=1", origin.path.as_uri(), str(work))
    context = {f"inputs.{name}": given["default"] for name, given in ACTION["inputs"].items()} | {
        "inputs.token": "",
        "inputs.flags": f"{source} --embedder none --config 'no such; $(file).toml'",
        "runner.temp": str(temporary),
        "steps.python.outputs.python-path": sys.executable,
    }
    (work / "no such; $(file).toml").write_text('title = "Night shop"\n')
    runner = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_SERVER_URL": "https://github.com",
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(temporary),
    }

    def filled(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)

    for step in ACTION["runs"]["steps"]:
        used = step.get("uses", "").partition("@")[0]
        path = work / filled(step.get("with", {}).get("path", "")).partition("\n")[0]
        if used == "actions/cache/restore" and cache.exists():
            shutil.move(cache, path)
        elif used == "actions/cache/save":
            assert not (path / "cache/clone").exists()
            shutil.copytree(path, cache)
        elif used == "actions/upload-pages-artifact":
            assert "Night shop" in (path / "index.html").read_text()
        elif not used:
            variables = {name: filled(value) for name, value in step.get("env", {}).items()}
            shell(step["run"], filled(step.get("working-directory", str(work))), runner | variables)
    return summary.read_text()


def test_two_nights_of_the_action(tmp_path):
    project = shop(tmp_path / "shop")
    first = run_action(project, tmp_path / "monday", tmp_path / "cache")
    assert "The first build" in first and "Warnings" not in first

    record = ADR.format(
        number=3,
        title="Bill <b>monthly</b> for @everyone",
        status="Accepted",
        context="Daily bills cost too much.",
        decision="We bill once a month.",
    )
    project.commit("Record the billing period", {"docs/adr/0003-monthly.md": record})
    second = run_action(project, tmp_path / "tuesday", tmp_path / "cache", project.path.as_uri())
    assert f"1 new commit since {project.pause[:8]}" in second
    assert "### New decisions (1)" in second and r"for \@everyone" in second and "<b>" not in second


@pytest.fixture
def image(tmp_path):
    """The PATH of a container with Python in it."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "image"], check=True)
    return f"{tmp_path / 'image/bin'}{os.pathsep}{os.environ['PATH']}"


def test_the_gitlab_recipe(tmp_path, image):
    project = shop(tmp_path / "shop")
    job = yaml.safe_load((ROOT / "docs/recipes/gitlab.yml").read_text())["pages"]
    variables = {"PATH": image, "WIKIGEN_SOURCE": str(ROOT), "WIKIGEN_EMBEDDER": "none"}
    shell("\n".join(job["script"]), project.path, variables)
    assert all((project.path / path).exists() for path in job["artifacts"]["paths"])
    assert (project.path / "public/index.html").exists()
