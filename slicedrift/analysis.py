"""The pipeline: find the projects, read both sides, judge, and write."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from slicedrift.baseline import accepted
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.findings import Finding
from slicedrift.core.settings import Dialect, suggestion
from slicedrift.core.steps import TestFile
from slicedrift.core.text import count
from slicedrift.design.loader import load_model
from slicedrift.design.reading import Remember
from slicedrift.drift import writer
from slicedrift.drift.assignment import Assignment
from slicedrift.drift.docket import Docket
from slicedrift.drift.fingerprints import finished
from slicedrift.drift.judgement import Judge, Judgement
from slicedrift.drift.results import Analysis, Gate
from slicedrift.drift.selection import Selection
from slicedrift.drift.unsupported import unsupported_tests
from slicedrift.frontends.workers import reading
from slicedrift.project.roots import Overrides, Project, StrPath, find_projects
from slicedrift.project.staged import StagedFiles

Progress = Callable[[int, int], None]
"""Is told how many test files have been read, and of how many."""


def analyze(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    root: StrPath | None = None,
    slices: StrPath | None = None,
    dialect: str | None = None,
    dry_run: bool = False,
    staged: bool = False,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Analysis:
    """Bring the `code-slice.json` of each slice that `paths` select up to date. No path means the whole project.

    With `staged`, tests and designs are read from git's index.
    `jobs` is the number of processes that read tests; None chooses by the size of the project.
    Raises UsageError for a wrong path, option or setting. Files that cannot be read or written become findings.
    """
    projects = find_projects(listed(paths), overrides_from(root, slices, dialect)._replace(staged=staged, writes=True))
    judgements = [judge(project, jobs, progress, report_stale=False) for project in projects]
    return Analysis(judgements if dry_run else [_write(judgement) for judgement in judgements])


def check(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    root: StrPath | None = None,
    slices: StrPath | None = None,
    dialect: str | None = None,
    baseline: bool = True,
    since: str | None = None,
    staged: bool = False,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Analysis:
    """Compare tests and designs in both directions, and write nothing.

    Findings that are in `slicedrift.baseline`, or that were there where HEAD branched from the git reference `since`,
    go to `known` and not to `findings`. The other arguments are those of `analyze`.
    Raises UsageError too where a whole project has neither a design nor a scenario.
    """
    overrides = overrides_from(root, slices, dialect)._replace(staged=staged)
    projects = find_projects(listed(paths), overrides)
    checked = [_check(project, overrides, baseline, since, jobs, progress) for project in projects]
    judgements = [judgement for judgement, _ in checked]
    if all(map(_has_nothing_to_check, judgements)):
        raise UsageError(_where_it_looked(projects[0]))
    return Analysis(judgements, [gate for _, gate in checked])


def judge_all(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    root: StrPath | None = None,
    slices: StrPath | None = None,
    dialect: str | None = None,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Analysis:
    """The verdicts, for the commands that build on them. It is no gate, so it may well find nothing."""
    projects = find_projects(listed(paths), overrides_from(root, slices, dialect))
    return Analysis([judge(project, jobs, progress, report_stale=False) for project in projects])


def _check(
    project: Project,
    overrides: Overrides,
    baseline: bool,
    reference: str | None,
    jobs: int | None,
    progress: Progress | None,
) -> tuple[Judgement, Gate]:
    if reference is None:
        judgement = judge(project, jobs, progress)
        return judgement, Gate(*accepted(judgement)) if baseline else Gate()
    from slicedrift.history.memory import Memory
    from slicedrift.history.since import since

    memory = Memory()
    judgement = judge(project, jobs, progress, remember=memory.remember)
    in_baseline, about_baseline = accepted(judgement) if baseline else (set(), [])
    judgement, gate = since(reference, judgement, in_baseline, overrides, memory)
    return judgement, gate._replace(known=gate.known | in_baseline, findings=about_baseline)


def _has_nothing_to_check(judgement: Judgement) -> bool:
    if not judgement.is_of_everything or judgement.model.has_designs:
        return False
    scenarios = (scenario for file in judgement.test_files.values() for scenario in file.scenarios)
    return not any(scenario.steps for scenario in scenarios)


def _where_it_looked(project: Project) -> str:
    places = project.slices or ".slices, .build-kit*/.slices or config.json"
    among = " among the staged files" if isinstance(project.files, StagedFiles) else ""
    tests = count(len(project.inventory.tests), "test file")
    return (
        f"there is nothing to check in {project.root}{among}: no design in {places} or beside the code, "
        f"and no scenario in {tests}. Run it in your project, or name the model with --slices."
    )


def overrides_from(root: StrPath | None, slices: StrPath | None, dialect: str | None) -> Overrides:
    if dialect is not None and dialect not in list(Dialect):
        raise UsageError(f"unknown dialect '{dialect}'. {suggestion(dialect, Dialect)}")
    root_folder, model_folder = (None if folder is None else Path(folder).resolve() for folder in (root, slices))
    return Overrides(root_folder, model_folder, Dialect(dialect) if dialect else None)


def listed(paths: StrPath | Iterable[StrPath]) -> Iterable[StrPath]:
    return paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]


def judge(
    project: Project,
    jobs: int | None,
    progress: Progress | None,
    report_stale: bool = True,
    remember: Remember | None = None,
) -> Judgement:
    def read(paths: list[str]) -> list[TestFile]:
        with reading(project.files, paths, jobs) as files:
            return list(_counted(files, len(paths), progress))

    selection, tests = Selection(project), project.inventory.tests
    with reading(project.files, tests if selection.is_whole else [], jobs) as files:
        model = load_model(project, selection.is_whole, remember)  # while the workers read
        assignment = Assignment(model, project.settings)
        docket = Docket(model, unsupported_tests(project.inventory, assignment.placer))
        if selection.is_whole:
            model.read_all()
            docket.take_in(assignment, tests, _counted(files, len(tests), progress))
        else:
            selection.read(model, assignment, read)
    return Judge(project, model, assignment, selection, docket).judgement(report_stale)


def _counted(files: Iterator[TestFile], total: int, progress: Progress | None) -> Iterator[TestFile]:
    for done, file in enumerate(files, 1):
        if progress:
            progress(done, total)
        yield file


def _write(judgement: Judgement) -> Judgement:
    writer.remove_leftovers(judgement.project)
    done, failures = [], []
    for change in judgement.changes:
        try:
            writer.apply(judgement.project, change)
            done.append(change)
        except BrokenFile as error:
            problem = f"{change.path} cannot be written: {error.cause}."
            failures.append(Finding("broken-file", problem, error.advice, file=change.path))
    return judgement._replace(
        changes=done, findings=judgement.findings + finished(failures, judgement.project.settings)
    )
