"""Giving variables, fields and items their values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.arithmetic import operate
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Locals,
    Namespace,
    Opaque,
    is_plain,
    passed,
)
from slicedrift.languages.common.evaluation.losing import lose
from slicedrift.languages.common.evaluation.name_lookup import holder_of, variables_of
from slicedrift.languages.common.evaluation.sequences import items_of
from slicedrift.languages.common.form import OUTER, Assign, Code, Declare, Index, ListOf, Member, Name
from slicedrift.languages.common.program import Language

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator


def evaluate_declaration(run: Evaluator, code: Declare, scope: Locals) -> Evaluated:
    declare(run, code.target, run.evaluate(code.value, scope), scope)


def declare(run: Evaluator, target: Code, value: Evaluated, scope: Locals) -> None:
    if isinstance(target, Name):
        scope.variables[target.name] = value
    elif isinstance(target, ListOf):
        for part, item in _taken_apart(target, value):
            declare(run, part, item, scope)


def _taken_apart(target: ListOf, value: Evaluated) -> list[tuple[Code, Evaluated]]:
    is_whole = isinstance(value, Constructed) and not value.lost and not value.is_partial
    items = list(value.fields.values()) if is_whole else items_of(value)
    if items is None or len(items) < len(target.items) or any(item.name for item in target.items):
        items = [Opaque("it is part of something that is known only at run time") for _ in target.items]
    return [(part.value, item) for part, item in zip(target.items, items, strict=False)]


def evaluate_assignment(run: Evaluator, code: Assign, scope: Locals) -> Evaluated:
    value = run.evaluate(code.value, scope)
    if code.operator == OUTER and isinstance(code.target, Name):
        (holder_of(run, code.target.name, scope) or {})[code.target.name] = value
        return value
    if code.operator:
        before = run.evaluate(code.target, scope)
        if isinstance(before, Items) and not before.is_fixed and code.operator == "+":
            adds_all = scope.language is Language.PYTHON or isinstance(value, Items)
            return run.call_method(before, "addAll" if adds_all else "add", passed(value), scope)
        lose(before, f"it is changed by `{code.operator}=`", itself_only=True)
        value = operate(run, code.operator, [before, value], scope)
    assign(run, code.target, Opaque(run.doubt) if run.doubt else value, scope)
    return value


def assign(run: Evaluator, target: Code, value: Evaluated, scope: Locals) -> None:
    if isinstance(target, Name):
        _variables_for(run, target.name, scope)[target.name] = value
    elif isinstance(target, Member):
        _assign_member(run, run.evaluate(target.owner, scope), target.name, value)
    elif isinstance(target, Index):
        _assign_item(run, run.evaluate(target.owner, scope), run.evaluate(target.key, scope), value)
    elif isinstance(target, ListOf):
        for part, item in _taken_apart(target, value):
            assign(run, part, item, scope)


def _variables_for(run: Evaluator, name: str, scope: Locals) -> dict[str, Evaluated]:
    if scope.language is Language.PYTHON:
        return scope.variables
    holder = holder_of(run, name, scope, may_be_new=True)
    return scope.variables if holder is None else holder


def _assign_member(run: Evaluator, owner: Evaluated, name: str, value: Evaluated) -> None:
    if isinstance(owner, Constructed):
        owner.fields[name] = value
    elif isinstance(owner, Namespace):
        variables_of(run, owner)[name] = value


def _assign_item(run: Evaluator, owner: Evaluated, key: Evaluated, value: Evaluated) -> None:
    is_in_list = isinstance(owner, Items) and type(key) is int and -len(owner) <= key < len(owner)
    is_in_map = isinstance(owner, Entries) and key is not ABSENT and is_plain(key) and not run.doubt
    if is_in_list or is_in_map:
        owner[key] = value
    else:
        lose(owner, "one of its items is replaced, and it is not known which", itself_only=True)
