"""Turning plain Python functions into natives."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Js, Native, Unknown, first_unknown

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_TAKES_ANY_NUMBER = 0x04  # inspect.CO_VARARGS; that module is slow to import
_TAKE_NULL = ("indexOf", "includes", "with")


class NotEvaluated(Exception):
    """This use of a built-in is not imitated, so its result is unknown."""


def pure(name: str, function: Callable[..., Js], result: str | None = None, method: bool = True) -> Native:
    """A native whose result is unknown, of type `result`, if an argument is unknown or not of the usual kind."""

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        if unknown := first_unknown(arguments):
            return unknown.derived(result)
        given = list(arguments)
        code = getattr(function, "__code__", None)
        takes_any_number = code is not None and code.co_flags & _TAKES_ANY_NUMBER
        while given and given[-1] is UNDEFINED and not takes_any_number:
            given.pop()
        run.sized(this)
        if method:
            given.insert(0, this)
        # JavaScript drops arguments that nobody asked for, as in `names.map(String)`.
        if code and not takes_any_number:
            del given[code.co_argcount :]
        try:
            if method and name not in _TAKE_NULL and any(value is None for value in given):
                raise NotEvaluated  # Python would take `null` for "not given"
            return run.sized(function(*given))
        except (NotEvaluated, TypeError, ValueError, ArithmeticError, AttributeError, LookupError):
            run.unknown_calls += 1  # it may even throw
            return Unknown(f"this use of `{name}` is not evaluated", result)

    return Native(name, implementation)


def methods_of(kinds: tuple[type, ...], natives: dict[str, Native]) -> dict[str, Native]:
    """`call` can give a method any `this`, and Python might make something of it that JavaScript would not."""

    def checked(native: Native) -> Native:
        other = Unknown(f"this use of `{native.name}` is not evaluated")
        return Native(
            native.name,
            lambda run, this, given: native.implementation(run, this, given) if type(this) in kinds else other,
        )

    return {name: checked(native) for name, native in natives.items()}


def table(result: str | None, method: bool = True, **functions: Callable[..., Js]) -> dict[str, Native]:
    return {name: pure(name, function, result, method) for name, function in functions.items()}
