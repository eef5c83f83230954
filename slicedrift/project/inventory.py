"""A project's files, sorted by what they are to slicedrift."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files
from slicedrift.core.model import CODE_SLICE
from slicedrift.core.paths import base_name, is_within
from slicedrift.project.conventions import FileConventions
from slicedrift.project.ignores import Ignores
from slicedrift.project.other_languages import unsupported_language
from slicedrift.project.trees import Tree, trees_in, walk_tree
from slicedrift.project.walk import IsRoot, walk_code
from slicedrift.project.writing import is_temporary_of

POINTER = ".slice.json"
WHOLE_EXPORT = "config.json"

_ONLY_IN_TREES = {"index.json": "indexes", WHOLE_EXPORT: "exports", "current_context.json": "current_contexts"}


class Inventory(NamedTuple):
    """The paths of a project's files, kind by kind, each list in order."""

    tests: list[str]
    unsupported_tests: list[str]
    """Those in a language that is not read."""
    designs: list[str]
    indexes: list[str]
    pointers: list[str]
    exports: list[str]
    """Each `config.json` in a tree, and that of the root."""
    current_contexts: list[str]
    code_slices: list[str]
    leftovers: list[str]
    """Temporary files of a run that was killed."""
    unfollowed_links: list[str]
    """Links to a folder outside the root, or to one that is not there."""
    trees: list[str]
    nested_roots: list[str]
    unlisted: dict[str, BrokenFile]
    """Folders that could not be listed."""
    walked_files: list[str]
    ignores: Ignores
    nested_models: Mapping[str, str] = MappingProxyType({})
    """The folders here that a nested root names as its model, each with that root."""

    @property
    def model_files(self) -> list[str]:
        return [*self.designs, *self.indexes, *self.pointers, *self.exports, *self.current_contexts]

    def all_files(self) -> list[str]:
        """Every file of the project outside its hidden folders, unless git ignores it or the settings exclude it."""
        return sorted(path for path in self.walked_files if path not in self.ignores)

    def without_model_of(self, nested_root: str, tree: str) -> "Inventory":
        """The tests of these designs are in the nested project, so here they would all seem to be deleted."""

        def outside(paths: list[str]) -> list[str]:
            return [path for path in paths if not is_within(path, tree)]

        return self._replace(
            designs=outside(self.designs),
            indexes=outside(self.indexes),
            exports=outside(self.exports),
            code_slices=outside(self.code_slices),
            leftovers=outside(self.leftovers),
            trees=outside(self.trees),
            nested_models={**self.nested_models, tree: nested_root},
        )


def take_inventory(
    files: Files, ignores: Ignores, conventions: FileConventions, named_tree: str | None, is_root: IsRoot
) -> Inventory:
    trees = [walk_tree(files, folder) for folder in _tree_folders(files, named_tree)]
    tree_folders = [tree.folder for tree in trees if not tree.is_empty]
    code = walk_code(files, ignores, conventions, is_root, tree_folders)

    by_kind: dict[str, set[str]] = defaultdict(set)
    for kind, path in _kinds_in_trees(trees):
        by_kind[kind].add(path)
    for path in code.files:
        if code_kind := _kind_in_code(files, ignores, conventions, tree_folders, path):
            by_kind[code_kind].add(path)

    return Inventory(
        tests=sorted(by_kind["tests"]),
        unsupported_tests=sorted(by_kind["unsupported_tests"]),
        designs=sorted(by_kind["designs"]),
        indexes=sorted(by_kind["indexes"]),
        pointers=sorted(by_kind["pointers"]),
        exports=sorted(by_kind["exports"]),
        current_contexts=sorted(by_kind["current_contexts"]),
        code_slices=sorted(by_kind["code_slices"]),
        leftovers=sorted(by_kind["leftovers"]),
        unfollowed_links=sorted({*code.unfollowed_links, *by_kind["unfollowed_links"]}),
        trees=tree_folders,
        nested_roots=sorted(code.nested_roots),
        unlisted={path: error for tree in trees for path, error in tree.unlisted.items()} | code.unlisted,
        walked_files=code.files,
        ignores=ignores,
    )


def _tree_folders(files: Files, named_tree: str | None) -> list[str]:
    if named_tree is not None:
        return [named_tree]
    try:
        folder_names, file_names = files.list("")
    except BrokenFile:
        return []  # the walk over the code reports it
    return trees_in(files, "", folder_names + file_names)


def _kinds_in_trees(trees: list[Tree]) -> Iterator[tuple[str, str]]:
    for tree in trees:
        for path in tree.files:
            name = base_name(path)
            if kind := _kind_in_slice_folder(name) or _ONLY_IN_TREES.get(name.lower()):
                yield kind, path


def _kind_in_slice_folder(name: str) -> str | None:
    """A slice's folder is in a tree, or beside the code."""
    if name.lower() == "slice.json":
        return "designs"
    if name == CODE_SLICE:
        return "code_slices"
    if is_temporary_of(CODE_SLICE, name):
        return "leftovers"
    return None


def _kind_in_code(
    files: Files, ignores: Ignores, conventions: FileConventions, trees: list[str], path: str
) -> str | None:
    name = base_name(path)
    if name == POINTER:
        return "pointers"
    if path == WHOLE_EXPORT:
        return "exports"
    if kind := _kind_in_slice_folder(name):
        is_in_a_tree = any(is_within(path, tree) for tree in trees)
        return None if is_in_a_tree else kind
    if name.startswith("."):
        return None
    kind = _kind_of_test(files, conventions, path)
    if kind and path not in ignores:
        return kind
    return None


def _kind_of_test(files: Files, conventions: FileConventions, path: str) -> str | None:
    name = base_name(path)
    if conventions.is_test_file(path):
        return "tests"
    if unsupported_language(name):
        return "unsupported_tests"
    if "." not in name and files.is_link(path) and not files.is_file(path):
        return "unfollowed_links"  # it may have led to a folder of tests
    return None
