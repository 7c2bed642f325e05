import time
from types import SimpleNamespace

import pytest

from wikigen.connectors import forge_client


@pytest.fixture
def waits(monkeypatch):
    """The seconds that a forge's client slept, without the sleeping."""
    slept = []
    monkeypatch.setattr(forge_client, "time", SimpleNamespace(sleep=slept.append, time=time.time))
    return slept
