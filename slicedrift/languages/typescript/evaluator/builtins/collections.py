"""`Map` and `Set`. The state of each is a dict from a key's identity to the key and its value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.pure import not_evaluated
from slicedrift.languages.typescript.evaluator.coercion import is_nullish, is_number
from slicedrift.languages.typescript.evaluator.js_values import (
    UNDEFINED,
    Box,
    Gap,
    Js,
    Native,
    Unknown,
    argument,
    first_unknown,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_Method = Callable[["Interpreter", Box, list[Js]], Js]


def _identity(key: Js) -> object:
    """Texts and numbers are the same key when they are equal, and all else when it is the same object."""
    if type(key) is str or is_number(key):
        return key
    return (id(key),)


def contents(box: Box) -> list[Js]:
    """What a loop over it sees: a set's items, or a map's entries."""
    if isinstance(box.state, Unknown):
        return [Gap(box.state)]
    if box.kind == "Set":
        return [key for key, _ in box.state.values()]
    return [[key, value] for key, value in box.state.values()]


def _constructor(kind: str) -> Native:
    def construct(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        source = argument(arguments, 0)
        if is_nullish(source):
            return Box(kind, {})
        if kind == "Set":
            entries = [(item, item) for item in run.items(source)]
        else:
            entries = [(run.member(item, 0), run.member(item, 1)) for item in run.items(source)]
        if unknown := first_unknown([key for key, _ in entries]):
            return Box(kind, unknown.derived())
        return Box(kind, {_identity(key): (key, value) for key, value in entries})

    return Native(kind, construct, construct=construct)


def _change(run: Interpreter, box: Box, key: Js, state: Js) -> None:
    """After a change at an unknown key, none of the contents is known."""
    if isinstance(key, Unknown):
        state = key.derived()
    run.write(box.cell, "state", state)


def _put(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key = argument(arguments, 0)
    value = key if box.kind == "Set" else argument(arguments, 1)
    run.spend(len(box.state) // 50)
    _change(run, box, key, {**box.state, _identity(key): (key, value)})
    return box


def _delete(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key = argument(arguments, 0)
    had_it = _has(run, box, arguments)
    rest = {identity: entry for identity, entry in box.state.items() if identity != _identity(key)}
    _change(run, box, key, run.sized(rest))
    return had_it


def _has(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key = argument(arguments, 0)
    if isinstance(key, Unknown):
        return key.derived("Boolean")
    return _identity(key) in box.state


def _get(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key = argument(arguments, 0)
    if isinstance(key, Unknown):
        return key.derived()
    if run.awaits_outside_data and not box.state:
        return Unknown("a map is filled at run time")
    _, value = box.state.get(_identity(key), (key, UNDEFINED))
    return value


def _for_each(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    for key, value in run.sized(list(box.state.values())):
        run.call(argument(arguments, 0), [value, key, box])
    return UNDEFINED


def _clear(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    run.write(box.cell, "state", {})
    return UNDEFINED


def _listing(part: Callable[[Js, Js], Js]) -> _Method:
    return lambda run, box, _: run.sized([part(key, value) for key, value in box.state.values()])


def _method(name: str, method: _Method) -> Native:
    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        if type(this) is not Box or type(this.state) is not dict:
            return not_evaluated(name)
        return method(run, this, arguments)

    return Native(name, implementation)


_METHODS: dict[str, _Method] = {
    "set": _put,
    "add": _put,
    "delete": _delete,
    "has": _has,
    "get": _get,
    "clear": _clear,
    "forEach": _for_each,
    "keys": _listing(lambda key, value: key),
    "values": _listing(lambda key, value: value),
    "entries": _listing(lambda key, value: [key, value]),
}
COLLECTION_METHODS = {name: _method(name, method) for name, method in _METHODS.items()}
MAP = _constructor("Map")
SET = _constructor("Set")
