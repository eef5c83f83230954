"""Placing the tests of one file, and noting what that leaves uncertain."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.findings import Finding, broken_file
from slicedrift.core.model import Slice
from slicedrift.core.names import has_spec_prefix
from slicedrift.core.paths import join
from slicedrift.core.steps import Scenario, TestFile
from slicedrift.drift.placing.placer import Placement, Placer
from slicedrift.project.inventory import POINTER

_NOTHING_IS_CLEARED = "Until then, no drift is cleared in any slice."


class PlacedTest(NamedTuple):
    """A scenario with the slice that it belongs to."""

    scenario: Scenario
    placement: Placement

    @property
    def is_ambiguous(self) -> bool:
        """It fits several slices, and that matters: it is a scenario that counts."""
        return len(self.placement.slices) > 1 and self.scenario.counts and not self.scenario.is_plain


class FileFinding(NamedTuple):
    """A finding about a file, which no single slice's verdict holds."""

    finding: Finding
    concerns: frozenset[Slice] | None
    """The slices whose runs report it. None where it may concern any slice."""


class PlacedFile(NamedTuple):
    """One test file, with its tests placed."""

    path: str
    tests: tuple[PlacedTest, ...] = ()
    slices: frozenset[Slice] = frozenset()
    """All that its name or one of its tests points to."""
    blocked: frozenset[Slice] = frozenset()
    """Those that cannot be judged because of it."""
    findings: tuple[FileFinding, ...] = ()
    unplaced_unread_tests: tuple[Scenario, ...] = ()
    """Tests that yield no scenario, and whose steps might have placed them anywhere when they still did."""
    may_hide_tests_of_any_slice: bool = False


def place_file(placer: Placer, file: TestFile, require_prefix: bool) -> PlacedFile:
    named = placer.by_path(file.path)
    if file.broken:
        return _place_broken_file(placer, file, file.broken, named)
    scenarios = [scenario for scenario in file.scenarios if not require_prefix or _counts_with_prefix(scenario)]
    tests = _place_tests(placer, scenarios)
    slices = frozenset(placer.narrow(named.slices, file.path)).union(*{test.placement.slices for test in tests})
    unread = () if named.is_final else tuple(test.scenario for test in tests if _is_unplaced_and_unread(test))
    return PlacedFile(
        file.path,
        tuple(tests),
        slices,
        blocked=_blocked_by(tests),
        findings=(*_stale_pins(placer, file.path, scenarios, slices), *_ambiguities(tests)),
        unplaced_unread_tests=unread,
        may_hide_tests_of_any_slice=any(scenario.hides_tests for scenario in unread),
    )


def _place_tests(placer: Placer, scenarios: list[Scenario]) -> list[PlacedTest]:
    """A plain test with no pin is placed by its file and its suites alone, so that is done once for each suite."""
    by_suites: dict[tuple[str, ...], Placement] = {}
    tests = []
    for scenario in scenarios:
        if scenario.steps or not scenario.is_plain or scenario.slice_pin or scenario.spec_pin:
            placement = placer.place(scenario)
        elif scenario.suites in by_suites:
            placement = by_suites[scenario.suites]
        else:
            placement = by_suites[scenario.suites] = placer.place(scenario)
        tests.append(PlacedTest(scenario, placement))
    return tests


def unplaced_broken_file(path: str, error: BrokenFile, likely_slice: Slice | None = None) -> PlacedFile:
    """For a file or folder that cannot be read, and may hold tests of any slice."""
    finding = broken_file(path, error, likely_slice)
    finding = finding._replace(advice=f"{finding.advice} {_NOTHING_IS_CLEARED}")
    return PlacedFile(path, findings=(FileFinding(finding, None),), may_hide_tests_of_any_slice=True)


def _place_broken_file(placer: Placer, file: TestFile, error: BrokenFile, named: Placement) -> PlacedFile:
    pinned = [placer.pinned(pin) for pin in file.slice_pins]
    blocked = frozenset(placer.in_context_on_path(named.slices, file.path)).union(*pinned)
    only_slice = next(iter(blocked)) if len(blocked) == 1 else None
    # A pin further down says nothing of the tests above it.
    is_placed_by_pin = file.opens_with_pin and pinned and pinned[0]
    if named.is_final or is_placed_by_pin:
        placed = PlacedFile(file.path, findings=(FileFinding(broken_file(file.path, error, only_slice), blocked),))
    else:
        placed = unplaced_broken_file(file.path, error, only_slice)
    return placed._replace(slices=blocked, blocked=blocked)


def _counts_with_prefix(scenario: Scenario) -> bool:
    """Tests whose titles are not known may have the prefix."""
    return has_spec_prefix(scenario.title) or (scenario.hides_tests and not scenario.steps)


def _is_unplaced_and_unread(test: PlacedTest) -> bool:
    scenario = test.scenario
    return scenario.counts and not test.placement.is_final and (scenario.is_plain or scenario.problem is not None)


def _blocked_by(tests: list[PlacedTest]) -> frozenset[Slice]:
    uncertain = [test for test in tests if test.is_ambiguous or (test.placement.is_doubtful and test.scenario.counts)]
    return frozenset(slice_ for test in uncertain for slice_ in test.placement.slices)


def _stale_pins(
    placer: Placer, path: str, scenarios: list[Scenario], slices: frozenset[Slice]
) -> Iterator[FileFinding]:
    """Several tests or files may report one pin. Their findings have the same subject."""
    if (folder := placer.stale_pointer(path)) is not None:
        yield FileFinding(_stale_pin(f"The {POINTER}", join(folder, POINTER), line=None), slices)
    for scenario in scenarios:
        if scenario.slice_pin and not placer.pinned(scenario.slice_pin):
            yield FileFinding(_stale_pin(f"`@slice {scenario.slice_pin}`", scenario.file, scenario.line), slices)


def _stale_pin(pin: str, file: str, line: int | None) -> Finding:
    problem = f"{pin} names no slice of the model."
    return Finding("stale-pin", problem, "Correct it, or remove it.", file=file, line=line, subject=f"{file} {pin}")


def _ambiguities(tests: list[PlacedTest]) -> Iterator[FileFinding]:
    """One for each run of tests that fit the same slices."""
    ambiguous = (test for test in tests if test.is_ambiguous)
    for slices, run in groupby(ambiguous, key=lambda test: test.placement.slices):
        scenario = next(run).scenario
        names = ", ".join(f"'{one.title}' in {one.context or one.folder} (id {one.id})" for one in slices)
        finding = Finding(
            "ambiguous-slice",
            f"The tests of {scenario.file} fit {len(slices)} slices: {names}.",
            f"Put `// @slice {slices[0].id}`, or another of these ids, at the top of the file.",
            file=scenario.file,
            line=scenario.line,
            subject=scenario.file,
        )
        yield FileFinding(finding.for_comments_in(scenario.file), frozenset(slices))
