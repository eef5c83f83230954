"""A function's parameters and body, and the binding of its arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Js, argument
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.evaluator.members import set_member
from slicedrift.languages.typescript.evaluator.patterns import bind
from slicedrift.languages.typescript.syntax import field, has_token, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter


class Parameter(NamedTuple):
    """One parameter of a function, as it is declared."""

    pattern: Node
    name: str | None
    """Set where the pattern is a plain name."""
    default: Node | None = None
    is_property: bool = False
    """As in `constructor(private id)`."""


class FunctionShape:
    """What each call of a function needs to know of its syntax. It is read once, at the first call."""

    __slots__ = ("body", "has_this", "is_generator", "parameters", "statements")

    def __init__(self, function: Node, scope: LexicalScope) -> None:
        kind = function.type
        is_method = kind == "method_definition"
        self.has_this = kind != "arrow_function"
        self.is_generator = kind.startswith("generator") or (is_method and has_token(function, "*"))
        self.parameters = _parameters(function, scope, is_method)
        self.body = field(function, "body")
        self.statements: list[Node] | None = None
        """None where the body is an expression."""
        if self.body.type == "statement_block":
            self.statements = self.body.named_children


def _parameters(function: Node, scope: LexicalScope, is_method: bool) -> list[Parameter]:
    listed = function.child_by_field_name("parameters")
    if listed is None:
        only = field(function, "parameter")
        return [Parameter(only, text_of(only))]
    parameters: list[Parameter] = []
    if not listed.named_child_count:
        return parameters
    for parameter in listed.named_children:
        pattern = parameter.child_by_field_name("pattern")
        if pattern is None or pattern.type == "this":
            continue
        name = None
        if pattern.type == "identifier":
            name = scope.text[pattern.start_byte : pattern.end_byte]
        is_property = is_method and _is_property(parameter)
        parameters.append(Parameter(pattern, name, parameter.child_by_field_name("value"), is_property))
    return parameters


def _is_property(parameter: Node) -> bool:
    return has_token(parameter, "accessibility_modifier") or has_token(parameter, "readonly")


def bind_parameters(run: Interpreter, parameters: list[Parameter], arguments: list[Js], scope: LexicalScope) -> None:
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
