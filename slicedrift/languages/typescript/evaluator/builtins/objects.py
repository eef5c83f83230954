"""`Object`, and what every object and function can do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.coercion import to_text, type_name
from slicedrift.languages.typescript.evaluator.js_values import (
    HOLE,
    OPEN,
    UNDEFINED,
    Dynamic,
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
    """Copy properties. An unknown source may overwrite any that are there, and add others."""
    if type(source) is list:
        source = first_gap(source) or {str(position): item for position, item in enumerate(source)}
    elif type(source) is str and source:
        source = Unknown("a text is spread into an object")
    elif type(source) is Dynamic:
        source = Unknown("a whole module is spread")
    changes: dict[str, Js] = {}
    unknown = source.get(OPEN) if isinstance(source, dict) else source
    if isinstance(unknown, Unknown):
        changes = {key: unknown.derived(type_name(value)) for key, value in target.items()}
        changes[OPEN] = unknown.converted(None)
    if isinstance(source, dict):
        changes.update(source)
        for key in [key for key, value in source.items() if type(value) is Lazy and value.is_getter]:
            changes[key] = changes[key].resolve()
    run.spend(len(changes) // 4)
    if tracked:
        for key, value in changes.items():
            run.write(target, key, value)
    else:
        target.update(changes)


def own_keys(value: Js) -> list[Js]:
    """In JavaScript's order: whole numbers first."""
    if type(value) is list and not first_gap(value) and HOLE not in value:
        return [str(position) for position in range(len(value))]
    if not isinstance(value, dict):
        return [Gap(value if isinstance(value, Unknown) else Unknown("an object's keys are known only at run time"))]
    keys = sorted(value, key=lambda key: (0, int(key)) if key.isascii() and key.isdigit() and len(key) < 10 else (1, 0))
    return [Gap(value[OPEN]) if key == OPEN else key for key in keys if type(value) is dict or key[:1] != "#"]


def _listing(name: str, with_key: bool, with_value: bool) -> Native:
    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        holder, listed = argument(arguments, 0), []
        for key in run.sized(own_keys(holder)):
            if type(key) is Gap or not with_value:
                listed.append(key)
            else:
                value = run.member(holder, int(key) if type(holder) is list else key)
                listed.append([key, value] if with_key else value)
        return listed

    return Native(name, implementation)


def _assign(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    target = argument(arguments, 0)
    holder = (
        target if isinstance(target, dict) else None if type(target) is Native else getattr(target, "properties", None)
    )
    if type(target) is list:
        run.changing(target)[:] = [Gap(Unknown("properties are assigned to an array"))]
    elif holder is not None:
        for source in arguments[1:]:
            spread_into(run, holder, source, tracked=True)
    return target


def _define_property(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    target, key, descriptor = argument(arguments, 0), to_text(argument(arguments, 1)), argument(arguments, 2)
    getter = run.member(descriptor, "get")
    if isinstance(key, Unknown):
        return _assign(run, this, [target, key])
    value = run.member(descriptor, "value") if getter is UNDEFINED else Lazy(key, lambda: run.call(getter, [], target))
    return _assign(run, this, [target, {key: value}])


def _from_entries(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    made: dict[str, Js] = {}
    for entry in run.items(argument(arguments, 0)):
        key = to_text(run.member(entry, 0))
        spread_into(run, made, key if isinstance(key, Unknown) else {key: run.member(entry, 1)})
    return made


def first_argument(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return argument(arguments, 0)


def _freeze(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    value = argument(arguments, 0)
    if isinstance(value, dict | list):
        run.frozen[id(value)] = value
    return value


def _bind(run: Interpreter, function: Js, bound: list[Js]) -> Js:
    return Native("bound", lambda run, _, arguments: run.call(function, bound[1:] + arguments, argument(bound, 0)))


OBJECT_STATICS: dict[str, Js] = {
    "keys": _listing("keys", True, False),
    "values": _listing("values", False, True),
    "entries": _listing("entries", True, True),
    "assign": Native("assign", _assign),
    "defineProperty": Native("defineProperty", _define_property),
    "fromEntries": Native("fromEntries", _from_entries),
    "freeze": Native("freeze", _freeze),
    "seal": Native("seal", first_argument),
    "hasOwn": Native("hasOwn", lambda run, this, given: binary("in", argument(given, 1), argument(given, 0))),
}

OBJECT_METHODS = {
    "hasOwnProperty": Native("hasOwnProperty", lambda run, this, given: binary("in", argument(given, 0), this)),
}

FUNCTION_METHODS = {
    "call": Native("call", lambda run, function, given: run.call(function, given[1:], argument(given, 0))),
    "apply": Native(
        "apply", lambda run, function, given: run.call(function, run.items(argument(given, 1, [])), argument(given, 0))
    ),
    "bind": Native("bind", _bind),
}
