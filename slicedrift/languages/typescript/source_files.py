"""Finding and parsing the files that a test imports."""

from functools import cache, lru_cache

from tree_sitter import Node

from slicedrift.core.encoding import to_utf8
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.languages.typescript.imports.resolver import Resolver
from slicedrift.languages.typescript.syntax import parse

_TREES_KEPT = 128


class SourceFiles:
    """Shared by all the test files that one process reads, so a common fixture is parsed once."""

    def __init__(self, files: Files) -> None:
        resolver = Resolver(files)
        self.files = files
        self.tree = lru_cache(_TREES_KEPT)(self._tree)
        self.resolve = cache(resolver.resolve)
        self.package_of = resolver.package_of

    def read(self, path: str) -> bytes:
        return to_utf8(self.files.read(path, MAX_SOURCE_BYTES))

    def _tree(self, path: str) -> Node:
        source = self.read(path)
        return parse(b"module.exports = " + source if path.endswith(".json") else source, path)
