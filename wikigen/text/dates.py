"""Dates as people write them."""

import re
from datetime import date

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "jan ene gen", "feb fév fev", "mar mär", "apr avr abr", "may mai mag", "jun juin giu",
            "jul juil lug", "aug aoû aou ago", "sep set", "oct okt ott out", "nov", "dec déc dez dic",
        ),
        start=1,
    )
    for name in names.split()
}  # fmt: skip
_MAX_READ = 400
_HAS_YEAR = re.compile(r"(?:19|20)\d\d")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NAMED = r"(?P<month>[^\W\d_]{3,10})"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR} ?[-/.年년‐‑–] ?(?P<month>\d\d?) ?[-/.月월‐‑–] ?{_DAY}",
        rf"{_DAY}[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
        rf"{_DAY}[-/. ]{{1,2}}(?:of |de )?{_NAMED}[-/., ]{{1,2}}(?:de )?{_YEAR}",
        rf"\b{_NAMED}[-. ]{{1,2}}{_DAY}[-, ]{{1,3}}{_YEAR}",
        rf"{_YEAR}[-/ ]{_NAMED}[-/ ]{_DAY}",
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
    )
]


def date_in(text: str) -> str | None:
    """The first whole date, as 2024-05-01."""
    return next(iter(readings_of(text)), None)


def readings_of(text: str) -> tuple[str, ...]:
    """What the first whole date may mean, the likelier first: 03/04/2024 is in March, 03-04-2024 in April."""
    text = text[:_MAX_READ]
    if not _HAS_YEAR.search(text):
        return ()
    found = (match for form in _FORMS for match in form.finditer(text))
    return next(filter(None, map(_readings, sorted(found, key=re.Match.start))), ())


def dates_in(text: str) -> list[tuple[int, int, str]]:
    """Each whole date, with where it starts and ends. Two readings of the same words may overlap."""
    found = (match for form in _FORMS for match in form.finditer(text)) if _HAS_YEAR.search(text) else ()
    return sorted((*match.span(), readings[0]) for match in found if (readings := _readings(match)))


def without_dates(text: str) -> str:
    for form in _FORMS if _HAS_YEAR.search(text) else ():
        text = form.sub(lambda found: "" if _readings(found) else found[0], text)
    return text


def _readings(found: re.Match[str]) -> tuple[str, ...]:
    written, day = found["month"].lower(), int(found["day"])
    month = int(written) if written.isdigit() else _MONTHS.get(written[:4]) or _MONTHS.get(written[:3], 0)
    orders = [(month, day)]
    if written.isdigit() and found.start("year") > found.start("day") and ("." not in found[0] or month > 12):
        orders.insert(0 if "/" in found[0] else 1, (day, month))
    dates = (_iso(int(found["year"]), *order) for order in orders)
    return tuple(dict.fromkeys(filter(None, dates)))


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None
