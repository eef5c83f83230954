"""Finding functions by their names, and the messages that code builds."""

from tree_sitter import Node

from slicedrift.core.text import shorten
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode, function_in
from slicedrift.languages.typescript.syntax import field, line_of, parts, text_of

_BUILDERS = ("event", "command", "message")
_HOLD_A_VALUE = ("variable_declarator", "pair", "public_field_definition")


def owner_of(name: Node) -> Node | None:
    """The variable, member or function that a name or a key belongs to. None where the name is only used."""
    if name.type == "string_fragment":
        name = name.parent or name
    owner = name.parent
    if owner is None or name not in (owner.child_by_field_name("name"), owner.child_by_field_name("key")):
        return None
    return owner


def function_named(name: SourceNode) -> SourceNode | None:
    """The function that is written under this name."""
    return function_in(written_under(name))


def written_under(name: SourceNode) -> SourceNode | None:
    """The function or the value that this name or key is given to. None where the name is only used."""
    above = name.node.parent
    if above and above.type == "export_specifier" and name.node == above.child_by_field_name("alias"):
        return name.at(field(above, "name"))
    owner = owner_of(name.node)
    if owner is not None and owner.type in _HOLD_A_VALUE:
        value = owner.child_by_field_name("value")
        return value and name.at(nodes.unwrapped(value))
    return function_in(owner and name.at(owner))


def name_of_function(function: SourceNode) -> SourceNode | None:
    """The name or the key that it is written under."""
    holder = nodes.holder(function.node)
    owner = holder if holder.type in _HOLD_A_VALUE else function.node
    name = owner.child_by_field_name("name") or owner.child_by_field_name("key")
    return name and function.at(name)


def callee_name(call: Node) -> str:
    """The last name before a call's arguments."""
    callee = nodes.unwrapped(field(call, "function"))
    return text_of(callee.child_by_field_name("property") or callee)


def called_function(resolver: NameResolver, call: SourceNode) -> SourceNode | None:
    """The project's own function that a call leads to, with the call's arguments for its parameters."""
    function = function_in(resolver.value(call.at(field(call.node, "function"))))
    return function and function.entered_by(call)


def built_message_names(resolver: NameResolver, code: SourceNode) -> list[str] | None:
    """The names that a message may have, for `{ type: 'Name', … }` and `event('Name', …)`. None for other code."""
    if code.node.type == "object":
        tag = resolver.member(code, "type")
    elif code.node.type == "call_expression" and callee_name(code.node) in _BUILDERS and code.arguments:
        tag = resolver.value(code.arguments[0])
    else:
        return None
    if not isinstance(tag, SourceNode):
        return None
    options = [tag]
    if tag.node.type == "ternary_expression":
        options = [tag.at(field(tag.node, branch)) for branch in ("consequence", "alternative")]
    names = [name for name in map(resolver.text, options) if name]
    return names if len(names) == len(options) else None


def has_data(object_: Node) -> bool:
    return any(nodes.key_of(member) == "data" for member in parts(object_))


def cannot_follow(code: SourceNode) -> str:
    """The reason that an `unreadable-source` note gives."""
    written = shorten(" ".join(text_of(code.node).split()), 50)
    return f"`{written}` at {code.path}:{line_of(code.node)} cannot be followed"
