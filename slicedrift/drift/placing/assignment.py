"""The slices that a run judges, each with its tests: those of the model, and those that only tests imply."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice, State
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.placing.implied_slices import ImpliedSlices
from slicedrift.drift.placing.placed_files import PlacedTest
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.placing.selection import Selection
from slicedrift.drift.placing.sorted_tests import SortedTests
from slicedrift.drift.placing.unsupported import unsupported_tests
from slicedrift.project.opening import Project


class SliceTests(NamedTuple):
    """One slice with its tests. Apart from the model, this is all that its verdict depends on."""

    slice: Slice
    tests: Sequence[PlacedTest] = ()
    is_blocked: bool = False
    """Some of its tests may be in a file that could not be read or placed, so it is not judged."""
    has_unsupported_tests: bool = False


class Assignment(NamedTuple):
    """What there is to judge, and the tests that are left over."""

    slices: list[SliceTests]
    unplaced_tests: list[PlacedTest]
    """They fit no slice or several, or their slice waits for a broken design."""
    implied_code_slices: set[str]
    """The paths that undesigned slices write to, whether or not they are selected."""
    has_undesigned_slice: bool
    """Whether a selected slice has no design. Any broken design then concerns the run: it may be that slice's."""


def assign_tests(
    project: Project,
    placer: Placer,
    selection: Selection,
    tests: SortedTests,
    orphans: Mapping[str, Slice],
    blind_spots: BlindSpots,
) -> Assignment:
    """`orphans` are the slices that a `code-slice.json` with no design beside it was written for."""
    of_model = _slices_of_the_model(project, placer, selection, tests)
    implied = _implied_slices(project, placer, selection, tests.without_slice, orphans)
    only_indexed = {one.slice for one in of_model if _is_only_indexed(project, one)}
    has_undesigned_slice = bool(only_indexed or implied.selected)
    unplaced_tests = [*tests.ambiguous, *implied.tests_without_steps]
    if has_undesigned_slice and blind_spots.broken_designs:
        # No undesigned slice is created while a design file is broken: it may be designed in that file.
        slices = [one._replace(is_blocked=True) if one.slice in only_indexed else one for one in of_model]
        unplaced_tests += [test for one in implied.selected for test in one.tests]
    else:
        slices = of_model + implied.selected
    return Assignment(slices, unplaced_tests, implied.code_slices, has_undesigned_slice)


def _slices_of_the_model(
    project: Project, placer: Placer, selection: Selection, tests: SortedTests
) -> list[SliceTests]:
    with_unsupported = {slice_ for slices in unsupported_tests(project, placer).values() for slice_ in slices}
    return [
        SliceTests(slice_, tests.by_slice.get(slice_, ()), slice_ in tests.blocked, slice_ in with_unsupported)
        for slice_ in placer.model.slices
        if slice_ in selection.slices
    ]


def _is_only_indexed(project: Project, one: SliceTests) -> bool:
    """An index lists it and its `slice.json` is missing, and there is something to write or to remove for it."""
    if one.slice.state is not State.UNDESIGNED or one.is_blocked:
        return False
    return bool(one.tests) or one.slice.code_slice in project.inventory.code_slices


class _Implied(NamedTuple):
    """The undesigned slices that the tests with no slice imply."""

    selected: list[SliceTests]
    code_slices: set[str]
    tests_without_steps: list[PlacedTest]
    """They tell too little to imply a slice."""


def _implied_slices(
    project: Project, placer: Placer, selection: Selection, tests: Sequence[PlacedTest], orphans: Mapping[str, Slice]
) -> _Implied:
    implied = ImpliedSlices(placer.model, project.settings.context_hints)
    written_before = {slice_.id: slice_ for slice_ in orphans.values()}
    by_folder: dict[str, SliceTests] = {}
    selected_folders = set()
    tests_without_steps = []
    id_for = cache(implied.id_for)  # once for each file
    for id_, own_tests in sorted(grouped(tests, lambda test: [id_for(test.scenario.file)]).items()):
        is_selected = project.is_wholly_selected or id_ in selection.implied_ids
        slice_ = implied.slice_for([test.scenario for test in own_tests], written_before.get(id_))
        if slice_ is None:
            if is_selected:
                tests_without_steps += own_tests
            continue
        # Two names may give one folder, and so one slice.
        same = by_folder.get(slice_.folder, SliceTests(slice_))
        by_folder[slice_.folder] = same._replace(tests=[*same.tests, *own_tests])
        if is_selected or project.selects(slice_.code_slice):
            selected_folders.add(slice_.folder)
    selected = [one for folder, one in by_folder.items() if folder in selected_folders]
    return _Implied(selected, {one.slice.code_slice for one in by_folder.values()}, tests_without_steps)
