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
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
# In seconds, this is 1973. A smaller number is a year, a spreadsheet's count of days, or something else.
_LEAST_SECONDS = 100_000_000
_FINER_THAN_MILLISECONDS = 10**14


def written_moment(written: str | float | None) -> float:
    """Raises `ValueError`, which names the date, unless it can mean only one day."""
    text = " ".join(str(written or "").split())
    with suppress(ValueError):
        return _from_digits(text) if _NUMBER.fullmatch(text) else moment(text)
    days = readings_of(text)
    with suppress(ValueError):
        # Mail names its zone, and git and `date` put the time between the day and the year.
        parsed = parsedate_to_datetime(text)
        if str(parsed.year) in text and (parsed.tzinfo or not days):
            return moment(parsed.isoformat())
    with suppress(ValueError):
        if len(days) == 1:
            return moment(days[0] + _time_of_day(text))
    problem = f"may be {' or '.join(sorted(days))}" if len(days) > 1 else "cannot be read"
    raise ValueError(f"the date `{text[:60]}` {problem}; write it as 2024-03-31 or 2024-03-31T14:30:00Z")


def _from_digits(text: str) -> float:
    if compact := _COMPACT.fullmatch(text.removesuffix(".0")):
        return moment(f"{compact[1]}T{compact[2] or '00'}")
    number = float(text)
    if 0 < number < _LEAST_SECONDS:
        raise ValueError(text)
    for _ in ("nanoseconds", "microseconds"):
        number /= 1000 if number > _FINER_THAN_MILLISECONDS else 1
    return moment(number)


def _time_of_day(text: str) -> str:
    if not (clock := _CLOCK.search(text)):
        return ""
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    return f"T{hour:02}:{clock['minute']}{clock['second'] or ''}{clock['offset'] or ''}"
