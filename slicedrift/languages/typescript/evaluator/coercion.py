"""JavaScript's conversions between values."""

import math
import re

from slicedrift.core.values import type_of
from slicedrift.languages.typescript.evaluator.js_values import (
    IN_DOUBT,
    OPEN,
    PREFERENCE,
    UNDEFINED,
    BigInt,
    Box,
    Js,
    Native,
    Regex,
    Runaway,
    Unknown,
    first_unknown,
    forced,
)

Number = int | float
NAN = float("nan")
MAX_TEXT = 1_000_000
MAX_ITEMS = 100_000
WHITE_SPACE = " \t\n\v\f\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
"""JavaScript's, which is not quite Python's."""

_SAFE_INTEGER = 2**53
# Conversions cost no steps, so they are kept small.
_LONGEST_NUMBER = 400
_LONGEST_LIST = (32, 4)
"""The most items in an array that is turned into text, and in one inside it."""
_DECIMAL = re.compile(r"[+-]?(\d++\.?\d*+|\.\d+)([eE][+-]?\d+)?|[+-]?Infinity", re.ASCII)
_ESCAPE = re.compile(r"\\(u\{[0-9a-fA-F]{1,6}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_NEVER_FALSY = frozenset({"UUID", "Date", "DateTime", "List", "Custom"})


def is_number(value: Js) -> bool:
    return type(value) is int or type(value) is float


def is_narrow(text: str) -> bool:
    """Whether Python and JavaScript count its characters alike."""
    return text.isascii() or max(text) <= "\uffff"


def is_nullish(value: Js) -> bool:
    return value is None or value is UNDEFINED


def truth(value: Js) -> bool | None:
    """None where only a run would know."""
    if isinstance(value, Unknown):
        return True if value.type in _NEVER_FALSY else None
    if type(value) in (bool, int, float, str, BigInt):
        return bool(value) and value == value  # NaN is falsy
    return not is_nullish(value)


def as_double(number: Number) -> Number:
    """An int that a JavaScript number cannot hold exactly becomes a float."""
    if type(number) is not int or abs(number) <= _SAFE_INTEGER:
        return number
    if number.bit_length() < 1024:
        return float(number)
    return math.inf if number > 0 else -math.inf


def whole(number: Number) -> Number:
    """A number without a fraction becomes an int."""
    if abs(number) <= _SAFE_INTEGER and number == int(number):
        return int(number)
    return number


def parse_number(text: str) -> Number:
    if text[:2].lower() in ("0x", "0o", "0b") and text.isalnum():
        try:
            return as_double(int(text, 0))
        except ValueError:
            return NAN
    if not _DECIMAL.fullmatch(text):
        return NAN
    if "." in text:
        return float(text)
    return whole(float(text))


def to_number(value: Js) -> Number | Unknown:
    if is_number(value) or isinstance(value, Unknown):
        return value  # type: ignore[no-any-return]
    if value is None or type(value) is bool:
        return int(bool(value))
    if type(value) is Box and value.kind == "Date":
        return value.state  # type: ignore[no-any-return]
    text = to_text(value)
    if isinstance(text, Unknown):
        return text
    if len(text) >= _LONGEST_NUMBER:
        return Unknown("a number is too long")
    return parse_number(text.strip(WHITE_SPACE) or "0")


def number_text(number: Number) -> str:
    if type(number) is int:
        return str(number)
    if number == 0:
        return "0"
    text = repr(number)
    if text in _NOT_FINITE:
        return _NOT_FINITE[text]
    if "e" in text and 1e-6 <= abs(number) < 1e21:  # JavaScript uses no exponent in this range
        from decimal import Decimal  # slow to import, and seldom needed

        return format(Decimal(text), "f")
    return re.sub(r"e([+-])0", r"e\1", text).removesuffix(".0")


def to_text(value: Js, depth: int = 0) -> str | Unknown:
    if isinstance(value, (str, Unknown)):
        return value
    if is_number(value):
        return number_text(value)
    if value is None:
        return "null"
    if value is UNDEFINED or type(value) in (bool, BigInt):
        return str(value).lower()
    return _object_text(value, depth)


def _object_text(value: Js, depth: int) -> str | Unknown:
    if type(value) is list and depth < len(_LONGEST_LIST) and len(value) <= _LONGEST_LIST[depth]:
        return joined(value, ",", depth + 1)
    if type(value) is Regex:
        return f"/{value.pattern}/{value.flags}"
    if type(value) is dict and value.keys().isdisjoint(("toString", "valueOf", "stack", OPEN)):
        return "[object Object]"
    return Unknown("the text of an object is known only at run time", "String")


def joined(items: list[Js], separator: str, depth: int = 0) -> str | Unknown:
    texts: list[Js] = []
    size = 0
    for item in items:
        text = "" if is_nullish(item) else to_text(item, depth)
        texts.append(text)
        size += len(separator) + 1
        if type(text) is str:
            size += len(text)
        if size > MAX_TEXT:
            raise Runaway(f"a string grows past {MAX_TEXT:,} characters")
    if unknown := first_unknown(texts):
        return unknown.derived("String")
    return separator.join(texts)


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    plain = _ESCAPE.sub(_unescaped, text)
    # Two escapes may spell one character as a surrogate pair.
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _unescaped(match: re.Match[str]) -> str:
    code = match.group(1)
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(min(int(code[1:].strip("{}"), 16), 0x10FFFF))


def strictly_equal(left: Js, right: Js) -> bool:
    if is_number(left) and is_number(right):
        return bool(left == right)
    return left is right or (type(left) in (str, BigInt) and type(left) is type(right) and left == right)


def type_name(value: Js) -> str | None:
    """The field type that a value would have."""
    if isinstance(value, Unknown):
        return value.type
    if type(value) is BigInt:
        return "Integer"
    if type(value) is Box and value.kind == "Date":
        return "DateTime"
    if type(value) in (str, int, float, bool, list, dict):
        return type_of(value)
    return None


def either(cause: Unknown, first: Js, second: Js) -> Js:
    """One of two values, where `cause` decides which."""
    if strictly_equal(first, second):
        return first
    for value, other in ((second, first), (first, second)):
        if _ranks_as_high(value, other):
            return _preferred(value, other)
        if _is_same_but_for_wrapping(value, other):
            return value.converted(None)
    if type_name(first) == type_name(second):
        return cause.derived(type_name(first))
    return cause.derived()


def _ranks_as_high(value: Js, other: Js) -> bool:
    if type(value) is not Native or type(other) is not Native or value.name != other.name:
        return False
    return PREFERENCE in other.properties and value.properties.get(PREFERENCE, -1) >= other.properties[PREFERENCE]


def _preferred(native: Native, other: Native) -> Js:
    if native.properties[PREFERENCE] > other.properties[PREFERENCE]:
        return forced(native.properties.get(IN_DOUBT, native))
    return native


def _is_same_but_for_wrapping(value: Js, other: Js) -> bool:
    """As in `Array.isArray(x) ? x : [x]`, or `x[0]`. Whichever it is, what is said of it is said of `x`."""
    if not isinstance(value, Unknown) or value.source is None or value.is_imported:
        return False
    if isinstance(other, Unknown):
        return other.source is value.source and other.path == (*value.path, 0)
    return type(other) is list and len(other) == 1 and other[0] is value
