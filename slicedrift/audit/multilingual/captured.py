"""What a language's query captures in one file, and where."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node, Query, QueryCursor

from slicedrift.languages.typescript.nodes import ancestors


class Captured:
    """The nodes of each capture, in the order of the file."""

    def __init__(self, query: Query, root: Node) -> None:
        self._parts: dict[str, dict[Node, dict[str, list[Node]]]] = defaultdict(dict)
        for _, match in QueryCursor(query).matches(root):
            for capture, nodes in match.items():
                for node in nodes:
                    self._parts[capture].setdefault(node, match)
        self._sorted = {capture: sorted(nodes, key=_start) for capture, nodes in self._parts.items()}
        self._comments_by_last_row = {node.end_point.row: node for node in self.all("comment")}

    def all(self, capture: str) -> list[Node]:
        return self._sorted.get(capture, [])

    def has(self, capture: str, node: Node | None) -> bool:
        return node in self._parts[capture]

    def within(self, capture: str, outer: Node) -> list[Node]:
        nodes = self.all(capture)
        first = bisect_left(nodes, outer.start_byte, key=_start)
        after = bisect_left(nodes, outer.end_byte, key=_start)
        return [node for node in nodes[first:after] if node.end_byte <= outer.end_byte]

    def lies_in(self, capture: str, inner: Node) -> bool:
        return any(self.has(capture, node) for node in ancestors(inner))

    def part(self, capture: str, node: Node, part: str) -> Node | None:
        """What the same pattern captured beside the node, such as the `name` of a `test`."""
        return next(iter(self._parts[capture].get(node, {}).get(part, ())), None)

    def comments_above(self, node: Node) -> Iterator[Node]:
        """Those that stand on lines of their own, with no empty line between."""
        row, column = node.start_point
        while (comment := self._comments_by_last_row.get(row - 1)) and comment.start_point.column <= column:
            yield comment
            row = comment.start_point.row


def _start(node: Node) -> int:
    return node.start_byte
