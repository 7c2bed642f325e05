"""Git as its next major version will be set up, SHA-256 ids, and a locale that knows only ASCII."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.needs import unavailable
from tests.support.repos import ROOT, Repo, cli, corpus_of, environment
from wikigen.answer.times import times_in
from wikigen.sources.threads.noise import says_something

NEXT_DEFAULTS = "[init]\ndefaultRefFormat = reftable\n[safe]\nbareRepository = explicit\n"
REASON = (
    "Back off between retries\n\nWe wait instead of retrying at once, because the provider bans fast clients."
)


def history(repo, folder="shop"):
    repo.commit("Add retries", {f"{folder}/retry.py": "def retry(call):\n    return call()\n"})
    body = "import time\n\n\ndef retry(call):\n    time.sleep(2)\n    return call()\n"
    repo.commit(REASON, {f"{folder}/retry.py": body})
    return repo


def changed_methods(repo):
    [decision] = repo.corpus().knowledge.decisions
    assert repo.warnings == []
    return decision.changed_methods


@pytest.fixture
def next_git(tmp_path, monkeypatch):
    """A real git with reftable, whose defaults hold even where the user's settings are shut out."""
    git = shutil.which("git", path=f"{ROOT / '.cache/git/bin'}{os.pathsep}{os.environ['PATH']}")
    version = re.findall(r"\d+", subprocess.check_output([git, "--version"], text=True))
    if tuple(map(int, version[:2])) < (2, 48):
        unavailable("this test needs git 2.48 or later, on the PATH or in .cache/git")
    (tmp_path / "defaults").write_text(NEXT_DEFAULTS)
    wrapper = tmp_path / "bin/git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nGIT_CONFIG_GLOBAL="{tmp_path}/defaults" exec "{git}" "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")


def test_the_next_defaults_of_git(next_git, tmp_path):
    repo = history(Repo(tmp_path / "shop"))
    assert (repo.path / ".git/reftable").is_dir()
    repo.git("tag", "v1")
    repo.git("clone", "-q", "--bare", ".", "../bare.git")
    assert changed_methods(repo) == ("retry",)

    head = repo.git("rev-parse", "HEAD")
    assert corpus_of(tmp_path / "bare.git", tmp_path / "of-bare")[0].snapshot.commit == head
    for _ in ("cloned", "fetched"):
        corpus, warnings = corpus_of(repo.path.as_uri(), tmp_path / "of-url")
        assert (corpus.snapshot.commit, warnings) == (head, [])
        head = repo.commit("Add a note", {"note.txt": head})


def test_changed_methods_of_a_sha256_repository(tmp_path):
    repo = Repo(tmp_path / "shop")
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "-q", "--object-format=sha256")
    assert changed_methods(history(repo)) == ("retry",)


def test_a_whole_sha256_id_in_a_message_is_a_link(repo):
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "-q", "--object-format=sha256")
    first = repo.commit("Start", {"pay.py": "def charge():\n    pass\n"})
    repo.commit(f"Charge\n\nThis fills in what {first} left.", {"pay.py": "def charge():\n    pay()\n"})
    repo.build(embedder="none")
    pages = "".join(page.read_text("utf-8") for page in repo.wiki.rglob("*.html"))
    assert f"<code>{first}</code></a>" in pages


def test_folders_that_are_not_ascii_under_a_strict_c_locale(tmp_path):
    repo = history(Repo(tmp_path / "café"), folder="größe")
    strict = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*arguments):
        done = cli(*arguments, "--wiki", repo.wiki, env=strict, cwd=repo.path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert json.loads(run("build", repo.path, "--embedder", "none", "--json"))["warnings"] == []
    assert "café" in (repo.wiki / "site/index.html").read_text()
    assert "provider bans" in run("why", "größe/retry.py:5")
    run("check")
    program = "import sys, wikigen; wikigen.build(*sys.argv[1:], embedder='none')"
    subprocess.run(
        [sys.executable, "-c", program, repo.path, tmp_path / "é"], env=environment(**strict), check=True
    )


def test_a_whole_sha256_id_is_a_commit_in_questions_and_no_word_in_threads():
    commit = "3f" * 32
    assert [time.kind for time in times_in(f"What changed since {commit}?")] == ["commit"]
    assert not says_something(f"Done in {commit}")
