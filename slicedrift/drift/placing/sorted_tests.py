"""The tests of all the files that were read, sorted into slices."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, Slice
from slicedrift.core.paths import base_name
from slicedrift.core.steps import Scenario
from slicedrift.drift.placing.placed_files import FileFinding, PlacedFile, PlacedTest, unplaced_broken_file
from slicedrift.project.inventory import POINTER
from slicedrift.project.opening import Project


class SortedTests(NamedTuple):
    """What placing found in a project. Tests are in the order of their files and lines."""

    by_slice: Mapping[Slice, Sequence[PlacedTest]]
    without_slice: Sequence[PlacedTest]
    ambiguous: Sequence[PlacedTest]
    blocked: Set[Slice]
    """The slices that cannot be judged, because a file that may hold their tests is broken or ambiguous."""
    findings: Sequence[FileFinding]
    unplaced_unread_tests: Mapping[str, Scenario]
    """By title. Each may have left an entry in any slice, when it could still be read."""
    may_hide_tests_of_any_slice: bool
    """A file that could not be read could not be placed either."""


def sort_into_slices(project: Project, model: Model, files: list[PlacedFile]) -> SortedTests:
    files = sorted(files, key=lambda file: file.path) + _unlisted_folders(project, model)
    tests = [test for file in files for test in file.tests]
    return SortedTests(
        by_slice=grouped(tests, _only_slice),
        without_slice=[test for test in tests if not test.placement.slices],
        ambiguous=[test for test in tests if test.is_ambiguous],
        blocked={slice_ for file in files for slice_ in file.blocked},
        findings=[finding for file in files for finding in file.findings],
        unplaced_unread_tests=_first_by_title(files),
        may_hide_tests_of_any_slice=_may_hide_tests_of_any_slice(model, files),
    )


def _only_slice(test: PlacedTest) -> tuple[Slice, ...]:
    slices = test.placement.slices
    return slices if len(slices) == 1 else ()


def _unlisted_folders(project: Project, model: Model) -> list[PlacedFile]:
    """Those of the code. The model has noted its own."""
    unlisted = project.inventory.unlisted.items()
    return [unplaced_broken_file(folder or ".", error) for folder, error in unlisted if folder not in model.broken]


def _first_by_title(files: list[PlacedFile]) -> dict[str, Scenario]:
    by_title: dict[str, Scenario] = {}
    for file in files:
        for scenario in file.unplaced_unread_tests:
            by_title.setdefault(scenario.title, scenario)
    return by_title


def _may_hide_tests_of_any_slice(model: Model, files: list[PlacedFile]) -> bool:
    has_broken_pointer = any(base_name(path) == POINTER for path in model.broken)
    return has_broken_pointer or any(file.may_hide_tests_of_any_slice for file in files)
