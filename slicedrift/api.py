"""The Python API. `slicedrift` exports it, and the commands `analyze` and `check` only print what it returns."""

from collections.abc import Iterable

from slicedrift.analysis import judge
from slicedrift.core.errors import UsageError
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.text import count
from slicedrift.drift.code_slice.plan import Action, Change
from slicedrift.drift.code_slice.writer import write_changes
from slicedrift.drift.counts import Counts
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.results import Analysis, Past, SliceResult
from slicedrift.drift.verdict import Status
from slicedrift.frontends.reading import Progress, ReadOptions
from slicedrift.history.baseline import past_by_baseline
from slicedrift.project.opening import Overrides, Project, StrPath
from slicedrift.workspace import Workspace, open_workspaces

__all__ = [
    "Action",
    "Analysis",
    "Change",
    "Counts",
    "Finding",
    "Severity",
    "SliceResult",
    "Status",
    "UsageError",
    "analyze",
    "check",
]


def analyze(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    root: StrPath | None = None,
    slices: StrPath | None = None,
    slice_names: str | Iterable[str] = (),
    dialect: str | None = None,
    dry_run: bool = False,
    staged: bool = False,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Analysis:
    """Bring the `code-slice.json` of each slice that `paths` select up to date. No path means the whole project.

    `slice_names` select slices by their titles or ids. With `staged`, tests and designs are read from git's index.
    `jobs` is the number of processes that read tests; None chooses by the size of the project.
    Raises UsageError for a wrong path, option or setting. Files that cannot be read or written become findings.
    """
    overrides = Overrides.of(root, slices, dialect, slice_names)._replace(staged=staged, writes=True)
    workspaces = open_workspaces(_as_list(paths), overrides)
    return analyze_workspaces(workspaces, ReadOptions(jobs, progress), dry_run)


def analyze_workspaces(workspaces: Iterable[Workspace], options: ReadOptions, dry_run: bool) -> Analysis:
    """`analyze` for a caller that keeps its workspaces, as `--watch` does. Not part of the public API."""
    judgements = [judge(workspace, options, is_check=False) for workspace in workspaces]
    if not dry_run:
        judgements = [write_changes(judgement) for judgement in judgements]
    return Analysis(judgements)


def check(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    root: StrPath | None = None,
    slices: StrPath | None = None,
    slice_names: str | Iterable[str] = (),
    dialect: str | None = None,
    baseline: bool = True,
    since: str | None = None,
    staged: bool = False,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Analysis:
    """Compare tests and source with the designs, in both directions, and write nothing.

    Findings that are in `slicedrift.baseline`, or that were there where HEAD branched from the git reference `since`,
    go to `known` and not to `findings`. The other arguments are those of `analyze`.
    Raises UsageError too where a whole project has neither a design nor a scenario.
    """
    overrides = Overrides.of(root, slices, dialect, slice_names)._replace(staged=staged)
    workspaces = open_workspaces(_as_list(paths), overrides)
    return check_workspaces(workspaces, ReadOptions(jobs, progress), overrides, baseline, since)


def check_workspaces(
    workspaces: Iterable[Workspace], options: ReadOptions, overrides: Overrides, baseline: bool, since: str | None
) -> Analysis:
    """`check` for a caller that keeps its workspaces, as `--watch` does. Not part of the public API."""
    judgements = []
    pasts = []
    for workspace in workspaces:
        judgement = judge(workspace, options, with_source=True)
        past = past_by_baseline(judgement) if baseline else Past()
        if since is not None:
            from slicedrift.history.since import compare_with_commit  # imported here, as hooks never need it

            judgement, past = compare_with_commit(since, workspace, judgement, past, overrides)
        judgements.append(judgement)
        pasts.append(past)
    if all(map(_has_nothing_to_check, judgements)):
        raise UsageError(_where_it_looked(judgements[0].project))
    return Analysis(judgements, pasts)


def _as_list(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    if isinstance(paths, str) or not isinstance(paths, Iterable):
        return [paths]
    return list(paths)


def _has_nothing_to_check(judgement: Judgement) -> bool:
    if not judgement.is_of_everything or judgement.model.has_designs:
        return False
    scenarios = (scenario for file in judgement.test_files.values() for scenario in file.scenarios)
    return not any(scenario.steps for scenario in scenarios)


def _where_it_looked(project: Project) -> str:
    places = project.named_tree or ".slices, .build-kit*/.slices or config.json"
    among = " among the staged files" if project.is_staged else ""
    tests = count(len(project.inventory.tests), "test file")
    return (
        f"there is nothing to check in {project.root}{among}: no design in {places} or beside the code, "
        f"and no scenario in {tests}. Run it in your project, or name the model with --slices."
    )
