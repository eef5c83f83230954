"""Which projects a run spans, and what it selects in each."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.errors import UsageError
from slicedrift.core.files import DiskFiles, Files, is_within, join, relative
from slicedrift.core.settings import SETTINGS_FILE, Dialect, Settings, load_settings
from slicedrift.project.git import git_root
from slicedrift.project.ignores import Ignores, ignored_by_git
from slicedrift.project.inventory import TREES, Inventory, IsRoot, is_test_file, take_inventory

StrPath = str | os.PathLike[str]


class Overrides(NamedTuple):
    """What the command line or the API's caller sets in place of the defaults."""

    root: Path | None = None
    slices: Path | None = None
    dialect: Dialect | None = None


class Project(NamedTuple):
    root: Path
    files: Files
    settings: Settings
    slices: str | None
    """The model's folder where one was named, relative to the root."""
    inventory: Inventory
    selected: tuple[str, ...] = ("",)
    """The paths asked for. The empty path is the whole project."""


def find_projects(paths: Iterable[StrPath], overrides: Overrides) -> list[Project]:
    for option, folder in (("--root", overrides.root), ("--slices", overrides.slices)):
        if folder is not None and not folder.is_dir():
            raise UsageError(f"{option} {folder}: there is no such folder")
    wanted: dict[Path, list[str]] = {}
    for path in map(_existing, paths):
        root = overrides.root or nearest_root(path if path.is_dir() else path.parent, path)
        wanted.setdefault(root, []).append(relative(path, root))
    if not wanted:
        wanted[overrides.root or nearest_root(Path.cwd())] = [""]
    projects = []
    while wanted:
        root = min(wanted)  # outer roots first, so that they can hand their nested ones on
        project = _select(open_project(root, DiskFiles(root), overrides, ignored_by_git(root)), wanted.pop(root))
        projects.append(project)
        for nested in selected_nested_roots(project):
            wanted.setdefault(root / nested, []).append("")
    _refuse_shared_model(projects)
    return projects


def open_project(root: Path, files: Files, overrides: Overrides, ignored: frozenset[str] | None) -> Project:
    settings = load_settings(files, _shown(root / SETTINGS_FILE))
    if overrides.dialect:
        settings = settings._replace(dialect=overrides.dialect)
    named = overrides.slices or (settings.slices and Path(os.path.normpath(root / settings.slices)))
    if named and isinstance(files, DiskFiles) and not named.is_dir():
        raise UsageError(f"{_shown(root / SETTINGS_FILE)}: 'slices' names {settings.slices}, which is not a folder")
    slices = relative(named, root) if named else None
    ignores = Ignores(files, ignored, settings.exclude)
    inventory = take_inventory(files, ignores, slices, _root_test(files, overrides))
    return Project(root, files, settings, slices, inventory)


def selected_nested_roots(project: Project) -> Iterator[str]:
    return (root for root in project.inventory.nested_roots if any(is_within(root, p) for p in project.selected))


def nearest_root(start: Path, path: Path | None = None) -> Path:
    above = (start, *start.parents)
    for markers in ((SETTINGS_FILE, *TREES), ("package.json",)):
        for folder in above:
            # `.build-kit` holds a `.slices`, but the project is the folder around it.
            if folder.name != ".build-kit" and any(os.path.exists(folder / marker) for marker in markers):
                return folder
    working = Path.cwd()
    return git_root(start) or (working if path is None or path.is_relative_to(working) else start)


def _root_test(files: Files, overrides: Overrides) -> IsRoot:
    if overrides.root or overrides.slices:
        return lambda folder, folders, names: False

    def has_model(folder: str, folders: list[str], names: list[str]) -> bool:
        if SETTINGS_FILE in names or ".slices" in folders or ".slices" in names:
            return True
        return ".build-kit" in folders and ".slices" in files.list(join(folder, ".build-kit"), True)[0]

    if has_model("", *files.list("")):
        return has_model
    return lambda folder, folders, names: "package.json" in names or has_model(folder, folders, names)


def _existing(path: StrPath) -> Path:
    absolute = Path(os.path.abspath(path))
    if not os.path.exists(absolute):
        raise UsageError(f"{os.fspath(path)}: there is no such file or folder")
    # The file itself may be a link: it counts where it is listed, not where it leads.
    return absolute.resolve() if absolute.is_dir() else absolute.parent.resolve() / absolute.name


def _select(project: Project, paths: list[str]) -> Project:
    tests, designs = set(project.inventory.tests), set(project.inventory.designs)
    selected = set()
    for path in paths:
        shown = _shown(project.root / path)
        if path.split("/")[0] == ".." and not (project.slices and is_within(path, project.slices)):
            raise UsageError(f"{shown} is outside the project root {project.root}")
        if path in tests or path in designs or (project.root / path).is_dir():
            selected.add(path)
        elif is_test_file(path):
            raise UsageError(f"{shown} is not read: it is ignored, excluded, hidden or in a build folder")
        else:
            selected.add("")  # any test may import it, and an index or a setting bears on every slice
    return project._replace(selected=("",) if "" in selected else tuple(sorted(selected)))


def _refuse_shared_model(projects: list[Project]) -> None:
    """Each root would take the other's drift for stale, and remove it."""
    owners: dict[str, Project] = {}
    for project in projects:
        for tree in project.inventory.trees if project.inventory.tests else ():
            first = owners.setdefault(os.path.realpath(project.root / tree), project)
            if first is not project:
                raise UsageError(
                    f"{_shown(first.root)} and {_shown(project.root)} share the model {_shown(project.root / tree)}. "
                    f"Keep one {SETTINGS_FILE} in a folder above both, or pass --root."
                )


def _shown(path: Path) -> str:
    try:
        return os.path.relpath(path)
    except ValueError:  # on another drive
        return str(path)
