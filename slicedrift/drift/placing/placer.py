"""Which slice a scenario belongs to."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import NameIndex, name_key
from slicedrift.core.paths import base_name, parent
from slicedrift.core.steps import Kind, Scenario, Style
from slicedrift.frontends.registry import tested_name
from slicedrift.project.inventory import WHOLE_EXPORT

_TEST_FOLDERS = frozenset({"__tests__", "__test__", "__specs__", "test", "tests", "spec", "specs"})


class Placement(NamedTuple):
    """The slice that a test belongs to, and why."""

    slices: tuple[Slice, ...]
    """None, one, or several that fit equally well."""
    reason: str
    is_final: bool = True
    """False where the test's command, if it could be read, might place it elsewhere."""
    is_doubtful: bool = False
    """The slice that owns the command would win, and that may be one whose design cannot be read."""


NOWHERE = Placement((), "no slice has its name, or owns its command or read model", is_final=False)


def home_folders(path: str) -> list[str]:
    """The file's folder. One called `__tests__` or the like speaks for the folder around it, too."""
    folder = parent(path)
    if base_name(folder) in _TEST_FOLDERS:
        return [folder, parent(folder)]
    return [folder]


class Placer:
    """Finds the slice of a test: by its pins, then by the names of its file, folder and suites, then by its steps."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._by_id = {slice_.id: slice_ for slice_ in model.slices}
        self._by_title = NameIndex((title, slice_) for slice_ in model.slices for title in slice_.titles)
        self._by_folder = {parent(copy): slice_ for slice_ in model.slices for copy in slice_.copies}
        self._by_folder |= {slice_.folder: slice_ for slice_ in model.slices if slice_.file}
        self._by_path: dict[str, Placement] = {}

    @cached_property
    def _by_folder_name(self) -> NameIndex[Slice]:
        return NameIndex((base_name(folder), slice_) for folder, slice_ in self._by_folder.items())

    @cached_property
    def _by_spec_id(self) -> dict[str, list[Slice]]:
        """This reads the specs of every slice."""
        return grouped(self.model.slices, self._spec_ids)

    def _spec_ids(self, slice_: Slice) -> set[str]:
        return {spec.id for spec in self.model.behaviour(slice_).specs}

    def place(self, scenario: Scenario) -> Placement:
        placement = self._first_match(scenario)
        if len(placement.slices) > 1:
            return placement._replace(slices=self.narrow(placement.slices, scenario.file, self._owners(scenario)))
        return placement

    def pinned(self, pin: str) -> tuple[Slice, ...]:
        """The slices that `@slice` with this id or title names."""
        if pin in self._by_id:
            return (self._by_id[pin],)
        return self._titled(pin)

    def by_path(self, path: str) -> Placement:
        """Where the file's name and folder send its scenarios. If that is final, only a pin sends one elsewhere."""
        if path not in self._by_path:
            self._by_path[path] = self._named_by_path(path)
        return self._by_path[path]

    def stale_pointer(self, path: str) -> str | None:
        """The folder of a `.slice.json` that speaks for this file, and names no slice."""
        folders = (folder for folder in home_folders(path) if folder in self.model.pointers)
        return next((folder for folder in folders if not self._pointed_at(folder)), None)

    def _first_match(self, scenario: Scenario) -> Placement:
        if scenario.slice_pin and (slices := self.pinned(scenario.slice_pin)):
            return Placement(slices, f"its comment says `@slice {scenario.slice_pin}`")
        named = self.by_path(scenario.file)
        if scenario.spec_pin and (slices := self._with_spec(scenario.spec_pin, named.slices)):
            return Placement(slices, f"its comment says `@spec {scenario.spec_pin}`, which is a spec of that slice")
        if scenario.is_pinned_by_link and scenario.spec_pin in self._by_id:
            return Placement((self._by_id[scenario.spec_pin],), "its comment links to that slice on the board")
        if not named.slices:
            named = self._by_suite(scenario)
        if named.is_final:
            return named
        return self._by_steps(scenario, named)

    def _by_suite(self, scenario: Scenario) -> Placement:
        for title in reversed(scenario.suites):
            named = self._loosely_named(title, f"its suite is called '{title}'")
            if named.slices:
                return named
        return NOWHERE

    def _by_steps(self, scenario: Scenario, named: Placement) -> Placement:
        """`named` is what a folder or a suite names: no slice, or one that owns no command."""
        if owners := self._owners(scenario):
            return Placement(owners, f"the slice owns the command {scenario.when[0].name}")
        if named.slices:
            has_command = bool(scenario.when)
            return named._replace(
                is_final=has_command or scenario.style is Style.VIEW,
                is_doubtful=has_command and self.model.has_unread_elements,
            )
        if scenario.projection and (owners := self._owning(scenario.projection, Kind.READMODEL)):
            return Placement(owners, f"the slice owns the read model that {scenario.projection} is named after")
        return self._last_resort(scenario)

    def _with_spec(self, spec_id: str, likely: tuple[Slice, ...]) -> tuple[Slice, ...]:
        """The slices that have a spec with this id. The likely ones are asked first, as the rest must all be read."""
        if found := [slice_ for slice_ in likely if spec_id in self._spec_ids(slice_)]:
            return tuple(found)
        found = self._by_spec_id.get(spec_id, [])
        return tuple(found) if len(found) == 1 else ()

    def _titled(self, name: str) -> tuple[Slice, ...]:
        return _distinct(self._by_title.find(name))

    def by_folder(self, folder: str) -> tuple[Slice, ...]:
        """The slices that a folder names, whether or not it holds a test."""
        named = self._pointed_at(folder) or self._titled(base_name(folder))
        return self.in_context_on_path(named, f"{folder}/")

    def _named_by_path(self, path: str) -> Placement:
        folders = home_folders(path)
        for folder in folders:
            if slices := self._pointed_at(folder):
                return Placement(slices, "the .slice.json in its folder points there")
            if folder in self._by_folder:
                return Placement((self._by_folder[folder],), "the slice.json is in its folder")
        if slices := self._titled(tested_name(path)):
            return Placement(slices, f"its file is called {tested_name(path)}")
        for name in map(base_name, folders):
            named = self._loosely_named(name, f"its folder is called {name}")
            if named.slices:
                return named
        return NOWHERE

    def _loosely_named(self, name: str, reason: str) -> Placement:
        """By a folder or a suite. Where that slice owns no command, the one that owns the test's command wins."""
        slices = self._titled(name)
        if not slices:
            return NOWHERE
        return Placement(slices, reason, is_final=all(slice_.own(Kind.COMMAND) for slice_ in slices))

    def _last_resort(self, scenario: Scenario) -> Placement:
        """A slice is also known by its projection's name and by its folder, which a new slice must not take over."""
        if scenario.projection and (slices := self._titled(scenario.projection)):
            return Placement(slices, f"its projection is called {scenario.projection}")
        for name in (tested_name(scenario.file), *map(base_name, home_folders(scenario.file))):
            if slices := _distinct(self._by_folder_name.exact(name)):
                return Placement(slices, f"the slice's folder is called {name}", is_final=bool(scenario.when))
        return NOWHERE

    def _pointed_at(self, folder: str) -> tuple[Slice, ...]:
        pointer = self.model.pointers.get(folder)
        if pointer is None:
            return ()
        if pointer.id in self._by_id:
            return (self._by_id[pointer.id],)
        slices = self._titled(pointer.title or "")
        return _prefer(slices, lambda slice_: name_key(slice_.context) == name_key(pointer.context or ""))

    def _owners(self, scenario: Scenario) -> tuple[Slice, ...]:
        return self._owning(scenario.when[0].name, Kind.COMMAND) if scenario.when else ()

    def _owning(self, name: str, kind: Kind) -> tuple[Slice, ...]:
        for found in (self.model.elements.exact(name), self.model.elements.related(name)):
            if owners := _distinct(slice_ for element, slice_ in found if element.kind is kind):
                return owners
        return ()

    def in_context_on_path(self, slices: tuple[Slice, ...], path: str) -> tuple[Slice, ...]:
        """Of several slices with one name, those whose context is a folder on the path. All, if there is none."""
        folders = {name_key(folder) for folder in path.split("/")[:-1]} - {""}
        return _prefer(slices, lambda slice_: name_key(slice_.context) in folders)

    def narrow(self, slices: tuple[Slice, ...], path: str, owners: tuple[Slice, ...] = ()) -> tuple[Slice, ...]:
        """The best of several slices that fit a test. `owners` are the slices that own its command."""
        if len(slices) < 2:
            return slices
        slices = _prefer(self.in_context_on_path(slices, path), owners.__contains__)
        slices = _prefer(slices, lambda slice_: slice_.file is not None)  # the disk is the truth
        slices = _prefer(slices, lambda slice_: slice_.is_indexed)
        slices = _prefer(slices, lambda slice_: base_name(slice_.file or "") != WHOLE_EXPORT)  # which may be old
        # The kits save two slices of one title and context in one folder. The other is then only in the index.
        has_one_context = len({name_key(slice_.context) for slice_ in slices}) == 1
        return _prefer(slices, lambda slice_: has_one_context and parent(slice_.file or "") == slice_.folder)


def _distinct(slices: Iterable[Slice]) -> tuple[Slice, ...]:
    return tuple(dict.fromkeys(slices))


def _prefer(slices: tuple[Slice, ...], is_better: Callable[[Slice], bool]) -> tuple[Slice, ...]:
    return tuple(filter(is_better, slices)) or slices
