"""What became of an earlier event type: which of today's stands for it, or why none can be seen."""

from functools import cached_property

from slicedrift.core.declarations import ANY_NAME, DeclaredType
from slicedrift.core.steps import UNRESOLVED
from slicedrift.history.breaking.event_types import EventTypes
from slicedrift.history.breaking.shape_changes import shape_changes


class Successors:
    """Follows event types from one moment to the next."""

    def __init__(self, then: EventTypes, now: EventTypes) -> None:
        self._then = then
        self._now = now

    def of(self, old: DeclaredType) -> DeclaredType | None:
        """Several types may have one stored name: versions of an event, or events of several contexts."""
        same = [one for one in self._now.messages.get(old.name, ()) if not self._is_anothers(one, old)]
        if len(same) == 1:
            return same[0]

        def distance(new: DeclaredType) -> tuple[bool, bool, int]:
            return new.type_name != old.type_name, new.file != old.file, len(list(shape_changes(old.shape, new.shape)))

        return min(same, key=distance, default=None)

    def _is_anothers(self, new: DeclaredType, old: DeclaredType) -> bool:
        """Whether it was in another file already, as a client's copy or another context's event is."""
        earlier = self._then.messages[old.name]
        return new.file != old.file and any(one.file == new.file and one.type_name == new.type_name for one in earlier)

    def renamed(self, old: DeclaredType) -> DeclaredType | None:
        alike = (one for one in self._added if one.file == old.file and one.shape == old.shape)
        of_its_type_name = (one for one in self._added if old.type_name and one.type_name == old.type_name)
        return next(of_its_type_name, next(alike, None))

    def renamed_with_its_file(self, old: DeclaredType) -> DeclaredType | None:
        """Where its file is gone: the only event of its shape in a new file. That is enough for a hint, and no more."""
        if old.file in self._now.files:
            return None
        alike = [one for one in self._added if one.file not in self._then.files and one.shape == old.shape]
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _added(self) -> list[DeclaredType]:
        return [one for name, same in self._now.messages.items() if name not in self._then.messages for one in same]

    def remaining_copy(self, old: DeclaredType) -> DeclaredType | None:
        """One that may have taken its place. It has not if the event is renamed, or is no longer used."""
        if self.renamed(old) or (old.name in self._then.users and old.name not in self._now.users):
            return None
        return next((one for one in self._now.messages.get(old.name, ()) if one.shape == old.shape), None)

    def hiding_place(self, old: DeclaredType) -> str | None:
        """A file that now leaves the event to a package, or to a type that cannot be followed."""
        for path, file in self._now.files.items():
            names = {old.name, old.type_name, ANY_NAME} if path == old.file else {old.name, old.type_name}
            if (names & file.unseen_names) - self._then.unseen_names_in(path):
                return path
        untyped_before = {one.file for one in self._then.users.get(old.name, ()) if UNRESOLVED in one.types_from}
        untyped = (one.file for one in self._now.users.get(old.name, ()) if UNRESOLVED in one.types_from)
        return next((path for path in untyped if path not in untyped_before), None)
