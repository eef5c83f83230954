"""Turning plain Python functions into built-ins of JavaScript."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Js, Native, Unknown, first_unknown

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_TAKES_ANY_NUMBER = 0x04  # inspect.CO_VARARGS; that module is slow to import
_METHODS_THAT_TAKE_NULL = ("indexOf", "includes", "with")


class NotEvaluated(Exception):
    """This use of a built-in is not imitated, so its result is unknown."""


def not_evaluated(name: str, result_type: str | None = None) -> Unknown:
    return Unknown(f"this use of `{name}` is not evaluated", result_type)


def pure(name: str, function: Callable[..., Js], result_type: str | None = None, *, is_method: bool = True) -> Native:
    """A native whose result is unknown if an argument is unknown, or is of a kind that `function` fails on.

    A method's function gets `this` as its first argument.
    """

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        if unknown := first_unknown(arguments):
            return unknown.derived(result_type)
        run.sized(this)
        receiver = [this] if is_method else []
        given = _fitted_to(function, receiver, arguments)
        try:
            if is_method and name not in _METHODS_THAT_TAKE_NULL and any(value is None for value in given):
                raise NotEvaluated  # Python would take `null` for "not given"
            return run.sized(function(*given))
        except (NotEvaluated, TypeError, ValueError, ArithmeticError, AttributeError, LookupError):
            run.unknown_calls += 1  # it may even throw
            return not_evaluated(name, result_type)

    return Native(name, implementation)


def _fitted_to(function: Callable[..., Js], receiver: list[Js], arguments: list[Js]) -> list[Js]:
    """In JavaScript, `undefined` asks for the default, and extra arguments are dropped, as in `names.map(String)`."""
    given = receiver + arguments
    code = getattr(function, "__code__", None)
    if code and code.co_flags & _TAKES_ANY_NUMBER:
        return given
    while len(given) > len(receiver) and given[-1] is UNDEFINED:
        given.pop()
    if code:
        return given[: code.co_argcount]
    return given


def pure_table(result_type: str | None, *, is_method: bool = True, **functions: Callable[..., Js]) -> dict[str, Native]:
    return {name: pure(name, function, result_type, is_method=is_method) for name, function in functions.items()}


def methods_of(kinds: tuple[type, ...], natives: dict[str, Native]) -> dict[str, Native]:
    """`call` can give a method any `this`, and Python might make something of it that JavaScript would not."""
    return {name: _only_for(kinds, native) for name, native in natives.items()}


def _only_for(kinds: tuple[type, ...], native: Native) -> Native:
    for_other_kinds = not_evaluated(native.name)

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        if type(this) in kinds:
            return native.implementation(run, this, arguments)
        return for_other_kinds

    return Native(native.name, implementation)
