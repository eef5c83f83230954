"""Which slice a scenario belongs to."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from slicedrift.core.files import base_name, parent
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import NameIndex, name_key
from slicedrift.core.steps import Kind, Scenario, Style
from slicedrift.core.test_paths import tested_name
from slicedrift.project.inventory import WHOLE_EXPORT

_TEST_FOLDERS = frozenset({"__tests__", "__test__", "__specs__", "test", "tests", "spec", "specs"})


class Placement(NamedTuple):
    slices: tuple[Slice, ...]
    """None, one, or several that fit equally well."""
    reason: str
    firm: bool = True
    """False where a readable command could have sent the scenario elsewhere."""


class Doubtful(Placement):
    """The slice that owns the command would win, and that may be one whose design cannot be read."""


NOWHERE = Placement((), "no slice has its name, or owns its command or read model", firm=False)


def home_folders(path: str) -> list[str]:
    """The file's folder. One called `__tests__` or the like speaks for the folder around it, too."""
    folder = parent(path)
    return [folder, parent(folder)] if base_name(folder) in _TEST_FOLDERS else [folder]


class Placer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._by_id = {slice_.id: slice_ for slice_ in model.slices}
        self._by_title = NameIndex((title, slice_) for slice_ in model.slices for title in slice_.titles)
        self._by_folder = {parent(copy): slice_ for slice_ in model.slices for copy in slice_.copies}
        self._by_folder |= {slice_.folder: slice_ for slice_ in model.slices if slice_.file}
        self._by_folder_name: NameIndex[Slice] | None = None
        self._by_spec_id: dict[str, list[Slice]] | None = None
        self._by_path = cache(self._named_by_path)

    def place(self, scenario: Scenario) -> Placement:
        placement = self._first_match(scenario)
        if len(placement.slices) > 1:
            return placement._replace(slices=self.narrow(placement.slices, scenario.file, self._owners(scenario)))
        return placement

    def pinned(self, pin: str) -> tuple[Slice, ...]:
        return (self._by_id[pin],) if pin in self._by_id else _distinct(self._by_title.find(pin))

    def by_path(self, path: str) -> Placement:
        """Where the file's name and folder send its scenarios. If that is firm, only a pin sends one elsewhere."""
        return self._by_path(path)

    def stale_pointer(self, path: str) -> str | None:
        folders = (folder for folder in home_folders(path) if folder in self._model.pointers)
        return next((folder for folder in folders if not self._pointed_at(folder)), None)

    def _first_match(self, scenario: Scenario) -> Placement:
        if scenario.slice_pin and (slices := self.pinned(scenario.slice_pin)):
            return Placement(slices, f"its comment says `@slice {scenario.slice_pin}`")
        named = self._by_path(scenario.file)
        if scenario.spec_pin and (slices := self._with_spec(scenario.spec_pin, named.slices)):
            return Placement(slices, f"its comment says `@spec {scenario.spec_pin}`, which is a spec of that slice")
        for title in () if named.slices else reversed(scenario.suites):
            if (named := self._loosely_named(title, f"its suite is called '{title}'")).slices:
                break
        if named.firm:
            return named
        if owners := self._owners(scenario):
            return Placement(owners, f"the slice owns the command {scenario.when[0].name}")
        if named.slices:
            kind = Doubtful if scenario.when and self._model.has_unread_elements else Placement
            return kind(named.slices, named.reason, firm=scenario.style is Style.VIEW or bool(scenario.when))
        if scenario.projection and (owners := self._owning(scenario.projection, Kind.READMODEL)):
            return Placement(owners, f"the slice owns the read model that {scenario.projection} is named after")
        return self._last_resort(scenario)

    def _with_spec(self, spec_id: str, likely: tuple[Slice, ...]) -> tuple[Slice, ...]:
        """The slices that have a spec with this id. The likely ones are asked first, as the rest must all be read."""
        found = [s for s in likely if any(spec.id == spec_id for spec in self._model.behaviour(s).specs)]
        if found:
            return tuple(found)
        if self._by_spec_id is None:
            model = self._model
            self._by_spec_id = grouped(model.slices, lambda s: {spec.id for spec in model.behaviour(s).specs})
        found = self._by_spec_id.get(spec_id, [])
        return tuple(found) if len(found) == 1 else ()

    def by_folder(self, folder: str) -> tuple[Slice, ...]:
        """The slices that a folder names, whether or not it holds a test."""
        named = self._pointed_at(folder) or _distinct(self._by_title.find(base_name(folder)))
        return self.may_take(named, f"{folder}/")

    def _named_by_path(self, path: str) -> Placement:
        folders = home_folders(path)
        for folder in folders:
            if slices := self._pointed_at(folder):
                return Placement(slices, "the .slice.json in its folder points there")
            if folder in self._by_folder:
                return Placement((self._by_folder[folder],), "the slice.json is in its folder")
        if slices := _distinct(self._by_title.find(tested_name(path))):
            return Placement(slices, f"its file is called {tested_name(path)}")
        names = (
            self._loosely_named(base_name(folder), f"its folder is called {base_name(folder)}") for folder in folders
        )
        return next((named for named in names if named.slices), NOWHERE)

    def _loosely_named(self, name: str, reason: str) -> Placement:
        slices = _distinct(self._by_title.find(name))
        return Placement(slices, reason, all(slice_.own(Kind.COMMAND) for slice_ in slices)) if slices else NOWHERE

    def _last_resort(self, scenario: Scenario) -> Placement:
        """A slice is also known by its projection's name and by its folder, which a new slice must not take over."""
        if scenario.projection and (slices := _distinct(self._by_title.find(scenario.projection))):
            return Placement(slices, f"its projection is called {scenario.projection}")
        if self._by_folder_name is None:
            self._by_folder_name = NameIndex((base_name(folder), slice_) for folder, slice_ in self._by_folder.items())
        for name in (tested_name(scenario.file), *map(base_name, home_folders(scenario.file))):
            if slices := _distinct(self._by_folder_name.exact(name)):
                return Placement(slices, f"the slice's folder is called {name}", firm=bool(scenario.when))
        return NOWHERE

    def _pointed_at(self, folder: str) -> tuple[Slice, ...]:
        pointer = self._model.pointers.get(folder)
        if pointer is None:
            return ()
        if pointer.id in self._by_id:
            return (self._by_id[pointer.id],)
        slices = _distinct(self._by_title.find(pointer.title or ""))
        return _prefer(slices, lambda slice_: name_key(slice_.context) == name_key(pointer.context or ""))

    def _owners(self, scenario: Scenario) -> tuple[Slice, ...]:
        return self._owning(scenario.when[0].name, Kind.COMMAND) if scenario.when else ()

    def _owning(self, name: str, kind: Kind) -> tuple[Slice, ...]:
        for found in (self._model.elements.exact(name), self._model.elements.related(name)):
            if owners := _distinct(slice_ for element, slice_ in found if element.kind is kind):
                return owners
        return ()

    def may_take(self, slices: tuple[Slice, ...], path: str) -> tuple[Slice, ...]:
        """Those that remain when nothing is known of the file's commands."""
        folders = {name_key(folder) for folder in path.split("/")[:-1]} - {""}
        return _prefer(slices, lambda slice_: name_key(slice_.context) in folders)

    def narrow(self, slices: tuple[Slice, ...], path: str, owners: tuple[Slice, ...] = ()) -> tuple[Slice, ...]:
        if len(slices) < 2:
            return slices
        slices = _prefer(self.may_take(slices, path), owners.__contains__)
        slices = _prefer(slices, lambda slice_: slice_.file is not None)  # the disk is the truth
        slices = _prefer(slices, lambda slice_: slice_.position is not None)
        return _prefer(slices, lambda slice_: base_name(slice_.file or "") != WHOLE_EXPORT)  # which may be old


def _distinct(slices: Iterable[Slice]) -> tuple[Slice, ...]:
    return tuple(dict.fromkeys(slices))


def _prefer(slices: tuple[Slice, ...], is_better: Callable[[Slice], bool]) -> tuple[Slice, ...]:
    return tuple(filter(is_better, slices)) or slices
