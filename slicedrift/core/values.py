"""The data of a step: JSON values, plus a marker for what only a test run would know."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias


class RunTime(NamedTuple):
    """A value that is known only at run time. Its type may be known all the same."""

    type: str | None = None


Value: TypeAlias = "str | int | float | bool | RunTime | list[Value] | dict[str, Value] | None"
Data: TypeAlias = dict[str, Value]

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
_DATE_TIME = re.compile(_DATE.pattern + r"[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?")
_PLAIN_TYPES = {bool: "Boolean", int: "Integer", float: "Decimal", list: "List", dict: "Custom"}


def type_of(value: Value) -> str | None:
    """The field type that a value implies, or None where it tells nothing."""
    if isinstance(value, RunTime):
        return value.type
    if not isinstance(value, str):
        return _PLAIN_TYPES.get(type(value))
    for pattern, name in ((_UUID, "UUID"), (_DATE, "Date"), (_DATE_TIME, "DateTime")):
        if pattern.fullmatch(value):
            return name
    return "String"


def is_known(value: Value) -> bool:
    if isinstance(value, list):
        return all(map(is_known, value))
    if isinstance(value, dict):
        return all(map(is_known, value.values()))
    return not isinstance(value, RunTime)


def leaves_of(value: Value, path: str = "") -> Iterator[tuple[str, Value]]:
    """Each plain value inside, with its path, as in `items[0].price`."""
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from leaves_of(item, f"{path}[{position}]")
    elif isinstance(value, dict):
        prefix = f"{path}." if path else ""
        for name, item in value.items():
            yield from leaves_of(item, prefix + name)
    else:
        yield path, value


def example_of(value: Value) -> str:
    """A value as a design's example: text as it is, JSON for the rest, nothing where it is not known."""
    if isinstance(value, str):
        return value
    if not is_known(value):
        return ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def show(value: Value, levels: int = 30) -> str:
    """A value for people to read, with `?` for what is not known."""
    if isinstance(value, RunTime):
        return "?"
    if not levels:
        return "…"
    if isinstance(value, list):
        return "[" + ", ".join(show(item, levels - 1) for item in value) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {show(item, levels - 1)}" for name, item in value.items()) + "}"
    return example_of(value) or '""'
