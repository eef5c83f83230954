"""What the board connects to a decider, a projection or a reactor."""

from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.core.model import Slice
from slicedrift.core.steps import Kind
from slicedrift.drift.source.board_index import Board, Note, OwnElement, note_of_processor


class Connections(NamedTuple):
    """The messages that one side of a handler has by the board."""

    kind: Kind
    required: list[Note]
    allowed: dict[str, str] | None
    """The titles of all that it may have, by key. None where the board does not say enough to rule any out."""


def _titles(notes: Iterable[Note]) -> dict[str, str] | None:
    titles = {note.key: note.title for note in notes}
    return titles if titles and "" not in titles else None


def events_of_command(board: Board, command: OwnElement) -> Connections:
    """A slice's own events count as connected, with or without an arrow."""
    required = board.after(command.note, Kind.EVENT)
    if len(board.own(command.slice, Kind.COMMAND)) == 1:
        required += [own.note for own in board.own(command.slice, Kind.EVENT) if not _is_trigger(board, own)]
    allowed = []
    for copy in board.copies_of(command):
        allowed += board.after(copy.note, Kind.EVENT)
        allowed += [own.note for own in board.own(copy.slice, Kind.EVENT)]
    return Connections(Kind.EVENT, required, _titles(allowed) if allowed else {})


def _is_trigger(board: Board, event: OwnElement) -> bool:
    """An event that leads into its slice, and not out of it."""
    if event.element.is_external:
        return True
    inside = {note_of_processor(processor, event.slice).id for processor in event.slice.processors}
    inside |= {own.note.id for own in board.own(event.slice, Kind.READMODEL)}
    following = board.after(event.note, None) + board.after(event.note, Kind.READMODEL)
    return any(note.id in inside for note in following)


def events_of_read_model(board: Board, read_model: OwnElement) -> Connections:
    allowed = [event for copy in board.copies_of(read_model) for event in board.before(copy.note, Kind.EVENT)]
    return Connections(Kind.EVENT, board.before(read_model.note, Kind.EVENT), _titles(allowed))


def _processors(board: Board, slice_: Slice) -> list[Note]:
    """The slice's own, and those of other slices that send its command."""
    notes = [note_of_processor(processor, slice_) for processor in slice_.processors]
    notes += [note for command in board.own(slice_, Kind.COMMAND) for note in board.before(command.note, None)]
    return list(dict.fromkeys(notes))


def has_automation(board: Board, slice_: Slice) -> bool:
    return bool(_processors(board, slice_))


def triggers_of_automation(board: Board, slice_: Slice) -> Connections:
    """Many boards draw a to-do read model before the processor. Any event that feeds it may be the trigger."""
    processors = _processors(board, slice_)
    if not processors:
        return Connections(Kind.EVENT, [], {})
    direct = [event for processor in processors for event in board.before(processor, Kind.EVENT)]
    to_do_lists = [to_do for processor in processors for to_do in board.before(processor, Kind.READMODEL)]
    if any(to_do.id not in board.listed_ids for to_do in to_do_lists):
        return Connections(Kind.EVENT, direct, None)  # its slice was not exported, so its events are not known
    copies = [own.note for to_do in to_do_lists for own in board.by_key.get((Kind.READMODEL, to_do.key), ())]
    feeding = [event for copy in copies for event in board.before(copy, Kind.EVENT)]
    return Connections(Kind.EVENT, direct, _titles(direct + feeding))


def commands_of_automation(board: Board, slice_: Slice) -> Connections:
    """The slice's own command counts as connected, with or without an arrow."""
    own = [command.note for command in board.own(slice_, Kind.COMMAND)]
    linked = [command for processor in _processors(board, slice_) for command in board.after(processor, Kind.COMMAND)]
    required = linked or (own if len(own) == 1 and slice_.processors else [])
    return Connections(Kind.COMMAND, required, _titles(own + linked))
