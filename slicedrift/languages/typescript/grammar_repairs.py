"""Valid TypeScript that the grammar misreads or rejects.

Each such piece, mostly type syntax, has no bearing on values, so it is blanked out. Every byte keeps its place.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

_TEXT = frozenset({"string_fragment", "comment", "regex_pattern", "jsx_text", "string", "template_string"})
_CALLABLE = frozenset(
    {"identifier", "member_expression", "call_expression", "subscript_expression", "parenthesized_expression"}
    | {"non_null_expression", "super", "this"}
)
_AFTER_TYPE_ARGUMENTS = re.compile(rb">(?<!=>)(?:\(|\s*`)")
_TYPEOF_IMPORT = (rb"""typeof\s+(import\s*\(\s*["'][^"'\n]*["']\s*\))""", b"_")
_BACKWARDS = re.compile(rb"""'[^'\n]*'|"[^"\n]*"|>=|[<>]|&&|\|\|""")
_LONGEST_TYPE = 2000

# These are looked for only where the tree has an error. Each pattern's group is overwritten with the byte beside it.
_REJECTED = (
    (rb"\bexport\s+(type)\s*\*", b" "),
    (rb"""\b(import\s*\(\s*["'][^"'\n]*["']\s*\))\s*\.(?!then\b|catch\b)""", b"_"),
    (rb"[<,]\s*(?:const\s+)?(in\s+out|in|out)\s+(?=\w+\s*(?:[,>=]|extends\b))", b" "),
    (rb"\b(?:static|override|readonly|abstract|declare)\s+(accessor)\s+(?=[#\w])", b" "),
    (rb"""\bexport\b[^;\n]{0,200}?\bfrom\s*["'][^"'\n]*["']\s*((?:with|assert)\s*\{[^}]{0,200}\})""", b" "),
    # `a < (-1)` is taken for the start of type arguments. Its brackets change no value.
    (rb"<\s*(\()\s*-?[\d.]+\s*\)", b" "),
    (rb"<\s*\(\s*-?[\d.]+\s*(\))", b" "),
    # The type parameters of a call signature, after a member that ends without a `;`.
    (rb"\n[ \t]*(<(?:=>|[^<>;\n]|<[^<>;\n]{0,200}>){1,300}>)\s*\(", b" "),
    (rb"\bimport\s+(defer)\s*\*", b" "),
    (rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w+\s+of\b", b" "),
)
# As the name of a member of a type. It is tried last, since another error can make an object look like a type.
_MEMBER_NAME = (rb"[\s{;,](abstract|in[\d_]\w*|in)\??:", b"_")


class _Blank(NamedTuple):
    """A range of bytes to overwrite, with the byte to put there."""

    start: int
    end: int
    filler: bytes = b" "


def repair(source: bytes, root: Node) -> bytes | None:
    """The source with what the grammar trips over blanked out, or None if there is nothing of the kind."""
    blanks = list(_misplaced_type_arguments(source, root))
    if b"typeof" in source:
        blanks += _matches(source, root, [_TYPEOF_IMPORT])
    if root.has_error:
        blanks += _matches(source, root, _REJECTED)
    if root.has_error and not blanks:
        blanks += _matches(source, root, [_MEMBER_NAME])
    if not blanks:
        return None
    repaired = bytearray(source)
    for start, end, filler in blanks:
        repaired[start:end] = re.sub(rb"[^\n]", filler, source[start:end])
    return bytes(repaired)


def _token_at(root: Node, position: int) -> Node | None:
    """The token of code at a byte. None inside text and comments."""
    token = root.descendant_for_byte_range(position, position + 1)
    if token is None or token.type in _TEXT:
        return None
    return token


def _misplaced_type_arguments(source: bytes, root: Node) -> Iterator[_Blank]:
    """``sql<Row>`…` `` is read as two comparisons, and in `await f<T>(a)` the operator lands inside the callee."""
    for match in _AFTER_TYPE_ARGUMENTS.finditer(source):
        closing = match.start()
        token = _token_at(root, closing)
        holder = token and token.parent
        if holder is None or holder.type.startswith("jsx"):
            continue
        if match.group().endswith(b"`"):
            opening = _opening_angle(source, closing)
            if opening is not None:
                yield _Blank(opening, closing + 1)
        elif holder.type == "type_arguments" and _has_misread_callee(holder.parent):
            yield _Blank(holder.start_byte, holder.end_byte)


def _has_misread_callee(call: Node | None) -> bool:
    if call is None or call.type != "call_expression":
        return False
    callee = call.child_by_field_name("function")
    return callee is not None and callee.type not in _CALLABLE


def _opening_angle(source: bytes, closing: int) -> int | None:
    """Where the `<` stands that a `>` closes, if the two can hold type arguments."""
    backwards = source[max(closing - _LONGEST_TYPE, 0) : closing + 1][::-1]
    depth = 0
    for token in _BACKWARDS.finditer(backwards):
        if token.group() == b">":
            depth += 1
        elif token.group() == b"<":
            depth -= 1
        elif token.group() in (b"&&", b"||"):
            return None  # no type has these, so it is a comparison after all
        if depth == 0:
            opening = closing - token.start()
            follows_a_tag = re.match(rb"[\w$\])]", source[opening - 1 : opening])
            return opening if follows_a_tag else None
    return None


def _matches(source: bytes, root: Node, patterns: Iterable[tuple[bytes, bytes]]) -> Iterator[_Blank]:
    for pattern, filler in patterns:
        for match in re.finditer(pattern, source):
            token = _token_at(root, match.start(1))
            if token is None:
                continue
            is_in_an_object = token.parent and token.parent.type.startswith("pair")
            if not is_in_an_object:
                yield _Blank(match.start(1), match.end(1), filler)
