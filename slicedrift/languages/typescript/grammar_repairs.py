"""Valid TypeScript that the grammar misreads or rejects.

Each such piece, mostly type syntax, has no bearing on values, so it is blanked out. Every byte keeps its place.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

Edit = tuple[int, int, bytes]

_TEXT = frozenset({"string_fragment", "comment", "regex_pattern", "jsx_text", "string", "template_string"})
_CALLABLE = frozenset(
    {"identifier", "member_expression", "call_expression", "subscript_expression", "parenthesized_expression"}
    | {"non_null_expression", "super", "this"}
)
_AFTER_TYPE_ARGUMENTS = re.compile(rb">(?<!=>)(?:\(|\s*`)")
_TYPEOF_IMPORT = rb"""typeof\s+(import\s*\(\s*["'][^"'\n]*["']\s*\))"""
_BACKWARDS = re.compile(rb"""'[^'\n]*'|"[^"\n]*"|>=|[<>]|&&|\|\|""")
_LONGEST_TYPE = 2000

# These are looked for only where the tree has an error. The group is what gets overwritten.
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
_MEMBER_NAME = rb"[\s{;,](abstract|in[\d_]\w*|in)\??:"


def repair(source: bytes, root: Node) -> bytes | None:
    """The source with what the grammar trips over blanked out, or None if there is nothing of the kind."""
    patterns = [(_TYPEOF_IMPORT, b"_")] if b"typeof" in source else []
    patterns += _REJECTED if root.has_error else ()
    edits = [*_misplaced_type_arguments(source, root), *_overwritten(source, root, patterns)]
    if not edits and root.has_error:
        edits += _overwritten(source, root, [(_MEMBER_NAME, b"_")])
    if not edits:
        return None
    repaired = bytearray(source)
    for start, end, filler in edits:
        repaired[start:end] = re.sub(rb"[^\n]", filler, source[start:end])
    return bytes(repaired)


def _token_at(root: Node, position: int) -> Node | None:
    """The token of code at a byte. None inside text and comments."""
    token = root.descendant_for_byte_range(position, position + 1)
    return None if token is None or token.type in _TEXT else token


def _misplaced_type_arguments(source: bytes, root: Node) -> Iterator[Edit]:
    """``sql<Row>`…` `` is read as two comparisons, and in `await f<T>(a)` the operator lands inside the callee."""
    for match in _AFTER_TYPE_ARGUMENTS.finditer(source):
        token = _token_at(root, match.start())
        holder = token and token.parent
        if holder is None or holder.type.startswith("jsx"):
            continue
        if match.group().endswith(b"`"):
            if (start := _opening_angle(source, match.start())) is not None:
                yield start, match.start() + 1, b" "
        elif holder.type == "type_arguments" and (call := holder.parent) and call.type == "call_expression":
            callee = call.child_by_field_name("function")
            if callee is not None and callee.type not in _CALLABLE:
                yield holder.start_byte, holder.end_byte, b" "


def _opening_angle(source: bytes, closing: int) -> int | None:
    depth = 0
    for token in _BACKWARDS.finditer(source[max(closing - _LONGEST_TYPE, 0) : closing + 1][::-1]):
        depth += (token.group() == b">") - (token.group() == b"<")
        if depth == 0:
            position = closing - token.start()
            return position if re.match(rb"[\w$\])]", source[position - 1 : position]) else None
        if token.group() in (b"&&", b"||"):
            break  # no type has these, so it is a comparison after all
    return None


def _overwritten(source: bytes, root: Node, patterns: list[tuple[bytes, bytes]]) -> Iterator[Edit]:
    for pattern, filler in patterns:
        for match in re.finditer(pattern, source):
            token = _token_at(root, match.start(1))
            if token and not (token.parent and token.parent.type.startswith("pair")):
                yield *match.span(1), filler
