"""The methods of lists, sets, streams and maps, under their names in all three languages."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.arithmetic import item_of, truth_of
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    MAX_ITEMS,
    BoundLambda,
    Entries,
    Evaluated,
    Items,
    Opaque,
    Passed,
    is_plain,
    passed,
    why_unknown,
)

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

_COPIES = frozenset(
    ("stream", "boxed", "toList", "toMutableList", "toArray", "toTypedArray", "asList", "asSequence", "copy", "clone")
)
_ADDS_ONE = frozenset(("add", "append"))
_ADDS_ALL = frozenset(("addAll", "extend"))


def items_of(value: Evaluated) -> list[Evaluated] | None:
    """What a loop over the value goes through. None where that is not known."""
    return list(value) if isinstance(value, Items | Entries) and not value.lost and _has_an_order(value) else None


def _has_an_order(collection: Items | Entries) -> bool:
    return not collection.is_unordered or len(collection) < 2


def as_set(values: list[Evaluated]) -> Items:
    """Only plain values are known to be the same."""
    items = Items()
    items.is_set = True
    for value in values:
        _add(items, value)
    return items


def _add(items: Items, value: Evaluated) -> None:
    if not (items.is_set and is_plain(value) and value in items):
        items.append(value)


def entries_from(pairs: list[Evaluated]) -> Entries:
    entries = Entries()
    for pair in pairs:
        if isinstance(pair, Items) and len(pair) == 2 and is_plain(pair[0]):
            entries[pair[0]] = pair[1]
        else:
            entries.lost = Opaque("one of its keys is known only at run time")
    return entries


def call_on_items(run: Evaluator, items: Items, name: str, arguments: Passed) -> Evaluated:
    values = arguments.positional
    if (name in _ADDS_ONE or name in _ADDS_ALL) and len(values) == 1:
        return _extend(run, items, values[0] if name in _ADDS_ALL else Items(values))
    if items.lost:
        return ABSENT
    if not _has_an_order(items) and name not in ("size", "isEmpty"):
        return ABSENT
    run.spend(len(items) // 10)
    if name in _COPIES or (name == "collect" and getattr(arguments.at(0), "name", "") == "toList"):
        copy = Items(items)
        copy.is_an_array = name == "toArray" or (name == "clone" and items.is_an_array)
        return copy
    if len(values) == 1 and isinstance(values[0], BoundLambda) and name in _WITH_A_LAMBDA:
        return _WITH_A_LAMBDA[name](items, lambda *given: run.call(values[0], passed(*given)))
    return _without_a_lambda(run, items, name, values)


def _extend(run: Evaluator, items: Items, more: Evaluated) -> Evaluated:
    added = items_of(more)
    if run.doubt or added is None or len(items) + len(added) > MAX_ITEMS:
        items.lost = items.lost or why_unknown(more) or Opaque(run.doubt or f"it has more than {MAX_ITEMS:,} items")
        return True
    for value in added:
        _add(items, value)
    return Opaque("it tells whether the set has changed") if items.is_set else True


def _without_a_lambda(run: Evaluator, items: Items, name: str, values: list[Evaluated]) -> Evaluated:
    if not values and name in _OF_THE_WHOLE:
        return _OF_THE_WHOLE[name](items)
    if name == "get" and len(values) == 1:
        return item_of(items, values[0])
    if name == "plus" and len(values) == 1 and not why_unknown(values[0]) and len(items) < MAX_ITEMS:
        return Items([*items, *(values[0] if isinstance(values[0], Items) else values)])
    if run.doubt:
        return ABSENT
    if name == "clear":
        items.clear()
        return None
    if name in ("add", "insert") and len(values) == 2 and type(values[0]) is int:
        items.insert(*values)
        return None
    return ABSENT


def _filtered(items: Items, test: Callable[..., Evaluated]) -> Evaluated:
    kept = [truth_of(test(item)) for item in list(items)]
    if None in kept:
        return Opaque("it is filtered by a condition that is known only at run time")
    return Items(item for item, is_kept in zip(items, kept, strict=False) if is_kept)


def _mapped(items: Items, function: Callable[..., Evaluated]) -> Evaluated:
    return Items(map(function, list(items)))


def _mapped_with_index(items: Items, function: Callable[..., Evaluated]) -> Evaluated:
    return Items(function(position, item) for position, item in enumerate(list(items)))


_WITH_A_LAMBDA: dict[str, Callable[[Items, Callable[..., Evaluated]], Evaluated]] = {
    **dict.fromkeys(("map", "mapToObj", "forEach"), _mapped),
    **dict.fromkeys(("mapIndexed", "forEachIndexed"), _mapped_with_index),
    "filter": _filtered,
}
_OF_THE_WHOLE: dict[str, Callable[[Items], Evaluated]] = {
    **dict.fromkeys(("size", "length", "count"), len),
    **dict.fromkeys(("first", "getFirst", "single"), lambda items: item_of(items, 0)),
    **dict.fromkeys(("last", "getLast"), lambda items: item_of(items, -1)),
    **dict.fromkeys(("toSet", "toMutableSet"), as_set),
    "isEmpty": lambda items: not items,
    "reversed": lambda items: Items(reversed(items)),
}


def call_on_entries(run: Evaluator, entries: Entries, name: str, arguments: Passed) -> Evaluated:
    values = arguments.positional
    if entries.lost or not all(map(is_plain, values[:1])):
        return ABSENT
    if name == "get" and values:
        return entries.get(values[0], values[1] if len(values) > 1 else None)
    if name == "put" and len(values) == 2 and not run.doubt:
        entries[values[0]] = values[1]
        return Opaque("it is what `put` gives")
    if not _has_an_order(entries):
        return ABSENT
    if name == "items":
        return Items(Items(pair) for pair in entries.items())
    if name in ("keys", "values"):
        return Items(entries.values() if name == "values" else entries)
    return ABSENT
