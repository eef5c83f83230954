"""One source file, with the tools to read it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.frontends.emmett.directives import Directives
from slicedrift.frontends.emmett.source.remarks import SourceRemarks
from slicedrift.frontends.emmett.source.typed_messages import type_reader
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode

_NAMES = ("identifier", "property_identifier", "shorthand_property_identifier", "string_fragment")


class SourceModule:
    """A parsed file. It has a resolver and a type reader of its own, so no other file's reading can change its own."""

    def __init__(self, sources: SourceFiles, path: str, text: bytes) -> None:
        self.path = path
        self.text = text
        self.resolver = NameResolver(sources)
        self.root = self.resolver.root(path)
        self.types = type_reader(self.resolver, remarks=SourceRemarks(self.resolver))
        self._directives = Directives(text, self.root.node, has_tests=False) if b"slicedrift-ignore" in text else None

    def names_like(self, pattern: re.Pattern[bytes]) -> Iterator[SourceNode]:
        """The names and keys in which the pattern is found. Searching the text is much faster than walking the tree."""
        for match in pattern.finditer(self.text):
            node = self.root.node.descendant_for_byte_range(match.start(), match.end())
            if node is not None and node.type in _NAMES:
                yield self.root.at(node)

    def ignores(self, node: Node) -> bool:
        """Whether a `slicedrift-ignore` comment speaks of the node, or of code around it."""
        return self._directives is not None and "ignore" in self._directives.around([node])
