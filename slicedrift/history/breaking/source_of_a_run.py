"""The source of all the projects of a run as one, since an event may move from one package to another."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.declarations import SourceFile
from slicedrift.core.errors import UsageError
from slicedrift.core.model import Model
from slicedrift.core.paths import relative
from slicedrift.core.settings import Settings
from slicedrift.core.steps import UNRESOLVED
from slicedrift.drift.results import rebased
from slicedrift.frontends.reading import ReadOptions
from slicedrift.history.branch_point import at_branch_point
from slicedrift.history.gaps import missing_files
from slicedrift.project.opening import Overrides, Project, open_project
from slicedrift.project.subfolder import Subfolder
from slicedrift.workspace import Workspace


class Package(NamedTuple):
    """One project at one moment."""

    files: list[SourceFile]
    """With their paths from the root of the run."""
    model: Model


def package_of(workspace: Workspace, top: Path, options: ReadOptions) -> Package:
    folder = relative(workspace.project.root, top)
    files = workspace.read_sources(options)
    return Package([_from_top(folder, file) for file in files] if folder else files, workspace.model)


def earlier_packages(today: Sequence[Workspace], top: Path, reference: str, overrides: Overrides) -> Iterator[Package]:
    """Each of today's at the branch point, and those inside them that have since been moved or deleted."""
    roots = {workspace.project.root for workspace in today}
    for workspace in today:
        project = workspace.project
        with at_branch_point(reference, workspace, overrides) as commit:
            yield package_of(commit.workspace, top, ReadOptions())
            for gone in _gone_from(commit.workspace.project, roots, overrides):
                if project.selects(relative(gone.root, project.root)):
                    yield package_of(Workspace(gone), top, ReadOptions())
            commit.refuse_gap(missing_files(project, commit.repository, commit.files))


def _gone_from(outer: Project, roots_of_today: set[Path], overrides: Overrides) -> Iterator[Project]:
    for folder in outer.inventory.nested_roots:
        if outer.root / folder not in roots_of_today:
            nested = _open_nested(outer, folder, overrides)
            yield nested
            yield from _gone_from(nested, roots_of_today, overrides)


def _open_nested(outer: Project, folder: str, overrides: Overrides) -> Project:
    """Settings that were wrong at that commit can no longer be mended, so the defaults stand in."""
    root, files = outer.root / folder, Subfolder(outer.files, folder)
    try:
        return open_project(root, files, overrides, outer.conventions, frozenset())
    except UsageError:
        return open_project(root, files, overrides, outer.conventions, frozenset(), Settings())


def _from_top(folder: str, file: SourceFile) -> SourceFile:
    path = rebased(folder, file.path)
    handlers = (
        handler._replace(
            file=path,
            types_from=frozenset(one if one == UNRESOLVED else rebased(folder, one) for one in handler.types_from),
        )
        for handler in file.handlers
    )
    types = (type_._replace(file=path) for type_ in file.types)
    return file._replace(path=path, types=tuple(types), handlers=tuple(handlers))
