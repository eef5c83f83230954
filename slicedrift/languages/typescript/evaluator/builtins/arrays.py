"""Array methods. An array may hold gaps: stretches of unknown length."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.array_callbacks import (
    CALLBACK_METHODS,
    ArrayMethod,
    mapped,
    sorted_items,
)
from slicedrift.languages.typescript.evaluator.builtins.numbers import is_nan
from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, methods_of, pure, pure_table
from slicedrift.languages.typescript.evaluator.coercion import MAX_ITEMS, is_number, joined, strictly_equal, to_text
from slicedrift.languages.typescript.evaluator.js_values import (
    HOLE,
    UNDEFINED,
    Gap,
    Js,
    Native,
    Unknown,
    argument,
    first_gap,
    first_unknown,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter


def _flat(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    depth = argument(arguments, 0, 1)
    if not is_number(depth):
        return Unknown("the depth of `flat` is known only at run time", "List")
    flat: list[Js] = []
    for item in items:
        if depth >= 1 and type(item) is list:
            flat += _flat(run, run.sized(item), [depth - 1])
        elif depth >= 1 and isinstance(item, Unknown) and item.type in (None, "List"):
            flat.append(Gap(item, is_spread=type(item) is not Gap))
        else:
            flat.append(item)
        run.spend(1)
    return run.sized(flat)


def _flat_map(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    return _flat(run, mapped(run, items, arguments), [])


def _concat(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    return run.sized(items + _flat(run, arguments, []))


def _reversed(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    return run.sized(items[::-1])


def _in_place(make: ArrayMethod) -> ArrayMethod:
    """A method that replaces the array's items by those that `make` gives."""

    def change(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        new_items = make(run, items, arguments)
        if isinstance(new_items, Unknown):
            new_items = [Gap(new_items)]
        run.changing(items)[:] = new_items
        return items

    return change


def _adding(at_end: bool) -> ArrayMethod:
    def add(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        position = len(items) if at_end else 0
        run.changing(items)[position:position] = arguments
        if len(items) > MAX_ITEMS:
            run.reserve(len(items))
        return run.member(items, "length")

    return add


def _removing(position: int) -> ArrayMethod:
    def remove(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        if not items:
            return UNDEFINED
        item = items[position]
        if type(item) is Gap:  # it may be empty, and then a known item goes
            run.changing(items)[:] = [item]
            return item.derived()
        return run.changing(items).pop(position)

    return remove


def _splice(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    start = argument(arguments, 0, 0)
    default_length = len(items) if len(arguments) == 1 else 0
    length = argument(arguments, 1, default_length)
    if type(start) is not int or type(length) is not int or first_gap(items):
        run.changing(items)[:] = [Gap(Unknown("an array is changed at run time"))]
        return items.copy()
    if start < 0:
        start = max(len(items) + start, 0)
    removed = items[start : start + max(length, 0)]
    run.changing(items)[start : start + len(removed)] = arguments[2:]
    run.sized(items)
    return removed


def _fill(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    def filled(known: list[Js], start: int = 0, end: int | None = None) -> list[Js]:
        result = _without_gaps(known).copy()
        for position in range(len(result))[start:end]:
            result[position] = argument(arguments, 0)
        return result

    return run.call(pure("fill", filled, "List"), arguments[1:], items)


def _without_gaps(items: list[Js]) -> list[Js]:
    if first_gap(items):
        raise NotEvaluated
    return items


def _index_of(items: list[Js], wanted: Js, start: int = 0) -> int:
    if first_unknown(items) or is_nan(wanted):
        raise NotEvaluated
    for position in range(len(items))[start:]:
        if strictly_equal(items[position], wanted):
            return position
    return -1


def _with(items: list[Js], position: int, value: Js) -> list[Js]:
    changed = _without_gaps(items).copy()
    changed[position] = value
    return changed


def _at(items: list[Js], position: int) -> Js:
    if -len(items) <= index(position) < len(items):
        return _without_gaps(items)[position]
    return UNDEFINED


_METHODS: dict[str, ArrayMethod] = {
    **CALLBACK_METHODS,
    "flatMap": _flat_map,
    "flat": _flat,
    "concat": _concat,
    "sort": _in_place(sorted_items),
    "toReversed": _reversed,
    "reverse": _in_place(_reversed),
    "fill": _in_place(_fill),
    "push": _adding(at_end=True),
    "unshift": _adding(at_end=False),
    "pop": _removing(-1),
    "shift": _removing(0),
    "splice": _splice,
    "copyWithin": _in_place(lambda *_: Unknown("`copyWithin` is not evaluated")),
}

_NATIVES = {
    **{name: Native(name, method) for name, method in _METHODS.items()},
    **pure_table(
        "List",
        slice=lambda items, start=0, end=None: _without_gaps(items)[start:end],
        keys=lambda items: list(range(len(_without_gaps(items)))),
        values=lambda items: items.copy(),
        entries=lambda items: [[position, item] for position, item in enumerate(_without_gaps(items))],
    ),
    **pure_table("String", join=lambda items, separator=",": joined(items, separator), toString=to_text),
    **pure_table("Integer", indexOf=_index_of),
    **pure_table("Boolean", includes=lambda items, wanted, start=0: _index_of(items, wanted, start) >= 0),
    "with": pure("with", _with, "List"),
    "at": pure("at", _at),
}
ARRAY_METHODS = methods_of((list,), _NATIVES)


def _holes(run: Interpreter, length: Js) -> list[Js]:
    if isinstance(length, Unknown):
        return [Gap(length)]
    if not is_number(length) or not length > 0:
        return []
    run.reserve(length)
    return [HOLE] * int(length)


def _array(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    is_length = len(arguments) == 1 and (is_number(arguments[0]) or isinstance(arguments[0], Unknown))
    if is_length:
        return _holes(run, arguments[0])
    return arguments


def _from(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    source = argument(arguments, 0)
    if type(source) is dict and source.keys() == {"length"}:
        source = _holes(run, run.member(source, "length"))
    items = run.items(source)
    if len(arguments) > 1:
        return mapped(run, items, arguments[1:])
    return items


def _is_array(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    value = argument(arguments, 0)
    if not isinstance(value, Unknown):
        return type(value) is list
    if value.type:
        return value.type == "List"
    return value.derived("Boolean")


ARRAY = Native(
    "Array",
    _array,
    {
        "from": Native("from", _from),
        "of": Native("of", lambda run, this, arguments: arguments),
        "isArray": Native("isArray", _is_array),
    },
    construct=_array,
)
