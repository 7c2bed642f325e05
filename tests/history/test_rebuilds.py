"""A rebuild reads only new commits, and gives what a cold build gives."""

import random
import re

import pytest

from tests.history.support import edit, read
from wikigen.git.repository import Repository
from wikigen.history import lineage, patches
from wikigen.workers import WorkerLost


def test_only_the_messages_and_diffs_of_new_commits_are_asked_of_git(repo, tmp_path, monkeypatch):
    old = [repo.commit(f"Step {step}", {"a.py": f"step = {step}\n"}) for step in range(3)]
    read(repo, tmp_path / "cache")
    new = edit(repo, "New", "a.py", "2", "9")
    asked, stream = [], Repository.stream

    def watched(repository, *arguments, stdin=b""):
        # Authors are listed by every build, because their addresses may not be stored.
        lists_authors = "--format=%H%x00%aN%x00%aE%x00%an" in arguments
        if {"log", "diff-tree"} & set(arguments) and not lists_authors:
            asked.extend(stdin.decode().split())
        return stream(repository, *arguments, stdin=stdin)

    monkeypatch.setattr(Repository, "stream", watched)
    assert read(repo, tmp_path / "cache").run("a.py", "step").commits == (*old, new)
    assert set(asked) == {new}


class Team:
    """Makes random history. Every line is unique and unlike the others, so its writer is known."""

    def __init__(self, repo, seed):
        self.repo, self.random, self.count = repo, random.Random(seed), 0
        self.commit({name: self.lines(12) for name in ("a.py", "b.py", "hidden/c.py")})

    def lines(self, count):
        words = ("".join(self.random.choices("bcdfghjklm", k=16)) for _ in range(count))
        return "".join(f"{word}{self.count}\n" for word in words)

    def commit(self, files):
        self.repo.commit(str(self.count), files)
        self.count += 1

    def files(self):
        return {name: (self.repo.path / name).read_text() for name in self.repo.git("ls-files").split()}

    def change(self):
        files = self.files()
        name, other = self.random.sample(sorted(files), 2)
        lines = files[name].splitlines(keepends=True)
        at = self.random.randint(0, len(lines))
        before, block, after = "".join(lines[:at]), "".join(lines[at : at + 2]), "".join(lines[at + 2 :])
        choices = [
            {name: before + self.lines(2) + block + after},
            {name: before + after},
            {name: before + after, other: files[other] + block},
            {name: None, f"file{self.count}.py": files[name]},
            {f"file{self.count}.py": self.lines(6)} | ({name: None} if len(files) > 3 else {}),
        ]
        self.commit(self.random.choice(choices))

    def merge(self):
        self.repo.git("checkout", "-q", "-B", "side")
        self.change()
        self.repo.git("checkout", "-q", "main")
        self.change()
        try:
            self.repo.merge("side", "Merge")
        except AssertionError:  # a conflict, resolved by keeping both sides
            present = [name for name in self.repo.git("ls-files").split() if (self.repo.path / name).exists()]
            texts = {name: (self.repo.path / name).read_text() for name in present}
            self.repo.commit("Merge", {name: re.sub(r"(?m)^[<=>].*\n", "", t) for name, t in texts.items()})

    def force_push(self):
        if self.repo.git("rev-list", "--count", "HEAD") != "1":
            self.repo.git("reset", "-q", "--hard", "HEAD~1")
        self.change()


@pytest.mark.parametrize("seed", range(4))
def test_random_histories(repo, tmp_path, seed):
    team = Team(repo, seed)
    for turn in range(8):
        for _ in range(2):
            team.random.choice([team.change, team.merge, team.force_push])()
        content_filter = {"exclude": ["hidden/"]} if turn in (3, 4) else {}
        found = read(repo, tmp_path / "cache", **content_filter)
        assert repr(found) == repr(read(repo, **content_filter))
    for path, file in found.snapshot.files.items():
        for line in set(file.text.split()):
            if file.text.count(line) == 1:
                assert found.past(path, line) == [line[16:]]


@pytest.mark.parametrize("seed", range(2))
def test_long_lines_that_move_come_back_and_are_repeated(repo, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(lineage, "_RECENT_VERSIONS", 1)
    chance = random.Random(seed)
    lines = ["".join(chance.choices("bcdfghjklm", k=40)) + "\n" for _ in range(12)]
    for turn in range(14):
        names = chance.sample(["a.py", "b.py", "c.py"], 2)
        repo.commit(str(turn), {name: "".join(chance.sample(lines, 4)) for name in names})
        if turn % 2:
            found = read(repo, tmp_path / "cache")
            assert repr(found) == repr(read(repo))
    assert any(len(run.commits) > 1 for runs in found.history.lineage.values() for run in runs)


def test_diffs_that_workers_read_give_the_same_history_even_if_a_worker_is_lost(repo, monkeypatch):
    team = Team(repo, 0)
    for _ in range(3):
        team.merge()
    repo.commit("Name it", {"last.py": "see = 'hidden/c.py'\n"})
    alone = read(repo, exclude=["hidden/"])
    results, map_in_workers = [], patches.map_in_workers

    def losing_the_first(function, jobs):
        results.extend(map_in_workers(function, jobs))
        return [WorkerLost("a worker process crashed"), *results[1:]]

    monkeypatch.setattr(patches, "map_in_workers", losing_the_first)
    monkeypatch.setattr(patches, "core_count", lambda: 4)
    monkeypatch.setattr(patches, "_FEWEST_FOR_WORKERS", 1)
    monkeypatch.setattr(patches, "_COMMITS_PER_JOB", 2)
    assert repr(read(repo, exclude=["hidden/"])) == repr(alone)
    assert len(results) > 1 and all(isinstance(result, list) for result in results)
