"""Which projects a run spans, and what it selects in each."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MAX_SOURCE_BYTES, DiskFiles, Files, Subfolder, is_within, relative
from slicedrift.core.settings import SETTINGS_FILE, Dialect, Settings, load_settings
from slicedrift.core.test_paths import has_test_name
from slicedrift.project.git import git_root
from slicedrift.project.ignores import Ignores, ignored_by_git
from slicedrift.project.inventory import Inventory, IsRoot, is_kit_folder, take_inventory, trees_in
from slicedrift.project.staged import StagedFiles

StrPath = str | os.PathLike[str]

_DECLARES_TESTS = re.compile(rb"^(?:describe|suite|it|test)\s*[.(]", re.MULTILINE)


class Overrides(NamedTuple):
    """What the command line or the API's caller sets in place of the defaults."""

    root: Path | None = None
    slices: Path | None = None
    dialect: Dialect | None = None
    staged: bool = False
    """Read git's index in place of the work tree."""
    writes: bool = False
    """The run replaces the `code-slice.json` files on the disk, so it reads those there even with `staged`."""


class Project(NamedTuple):
    root: Path
    files: Files
    settings: Settings
    slices: str | None
    """The model's folder where one was named, relative to the root."""
    inventory: Inventory
    selected: tuple[str, ...] = ("",)
    """The paths asked for. The empty path is the whole project."""

    @property
    def is_wholly_selected(self) -> bool:
        return self.selected == ("",)

    @property
    def is_checked_out(self) -> bool:
        """False for the files of an earlier commit."""
        return isinstance(self.files, DiskFiles | StagedFiles)


def find_projects(paths: Iterable[StrPath], overrides: Overrides) -> list[Project]:
    for option, folder in (("--root", overrides.root), ("--slices", overrides.slices)):
        if folder is not None and not os.path.isdir(folder):
            raise UsageError(f"{option} {folder}: there is no such folder")
    wanted: dict[Path, list[str]] = {}
    for path in map(_existing, paths):
        root = overrides.root or _root_of(path, overrides)
        wanted.setdefault(root, []).append(relative(path, root))
    if not wanted:
        wanted[overrides.root or nearest_root(Path.cwd())] = [""]
    projects = []
    while wanted:
        root = min(wanted)  # outer roots first, so that they can hand their nested ones on
        files = StagedFiles(root, with_code_slices=not overrides.writes) if overrides.staged else DiskFiles(root)
        project = open_project(root, files, overrides, ignored_by_git(root))
        project = _select(project, wanted.pop(root))
        projects.append(project)
        for tree, nested in project.inventory.lent.items():
            for selected in project.selected:
                if is_within(selected, tree) or is_within(tree, selected):
                    inner = selected if is_within(selected, tree) else tree
                    wanted.setdefault(root / nested, []).append(relative(root / inner, root / nested))
        for nested in selected_nested_roots(project):
            wanted.setdefault(root / nested, []).append("")
    _refuse_shared_model(projects)
    return projects


def open_project(root: Path, files: Files, overrides: Overrides, ignored: frozenset[str] | None) -> Project:
    settings = load_settings(files, _shown(root / SETTINGS_FILE))
    if overrides.dialect:
        settings = settings._replace(dialect=overrides.dialect)
    named = overrides.slices or _named_model(root, settings)
    if named and isinstance(files, DiskFiles | StagedFiles) and not os.path.isdir(named):
        raise UsageError(f"{_shown(root / SETTINGS_FILE)}: 'slices' names {settings.slices}, which is not a folder")
    slices = relative(named, root) if named else None
    ignores = Ignores(files, ignored, settings.exclude)
    inventory = take_inventory(files, ignores, slices, _root_test(files, overrides))
    for nested in inventory.nested_roots:
        _lend_model(root, files, inventory, nested)
    return Project(root, files, settings, slices, inventory)


def _named_model(root: Path, settings: Settings) -> Path | None:
    return Path(os.path.normpath(root / settings.slices)) if settings.slices else None


def _model_set_in(files: Files, root: Path, folder: str = "") -> Path | None:
    """The model that the settings in a folder name. Their faults are reported if that project is opened."""
    try:
        return _named_model(root / folder, load_settings(Subfolder(files, folder), SETTINGS_FILE))
    except UsageError:
        return None


def _lend_model(root: Path, files: Files, inventory: Inventory, nested: str) -> None:
    model = _model_set_in(files, root, nested)
    if model is None or model.is_relative_to(root / nested):
        return
    tree = relative(model, root)
    if inventory.tests and any(is_within(tree, own) for own in inventory.trees):
        raise _shared_model(root, root / nested, model)
    inventory.lend(tree, nested)


def _root_of(path: Path, overrides: Overrides) -> Path:
    nearest = nearest_root(path if path.is_dir() else path.parent, path)
    if not has_test_name(path.name) and (here := nearest_root(Path.cwd())) != nearest:
        # A model that lies outside its project has no root above it that holds its tests.
        model = overrides.slices or _model_set_in(DiskFiles(here), here)
        has_own_root = overrides.slices and not here.is_relative_to(nearest) and (nearest / "package.json").exists()
        if model and path.is_relative_to(os.path.realpath(model)) and not has_own_root:
            return here
    return nearest


def selected_nested_roots(project: Project) -> Iterator[str]:
    return (root for root in project.inventory.nested_roots if any(is_within(root, p) for p in project.selected))


def nearest_root(start: Path, path: Path | None = None) -> Path:
    above = (start, *start.parents)
    for is_root in (_has_model, lambda folder: os.path.exists(folder / "package.json")):
        for folder in above:
            # A kit's folder holds a `.slices`, but the project is the folder around it.
            if not is_kit_folder(folder.name) and is_root(folder):
                return folder
    working = Path.cwd()
    return git_root(start) or (working if path is None or path.is_relative_to(working) else start)


def _has_model(folder: Path) -> bool:
    try:
        names = os.listdir(folder)
        return SETTINGS_FILE in names or bool(trees_in(DiskFiles(folder), "", names))
    except (OSError, BrokenFile):
        return False


def _root_test(files: Files, overrides: Overrides) -> IsRoot:
    if overrides.root or overrides.slices:
        return lambda folder, folders, names: False

    def has_model(folder: str, folders: list[str], names: list[str]) -> bool:
        return SETTINGS_FILE in names or bool(trees_in(files, folder, folders + names))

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
        if (path in tests and not _is_helper(project, path)) or path in designs or (project.root / path).is_dir():
            selected.add(path)
        elif has_test_name(path):
            # A hook passes every staged test, so one that the settings leave out is no mistake.
            if path not in Ignores(project.files, frozenset(), project.settings.exclude):
                raise UsageError(
                    f"{shown} is not read: it is ignored by git, hidden, in a build folder or not staged. "
                    f"Move or stage it, or list it under 'exclude' in {SETTINGS_FILE}."
                )
        elif any(is_within(path, tree) for tree in project.inventory.lent):
            selected.add(path)
        else:
            selected.add("")  # any test may import it, and an index or a setting bears on every slice
    return project._replace(selected=("",) if "" in selected else tuple(sorted(selected)))


def _is_helper(project: Project, path: str) -> bool:
    """A file in a folder of tests that declares none. Any test may import it."""
    try:
        return not has_test_name(path) and not _DECLARES_TESTS.search(project.files.read(path, MAX_SOURCE_BYTES))
    except BrokenFile:
        return True


def _refuse_shared_model(projects: list[Project]) -> None:
    """Each root would take the other's drift for stale, and remove it."""
    owners: dict[str, Project] = {}
    for project in projects:
        for tree in project.inventory.trees if project.inventory.tests else ():
            first = owners.setdefault(os.path.realpath(project.root / tree), project)
            if first is not project:
                raise _shared_model(first.root, project.root, project.root / tree)


def _shared_model(first: Path, second: Path, model: Path) -> UsageError:
    return UsageError(
        f"{_shown(first)} and {_shown(second)} share the model {_shown(model)}. "
        f"Keep one {SETTINGS_FILE} in a folder above both, or pass --root."
    )


def _shown(path: Path) -> str:
    try:
        return os.path.relpath(path)
    except ValueError:  # on another drive
        return str(path)
