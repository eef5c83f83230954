"""Whether a test's code spells a value that it was asked to use."""

import re

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_NUMBER_IN_CODE = re.compile(r"(-?)(\d[\d_]*(?:\.\d+)?)")
_ESCAPED_DOT = re.compile(r"\\+\.")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3})")


def spells(code: str, value: object) -> bool:
    """A number may be written in any way, and a text in any case and with any punctuation, as in a pattern."""
    text = str(value)
    if _NUMBER.fullmatch(text):
        return _spells_number(code, float(text))
    return _letters_and_digits(text) in _letters_and_digits(code)


def _spells_number(code: str, number: float) -> bool:
    code = _ESCAPED_DOT.sub(".", code)
    # `1,000` may be one number or two.
    found = _NUMBER_IN_CODE.findall(code) + _NUMBER_IN_CODE.findall(_THOUSANDS_COMMA.sub("", code))
    # A minus may be a subtraction or a dash, so it does not rule out a positive number.
    candidates = [digits for minus, digits in found if minus or number >= 0]
    return any(float(digits.replace("_", "")) == abs(number) for digits in candidates)


def _letters_and_digits(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
