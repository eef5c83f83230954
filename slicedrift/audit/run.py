"""The audit of each project that an analysis spans."""

from slicedrift.audit.audit_result import Audit
from slicedrift.audit.cases import Case
from slicedrift.audit.examination import Examination, examine, line_in_test
from slicedrift.audit.flaws import Flaw
from slicedrift.audit.scores import FileScore, score
from slicedrift.audit.test_actions import Walker
from slicedrift.audit.test_kinds import SlicePlan, plan_for
from slicedrift.audit.test_rules import Setting
from slicedrift.audit.versions import Packages
from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.findings import Finding, Severity, broken_file
from slicedrift.core.model import State
from slicedrift.core.paths import relative
from slicedrift.core.rules import RULES, UNJUDGED
from slicedrift.core.steps import Kind, Scenario, Style
from slicedrift.core.text import shorten
from slicedrift.drift.fingerprints import finalized
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.results import Analysis, rebased
from slicedrift.drift.verdict import Verdict
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.symbols import Program
from slicedrift.languages.typescript.syntax import line_of


def audit(analysis: Analysis, min_score: int | None = None, with_plan: bool = False) -> Audit:
    judgements, files, tests, plan = [], [], [], []
    for judgement in analysis.judgements:
        auditor, project = _Auditor(judgement), relative(judgement.project.root, analysis.root)
        scores = auditor.scores()
        judgements.append(judgement._replace(findings=auditor.findings(scores, min_score), changes=[]))
        files += [one._replace(file=rebased(project, one.file)) for one in scores]
        tests += [test._replace(file=rebased(project, test.file)) for test in auditor.tests()]
        for one in auditor.plan() if with_plan else ():
            needs = (need._replace(files=tuple(rebased(project, path) for path in need.files)) for need in one.needs)
            plan.append(one._replace(needs=tuple(needs)))
    return Audit(Analysis(judgements), files, tests, plan if with_plan else None, min_score)


class _Auditor:
    def __init__(self, judgement: Judgement) -> None:
        self._judgement = judgement
        self._project = judgement.project
        self._program = Program(SourceFiles(self._project.files))
        self._walker = Walker(self._program)
        self._packages = Packages(self._project.root)
        self._broken: list[Finding] = []
        self._verdicts: dict[str, list[Verdict]] = {}
        self._slice_at: dict[tuple[str, int], Verdict] = {}
        for verdict in judgement.verdicts:
            self._slice_at |= {(scenario.file, scenario.line): verdict for scenario, _ in verdict.tests}
            for path in dict.fromkeys(placed.scenario.file for placed in verdict.tests):
                self._verdicts.setdefault(path, []).append(verdict)
        chosen = {
            path
            for path in judgement.test_files
            if judgement.project.selects(path)
            or any(
                judgement.project.selects(one.slice.file or one.slice.folder) for one in self._verdicts.get(path, ())
            )
        }
        # A slice's other files count towards its coverage and its plan.
        self._examined = {
            path: file for path in sorted(chosen | self._verdicts.keys()) if (file := self._examine(path))
        }
        self._chosen = [file for path, file in self._examined.items() if path in chosen]

    def _examine(self, path: str) -> Examination | None:
        file = self._judgement.test_files[path]
        if file.broken:
            return None
        off = {rule for rule, severity in self._project.settings.severity.items() if severity is None}
        try:
            under_vitest = self._packages.uses(path, "vitest") or b"vitest" in self._program.sources.read(path)
            setting = Setting(self._program, self._walker, self._packages.emmett(path), under_vitest, self._has_fields)
            return examine(setting, path, file.scenarios, off)
        except Exception as error:
            self._give_up(path, error)
            return None

    def _give_up(self, path: str, error: Exception) -> None:
        self._broken.append(broken_file(path, error if isinstance(error, BrokenFile) else blame_on_bug(error)))

    def _has_fields(self, event: str) -> bool:
        designed = [element for element, _ in self._judgement.model.elements.exact(event) if element.kind is Kind.EVENT]
        return not designed or any(element.fields for element in designed)

    def scores(self) -> list[FileScore]:
        hollow = {
            (path, test.case.line)
            for path, file in self._examined.items()
            for test in file.tests
            if test.checks_nothing
        }
        scores = []
        for file in (file for file in self._chosen if file.tests):
            try:
                scores.append(score(self._program, file, self._verdicts.get(file.root.path, []), hollow))
            except Exception as error:
                self._give_up(file.root.path, error)
        return scores

    def tests(self) -> list[Scenario]:
        return [_as_scenario(test.case) for file in self._chosen for test in file.tests]

    def plan(self) -> list[SlicePlan]:
        designed = (verdict for verdict in self._judgement.verdicts if verdict.slice.state is State.DESIGNED)
        ordered = sorted(designed, key=lambda one: self._judgement.model.order_of(one.slice))
        return [plan_for(verdict, self._project.files, self._examined) for verdict in ordered]

    def findings(self, scores: list[FileScore], min_score: int | None) -> list[Finding]:
        settings = self._project.settings
        flaws = [(self._finding(case, flaw), flaw.is_mild) for file in self._chosen for case, flaw in file.flaws]
        mild = {
            (f.rule, f.file, f.line, f.problem) for f, is_mild in flaws if is_mild and f.rule not in settings.severity
        }
        found = [finding for finding, _ in flaws] + self._broken
        found += [finding for finding in self._judgement.findings if finding.rule in UNJUDGED]
        for low in (one for one in scores if min_score is not None and one.score < min_score):
            problem = f"It scores {low.score}, and {min_score} is asked for."
            worst = max(low.criteria, key=lambda criterion: criterion.out_of - criterion.points)
            found.append(Finding("low-score", problem, worst.next or "", file=low.file))
        return [
            f._replace(severity=Severity.WARNING) if (f.rule, f.file, f.line, f.problem) in mild else f
            for f in finalized(found, settings)
        ]

    def _finding(self, case: Case, flaw: Flaw) -> Finding:
        path, line, at = case.call.path, line_in_test(case, flaw.at), flaw.at
        problem = f"'{shorten(case.title, 100)}': {flaw.problem}"
        if at.path != path or not case.line <= line_of(at.node) <= case.call.node.end_point.row + 1:
            problem += f" See {at.path}:{line_of(at.node)}."
        finding = Finding(flaw.rule, problem, RULES[flaw.rule].fix, file=path, line=line, subject=flaw.subject)
        if verdict := self._slice_at.get((path, case.line)):
            finding = finding._replace(slice=verdict.slice.title, slice_id=verdict.slice.id)
        return finding._replace(scenario=_as_scenario(case))


def _as_scenario(case: Case) -> Scenario:
    """It has a `problem`, so that reports do not take its lack of steps for "given nothing, then nothing"."""
    lines, suites = (case.line, case.call.node.end_point.row + 1), tuple(outer.title for outer in case.around)
    return Scenario(case.title, case.call.path, *lines, suites, Style.OTHER, problem="its steps are not read")
