"""Whatever happens to a build, the last site, its answers and `DIR/kept/` stand."""

import json
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

import wikigen
from tests.support.repos import cli, command, environment
from tests.support.sample import PAUSE_LINE, differences, files_of, published, shop
from wikigen.model import REPAIRED
from wikigen.storage.wiki_folder import WikiFolder

QUESTION = "Why do we wait between retries?"
# The command, which kills itself just before the nth time that Python audits an event, from the switch on.
KILLED_AT = """
import os, runpy, signal, sys
wanted, left, has_begun = sys.argv.pop(1), int(sys.argv.pop(1)), False
def watch(event, arguments):
    global left, has_begun
    has_begun = has_begun or (event == "os.rename" and os.path.basename(arguments[1]) == "current")
    if has_begun and event == wanted and not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
runpy.run_module("wikigen", run_name="__main__")
"""


def pull_requests(file, commit, numbers):
    def pull(number):
        return {
            "number": number,
            "title": f"Wait longer, take {number}",
            "body": f"We wait because the provider counts {number} quick retries as abuse.",
            "url": f"https://github.com/example/shop/pull/{number}",
            "state": "MERGED",
            "mergeCommit": {"oid": commit if number == 1 else f"{number:040x}"},
        }

    file.write_text(json.dumps([pull(number) for number in numbers]))
    return file


def state(wiki):
    opened = wikigen.Wiki(wiki)
    return SimpleNamespace(
        site=files_of(wiki / "site"), answers=[opened.ask(QUESTION), opened.why(PAUSE_LINE)]
    )


def kept_threads(wiki):
    rows = set()
    for file in (wiki / "kept").glob("*.sqlite"):
        with closing(sqlite3.connect(file)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            rows.update(line for line in database.iterdump() if line.startswith('INSERT INTO "threads"'))
    return rows


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """Last night's wiki, and tonight's build, which has a new commit and new discussions."""
    folder = tmp_path_factory.mktemp("night")
    project = shop(folder / "shop")
    project.build(embedder=None, imports=[pull_requests(folder / "old.json", project.pause, [1])])
    project.commit("Add tax\n\nWe charge it because the law says so.", {"shop/tax.py": "RATE = 20\n"})
    flags = [project.path, "--import", pull_requests(folder / "new.json", project.pause, range(2, 12))]
    done = shutil.copytree(project.wiki, folder / "done")
    started = time.monotonic()
    assert cli("build", *flags, "--wiki", done).returncode == 0
    return SimpleNamespace(
        seconds=time.monotonic() - started,
        project=project,
        flags=flags,
        old=state(project.wiki),
        new=state(done),
        kept=kept_threads(project.wiki),
    )


@pytest.fixture
def wiki(night, tmp_path):
    return shutil.copytree(night.project.wiki, tmp_path / "wiki")


def assert_next_build_succeeds(night, wiki):
    done = cli("build", *night.flags, "--wiki", wiki, "--json")
    assert done.returncode == 0, done.stderr
    after = state(wiki)
    assert (differences(after.site, night.new.site), after.answers) == ([], night.new.answers)
    return json.loads(done.stdout)["warnings"]


@pytest.mark.parametrize("kills", [3, pytest.param(50, marks=pytest.mark.full)])
def test_a_build_killed_at_random_moments(night, tmp_path, kills):
    moments, interrupted = random.Random(kills), 0
    for number in range(kills):
        wiki = shutil.copytree(night.project.wiki, tmp_path / f"wiki-{number}")
        arguments = command("build", *night.flags, "--wiki", wiki)
        with subprocess.Popen(arguments, env=environment(TMPDIR=str(tmp_path))) as build:
            time.sleep(night.seconds * (number + moments.random()) / kills)
            build.kill()
        interrupted += build.returncode != 0
        after = state(wiki)
        assert after.site in (night.old.site, night.new.site)
        assert after.answers in (night.old.answers, night.new.answers)
        assert night.kept and kept_threads(wiki) >= night.kept
        assert_next_build_succeeds(night, wiki)
    assert interrupted


@pytest.mark.parametrize(
    ("event", "count", "site", "answers"),
    [
        pytest.param("os.rename", 1, "old", "old", id="before the switch"),
        pytest.param("ctypes.dlopen", 1, "old", "new", id="before the site is swapped"),
        pytest.param("ctypes.dlopen", 2, "new", "new", id="before the Markdown is swapped"),
        pytest.param("os.remove", 10, "new", "new", id="as the old site is removed", marks=pytest.mark.full),
        pytest.param(
            "shutil.rmtree", 2, "new", "new", id="before the old build is removed", marks=pytest.mark.full
        ),
    ],
)
def test_a_build_killed_at_the_switch(night, wiki, event, count, site, answers):
    arguments = [sys.executable, "-P", "-c", KILLED_AT, event, count, "build", *night.flags, "--wiki", wiki]
    killed = subprocess.run(list(map(str, arguments)), env=environment(), capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    after = state(wiki)
    assert night.old.answers != night.new.answers
    assert (after.site, after.answers) == (getattr(night, site).site, getattr(night, answers).answers)
    assert kept_threads(wiki) >= night.kept
    assert assert_next_build_succeeds(night, wiki) == []
    assert files_of(wiki / "markdown") == files_of(WikiFolder(wiki).published().markdown)
    assert len(list((wiki / "generations").iterdir())) == 1 and not (wiki / "staged").exists()


@pytest.mark.parametrize("most_bytes", [2_000, 150_000])
def test_a_build_that_runs_out_of_space(night, wiki, most_bytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    done = cli("build", *night.flags, "--wiki", wiki, preexec_fn=limit)
    assert done.returncode == 1 and "space" in done.stderr and "Traceback" not in done.stderr
    assert state(wiki) == night.old
    assert kept_threads(wiki) >= night.kept
    assert_next_build_succeeds(night, wiki)


@pytest.mark.parametrize("part", ["cache", "generations"])
def test_damaged_state_is_rebuilt_with_a_warning(night, wiki, part):
    for file in (wiki / part).rglob("*"):
        if file.is_file():
            file.write_bytes(b"damaged" * 50)
    warnings = assert_next_build_succeeds(night, wiki)
    assert warnings and all(warning.startswith(REPAIRED) for warning in warnings)


def test_a_site_that_was_moved_away_comes_back(built_shop, tmp_path):
    wiki = shutil.copytree(built_shop.wiki, tmp_path / "wiki")
    shutil.rmtree(wiki / "site")
    assert wikigen.build(built_shop.path, wiki, embedder="none")["changed"] is False
    assert published(wiki) == published(built_shop.wiki)


def test_a_second_build_at_the_same_time_is_refused(night, wiki):
    with WikiFolder(wiki).locked():
        done = cli("build", *night.flags, "--wiki", wiki)
    assert done.returncode == 1 and "Another build is running" in done.stderr
    assert state(wiki) == night.old


@pytest.mark.parametrize("marker", ["wikigen.json", "kept/format.json"])
def test_state_from_a_newer_wikigen_is_refused_untouched(night, wiki, marker):
    (wiki / marker).write_text('{"format": 99}')
    before = files_of(wiki)
    done = cli("build", *night.flags, "--wiki", wiki)
    assert done.returncode == 2 and "newer wikigen" in done.stderr
    assert files_of(wiki) == before
