"""`Map` and `Set`. The state of each is a dict from a key's identity to the key and its value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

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

Method = Callable[["Interpreter", Box, list[Js]], Js]


def _identity(key: Js) -> object:
    return key if type(key) is str or is_number(key) else (id(key),)


def contents(box: Box) -> list[Js]:
    if isinstance(box.state, Unknown):
        return [Gap(box.state)]
    return [key if box.kind == "Set" else [key, value] for key, value in box.state.values()]


def _constructor(kind: str) -> Native:
    def construct(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        source = argument(arguments, 0)
        items = [] if is_nullish(source) else run.items(source)
        pairs = [(item, item) if kind == "Set" else (run.member(item, 0), run.member(item, 1)) for item in items]
        unknown = first_unknown([key for key, _ in pairs])
        return Box(kind, unknown.derived() if unknown else {_identity(key): (key, value) for key, value in pairs})

    return Native(kind, construct, construct=construct)


def _put(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key = argument(arguments, 0)
    entry = (key, key if box.kind == "Set" else argument(arguments, 1))
    run.spend(len(box.state) // 50)
    run.write(box.cell, "state", key.derived() if isinstance(key, Unknown) else {**box.state, _identity(key): entry})
    return box


def _delete(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key, had = argument(arguments, 0), _has(run, box, arguments)
    rest = run.sized({identity: entry for identity, entry in box.state.items() if identity != _identity(key)})
    run.write(box.cell, "state", key.derived() if isinstance(key, Unknown) else rest)
    return had


def _has(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key = argument(arguments, 0)
    return key.derived("Boolean") if isinstance(key, Unknown) else _identity(key) in box.state


def _get(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    key = argument(arguments, 0)
    if isinstance(key, Unknown):
        return key.derived()
    if run.awaits_outside_data and not box.state:
        return Unknown("a map is filled at run time")
    return box.state.get(_identity(key), (key, UNDEFINED))[1]


def _for_each(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    for key, value in run.sized(list(box.state.values())):
        run.call(argument(arguments, 0), [value, key, box])
    return UNDEFINED


def _clear(run: Interpreter, box: Box, arguments: list[Js]) -> Js:
    run.write(box.cell, "state", {})
    return UNDEFINED


def _listing(part: Callable[[Js, Js], Js]) -> Method:
    return lambda run, box, _: run.sized([part(key, value) for key, value in box.state.values()])


def _method(name: str, method: Method) -> Native:
    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        if type(this) is not Box or type(this.state) is not dict:
            return Unknown(f"this use of `{name}` is not evaluated")
        return method(run, this, arguments)

    return Native(name, implementation)


_METHODS: dict[str, Method] = {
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
