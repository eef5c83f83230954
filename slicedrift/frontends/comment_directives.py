"""What a comment says to slicedrift, in any language: `@slice`, `@spec` and `slicedrift-ignore`."""

import re

_DIRECTIVE = re.compile(r"^[ \t/*#]*(?:@(slice|spec)\b:?|(slicedrift-ignore)\b:?)(.*)$", re.MULTILINE)
_PIN_LINE = re.compile(rb"^.{0,200}@slice\b.*$", re.MULTILINE)


def read_directives(text: str) -> list[tuple[str, str]]:
    """The name and value of each directive in a comment."""
    found = []
    for pin, ignore, rest in _DIRECTIVE.findall(text):
        value = _without_quotes(rest.strip().removesuffix("*/").strip())
        if ignore:
            found.append(("ignore", value or "no reason given"))
        elif value:
            found.append((pin, value))
    return found


def _without_quotes(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\"`"
    return text[1:-1] if is_quoted else text


def slice_pins_in(source: bytes) -> tuple[str, ...]:
    """From the text alone, for a file that cannot be parsed."""
    lines = b"\n".join(_PIN_LINE.findall(source))
    return tuple(value for name, value in read_directives(lines.decode()) if name == "slice")
