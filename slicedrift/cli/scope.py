"""The arguments that say what a command works on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.analysis import judge_workspaces
from slicedrift.cli.console import progress_bar
from slicedrift.core.errors import UsageError
from slicedrift.core.paths import relative
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.opening import WHOLE_PROJECT, Overrides, Project
from slicedrift.workspace import open_projects, open_workspaces


class Scope(NamedTuple):
    """The paths and the options that choose the projects of a run, as the command line gives them."""

    paths: Sequence[Path] = ()
    root: Path | None = None
    slices: Path | None = None
    dialect: str | None = None
    jobs: int | None = None
    slice_names: tuple[str, ...] = ()

    @property
    def arguments(self) -> dict[str, Any]:
        """For `slicedrift.analyze` and `slicedrift.check`."""
        return self._asdict()

    @property
    def overrides(self) -> Overrides:
        return Overrides.of(self.root, self.slices, self.dialect, self.slice_names)

    def projects(self) -> list[Project]:
        return open_projects(self.paths, self.overrides)

    def judge(self) -> Analysis:
        """The verdicts, for a command that builds on them."""
        with progress_bar() as progress:
            return judge_workspaces(open_workspaces(self.paths, self.overrides), ReadOptions(self.jobs, progress))

    def one_project(self) -> tuple[Project, list[str]]:
        """All of one project, and the paths as they were given: to these commands a source file is a choice too."""
        project = self.projects()[0]
        paths = [path.resolve() for path in self.paths]
        homes = [project.root.resolve(), (project.root / (project.named_tree or "")).resolve()]
        for path in paths:
            if not any(map(path.is_relative_to, homes)):
                raise UsageError(f"this works on one project at a time, and {path} is not in {project.root}")
        return project._replace(selected=WHOLE_PROJECT), [relative(path, project.root) for path in paths] or [""]
