"""`generate`: a test for each spec that has none. It needs no language model."""

from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.analysis import judge
from slicedrift.commands.generate.applying import compile_tests, plan_diff, scored_tests, write_files
from slicedrift.commands.generate.generation import Extent, Generation, UnjudgedInput
from slicedrift.commands.generate.planner import PlannedTests, WantedTests, plan_tests
from slicedrift.commands.generate.run_outcomes import run_tests
from slicedrift.core.names import title_key
from slicedrift.core.steps import Spec
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.results import Analysis
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.disk_files import DiskFiles
from slicedrift.project.opening import WHOLE_PROJECT, Overrides, Project, open_project
from slicedrift.workspace import Workspace

_QUIETLY = ReadOptions(jobs=None)


class JudgedProject(NamedTuple):
    """A project's judgement, and the workspace from which later judgements take what still holds."""

    workspace: Workspace
    judgement: Judgement


def judge_each(projects: list[Project], options: ReadOptions) -> list[JudgedProject]:
    workspaces = map(Workspace, projects)
    return [JudgedProject(workspace, judge(workspace, options, is_check=False)) for workspace in workspaces]


def generate_from_specs(projects: list[JudgedProject], overrides: Overrides, extent: Extent) -> Generation:
    """Raises UnjudgedInput."""
    analysis = Analysis([project.judgement for project in projects])
    if not analysis.complete:
        raise UnjudgedInput(analysis)
    plans = [_plan(project) for project in projects]  # all of them first: one that is refused leaves nothing written

    if_none = "Every spec has a test or a todo. Nothing to write."
    if any(plan.remarks for plan in plans):
        if_none = "No test was written."
    generation = Generation(analysis, if_none=if_none)
    for project, plan in zip(projects, plans, strict=True):
        project_path = analysis.path_of(project.judgement)
        remarks = list(plan.remarks)
        if extent is Extent.DIFF:
            generation.diff += plan_diff(plan, project_path)
        elif plan.files:
            write_files(plan)
            remarks += _unpaired_tests(plan, _judge_written_files(plan, project.workspace, overrides))
            remarks += compile_tests(plan)
        if extent is Extent.WRITE_AND_RUN:
            run_tests(plan)
        generation.tests += scored_tests(plan, project_path)
        generation.remarks += dict.fromkeys(remarks)
    return generation


def _plan(project: JudgedProject) -> PlannedTests:
    judgement = project.judgement
    specs = {verdict.slice: _unwritten_specs(verdict) for verdict in judgement.verdicts}
    whole = judgement
    if any(specs.values()) and not judgement.project.is_wholly_selected:
        everything = judgement.project._replace(selected=WHOLE_PROJECT)
        whole = judge(project.workspace.with_changes(everything, changed=set(), added=set()), _QUIETLY)
    return plan_tests(judgement, whole, WantedTests(specs))


def _unwritten_specs(verdict: Verdict) -> list[Spec]:
    """A skipped, todo or ignored test may cover no spec, but it is not to be written twice."""
    keys = verdict.slice.keys
    skipped = [test.scenario for test in verdict.tests if not test.scenario.counts]
    pins = {scenario.spec_pin for scenario in skipped}
    titles = {title_key(scenario.title, keys) for scenario in skipped if not scenario.spec_pin}

    def has_skipped_test(spec: Spec) -> bool:
        return spec.id in pins or spec.title in pins or title_key(spec.title, keys) in titles

    return [spec for spec in verdict.untested if not has_skipped_test(spec)]


def _judge_written_files(plan: PlannedTests, before: Workspace, overrides: Overrides) -> Judgement:
    root = before.project.root
    project = open_project(root, DiskFiles(root), overrides, before.project.conventions, None)
    written = tuple(path for path in plan.files if path in project.inventory.tests)
    added = {path for path, file in plan.files.items() if file.text.is_new}
    return judge(before.with_changes(project._replace(selected=written), plan.files.keys(), added), _QUIETLY)


def _unpaired_tests(plan: PlannedTests, judgement: Judgement) -> Iterator[str]:
    """Remarks. A new test that `check` does not pair with its spec is not to be passed off as done."""
    covered = {
        (verdict.slice.title, pair.spec.id)
        for verdict in judgement.verdicts
        for pair in verdict.pairs
        if pair.spec and pair.result is Result.IN_SYNC
    }
    for draft in plan.drafts:
        if not draft.is_todo and not draft.has_other_steps and (draft.slice, draft.spec.id) not in covered:
            advice = f"See `slicedrift explain {draft.file}:{draft.lines[-1]}`."
            yield f"`check` does not pair '{draft.title}' with its spec. {advice}"
