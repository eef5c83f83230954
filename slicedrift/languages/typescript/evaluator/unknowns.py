"""Calls to functions that are known only at run time. Little can be said of their results, but not nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.escapes import forget_arguments, forget_owner
from slicedrift.languages.typescript.evaluator.js_values import (
    CALL,
    EACH,
    Box,
    Closure,
    Condition,
    Fact,
    Js,
    Pick,
    Regex,
    Unknown,
    argument,
    facts_of,
)

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_RESULT_TYPES = {
    **dict.fromkeys(("randomUUID", "uuid", "uuidv4", "uuidv7", "v1", "v4", "v5", "v6", "v7"), "UUID"),
    **dict.fromkeys(("nanoid", "ulid", "cuid", "createId", "join", "toFixed", "toLocaleDateString"), "String"),
    **dict.fromkeys(("getTime", "getFullYear", "getMonth", "getDate", "getDay", "getHours", "indexOf"), "Integer"),
}
_TEXT_METHODS = frozenset(
    {"slice", "substring", "substr", "replace", "replaceAll", "toUpperCase", "toLowerCase", "padStart", "padEnd"}
)
_TEXT_TYPES = ("String", "UUID", "Date", "DateTime")
_CONVERSIONS = {
    "toISOString": "DateTime",
    **dict.fromkeys(("toString", "trim"), "String"),
    **dict.fromkeys(("toJSON", "valueOf", "sort", "toSorted", "toNumber")),
}
"""Methods that give the same thing in another form, with the new type if there is one."""
_FOR_ELEMENTS = frozenset({"map", "flatMap", "find", "findLast", "filter", "some", "every", "forEach"})
_SEARCHES = frozenset({"includes", "startsWith", "endsWith", "match"})
_CALLBACK_ARGUMENTS = 3


def call_unknown(run: Interpreter, function: Unknown, arguments: list[Js], this: Js) -> Js:
    run.unknown_calls += 1
    name = function.name
    if isinstance(this, Unknown):
        known = _built_in_method(run, name, this, arguments)
        if known is not None:
            return known
    run.host.called_unseen(function, arguments)
    mark = run.host.mark_for(name, arguments)
    called = function.then(mark) if mark else function
    result = called.then(CALL, _RESULT_TYPES.get(name))
    for given in arguments:
        if type(given) is Closure:
            _follow(run, given, [result.converted(None)] * _CALLBACK_ARGUMENTS, result)
    forget_arguments(run, arguments, function)
    if type(this) in (list, Box):
        forget_owner(run, this, function)
    return result


def _follow(run: Interpreter, callback: Closure, arguments: list[Js], cause: Unknown) -> Js:
    """A callback may call the host's functions, and may change what is around it."""
    return run.in_doubt(cause, lambda: run.invoke(callback, arguments))


def _built_in_method(run: Interpreter, name: str, this: Unknown, arguments: list[Js]) -> Js:
    """What a method of strings, dates or arrays gives for an unknown value. None for any other method."""
    if name in _CONVERSIONS:
        return this.converted(_CONVERSIONS[name] or this.type)
    first = argument(arguments, 0)
    if name in _SEARCHES and type(first) in (str, Regex):
        return Condition(this, (Fact(this, "has", first),))
    if name == "at" and type(first) is int:
        return this.then(first)
    if name in _FOR_ELEMENTS and type(first) is Closure:
        return _for_elements(run, name, this, first)
    return _text_method(name, this, arguments)


def _text_method(name: str, this: Unknown, arguments: list[Js]) -> Js:
    if this.type == "DateTime":  # the usual ways to cut the day out of it
        if name in _TEXT_METHODS and arguments == [0, 10]:
            return this.converted("Date")
        if name == "split" and arguments == ["T"]:
            return [this.converted("Date"), this.derived("String")]
    if name in _TEXT_METHODS and this.type in _TEXT_TYPES:
        return this.derived("String")
    return None


def _for_elements(run: Interpreter, name: str, this: Unknown, callback: Closure) -> Unknown:
    pick = Pick()
    step = EACH if name == "map" else pick
    element = this.then(step)
    outcome = _follow(run, callback, [element, this.derived("Integer"), this], this)
    if name == "map" and isinstance(outcome, Unknown) and EACH in outcome.path:
        return outcome.converted("List")
    if name in ("some", "every"):
        return Condition(this, facts_of(outcome))
    if name in ("find", "findLast"):
        pick.facts = facts_of(outcome)
        return element
    return this.then(name).then(CALL, "List")
