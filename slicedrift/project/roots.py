"""Which projects a run spans, and which paths it selects in each."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import Files
from slicedrift.core.paths import from_working_folder, is_within, relative
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.project.conventions import FileConventions
from slicedrift.project.disk_files import DiskFiles
from slicedrift.project.git import git_root
from slicedrift.project.ignores import ignored_by_git
from slicedrift.project.opening import (
    WHOLE_PROJECT,
    Overrides,
    Project,
    StrPath,
    has_own_model,
    model_named_in,
    open_project,
    shared_model_error,
)
from slicedrift.project.staged import StagedFiles
from slicedrift.project.trees import is_kit_folder


def find_projects(paths: Iterable[StrPath], overrides: Overrides, conventions: FileConventions) -> list[Project]:
    for option, folder in (("--root", overrides.root), ("--slices", overrides.slices)):
        if folder is not None and not os.path.isdir(folder):
            raise UsageError(f"{option} {folder}: there is no such folder")
    waiting = _paths_by_root(paths, overrides, conventions)
    projects = []
    while waiting:
        root = min(waiting)  # outer roots first, because they add paths for their nested ones
        project = open_project(root, _files_of(root, overrides), overrides, conventions, ignored_by_git(root))
        project = _select(project, waiting.pop(root))
        # With `--slice`, a path that stands for the whole project only says where to look.
        is_narrowed = project.slice_names and project.is_wholly_selected
        projects.append(project._replace(selected=()) if is_narrowed else project)
        for nested_root, path in _selected_in_nested_roots(project):
            waiting[nested_root].append(path)
    _refuse_shared_model(projects)
    return projects


def _paths_by_root(
    paths: Iterable[StrPath], overrides: Overrides, conventions: FileConventions
) -> defaultdict[Path, list[str]]:
    by_root: defaultdict[Path, list[str]] = defaultdict(list)
    for path in map(_existing, paths):
        root = overrides.root or _root_of(path, overrides, conventions)
        by_root[root].append(relative(path, root))
    if not by_root:
        by_root[overrides.root or _nearest_root(Path.cwd(), conventions)] = [""]
    return by_root


def _files_of(root: Path, overrides: Overrides) -> Files:
    if overrides.staged:
        return StagedFiles(root, with_code_slices=not overrides.writes)
    return DiskFiles(root)


def _existing(path: StrPath) -> Path:
    absolute = Path(os.path.abspath(path))
    if not os.path.exists(absolute):
        raise UsageError(f"{os.fspath(path)}: there is no such file or folder")
    if absolute.is_dir():
        return absolute.resolve()
    # The file itself may be a link: it counts where it is listed, not where it leads.
    return absolute.parent.resolve() / absolute.name


def _root_of(path: Path, overrides: Overrides, conventions: FileConventions) -> Path:
    nearest = _nearest_root(path if path.is_dir() else path.parent, conventions)
    if conventions.has_test_name(path.name):
        return nearest
    # A design may lie in a model outside its project. Then no folder above it is the root that holds its tests.
    working_root = _nearest_root(Path.cwd(), conventions)
    if working_root == nearest:
        return nearest
    if overrides.slices and not working_root.is_relative_to(nearest) and _has_root_marker(nearest, conventions):
        return nearest
    model = overrides.slices or model_named_in(DiskFiles(working_root), working_root)
    if model and path.is_relative_to(os.path.realpath(model)):
        return working_root
    return nearest


def _nearest_root(start: Path, conventions: FileConventions) -> Path:
    # A kit's folder holds a `.slices`, but the project is the folder around it.
    candidates = [folder for folder in (start, *start.parents) if not is_kit_folder(folder.name)]
    for folder in candidates:
        if _has_model(folder):
            return folder
    for folder in candidates:
        if _has_root_marker(folder, conventions):
            return _above_modules(folder, conventions)
    if top := git_root(start):
        return top
    return Path.cwd() if start.is_relative_to(Path.cwd()) else start


def _above_modules(folder: Path, conventions: FileConventions) -> Path:
    def has_marker(one: Path) -> bool:
        return any(os.path.exists(one / marker) for marker in conventions.module_markers)

    while folder.parent != folder and has_marker(folder) and has_marker(folder.parent):
        folder = folder.parent
    return folder


def _has_model(folder: Path) -> bool:
    try:
        return has_own_model(DiskFiles(folder), "", os.listdir(folder))
    except (OSError, BrokenFile):
        return False


def _has_root_marker(folder: Path, conventions: FileConventions) -> bool:
    return any(os.path.exists(folder / marker) for marker in conventions.build_folders)


def _select(project: Project, paths: list[str]) -> Project:
    tests = set(project.inventory.tests)
    designs = set(project.inventory.designs)
    selected = set()
    for path in paths:
        _refuse_outside(project, path)
        is_test = path in tests and not project.conventions.is_helper(project.files, path)
        if is_test or path in designs or (project.root / path).is_dir():
            selected.add(path)
        elif project.conventions.has_test_name(path):
            _refuse_unless_excluded(project, path)
        elif any(is_within(path, tree) for tree in project.inventory.nested_models):
            selected.add(path)
        else:
            selected.add("")  # any test may import it, and an index or a setting bears on every slice
    if "" in selected:
        return project._replace(selected=WHOLE_PROJECT)
    return project._replace(selected=tuple(sorted(selected)))


def _refuse_outside(project: Project, path: str) -> None:
    is_in_named_model = project.named_tree and is_within(path, project.named_tree)
    if is_within(path, "..") and not is_in_named_model:
        raise UsageError(f"{from_working_folder(project.root / path)} is outside the project root {project.root}")


def _refuse_unless_excluded(project: Project, unread_test: str) -> None:
    """A hook passes every staged test, so one that the settings leave out is no mistake."""
    if not project.excludes(unread_test):
        raise UsageError(
            f"{from_working_folder(project.root / unread_test)} is not read: it is ignored by git, hidden, in a build "
            f"folder or not staged. Move or stage it, or list it under 'exclude' in {SETTINGS_FILE}."
        )


def _selected_in_nested_roots(project: Project) -> Iterator[tuple[Path, str]]:
    """Each nested root that the selected paths reach, with the path that they select there."""
    for tree, nested_root in project.inventory.nested_models.items():
        root = project.root / nested_root
        for selected in project.selected:
            if is_within(selected, tree):
                yield root, relative(project.root / selected, root)
            elif is_within(tree, selected):
                yield root, relative(project.root / tree, root)
    for nested_root in project.inventory.nested_roots:
        if any(is_within(nested_root, selected) for selected in project.selected):
            yield project.root / nested_root, ""


def _refuse_shared_model(projects: list[Project]) -> None:
    """Each root would take the other's drift for stale, and remove it."""
    owners: dict[str, Project] = {}
    for project in projects:
        if not project.inventory.tests:
            continue
        for tree in project.inventory.trees:
            first = owners.setdefault(os.path.realpath(project.root / tree), project)
            if first is not project:
                raise shared_model_error(first.root, project.root, project.root / tree)
