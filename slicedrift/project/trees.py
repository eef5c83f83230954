"""The folders that hold a project's model, such as `.slices`. Each is called a tree."""

from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files
from slicedrift.core.paths import join
from slicedrift.project.walk import is_never_entered

DEFAULT_TREE = ".slices"


class Tree(NamedTuple):
    """One folder of designs, with all that is in it."""

    folder: str
    files: list[str]
    unlisted: dict[str, BrokenFile]
    """Folders that could not be listed."""
    is_empty: bool


def is_kit_folder(name: str) -> bool:
    return name == ".build-kit" or name.startswith(".build-kit-")


def trees_in(files: Files, folder: str, names: list[str]) -> list[str]:
    """The trees in a folder, from the names of all that it holds."""
    trees = []
    if DEFAULT_TREE in names:
        trees.append(join(folder, DEFAULT_TREE))
    for name in sorted(filter(is_kit_folder, names)):
        kit = join(folder, name)
        kit_folders, _ = files.list(kit, follow_links=True)
        if DEFAULT_TREE in kit_folders:
            trees.append(join(kit, DEFAULT_TREE))
    return trees


def walk_tree(files: Files, tree: str) -> Tree:
    """A tree counts whole, even where git ignores it or a context is called `build`."""
    found: list[str] = []
    unlisted: dict[str, BrokenFile] = {}
    seen: set[str] = set()
    pending = [tree]
    for folder in pending:
        try:
            folder_names, file_names = files.list(folder, follow_links=True)
        except BrokenFile as error:
            unlisted[folder] = error
            continue
        found += [join(folder, name) for name in file_names]
        if folder_names and (identity := files.identity(folder)) not in seen:
            seen.add(identity)
            pending += sorted(join(folder, name) for name in folder_names if not is_never_entered(name))
    return Tree(tree, found, unlisted, is_empty=not found and not seen)
