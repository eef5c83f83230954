"""Operators, items and texts. An operator on something unknown gives an `Opaque` that remembers the operands."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from slicedrift.core.values import type_of
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    ITEM,
    MAX_ITEMS,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Locals,
    Opaque,
    StoredAsText,
    class_name,
    is_plain,
    passed,
    why_unknown,
)
from slicedrift.languages.common.evaluation.primitives import as_declared
from slicedrift.languages.common.form import Character, Index, Operation, Template
from slicedrift.languages.common.program import Language

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

MAX_TEXT = 100_000
_LARGEST_NUMBER = 10**100
_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_EQUALITY = {"==": True, "===": True, "is": True, "!=": False, "!==": False, "is not": False}


def is_a_number(value: Evaluated) -> bool:
    return type(value) in (int, float, Decimal)


def truth_of(value: Evaluated) -> bool | None:
    """None where it is not known."""
    return None if why_unknown(value) else bool(value)


def evaluate_operation(run: Evaluator, code: Operation, scope: Locals) -> Evaluated:
    if code.operator in ("and", "or", "?:"):
        return _short_circuit(run, code, scope)
    return operate(run, code.operator, [run.evaluate(operand, scope) for operand in code.operands], scope)


def _short_circuit(run: Evaluator, code: Operation, scope: Locals) -> Evaluated:
    first, second = code.operands
    left = run.evaluate(first, scope)
    if unknown := why_unknown(left):
        with run.doubting(unknown.reason):
            operands = [left, run.evaluate(second, scope)]
        return _unknown_result(code.operator, operands, may_be=tuple(operands))
    is_decided = left is not None if code.operator == "?:" else bool(left) == (code.operator == "or")
    return left if is_decided else run.evaluate(second, scope)


def operate(run: Evaluator, name: str, operands: list[Evaluated], scope: Locals) -> Evaluated:
    if name == "+" and len(operands) == 2 and _joins_texts(operands, scope.language):
        return _joined(run, operands, scope)
    if name == "as primitive":
        return as_declared(*operands)
    if name == "slice":
        is_known = all(bound is None or type(bound) is int for bound in operands) and operands[-1] != 0
        return slice(*operands) if is_known else _unknown_result(name, operands)
    result = ABSENT
    if not any(map(why_unknown, operands)):
        result = _on_one(name, *operands) if len(operands) == 1 else _on_two(name, operands, scope.language)
    return _unknown_result(name, operands) if result is ABSENT else result


def _joins_texts(operands: list[Evaluated], language: Language) -> bool:
    left, right = operands
    if language is Language.PYTHON and isinstance(left, str) and not _is_text(right):
        return type_of(left) not in ("Date", "DateTime")  # to a date, days are added
    return any(map(_is_text, operands)) and not isinstance(left, Items)


def _is_text(value: Evaluated) -> bool:
    if isinstance(value, Character):
        return False
    return isinstance(value, str) or (isinstance(value, Opaque) and value.type == "String")


def _unknown_result(name: str, operands: list[Evaluated], may_be: tuple[Evaluated, ...] = ()) -> Opaque:
    unknown = next(filter(None, map(why_unknown, operands)), None)
    reason = unknown.reason if unknown else f"`{name}` is not evaluated on such values"
    return Opaque(reason, name=name, arguments=passed(*operands), may_be=may_be)


def _on_one(name: str, value: Evaluated) -> Evaluated:
    if name == "not":
        return not value
    if name in ("-", "+") and is_a_number(value):
        return -value if name == "-" else value
    return ABSENT


def _on_two(name: str, operands: list[Evaluated], language: Language) -> Evaluated:
    left, right = operands
    if isinstance(left, Character) != isinstance(right, Character) and any(map(is_a_number, operands)):
        return ABSENT
    if name in _EQUALITY and (all(map(is_plain, operands)) or left is None or right is None):
        return (left == right) is _EQUALITY[name]
    if name in _ON_NUMBERS and is_a_number(left) and is_a_number(right):
        return _on_numbers(name, left, right, language)
    if isinstance(left, Items) and not left.is_set:
        return _on_a_list(name, left, right, language)
    if name == "*" and isinstance(left, str) and type(right) is int and len(left) * right <= MAX_TEXT:
        return left * right
    return ABSENT


def _on_numbers(name: str, left: Evaluated, right: Evaluated, language: Language) -> Evaluated:
    try:
        if language is not Language.PYTHON and name in ("/", "%"):
            result = _divided_on_the_jvm(name, left, right)
        else:
            result = _ON_NUMBERS[name](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return ABSENT
    if result is ABSENT or (language is not Language.PYTHON and _may_overflow(left, right, result)):
        return ABSENT
    return result if abs(result) < _LARGEST_NUMBER else ABSENT


def _may_overflow(left: Evaluated, right: Evaluated, result: Evaluated) -> bool:
    """A small number may be an `int` or a `long`, and nothing here tells which."""
    limit = 2**31 if max(abs(left), abs(right)) < 2**31 else 2**63
    return type(result) is int and not -limit <= result < limit


def _divided_on_the_jvm(name: str, left: Evaluated, right: Evaluated) -> Evaluated:
    """Whole numbers are rounded towards zero, and a remainder has the sign of the left one."""
    if type(left) is type(right) is int:
        quotient = math.trunc(Fraction(left, right))
        return quotient if name == "/" else left - quotient * right
    if Decimal in (type(left), type(right)):
        return ABSENT  # it is rounded by rules of its own
    return left / right if name == "/" else math.fmod(left, right)


def _on_a_list(name: str, left: Items, right: Evaluated, language: Language) -> Evaluated:
    if name == "+" and (isinstance(right, Items) or language is Language.KOTLIN):
        more = right if isinstance(right, Items) else [right]
        return _like(left, [*left, *more]) if len(left) + len(more) <= MAX_ITEMS else ABSENT
    if name == "*" and type(right) is int and len(left) * right <= MAX_ITEMS:
        return _like(left, left * right)
    return ABSENT


def _like(original: Items, values: list[Evaluated]) -> Items:
    """What is made from a tuple is a tuple."""
    items = Items(values)
    items.is_fixed = original.is_fixed
    return items


def evaluate_template(run: Evaluator, code: Template, scope: Locals) -> Evaluated:
    return _joined(run, [run.evaluate(part, scope) for part in code.parts], scope)


def _joined(run: Evaluator, parts: list[Evaluated], scope: Locals) -> Evaluated:
    texts = [text_form(run, part, scope) for part in parts]
    if unknown := next(filter(None, map(why_unknown, texts)), None):
        return Opaque(unknown.reason, "String")
    if sum(map(len, texts)) > MAX_TEXT:
        return Opaque("it is a very long text", "String")
    return "".join(texts)


def text_form(run: Evaluator, value: Evaluated, scope: Locals) -> Evaluated:
    """A value as the language prints it."""
    is_python = scope.language is Language.PYTHON
    if value is None or isinstance(value, bool):
        return str(value) if is_python else {None: "null", True: "true", False: "false"}[value]
    has_an_exponent = not is_python and type(value) is float and value and not 1e-3 <= abs(value) < 1e7
    if has_an_exponent or isinstance(value, StoredAsText):
        return Opaque("it is printed in its own way", "String")
    if isinstance(value, str) or is_a_number(value):
        return str(value)
    method = "__str__" if is_python else "toString"
    if isinstance(value, Constructed) and value.of and method in value.of.members.routines:
        text = run.call_method(value, method, passed(), scope)
        return text if isinstance(text, str | Opaque) else Opaque("it is printed in its own way", "String")
    unknown = why_unknown(value)
    return Opaque(unknown.reason if unknown else "it is an object as text", "String", value, method, passed())


def evaluate_index(run: Evaluator, code: Index, scope: Locals) -> Evaluated:
    owner, key = run.evaluate(code.owner, scope), run.evaluate(code.key, scope)
    if scope.language is Language.PYTHON and class_name(owner) and class_name(key):
        return owner  # a generic class
    if isinstance(owner, Opaque) and owner.name == ITEM and isinstance(key, str):
        return Opaque(owner.reason, None, owner, key, may_be=(owner,))  # a field of a row that is a dictionary
    return item_of(owner, key)


def item_of(owner: Evaluated, key: Evaluated) -> Evaluated:
    unknown = why_unknown(owner) or why_unknown(key)
    if not unknown and isinstance(owner, Items) and type(key) is int and -len(owner) <= key < len(owner):
        return owner[key]
    if not unknown and isinstance(owner, Items | str) and isinstance(key, slice):
        return _like(owner, owner[key]) if isinstance(owner, Items) else owner[key]
    if not unknown and isinstance(owner, Entries) and is_plain(key) and key in owner:
        return owner[key]
    return Opaque(
        unknown.reason if unknown else "there is no such item", None, owner, ITEM, passed(key), may_be=(owner,)
    )
