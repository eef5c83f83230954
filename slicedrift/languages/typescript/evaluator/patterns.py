"""Binding a value to a name, to a destructuring pattern or to a property."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.coercion import parse_number, unescape
from slicedrift.languages.typescript.evaluator.js_values import (
    UNDEFINED,
    Class,
    Closure,
    Js,
    Unknown,
    first_gap,
)
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.members import get_member, iterate, property_key, set_member
from slicedrift.languages.typescript.syntax import field, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

Names = dict[str, Js] | None
"""Where a pattern declares its names. None assigns to names that exist."""

MEMBER_ACCESSES = ("member_expression", "subscript_expression")
_WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression")


def key_of(run: Interpreter, node: Node, scope: LexicalScope) -> str | Unknown:
    """The name of a property, in an object, a pattern or a class."""
    kind = node.type
    if kind == "string":
        return unescape(text_of(node)[1:-1])
    if kind == "number":
        return str(property_key(parse_number(text_of(node))))
    if kind == "computed_property_name":
        key = property_key(run.evaluate(parts(node)[0], scope))
        if isinstance(key, Unknown):
            return key
        return str(key)
    return text_of(node)


def member_key(run: Interpreter, node: Node, scope: LexicalScope) -> str | int | Unknown:
    """The `b` of `a.b`, or the value of `b` in `a[b]`."""
    if name := node.child_by_field_name("property"):
        return scope.text[name.start_byte : name.end_byte]
    return property_key(run.evaluate(field(node, "index"), scope))


def bind(run: Interpreter, pattern: Node, value: Js, scope: LexicalScope, names: Names) -> None:
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        _bind_name(run, scope.text[pattern.start_byte : pattern.end_byte], value, scope, names)
    elif kind == "object_pattern":
        _bind_object(run, pattern, value, scope, names)
    elif kind == "array_pattern":
        _bind_array(run, pattern, value, scope, names)
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        if value is UNDEFINED:
            value = run.evaluate(field(pattern, "right"), scope)
        bind(run, field(pattern, "left"), value, scope, names)
    elif kind == "rest_pattern" or kind in _WRAPPERS:
        bind(run, parts(pattern)[0], value, scope, names)
    elif kind in MEMBER_ACCESSES:
        holder = run.evaluate(field(pattern, "object"), scope)
        set_member(run, holder, member_key(run, pattern, scope), value)


def _bind_name(run: Interpreter, name: str, value: Js, scope: LexicalScope, names: Names) -> None:
    if isinstance(value, (Closure, Class)) and not value.name:
        value.name = name
    if names is None:
        run.write(scope.declaring(name).names, name, value)
    else:
        names[name] = value


def _bind_object(run: Interpreter, pattern: Node, value: Js, scope: LexicalScope, names: Names) -> None:
    taken: set[str | Unknown] = set()
    for part in parts(pattern):
        if part.type == "rest_pattern":
            bind(run, part, run.sized(_other_properties(value, taken)), scope, names)
            continue
        if part.type == "pair_pattern":
            key = key_of(run, field(part, "key"), scope)
            target = field(part, "value")
        else:
            key = text_of(part.child_by_field_name("left") or part)
            target = part
        taken.add(key)
        bind(run, target, get_member(run, value, property_key(key)), scope, names)


def _other_properties(value: Js, taken: set[str | Unknown]) -> Js:
    if not isinstance(value, dict):
        return value
    return {key: item for key, item in value.items() if key not in taken}


def _bind_array(run: Interpreter, pattern: Node, value: Js, scope: LexicalScope, names: Names) -> None:
    items = value if isinstance(value, Unknown) else iterate(run, value)
    position = 0
    for part in pattern.children:
        if part.type == ",":
            position += 1
        elif part.type == "rest_pattern":
            bind(run, part, _items_from(items, position), scope, names)
        elif part.is_named and not part.is_extra:
            bind(run, part, get_member(run, items, position), scope, names)


def _items_from(items: list[Js] | Unknown, position: int) -> Js:
    if isinstance(items, Unknown):
        return items.derived("List")
    if gap := first_gap(items[:position]):
        return [gap]
    return items[position:]
