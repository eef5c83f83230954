"""Binding names: parameters, destructuring and assignment targets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.coercion import parse_number, unescape
from slicedrift.languages.typescript.evaluator.js_values import (
    UNDEFINED,
    Class,
    Closure,
    FunctionShape,
    Js,
    Parameter,
    Scope,
    Unknown,
    argument,
    first_gap,
)
from slicedrift.languages.typescript.evaluator.members import get_member, iterate, property_key, set_member
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

Names = dict[str, Js] | None
"""Where a pattern declares its names. None assigns to names that exist."""

_WRAPPERS = ("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression")


def key_of(run: Interpreter, node: Node, scope: Scope) -> str | Unknown:
    """The name of a property, in an object, a pattern or a class."""
    kind = node.type
    if kind == "string":
        return unescape(text_of(node)[1:-1])
    if kind == "number":
        return str(property_key(parse_number(text_of(node))))
    if kind == "computed_property_name":
        key = property_key(run.evaluate(parts(node)[0], scope))
        return key if isinstance(key, Unknown) else str(key)
    return text_of(node)


def shape_of(function: Node, scope: Scope) -> FunctionShape:
    kind, listed = function.type, function.child_by_field_name("parameters")
    body = None if _is_generator(function, kind) else function.child_by_field_name("body")
    parameters = []
    for parameter in listed.named_children if listed else [field(function, "parameter")]:
        pattern = parameter.child_by_field_name("pattern") if listed else parameter
        if pattern is not None and pattern.type != "this":
            name = scope.text[pattern.start_byte : pattern.end_byte] if pattern.type == "identifier" else None
            is_property = kind == "method_definition" and _is_property(parameter)
            parameters.append(Parameter(pattern, name, parameter.child_by_field_name("value"), is_property))
    return FunctionShape(
        parameters, body, body is not None and body.type == "statement_block", kind != "arrow_function"
    )


def _is_generator(function: Node, kind: str) -> bool:
    return has_token(function, "*") if kind == "method_definition" else kind.startswith("generator")


def bind_parameters(run: Interpreter, parameters: list[Parameter], arguments: list[Js], scope: Scope) -> None:
    for position, (pattern, name, default, is_property) in enumerate(parameters):
        is_rest = name is None and pattern.type == "rest_pattern"
        value = arguments[position:] if is_rest else argument(arguments, position)
        if value is UNDEFINED and default is not None:
            value = run.evaluate(default, scope)
        if name is None:
            bind(run, pattern, value, scope, scope.names)
        else:
            scope.names[name] = value
            if is_property:
                set_member(run, scope.names["this"], name, value)


def _is_property(parameter: Node) -> bool:
    return has_token(parameter, "accessibility_modifier") or has_token(parameter, "readonly")


def bind(run: Interpreter, pattern: Node, value: Js, scope: Scope, names: Names) -> None:
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        name = scope.text[pattern.start_byte : pattern.end_byte]
        if isinstance(value, (Closure, Class)) and not value.name:
            value.name = name
        if names is None:
            run.write(_declaring(scope, name).names, name, value)
        else:
            names[name] = value
    elif kind == "object_pattern":
        _bind_object(run, pattern, value, scope, names)
    elif kind == "array_pattern":
        _bind_array(run, pattern, value, scope, names)
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        value = run.evaluate(field(pattern, "right"), scope) if value is UNDEFINED else value
        bind(run, field(pattern, "left"), value, scope, names)
    elif kind == "rest_pattern" or kind in _WRAPPERS:
        bind(run, parts(pattern)[0], value, scope, names)
    elif kind in ("member_expression", "subscript_expression"):
        set_member(run, run.evaluate(field(pattern, "object"), scope), member_key(run, pattern, scope), value)


def member_key(run: Interpreter, node: Node, scope: Scope) -> str | int | Unknown:
    name = node.child_by_field_name("property")
    return (
        scope.text[name.start_byte : name.end_byte] if name else property_key(run.evaluate(field(node, "index"), scope))
    )


def _declaring(scope: Scope, name: str) -> Scope:
    while name not in scope.names and scope.parent is not None:
        scope = scope.parent
    return scope


def _bind_object(run: Interpreter, pattern: Node, value: Js, scope: Scope, names: Names) -> None:
    taken = set()
    for part in parts(pattern):
        if part.type == "rest_pattern":
            rest = {k: item for k, item in value.items() if k not in taken} if isinstance(value, dict) else value
            bind(run, part, run.sized(rest), scope, names)
            continue
        if part.type == "pair_pattern":
            key, target = key_of(run, field(part, "key"), scope), field(part, "value")
        else:
            key, target = text_of(part.child_by_field_name("left") or part), part
        taken.add(key)
        bind(run, target, get_member(run, value, property_key(key)), scope, names)


def _bind_array(run: Interpreter, pattern: Node, value: Js, scope: Scope, names: Names) -> None:
    items = value if isinstance(value, Unknown) else iterate(run, value)
    position = 0
    for part in pattern.children:
        if part.type == ",":
            position += 1
        elif part.type == "rest_pattern":
            if isinstance(items, Unknown):
                bind(run, part, items.derived("List"), scope, names)
            else:
                gap = first_gap(items[:position])
                bind(run, part, [gap] if gap else items[position:], scope, names)
        elif part.is_named and not part.is_extra:
            bind(run, part, get_member(run, items, position), scope, names)
