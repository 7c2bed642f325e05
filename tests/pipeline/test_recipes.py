"""The action and the recipes: linted, and their shell steps run here as a runner would run them."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from tests.support.actions import CacheService, filled, is_due
from tests.support.gitlab import GitLab
from tests.support.needs import unavailable
from tests.support.repos import ROOT, Repo, command
from tests.support.sample import ADR, PAUSE_REASON, RETRY, shop

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BASE, HEAD = (f"github.event.pull_request.{end}.sha" for end in ("base", "head"))
# The dependencies are borrowed from this environment, so that only wikigen itself is installed.
BORROWING = {"PYTHONPATH": sysconfig.get_path("purelib"), "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0"}


def test_actionlint_finds_nothing(repo):
    if not shutil.which("actionlint"):
        unavailable("actionlint is not installed")
    # It checks an action's metadata where the action is used, and steps only inside a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = (ROOT / "docs/recipes/github.yml").read_text()
    review = (ROOT / "docs/recipes/github-review.yml").read_text()
    repo.write(
        {
            "action.yml": (ROOT / "action.yml").read_text(),
            ".github/workflows/copied.yml": workflow,
            ".github/workflows/local.yml": workflow.replace("OWNER/wikigen@main", "./"),
            ".github/workflows/review.yml": review.replace("OWNER/wikigen@main", "./"),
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
    return done.stdout


def run_action(origin, machine, cache, source="", given=None, server="https://github.com", instead=None):
    """One job on a new machine, after the default checkout. Gives the job's summary.

    `instead` has, by a step's name, a function that is called with the workspace in place of the step.
    """
    work, temporary, summary = machine / "work", machine / "temp", machine / "summary.md"
    temporary.mkdir(parents=True)
    origin.git("clone", "-q", "--depth=1", origin.path.as_uri(), str(work))
    context = (
        {f"inputs.{name}": each["default"] for name, each in ACTION["inputs"].items()}
        | {
            "inputs.token": "",
            "inputs.flags": f"{source} --embedder none --config 'no such; $(file).toml'",
            "runner.temp": str(temporary),
            "steps.python.outputs.python-path": sys.executable,
            "runner.os": "Linux",
            "github.run_id": machine.name,
            "github.run_attempt": "1",
            BASE: "",
            HEAD: "",
        }
        | (given or {})
    )
    (work / "no such; $(file).toml").write_text('title = "Night shop"\n')
    event = {"pull_request": {"number": 7, "head": {"sha": context[HEAD]}}}
    (machine / "event.json").write_text(json.dumps(event))
    runner = {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_EVENT_PATH": str(machine / "event.json"),
        "GITHUB_REPOSITORY": "acme/shop",
        "GITHUB_SERVER_URL": server,
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_OUTPUT": str(machine / "output"),
        "RUNNER_OS": context["runner.os"],
        "RUNNER_TEMP": str(temporary),
    }

    for name in ("token", "hub/weights"):
        (machine / "home/.cache/huggingface" / name).parent.mkdir(parents=True, exist_ok=True)
        (machine / "home/.cache/huggingface" / name).touch()

    def run(step):
        used = step.get("uses", "").partition("@")[0]
        options = {name: filled(value, context) for name, value in step.get("with", {}).items()}
        if used == "actions/cache/restore":
            return {"cache-matched-key": cache.restore(options, machine), "cache-primary-key": options["key"]}
        (machine / "output").write_text("")
        if step.get("name") in (instead or {}):
            instead[step["name"]](work)
        elif used == "actions/cache/save":
            cache.save(options, machine)
        elif used == "actions/upload-pages-artifact":
            shutil.copytree(work / options["path"], machine / "uploaded")
        elif not used:
            variables = {name: filled(value, context) for name, value in step.get("env", {}).items()}
            shell(step["run"], filled(step.get("working-directory", work), context), runner | variables)
        return dict(line.split("=") for line in (machine / "output").read_text().split())

    summary.touch()
    failure = None
    for step in ACTION["runs"]["steps"]:
        if is_due(step, context, bool(failure)):
            try:
                context |= {f"steps.{step.get('id')}.outputs.{name}": one for name, one in run(step).items()}
                context[f"steps.{step.get('id')}.outcome"] = "success"
            except AssertionError as error:
                failure = failure or error
    if failure:
        raise failure
    return summary.read_text()


@pytest.fixture
def cache(tmp_path):
    return CacheService(tmp_path / "cache")


def cached_by_the_release(cache, wiki, machine):
    shutil.copytree(wiki, machine / "work/.wikigen")
    cache.save({"key": "wikigen:.wikigen:1-1", "path": ".wikigen ~/.cache/huggingface"}, machine)


def test_two_nights_of_the_action(tmp_path, cache):
    project = shop(tmp_path / "shop")
    first = run_action(project, tmp_path / "monday", cache)
    assert "The first build" in first and "Warnings" not in first

    record = ADR.format(
        number=3,
        title="Bill <b>monthly</b> for @everyone",
        status="Accepted",
        context="Daily bills cost too much.",
        decision="We bill once a month.",
    )
    project.commit("Record the billing period", {"docs/adr/0003-monthly.md": record})
    second = run_action(project, tmp_path / "tuesday", cache, project.path.as_uri())
    assert f"1 new commit since {project.pause[:8]}" in second
    assert "### New decisions (1)" in second and "for `@everyone`" in second and "<b>" not in second
    assert "Night shop" in (tmp_path / "tuesday/uploaded/index.html").read_text()
    assert "home/.cache/huggingface/hub/weights" in cache.files()
    assert not {"home/.cache/huggingface/token", "work/.wikigen/cache/clone"} & cache.files()


@pytest.fixture
def night(repo, tmp_path, cache):
    """Runs a job whose build only adds the night's name to `kept/`, and gives all the names there."""
    repo.commit("Start", {"a.py": "x = 1\n"})

    def run(name, **options):
        def build(work):
            for folder in ("kept", "site"):
                (work / ".wikigen" / folder).mkdir(parents=True, exist_ok=True)
            (work / ".wikigen/kept" / name).touch()
            cache.is_down = False

        instead = {"Install wikigen": id, "Build": build, "Check every link and citation": id}
        run_action(repo, tmp_path / name, cache, instead=instead, **options)
        return {file.name for file in (tmp_path / name / "work/.wikigen/kept").iterdir()}

    return run


@pytest.fixture(params=["today's action", "release 0.1"])
def monday(request, night, cache, tmp_path):
    """A first night, which left its name in the cache."""
    if request.param == "release 0.1":
        (tmp_path / "wiki/kept/monday").mkdir(parents=True)
        cached_by_the_release(cache, tmp_path / "wiki", tmp_path / "monday")
    else:
        night("monday")


def test_a_restore_that_fails_stops_the_job_and_loses_nothing(night, cache, monday):
    cache.fails_to_download = True
    with pytest.raises(AssertionError, match="could not be restored"):
        night("tuesday")
    cache.fails_to_download = False
    night("wednesday")
    assert night("thursday") == {"monday", "wednesday", "thursday"}


def test_a_cache_service_that_is_down_at_the_start_loses_nothing(night, cache, monday):
    cache.is_down = True
    assert night("tuesday") == {"tuesday"}
    assert night("wednesday") == {"monday", "wednesday"}


def test_enterprise_server_is_spared_an_upload_that_it_cannot_take(night, tmp_path):
    night("monday", server="https://github.example.com")
    night("tuesday")
    assert [path.parent.name for path in tmp_path.glob("*/uploaded")] == ["tuesday"]


@pytest.mark.parametrize("mode", ["build", "review"])
@pytest.mark.parametrize(("system", "program"), [("macOS", "bin/python"), ("Windows", "Scripts/python.exe")])
def test_the_action_on_other_runners(repo, tmp_path, cache, mode, system, program):
    """With no flags, and a Python that starts only if it is told where its library is."""
    python, log = tmp_path / "tools/bin/python", tmp_path / "log"
    python.parent.mkdir(parents=True)
    python.write_text(
        f"""#!/bin/sh
        [ "${{LD_LIBRARY_PATH%%:*}}" = "{tmp_path}/tools/lib" ] || exit 127
        echo "$*" >>"{log}"
        [ "$2" != venv ] || install -D "$0" "$3/{program}"
        """
    )
    python.chmod(0o755)
    head = repo.commit("Start", {"a.py": "x = 1\n"})
    (tmp_path / "wiki").mkdir()
    given = {"inputs.mode": mode, "inputs.flags": "", "inputs.pages": "false", BASE: head, HEAD: head}
    given |= {"runner.os": system, "steps.python.outputs.python-path": str(python)}
    (tmp_path / "wiki/current").touch()
    cached_by_the_release(cache, tmp_path / "wiki", tmp_path / "earlier")
    run_action(repo, tmp_path / "machine", cache, given=given)
    assert f"wikigen.cli.action_flags {mode}" in log.read_text()
    assert ("wikigen check" if mode == "build" else "action_comment") in log.read_text()


@pytest.fixture
def image(tmp_path):
    """The PATH of a container with Python in it."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "image"], check=True)
    return f"{tmp_path / 'image/bin'}{os.pathsep}{os.environ['PATH']}"


def test_the_gitlab_recipe(tmp_path, image):
    project = shop(tmp_path / "shop")
    job = yaml.safe_load((ROOT / "docs/recipes/gitlab.yml").read_text())["pages"]
    variables = {"PATH": image, "WIKIGEN_SOURCE": str(ROOT), "WIKIGEN_EMBEDDER": "none"}
    with GitLab() as gitlab:
        gitlab.merge_request(7, "Tidy the basket", merge_commit_sha=project.git("rev-parse", "HEAD"))
        variables |= {"CI_PROJECT_PATH": gitlab.project, "CI_SERVER_URL": gitlab.url} | gitlab.environment
        shell("\n".join(job["script"]), project.path, variables)
    assert any(
        "Tidy the basket" in page.read_text() for page in project.path.glob("public/threads/**/*.html")
    )
    assert all((project.path / path).exists() for path in job["artifacts"]["paths"])
    assert (project.path / "public/index.html").exists()


@pytest.fixture(scope="module")
def proposed(tmp_path_factory):
    """The shop and its wiki. `head` shortens the pause, and is on no branch, as a fork's commit is."""
    project = shop(tmp_path_factory.mktemp("proposed") / "shop")
    project.build()
    project.git("checkout", "-q", "--detach")
    project.head = project.commit("Hurry", {"shop/retry.py": RETRY.format(pause=0.1)})
    project.git("update-ref", "refs/pull/7/head", project.head)
    project.git("checkout", "-q", "main")
    project.base = project.commit("Say more", {"README.md": "# Shop\n\nIt takes orders.\n"})
    return project


def test_the_action_reviews_a_pull_request(proposed, github, tmp_path, cache):
    pull = github.pull(7, "Hurry", state="OPEN", headRefOid=proposed.head)
    given = {"inputs.mode": "review", "inputs.token": github.token, "inputs.flags": ""}
    given |= {BASE: proposed.base, HEAD: proposed.head}
    summary = run_action(proposed, tmp_path / "early", cache, given=given, server=github.url)
    assert "no wiki in the cache" in summary and github.queries == []

    shutil.copytree(proposed.wiki, tmp_path / "night/work/.wikigen")
    [paths] = [step["with"]["path"] for step in ACTION["runs"]["steps"] if step.get("id") == "cache"]
    saved = {"key": "wikigen-built:.wikigen:1-1", "path": filled(paths, {"inputs.wiki": ".wikigen"})}
    cache.save(saved, tmp_path / "night")
    summary = run_action(proposed, tmp_path / "later", cache, given=given, server=github.url)
    [comment] = pull["comments"]
    assert PAUSE_REASON in summary and PAUSE_REASON in comment["body"]
    assert len(cache.entries) == 1, "a review must save no cache"


@pytest.mark.parametrize(("mode", "error"), [("review", "needs a pull_request event"), ("x", "no such mode")])
def test_the_action_refuses_a_wrong_mode(proposed, tmp_path, cache, mode, error):
    with pytest.raises(AssertionError, match=error):
        run_action(proposed, tmp_path / "machine", cache, given={"inputs.mode": mode})


def test_the_gitlab_recipe_for_reviews(proposed, tmp_path, image):
    job = yaml.safe_load((ROOT / "docs/recipes/gitlab-review.yml").read_text())["wikigen-review"]
    nightly = yaml.safe_load((ROOT / "docs/recipes/gitlab.yml").read_text().replace("# - {", "- {"))["pages"]
    assert job["cache"] | {"policy": "push"} in nightly["cache"]
    work, script = tmp_path / "work", "\n".join(job["script"])
    proposed.git("clone", "-q", "--shared", ".", str(work))
    variables = {"PATH": image, "WIKIGEN_SOURCE": str(ROOT), "CI_COMMIT_SHA": proposed.head}
    variables["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = proposed.pause
    with pytest.raises(AssertionError, match="no wiki in the cache"):
        shell(script, work, variables)
    shutil.copytree(proposed.wiki, work / ".wikigen")
    shell(script, work, variables)
    assert PAUSE_REASON in (work / job["artifacts"]["paths"][0]).read_text()


@pytest.fixture
def installed(tmp_path):
    """A `wikigen` command that runs this checkout."""
    (tmp_path / "bin").mkdir()
    program = tmp_path / "bin/wikigen"
    program.write_text(f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.join(command())} "$@"\n')
    program.chmod(0o755)
    return program


def test_the_hook_tells_and_stops_no_commit(proposed, repo, tmp_path, installed):
    hooks = repo.commit(
        "Offer the hook", {".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()}
    )
    work = tmp_path / "work"
    proposed.git("clone", "-q", ".", str(work))
    config = {"repos": [{"repo": str(repo.path), "rev": hooks, "hooks": [{"id": "wikigen-review"}]}]}
    (work / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    variables = {
        "PATH": f"{installed.parent}:{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(tmp_path / "home"),
    }
    commit = "git -c user.name=Author -c user.email=author@example.com commit -qam Change 2>&1"
    install = f"{shlex.quote(sys.executable)} -m pre_commit install"
    assert "There is no wiki" in shell(f"{install}; git add -A; {commit}", work, variables)
    shutil.copytree(proposed.wiki, work / ".wikigen")
    (work / "shop/retry.py").write_text(RETRY.format(pause=0.1).lstrip())
    assert PAUSE_REASON[:50] in shell(commit, work, variables)


@pytest.mark.parametrize(
    ("history", "told"),
    [("--depth=2", "Review of HEAD"), ("--depth=1", "lacks the parent"), ("", "Review of HEAD")],
)
def test_wikigens_own_review_in_any_checkout(proposed, tmp_path, installed, history, told):
    work = Repo(tmp_path / "work")
    if history:
        work.git("fetch", "-q", history, proposed.path.as_uri(), "refs/pull/7/head")
        work.git("checkout", "-q", "FETCH_HEAD")
    else:
        work.commit("Start", {"retry.py": RETRY.format(pause=1)})
    shutil.copytree(ROOT / ".ci", work.path / ".ci")
    assert told in shell(".ci/review", work.path, {"WIKIGEN": str(installed)})
