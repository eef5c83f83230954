"""One walk over a project, to list the files that matter."""

from collections.abc import Callable

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files, is_within, join
from slicedrift.core.model import CODE_SLICE
from slicedrift.core.test_paths import is_test_file, unsupported_language
from slicedrift.project.ignores import Ignores

DEFAULT_TREE = ".slices"
POINTER = ".slice.json"
WHOLE_EXPORT = "config.json"
CURRENT_CONTEXT = "current_context.json"
TEMPORARY_PREFIX = f".{CODE_SLICE}."
TEMPORARY_SUFFIX = ".tmp"

_BUILD_FOLDERS = ("dist", "build")


def is_kit_folder(name: str) -> bool:
    return name == ".build-kit" or name.startswith(".build-kit-")


def trees_in(files: Files, folder: str, names: list[str]) -> list[str]:
    """The model's trees in a folder, from the names of all that it holds."""
    kits = [join(folder, name) for name in sorted(names) if is_kit_folder(name)]
    own = [join(folder, DEFAULT_TREE)] if DEFAULT_TREE in names else []
    return own + [join(kit, DEFAULT_TREE) for kit in kits if DEFAULT_TREE in files.list(kit, True)[0]]


class Inventory:
    def __init__(self) -> None:
        self.tests: list[str] = []
        self.unsupported_tests: list[str] = []
        """Those in a language that is not read."""
        self.designs: list[str] = []
        self.indexes: list[str] = []
        self.pointers: list[str] = []
        self.exports: list[str] = []
        """Each `config.json` in a tree, and that of the root."""
        self.current_contexts: list[str] = []
        self.code_slices: list[str] = []
        self.leftovers: list[str] = []
        """Temporary files of a run that was killed."""
        self.trees: list[str] = []
        self.nested_roots: list[str] = []
        self.lent: dict[str, str] = {}
        """The folders that a nested root names as its model, each with that root."""
        self.unlisted: dict[str, BrokenFile] = {}
        """Folders that could not be listed."""
        self.unfollowed_links: list[str] = []
        """Links to a folder outside the root, or to one that is not there."""

    @property
    def model_files(self) -> list[str]:
        return [*self.designs, *self.indexes, *self.pointers, *self.exports, *self.current_contexts]

    def note(self, folder: str, name: str) -> None:
        if name.lower() == "slice.json":
            self.designs.append(join(folder, name))
        elif name == CODE_SLICE:
            self.code_slices.append(join(folder, name))
        elif name.startswith(TEMPORARY_PREFIX) and name.endswith(TEMPORARY_SUFFIX):
            self.leftovers.append(join(folder, name))

    def lend(self, tree: str, nested_root: str) -> None:
        """The tests of these designs are not in this project, so here they would all seem to be deleted."""
        self.lent[tree] = nested_root
        for paths in (self.designs, self.indexes, self.exports, self.code_slices, self.leftovers, self.trees):
            paths[:] = [path for path in paths if not is_within(path, tree)]


IsRoot = Callable[[str, list[str], list[str]], bool]


def take_inventory(files: Files, ignores: Ignores, slices: str | None, is_root: IsRoot) -> Inventory:
    found = Inventory()
    folders, names = _list(files, "", found)
    for tree in trees_in(files, "", folders + names) if slices is None else [slices]:
        _walk_tree(files, tree, found)
    if WHOLE_EXPORT in names:
        found.exports.append(WHOLE_EXPORT)
    _CodeWalk(files, ignores, is_root, found).walk()
    for paths in vars(found).values():
        if isinstance(paths, list) and paths is not found.trees:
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
    only_in_trees = {"index.json": found.indexes, WHOLE_EXPORT: found.exports, CURRENT_CONTEXT: found.current_contexts}
    pending, seen = [tree], set()
    for folder in pending:
        folders, names = _list(files, folder, found, follow_links=True)
        if folder == tree and (folders or names):
            found.trees.append(tree)
        for name in names:
            found.note(folder, name)
            if name.lower() in only_in_trees:
                only_in_trees[name.lower()].append(join(folder, name))
        if folders and (identity := files.identity(folder)) not in seen:
            seen.add(identity)
            pending += sorted(join(folder, name) for name in folders if name[0] != "." and name != "node_modules")


class _CodeWalk:
    """Real folders go first, so that a link counts only where nothing else leads to its folder."""

    def __init__(self, files: Files, ignores: Ignores, is_root: IsRoot, found: Inventory) -> None:
        self._files = files
        self._ignores = ignores
        self._is_root = is_root
        self._found = found
        self._walked: list[str] = []
        self._links: list[str] = []

    def walk(self) -> None:
        self._walk_from("", set())
        while self._links:
            link = min(self._links)
            self._links.remove(link)
            self._follow(link)

    def _follow(self, link: str) -> None:
        target = self._files.link_target(link)
        if target is None:
            self._found.unfollowed_links.append(link)
        elif "node_modules" not in target.split("/") and not self._is_spoken_for(target):
            self._walk_from(link, set(map(self._files.identity, self._walked)))

    def _is_spoken_for(self, folder: str) -> bool:
        return any(is_within(folder, other) for other in (*self._found.trees, *self._found.nested_roots))

    def _walk_from(self, start: str, seen: set[str]) -> None:
        pending = [start]
        for folder in pending:
            if not seen or self._files.identity(folder) not in seen:
                self._walked.append(folder)
                pending += self._enter(folder)

    def _enter(self, folder: str) -> list[str]:
        """Notes the folder's files, and returns its subfolders that are part of the project."""
        folders, names = _list(self._files, folder, self._found, follow_links=True)
        if folder and self._is_root(folder, folders, names):
            self._found.nested_roots.append(folder)
            return []
        self._ignores.enter(folder, folders, names)
        left_out = ("node_modules", *(_BUILD_FOLDERS if "package.json" in names else ()))
        for name in names:
            if name not in left_out:
                self._note(folder, name)
        paths = (join(folder, name) for name in folders if name[0] != "." and name not in left_out)
        wanted = [path for path in paths if f"{path}/" not in self._ignores]
        links = {path for path in wanted if self._files.is_link(path)}
        self._links += [link for link in links if link not in self._ignores]  # to git, a link is a file
        return [path for path in wanted if path not in links]

    def _note(self, folder: str, name: str) -> None:
        path = join(folder, name)
        if name == POINTER:
            self._found.pointers.append(path)
        elif name.endswith((".json", ".JSON", TEMPORARY_SUFFIX)):
            if not any(is_within(folder, tree) for tree in self._found.trees):
                self._found.note(folder, name)
        elif name[0] != "." and (paths := self._list_for(path, name)) is not None and path not in self._ignores:
            paths.append(path)

    def _list_for(self, path: str, name: str) -> list[str] | None:
        if is_test_file(path):
            return self._found.tests
        if unsupported_language(name):
            return self._found.unsupported_tests
        is_dangling = "." not in name and self._files.is_link(path) and not self._files.is_file(path)
        return self._found.unfollowed_links if is_dangling else None
