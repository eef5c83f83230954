"""The audit of some projects: examine their test files, place the tests in slices, score each file, and plan."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from slicedrift.analysis import judge
from slicedrift.audit.audit_result import Audit
from slicedrift.audit.examiner import ExaminedFile, ExamineFiles
from slicedrift.audit.multilingual.choosing import FileChoice, not_read
from slicedrift.audit.multilingual.outline_audit import OutlineAudit
from slicedrift.audit.scores import FileScore, score, tests_that_check_nothing
from slicedrift.audit.summary import FileSummary
from slicedrift.audit.test_plan import SlicePlan, plan_for
from slicedrift.core.findings import Finding, broken_file
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, State
from slicedrift.core.names import name_key
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.steps import Kind, TestFile
from slicedrift.drift.fingerprints import finalized
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.placing.selection import selected_tests
from slicedrift.drift.results import Analysis, rebased
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.emmett.test_files import is_test_file
from slicedrift.frontends.reading import IN_THIS_PROCESS, ReadOptions, read_each
from slicedrift.project.opening import Project
from slicedrift.workspace import Workspace


class _ProjectAudit(NamedTuple):
    """The audit of one project, with paths from its own root."""

    judgement: Judgement
    """With the findings of the audit in place of drift."""
    chosen: list[FileSummary]
    scores: list[FileScore]
    plan: list[SlicePlan]
    files_of_other_stacks: int


def audit(
    projects: Iterable[Project],
    options: ReadOptions = IN_THIS_PROCESS,
    min_score: int | None = None,
    with_plan: bool = False,
    paths: Sequence[Path] = (),
) -> Audit:
    """`paths` are those that the projects were opened with."""
    choice = FileChoice(list(projects), paths)
    audits = [_audit_project(project, choice, options, min_score, with_plan) for project in choice.projects()]
    analysis = Analysis([project_audit.judgement for project_audit in audits])
    scores, tests, plan = [], [], []
    other_stacks = sum(project_audit.files_of_other_stacks for project_audit in audits)
    for project_audit in audits:
        folder = analysis.path_of(project_audit.judgement)
        scores += [file._replace(file=rebased(folder, file.file)) for file in project_audit.scores]
        for file in project_audit.chosen:
            tests += [test.heading._replace(file=rebased(folder, file.path)) for test in file.tests]
        plan += [slice_plan.within(folder) for slice_plan in project_audit.plan]
    return Audit(analysis, scores, tests, plan if with_plan else None, min_score, other_stacks)


class _ExaminingWorkspace(Workspace):
    """A workspace that does not read a test file again once it has been examined."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.examined: dict[str, ExaminedFile] = {}

    def examine(self, paths: Iterable[str], options: ReadOptions) -> None:
        """Only Emmett's tests can be examined."""
        new_paths = [path for path in paths if path not in self.examined and is_test_file(path)]
        if new_paths:
            self.examined.update(zip(new_paths, read_each(self._task(), new_paths, options), strict=True))

    def read_tests(self, paths: list[str], options: ReadOptions) -> dict[str, TestFile]:
        files = {path: self.examined[path].file for path in paths if path in self.examined}
        return files | super().read_tests([path for path in paths if path not in files], options)

    def _task(self) -> ExamineFiles:
        severities = self.project.settings.severity
        return ExamineFiles(
            self.project.root,
            self.project.files,
            rules_off=frozenset(rule for rule, severity in severities.items() if severity is None),
            rules_with_set_severity=frozenset(severities),
            events_without_fields=_events_without_fields(self.model),
        )


def _events_without_fields(model: Model) -> frozenset[str]:
    events = [event for slice_ in model.slices for event in slice_.own(Kind.EVENT)]
    with_fields = {name_key(event.title) for event in events if event.fields}
    return frozenset(name_key(event.title) for event in events) - with_fields - {""}


def _audit_project(
    project: Project, choice: FileChoice, options: ReadOptions, min_score: int | None, with_plan: bool
) -> _ProjectAudit:
    workspace = _ExaminingWorkspace(project)
    workspace.examine(selected_tests(project), options)
    judgement = judge(workspace, options, is_check=False)

    # A slice's other files count towards its coverage and its plan.
    verdicts_of = grouped(judgement.verdicts, lambda verdict: {test.scenario.file for test in verdict.tests})
    workspace.examine(sorted(verdicts_of), options)
    summaries = {path: examined.summary for path, examined in sorted(workspace.examined.items())}

    chosen = [file for path, file in summaries.items() if _is_chosen(project, path, verdicts_of.get(path, []))]

    others = [path for path in choice.other_tests(project) if _is_chosen(project, path, verdicts_of.get(path, []))]
    taken = [path for path in others if choice.takes(project, path)]
    results = list(OutlineAudit(project, judgement.test_files, options, min_score is not None).results(taken))
    outlined = [result.summary for result in results]
    own_scores = {result.summary.path: result.own_score for result in results}
    chosen = sorted([*chosen, *outlined], key=lambda file: file.path)
    left_out = {*selected_tests(project), *others}.difference(summaries, own_scores)

    checking_nothing = tests_that_check_nothing([*summaries.values(), *outlined])
    scores = [
        own_scores.get(file.path) or score(file, verdicts_of.get(file.path, []), checking_nothing)
        for file in chosen
        if file.tests
    ]
    findings = [
        *_with_slices(chosen, judgement.verdicts),
        *_about_unjudged_files([*summaries.values(), *outlined], judgement),
        *not_read(taken),
        *_low_scores(scores, min_score),
    ]
    plan = _plan(judgement, summaries) if with_plan else []
    judgement = judgement._replace(findings=finalized(findings, project.settings), changes=[])
    return _ProjectAudit(judgement, chosen, scores, plan, len(left_out))


def _is_chosen(project: Project, path: str, verdicts: list[Verdict]) -> bool:
    """The run's paths name the file, or the design of a slice that it tests."""
    designs = [verdict.slice.file or verdict.slice.folder for verdict in verdicts]
    return any(map(project.selects, (path, *designs)))


def _with_slices(files: list[FileSummary], verdicts: list[Verdict]) -> Iterator[Finding]:
    slice_at = {(test.file, test.line): verdict.slice for verdict in verdicts for test, _ in verdict.tests}
    for file in files:
        for finding in file.findings:
            if finding.scenario and (slice_ := slice_at.get((file.path, finding.scenario.line))):
                yield finding.about(slice_)
            else:
                yield finding


def _about_unjudged_files(files: Iterable[FileSummary], judgement: Judgement) -> Iterator[Finding]:
    unjudged = [finding for finding in judgement.findings if finding.rule in UNJUDGED]
    reported = {finding.file for finding in unjudged if finding.rule == "broken-file"}
    yield from (broken_file(file.path, file.broken) for file in files if file.broken and file.path not in reported)
    yield from unjudged


def _low_scores(scores: list[FileScore], min_score: int | None) -> Iterator[Finding]:
    for file in scores:
        if min_score is not None and file.score < min_score:
            problem = f"It scores {file.score}, and {min_score} is asked for."
            worst = max(file.criteria, key=lambda criterion: criterion.out_of - criterion.points)
            yield Finding("low-score", problem, worst.next or "", file=file.file)


def _plan(judgement: Judgement, summaries: dict[str, FileSummary]) -> list[SlicePlan]:
    designed = [verdict for verdict in judgement.verdicts if verdict.slice.state is State.DESIGNED]
    designed.sort(key=lambda verdict: judgement.model.order_of(verdict.slice))
    return [plan_for(verdict, judgement.project.files, summaries) for verdict in designed]
