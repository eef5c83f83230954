"""Waiting for saves, and carrying each project's workspace from one save to the next."""

import os
from collections.abc import Iterator
from pathlib import Path

from slicedrift.core.errors import UsageError
from slicedrift.core.model import CODE_SLICE
from slicedrift.core.paths import relative
from slicedrift.frontends.registry import FRONT_ENDS
from slicedrift.project.opening import Project
from slicedrift.project.walk import INSTALLED_PACKAGES
from slicedrift.workspace import Workspace

_SUFFIXES = (
    ".json",
    ".toml",
    ".baseline",
    ".gitignore",
    *(suffix for front_end in FRONT_ENDS for suffix in front_end.suffixes),
)
_NEVER_READ = {INSTALLED_PACKAGES, ".git"}
_FIRST_RUN_AFTER_MS = 50


def saves_in(projects: list[Project], with_code_slices: bool) -> Iterator[set[Path]]:
    """The paths of each save. First comes an empty set, once the watch is in place, so that no save is missed."""
    try:
        import watchfiles
    except ImportError:
        advice = "install with `pip install '<path or git URL>[watch]'`"
        raise UsageError(f"--watch needs the extra `watch`: {advice}") from None
    folders = {project.root for project in projects}
    folders |= {(project.root / tree).resolve() for project in projects for tree in project.inventory.trees}
    batches = watchfiles.watch(
        *folders,
        watch_filter=lambda change, path: _may_be_read(path) and (with_code_slices or CODE_SLICE not in path),
        yield_on_timeout=True,
        rust_timeout=_FIRST_RUN_AFTER_MS,
        ignore_permission_denied=True,
    )
    for number, changes in enumerate(batches):
        if changes or number == 0:
            yield {Path(path) for _, path in changes}


def _may_be_read(path: str) -> bool:
    name = os.path.basename(path)
    if not _NEVER_READ.isdisjoint(path.split(os.sep)):
        return False
    may_be_a_folder = "." not in name[1:]  # a folder that is moved tells nothing of its files
    return may_be_a_folder or name.lower().endswith(_SUFFIXES)


def after_save(earlier: list[Workspace], projects: list[Project], saved: set[Path]) -> list[Workspace]:
    """A workspace for each of the projects as they are now, with all that the save has left valid."""
    by_root = {workspace.project.root: workspace for workspace in earlier}
    workspaces = []
    for project in projects:
        if workspace := by_root.get(project.root):
            changed = {relative(path, project.root) for path in saved} | _unwatched_inputs(workspace)
            workspaces.append(workspace.with_changes(project, changed, added=changed))
        else:
            workspaces.append(Workspace(project))
    return workspaces


def _unwatched_inputs(workspace: Workspace) -> set[str]:
    """These can change with no save to show it: an import or a link may lead out of the watched folders."""
    project = workspace.project
    links = filter(project.files.is_link, workspace.input_paths)
    return {*workspace.imported_paths, *links, *project.inventory.code_slices}
