"""The deciders of a file: each `decide`, with its commands, its events and its refusals."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import Handler, Role
from slicedrift.frontends.emmett.source.emitted_events import EmittedEvents
from slicedrift.frontends.emmett.source.functions import function_named
from slicedrift.frontends.emmett.source.message_types import message_types_in
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.refusals import Refusals
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import field, line_of, parts, text_of

_DECIDE = re.compile(rb"decide")
_DECIDER_NAME = re.compile(r"decide(?:[A-Z_]\w*)?")
_NO_COMMAND = ""


def deciders(module: SourceModule) -> Iterator[Handler]:
    for name in module.names_like(_DECIDE):
        text = text_of(name.node)
        decide = function_named(name) if _DECIDER_NAME.fullmatch(text) else None
        if decide is None:
            continue
        commands = _typed_commands(module, decide)
        if not commands and text == "decide":  # `decideWinner` is a decider only if it takes a message
            commands = _compared_commands(module, decide) or [_plain_command(decide.node)]
        if commands:
            yield from _handlers(module, text, decide, commands)


def _handlers(module: SourceModule, name: str, decide: SourceNode, commands: list[str]) -> Iterator[Handler]:
    events = EmittedEvents(module.resolver, decide, frozenset(commands))
    refusals = Refusals(module, decide, frozenset(commands))
    for command in dict.fromkeys(commands):
        # Where it is not known how the commands are told apart, no refusal is known to be this one's.
        is_told_apart = len(commands) == 1 or command not in events.unread
        yield Handler(
            Role.DECIDER,
            name,
            module.path,
            line_of(decide.node),
            inputs=() if command == _NO_COMMAND else (command,),
            outputs=tuple(dict.fromkeys(events.by_command[command])),
            unread_outputs=events.unread.get(command),
            refusals=tuple(refusals.by_command[command].values()) if is_told_apart else (),
            is_ignored=module.ignores(decide.node),
        )


def _command_parameters(decide: Node) -> list[Node]:
    """Emmett puts the command first, and other code the state."""
    parameters = nodes.parameters_of(decide)
    return [one for one in parameters if "state" not in text_of(one.child_by_field_name("pattern") or one).lower()]


def _typed_commands(module: SourceModule, decide: SourceNode) -> list[str]:
    for parameter in _command_parameters(decide.node):
        annotation = parameter.child_by_field_name("type")
        if annotation and (messages := message_types_in(module.types.read(decide.at(annotation)))):
            return [message.type for message in messages]
    return []


def _compared_commands(module: SourceModule, decide: SourceNode) -> list[str]:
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


def _plain_command(decide: Node) -> str:
    """A command that is only its data is known by the name of its type."""
    for parameter in _command_parameters(decide)[:1]:
        annotation = parameter.child_by_field_name("type")
        if annotation and parts(annotation)[0].type == "type_identifier":
            return text_of(parts(annotation)[0])
    return _NO_COMMAND
