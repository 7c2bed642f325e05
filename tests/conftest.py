import os

import pytest

from tests.support.github import GitHub
from tests.support.keeping import Keeper
from tests.support.repos import Repo
from tests.support.sample import shop
from tests.support.webshop import webshop

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
_PERSONAL = ("WIKIGEN_", "GITHUB_", "GH_", "GITLAB_", "NEO4J_", "OPENAI_", "ANTHROPIC_", "OLLAMA_")


def pytest_configure():
    """No test may reach a real service with the settings or keys of whoever runs it."""
    for name in [name for name in os.environ if name.startswith(_PERSONAL)]:
        del os.environ[name]


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "project")


@pytest.fixture(scope="session")
def built_shop(tmp_path_factory):
    """The sample project with its wiki, for tests that change neither."""
    project = shop(tmp_path_factory.mktemp("built") / "shop")
    project.opened = project.build()
    return project


@pytest.fixture(scope="session")
def built_webshop(tmp_path_factory):
    project = webshop(tmp_path_factory.mktemp("built") / "webshop")
    project.opened = project.build()
    return project


@pytest.fixture(scope="session")
def guarded_shop(tmp_path_factory):
    """The shop's wiki, beside things that no tool may show: each holds the word "unmentionable"."""
    folder = tmp_path_factory.mktemp("agent")
    repo = shop(folder / "shop")
    (folder / "outside.txt").write_text("unmentionable, outside the repository")
    (repo.path / "link.txt").symlink_to(folder / "outside.txt")
    repo.commit(
        "Add settings", {"private/plan.py": "unmentionable = 1\n", "settings.cfg": f"token = {SECRET}\n"}
    )
    repo.write({"untracked.txt": "unmentionable", "shop/main.py": "unmentionable = 2\n"})
    repo.build(exclude=["private/"])
    repo.secret = SECRET
    repo.out_of_reach = [
        "private/plan.py", "untracked.txt", "link.txt", "../outside.txt", ".git/config",
        str(folder / "outside.txt"),
    ]  # fmt: skip
    return repo


@pytest.fixture
def plain_and_impatient(monkeypatch):
    """A model's sentences are checked without entailment, and a failed call is retried at once."""
    monkeypatch.setattr("wikigen.llm.verify.entailment.is_installed", lambda: False)
    monkeypatch.setattr("wikigen.llm.providers.caller.FIRST_PAUSE", 0.001)


@pytest.fixture
def github(monkeypatch):
    with GitHub() as server:
        monkeypatch.setenv("GITHUB_TOKEN", server.token)
        yield server


@pytest.fixture
def keeper(repo):
    repo.commit("Start", {"README.md": "A shop.\n"})
    return Keeper(repo)
