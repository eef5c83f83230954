"""Which commands a `decide` takes."""

from tree_sitter import Node

from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.typed_messages import message_types_in
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import field, parts, text_of

NO_COMMAND = ""
"""Stands for the commands whose names are not known."""


def _command_parameters(decide: Node) -> list[Node]:
    """Emmett puts the command first, and other code the state."""
    parameters = nodes.parameters_of(decide)
    return [one for one in parameters if "state" not in text_of(one.child_by_field_name("pattern") or one).lower()]


def typed_commands(module: SourceModule, decide: SourceNode) -> list[str]:
    """For a function, or for the type of one."""
    for parameter in _command_parameters(decide.node):
        annotation = parameter.child_by_field_name("type")
        if annotation and (messages := message_types_in(module.types.read(decide.at(annotation)))):
            return [message.type for message in messages]
    return []


def commands_by_annotation(module: SourceModule, variable: SourceNode) -> list[str]:
    """For `const decide: Decide = …`, where that is the type of a function."""
    annotation = variable.node.child_by_field_name("type")
    if annotation is None:
        return []
    written = variable.at(parts(annotation)[0])
    alias = module.resolver.definition(written, is_type=True) if written.node.type == "type_identifier" else None
    if isinstance(alias, SourceNode) and alias.node.type == "type_alias_declaration":
        written = alias.at(field(alias.node, "value"))
    return typed_commands(module, written) if written.node.type == "function_type" else []


def compared_commands(module: SourceModule, decide: SourceNode) -> list[str]:
    """For a command with no known type: the texts that its `type` is compared with."""
    parameters = _command_parameters(decide.node)[:1]
    tags = {"type", *(f"{text_of(one.child_by_field_name('pattern') or one)}.type" for one in parameters)}
    compared: list[Node] = []
    for node in nodes.descendants(decide.node):
        if node.type == "switch_statement" and text_of(nodes.unwrapped(field(node, "value"))) in tags:
            compared += filter(None, (case.child_by_field_name("value") for case in parts(field(node, "body"))))
        elif node.type == "binary_expression" and text_of(field(node, "left")) in tags:
            compared.append(field(node, "right"))
    return list(filter(None, (module.resolver.text(decide.at(node)) for node in compared)))


def plain_command(decide: Node) -> str:
    """A command that is only its data is known by the name of its type."""
    for parameter in _command_parameters(decide)[:1]:
        annotation = parameter.child_by_field_name("type")
        if annotation and parts(annotation)[0].type == "type_identifier":
            return text_of(parts(annotation)[0])
    return NO_COMMAND
