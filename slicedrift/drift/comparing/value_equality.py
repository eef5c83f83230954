"""Whether an example that a person typed on the board is the value that a test uses."""

import json
import math
import re
from unicodedata import normalize

from slicedrift.core.values import Value
from slicedrift.drift.comparing.times import as_time, is_same_moment

_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{1,30})?|\.\d{1,30})([eE][+-]?\d{1,2})?", re.ASCII)
_WITH_THOUSANDS_COMMAS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", re.ASCII)
_WITH_THOUSANDS_DOTS = re.compile(r"-?[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})", re.ASCII)
_BOOLEAN_WORDS = ("true", "false")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WITH_UNIT = r"(?:[$€£¥]|usd|eur|gbp|chf)? ?(-?\d(?:[\d.,]|[ '’](?=\d{3}\b))*) ?(?:[$€£¥%]|[a-z]{1,10})?"
_WORD_GAP = re.compile(r"(?<=[^\W\d_])[ _-](?=[^\W\d_])")
_REMARK = r"\s\([^()]*\)$"
_MAX_REMARK_LENGTH = 200
_MAX_JSON_TEXT_LENGTH = 100_000


def is_same_plain_value(design: Value, test: Value) -> bool:
    if design == test and type(design) is type(test):
        return True
    designed = _plain_text(design)
    tested = _plain_text(test)
    if _WORD_GAP.sub("", designed) == _WORD_GAP.sub("", tested):  # `In Progress` is `IN_PROGRESS`
        return True
    if _is_same_number(design, test) or _is_same_boolean(designed, tested) or is_same_moment(designed, tested):
        return True
    bare = _without_remark_and_quotes(designed)
    removed = len(designed) - len(bare)
    return isinstance(design, str) and 0 < removed < _MAX_REMARK_LENGTH and is_same_plain_value(bare, test)


def rough_key(value: Value) -> object:
    """Equal for most values that are loosely the same."""
    number = _as_number(value)
    if number is not None:
        return number
    text = _plain_text(value)
    time = as_time(text)
    if time is None:
        return text
    if time.has_date:
        return time.parts[:3]  # the day
    return time.parts[:2]  # the minute


def is_time(value: Value) -> bool:
    return isinstance(value, str) and as_time(value.strip()) is not None


def is_number_or_boolean(value: Value) -> bool:
    """Also where it is written as text."""
    if isinstance(value, list | dict):
        return False
    return _as_number(value) is not None or _plain_text(value) in _BOOLEAN_WORDS


def _plain_text(value: Value) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    return " ".join(normalize("NFC", text).casefold().split())


def _as_number(value: Value) -> float | None:
    if type(value) is int or type(value) is float:
        return value
    if not isinstance(value, str):
        return None
    text = value.strip()
    if not _NUMBER.fullmatch(text):
        return None
    if text.lstrip("+-").isdigit():
        return int(text)
    return float(text.replace(",", "."))


def _is_same_number(design: Value, test: Value) -> bool:
    number = _as_number(test)
    if number is None:
        return False
    if not isinstance(test, str):
        return any(_is_close(reading, number) for reading in _numbers_in(design))
    if _has_leading_zero(design) or _has_leading_zero(test):  # as in a postcode
        return False
    return _is_close(_as_number(design), number)


def _has_leading_zero(value: Value) -> bool:
    return re.match(r"0\d", _plain_text(value)) is not None


def _numbers_in(design: Value) -> list[float | None]:
    """What an example may mean, such as `1,200`, `$9.50` or `3 days`."""
    with_unit = re.fullmatch(_WITH_UNIT, _plain_text(design))
    if with_unit is None:
        return [_as_number(design)]
    digits = re.sub("[ '’]", "", with_unit[1])
    if _WITH_THOUSANDS_DOTS.fullmatch(digits):
        return [_as_number(digits.replace(".", ""))]
    if _WITH_THOUSANDS_COMMAS.fullmatch(digits):
        return [_as_number(digits), _as_number(digits.replace(",", ""))]
    return [_as_number(digits)]


def _is_close(first: float | None, second: float) -> bool:
    if first is None:
        return False
    is_exact = (type(first) is int and type(second) is int) or max(abs(first), abs(second)) > 1e300
    if is_exact:
        return first == second
    # One side may be rounded, as on a board or by `toBeCloseTo`. Below two decimals, that would hide a wrong amount.
    decimals = min(_decimals(first), _decimals(second))
    return math.isclose(first, second) or (decimals >= 2 and round(first, decimals) == round(second, decimals))


def _decimals(number: float) -> int:
    _, _, fraction = repr(float(number)).partition(".")
    return len(fraction)


def _is_same_boolean(first: str, second: str) -> bool:
    """SQLite stores a boolean as 1 or 0, and people type `yes`. One side has to say `true` or `false`."""
    if first not in _BOOLEAN_WORDS and second not in _BOOLEAN_WORDS:
        return False
    return _BOOLEANS.get(first) == _BOOLEANS.get(second)


def _without_remark_and_quotes(example: str) -> str:
    bare = re.sub(_REMARK, "", example)  # as in `DRAFT (default)`
    is_quoted = len(bare) > 1 and bare[0] == bare[-1] and bare[0] in "'\""
    return bare[1:-1] if is_quoted else bare


def as_structure(design: Value, wanted: type) -> Value:
    """An example as the `list` or `dict` that it may stand for."""
    if wanted is list:
        return as_items(design)
    return from_json_text(design)


def from_json_text(value: Value) -> Value:
    """The list or object that a text holds as JSON. Any other value stays as it is."""
    if not isinstance(value, str) or len(value) >= _MAX_JSON_TEXT_LENGTH:
        return value
    try:
        parsed: Value = json.loads(value)
    except (ValueError, RecursionError):
        return value
    return parsed if isinstance(parsed, list | dict) else value


def as_items(example: Value) -> list[Value]:
    """An example as a list. Text may be JSON or `a, b`, and any other value is one item."""
    example = from_json_text(example)
    if isinstance(example, list):
        return example
    if not isinstance(example, str):
        return [example]
    without_brackets = example.strip().removeprefix("[").removesuffix("]")
    return [item.strip() for item in without_brackets.split(",")]
