"""`Object`, and what every object and function can do."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.coercion import to_text, type_name
from slicedrift.languages.typescript.evaluator.js_values import (
    HOLE,
    OPEN,
    UNDEFINED,
    Dynamic,
    Function,
    Gap,
    Js,
    Lazy,
    Native,
    Unknown,
    argument,
    first_gap,
)
from slicedrift.languages.typescript.evaluator.operators import binary

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter


def spread_into(run: Interpreter, target: dict[str, Js], source: Js, tracked: bool = False) -> None:
    """Copy properties. An unknown source may overwrite any that are there, and add others.

    `tracked` is for a target that existed before, so that a change made in doubt can be taken back.
    """
    source = _as_object(source)
    changes: dict[str, Js] = {}
    unknown = source.get(OPEN) if isinstance(source, dict) else source
    if isinstance(unknown, Unknown):
        changes = {key: unknown.derived(type_name(value)) for key, value in target.items()}
        changes[OPEN] = unknown.converted(None)
    if isinstance(source, dict):
        changes.update(_with_getters_read(source))
    run.spend(len(changes) // 4)
    if tracked:
        for key, value in changes.items():
            run.write(target, key, value)
    else:
        target.update(changes)


def _as_object(source: Js) -> Js:
    if type(source) is list:
        return first_gap(source) or {str(position): item for position, item in enumerate(source)}
    if type(source) is str and source:
        return Unknown("a text is spread into an object")
    if type(source) is Dynamic:
        return Unknown("a whole module is spread")
    return source


def _with_getters_read(source: dict[str, Js]) -> dict[str, Js]:
    properties = dict(source)
    for key, value in properties.items():
        if type(value) is Lazy and value.is_getter:
            properties[key] = value.resolve()
    return properties


def own_keys(value: Js) -> list[Js]:
    """A gap stands for the keys that are not known."""
    if isinstance(value, dict):
        return _keys_of_object(value)
    if type(value) is list and not first_gap(value) and HOLE not in value:
        return [str(position) for position in range(len(value))]
    if isinstance(value, Unknown):
        return [Gap(value)]
    return [Gap(Unknown("an object's keys are known only at run time"))]


def _keys_of_object(value: dict[str, Js]) -> list[Js]:
    """In JavaScript's order: whole numbers first. The private fields of an instance are left out."""
    is_instance = type(value) is not dict
    keys: list[Js] = []
    for key in sorted(value, key=_rank):
        if key == OPEN:
            keys.append(Gap(value[OPEN]))
        elif not (is_instance and key.startswith("#")):
            keys.append(key)
    return keys


def _rank(key: str) -> float:
    if key.isascii() and key.isdigit() and len(key) < 10:
        return int(key)
    return math.inf


def _keys(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return run.sized(own_keys(argument(arguments, 0)))


def _listing(name: str, item_for: Callable[[str, Js], Js]) -> Native:
    """`item_for` makes an item of the list from a key and its value."""

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        holder = argument(arguments, 0)
        listed = []
        for key in run.sized(own_keys(holder)):
            if type(key) is Gap:
                listed.append(key)
            elif type(holder) is list:
                listed.append(item_for(key, run.member(holder, int(key))))
            else:
                listed.append(item_for(key, run.member(holder, key)))
        return listed

    return Native(name, implementation)


def _assign(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    target = argument(arguments, 0)
    if type(target) is list:
        run.changing(target)[:] = [Gap(Unknown("properties are assigned to an array"))]
        return target
    properties = _changeable_properties(target)
    if properties is not None:
        for source in arguments[1:]:
            spread_into(run, properties, source, tracked=True)
    return target


def _changeable_properties(value: Js) -> dict[str, Js] | None:
    if isinstance(value, dict):
        return value
    if isinstance(value, Function) and type(value) is not Native:  # natives are shared between files
        return value.properties
    return None


def _define_property(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    target = argument(arguments, 0)
    key = to_text(argument(arguments, 1))
    descriptor = argument(arguments, 2)
    getter = run.member(descriptor, "get")
    if isinstance(key, Unknown):
        return _assign(run, this, [target, key])
    if getter is UNDEFINED:
        return _assign(run, this, [target, {key: run.member(descriptor, "value")}])
    on_each_read = Lazy(key, lambda: run.call(getter, [], target))
    return _assign(run, this, [target, {key: on_each_read}])


def _from_entries(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    made: dict[str, Js] = {}
    for entry in run.items(argument(arguments, 0)):
        key = to_text(run.member(entry, 0))
        if isinstance(key, Unknown):
            spread_into(run, made, key)
        else:
            spread_into(run, made, {key: run.member(entry, 1)})
    return made


def first_argument(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return argument(arguments, 0)


def _freeze(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    value = argument(arguments, 0)
    if isinstance(value, dict | list):
        run.frozen[id(value)] = value
    return value


def _has_own(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return binary("in", argument(arguments, 1), argument(arguments, 0))


def _has_own_property(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return binary("in", argument(arguments, 0), this)


def _call(run: Interpreter, function: Js, arguments: list[Js]) -> Js:
    return run.call(function, arguments[1:], this=argument(arguments, 0))


def _apply(run: Interpreter, function: Js, arguments: list[Js]) -> Js:
    passed = run.items(argument(arguments, 1, []))
    return run.call(function, passed, this=argument(arguments, 0))


def _bind(run: Interpreter, function: Js, bound: list[Js]) -> Js:
    return Native("bound", lambda run, _, arguments: run.call(function, bound[1:] + arguments, this=argument(bound, 0)))


OBJECT_STATICS: dict[str, Js] = {
    "keys": Native("keys", _keys),
    "values": _listing("values", lambda key, value: value),
    "entries": _listing("entries", lambda key, value: [key, value]),
    "assign": Native("assign", _assign),
    "defineProperty": Native("defineProperty", _define_property),
    "fromEntries": Native("fromEntries", _from_entries),
    "freeze": Native("freeze", _freeze),
    "seal": Native("seal", first_argument),
    "hasOwn": Native("hasOwn", _has_own),
}
OBJECT_METHODS = {"hasOwnProperty": Native("hasOwnProperty", _has_own_property)}
FUNCTION_METHODS = {"call": Native("call", _call), "apply": Native("apply", _apply), "bind": Native("bind", _bind)}
