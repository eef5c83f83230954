"""One handler for each kind of expression."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator import literals, operator_expressions
from slicedrift.languages.typescript.evaluator.builtins.objects import spread_into
from slicedrift.languages.typescript.evaluator.classes import make_class, super_of
from slicedrift.languages.typescript.evaluator.js_values import (
    MISSING,
    UNDEFINED,
    Closure,
    Js,
    Lazy,
    Native,
    Runaway,
    Unknown,
)
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.members import get_member, iterate
from slicedrift.languages.typescript.evaluator.patterns import MEMBER_ACCESSES, key_of, member_key
from slicedrift.languages.typescript.syntax import child, field, has_token, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_NULLISH = (None, UNDEFINED)


def not_evaluated(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    """The handler for every kind that has none of its own."""
    return Unknown(f"{node.type.replace('_', ' ')} is not evaluated")


def _identifier(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    name = scope.text[node.start_byte : node.end_byte]
    while name not in scope.names:
        if scope.parent is None:
            return run.global_named(name)
        scope = scope.parent
    value = scope.names[name]
    return value.resolve() if type(value) is Lazy else value


def _identifier_unread(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    """In an object, an import stays unread until its property is read."""
    name = scope.text[node.start_byte : node.end_byte]
    names = scope.declaring(name).names
    if name in names:
        return names[name]
    return run.global_named(name)


def _this(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    value = scope.lookup("this")
    if value is MISSING:
        return UNDEFINED
    return value


# Objects and arrays


def _object(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    made: dict[str, Js] = {}
    members = node.named_children
    for member in members:
        kind = member.type
        if kind == "pair":
            if _add_pair(run, made, member, scope) == "__proto__":
                return Unknown("prototypes are not evaluated", "Custom")
        elif kind == "shorthand_property_identifier":
            made[scope.text[member.start_byte : member.end_byte]] = _identifier_unread(run, member, scope)
        elif kind == "spread_element":
            spread_into(run, made, run.evaluate(parts(member)[0], scope))
        elif kind == "method_definition":
            if has_token(member, "set"):
                return Unknown("an object with a setter is not evaluated", "Custom")
            _add_method(run, made, member, scope)
    run.fuel -= len(members)
    return made


def _add_pair(run: Interpreter, made: dict[str, Js], pair: Node, scope: LexicalScope) -> str | Unknown:
    """Returns the key."""
    children = pair.children
    name, written = children[0], children[-1]
    if name.type == "property_identifier":
        key: str | Unknown = scope.text[name.start_byte : name.end_byte]
    else:
        key = key_of(run, name, scope)
    value = _PROPERTY_VALUES.get(written.type, not_evaluated)(run, written, scope)
    if type(key) is str:
        made[key] = value
        if type(value) is Closure and not value.name:
            value.name = key
    else:
        spread_into(run, made, key)
    return key


def _add_method(run: Interpreter, made: dict[str, Js], node: Node, scope: LexicalScope) -> None:
    key = key_of(run, field(node, "name"), scope)
    if not isinstance(key, str):
        return
    method = Closure(node, scope, key)
    if has_token(node, "get"):
        made[key] = Lazy(key, partial(run.invoke, method, [], made), is_getter=True)
    else:
        made[key] = method


def _list(run: Interpreter, node: Node, scope: LexicalScope) -> list[Js]:
    """The elements of an array, or the arguments of a call."""
    items = []
    for part in node.named_children:
        kind = part.type
        if kind == "spread_element":
            items += iterate(run, run.evaluate(parts(part)[0], scope))
            run.reserve(len(items))
        elif kind != "comment":
            run.fuel -= 1
            items.append(EXPRESSIONS.get(kind, not_evaluated)(run, part, scope))
    return items


def _array(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    if _has_holes(node):
        return Unknown("an array with holes is not evaluated", "List")
    try:
        return _list(run, node, scope)
    except Runaway as error:
        return run.recover(error)


def _has_holes(array: Node) -> bool:
    elements = array.named_child_count
    commas = array.child_count - elements - len("[]")
    if commas == 0 or commas < elements:
        return False
    has_trailing_comma = array.children[-2].type == ","
    return commas > elements or not has_trailing_comma


# Members and calls


def _is_optional(node: Node | None) -> bool:
    """Whether a `?.` here, or earlier in the chain, lets a missing value through."""
    while node is not None and node.type in (*MEMBER_ACCESSES, "call_expression"):
        if has_token(node, "optional_chain") or has_token(node, "?."):
            return True
        node = node.child_by_field_name("object") or node.child_by_field_name("function")
    return False


def _member(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    holder = run.evaluate(child(node, 0), scope)
    if holder in _NULLISH and _is_optional(node):
        return UNDEFINED
    return get_member(run, holder, member_key(run, node, scope))


def _call(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    children = node.children
    callee = children[0]
    this: Js = UNDEFINED
    if callee.type in MEMBER_ACCESSES:
        this = run.evaluate(child(callee, 0), scope)
        function = get_member(run, this, member_key(run, callee, scope))
        is_missing = this in _NULLISH or function in _NULLISH
    else:
        function = run.evaluate(callee, scope)
        is_missing = function in _NULLISH
    if is_missing and _is_optional(node):
        return UNDEFINED
    given = children[-1]
    if given.type == "template_string":
        arguments = literals.tag_arguments(run, given, scope)
    else:
        arguments = _list(run, given, scope)
    run.site = (node, scope)
    depth = len(run.callers)
    try:
        if type(function) is Native:
            return function.implementation(run, this, arguments)
        run.callers.append(run.site)
        return run.call(function, arguments, this)
    except (Runaway, RecursionError) as error:
        return run.recover(error)
    finally:
        del run.callers[depth:]


def _new(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    constructor = run.evaluate(field(node, "constructor"), scope)
    if given := node.child_by_field_name("arguments"):
        arguments = _list(run, given, scope)
        run.site = (node, scope)
    else:
        arguments = []
        run.site = None
    try:
        return run.construct(constructor, arguments)
    except Runaway as error:
        return run.recover(error)


# The rest


def _function(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    """One that has a name can call itself by it."""
    name = node.child_by_field_name("name")
    if name is None:
        return Closure(node, scope)
    inner = scope.inner()
    closure = Closure(node, inner, text_of(name))
    inner.names[closure.name] = closure
    return closure


def _await(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    value = run.evaluate(node.children[-1], scope)
    if run.awaits_outside_data and (value in _NULLISH or value == []):
        return Unknown("it is awaited at run time")
    return value


def _sequence(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    values = [run.evaluate(part, scope) for part in parts(node)]
    return values[-1]


def _first_part(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    """For syntax that only wraps a value, such as a cast."""
    return run.evaluate(parts(node)[0], scope)


def _last_part(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    return run.evaluate(parts(node)[-1], scope)


EXPRESSIONS: dict[str, Callable[[Interpreter, Node, LexicalScope], Js]] = {
    "identifier": _identifier,
    "this": _this,
    "super": super_of,
    "import": lambda run, node, scope: scope.module.require,
    "string": literals.string_literal,
    "template_string": literals.template_literal,
    "number": literals.number_literal,
    "regex": literals.regex_literal,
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
    "unary_expression": operator_expressions.unary_expression,
    "binary_expression": operator_expressions.binary_expression,
    "ternary_expression": operator_expressions.ternary_expression,
    "assignment_expression": operator_expressions.assignment,
    "augmented_assignment_expression": operator_expressions.augmented_assignment,
    "update_expression": operator_expressions.increment_or_decrement,
    "sequence_expression": _sequence,
    "parenthesized_expression": _first_part,
    "as_expression": _first_part,
    "satisfies_expression": _first_part,
    "non_null_expression": _first_part,
    "instantiation_expression": _first_part,
    "type_assertion": _last_part,
}
_PROPERTY_VALUES = EXPRESSIONS | {"identifier": _identifier_unread}
