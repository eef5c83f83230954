"""Whether a slice's code looks at a field's value, or only hands it on."""

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.core.names import name_key
from slicedrift.languages.typescript.nodes import ancestors, descendants
from slicedrift.languages.typescript.syntax import field, text_of


def is_looked_at(code: Codebase, files: list[str], name: str) -> bool:
    """Any use counts but a copy under the same name, and a mention in an error."""
    statements = (statement for path in files if name in code.text(path) for statement in code.statements(path))
    nodes = (node for statement in statements for node in descendants(statement))
    return any(text_of(node) == name and _is_use(node) for node in nodes if node.type.endswith("identifier"))


def _is_use(name: Node) -> bool:
    holder = name.parent
    if holder is None or name.type.startswith("shorthand") or holder.type == "property_signature":
        return False
    if any(outer.type == "throw_statement" for outer in ancestors(name)):
        return False
    if holder.type == "member_expression":
        holder = holder.parent or holder
    return holder.type != "pair" or name_key(text_of(field(holder, "key"))) != name_key(text_of(name))
