"""Kotlin's far jumps: a `return` out of more than its own lambda, and a `break` or `continue` to a label."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.languages.common.lowering import part_of_type

_FUNCTIONS = ("function_declaration", "anonymous_function")
_LOOP_JUMPS = (b"break@", b"continue@")


def ends_a_far_return(body: Node) -> bool:
    """Whether a function's body or a lambda can be left from a lambda inside it."""
    if b"return" not in _text(body):
        return False
    label = _label_of(body) if body.type == "lambda_literal" else b""
    return any(
        _text(jump.child_by_field_name("label")) == label and label not in map(_label_of, lambdas)
        for jump, lambdas in _returns_in(body)
        if lambdas
    )


def ends_a_labelled_jump(loop: Node) -> bool:
    label = _text(part_of_type(loop, "label")).rstrip(b"@")
    return bool(label) and any(jump + label in _text(loop) for jump in _LOOP_JUMPS)


def _returns_in(body: Node) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each with the lambdas between it and the body."""
    pending: list[tuple[Node, tuple[Node, ...]]] = [(child, ()) for child in body.named_children]
    for node, lambdas in pending:
        if node.type == "return_expression":
            yield node, lambdas
        if node.type == "lambda_literal":
            lambdas = (*lambdas, node)
        if node.type not in _FUNCTIONS:
            pending += [(child, lambdas) for child in node.named_children]


def _label_of(block: Node) -> bytes:
    """A lambda's own, or else the name of the function that it is given to. Never empty."""
    around = block.parent
    if around and (label := part_of_type(around, "label")):
        return _text(label).rstrip(b"@")
    while around and around.type != "call_expression":
        around = around.parent
    while around and around.type == "call_expression":
        around = around.named_children[0]
    if around and around.type == "navigation_expression":
        around = around.children[-1]
    return _text(around) or b"@"


def _text(node: Node | None) -> bytes:
    return (node.text or b"") if node else b""
