"""Values for a test: a design's example as a number or a time, and a plausible value where it has no example."""

import re
from datetime import datetime
from itertools import product

from slicedrift.core.elements import Field
from slicedrift.core.jsonio import digest
from slicedrift.core.names import is_identifier, name_key, split_words
from slicedrift.core.values import Value
from slicedrift.drift.comparing.times import as_time
from slicedrift.drift.comparing.value_equality import is_same_plain_value
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type

_KIND_BY_DESIGN_TYPE = {
    **dict.fromkeys(("int", "integer", "long", "double", "decimal", "number", "float"), "number"),
    **dict.fromkeys(("string", "text", "uuid", "date", "datetime"), "string"),
    "boolean": "boolean",
}
_DIGITS = re.compile(r"-?[.,]?\d+(?:[.,]\d+|[\s'’]\d{3})*(?:[eE][+-]?\d+)?")
_THOUSANDS_MARK = re.compile(r"[\s'’]|,(?=\d{3}\b)|\.(?=.*[.,])|(?<=\.\d{3})\.")
"""A dot is one only beside another dot or before a comma."""
_MAY_HAVE_EITHER_SEPARATOR = re.compile(r"-?[1-9]\d{0,2}(,\d{3}|\.\d\d0)")
"""`1,200` and `1.200` are 1200 in some countries and 1.2 in others. `3.142` is hardly ever a whole number."""
_DAY = "2026-01-15"
_MOMENT = "2026-01-15T09:00:00.000Z"


def type_of_field(designed: Field | None) -> Type:
    """The type that the design gives a field, for where the code has none."""
    if designed is None:
        return UNKNOWN
    type_ = Type(_KIND_BY_DESIGN_TYPE.get(name_key(designed.type), "unknown"))
    if designed.is_list:
        return Type("array", item=type_)
    return type_


def plausible(name: str, type_: Type, design_type: str = "", number: int = 1) -> Value:
    """A value that suits a field's name and type. `number` tells apart identifiers that must differ."""
    if type_.kind == "unknown" and type_.options:
        return plausible(name, type_.options[0], design_type, number)
    if type_.kind == "array":
        return [plausible(name.removesuffix("s"), type_.item or UNKNOWN, design_type)]
    if type_.kind == "object":
        return plausible_members(type_)
    return _plausible_plain_value(name, type_, name_key(design_type), number)


def plausible_members(type_: Type) -> dict[str, Value]:
    """A value for each member that an object must have."""
    members = type_.members or {}
    return {name: plausible(name, member) for name, member in members.items() if not member.optional}


def _plausible_plain_value(name: str, type_: Type, design_type: str, number: int) -> Value:
    if type_.kind in ("number", "boolean") and type_.values:
        return _without_zero_fraction(next(iter(type_.values.values())))
    if type_.kind in ("choice", "enum"):
        return next(iter(type_.choices or [""]))
    if type_.kind in ("number", "bigint"):
        return _plausible_number(name, design_type, number)
    if type_.kind == "boolean":
        return True
    return _plausible_by_name(name, type_, design_type, number)


def _without_zero_fraction(literal: str | float | bool) -> Value:
    if isinstance(literal, float) and literal.is_integer():
        return int(literal)
    return literal


def _plausible_number(name: str, design_type: str, number: int) -> Value:
    if is_identifier(name):
        return number
    if design_type in ("decimal", "double"):
        return 9.5
    return 2


def _plausible_by_name(name: str, type_: Type, design_type: str, number: int) -> Value:
    words = list(map(str.lower, split_words(name)))
    if design_type == "uuid":
        return f"{digest(name_key(name), length=8)}-0000-4000-8000-{number:012d}"
    if is_identifier(name):
        return f"{'-'.join(words[:-1]) or 'id'}-{number}"
    if design_type == "date":
        return _DAY
    if design_type == "datetime" or type_.kind == "Date":
        return _MOMENT
    if design_type == "custom" and type_.kind == "unknown":
        return {}
    if {"email", "mail"} & set(words):
        return "someone@example.com"
    return f"Some {' '.join(words)}"


def as_number(value: Value, text: str) -> float | None:
    """The number in `text`, if `check` would take it to be the same as the example `value`."""
    digits = _digits_in(text)
    for reading, read in product((_THOUSANDS_MARK.sub("", digits), digits), (int, float)):
        try:
            number: float = read(reading.replace(",", "."))
        except ValueError:
            continue
        if abs(number) < 1e300 and is_same_plain_value(value, number):
            return number
    return None


def _digits_in(text: str) -> str:
    """Without a unit, as in `$9.50` or `3 days`."""
    found = _DIGITS.search(text)
    return found[0] if found else ""


def readings_of_ambiguous_number(text: str) -> str | None:
    """Such as `1200 or 1.2`. None for a text that has only one."""
    digits = _digits_in(text)
    if not _MAY_HAVE_EITHER_SEPARATOR.fullmatch(digits):
        return None
    thousandths = int(re.sub("[.,]", "", digits))
    return f"{thousandths} or {thousandths / 1000:g}"


def as_iso(text: str) -> str | None:
    """A date, or a date with a time, in the form that `new Date` reads. None for any other text."""
    time = as_time(text)
    if time is None or not time.has_date:
        return None
    moment = datetime(*time.parts[:6])  # type: ignore[arg-type]
    if len(time.parts) == 3:
        return moment.date().isoformat()
    if fraction := "".join(map(str, time.parts[6:9])):
        return f"{moment.isoformat()}.{fraction}Z"
    return f"{moment.isoformat()}Z"
