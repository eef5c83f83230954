"""Numbers and `Math`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, methods_of, pure, pure_table
from slicedrift.languages.typescript.evaluator.coercion import (
    NAN,
    WHITE_SPACE,
    Number,
    as_double,
    is_number,
    parse_number,
    to_text,
    whole,
)
from slicedrift.languages.typescript.evaluator.js_values import BigInt, Js, Native, Unknown
from slicedrift.languages.typescript.evaluator.operators import binary

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_LONGEST_NUMBER = 400


def is_nan(value: Js) -> bool:
    return type(value) is float and math.isnan(value)


def compare(left: Js, right: Js) -> int:
    """-1, 0 or 1, as a function for sorting answers."""
    if left < right:
        return -1
    if left > right:
        return 1
    return 0


def _to_fixed(number: Number, digits: int = 0) -> str:
    if not 0 <= digits <= 20 or not is_number(number):
        raise NotEvaluated
    exact = Decimal(number or 0)  # -0 is written without its sign
    last_place = Decimal(1).scaleb(-digits)
    return format(exact.quantize(last_place, ROUND_HALF_UP), "f")


def _to_string(number: Js, radix: int = 10) -> Js:
    if radix == 10:
        return to_text(number)
    if type(number) is not int or number < 0 or not 2 <= radix <= 36:
        raise NotEvaluated
    last_digit = _DIGITS[number % radix]
    if number < radix:
        return last_digit
    return _to_string(number // radix, radix) + last_digit


def _text_to_parse(value: Js) -> str:
    text = to_text(value)
    if isinstance(text, Unknown) or len(text) > _LONGEST_NUMBER or "Infinity" in text:
        raise NotEvaluated
    return text.strip(WHITE_SPACE).lower()


def _parse_int(value: Js, radix: int = 10) -> Number:
    text = _text_to_parse(value)
    if text.lstrip("+-").startswith("0x") or not 2 <= radix <= 36:
        raise NotEvaluated
    digits = re.match(f"[+-]?[{_DIGITS[:radix]}]+", text)
    if digits is None:
        return NAN
    return as_double(int(digits.group(), radix))


def _parse_float(value: Js) -> Number:
    digits = re.match(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", _text_to_parse(value), re.ASCII)
    if digits is None:
        return NAN
    return parse_number(digits.group())


def _rounding(function: Callable[[Number], int]) -> Callable[[Number], Number]:
    return lambda number: as_double(function(number))


def _round_half_up(number: Number) -> int:
    below = math.floor(number)
    if number - below >= 0.5:
        return below + 1
    return below


def _extreme(choose: Callable[[list[Number]], Number]) -> Callable[..., Number]:
    def apply(*numbers: Number) -> Number:
        if not all(map(is_number, numbers)):
            raise NotEvaluated
        if any(map(is_nan, numbers)):
            return NAN
        return choose(list(numbers))

    return apply


NUMBER_METHODS = methods_of(
    (int, float, bool, BigInt),
    pure_table("String", toFixed=_to_fixed, toString=_to_string) | pure_table(None, valueOf=lambda number: number),
)


def _parser(name: str, function: Callable[..., Number], result_type: str) -> Native:
    """Databases hand numbers over as text, so an assertion on the parsed value is one on the column."""
    parse = pure(name, function, result_type, is_method=False)

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        if arguments and isinstance(arguments[0], Unknown):
            return arguments[0].converted(result_type)
        return run.call(parse, arguments, this)

    return Native(name, implementation)


PARSERS = {
    "parseInt": _parser("parseInt", _parse_int, "Integer"),
    "parseFloat": _parser("parseFloat", _parse_float, "Decimal"),
}

NUMBER_STATICS: dict[str, Js] = {
    **PARSERS,
    **pure_table(
        "Boolean",
        is_method=False,
        isInteger=lambda value: is_number(value) and math.isfinite(value) and value == int(value),
        isFinite=lambda value: is_number(value) and math.isfinite(value),
        isNaN=is_nan,
    ),
    "MAX_SAFE_INTEGER": 2**53 - 1,
    "MIN_SAFE_INTEGER": 1 - 2**53,
    "EPSILON": 2.0**-52,
    "NaN": NAN,
    "POSITIVE_INFINITY": math.inf,
    "NEGATIVE_INFINITY": -math.inf,
}

MATH: dict[str, Js] = {
    **pure_table(
        "Integer",
        is_method=False,
        floor=_rounding(math.floor),
        ceil=_rounding(math.ceil),
        trunc=_rounding(math.trunc),
        round=_rounding(_round_half_up),
        sign=lambda number: compare(number, 0),
    ),
    **pure_table(
        None,
        is_method=False,
        abs=lambda number: abs(number),
        min=_extreme(min),
        max=_extreme(max),
        pow=lambda base, exponent: binary("**", base, exponent),
        sqrt=lambda number: whole(math.sqrt(number)),
    ),
    "random": Native("random", lambda *_: Unknown("`Math.random()` is known only at run time", "Decimal")),
    "PI": math.pi,
    "E": math.e,
}
