"""Small helpers that read a syntax tree."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.coercion import unescape
from slicedrift.languages.typescript.syntax import field, parts, text_of

FUNCTIONS = frozenset(
    {"arrow_function", "function_expression", "function_declaration", "method_definition"}
    | {"generator_function", "generator_function_declaration"}
)
WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})
NAMES = frozenset({"identifier", "shorthand_property_identifier"})
LITERALS = frozenset({"true", "false", "null", "undefined", "number", "string"})
VARIABLES = ("lexical_declaration", "variable_declaration")


def unwrapped(node: Node) -> Node:
    """An expression without the parentheses and type assertions around it."""
    while True:
        kind = node.type
        if kind in WRAPPERS:
            node = parts(node)[0]
        elif kind == "type_assertion":
            node = parts(node)[-1]
        else:
            return node


def holder(node: Node) -> Node:
    """The node that an expression is a part of, past any parentheses and type assertions."""
    above = node.parent or node
    while above.type in WRAPPERS and above.parent:
        above = above.parent
    return above


def ancestors(node: Node) -> Iterator[Node]:
    """The nearest first."""
    above = node.parent
    while above is not None:
        yield above
        above = above.parent


def root_of(node: Node) -> Node:
    return [node, *ancestors(node)][-1]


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


def parameters_of(function: Node) -> list[Node]:
    if without_parentheses := function.child_by_field_name("parameter"):
        return [without_parentheses]
    return parts(field(function, "parameters"))


def operands_of(combination: Node) -> list[Node]:
    """Those of a union or an intersection, which the grammar nests two by two."""
    operands = []
    pending = [combination]
    while pending:
        current = pending.pop()
        if current.type == combination.type:
            pending += reversed(parts(current))
        else:
            operands.append(current)
    return operands


def returned_by(function: Node) -> list[Node]:
    """Each expression that the function may return."""
    body = field(function, "body")
    if body.type != "statement_block":
        return [body]
    returns = (node for node in descendants(function, into_functions=False) if node.type == "return_statement")
    return [value for node in returns for value in parts(node)]


def plain_text(node: Node) -> str:
    """A string without its quotes. Anything else as it is written."""
    return text_of(node)[1:-1] if node.type in ("string", "template_string") else text_of(node)


def string_value(node: Node | None) -> str | None:
    """The text that a string literal stands for. None for any other node."""
    if node is None or node.type != "string":
        return None
    return unescape(text_of(node)[1:-1])


def number_value(node: Node) -> float:
    """NaN for anything but a plain number."""
    try:
        return float(text_of(node).removesuffix("n"))
    except ValueError:
        return float("nan")


def declarers_in(statement: Node) -> list[Node]:
    """The nodes that each declare something in a statement, exported or not. An import has none."""
    declaration = statement.child_by_field_name("declaration") or statement
    if declaration.type == "ambient_declaration":  # after `declare`
        declaration = parts(declaration)[0]
    if declaration.type in VARIABLES:
        return parts(declaration)
    if declaration.type.endswith("_declaration"):
        return [declaration]
    return []


def declared_by(statement: Node) -> dict[str, Node]:
    """Each name that a statement declares, with its value. A function or a class is its own value."""
    return {
        text_of(name): declarer.child_by_field_name("value") or declarer
        for declarer in declarers_in(statement)
        if (name := declarer.child_by_field_name("name"))
    }


def key_of(member: Node) -> str | None:
    """The name of an object's member."""
    if member.type == "shorthand_property_identifier":
        return text_of(member)
    key = member.child_by_field_name("key") or member.child_by_field_name("name")
    return None if key is None else plain_text(key)


def tokens(node: Node) -> tuple[bytes, ...]:
    """Code without its layout, its comments and its choice of quotes."""
    found = []
    pending = [node]
    while pending:
        current = pending.pop()
        if current.child_count:
            pending += reversed(current.children)
        elif not current.is_extra and current.type not in (";", "'", '"'):
            found.append(current.text or b"")
    return tuple(found)
