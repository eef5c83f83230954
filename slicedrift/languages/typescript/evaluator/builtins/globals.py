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
from slicedrift.languages.typescript.evaluator.builtins.pure import table
from slicedrift.languages.typescript.evaluator.coercion import NAN, to_text
from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Js, Native, Regex, Unknown, argument
from slicedrift.languages.typescript.evaluator.operators import unary

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter


def _string(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    text = to_text(arguments[0]) if arguments else ""
    return text.converted("UUID" if text.type == "UUID" else "String") if isinstance(text, Unknown) else run.sized(text)


def _number(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return unary("+", argument(arguments, 0) if arguments else 0)


def _boolean(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return unary("!", unary("!", argument(arguments, 0)))


def _regex(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    pattern, flags = argument(arguments, 0), argument(arguments, 1, "")
    known = type(pattern) is str and type(flags) is str
    return Regex(pattern, flags) if known else Unknown("a pattern is known only at run time")


def error_class(name: str) -> Native:
    def construct(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        stack = Unknown("a stack trace is known only at run time", "String")
        return {"name": name, "message": to_text(argument(arguments, 0, "")), "stack": stack}

    return Native(name, construct, construct=construct)


def _holder(name: str, members: dict[str, Js]) -> Native:
    return Native(name, lambda *_: Unknown(f"`{name}()` is known only at run time"), members)


GLOBALS: dict[str, Js] = {
    "undefined": UNDEFINED,
    "NaN": NAN,
    "Infinity": math.inf,
    "String": Native("String", _string, dict(table("String", False, fromCharCode=lambda *c: "".join(map(chr, c))))),
    "Number": Native("Number", _number, NUMBER_STATICS),
    "BigInt": Native("BigInt", lambda run, this, arguments: to_big_integer(argument(arguments, 0))),
    "Boolean": Native("Boolean", _boolean),
    "RegExp": Native("RegExp", _regex, construct=_regex),
    "Array": ARRAY,
    "Date": DATE,
    "Map": MAP,
    "Set": SET,
    "Object": _holder("Object", OBJECT_STATICS),
    "Math": _holder("Math", MATH),
    "JSON": _holder("JSON", JSON),
    # A promise is stood in for by its value, and `await` leaves a value as it is.
    "Promise": _holder("Promise", {name: Native(name, first_argument) for name in ("resolve", "all")}),
    "structuredClone": STRUCTURED_CLONE,
    **PARSERS,
    **{name: error_class(name) for name in ("Error", "TypeError", "RangeError")},
}
