"""Array methods. An array may hold gaps: stretches of unknown length."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cmp_to_key, partial
from operator import index
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, methods_of, pure, table
from slicedrift.languages.typescript.evaluator.coercion import (
    MAX_ITEMS,
    is_narrow,
    is_number,
    joined,
    strictly_equal,
    to_text,
    truth,
)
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
    until_changed,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

Method = Callable[["Interpreter", list[Js], list[Js]], Js]
_NO_ORDER = Unknown("this order is not evaluated")


def _visit(run: Interpreter, items: list[Js], arguments: list[Js]) -> Iterator[tuple[Js, Js]]:
    """Each element with the callback's answer. A gap answers with itself."""
    callback, gap = argument(arguments, 0), None
    run.spend(len(items) // 200)
    for position, item in enumerate(until_changed(items)):
        run.spend(1)
        if item is HOLE:
            yield item, item
        elif type(item) is Gap:
            gap = Gap(item)
            run.in_doubt(gap, partial(run.call, callback, [gap.derived(), gap.derived("Integer"), items]))
            yield gap, gap
        else:
            yield item, run.call(callback, [item, gap.derived("Integer") if gap else position, items])


def _map(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    return [answer for _, answer in _visit(run, items, arguments)]


def _for_each(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    _map(run, items, arguments)
    return UNDEFINED


def _filter(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    answered = [(item, answer, truth(answer)) for item, answer in _visit(run, items, arguments)]
    return [item if keep else Gap(answer) for item, answer, keep in answered if keep is not False]


def _search(stop_at: bool, found: Callable[[int, Js], Js], otherwise: Js, result: str | None = None) -> Method:
    def search(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        for position, (item, answer) in enumerate(_visit(run, items, arguments)):
            known = truth(answer)
            if known is None:
                return answer.derived(result)
            if known is stop_at:
                return found(position, item)
        return otherwise

    return search


def _find_last(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    matches = _filter(run, items, arguments)
    return argument(matches[-1:], 0)


def _reduce(run: Interpreter, items: list[Js], arguments: list[Js], direction: int = 1) -> Js:
    callback, pending = argument(arguments, 0), list(enumerate(run.sized(items)))[::direction]
    if len(arguments) < 2 and not pending:
        return Unknown("an empty array is reduced")
    total = arguments[1] if len(arguments) > 1 else argument([pending.pop(0)[1]], 0)
    for position, item in pending:
        run.spend(1)
        if type(item) is Gap:
            run.in_doubt(item, partial(run.call, callback, [total, item.derived(), item.derived("Integer"), items]))
            return item.derived()
        total = run.call(callback, [total, item, position, items])
    return total


def _flat(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    depth = argument(arguments, 0, 1)
    if not is_number(depth):
        return Unknown("the depth of `flat` is known only at run time", "List")
    flat: list[Js] = []
    for item in items:
        if depth >= 1 and type(item) is list:
            flat += _flat(run, run.sized(item), [depth - 1])
        else:
            may_be_list = depth >= 1 and isinstance(item, Unknown) and item.type in (None, "List")
            flat.append(Gap(item, type(item) is not Gap) if may_be_list else item)
        run.spend(1)
    return run.sized(flat)


def _sorted(run: Interpreter, items: list[Js], arguments: list[Js]) -> list[Js]:
    doubts: list[Js] = [first_gap(items)]

    def compare(left: Js, right: Js) -> int:
        run.spend(1)
        if left is UNDEFINED or right is UNDEFINED:
            order: Js = (left is UNDEFINED) - (right is UNDEFINED)
        elif argument(arguments, 0) is not UNDEFINED:
            order = run.call(arguments[0], [left, right])
        else:
            texts = [to_text(left), to_text(right)]
            wide = [_NO_ORDER for text in texts if type(text) is str and not is_narrow(text)]
            order = first_unknown([*texts, *wide]) or (str(texts[0]) > str(texts[1])) - (str(texts[0]) < str(texts[1]))
        doubts.append(order if isinstance(order, Unknown) or (is_number(order) and order == order) else _NO_ORDER)
        return (order > 0) - (order < 0) if is_number(order) else 0

    ordered = sorted(items, key=cmp_to_key(compare))
    return [Gap(unknown)] if (unknown := first_unknown(doubts)) else ordered


def _in_place(make: Method) -> Method:
    def change(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        result = make(run, items, arguments)
        run.changing(items)[:] = [Gap(result)] if isinstance(result, Unknown) else result
        return items

    return change


def _adding(at_end: bool) -> Method:
    def add(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        position = len(items) if at_end else 0
        run.changing(items)[position:position] = arguments
        if len(items) > MAX_ITEMS:
            run.reserve(len(items))
        return run.member(items, "length")

    return add


def _removing(position: int) -> Method:
    def remove(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        if items and type(items[position]) is Gap:
            run.changing(items)[:] = [items[position]]
            return items[0].derived()
        return run.changing(items).pop(position) if items else UNDEFINED

    return remove


def _splice(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    start, length = argument(arguments, 0, 0), argument(arguments, 1, len(items) if len(arguments) == 1 else 0)
    if type(start) is not int or type(length) is not int or first_gap(items):
        run.changing(items)[:] = [Gap(Unknown("an array is changed at run time"))]
        return items.copy()
    start = max(len(items) + start, 0) if start < 0 else start
    removed = items[start : start + max(length, 0)]
    run.changing(items)[start : start + len(removed)] = arguments[2:]
    run.sized(items)
    return removed


def _fill(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    def filled(known: list[Js], start: int = 0, end: int | None = None) -> list[Js]:
        covered = range(len(_whole(known)))[start:end]
        return [argument(arguments, 0) if position in covered else item for position, item in enumerate(known)]

    return pure("fill", filled, "List").implementation(run, items, arguments[1:])


def _whole(items: list[Js]) -> list[Js]:
    if first_gap(items):
        raise NotEvaluated
    return items


def _index_of(items: list[Js], wanted: Js, start: int = 0) -> int:
    if first_unknown(items) or (type(wanted) is float and math.isnan(wanted)):
        raise NotEvaluated
    return next((position for position in range(len(items))[start:] if strictly_equal(items[position], wanted)), -1)


def _with(items: list[Js], position: int, value: Js) -> list[Js]:
    changed = _whole(items).copy()
    changed[position] = value
    return changed


_METHODS: dict[str, Method] = {
    "map": _map,
    "forEach": _for_each,
    "filter": _filter,
    "flatMap": lambda run, items, arguments: _flat(run, _map(run, items, arguments), []),
    "flat": _flat,
    "concat": lambda run, items, arguments: run.sized(items + _flat(run, arguments, [])),
    "find": _search(True, lambda position, item: item, UNDEFINED),
    "findIndex": _search(True, lambda position, item: position, -1, "Integer"),
    "findLast": _find_last,
    "some": _search(True, lambda position, item: True, False, "Boolean"),
    "every": _search(False, lambda position, item: False, True, "Boolean"),
    "reduce": _reduce,
    "reduceRight": lambda run, items, arguments: _reduce(run, items, arguments, -1),
    "toSorted": _sorted,
    "sort": _in_place(_sorted),
    "toReversed": lambda run, items, arguments: run.sized(items[::-1]),
    "reverse": _in_place(lambda run, items, arguments: run.sized(items[::-1])),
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
    **table(
        "List",
        slice=lambda items, start=0, end=None: _whole(items)[start:end],
        keys=lambda items: list(range(len(_whole(items)))),
        values=lambda items: items.copy(),
        entries=lambda items: [[position, item] for position, item in enumerate(_whole(items))],
        **{"with": _with},  # type: ignore[arg-type]
    ),
    **table("String", join=lambda items, separator=",": joined(items, separator), toString=to_text),
    **table("Integer", indexOf=_index_of),
    **table("Boolean", includes=lambda items, wanted, start=0: _index_of(items, wanted, start) >= 0),
    **table(None, at=lambda items, at: _whole(items)[at] if -len(items) <= index(at) < len(items) else UNDEFINED),
}
ARRAY_METHODS = methods_of((list,), _NATIVES)


def _blank(run: Interpreter, length: Js) -> list[Js]:
    if isinstance(length, Unknown):
        return [Gap(length)]
    if not is_number(length) or not length > 0:
        return []
    run.reserve(length)
    return [HOLE] * int(length)


def _array(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    is_length = len(arguments) == 1 and (is_number(arguments[0]) or isinstance(arguments[0], Unknown))
    return _blank(run, arguments[0]) if is_length else arguments


def _from(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    source = argument(arguments, 0)
    is_length = type(source) is dict and source.keys() == {"length"}
    items = run.items(_blank(run, run.member(source, "length")) if is_length else source)
    return _map(run, items, arguments[1:]) if len(arguments) > 1 else items


def _is_array(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    value = argument(arguments, 0)
    if isinstance(value, Unknown):
        return value.type == "List" if value.type else value.derived("Boolean")
    return type(value) is list


ARRAY = Native(
    "Array",
    _array,
    {
        "from": Native("from", _from),
        "of": Native("of", lambda run, this, arguments: arguments),
        "isArray": Native("isArray", _is_array),
    },
    _array,
)
