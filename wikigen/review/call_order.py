"""Calls that stay in their block and change places. Unlike other moves, that changes what the code does."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from wikigen.model import grouped

_CALL = re.compile(rb"(?![@#/*])[^(]*\w[!?]?\(.*\);?")
_ASSIGNMENT = re.compile(rb"[^(]*=")
_DECLARES_TYPE = re.compile(rb"\b(?:class|interface|struct|trait|enum)\b")

Call = tuple[bytes, bytes]  # the line that opens its block, and its own


def reordered_calls(old: list[bytes], new: list[bytes]) -> set[int]:
    """The numbers of the old lines. A call that stands twice in a block cannot be followed."""
    before, after = _single_calls(old), _single_calls(new)
    found: set[int] = set()
    for calls in grouped((call[0], call) for call in before if call in after).values():
        places = [after[call] for call in calls]
        latest, earliest = accumulate(places, max), reversed(list(accumulate(reversed(places), min)))
        # A call is in order if none that was above it is now below, and none that was below is now above.
        found.update(
            before[call] for call, *ends in zip(calls, latest, earliest, strict=True) if ends[0] != ends[1]
        )
    return found


def _single_calls(lines: list[bytes]) -> dict[Call, int]:
    calls = list(_calls(lines))
    times = Counter(call for call, _ in calls)
    return {call: number for call, number in calls if times[call] == 1}


def _calls(lines: list[bytes]) -> Iterator[tuple[Call, int]]:
    """A block is known by all the lines that it is indented under. Constants and fields have no order."""
    above: list[tuple[int, bytes]] = []
    for number, line in enumerate(lines, 1):
        if (text := line.strip()) and text != b"{":
            indent = len(line) - len(line.lstrip())
            while above and above[-1][0] >= indent:
                above.pop()
            in_type = bool(above and _DECLARES_TYPE.search(above[-1][1]))
            is_constant = not above and _ASSIGNMENT.match(text)
            if _CALL.fullmatch(text) and not (in_type or is_constant or text.startswith((b"def ", b"func "))):
                yield (b"\n".join(opener for _, opener in above), text), number
            above.append((indent, text))
