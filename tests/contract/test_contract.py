"""What a release offered to programs may only grow. The lists beside this file are never changed."""

from pathlib import Path

from tests.support.contract import facts


def test_all_that_was_released_is_still_offered(tmp_path):
    released = {
        line for file in Path(__file__).parent.glob("*.txt") for line in file.read_text().splitlines()
    }
    assert released
    assert sorted(released.difference(facts(tmp_path))) == []
