"""Which slices the paths of a run select, and which test files have to be read for them."""

import re
from collections.abc import Set
from typing import NamedTuple

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.model import Slice
from slicedrift.core.paths import parent
from slicedrift.drift.placing.implied_slices import ImpliedSlices
from slicedrift.drift.placing.placed_files import PlacedFile
from slicedrift.drift.placing.placer import Placer
from slicedrift.project.opening import Project

_SPEC_PIN = re.compile(rb"@spec\b.*")


class Selection(NamedTuple):
    """The slices that a run judges."""

    slices: Set[Slice]
    """Those of the model."""
    implied_ids: Set[str] = frozenset()
    """For a run on some paths: the undesigned slices that its test files would belong to."""


def selected_tests(project: Project) -> list[str]:
    return [path for path in project.inventory.tests if project.selects(path)]


def select_slices(project: Project, placer: Placer, selected_files: list[PlacedFile]) -> Selection:
    if project.is_wholly_selected:
        return Selection(set(placer.model.slices))
    test_paths = {file.path for file in selected_files}
    slices = _named_by_paths(project, placer, test_paths).union(*(file.slices for file in selected_files))
    implied = ImpliedSlices(placer.model, project.settings.context_hints)
    return Selection(slices, {implied.id_for(path) for path in test_paths if not placer.by_path(path).is_final})


def _named_by_paths(project: Project, placer: Placer, test_paths: set[str]) -> set[Slice]:
    """The slices whose design is among the selected paths, and those that a selected folder is named after."""
    design_folders = {parent(path) for path in project.inventory.designs if project.selects(path)}
    slices = {
        slice_
        for slice_ in placer.model.slices
        if slice_.folder in design_folders or any(map(project.selects, (slice_.folder, *slice_.copies)))
    }
    slices.update(slice_ for slice_ in placer.model.slices if slice_.is_asked_for)
    for path in project.selected:
        if path not in test_paths and parent(path) not in design_folders:
            slices.update(placer.by_folder(path))
    return slices


def other_tests_of(selection: Selection, project: Project, placer: Placer) -> list[str]:
    """The test files that were not selected, and may hold tests of the selected slices all the same."""
    others = [path for path in project.inventory.tests if not project.selects(path)]
    if not others:
        return []
    specs = [spec for slice_ in selection.slices for spec in placer.model.behaviour(slice_).specs]
    spec_ids = {spec.id.encode(errors="replace") for spec in specs}

    def may_belong(path: str) -> bool:
        named = placer.by_path(path)
        if not named.is_final or not selection.slices.isdisjoint(named.slices):
            return True
        return _has_pin(project.files, path, spec_ids)

    return list(filter(may_belong, others))


def _has_pin(files: Files, path: str, spec_ids: set[bytes]) -> bool:
    """Whether a comment may send one of the file's tests to any slice, or to one of these specs."""
    try:
        source = to_utf8(files.read(path, MAX_SOURCE_BYTES))
    except BrokenFile:
        return False  # its name places it, so it blocks only that slice
    if b"@slice" in source or b"moveToWidget=" in source:
        return True
    return any(spec_id in pin for pin in _SPEC_PIN.findall(source) for spec_id in spec_ids)
