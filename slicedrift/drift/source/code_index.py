"""All that a project's source declares, looked up by the board's names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slicedrift.core.declarations import DeclaredType, Handler, Role, SourceFile
from slicedrift.core.grouping import grouped
from slicedrift.core.names import short_key
from slicedrift.core.steps import Kind
from slicedrift.drift.source.board_index import Board

_MESSAGES = (Kind.COMMAND, Kind.EVENT)


class Use(NamedTuple):
    """A handler that takes or gives a message."""

    handler: Handler
    name: str
    kind: Kind
    """What the message is taken for there."""
    is_output: bool


class CodeIndex:
    """The types and handlers of all source files."""

    def __init__(self, board: Board, files: Sequence[SourceFile]) -> None:
        self._board = board
        self._paths = {file.path for file in files}
        self.broken_files = [file for file in files if file.broken]
        types = [type_ for file in files for type_ in file.types]
        self.messages = grouped((type_ for type_ in types if type_.is_message), lambda type_: [type_.name])
        """By their names in the code."""
        self.plain_types = [type_ for type_ in types if not type_.is_message]
        self.handlers = [self._with_true_role(handler) for file in files for handler in file.handlers]
        self.uses = [use for handler in self.handlers for use in self._uses_of(handler)]
        self.messages_by_key = grouped((one for same in self.messages.values() for one in same), self._keys_of_message)
        self.uses_by_key = grouped(self.uses, lambda use: self._keys(use.name, [use.kind]))

    def _keys(self, name: str, kinds: Sequence[Kind]) -> list[tuple[Kind, str]]:
        keys = ((kind, self._board.key_for(kind, name)) for kind in kinds)
        return [(kind, key) for kind, key in keys if key]

    def _keys_of_message(self, message: DeclaredType) -> list[tuple[Kind, str]]:
        return self._keys(message.name, [message.kind] if message.kind else _MESSAGES)

    def _with_true_role(self, handler: Handler) -> Handler:
        """A workflow's `decide` takes events too, and is a reactor for those."""
        if (
            handler.role is Role.DECIDER
            and handler.inputs
            and self.kind_of(handler.inputs[0], Kind.COMMAND) is Kind.EVENT
        ):
            return handler._replace(role=Role.REACTOR)
        return handler

    def _uses_of(self, handler: Handler) -> Iterator[Use]:
        usual_input = Kind.COMMAND if handler.role is Role.DECIDER else Kind.EVENT
        usual_output = Kind.EVENT if handler.role is Role.DECIDER else Kind.COMMAND
        for name in handler.inputs:
            yield Use(handler, name, self.kind_of(name, usual_input), is_output=False)
        for name in handler.outputs:
            yield Use(handler, name, self.kind_of(name, usual_output), is_output=True)

    def kind_of(self, name: str, usual: Kind) -> Kind:
        """Whether a message is a command or an event: by the board, else by its type, else as is usual in its place."""
        other = Kind.EVENT if usual is Kind.COMMAND else Kind.COMMAND
        if self._board.key_for(usual, name):
            return usual
        if self._board.key_for(other, name):
            return other
        return next((message.kind for message in self.messages.get(name, ()) if message.kind), usual)

    def kinds_in_the_code(self, name: str) -> set[Kind]:
        """What a message is by its type, else by a projection that handles it. The board has no say."""
        if declared := {message.kind for message in self.messages.get(name, ()) if message.kind}:
            return declared
        return {Kind.EVENT for one in self.handlers if one.role is Role.PROJECTION and name in one.inputs}

    def is_in_the_model(self, name: str) -> bool:
        return any(self._board.key_for(kind, name) for kind in _MESSAGES)

    def has_unseen_types(self, handler: Handler) -> bool:
        """Whether its messages may have types that were not read, as those of a package, or none at all."""
        return not handler.types_from <= self._paths

    def broken_file_with(self, names: Sequence[str]) -> SourceFile | None:
        """One that cannot be read, and may declare one of the names."""
        keys = [short_key(name) for name in names]
        return next((file for file in self.broken_files if any(map(file.may_declare_unread, keys))), None)
