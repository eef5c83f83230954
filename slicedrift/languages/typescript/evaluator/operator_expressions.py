"""The expressions that have an operator: which operands are evaluated, and what is assigned."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.coercion import either, is_nullish, truth, type_name
from slicedrift.languages.typescript.evaluator.js_values import MISSING, BigInt, Condition, Js, Unknown, facts_of
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.members import get_member, set_member
from slicedrift.languages.typescript.evaluator.operators import binary, unary
from slicedrift.languages.typescript.evaluator.patterns import MEMBER_ACCESSES, bind, member_key
from slicedrift.languages.typescript.syntax import field

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_LOGICAL = ("&&", "||", "??")


def unary_expression(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    symbol = field(node, "operator").type
    operand = field(node, "argument")
    if symbol != "delete":
        return unary(symbol, run.evaluate(operand, scope))
    if operand.type in MEMBER_ACCESSES:
        bind(run, operand, MISSING, scope, None)
    return True


def binary_expression(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    left = run.evaluate(field(node, "left"), scope)
    return _apply(run, field(node, "operator").type, left, field(node, "right"), scope)


def _apply(run: Interpreter, symbol: str, left: Js, right: Node, scope: LexicalScope) -> Js:
    if symbol not in _LOGICAL:
        return run.sized(binary(symbol, left, run.evaluate(right, scope)))
    short_circuits = _short_circuits(symbol, left)
    if short_circuits:
        return left
    if short_circuits is None:
        return _unknown_result(symbol, left, run.in_doubt(left, partial(run.evaluate, right, scope)))
    return run.evaluate(right, scope)


def _short_circuits(symbol: str, left: Js) -> bool | None:
    """Whether the left operand is the result. None where only a run would know."""
    if symbol == "??":
        if isinstance(left, Unknown) and left.type is None:
            return None
        return not is_nullish(left)
    known = truth(left)
    if known is None or symbol == "||":
        return known
    return not known


def _unknown_result(symbol: str, left: Unknown, right: Js) -> Unknown:
    if symbol == "&&":
        if isinstance(right, Unknown | bool):
            return Condition(left, facts_of(left) + facts_of(right))
        return left.derived()
    if isinstance(left, Condition):
        return Condition(left, (), left.otherwise + facts_of(right, holds=False))
    if left.type is None and type(right) in (str, int, float, bool):
        return left.converted(type_name(right))
    return left.converted(left.type)


def ternary_expression(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    condition = run.evaluate(field(node, "condition"), scope)
    if_true = partial(run.evaluate, field(node, "consequence"), scope)
    if_false = partial(run.evaluate, field(node, "alternative"), scope)
    known = truth(condition)
    if known is None:
        return either(condition, run.in_doubt(condition, if_true), run.in_doubt(condition, if_false))
    return if_true() if known else if_false()


def assignment(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    value = run.evaluate(field(node, "right"), scope)
    declares = node.children[0].type == "using"  # the grammar takes `using x = …` for an assignment
    names = scope.names if declares else None
    bind(run, field(node, "left"), value, scope, names)
    return value


def augmented_assignment(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    symbol = field(node, "operator").type.removesuffix("=")
    right = field(node, "right")
    _, new = _modify(run, field(node, "left"), scope, lambda old: _apply(run, symbol, old, right, scope))
    return new


def increment_or_decrement(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    operator = field(node, "operator")
    symbol = operator.type[0]

    def change(old: Js) -> Js:
        if type(old) is BigInt:
            return binary(symbol, old, BigInt(1))
        return binary(symbol, unary("+", old), 1)

    old, new = _modify(run, field(node, "argument"), scope, change)
    is_prefix = operator.start_byte == node.start_byte
    if is_prefix:
        return new
    if type(old) is BigInt:
        return old
    return unary("+", old)


def _modify(run: Interpreter, target: Node, scope: LexicalScope, change: Callable[[Js], Js]) -> tuple[Js, Js]:
    """The old and the new value. The target's own parts are evaluated once."""
    if target.type in MEMBER_ACCESSES:
        holder = run.evaluate(field(target, "object"), scope)
        key = member_key(run, target, scope)
        old = get_member(run, holder, key)
        new = change(old)
        set_member(run, holder, key, new)
    else:
        old = run.evaluate(target, scope)
        new = change(old)
        bind(run, target, new, scope, None)
    return old, new
