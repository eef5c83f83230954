"""Keeping track of what code changes, where it may not really run."""

from typing import Any

from slicedrift.languages.typescript.evaluator.coercion import either, is_nullish, strictly_equal
from slicedrift.languages.typescript.evaluator.js_values import MISSING, UNDEFINED, Function, Gap, Js, Unknown

ChangeLog = dict[tuple[int, str | None], tuple[Any, Js]]
"""From the id of what was changed and the key, to the thing itself and the old value. An array has None for a key."""


def make_unknown(changes: ChangeLog, cause: Unknown) -> None:
    """Keep only what is so whether or not the changes were made."""
    for (_, key), (holder, old) in changes.items():
        if key is None:
            _make_items_unknown(holder, old, cause)
        else:
            holder[key] = _old_or_new(old, holder.get(key, UNDEFINED), cause)


def _make_items_unknown(items: list[Js], old: list[Js], cause: Unknown) -> None:
    starts_as_before = len(items) >= len(old) and all(map(strictly_equal, old, items))
    if not starts_as_before:
        items[:] = [Gap(cause)]
    elif len(items) > len(old):
        items[:] = [*old, Gap(cause)]


def _old_or_new(old: Js, new: Js, cause: Unknown) -> Js:
    if old is not MISSING and not is_nullish(old):
        return either(cause, old, new)
    if isinstance(new, Function | Unknown):
        return new  # calling what was never set would fail, so wherever it is called, it was set
    return either(cause, new, cause)


def undo(changes: ChangeLog) -> None:
    for (_, key), (holder, old) in changes.items():
        if key is None:
            holder[:] = old
        elif old is MISSING:
            holder.pop(key, None)
        else:
            holder[key] = old
