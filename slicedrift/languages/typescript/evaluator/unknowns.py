"""Calls to functions that are known only at run time. Little can be said of their results, but not nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.escapes import (
    forget_contents,
    forget_state,
    may_change_its_arguments,
    may_change_its_owner,
)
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
from slicedrift.languages.typescript.evaluator.queries import NARROWED, narrows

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
_SAME_THING = {"toISOString": "DateTime", "toJSON": None, "toString": "String", "trim": "String", "valueOf": None}
_SAME_THING |= dict.fromkeys(("sort", "toSorted", "toNumber"))
_FOR_ELEMENTS = frozenset({"map", "flatMap", "find", "findLast", "filter", "some", "every", "forEach"})
_HAS = frozenset({"includes", "startsWith", "endsWith", "match"})
_CALLBACK_ARGUMENTS = 3


def call_unknown(run: Interpreter, function: Unknown, arguments: list[Js], this: Js) -> Js:
    run.unknown_calls += 1
    if isinstance(this, Unknown) and (result := _method(run, function.name, this, arguments)) is not None:
        return result
    run.host.called_unseen(function, arguments)
    called = function.then(NARROWED) if narrows(function.name, arguments) else function
    result = called.then(CALL, _RESULT_TYPES.get(function.name))
    for given in arguments:
        if type(given) is Closure:
            _follow(run, given, [result.converted(None)] * _CALLBACK_ARGUMENTS, result)
    if may_change_its_arguments(function):
        forget_contents(run, arguments, function)
    if type(this) in (list, Box) and may_change_its_owner(function):
        forget_state(run, this, function)
    return result


def _follow(run: Interpreter, callback: Closure, arguments: list[Js], cause: Unknown) -> Js:
    """A callback may hold tests or assertions, and may change what is around it."""
    return run.in_doubt(cause, lambda: run.invoke(callback, arguments))


def _method(run: Interpreter, name: str, this: Unknown, arguments: list[Js]) -> Js:
    first = argument(arguments, 0)
    if name in _SAME_THING:
        return this.converted(_SAME_THING[name] or this.type)
    if name in _TEXT_METHODS and this.type in _TEXT_TYPES:
        is_day = this.type == "DateTime" and arguments == [0, 10]
        return this.converted("Date") if is_day else this.derived("String")
    if name == "split" and this.type == "DateTime" and arguments == ["T"]:
        return [this.converted("Date"), this.derived("String")]
    if name in _HAS and type(first) in (str, Regex):
        return Condition(this, (Fact(this, "has", first),))
    if name == "at" and type(first) is int:
        return this.then(first)
    if name in _FOR_ELEMENTS and type(first) is Closure:
        return _for_elements(run, name, this, first)
    return None


def _for_elements(run: Interpreter, name: str, this: Unknown, callback: Closure) -> Unknown:
    pick = Pick()
    element = this.then(EACH if name == "map" else pick)
    outcome = _follow(run, callback, [element, this.derived("Integer"), this], this)
    if name == "map" and isinstance(outcome, Unknown) and EACH in outcome.path:
        return outcome.converted("List")
    if name in ("some", "every"):
        return Condition(this, facts_of(outcome))
    if name in ("find", "findLast"):
        pick.facts = facts_of(outcome)
        return element
    return this.then(name).then(CALL, "List")
