"""Finding, reading and parsing a project's TypeScript and JavaScript files."""

from functools import cache, lru_cache

from tree_sitter import Node

from slicedrift.core.encoding import to_utf8
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.languages.typescript.exports import ExportIndex
from slicedrift.languages.typescript.imports.resolver import Resolver
from slicedrift.languages.typescript.syntax import parse

_TREES_KEPT = 128


class SourceFiles:
    """A project's modules. One reader keeps one of these, so a file that many others import is parsed once."""

    def __init__(self, files: Files) -> None:
        resolver = Resolver(files)
        self.files = files
        self.tree = lru_cache(_TREES_KEPT)(self._tree)
        self.resolve = cache(resolver.resolve)
        self.package_of = resolver.package_of
        self.exports = ExportIndex(self.tree, self._tree, self.resolve)

    def read(self, path: str) -> bytes:
        return to_utf8(self.files.read(path, MAX_SOURCE_BYTES))

    def _tree(self, path: str) -> Node:
        source = self.read(path)
        if path.endswith(".json"):
            source = b"module.exports = " + source
        return parse(source, path)
