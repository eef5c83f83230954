"""Unary and binary operators on values that may be unknown."""

import math
import operator
from collections.abc import Callable
from typing import Any

from slicedrift.languages.typescript.evaluator.big_integers import big_arithmetic
from slicedrift.languages.typescript.evaluator.coercion import (
    NAN,
    Number,
    as_double,
    is_narrow,
    is_nullish,
    is_number,
    strictly_equal,
    to_number,
    to_text,
    truth,
    type_name,
    whole,
)
from slicedrift.languages.typescript.evaluator.js_values import (
    INHERITED,
    OPEN,
    UNDEFINED,
    BigInt,
    Box,
    Class,
    Closure,
    Condition,
    Fact,
    Function,
    Instance,
    Js,
    Regex,
    Unknown,
    facts_of,
    first_unknown,
)

_TEXT_TYPES = ("String", "UUID", "Date")
_PRIMITIVES = (str, int, float, bool, BigInt, type(None), type(UNDEFINED))
_AS_PRIMITIVE = Unknown("an object is compared with a plain value", "Boolean")


def _divide(left: Number, right: Number) -> Number:
    if right == 0:
        return NAN
    return whole(left / right) if type(left) is type(right) is int else left / right


def _keeping_integers(compute: Callable[[Number, Number], float]) -> Callable[[Number, Number], Number]:
    def apply(left: Number, right: Number) -> Number:
        try:
            result = compute(left, right)
        except OverflowError:
            return -math.inf if left < 0 and right % 2 == 1 else math.inf
        except ValueError:
            return NAN
        return whole(result) if type(left) is type(right) is int else result

    return apply


def _power(base: Number, exponent: Number) -> float:
    return NAN if abs(base) == 1 and not math.isfinite(exponent) else math.pow(base, exponent)


def _int32(number: Number) -> int:
    return (int(number) + 2**31) % 2**32 - 2**31 if math.isfinite(number) else 0


_ARITHMETIC: dict[str, Callable[[Any, Any], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _keeping_integers(math.fmod),
    "**": _keeping_integers(_power),
    "&": lambda left, right: _int32(left) & _int32(right),
    "|": lambda left, right: _int32(left) | _int32(right),
    "^": lambda left, right: _int32(left) ^ _int32(right),
    "<<": lambda left, right: _int32(_int32(left) << (_int32(right) & 31)),
    ">>": lambda left, right: _int32(left) >> (_int32(right) & 31),
    ">>>": lambda left, right: (_int32(left) % 2**32) >> (_int32(right) & 31),
}
_ORDER: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def binary(symbol: str, left: Js, right: Js) -> Js:
    if symbol in _ARITHMETIC:
        return _add(left, right) if symbol == "+" else _arithmetic(symbol, left, right)
    if symbol in ("===", "=="):
        return _equal(left, right, symbol == "==")
    if symbol in ("!==", "!="):
        return unary("!", _equal(left, right, symbol == "!="))
    if symbol in _ORDER:
        return _ordered(symbol, left, right)
    return _instance_of(left, right) if symbol == "instanceof" else _has_key(left, right)


def _add(left: Js, right: Js) -> Js:
    if not (_adds_as_text(left) or _adds_as_text(right)):
        return _arithmetic("+", left, right)
    texts = [to_text(left), to_text(right)]
    unknown = first_unknown(texts)
    return unknown.derived("String") if unknown else f"{texts[0]}{texts[1]}"


def _adds_as_text(value: Js) -> bool:
    if isinstance(value, Unknown):
        return value.type in (*_TEXT_TYPES, "DateTime")
    return not (is_number(value) or is_nullish(value) or type(value) in (bool, BigInt))


def _arithmetic(symbol: str, left: Js, right: Js) -> Js:
    if type(left) is BigInt or type(right) is BigInt:
        return big_arithmetic(symbol, left, right)
    left, right = to_number(left), to_number(right)
    if not (isinstance(left, Unknown) or isinstance(right, Unknown)):
        if _needs_sign_of_zero(symbol, left, right):
            return Unknown("the sign of a zero is not evaluated", "Decimal")
        return as_double(_ARITHMETIC[symbol](left, right))
    unknown = first_unknown([left, right])
    assert unknown is not None
    types = {type_name(left), type_name(right)}
    if None in types:
        return unknown.derived()
    return unknown.derived("Decimal" if "Decimal" in types or symbol == "/" else "Integer")


def _needs_sign_of_zero(symbol: str, left: Number, right: Number) -> bool:
    """An int has no `-0`, and that decides between `Infinity` and `-Infinity`."""
    return (symbol == "/" and right == 0 and left != 0) or (symbol == "**" and left == 0 and right < 0)


def _equal(left: Js, right: Js, loosely: bool) -> Js:
    if isinstance(right, Unknown) and not isinstance(left, Unknown):
        left, right = right, left
    if isinstance(left, Unknown):
        if left is right:
            return True
        if is_nullish(right):
            return False if left.type else Condition(left, facts_of(left, False), facts_of(left))
        return Condition(left, (Fact(left, "is", right),), (Fact(left, "above", 0),) if right == 0 else ())
    if loosely and type(left) is not type(right):
        if type(left) not in _PRIMITIVES or type(right) not in _PRIMITIVES:
            return not (is_nullish(left) or is_nullish(right)) and _AS_PRIMITIVE
        if is_nullish(left) or is_nullish(right):
            return is_nullish(left) and is_nullish(right)
        if BigInt in (type(left), type(right)):
            return Unknown("a BigInt is compared loosely", "Boolean")
        return _equal(to_number(left), to_number(right), False)
    return strictly_equal(left, right)


def _ordered(symbol: str, left: Js, right: Js) -> Js:
    if not (_has_plain_order(left) and _has_plain_order(right)):
        return _AS_PRIMITIVE
    if (type(left) is BigInt) != (type(right) is BigInt) and not first_unknown([left, right]):
        return _ORDER[symbol](left, right) if is_number(left) or is_number(right) else _AS_PRIMITIVE
    if type(left) is BigInt and type(right) is BigInt:
        return _ORDER[symbol](left, right)
    if type(left) is not str or type(right) is not str:
        left, right = to_number(left), to_number(right)
    if unknown := first_unknown([left, right]):
        above = is_number(right) and symbol[0] == ">"
        return Condition(unknown, (Fact(unknown, "above", right - (symbol == ">=")),) if above else ())
    return _ORDER[symbol](left, right)


def _has_plain_order(value: Js) -> bool:
    if type(value) is str:
        return is_narrow(value)
    return type(value) in _PRIMITIVES or isinstance(value, Unknown) or (type(value) is Box and value.kind == "Date")


def _instance_of(value: Js, constructor: Js) -> Js:
    if isinstance(value, Unknown):
        return Condition(value, (Fact(value, "instance", constructor),))
    if isinstance(constructor, Unknown):
        return constructor.derived("Boolean")
    name = getattr(constructor, "name", "")
    if type(constructor) is Closure:
        return Unknown("prototypes are not evaluated", "Boolean")
    if name == "Object":
        return type(value) not in _PRIMITIVES
    if type(value) is Instance:
        ancestor: Js = value.of
        while type(ancestor) is Class and ancestor is not constructor:
            ancestor = ancestor.parent
        if isinstance(ancestor, Unknown):
            return ancestor.derived("Boolean")
        return ancestor is constructor or (name == "Error" and "stack" in value)
    if type(value) is Box:
        return name == value.kind
    if type(value) is dict and name.endswith("Error"):
        return "stack" in value and name in ("Error", value.get("name"))
    return (name == "Array" and type(value) is list) or (name == "RegExp" and type(value) is Regex)


def _has_key(key: Js, holder: Js) -> Js:
    name = to_text(key)
    if (
        type(holder) is dict
        and isinstance(name, str)
        and (name in holder or (OPEN not in holder and name not in INHERITED))
    ):
        return name in holder
    return (first_unknown([name, holder]) or Unknown("`in` is known only at run time")).derived("Boolean")


def unary(symbol: str, value: Js) -> Js:
    if symbol == "!":
        known = truth(value)
        return Condition(value, facts_of(value, False), facts_of(value)) if known is None else not known
    if symbol == "void":
        return UNDEFINED
    if symbol == "typeof":
        return _type_of(value)
    if type(value) is BigInt and symbol != "+":
        return BigInt(-value if symbol == "-" else ~value)
    number = to_number(value)
    if isinstance(number, Unknown):
        numeric = "Integer" if number.type == "DateTime" else number.type if number.type not in _TEXT_TYPES else None
        return number.converted(numeric) if symbol == "+" else number.derived(numeric)
    return -number if symbol == "-" else ~_int32(number) if symbol == "~" else number


def _type_of(value: Js) -> Js:
    if isinstance(value, Unknown):
        return value.derived("String")
    if isinstance(value, Function):
        return "function"
    names: dict[type, str] = {str: "string", int: "number", float: "number", bool: "boolean", BigInt: "bigint"}
    return "undefined" if value is UNDEFINED else names.get(type(value), "object")
