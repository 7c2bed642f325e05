"""Lines of one version of a file, found in another."""

import random

import pytest

from wikigen.history.line_mapping import LineMapping, MappedLine
from wikigen.text.redaction import redact

PAY = """\
import time


def charge(card, amount):
    time.sleep(2)
    return gateway.submit(card, amount, retries=3)


def refund(card, amount):
    return ledger.reverse(card.last_payment)
"""


def origins(old: str, new: str) -> list[str]:
    """For each new line, the old one and how it changed."""
    mapping = LineMapping(old, new, "pay.py")
    found = map(mapping.to_old, range(1, mapping.new_length + 1))
    return [f"{each.line} {each.change}" if each else "new" for each in found]


def test_lines_below_an_insertion_are_the_same_lines():
    mapping = LineMapping(PAY, "import os\n" + PAY)
    assert (mapping.to_new(5), mapping.to_old(6)) == (MappedLine(6, "same"), MappedLine(5, "same"))
    assert mapping.to_old(1) is None


def test_a_removed_line_and_one_past_the_end_have_no_counterpart():
    mapping = LineMapping(PAY, PAY.replace("    time.sleep(2)\n", ""))
    assert [mapping.to_new(line) for line in (5, 6, 11)] == [None, MappedLine(5, "same"), None]


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("    time.sleep(5)", "edited"),
        ("    # time.sleep(2)", "edited"),
        ("    #time.sleep(2)", "edited"),
        ("\ttime.sleep( 2 )", "moved"),
    ],
)
def test_an_edit_is_told_from_a_new_layout(line, change):
    assert origins(PAY, PAY.replace("    time.sleep(2)", line))[4] == f"5 {change}"


def test_functions_that_swap_places_are_followed():
    head, charge, refund = PAY.strip().split("\n\n\n")
    found = origins(PAY, f"{head}\n\n\n{refund}\n\n\n{charge}\n")
    assert found[3:5] + found[7:] == ["9 moved", "10 moved", "4 same", "5 same", "6 same"]


def test_a_line_that_is_wrapped_or_joined_is_followed_both_ways():
    wrapped = PAY.replace(
        "submit(card, amount, retries=3)", "submit(\n        card, amount,\n        retries=3)"
    )
    assert origins(PAY, wrapped)[5:8] == ["6 moved"] * 3
    joined = LineMapping(wrapped, PAY)
    assert [joined.to_new(line) for line in (6, 7, 8)] == [MappedLine(6, "moved")] * 3
    assert joined.to_old(6) == MappedLine(6, "moved")


def test_line_endings_and_a_byte_order_mark_change_nothing():
    assert origins(PAY, "\ufeff" + PAY.replace("\n", "\r\n").rstrip()) == [f"{n} same" for n in range(1, 11)]


def test_only_a_line_feed_ends_a_line():
    assert origins("a = 1\n\f\nb = '\u2028'\n", "a = 1\n\f\nb = '\u2028'\n") == ["1 same", "2 same", "3 same"]


def test_a_redacted_line_is_the_same_as_the_line_on_disk():
    on_disk = 'AUTHOR = "ann@shop.io"\nPASSWORD = "' + "x9Fq" * 5 + '"\nLIMIT = 3\n'
    stored = redact(on_disk, "pay.py")
    assert stored.count("[redacted]") == 2
    assert origins(stored, "import os\n" + on_disk) == ["new", "1 same", "2 same", "3 same"]
    assert origins(stored, on_disk.replace("PASSWORD", "OLD_PASSWORD"))[1] == "2 edited"


def test_a_line_that_is_all_redacted_is_known_only_by_its_place():
    stored = "KEY = '''\n[redacted]\n[redacted]\n'''\n"
    assert origins(stored, "KEY = '''\nabc\ndef\n'''\n") == ["1 same", "2 same", "3 same", "4 same"]
    assert origins(stored, "KEY = '''\nabc\n'''\n") == ["1 same", "new", "4 same"]


def test_an_empty_side():
    assert origins("", "a = 1\n") == ["new"]
    assert LineMapping(PAY, "").to_new(1) is None


def test_a_line_called_the_same_has_the_same_text_whatever_the_edits():
    chance = random.Random(1)
    for _ in range(200):
        old, new = (chance.choices(PAY.splitlines(), k=chance.randrange(30)) for _ in range(2))
        mapping = LineMapping("\n".join([*old, ""]), "\n".join([*new, ""]))
        for number, line in enumerate(new, 1):
            if (found := mapping.to_old(number)) and found.change == "same":
                assert old[found.line - 1] == line


@pytest.mark.parametrize("values", [150, 1_000_000])
def test_a_long_file_with_edits_all_over_it(values):
    chance = random.Random(1)
    old = [f"x = {chance.randrange(values)}" for _ in range(30_000)]
    new = ["import os", *(line if number % 50 else f"{line} + y" for number, line in enumerate(old, 1))]
    expected = [f"{number} {'same' if number % 50 else 'edited'}" for number in range(1, 30_001)]
    assert origins("\n".join(old), "\n".join(new)) == ["new", *expected]
