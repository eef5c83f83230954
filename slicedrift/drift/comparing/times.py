"""Dates and times as people type them, and whether two of them are the same."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
_OPTIONAL_CLOCK = rf"(?:[T ,]+{_CLOCK} ?(?P<zone>Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
_SPELLINGS = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)" + _OPTIONAL_CLOCK,
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})" + _OPTIONAL_CLOCK,
    _CLOCK,
)
_DATE_WITH_YEAR_LAST = re.compile(r"(\d\d?|[a-z]{3,9})[-/., ]{1,2}(\d\d?|[a-z]{3,9})[-/., ]{1,2}(\d{4})", re.ASCII)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Time(NamedTuple):
    """A date, a time of day or both, as precise as it was written."""

    parts: tuple[int, ...]
    """In UTC, from the year (or the hour, for a time of day) down to the last part that was given."""
    has_date: bool

    @property
    def time_of_day(self) -> tuple[int, ...]:
        return self.parts[3:] if self.has_date else self.parts


@lru_cache(maxsize=4096)
def as_time(text: str) -> Time | None:
    if not text[:1].isdigit() or text.isdigit():
        return None
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling, text, re.ASCII | re.IGNORECASE):
            return _time_from(match.groupdict(default=""))
    return None


def _time_from(written: dict[str, str]) -> Time | None:
    clock = [int(written[name]) for name in ("hour", "minute", "second") if written[name]]
    fraction = [int(digit) for digit in written["fraction"][:9]]
    if "year" not in written:
        return Time((*clock, *fraction), has_date=False)
    date = [int(written[name]) for name in ("year", "month", "day")]
    try:
        in_utc = datetime(*date, *clock) - _offset(written["zone"])  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        return None
    given_parts = in_utc.timetuple()[: len(date) + len(clock)]
    return Time((*given_parts, *fraction), has_date=True)


def _offset(zone: str) -> timedelta:
    digits = re.sub(r"\D", "", zone)
    offset = timedelta(hours=int(digits[:2] or 0), minutes=int(digits[2:] or 0))
    return -offset if zone.startswith("-") else offset


def is_same_moment(example: str, tested: str) -> bool:
    """Compares to the coarser precision. Both texts are in lower case."""
    time = as_time(tested)
    return time is not None and any(_is_same_time(reading, time) for reading in _readings(example))


def _is_same_time(first: Time, second: Time) -> bool:
    if first.has_date == second.has_date:
        compared = list(zip(first.parts, second.parts, strict=False))
    else:
        compared = list(zip(first.time_of_day, second.time_of_day, strict=False))
    return bool(compared) and all(first_part == second_part for first_part, second_part in compared)


def _readings(example: str) -> list[Time]:
    """What an example may mean. `01/02/2026` does not say which part is the month."""
    if time := as_time(example):
        return [time]
    date = _DATE_WITH_YEAR_LAST.match(example)
    if date is None:
        return []
    first, second, year = date.groups()
    clock = example[date.end() :]
    readings = []
    for day, month in ((first, second), (second, first)):
        if time := as_time(f"{year}-{_month_number(month)}-{day}{clock}"):
            readings.append(time)
    return readings


def _month_number(month: str) -> str:
    if month[:3] in _MONTHS:
        return str(_MONTHS.index(month[:3]) + 1)
    return month
