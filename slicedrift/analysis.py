"""The pipeline: find the projects, read both sides, judge, and write."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from slicedrift.baseline import accepted
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.findings import Finding
from slicedrift.core.settings import Dialect, suggestion
from slicedrift.core.steps import TestFile
from slicedrift.design.loader import Remember, load_model
from slicedrift.drift import writer
from slicedrift.drift.assignment import Assignment
from slicedrift.drift.docket import Docket
from slicedrift.drift.fingerprints import finished
from slicedrift.drift.judgement import Judge, Judgement
from slicedrift.drift.results import Analysis, Gate
from slicedrift.drift.selection import Selection
from slicedrift.parser.pool import reading
from slicedrift.project.roots import Overrides, Project, StrPath, find_projects

Progress = Callable[[int, int], None]
"""Is told how many test files have been read, and of how many."""


def analyze(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    root: StrPath | None = None,
    slices: StrPath | None = None,
    dialect: str | None = None,
    dry_run: bool = False,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Analysis:
    """Bring the `code-slice.json` of each slice that `paths` select up to date. No path means the whole project.

    `jobs` is the number of processes that read tests; None chooses by the size of the project.
    Raises UsageError for a wrong path, option or setting. Files that cannot be read or written become findings.
    """
    projects = find_projects(listed(paths), overrides_from(root, slices, dialect))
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
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Analysis:
    """Compare tests and designs in both directions, and write nothing.

    Findings that are in `slicedrift.baseline`, or that were there where HEAD branched from the git reference `since`,
    go to `known` and not to `findings`. The other arguments are those of `analyze`.
    """
    overrides = overrides_from(root, slices, dialect)
    judgements, gates = [], []
    for project in find_projects(listed(paths), overrides):
        if since is None:
            judgement, gate = judge(project, jobs, progress), Gate()
        else:
            judgement, gate = _judge_since(since, project, overrides, jobs, progress)
        if baseline:
            known, findings = accepted(judgement)
            gate = Gate(gate.known | known, findings, gate.fixed)
        judgements.append(judgement)
        gates.append(gate)
    return Analysis(judgements, gates)


def _judge_since(
    reference: str, project: Project, overrides: Overrides, jobs: int | None, progress: Progress | None
) -> tuple[Judgement, Gate]:
    from slicedrift.history.memory import Memory
    from slicedrift.history.since import since

    memory = Memory()
    judgement = judge(project, jobs, progress, remember=memory.remember)
    known, fixed = since(reference, judgement, overrides, memory)
    return judgement, Gate(known, fixed=fixed)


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
        assignment, docket = Assignment(model, project.settings), Docket(model)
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
