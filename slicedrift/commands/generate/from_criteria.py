"""`generate --criteria`: a test for each acceptance criterion that has none.

A criterion that names the model's command and events is written like a spec. Only free text needs a language model.
"""

from typing import NamedTuple

from slicedrift.analysis import judge
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.confidence import ScoredTest, score
from slicedrift.codegen.frameworks import TestFramework, framework_named
from slicedrift.codegen.outputs import slug
from slicedrift.codegen.style import RUNNER_MODULES, comment
from slicedrift.commands.generate.applying import compile_tests, file_diff, plan_diff, scored_tests, write_files
from slicedrift.commands.generate.criteria_as_specs import NotInModel, as_spec
from slicedrift.commands.generate.criteria_by_model import FreeTextWriter
from slicedrift.commands.generate.criteria_file import AcceptanceCriterion
from slicedrift.commands.generate.generation import Extent, Generation, UnjudgedInput
from slicedrift.commands.generate.planner import PlannedTests, WantedTests, plan_tests
from slicedrift.commands.generate.run_outcomes import run_tests
from slicedrift.core.model import Model, Slice
from slicedrift.core.steps import Spec
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.llm.drafting import Drafter
from slicedrift.llm.endpoint import NoModel
from slicedrift.project.opening import Project
from slicedrift.workspace import Workspace

_MOST_IDS_NAMED = 5


class CriteriaRequest(NamedTuple):
    """The criteria to write tests for, and the user's choices about them."""

    criteria: list[AcceptanceCriterion]
    name: str
    """That of their file, without its extension. New test files are named after it."""
    framework: str | None
    chosen_paths: list[str]
    """Where the code under test is."""


class _SortedCriteria(NamedTuple):
    """Criteria, sorted by whether they need a language model."""

    specs: dict[Slice, list[Spec]]
    free_text: list[AcceptanceCriterion]
    remarks: list[str]
    """Why some that look like specs count as free text."""


def generate_from_criteria(project: Project, request: CriteriaRequest, extent: Extent) -> Generation:
    """Raises UnjudgedInput."""
    judgement = judge(Workspace(project), ReadOptions(jobs=None))
    analysis = Analysis([judgement])
    if not analysis.complete:
        raise UnjudgedInput(analysis)
    framework = framework_named(request.framework, Codebase(project))
    untested = _without_a_test(request.criteria, framework)
    specs, free_text, remarks = _sorted(untested, judgement.model)
    if_none = "No test was written." if untested else "Every criterion has a test."
    generation = Generation(analysis, if_none, remarks=remarks)

    # Before anything is written, as a fault in the language model's settings ends the run.
    drafter = None
    if free_text:
        try:
            drafter = Drafter(project, f"writing {_some_ids(free_text)}")
        except NoModel as error:
            generation.why_no_model = str(error)

    runner = request.framework if request.framework in RUNNER_MODULES else None
    plan = plan_tests(judgement, judgement, WantedTests(specs, runner, shows_ids=True))
    _add_planned_tests(generation, plan, extent)
    if drafter:
        writer = FreeTextWriter(drafter, framework, slug(request.name), request.chosen_paths)
        _add_free_text_tests(generation, writer, free_text, extent)
        generation.remarks += drafter.closing_lines()
        generation.model_stopped = bool(drafter.model.stopped)
    return generation


def _without_a_test(criteria: list[AcceptanceCriterion], framework: TestFramework) -> list[AcceptanceCriterion]:
    code = framework.code
    test_files = {*framework.tests, *code.project.inventory.tests}
    lines = {_without_comment_sign(line.strip()) for path in test_files for line in code.text(path).splitlines()}
    return [criterion for criterion in criteria if _without_comment_sign(comment(criterion.mark)) not in lines]


def _without_comment_sign(line: str) -> str:
    return line.lstrip("/# ")


def _sorted(criteria: list[AcceptanceCriterion], model: Model) -> _SortedCriteria:
    result = _SortedCriteria({}, [], [])
    for criterion in criteria:
        try:
            slice_and_spec = as_spec(criterion, model)
        except NotInModel as reason:
            slice_and_spec = None
            result.remarks.append(f"{criterion.id} counts as free text: {reason}.")
        if slice_and_spec:
            slice_, spec = slice_and_spec
            result.specs.setdefault(slice_, []).append(spec)
        else:
            result.free_text.append(criterion)
    return result


def _some_ids(criteria: list[AcceptanceCriterion]) -> str:
    ids = ", ".join(criterion.id for criterion in criteria[:_MOST_IDS_NAMED])
    if len(criteria) > _MOST_IDS_NAMED:
        return f"{ids} and others"
    return ids


def _add_planned_tests(generation: Generation, plan: PlannedTests, extent: Extent) -> None:
    generation.remarks += plan.remarks
    if extent is Extent.DIFF:
        generation.diff += plan_diff(plan)
    else:
        write_files(plan)
        generation.remarks += compile_tests(plan)
    if extent is Extent.WRITE_AND_RUN:
        run_tests(plan)
    generation.tests += scored_tests(plan)


def _add_free_text_tests(
    generation: Generation, writer: FreeTextWriter, criteria: list[AcceptanceCriterion], extent: Extent
) -> None:
    writer.write(criteria, saves=extent is not Extent.DIFF)
    if extent is Extent.DIFF:
        for path, text in writer.files.items():
            generation.diff += file_diff(path, [], text.splitlines())
    if extent is Extent.WRITE_AND_RUN:
        writer.run()
    generation.tests += [ScoredTest(draft, score(draft), draft.file) for draft in writer.drafts]
    generation.remarks += writer.remarks
    generation.remarks += [f"No test for {id_}: {why}." for id_, why in writer.rejected.items()]
    generation.has_rejected_criteria = bool(writer.rejected)
