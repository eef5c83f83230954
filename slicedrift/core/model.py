"""An Event Model: slices and their elements."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from slicedrift.core.elements import Element
from slicedrift.core.errors import BrokenFile
from slicedrift.core.names import NameIndex, name_key
from slicedrift.core.spelling import Speller
from slicedrift.core.steps import Kind, Spec, Storyline

CODE_SLICE = "code-slice.json"
DEFAULT_CONTEXT = "General"
BUILT = ("done", "review")
"""The keys of the statuses in which a slice should have tests."""


class State(Enum):
    DESIGNED = "designed"
    STUB = "stub"
    BROKEN = "broken"
    UNDESIGNED = "undesigned"


class Slice:
    """One part of the model. Its specs are read only when it is judged."""

    def __init__(self, id: str, title: str, context: str, folder: str, state: State) -> None:
        self.id = id
        self.title = title
        self.context = context
        self.folder = folder
        """Where its `code-slice.json` belongs."""
        self.state = state
        self.file: str | None = None
        """The file that its design is read from."""
        self.titles: tuple[str, ...] = (title,)
        self.status = ""
        self.position: int | None = None
        """Its place in the index, if it has one."""
        self.elements: tuple[Element, ...] = ()
        self.dependencies: tuple[Element, ...] = ()
        self.copies: tuple[str, ...] = ()
        """Other `slice.json` files with its id."""

    @property
    def code_slice(self) -> str:
        return f"{self.folder}/{CODE_SLICE}" if self.folder else CODE_SLICE

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(name_key, self.titles))

    def own(self, kind: Kind) -> list[Element]:
        return [element for element in self.elements if element.kind is kind]

    def __repr__(self) -> str:
        return f"Slice({self.title!r}, {self.folder!r})"


class Behaviour(NamedTuple):
    specs: tuple[Spec, ...] = ()
    storylines: tuple[Storyline, ...] = ()


class Pointer(NamedTuple):
    """What a `.slice.json` beside the code says."""

    id: str | None
    title: str | None
    context: str | None


class Model:
    def __init__(
        self,
        slices: Iterable[Slice],
        pointers: dict[str, Pointer],
        broken: dict[str, BrokenFile],
        tree: str,
        read_behaviour: Callable[[Slice], Behaviour],
    ) -> None:
        self.slices = list(slices)
        self.pointers = pointers
        """By folder."""
        self.broken = broken
        """By path."""
        self.tree = tree
        """The folder that takes slices which have no design yet."""
        self._read_behaviour = read_behaviour
        self._behaviours: dict[Slice, Behaviour] = {}
        self.elements: NameIndex[tuple[Element, Slice]] = NameIndex()
        self.dependencies: NameIndex[tuple[Element, Slice]] = NameIndex()
        self.elements_by_id: dict[str | None, Element] = {}
        for slice_ in self.slices:
            for element in slice_.elements:
                self.elements.add(element.title, (element, slice_))
                self.elements_by_id.setdefault(element.id, element)
        for slice_ in self.slices:
            for element in slice_.dependencies:
                self.dependencies.add(element.title, (element, slice_))
                if element.title:
                    self.elements_by_id.setdefault(element.id, element)
        self.elements_by_id.pop(None, None)
        self.has_unread_elements = any(slice_.state is State.BROKEN for slice_ in self.slices)
        self._spellers: dict[Kind, Speller] = {}

    @property
    def has_designs(self) -> bool:
        return any(slice_.file for slice_ in self.slices)

    def nearest_title(self, kind: Kind, name: str) -> str | None:
        """The element that a name may be a misspelling of."""
        if kind not in self._spellers:
            elements = (e for slice_ in self.slices for e in slice_.elements + slice_.dependencies if e.kind is kind)
            self._spellers[kind] = Speller(element.title for element in elements)
        return self._spellers[kind].nearest(name)

    def behaviour(self, slice_: Slice) -> Behaviour:
        """The slice's specs and storylines. A fault in them marks the slice as broken."""
        if slice_.state is not State.DESIGNED:
            return Behaviour()
        if slice_ not in self._behaviours:
            try:
                self._behaviours[slice_] = self._read_behaviour(slice_)
            except BrokenFile as error:
                slice_.state = State.BROKEN
                self.broken[slice_.file or slice_.folder] = error
                return Behaviour()
        return self._behaviours[slice_]

    def read_all(self) -> None:
        if len(self._behaviours) < len(self.slices):
            for slice_ in self.slices:
                self._behaviours[slice_] = self.behaviour(slice_)

    def is_whole(self) -> bool:
        """Whether every design file can be read. This reads them all, so ask only when it matters."""
        self.read_all()
        return not self.broken
