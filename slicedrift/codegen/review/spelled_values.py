"""Whether a test's code spells a value that it was asked to use."""

import re

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def spells(code: str, value: object) -> bool:
    """A number may be written in any way, and a text in any case and with any punctuation, as in a pattern."""
    if not _NUMBER.fullmatch(text := str(value)):
        return _bare(text) in _bare(code)
    plain = re.sub(r"\\+\.", ".", code)
    found = re.findall(r"(-?)(\d[\d_]*(?:\.\d+)?)", plain + " " + re.sub(r"(?<=\d),(?=\d{3})", "", plain))
    return any(
        float(digits.replace("_", "")) == abs(float(text)) and (sign or float(text) >= 0) for sign, digits in found
    )


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
