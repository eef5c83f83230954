"""Calls: of the project's functions, which are followed, of known library functions, and of code that is not seen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation import constructing, standard_functions, standard_methods
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    MAX_ITEMS,
    BoundLambda,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Locals,
    Namespace,
    Opaque,
    Overloads,
    Passed,
    StandIn,
    class_name,
    why_unknown,
)
from slicedrift.languages.common.evaluation.losing import lose
from slicedrift.languages.common.evaluation.name_lookup import (
    classes_after,
    look_up,
    member_of,
    own_member,
    receivers_of,
    shared_member,
    static_member,
    this_of,
)
from slicedrift.languages.common.evaluation.routines import call_lambda, call_overloads, try_lambda
from slicedrift.languages.common.evaluation.sequences import items_of
from slicedrift.languages.common.form import (
    SPREAD,
    SPREAD_NAMED,
    SUPER,
    TRAILING,
    Argument,
    Call,
    Delegation,
    ListOf,
    Member,
    Name,
    dotted,
)
from slicedrift.languages.common.program import Language

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

_CHANGES_NOTHING = frozenset(
    (
        *("print", "println", "info", "debug", "trace"),
        *("equals", "hashCode", "getClass", "repr", "type", "isinstance", "len", "requireNonNull"),
    )
)


def evaluate_arguments(run: Evaluator, written: tuple[Argument, ...], scope: Locals) -> Passed:
    positional: list[Evaluated] = []
    named: dict[str, Evaluated] = {}
    lost = None
    for code, name in written:
        value = run.evaluate(code, scope)
        if name is None or name == TRAILING:
            positional.append(value)
        elif name == SPREAD and (items := items_of(value)) is not None and len(positional) < MAX_ITEMS:
            positional += items
        elif name == SPREAD_NAMED and isinstance(value, Entries) and not value.lost:
            named.update({str(key): item for key, item in value.items()})
        elif name in (SPREAD, SPREAD_NAMED):
            lost = why_unknown(value) or Opaque("it spreads something that is no list")
        else:
            named[name] = value
    return Passed(positional, named, lost, bool(written) and written[-1].name == TRAILING)


def evaluate_list(run: Evaluator, code: ListOf, scope: Locals) -> Evaluated:
    arguments = evaluate_arguments(run, code.items, scope)
    items = Items(arguments.positional)
    items.lost = arguments.lost
    items.is_fixed = code.is_a_tuple
    items.is_an_array = code.is_an_array
    return items


def evaluate_delegation(run: Evaluator, code: Delegation, scope: Locals) -> Evaluated:
    constructing.delegate(run, scope, code.is_to_base, evaluate_arguments(run, code.arguments, scope))


def evaluate_call(run: Evaluator, code: Call, scope: Locals) -> Evaluated:
    callee = code.callee
    if isinstance(callee, Member):
        owner = scope if callee.owner == SUPER else run.evaluate(callee.owner, scope)
        if owner is None and callee.skips_null:
            return None
        return call_method(run, owner, callee.name, _arguments_of(run, code, scope), scope)
    if not isinstance(callee, Name):
        return call_value(run, run.evaluate(callee, scope), _arguments_of(run, code, scope), scope)
    function = look_up(run, callee.name, scope, to_call=True)
    arguments = _arguments_of(run, code, scope)
    if _is_extension(function):
        return call_overloads(run, function._replace(receiver=this_of(scope)), arguments)
    if scope.language is Language.KOTLIN and (receiver := _implied_owner(function, scope)) is not None:
        return call_method(run, receiver, callee.name, arguments, scope)
    return call_value(run, function, arguments, scope)


def _arguments_of(run: Evaluator, code: Call, scope: Locals) -> Passed:
    arguments = evaluate_arguments(run, code.arguments, scope)
    if code.type_argument:
        return arguments._replace(type_argument=run.evaluate(dotted(code.type_argument), scope))
    return arguments


def _is_extension(function: Evaluated) -> bool:
    return isinstance(function, Overloads) and function.routines[0][0].is_extension


def _implied_owner(function: Evaluated, scope: Locals) -> Evaluated:
    """Inside `apply { add(…) }`, a name that nothing declares is a method of the lambda's receiver."""
    if not isinstance(function, Opaque) or function.full_name != function.name or class_name(function):
        return None
    receiver = next(receivers_of(scope), None)
    if standard_functions.is_known(function) or (isinstance(receiver, Constructed) and receiver.is_kept):
        return None
    return receiver


def call_value(run: Evaluator, function: Evaluated, arguments: Passed, scope: Locals | None = None) -> Evaluated:
    if isinstance(function, Overloads):
        return call_overloads(run, function, arguments)
    if isinstance(function, BoundLambda):
        return call_lambda(run, function, arguments)
    if isinstance(function, Namespace) and function.declared:
        return constructing.construct(run, function, arguments)
    if not isinstance(function, Opaque):
        return _call_unseen(run, None, "", arguments)
    if scope and function.is_a_name and not arguments.lost:
        result = standard_functions.call_known(run, function, arguments, scope)
        if result is not ABSENT:
            return result
    if name := class_name(function):
        return constructing.construct_undeclared(name, arguments)
    return _call_unseen(run, function.owner, function.name, arguments, function.full_name)


def call_method(run: Evaluator, owner: Evaluated, name: str, arguments: Passed, scope: Locals) -> Evaluated:
    """An `owner` that is a scope stands for `super`."""
    if isinstance(owner, Opaque) and owner.is_a_name and name not in standard_methods.SCOPE_FUNCTIONS:
        # Whatever stands before the name may be a package or a class, and may as well be an inherited field.
        function = member_of(run, owner, name, scope)
        if isinstance(function, Opaque):
            function.owner = owner
        return call_value(run, function, arguments, scope)
    method = _declared_method(run, owner, name, scope)
    if method is not ABSENT:
        return call_value(run, method, arguments, scope)
    result = _call_extension(run, owner, name, arguments, scope)
    if result is ABSENT and not arguments.lost:
        result = standard_methods.call_known_method(run, owner, name, arguments, scope)
    if result is not ABSENT:
        return result
    if isinstance(owner, StandIn):
        return owner.call(name, arguments)
    return _call_unseen(run, owner, name, arguments)


def _declared_method(run: Evaluator, owner: Evaluated, name: str, scope: Locals) -> Evaluated:
    to_call = scope.language is not Language.PYTHON
    if isinstance(owner, Constructed):
        return own_member(run, owner, name, to_call)
    if isinstance(owner, Namespace):
        found = static_member(run, owner, name, to_call)
        return found._replace(receiver=owner) if isinstance(found, Overloads) else found
    if isinstance(owner, Locals):
        inherited = (shared_member(run, base, name, to_call, this_of(owner)) for base in classes_after(run, owner))
        return next((found for found in inherited if found is not ABSENT), ABSENT)
    return ABSENT


def _call_extension(run: Evaluator, owner: Evaluated, name: str, arguments: Passed, scope: Locals) -> Evaluated:
    if scope.language is not Language.KOTLIN:
        return ABSENT
    function = look_up(run, name, scope, to_call=True)
    if isinstance(function, BoundLambda) and function.takes_receiver:
        return call_lambda(run, function, arguments._replace(positional=[owner, *arguments.positional]))
    if _is_extension(function):
        return call_overloads(run, function, arguments, extended=owner)
    return ABSENT


def _call_unseen(run: Evaluator, owner: Evaluated, name: str, arguments: Passed, full_name: str = "") -> Evaluated:
    unknown = why_unknown(owner)
    is_on_a_value = unknown is not None and not unknown.is_a_name
    reason = unknown.reason if unknown and is_on_a_value else f"`{name}(…)` is not evaluated"
    call = Opaque(reason, None, owner, name, arguments, full_name)
    answer = run.watcher.answer(call)
    if answer is not ABSENT:
        return answer
    if name not in _CHANGES_NOTHING:
        handed_over = f"it is handed to `{name}(…)`, which is not evaluated"
        for value in (owner, *arguments.values):
            try_lambda(run, value, handed_over)
            lose(value, handed_over)
    return call
