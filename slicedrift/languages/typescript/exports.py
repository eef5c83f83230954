"""Which file really declares a name that a module exports.

Each module is indexed once, from its syntax alone. The index holds no syntax nodes, so the trees can be dropped.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import parent
from slicedrift.languages.typescript.module_syntax import WHOLE_MODULE, ImportedName, ModuleExports, read_exports

MAX_IMPORT_DEPTH = 50

TreeOf = Callable[[str], Node]


class DeclaredName(NamedTuple):
    """A name at the top level of the file that declares it.

    The name is `default` for a default export that has no name of its own, and WHOLE_MODULE for the file as a whole.
    """

    path: str
    name: str


Origin = DeclaredName | ImportedName


class _Search(NamedTuple):
    """One search for an origin, with each file and name that it has tried."""

    is_type: bool
    seen: set[tuple[str, str]]


class _Star:
    """All that one `export *` passes on, through any further ones."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.files: set[str] = set()
        self.may_have_more = False


class Barrel:
    """The `export *` statements of one module, indexed by the names that they pass on."""

    def __init__(self, stars: dict[str, _Star]) -> None:
        self.files = frozenset(path for star in stars.values() for path in star.files)
        """What the index depends on. Keep a reference to it, and no copy: it can hold thousands of paths."""
        self._specifiers = list(stars)
        self._open_positions: list[int] = []
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, star in enumerate(stars.values()):
            if star.may_have_more:
                self._open_positions.append(position)
                continue
            for name in star.names:
                self._positions[name].append(position)

    def specifiers_for(self, name: str) -> list[str]:
        """Those that pass on the name, or may, in the order of the source."""
        positions = sorted(self._positions.get(name, []) + self._open_positions)
        return [self._specifiers[position] for position in positions]


class ExportIndex:
    """The ES exports of a project's modules, each read when it is first asked for."""

    def __init__(self, kept_tree: TreeOf, passing_tree: TreeOf, resolve: Callable[[str, str], str | None]) -> None:
        """Files behind a barrel get a `passing_tree`, so that they do not push out the trees that are in use."""
        self._kept_tree = kept_tree
        self._passing_tree = passing_tree
        self._resolve = resolve
        self._modules: dict[str, ModuleExports] = {}
        self.barrel = cache(self._index_barrel)

    def of(self, path: str) -> ModuleExports:
        """A broken file has none, and they are not `is_complete`."""
        return self._read(path, self._kept_tree)

    def origin(self, path: str, name: str, is_type: bool = False) -> Origin | None:
        """Where the value or the type that a module exports under this name comes from.

        It is an ImportedName where the trail ends at a package, or at a file whose exports cannot be listed, such as
        a broken one. Behind `export *` that is a guess, and is given only if no file is seen to declare the name.
        """
        return self._origin(path, name, _Search(is_type, seen=set()), depth=0)

    def _origin(self, path: str, name: str, search: _Search, depth: int) -> Origin | None:
        if (path, name) in search.seen or depth >= MAX_IMPORT_DEPTH:
            return None
        search.seen.add((path, name))
        exports = self.of(path)
        export = exports.types.get(name) if search.is_type else exports.values.get(name)
        if isinstance(export, str):
            return DeclaredName(path, export)
        guess = None
        for imported in self._imports_to_follow(path, name, export):
            found = self._follow(path, imported, search, depth)
            if isinstance(found, DeclaredName):
                return found
            guess = guess or found
        return guess

    def _follow(self, importer: str, imported: ImportedName, search: _Search, depth: int) -> Origin | None:
        path = self._resolve(parent(importer), imported.specifier)
        if path is None:
            return imported
        if imported.name == WHOLE_MODULE:
            return DeclaredName(path, WHOLE_MODULE)
        if not self.of(path).is_complete:
            return imported
        return self._origin(path, imported.name, search, depth + 1)

    def _imports_to_follow(self, path: str, name: str, export: ImportedName | None) -> list[ImportedName]:
        if export is not None:
            return [export]
        if name == "default":  # `export *` leaves it out
            return []
        return [ImportedName(specifier, name, name) for specifier in self.barrel(path).specifiers_for(name)]

    def _read(self, path: str, tree_of: TreeOf) -> ModuleExports:
        if path not in self._modules:
            try:
                self._modules[path] = read_exports(tree_of(path))
            except BrokenFile:
                self._modules[path] = ModuleExports()
        return self._modules[path]

    def _index_barrel(self, path: str) -> Barrel:
        return Barrel({specifier: self._index_star(path, specifier) for specifier in self.of(path).stars})

    def _index_star(self, barrel: str, specifier: str) -> _Star:
        star = _Star()
        targets = {self._resolve(parent(barrel), specifier)}
        for _ in range(MAX_IMPORT_DEPTH):
            paths = {path for path in targets if path and path != barrel and path not in star.files}
            star.may_have_more |= None in targets
            if not paths:
                return star
            star.files |= paths
            targets = set()
            for path in paths:
                exports = self._read(path, self._passing_tree)
                star.names.update(exports.values, exports.types)
                star.may_have_more |= not exports.is_complete
                targets.update(self._resolve(parent(path), further) for further in exports.stars)
        star.may_have_more = True
        return star
