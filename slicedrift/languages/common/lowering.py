"""What every language's lowering does alike."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

from tree_sitter import Node

from slicedrift.languages.common.form import NOTHING, Assign, Block, Code, Constant, Operation, Template, Unread

_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|([0-7]{1,3})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}
_LOGICAL = {"&&": "and", "||": "or", "!": "not"}
_RADIXES = {"0x": 16, "0b": 2, "0o": 8}
_LONGEST_NUMBER = 100


class Lowering:
    """Turns the nodes of one file into the small form. A language lists a function for each kind of node."""

    by_node_type: ClassVar[Mapping[str, Callable[[Any, Node], Code]]] = {}

    def __init__(self, source: bytes) -> None:
        self._source = source

    def text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def lower(self, node: Node | None) -> Code:
        if node is None:
            return NOTHING
        lower_node = self.by_node_type.get(node.type)
        return lower_node(self, node) if lower_node else self.unread(node)

    def later(self, node: Node) -> Callable[[], Code]:
        return partial(self.lower, node)

    def lower_field(self, node: Node, name: str) -> Code:
        return self.lower(node.child_by_field_name(name))

    def field_text(self, node: Node, name: str) -> str:
        found = node.child_by_field_name(name)
        return self.text(found) if found else ""

    def lower_parts(self, node: Node) -> tuple[Code, ...]:
        return tuple(map(self.lower, parts_of(node)))

    def unread(self, node: Node) -> Code:
        what = node.type.removesuffix("_statement").removesuffix("_expression").replace("_", " ")
        return Unread(f"the `{what}` in line {first_line(node)} is not evaluated", self.lower_parts(node))

    def block(self, node: Node) -> Code:
        return Block(self.lower_parts(node))

    def inner(self, node: Node) -> Code:
        """For brackets, and whatever else only wraps its first part."""
        return self.lower(next(iter(parts_of(node)), None))

    def operation(self, node: Node) -> Code:
        operator = self.field_text(node, "operator")
        return Operation(_LOGICAL.get(operator, operator), self.lower_parts(node))

    def assignment(self, node: Node) -> Code:
        operator = self.field_text(node, "operator").removesuffix("=")
        return Assign(self.lower_field(node, "left"), self.lower_field(node, "right"), operator or None)

    def number(self, node: Node) -> Code:
        written = self.text(node).lower().replace("_", "")
        try:
            return Constant(_number(written))
        except ValueError:
            return Unread(f"the number in line {first_line(node)} is not evaluated")


def _number(written: str) -> int | float:
    if len(written) > _LONGEST_NUMBER:
        raise ValueError(written)
    whole = written.rstrip("ul")
    if whole[:2] in _RADIXES:
        return int(whole[2:], _RADIXES[whole[:2]])
    if whole.isdigit():
        return int(whole, 8 if whole.startswith("0") else 10)
    return float(written.rstrip("fd"))


def parts_of(node: Node) -> list[Node]:
    """The named children, without the comments among them."""
    return [part for part in node.named_children if not part.is_extra]


def part_of_type(node: Node, *types: str) -> Node | None:
    for part in node.named_children:
        if part.type in types:
            return part
    return None


def parts_of_type(node: Node | None, *types: str) -> list[Node]:
    return [part for part in node.named_children if part.type in types] if node else []


def first_line(node: Node) -> int:
    return node.start_point.row + 1


def last_line(node: Node) -> int:
    return node.end_point.row + 1


def unescaped(text: str) -> str:
    """For the escapes that Java, Kotlin and C# share."""
    if "\\" not in text:
        return text
    with_surrogates = _ESCAPE.sub(_escaped_character, text)
    return with_surrogates.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escaped_character(escape: re.Match[str]) -> str:
    code_point, octal, letter = escape.groups()
    if letter:
        return _ESCAPED.get(letter, letter)
    return chr(int(code_point, 16) if code_point else int(octal, 8))


def text_of_parts(parts: list[Code]) -> Code:
    """One literal where no value is inside."""
    texts = [part.value for part in parts if isinstance(part, Constant) and isinstance(part.value, str)]
    return Constant("".join(texts)) if len(texts) == len(parts) else Template(tuple(parts))
