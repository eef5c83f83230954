"""The global names. They are shared by every file that a process reads, so none of them can be changed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.big_integers import to_big_integer
from slicedrift.languages.typescript.evaluator.builtins.arrays import ARRAY
from slicedrift.languages.typescript.evaluator.builtins.collections import MAP, SET
from slicedrift.languages.typescript.evaluator.builtins.dates import DATE
from slicedrift.languages.typescript.evaluator.builtins.json_and_cloning import JSON, STRUCTURED_CLONE
from slicedrift.languages.typescript.evaluator.builtins.numbers import MATH, NUMBER_STATICS, PARSERS
from slicedrift.languages.typescript.evaluator.builtins.objects import OBJECT_STATICS, first_argument
from slicedrift.languages.typescript.evaluator.builtins.pure import pure
from slicedrift.languages.typescript.evaluator.coercion import NAN, to_text
from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Js, Native, Regex, Unknown, argument
from slicedrift.languages.typescript.evaluator.operators import unary

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter


def _string(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    if not arguments:
        return ""
    text = to_text(arguments[0])
    if not isinstance(text, Unknown):
        return run.sized(text)
    if text.type == "UUID":
        return text.converted("UUID")
    return text.converted("String")


def _from_char_codes(*codes: int) -> str:
    return "".join(map(chr, codes))


def _number(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    if not arguments:
        return 0
    return unary("+", argument(arguments, 0))


def _boolean(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return unary("!", unary("!", argument(arguments, 0)))


def _regex(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    pattern = argument(arguments, 0)
    flags = argument(arguments, 1, "")
    if type(pattern) is str and type(flags) is str:
        return Regex(pattern, flags)
    return Unknown("a pattern is known only at run time")


def error_class(name: str) -> Native:
    def construct(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        stack = Unknown("a stack trace is known only at run time", "String")
        return {"name": name, "message": to_text(argument(arguments, 0, "")), "stack": stack}

    return Native(name, construct, construct=construct)


def _namespace(name: str, members: dict[str, Js]) -> Native:
    """A global such as `Math`, of which only the members are evaluated."""
    return Native(name, lambda *_: Unknown(f"`{name}()` is known only at run time"), members)


_FROM_CHAR_CODE = pure("fromCharCode", _from_char_codes, "String", is_method=False)

GLOBALS: dict[str, Js] = {
    "undefined": UNDEFINED,
    "NaN": NAN,
    "Infinity": math.inf,
    "String": Native("String", _string, {"fromCharCode": _FROM_CHAR_CODE}),
    "Number": Native("Number", _number, NUMBER_STATICS),
    "BigInt": Native("BigInt", lambda run, this, arguments: to_big_integer(argument(arguments, 0))),
    "Boolean": Native("Boolean", _boolean),
    "RegExp": Native("RegExp", _regex, construct=_regex),
    "Array": ARRAY,
    "Date": DATE,
    "Map": MAP,
    "Set": SET,
    "Object": _namespace("Object", OBJECT_STATICS),
    "Math": _namespace("Math", MATH),
    "JSON": _namespace("JSON", JSON),
    # A promise is stood in for by its value, and `await` leaves a value as it is.
    "Promise": _namespace("Promise", {name: Native(name, first_argument) for name in ("resolve", "all")}),
    "structuredClone": STRUCTURED_CLONE,
    **PARSERS,
    **{name: error_class(name) for name in ("Error", "TypeError", "RangeError")},
}
