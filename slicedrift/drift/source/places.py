"""Which slice, and which context, a source file belongs to by its path."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from slicedrift.core.model import Slice
from slicedrift.core.names import name_key
from slicedrift.core.paths import base_name, folders_above
from slicedrift.drift.placing.placer import Placer

T = TypeVar("T")


class SourcePlaces:
    """Places source files as tests are placed, and by the folders further up too."""

    def __init__(self, placer: Placer) -> None:
        self._placer = placer
        self._contexts = {name_key(slice_.context) for slice_ in placer.model.slices} - {""}
        self._slices: dict[str, tuple[Slice, ...]] = {}
        self._slices_by_folder: dict[str, tuple[Slice, ...]] = {}

    def slices_of(self, path: str) -> tuple[Slice, ...]:
        """None, one, or several that have one name."""
        if path not in self._slices:
            named = self._placer.by_path(path).slices or self._by_outer_folder(path)
            self._slices[path] = self._placer.narrow(named, path)
        return self._slices[path]

    def slice_of(self, path: str) -> Slice | None:
        """Only where that is certain."""
        slices = self.slices_of(path)
        if len(slices) == 1 and not self.is_of_another_context(path, slices[0]):
            return slices[0]
        return None

    def _by_outer_folder(self, path: str) -> tuple[Slice, ...]:
        for folder in folders_above(path):
            if name_key(base_name(folder)) in self._contexts:
                break  # it holds all the context's slices, even if one of them has its name
            if folder not in self._slices_by_folder:
                self._slices_by_folder[folder] = self._placer.by_folder(folder)
            if slices := self._slices_by_folder[folder]:
                return slices
        return ()

    def contexts_on(self, path: str) -> set[str]:
        """The keys of the model's contexts that are folders on the path."""
        return self._contexts.intersection(map(name_key, path.split("/")[:-1]))

    def is_of_another_context(self, path: str, slice_: Slice) -> bool:
        if len(self._contexts) < 2:
            return False
        contexts = self.contexts_on(path)
        return bool(contexts) and name_key(slice_.context) not in contexts

    def nearest(self, candidates: Sequence[T], path_of: Callable[[T], str], slice_: Slice) -> list[T]:
        """Of several with one name: those in the slice's folder, else in its context's, else in no other context's."""
        if len(candidates) < 2:
            return list(candidates)

        def nearness(candidate: T) -> tuple[bool, ...]:
            path = path_of(candidate)
            is_elsewhere = self.is_of_another_context(path, slice_)
            return not is_elsewhere, slice_ in self.slices_of(path), bool(self.contexts_on(path))

        best = max(map(nearness, candidates))
        return [candidate for candidate in candidates if nearness(candidate) == best]
