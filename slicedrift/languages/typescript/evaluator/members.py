"""Reading and writing properties, and walking over collections."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.arrays import ARRAY_METHODS
from slicedrift.languages.typescript.evaluator.builtins.collections import COLLECTION_METHODS, contents
from slicedrift.languages.typescript.evaluator.builtins.dates import DATE_METHODS
from slicedrift.languages.typescript.evaluator.builtins.numbers import NUMBER_METHODS
from slicedrift.languages.typescript.evaluator.builtins.objects import (
    FUNCTION_METHODS,
    OBJECT_METHODS,
    spread_into,
)
from slicedrift.languages.typescript.evaluator.builtins.strings import REGEX_METHODS, STRING_METHODS
from slicedrift.languages.typescript.evaluator.coercion import (
    MAX_ITEMS,
    is_narrow,
    is_nullish,
    is_number,
    to_text,
    whole,
)
from slicedrift.languages.typescript.evaluator.js_values import (
    HOLE,
    INHERITED,
    MISSING,
    OPEN,
    UNDEFINED,
    Box,
    Class,
    Closure,
    Dynamic,
    Function,
    Gap,
    Instance,
    Js,
    Native,
    Regex,
    Unknown,
    first_gap,
    forced,
    unspread,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")
_PROPERTY_TYPES: dict[str | int, str] = {"length": "Integer"}


def property_key(key: Js) -> str | int | Unknown:
    """An int for whatever can be the index of an array."""
    if is_number(key):
        number = whole(key)
        if type(number) is int:
            return number
    if type(key) is str and _INDEX.fullmatch(key):
        return int(key)
    return to_text(key)


def get_member(run: Interpreter, value: Js, key: str | int | Unknown) -> Js:
    if isinstance(key, Unknown):
        if isinstance(value, Unknown):
            return value.derived()
        return key.derived()
    if isinstance(value, dict):
        found = value.get(str(key), MISSING)
        if found is MISSING:
            return _inherited(run, value, str(key))
        return forced(found)
    if isinstance(value, Unknown):
        return value.then(key, _PROPERTY_TYPES.get(key))
    if isinstance(value, Function):
        return _of_function(run, value, str(key))
    if type(value) is Dynamic:
        return value.member(str(key))
    return _of_built_in(run, value, key)


def _of_built_in(run: Interpreter, value: Js, key: str | int) -> Js:
    if type(value) is list:
        return _of_array(run, value, key)
    if type(value) is str:
        return _of_string(run, value, key)
    if type(value) is Box:
        return _of_box(value, key)
    if type(value) is Regex:
        return _method(REGEX_METHODS, key)
    if is_nullish(value):
        # The real code would throw. If it does not, the value was changed behind the evaluator's back.
        run.unknown_calls += 1
        return Unknown(f"`{key}` is read from a value that is set only at run time", path=(key,))
    return _method(NUMBER_METHODS, key)


def _method(methods: dict[str, Native], key: str | int) -> Js:
    return methods.get(str(key)) or Unknown(f"`{key}` is not evaluated", path=(key,))


def _inherited(run: Interpreter, value: dict[str, Js], key: str) -> Js:
    if type(value) is Instance and (method := method_of(run, value.of, key, value)) is not MISSING:
        return method
    if OPEN in value:
        return value[OPEN].then(key)
    if key == "constructor" and type(value) is Instance:
        return value.of
    if key in INHERITED:
        return _method(OBJECT_METHODS, key)
    return UNDEFINED


def method_of(run: Interpreter, owner: Js, key: str, this: Js) -> Js:
    while type(owner) is Class:
        if getter := owner.methods.get(f"get {key}"):
            return run.invoke(getter, [], this)
        if key in owner.methods:
            return owner.methods[key]
        owner = owner.parent
    return MISSING


def _of_function(run: Interpreter, function: Function, key: str) -> Js:
    if key in function.properties:
        return forced(function.properties[key])
    if key == "name":
        return function.name
    if type(function) is Class:
        if function.parent is None:
            return UNDEFINED
        return get_member(run, function.parent, key)
    path = (function.name, key)
    return FUNCTION_METHODS.get(key) or Unknown(f"`{function.name}.{key}` is known only at run time", path=path)


def _of_array(run: Interpreter, items: list[Js], key: str | int) -> Js:
    if type(key) is int:
        return _element(run, items, key)
    if key != "length":
        return _method(ARRAY_METHODS, key)
    run.spend(len(items) // 50)
    if gap := first_gap(items):
        return gap.derived("Integer")
    return len(items)


def _element(run: Interpreter, items: list[Js], index: int) -> Js:
    run.spend(min(abs(index), len(items)) // 50)
    if gap := first_gap(items[: index + 1]):
        if spread := unspread(items):
            return spread.then(index)
        return gap.derived()
    return _at(items, index)


def _at(items: list[Js] | str, index: int) -> Js:
    return items[index] if 0 <= index < len(items) else UNDEFINED


def _of_string(run: Interpreter, text: str, key: str | int) -> Js:
    run.spend(0 if text.isascii() else len(text) // 50)
    if key == "length":
        if text.isascii():
            return len(text)
        return len(text.encode("utf-16-le", "surrogatepass")) // 2
    if type(key) is int and is_narrow(text):
        return _at(text, key)
    return _method(STRING_METHODS, key)


def _of_box(box: Box, key: str | int) -> Js:
    if isinstance(box.state, Unknown):
        return box.state.derived().then(key)
    if box.kind == "Date":
        return _method(DATE_METHODS, key)
    if key == "size":
        return len(box.state)
    return _method(COLLECTION_METHODS, key)


def set_member(run: Interpreter, holder: Js, key: str | int | Unknown, value: Js) -> None:
    """MISSING deletes it."""
    if id(holder) in run.frozen:
        run.unknown_calls += 1
        value = Unknown("a frozen object is changed")
    if isinstance(holder, dict):
        _set_property(run, holder, key, value)
    elif isinstance(holder, Closure | Class):  # not a native, which all files share
        _set_property(run, holder.properties, key, value)
    elif type(holder) is list:
        if value is not MISSING:
            _set_in_array(run, run.changing(holder), key, value)
        elif type(key) is not int or key < len(holder):
            _set_in_array(run, run.changing(holder), key, HOLE)


def _set_property(run: Interpreter, holder: dict[str, Js], key: str | int | Unknown, value: Js) -> None:
    if isinstance(key, Unknown):
        spread_into(run, holder, key, tracked=True)
        return
    if type(holder) is Instance:
        setter = method_of(run, holder.of, f"set {key}", holder)
        if setter is not MISSING:
            run.invoke(setter, [value], holder)
            return
    run.write(holder, str(key), value)


def _set_in_array(run: Interpreter, items: list[Js], key: str | int | Unknown, value: Js) -> None:
    if isinstance(key, Unknown):
        items[:] = [Gap(key)]
    elif key == "length" and type(value) is int and value >= 0:
        run.reserve(value)
        items[:] = (items + [HOLE] * value)[:value]
    elif key == "length" or first_gap(items):
        items[:] = [Gap(Unknown("an array is changed at run time"))]
    elif type(key) is int and key >= 0:
        _set_element(run, items, key, value)


def _set_element(run: Interpreter, items: list[Js], index: int, value: Js) -> None:
    if index >= MAX_ITEMS:
        run.reserve(index + 1)
    run.reserve(max(index - len(items), len(items) // 10))
    items.extend([HOLE] * (index + 1 - len(items)))
    items[index] = value


def iterate(run: Interpreter, value: Js) -> list[Js]:
    """What `for…of` and a spread would see."""
    if type(value) is list:
        return list(map(hole_as_undefined, run.sized(value)))
    if type(value) is str:
        run.reserve(len(value))
        return list(value)
    if type(value) is Box and value.kind != "Date":
        return run.sized(contents(value))
    if isinstance(value, Unknown):
        return [Gap(value, is_spread=True)]
    return [Gap(Unknown("a list is filled only at run time"))]


def hole_as_undefined(item: Js) -> Js:
    return UNDEFINED if item is HOLE else item
