"""The pipeline. Every command runs it: on the work tree, on git's index or on a commit."""

from collections.abc import Iterable

from slicedrift.drift import project_findings
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.code_slice.orphans import abandoned_slices, find_orphans
from slicedrift.drift.code_slice.plan import plan_changes
from slicedrift.drift.fingerprints import finalized
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.placing.assignment import assign_tests
from slicedrift.drift.placing.selection import other_tests_of, select_slices, selected_tests
from slicedrift.drift.placing.sorted_tests import sort_into_slices
from slicedrift.drift.results import Analysis
from slicedrift.drift.source.renames import with_causes
from slicedrift.frontends.reading import IN_THIS_PROCESS, ReadOptions
from slicedrift.workspace import Workspace


def judge(
    workspace: Workspace, options: ReadOptions = IN_THIS_PROCESS, *, is_check: bool = True, with_source: bool = False
) -> Judgement:
    """Holds one project's tests against its designs. It writes nothing.

    With `is_check`, a `code-slice.json` that is out of date or damaged is a finding. With `with_source`, the source
    is held against the designs too, unless the settings switch that off.
    """
    project = workspace.project

    # Read the test files that the run's paths name, and the model.
    test_files = workspace.read_tests(selected_tests(project), options)
    model = workspace.model

    # Select the slices that those tests and paths belong to. They may have more tests in other files.
    placer = workspace.placer
    selection = select_slices(project, placer, workspace.place(test_files.values()))
    test_files.update(workspace.read_tests(other_tests_of(selection, project, placer), options))

    # Place each test in a slice of the model.
    tests = sort_into_slices(project, model, workspace.place(test_files.values()))
    blind_spots = BlindSpots(project, model, tests)

    # Assign the other tests to undesigned slices. An orphan is the code-slice.json that such a slice has from before.
    code_slices = workspace.code_slices
    orphans = find_orphans(project, model, code_slices)
    assignment = assign_tests(project, placer, selection, tests, orphans, blind_spots)

    # Pair each slice's tests with its specs, and apply the rules.
    verdicts = [workspace.verdict_on(slice_tests) for slice_tests in assignment.slices]

    # Plan what each code-slice.json should become. An orphan is abandoned once no test belongs to it.
    abandoned = abandoned_slices(orphans, code_slices, selection, assignment, verdicts, blind_spots)
    plan = plan_changes(verdicts, abandoned, code_slices, blind_spots)

    # Report the findings of the slices, and those about the project's files.
    findings = [finding for verdict in verdicts for finding in verdict.findings]
    if is_check:
        findings += project_findings.about_code_slices(plan, code_slices)
    findings += project_findings.about_plan(plan, blind_spots, is_check)
    findings += project_findings.about_tests(project, placer, tests, assignment)
    findings += project_findings.about_designs(verdicts, assignment, abandoned, blind_spots)
    findings += project_findings.about_aliases(model)

    # Hold the source against the board. A rename that it shows may explain some of the findings so far.
    source = None
    if with_source and project.settings.source and model.has_designs:
        from slicedrift.drift.source.rules_of_a_run import with_source_findings  # `analyze` never needs it

        on_board = workspace.source_against_board(options)
        findings = with_source_findings(findings, on_board, verdicts, blind_spots)
        source = on_board.source

    return Judgement(
        project,
        model,
        verdicts=[verdict for verdict in verdicts if verdict.has_design_or_tests],
        findings=with_causes(finalized(findings, project.settings)),
        changes=list(plan.changes.values()),
        unplaced_tests=assignment.unplaced_tests,
        test_files=test_files,
        blind_spots=blind_spots,
        source=source,
    )


def judge_workspaces(workspaces: Iterable[Workspace], options: ReadOptions = IN_THIS_PROCESS) -> Analysis:
    """For the commands that build on verdicts. Unlike `check`, it accepts a project with no design and no test."""
    return Analysis([judge(workspace, options, is_check=False) for workspace in workspaces])
