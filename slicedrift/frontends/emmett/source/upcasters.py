"""The events that a file's upcasters are about. An upcaster has `upcast` in its name, or in that of its file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import Upcaster
from slicedrift.core.paths import base_name
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.named_functions import function_named, owner_of
from slicedrift.frontends.emmett.source.typed_messages import message_types_in
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.code_digests import function_digest
from slicedrift.languages.typescript.symbols import SourceNode, function_in
from slicedrift.languages.typescript.syntax import parts, text_of

_UPCAST = re.compile(rb"[uU]pcast|UPCAST")
_AROUND_THE_EVENT = re.compile(r"upcast(?:er)?s?|v\d+", re.IGNORECASE)
_BRANCHES = ("switch_case", "if_statement", "ternary_expression")
_CALLS = ("call_expression", "new_expression")

_AboutEvents = Iterator[tuple[str, SourceNode]]
"""Names that may be those of events, each with the code that is about it."""


def is_file_of_upcasters(path: str) -> bool:
    """By its name or by its folder's."""
    return "upcast" in "/".join(path.split("/")[-2:]).lower()


def upcasters(module: SourceModule) -> Iterator[Upcaster]:
    digests: dict[Node, str] = {}
    for name, value in [*_named_upcasters(module), *_exported_upcasters(module)]:
        for event, code in _events_of(module, name, value):
            if code.node not in digests:
                digests[code.node] = function_digest(module.resolver, code)
            yield Upcaster(event, digests[code.node])


def _named_upcasters(module: SourceModule) -> Iterator[tuple[str, SourceNode]]:
    if b"pcast" not in module.text and b"PCAST" not in module.text:
        return
    for name in module.names_like(_UPCAST):
        owner = owner_of(name.node)
        value = owner and owner.child_by_field_name("value")
        if code := function_named(name) or (value and name.at(value)):
            yield text_of(name.node), code


def _exported_upcasters(module: SourceModule) -> Iterator[tuple[str, SourceNode]]:
    """A default export has the name of its file."""
    if not is_file_of_upcasters(module.path):
        return
    for statement in module.root.node.named_children:
        if statement.type == "export_statement":
            yield from ((name, module.root.at(value)) for name, value in nodes.declared_by(statement).items())
            if default := statement.child_by_field_name("value"):
                yield base_name(module.path).partition(".")[0], module.root.at(default)


def _events_of(module: SourceModule, name: str, written: SourceNode) -> _AboutEvents:
    value = module.resolver.value(written)
    if not isinstance(value, SourceNode):
        return
    if value.node.type == "object":
        yield from _in_table(module, value)
    elif value.node.type == "array":
        for item in parts(value.node):
            yield from _in_item(module, value.at(item))
    elif function_in(value) or value.node.type in _CALLS:
        if in_name := _AROUND_THE_EVENT.sub("", name):
            yield in_name, value
        yield from _named_in(module, value)


def _in_table(module: SourceModule, table: SourceNode) -> _AboutEvents:
    """As in `{ BikeRented: (event) => … }`. One such as `{ type: 'BikeRented', convert }` is a single upcaster."""
    for member in parts(table.node):
        value = member.child_by_field_name("value")
        if value and (event := module.resolver.text(table.at(value))):
            yield event, table
        else:
            yield nodes.key_of(member) or "", table.at(member)


def _in_item(module: SourceModule, item: SourceNode) -> _AboutEvents:
    """As in `[{ type: 'BikeRented', convert }]`, `[['BikeRented', convert]]` and `[convert]`."""
    value = module.resolver.value(item)
    if isinstance(value, SourceNode):
        yield from _named_in(module, value)


def _named_in(module: SourceModule, code: SourceNode) -> _AboutEvents:
    """As its parameter's type, or in its text."""
    for parameter in nodes.parameters_of(code.node)[:1] if function_in(code) else ():
        annotation = parameter.child_by_field_name("type")
        messages = message_types_in(module.types.read(code.at(annotation))) if annotation else []
        if len({message.type for message in messages}) == 1:
            yield messages[0].type, code
    for node in nodes.descendants(code.node):
        if node.type in ("string", "member_expression", "identifier") and (text := module.resolver.text(code.at(node))):
            yield text, code.at(_branch_around(node, code.node))


def _branch_around(node: Node, function: Node) -> Node:
    """An early exit, as in `if (type !== 'A') return event`, leaves the rest of the function to that event."""
    if "!=" in text_of(nodes.holder(node)):
        return function
    inside = (outer for outer in nodes.ancestors(node) if nodes.contains(function, outer))
    return next((outer for outer in inside if outer.type in _BRANCHES), function)
