import pytest

from tests.sources.threads.support import Shop


@pytest.fixture
def shop(repo):
    return Shop(repo)
