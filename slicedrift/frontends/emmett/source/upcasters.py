"""The events that a file's upcasters are about. An upcaster is a function with `upcast` in its name."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import Upcaster
from slicedrift.core.jsonio import digest
from slicedrift.frontends.emmett.source.functions import function_named, owner_of
from slicedrift.frontends.emmett.source.message_types import message_types_in
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import SourceNode, function_in
from slicedrift.languages.typescript.syntax import parts, text_of

_UPCAST = re.compile(rb"[uU]pcast|UPCAST")
_AROUND_THE_EVENT = re.compile(r"upcast(?:er)?s?|v\d+", re.IGNORECASE)
_BRANCHES = ("switch_case", "if_statement", "ternary_expression")


def upcasters(module: SourceModule) -> Iterator[Upcaster]:
    for name in module.names_like(_UPCAST):
        function = function_named(name) or _function_given(module, name)
        if function:
            for event, code in _events_of(module, text_of(name.node), function):
                yield Upcaster(event, _digest(code))
        elif table := _table(name.node):
            for member in parts(table):
                yield Upcaster(nodes.key_of(member) or "", _digest(member))


def _digest(code: Node) -> str:
    return digest([token.decode(errors="replace") for token in nodes.tokens(code)])


def _value_of(name: Node) -> Node | None:
    owner = owner_of(name)
    value = owner and owner.child_by_field_name("value")
    return value and nodes.unwrapped(value)


def _function_given(module: SourceModule, name: SourceNode) -> SourceNode | None:
    """As in `versioning: { upcast: migrate }`."""
    value = _value_of(name.node)
    return function_in(module.resolver.value(name.at(value))) if value else None


def _table(name: Node) -> Node | None:
    """As in `const upcasters = { BikeRented: (event) => … }`."""
    value = _value_of(name)
    return value if value and value.type == "object" else None


def _events_of(module: SourceModule, name: str, function: SourceNode) -> Iterator[tuple[str, Node]]:
    """Each name that it has in its own name, its parameter's type or its code, with the code that is about it."""
    if in_name := _AROUND_THE_EVENT.sub("", name):
        yield in_name, function.node
    for parameter in nodes.parameters_of(function.node)[:1]:
        annotation = parameter.child_by_field_name("type")
        messages = message_types_in(module.types.read(function.at(annotation))) if annotation else []
        if len({message.type for message in messages}) == 1:
            yield messages[0].type, function.node
    for node in nodes.descendants(function.node):
        if node.type in ("string", "member_expression", "identifier") and (
            text := module.resolver.text(function.at(node))
        ):
            yield text, _branch_around(node, function.node)


def _branch_around(node: Node, function: Node) -> Node:
    """An early exit, as in `if (type !== 'A') return event`, leaves the rest of the function to that event."""
    if "!=" in text_of(nodes.holder(node)):
        return function
    inside = (outer for outer in nodes.ancestors(node) if nodes.contains(function, outer))
    return next((outer for outer in inside if outer.type in _BRANCHES), function)
