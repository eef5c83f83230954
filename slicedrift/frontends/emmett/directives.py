"""Comments that speak to slicedrift: `@slice`, `@spec` and `slicedrift-ignore`."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain

from tree_sitter import Node

from slicedrift.languages.typescript.syntax import text_of

_DIRECTIVE = re.compile(r"^[ \t/*]*(?:@(slice|spec)\b:?|(slicedrift-ignore)\b:?)(.*)$", re.MULTILINE)
_HINT = re.compile(rb"@s(?:lice|pec)\b|slicedrift-ignore")
_DEFINITIONS = ("import_statement", "export_statement", "_declaration")
_SET_UP = re.compile(r"""["']|#!|(?:vi|jest|chai|dotenv)\.|require\(|(?:before|after)(?:Each|All)?\(""")
_WHOLE_FILE = -1


def read_directives(text: str) -> list[tuple[str, str]]:
    """The name and value of each directive in a comment."""
    found = []
    for pin, ignore, rest in _DIRECTIVE.findall(text):
        value = rest.strip().removesuffix("*/").strip()
        if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"`":
            value = value[1:-1]
        if value or ignore:
            found.append((pin or "ignore", value or "no reason given"))
    return found


class Directives:
    def __init__(self, source: bytes, root: Node) -> None:
        self._by_node: dict[int, dict[str, str]] = {}
        self._in_order: list[tuple[int, str, str]] = []
        done = 0
        for hint in _HINT.finditer(source) if b"@s" in source or b"slicedrift" in source else ():
            comment = root.descendant_for_byte_range(hint.start(), hint.end()) if hint.start() >= done else None
            if comment is not None and comment.type == "comment":
                done = comment.end_byte
                for name, value in dict(read_directives(text_of(comment))).items():
                    self._by_node.setdefault(_target(comment, name), {})[name] = value
                    self._in_order.append((comment.start_byte, name, value))

    def __bool__(self) -> bool:
        return bool(self._in_order)

    def between(self, start: int, end: int) -> dict[str, str]:
        """What the comments in a stretch of the file say. The last one wins."""
        first, last = (bisect_left(self._in_order, (position,)) for position in (start, end))
        return {name: value for _, name, value in self._in_order[first:last]}

    def around(self, *calls: Iterable[Node]) -> dict[str, str]:
        """What applies to a test that was declared through these calls, innermost first. The nearest comment wins."""
        found: dict[str, str] = {}
        if self._by_node:
            for call in chain(*calls):
                node: Node | None = call
                while node is not None:
                    found = self._by_node.get(node.id, {}) | found
                    node = node.parent
        return self._by_node.get(_WHOLE_FILE, {}) | found


def _target(comment: Node, name: str) -> int:
    before, after = comment.prev_sibling, comment.next_named_sibling
    if before is not None and before.type != "comment" and before.end_point.row == comment.start_point.row:
        return before.id if before.is_named or comment.parent is None else comment.parent.id
    last_row = comment.end_point.row
    while after is not None and after.type == "comment":
        last_row, after = after.end_point.row, after.next_named_sibling
    if after is None:
        return comment.id
    if comment.parent is not None and comment.parent.type == "program" and name != "spec":
        while before is not None and _is_preamble(before):
            before = before.prev_named_sibling
        stands_apart = after.type.endswith(_DEFINITIONS) or after.start_point.row > last_row + 1
        opens_file = comment.prev_named_sibling is None and name == "slice"
        if before is None and (stands_apart or opens_file):
            return _WHOLE_FILE
    return after.id


def _is_preamble(node: Node) -> bool:
    return node.type == "comment" or node.type.endswith(_DEFINITIONS) or bool(_SET_UP.match(text_of(node)))
