"""The array methods that take a callback, such as `map`, `reduce` and `sort`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cmp_to_key, partial
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.numbers import compare, is_nan
from slicedrift.languages.typescript.evaluator.coercion import is_narrow, is_number, to_text, truth
from slicedrift.languages.typescript.evaluator.js_values import (
    HOLE,
    UNDEFINED,
    Gap,
    Js,
    Unknown,
    argument,
    first_gap,
    first_unknown,
    until_changed,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

ArrayMethod = Callable[["Interpreter", list[Js], list[Js]], Js]
"""Takes the array's items and the arguments."""

_NO_ORDER = Unknown("this order is not evaluated")


def _visit(run: Interpreter, items: list[Js], arguments: list[Js]) -> Iterator[tuple[Js, Js]]:
    """Each element with the callback's answer. A gap answers with itself, and the positions after it are unknown."""
    callback = argument(arguments, 0)
    gap = None
    run.spend(len(items) // 200)
    for position, item in enumerate(until_changed(items)):
        run.spend(1)
        if item is HOLE:
            yield item, item
        elif type(item) is Gap:
            gap = Gap(item)
            run.in_doubt(gap, partial(run.call, callback, [gap.derived(), gap.derived("Integer"), items]))
            yield gap, gap
        elif gap:
            yield item, run.call(callback, [item, gap.derived("Integer"), items])
        else:
            yield item, run.call(callback, [item, position, items])


def _as_element(item: Js) -> Js:
    """One element out of a gap is an unknown value."""
    return item.derived() if type(item) is Gap else item


def mapped(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    return [answer for _, answer in _visit(run, items, arguments)]


def _for_each(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    mapped(run, items, arguments)
    return UNDEFINED


def _filter(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    kept = []
    for item, answer in _visit(run, items, arguments):
        is_kept = truth(answer)
        if is_kept is None:
            kept.append(Gap(answer))
        elif is_kept:
            kept.append(item)
    return kept


def _search(stops_at: bool, found: Callable[[int, Js], Js], otherwise: Js, result_type: str | None) -> ArrayMethod:
    """A method that stops at the first answer of one kind. `found` makes its result from that position and item."""

    def search(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
        for position, (item, answer) in enumerate(_visit(run, items, arguments)):
            is_truthy = truth(answer)
            if is_truthy is None:
                return answer.derived(result_type)
            if is_truthy is stops_at:
                return found(position, item)
        return otherwise

    return search


def _find_last(run: Interpreter, items: list[Js], arguments: list[Js]) -> Js:
    matches = _filter(run, items, arguments)
    if not matches:
        return UNDEFINED
    return _as_element(matches[-1])


def _reduce(run: Interpreter, items: list[Js], arguments: list[Js], from_the_end: bool = False) -> Js:
    callback = argument(arguments, 0)
    pending = list(enumerate(run.sized(items)))
    if from_the_end:
        pending.reverse()
    if len(arguments) > 1:
        total = arguments[1]
    elif pending:
        _, first = pending.pop(0)
        total = _as_element(first)
    else:
        return Unknown("an empty array is reduced")
    for position, item in pending:
        run.spend(1)
        if type(item) is Gap:
            run.in_doubt(item, partial(run.call, callback, [total, item.derived(), item.derived("Integer"), items]))
            return item.derived()
        total = run.call(callback, [total, item, position, items])
    return total


def sorted_items(run: Interpreter, items: list[Js], arguments: list[Js]) -> list[Js]:
    """One gap, if any of the order is unknown."""
    comparator = argument(arguments, 0)
    doubts: list[Js] = [first_gap(items)]

    def known_order(left: Js, right: Js) -> int:
        run.spend(1)
        order = _order(run, comparator, left, right)
        if isinstance(order, Unknown):
            doubts.append(order)
            return 0
        return order

    ordered = sorted(items, key=cmp_to_key(known_order))
    if unknown := first_unknown(doubts):
        return [Gap(unknown)]
    return ordered


def _order(run: Interpreter, comparator: Js, left: Js, right: Js) -> int | Unknown:
    if left is UNDEFINED or right is UNDEFINED:
        return compare(left is UNDEFINED, right is UNDEFINED)  # it goes last
    if comparator is UNDEFINED:
        return _order_as_texts(left, right)
    answer = run.call(comparator, [left, right])
    if isinstance(answer, Unknown):
        return answer
    if not is_number(answer) or is_nan(answer):
        return _NO_ORDER
    return compare(answer, 0)


def _order_as_texts(left: Js, right: Js) -> int | Unknown:
    texts: list[Js] = [to_text(left), to_text(right)]
    if unknown := first_unknown(texts):
        return unknown
    if not all(map(is_narrow, texts)):
        return _NO_ORDER
    return compare(*texts)


CALLBACK_METHODS: dict[str, ArrayMethod] = {
    "map": mapped,
    "forEach": _for_each,
    "filter": _filter,
    "find": _search(stops_at=True, found=lambda position, item: item, otherwise=UNDEFINED, result_type=None),
    "findIndex": _search(stops_at=True, found=lambda position, item: position, otherwise=-1, result_type="Integer"),
    "findLast": _find_last,
    "some": _search(stops_at=True, found=lambda position, item: True, otherwise=False, result_type="Boolean"),
    "every": _search(stops_at=False, found=lambda position, item: False, otherwise=True, result_type="Boolean"),
    "reduce": _reduce,
    "reduceRight": partial(_reduce, from_the_end=True),
    "toSorted": sorted_items,
}
