"""Whether a test does anything with the result of a call."""

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import field, parts

_PASSING_ON = ("await_expression", "return_statement", "arrow_function")


def results_of(function: SourceNode) -> list[SourceNode]:
    """What it returns, without an `await`."""
    body = field(function.node, "body")
    if body.type == "statement_block" and b"return" not in (body.text or b""):
        return []  # spares a walk through the whole body
    results = []
    for node in map(nodes.unwrapped, nodes.returned_by(function.node)):
        result = parts(node)[0] if node.type == "await_expression" else node
        results.append(function.at(result))
    return results


def is_unused(code: SourceNode, test_body: SourceNode) -> bool:
    """Whether nothing is done with a value, but perhaps to await it, or to return it to the runner."""
    above = nodes.holder(code.node)
    while above.type == "await_expression" or _is_void(above):
        above = nodes.holder(above)
    if above.type == "expression_statement":
        return True
    return code.path == test_body.path and any(code.node == result.node for result in results_of(test_body))


def is_in_unused_variable(code: SourceNode) -> bool:
    declarator = nodes.holder(code.node)
    if declarator.type != "variable_declarator" or field(declarator, "name").type != "identifier":
        return False
    name = field(declarator, "name").text
    block = nodes.holder(nodes.holder(declarator))
    mentions = [node for node in nodes.descendants(block) if node.type in nodes.NAMES and node.text == name]
    return len(mentions) == 1


def dropped_at(code: SourceNode, resolver: NameResolver) -> SourceNode | None:
    """The place where a promise is let go, so that the test does not wait for it."""
    while True:
        above = nodes.holder(code.node)
        if above.type == "expression_statement" or _is_void(above):
            return code
        function = _function_around(code.node) if above.type in _PASSING_ON else None
        if function is None:
            return None
        if not code.frames or code.frames[-1].function != function:
            return _for_each_with(code.at(function), resolver)
        code = code.frames[-1].call


def _function_around(node: Node) -> Node | None:
    return next((above for above in nodes.ancestors(node) if above.type in nodes.FUNCTIONS), None)


def _for_each_with(callback: SourceNode, resolver: NameResolver) -> SourceNode | None:
    """`forEach` does not wait for what its callback returns."""
    call = callback.at(nodes.holder(nodes.holder(callback.node)))
    if call.node.type == "call_expression" and resolver.call_path(call).words[-2:] == ("forEach", CALL):
        return call
    return None


def _is_void(node: Node) -> bool:
    return node.type == "unary_expression" and field(node, "operator").type == "void"
