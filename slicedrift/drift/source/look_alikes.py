"""What is only in the model, paired with what is only in the code and looks like it."""

from collections.abc import Iterator, Set
from difflib import SequenceMatcher
from typing import NamedTuple, TypeVar

from slicedrift.core.declarations import DeclaredType, Handler, Role
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key, short_key, split_words
from slicedrift.core.steps import Kind
from slicedrift.drift.source import connections
from slicedrift.drift.source.board_index import OwnElement
from slicedrift.drift.source.code_index import Use
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.source.field_pairs import comparable_fields
from slicedrift.drift.source.implementations import loose_key

A = TypeVar("A")
B = TypeVar("B")

_CLOSE_NAMES = 0.8
AKIN_NAMES = 0.6
_ALIKE_FIELDS = 0.5
MOST_CANDIDATES = 30


class CodeOnly(NamedTuple):
    """A message or a read model that the model lacks."""

    name: str
    kind: Kind | None
    code: DeclaredType | Handler
    """Its type, or else a handler that uses it."""
    home: Slice | None
    """The slice whose decider or projection it belongs to, or in whose folder it lies."""
    neighbours: frozenset[str]
    """The keys of the elements that the code connects it with."""


def renamed_elements(source: ComparedSource) -> list[tuple[OwnElement, CodeOnly]]:
    unused = (one for one in source.elements if (one.own.kind, one.own.key) not in source.code.uses_by_key)
    missing = [element.own for element in unused if element.is_missing]
    if not missing or source.board.model.has_unread_elements:
        return []
    by_hint = grouped([*_messages(source), *_read_models(source)], _hints_of_code)
    scored = []
    for own in missing:
        neighbours = _neighbours(source, own)
        hinted = (by_hint.get(hint, ()) for hint in _hints(own.slice, neighbours, own.element.fields.keys(), own.key))
        candidates = {id(one): one for found in hinted if len(found) <= MOST_CANDIDATES for one in found}
        scored += [(_likeness(own, neighbours, one), own, one) for one in candidates.values()]
    return one_to_one(scored)


def _hints(slice_: Slice | None, neighbours: Set[str], fields: Set[str], key: str) -> list[object]:
    """Only those that share a hint are compared, as a large model may have thousands on either side."""
    return list(filter(None, [slice_, *sorted(neighbours), frozenset(fields), ("start", key[:4]), ("end", key[-4:])]))


def _hints_of_code(one: CodeOnly) -> list[object]:
    fields = one.code.shape.fields if isinstance(one.code, DeclaredType) else None
    return _hints(one.home, one.neighbours, set(map(name_key, fields or ())), short_key(one.name))


def _neighbours(source: ComparedSource, own: OwnElement) -> set[str]:
    board = source.board
    if own.kind is Kind.COMMAND:
        return {note.key for note in connections.events_of_command(board, own).required}
    if own.kind is Kind.READMODEL:
        return {note.key for note in board.before(own.note, Kind.EVENT)}
    return {note.key for note in board.before(own.note, Kind.COMMAND) + board.after(own.note, Kind.READMODEL)}


def _messages(source: ComparedSource) -> Iterator[CodeOnly]:
    code = source.code
    uses_by_name = grouped(code.uses, lambda use: [use.name])
    for name in dict.fromkeys([*code.messages, *uses_by_name]):
        uses = uses_by_name.get(name, [])
        declared = next(iter(code.messages.get(name, ())), None)
        if declared and declared.may_be_any_data and not source.places.slice_of(declared.file):
            continue
        if not code.is_in_the_model(name) and (declared or any(code.has_unseen_types(use.handler) for use in uses)):
            yield _message(source, name, declared, uses)


def _message(source: ComparedSource, name: str, declared: DeclaredType | None, uses: list[Use]) -> CodeOnly:
    written = declared or uses[0].handler
    kind = uses[0].kind if uses else declared and declared.kind
    deciders = [use.handler for use in uses if use.handler.role is Role.DECIDER]
    home = source.slice_of(deciders[0]) if deciders else source.places.slice_of(written.file)
    if kind is Kind.COMMAND:
        neighbours = {source.board.key_for(Kind.EVENT, event) for decider in deciders for event in decider.outputs}
    else:
        neighbours = {name_key(source.about(use.handler)) for use in uses}
    return CodeOnly(name, kind, written, home, frozenset(filter(None, neighbours)))


def _read_models(source: ComparedSource) -> Iterator[CodeOnly]:
    """The types that are named after a projection, or that call themselves read models."""
    projections = grouped(source.code.handlers, lambda one: [loose_key(one.name)] * (one.role is Role.PROJECTION))
    for type_ in source.code.plain_types:
        keeping = projections.get(loose_key(type_.name), [])
        if not keeping and not type_.name.endswith("ReadModel"):
            continue
        if not source.is_matched(type_) and not source.board.key_for(Kind.READMODEL, type_.name):
            events = {source.board.key_for(Kind.EVENT, name) or name for one in keeping for name in one.inputs}
            yield CodeOnly(type_.name, Kind.READMODEL, type_, source.places.slice_of(type_.file), frozenset(events))


def _likeness(own: OwnElement, neighbours: set[str], other: CodeOnly) -> float:
    """0 for no rename. It takes two of three signs: the same place, alike fields, and a close name."""
    is_of_that_kind = other.kind is own.kind or (other.kind is None and own.kind is not Kind.READMODEL)
    if not is_of_that_kind or other.home not in (None, own.slice):
        return 0
    # Many read models share some of their events.
    is_connected_alike = neighbours == other.neighbours if own.kind is Kind.READMODEL else neighbours & other.neighbours
    is_in_its_place = other.home is not None or bool(neighbours and is_connected_alike)
    names = name_likeness(own.element.title, other.name)
    fields = _field_likeness(own, other)
    if fields is None:
        is_likely = is_in_its_place and names >= AKIN_NAMES
    elif is_in_its_place:
        is_likely = fields >= _ALIKE_FIELDS or names >= _CLOSE_NAMES
    else:
        is_likely = (fields >= _ALIKE_FIELDS and names >= _CLOSE_NAMES) or _has_telling_fields(own, fields, names)
    return is_in_its_place + names + (fields or 0) if is_likely else 0


def _has_telling_fields(own: OwnElement, fields: float, names: float) -> bool:
    return fields == 1 and len(own.element.fields) > 2 and names >= AKIN_NAMES and own.slice.is_built


def _field_likeness(own: OwnElement, other: CodeOnly) -> float | None:
    """The share of fields that both have. None where the code's are not known."""
    fields = comparable_fields(own.element, other.code) if isinstance(other.code, DeclaredType) else None
    if fields is None:
        return None
    coded, designed = set(map(name_key, fields)), set(own.element.fields)
    return len(coded & designed) / len(coded | designed) if coded | designed else 1


def name_likeness(first: str, second: str) -> float:
    """From 0 to 1. Names that share a word other than `id` are at least akin."""
    spelling = SequenceMatcher(None, short_key(first)[:100], short_key(second)[:100]).ratio()
    words = [set(map(name_key, split_words(name))) for name in (first, second)]
    return max(spelling, AKIN_NAMES) if (words[0] & words[1]) - {"id"} else spelling


def one_to_one(scored: list[tuple[float, A, B]]) -> list[tuple[A, B]]:
    """The best first."""
    taken: set[int] = set()
    pairs = []
    for score, first, second in sorted(scored, key=lambda one: -one[0]):
        if score and id(first) not in taken and id(second) not in taken:
            taken |= {id(first), id(second)}
            pairs.append((first, second))
    return pairs
