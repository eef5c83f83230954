"""Whether an example that a person typed on the board is the value that a test uses."""

import json
import math
import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from slicedrift.core.values import Value

_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{1,30})?|\.\d{1,30})([eE][+-]?\d{1,2})?", re.ASCII)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", re.ASCII)
_BOOLEANS = ("true", "false", "yes", "no", "1", "0")
_WITH_UNIT = re.compile(r"(?:[$€£¥]|usd|eur|gbp|chf)? ?(-?\d[\d.,]*) ?(?:[$€£¥%]|[a-z]{1,10})?")
_WORD_GAP = re.compile(r"(?<=[^\W\d_])[ _-](?=[^\W\d_])")
_REMARK = re.compile(r"\s\([^()]*\)$")
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
_ZONED = rf"(?:[T ,]+{_CLOCK} ?(?P<zone>Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
_TIMES = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)" + _ZONED,
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})" + _ZONED,
    _CLOCK,
)
_TYPED_DATE = re.compile(r"(\d\d?|[a-z]{3,9})[-/., ]{1,2}(\d\d?|[a-z]{3,9})[-/., ]{1,2}(\d{4})", re.ASCII)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Time(NamedTuple):
    parts: tuple[int, ...]
    """In UTC, from the year (or the hour, for a time of day) down to the last part that was given."""
    has_date: bool


@lru_cache(maxsize=4096)
def as_time(text: str) -> Time | None:
    if not text[:1].isdigit() or text.isdigit():
        return None
    match = next(filter(None, (re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE) for pattern in _TIMES)), None)
    if match is None:
        return None
    given = match.groupdict()
    clock = [int(given[name]) for name in ("hour", "minute", "second") if given[name]]
    fraction = [int(digit) for digit in (given["fraction"] or "")[:9]]
    if "year" not in given:
        return Time((*clock, *fraction), False)
    try:
        moment = datetime(*(int(given[name]) for name in ("year", "month", "day")), *clock)  # type: ignore[arg-type]
        moment -= _offset(given["zone"])
    except (ValueError, OverflowError):
        return None
    return Time((*moment.timetuple()[: 3 + len(clock)], *fraction), True)


def _offset(zone: str | None) -> timedelta:
    digits = re.sub(r"\D", "", zone or "")
    offset = timedelta(hours=int(digits[:2] or 0), minutes=int(digits[2:] or 0))
    return -offset if zone and zone[0] == "-" else offset


def _readings(text: str) -> list[Time]:
    """What an example in lower case may mean. `01/02/2026` does not say which part is the month."""
    if time := as_time(text):
        return [time]
    if (match := _TYPED_DATE.match(text)) is None:
        return []
    first, second = (str(_MONTHS.index(part[:3]) + 1) if part[:3] in _MONTHS else part for part in match.group(1, 2))
    orders = [(first, second)] * (not match[1].isalpha()) + [(second, first)] * (not match[2].isalpha())
    spelled = (f"{match[3]}-{month}-{day}{text[match.end() :]}" for day, month in orders)
    return list(filter(None, map(as_time, spelled)))


def is_time(value: Value) -> bool:
    return isinstance(value, str) and as_time(value.strip()) is not None


def _same_time(first: Time, second: Time) -> bool:
    left, right = first.parts, second.parts
    if first.has_date != second.has_date:
        left, right = left[3 * first.has_date :], right[3 * second.has_date :]
    return bool(left and right) and all(a == b for a, b in zip(left, right, strict=False))


def _as_number(value: Value) -> float | None:
    if type(value) is int or type(value) is float:
        return value
    if isinstance(value, str) and _NUMBER.fullmatch(text := value.strip()):
        return int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", "."))
    return None


def is_number_or_boolean(value: Value) -> bool:
    """Also where it is written as text."""
    return _as_number(value) is not None or (not isinstance(value, list | dict) and plain_text(value) in _BOOLEANS[:2])


def plain_text(value: Value) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    return " ".join((text if text.isascii() else normalize("NFC", text)).casefold().split())


def rough_key(value: Value) -> object:
    """Equal for most values that are loosely the same."""
    if (number := _as_number(value)) is not None:
        return number
    text = plain_text(value)
    return time.parts[: 3 if time.has_date else 2] if (time := as_time(text)) else text


def is_same_plain_value(design: Value, test: Value) -> bool:
    if design == test and type(design) is type(test):
        return True
    left, right = plain_text(design), plain_text(test)
    if _WORD_GAP.sub("", left) == _WORD_GAP.sub("", right):  # `In Progress` is `IN_PROGRESS`
        return True
    if _is_same_number(design, test) or _is_same_boolean(left, right) or _is_same_moment(left, right):
        return True
    bare = _without_remark_and_quotes(left)
    return isinstance(design, str) and len(left) - 200 < len(bare) < len(left) and is_same_plain_value(bare, test)


def _is_same_number(design: Value, test: Value) -> bool:
    number = _as_number(test)
    if number is None:
        return False
    if isinstance(test, str):
        has_leading_zero = any(re.match(r"0\d", plain_text(side)) for side in (design, test))  # as in a postcode
        return not has_leading_zero and _is_close(_as_number(design), number)
    return any(_is_close(reading, number) for reading in _numbers_in(design))


def _numbers_in(design: Value) -> list[float | None]:
    """What an example may mean, such as `1,200`, `$9.50` or `3 days`."""
    with_unit = _WITH_UNIT.fullmatch(plain_text(design))
    if with_unit is None:
        return [_as_number(design)]
    digits = with_unit[1]
    return [_as_number(digits), _as_number(digits.replace(",", "")) if _GROUPED.fullmatch(digits) else None]


def _is_close(first: float | None, second: float) -> bool:
    if first is None:
        return False
    is_exact = (type(first) is int and type(second) is int) or max(abs(first), abs(second)) > 1e300
    if is_exact:
        return first == second
    # One side may be rounded, as on a board or by `toBeCloseTo`. Below two decimals, that would hide a wrong amount.
    decimals = min(len(repr(float(number)).partition(".")[2]) for number in (first, second))
    return math.isclose(first, second) or (decimals >= 2 and round(first, decimals) == round(second, decimals))


def _is_same_boolean(left: str, right: str) -> bool:
    """SQLite stores a boolean as 1 or 0, and people type `yes`."""
    if left not in _BOOLEANS or right not in _BOOLEANS or {left, right}.isdisjoint(_BOOLEANS[:2]):
        return False
    return _BOOLEANS.index(left) % 2 == _BOOLEANS.index(right) % 2


def _is_same_moment(left: str, right: str) -> bool:
    later = as_time(right)
    return later is not None and any(_same_time(earlier, later) for earlier in _readings(left))


def _without_remark_and_quotes(example: str) -> str:
    bare = _REMARK.sub("", example)  # as in `DRAFT (default)`
    is_quoted = len(bare) > 1 and bare[0] == bare[-1] and bare[0] in "'\""
    return bare[1:-1] if is_quoted else bare


def as_structure(design: Value, wanted: type) -> Value:
    """A list or object that the design holds as text: JSON, or for a list also `a, b`."""
    if isinstance(design, str) and len(design) < 100_000:
        try:
            parsed: Value = json.loads(design)
            if isinstance(parsed, list | dict):
                design = parsed
        except (ValueError, RecursionError):
            pass
    if wanted is list and isinstance(design, str):
        return [item.strip() for item in design.strip().removeprefix("[").removesuffix("]").split(",")]
    return [design] if wanted is list and not isinstance(design, list) else design
