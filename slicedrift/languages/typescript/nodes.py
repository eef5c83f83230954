"""Small questions to a syntax tree."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.languages.typescript.syntax import field, parts, text_of

FUNCTIONS = frozenset(
    {"arrow_function", "function_expression", "function_declaration", "method_definition"}
    | {"generator_function", "generator_function_declaration"}
)
WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})
NAMES = frozenset({"identifier", "shorthand_property_identifier"})
LITERALS = frozenset({"true", "false", "null", "undefined", "number", "string"})


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS or node.type == "type_assertion":
        node = parts(node)[-1 if node.type == "type_assertion" else 0]
    return node


def holder(node: Node) -> Node:
    """What a value is handed to."""
    above = node.parent or node
    while above.type in WRAPPERS and above.parent:
        above = above.parent
    return above


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def descendants(node: Node, into_functions: bool = True) -> Iterator[Node]:
    """The node and all named ones below it, in the order of the source."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if into_functions or current.type not in FUNCTIONS or current == node:
            pending += reversed(current.named_children)


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def arguments_of(call: Node) -> list[Node]:
    given = call.child_by_field_name("arguments")
    return parts(given) if given is not None and given.type == "arguments" else []


def returned_by(function: Node) -> list[Node]:
    body = field(function, "body")
    if body.type != "statement_block":
        return [body]
    returns = (node for node in descendants(function, into_functions=False) if node.type == "return_statement")
    return [value for node in returns for value in parts(node)]


def plain_text(node: Node) -> str:
    """A string without its quotes. Anything else as it is written."""
    return text_of(node)[1:-1] if node.type in ("string", "template_string") else text_of(node)


def key_of(member: Node) -> str | None:
    """The name of an object's member."""
    if member.type == "shorthand_property_identifier":
        return text_of(member)
    key = member.child_by_field_name("key") or member.child_by_field_name("name")
    return None if key is None else plain_text(key)


def tokens(node: Node) -> tuple[bytes, ...]:
    """Code without its layout, its comments and its choice of quotes."""
    found, pending = [], [node]
    while pending:
        current = pending.pop()
        if current.child_count:
            pending += reversed(current.children)
        elif not current.is_extra and current.type not in (";", "'", '"'):
            found.append(current.text or b"")
    return tuple(found)
