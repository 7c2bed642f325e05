import pytest

from wikigen.answer.moved_lines import Fingerprints, Stamp

BEFORE = "def a():\n    return None\n\n\ndef b():\n    work()\n    return None\n"
NEW = "def c():\n    return None\n\n\n"


@pytest.mark.parametrize(
    ("lines", "after", "expected"),
    [
        ((6, 6), NEW + BEFORE, (10, 10)),
        ((7, 7), NEW + BEFORE, (11, 11)),
        ((2, 2), NEW + BEFORE, (6, 6)),
        ((5, 7), BEFORE.replace("b():\n", "b():\n    more()\n"), (5, 8)),
        ((5, 7), "class B:\n" + BEFORE.replace("\n", "\r\n\t"), (6, 8)),
        ((6, 6), BEFORE.replace("work", "rest"), None),
        ((2, 2), BEFORE.partition("\n\n\n")[2], None),
        ((6, 6), "work()\n" + BEFORE, None),
        ((5, 7), BEFORE.replace("b():\n", "b():\n" + "    more()\n" * 40), None),
    ],
    ids=["moved", "twin", "other twin", "grown", "indented", "edited", "twin left", "copied", "torn apart"],
)
def test_lines_are_followed_or_given_up(lines, after, expected):
    stamp = Stamp.parse(Fingerprints(BEFORE).stamp("0123abcd", lines))
    assert Fingerprints(after).follow(stamp, lines) == expected


def test_a_stamp_that_is_in_somebody_s_link_keeps_its_meaning():
    assert Fingerprints(BEFORE).stamp("0123abcd", (5, 7)) == "0123abcd.5-7.0779c3ee0.1d51e65fd"
