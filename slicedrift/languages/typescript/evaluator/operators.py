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
_TYPEOF: dict[type, str] = {str: "string", int: "number", float: "number", bool: "boolean", BigInt: "bigint"}


def _divide(left: Number, right: Number) -> Number:
    if right == 0:
        return NAN
    if type(left) is type(right) is int:
        return whole(left / right)
    return left / right


def _keeping_integers(compute: Callable[[Number, Number], float]) -> Callable[[Number, Number], Number]:
    def apply(left: Number, right: Number) -> Number:
        try:
            result = compute(left, right)
        except OverflowError:
            return -math.inf if left < 0 and right % 2 == 1 else math.inf
        except ValueError:
            return NAN
        if type(left) is type(right) is int:
            return whole(result)
        return result

    return apply


def _power(base: Number, exponent: Number) -> float:
    if abs(base) == 1 and not math.isfinite(exponent):
        return NAN
    return math.pow(base, exponent)


def _int32(number: Number) -> int:
    if not math.isfinite(number):
        return 0
    return (int(number) + 2**31) % 2**32 - 2**31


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
    if symbol == "+" and (_adds_as_text(left) or _adds_as_text(right)):
        return _concatenate(to_text(left), to_text(right))
    if symbol in _ARITHMETIC:
        return _arithmetic(symbol, left, right)
    if symbol in ("===", "=="):
        return _equal(left, right, loosely=symbol == "==")
    if symbol in ("!==", "!="):
        return _not(_equal(left, right, loosely=symbol == "!="))
    if symbol in _ORDER:
        return _ordered(symbol, left, right)
    if symbol == "instanceof":
        return _instance_of(left, right)
    return _has_key(left, right)


def _concatenate(left: str | Unknown, right: str | Unknown) -> Js:
    if unknown := first_unknown([left, right]):
        return unknown.derived("String")
    return f"{left}{right}"


def _adds_as_text(value: Js) -> bool:
    if isinstance(value, Unknown):
        return value.type in (*_TEXT_TYPES, "DateTime")
    return not (is_number(value) or is_nullish(value) or type(value) in (bool, BigInt))


def _arithmetic(symbol: str, left: Js, right: Js) -> Js:
    if type(left) is BigInt or type(right) is BigInt:
        return big_arithmetic(symbol, left, right)
    left, right = to_number(left), to_number(right)
    if unknown := first_unknown([left, right]):
        return unknown.derived(_result_type(symbol, {type_name(left), type_name(right)}))
    if _needs_sign_of_zero(symbol, left, right):
        return Unknown("the sign of a zero is not evaluated", "Decimal")
    return as_double(_ARITHMETIC[symbol](left, right))


def _result_type(symbol: str, operand_types: set[str | None]) -> str | None:
    if None in operand_types:
        return None
    if "Decimal" in operand_types or symbol == "/":
        return "Decimal"
    return "Integer"


def _needs_sign_of_zero(symbol: str, left: Number, right: Number) -> bool:
    """An int has no `-0`, and that decides between `Infinity` and `-Infinity`."""
    return (symbol == "/" and right == 0 and left != 0) or (symbol == "**" and left == 0 and right < 0)


def _equal(left: Js, right: Js, loosely: bool) -> Js:
    if isinstance(left, Unknown):
        return _unknown_equals(left, right)
    if isinstance(right, Unknown):
        return _unknown_equals(right, left)
    if loosely and type(left) is not type(right):
        return _equal_across_types(left, right)
    return strictly_equal(left, right)


def _unknown_equals(unknown: Unknown, other: Js) -> Js:
    if unknown is other:
        return True
    if is_nullish(other):
        if unknown.type:
            return False
        return Condition(unknown, facts_of(unknown, holds=False), facts_of(unknown))
    otherwise = (Fact(unknown, "above", 0),) if other == 0 else ()
    return Condition(unknown, (Fact(unknown, "is", other),), otherwise)


def _equal_across_types(left: Js, right: Js) -> Js:
    if is_nullish(left) or is_nullish(right):
        return is_nullish(left) and is_nullish(right)
    if type(left) not in _PRIMITIVES or type(right) not in _PRIMITIVES:
        return _AS_PRIMITIVE
    if BigInt in (type(left), type(right)):
        return Unknown("a BigInt is compared loosely", "Boolean")
    return _equal(to_number(left), to_number(right), loosely=False)


def _ordered(symbol: str, left: Js, right: Js) -> Js:
    if not (_has_plain_order(left) and _has_plain_order(right)):
        return _AS_PRIMITIVE
    types = {type(left), type(right)}
    if BigInt in types and not first_unknown([left, right]):
        if not types <= {BigInt, int, float}:
            return _AS_PRIMITIVE
    elif types != {str}:
        left, right = to_number(left), to_number(right)
    if unknown := first_unknown([left, right]):
        return Condition(unknown, _lower_bound(unknown, symbol, right))
    return _ORDER[symbol](left, right)


def _lower_bound(unknown: Unknown, symbol: str, bound: Js) -> tuple[Fact, ...]:
    if is_number(bound) and symbol == ">":
        return (Fact(unknown, "above", bound),)
    if is_number(bound) and symbol == ">=":
        return (Fact(unknown, "above", bound - 1),)
    return ()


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
        return _descends_from(value, constructor, name)
    return _is_built_in_named(value, name)


def _descends_from(instance: Instance, constructor: Js, name: str) -> Js:
    ancestor: Js = instance.of
    while type(ancestor) is Class and ancestor is not constructor:
        ancestor = ancestor.parent
    if isinstance(ancestor, Unknown):
        return ancestor.derived("Boolean")
    return ancestor is constructor or (name == "Error" and "stack" in instance)


def _is_built_in_named(value: Js, name: str) -> bool:
    if type(value) is Box:
        return name == value.kind
    if type(value) is dict and name.endswith("Error"):
        return "stack" in value and name in ("Error", value.get("name"))
    if type(value) is list:
        return name == "Array"
    return type(value) is Regex and name == "RegExp"


def _has_key(key: Js, holder: Js) -> Js:
    name = to_text(key)
    if type(holder) is dict and isinstance(name, str):
        if name in holder:
            return True
        if OPEN not in holder and name not in INHERITED:
            return False
    cause = first_unknown([name, holder]) or Unknown("`in` is known only at run time")
    return cause.derived("Boolean")


def unary(symbol: str, value: Js) -> Js:
    if symbol == "!":
        return _not(value)
    if symbol == "void":
        return UNDEFINED
    if symbol == "typeof":
        return _type_of(value)
    if type(value) is BigInt and symbol != "+":
        return BigInt(-value if symbol == "-" else ~value)
    return _numeric_unary(symbol, to_number(value))


def _not(value: Js) -> Js:
    known = truth(value)
    if known is None:
        return Condition(value, facts_of(value, holds=False), facts_of(value))
    return not known


def _numeric_unary(symbol: str, number: Number | Unknown) -> Js:
    if isinstance(number, Unknown):
        if symbol == "+":
            return number.converted(_type_as_number(number))
        return number.derived(_type_as_number(number))
    if symbol == "-":
        return -number
    if symbol == "~":
        return ~_int32(number)
    return number


def _type_as_number(value: Unknown) -> str | None:
    if value.type == "DateTime":
        return "Integer"
    if value.type in _TEXT_TYPES:
        return None
    return value.type


def _type_of(value: Js) -> Js:
    if isinstance(value, Unknown):
        return value.derived("String")
    if isinstance(value, Function):
        return "function"
    if value is UNDEFINED:
        return "undefined"
    return _TYPEOF.get(type(value), "object")
