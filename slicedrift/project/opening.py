"""Opening one project: its settings, and the list of its files."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.errors import UsageError
from slicedrift.core.files import Files
from slicedrift.core.paths import from_working_folder, is_within, join, relative
from slicedrift.core.settings import SETTINGS_FILE, Dialect, Settings, load_settings
from slicedrift.core.spelling import suggestion
from slicedrift.project.conventions import FileConventions
from slicedrift.project.disk_files import DiskFiles
from slicedrift.project.ignores import Ignores
from slicedrift.project.inventory import Inventory, take_inventory
from slicedrift.project.staged import StagedFiles
from slicedrift.project.subfolder import Subfolder
from slicedrift.project.trees import trees_in
from slicedrift.project.walk import IsRoot
from slicedrift.project.writing import stays_inside

StrPath = str | os.PathLike[str]

WHOLE_PROJECT = ("",)


class Overrides(NamedTuple):
    """What the command line or the API's caller sets in place of the defaults."""

    root: Path | None = None
    slices: Path | None = None
    dialect: Dialect | None = None
    staged: bool = False
    """Read git's index in place of the work tree."""
    writes: bool = False
    """The run replaces the `code-slice.json` files on the disk, so it reads those there even with `staged`."""
    slice_names: tuple[str, ...] = ()
    """The titles or ids that `--slice` gives."""

    @staticmethod
    def of(
        root: StrPath | None, slices: StrPath | None, dialect: str | None = None, slice_names: str | Iterable[str] = ()
    ) -> "Overrides":
        """From the arguments as a user gives them."""
        if dialect is not None and dialect not in list(Dialect):
            raise UsageError(f"unknown dialect '{dialect}'. {suggestion(dialect, Dialect)}")
        names = (slice_names,) if isinstance(slice_names, str) else tuple(slice_names)
        chosen_dialect = None if dialect is None else Dialect(dialect)
        return Overrides(_resolved(root), _resolved(slices), chosen_dialect, slice_names=names)


class Project(NamedTuple):
    """One root with its settings and files, and the paths in it that a run was asked for."""

    root: Path
    files: Files
    settings: Settings
    named_tree: str | None
    """The model's folder where one was named, relative to the root."""
    inventory: Inventory
    conventions: FileConventions
    selected: tuple[str, ...] = WHOLE_PROJECT
    slice_names: tuple[str, ...] = ()
    """They select slices beside those that the paths select."""

    @property
    def is_wholly_selected(self) -> bool:
        return self.selected == WHOLE_PROJECT

    @property
    def is_checked_out(self) -> bool:
        """False for the files of an earlier commit."""
        return _is_checked_out(self.files)

    @property
    def is_staged(self) -> bool:
        return isinstance(self.files, StagedFiles)

    def selects(self, path: str) -> bool:
        """Whether the path is a selected one, or lies in a selected folder."""
        return f"{path}/".startswith(_as_prefixes(self.selected))

    def may_write_in(self, folder: str) -> bool:
        """False where a symbolic link takes the folder out of both the root and the named model."""
        if stays_inside(self.root, folder):
            return True
        return self.named_tree is not None and stays_inside(self.root / self.named_tree, str(self.root / folder))

    def excludes(self, path: str) -> bool:
        """Whether the setting `exclude` names it. A folder's path ends with a slash."""
        return self.inventory.ignores.is_excluded(path)


def open_project(
    root: Path,
    files: Files,
    overrides: Overrides,
    conventions: FileConventions,
    ignored: frozenset[str] | None,
    settings: Settings | None = None,
) -> Project:
    """`ignored` is what `ignored_by_git` gives. `settings` stand in for those of the project's own file."""
    settings_file = from_working_folder(root / SETTINGS_FILE)
    settings = settings or load_settings(files, settings_file)
    if overrides.dialect:
        settings = settings._replace(dialect=overrides.dialect)

    named_tree = None
    if named := overrides.slices or _named_model(root, settings):
        if _is_checked_out(files) and not os.path.isdir(named):
            raise UsageError(f"{settings_file}: 'slices' names {settings.slices}, which is not a folder")
        named_tree = relative(named, root)

    ignores = Ignores(files, ignored, settings.exclude)
    inventory = take_inventory(
        files, ignores, conventions, named_tree, _nested_root_test(files, overrides, conventions)
    )
    for nested_root in inventory.nested_roots:
        inventory = _without_nested_model(root, files, inventory, nested_root)
    return Project(root, files, settings, named_tree, inventory, conventions, slice_names=overrides.slice_names)


def has_own_model(files: Files, folder: str, names: list[str]) -> bool:
    """Whether a folder has settings or a tree, from the names of all that it holds."""
    return SETTINGS_FILE in names or bool(trees_in(files, folder, names))


def model_named_in(files: Files, root: Path, folder: str = "") -> Path | None:
    """The model that the settings in a folder name. Their faults are reported if that project is opened."""
    try:
        return _named_model(root / folder, load_settings(Subfolder(files, folder), SETTINGS_FILE))
    except UsageError:
        return None


def shared_model_error(first_root: Path, second_root: Path, model: Path) -> UsageError:
    first, second, shared = map(from_working_folder, (first_root, second_root, model))
    return UsageError(
        f"{first} and {second} share the model {shared}. "
        f"Keep one {SETTINGS_FILE} in a folder above both, or pass --root."
    )


def _resolved(folder: StrPath | None) -> Path | None:
    return None if folder is None else Path(folder).resolve()


@lru_cache(maxsize=1)
def _as_prefixes(selected: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(join(path, "") for path in selected)


def _is_checked_out(files: Files) -> bool:
    return isinstance(files, DiskFiles | StagedFiles)


def _named_model(root: Path, settings: Settings) -> Path | None:
    if not settings.slices:
        return None
    return Path(os.path.normpath(root / settings.slices))


def _without_nested_model(root: Path, files: Files, inventory: Inventory, nested_root: str) -> Inventory:
    model = model_named_in(files, root, nested_root)
    if model is None or model.is_relative_to(root / nested_root):
        return inventory
    tree = relative(model, root)
    if inventory.tests and any(is_within(tree, own) for own in inventory.trees):
        raise shared_model_error(root, root / nested_root, model)
    return inventory.without_model_of(nested_root, tree)


def _nested_root_test(files: Files, overrides: Overrides, conventions: FileConventions) -> IsRoot:
    """Under a root that has a model, a package is a project of its own only if it has a model too."""
    if overrides.root or overrides.slices:
        return lambda folder, folder_names, file_names: False
    top_folders, top_files = files.list("")
    root_has_model = has_own_model(files, "", top_folders + top_files)

    def is_root(folder: str, folder_names: list[str], file_names: list[str]) -> bool:
        if not root_has_model and conventions.marks_a_root(file_names, top_files):
            return True
        return has_own_model(files, folder, folder_names + file_names)

    return is_root
