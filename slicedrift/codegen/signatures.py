"""Source without the bodies of its functions, so that a model's tests follow the criteria and not the code."""

import ast
import re

from tree_sitter import Node

from slicedrift.codegen.review.python import PythonFunction
from slicedrift.languages.typescript.nodes import contains, descendants

_ALWAYS_SHOWN = ("comment", "import_statement", "export_statement")
_DECLARATION_START = re.compile(rb"type|interface|enum|function|async|class|const \w+ = .*=>|module\.exports|exports\.")
_SHELL_SIGNATURE = re.compile(r"^(?:#.*|(?:function +)?[\w:-]+ *\(\).*|.*\b[Uu]sage\b.*)$", re.MULTILINE)


def javascript_signatures(statements: list[Node]) -> str:
    shown = (node for node in statements if node.type in _ALWAYS_SHOWN or _DECLARATION_START.match(node.text or b""))
    return "\n".join(map(_without_bodies, shown))


def _without_bodies(statement: Node) -> str:
    text = bytearray(statement.text or b"")
    start = statement.start_byte
    for body in reversed(_outermost_bodies(statement)):
        text[body.start_byte - start : body.end_byte - start] = "{ … }".encode()
    return text.decode(errors="replace")


def _outermost_bodies(statement: Node) -> list[Node]:
    bodies: list[Node] = []
    for node in descendants(statement):
        is_function = node.child_by_field_name("parameters") or node.type == "arrow_function"
        body = node.child_by_field_name("body")
        if is_function and body and not any(contains(outer, body) for outer in bodies):
            bodies.append(body)
    # A function that is a parameter's default is met after the body that it stands before.
    return sorted(bodies, key=lambda body: body.start_byte)


def python_signatures(source: str) -> str:
    """Functions and classes, with their docstrings."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ""
    for node in ast.walk(tree):
        if isinstance(node, PythonFunction):
            docstring = node.body[:1] if ast.get_docstring(node) else []
            node.body = [*docstring, ast.Expr(ast.Constant(...))]
    tree.body = [node for node in tree.body if isinstance(node, PythonFunction | ast.ClassDef)]
    return ast.unparse(tree)


def shell_signatures(source: str) -> str:
    """A script has no signatures. Its comments, the names of its functions and its usage stand in for them."""
    return "\n".join(_SHELL_SIGNATURE.findall(source))
