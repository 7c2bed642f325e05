import pytest

from wikigen.text.bots import is_bot


@pytest.mark.parametrize("name", ["dependabot[bot]", "Weblate", "coveralls", "Release Bot", "GitHub Actions"])
def test_a_bot(name):
    assert is_bot(name)


@pytest.mark.parametrize(
    "name", ["Abbot", "Borsodi", "Locksmith", "Li-Ci", "Stale", "Bot-Ha Kim", "snyker", "bors-fan"]
)
def test_a_person(name):
    assert not is_bot(name)
