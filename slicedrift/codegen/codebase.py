"""A project's source files, and what they declare."""

from functools import cache, cached_property

from tree_sitter import Node

from slicedrift.core.declarations import Handler
from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import parent
from slicedrift.frontends.emmett.source.source_reader import EmmettSourceReader
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.languages.typescript.exports import DeclaredName
from slicedrift.languages.typescript.module_syntax import ImportedName, imported_names
from slicedrift.languages.typescript.nodes import declared_by, descendants, key_of, string_value
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import parts
from slicedrift.project.opening import Project
from slicedrift.toolchain.npm_package import NpmPackage
from slicedrift.toolchain.tool_output import without_tool_output

_EXTENSIONS = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")


class Codebase:
    """A project's source files, each read when it is first asked for. One that cannot be read counts as empty."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.npm = NpmPackage(project)
        self.sources = SourceFiles(project.files)
        self.resolver = NameResolver(self.sources)
        self.text = cache(self._text)
        self.statements = cache(self._statements)
        self.handlers = cache(self._handlers)

    @cached_property
    def paths(self) -> list[str]:
        """Of the TypeScript and JavaScript that is no test."""
        return [path for path in self.all_scripts if not has_test_name(path)]

    @cached_property
    def all_scripts(self) -> list[str]:
        """The paths of all TypeScript and JavaScript, with the tests and their helpers."""
        return [path for path in self.all_files if path.endswith(_EXTENSIONS)]

    @cached_property
    def all_files(self) -> list[str]:
        """The project's files, without what tools have left there, even if git does not ignore that."""
        return without_tool_output(self.project.files, self.project.inventory.all_files())

    def _text(self, path: str) -> str:
        try:
            return self.sources.read(path).decode()
        except BrokenFile:
            return ""

    def _statements(self, path: str) -> list[Node]:
        try:
            return parts(self.resolver.root(path).node)
        except BrokenFile:
            return []

    def _handlers(self, path: str) -> tuple[Handler, ...]:
        try:
            return EmmettSourceReader(self.sources).read(path, is_of_a_slice=True).handlers
        except BrokenFile:
            return ()

    def declarations(self, path: str) -> dict[str, Node]:
        """The names at a file's top level, each with its value."""
        return {name: node for statement in self.statements(path) for name, node in declared_by(statement).items()}

    def exports(self, path: str) -> dict[str, Node]:
        """What the file itself declares and exports by name, each with its value."""
        declared = self.declarations(path)
        exports = self.sources.exports.of(path)
        return {
            name: declared[local]
            for name, local in (exports.values | exports.types).items()
            if name != "default" and isinstance(local, str) and local in declared
        }

    def imported_files(self, path: str) -> list[str]:
        specifiers = (string_value(statement.child_by_field_name("source")) for statement in self.statements(path))
        files = (self.sources.resolve(parent(path), specifier) for specifier in specifiers if specifier)
        return [file for file in files if file]

    def files_behind_imports(self, path: str) -> list[str]:
        """The files that declare what a file imports or passes on by name, behind any barrels."""
        imports = (statement for statement in self.statements(path) if statement.type == "import_statement")
        with_source = (statement for statement in imports if statement.child_by_field_name("source"))
        names = [name for statement in with_source for name in imported_names(statement).values()]
        names += [name for name in self.sources.exports.of(path).values.values() if isinstance(name, ImportedName)]
        origins = []
        for name in names:
            if file := self.sources.resolve(parent(path), name.specifier):
                origins += [self.sources.exports.origin(file, name.name, is_type) for is_type in (False, True)]
        return list(dict.fromkeys(origin.path for origin in origins if isinstance(origin, DeclaredName)))

    def option(self, path: str, call: Node, name: str) -> str | None:
        """The text that a call's options give under a name, be it written there or in a constant."""
        for node in descendants(call):
            if node.type in ("pair", "shorthand_property_identifier") and key_of(node) == name:
                value = self.resolver.value(SourceNode(node.child_by_field_name("value") or node, path))
                return string_value(value.node) if isinstance(value, SourceNode) else None
        return None
