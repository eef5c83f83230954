"""Adding what the source declares to the elements that the tests imply."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.commands.extract.implied_elements import ImpliedElement, ImpliedElements, Ownership
from slicedrift.core.declarations import DeclaredType, Handler, Role
from slicedrift.core.grouping import grouped
from slicedrift.core.jsonio import digest
from slicedrift.core.model import DEFAULT_CONTEXT, Slice, State
from slicedrift.core.names import as_title, short_key
from slicedrift.core.steps import Kind
from slicedrift.drift.pairing.element_lookup import find_element
from slicedrift.drift.placing.implied_slices import implied_name
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.source.field_pairs import row_shape
from slicedrift.drift.source.implementations import loose_key
from slicedrift.project.opening import Project

_ENDING = re.compile(r"_?(?:Projection|Command)$", re.IGNORECASE)
_BY_ITS_SOURCE = Ownership(is_its_outcome=True)


class ImpliedProcessor(NamedTuple):
    """An automation, as a reactor shows it."""

    id: str
    slice: Slice
    triggers: list[ImpliedElement]
    commands: list[ImpliedElement]


class DeclaredElements:
    """Goes through one project's handlers and messages. Each decider or projection with no slice gets one."""

    def __init__(self, elements: ImpliedElements, source: ComparedSource, project: Project, judged: set[Slice]) -> None:
        """`judged` are the slices that the run's paths select."""
        self._elements = elements
        self._source = source
        self._project = project
        self._judged = judged
        self._plain_types = grouped(source.code.plain_types, lambda type_: [loose_key(type_.name)])
        self._of_designs = {id(one.own.element): one.types[0].declared for one in source.elements if one.types}
        self._of_handlers = {id(handler): one.own for one in source.elements for handler in one.handlers}

    def add_all(self) -> list[ImpliedProcessor]:
        by_role = grouped(filter(self._is_selected, self._source.code.handlers), lambda handler: [handler.role])
        for decider in by_role.get(Role.DECIDER, ()):
            self._add_decider(decider)
        for projection in by_role.get(Role.PROJECTION, ()):
            self._add_projection(projection)
        processors = [self._processor(reactor) for reactor in by_role.get(Role.REACTOR, ())]
        for first, *_ in self._source.code.messages.values():
            if first.kind and self._is_selected(first):
                self._element(first.kind, first.name, first.file, None)
        return [processor for processor in processors if processor]

    def _is_selected(self, code: Handler | DeclaredType) -> bool:
        is_in_a_judged_slice = self._source.places.slice_of(code.file) in self._judged
        return not code.is_ignored and (is_in_a_judged_slice or self._project.selects(code.file))

    def _add_decider(self, decider: Handler) -> None:
        own = self._of_handlers.get(id(decider))
        name = own.element.title if own else next(iter(decider.inputs), None) or implied_name(decider.file)
        command = self._element(Kind.COMMAND, name, decider.file, self._source.slice_of(decider))
        for event in self._messages(Kind.EVENT, decider.outputs, decider, command.owner):
            _link(command, event)
            if event.ownership < _BY_ITS_SOURCE:
                event.owner, event.ownership = command.owner, _BY_ITS_SOURCE

    def _add_projection(self, projection: Handler) -> None:
        if not projection.inputs:
            return  # such as a function that makes projections
        own = self._of_handlers.get(id(projection))
        name = own.element.title if own else _ENDING.sub("", projection.name) or implied_name(projection.file)
        read_model = self._element(Kind.READMODEL, name, projection.file, own.slice if own else None)
        if read_model.declared is None and projection.document:
            read_model.declared = row_shape(projection.document.shape)
        for event in self._messages(Kind.EVENT, projection.inputs, projection, read_model.owner):
            _link(event, read_model)

    def _processor(self, reactor: Handler) -> ImpliedProcessor | None:
        code = self._source.code
        known = [name for name in reactor.outputs if name in code.messages or code.is_in_the_model(name)]
        commands = self._messages(Kind.COMMAND, known, reactor, None)
        if not commands:
            return None
        slice_ = commands[0].owner
        triggers = self._messages(Kind.EVENT, reactor.inputs, reactor, slice_)
        return ImpliedProcessor(f"GENERATED-AUTOMATION-{digest(slice_.id, reactor.inputs)}", slice_, triggers, commands)

    def _messages(self, kind: Kind, names: Iterable[str], user: Handler, owner: Slice | None) -> list[ImpliedElement]:
        of_kind = [name for name in names if self._source.code.kind_of(name, kind) is kind]
        return [self._element(kind, name, user.file, owner) for name in of_kind]

    def _element(self, kind: Kind, name: str, path: str, owner: Slice | None) -> ImpliedElement:
        """`owner` gets it if it is new, and not on the board."""
        model = self._source.board.model
        owner = owner or _new_slice(name)
        designed = find_element(model, owner, kind, name, {})
        title = designed.title if designed else as_title(name[:1].upper() + name[1:])
        homes = [slice_ for element, slice_ in model.elements.exact(title) if element is designed]
        element = self._elements.named(kind, title, designed, next(iter(homes), owner))
        if homes and element.owner == homes[0]:
            element.ownership = element.ownership._replace(is_designed_there=True)
        declared = self._of_designs.get(id(designed)) or self._type_named(kind, name, path)
        if declared and element.declared is None:
            element.declared = row_shape(declared.shape) if kind is Kind.READMODEL else declared.shape
        return element

    def _type_named(self, kind: Kind, name: str, path: str) -> DeclaredType | None:
        """Of several, the one that lies nearest to the file that uses it."""
        types = self._source.code.messages.get(name, []) if kind is not Kind.READMODEL else []
        if not types and kind is not Kind.EVENT:
            folder = path.rpartition("/")[0]
            types = [one for one in self._plain_types.get(loose_key(name), ()) if one.file.startswith(folder)]
        return max(
            types,
            key=lambda one: (_shared_folders(one.file, path), short_key(one.name) == short_key(name)),
            default=None,
        )


def _shared_folders(first: str, second: str) -> int:
    pairs = zip(first.split("/"), second.split("/"), strict=False)
    return next((number for number, (one, other) in enumerate(pairs) if one != other), len(first))


def _new_slice(name: str) -> Slice:
    name = _ENDING.sub("", name[:1].upper() + name[1:]) or name
    return Slice(
        f"GENERATED-SLICE-{digest(short_key(name), None)}", (f"slice: {name}",), DEFAULT_CONTEXT, "", State.UNDESIGNED
    )


def _link(cause: ImpliedElement, effect: ImpliedElement) -> None:
    cause.links["OUTBOUND", effect] = None
    effect.links["INBOUND", cause] = None
