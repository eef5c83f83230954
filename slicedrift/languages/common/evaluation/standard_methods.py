"""The methods that the languages, their libraries and Lombok give to texts, numbers and instances."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.arithmetic import MAX_TEXT, is_a_number, operate, text_form
from slicedrift.languages.common.evaluation.constructing import fields_of
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    BoundLambda,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Locals,
    Namespace,
    Opaque,
    Passed,
    StandIn,
    is_plain,
    passed,
)
from slicedrift.languages.common.evaluation.sequences import call_on_entries, call_on_items
from slicedrift.languages.common.evaluation.standard_functions import decimal_of, numbers_in
from slicedrift.languages.common.program import Language, annotation_named

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

SCOPE_FUNCTIONS = frozenset(("apply", "also", "let", "run"))
_COPYING = ("copy", "model_copy", "_replace")
_OPERATORS = {"add": "+", "plus": "+", "subtract": "-", "minus": "-", "multiply": "*", "times": "*"}
_ACCESSOR = re.compile(r"(get|is|set|with)([A-Z].*)")
_ON_PLAIN_VALUES: dict[str, Callable[..., Evaluated]] = {
    **dict.fromkeys(("upper", "toUpperCase", "uppercase"), str.upper),
    **dict.fromkeys(("lower", "toLowerCase", "lowercase"), str.lower),
    **dict.fromkeys(("strip", "trim"), str.strip),
    **dict.fromkeys(("startswith", "startsWith"), str.startswith),
    **dict.fromkeys(("endswith", "endsWith"), str.endswith),
    "length": lambda text: len(str.encode(text, "utf-16-le", "surrogatepass")) // 2,
    "isEmpty": lambda text: not str.__len__(text),
    "isBlank": lambda text: not str.strip(text),
    "isNotBlank": lambda text: bool(str.strip(text)),
    "contains": str.__contains__,
    "repeat": lambda text, times: str.__mul__(text, times) if len(text) * times <= MAX_TEXT else ABSENT,
    "equals": lambda first, second: first == second,
    **dict.fromkeys(("name", "isoformat"), str.__str__),
    **dict.fromkeys(("toInt", "toLong", "intValue", "longValue"), int),
    **dict.fromkeys(("toDouble", "doubleValue"), float),
    "toBigDecimal": decimal_of,
    "rangeTo": lambda first, last: numbers_in(first, last + 1),
    "until": numbers_in,
}


def call_known_method(run: Evaluator, owner: Evaluated, name: str, arguments: Passed, scope: Locals) -> Evaluated:
    """ABSENT for a method that is not known."""
    if scope.language is Language.KOTLIN and (result := _of_kotlin(run, owner, name, arguments)) is not ABSENT:
        return result
    if name == "toString" and not arguments.positional:
        return text_form(run, owner, scope)
    if isinstance(owner, Items):
        return call_on_items(run, owner, name, arguments)
    if isinstance(owner, Entries):
        return call_on_entries(run, owner, name, arguments)
    if isinstance(owner, Constructed) and not owner.lost:
        return _on_instance(run, owner, name, arguments)
    if isinstance(owner, Namespace) and owner.declared and name == "builder":
        return _Builder(run, owner, {}) if annotation_named(owner.declared.annotations, "Builder") else ABSENT
    if is_plain(owner) or isinstance(owner, Decimal):
        return _on_plain_value(run, owner, name, arguments, scope)
    return ABSENT


def _of_kotlin(run: Evaluator, owner: Evaluated, name: str, arguments: Passed) -> Evaluated:
    block = arguments.at(0)
    if name == "to" and block is not ABSENT:
        return Items([owner, block])
    if name not in SCOPE_FUNCTIONS or not isinstance(block, BoundLambda):
        return ABSENT
    result = run.call(block._replace(takes_receiver=name in ("apply", "run")), passed(owner))
    return owner if name in ("apply", "also") else result


def _on_plain_value(run: Evaluator, owner: Evaluated, name: str, arguments: Passed, scope: Locals) -> Evaluated:
    values = arguments.positional
    if name in _OPERATORS and is_a_number(owner) and len(values) == 1:
        return operate(run, _OPERATORS[name], [owner, *values], scope)
    if name in ("format", "formatted") and isinstance(owner, str):
        return _formatted(run, owner, arguments, scope)
    if name not in _ON_PLAIN_VALUES or arguments.named or not all(map(is_plain, values)):
        return ABSENT
    try:
        return _ON_PLAIN_VALUES[name](owner, *values)
    except (TypeError, ValueError, ArithmeticError):
        return ABSENT


def _formatted(run: Evaluator, pattern: str, arguments: Passed, scope: Locals) -> Evaluated:
    """Only with plain places: `%s` and `%d`, or `{}` in Python."""
    is_python = scope.language is Language.PYTHON
    pieces = re.split(r"\{\}" if is_python else "%[sd]", pattern)
    if len(pieces) != len(arguments.positional) + 1 or any(("{" if is_python else "%") in one for one in pieces):
        return Opaque("its format is not applied", "String")
    text: Evaluated = pieces[0]
    for value, piece in zip(arguments.positional, pieces[1:], strict=True):
        text = operate(run, "+", [operate(run, "+", [text, value], scope), piece], scope)
    return text


def _on_instance(run: Evaluator, instance: Constructed, name: str, arguments: Passed) -> Evaluated:
    if name in _COPYING and not instance.unnamed:
        return _copy(instance, arguments)
    if name in instance.fields and not arguments.values:
        return instance.fields[name]
    if name == "toBuilder" and instance.of:
        return _Builder(run, instance.of, dict(instance.fields))
    accessor = _ACCESSOR.fullmatch(name)
    field = accessor[2][0].lower() + accessor[2][1:] if accessor else ""
    if not accessor or field not in instance.fields:
        return ABSENT
    return _by_accessor(run, instance, accessor[1], field, arguments.positional)


def _by_accessor(run: Evaluator, instance: Constructed, verb: str, field: str, values: list[Evaluated]) -> Evaluated:
    if verb in ("get", "is"):
        return ABSENT if values else instance.fields[field]
    if len(values) != 1:
        return ABSENT
    if verb == "with":
        return replace(instance, fields=instance.fields | {field: values[0]})
    instance.fields[field] = Opaque(run.doubt) if run.doubt else values[0]
    return instance


def _copy(instance: Constructed, arguments: Passed) -> Evaluated:
    changes = dict(zip(instance.fields, arguments.positional, strict=False)) | arguments.named
    if "deep" not in instance.fields:
        changes.pop("deep", None)
    if "update" in changes and "update" not in instance.fields:  # as Pydantic takes them
        changes = changes["update"]
        if not isinstance(changes, Entries) or changes.lost:
            return ABSENT
    return replace(instance, fields=instance.fields | changes)


class _Builder(StandIn):
    """The builder that Lombok writes for a class."""

    def __init__(self, run: Evaluator, of: Namespace, fields: dict[str, Evaluated]) -> None:
        self._run = run
        self._of = of
        left_out = {name: Opaque("it is left to the builder's default") for name in fields_of(run, of)}
        self._fields = left_out | fields

    def call(self, name: str, arguments: Passed) -> Evaluated:
        if name == "build":
            return Constructed(self._of.name, self._of, dict(self._fields))
        if name in self._fields and len(arguments.positional) == 1:
            self._fields[name] = Opaque(self._run.doubt) if self._run.doubt else arguments.positional[0]
        return self
