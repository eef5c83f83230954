"""`JSON` and `structuredClone`."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.dates import iso_text
from slicedrift.languages.typescript.evaluator.builtins.objects import own_keys
from slicedrift.languages.typescript.evaluator.builtins.pure import pure
from slicedrift.languages.typescript.evaluator.coercion import whole
from slicedrift.languages.typescript.evaluator.js_values import (
    OPEN,
    UNDEFINED,
    BigInt,
    Box,
    Function,
    Js,
    Native,
    Unknown,
    argument,
    forced,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter


_DEEPEST = 50


class _Incomplete(Exception):
    def __init__(self, unknown: Unknown) -> None:
        self.unknown = unknown


def _clone(run: Interpreter, value: Js) -> Js:
    run.spend(1)
    if type(value) is list:
        return [_clone(run, item) for item in value]
    if isinstance(value, dict):
        return {key: _clone(run, forced(item)) for key, item in list(value.items())}
    return Box(value.kind, value.state) if type(value) is Box else value


def _is_dropped(value: Js) -> bool:
    return value is UNDEFINED or isinstance(value, Function)


def _as_json(run: Interpreter, value: Js, depth: int = 0) -> Js:
    run.spend(1)
    if depth > _DEEPEST:
        raise _Incomplete(Unknown("it contains itself, or is nested too deeply"))
    if type(value) is Box and value.kind == "Date":
        value = value.state if isinstance(value.state, Unknown) else iso_text(value)
    if isinstance(value, Unknown):
        raise _Incomplete(value)
    if type(value) is list:
        return [None if _is_dropped(item) else _as_json(run, item, depth + 1) for item in value]
    if isinstance(value, dict):
        if isinstance(to_json := run.member(value, "toJSON"), Function):
            return _as_json(run, run.call(to_json, [], value), depth + 1)
        if OPEN in value or "stack" in value:
            raise _Incomplete(value.get(OPEN) or Unknown("the JSON of an error is not evaluated"))
        items = [(key, forced(value[key])) for key in run.sized(own_keys(value))]
        return {run.sized(key): _as_json(run, item, depth + 1) for key, item in items if not _is_dropped(item)}
    if type(value) is BigInt or (type(value) is float and "e" in repr(value)):
        raise _Incomplete(Unknown("the JSON of this number is not evaluated"))
    if type(value) is float:
        return whole(value) if math.isfinite(value) else None
    return run.sized(value) if value is None or type(value) in (str, int, bool) else {}


def _stringify(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    value, indent = argument(arguments, 0), argument(arguments, 2, None)
    if _is_dropped(value):
        return UNDEFINED
    if argument(arguments, 1, None) is not None or not (indent is None or (type(indent) is int and 0 < indent <= 10)):
        return Unknown("this use of `JSON.stringify` is not evaluated", "String")
    try:
        plain = _as_json(run, value)
    except _Incomplete as incomplete:
        return incomplete.unknown.derived("String")
    return run.sized(json.dumps(plain, ensure_ascii=False, indent=indent, separators=(",", ": " if indent else ":")))


def _parse(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    text = argument(arguments, 0)
    if isinstance(text, Unknown):
        return text.converted(None)
    run.spend(len(text) // 10 if type(text) is str else 0)
    return pure("JSON.parse", lambda *given: json.loads(*given, parse_int=_number), method=False).implementation(
        run, this, arguments
    )


def _number(digits: str) -> int | float:
    return whole(float(digits))


JSON: dict[str, Js] = {"stringify": Native("stringify", _stringify), "parse": Native("parse", _parse)}
STRUCTURED_CLONE = Native("structuredClone", lambda run, this, arguments: _clone(run, argument(arguments, 0)))
