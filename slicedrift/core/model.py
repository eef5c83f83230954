"""An Event Model: slices and their elements."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cache
from typing import NamedTuple

from slicedrift.core.elements import Element, Processor
from slicedrift.core.errors import BrokenFile
from slicedrift.core.names import NameIndex, name_key
from slicedrift.core.paths import join
from slicedrift.core.spelling import Speller
from slicedrift.core.steps import Kind, Spec, Storyline

CODE_SLICE = "code-slice.json"
DEFAULT_CONTEXT = "General"
BUILT = ("done", "review")
"""The keys of the statuses in which a slice should have tests and source."""


class State(Enum):
    """How much of a design a slice has."""

    DESIGNED = "designed"
    STUB = "stub"
    BROKEN = "broken"
    UNDESIGNED = "undesigned"


class Slice(NamedTuple):
    """One part of the model, without its specs. `Model.behaviour` has those."""

    id: str
    titles: tuple[str, ...]
    """That of its design first, then those of its copies and index entries."""
    context: str
    folder: str
    """Where its `code-slice.json` belongs."""
    state: State
    file: str | None = None
    """The file that its design is read from."""
    status: str = ""
    is_indexed: bool = False
    elements: tuple[Element, ...] = ()
    dependencies: tuple[Element, ...] = ()
    copies: tuple[str, ...] = ()
    """Other `slice.json` files with its id."""
    processors: tuple[Processor, ...] = ()
    is_asked_for: bool = False
    """`--slice` names it. That asks whether it is done, so it is judged as a built slice."""

    def __hash__(self) -> int:
        return hash(self.id)  # elements hold dicts, which have no hash

    @property
    def title(self) -> str:
        return self.titles[0]

    @property
    def code_slice(self) -> str:
        return join(self.folder, CODE_SLICE)

    @property
    def keys(self) -> tuple[str, ...]:
        """The name keys of its titles."""
        return tuple(map(name_key, self.titles))

    @property
    def is_built(self) -> bool:
        return self.is_asked_for or name_key(self.status) in BUILT

    def own(self, kind: Kind) -> list[Element]:
        return [element for element in self.elements if element.kind is kind]


class Behaviour(NamedTuple):
    """The specs and storylines of one slice."""

    specs: tuple[Spec, ...] = ()
    storylines: tuple[Storyline, ...] = ()
    broken: BrokenFile | None = None
    """Why they cannot be read. The slice is not judged then."""


class Pointer(NamedTuple):
    """What a `.slice.json` beside the code says."""

    id: str | None
    title: str | None
    context: str | None


class Model:
    """A project's slices, with indexes of their elements. It never changes, but reads specs only when asked."""

    def __init__(
        self,
        slices: Iterable[Slice],
        positions: dict[str, int],
        pointers: dict[str, Pointer],
        broken: dict[str, BrokenFile],
        tree: str,
        read_behaviour: Callable[[Slice], Behaviour],
        aliases: Mapping[str, str],
    ) -> None:
        """`aliases` are names in the code, each with the title or id of its element."""
        self.slices = list(slices)
        self._positions = positions
        self.pointers = pointers
        """By folder."""
        self.broken = broken
        """By path: the files of which not even the names and elements can be read."""
        self.tree = tree
        """The folder that takes slices which have no design yet."""
        self.elements = NameIndex((one.title, (one, slice_)) for slice_ in self.slices for one in slice_.elements)
        self.dependencies = NameIndex(
            (one.title, (one, slice_)) for slice_ in self.slices for one in slice_.dependencies
        )
        self.elements_by_id = _elements_by_id(self.slices)
        self.aliases = aliases
        self.aliased_titles = self._add_aliases()
        """By alias, for those that name an element."""
        self.has_unread_elements = any(slice_.state is State.BROKEN for slice_ in self.slices)
        self._read_behaviour = cache(read_behaviour)
        self._spellers: dict[Kind, Speller] = {}

    def _add_aliases(self) -> dict[str, str]:
        by_id = self.elements_by_id
        titles = {alias: by_id[target].title if target in by_id else target for alias, target in self.aliases.items()}
        additions = [
            (index, alias, found)
            for alias, title in titles.items()
            for index in (self.elements, self.dependencies)
            for found in index.exact(title)
        ]
        for index, alias, found in additions:
            index.add(alias, found)
        return {alias: element.title for _, alias, (element, _) in additions}

    def aliases_of(self, title: str) -> list[str]:
        """What the code calls an element, where that is not its title."""
        return [alias for alias, aliased in self.aliased_titles.items() if name_key(aliased) == name_key(title)]

    @property
    def has_designs(self) -> bool:
        return any(slice_.file for slice_ in self.slices)

    def order_of(self, slice_: Slice) -> tuple[int, str]:
        """A key that sorts slices as the index lists them, and the rest after those by folder."""
        if slice_.is_indexed:
            return self._positions[slice_.id], slice_.folder
        return len(self._positions), slice_.folder

    def nearest_title(self, kind: Kind, name: str) -> str | None:
        """The element that a name may be a misspelling of."""
        if kind not in self._spellers:
            elements = [element for slice_ in self.slices for element in slice_.elements + slice_.dependencies]
            self._spellers[kind] = Speller(element.title for element in elements if element.kind is kind)
        return self._spellers[kind].nearest(name)

    def behaviour(self, slice_: Slice) -> Behaviour:
        if slice_.state is not State.DESIGNED:
            return Behaviour()
        return self._read_behaviour(slice_)

    def broken_with_specs_of(self, slices: Iterable[Slice]) -> dict[str, BrokenFile]:
        """`broken`, and the designs among these slices whose specs cannot be read."""
        broken = dict(self.broken)
        for slice_ in slices:
            if error := self.behaviour(slice_).broken:
                broken[slice_.file or slice_.folder] = error
        return broken


def _elements_by_id(slices: list[Slice]) -> dict[str | None, Element]:
    """An element beats a dependency that only refers to it."""
    elements = [element for slice_ in slices for element in slice_.elements]
    references = [element for slice_ in slices for element in slice_.dependencies if element.title]
    return {element.id: element for element in reversed(elements + references) if element.id is not None}
