"""The model as source is compared with it: whose each element is, and what the arrows connect."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from slicedrift.core.elements import Element, Link, Processor
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, Slice, State
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind

NOUNS = {Kind.COMMAND: "command", Kind.EVENT: "event", Kind.READMODEL: "read model"}


class Note(NamedTuple):
    """One end of an arrow: a sticky note on the board."""

    id: str
    kind: Kind | None
    """None for an automation."""
    title: str
    """Empty where the export names it by its id alone."""

    @property
    def key(self) -> str:
        return name_key(self.title)


@dataclass(frozen=True, eq=False)
class OwnElement:
    """An element, with the slice that is to implement it."""

    element: Element
    slice: Slice
    note: Note
    key: str

    @property
    def kind(self) -> Kind:
        return self.element.kind

    @property
    def in_words(self) -> str:
        return f"{NOUNS[self.kind]} '{self.element.title}'"


class Board:
    """The elements of all designed slices, and the arrows between them, whichever end lists an arrow."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._before: dict[str, dict[Note, None]] = {}
        self._after: dict[str, dict[Note, None]] = {}
        self._keys: dict[tuple[Kind, str], str | None] = {}
        # By id, so that a finding which several slices share stays with one of them when the board is rearranged.
        slices = sorted((one for one in model.slices if one.state is State.DESIGNED), key=lambda one: one.id)
        listed = [_own(element, slice_) for slice_ in slices for element in slice_.elements if name_key(element.title)]
        for own in listed:
            self._add_links(own.note, own.element.links)
        for slice_ in slices:
            for processor in slice_.processors:
                self._add_links(note_of_processor(processor, slice_), processor.links)
        self._with_a_command = {own.note.id for own in listed if own.slice.own(Kind.COMMAND)}
        self.elements = [own for own in listed if not self._is_only_shown(own)]
        self.by_slice = grouped(self.elements, lambda own: [own.slice])
        self.by_key = grouped(self.elements, lambda own: [(own.kind, own.key)])
        self.listed_ids = {own.note.id for own in listed}
        self.has_stubs = any(slice_.state is State.STUB for slice_ in model.slices)

    def _add_links(self, note: Note, links: Iterable[Link]) -> None:
        for link in links:
            known = self.model.elements_by_id.get(link.id)
            title = known.title if known else link.title
            other = Note(link.id or _id_by_title(link.kind, title), link.kind, title)
            first, second = (other, note) if link.is_inbound else (note, other)
            self._after.setdefault(first.id, {})[second] = None
            self._before.setdefault(second.id, {})[first] = None

    def _is_only_shown(self, own: OwnElement) -> bool:
        """Some exports list the events of a slice's specs among its own, though another slice's command causes them."""
        if own.kind is not Kind.EVENT:
            return False
        commands = own.slice.own(Kind.COMMAND)
        if not commands:
            return own.note.id in self._with_a_command
        causes = {note.key for note in self.before(own.note, Kind.COMMAND)}
        return bool(causes) and causes.isdisjoint(name_key(command.title) for command in commands)

    def before(self, note: Note, kind: Kind | None) -> list[Note]:
        return [other for other in self._before.get(note.id, ()) if other.kind is kind]

    def after(self, note: Note, kind: Kind | None) -> list[Note]:
        return [other for other in self._after.get(note.id, ()) if other.kind is kind]

    def own(self, slice_: Slice, kind: Kind) -> list[OwnElement]:
        return [own for own in self.by_slice.get(slice_, ()) if own.kind is kind]

    def copies_of(self, own: OwnElement) -> list[OwnElement]:
        """A board repeats an element along its timeline, and the code has it once. The element is among its copies."""
        return [other for other in self.by_key[own.kind, own.key] if other.slice.context == own.slice.context]

    def key_for(self, kind: Kind, name: str) -> str | None:
        """The key of the title by which the model knows a name in the code. None if it is nowhere in the model."""
        if (kind, name) not in self._keys:
            self._keys[kind, name] = self._find_key(kind, name)
        return self._keys[kind, name]

    def _find_key(self, kind: Kind, name: str) -> str | None:
        elements, references = self.model.elements, self.model.dependencies
        for find in (elements.exact, references.exact, elements.related, references.related):
            for element, _ in find(name):
                if element.kind is kind:
                    whole = self.model.elements_by_id.get(element.id) if element.is_reference else None
                    return name_key((whole or element).title)
        return None


def _id_by_title(kind: Kind | None, title: str) -> str:
    return f"{kind} {name_key(title)}"


def _own(element: Element, slice_: Slice) -> OwnElement:
    note = Note(element.id or _id_by_title(element.kind, element.title), element.kind, element.title)
    return OwnElement(element, slice_, note, name_key(element.title))


def note_of_processor(processor: Processor, slice_: Slice) -> Note:
    return Note(processor.id or f"processor of {slice_.id}", None, "")
