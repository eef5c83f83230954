"""Source bytes to a syntax tree, or to the reason why not."""

from collections.abc import Callable
from functools import cache
from typing import cast

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from slicedrift.core.errors import BrokenFile
from slicedrift.core.source_faults import merge_conflict, refuse_deep_nesting
from slicedrift.core.text import shorten
from slicedrift.languages.typescript.grammar_repairs import repair

_MAX_REPAIR_ROUNDS = 4


@cache
def _parser(with_jsx: bool) -> Parser:
    grammar = tree_sitter_typescript.language_tsx if with_jsx else tree_sitter_typescript.language_typescript
    return Parser(Language(grammar()))


def parse(source: bytes, path: str) -> Node:
    """The root of the tree. `source` is UTF-8; the path's extension picks the grammar."""
    refuse_deep_nesting(source)
    parser = _parser(with_jsx=not path.lower().endswith("ts"))
    root = parser.parse(source).root_node
    for _ in range(_MAX_REPAIR_ROUNDS):
        repaired = repair(source, root)
        if repaired is None:
            break
        source = repaired
        root = parser.parse(source).root_node
    if root.has_error:
        raise merge_conflict(source) or _syntax_error(root)
    return root


def _syntax_error(node: Node) -> BrokenFile:
    while inner := next((part for part in node.children if part.has_error), None):
        node = inner
    if node.is_missing:
        return BrokenFile(f"it has a syntax error: '{node.type}' is missing", line_of(node))
    if node.end_point.row > node.start_point.row and node.children:
        node = node.children[-1]  # an error that swallows many lines is noticed at its end
    near = shorten(text_of(node).strip().split("\n")[0], 40)
    return BrokenFile(f"it has a syntax error near '{near}'", line_of(node))


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class SourceText:
    """A file's text by byte offsets. For ASCII, a plain string does the same and is faster."""

    def __init__(self, source: bytes) -> None:
        self._source = source

    def __getitem__(self, span: slice) -> str:
        return self._source[span].decode(errors="replace")


def source_text(root: Node) -> str | SourceText:
    """Slicing this costs a fifth of what `text_of` does, which matters where every name and literal is read."""
    source = b" " * root.start_byte + (root.text or b"")
    return source.decode() if source.isascii() else SourceText(source)


def line_of(node: Node) -> int:
    return node.start_point.row + 1


def lines_of(node: Node) -> range:
    return range(line_of(node), node.end_point.row + 2)


field = cast(Callable[[Node, str], Node], Node.child_by_field_name)
"""A child that the grammar guarantees."""
child = Node.child
"""The same by position, which is faster. A comment is never the first or the last child of an expression."""


def parts(node: Node) -> list[Node]:
    """The named children. Comments can stand anywhere among them, and are left out."""
    children = node.named_children
    if len(children) == 1 and not children[0].is_extra:
        return children
    return [part for part in children if not part.is_extra]


def has_token(node: Node, token: str) -> bool:
    return any(part.type == token for part in node.children)
