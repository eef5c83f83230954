"""Reading only the test files that bear on the slices that were asked for."""

import re
from collections.abc import Callable, Iterable

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, parent
from slicedrift.core.model import Model, Slice
from slicedrift.core.steps import TestFile
from slicedrift.core.text import to_utf8
from slicedrift.drift.assignment import Assignment
from slicedrift.project.roots import Project

_SPEC_PIN = re.compile(rb"@spec\b.*")


class Selection:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.is_whole = project.is_wholly_selected
        self._paths = frozenset(project.selected)
        self._folders = tuple(f"{path}/" for path in project.selected)
        self.slices: set[Slice] = set()
        self._spec_ids: set[str] = set()
        self.implied_ids: set[str] = set()
        """The undesigned slices that the chosen files would belong to."""

    def has(self, path: str | None) -> bool:
        return self.is_whole or (path is not None and (path in self._paths or path.startswith(self._folders)))

    def read(self, model: Model, assignment: Assignment, read: Callable[[list[str]], Iterable[TestFile]]) -> None:
        tests = self._project.inventory.tests
        chosen = [path for path in tests if self.has(path)]
        assignment.add(read(chosen))
        homes = {parent(path) for path in self._project.inventory.designs if self.has(path)}
        self.slices = {s for s in model.slices if s.folder in homes or any(map(self.has, (s.folder, *s.copies)))}
        self.slices.update(*assignment.by_file.values())
        folders = (path for path in self._paths if path not in chosen and parent(path) not in homes)
        self.slices.update(*map(assignment.placer.by_folder, folders))
        self._spec_ids = {spec.id for slice_ in self.slices for spec in model.behaviour(slice_).specs}
        self.implied_ids = {
            assignment.undesigned.id_for(path) for path in chosen if not assignment.placer.by_path(path).firm
        }
        others = [path for path in tests if path not in assignment.by_file and self._may_belong(assignment, path)]
        assignment.add(read(others))

    def _may_belong(self, assignment: Assignment, path: str) -> bool:
        named = assignment.placer.by_path(path)
        if not named.firm or not self.slices.isdisjoint(named.slices):
            return True
        try:
            source = to_utf8(self._project.files.read(path, MAX_SOURCE_BYTES))
        except BrokenFile:
            return False  # its name places it, so it blocks only that slice
        pins = _SPEC_PIN.findall(source) if b"@spec" in source else ()
        return b"@slice" in source or any(id_.encode(errors="replace") in pin for pin in pins for id_ in self._spec_ids)
