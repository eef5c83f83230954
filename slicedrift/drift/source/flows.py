"""The messages that handlers emit, handle and send, beside those that the board connects."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slicedrift.core.declarations import Handler, Role
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice, State
from slicedrift.core.steps import Kind
from slicedrift.drift.source import connections
from slicedrift.drift.source.board_index import Board
from slicedrift.drift.source.code_index import CodeIndex
from slicedrift.drift.source.connections import Connections
from slicedrift.drift.source.implementations import Implementation
from slicedrift.drift.source.places import SourcePlaces


class MessagePair(NamedTuple):
    """One message of a flow, as the board has it and as the code has it. One of the two may lack it."""

    key: str
    """Empty for a name that is nowhere in the model."""
    title: str | None
    name: str | None
    """In the code."""
    handler: Handler
    rule: str | None = None
    """The one that it breaks."""


class Flow(NamedTuple):
    """What the handlers of one element or automation emit, handle or send."""

    slice: Slice
    about: str
    """The title of the command or the read model. Empty for an automation."""
    verb: str
    """`emit`, `handle` or `send`."""
    kind: Kind
    handlers: Sequence[Handler]
    messages: Sequence[MessagePair]
    unread: tuple[Handler, str] | None
    """A handler that may have more messages, and why."""


class FlowComparer:
    """Pairs the messages of handlers with the board's arrows."""

    def __init__(self, board: Board, code: CodeIndex, places: SourcePlaces) -> None:
        self._board = board
        self._code = code
        self._places = places
        self._reactors = grouped((one for one in code.handlers if one.role is Role.REACTOR), self._slices_of_reactor)

    def _slices_of_reactor(self, reactor: Handler) -> list[Slice]:
        """That of its folder, if that is an automation. Else the one whose command it sends."""
        by_folder = self._places.slice_of(reactor.file)
        if by_folder and by_folder.state is not State.DESIGNED:
            return []
        if by_folder and connections.has_automation(self._board, by_folder):
            return [by_folder]
        keys = [(Kind.COMMAND, self._board.key_for(Kind.COMMAND, name) or "") for name in reactor.outputs]
        owners = [own.slice for key in keys for own in self._board.by_key.get(key, ())]
        near = [slice_ for slice_ in owners if not self._places.is_of_another_context(reactor.file, slice_)] or owners
        automations = [slice_ for slice_ in near if connections.has_automation(self._board, slice_)]
        return (automations or near)[:1]

    def flows(self, implementations: Sequence[Implementation]) -> Iterator[Flow]:
        for own, _, handlers in implementations:
            title = own.element.title
            if handlers and own.kind is Kind.COMMAND:
                flow = Flow(own.slice, title, "emit", Kind.EVENT, handlers, (), None)
                yield self._compared(flow, connections.events_of_command(self._board, own))
            elif handlers:
                flow = Flow(own.slice, title, "handle", Kind.EVENT, handlers, (), None)
                yield self._compared(flow, connections.events_of_read_model(self._board, own))
        for slice_, reactors in self._reactors.items():
            flow = Flow(slice_, "", "handle", Kind.EVENT, reactors, (), None)
            yield self._compared(flow, connections.triggers_of_automation(self._board, slice_))
            flow = Flow(slice_, "", "send", Kind.COMMAND, reactors, (), None)
            yield self._compared(flow, connections.commands_of_automation(self._board, slice_))

    def _compared(self, flow: Flow, designed: Connections) -> Flow:
        titles = {note.key: note.title for note in designed.required if note.key}
        pairs = [
            self._coded(flow, handler, name, designed.allowed)
            for handler in flow.handlers
            for name in (handler.inputs if flow.verb == "handle" else handler.outputs)
            if self._code.kind_of(name, flow.kind) is flow.kind
        ]
        coded = {pair.key for pair in pairs} | self._emitted_by_workflows(flow)
        unread = self._unread(flow, pairs)
        if unread is None and flow.verb == "send" and not titles.keys() <= coded:
            unread = next(((one, one.unseen_call) for one in flow.handlers if one.unseen_call), None)
        for key, title in titles.items():
            if key not in coded:
                is_left_out = unread is None and not self._is_missing(flow, key)
                pairs.append(
                    MessagePair(key, title, None, flow.handlers[0], "unimplemented-flow" if is_left_out else None)
                )
            elif unread is None and (copy := _copy_without(key, flow.handlers, pairs)):
                pairs.append(MessagePair(key, title, None, copy, "unimplemented-flow"))
        return flow._replace(messages=pairs, unread=unread)

    def _coded(self, flow: Flow, handler: Handler, name: str, allowed: dict[str, str] | None) -> MessagePair:
        key = self._board.key_for(flow.kind, name) or ""
        if allowed is not None and key in allowed:
            return MessagePair(key, allowed[key], name, handler)
        # A declared message that the model lacks is an undesigned element. A reactor builds other objects too.
        is_another_matter = not key and (name in self._code.messages or flow.verb == "send")
        is_undesigned = allowed is not None and not is_another_matter and not self._may_be_no_message(handler, name)
        return MessagePair(key, None, name, handler, "undesigned-flow" if is_undesigned else None)

    def _may_be_no_message(self, handler: Handler, name: str) -> bool:
        is_known = name in self._code.messages or self._code.is_in_the_model(name)
        return name in handler.doubtful_outputs and not is_known

    def _unread(self, flow: Flow, pairs: list[MessagePair]) -> tuple[Handler, str] | None:
        for handler in flow.handlers:
            if reason := handler.unread_inputs if flow.verb == "handle" else handler.unread_outputs:
                return handler, reason
        for pair in pairs:
            if pair.name and self._may_be_no_message(pair.handler, pair.name):
                return pair.handler, f"it returns {pair.name}, which is no known event"
        is_a_command = [bool(pair.key) or pair.name in self._code.messages for pair in pairs]
        if flow.verb == "send" and pairs and not any(is_a_command):
            return pairs[0].handler, f"it builds {pairs[0].name}, which is no known command"
        return None

    def _emitted_by_workflows(self, flow: Flow) -> set[str | None]:
        """A workflow may emit its slice's event later, on another input."""
        reactors = self._reactors.get(flow.slice, ()) if flow.verb == "emit" else ()
        return {self._board.key_for(Kind.EVENT, name) for reactor in reactors for name in reactor.outputs}

    def _is_missing(self, flow: Flow, key: str) -> bool:
        """An element that the source does not have at all gets no flow finding."""
        if (flow.kind, key) in self._code.messages_by_key or (flow.kind, key) in self._code.uses_by_key:
            return False
        return not any(map(self._code.has_unseen_types, flow.handlers))


def _copy_without(key: str, handlers: Sequence[Handler], pairs: Sequence[MessagePair]) -> Handler | None:
    """Projections of one name are copies, of which any may be the one in use. Others may share their work."""
    handling = [pair.handler for pair in pairs if pair.key == key]
    names = {one.name for one in handling if one.role is Role.PROJECTION and one.name}
    return next((one for one in handlers if one.name in names and one not in handling), None)
