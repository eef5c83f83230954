"""One handler for each kind of expression."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.builtins.objects import spread_into
from slicedrift.languages.typescript.evaluator.classes import lookup, make_class, super_of
from slicedrift.languages.typescript.evaluator.coercion import either, is_nullish, truth, type_name, unescape
from slicedrift.languages.typescript.evaluator.js_values import (
    MISSING,
    UNDEFINED,
    BigInt,
    Closure,
    Condition,
    Js,
    Lazy,
    Native,
    Runaway,
    Scope,
    Unknown,
    facts_of,
)
from slicedrift.languages.typescript.evaluator.literals import (
    number_literal,
    regex_literal,
    string_literal,
    template_literal,
    template_parts,
)
from slicedrift.languages.typescript.evaluator.members import get_member, iterate, set_member
from slicedrift.languages.typescript.evaluator.operators import binary, unary
from slicedrift.languages.typescript.evaluator.patterns import bind, key_of, member_key
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_MEMBERS = ("member_expression", "subscript_expression")
_LOGICAL = ("&&", "||", "??")


def _identifier(run: Interpreter, node: Node, scope: Scope, keep_lazy: bool = False) -> Js:
    name = scope.text[node.start_byte : node.end_byte]
    current: Scope | None = scope
    while current is not None:
        if name in current.names:
            value = current.names[name]
            return value.resolve() if type(value) is Lazy and not keep_lazy else value
        current = current.parent
    return run.global_named(name)


def _this(run: Interpreter, node: Node, scope: Scope) -> Js:
    value = lookup(scope, "this")
    return UNDEFINED if value is MISSING else value


def _object(run: Interpreter, node: Node, scope: Scope) -> Js:
    """Most of a test is object literals, so the usual cases are handled in place."""
    made: dict[str, Js] = {}
    text = scope.text
    item: Js
    for part in node.named_children:
        kind = part.type
        if kind == "pair":
            pair = part.named_children
            name, value = pair[0], pair[-1]
            key = (
                text[name.start_byte : name.end_byte]
                if name.type == "property_identifier"
                else key_of(run, name, scope)
            )
            kind = value.type
            if kind == "string":
                item = text[value.start_byte + 1 : value.end_byte - 1]
                item = unescape(item) if "\\" in item else item
            elif kind == "identifier":
                item = _identifier(run, value, scope, True)  # an import stays unread until the property is
            else:
                item = (
                    EXPRESSIONS[kind](run, value, scope)
                    if kind in EXPRESSIONS
                    else run.evaluate(field(part, "value"), scope)
                )
            if key == "__proto__":
                return Unknown("prototypes are not evaluated", "Custom")
            if type(key) is str:
                made[key] = item
                if type(item) is Closure and not item.name:
                    item.name = key
            else:
                spread_into(run, made, key)
        elif kind == "shorthand_property_identifier":
            made[text[part.start_byte : part.end_byte]] = _identifier(run, part, scope, True)
        elif kind == "spread_element":
            spread_into(run, made, run.evaluate(parts(part)[0], scope))
        elif kind == "method_definition":
            if has_token(part, "set"):
                return Unknown("an object with a setter is not evaluated", "Custom")
            _add_method(run, made, part, scope)
    run.fuel -= node.named_child_count
    return made


def _add_method(run: Interpreter, made: dict[str, Js], node: Node, scope: Scope) -> None:
    key = key_of(run, field(node, "name"), scope)
    if isinstance(key, str):
        method = Closure(node, scope, key)
        made[key] = (
            Lazy(key, partial(run.invoke, method, [], made), is_getter=True) if has_token(node, "get") else method
        )


def _list(run: Interpreter, node: Node, scope: Scope) -> list[Js]:
    """The elements of an array, or the arguments of a call."""
    items = []
    for part in node.named_children:
        kind = part.type
        if kind in EXPRESSIONS:
            run.fuel -= 1
            items.append(EXPRESSIONS[kind](run, part, scope))
        elif kind == "spread_element":
            items += iterate(run, run.evaluate(parts(part)[0], scope))
            run.reserve(len(items))
        elif kind != "comment":
            items.append(run.evaluate(part, scope))
    return items


def _array(run: Interpreter, node: Node, scope: Scope) -> Js:
    if node.child_count > 2 * node.named_child_count + 1 and _has_holes(node):
        return Unknown("an array with holes is not evaluated", "List")
    try:
        return _list(run, node, scope)
    except Runaway as error:
        return run.recover(error)


def _has_holes(array: Node) -> bool:
    """For one that has a comma to spare, which is usually just a trailing one."""
    count = array.child_count
    return count > 2 and (count > 2 * array.named_child_count + 2 or array.children[-2].type != ",")


def _is_optional(node: Node | None) -> bool:
    """Whether a `?.` here, or earlier in the chain, lets a missing value through."""
    while node is not None and node.type in (*_MEMBERS, "call_expression"):
        if has_token(node, "optional_chain") or has_token(node, "?."):
            return True
        node = node.child_by_field_name("object") or node.child_by_field_name("function")
    return False


def _member(run: Interpreter, node: Node, scope: Scope) -> Js:
    holder = run.evaluate(field(node, "object"), scope)
    if (holder is UNDEFINED or holder is None) and _is_optional(node):
        return UNDEFINED
    return get_member(run, holder, member_key(run, node, scope))


def _call(run: Interpreter, node: Node, scope: Scope) -> Js:
    callee, this = field(node, "function"), UNDEFINED
    if callee.type in _MEMBERS:
        this = run.evaluate(field(callee, "object"), scope)
        function = get_member(run, this, member_key(run, callee, scope))
        missing = this is UNDEFINED or this is None
    else:
        function, missing = run.evaluate(callee, scope), False
    if (missing or function is UNDEFINED or function is None) and _is_optional(node):
        return UNDEFINED
    given = field(node, "arguments")
    if given.type == "template_string":
        pieces = template_parts(run, given, scope)
        arguments = [pieces[::2], *pieces[1::2]]
    else:
        arguments = _list(run, given, scope)
    run.site = site = node, scope
    depth = len(run.callers)
    try:
        if type(function) is Native:
            return function.implementation(run, this, arguments)
        run.callers.append(site)
        return run.call(function, arguments, this)
    except (Runaway, RecursionError) as error:
        return run.recover(error)
    finally:
        del run.callers[depth:]


def _new(run: Interpreter, node: Node, scope: Scope) -> Js:
    constructor, given = run.evaluate(field(node, "constructor"), scope), node.child_by_field_name("arguments")
    arguments = _list(run, given, scope) if given else []
    run.site = (node, scope) if given else None
    try:
        return run.construct(constructor, arguments)
    except Runaway as error:
        return run.recover(error)


def _function(run: Interpreter, node: Node, scope: Scope) -> Js:
    name = node.child_by_field_name("name")
    if name is None:
        return Closure(node, scope)
    inner = Scope(scope, scope.module)
    inner.names[text_of(name)] = closure = Closure(node, inner, text_of(name))
    return closure


def _await(run: Interpreter, node: Node, scope: Scope) -> Js:
    value = run.evaluate(parts(node)[0], scope)
    if run.awaits_outside_data and (is_nullish(value) or (type(value) is list and not value)):
        return Unknown("it is awaited at run time")
    return value


def _unary(run: Interpreter, node: Node, scope: Scope) -> Js:
    symbol, operand = field(node, "operator").type, field(node, "argument")
    if symbol != "delete":
        return unary(symbol, run.evaluate(operand, scope))
    if operand.type in _MEMBERS:
        bind(run, operand, MISSING, scope, None)
    return True


def _binary(run: Interpreter, node: Node, scope: Scope) -> Js:
    symbol, left = field(node, "operator").type, run.evaluate(field(node, "left"), scope)
    return _apply(run, symbol, left, field(node, "right"), scope)


def _apply(run: Interpreter, symbol: str, left: Js, right: Node, scope: Scope) -> Js:
    if symbol not in _LOGICAL:
        return run.sized(binary(symbol, left, run.evaluate(right, scope)))
    if symbol == "??":
        settled = (left.type is not None or None) if isinstance(left, Unknown) else not is_nullish(left)
    else:
        known = truth(left)
        settled = None if known is None else known is (symbol == "||")
    if settled is not None:
        return left if settled else run.evaluate(right, scope)
    other = run.in_doubt(left, partial(run.evaluate, right, scope))
    if symbol == "&&":
        is_boolean = isinstance(other, Unknown) or type(other) is bool
        return Condition(left, facts_of(left) + facts_of(other)) if is_boolean else left.derived()
    if isinstance(left, Condition):
        return Condition(left, (), left.otherwise + facts_of(other, False))
    return left.converted(left.type or (type_name(other) if type(other) in (str, int, float, bool) else None))


def _ternary(run: Interpreter, node: Node, scope: Scope) -> Js:
    condition = run.evaluate(field(node, "condition"), scope)
    known = truth(condition)
    if known is not None:
        return run.evaluate(field(node, "consequence" if known else "alternative"), scope)
    branches = (partial(run.evaluate, field(node, name), scope) for name in ("consequence", "alternative"))
    return either(condition, *(run.in_doubt(condition, branch) for branch in branches))


def _assignment(run: Interpreter, node: Node, scope: Scope) -> Js:
    value = run.evaluate(field(node, "right"), scope)
    declares = node.children[0].type == "using"  # the grammar takes `using x = …` for an assignment
    bind(run, field(node, "left"), value, scope, scope.names if declares else None)
    return value


def _modify(run: Interpreter, target: Node, scope: Scope, change: Callable[[Js], Js]) -> tuple[Js, Js]:
    """The old and the new value. The target's own parts are evaluated once."""
    if target.type not in _MEMBERS:
        old = run.evaluate(target, scope)
        bind(run, target, new := change(old), scope, None)
        return old, new
    holder, key = run.evaluate(field(target, "object"), scope), member_key(run, target, scope)
    old = get_member(run, holder, key)
    set_member(run, holder, key, new := change(old))
    return old, new


def _augmented_assignment(run: Interpreter, node: Node, scope: Scope) -> Js:
    symbol, right = field(node, "operator").type[:-1], field(node, "right")
    return _modify(run, field(node, "left"), scope, lambda old: _apply(run, symbol, old, right, scope))[1]


def _update(run: Interpreter, node: Node, scope: Scope) -> Js:
    operator = field(node, "operator")

    def change(old: Js) -> Js:
        return binary(operator.type[0], _as_numeric(old), BigInt(1) if type(old) is BigInt else 1)

    old, new = _modify(run, field(node, "argument"), scope, change)
    return new if operator.start_byte == node.start_byte else _as_numeric(old)


def _as_numeric(value: Js) -> Js:
    return value if type(value) is BigInt else unary("+", value)


def _sequence(run: Interpreter, node: Node, scope: Scope) -> Js:
    return [run.evaluate(part, scope) for part in parts(node)][-1]


def _inner(position: int) -> Callable[[Interpreter, Node, Scope], Js]:
    """For syntax that only wraps a value, such as a cast."""
    return lambda run, node, scope: run.evaluate(parts(node)[position], scope)


EXPRESSIONS: dict[str, Callable[[Interpreter, Node, Scope], Js]] = {
    "identifier": _identifier,
    "this": _this,
    "super": super_of,
    "import": lambda run, node, scope: scope.module.require,
    "string": string_literal,
    "template_string": template_literal,
    "number": number_literal,
    "regex": regex_literal,
    "true": lambda run, node, scope: True,
    "false": lambda run, node, scope: False,
    "null": lambda run, node, scope: None,
    "undefined": lambda run, node, scope: UNDEFINED,
    "object": _object,
    "array": _array,
    "member_expression": _member,
    "subscript_expression": _member,
    "call_expression": _call,
    "new_expression": _new,
    "arrow_function": lambda run, node, scope: Closure(node, scope),
    "function_expression": _function,
    "generator_function": _function,
    "class": make_class,
    "await_expression": _await,
    "unary_expression": _unary,
    "binary_expression": _binary,
    "ternary_expression": _ternary,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _augmented_assignment,
    "update_expression": _update,
    "sequence_expression": _sequence,
    "parenthesized_expression": _inner(0),
    "as_expression": _inner(0),
    "satisfies_expression": _inner(0),
    "non_null_expression": _inner(0),
    "instantiation_expression": _inner(0),
    "type_assertion": _inner(-1),
}
