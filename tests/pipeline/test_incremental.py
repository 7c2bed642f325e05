"""Given the same `DIR/kept/`, an incremental site is byte for byte the cold one."""

import contextlib
import json
import random
import shutil
from datetime import timedelta

import pytest

import wikigen
from tests.history.support import clone
from tests.support.repos import cli
from tests.support.sample import PAUSE_LINE, differences, files_of, published, shop

WORDS = ["basket", "ledger", "invoice", "coupon", "parcel", "stock", "courier", "receipt"]
SETTINGS = [{"title": "Other"}, {"exclude": ["shop/main.py"]}, {"include": ["shop/"]}, {"path": "shop"}]


class Life:
    """What happens to a repository between two nights."""

    def __init__(self, project, seed):
        self.project, self.random, self.settings = project, random.Random(seed), {}

    def edit(self):
        path, name = self._module(), self._name()
        lines = (self.project.path / path).read_text().split("\n\n\n")
        comment = f"# Kept small because the {self._name()} is slow."
        added = f"def {name}():\n    {comment}\n    return charge({len(lines)})"
        lines.insert(self.random.randint(1, len(lines)), added)
        self._commit(f"Add {name}", {path: "\n\n\n".join(lines).encode()})

    def add(self):
        name = self._name()
        source = f"from shop.checkout import charge\n\n\ndef {name}():\n    return charge(1)\n"
        self._commit(f"Bring in the {name}", {f"shop/{self.random.choice(WORDS)}/{name}.py": source})

    def rename(self):
        path = self._module()
        self.project.git("mv", path, f"shop/{self._name()}.py")
        self._commit(f"Rename {path}", {})

    def delete(self):
        path = self._module()
        self._commit(f"Remove {path}", {path: None})

    def merge(self):
        branch = self._name()
        self.project.git("checkout", "-q", "-b", branch)
        self.edit()
        self.project.git("checkout", "-q", "main")
        self.add()
        self.project.merge(branch, f"Merge pull request #7 from {branch}\n\nNeeded because orders got lost.")

    def merge_old_branch(self):
        branch = self._name()
        self.project.git("checkout", "-q", "-b", branch, self.project.pause)
        self.project.clock -= timedelta(days=100)
        self.edit()
        self.project.clock += timedelta(days=100)
        self.project.git("checkout", "-q", "main")
        # Where the file has since been changed or deleted, the branch's version resolves the conflict.
        with contextlib.suppress(AssertionError):
            self.project.git("merge", "--no-ff", "--no-commit", "-X", "theirs", branch)
        merge = self.project.commit(f"Merge branch '{branch}'")
        assert self.project.git("rev-parse", f"{merge}^2") == self.project.git("rev-parse", branch)

    def ignore_commit(self):
        last = self.project.git(
            "log", "--format=%H", "-1", "--no-merges", "--diff-filter=M", "HEAD", "--", "shop"
        )
        self._commit("Pass over a commit in blame", {".git-blame-ignore-revs": f"{last}\n"})

    def force_push(self):
        self.project.git("reset", "-q", "--hard", "HEAD~1")
        self.edit()

    def revert(self):
        self.edit()
        self.project.git("revert", "--no-edit", "HEAD")

    def release(self):
        self.project.git("tag", f"v1.{self.random.randrange(1000)}")

    def change_mailmap(self):
        self._commit("Name an author", {".mailmap": f"{self._name()} <author.one@example.com>\n"})

    def change_settings(self):
        self.settings = self.random.choice([other for other in [*SETTINGS, {}] if other != self.settings])

    def _module(self):
        return self.random.choice(self.project.git("ls-files", "shop/*.py").split())

    def _name(self):
        return f"{self.random.choice(WORDS)}_{self.random.randrange(10_000)}"

    def _commit(self, subject, files):
        reason = f"\n\nWe do this because the {self._name()} would otherwise be counted twice."
        author = self.random.choice(["Author One", "Author Two"])
        self.project.commit(subject + self.random.choice(["", reason]), files, author=author)


EVENTS = [name for name in vars(Life) if not name.startswith("_")]


def thread_about(commit, folder):
    pull = {
        "number": 31,
        "title": "Wait longer",
        "body": "We wait because the provider counts quick retries as abuse.",
        "url": "https://github.com/example/shop/pull/31",
        "state": "MERGED",
        "mergeCommit": {"oid": commit},
    }
    (folder / "pulls.json").write_text(json.dumps([pull]))
    return folder / "pulls.json"


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in (2, 3))])
def test_an_incremental_site_is_the_cold_one(tmp_path, seed):
    project = shop(tmp_path / "shop")
    project.build(imports=[thread_about(project.pause, tmp_path)])
    life = Life(project, seed)
    for number, event in enumerate(life.random.sample(EVENTS, len(EVENTS))):
        getattr(life, event)()
        warm, cold = project.build(**life.settings), tmp_path / f"cold-{number}"
        shutil.copytree(project.wiki / "kept", cold / "kept")
        report = wikigen.build(project.path, cold, embedder="none", **life.settings)
        assert differences(published(project.wiki), published(cold)) == [], event
        assert (project.report, warm.export()) == (report, wikigen.Wiki(cold).export()), event


def test_the_site_of_a_deepened_clone_is_the_cold_one(tmp_path):
    project = shop(tmp_path / "shop")
    Life(project, 1).edit()
    shallow, warm, cold = clone(project, "--depth", "2"), tmp_path / "warm", tmp_path / "cold"
    before = wikigen.build(shallow, warm, embedder="none")
    project.git("-C", str(shallow), "fetch", "-q", "--unshallow")
    reports = [wikigen.build(shallow, wiki, embedder="none") for wiki in (warm, cold)]
    assert reports[0] == reports[1] and reports[0]["commits"] > before["commits"]
    assert differences(published(warm), published(cold)) == []


def test_the_site_does_not_depend_on_the_process_or_the_place(tmp_path):
    sites = []
    for seed, zone in (("1", "UTC"), ("2", "Asia/Tokyo")):
        project = shop(tmp_path / f"machine {seed}" / "shop")
        life = Life(project, 1)
        for event in (life.merge, life.edit, life.rename, life.revert):
            event()
        flags = ("--wiki", project.wiki, "--embedder", "none")
        assert cli("build", project.path, *flags, env={"PYTHONHASHSEED": seed, "TZ": zone}).returncode == 0
        sites.append(published(project.wiki))
    assert differences(*sites) == []


def test_a_cache_restored_elsewhere_is_used(tmp_path):
    first, second = shop(tmp_path / "here" / "shop"), shop(tmp_path / "there" / "shop")
    first.build(embedder=None)
    assert [path for path, data in files_of(first.wiki).items() if str(tmp_path).encode() in data] == []
    shutil.copytree(first.wiki, second.wiki)
    shutil.rmtree(tmp_path / "here")
    second.build(embedder=None)
    assert (second.report["changed"], second.report["warnings"]) == (False, [])
    second.commit("Add tax", {"shop/tax.py": "RATE = 20\n"})
    assert second.build(embedder=None).why(PAUSE_LINE)["citations"][0]["ref"] == second.pause
    assert second.report["warnings"] == []


def test_old_generations_and_dead_cache_entries_are_cleared(tmp_path):
    project = shop(tmp_path / "shop")
    project.commit("Add a draft", {"shop/draft.py": "def quokka_draft():\n    pass\n"})
    project.build()
    assert any(b"quokka" in data for data in files_of(project.wiki / "cache").values())
    project.git("reset", "-q", "--hard", "HEAD~1")
    for number in range(2):
        project.commit("Count on", {"shop/count.py": f"COUNT = {number}\n"})
        project.build()
    assert len(list((project.wiki / "generations").iterdir())) == 1
    assert [path for path, data in files_of(project.wiki).items() if b"quokka" in data] == []
