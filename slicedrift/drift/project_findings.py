"""The findings that belong to no slice's verdict: about files, and about tests that are in no slice."""

from collections.abc import Iterator, Set

from slicedrift.core.errors import BrokenFile
from slicedrift.core.findings import Finding, broken_file
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, Slice
from slicedrift.core.paths import base_name
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.core.text import count
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.code_slice.existing import ExistingCodeSlices
from slicedrift.drift.code_slice.plan import Action, Plan
from slicedrift.drift.placing.assignment import Assignment
from slicedrift.drift.placing.placer import Placer
from slicedrift.drift.placing.sorted_tests import SortedTests
from slicedrift.drift.placing.unsupported import unsupported_tests
from slicedrift.drift.rules.about_pairs import skipped, unreadable
from slicedrift.drift.verdict import Verdict
from slicedrift.project.opening import Project
from slicedrift.project.other_languages import unsupported_language


def about_tests(project: Project, placer: Placer, tests: SortedTests, assignment: Assignment) -> Iterator[Finding]:
    judged = {one.slice for one in assignment.slices}
    yield from _unsupported_tests(project, placer, judged)
    yield from _about_test_files(project, tests, judged)
    for scenario, placement in assignment.unplaced_tests:
        if placement.slices or scenario.ignored is not None or scenario.is_plain:
            continue
        if scenario.skipped:
            yield skipped(scenario)
        elif scenario.problem:
            yield unreadable(scenario)


def _unsupported_tests(project: Project, placer: Placer, judged: Set[Slice]) -> Iterator[Finding]:
    """One for each language."""
    by_path = unsupported_tests(project, placer)
    paths = [path for path, slices in by_path.items() if project.is_wholly_selected or not judged.isdisjoint(slices)]
    for language, same in grouped(paths, lambda path: [unsupported_language(base_name(path)) or ""]).items():
        yield Finding(
            "unsupported-tests",
            f"The project has {count(len(same), 'test file')} in {language}, which is not read.",
            "Compare those tests with the design yourself: their slices get no `untested-spec`.",
            file=same[0],
            subject=language,
        )


def _about_test_files(project: Project, tests: SortedTests, judged: Set[Slice]) -> Iterator[Finding]:
    stale_pins = set()
    for finding, concerns in tests.findings:
        concerned = judged if concerns is None else judged & concerns
        if finding.subject in stale_pins or not (concerned or project.selects(finding.file or "")):
            continue
        if finding.rule == "stale-pin":
            stale_pins.add(finding.subject)
        yield finding


def about_designs(
    verdicts: list[Verdict], assignment: Assignment, abandoned: list[Slice], blind_spots: BlindSpots
) -> Iterator[Finding]:
    """A run on some paths reports another slice's broken design only where its result may depend on that design."""
    model = blind_spots.model
    judged = {verdict.slice for verdict in verdicts}
    if assignment.has_undesigned_slice or abandoned:
        broken = blind_spots.broken_designs
        reports_all = True
    else:
        broken = model.broken_with_specs_of(verdict.slice for verdict in verdicts)
        reports_all = bool(broken) and _may_lack_a_design(verdicts, blind_spots)
    if broken:
        yield from _broken_designs(model, broken, None if reports_all else judged)


def _broken_designs(model: Model, broken: dict[str, BrokenFile], only_of: Set[Slice] | None) -> Iterator[Finding]:
    """A file that holds several slices, such as an index, is always reported."""
    owners = {slice_.file: slice_ for slice_ in model.slices if base_name(slice_.file or "").lower() == "slice.json"}
    for path, error in broken.items():
        owner = owners.get(path)
        if only_of is None or owner is None or owner in only_of:
            yield broken_file(path, error, owner)


def _may_lack_a_design(verdicts: list[Verdict], blind_spots: BlindSpots) -> bool:
    """What a test names and the model lacks may lie in a broken design."""
    return any(verdict.names_unknown_elements or verdict.slice in blind_spots.tests.blocked for verdict in verdicts)


def about_aliases(model: Model) -> Iterator[Finding]:
    if model.has_unread_elements:
        return
    for alias, target in model.aliases.items():
        if alias not in model.aliased_titles:
            problem = f"The alias {alias} names '{target}', which is neither the title nor the id of an element."
            yield Finding("stale-pin", problem, "Correct it, or remove it.", file=SETTINGS_FILE, subject=alias)


def about_plan(plan: Plan, blind_spots: BlindSpots, is_check: bool) -> Iterator[Finding]:
    """What cannot be written, and why entries are kept. A `check` of everything names what is out of sight anyway."""
    yield from plan.failures
    is_of_interest = is_check and blind_spots.project.is_wholly_selected
    if is_of_interest or any(kept.for_out_of_sight for kept in plan.kept):
        yield from _out_of_sight(blind_spots)
    plain_tests = {id(test): test for kept in plan.kept for test in kept.for_tests if test.is_plain}
    for test in plain_tests.values():
        yield unreadable(test, " Its entry in code-slice.json is kept.")


def _out_of_sight(blind_spots: BlindSpots) -> Iterator[Finding]:
    if not blind_spots.out_of_sight.tests:
        return
    first, *others = blind_spots.out_of_sight.tests
    problem = f"{first.path} is out of sight: {first.cause}."
    if others:
        problem += f" The same holds for {count(len(others), 'other path')}."
    problem += " Tests there are not judged, and no drift is cleared for want of a test."
    yield Finding("unreadable-test", problem, first.advice, file=first.path)


def about_code_slices(plan: Plan, existing: ExistingCodeSlices) -> Iterator[Finding]:
    """Those that `analyze` would change or remove."""
    advice = "Run `slicedrift analyze`, and commit the result."
    for slice_, change in plan.changes.items():
        path = change.path
        if change.action is Action.CREATE:
            continue
        if damage := existing[path].damage:
            yield broken_file(path, damage, slice_)
        elif change.action is Action.UPDATE:
            yield Finding("stale-code-slice", f"{path} is out of date.", advice, file=path).about(slice_)
        elif change.action is Action.REMOVE:
            yield Finding("stale-code-slice", f"{path} is no longer needed.", advice, file=path).about(slice_)
