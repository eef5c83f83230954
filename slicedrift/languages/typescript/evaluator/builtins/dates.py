"""`Date`. The local time zone is taken to be UTC, so that every machine reads a test alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from operator import index
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, pure, pure_table
from slicedrift.languages.typescript.evaluator.js_values import Box, Js, Native, Unknown

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)")
_PARTS = ("FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds")


def _moment(date: Box) -> datetime:
    moment: datetime = _EPOCH + date.state * _MILLISECOND
    return moment


def iso_text(date: Box) -> str:
    return _moment(date).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _time(date: Box) -> int:
    return int(date.state)


def _parts(date: Box) -> list[int]:
    at = _moment(date)
    return [at.year, at.month - 1, at.day, at.hour, at.minute, at.second, at.microsecond // 1000]


def _weekday(date: Box) -> int:
    return _moment(date).isoweekday() % 7


def _from_parts(
    year: int, month: int = 0, day: int = 1, hour: int = 0, minute: int = 0, sec: int = 0, ms: int = 0
) -> int:
    day, hour, minute, sec, ms = map(index, (day, hour, minute, sec, ms))  # JavaScript would drop a fraction
    if 0 <= year < 100:
        year += 1900
    start = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=UTC)
    moment = start + timedelta(days=day - 1, hours=hour, minutes=minute, seconds=sec, milliseconds=ms)
    return (moment - _EPOCH) // _MILLISECOND


def _from_text(text: str) -> int:
    if not _ISO_START.match(text):
        raise NotEvaluated
    moment = datetime.fromisoformat(text)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MILLISECOND


def _new_date(*given: Js) -> Box:
    if len(given) > 1:
        return Box("Date", _from_parts(*given))
    date = Box("Date", _from_value(given[0]))
    if not isinstance(date.state, Unknown):
        _moment(date)  # refuses a time that has no text
    return date


def _from_value(value: Js) -> Js:
    """The time that a text, a number or another date stands for. That of another date may be unknown."""
    if type(value) is str:
        return _from_text(value)
    if type(value) is not Box:
        return int(value)
    if value.kind != "Date":
        raise NotEvaluated
    return value.state


_NEW_DATE = pure("Date", _new_date, "DateTime", is_method=False)


def _construct(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    if not arguments:
        return Unknown("`new Date()` is known only at run time", "DateTime")
    if len(arguments) == 1 and isinstance(arguments[0], Unknown):
        return arguments[0].converted("DateTime")
    return run.call(_NEW_DATE, arguments, this)


def _with_time(date: Box, *values: int) -> Box:
    return _new_date(values[0])


def _with_parts_from(position: int) -> Callable[..., Box]:
    """A setter such as `setHours(9, 30)` may go on to the smaller parts."""

    def with_parts(date: Box, *values: int) -> Box:
        parts = _parts(date)
        parts[position : position + len(values)] = values
        return _new_date(*parts)

    return with_parts


def _getter(name: str, position: int) -> Native:
    return pure(name, lambda date: _parts(date)[position], "Integer")


def _setter(name: str, changed: Callable[..., Box]) -> Native:
    make_changed = pure(name, changed)

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        date = run.call(make_changed, arguments, this)
        time = date.derived("Integer") if isinstance(date, Unknown) else date.state
        if type(this) is Box and this.kind == "Date":
            run.write(this.cell, "state", time)
        return time

    return Native(name, implementation)


def _getters_and_setters() -> Iterator[Native]:
    for zone in ("", "UTC"):
        for position, part in enumerate(_PARTS):
            yield _getter(f"get{zone}{part}", position)
            yield _setter(f"set{zone}{part}", _with_parts_from(position))


DATE_METHODS = {
    **pure_table("DateTime", toISOString=iso_text, toJSON=iso_text),
    **pure_table("Integer", getTime=_time, valueOf=_time, getDay=_weekday, getUTCDay=_weekday),
    "setTime": _setter("setTime", _with_time),
    **{native.name: native for native in _getters_and_setters()},
}

DATE = Native(
    "Date",
    lambda *_: Unknown("`Date()` is known only at run time", "String"),
    {
        "now": Native("now", lambda *_: Unknown("`Date.now()` is known only at run time", "Integer")),
        **pure_table("Integer", is_method=False, UTC=_from_parts, parse=_from_text),
    },
    construct=_construct,
)
