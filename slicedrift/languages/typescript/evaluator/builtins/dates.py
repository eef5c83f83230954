"""`Date`. The local time zone is taken to be UTC, so that every machine reads a test alike."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta
from operator import index
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, pure, table
from slicedrift.languages.typescript.evaluator.js_values import Box, Js, Native, Unknown, first_unknown

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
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
    year += 1900 if 0 <= year < 100 else 0
    start = datetime(year + month // 12, month % 12 + 1, 1, tzinfo=UTC)
    moment = start + timedelta(days=day - 1, hours=hour, minutes=minute, seconds=sec, milliseconds=ms)
    return (moment - _EPOCH) // _MILLISECOND


def _from_text(text: str) -> int:
    if not re.match(r"\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)", text):
        raise NotEvaluated
    moment = datetime.fromisoformat(text)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MILLISECOND


def _make(*given: Js) -> Box:
    first = given[0]
    if len(given) > 1:
        return Box("Date", _from_parts(*given))
    if type(first) is Box and first.kind != "Date":
        raise NotEvaluated
    date = Box("Date", first.state if type(first) is Box else _from_text(first) if type(first) is str else int(first))
    if not isinstance(date.state, Unknown):
        _moment(date)  # refuses a time that has no text
    return date


def _construct(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    if not arguments:
        return Unknown("`new Date()` is known only at run time", "DateTime")
    if len(arguments) == 1 and isinstance(arguments[0], Unknown):
        return arguments[0].converted("DateTime")
    return pure("Date", _make, "DateTime", method=False).implementation(run, this, arguments)


def _getter(name: str, position: int) -> Native:
    return pure(name, lambda date: _parts(date)[position], "Integer")


def _setter(name: str, position: int | None) -> Native:
    def changed(date: Box, *values: int) -> Box:
        if position is None:
            return _make(values[0])
        parts = _parts(date)
        parts[position : position + len(values)] = values
        return _make(*parts)

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        result = first_unknown(arguments) or pure(name, changed).implementation(run, this, arguments)
        state = result.derived("Integer") if isinstance(result, Unknown) else result.state
        if type(this) is Box and this.kind == "Date":
            run.write(this.cell, "state", state)
        return state

    return Native(name, implementation)


DATE_METHODS = {
    **table("DateTime", toISOString=iso_text, toJSON=iso_text),
    **table("Integer", getTime=_time, valueOf=_time),
    **table("Integer", getDay=_weekday, getUTCDay=_weekday),
    "setTime": _setter("setTime", None),
    **{
        f"{verb}{zone}{part}": make(f"{verb}{zone}{part}", position)
        for verb, make in (("get", _getter), ("set", _setter))
        for zone in ("", "UTC")
        for position, part in enumerate(_PARTS)
    },
}

DATE = Native(
    "Date",
    lambda *_: Unknown("`Date()` is known only at run time", "String"),
    {
        "now": Native("now", lambda *_: Unknown("`Date.now()` is known only at run time", "Integer")),
        **table("Integer", False, UTC=_from_parts, parse=_from_text),
    },
    _construct,
)
