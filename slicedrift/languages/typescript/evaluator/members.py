"""Reading and writing properties, and walking over collections."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.arrays import ARRAY_METHODS
from slicedrift.languages.typescript.evaluator.builtins.collections import COLLECTION_METHODS, contents
from slicedrift.languages.typescript.evaluator.builtins.dates import DATE_METHODS
from slicedrift.languages.typescript.evaluator.builtins.numbers import NUMBER_METHODS
from slicedrift.languages.typescript.evaluator.builtins.objects import (
    FUNCTION_METHODS,
    OBJECT_METHODS,
    own_keys,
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
    Dynamic,
    Function,
    Gap,
    Instance,
    Js,
    Lazy,
    Native,
    Regex,
    Unknown,
    first_gap,
    forced,
    unspread,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter


def property_key(key: Js) -> str | int | Unknown:
    if is_number(key):
        number = whole(key)
        return number if type(number) is int else to_text(number)
    if type(key) is str and len(key) < 10 and key.isascii() and key.isdigit() and key == str(int(key)):
        return int(key)
    return to_text(key)


def get_member(run: Interpreter, value: Js, key: str | int | Unknown) -> Js:
    if isinstance(key, Unknown):
        return value.derived() if isinstance(value, Unknown) else key.derived()
    if isinstance(value, dict):
        found = value.get(key if type(key) is str else str(key), MISSING)
        if found is MISSING:
            return _inherited(run, value, str(key))
        return found.resolve() if type(found) is Lazy else found
    if isinstance(value, Unknown):
        return value.then(key, "Integer" if key == "length" else None)
    if type(value) is list:
        return _of_array(run, value, key)
    if type(value) is Dynamic:
        return value.member(str(key))
    if is_nullish(value):
        # The real code would throw. If it does not, the value was changed behind the evaluator's back.
        run.unknown_calls += 1
        return Unknown(f"`{key}` is read from a value that is set only at run time", path=(key,))
    if isinstance(value, Function):
        return _of_function(run, value, str(key))
    if type(value) is str:
        run.spend(0 if value.isascii() else len(value) // 50)
        return _of_string(value, key)
    if type(value) is Box:
        return _of_box(value, key)
    return _method(REGEX_METHODS if type(value) is Regex else NUMBER_METHODS, key)


def _method(methods: dict[str, Native], key: str | int) -> Js:
    return methods.get(str(key)) or Unknown(f"`{key}` is not evaluated", path=(key,))


def _inherited(run: Interpreter, value: dict[str, Js], key: str) -> Js:
    if type(value) is Instance and (method := method_of(run, value.of, key, value)) is not MISSING:
        return method
    if OPEN in value:
        return value[OPEN].then(key)
    if key == "constructor" and type(value) is Instance:
        return value.of
    return _method(OBJECT_METHODS, key) if key in INHERITED else UNDEFINED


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
        return UNDEFINED if function.parent is None else get_member(run, function.parent, key)
    path = (function.name, key)
    return FUNCTION_METHODS.get(key) or Unknown(f"`{function.name}.{key}` is known only at run time", path=path)


def _of_array(run: Interpreter, items: list[Js], key: str | int) -> Js:
    if type(key) is int:
        run.spend(min(abs(key), len(items)) // 50)
        if gap := first_gap(items[: key + 1]):
            return source.then(key) if (source := unspread(items)) else gap.derived()
        return items[key] if 0 <= key < len(items) else UNDEFINED
    if key == "length":
        run.spend(len(items) // 50)
        return gap.derived("Integer") if (gap := first_gap(items)) else len(items)
    return _method(ARRAY_METHODS, key)


def _of_string(text: str, key: str | int) -> Js:
    if key == "length":
        return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
    if type(key) is int and is_narrow(text):
        return text[key] if 0 <= key < len(text) else UNDEFINED
    return _method(STRING_METHODS, key)


def _of_box(box: Box, key: str | int) -> Js:
    if isinstance(box.state, Unknown):
        return box.state.derived().then(key)
    if box.kind == "Date":
        return _method(DATE_METHODS, key)
    return len(box.state) if key == "size" else _method(COLLECTION_METHODS, key)


def set_member(run: Interpreter, holder: Js, key: str | int | Unknown, value: Js) -> None:
    if id(holder) in run.frozen:
        run.unknown_calls += 1
        value = Unknown("a frozen object is changed")
    if isinstance(holder, Function) and not isinstance(holder, Native):  # natives are shared between files
        holder = holder.properties
    if isinstance(holder, dict):
        if isinstance(key, Unknown):
            spread_into(run, holder, key, tracked=True)
        elif not (type(holder) is Instance and _call_setter(run, holder, str(key), value)):
            run.write(holder, str(key), value)
    elif type(holder) is list and not (value is MISSING and type(key) is int and key >= len(holder)):
        _set_element(run, run.changing(holder), key, HOLE if value is MISSING else value)


def _call_setter(run: Interpreter, instance: Instance, key: str, value: Js) -> bool:
    setter = method_of(run, instance.of, f"set {key}", instance)
    if setter is not MISSING:
        run.invoke(setter, [value], instance)
    return setter is not MISSING


def _set_element(run: Interpreter, items: list[Js], key: str | int | Unknown, value: Js) -> None:
    if key == "length" and type(value) is int and value >= 0:
        run.reserve(value)
        items[:] = (items + [HOLE] * value)[:value]
    elif isinstance(key, Unknown) or key == "length" or first_gap(items):
        items[:] = [Gap(key if isinstance(key, Unknown) else Unknown("an array is changed at run time"))]
    elif type(key) is int and key >= 0:
        if key >= MAX_ITEMS:
            run.reserve(key + 1)
        run.reserve(max(key - len(items), len(items) // 10))
        items.extend([HOLE] * (key + 1 - len(items)))
        items[key] = value


def iterate(run: Interpreter, value: Js) -> list[Js]:
    """What `for…of` and a spread would see."""
    if type(value) is list:
        return [UNDEFINED if item is HOLE else item for item in run.sized(value)]
    if type(value) is str:
        run.reserve(len(value))
        return list(value)
    if type(value) is Box and value.kind != "Date":
        return run.sized(contents(value))
    return [Gap(value, True) if isinstance(value, Unknown) else Gap(Unknown("a list is filled only at run time"))]


def keys_of(run: Interpreter, value: Js) -> list[Js]:
    """What `for…in` would see."""
    return run.sized(own_keys(value))
