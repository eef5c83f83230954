"""Which code each directive in a TypeScript file speaks of."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.frontends.comment_directives import read_directives
from slicedrift.languages.typescript.syntax import text_of

_HINT = re.compile(rb"@s(?:lice|pec)\b|slicedrift-ignore")
_DEFINITIONS = ("import_statement", "export_statement", "_declaration")
_SET_UP = re.compile(r"""["']|#!|(?:vi|jest|chai|dotenv)\.|require\(|(?:before|after)(?:Each|All)?\(""")
_WHOLE_FILE = -1


class _Directive(NamedTuple):
    """One directive, at the byte where its comment starts."""

    position: int
    name: str
    value: str


class Directives:
    """All the directives of one file, by their position and by the code that they speak of."""

    def __init__(self, source: bytes, root: Node, has_tests: bool = True) -> None:
        # Among tests, a comment above the first definitions speaks of the file. Elsewhere it speaks of that definition.
        preamble = _DEFINITIONS if has_tests else ("import_statement",)
        self._by_node: dict[int, dict[str, str]] = {}
        self._in_order: list[_Directive] = []
        for comment in _comments_with_a_hint(source, root):
            for name, value in dict(read_directives(text_of(comment))).items():
                self._by_node.setdefault(_target(comment, name, preamble), {})[name] = value
                self._in_order.append(_Directive(comment.start_byte, name, value))

    def __bool__(self) -> bool:
        return bool(self._in_order)

    def between(self, start: int, end: int) -> dict[str, str]:
        """What the comments in a stretch of the file say. The last one wins."""
        first = bisect_left(self._in_order, (start,))
        last = bisect_left(self._in_order, (end,))
        return {directive.name: directive.value for directive in self._in_order[first:last]}

    def around(self, calls: Iterable[Node]) -> dict[str, str]:
        """What applies to a test that was declared through these calls, innermost first. The nearest comment wins."""
        found: dict[str, str] = {}
        for call in calls:
            node: Node | None = call
            while node is not None:
                found = self._by_node.get(node.id, {}) | found
                node = node.parent
        return self._by_node.get(_WHOLE_FILE, {}) | found


def _comments_with_a_hint(source: bytes, root: Node) -> Iterator[Node]:
    if b"@s" not in source and b"slicedrift" not in source:
        return
    end_of_last = 0
    for hint in _HINT.finditer(source):
        if hint.start() < end_of_last:
            continue
        node = root.descendant_for_byte_range(hint.start(), hint.end())
        if node is not None and node.type == "comment":
            end_of_last = node.end_byte
            yield node


def _target(comment: Node, name: str, preamble: tuple[str, ...]) -> int:
    """The id of the node that a directive speaks of, or _WHOLE_FILE."""
    if code := _code_earlier_on_its_line(comment):
        return code.id
    last_comment = comment
    following = comment.next_named_sibling
    while following is not None and following.type == "comment":
        last_comment = following
        following = following.next_named_sibling
    if following is None:
        return comment.id
    is_above_a_blank_line = following.start_point.row > last_comment.end_point.row + 1
    stands_apart = is_above_a_blank_line or following.type.endswith(preamble)
    if _is_for_whole_file(comment, name, stands_apart):
        return _WHOLE_FILE
    return following.id


def _is_for_whole_file(comment: Node, name: str, stands_apart: bool) -> bool:
    if name == "spec" or not _is_in_preamble(comment):
        return False
    opens_file = comment.prev_named_sibling is None
    return stands_apart or (opens_file and name == "slice")


def _code_earlier_on_its_line(comment: Node) -> Node | None:
    before = comment.prev_sibling
    if before is None or before.type == "comment" or before.end_point.row != comment.start_point.row:
        return None
    if before.is_named:
        return before
    return comment.parent or before  # after a bracket or a comma


def _is_in_preamble(comment: Node) -> bool:
    """Whether only imports, definitions and set-up stand above it."""
    if comment.parent is None or comment.parent.type != "program":
        return False
    before = comment.prev_sibling
    while before is not None and _is_preamble(before):
        before = before.prev_named_sibling
    return before is None


def _is_preamble(node: Node) -> bool:
    return node.type == "comment" or node.type.endswith(_DEFINITIONS) or bool(_SET_UP.match(text_of(node)))
