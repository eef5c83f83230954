"""The source of a whole project beside its board. The rules, `explain` and the report all draw on this."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from slicedrift.core.declarations import DeclaredType, Handler, SourceFile
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, Slice
from slicedrift.core.paths import is_within
from slicedrift.core.steps import UNRESOLVED, Kind
from slicedrift.drift.source.board_index import Board, OwnElement
from slicedrift.drift.source.code_index import CodeIndex
from slicedrift.drift.source.field_pairs import FieldPair, field_pairs
from slicedrift.drift.source.flows import Flow, FlowComparer
from slicedrift.drift.source.implementations import Implementation, Matcher
from slicedrift.drift.source.places import SourcePlaces


class ComparedType(NamedTuple):
    """A declared type, with its fields beside those of its element."""

    declared: DeclaredType
    fields: Sequence[FieldPair] | None
    """None where the type cannot be followed."""


class ComparedElement(NamedTuple):
    """An element, with all that the source has for it."""

    own: OwnElement
    types: Sequence[ComparedType]
    handlers: Sequence[Handler]
    unseen: str | None = None
    """For one with no type: why it may have one all the same."""

    @property
    def is_missing(self) -> bool:
        return not self.types and self.unseen is None

    @property
    def is_compared(self) -> bool:
        return bool(self.types) and all(type_.fields is not None for type_ in self.types)


class ComparedSource:
    """Each element with its types, and each flow with its messages. It depends on no spec and no test."""

    def __init__(self, model: Model, places: SourcePlaces, files: Sequence[SourceFile]) -> None:
        self.files = files
        self.places = places
        self.board = Board(model)
        self.code = CodeIndex(self.board, files)
        self._matcher = Matcher(self.board, self.code, places)
        implementations = [self._matcher.implementation_of(own) for own in self.board.elements]
        self._sharing_a_type = grouped(implementations, lambda one: [type_.place for type_ in one.types])
        self.elements = [self._compared(one) for one in implementations if one.types or not one.own.element.is_external]
        self.flows: list[Flow] = list(FlowComparer(self.board, self.code, places).flows(implementations))
        self.elements_by_slice = grouped(self.elements, lambda element: [element.own.slice])
        self.flows_by_slice = grouped(self.flows, lambda flow: [flow.slice])
        self._flows_by_handler = {id(handler): flow for flow in self.flows[::-1] for handler in flow.handlers}

    def slice_of(self, handler: Handler) -> Slice | None:
        flow = self._flows_by_handler.get(id(handler))
        return flow.slice if flow else self.places.slice_of(handler.file)

    def about(self, handler: Handler) -> str:
        """The title of the command or the read model that it implements, if any."""
        flow = self._flows_by_handler.get(id(handler))
        return flow.about if flow else ""

    def commands_of(self, slice_: Slice) -> list[ComparedElement]:
        return [one for one in self.elements_by_slice.get(slice_, ()) if one.own.kind is Kind.COMMAND]

    def deciders_of(self, slice_: Slice) -> list[Handler]:
        return [decider for command in self.commands_of(slice_) for decider in command.handlers]

    def is_matched(self, type_: DeclaredType) -> bool:
        return type_.place in self._sharing_a_type

    @cached_property
    def partly_unread_slices(self) -> set[Slice]:
        """Those with a type, a flow or a file that cannot be followed."""
        slices = {one.own.slice for one in self.elements if not (one.is_compared or one.is_missing)}
        slices |= {flow.slice for flow in self.flows if flow.unread}
        return slices.union(*(self.places.slices_of(file.path) for file in self.code.broken_files))

    def _compared(self, implementation: Implementation) -> ComparedElement:
        own, types, handlers = implementation
        if not types:
            return ComparedElement(own, (), handlers, self._why_unseen(own, handlers))
        compared = []
        for type_ in types:
            copies = [other.own.element for other in self._sharing_a_type[type_.place]]
            compared.append(ComparedType(type_, field_pairs(own.element, type_, copies)))
        return ComparedElement(own, compared, handlers)

    @cached_property
    def _file_with_only_messages(self) -> str | None:
        """One that has a part in the model, as a script does not."""
        for file in (file for file in self.files if file.has_only_messages):
            if self.places.slices_of(file.path) or any(self.code.is_in_the_model(one.name) for one in file.types):
                return file.path
        return None

    def _why_unseen(self, own: OwnElement, handlers: Sequence[Handler]) -> str | None:
        title = own.element.title
        if broken := self.code.broken_file_with([title, *self.board.model.aliases_of(title)]):
            return f"it may be declared in {broken.path}, which cannot be read"
        if own.kind is Kind.READMODEL and self._file_with_only_messages:
            return f"read models are read only in TypeScript, and not in files such as {self._file_with_only_messages}"
        if self._matcher.is_declared_elsewhere(own):
            if own.kind is Kind.EVENT and (own.kind, own.key) not in self.code.messages_by_key:
                return "the type of that name does not show a literal `type` and a `data`, as an `Event<…>` does"
            return "the only type of that name lies outside its slice, and may be something else"
        users = [*handlers, *(use.handler for use in self.code.uses_by_key.get((own.kind, own.key), ()))]
        for handler in filter(self.code.has_unseen_types, users):
            where = "a package, or it has none" if UNRESOLVED in handler.types_from else "a file that is left out"
            if any(is_within(path, "..") for path in handler.types_from):
                where = "another package"
            return f"{handler.file} has its types from {where}"
        return None
