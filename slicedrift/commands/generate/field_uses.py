"""Whether a slice's code looks at a field's value, or only hands it on."""

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.core.names import name_key
from slicedrift.languages.typescript.nodes import ancestors, descendants
from slicedrift.languages.typescript.syntax import field, text_of


def is_looked_at(code: Codebase, files: list[str], name: str) -> bool:
    """The first file has the decider or the projection. A copy under the same name is no look."""
    paths = [path for path in files if name in code.text(path) and not _only_calls(code, path, files[0])]
    statements = (statement for path in paths for statement in code.statements(path))
    nodes = (node for statement in statements for node in descendants(statement))
    return any(text_of(node) == name and _is_use(node) for node in nodes if node.type.endswith("identifier"))


def _only_calls(code: Codebase, path: str, main_file: str) -> bool:
    """As a route or a processor does. A test does not run those."""
    return main_file in code.imported_files(path) and "evolve" not in code.text(path)


def _is_use(name: Node) -> bool:
    holder = name.parent
    if holder is None or name.type.startswith("shorthand") or holder.type == "property_signature":
        return False
    if any(outer.type == "throw_statement" for outer in ancestors(name)):  # it only words the error
        return False
    if holder.type == "member_expression":
        holder = holder.parent or holder
    return holder.type != "pair" or name_key(text_of(field(holder, "key"))) != name_key(text_of(name))
