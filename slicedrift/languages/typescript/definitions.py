"""Following a name through imports and barrels, to the node that really declares it."""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import parent
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.bindings import IMPORTS, Binding, Scopes
from slicedrift.languages.typescript.exports import DeclaredName
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.module_syntax import WHOLE_MODULE, imported_names
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import has_token, text_of


class Definition(NamedTuple):
    """A name in the file that declares it. A whole module is declared by its root, a default by its `export`."""

    name: str
    binding: Binding
    path: str


class External(NamedTuple):
    """An export of a module that is not read: a package, or a file that is missing or broken."""

    package: str
    name: str

    @property
    def is_whole_module(self) -> bool:
        return self.name in (WHOLE_MODULE, "default")


StandIn = Callable[[SourceFiles, DeclaredName], External | None]
"""Says which of the project's own exports count as a package's, and are not to be followed."""


class Definitions:
    """Finds definitions, and keeps the trees that they are in: nodes of two parses of a file are never equal."""

    def __init__(self, sources: SourceFiles, scopes: Scopes, stand_in: StandIn | None) -> None:
        self._sources = sources
        self._scopes = scopes
        self._stand_in = stand_in
        self._trees: dict[str, Node] = {}
        self._imported: dict[tuple[Node, bool], Definition | External | None] = {}
        self.followed_imports: set[str] = set()

    def tree(self, path: str) -> Node:
        if path not in self._trees:
            self._trees[path] = self._sources.tree(path)
        return self._trees[path]

    def path_of(self, node: Node) -> str:
        root = nodes.root_of(node)
        return next(path for path, tree in self._trees.items() if tree == root)

    def of_name(self, name: Node, path: str, is_type: bool = False) -> Definition | External | None:
        binding = self._scopes.binding(name, is_type)
        if binding is None:
            return None
        if binding.declarer.type not in IMPORTS:
            return Definition(text_of(name), binding, path)
        key = binding.declarer, is_type
        if key not in self._imported:
            statement = next(above for above in nodes.ancestors(binding.declarer) if above.type == "import_statement")
            imported = imported_names(statement)[text_of(name)]
            self._imported[key] = self.of_import(path, imported.specifier, imported.name, is_type)
        return self._imported[key]

    def of_import(
        self, importer: str, specifier: str, name: str, is_type: bool = False
    ) -> Definition | External | None:
        self.followed_imports.add(specifier)
        path = self._sources.resolve(parent(importer), specifier)
        if path is None and is_type and is_relative(specifier):
            path = self._sources.resolve(parent(importer), f"{specifier.removesuffix('.js')}.d.ts")
        if path is None:
            return External(specifier, name)
        try:
            return self._standing_in(DeclaredName(path, name)) or self.of_export(path, name, is_type)
        except BrokenFile:
            return External(specifier, name)

    def of_export(self, path: str, name: str, is_type: bool = False) -> Definition | External | None:
        """Raises BrokenFile if that file is broken. A CommonJS module is taken to export all that it declares."""
        exports = self._sources.exports
        if name == WHOLE_MODULE or not exports.of(path).is_complete:
            return self._at_top_level(DeclaredName(path, name), is_type)
        origin = exports.origin(path, name, is_type)
        if origin is None:
            return None
        if not isinstance(origin, DeclaredName):
            return External(origin.specifier, origin.name)
        try:
            return self._standing_in(origin) or self._at_top_level(origin, is_type)
        except BrokenFile:  # `export * as all` may name a broken file
            return External(f"./{origin.path}", origin.name)

    def _standing_in(self, export: DeclaredName) -> External | None:
        if self._stand_in is None:
            return None
        return self._stand_in(self._sources, export)

    def _at_top_level(self, declared: DeclaredName, is_type: bool) -> Definition | None:
        module = self.tree(declared.path)
        declarer: Node | None
        if declared.name == WHOLE_MODULE:
            declarer = module
        elif declared.name == "default":
            declarer = next(filter(_is_default_export, module.named_children), None)
        else:
            declarer = self._scopes.declarers(module, is_type).get(declared.name)
        return declarer and Definition(declared.name, Binding(module, declarer), declared.path)


def _is_default_export(statement: Node) -> bool:
    return statement.type == "export_statement" and has_token(statement, "default")
