"""Giving variables, fields and items their values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.arithmetic import item_of, operate
from slicedrift.languages.common.evaluation.inheritance import lineage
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
from slicedrift.languages.common.evaluation.name_lookup import holder_of, this_of, variables_of
from slicedrift.languages.common.evaluation.primitives import in_place_of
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
    has_a_star = any(item.name for item in target.items)
    if isinstance(value, Opaque) and not has_a_star:
        items = [item_of(value, position) for position in range(len(target.items))]
    if items is None or len(items) < len(target.items) or has_a_star:
        reason = "it is part of something that is known only at run time"
        items = [Opaque(reason, may_be=(value,)) for _ in target.items]
    return [(part.value, item) for part, item in zip(target.items, items, strict=False)]


def evaluate_assignment(run: Evaluator, code: Assign, scope: Locals) -> Evaluated:
    before = run.evaluate(code.target, scope) if code.operator not in (None, OUTER) else ABSENT
    value = run.evaluate(code.value, scope)
    if code.operator == OUTER and isinstance(code.target, Name):
        (holder_of(run, code.target.name, scope) or {})[code.target.name] = value
        return value
    if code.operator:
        if isinstance(before, Items) and not before.is_fixed and code.operator == "+":
            adds_all = scope.language is Language.PYTHON or isinstance(value, Items)
            return run.call_method(before, "addAll" if adds_all else "add", passed(value), scope)
        lose(before, f"it is changed by `{code.operator}=`", itself_only=True)
        value = operate(run, code.operator, [before, value], scope)
        if scope.language is Language.JAVA and type(before) is int and type(value) is float:
            value = int(value)
    assign(run, code.target, value, scope)
    return value


def assign(run: Evaluator, target: Code, value: Evaluated, scope: Locals) -> None:
    if isinstance(target, Name):
        _store(run, _variables_for(run, target.name, scope), target.name, value, scope)
    elif isinstance(target, Member):
        assign_member(run, run.evaluate(target.owner, scope), target.name, value, scope)
    elif isinstance(target, Index):
        _assign_item(run, run.evaluate(target.owner, scope), run.evaluate(target.key, scope), value, scope)
    elif isinstance(target, ListOf):
        for part, item in _taken_apart(target, value):
            assign(run, part, item, scope)


def _variables_for(run: Evaluator, name: str, scope: Locals) -> dict[str, Evaluated]:
    if scope.language is Language.PYTHON:
        return scope.variables
    holder = holder_of(run, name, scope, may_be_new=True)
    return scope.variables if holder is None else holder


def _store(run: Evaluator, holder: Evaluated, key: Evaluated, value: Evaluated, scope: Locals) -> None:
    before = holder[key] if isinstance(holder, list) else holder.get(key)
    if run.doubt:
        value = Opaque(run.doubt, may_be=(before, value))
    holder[key] = in_place_of(before, value) if scope.language is Language.JAVA else value


def assign_member(run: Evaluator, owner: Evaluated, name: str, value: Evaluated, scope: Locals) -> None:
    if isinstance(owner, Constructed):
        classes = lineage(run, owner.of) if owner.of and scope.language is Language.PYTHON else []
        if any(
            one.is_property and not one.is_computed_once for of in classes for one in of.members.routines.get(name, ())
        ):
            value = Opaque(f"the setter of `{name}` is not evaluated")
        _store(run, owner.fields, name, value, scope)
        if owner.parameters and name in owner.parameters and this_of(scope) is not owner:
            owner.parameters = owner.parameters | {name: owner.fields[name]}
    elif isinstance(owner, Namespace):
        _store(run, variables_of(run, owner), name, value, scope)
    else:
        lose(owner, f"its `{name}` may be replaced")


def _assign_item(run: Evaluator, owner: Evaluated, key: Evaluated, value: Evaluated, scope: Locals) -> None:
    is_in_list = isinstance(owner, Items) and type(key) is int and -len(owner) <= key < len(owner)
    is_in_map = isinstance(owner, Entries) and key is not ABSENT and is_plain(key) and not run.doubt
    if is_in_list or is_in_map:
        _store(run, owner, key, value, scope)
    else:
        lose(
            owner, "one of its items is replaced, and it is not known which", itself_only=not isinstance(owner, Opaque)
        )
