import pytest

from tests.llm.support import Project
from tests.support.sample import shop


@pytest.fixture(autouse=True)
def always_plain_and_impatient(plain_and_impatient):
    """A `pytestmark` has no effect in this file."""


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    return Project(shop(tmp_path_factory.mktemp("prose") / "shop"))


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"
