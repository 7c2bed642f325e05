"""The times in a file that somebody's own script wrote."""

import re
from contextlib import suppress
from email.utils import parsedate_to_datetime

from wikigen.connectors.threads import moment
from wikigen.text.dates import readings_of

_CLOCK = re.compile(
    r"(?i)(?<![\d:+-])(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>:\d\d)?(?:[.,]\d+)? ?"
    r"(?P<half>[ap](?=\.?m\b))?(?:\.?m\.?)? ?(?:UTC|GMT)?(?P<offset>[+-]\d\d(?::?\d\d)?(?!\d))?"
)
_COMPACT_DAY = re.compile(r"(?:19|20)\d{6}")


def written_moment(written: str | float | None) -> float:
    """Raises `ValueError`, which names the date, unless it can mean only one day."""
    text = str(written or "").strip()
    with suppress(ValueError):
        return moment(f"{text}T00" if _COMPACT_DAY.fullmatch(text) else text)
    days = readings_of(text)
    with suppress(ValueError):
        if len(days) == 1:
            return moment(days[0] + _time_of_day(text))
        # git and `date` put the time between the day and the year.
        if not days and str((parsed := parsedate_to_datetime(text)).year) in text:
            return moment(parsed.isoformat())
    problem = f"may be {' or '.join(sorted(days))}" if len(days) > 1 else "cannot be read"
    raise ValueError(f"the date `{text[:60]}` {problem}; write it as 2024-03-31 or 2024-03-31T14:30:00Z")


def _time_of_day(text: str) -> str:
    if not (clock := _CLOCK.search(text)):
        return ""
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    return f"T{hour:02}:{clock['minute']}{clock['second'] or ''}{clock['offset'] or ''}"
