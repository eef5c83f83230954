"""Which declared types and which handlers implement each element of the board."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from slicedrift.core.declarations import DeclaredType, Handler, Role
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key, short_key, stem
from slicedrift.core.steps import Kind
from slicedrift.drift.source.board_index import Board, OwnElement
from slicedrift.drift.source.code_index import CodeIndex
from slicedrift.drift.source.places import SourcePlaces

InFile = TypeVar("InFile", DeclaredType, Handler)

_ROW_ENDING = re.compile(r"(?:item|row|entry|record|document|doc|view)$")
_VERSION = re.compile(r"[vV](\d{1,4})$")
_DECORATION = re.compile(r"^I(?=[A-Z][a-z])|(?:Dto|DTO|Schema)$")

_Rank = tuple[float, ...]


class Implementation(NamedTuple):
    """What the source has for one element."""

    own: OwnElement
    types: Sequence[DeclaredType]
    """More than one where the source repeats it."""
    handlers: Sequence[Handler]
    """A command's deciders, or a read model's projections."""


class Matcher:
    """Finds the source of each element: by its name, and among namesakes by the folders that they lie in."""

    def __init__(self, board: Board, code: CodeIndex, places: SourcePlaces) -> None:
        self._board = board
        self._code = code
        self._places = places
        self._plain_types = grouped(code.plain_types, lambda type_: [loose_key(type_.name)])
        self._decorated_types = grouped(code.plain_types, _key_without_decoration)
        self._projections = grouped(self._with_role(Role.PROJECTION), self._read_model_keys)
        self._without_a_name = grouped(self._handlers_without_a_name(), self._slice_of)

    def _with_role(self, role: Role) -> list[Handler]:
        return [handler for handler in self._code.handlers if handler.role is role]

    def _read_model_keys(self, projection: Handler) -> list[str]:
        """Those of the read model that it is named after, or that its document is."""
        names = [projection.name, projection.document.name if projection.document else ""]
        keys = (self._board.key_for(Kind.READMODEL, name) for name in names if name)
        return [key for key in keys if key][:1]

    def _handlers_without_a_name(self) -> list[Handler]:
        """Those that name no element, and can only be told by their folder."""
        projections = [one for one in self._with_role(Role.PROJECTION) if not self._read_model_keys(one)]
        deciders = [one for one in self._with_role(Role.DECIDER) if not any(map(self._is_a_message, one.inputs))]
        return projections + deciders

    def _is_a_message(self, name: str) -> bool:
        return name in self._code.messages or self._code.is_in_the_model(name)

    def _slice_of(self, handler: Handler) -> list[Slice]:
        return list(filter(None, [self._places.slice_of(handler.file)]))

    def implementation_of(self, own: OwnElement) -> Implementation:
        if own.kind is Kind.READMODEL:
            projections = self._handlers(own, Role.PROJECTION, self._projections.get(own.key, []))
            return Implementation(own, self._read_model_types(own, projections), projections)
        types = self._message_types(own)
        if own.kind is Kind.EVENT:
            return Implementation(own, types, ())
        uses = self._code.uses_by_key.get((own.kind, own.key), [])
        named = [use.handler for use in uses if use.handler.role is Role.DECIDER and not use.is_output]
        deciders = self._handlers(own, Role.DECIDER, named)
        return Implementation(own, types or self._plain_command_types(own, deciders), deciders)

    def _nearest(self, own: OwnElement, candidates: Sequence[InFile]) -> list[InFile]:
        """What lies in the folder of a context that has such an element itself is that context's."""
        if len(self._board.by_key[own.kind, own.key]) > 1:
            candidates = [one for one in candidates if not self._is_of_a_namesake(own, one.file)]
        return self._places.nearest(candidates, lambda one: one.file, own.slice)

    def _is_of_a_namesake(self, own: OwnElement, path: str) -> bool:
        if not self._places.is_of_another_context(path, own.slice):
            return False
        namesakes = (other for other in self._board.by_key[own.kind, own.key] if other.note.id != own.note.id)
        return not self._places.contexts_on(path).isdisjoint(name_key(other.slice.context) for other in namesakes)

    def _handlers(self, own: OwnElement, role: Role, named: list[Handler]) -> list[Handler]:
        if nearest := self._nearest(own, named):
            return nearest
        in_folder = [handler for handler in self._without_a_name.get(own.slice, ()) if handler.role is role]
        if len(self._board.own(own.slice, own.kind)) != 1:
            return []
        named_after_slice = [handler for handler in in_folder if short_key(handler.name) in map(stem, own.slice.keys)]
        return named_after_slice or (in_folder if len(in_folder) == 1 else [])

    def _message_types(self, own: OwnElement) -> list[DeclaredType]:
        namesakes = self._board.by_key[own.kind, own.key]
        if own.element.is_external and not all(other.element.is_external for other in namesakes):
            return []  # the type of that name is this system's own
        nearest = self._nearest(own, self._code.messages_by_key.get((own.kind, own.key), []))
        return _best(nearest, _version)

    def _named(self, title: str) -> list[DeclaredType]:
        names = [title, *self._board.model.aliases_of(title)]
        return [type_ for name in names for type_ in self._plain_types.get(loose_key(name), ())]

    def _named_with_decoration(self, title: str) -> list[DeclaredType]:
        names = [title, *self._board.model.aliases_of(title)]
        return [type_ for name in names for type_ in self._decorated_types.get(loose_key(name), ())]

    def _is_beside(self, own: OwnElement, type_: DeclaredType, handlers: Sequence[Handler]) -> bool:
        """Elsewhere, a type of that name may be anything, such as what a screen shows."""
        if any(type_.file == handler.file or type_.file in handler.types_from for handler in handlers):
            return True
        return any(copy.slice in self._places.slices_of(type_.file) for copy in self._board.copies_of(own))

    def _plain_command_types(self, own: OwnElement, deciders: Sequence[Handler]) -> list[DeclaredType]:
        """A command may be only its data, with no `type`."""
        named = self._named(own.element.title)
        taken = [type_ for decider in deciders for name in decider.inputs for type_ in self._named(name)]
        return self._nearest(own, [type_ for type_ in named or taken if self._is_beside(own, type_, deciders)])

    def _read_model_types(self, own: OwnElement, projections: Sequence[Handler]) -> list[DeclaredType]:
        """The type named after it, else after its slice, else its projection's document, else one like `ICart`."""
        documents = [projection.document for projection in projections if projection.document]
        return (
            self._named_after(own, projections, self._named)
            or documents
            or self._named_after(own, projections, self._named_with_decoration)
        )

    def _named_after(
        self, own: OwnElement, projections: Sequence[Handler], named: Callable[[str], list[DeclaredType]]
    ) -> list[DeclaredType]:
        titles = [own.element.title]
        if len(self._board.own(own.slice, Kind.READMODEL)) == 1:
            titles.append(own.slice.title)
        for title in titles:
            beside = [type_ for type_ in named(title) if self._is_beside(own, type_, projections)]
            if nearest := self._nearest(own, beside):
                return _best(nearest, _likeness_to(title))
        return []

    def is_declared_elsewhere(self, own: OwnElement) -> bool:
        """For an element with no type of its own: another context's event, or a type of its name in any other place."""
        if own.kind is Kind.EVENT and (own.kind, own.key) in self._code.messages_by_key:
            return True
        return any(not self._is_of_a_namesake(own, type_.file) for type_ in self._named(own.element.title))


def loose_key(name: str) -> str:
    """Equal for `Active Shifts`, `ActiveShift`, `ActiveShiftsReadModel` and `ActiveShiftRow`."""
    key = stem(_ROW_ENDING.sub("", short_key(name)) or short_key(name))
    key = key.removesuffix("ies") + "y" if key.endswith("ies") else key.removesuffix("s")
    return _ROW_ENDING.sub("", key) or key


def _key_without_decoration(type_: DeclaredType) -> list[str]:
    bare = _DECORATION.sub("", type_.name)
    return [loose_key(bare)] if bare != type_.name else []


def _likeness_to(title: str) -> Callable[[DeclaredType], _Rank]:
    """`CartReadModel` beats `Cart`, which beats `CartItem`. A type that is no object comes last."""

    def likeness(type_: DeclaredType) -> _Rank:
        is_no_object = bool(type_.shape.families) and (type_.shape.item or type_.shape).fields is None
        is_exact = short_key(type_.name) == short_key(title)
        return not is_no_object, is_exact, name_key(type_.name).endswith("readmodel"), bool(type_.shape.families)

    return likeness


def _version(message: DeclaredType) -> _Rank:
    """By its stored name, of which an alias gives an element several, and then by the name of its type."""
    is_named_after_it = short_key(message.type_name) == short_key(message.name)
    by_type_name = _number_in(message.type_name) if is_named_after_it or _VERSION.search(message.type_name) else 0
    return _number_in(message.name), by_type_name


def _number_in(name: str) -> float:
    """`Rented` is newer than `RentedV1`, and older than `RentedV2`."""
    numbered = _VERSION.search(name)
    return int(numbered[1]) if numbered else 1.5


def _best(types: list[DeclaredType], rank: Callable[[DeclaredType], _Rank]) -> list[DeclaredType]:
    if len(types) < 2:
        return types
    best = max(map(rank, types))
    return [type_ for type_ in types if rank(type_) == best]
