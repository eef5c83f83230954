"""The deciders of a file: each `decide`, with its commands, its events and its refusals."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import Handler, Role
from slicedrift.frontends.emmett.source.decider_commands import (
    NO_COMMAND,
    commands_by_annotation,
    compared_commands,
    plain_command,
    typed_commands,
)
from slicedrift.frontends.emmett.source.declared_refusals import Refusals
from slicedrift.frontends.emmett.source.emitted_events import EmittedEvents
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.named_functions import cannot_follow, name_of_function, written_under
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import SourceNode, function_in
from slicedrift.languages.typescript.syntax import line_of, text_of

_DECIDE = re.compile(rb"decide")
_DECIDER_NAME = re.compile(r"decide(?:[A-Z_]\w*)?")
_OTHER_DECIDE = re.compile(r"(?:\w+\.)*decide")
_NO_FUNCTION = nodes.LITERALS | {"object", "array", "template_string"}


def deciders(module: SourceModule) -> Iterator[Handler]:
    followed: set[Node] = set()
    for name in module.names_like(_DECIDE):
        written = written_under(name) if _DECIDER_NAME.fullmatch(text_of(name.node)) else None
        if written is None or written.node.type in _NO_FUNCTION or _passes_on_a_decider(module, written):
            continue
        decide = _function_behind(module, written)
        if decide is None:
            yield from _unread_handlers(module, name, written)
        elif decide.node not in followed and (commands := _commands(module, name, decide)):
            followed.add(decide.node)
            yield from _handlers(module, _handler(module, name, written), decide, commands)


def _function_behind(module: SourceModule, written: SourceNode) -> SourceNode | None:
    """What a call gives counts only if it names its commands. A general wrapper may do anything with the decider."""
    function = function_in(module.resolver.value(written))
    if function and function.frames and not typed_commands(module, function):
        return None
    return function


def _given_functions(module: SourceModule, written: SourceNode) -> Iterator[SourceNode]:
    """The function that is referred to, or those that wrappers are given, as in `traced(logged(rent))`."""
    pending = [written]
    while pending:
        code = pending.pop()
        if code.node.type == "call_expression":
            pending += code.arguments
        elif function := function_in(module.resolver.value(code)):
            yield function


def _passes_on_a_decider(module: SourceModule, written: SourceNode) -> bool:
    """As in `{ decide: traced(decide) }`. That one is read where it is written."""
    value = module.resolver.value(written)
    if isinstance(value, SourceNode) and _OTHER_DECIDE.fullmatch(text_of(value.node)):
        return True
    for function in _given_functions(module, written):
        own_name = name_of_function(function) if function.node != written.node else None
        if own_name and _DECIDER_NAME.fullmatch(text_of(own_name.node)) and _commands(module, own_name, function):
            return True
    return False


def _commands(module: SourceModule, name: SourceNode, decide: SourceNode) -> list[str]:
    """With NO_COMMAND where it may take others too. Empty for a function that is no decider."""
    if commands := typed_commands(module, decide) or _annotated_commands(module, name):
        return commands
    if text_of(name.node) != "decide":
        return []  # `decideWinner` is a decider only if it takes a message
    if compared := compared_commands(module, decide):
        return [*compared, NO_COMMAND]
    return [plain_command(decide.node)]


def _annotated_commands(module: SourceModule, name: SourceNode) -> list[str]:
    return commands_by_annotation(module, name.at(nodes.holder(name.node)))


def _handler(module: SourceModule, name: SourceNode, written: SourceNode) -> Handler:
    is_ignored = module.ignores(written.node)
    return Handler(Role.DECIDER, text_of(name.node), module.path, line_of(written.node), is_ignored=is_ignored)


def _for_each_command(handler: Handler, commands: list[str]) -> Iterator[tuple[str, Handler]]:
    named = [command for command in dict.fromkeys(commands) if command != NO_COMMAND]
    for command in named:
        yield command, handler._replace(inputs=(command,))
    if commands and not named:
        yield NO_COMMAND, handler


def _unread_handlers(module: SourceModule, name: SourceNode, written: SourceNode) -> list[Handler]:
    """For a `decide` that is no function which can be seen: only its commands may be known."""
    commands = _annotated_commands(module, name)
    for function in _given_functions(module, written):
        commands += typed_commands(module, function)
    if not commands and text_of(name.node) == "decide":
        commands = [NO_COMMAND]
    unread = _handler(module, name, written)._replace(unread_outputs=cannot_follow(written))
    return [handler for _, handler in _for_each_command(unread, commands)]


def _handlers(module: SourceModule, handler: Handler, decide: SourceNode, commands: list[str]) -> Iterator[Handler]:
    events = EmittedEvents(module.resolver, decide, frozenset(commands))
    refusals = Refusals(module, decide, frozenset(commands))
    for command, of_command in _for_each_command(handler, commands):
        # Where it is not known how the commands are told apart, no refusal is known to be this one's.
        is_told_apart = len(set(commands) - {NO_COMMAND}) <= 1 or command not in events.unread
        yield of_command._replace(
            outputs=tuple(dict.fromkeys(events.by_command[command])),
            unread_outputs=events.unread.get(command),
            doubtful_outputs=frozenset(events.doubtful),
            refusals=tuple(refusals.by_command[command].values()) if is_told_apart else (),
            unread_refusals=refusals.unread.get(command),
        )
