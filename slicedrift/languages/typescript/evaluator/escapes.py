"""Objects that are handed to code that cannot be seen. That code may change them, so they are unknown from then on."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.coercion import type_name
from slicedrift.languages.typescript.evaluator.js_values import OPEN, Box, Function, Gap, Js, Lazy, Unknown

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_ONLY_READ_THEIR_OWNER = re.compile(r"(to|get|is)[A-Z]\w*|keys|values|entries|union|intersection|difference")


def forget_owner(run: Interpreter, owner: list[Js] | Box, method: Unknown) -> None:
    """For a method of an array, a date, a map or a set that is not evaluated."""
    if not _ONLY_READ_THEIR_OWNER.fullmatch(method.name):
        _forget_state(run, owner, _cause(method))


def forget_arguments(run: Interpreter, arguments: list[Js], function: Unknown) -> None:
    if any(map(_is_changeable, arguments)) and not run.host.leaves_arguments_alone(function):
        _forget_contents(run, arguments, _cause(function))


def _forget_state(run: Interpreter, owner: list[Js] | Box, cause: Unknown) -> None:
    if isinstance(owner, Box):
        run.write(owner.cell, "state", cause.derived())
    else:
        run.changing(owner)[:] = [Gap(cause)]


def _forget_contents(run: Interpreter, values: list[Js], cause: Unknown) -> None:
    pending = list(values)
    seen = set()
    while pending:
        value = pending.pop()
        if id(value) in seen or not _is_changeable(value):
            continue
        seen.add(id(value))
        inside = _inside(value)
        run.spend(len(inside) // 4)
        pending += inside
        if isinstance(value, dict):
            _forget_fields(run, value, cause)
        else:
            _forget_state(run, value, cause)


def _is_changeable(value: Js) -> bool:
    """Dates are left as they are: the libraries for them make new ones."""
    return isinstance(value, (dict, list)) or (type(value) is Box and value.kind != "Date")


def _inside(value: Js) -> list[Js]:
    if type(value) is Box:
        value = value.state
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list | tuple):
        return list(value)
    return []


def _forget_fields(run: Interpreter, holder: dict[str, Js], cause: Unknown) -> None:
    for key, value in list(holder.items()):
        if not isinstance(value, Function | Lazy | Unknown):
            run.write(holder, key, cause.derived(type_name(value)))
    run.write(holder, OPEN, holder.get(OPEN, cause))


def _cause(function: Unknown) -> Unknown:
    name = f"`{function.name}`" if function.name else "a function"
    return Unknown(f"it was handed to {name}, whose code cannot be seen", failed=function.failed)
