import pytest

from tests.llm.support import Project
from tests.support.sample import shop
from wikigen.llm.providers import caller
from wikigen.llm.verify import entailment


@pytest.fixture(autouse=True)
def plain_and_impatient(monkeypatch):
    monkeypatch.setattr(entailment, "is_installed", lambda: False)
    monkeypatch.setattr(caller, "FIRST_PAUSE", 0.001)


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return Project(shop(tmp_path_factory.mktemp("prose") / "shop"))


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"
