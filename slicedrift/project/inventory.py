"""One walk over a project, to list the files that matter."""

import re
from collections.abc import Callable

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files, is_within, join
from slicedrift.core.model import CODE_SLICE
from slicedrift.project.ignores import Ignores

TREES = (".slices", ".build-kit/.slices")
TEMPORARY_PREFIX = f".{CODE_SLICE}."
TEMPORARY_SUFFIX = ".tmp"

_TEST_FILE = re.compile(r"\.(test|tests|spec)\.([cm]?[jt]s|[jt]sx)$", re.IGNORECASE)
_SKIPPED_FOLDERS = frozenset({"node_modules", "dist", "build"})


def is_test_file(name: str) -> bool:
    return _TEST_FILE.search(name) is not None


class Inventory:
    def __init__(self) -> None:
        self.tests: list[str] = []
        self.designs: list[str] = []
        self.indexes: list[str] = []
        self.pointers: list[str] = []
        self.code_slices: list[str] = []
        self.leftovers: list[str] = []
        """Temporary files of a run that was killed."""
        self.trees: list[str] = []
        self.nested_roots: list[str] = []
        self.lent: dict[str, str] = {}
        """The folders that a nested root names as its model, each with that root."""
        self.unlisted: dict[str, BrokenFile] = {}
        """Folders that could not be listed."""

    def note(self, folder: str, name: str) -> None:
        lowered = name.lower()
        if lowered == "slice.json":
            self.designs.append(join(folder, name))
        elif name == CODE_SLICE:
            self.code_slices.append(join(folder, name))
        elif name.startswith(TEMPORARY_PREFIX) and name.endswith(TEMPORARY_SUFFIX):
            self.leftovers.append(join(folder, name))

    def lend(self, tree: str, nested_root: str) -> None:
        """The tests of these designs are not in this project, so here they would all seem to be deleted."""
        self.lent[tree] = nested_root
        for paths in (self.designs, self.indexes, self.code_slices, self.leftovers, self.trees):
            paths[:] = [path for path in paths if not is_within(path, tree)]


IsRoot = Callable[[str, list[str], list[str]], bool]


def take_inventory(files: Files, ignores: Ignores, slices: str | None, is_root: IsRoot) -> Inventory:
    found = Inventory()
    for tree in TREES if slices is None else (slices,):
        _walk_tree(files, tree, found)
    _walk_code(files, ignores, is_root, found)
    for paths in (found.tests, found.designs, found.indexes, found.pointers, found.code_slices, found.nested_roots):
        paths[:] = sorted(set(paths))
    return found


def _list(files: Files, folder: str, found: Inventory, follow_links: bool = False) -> tuple[list[str], list[str]]:
    try:
        return files.list(folder, follow_links)
    except BrokenFile as error:
        found.unlisted[folder] = error
        return [], []


def _walk_tree(files: Files, tree: str, found: Inventory) -> None:
    """A model's tree counts whole, even where git ignores it or a context is called `build`."""
    pending, seen = [tree], set()
    for folder in pending:
        folders, names = _list(files, folder, found, follow_links=True)
        if folder == tree and (folders or names):
            found.trees.append(tree)
        for name in names:
            found.note(folder, name)
            if name.lower() == "index.json":
                found.indexes.append(join(folder, name))
        if folders and (identity := files.identity(folder)) not in seen:
            seen.add(identity)
            pending += sorted(join(folder, name) for name in folders if name[0] != "." and name != "node_modules")


def _walk_code(files: Files, ignores: Ignores, is_root: IsRoot, found: Inventory) -> None:
    pending = [""]
    for folder in pending:
        folders, names = _list(files, folder, found)
        if folder and is_root(folder, folders, names):
            found.nested_roots.append(folder)
            continue
        ignores.enter(folder, folders, names)
        for name in names:
            if name.endswith((".json", ".JSON", TEMPORARY_SUFFIX)):
                if name == ".slice.json":
                    found.pointers.append(join(folder, name))
                elif not any(is_within(folder, tree) for tree in found.trees):
                    found.note(folder, name)
            elif name[0] != "." and _TEST_FILE.search(name) and (path := join(folder, name)) not in ignores:
                found.tests.append(path)
        for name in folders:
            if name[0] != "." and name not in _SKIPPED_FOLDERS and (path := join(folder, name)) + "/" not in ignores:
                pending.append(path)
