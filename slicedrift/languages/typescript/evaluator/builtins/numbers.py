"""Numbers and `Math`."""

import math
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, methods_of, pure, table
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

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def _to_fixed(number: Number, digits: int = 0) -> str:
    if not 0 <= digits <= 20 or not is_number(number):
        raise NotEvaluated
    return format(Decimal(number or 0).quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP), "f")


def _to_string(number: Js, radix: int = 10) -> Js:
    if radix == 10:
        return to_text(number)
    if type(number) is not int or number < 0 or not 2 <= radix <= 36:
        raise NotEvaluated
    return (_to_string(number // radix, radix) if number >= radix else "") + _DIGITS[number % radix]


def _digits(value: Js) -> str:
    text = to_text(value)
    if isinstance(text, Unknown) or len(text) > 400 or "Infinity" in text:
        raise NotEvaluated
    return text.strip(WHITE_SPACE).lower()


def _parse_int(value: Js, radix: int = 10) -> Number:
    text = _digits(value)
    if text.lstrip("+-").startswith("0x") or not 2 <= radix <= 36:
        raise NotEvaluated
    digits = re.match(f"[+-]?[{_DIGITS[:radix]}]+", text)
    return as_double(int(digits.group(), radix)) if digits else NAN


def _parse_float(value: Js) -> Number:
    digits = re.match(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", _digits(value), re.ASCII)
    return parse_number(digits.group()) if digits else NAN


def _rounding(function: Callable[[Number], int]) -> Callable[[Number], Number]:
    return lambda number: as_double(function(number))


def _extreme(choose: Callable[[list[Number]], Number]) -> Callable[..., Number]:
    def apply(*numbers: Number) -> Number:
        if not all(map(is_number, numbers)):
            raise NotEvaluated
        return NAN if any(number != number for number in numbers) else choose(list(numbers))

    return apply


NUMBER_METHODS = methods_of(
    (int, float, bool, BigInt),
    table("String", toFixed=_to_fixed, toString=_to_string) | table(None, valueOf=lambda number: number),
)


def _parser(name: str, function: Callable[..., Number], result: str) -> Native:
    """Databases hand numbers over as text, so an assertion on the parsed value is one on the column."""
    parse = pure(name, function, result, method=False).implementation
    return Native(
        name,
        lambda run, this, given: (
            given[0].converted(result) if given and isinstance(given[0], Unknown) else parse(run, this, given)
        ),
    )


PARSERS = {
    "parseInt": _parser("parseInt", _parse_int, "Integer"),
    "parseFloat": _parser("parseFloat", _parse_float, "Decimal"),
}

NUMBER_STATICS: dict[str, Js] = {
    **PARSERS,
    **table(
        "Boolean",
        False,
        isInteger=lambda value: is_number(value) and math.isfinite(value) and value == int(value),
        isFinite=lambda value: is_number(value) and math.isfinite(value),
        isNaN=lambda value: is_number(value) and value != value,
    ),
    "MAX_SAFE_INTEGER": 2**53 - 1,
    "MIN_SAFE_INTEGER": 1 - 2**53,
    "EPSILON": 2.0**-52,
    "NaN": NAN,
    "POSITIVE_INFINITY": math.inf,
    "NEGATIVE_INFINITY": -math.inf,
}

MATH: dict[str, Js] = {
    **table(
        "Integer",
        False,
        floor=_rounding(math.floor),
        ceil=_rounding(math.ceil),
        trunc=_rounding(math.trunc),
        round=_rounding(lambda number: math.floor(number) + (number - math.floor(number) >= 0.5)),
        sign=lambda number: (number > 0) - (number < 0),
    ),
    **table(
        None,
        False,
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
