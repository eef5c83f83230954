"""`JSON` and `structuredClone`."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.dates import iso_text
from slicedrift.languages.typescript.evaluator.builtins.objects import own_keys
from slicedrift.languages.typescript.evaluator.builtins.pure import not_evaluated, pure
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
_WIDEST_INDENT = 10


class _HasUnknownPart(Exception):
    """A value cannot be written as JSON, as this part of it is unknown."""

    def __init__(self, unknown: Unknown) -> None:
        self.unknown = unknown


def _clone(run: Interpreter, value: Js) -> Js:
    run.spend(1)
    if type(value) is list:
        return [_clone(run, item) for item in value]
    if isinstance(value, dict):
        return {key: _clone(run, forced(item)) for key, item in list(value.items())}
    if type(value) is Box:
        return Box(value.kind, value.state)
    return value


def _is_dropped(value: Js) -> bool:
    return value is UNDEFINED or isinstance(value, Function)


def _as_json(run: Interpreter, value: Js, depth: int = 0) -> Js:
    run.spend(1)
    if depth > _DEEPEST:
        raise _HasUnknownPart(Unknown("it contains itself, or is nested too deeply"))
    if isinstance(value, Unknown):
        raise _HasUnknownPart(value)
    if type(value) is list:
        return [_item_as_json(run, item, depth + 1) for item in value]
    if isinstance(value, dict):
        return _object_as_json(run, value, depth + 1)
    if type(value) is Box and value.kind == "Date":
        return _date_as_json(value)
    return _primitive_as_json(run, value)


def _item_as_json(run: Interpreter, item: Js, depth: int) -> Js:
    if _is_dropped(item):
        return None
    return _as_json(run, item, depth)


def _object_as_json(run: Interpreter, value: dict[str, Js], depth: int) -> Js:
    to_json = run.member(value, "toJSON")
    if isinstance(to_json, Function):
        return _as_json(run, run.call(to_json, [], value), depth)
    if OPEN in value:
        raise _HasUnknownPart(value[OPEN])
    if "stack" in value:
        raise _HasUnknownPart(Unknown("the JSON of an error is not evaluated"))
    items = [(key, forced(value[key])) for key in run.sized(own_keys(value))]
    return {run.sized(key): _as_json(run, item, depth) for key, item in items if not _is_dropped(item)}


def _date_as_json(date: Box) -> str:
    if isinstance(date.state, Unknown):
        raise _HasUnknownPart(date.state)
    return iso_text(date)


def _primitive_as_json(run: Interpreter, value: Js) -> Js:
    if type(value) is BigInt or (type(value) is float and "e" in repr(value)):
        raise _HasUnknownPart(Unknown("the JSON of this number is not evaluated"))
    if type(value) is float:
        return whole(value) if math.isfinite(value) else None
    if value is None or type(value) in (str, int, bool):
        return run.sized(value)
    return {}  # a map, a set or a pattern has no properties of its own


def _stringify(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    value = argument(arguments, 0)
    replacer = argument(arguments, 1, None)
    indent = argument(arguments, 2, None)
    if _is_dropped(value):
        return UNDEFINED
    is_plain_indent = indent is None or (type(indent) is int and 0 < indent <= _WIDEST_INDENT)
    if replacer is not None or not is_plain_indent:
        return not_evaluated("JSON.stringify", "String")
    try:
        plain = _as_json(run, value)
    except _HasUnknownPart as error:
        return error.unknown.derived("String")
    colon = ": " if indent else ":"
    return run.sized(json.dumps(plain, ensure_ascii=False, indent=indent, separators=(",", colon)))


def _parse(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    text = argument(arguments, 0)
    if isinstance(text, Unknown):
        return text.converted(None)
    if type(text) is str:
        run.spend(len(text) // 10)
    return run.call(_PARSE_KNOWN_TEXT, arguments, this)


def _loads(*arguments: Js) -> Js:
    """A second argument, a reviver, makes Python refuse the call, so that the result is unknown."""
    return json.loads(*arguments, parse_int=_number)


def _number(digits: str) -> int | float:
    return whole(float(digits))


_PARSE_KNOWN_TEXT = pure("JSON.parse", _loads, is_method=False)

JSON: dict[str, Js] = {"stringify": Native("stringify", _stringify), "parse": Native("parse", _parse)}
STRUCTURED_CLONE = Native("structuredClone", lambda run, this, arguments: _clone(run, argument(arguments, 0)))
