"""BigInt values. Events often have them as positions and amounts."""

import operator
from collections.abc import Callable

from slicedrift.languages.typescript.evaluator.js_values import BigInt, Js, Unknown, first_unknown

_MOST_DIGITS = 100
_NOT_EVALUATED = Unknown("this use of a BigInt is not evaluated", "Integer")


def _quotient(left: int, right: int) -> int:
    """JavaScript rounds toward zero, and Python downward."""
    size = abs(left) // abs(right)
    return size if (left < 0) == (right < 0) else -size


_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right),
}


def big_integer(digits: str) -> Js:
    if digits.isascii() and digits.isdigit() and len(digits) < _MOST_DIGITS:
        return BigInt(digits)
    return _NOT_EVALUATED


def to_big_integer(value: Js) -> Js:
    """What `BigInt(value)` gives."""
    if isinstance(value, Unknown):
        return value.converted("Integer")
    if type(value) in (int, bool, BigInt):
        return BigInt(value)
    if type(value) is str:
        return big_integer(value)
    return _NOT_EVALUATED


def big_arithmetic(symbol: str, left: Js, right: Js) -> Js:
    if unknown := first_unknown([left, right]):
        if symbol == "+" and unknown.type is None:  # it may be text
            return unknown.derived()
        return unknown.derived("Integer")
    if type(left) is not type(right) or symbol not in _OPERATIONS or (right == 0 and symbol in "/%"):
        return _NOT_EVALUATED
    result = _OPERATIONS[symbol](left, right)
    if abs(result) >= 10**_MOST_DIGITS:
        return _NOT_EVALUATED
    return BigInt(result)
